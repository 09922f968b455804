"""Bounds that hold almost surely for a quantity made of draws from named laws. They show that a mean exists.

Each draw is a function of one standard variable, and W is the largest of 1 and of those variables' sizes.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from flint import arb, fmpq

from .numbers import HALF, ZERO, Ball, Real, Reals, Undecided, enclose

_OUTWARDS = 1e-12  # far more than the error of any float operation here
_TINY = 1e-300
_RISING = {"exp": math.exp, "log": math.log, "atan": math.atan, "tanh": math.tanh}


class SizeBound(NamedTuple):
    """The size is at most scale * W**power * exp(rate*W)."""

    scale: float
    power: float = 0.0
    rate: float = 0.0


UNBOUNDED = SizeBound(math.inf)


@dataclass(eq=False)
class TailBound:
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
    try:
        return float(function(*arguments))
    except OverflowError:
        return math.inf


def _float(x: arb) -> float:
    """Not 0 unless x is."""
    return 0.0 if x.is_zero() else float(x) or (_TINY if x > 0 else -_TINY)


def tail_bound(x: Real | TailBound) -> TailBound:
    if isinstance(x, TailBound):
        return x
    low, high = _float(enclose(x).lower()), _float(enclose(x).upper())
    is_exact = not isinstance(x, Ball) and x.q == 1 and abs(low) < 2**50
    return TailBound(low, high) if is_exact else TailBound(_down(low), _up(high))


def _joint(x: TailBound, y: TailBound, scale: float) -> SizeBound:
    return SizeBound(scale, max(x.growth.power, y.growth.power), max(x.growth.rate, y.growth.rate))


def hull(one: Real | TailBound, other: Real | TailBound) -> TailBound:
    x, y = tail_bound(one), tail_bound(other)
    return TailBound(min(x.low, y.low), max(x.high, y.high), _joint(x, y, max(x.growth.scale, y.growth.scale)))


def is_uncertain(*values: Any) -> bool:
    return any(is_uncertain(*each) if isinstance(each, tuple) else isinstance(each, TailBound) for each in values)


class Bounding(Reals):
    """Arithmetic on envelopes too. Where one might be undefined, it is undecided."""

    def add(self, x: Any, y: Any) -> Any:
        if not is_uncertain(x, y):
            return super().add(x, y)
        x, y = tail_bound(x), tail_bound(y)
        return TailBound(_down(x.low + y.low), _up(x.high + y.high), _joint(x, y, _up(x.growth.scale + y.growth.scale)))

    def neg(self, x: Any) -> Any:
        return -x if is_uncertain(x) else super().neg(x)

    def sub(self, x: Any, y: Any) -> Any:
        return ZERO if x is y and is_uncertain(x) else super().sub(x, y)

    def mul(self, x: Any, y: Any) -> Any:
        if not is_uncertain(x, y):
            return super().mul(x, y)
        if any(isinstance(each, fmpq) and each == 0 for each in (x, y)):
            return ZERO
        x, y = (self.absolute(x),) * 2 if x is y else (tail_bound(x), tail_bound(y))
        ends = [end for a in (x.low, x.high) for b in (y.low, y.high) for end in _times(a, b)]
        (c, k, a), (d, m, b) = x.growth, y.growth
        return TailBound(
            min(ends), max(ends), SizeBound(_times(c, d)[1], _added(k, m), _added(a, b)), x.nonzero and y.nonzero
        )

    def reciprocal(self, x: Any) -> Any:
        if not is_uncertain(x):
            return super().reciprocal(x)
        if not x.nonzero:
            raise Undecided
        if x.low < 0:
            return -self.reciprocal(-x) if x.high <= 0 else TailBound(-math.inf, math.inf, nonzero=True)
        return TailBound(_down(1 / x.high), _up(1 / x.low) if x.low else math.inf, nonzero=True)

    def sign(self, x: Any) -> int:
        if not is_uncertain(x):
            return super().sign(x)
        if not x.nonzero or x.low < 0 < x.high:
            raise Undecided
        return 1 if x.low >= 0 else -1

    def compare(self, x: Any, y: Any) -> int:
        return self.sign(self.sub(x, y)) if is_uncertain(x, y) else super().compare(x, y)

    def maximum(self, x: Any, y: Any) -> Any:
        if not is_uncertain(x, y):
            return super().maximum(x, y)
        return replace(hull(x, y), low=max(tail_bound(x).low, tail_bound(y).low))

    def minimum(self, x: Any, y: Any) -> Any:
        return -self.maximum(self.neg(x), self.neg(y)) if is_uncertain(x, y) else super().minimum(x, y)

    def absolute(self, x: Any) -> Any:
        if not is_uncertain(x):
            return super().absolute(x)
        return replace(x, low=max(0.0, x.low, -x.high), high=max(-x.low, x.high))

    def floor(self, x: Any) -> Any:
        return self.add(x, TailBound(-1.0, 0.0)) if is_uncertain(x) else super().floor(x)

    def integer(self, x: Any) -> int | None:
        if is_uncertain(x):
            raise Undecided
        return super().integer(x)

    def power(self, x: Any, y: Any) -> Any:
        if not is_uncertain(x, y):
            return super().power(x, y)
        if isinstance(y, fmpq) and y.q == 1:
            return self._whole_power(x, int(y.p))
        if not isinstance(y, fmpq):
            if self.sign(x) <= 0:
                raise Undecided
            return self.function("exp", self.mul(y, self.function("log", x)))
        if x.low < 0:
            raise Undecided
        p, (c, k, a) = _float(arb(abs(y))), x.growth
        low, high, scale = (end and (_applied(math.pow, end, p) or _TINY) for end in (x.low, x.high, c))
        raised = TailBound(
            _down(low), _up(high), SizeBound(_up(scale), k * p if y == HALF else _up(k * p), _up(a * p)), x.nonzero
        )
        return raised if y > 0 else self.reciprocal(raised)

    def _whole_power(self, x: Any, n: int) -> Any:
        if not is_uncertain(x):
            return super()._whole_power(x, n)
        if n < 2:
            return fmpq(1) if n == 0 else x if n == 1 else self._whole_power(self.reciprocal(x), -n)
        square = self._whole_power(self.mul(x, x), n // 2)
        return self.mul(square, x) if n % 2 else square

    def function(self, name: str, x: Any) -> Any:
        if not is_uncertain(x):
            return super().function(name, x)
        if name in ("sin", "cos"):
            return TailBound(-1.0, 1.0)
        if name in ("sinh", "cosh"):
            rising, falling = self.function("exp", x), self.function("exp", -x)
            return self.mul(self.add(rising, falling if name == "cosh" else -falling), fmpq(1, 2))
        if name not in _RISING or (name == "log" and self.sign(x) < 0):
            raise Undecided
        c, k, a = x.growth
        if name == "log" and x.low <= 0:
            return TailBound(-math.inf, math.inf)
        low, high = (_applied(_RISING[name], end) for end in (x.low, x.high))
        if name == "exp":
            growth = SizeBound(1.0, 0.0, c) if k <= 1 and not a else UNBOUNDED
            return TailBound(_down(low), _up(high or _TINY), growth, nonzero=True)
        growth = SizeBound(_up(abs(low) + abs(math.log(c)) + k + a), 1.0) if name == "log" else UNBOUNDED
        return TailBound(_down(low), _up(high), growth)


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
