"""From a point in floats to exact points near it, plainest first."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..core.points import ORDERS, Norm, Point, Scalar, Value
from ..core.types import Type
from ..kernels.backends.base import Array
from ..kernels.prepare.flat import order_of
from .floats import Candidate
from .values import significant, simplest_near, surd_near

Rounding = Callable[[Fraction, Fraction], Scalar]  # takes a number, and the largest of its sequence or vector


def to_digits(digits: int) -> Rounding:
    return lambda x, _: significant(x, digits)


def to_grid(digits: int) -> Rounding:
    """Terms that are small beside the largest become zero."""

    def rounded(x: Fraction, largest: Fraction) -> Fraction:
        unit = Fraction(10) ** (int(np.floor(np.log10(float(largest) or 1))) + 1 - digits)
        return round(x / unit) * unit

    return rounded


def to_fraction(tolerance: float) -> Rounding:
    return lambda x, _: simplest_near(x, Fraction(tolerance) * max(Fraction(1), abs(x)))


def to_surd(tolerance: float) -> Rounding:
    return lambda x, _: surd_near(x, Fraction(tolerance) * max(Fraction(1), abs(x)))


def unrounded(x: Fraction, _: Fraction) -> Fraction:
    return Fraction(repr(float(x)))


def exact_point(candidate: Candidate, numbers: Sequence[Scalar]) -> Point:
    """Puts the numbers, which are in the kernel's order, under their names."""
    batch = candidate.batch
    prepared = batch.layout.prepared
    point: dict[str, Any] = dict(candidate.plan.sizes)
    for name, (first, count) in batch.spans.items():
        terms: Sequence[Any] = numbers[first : first + count]
        point[name] = _nested(
            [round(each) for each in terms] if prepared.is_integer(name) else terms, batch.shapes[name]
        )
    for name, variable in prepared.statement.variables.items():
        if variable.type is Type.SUBSET:
            point[name] = frozenset(k for k, each in enumerate(point[name], 1) if each > 0)
        elif variable.type is Type.NORM:
            rows = (tuple(x + 1 if i == j else x for j, x in enumerate(row)) for i, row in enumerate(point[name]))
            point[name] = Norm(ORDERS[point[order_of(name).name] % len(ORDERS)], tuple(rows))
    return {name: point[name] for name in prepared.statement.variables}


def _nested(numbers: Sequence[Scalar], shape: Sequence[int]) -> Value:
    if len(shape) < 2:
        return tuple(numbers) if shape else numbers[0]
    width = math.prod(shape[1:])
    return tuple(_nested(numbers[k * width : (k + 1) * width], shape[1:]) for k in range(shape[0]))


def rounded(candidate: Candidate, placed: Array, rounding: Rounding) -> list[Scalar]:
    """An infinite or undefined coordinate cannot matter at a point that scored well."""
    placed, numbers = np.where(np.isfinite(placed), placed, 0.0), list[Scalar]()
    for name, (first, count) in candidate.batch.spans.items():
        terms = placed[first : first + count]
        if candidate.batch.layout.prepared.is_integer(name):
            numbers += map(Fraction, terms.round().tolist())
            continue
        largest = Fraction(float(abs(terms).max(initial=0)))
        done = {x: rounding(Fraction(x), largest) for x in set(terms.tolist())}
        numbers += (done[x] for x in terms.tolist())
    return numbers
