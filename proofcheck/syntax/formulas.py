"""A witness's functions and maps as formulas in x, in their simplest form. They are only for display."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

from ..core.family import SHAPES
from ..core.points import Function, Interpolant, Map, scalars
from ..core.terms import ONE, ZERO, Apply, Name, Number, Term

X = Name("x")

Spelling = Callable[[Any], Term]  # of a vector or a matrix with more than one entry
Addend = tuple[Any, Term]  # a number and what it multiplies

_SMALL = 1000


def formula(value: Function | Interpolant | Map, array: Spelling) -> Term | None:
    """None for a smooth interpolant, which its data describe."""
    if isinstance(value, Interpolant):
        return _envelope(value, array) if value.most == "oo" else None
    return _sum(_of_map(value, array) if isinstance(value, Map) else _of_function(value, array))


def number(value: Any) -> Term:
    return _sum([(value, ONE)])


def _of_function(function: Any, array: Spelling) -> Iterator[Addend]:
    (level, slope, bowl, centre), by_shape = map(_flat, function[:4]), function[4:]
    if not _is_zero(slope) and bowl != 0:  # the two make one paraboloid, which is written without a centre
        level, slope = level + bowl * _dot(centre, centre) / 2, _minus(slope, _times(bowl, centre))
        yield bowl / 2, _square(_times(0, centre), array)
    else:
        yield bowl / 2, _square(centre, array)
    yield from _linear(slope, array)
    for name, ridges in zip(SHAPES, by_shape, strict=True):
        for weight, direction, offset in ridges:
            direction = _flat(direction)
            yield from _ridge(name, weight, direction, offset - _dot(direction, centre), array)
    yield level, ONE


def _ridge(name: str, weight: Any, direction: Any, shift: Any, array: Spelling) -> Iterator[Addend]:
    degree = {"kink": 1, "square": 2, "cube": 3, "jump": 0}.get(name)
    if isinstance(direction, Fraction) and direction:
        unit = abs(direction) if degree is not None else Fraction(1)
        unit = -unit if direction < 0 and name in ("kink", "square", "cube", "huber", "wave") else unit
        weight = weight * (abs(unit) if name == "kink" else unit ** (degree or 0))
        direction, shift = direction / unit, shift / unit
    t = _sum([*_linear(direction, array), (shift, ONE)])
    if name == "wave":
        yield from ((-weight, Apply("cos", t)), (weight, ONE))
    elif name in ("square", "cube"):
        yield weight / (2 if name == "square" else 6), t ** (degree or 0)
    else:
        yield weight, Name(name)(t) if name == "huber" else SHAPES[name].value(t)


def _of_map(value: Map, array: Spelling) -> Iterator[Addend]:
    matrix: Any = value.matrix
    if all(each == (matrix[0][0] if i == j else 0) for i, row in enumerate(matrix) for j, each in enumerate(row)):
        yield matrix[0][0], X
    else:
        yield Fraction(1), Apply("@", array(matrix), X)
    bend: Any
    for bend in value.bends:
        yield from _multiple(
            _flat(bend[0]), Name("clamp")(_sum([*_linear(_flat(bend[1]), array), (bend[2], ONE)])), array
        )
    yield from _multiple(_flat(value.offset), ONE, array)


def _multiple(vector: Any, factor: Term, array: Spelling) -> list[Addend]:
    if not isinstance(vector, tuple):
        return [(vector, factor)]
    return [] if _is_zero(vector) else [(Fraction(1), array(vector) if factor == ONE else factor * array(vector))]


def _envelope(function: Interpolant, array: Spelling) -> Term:
    """A round quadratic and the largest of some affine functions. Two with opposite slopes make an absolute value."""
    bowl: Any = function.least
    pieces: dict[Any, Any] = {}
    for point, value, gradient in zip(
        map(_flat, function.points), function.values, map(_flat, function.gradients), strict=True
    ):
        level = value - _dot(gradient, point) + bowl * _dot(point, point) / 2
        pieces.setdefault(_minus(gradient, _times(bowl, point)), level)
    quadratic = bowl / 2, _square(_times(0, point), array)
    (slope, level), *others = pieces.items()
    if len(others) > 1:
        affine = (_sum([*_linear(slope, array), (level, ONE)]) for slope, level in pieces.items())
        return _sum([quadratic, (Fraction(1), Apply("Max", *affine))])
    other, second = others[0] if others else (slope, level)
    half = _times(Fraction(1, 2), _minus(slope, other))
    kink = _ridge("kink", Fraction(1), half, (level - second) / 2, array) if others else ()
    return _sum([quadratic, *_linear(_minus(slope, half), array), *kink, ((level + second) / 2, ONE)])


def _flat(vector: Any) -> Any:
    return vector[0] if isinstance(vector, tuple) and len(vector) == 1 else vector


def _is_zero(value: Any) -> bool:
    return all(each == 0 for each in scalars(value))


def _times(factor: Any, v: Any) -> Any:
    if isinstance(v, tuple):
        return tuple(_times(factor, each) for each in v)
    return Fraction(0) if factor == 0 or v == 0 else factor * v


def _minus(u: Any, v: Any) -> Any:
    return tuple(map(_minus, u, v)) if isinstance(u, tuple) else u if v == 0 else u - v


def _dot(u: Any, v: Any) -> Any:
    products = [each for each in map(_times, scalars(u), scalars(v)) if each != 0] or [Fraction(0)]
    return sum(products[1:], products[0])


def _linear(slope: Any, array: Spelling) -> list[Addend]:
    if _is_zero(slope):
        return []
    return [(Fraction(1), Apply("inner", array(slope), X)) if isinstance(slope, tuple) else (slope, X)]


def _square(centre: Any, array: Spelling) -> Term:
    if isinstance(centre, tuple):
        return Apply("norm", X if _is_zero(centre) else X - array(centre)) ** 2
    return _sum([(Fraction(1), X), (-centre, ONE)]) ** 2


def _sum(addends: Iterable[Addend]) -> Term:
    """Like terms are gathered, with the number last unless it alone is positive."""
    gathered: dict[Term, Any] = {}
    for factor, term in addends:
        if factor != 0:
            gathered[term] = gathered[term] + factor if term in gathered else factor
    parts = [_scaled(gathered[each], each) for each in sorted(gathered, key=ONE.__eq__) if gathered[each] != 0]
    if len(parts) == 2 and parts[0].op == "neg" and parts[1].op != "neg":
        parts.reverse()
    parts[:1] = map(_without_brackets, parts[:1])
    return Apply("+", *parts) if len(parts) > 1 else parts[0] if parts else ZERO


def _without_brackets(term: Term) -> Term:
    """A leading -(a*b) as -a*b."""
    if term.op == "neg" and (inside := term.parts[0]).op in ("*", "/"):
        return inside.with_parts(_without_brackets(-inside.parts[0]), inside.parts[1])
    return term


def _scaled(factor: Any, term: Term) -> Term:
    if isinstance(factor, Term):
        return factor if term == ONE else factor * term
    if factor < 0:
        return -_scaled(-factor, term)
    top, bottom = (factor, 1) if factor.denominator > _SMALL else (factor.numerator, factor.denominator)
    product = Number(top) if term == ONE else term if top == 1 else Number(top) * term
    return product if bottom == 1 else product / bottom
