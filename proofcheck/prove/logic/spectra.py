"""The normal forms of determinants, inverses, eigenvalues and functions of a matrix.

`eig_max(M)` is the largest inner(x, M @ x) for a unit vector x, whether or not M is symmetric, and `eig_min(M)` is
-eig_max(-M). `inv` is the pseudo-inverse. So for a diagonal matrix each is its rule for numbers, with 1/0 = 0.
"""

from __future__ import annotations

from collections.abc import Callable

from ...core.ops.arrays import at
from ...core.ops.matrices import det, eye, inv
from ...core.ops.piecewise import Abs
from ...core.ops.powers import exp, log
from ...core.ops.spectra import eig_max, mpow
from ...core.terms import ONE, Term
from .algebra import Algebra
from .entries import ranged
from .polynomials import NIL, UNIT, Poly, total
from .products import diagonal, is_symmetric, product, transposed

OfNumbers = Callable[[Term], Term]

_LONGEST_PRODUCT = 6


class _Square:
    """An operation's first operand, in normal form. It may be 0, so its size is taken from the term."""

    def __init__(self, algebra: Algebra, term: Term) -> None:
        self._algebra, self.poly = algebra, algebra.normal(term.parts[0])
        self.size = algebra.theory.shape(term.parts[0])[0]
        self.unit = algebra.normal(eye(self.size))
        self._weights = {
            algebra.atoms[atom]: weight for ((atom, _),), weight in self.poly.grouped(algebra.is_vector).items()
        }
        units = {each: weight for each, weight in self._weights.items() if each.op == "eye"}
        self.shift = total(units.values())
        self.rest = self.poly - total(weight * algebra.atom(each) for each, weight in units.items())
        self.is_scalar = all(each.op == "eye" for each in self._weights)
        self.is_diagonal = all(each.op in ("eye", "diag") for each in self._weights)

    def over_diagonal(self, op: str, function: OfNumbers, *beside: Term) -> Poly:
        written = self._algebra.term(self.poly)
        return ranged(self._algebra, op, self.size, lambda i: function(at(written, i, i)), written, *beside)

    def mapped(self, function: OfNumbers, *beside: Term) -> Poly:
        """For a diagonal one."""
        algebra = self._algebra
        if self.is_scalar:
            return algebra.product(algebra.normal(function(algebra.term(self.shift))), self.unit)
        return diagonal(algebra, self.over_diagonal("Vector", function, *beside))


def _factored(algebra: Algebra, array: Poly) -> tuple[Poly, Poly]:
    """A number and an array whose product it is. The array is the same for all multiples."""
    content, factors = algebra.factors(array)
    (own,) = [each for each, _ in factors if any(map(algebra.is_vector, each.degrees))]
    return algebra.product(*(algebra.raised(each, n) for each, n in factors if each != own)).scaled(content), own


def largest(algebra: Algebra, term: Term) -> Poly:
    square = _Square(algebra, term)
    if square.is_scalar:
        return square.shift
    if square.is_diagonal:
        return square.over_diagonal("MaxOver", lambda x: x)
    rest = square.rest
    factor, matrix = _factored(algebra, rest)
    if not (sign := algebra.sign(factor, strict=False)):
        return algebra.atom(eig_max(algebra.term(rest))) + square.shift
    return algebra.product(factor.scaled(sign), algebra.atom(eig_max(algebra.term(matrix.scaled(sign))))) + square.shift


def determinant(algebra: Algebra, term: Term) -> Poly:
    square = _Square(algebra, term)
    if square.is_scalar:
        return algebra.normal(algebra.term(square.shift) ** square.size)
    if square.is_diagonal:
        return square.over_diagonal("Product", lambda x: x)
    return algebra.rewritten(det(algebra.term(_either_way(algebra, square.poly))))


def _either_way(algebra: Algebra, matrix: Poly) -> Poly:
    """It or its transpose, and the same for both."""
    return min(matrix, transposed(algebra, matrix), key=lambda each: sorted(each.terms.items()))


def inverse(algebra: Algebra, term: Term) -> Poly:
    square = _Square(algebra, term)
    if square.is_diagonal:
        return square.mapped(lambda x: ONE / x)
    factor, matrix = _factored(algebra, square.poly) if len(square.poly.terms) == 1 else (UNIT, square.poly)
    own = algebra.term(matrix)
    value = algebra.normal(own.parts[0]) if own.op == "inv" else algebra.rewritten(inv(own))
    return algebra.product(algebra.inverse(factor), value)


def power(algebra: Algebra, term: Term) -> Poly:
    square, exponent = _Square(algebra, term), algebra.normal(term.parts[1])
    base, p, value = algebra.term(square.poly), algebra.term(exponent), exponent.constant
    if square.is_diagonal:
        return square.mapped(lambda x: x**p, p)
    if (
        value is not None
        and value.q == 1
        and abs(value) <= _LONGEST_PRODUCT
        and (value >= 0 or is_symmetric(algebra, square.poly))
    ):
        factor = square.poly if value >= 0 else algebra.normal(inv(base))
        return product(algebra, square.unit, *[factor] * abs(int(value)))
    if (
        algebra.is_integer(exponent)
        and 0 < (algebra.beyond_anchor(exponent) or 0) <= _LONGEST_PRODUCT
        and algebra.is_so(exponent, ">")
    ):
        return product(algebra, square.poly, algebra.normal(mpow(base, p - 1)))
    return algebra.atom(mpow(base, p))


def function(algebra: Algebra, term: Term) -> Poly:
    """expm or logm."""
    square = _Square(algebra, term)
    if square.is_diagonal:
        return square.mapped(exp if term.op == "expm" else log)
    return algebra.atom(term.with_parts(algebra.term(square.poly)))


def homogeneous(algebra: Algebra, term: Term) -> Poly:
    """A norm, whose last operand is the array."""
    array = algebra.normal(term.parts[-1])
    if not array:
        return NIL
    if term.op in ("opnorm", "nuclear"):
        if all(algebra.atoms[each].op in ("eye", "diag") for each in array.degrees if algebra.is_vector(each)):
            return _Square(algebra, term).over_diagonal("MaxOver" if term.op == "opnorm" else "Sum", Abs)
        array = min(
            array, transposed(algebra, array), key=lambda each: sorted(_factored(algebra, each)[1].terms.items())
        )
    factor, own = _factored(algebra, array)
    size = algebra.atom(term.with_parts(*term.parts[:-1], algebra.term(own)))
    return algebra.product(algebra.normal(Abs(algebra.term(factor))), size)


def polar_factor(algebra: Algebra, term: Term) -> Poly:
    matrix = algebra.normal(term.parts[0])
    return algebra.atom(term.with_parts(algebra.term(matrix))) if matrix else NIL
