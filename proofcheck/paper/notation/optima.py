"""Terms for projections, proximal maps and extremes. Each is an unknown function that comes with its inequalities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from ...claims.premises import EUCLIDEAN
from ...core.linear import linear_form
from ...core.ops.norms import inner, norm
from ...core.terms import ONE, ZERO, Apply, Call, Name, Number, Term
from ...core.traverse import rewrite, substitute, subterms
from ...core.types import Type
from ...read.latex.nodes import NAMES
from .arrays import NUMBER, VECTOR, ArrayReader
from .atoms import Atom, Row, letters_in, spelled, split
from .operators import Extreme, extreme_of, is_a_step_size, is_projection, prox_parts, set_name
from .trees import Tree
from .usage import letter
from .vocabulary import ANY_POINT, OTHER_POINT, Meaning, Vocabulary

_INTERVALS = ("(", "[", "([", "[(")


@dataclass(frozen=True)
class Member:
    point: Term
    set: str

    def __str__(self) -> str:
        return f"{self.point} is in {self.set}"


@dataclass(frozen=True)
class Law:
    """It holds at any points that are such members."""

    term: Term
    members: tuple[Member, ...] = ()
    needs: tuple[str, ...] = ()
    guards: tuple[Term, ...] = ()


def convexity_of(function_or_set: Row) -> str:
    """As a need, which is met where a hypothesis says the same."""
    return f"{spelled(function_or_set)} is convex"


class OptimumReader(ArrayReader):
    def __init__(self, vocabulary: Vocabulary, place: object) -> None:
        super().__init__(vocabulary, place)
        self.laws: list[Law] = []
        self.members: list[Member] = []
        self.optima: list[Term] = []  # the terms that the laws are about

    def point(self, which: str = ANY_POINT) -> Name:
        point = self.vocabulary.term(which, "point", Meaning(which), (), Type.VECTOR)
        assert isinstance(point, Name)
        return point

    def name_optimum(self, optimum: Term, name: Term) -> None:
        """After x = prox(y), its laws are about x."""
        self.laws = [replace(each, term=rewrite(each.term, {optimum: name}.get)) for each in self.laws]
        self.members += [replace(each, point=name) for each in self.members if each.point == optimum]

    def _nearest(self, tree: Tree) -> Term:
        head, given = tree.head, self.read(tree.parts[0], VECTOR)
        if not given.type.is_array:
            return self.opaque(tree.row, VECTOR)
        if is_projection(head):
            meaning = Meaning(head.text, hidden=frozenset(letters_in(head.sub)), is_bare=False, is_operator=True)
            found = self.vocabulary.term(spelled([head]), f"proj_{spelled(head.sub)}", meaning, [given], Type.VECTOR)
        else:
            found = self.call(head, [given], VECTOR, is_operator=True)
        if not self.bound and found not in self.optima:
            self.laws += self.laws_of_nearest(head, given, found)
            self.optima.append(found)
        return found

    def laws_of_nearest(self, head: Atom, given: Term, found: Term) -> Iterator[Law]:
        declared, u = self.vocabulary.declared, self.point()
        needs = [EUCLIDEAN] if declared.has_other_norm else []
        needs += [f"{spelled([head])} has its usual meaning"] if head.text in declared.redefined else []
        if is_projection(head):
            needs, guards = [*needs, convexity_of(head.sub)], tuple[Term, ...]()
            self.members.append(Member(found, spelled(head.sub)))
            if isinstance(given, Name) and given.name.endswith("_star"):
                yield Law(Apply("==", found, given), (Member(given, spelled(head.sub)),), tuple(needs))
            is_obtuse = inner(given - found, u - found) <= ZERO
            yield Law(
                is_obtuse & (norm(found - u) ** 2 <= norm(given - u) ** 2),
                (Member(u, spelled(head.sub)),),
                tuple(needs),
            )
        elif parts := prox_parts(head):
            step, needs = self.number(parts[0]), [*needs, convexity_of(parts[1:])]
            guards = (step > ZERO,) if step.free else ()
            at_u, at_found = (self.call(parts[1], [each], NUMBER) for each in (u, found))
            yield Law(at_u >= at_found + inner(given - found, u - found) / step, (), tuple(needs), guards)
        else:
            return
        for other in (each for each in self.optima if each.parts[:-1] == found.parts[:-1]):
            move, change = found - other, given - other.parts[-1]
            firm = (norm(move) ** 2 <= inner(move, change)) & (norm(move) ** 2 <= norm(change) ** 2)
            yield Law(firm, (), tuple(needs), guards)

    def _extreme(self, tree: Tree, found: Term) -> Term:
        """`found` stands for the extreme value, or for the point that attains it."""
        extreme, variables = extreme_of(tree.row), tree.parts[1:]
        assert extreme is not None
        domain = set_name(extreme.domain)
        if not self.bound and [self.shape(each) for each in variables] == [NUMBER] and found.type.is_number:
            self.laws += self._laws_on_an_interval(tree, extreme, found)
            return found
        if self.bound or len(variables) > 2 - extreme.is_attained or (extreme.domain and not domain):
            return found
        if any(self.shape(each) != VECTOR for each in variables) or found.type.is_array != extreme.is_attained:
            return found
        with self._doubts_apart() as doubts:
            body, names = self.read(tree.parts[0], NUMBER), [self.symbol(each.head, VECTOR) for each in variables]
        needs = tuple(doubts)
        if extreme.lacks_a_domain and self.vocabulary.declared.has_constraints:
            needs += (f"the extreme over {spelled(extreme.variables)} is over the whole space",)
        if self._hides(body, letters_in(extreme.variables)):
            return found
        needs += self._under_means(body, extreme)
        points = [self.point(each) for each in (ANY_POINT, OTHER_POINT)[: len(names)]]
        body = rewrite(body if extreme.is_least else -body, dict(zip(names, points, strict=True)).get)
        members = tuple(Member(each, domain) for each in points if domain)
        self.optima.append(found)
        if not extreme.is_attained:
            self.laws.append(Law(found <= body if extreme.is_least else body.parts[0] <= found, members, needs))
            return found
        self.members += [Member(found, domain)] if domain else []
        self.laws += (
            replace(each, members=members, needs=(*needs, *each.needs))
            for each in self._laws_of_least(body, found, extreme, tree.parts[0])
        )
        return found

    def _laws_on_an_interval(self, tree: Tree, extreme: Extreme, found: Term) -> Iterator[Law]:
        """Of a line search: no other step size in the interval does better."""
        [variable], interval = extreme.variables, extreme.domain[0] if len(extreme.domain) == 1 else Atom("", "")
        ends = split(interval.inside, "COMMA") if interval.bracket in _INTERVALS and interval.is_bare else []
        if len(ends) != 2 or not all(ends) or not is_a_step_size(variable) or variable.text in letters_in([interval]):
            return
        if variable.text in self.vocabulary.integers:
            return
        point = self.vocabulary.term(ANY_POINT, "point", Meaning(ANY_POINT), (), Type.REAL)
        with self._doubts_apart() as doubts:
            body, name = self.read(tree.parts[0], NUMBER), self.index(variable.text)
            low, high = (None if spelled(each).endswith("infinity") else self.number(each) for each in ends)
        needs = tuple(doubts)
        if self._hides(body, {variable.text}) or not name.free <= body.free:
            return
        needs += self._under_means(body, extreme)

        def within(value: Term) -> Iterator[Term]:
            yield from [] if low is None else [Apply("<" if interval.bracket[0] == "(" else "<=", low, value)]
            yield from [] if high is None else [Apply("<" if interval.bracket[-1] == "(" else "<=", value, high)]

        self.optima.append(found)
        best = rewrite(body, {name: found}.get) if extreme.is_attained else found
        other = rewrite(body, {name: point}.get)
        yield Law(best <= other if extreme.is_least else other <= best, needs=needs, guards=tuple(within(point)))
        yield from (Law(each, needs=needs) for each in (within(found) if extreme.is_attained else ()))

    @contextmanager
    def _doubts_apart(self) -> Iterator[list[str]]:
        """Doubts about an extreme's body are needs of its laws, and not of the formula that it stands in."""
        outer, is_hedged, self.doubts = self.doubts, self.is_hedged, []
        try:
            yield self.doubts
        finally:
            self.doubts, self.is_hedged = outer, is_hedged

    def _under_means(self, body: Term, extreme: Extreme) -> tuple[str, ...]:
        """A value that depends on the noise can do better than each fixed one."""
        meanings, letters = self.vocabulary.meanings, letters_in(extreme.variables)
        means = (each for each in subterms(body) if isinstance(each, Call) and meanings[each.name].is_mean)
        is_averaged = any(meanings[name].letter in letters for each in means for name in each.free)
        return (f"what is put for {spelled(extreme.variables)} is known under the mean",) * is_averaged

    def _hides(self, body: Term, letters: set[str]) -> bool:
        """Whether some part depends on these letters in a way that the term does not show."""
        own = (each for each in subterms(body) if isinstance(each, Name | Call) and not each.type.signature)
        meanings = ((self.vocabulary.meanings[each.name], each.type.is_array) for each in own)
        # An iterate x_t does not depend on x, though a coordinate x_i does.
        return any(letters & (e.hidden - {e.letter} if is_vector else e.hidden) for e, is_vector in meanings)

    def _laws_of_least(self, body: Term, found: Term, extreme: Extreme, tree: Tree) -> Iterator[Law]:
        u = self.point()
        needs = (convexity_of(extreme.domain),) if extreme.domain else ()
        yield from self._laws_of_convex(body, found, tree, needs)
        yield Law(body >= substitute(body, {u.name: found}))
        is_smooth = tree.kind == "call" and letter(tree.head) in self.vocabulary.paper_usage.differentiated
        if is_smooth and _is_at(body, u):
            slope = self.call(tree.head, [found], VECTOR, "grad_")
            yield Law(inner(slope, u - found) >= ZERO if extreme.domain else Apply("==", slope, ZERO), (), needs)

    def _laws_of_convex(self, body: Term, found: Term, tree: Tree, needs: tuple[str, ...]) -> Iterator[Law]:
        """Away from its least point, a convex function plus squares and divergences rises by at least those."""
        u, divergences = self.point(), self.vocabulary.declared.divergences
        heads = {each.head.text: each.head for each in tree.walk() if each.kind == "call"}
        rises, slopes, guards, has_divergence = list[Term](), list[Term](), list[Term](), False
        for weight, part in _weighted(body, u.name, ONE):
            head = heads.get(self.vocabulary.meanings[part.name].letter) if isinstance(part, Call) else None
            slope = part - substitute(part, {u.name: found})
            if part.op == "**" and part.parts[1] == Number(2) and _is_distance(part.parts[0], u):
                rises.append(weight * norm(u - found) ** 2)
                slope -= norm(u - found) ** 2
            elif head and head.text in divergences and _is_from(part, u):
                rises.append(weight * part.with_parts(*part.parts[:-1], found))
                new, old = (self.call(divergences[head.text], [e], VECTOR, "grad_") for e in (found, part.parts[-1]))
                slope, has_divergence = inner(new - old, u - found), True
            elif head and _is_at(part, u):
                needs += (convexity_of((head,)),)
                guards += [] if weight == ONE else [weight >= ZERO]
            elif not (part.op == "inner" and _is_affine(part, u)):
                return
            slopes.append(weight * slope)
        if rises:
            yield Law(body >= Apply("+", substitute(body, {u.name: found}), *rises), (), needs, tuple(guards))
        if has_divergence:
            yield Law(reduce(add, slopes) >= ZERO, (), needs, tuple(guards))

    def subgradient(self, member: Row, row: Row) -> Term | None:
        """For g in a + dh(x): the inequality that defines it, at any point."""
        at = next((k for k, each in enumerate(row) if each.text == r"\partial" and each.is_bare), len(row))
        call = row[at + 1 : at + 3]
        if len(call) < 2 or call[0].kind not in NAMES or call[1].bracket != "(" or not call[1].is_bare:
            return None
        rest = [*row[:at], Atom("LETTER", "the subgradient"), *row[at + 3 :]]
        if any(each.text == r"\partial" for each in rest) or self.shape(self.vocabulary.tree(call[1].inside)) != VECTOR:
            return None
        slope = self.symbol(rest[at], VECTOR)
        assert isinstance(slope, Name)
        whole = self.read(self.vocabulary.tree(tuple(rest)), VECTOR)
        weights = list(_weighted(whole, slope.name, ONE))
        if [part for _, part in weights] != [slope]:
            return None
        value = self.read(self.vocabulary.tree(member), VECTOR)
        value = value if whole == slope else (value - substitute(whole, {slope.name: ZERO})) / weights[0][0]
        x, u = self.read(self.vocabulary.tree(call[1].inside), VECTOR), self.point()
        if not x.type.is_array:
            return None
        if call[0].text not in self.vocabulary.declared.convex:
            self.doubts.append(convexity_of(call[:1]))
        at_u, at_x = (self.call(call[0], [each], NUMBER) for each in (u, x))
        return at_u >= (at_x + inner(value, u - x) if value.type.is_array else at_x)


def _weighted(term: Term, name: str, weight: Term) -> Iterator[tuple[Term, Term]]:
    """The addends that depend on the name, each with the factor that does not."""
    moving = [each for each in term.parts if name in each.free]
    if name not in term.free:
        return
    if term.op in ("+", "neg"):
        for part in moving:
            yield from _weighted(part, name, weight if term.op == "+" else -weight)
    elif term.op == "*" and len(moving) == 1 and (factor := term.parts[term.parts[0] == moving[0]]).type.is_number:
        yield from _weighted(moving[0], name, factor if weight == ONE else weight * factor)
    elif term.op == "/" and moving == [term.parts[0]] and term.parts[1].type.is_number:
        yield from _weighted(moving[0], name, weight / term.parts[1])
    else:
        yield weight, term


def _is_distance(term: Term, point: Name) -> bool:
    if term.op != "norm" or len(term.parts) != 1:
        return False
    moving = [(part, abs(weight)) for part, weight in linear_form(term.parts[0]).items() if point.name in part.free]
    return len(moving) == 1 and moving[0][0] == point and moving[0][1] == 1


def _is_affine(product: Term, point: Name) -> bool:
    moving: Sequence[Term] = [each for each in product.parts if point.name in each.free]
    return len(moving) == 1 and all(part == point for _, part in _weighted(moving[0], point.name, ONE))


def _is_from(divergence: Term, point: Name) -> bool:
    return [each for each in divergence.parts if point.name in each.free] == [point] == list(divergence.parts[-2:-1])


def _is_at(call: Term, point: Name) -> bool:
    return isinstance(call, Call) and [each for each in call.parts if each.type.is_array] == [point] == [call.parts[-1]]
