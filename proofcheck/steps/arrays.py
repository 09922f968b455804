"""The operations on arrays that are not made of sums and products, at rational values. They only propose."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import ctx, fmpq

from ..certify import matrices
from ..certify.arrays import OF_SYMMETRIC, RULES
from ..certify.numbers import Reals, Undecided, Undefined, enclose
from ..core.arithmetic import coordinates, each_of
from ..core.ops.matrices import transposed
from ..core.points import Norm

_BITS = 64


def sum_norm(dimension: int) -> Norm:
    """What an unknown norm is taken to be. Its values and its dual's are rational."""
    return Norm("1", tuple(tuple(Fraction(i == j) for j in range(dimension)) for i in range(dimension)))


def approximate(op: str, array: Any, *more: fmpq) -> tuple[Any, bool] | None:
    """The value, and whether it is exact. None if there is none."""
    if op in ("any_norm", "dual"):
        return (sum(map(abs, array), fmpq(0)) if op == "any_norm" else max(map(abs, array))), True
    is_symmetric, reals = array == transposed(array), Reals(8 * _BITS, ties=False)
    if op in OF_SYMMETRIC and not is_symmetric:
        return None
    try:
        with ctx.workprec(_BITS):
            value = matrices.power(reals, array, more[0], lambda: is_symmetric) if more else RULES[op](reals, array)
            return each_of(_middle, value), all(isinstance(each, fmpq) for each in coordinates(value))
    except (Undefined, Undecided, OverflowError, ValueError):
        return None


def _middle(value: Any) -> fmpq:
    return value if isinstance(value, fmpq) else fmpq(*float(enclose(value).mid()).as_integer_ratio())
