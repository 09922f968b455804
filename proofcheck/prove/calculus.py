"""Transcendental claims: by the sign of a derivative, and by ball arithmetic on a box."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from ..core.derivatives import derivative
from ..core.linear import constant
from ..core.operations import OPERATIONS
from ..core.terms import ONE, ZERO, Apply, Bind, Item, Name, Number, Over, Term
from ..core.traverse import replaced, substitute, subterms
from ..core.types import Type
from ..errors import IllFormed
from .goals import positive
from .limits import limits_on
from .logic import rules
from .logic.analysis import positive_on, rising, rising_premises
from .logic.context import Context, Theorem
from .logic.polynomials import NIL, Poly
from .logic.quantifiers import at_value, for_every
from .session import Prover, Session

_DERIVATIVES = 4
_BOXES = 300
_CUTS = tuple(map(Fraction, ("1/2", "1/8", "2", "8")))
_PROBES = tuple(map(Fraction, "-100 -10 -4 -2 -1 -1/2 0 1/2 1 2 4 10 100".split()))  # noqa: SIM905


def by_naming(prover: Prover, context: Context, gap: Term, strict: bool) -> Theorem | None:
    """Only a name has a derivative. So one stands for the sequence's term that a transcendental function has."""
    session, algebra = prover.session, context.algebra
    gap = algebra.term(algebra.normal(gap))
    functions = [e for e in subterms(gap) if isinstance(e, Apply) and OPERATIONS[e.op].is_transcendental]
    items = [each for each in subterms(*functions) if isinstance(each, Item) and each.type is Type.REAL]
    if len(items) != 1 or any(each.free - items[0].free for each in functions):
        return None
    if any(isinstance(each, Over) for each in subterms(gap)) or not session.theory.is_fixed(gap):
        return None
    (item,), x = items, context.unused("$term", gap, type=Type.REAL)
    if (atom := algebra.normal(item).lone_atom) is None:
        return None
    limits = [each.theorem for each in limits_on(session, context, atom, []) if each.degree == 1]
    inner = session.assuming(context, *[replaced(each.statement, item, x) for each in limits] or [ONE > ZERO])
    if not (proved := Calculus(prover).prove(inner, replaced(gap, item, x), strict, only=x)):
        return None
    general = rules.discharged(proved, inner)
    every = for_every(context, Bind.of("Every", x, general.statement), x, general)
    own = session.applied(context, at_value(context, every, item), partial(_stated, session, limits))
    return session.linear(context, positive(gap, strict), [own])


def _stated(session: Session, facts: list[Theorem], context: Context, condition: Term) -> Theorem | None:
    return session.linear(context, condition, facts) or session.side_condition(context, condition)


class Calculus:
    def __init__(self, prover: Prover) -> None:
        self._prover, self._session = prover, prover.session

    def prove(
        self, context: Context, gap: Term, strict: bool, fuel: int = _DERIVATIVES, only: Name | None = None
    ) -> Theorem | None:
        algebra, goal = context.algebra, positive(gap, strict)
        atoms = [algebra.atoms[each] for each in self._session.atoms_of(context, goal)]
        if any(isinstance(each, Over) for each in subterms(gap)):
            return None
        if theorem := self._on_a_box(context, gap, strict):
            return theorem
        inside = frozenset().union(*(each.free for each in atoms if each.op and OPERATIONS[each.op].is_transcendental))
        numerator = algebra.term(algebra.numerator(algebra.normal(gap)))
        for x in [only] if only is not None else self._numbers(inside):
            for form in (
                dict.fromkeys([self._isolated(context, numerator, x), gap, numerator])
                if fuel and x.name in gap.free
                else ()
            ):
                if form is None or self._session.is_false(context, positive(form, strict)):
                    continue
                for anchor in self._anchors(context, form, x):
                    proved = self._from_anchor(context, form, strict, x, anchor, fuel)
                    if proved and (theorem := self._session.linear(context, goal, [proved])):
                        return theorem
        return None

    def _isolated(self, context: Context, term: Term, x: Name) -> Term | None:
        """Divided by the weight of a logarithm, which one derivative then removes."""
        algebra, poly = context.algebra, context.algebra.normal(term)
        for atom in poly.degrees:
            if algebra.atoms[atom].op in ("log", "atan") and x.name in algebra.atoms[atom].free:
                weight = poly.coefficients(atom)[poly.degrees[atom]]
                if weight.constant is None and (sign := algebra.sign(weight, strict=True)):
                    return algebra.term(algebra.product(poly, algebra.inverse(weight.scaled(sign))))
        return None

    def _anchors(self, context: Context, gap: Term, x: Name) -> Iterator[Term]:
        """Points from which the gap may rise both ways: where it is stationary or zero, and the ends of the domain."""
        algebra, y = context.algebra, context.unused("$", gap, type=Type.REAL)
        try:
            slope = derivative(substitute(gap, {x.name: y}), y)[0]
        except IllFormed:
            return
        slope_poly = algebra.numerator(algebra.normal(substitute(slope, {y.name: x})))
        points = [ZERO, ONE, *self._numbers(gap.free - {x.name})]
        moving = [atom for atom in slope_poly.degrees if x.name in algebra.atoms[atom].free]
        if len(moving) == 1 and (level := self._root(context, slope_poly, moving[0])) is not None:
            inverse = {Apply("log", x): Apply("exp", level), Apply("exp", x): Apply("log", level), x: level}
            points += [inverse[each] for each in inverse if each == algebra.atoms[moving[0]]]
        if (atom := algebra.normal(x).lone_atom) is not None:
            ends = (self._root(context, each.poly, atom) for each in limits_on(self._session, context, atom, []))
            points += [each for each in ends if each is not None]
        usable = [
            each
            for each in dict.fromkeys(algebra.term(algebra.normal(each)) for each in points)
            if x.name not in each.free
        ]
        values = {each: algebra.normal(substitute(gap, {x.name: each})) for each in usable}
        yield from sorted(usable, key=lambda each: bool(values[each]))

    def _numbers(self, names: Iterable[str]) -> list[Name]:
        return [each for name in sorted(names) if (each := self._session.theory.names[name]).type.is_number]

    def _root(self, context: Context, poly: Poly, atom: int) -> Term | None:
        by_power = poly.coefficients(atom)
        return (
            context.algebra.term(-by_power.get(0, NIL)) / context.algebra.term(by_power[1])
            if max(by_power) == 1
            else None
        )

    def _from_anchor(
        self, context: Context, gap: Term, strict: bool, x: Name, anchor: Term, fuel: int
    ) -> Theorem | None:
        session, there = self._session, substitute(gap, {x.name: anchor})
        if session.is_false(context, there >= ZERO):
            return None
        start = (strict and session.closed(context, there > ZERO)) or self._prover.briefly(context, there >= ZERO)
        if start is None and fuel > 1 and context.algebra.normal(there):
            start = self.prove(context, there, False, 1)
        if start is None:
            return None
        steep, goal, sides = strict and start.statement != (there > ZERO), positive(gap, strict), []
        for direction, side in ((1, x > anchor), (-1, x < anchor)):
            if context.holds(~side):
                sides.append(session.side_condition(context, ~side))
                continue
            case = session.assuming(context, side)
            proved = self._rising(case, gap, x, anchor, direction, steep, fuel)
            proved = proved and session.linear(case, goal, [proved, start])
            if (proved := proved or self._near_then_far(case, gap, strict, x, anchor, direction, start, fuel)) is None:
                return None
            sides.append(rules.discharged(proved, case))
        case = session.assuming(context, Apply("==", x, anchor))
        same = session.closed(case, goal) or session.closed(case, goal, [start])
        return session.linear(context, goal, [*sides, same and rules.discharged(same, case)])

    def _rising(
        self, context: Context, gap: Term, x: Name, anchor: Term, direction: int, strict: bool, fuel: int
    ) -> Theorem | None:
        session, y = self._session, context.unused("$", gap, anchor, type=Type.REAL)
        term, ends = substitute(gap, {x.name: y}), (anchor, x) if direction > 0 else (x, anchor)
        term = term if direction > 0 else -term
        proofs: list[Theorem] = []
        for premise in reversed(rising_premises(term, y, ends[0], ends[1], strict)):
            inner, wanted = session.assuming(context, *premise.parts[:-1], fresh=y), premise.parts[-1]
            if session.is_false(inner, wanted):
                return None
            proved = self._prover.briefly(inner, wanted)
            if proved is None and not proofs:
                simpler = inner.algebra.term(inner.algebra.normal(wanted.parts[0]))
                proved = session.linear(inner, wanted, [self.prove(inner, simpler, strict, fuel - 1, only=y)])
            if proved is None:
                return None
            proofs.insert(0, rules.discharged(proved, inner))
        return session.applied(context, rising(context, term, y, ends, strict, proofs))

    def _near_then_far(
        self,
        context: Context,
        gap: Term,
        strict: bool,
        x: Name,
        anchor: Term,
        direction: int,
        start: Theorem,
        fuel: int,
    ) -> Theorem | None:
        """Near a zero of the gap only derivatives can tell, and away from it other means may."""
        session, goal = self._session, positive(gap, strict)
        if (
            gap.free != {x.name}
            or (centre := constant(anchor)) is None
            or context.algebra.normal(substitute(gap, {x.name: anchor}))
        ):
            return None
        for cut in _CUTS:
            is_near = (x - Number(centre)) * direction <= Number(cut)
            if context.holds(is_near) or context.holds(~is_near):
                continue
            near, far = session.assuming(context, is_near), session.assuming(context, ~is_near)
            beyond = self._on_a_box(far, gap, strict) or self._prover.briefly(far, goal)
            if beyond and (within := self._rising(near, gap, x, anchor, direction, strict, fuel)):
                within = session.linear(near, goal, [within, start])
                return within and session.linear(
                    context, goal, [rules.discharged(within, near), rules.discharged(beyond, far)]
                )
        return None

    def _on_a_box(self, context: Context, gap: Term, strict: bool) -> Theorem | None:
        session, box = self._session, {}
        if not 1 <= len(gap.free) <= 3 or len(self._numbers(gap.free)) < len(gap.free):
            return None
        numbers = (
            each.value for c in context.lineage() for each in subterms(*c.conditions) if isinstance(each, Number)
        )
        probes = sorted({*_PROBES, *(sign * each for each in numbers for sign in (1, -1))})
        for name in self._numbers(gap.free):
            if not (context.holds(Number(probes[0]) <= name) or context.holds(name <= Number(probes[-1]))):
                return None
            box[name] = _last(context, name, ">=", probes), _last(context, name, "<=", probes[::-1])
        bounded = {
            name: (low, high)
            for name, (low, high) in box.items()
            if low is not None and high is not None and low <= high
        }
        proved = (
            positive_on(context, gap, bounded, _BOXES * (1 + session.effort.depth) ** 2)
            if len(bounded) == len(box)
            else None
        )
        return proved and session.linear(context, positive(gap, strict), [session.applied(context, proved)])


def _last(context: Context, name: Name, op: str, values: list[Fraction]) -> Fraction | None:
    """Of the values to which the name is proved to be so related, which come first."""
    count = bisect_left(values, True, key=lambda each: not context.holds(Apply(op, name, each)))
    return values[count - 1] if count else None
