"""Determinants, inverses and functions of matrices, exactly or in balls.

The distinct eigenvalues of a rational matrix come from the factors of its characteristic polynomial, so a repeated
one is known to be repeated. A matrix of balls is compared with its midpoint M. If they differ by E, each eigenvalue
moves by at most frobenius(E) (Weyl), and f of the matrix by at most that times a Lipschitz constant of f.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from flint import acb_poly, arb, ctx, fmpq, fmpq_mat, fmpq_poly

from ..core.arithmetic import coordinates, each_of, paired
from ..core.ops.matrices import product, transposed
from .numbers import ONE, ZERO, Ball, Real, Reals, Undecided, Undefined, enclose, is_uncertain

Matrix = tuple[tuple[Real, ...], ...]
OfReals = Callable[[Reals, Real], Real]

_LONGEST_EXPONENT_BITS = 64


def _identity(size: int) -> Matrix:
    return tuple(tuple(ONE if i == j else ZERO for j in range(size)) for i in range(size))


def _pivot(reals: Reals, column: list[Real]) -> int | None:
    """The place of an entry that is not 0, or None if all are."""
    is_unclear = False
    for place, entry in enumerate(column):
        try:
            if reals.sign(entry):
                return place
        except Undecided:
            is_unclear = True
    if is_unclear:
        raise Undecided
    return None


def eliminated(reals: Reals, matrix: Matrix) -> tuple[Real, Matrix | None]:
    """The determinant, and the inverse if there is one."""
    size, determinant = len(matrix), ONE
    rows = [(*row, *unit) for row, unit in zip(matrix, _identity(size), strict=True)]
    for k in range(size):
        if (below := _pivot(reals, [row[k] for row in rows[k:]])) is None:
            return ZERO, None
        rows[k], rows[k + below] = rows[k + below], rows[k]
        determinant = reals.mul(determinant, reals.neg(rows[k][k]) if below else rows[k][k])
        lead = paired(reals.mul, reals.reciprocal(rows[k][k]), rows[k])
        rows = [
            lead if i == k else paired(reals.sub, row, paired(reals.mul, row[k], lead)) for i, row in enumerate(rows)
        ]
    return determinant, tuple(row[size:] for row in rows)


def inverse(reals: Reals, matrix: Matrix) -> Matrix:
    if (found := eliminated(reals, matrix)[1]) is None:
        raise Undefined("the inverse of a singular matrix")
    return found


def _is_diagonal(matrix: Matrix) -> bool:
    others = (each for i, row in enumerate(matrix) for j, each in enumerate(row) if i != j)
    return all(isinstance(each, fmpq) and each == 0 for each in others)


def _midpoint(matrix: Matrix) -> tuple[Matrix, arb | None]:
    """Of a symmetric matrix, with a bound on the distance in the Frobenius norm unless it is exact."""
    if is_uncertain(matrix):
        raise Undecided
    if not (radii := [each.enclosure.rad() for each in coordinates(matrix) if isinstance(each, Ball)]):
        return matrix, None

    def middle(x: Real) -> fmpq:
        mantissa, exponent = x.enclosure.mid().man_exp() if isinstance(x, Ball) else (x, 0)
        if abs(exponent) > 8 * ctx.prec:
            raise Undecided
        return mantissa * fmpq(2) ** int(exponent)

    return _mirrored(each_of(middle, matrix)), (max(radii) * len(matrix)).upper()


def _mirrored(matrix: Matrix) -> Matrix:
    return tuple(tuple(matrix[min(i, j)][max(i, j)] for j in range(len(matrix))) for i in range(len(matrix)))


def _roots(polynomial: fmpq_poly) -> list[arb]:
    """Which are all real and simple, in rising order. Parting a close pair can take any time, so there is a limit."""
    *_, second, first, leading = polynomial.coeffs()
    size = arb((first / leading) ** 2 - 2 * second / leading).sqrt()  # of the vector of roots
    try:
        found = acb_poly(polynomial.numer().coeffs()).roots(tol=size * arb(2) ** -ctx.prec, maxprec=4 * ctx.prec)
    except ValueError:
        raise Undecided from None
    return sorted((each.real for each in found), key=lambda each: each.mid())


def _spectrum(reals: Reals, exact: Matrix) -> list[tuple[Real, int]]:
    """The distinct eigenvalues of a symmetric matrix of rationals, with their multiplicities."""
    found = []
    for factor, times in fmpq_mat([list(row) for row in exact]).charpoly().factor()[1]:
        *lower, leading = factor.coeffs()
        centre = -lower[-1] / leading / len(lower)
        if len(lower) == 1:
            roots = [centre]
        elif len(lower) == 2:
            spread = reals.sqrt(centre**2 - lower[0] / leading)
            roots = [reals.sub(centre, spread), reals.add(centre, spread)]
        else:
            roots = [reals.named(each, ("eigenvalue", str(factor), k)) for k, each in enumerate(_roots(factor))]
        found += [(root, int(times)) for root in roots]
    return found


def eigenvalues(reals: Reals, matrix: Matrix) -> tuple[Real, ...]:
    """Of a symmetric matrix."""
    if _is_diagonal(matrix):
        return tuple(row[k] for k, row in enumerate(matrix))
    exact, distance = _midpoint(matrix)
    values = tuple(value for value, times in _spectrum(reals, exact) for _ in range(times))
    return values if distance is None else tuple(Ball(enclose(each) + arb(0, distance)) for each in values)


def singular_values(reals: Reals, matrix: Matrix) -> tuple[Real, ...]:
    def root(square: Real) -> Real:
        if isinstance(square, Ball) and not square.enclosure > 0:
            return Ball(arb(0).union(abs(square.enclosure).upper().sqrt()))
        return reals.sqrt(square)

    wide = matrix if len(matrix) <= len(matrix[0]) else transposed(matrix)
    return tuple(map(root, eigenvalues(reals, product(reals, wide, transposed(wide)))))


def _interpolated(reals: Reals, exact: Matrix, function: OfReals) -> Matrix:
    """By Lagrange's polynomial through the distinct eigenvalues."""
    values, unit = [value for value, _ in _spectrum(reals, exact)], _identity(len(exact))
    shifted = [paired(reals.sub, exact, paired(reals.mul, value, unit)) for value in values]
    parts = []
    for k, value in enumerate(values):
        weight, projection = function(reals, value), unit
        for j in (j for j in range(len(values)) if j != k):
            weight, projection = reals.div(weight, reals.sub(value, values[j])), product(reals, projection, shifted[j])
        parts.append(paired(reals.mul, weight, projection))
    return _mirrored(reduce(partial(paired, reals.add), parts))


def of_eigenvalues(reals: Reals, matrix: Matrix, function: OfReals, slope: Callable[[arb], arb]) -> Matrix:
    """Of a symmetric matrix. Between two eigenvalues, the size of the function's slope is largest at an end."""
    if _is_diagonal(matrix):
        return tuple(
            tuple(function(reals, x) if i == j else ZERO for j, x in enumerate(row)) for i, row in enumerate(matrix)
        )
    exact, distance = _midpoint(matrix)
    if distance is None:
        return _interpolated(reals, exact, function)
    values = eigenvalues(reals, matrix)
    for each in values:
        function(reals, each)
    steepest = sum((abs(slope(enclose(each))) for each in values), arb(0))
    if not steepest.is_finite():
        raise Undecided
    # The midpoint's eigenvalues may be as close together as its last digits.
    with ctx.workprec(ctx.prec * (len(matrix) + 1)):
        middle = _interpolated(Reals(ctx.prec, ties=False), exact, function)
    error = arb(0, (steepest * distance).upper())
    return _mirrored(each_of(lambda x: Ball(enclose(x) + error), middle))


def power(reals: Reals, matrix: Matrix, exponent: Real, is_symmetric: Callable[[], Any]) -> Matrix:
    whole = reals.integer(exponent)
    if (whole is None or whole < 0) and not is_symmetric():
        raise Undefined("a function of a matrix that is not symmetric")
    if whole is None:
        p = enclose(exponent)
        return of_eigenvalues(reals, matrix, lambda own, x: own.power(x, exponent), lambda x: p * x ** (p - 1))
    if whole.bit_length() > _LONGEST_EXPONENT_BITS:
        raise Undecided
    base, result = matrix if whole >= 0 else inverse(reals, matrix), _identity(len(matrix))
    for bit in f"{abs(whole):b}":
        result = product(reals, result, result)
        result = product(reals, result, base) if bit == "1" else result
    return result
