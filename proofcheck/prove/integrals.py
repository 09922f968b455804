"""Goals with integrals, series and suprema. SymPy proposes, and the rules check."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ..core.linear import offset
from ..core.ops.calculus import RANGED
from ..core.terms import ONE, ZERO, Apply, Bind, Name, Term
from ..core.traverse import replaced, substitute, subterms
from ..core.types import Type
from ..errors import IllFormed
from .goals import gap_of, inside
from .logic import rules
from .logic.context import Context, Theorem
from .logic.integrals import by_antiderivative, by_comparison, supremum_at_least, supremum_at_most
from .logic.polynomials import NIL
from .session import Prover
from .suggest import antiderivatives, antidifference, stationary_points

Tactic = Callable[[], Theorem | None]


def totals_in(term: Term) -> list[Term]:
    return list(dict.fromkeys(each for each in inside(term) if each.op in RANGED))


class Totals:
    def __init__(self, prover: Prover, context: Context, goal: Term, depth: int) -> None:
        self._prover, self._session, self._context, self._goal, self._depth = (
            prover,
            prover.session,
            context,
            goal,
            depth,
        )
        self._totals = totals_in(goal)

    def tactics(self) -> Iterator[Tactic]:
        goal = self._goal
        sign = gap_of(goal)
        yield from (partial(self._by_bound, total, sign[0]) for total in self._totals if sign)
        yield self._by_values
        if sign:
            yield partial(self._by_bodies, sign[0], ">=")
        elif goal.op == "==":
            left, right = goal.parts
            yield partial(self._by_bodies, left - right, "==")
            yield lambda: self._then([self._prove(left >= right), self._prove(left <= right)], is_last=True)
        yield lambda: self._then([fact for total in self._totals for fact in self._bounds(total)])

    def _prove(self, goal: Term) -> Theorem | None:
        return self._prover.prove(self._context, goal, self._depth)

    def _applied(self, rule: Callable[[], Theorem]) -> Theorem | None:
        with suppress(IllFormed):
            prove = partial(self._prover.prove, depth=self._depth, may_induct=False)
            return self._session.applied(self._context, rule(), prove)
        return None

    def _then(self, facts: list[Theorem | None], is_last: bool = False) -> Theorem | None:
        """The goal from those of the facts that are new."""
        session, context = self._session, self._context
        known = {each.statement for each in session.facts(context)}
        if not (new := [each for each in facts if each and each.statement not in known]):
            return None
        if (theorem := session.closed(context, self._goal, new)) or is_last:
            return theorem
        return self._prover.given(context, self._goal, new, self._depth)

    def _by_values(self) -> Theorem | None:
        session, goal = self._session, self._goal
        stated = (
            total
            for each in session.facts(self._context)
            if each.rule == "assumed"
            for total in totals_in(each.statement)
        )
        values = {total: found for total in dict.fromkeys([*self._totals, *stated]) if (found := self._value(total))}
        for total, fact in values.items():
            goal = replaced(goal, total, fact.statement.parts[1])
        if goal == self._goal:
            return None
        proved = self._prove(goal)
        return proved and self._then([proved, *values.values()], is_last=True)

    def _value(self, total: Term) -> Theorem | None:
        key = ("value", self._context, total, self._session.effort)
        return self._session.once(key, lambda: next(filter(None, self._equations(total)), None), None)

    def _equations(self, total: Term) -> Iterator[Theorem | None]:
        function, meter = total.parts[0], self._session.meter
        if not isinstance(function, Bind) or total.op == "Sup":
            return
        x = function.variable
        if total.op == "Series":
            sums = antidifference(function.body, x, meter)
            proposals = [] if sums is None else [substitute(sums, {x.name: x - 1})]
        else:
            yield self._as_gamma(total, function)
            proposals = self._session.once(
                ("antiderivatives", function), lambda: antiderivatives(function.body, x, meter), []
            )
        for each in proposals:
            yield self._applied(partial(by_antiderivative, self._context, total, function.with_parts(each), "=="))

    def _as_gamma(self, total: Term, function: Bind) -> Theorem | None:
        """For weight*x**(s - 1)*exp(-c*x**k) from 0 to infinity."""
        session, context, x = self._session, self._context, function.variable
        decays = [each for each in inside(function.body) if each.op == "exp" and x.name in each.free]
        if total.parts[1] != ZERO or total.parts[2].type is not Type.INFINITY or len(decays) != 1:
            return None
        rest, (rate,) = replaced(function.body, decays[0], ONE), decays[0].parts
        if (s := _degree(rest, x)) is None or (k := _degree(rate, x)) is None:
            return None
        weight, c = (substitute(each, {x.name: ONE}) for each in (rest, -rate))
        if not (law := session.applied(context, session.law(context, "gamma-integral", x=s + 1, y=c, z=k))):
            return None
        exists, value = rules.parts(law)
        session.learn(exists)
        same = self._applied(partial(by_comparison, context, [(ONE, total), (-weight, value.statement.parts[0])], "=="))
        return same and session.closed(context, Apply("==", total, weight * value.statement.parts[1]), [same, value])

    def _by_bound(self, total: Term, gap: Term) -> Theorem | None:
        """Solve the goal for the total, and prove that bound."""
        algebra, context = self._context.algebra, self._context
        atom, poly = algebra.normal(total).lone_atom, algebra.normal(gap)
        if atom is None or poly.degrees.get(atom) != 1 or not isinstance(function := total.parts[0], Bind):
            return None
        weight, rest = (poly.coefficients(atom).get(n, NIL) for n in (1, 0))
        if not (sign := algebra.sign(weight, strict=True)):
            return None
        bound = algebra.term(algebra.product(-rest, algebra.inverse(weight)))
        if total in self._goal.parts:  # the form of what is written shows its limits best
            bound = next(each for each in self._goal.parts if each != total)
        if total.op == "Sup" and sign < 0:
            return self._then([self._applied(partial(supremum_at_most, context, total, bound))], is_last=True)
        if total.op == "Sup":
            for below in filter(None, self._values_below(total, function)):
                if proved := self._prove(below.statement.parts[0] >= bound):
                    return self._then([below, proved], is_last=True)
            return None
        # A bound in terms of one end is an antiderivative of a bound on the body.
        for end, direction in zip(total.parts[1:], (-1, 1), strict=True):
            name = min(end.free & bound.free, default="")
            if name and (shift := offset(end, name)) is not None and end.type.fits(function.variable.type):
                moved = function.variable - (shift + (total.op == "Series" and direction > 0))
                own = function.with_parts(substitute(bound if direction > 0 else -bound, {name: moved}))
                if fact := self._applied(partial(by_antiderivative, context, total, own, ">=" if sign > 0 else "<=")):
                    return self._then([fact])
        return None

    def _by_bodies(self, gap: Term, sign: str) -> Theorem | None:
        algebra, poly = self._context.algebra, self._context.algebra.normal(gap)
        atoms = {algebra.normal(each).lone_atom: each for each in self._totals if each.op != "Sup"}
        weighted = [
            (algebra.term(poly.coefficients(a)[1]), e)
            for a, e in atoms.items()
            if a is not None and poly.degrees.get(a) == 1
        ]
        return self._then([self._applied(partial(by_comparison, self._context, weighted, sign))]) if weighted else None

    def _bounds(self, total: Term) -> Iterator[Theorem | None]:
        session, context, (function, low, high) = self._session, self._context, total.parts
        ends = [each for each in (low, high) if each.type is not Type.INFINITY]
        if total.op == "Sup" and isinstance(function, Bind):
            yield from self._values_below(total, function)
        elif total.op == "Integral" and len(ends) == 2 and all(each.type.is_whole for each in ends):
            for shape in ("decreasing", "increasing"):
                yield self._applied(
                    partial(session.law, context, f"sum-and-integral-{shape}", phi=function, lo=low, hi=high)
                )

    def _values_below(self, supremum: Term, function: Bind) -> Iterator[Theorem | None]:
        """At the stationary points, the ends, and the numbers of the goal."""
        session, goal = self._session, self._goal
        flat = session.once(
            ("points", function), partial(stationary_points, function.body, function.variable, session.meter), []
        )
        ends = [each for each in supremum.parts[1:] if each.type is not Type.INFINITY]
        names = [e for e in subterms(goal) if isinstance(e, Name) and e.name in goal.free and e.type.is_number]
        for point in dict.fromkeys([*flat, *ends, ZERO, *names]):
            ways = (partial(supremum_at_least, self._context, supremum, point, each) for each in (False, True))
            yield next(filter(None, map(self._quickly, ways)), None)

    def _quickly(self, rule: Callable[[], Theorem]) -> Theorem | None:
        with suppress(IllFormed):
            return self._session.applied(self._context, rule(), self._prover.briefly)
        return None


def _degree(term: Term, x: Name) -> Term | None:
    """The d for which it is a multiple of x**d."""
    if x.name not in term.free or term == x:
        return ONE if term == x else ZERO
    degrees = [_degree(each, x) for each in term.parts]
    match term.op, degrees:
        case "neg" | "sqrt" as op, [Term() as inside]:
            return inside if op == "neg" else inside / 2
        case "*" | "/" as op, [Term() as one, Term() as other]:
            return one + other if op == "*" else one - other
        case "**", [Term() as base, _] if x.name not in term.parts[1].free:
            return base * term.parts[1]
    return None
