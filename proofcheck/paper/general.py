"""A fact as a term, and its instances at the values that a step mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import NamedTuple, Protocol

from ..core.linear import constant, linear_form, offset, shifted, with_tidy_indices
from ..core.operations import OPERATIONS
from ..core.statement import spelled
from ..core.terms import Apply, Call, Name, Over, Term
from ..core.traverse import operands, substitute, subterms
from ..core.types import Type
from ..syntax.conventions import letter_of
from .notation.optima import Member

ANY_ROUND = "round"  # the index of a range of rounds that a step implies, but does not write
_MOST_VALUES = 6
_MOST_ROUNDS = 14  # of a fact with no other variable. A recurrence matches each term in two ways.
_MOST_TRIED = 80
_MOST_INSTANCES = 4
_DRAWN = ("i", "j", "pi")  # letters of indices that are drawn or shuffled

_Instance = tuple[Term, Term, tuple[str, ...]]  # with its body, and its needs
Scope = tuple[Over, ...]  # the sums around a subterm


class Occurrence(NamedTuple):
    term: Term
    scope: Scope


class Targets:
    """The occurrences at which facts are taken."""

    def __init__(self, occurrences: Iterable[Occurrence]) -> None:
        self.all = list(occurrences)
        self.terms = {each.term for each in self.all}
        self.calls: dict[str, list[Occurrence]] = {}  # by their name
        for each in self.all:
            if isinstance(each.term, Call):
                self.calls.setdefault(each.term.name, []).append(each)
        self.ends = {name for name, own in self.calls.items() if not all(each.scope for each in own)}


class Memberships(Protocol):
    def contains(self, name: str, point: Occurrence) -> bool: ...

    def needs(self, members: Iterable[tuple[Occurrence, str]]) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class General:
    """It holds for all values of its variables that meet the guards. Each has what must be granted for that."""

    term: Term
    guards: tuple[Term, ...]
    variables: Mapping[Name, tuple[str, ...]]
    needs: tuple[str, ...] = ()
    is_about_its_names: bool = True  # or they only stand for any point
    members: tuple[Member, ...] = ()  # guards of another kind
    takes_random_indices: bool = False

    @cached_property
    def patterns(self) -> list[Call]:
        return [
            each
            for each in subterms(self.term)
            if isinstance(each, Call) and any(v.name in each.free for v in self.variables)
        ]

    @cached_property
    def own(self) -> set[Term]:
        return {each.term for each in occurrences(self.term)}

    def with_a_need_elsewhere(self, need: str) -> General:
        """At any values but its own, other than those of indices."""
        variables = {name: own if name.type.is_whole else (*own, need) for name, own in self.variables.items()}
        return replace(self, variables=variables)

    def instances(self, targets: Targets, sets: Memberships) -> Iterator[tuple[int, Term, tuple[str, ...]]]:
        """Each with its rank by how much it has in common with the targets, and its needs."""
        found: dict[Term, tuple[float, tuple[str, ...]]] = {}
        mirrored: dict[Term, Term] = {}
        for choice in islice(product(*self._choices(targets, sets)), _MOST_TRIED):
            if instance := self._instance(choice):
                term, body, needs = instance
                if self.members:
                    chosen = dict(zip(self.variables, choice, strict=True))
                    needs += sets.needs((_at_choice(each.point, chosen), each.set) for each in self.members)
                terms, is_defined = terms_in(body), body.op == "==" and body.parts[0] in targets.terms
                share = 1 if is_defined else len(terms & targets.terms) / max(1, len(terms))
                term = mirrored.setdefault(_without_signs_in_norms(term), term)
                if term not in found or len(needs) < len(found[term][1]):
                    found[term] = share, needs
        # An instance under a sum does not compete with one outside it.
        for is_scoped in (False, True):
            alike = [each for each in found if (each.op == "ForAll") == is_scoped]
            best = sorted(alike, key=lambda each: (-found[each][0], len(found[each][1])))[:_MOST_INSTANCES]
            shares = [each for each in best if found[each][0] >= 0.75 * found[best[0]][0]]
            # The rounds between a step's end points may be the right ones where the limits of its sums are wrong.
            between = [each for each in alike if _is_over_implied_rounds(each)]
            between = sorted(between, key=lambda each: -found[each][0])[:1]
            shares += [each for each in between if each not in shares and found[each][0] >= found[best[0]][0] / 2]
            yield from ((rank, each, found[each][1]) for rank, each in enumerate(shares))

    def _choices(self, targets: Targets, sets: Memberships) -> list[list[Occurrence]]:
        """The values for each variable."""
        values: dict[Name, dict[Occurrence, None]] = {each: {} for each in self.variables}
        for pattern in self.patterns:
            for target in targets.calls.get(pattern.name, ()):
                for name, value in self._values_at(pattern, target):
                    values[name][value] = None
        for member in self.members:
            if isinstance(name := member.point, Name) and name in values:
                values[name] = self._members(name, member.set, list(values[name]), targets.all, sets)
        for name in (
            each for each, own in values.items() if not own and each.type.is_array and self.is_about_its_names
        ):
            own = (
                each
                for each in targets.all
                if each.term.type == name.type and not each.scope and each.term not in self.own
            )
            if any(name in each.arguments for each in self.patterns):  # a function is not taken at a gradient
                own = (each for each in own if not any(e.startswith("grad_") for e in each.term.free))
            values[name] = dict.fromkeys(
                [
                    Occurrence(name, ()),
                    *(e for e in targets.all if e.term in self.own and e.term.type == name.type and not e.scope),
                    *own,
                ]
            )
        return [
            [
                *islice(own, _MOST_VALUES if len(values) > 1 or name.type.is_array else _MOST_ROUNDS),
                *([] if (own or not self.is_about_its_names) and name.type.is_array else [Occurrence(name, ())]),
            ]
            for name, own in values.items()
        ]

    def _values_at(self, pattern: Call, target: Occurrence) -> list[tuple[Name, Occurrence]]:
        if (pattern, target) not in self._values:
            self._values[pattern, target] = found = []
            for name, value in self._matched(pattern, target.term):
                scope = [each for each in target.scope if each.index in value.free]
                found.append(
                    (name, Occurrence(value, target.scope[: target.scope.index(scope[-1]) + 1] if scope else ()))
                )
        return self._values[pattern, target]

    @cached_property
    def _values(self) -> dict[tuple[Call, Occurrence], list[tuple[Name, Occurrence]]]:
        return {}

    def _members(
        self, variable: Name, name: str, matched: list[Occurrence], targets: Sequence[Occurrence], sets: Memberships
    ) -> dict[Occurrence, None]:
        """With nothing to match: the points that are in the set, and last any with no index, such as a comparator."""
        points = [each for each in targets if each.term.type == Type.VECTOR]
        inside = [each for each in points if sets.contains(name, each)]
        unsure = (Occurrence(each.term, ()) for each in points if isinstance(each.term, Name))
        unscoped = (
            each if any(o.index in each.term.free for o in each.scope) else Occurrence(each.term, ()) for each in inside
        )
        alike = (
            each for each in points if any(each.term.parts[:1] == e.term.parts[:1] for e in inside if e.term.parts)
        )
        namesakes = (
            each
            for each in points
            if isinstance(each.term, Call) and letter_of(each.term.name) == letter_of(variable.name)
        )
        return dict.fromkeys(matched or [*unscoped, *unsure, *alike, *namesakes])

    def _matched(self, pattern: Term, target: Term) -> Iterator[tuple[Name, Term]]:
        for name in self.variables:
            if pattern == name and name.type.rank == target.type.rank:
                yield name, target
            elif not name.type.is_array and target.type.is_number and (shift := offset(pattern, name.name)):
                yield name, shifted(target, -shift)
        is_alike = type(pattern) is type(target) and pattern.op == target.op and len(pattern.parts) == len(target.parts)
        if (
            is_alike
            and (not isinstance(pattern, Call) or pattern.parts[0] == target.parts[0])
            and not isinstance(pattern, Over)
        ):
            for one, other in zip(operands(pattern), operands(target), strict=True):
                yield from self._matched(one, other)

    def _instance(self, choice: tuple[Occurrence, ...]) -> _Instance | None:
        if choice not in self._instances:
            self._instances[choice] = self._at(dict(zip(self.variables, choice, strict=True)))
        return self._instances[choice]

    @cached_property
    def _instances(self) -> dict[tuple[Occurrence, ...], _Instance | None]:
        return {}

    @cached_property
    def _domain(self) -> list[Term]:
        return list(_domain(self.term))

    def _at(self, choice: Mapping[Name, Occurrence]) -> _Instance | None:
        values = {name.name: each.term for name, each in choice.items() if each.term != name or each.scope}
        scope = max((each.scope for each in choice.values()), key=len, default=())
        points = [each.term for name, each in choice.items() if name.type.is_array]
        if any(each.scope != scope[: len(each.scope)] for each in choice.values()) or len(set(points)) < len(points):
            return None
        indices = (each.term for name, each in choice.items() if name.type.is_whole and not each.term.type.is_whole)
        if not all(self.takes_random_indices and isinstance(e, Call) and letter_of(e.name) in _DRAWN for e in indices):
            return None
        if {each.index for each in scope} & (self.term.free.union(*(e.free for e in self.guards)) - values.keys()):
            return None
        body = with_tidy_indices(substitute(self.term, values))
        if values and _has_negative_index(substitute(body, {each.index: each.low for each in scope})):
            return None
        if values and _has_vanished(body) and not _has_vanished(self.term) and not self.is_about_its_names:
            return None
        # Nothing is stated of a value at which the fact is undefined.
        domain = [substitute(each, values) for each in self._domain if each.free & values.keys()]
        guards = [*(substitute(each, values) for each in self.guards), *domain]
        term = Apply("or", *(~each for each in guards), body) if guards else body
        for each in reversed(scope):
            term = Over("ForAll", each.index, term, each.low, each.high)
        needs = (need for name, own in self.variables.items() if name.name in values for need in own)
        return term, body, (*self.needs, *needs)


def _is_over_implied_rounds(term: Term) -> bool:
    """Those between a step's end points, or those up to each term of a sum."""
    if not isinstance(term, Over):
        return False
    is_nested = isinstance(term.body, Over) and term.index in term.body.high.free
    return term.index == ANY_ROUND or is_nested or _is_over_implied_rounds(term.body)


def _at_choice(point: Term, choice: Mapping[Name, Occurrence]) -> Occurrence:
    scope = max((each.scope for name, each in choice.items() if name.name in point.free), key=len, default=())
    return Occurrence(with_tidy_indices(substitute(point, {k.name: v.term for k, v in choice.items()})), scope)


@lru_cache(maxsize=20_000)
def _without_signs_in_norms(term: Term) -> Term:
    """The same for |x - y| as for |y - x|."""
    inside = term.parts[0] if term.op == "norm" else term
    if term.op == "norm" and inside.op == "+" and len(inside.parts) == 2 and inside.parts[1].op == "neg":
        one, other = sorted((inside.parts[0], inside.parts[1].parts[0]), key=spelled)
        return term.with_parts(one - other)
    return term.with_parts(*map(_without_signs_in_norms, term.parts))


@lru_cache(maxsize=20_000)
def _has_vanished(term: Term) -> bool:
    return (term.op == "+" and term.type.is_array and not linear_form(term)) or any(map(_has_vanished, term.parts))


@lru_cache(maxsize=20_000)
def _has_negative_index(term: Term) -> bool:
    is_own = isinstance(term, Call) and any((constant(index) or 0) < 0 for index in term.arguments)
    return is_own or any(map(_has_negative_index, term.parts))


def _domain(term: Term) -> Iterator[Term]:
    if isinstance(term, Over):
        for each in _domain(term.body):
            yield Over("ForAll", term.index, each, term.low, term.high) if term.index in each.free else each
        return
    for part in operands(term):
        yield from _domain(part)
    if isinstance(term, Apply):
        yield from (each.condition for each in OPERATIONS[term.op].domain(*term.parts) if each.condition.free)
        if term.op == "**" and constant(term.parts[1]) is None:
            yield term.parts[0] > 0


@lru_cache(maxsize=20_000)
def terms_in(term: Term) -> frozenset[Term]:
    is_own = isinstance(term, Call) or (isinstance(term, Name) and not term.type.is_whole)
    return frozenset([term] if is_own else []).union(*map(terms_in, operands(term)))


def occurrences(term: Term, scope: Scope = ()) -> Iterator[Occurrence]:
    """Its names and calls, but for integers."""
    if isinstance(term, Call) or (isinstance(term, Name) and not term.type.is_whole):
        yield Occurrence(term, scope)
    for at, part in enumerate(operands(term)):
        yield from occurrences(part, (*scope, term) if isinstance(term, Over) and not at else scope)
