"""Exact roots of residuals that can only be evaluated."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from flint import fmpq, fmpq_mat, fmpz_mat

from ..core.points import Point, Scalar
from ..core.terms import Apply
from .equations import UNSOLVABLE
from .values import Path, as_quotient, at, changed, middle, significant, simplest_near

NEGLIGIBLE = Fraction(1, 10**140)

_DIGITS = 150
_NUDGE = Fraction(1, 10**75)
_NEWTON_STEPS = 12
_LARGEST_DENOMINATOR = 10**50

Quadratic = tuple[Fraction, Fraction, Fraction]  # highest power first


def fitted(function: Callable[[Fraction], Fraction]) -> Quadratic | None:
    """The function's coefficients, if it passes for a quadratic with rational ones."""
    with suppress(*UNSOLVABLE):
        one, two, three, five = (function(Fraction(x)) for x in (1, 2, 3, 5))
        a = (three - 2 * two + one) / 2
        b = two - one - 3 * a
        c = one - a - b
        if 25 * a + 5 * b + c == five and max(a.denominator, b.denominator) < _LARGEST_DENOMINATOR**2:
            return a, b, c
    return None


def nearest_root(quadratic: Quadratic, x: Fraction) -> Scalar | None:
    a, b, c = quadratic
    if not a:
        return -c / b if b else None
    centre = -b / (2 * a)
    if (square := centre**2 - c / a) < 0:
        return None
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    if root**2 == square:
        return centre + root if x >= centre else centre - root
    surd = Apply("sqrt", as_quotient(square))
    signed = surd if x >= centre else -surd
    return as_quotient(centre) + signed if centre else signed


def newton(residuals: Callable[[Point], list[Fraction]], point: Point, unknowns: list[Path]) -> Point | None:
    """Moves the earliest unknowns that suffice, until they can be recognised as rationals or quadratic surds."""
    sizes: list[Fraction] = []
    with suppress(*UNSOLVABLE):
        for step in range(_NEWTON_STEPS):
            now = residuals(point)
            sizes.append(max(map(abs, now)))
            if sizes[-1] < NEGLIGIBLE:
                return _recognised(point, unknowns)
            if step >= 2 and sizes[-1] > sizes[-2] / 2:
                break
            columns = [residuals(changed(point, path, at(point, path) + _NUDGE)) for path in unknowns]
            rows = [[*((column[k] - value) / _NUDGE for column in columns), -value] for k, value in enumerate(now)]
            reduced, rank = fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in rows]).rref()
            moves = {next(k for k, x in enumerate(row) if x): middle(row[-1]) for row in reduced.tolist()[:rank]}
            for k, path in enumerate(unknowns):
                if k in moves:
                    point = changed(point, path, significant(at(point, path) + moves[k], _DIGITS))
    return None


def _recognised(point: Point, unknowns: list[Path]) -> Point | None:
    for path in unknowns:
        x = at(point, path)
        rational = simplest_near(x, NEGLIGIBLE * 10**10 * (1 + abs(x)))
        if (exact := rational if rational.denominator <= _LARGEST_DENOMINATOR else _surd(x)) is None:
            return None
        point = changed(point, path, exact)
    return point


def _surd(x: Fraction) -> Scalar | None:
    """x as a root of a quadratic with small integer coefficients, which lattice reduction finds."""
    lattice = [[int(j == k) for j in range(3)] + [round(x**k * 10**120)] for k in range(3)]
    c, b, a, _ = (Fraction(int(each)) for each in fmpz_mat(lattice).lll().tolist()[0])
    return nearest_root((a, b, c), x) if max(abs(a), abs(b), abs(c)) <= 10**30 else None
