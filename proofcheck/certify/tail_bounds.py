"""Bounds that hold almost surely for a quantity made of draws from named laws. They show that a mean exists.

Each draw is a function of one standard variable, and W is the largest of 1 and of those variables' sizes.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from flint import arb, fmpq

from ..core.arithmetic import RealFunction, paired
from ..core.ops.logic import RELATIONS
from .numbers import HALF, ZERO, Ball, Maybe, Real, Reals, Uncertain, Undecided, enclose, if_uncertain, is_uncertain

_OUTWARDS = 1e-12  # far more than the error of any float operation here
_TINY = 1e-300
VARYING = Maybe()  # its truth may depend on the draws


class SizeBound(NamedTuple):
    """The size is at most scale * W**power * exp(rate*W)."""

    scale: float
    power: float = 0.0
    rate: float = 0.0


UNBOUNDED = SizeBound(math.inf)


@dataclass(eq=False)
class TailBound(Uncertain):
    """A quantity that almost surely has a value between `low` and `high`. One object is one quantity."""

    low: float
    high: float
    growth: SizeBound = UNBOUNDED
    nonzero: bool = False

    def __post_init__(self) -> None:
        if math.isfinite(size := max(-self.low, self.high)):
            self.growth = SizeBound(size)
        if not all(map(math.isfinite, self.growth)):
            self.growth = UNBOUNDED
        self.nonzero |= self.low > 0 or self.high < 0

    def __neg__(self) -> TailBound:
        return replace(self, low=-self.high, high=-self.low)


def _up(x: float) -> float:
    if math.isinf(x):
        return max(x, -1 / _TINY)  # an overflow
    return x and x + abs(x) * _OUTWARDS + (_TINY if x > 0 else min(_TINY, -x))


def _down(x: float) -> float:
    return -_up(-x)


def _added(x: float, y: float) -> float:
    """Rounded up, but only if it must be, so that a linear growth stays linear."""
    return x + y if math.fsum((x, y, -(x + y))) == 0 else _up(x + y)


def _times(x: float, y: float) -> tuple[float, float]:
    if not x or not y:
        return 0.0, 0.0
    product = x * y or math.copysign(_TINY, x * y)
    return _down(product), _up(product)


def _applied(function: Any, *arguments: float) -> float:
    """For a rising function."""
    try:
        return float(function(*arguments))
    except OverflowError:
        return math.copysign(math.inf, arguments[0])


def _float(x: arb) -> float:
    """Not 0 unless x is."""
    return 0.0 if x.is_zero() else float(x) or (_TINY if x > 0 else -_TINY)


def tail_bound(x: Real | TailBound) -> TailBound:
    if isinstance(x, TailBound):
        return x
    if isinstance(x, Uncertain):
        raise Undecided
    low, high = _float(enclose(x).lower()), _float(enclose(x).upper())
    is_exact = not isinstance(x, Ball) and x.q == 1 and abs(low) < 2**50
    return TailBound(low, high) if is_exact else TailBound(_down(low), _up(high))


def _joint(x: TailBound, y: TailBound, scale: float) -> SizeBound:
    return SizeBound(scale, max(x.growth.power, y.growth.power), max(x.growth.rate, y.growth.rate))


def _exponential(x: SizeBound) -> SizeBound:
    """Of exp(Abs(x))."""
    return SizeBound(1.0, 0.0, x.scale) if x.power <= 1 and not x.rate else UNBOUNDED


def hull(one: Real | TailBound, other: Real | TailBound) -> TailBound:
    x, y = tail_bound(one), tail_bound(other)
    return TailBound(min(x.low, y.low), max(x.high, y.high), _joint(x, y, max(x.growth.scale, y.growth.scale)))


class Bounding(Reals):
    """Arithmetic on tail bounds too. Where one might be undefined, it is undecided."""

    @if_uncertain
    def add(self, x: Any, y: Any) -> Any:
        x, y = tail_bound(x), tail_bound(y)
        return TailBound(_down(x.low + y.low), _up(x.high + y.high), _joint(x, y, _up(x.growth.scale + y.growth.scale)))

    @if_uncertain
    def neg(self, x: Any) -> Any:
        return -x

    def sub(self, x: Any, y: Any) -> Any:
        return ZERO if x is y and is_uncertain(x) else super().sub(x, y)

    @if_uncertain
    def mul(self, x: Any, y: Any) -> Any:
        if any(isinstance(each, fmpq) and each == 0 for each in (x, y)):
            return ZERO
        x, y = (self.absolute(x),) * 2 if x is y else (tail_bound(x), tail_bound(y))
        ends = [end for a in (x.low, x.high) for b in (y.low, y.high) for end in _times(a, b)]
        (c, k, a), (d, m, b) = x.growth, y.growth
        return TailBound(
            min(ends), max(ends), SizeBound(_times(c, d)[1], _added(k, m), _added(a, b)), x.nonzero and y.nonzero
        )

    @if_uncertain
    def reciprocal(self, x: Any) -> Any:
        if not x.nonzero:
            raise Undecided
        if x.low < 0:
            return -self.reciprocal(-x) if x.high <= 0 else TailBound(-math.inf, math.inf, nonzero=True)
        return TailBound(_down(1 / x.high), _up(1 / x.low) if x.low else math.inf, nonzero=True)

    @if_uncertain
    def sign(self, x: Any) -> int:
        if not x.nonzero or x.low < 0 < x.high:
            raise Undecided
        return 1 if x.low >= 0 else -1

    @if_uncertain
    def compare(self, x: Any, y: Any) -> int:
        return int(self.sign(self.sub(x, y)))

    @if_uncertain
    def maximum(self, x: Any, y: Any) -> Any:
        return replace(hull(x, y), low=max(tail_bound(x).low, tail_bound(y).low))

    @if_uncertain
    def minimum(self, x: Any, y: Any) -> Any:
        return -self.maximum(self.neg(x), self.neg(y))

    @if_uncertain
    def absolute(self, x: Any) -> Any:
        return replace(x, low=max(0.0, x.low, -x.high), high=max(-x.low, x.high))

    @if_uncertain
    def floor(self, x: Any) -> Any:
        return self.add(x, TailBound(-1.0, 0.0))

    @if_uncertain
    def integer(self, x: Any) -> int | None:
        raise Undecided

    @if_uncertain
    def power(self, x: Any, y: Any) -> Any:
        if isinstance(y, fmpq) and y.q == 1:
            return self._whole_power(x, int(y.p))
        if not isinstance(y, fmpq):
            if self.sign(x) <= 0:
                raise Undecided
            return self.exp(self.mul(y, self.log(x)))
        if x.low < 0:
            raise Undecided
        p, (c, k, a) = _float(arb(abs(y))), x.growth
        low, high, scale = (end and (_applied(math.pow, end, p) or _TINY) for end in (x.low, x.high, c))
        raised = TailBound(
            _down(low), _up(high), SizeBound(_up(scale), k * p if y == HALF else _up(k * p), _up(a * p)), x.nonzero
        )
        return raised if y > 0 else self.reciprocal(raised)

    @if_uncertain
    def _whole_power(self, x: Any, n: int) -> Any:
        if n < 2:
            return fmpq(1) if n == 0 else x if n == 1 else self._whole_power(self.reciprocal(x), -n)
        square = self._whole_power(self.mul(x, x), n // 2)
        return self.mul(square, x) if n % 2 else square

    @if_uncertain
    def exp(self, x: Any) -> Any:
        low, high = (_applied(math.exp, end) for end in (x.low, x.high))
        return TailBound(_down(low), _up(high or _TINY), _exponential(x.growth), nonzero=True)

    @if_uncertain
    def log(self, x: Any) -> Any:
        if self.sign(x) < 0:
            raise Undecided
        if x.low <= 0:
            return TailBound(-math.inf, math.inf)
        (c, k, a), low = x.growth, math.log(x.low)
        return TailBound(_down(low), _up(math.log(x.high)), SizeBound(_up(abs(low) + abs(math.log(c)) + k + a), 1.0))

    @if_uncertain
    def function(self, function: RealFunction, x: Any) -> Any:
        if function.shape == "wave":
            return TailBound(-1.0, 1.0)
        x = self.absolute(x) if function.shape == "even" else x
        low, high = (_applied(function.floats, end) for end in (x.low, x.high))
        return TailBound(_down(low), _up(high), _exponential(x.growth) if function.is_exponential else UNBOUNDED)

    @if_uncertain
    def related(self, op: str, left: Any, right: Any) -> Any:
        if not isinstance(gap := paired(self.sub, left, right), TailBound):
            return VARYING if is_uncertain(gap) else self.related(op, gap, ZERO)
        possible = {-1: gap.low < 0, 0: not gap.nonzero, 1: gap.high > 0}
        truths = {sign in RELATIONS[op] for sign, can in possible.items() if can}
        return truths.pop() if len(truths) == 1 else VARYING

    def either(self, test: Any, yes: Any, no: Any) -> Any:
        return hull(yes, no) if test is VARYING or is_uncertain(yes, no) else super().either(test, yes, no)


@dataclass(frozen=True)
class Tails:
    """How many standard variables there are. They are normal, or if `is_heavy` may be exponential."""

    count: int
    is_heavy: bool

    def cut(self, x: TailBound, reach: float) -> tuple[arb, arb] | None:
        """A bound on the size where W <= reach, and one on the mean size elsewhere. Reach is at least 1."""
        scale, power, rate = map(arb, x.growth)
        if x.growth == UNBOUNDED or (self.is_heavy and not rate < 0.99):
            return None
        if not x.growth.power and not x.growth.rate:
            return scale, arb(0)
        within = scale * arb(reach) ** power * (rate * reach).exp()
        # W**power lies below its tangent in the logarithm: at most (at**power)*exp(power*(W/at - 1)).
        at = arb(max(reach, 2 * x.growth.power / (1 - x.growth.rate))) if self.is_heavy else arb(reach)
        factor, slope = scale * at**power / power.exp(), rate + power / at
        if self.is_heavy:
            beyond = ((slope - 1) * reach).exp() / (1 - slope)
        else:
            tilt = arb(max(0.0, reach - float(slope)))  # Chernoff's bound holds for any
            beyond = 2 * ((slope + tilt) ** 2 / 2 - tilt * reach).exp()
        return within.upper(), (self.count * factor * beyond).upper()

    def mean(self, x: TailBound) -> Ball:
        """A crude enclosure. Undecided if the mean may not exist."""
        cuts = [cut[0] + cut[1] for reach in (2, 4, 8, 16, 64) if (cut := self.cut(x, reach)) and cut[1].is_finite()]
        if not cuts:
            raise Undecided
        size = min(each.upper() for each in cuts)
        return Ball(max(arb(x.low), -size).union(min(arb(x.high), size)))
