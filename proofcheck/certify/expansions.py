"""A function of n as a sum of coefficient*scale, for every n from a start on.

A coefficient that is a ball may vary with n inside it. So only exact ones cancel, and remainders need no term of their
own.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cmp_to_key
from typing import TypeAlias

from flint import arb, fmpq

from .numbers import ONE, ZERO, Undecided, Undefined
from .scales import CONSTANT, Base, Scale, up_to

Coefficient: TypeAlias = fmpq | arb
_MOST_TERMS = 6
_EXACT_BITS = 512


def _compare(one: Scale, other: Scale) -> int:
    return (other / one).direction


@dataclass(frozen=True)
class Expansion:
    """The largest scale comes first."""

    terms: tuple[tuple[Scale, Coefficient], ...]
    start: int

    def of(self, terms: Iterable[tuple[Scale, Coefficient]], most: int = _MOST_TERMS) -> Expansion:
        """With the same start. The last term that is kept takes in all smaller ones."""
        sums: dict[Scale, Coefficient] = {}
        for scale, coefficient in terms:
            sums[scale] = sums.get(scale, ZERO) + coefficient
        order = sorted((e for e, c in sums.items() if not (isinstance(c, fmpq) and c == 0)), key=cmp_to_key(_compare))
        for small in order[most:]:
            sums[order[most - 1]] += sums[small] * (small / order[most - 1]).range(self.start)
        kept = [(each, sums[each]) for each in order[:most]]
        if not all(isinstance(c, fmpq) or c.is_finite() for _, c in kept):
            raise Undecided
        short = ((e, arb(c) if isinstance(c, fmpq) and c.height_bits() > _EXACT_BITS else c) for e, c in kept)
        return Expansion(tuple(short), self.start)

    def number(self, value: Coefficient, scale: Scale = CONSTANT) -> Expansion:
        return self.of([(scale, value)])

    def __add__(self, other: Expansion) -> Expansion:
        return self.of((*self.terms, *other.terms))

    def __sub__(self, other: Expansion) -> Expansion:
        return self + other.times(-ONE)

    def __mul__(self, other: Expansion) -> Expansion:
        return self.of((one * another, a * b) for one, a in self.terms for another, b in other.terms)

    def times(self, factor: Coefficient) -> Expansion:
        return self.of((scale, coefficient * factor) for scale, coefficient in self.terms)

    @property
    def exact(self) -> fmpq | None:
        """Its value, if that is one fraction."""
        (scale, value), *others = self.terms or [(CONSTANT, ZERO)]
        return value if scale == CONSTANT and isinstance(value, fmpq) and not others else None

    def leading(self) -> tuple[Scale, arb]:
        """It is in the ball times the scale."""
        ((scale, coefficient),) = self.of(self.terms, most=1).terms or [(CONSTANT, ZERO)]
        return scale, arb(coefficient)

    def sign(self) -> int:
        ball = self.leading()[1]
        if self.terms and not (ball > 0 or ball < 0):
            raise Undecided
        return 0 if not self.terms else 1 if ball > 0 else -1

    def range(self) -> arb:
        """If it is bounded."""
        return sum((coefficient * scale.range(self.start) for scale, coefficient in self.terms), arb(0))

    def _factored(self) -> tuple[Scale, Coefficient, Expansion, arb]:
        """It is scale*c*(1 + u). The last is a ball that holds 1, 1 + u and all between, and is positive."""
        (scale, c), *rest = self.terms
        u = self.of((each / scale, coefficient / c) for each, coefficient in rest)
        if not (between := 1 + up_to(u.range())) > 0:
            raise Undecided
        return scale, c, u, between

    def power(self, r: fmpq) -> Expansion:
        if r.q == 1 and 0 <= r <= 4:
            return self.number(ONE) if r == 0 else self * self.power(r - 1)
        if (sign := self.sign()) == 0 and r > 0:
            return self
        if sign == 0 or (sign < 0 and r.q != 1):
            raise Undefined("a division by zero" if sign == 0 else "a fractional power of a negative number")
        if sign < 0:
            return self.times(-ONE).power(r).times(fmpq(-1 if r.p % 2 else 1))
        scale, c, u, between = self._factored()
        series = self.number(ONE) + u.times(r) + (u * u).times(r * (r - 1) / 2 * between ** arb(r - 2))
        return series * self.number(_power(c, r), scale**r)

    def log(self) -> Expansion:
        if self.sign() <= 0:
            raise Undefined("the logarithm of a number that is not positive")
        scale, c, u, between = self._factored()
        growth = self.of((Scale.of_powers(powers), weight) for powers, weight in scale.logarithm())
        level = ZERO if isinstance(c, fmpq) and c == 1 else arb(c).log()
        return growth + self.number(level) + u - (u * u).times(1 / (2 * between * between))

    def exp(self, base: Base = None) -> Expansion:
        """The base to this power."""
        large = [(scale, c) for scale, c in self.terms if scale.direction > 0]
        if not all(isinstance(c, fmpq) and scale.powers for scale, c in large):
            scale, ball = self.leading()  # only a bound from above is known then
            if scale.powers is None:
                raise Undecided
            mantissa, exponent = ball.upper().man_exp()
            return self.number(up_to(arb(1)), Scale.of([(scale.powers, base, mantissa * fmpq(2) ** int(exponent))]))
        growth = Scale.of((scale.powers or (), base, c) for scale, c in large if isinstance(c, fmpq))
        level = dict(self.terms).get(CONSTANT, ZERO)
        rate = ONE if base is None else arb(fmpq(*base)).log()
        small = self.of(each for each in self.terms if each[0].direction < 0).times(rate)
        series = self.number(ONE) + small + (small * small).times(up_to(small.range()).exp() / 2)
        if isinstance(level, fmpq) and (base is not None or level == 0):
            return series * self.number(_power(fmpq(*(base or (1, 1))), level), growth)
        return series * self.number(arb(level * rate).exp(), growth)


def _power(c: Coefficient, r: fmpq) -> Coefficient:
    """Of a positive number, exactly if that is easy."""
    if isinstance(c, fmpq) and r.q <= 64 and abs(r.p) * c.height_bits() <= _EXACT_BITS * r.q:
        root = fmpq(c.p.root(int(r.q)), c.q.root(int(r.q)))
        if root ** int(r.q) == c:
            return root ** int(r.p)
    return (arb(c).log() * r).exp()
