"""Guesses from numbers: how fast a ratio grows, where it is heading, and what its closed form may be."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from ..core.ops.algebra import pi
from ..core.terms import ONE, Apply, Term, as_term
from ..search.values import as_quotient, simplest_between

_SLOWEST_POWER = 0.1
_SLOWEST_DECAY = 0.42
_TWO = as_quotient(Fraction(2))
_UNITS = (
    (ONE, 1.0),
    (Apply("exp", ONE), math.e),
    (pi, math.pi),
    (pi**2, math.pi**2),
    (Apply("sqrt", pi), math.sqrt(math.pi)),
    (Apply("log", _TWO), math.log(2)),
    (ONE - Apply("exp", -ONE), 1 - 1 / math.e),
    (ONE + Apply("sqrt", _TWO), 1 + math.sqrt(2)),
    (ONE + Apply("sqrt", as_quotient(Fraction(5))), 1 + math.sqrt(5)),
)
_CHANCE = 0.05  # at most, that a random number has as simple a form within the same tolerance


def power_of(points: Sequence[tuple[float, float]]) -> float | None:
    """From ratios at growing distances: the power that the last ones follow, 0 for a logarithm, or None."""
    if len(points) < 4 or points[-1][1] <= 1 or any(a[1] >= b[1] for a, b in pairwise(points[-4:])):
        return None
    steps = [(math.log(b[0] / a[0]), a[1], b[1]) for a, b in pairwise(points[-3:])]
    powers = [math.log(after / before) / length for length, before, after in steps]
    rises = [(after - before) / length for length, before, after in steps]
    if 0.93 < rises[1] / rises[0] < 1.1 and powers[1] > _SLOWEST_POWER / 3:
        return 0.0
    if powers[1] < _SLOWEST_POWER or rises[1] < rises[0] or powers[1] < 0.7 * powers[0]:
        return None
    plain = round(powers[1] * 2) / 2
    return plain if plain and abs(plain - powers[1]) < 0.08 else float(f"{powers[1]:.2g}")


def levels_off(points: Sequence[tuple[float, float]]) -> bool:
    """From ratios at growing distances: whether the last rises shrink like a power of the distance.

    One such as 1 - 1/log(T) rises ever more slowly too, and ends far from where it seems to.
    """
    steps = [(math.log(a[0]), math.log(b[0]), b[1] - a[1]) for a, b in pairwise(points[-4:])]
    slopes = [((start + end) / 2, rise / (end - start)) for start, end, rise in steps]
    return all(0 < b[1] < a[1] * math.exp(-_SLOWEST_DECAY * (b[0] - a[0])) for a, b in pairwise(slopes))


def limit_of(ratios: Sequence[float]) -> tuple[float, float] | None:
    """Of ratios at distances that grow by a common factor, by Aitken's method: the limit, and how far off it may be."""
    rises = [after - before for before, after in pairwise(ratios[-3:])]
    if len(rises) < 2 or not 0 < rises[1] < 0.8 * rises[0]:
        return None
    ahead = rises[1] ** 2 / (rises[0] - rises[1])
    return ratios[-1] + ahead, max(ahead, rises[1] / 4)


def closed_form(low: float, high: float) -> Term | None:
    """The simplest in the interval, unless so simple a one could be there by chance."""
    forms = sorted(_forms(Fraction(low), Fraction(high)), key=lambda each: each[0]) if 0 < low < high else []
    return forms[0][1] if forms and forms[0][0] * (high - low) / high < _CHANCE else None


def _forms(low: Fraction, high: Fraction) -> Iterator[tuple[int, Term]]:
    """Closed forms in the interval, each with an estimate of how many forms are as simple."""
    for term, value in _UNITS:
        unit, rarity = Fraction(value), 1 if term == ONE else 4 * len(_UNITS)
        ratio = simplest_between(low / unit, high / unit)
        times = term if ratio.numerator == 1 else as_term(ratio.numerator) * term
        form = as_quotient(ratio) if term == ONE else times if ratio.denominator == 1 else times / ratio.denominator
        yield rarity * _height(ratio), form
        ratio = simplest_between(low * unit, high * unit)
        divisor = term if ratio.denominator == 1 else as_term(ratio.denominator) * term
        yield rarity * _height(ratio) + 1, as_term(ratio.numerator) / divisor
    square = simplest_between(low**2, high**2)
    yield 6 * _height(square), Apply("sqrt", as_quotient(square))


def _height(ratio: Fraction) -> int:
    return ratio.numerator * ratio.denominator
