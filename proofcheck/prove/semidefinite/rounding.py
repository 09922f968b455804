"""From a solution in floats to an exact one. A tight bound leaves no room to round, so its program is first reduced."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from ...meter import Meter
from ..logic.polynomials import Poly, Rational, total
from .program import Block, Centre, Program
from .solver import Array, independent_columns

_ROUNDS = 7
_NO_ROOM, _FALSE = 3e-7, -1e-5  # margins
_GRIDS = (1, 2, 4, 12, 60, 1000, 10**5, 10**7, 10**9)
_FEW = 100  # weights, which may all be simple fractions
_TOLERANCES = (1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 4e-3)
_MOST_DENOMINATOR = 600


class Solution(NamedTuple):
    squares: list[tuple[Block, Rational, Poly]]  # each stands for the block's factor * the number * the square
    free: list[Rational]


def solved(blocks: Sequence[Block], free: Sequence[Poly], meter: Meter) -> Solution | None:
    program = Program(blocks, free, meter)
    centre = program.centre()
    for _ in range(_ROUNDS):
        if centre is None or centre.margin < _FALSE:
            return None
        if found := _rounded(program, centre):
            return found
        if centre.margin > _NO_ROOM:
            return None
        for face in _faces(program, centre):
            smaller = Program(face, free, meter)
            if (inside := smaller.centre()) and inside.margin > _FALSE:
                program, centre = smaller, inside
                break
        else:
            return None
    return None


def _rounded(program: Program, centre: Centre) -> Solution | None:
    """The weights are rounded, as coarsely as they bear, and the equations give the rest."""
    matrix, values = program.matrix, centre.values
    sizes = [0.05, *(20 if len(each.basis) > 1 else 1 for each in program.blocks)]
    solved_for = independent_columns(matrix * np.repeat(sizes, np.diff([0, *program.starts])))
    others = sorted(set(range(len(values))) - set(solved_for))
    if len(solved_for) < len(matrix):
        return None
    inverse, target = np.linalg.inv(matrix[:, solved_for]), np.eye(len(matrix))[-1]
    for fractions in _roundings(values[others], centre.margin > _NO_ROOM):
        program.meter.spend(15 * len(values))
        near = np.zeros(len(values))
        near[others] = list(map(float, fractions))
        near[solved_for] = inverse @ (target - matrix @ near)
        if all(np.linalg.eigvalsh(program.square(k, near))[0] > -1e-11 for k in range(len(program.blocks))) and (
            found := _exact(program, dict(zip(others, map(_rational, fractions), strict=True)), solved_for)
        ):
            return found
    return None


def _roundings(values: Array, has_room: bool) -> Iterator[list[Fraction]]:
    if has_room:
        yield from ([Fraction(round(each * grid), grid) for each in values.tolist()] for grid in _GRIDS)
    elif len(values) <= _FEW:
        yield from ([_simplest(each, tolerance) for each in values.tolist()] for tolerance in _TOLERANCES[-2::-2])


def _rational(value: Fraction) -> Rational:
    return fmpq(value.numerator, value.denominator)


def _exact(program: Program, known: dict[int, Rational], unknown: list[int]) -> Solution | None:
    columns, size = program.columns, len(unknown)
    program.meter.spend(size**2 + size**3 / 200)
    rows = {program.monomials[row]: k for k, row in enumerate(program.rows)}
    matrix, target = fmpq_mat(size, size), fmpq_mat(size, 1)
    for k, column in enumerate(unknown):
        matrix[size - 1, k] = int(program.traces[column])
        for monomial in columns[column].terms.keys() & rows.keys():
            matrix[rows[monomial], k] = columns[column].terms[monomial]
    rest = total(columns[column].scaled(value) for column, value in known.items() if value)
    for monomial in rest.terms.keys() & rows.keys():
        target[rows[monomial], 0] = -rest.terms[monomial]
    target[size - 1, 0] = 1 - sum((value for column, value in known.items() if program.traces[column]), fmpq(0))
    try:
        found = known | dict(zip(unknown, matrix.solve(target).entries(), strict=True))
    except ZeroDivisionError:
        return None
    if rest + total(columns[column].scaled(found[column]) for column in unknown):
        return None
    values, squares = np.array([found[k] for k in range(len(columns))], dtype=object), []
    for k, block in enumerate(program.blocks):
        if (own := _squares(program.square(k, values), block.basis)) is None:
            return None
        squares += [(block, *each) for each in own]
    return Solution(squares, list(values[: len(program.free)]))


def _squares(matrix: Any, basis: Sequence[Poly]) -> list[tuple[Rational, Poly]] | None:
    """By completing the square. None if the matrix is not semidefinite."""
    found = []
    for k in range(len(basis)):
        pivot, row = matrix[k, k], matrix[k].copy()
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot > 0:
            found.append((pivot, total(each.scaled(weight / pivot) for each, weight in zip(basis, row, strict=True))))
            matrix = matrix - np.outer(row, row / pivot)
    return found


def _faces(program: Program, centre: Centre) -> Iterator[list[Block]]:
    """Each S vanishes on the range of its dual matrix. That range is guessed in small fractions, and left out."""
    count, tried = range(len(program.blocks)), [program.blocks]
    spectra = [np.linalg.eigh(program.square(k, centre.duals) - program.square(k, centre.values)) for k in count]
    top = max(values[-1] for values, _ in spectra)
    for least in (1e-7 * top, 1e-3 * top):
        kernels = [vectors[:, values > least].T for values, vectors in spectra]
        faces = [[_without(*pair, each) for pair in zip(program.blocks, kernels, strict=True)] for each in _TOLERANCES]
        for face in sorted(faces, key=lambda blocks: sum(len(each.basis) for each in blocks)):
            if (face := [each for each in face if each.basis]) not in tried:
                tried.append(face)
                yield face


def _without(block: Block, kernel: Array, tolerance: float) -> Block:
    """The block as it is, unless the kernel is so near to a rational one that this is no chance."""
    if len(kernel) in (0, len(block.basis)):
        return replace(block, basis=()) if len(kernel) else block
    pivots = independent_columns(kernel)
    others = [k for k in range(len(block.basis)) if k not in pivots]
    if (rows := _fractions(np.linalg.solve(kernel[:, pivots], kernel[:, others]).T, tolerance)) is None:
        return block
    parts = (total(block.basis[j].scaled(_rational(e)) for j, e in zip(pivots, row, strict=True)) for row in rows)
    return replace(block, basis=tuple(block.basis[k] - part for k, part in zip(others, parts, strict=True)))


def _fractions(matrix: Any, tolerance: float) -> list[list[Fraction]] | None:
    """With one denominator, which each further entry makes surer, or else each with its own."""
    values = np.unique(np.abs(matrix[np.abs(matrix - np.round(matrix)) > tolerance]))
    count = 1 + int(np.sum(np.diff(values) > 2 * tolerance))
    denominators = np.arange(1, _MOST_DENOMINATOR)
    multiples = np.outer(denominators, values[:_FEW])
    fits = np.all(np.abs(multiples - np.round(multiples)) <= tolerance * denominators[:, None], axis=1)
    for q in denominators[fits][:1].tolist():
        if q * min(1, 2 * tolerance * q) ** count < 0.3:
            return [[Fraction(round(each * q), q) for each in row] for row in matrix.tolist()]
    rows = [[_simplest(each, tolerance) for each in row] for row in matrix.tolist()]
    return rows if all(each.denominator**2 * tolerance < 0.1 for row in rows for each in row) else None


def _simplest(value: float, tolerance: float) -> Fraction:
    """The first convergent of its continued fraction that is near enough."""
    (p, q), (before, under), rest = (1, 0), (0, 1), value
    while True:
        whole = round(rest)
        (p, q), (before, under) = (whole * p + before, whole * q + under), (p, q)
        if abs(p / q - value) <= tolerance or rest == whole:
            return Fraction(p, q)
        rest = 1 / (rest - whole)
