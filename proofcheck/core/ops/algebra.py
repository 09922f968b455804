"""Sums, products, quotients and powers. `a - b` is `+` of `a` and `neg` of `b`."""

from fractions import Fraction
from functools import partial, reduce
from typing import Any

from ...errors import IllTyped
from ..arithmetic import Arithmetic, each_of, paired
from ..laws import lemma, n, x, y
from ..linear import constant, folded
from ..operations import Latex, Partial, Requirement, Visibility, common_type, primitive, whole_if_all
from ..terms import ONE, ZERO, Apply, Number, Term
from ..types import Type
from .logic import Ne

__all__ = ["pi"]

_operator = partial(primitive, visibility=Visibility.HIDDEN)


def _sum_type(*addends: Term) -> Type:
    types = {each.type for each in addends}
    if Type.MATRIX not in types and (open := types & {Type.VECTOR, Type.UNKNOWN}):
        return Type.VECTOR if Type.VECTOR in open else Type.UNKNOWN
    return common_type(*addends)


def _product_type(left: Term, right: Term) -> Type:
    types = (left.type, right.type)
    if left.type.is_array and right.type.is_array and Type.MATRIX in types:
        problem = "this is ambiguous: it may mean the matrix product, or the product of each pair of entries"
        raise IllTyped(problem, "write A @ B, or Matrix(A[i, j]*B[i, j], (i, 1, m), (j, 1, n))")
    if left.type.is_array or right.type.is_array:
        return left.type if left.type.is_array else right.type
    return next(each for each in (Type.UNKNOWN, Type.ZERO, Type.REAL, Type.INT) if each in types)


def _quotient_type(x: Term, y: Term) -> Type:
    if y.type == Type.MATRIX or (y.type.is_array and x.type == Type.MATRIX):
        raise IllTyped("only a number divides a matrix, and no matrix divides", "write inv(A) @ B or B @ inv(A)")
    if y.type in (Type.VECTOR, Type.UNKNOWN) and not x.type.is_array:
        return y.type
    return Type.REAL if x.type is Type.INT else x.type


def _refuse_matrices(*operands: Term) -> None:
    if operands[0].type == Type.MATRIX:
        problem = "this is ambiguous: it may mean a power of the matrix, or of each entry"
        raise IllTyped(problem, "write mpow(A, p), inv(A), or Matrix(A[i, j]**p, (i, 1, m), (j, 1, n))")


def _times(seed: Term, other: Term) -> Term:
    return Apply("inner", seed, other) if seed.type.is_array and other.type.is_array else seed * other


def _quotient(arithmetic: Arithmetic, x: Any, y: Any) -> Any:
    if isinstance(x, tuple):
        return paired(arithmetic.mul, x, arithmetic.div(arithmetic.number(Fraction(1)), y))
    return arithmetic.div(x, y)


def _is_natural(term: Term) -> bool:
    return isinstance(term, Number) and term.value >= 0 and term.value.denominator == 1


def _power_domain(base: Term, exponent: Term) -> list[Requirement]:
    """As far as a constant exponent shows it."""
    power = constant(exponent) or Fraction(0)
    needs = [Requirement(Ne(base, ZERO), "a division by zero")] if power < 0 else []
    if power.denominator != 1:
        needs.append(Requirement(base >= ZERO, "a fractional power of a negative number"))
    return needs


def _power_derivative(seed: Term, base: Term, exponent: Term) -> list[Partial]:
    is_polynomial = _is_natural(exponent) and exponent != ZERO
    return [
        Partial(seed * exponent * base ** folded(exponent - ONE), None if is_polynomial else base > ZERO),
        Partial(seed * base**exponent * Apply("log", base), base > ZERO),
    ]


_operator(
    "+", (Type.VALUE,), _sum_type, repeats=True,
    value=lambda arithmetic, *addends: reduce(partial(paired, arithmetic.add), addends),
    derivative=lambda seed, *addends: [Partial(seed) for _ in addends],
)  # fmt: skip
_operator(
    "neg", (Type.VALUE,), common_type,
    value=lambda arithmetic, x: each_of(arithmetic.neg, x),
    derivative=lambda seed, x: [Partial(-seed)],
)  # fmt: skip
_operator(
    "*", (Type.VALUE, Type.VALUE), _product_type,
    value=lambda arithmetic, x, y: paired(arithmetic.mul, x, y),
    derivative=lambda seed, x, y: [Partial(_times(seed, y)), Partial(_times(seed, x))],
)  # fmt: skip
_operator(
    "/", (Type.VALUE, Type.VALUE), _quotient_type,
    domain=lambda _, y: [Requirement(Ne(y, ZERO), "a division by zero")],
    value=_quotient,
    derivative=lambda seed, x, y: [Partial(seed / y), Partial(_times(seed, -x / y**2), Ne(y, ZERO))],
)  # fmt: skip
_operator(
    "**", (Type.REAL, Type.REAL), lambda x, y: whole_if_all(x) if _is_natural(y) else Type.REAL,
    domain=_power_domain, resolve=_refuse_matrices,
    value=lambda arithmetic, x, y: arithmetic.power(x, y),
    derivative=_power_derivative,
    is_transcendental=True,
)  # fmt: skip
pi = primitive(
    "pi", (), Type.REAL, visibility=Visibility.RESERVED, latex=Latex(r"\pi", binds="atom"),
    value=lambda arithmetic: arithmetic.pi(), mpmath="(+mp.pi)",
)()  # fmt: skip

lemma("product", [x >= 0, y >= 0], x * y >= 0)
lemma("strict-product", [x > 0, y > 0], x * y > 0)
lemma("cancel", [x > 0, x * y >= 0], y >= 0)
lemma("strict-cancel", [x > 0, x * y > 0], y > 0)
lemma("square", [], x**2 >= 0)
lemma("squaring", [y >= 0, x**2 <= y**2], x <= y)
lemma("strict-squaring", [y >= 0, x**2 < y**2], x < y)
lemma("integer-gap", [], (n <= 0) | (n >= 1))
