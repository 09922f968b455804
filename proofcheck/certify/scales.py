"""Scales of growth, such as log(n)/sqrt(n) or n*2**-n, with bounds that hold for every real n from a start on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from flint import arb, fmpq

from .numbers import ONE, ZERO, Undecided

# The exponents of n, log(n), log(log(n)) and log(log(log(n))). Python's order of tuples is their order of growth.
Powers = tuple[fmpq, ...]
Base = tuple[int, int] | None  # a fraction above 1, or None for e
LEAST_START = 16  # from here on all four are positive
UNIT: Powers = (ZERO,) * 4
LOGARITHMS: list[Powers] = [tuple(ONE if j == k else ZERO for j in range(4)) for k in (1, 2, 3)]


def up_to(size: arb) -> arb:
    """From 0 to the size."""
    return size.union(arb(0))


def _logarithms(start: int) -> list[arb]:
    values = [arb(start)]
    for _ in range(3):
        values.append(values[-1].log())
    return values


def _at(powers: Powers, start: int) -> arb:
    return sum((power * each.log() for power, each in zip(powers, _logarithms(start), strict=True)), arb(0)).exp()


def _small(powers: Powers, start: int) -> arb:
    """Its range, if it is 1 or falls to 0. Its slope is led by its first exponent, and the others' shares fall."""
    if powers == UNIT:
        return arb(1)
    first = next(k for k, each in enumerate(powers) if each)
    slope, share = arb(powers[first]), arb(1)
    for power, logarithm in list(zip(powers, _logarithms(start), strict=True))[first + 1 :]:
        share /= logarithm
        slope += power * up_to(share)
    if not (powers < UNIT and slope < 0):
        raise Undecided
    return up_to(_at(powers, start))


def _less(one: Powers, other: Powers) -> Powers:
    return tuple(a - b for a, b in zip(one, other, strict=True))


def _logarithm(base: Base) -> arb:
    return arb(1) if base is None else arb(fmpq(*base)).log()


@dataclass(frozen=True)
class Scale:
    """The product of base**(weight*powers), over powers that grow. So n**2 is e**(2*log(n))."""

    factors: frozenset[tuple[Powers, Base, fmpq]] = frozenset()

    @staticmethod
    def of(factors: Iterable[tuple[Powers, Base, fmpq]]) -> Scale:
        weights: dict[tuple[Powers, Base], fmpq] = {}
        for powers, base, weight in factors:
            weights[powers, base] = weights.get((powers, base), ZERO) + weight
        return Scale(frozenset((*key, weight) for key, weight in weights.items() if weight))

    @staticmethod
    def of_powers(powers: Powers) -> Scale:
        if powers[-1]:
            raise Undecided
        return Scale.of((each, None, weight) for each, weight in zip(LOGARITHMS, powers, strict=False))

    def __mul__(self, other: Scale) -> Scale:
        return Scale.of((*self.factors, *other.factors))

    def __pow__(self, power: fmpq | int) -> Scale:
        return Scale.of((powers, base, weight * power) for powers, base, weight in self.factors)

    def __truediv__(self, other: Scale) -> Scale:
        return self * other**-1

    @cached_property
    def powers(self) -> Powers | None:
        """If it has no exponential."""
        weights = {powers: weight for powers, base, weight in self.factors if base is None and powers in LOGARITHMS}
        return (*(weights.get(each, ZERO) for each in LOGARITHMS), ZERO) if len(weights) == len(self.factors) else None

    @cached_property
    def leading(self) -> tuple[Powers, int]:
        """What leads its logarithm, and the sign of that. The sign is 1 if it grows, and 0 if it is 1."""
        if not self.factors:
            return UNIT, 0
        top = max(powers for powers, _, _ in self.factors)
        weight = sum((w * _logarithm(base) for powers, base, w in self.factors if powers == top), arb(0))
        if not (weight > 0 or weight < 0):
            raise Undecided
        return top, 1 if weight > 0 else -1

    @property
    def direction(self) -> int:
        return self.leading[1]

    def logarithm(self) -> Iterator[tuple[Powers, fmpq | arb]]:
        return ((powers, w if base is None else w * _logarithm(base)) for powers, base, w in self.factors)

    def at(self, start: int) -> arb:
        return sum((weight * _at(powers, start) for powers, weight in self.logarithm()), arb(0)).exp()

    def slope(self, start: int) -> tuple[arb, Powers]:
        """n times the derivative of its logarithm, as a ball times powers."""
        terms = []
        for powers, weight in self.logarithm():
            for k, power in enumerate(powers):
                lower = tuple(each - int(0 < j <= k) for j, each in enumerate(powers))
                terms += [(lower, weight * power)] if power else []
        top = max((powers for powers, _ in terms), default=UNIT)
        return sum((weight * _small(_less(powers, top), start) for powers, weight in terms), arb(0)), top

    def greatest_slope(self, start: int) -> arb:
        """An upper bound on that."""
        ball, top = self.slope(start)
        if top <= UNIT:
            return (ball * _small(top, start)).upper()
        _small(_less(UNIT, top), start)  # so it rises
        if not ball < 0:
            raise Undecided
        return (ball * _at(top, start)).upper()

    def range(self, start: int) -> arb:
        """Of one that does not grow."""
        if not self.factors:
            return arb(1)
        if not self.slope(start)[0] < 0:
            raise Undecided
        return up_to(self.at(start))

    def tail(self, start: int) -> arb | None:
        """Its integral from the start on. None if that diverges."""
        if (self * N).direction >= 0:
            return None
        match self.powers:
            case (p, q, r, _) if p == -1 and r == 0:
                return None if q >= -1 else arb(start).log() ** (q + 1) / (-q - 1)
            case (p, q, r, _) if q == r == 0:
                return self.at(start) * start / (-p - 1)
        if not (slope := self.greatest_slope(start)) < -1:
            raise Undecided
        return up_to(self.at(start) * start / (-slope - 1))


CONSTANT, N = Scale(), Scale.of_powers((ONE, ZERO, ZERO, ZERO))
