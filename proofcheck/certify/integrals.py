"""Enclosures of integrals and series: Arb's quadrature or plain addition, and proved bounds on the tails."""

from __future__ import annotations

from collections.abc import Callable

from flint import acb, arb, ctx, fmpq

from ..core.terms import Number, Over
from .complex_values import analytic
from .expansions import Expansion
from .numbers import ZERO, Real, Undecided, Undefined, enclose
from .real_function import STARTS, End, RealFunction
from .scales import N

_BITS = 80
_TOLERANCE = 2.0**-50
_MOST_EVALUATIONS = 6000
_MOST_TERMS = 4096


def _tail(expansion: Expansion, is_series: bool) -> arb:
    """From its start on. A falling term's sum exceeds its integral by at most the first term."""
    total, start = arb(0), expansion.start
    for scale, coefficient in expansion.terms:
        if (area := scale.tail(start)) is None:
            if scale == expansion.terms[0][0] and expansion.sign():
                raise Undefined("an integral or series that does not converge absolutely")
            raise Undecided
        total += coefficient * (area + scale.range(start) if is_series else area)
    return total


def _best_tail(function: RealFunction, end: End, is_series: bool, room: arb | None = None) -> tuple[int, arb]:
    """A start, and the part from there on. The part near a finite end must take up less than half the room."""
    found: list[tuple[int, arb]] = []
    starts = tuple(
        each for each in STARTS if (each <= _MOST_TERMS or not is_series) and (room is None or room * each > 2)
    )
    for expansion in function.towards(end, starts):
        try:
            weighted = expansion if end.is_infinite else expansion * expansion.number(fmpq(1), N**-2)
            found.append((expansion.start, _tail(weighted, is_series)))
        except Undecided:
            continue
        if found[-1][1].rad() < _TOLERANCE:
            break
    if not found:
        raise Undecided
    return min(found, key=lambda each: float(each[1].rad()))


def series(function: RealFunction, low: int | None, high: int | None) -> arb:
    """None is an infinite end."""
    total, ends = arb(0), []
    for own, other, direction in ((low, high, -1), (high, low, 1)):
        if own is None:
            origin = 0 if other is None or direction * other <= 0 else other
            start, tail = _best_tail(function, End(fmpq(origin), direction, True), True)
            total, own = total + tail, origin + direction * (start - 1)
        ends.append(Number(own))
    return total + function.at(ZERO, Over("Sum", function.variable.name, function.body, *ends))


def integral(function: RealFunction, low: Real | None, high: Real | None, spend: Callable[[int], None]) -> arb:
    """From a lower end to a higher one. None is an infinite end."""
    room = None if low is None or high is None else enclose(high) - enclose(low)
    total, ends = arb(0), []
    for own, other, inward in ((low, high, 1), (high, low, -1)):
        if own is not None and function.is_regular_at(own):
            ends.append(enclose(own))
            continue
        is_across_zero = other is None or inward * enclose(other) >= 0
        end = End(ZERO if is_across_zero else other, -inward, True) if own is None else End(own, inward, False)
        start, tail = _best_tail(function, end, False, room)
        total += tail
        ends.append(end.at(start))
    function.require_defined(*ends)
    integrand = analytic(function.body, function.variable.name, lambda term: function.at(ZERO, term))

    def counted(z: acb, is_checked: bool) -> acb:
        calls[0] += 1
        return integrand(z, is_checked)

    calls = [0]
    with ctx.workprec(_BITS + 80 * any(abs(each) > 10**9 for each in ends)):
        middle = acb.integral(counted, *ends, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE, eval_limit=_MOST_EVALUATIONS)
    spend(calls[0] * function.body.depth)
    return total + middle.real
