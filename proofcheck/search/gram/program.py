"""The program for a Gram matrix that meets some linear conditions, and vectors in fractions that have it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import fmpq

from ...meter import Meter
from ...prove.logic.polynomials import NIL, UNIT, Monomial, Poly, Rational
from ...prove.semidefinite.identities import evaluated
from ...prove.semidefinite.solver import Array, minimised
from .forms import Forms

_LARGEST = 1e4  # trace or value
_GRIDS = (1, 2, 4, 10, 20, 100, 10**3, 10**4, 10**6, 10**9)


class Coordinates:
    """Exact values for the unknowns: one for each number, and one in each coordinate for each vector."""

    def __init__(self, numbers: dict[int, Rational], axes: list[dict[int, Rational]]) -> None:
        self.numbers, self.axes = numbers, axes

    def vector(self, form: Poly) -> tuple[Fraction, ...]:
        return tuple(Fraction(str(evaluated(form, each).offset)) for each in self.axes)

    def number(self, form: Poly) -> Rational:
        products = evaluated(form, self.numbers)
        rest = UNIT.scaled(products.offset)
        return sum((evaluated(products - rest, each).offset for each in self.axes), rest.offset)

    def meet(self, equation: Poly) -> None:
        """By moving one coordinate of the last vector in which it is linear."""
        if not (error := self.number(equation)):
            return
        for atom in (each for each, degree in reversed(equation.degrees.items()) if degree == 1):
            values = [self.numbers] if atom in self.numbers else self.axes
            slopes = [evaluated(equation.coefficients(atom)[1], each).offset for each in values]
            if slope := max(slopes, key=abs):
                values[slopes.index(slope)][atom] -= error / slope
                return


class GramProgram:
    """Its variables are the Gram matrix's upper triangle, the values, and a margin for the inequalities."""

    def __init__(self, forms: Forms, meter: Meter) -> None:
        self._forms, self._meter, self._vectors = forms, meter, sorted(forms.vectors)
        polys = [forms.excess, *forms.inequalities, *forms.equations]
        self._numbers = sorted({atom for each in polys for atom in each.degrees} - forms.vectors)
        pairs = [Poly.atom(u) * Poly.atom(v) for k, v in enumerate(self._vectors) for u in self._vectors[: k + 1]]
        self._places: dict[Monomial, int] = {
            min(each.terms): k for k, each in enumerate([*pairs, *map(Poly.atom, self._numbers), UNIT])
        }
        # With no constant anywhere only ratios count, so the goal's larger side may be 1.
        is_scaled = bool(forms.larger.degrees) and not any(each.offset for each in polys)
        self._equations = [self._row(e) for e in (*forms.equations, *[forms.larger - UNIT] * is_scaled)]
        self._inequalities, self._excess = [self._row(each) for each in forms.inequalities], self._row(forms.excess)
        self._trace = self._row(reduce(Poly.__add__, (Poly.atom(each) ** 2 for each in self._vectors), NIL))
        self._cone = np.eye(len(pairs), len(self._places)) * np.where(self._trace, 1, math.sqrt(2))
        one = self._row(UNIT.scaled(fmpq(int(_LARGEST))))
        self._limits = [one - self._trace, *(one + k * self._row(Poly.atom(e)) for e in self._numbers for k in (1, -1))]
        found = self._solved(-self._excess, 0.0, -math.inf)
        self.worst = -math.inf if found is None else float(self._excess @ found[0])

    def _row(self, poly: Poly) -> Array:
        """Its last entry is the constant."""
        row = np.zeros(len(self._places))
        for monomial, weight in poly.terms.items():
            row[self._places[monomial]] = float(weight)
        return row

    def _solved(self, objective: Array | None, margin: float, excess: float) -> tuple[Array, float] | None:
        """With no objective, the margin is made as large as it can be. The values end in a 1."""
        one = self._row(UNIT)
        rows = [*(each - margin * one for each in self._inequalities), *self._limits, one]
        rows += [self._excess - excess * one] if excess > -math.inf else []
        matrix = np.vstack([*self._equations, *rows, self._cone])
        offsets, start = matrix[:, -1].copy(), len(self._equations)
        self._meter.spend(1500 + 25 * len(matrix) + len(self._places) ** 2 * len(matrix) / 250)
        matrix[:, -1] = 0
        matrix[start : start + len(self._inequalities), -1] = -1 if objective is None else 0
        matrix[start + len(self._inequalities) + len(self._limits), -1] = -1  # so the margin is at most 1
        costs = -one if objective is None else objective * (1 - one)
        found = minimised(costs, matrix, offsets, start, [*[1] * len(rows), len(self._vectors)], 1e-10)
        return found and (np.append(found.variables[:-1], 1), float(found.variables[-1]))

    def solutions(self, excess: float) -> Iterator[Coordinates]:
        """With at least about this excess, in few dimensions, and in ever finer fractions."""
        if (inside := self._solved(None, 0.0, excess)) is None or inside[1] <= 0:
            return
        values = (self._solved(self._trace, min(inside[1] / 4, 0.05), excess) or inside)[0]
        gram = np.zeros((len(self._vectors),) * 2)
        rows, columns = np.tril_indices(len(gram))
        gram[rows, columns] = gram[columns, rows] = values[: len(rows)]
        sizes, directions = np.linalg.eigh(gram)
        kept = sizes > min(inside[1] / 1000, sizes[-1] / 2)
        axes = np.linalg.qr((directions[:, kept] * np.sqrt(sizes[kept])).T).R
        numbers = values[len(rows) : -1] - values[len(rows)] * self._is_level_free
        for grid in _GRIDS:
            self._meter.spend(200 * len(self._vectors) * len(axes))
            found = Coordinates(
                {
                    atom: fmpq(round(each * grid), grid)
                    for atom, each in zip(self._numbers, numbers.tolist(), strict=True)
                },
                [
                    {a: fmpq(round(e * grid), grid) for a, e in zip(self._vectors, row, strict=True)}
                    for row in axes.tolist()
                ],
            )
            for each in self._forms.equations:
                found.meet(each)
            least = fmpq(*(excess - abs(self.worst - excess) / 2).as_integer_ratio())
            if found.number(self._forms.excess) > least and all(
                found.number(each) >= 0 for each in self._forms.inequalities
            ):
                yield found

    @property
    def _is_level_free(self) -> Array:
        """Ones for the functions' values, if a constant may be added to them all."""
        atoms = {each.value.lone_atom for own in self._forms.classes.values() for each in own.data.values()}
        shift = np.array([float(each in atoms) for each in self._numbers])
        rows = np.array([self._excess, *self._inequalities, *self._equations])[:, len(self._cone) : -1]
        return shift if np.allclose(rows @ shift, 0) else np.zeros(len(shift))
