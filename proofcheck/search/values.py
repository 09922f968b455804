"""The single numbers in a point, and how simple they are to a reader."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq

from ..certify.numbers import Real, enclose
from ..core.points import Point, Scalar, Value, scalars, written
from ..core.statement import Statement
from ..core.terms import Apply, Number, Term

Path = tuple[Any, ...]  # a name, then a position in a sequence and a coordinate, as far as they apply

PLAIN = tuple(map(Fraction, "0 1 -1 2 1/2 -2 -1/2 3 1/4 3/4 1/3 2/3 4 3/2 -3 5 10 1/10 9/10 -4 -10 100 1/100".split()))  # noqa: SIM905


def paths(point: Point, but: Container[str] = ()) -> list[Path]:
    return [path for name, value in point.items() if name not in but for path in within((name,), value)]


def within(path: Path, value: Value) -> Iterator[Path]:
    if isinstance(value, tuple):
        for position, part in enumerate(value):
            yield from within((*path, position), part)
    elif not isinstance(value, frozenset | str):
        yield path


def at(point: Point, path: Path) -> Any:
    value: Any = point
    for key in path:
        value = value[key]
    return value


def changed(point: Point, path: Path, new: Value) -> Point:
    def inside(value: Any, rest: Path) -> Any:
        if not rest:
            return new
        parts: Any = (*value[: rest[0]], inside(value[rest[0]], rest[1:]), *value[rest[0] + 1 :])
        return _like(value, parts)

    return {**point, path[0]: inside(point[path[0]], path[1:])}


def _like(value: Any, parts: tuple[Value, ...]) -> Value:
    """These parts in its form, such as a Table."""
    return parts if type(value) is tuple else type(value)(*parts)


def symmetrised(statement: Statement, point: Point) -> Point:
    """In the search, a symmetric matrix's upper triangle stands for both, so that one entry can be changed alone."""

    def mirrored(value: Any, depth: int) -> Value:
        if depth:
            return tuple(mirrored(each, depth - 1) for each in value)
        return tuple(tuple(value[min(i, j)][max(i, j)] for j in range(len(value))) for i in range(len(value)))

    own = (each for each in statement.variables.values() if each.is_symmetric and not each.is_random)
    return {**point, **{each.name: mirrored(point[each.name], len(each.spans)) for each in own}}


def mapped(value: Value, change: Callable[[Fraction], Scalar]) -> Value:
    """Integers and closed forms stay as they are."""
    if isinstance(value, tuple):
        parts: Any = tuple(mapped(part, change) for part in value)
        return _like(value, parts)
    return change(value) if isinstance(value, Fraction) else value


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    wholes = []
    while math.ceil(low) > high:
        wholes.append(whole := math.floor(low))
        low, high = 1 / (high - whole), 1 / (low - whole)
    result = Fraction(math.ceil(low))
    for whole in reversed(wholes):
        result = whole + 1 / result
    return result


def simplest_near(x: Fraction, tolerance: Fraction) -> Fraction:
    return simplest_between(x - tolerance, x + tolerance)


def significant(x: Fraction, digits: int) -> Fraction:
    if not x:
        return x
    unit = Fraction(10) ** (math.floor(math.log10(abs(x.numerator)) - math.log10(x.denominator)) + 1 - digits)
    return round(x / unit) * unit


def surd_near(x: Fraction, tolerance: Fraction) -> Scalar:
    """A rational, or the root of one if that is much simpler."""
    rational, square = simplest_near(x, tolerance), simplest_near(x * x, 2 * abs(x) * tolerance)
    if not square or 4 * square.numerator * square.denominator >= abs(rational.numerator) * rational.denominator:
        return rational
    root = Apply("sqrt", as_quotient(square))
    return root if x > 0 else -root


def as_quotient(x: Fraction) -> Term:
    return Number(x) if x.denominator == 1 else Number(x.numerator) / x.denominator


def middle(x: Real) -> Fraction:
    if isinstance(x, fmpq):
        return Fraction(int(x.p), int(x.q))
    mantissa, exponent = enclose(x).mid().man_exp()
    if abs(exponent) > 10**5:
        raise OverflowError
    return int(mantissa) * Fraction(2) ** int(exponent)


def awkwardness(x: Scalar) -> float:
    """How hard the number is to work with by hand: mostly the length of its spelling.

    An extreme size counts against it, however short 8e-7 is, and 1/5000 is easier than 1/2844.
    """
    if isinstance(x, Term):
        return 10.0 + len(str(x))
    length = len(written(Fraction(x))) + math.log10((abs(x.numerator) + 1) * x.denominator) - (0.6 if x < 0 else 0)
    decades = abs(math.log10(abs(x.numerator) or 1) - math.log10(x.denominator))
    zeros = sum(
        1 for each in (abs(x.numerator), x.denominator) if each >= 1000 for k in (10, 100, 1000) if not each % k
    )
    return length + 3 * max(0.0, decades - 3) - zeros / 2


def is_rational(point: Point) -> bool:
    return not any(isinstance(x, Term) for value in point.values() for x in scalars(value))
