"""Enclosures of suprema, by branch and bound, with proved bounds towards the ends."""

from __future__ import annotations

import heapq
from contextlib import suppress
from itertools import count

from flint import arb

from ..core.functions import slope_of
from ..core.terms import Bind, Term
from ..errors import IllTyped
from .numbers import ZERO, Ball, Real, Undecided, Undefined, enclose
from .real_function import STARTS, End, RealFunction, split

_TOLERANCE = 2.0**-40
_MOST_SPLITS = 400


def supremum(function: RealFunction, low: Real | None, high: Real | None) -> arb:
    """From a lower end to a higher one. None is an infinite end."""
    room = None if low is None or high is None else enclose(high) - enclose(low)
    attained, open_ends, edges = list[arb](), list[tuple[int, End]](), list[arb]()
    for side, (own, other, inward) in enumerate(((low, high, 1), (high, low, -1))):
        attained += [function.at(own)] if own is not None and function.is_defined_at(own) else []
        edges.append(arb(0) if own is None else enclose(own))
        if own is None:
            origin = ZERO if other is None or inward * enclose(other) >= 0 else other
            open_ends.append((side, End(origin, -inward, True)))
        elif not function.is_regular_at(own):
            open_ends.append((side, End(own, inward, False)))
    found = None
    for start in (each for each in STARTS if room is None or not open_ends or room * each > 2):
        with suppress(Undecided):
            beyond = [_ceiling(function, end, start) for _, end in open_ends]
            for side, end in open_ends:
                edges[side] = end.at(start)
            least, most = _between(function, edges[0], edges[1], attained)
            found = least.union(_largest([most, *beyond]))
            if not most < _largest([most, *beyond]) - _TOLERANCE:
                break
    if found is None:
        raise Undecided
    return found


def _largest(balls: list[arb]) -> arb:
    """An upper bound on them all, which is exact."""
    return max(each.upper() for each in balls)


def _ceiling(function: RealFunction, end: End, start: int) -> arb:
    for expansion in function.towards(end, (start,)):
        scale, ball = expansion.leading()
        if scale.direction <= 0:
            return expansion.range()
        if ball > 0:
            raise Undefined("a supremum or infimum that is not finite")
        if ball < 0 and scale.slope(start)[0] > 0:
            return ball * scale.at(start)
    raise Undecided


def _between(function: RealFunction, low: arb, high: arb, attained: list[arb]) -> tuple[arb, arb]:
    """A lower and an upper bound on the supremum there, with the values that it is known to attain."""
    function.require_defined(low, high)
    slope, order = _slope(function), count()
    values = list(attained)

    def piece(a: arb, b: arb) -> tuple[float, int, arb, arb, arb | None]:
        whole, middle, most = a.union(b), split(a, b), None
        if low <= middle <= high:
            values.append(function.at(middle))
        with suppress(Undecided, Undefined):  # the slope may be undefined in a branch that is not taken
            most = function.at(whole).upper()
            if slope is not None and function.fixed(slope.parts[0], {function.variable.name: Ball(whole)}) is True:
                most = min(most, (function.at(middle) + function.at(whole, slope) * (whole - middle)).upper())
        return -float("inf" if most is None else most), next(order), a, b, most

    pieces = [piece(low.lower(), high.upper())]
    least = max((each.lower() for each in values), default=None)
    for _ in range(_MOST_SPLITS):
        *_, a, b, most = pieces[0]
        if least is not None and most is not None and most - least < _TOLERANCE * (1 + abs(least)):
            break
        heapq.heapreplace(pieces, piece(a, split(a, b)))
        heapq.heappush(pieces, piece(split(a, b), b))
        least = max([*(each.lower() for each in values[-2:]), *([] if least is None else [least])], default=None)
    bounds = [most for *_, most in pieces if most is not None]
    if least is None or len(bounds) < len(pieces):
        raise Undecided
    return least, _largest([*bounds, *attained])


def _slope(function: RealFunction) -> Term | None:
    with suppress(IllTyped):
        return slope_of(Bind.of("Lambda", function.variable, function.body))
    return None
