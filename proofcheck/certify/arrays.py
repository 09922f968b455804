"""The operations on arrays that have no definition, from the values of their operands."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from ..core.ops.matrices import product, transposed
from ..core.ops.norms import length
from . import matrices
from .numbers import ONE, ZERO, Real, Reals, Undefined

_DUAL_ORDERS = {"1": "oo", "2": "2", "oo": "1"}


class KnownNorm(NamedTuple):
    """The norm of v is that of matrix @ v, and its dual norm that of dual_matrix @ v in the dual order."""

    order: str
    matrix: matrices.Matrix
    dual_matrix: matrices.Matrix


def known_norm(reals: Reals, order: str, matrix: matrices.Matrix) -> KnownNorm:
    if len(matrix) != len(matrix[0]):
        raise Undefined("no norm")
    return KnownNorm(order, matrix, transposed(matrices.inverse(reals, matrix)))


def _norm(reals: Reals, order: str, matrix: matrices.Matrix, vector: Any) -> Real:
    if not isinstance(vector, tuple):
        return ZERO
    image = product(reals, matrix, vector)
    return (
        length(reals, image)
        if order == "2"
        else reduce(reals.add if order == "1" else reals.maximum, map(reals.absolute, image))
    )


def _whole(reals: Reals, index: Real) -> int:
    if (whole := reals.integer(index)) is None:
        raise Undefined("an index or limit that is not an integer")
    return whole


def _entry(reals: Reals, array: Any, *indices: Real) -> Any:
    for index in (_whole(reals, each) for each in indices):
        if isinstance(array, tuple) and not 1 <= index <= len(array):
            raise Undefined("a coordinate that the vector or matrix does not have")
        array = array[index - 1] if isinstance(array, tuple) else array
    return array


def _exponential(reals: Reals, matrix: matrices.Matrix) -> matrices.Matrix:
    return matrices.of_eigenvalues(reals, matrix, lambda own, x: own.exp(x), lambda x: x.exp())


def _logarithm(reals: Reals, matrix: matrices.Matrix) -> matrices.Matrix:
    return matrices.of_eigenvalues(reals, matrix, lambda own, x: own.log(x), lambda x: 1 / x)


RULES: dict[str, Callable[..., Any]] = {
    "at": _entry,
    "membership": lambda reals, subset, index: ONE if _whole(reals, index) in subset else ZERO,
    "any_norm": lambda reals, norm, vector: _norm(reals, norm.order, norm.matrix, vector),
    "dual": lambda reals, norm, vector: _norm(reals, _DUAL_ORDERS[norm.order], norm.dual_matrix, vector),
    "det": lambda reals, matrix: matrices.eliminated(reals, matrix)[0],
    "inv": matrices.inverse,
    "eigenvalues": matrices.eigenvalues,
    "singular_values": matrices.singular_values,
    "expm": _exponential,
    "logm": _logarithm,
}
OF_SYMMETRIC = ("eigenvalues", "expm", "logm")
