"""A sum of weighted squares and of free multiples that is 0, as a conic program in floats."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...meter import Meter
from ..logic.polynomials import UNIT, Monomial, Poly
from .solver import Array, independent_columns, minimised

_MOST_COLUMNS = 4000


@dataclass(frozen=True)
class Block:
    """factor * b'Sb, for the basis b and a positive semidefinite S that is to be found."""

    factor: Poly
    basis: tuple[Poly, ...] = (UNIT,)
    label: Any = None
    is_goal: bool = False  # the traces of these add up to 1

    @property
    def places(self) -> list[tuple[int, int]]:
        """The upper triangle by columns, which is Clarabel's order."""
        return [(i, j) for j in range(len(self.basis)) for i in range(j + 1)]


class Centre(NamedTuple):
    margin: float  # the largest t for which each S - tI can be semidefinite
    values: Array  # of the columns
    duals: Array  # of the columns: where the margin is not positive, these show why


class Program:
    """It has a column for each free polynomial and then for each place of each block, and a row for each monomial."""

    def __init__(self, blocks: Sequence[Block], free: Sequence[Poly], meter: Meter) -> None:
        self.free, self.meter = free, meter
        self.blocks, entries = _presolved(blocks, free, meter)
        self.columns = [*free, *(each for own in entries for each in own)]
        self.monomials = list(dict.fromkeys(monomial for each in self.columns for monomial in each.terms))
        places = [(block, i == j) for block in self.blocks for i, j in block.places]
        self.traces = np.array([0] * len(free) + [block.is_goal and is_own for block, is_own in places], dtype=int)
        self._diagonal = np.array([0.0] * len(free) + [is_own for _, is_own in places])
        self.starts = np.cumsum([len(free), *map(len, entries)]).tolist()
        self.is_hopeless = not self.traces.any() or len(self.columns) > _MOST_COLUMNS
        self.is_hopeless = self.is_hopeless or self._work > meter.left
        if not self.is_hopeless:
            self._make_matrix()

    @property
    def _work(self) -> float:
        """Of one solution. Each iteration factors a matrix with a dense part for each block."""
        dense = sum(len(each.places) ** 3 for each in self.blocks) + len(self.monomials) ** 3
        return 1500 + 60 * len(self.columns) + len(self.columns) * len(self.monomials) / 4 + dense / 150

    def _make_matrix(self) -> None:
        """Its last row is that of the traces. It keeps a set of independent rows."""
        rows = {monomial: k for k, monomial in enumerate(self.monomials)}
        matrix = np.zeros((len(rows) + 1, len(self.columns)))
        for column, poly in enumerate(self.columns):
            for monomial, weight in poly.terms.items():
                matrix[rows[monomial], column] = float(weight)
        matrix[-1] = self.traces
        self.rows = sorted(independent_columns(matrix[:-1].T))
        self.matrix = matrix[[*self.rows, -1]]
        # The equations force the traces to be 0 if their row depends on the others.
        self.is_hopeless = len(independent_columns(self.matrix.T)) == len(self.rows)

    def square(self, k: int, values: Any) -> Any:
        """The symmetric matrix of block k."""
        size = len(self.blocks[k].basis)
        matrix = np.zeros((size, size), dtype=np.asarray(values).dtype)
        rows, columns = np.tril_indices(size)
        matrix[rows, columns] = matrix[columns, rows] = values[self.starts[k] : self.starts[k + 1]]
        return matrix

    def centre(self) -> Centre | None:
        """The solution that is deepest inside the cones."""
        if self.is_hopeless:
            return None
        found = self._solved(np.zeros(len(self.columns)), self.matrix @ self._diagonal)
        if found is None:
            return None
        margin, values, y = found
        duals = self.matrix.T @ y / np.where(self._diagonal > 0, 1, 2)
        return Centre(margin, values + margin * self._diagonal, duals)

    def cheapest(self, costs: Sequence[float]) -> list[float] | None:
        """The trace of each block, in a solution for which the traces cost least. It tends to have few blocks."""
        weights = np.repeat([0.0, *costs], np.diff([0, *self.starts])) * self._diagonal
        found = None if self.is_hopeless else self._solved(weights, None)
        return None if found is None else [float(np.trace(self.square(k, found[1]))) for k in range(len(self.blocks))]

    def _solved(self, costs: Array, shift: Array | None) -> tuple[float, Array, Array] | None:
        """By the dual, which has fewer variables: least y[-1] with costs + A'y in the cones, and shift.y = 1."""
        self.meter.spend(self._work)
        count = len(self.free)
        free = sorted(independent_columns(self.matrix[:, :count]))
        scale = np.where(self._diagonal > 0, 1, math.sqrt(1 / 2))[count:]
        equations = [*self.matrix.T[free], *([] if shift is None else [shift])]
        matrix = np.vstack([*equations, self.matrix.T[count:] * scale[:, None]])
        limits = np.concatenate([np.zeros(len(free)), [] if shift is None else [-1.0], costs[count:]])
        sizes, objective = [len(each.basis) for each in self.blocks], np.eye(len(self.matrix))[-1]
        if (
            found := minimised(objective, matrix, limits, len(equations), sizes, 1e-7 if shift is None else 1e-11)
        ) is None:
            return None
        z, values = found.multipliers, np.zeros(len(self.columns))
        values[free], values[count:] = z[: len(free)], z[len(equations) :] * scale
        return 0.0 if shift is None else float(z[len(free)]), values, found.variables


def _presolved(blocks: Sequence[Block], free: Sequence[Poly], meter: Meter) -> tuple[list[Block], list[list[Poly]]]:
    """The blocks, and their columns. If only squares have a monomial, all with one sign, none of them can be used."""
    entries: list[dict[tuple[int, int], Poly]] = []
    for block in blocks:
        meter.spend(6 * len(block.places) * (len(block.factor.terms) + 1))
        scaled = [block.factor * each for each in block.basis]
        entries.append({(i, j): (scaled[i] * block.basis[j]).scaled(1 + (i != j)) for i, j in block.places})
    kept = [set(range(len(each.basis))) for each in blocks]
    while True:
        signs: dict[Monomial, set[bool]] = defaultdict(set)
        for monomial in (monomial for each in free for monomial in each.terms):
            signs[monomial] |= {False, True}
        for own, alive in zip(entries, kept, strict=True):
            meter.spend(len(alive) ** 2 * 2)
            for i, j in ((i, j) for i in alive for j in alive if i <= j):
                for monomial, weight in own[i, j].terms.items():
                    signs[monomial] |= {weight > 0} if i == j else {False, True}
        fewer = [
            {i for i in alive if own[i, i] and all(len(signs[each]) > 1 for each in own[i, i].terms)}
            for own, alive in zip(entries, kept, strict=True)
        ]
        if fewer == kept:
            break
        kept = fewer
    left = [(block, own, sorted(alive)) for block, own, alive in zip(blocks, entries, kept, strict=True) if alive]
    return (
        [replace(block, basis=tuple(block.basis[i] for i in alive)) for block, _, alive in left],
        [[own[i, j] for j in alive for i in alive if i <= j] for _, own, alive in left],
    )
