"""Elimination and Jacobi's method as loop code. All lanes take the same steps, so a choice is a select."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from .program import Builder, Loop, Value

Counted = Callable[[Value, Value], AbstractContextManager[Loop]]

_NEGLIGIBLE = 1e-14  # beside the largest entry or eigenvalue


@dataclass(frozen=True)
class Square:
    """A matrix in memory, row by row, with indices from 0."""

    first: Value
    size: Value

    def row_of(self, i: Value, j: Value) -> Value:
        return self.first + i * self.size + j

    def __getitem__(self, at: tuple[Value, Value]) -> Value:
        return self.size.builder.load(self.row_of(*at), fresh=True)

    def __setitem__(self, at: tuple[Value, Value], value: Value) -> None:
        self.size.builder.store(self.row_of(*at), value)


class LinearAlgebra:
    """Each method overwrites the matrix."""

    def __init__(self, builder: Builder, counted: Counted, matrix: Square) -> None:
        self._builder, self._counted, self._a = builder, counted, matrix

    def _loop(self, low: Value | int = 0, high: Value | None = None) -> AbstractContextManager[Loop]:
        size = self._a.size
        return self._counted(self._builder.constant(low, size.type), size - 1 if high is None else high)

    def _start(self, unit: Square) -> Value:
        """Makes `unit` the identity, and gives the sum of the sizes of the matrix's entries."""
        with self._loop() as rows:
            total = self._builder.carry(rows, 0.0)
            with self._loop() as columns:
                unit[rows.index, columns.index] = rows.index.equals(columns.index).select(1.0, 0.0)
                own = self._builder.carry(columns, total.current)
                own.next = own.current + abs(self._a[rows.index, columns.index])
            total.next = own.final
        return total.final

    def eliminate(self, inverse: Square) -> Value:
        """Gauss and Jordan's method with the largest pivots. Gives the determinant. A singular inverse is NaN."""
        a, b, scale = self._a, self._builder, self._start(inverse)
        with self._loop() as steps:
            k, determinant = steps.index, b.carry(steps, 1.0)
            with self._loop(k + 1) as rows:
                sign, is_larger = b.carry(rows, 1.0), abs(a[rows.index, k]) > abs(a[k, k])
                for matrix, first in ((a, k), (inverse, 0)):
                    with self._loop(first) as columns:
                        upper, lower = matrix[k, columns.index], matrix[rows.index, columns.index]
                        matrix[k, columns.index] = is_larger.select(lower, upper)
                        matrix[rows.index, columns.index] = is_larger.select(upper, lower)
                sign.next = is_larger.select(-sign.current, sign.current)
            pivot = a[k, k]
            is_singular = (abs(pivot) <= scale * _NEGLIGIBLE**2) | determinant.current.equals(0)
            determinant.next = is_singular.select(0.0, determinant.current * sign.final * pivot)
            self._clear_column(inverse, k, is_singular.select(math.nan, 1 / pivot))
        return determinant.final

    def _clear_column(self, inverse: Square, k: Value, reciprocal: Value) -> None:
        a = self._a
        parts: tuple[tuple[Square, Value | int], ...] = ((a, k + 1), (inverse, 0))
        for matrix, first in parts:
            with self._loop(first) as columns:
                matrix[k, columns.index] = matrix[k, columns.index] * reciprocal
        with self._loop() as rows:
            factor = rows.index.equals(k).select(0.0, a[rows.index, k])
            for matrix, first in parts:
                with self._loop(first) as columns:
                    matrix[rows.index, columns.index] -= factor * matrix[k, columns.index]

    def factor(self) -> None:
        """Leaves the D of L D L' on the diagonal, from the lower triangle. A pivot up to 0 makes the rest NaN."""
        a = self._a
        with self._loop(0, a.size - 2) as steps:
            k = steps.index
            reciprocal = 1 / ((pivot := a[k, k]) > 0).select(pivot, math.nan)
            with self._loop(k + 1) as rows:
                factor = a[rows.index, k] * reciprocal
                with self._loop(k + 1, rows.index) as columns:
                    a[rows.index, columns.index] -= factor * a[columns.index, k]

    def diagonalise(self, vectors: Square) -> Value:
        """Leaves the eigenvalues on the diagonal, and the eigenvectors as columns. Gives a bound on their size."""
        a, scale = self._a, self._start(vectors)
        sweeps = (a.size <= 2).select(self._builder.constant(1, a.size.type), (a.size + 2).at_most(10))
        with self._loop(1, sweeps), self._loop() as first, self._loop(first.index + 1) as second:
            self._rotate(vectors, first.index, second.index)
        # A matrix of low rank must come out as semidefinite, and as singular.
        with self._loop() as steps:
            value = a[steps.index, steps.index]
            a[steps.index, steps.index] = (abs(value) <= scale * _NEGLIGIBLE).select(0.0, value + scale * 0)
        return scale

    def _rotate(self, vectors: Square, p: Value, q: Value) -> None:
        """By the smaller angle that makes the entry (p, q) zero."""
        a = self._a
        twice, gap = a[p, q] * 2, a[q, q] - a[p, p]
        reach = abs(gap) + (gap * gap + twice * twice).apply("sqrt")
        tangent = (reach > 0).select((gap < 0).select(-twice, twice) / reach, 0.0)
        cosine = 1 / (tangent * tangent + 1).apply("sqrt")
        sine = tangent * cosine

        def mix(matrix: Square, one: tuple[Value, Value], other: tuple[Value, Value]) -> None:
            x, y = matrix[one], matrix[other]
            matrix[one], matrix[other] = cosine * x - sine * y, sine * x + cosine * y

        with self._loop() as rows:
            for matrix in (a, vectors):
                mix(matrix, (rows.index, p), (rows.index, q))
        with self._loop() as columns:
            mix(a, (p, columns.index), (q, columns.index))
