"""A statement whose unknown functions and sets have the forms of one design, so that only numbers are left to find."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...core.combinations import Combination, Cone, combination_of, over_spans
from ...core.definitions import Variable, reachable
from ...core.family import OPPOSITE, Bound, enough_for, every_one, times, total, vanishing, without_quadratic
from ...core.inlining import Inliner, recurrences_in
from ...core.linear import constant
from ...core.operations import Form, form_of, unfold
from ...core.ops.logic import ALWAYS, Eq, If
from ...core.ops.norms import norm
from ...core.ops.quantified import at_point
from ...core.ops.sets import proj
from ...core.ops.unknowns import PROPERTIES
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Bind, Call, Item, Name, Term
from ...core.traverse import rewrite, subterms, untyped
from ...core.types import Type
from ...kernels.prepare.flat import UNDEFINED
from .designs import Design, Unfit
from .facts import Fact, Subject, facts_in, solved
from .members import ConeMember, FunctionMember, Indices, MapMember, Member, RidgeSum, SetMember
from .probes import Ray, probed
from .sites import Sites

_DIRECTION = "@direction"


class _Wish(NamedTuple):
    """A hypothesis is `met` and `rest`. The first holds by itself if the subject is defined as the value."""

    subject: Subject
    value: Term
    met: Term
    rest: Term


class Concrete:
    """Unless it `is_exact`, a point may meet its hypotheses and not those of the original."""

    def __init__(self, original: Statement, design: Design) -> None:
        self._design, self.is_exact = design, True
        self._extra: dict[str, Variable] = {}
        self._written = written = _written_out(original, design.is_interpolated)
        self._has_quantifier = any(each.op == "Every" for each in subterms(*written.hypotheses))
        self._uses = self._uses_of_names()
        objects = (e for e in written.variables.values() if e.type.is_function or e.type is Type.CONVEX_SET)
        self.members = {each.name: self._member(each) for each in objects}
        if design.is_interpolated and not any(isinstance(each, Sites) for each in self.members.values()):
            raise Unfit
        facts = list(facts_in(written.hypotheses))
        wishes = {fact: wish for fact in facts if (wish := self._wish(fact))}
        assumed = [Fact(self.term(each.condition), each.spans) for each in facts if each not in wishes]
        assumed += [Fact(each, fact.spans) for fact, wish in wishes.items() for each in (wish.met, wish.rest)]
        definitions = {name: each.rewritten(self.term) for name, each in written.definitions.items()}
        goal = self.term(written.goal, is_assumed=False)
        kept = {name: each for name, each in written.variables.items() if name not in self.members}
        needs = [each for member in self.members.values() for each in member.hypotheses]
        needs += [(norm(e.term) >= ONE / 2) & (norm(e.term) <= 2) for e in self._extra.values()]
        variables = kept | {n: e for member in self.members.values() for n, e in member.variables.items()} | self._extra
        hypotheses = [each.term for each in facts_in([*(each.term for each in assumed), *needs])]
        bare = {name: each.rewritten(untyped) for name, each in definitions.items()}
        self.statement = Statement(variables, bare, tuple(map(untyped, hypotheses)), untyped(goal))
        for fact, wish in wishes.items():
            self._grant(fact, wish)

    def _uses_of_names(self) -> dict[str, set[str]]:
        uses: dict[str, set[str]] = {name: set() for name in self._written.variables}
        assumed = set(subterms(*self._written.hypotheses))
        for term in (each for each in subterms(*self._written.terms) if _is_about_an_object(each)):
            head = term.parts[0]
            if isinstance(head, Name | Item) and (term in assumed or term.type is not Type.BOOL):
                uses.get(head.name, set()).add(term.op)
            for name in head.free & uses.keys():
                uses[name] |= {"stationary"} if term.op in ("minimizes", "minimizes_over") else set()
                if isinstance(head, Bind):
                    uses[name] |= {"quadratic"} if term.op == "infimum" else {term.op} & {"prox", "lipschitz"}
        return uses

    def _member(self, variable: Variable) -> Member:
        uses, design = self._uses[variable.name], self._design
        pieces = design.pieces_of(variable.type)
        if variable.type is Type.CONVEX_SET:
            return SetMember(variable, "ball" if pieces == ("half-space",) and "diameter" in uses else pieces[0])
        if variable.type is Type.MAP:
            return MapMember(variable, pieces)
        if design.is_interpolated and variable.type.fits(Type.OBJECTIVE) and not variable.spans:
            return Sites(variable, uses, frozenset(self._written.variables))
        return RidgeSum(variable, pieces, uses, self._anchor(variable, pieces))

    def _anchor(self, variable: Variable, pieces: tuple[str, ...]) -> Term | None:
        """A point at which the function is to have its least value or a kink."""
        written = self._written
        for fact in facts_in(written.hypotheses):
            if fact.condition.op in ("minimizes", "subgradient") and variable.name in fact.condition.parts[0].free:
                head, x = fact.condition.parts[:2]
                is_own = fact.condition.op == "minimizes" and isinstance(head, Name | Item) and "slope" not in pieces
                is_fixed = isinstance(x, Name) and x.name in written.variables and not written.randomness.is_random(x)
                if is_fixed and (is_own or ("kink" in pieces and self._design.form % 2 == 0)):
                    return x
        return None

    def _wish(self, fact: Fact) -> _Wish | None:
        condition = fact.condition
        own = {"in_set": 0, "subgradient": 2, "minimizes_over": 1}.get(condition.op)
        subject = None if own is None else Subject.of(condition.parts[own], fact.spans, self._written)
        if own is None or subject is None or not subject.can_be_solved(fact.spans):
            return None
        x, others = condition.parts[own], (each for k, each in enumerate(condition.parts) if k != own)
        if not subject.variable.is_random and any(map(self._written.randomness.is_random, others)):
            return None
        self.is_exact = False
        if condition.op == "subgradient":
            head = condition.parts[0]
            if self._bound(head) is None or (slope := self._subgradient(head, self.term(condition.parts[1]))) is None:
                return None
            return _Wish(subject, slope + ZERO * subject.raw_for(x), Eq(x, slope), self._is_convex(head))
        points = condition.parts[-1]
        rest = ALWAYS if condition.op == "in_set" else self._is_optimal(condition)
        value, met = self.term(proj(points, subject.raw_for(x))), self.term(Apply("in_set", x, points))
        return None if rest is None else _Wish(subject, value, met, rest)

    def _grant(self, fact: Fact, wish: _Wish) -> None:
        """What the definition meets is no longer a hypothesis, since rounding would often break it."""
        statement, name = self.statement, wish.subject.variable.name
        if name in statement.variables and name not in statement.randomness.laws:
            met = {untyped(each.term) for each in facts_in([wish.met], fact.spans)}
            facts = [each for each in facts_in(statement.hypotheses) if untyped(each.term) not in met]
            subject = replace(wish.subject, variable=statement.variables[name])
            self.statement = solved(statement, subject, wish.value, facts) or statement

    def term(self, term: Term, is_assumed: bool = True) -> Term:
        """A property that is assumed becomes a condition that is enough for it."""
        return rewrite(term, partial(self._rule, is_assumed))

    def _rule(self, is_assumed: bool, term: Term) -> Term | None:
        concrete = partial(self.term, is_assumed=is_assumed)
        if term.op == "not":
            return ~self.term(term.parts[0], not is_assumed)
        if term.op == "Every":
            assert isinstance(term, Bind)
            self.is_exact = False
            return concrete(probed(term, self._rays(term)))
        if term.op in ("bregman", "distance"):
            return concrete(unfold(term))
        if not isinstance(term, Call) and not _is_about_an_object(term):
            return None
        head, *operands = term.parts[::-1] if term.op == "in_set" else term.parts
        if term.type is Type.BOOL and term.op != "in_set":
            self.is_exact &= term.op in PROPERTIES and not isinstance(head, Bind)
            enough = self._enough(term) if is_assumed else None
            return concrete(unfold(term)) if enough is None else enough
        values = [concrete(each) for each in operands]
        if isinstance(head, Bind):
            return self._of_defined(term.op, head, *values)
        member, indices = self._found(head)
        if isinstance(member, SetMember):
            return getattr(member, {"in_set": "contains", "proj": "projection"}.get(term.op, term.op))(indices, *values)  # type: ignore[no-any-return]
        value: Term = getattr(member, {"": "value", "grad": "gradient", "deriv": "gradient"}.get(term.op, term.op))(
            indices, *values
        )
        if term.op == "prox":
            return If((values[1] > 0) & self._is_convex(head), value, UNDEFINED)
        return ZERO * values[0] if term.type.is_array and not value.type.is_array else value

    def _found(self, head: Term) -> tuple[Member, Indices]:
        if not isinstance(head, Name | Item) or head.name not in self.members:
            raise Unfit
        return self.members[head.name], [self.term(each) for each in head.parts[1:]]

    def _function(self, head: Term | Cone) -> tuple[FunctionMember, Indices]:
        if isinstance(head, Cone):
            return ConeMember(head._replace(centre=self.term(head.centre))), []
        member, indices = self._found(head)
        assert isinstance(member, FunctionMember)
        return member, indices

    def _combination(self, function: Bind) -> Combination | None:
        if (found := combination_of(function, lambda _: None)) is None:
            return None
        parts = [each._replace(weight=self.term(each.weight)) for each in found.parts]
        return Combination(parts, self.term(found.bowl), self.term(found.slope))

    def _bound(self, head: Term) -> Callable[[str], Bound] | None:
        if not isinstance(head, Bind):
            member, indices = self._function(head)
            return None if isinstance(member, MapMember) else partial(member.bound, indices)
        return None if (found := self._combination(head)) is None else partial(self._joint_bound, found)

    def _joint_bound(self, combination: Combination, measure: str) -> Bound:
        bowl = combination.bowl
        values = [{"curvature": bowl, "concavity": -bowl}.get(measure, norm(combination.slope))]
        provided = [vanishing(bowl)] if measure == "steepness" else []
        for weight, head, spans in combination.parts:
            member, indices = self._function(head)
            one, other = (member.bound(indices, each) for each in (measure, OPPOSITE[measure]))
            if (known := constant(weight)) is not None or other.provided != ALWAYS:
                is_positive = known is None or known >= 0
                value, condition = one if is_positive else other
                value, condition = (
                    times(abs(weight), value),
                    every_one(condition, weight >= 0 if known is None else ALWAYS),
                )
            else:
                value, condition = abs(weight) * If(weight >= 0, one.value, other.value), one.provided
            values.append(over_spans("Sum", value, spans))
            provided.append(ALWAYS if condition == ALWAYS else over_spans("ForAll", condition, spans))
        return Bound(total(*values), every_one(*provided))

    def _is_convex(self, head: Term | Cone) -> Term:
        if isinstance(head, Cone):
            return ALWAYS
        bound = self._bound(head)
        return ALWAYS if bound is None or head.type is Type.CONVEX_FUNCTION else enough_for("convex", bound)

    def _subgradient(self, head: Term, x: Term) -> Term | None:
        if not isinstance(head, Bind):
            member, indices = self._function(head)
            return member.gradient(indices, x)
        if (found := self._combination(head)) is None:
            return self.term(at_point(head, x, part=1)) if head.type == Type.FUNCTION else None
        parts = ((each, *self._function(each.head)) for each in found.parts)
        sums = (over_spans("Sum", times(e.weight, member.gradient(at, x)), e.spans) for e, member, at in parts)
        return total(found.slope, times(found.bowl, x), *sums)

    def _enough(self, condition: Term) -> Term | None:
        head, *operands = condition.parts
        if condition.op in PROPERTIES:
            bound = self._bound(head)
            return None if bound is None else enough_for(condition.op, bound, *map(self.term, operands))
        is_optimal = self._is_optimal(condition)
        is_over = condition.op == "minimizes_over" and is_optimal is not None
        return self.term(Apply("in_set", *operands)) & is_optimal if is_over else is_optimal

    def _is_optimal(self, condition: Term) -> Term | None:
        """The condition of the first order, for a minimiser or a subgradient, with convexity."""
        op, head, x, last = condition.op, condition.parts[0], self.term(condition.parts[1]), condition.parts[-1]
        if op == "minimizes" and not isinstance(head, Bind) and self._function(head)[0].is_least_at(x):
            return ALWAYS
        if (slope := self._subgradient(head, x)) is None:
            return None
        # Where other conditions are only probed, a function need not be convex to have a minimiser.
        is_probed = self._bound(head) is None or (self._has_quantifier and len(self._design.pieces) > 2)
        is_convex = self.term(unfold(condition)) if is_probed else self._is_convex(head)
        if op == "minimizes_over":
            return is_convex & Eq(x, self.term(proj(last, x - slope)))
        return is_convex & Eq(slope, self.term(last) if op == "subgradient" else ZERO)

    def _of_defined(self, op: str, function: Bind, *values: Term) -> Term:
        """The prox of a round quadratic and at most one function, or the infimum of a round quadratic."""
        if (found := self._combination(function)) is None:
            raise Unfit
        if op == "infimum":
            bowl, slope = self._joint_bound(found, "curvature").value, self._subgradient(function, ZERO)
            assert slope is not None
            self.is_exact = False
            return If(bowl > 0, self.term(at_point(function, ZERO)) - norm(slope) ** 2 / (2 * bowl), UNDEFINED)
        if len(found.parts) > 1 or any(each.spans for each in found.parts):
            raise Unfit
        point, step = without_quadratic(found.bowl, found.slope, *values)
        conditions = [values[1] > 0, found.bowl >= 0]
        for weight, head, _ in found.parts:
            member, indices = self._function(head)
            point, conditions = (
                member.prox(indices, point, weight * step),
                [*conditions, weight > 0, self._is_convex(head)],
            )
        return If(every_one(*conditions), point, UNDEFINED)

    def _rays(self, every: Bind) -> list[Ray]:
        """From the centres of the functions in it and from the claim's own points."""
        written, type = self._written, every.variable.type
        near = reachable(every.free, written.definitions)
        own = [(self.members[name], written.variables[name]) for name in sorted(near & self.members.keys())]
        firsts = [(member, [span.low for span in variable.spans]) for member, variable in own]
        rays = [(m.at(base, at), m.at(each, at)) for m, at in firsts for base, each in m.rays[:2]]
        rays = [(base, each) for base, each in rays if each.type.is_array == type.is_array]
        centres = [each for m, at in firsts if (each := m.at(m.centre, at)).type.is_array == type.is_array]
        singles = [e for e in written.variables.values() if e.type == type and not e.spans and not e.is_random]
        if type.is_array and written.has_sizes:
            singles = [each for each in singles if written.shapes.are_equal(each.shape[0], written.shapes.space)]
        bases = [*centres, *(each.term for each in sorted(singles, key=lambda each: each.name not in near)), ZERO]
        plain = [(each, self._direction() if type.is_array else ONE) for each in dict.fromkeys(bases)]
        return [plain[0], *rays, *plain[1:]]

    def _direction(self) -> Term:
        shape = (self._written.shapes.space,) if self._written.has_sizes else ()
        return self._extra.setdefault(_DIRECTION, Variable(_DIRECTION, Type.VECTOR, shape=shape)).term


def _written_out(statement: Statement, is_whole: bool) -> Statement:
    """Without defined functions and conditions, or, if `is_whole`, with only the recurrences."""
    values = {n: d for n, d in statement.definitions.items() if not d.is_function and d.term.type is not Type.BOOL}
    kept = recurrences_in(values) if is_whole else values.keys()
    inline = Inliner(statement, kept)
    definitions = {
        name: inline.recurrence(each) if each.is_sequence else each.rewritten(inline)
        for name, each in values.items()
        if name in kept
    }
    variables = {name: each.rewritten(inline) for name, each in statement.variables.items()}
    return Statement(variables, definitions, tuple(map(inline, statement.hypotheses)), inline(statement.goal))


def _is_about_an_object(term: Term) -> bool:
    return form_of(term) == Form.FUNCTIONAL or (term.op == "deriv" and not isinstance(term.parts[0], Bind))
