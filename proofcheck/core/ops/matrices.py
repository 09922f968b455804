"""Products, transposes, traces, determinants and inverses."""

from __future__ import annotations

from functools import partial
from typing import Any

from ...errors import IllTyped
from ..arithmetic import Arithmetic
from ..laws import A, B, always, axiom, on_demand, u, v
from ..operations import Form, Latex, Requirement, Visibility, macro, special
from ..terms import ONE, ZERO, Term
from ..types import Type
from .arrays import at, columns, dim, matrix_of, over
from .logic import Eq, If, Ne
from .norms import inner, inner_product, length
from .powers import sqrt

__all__ = ["det", "diag", "eye", "frobenius", "inv", "outer", "trace", "transpose"]

_M, _V = Type.MATRIX, Type.VECTOR
# The prover has normal forms for these, and turns to their entries only where a goal has some.
_by_entries = partial(macro, is_atomic=True)


def _product_type(left: Term, right: Term) -> Type:
    for each in (left, right):
        if each.type is not Type.UNKNOWN and not each.type.is_array:
            hint = 'a number multiplies with *; declare a matrix as "matrix" or "symmetric"'
            raise IllTyped("@ multiplies matrices and vectors, not numbers", hint, term=each)
    return Type.UNKNOWN if Type.UNKNOWN in (left.type, right.type) else _M if left.type == right.type else _V


def _product(x: Term, y: Term) -> Term:
    def entry(row: tuple[Term, ...], column: tuple[Term, ...]) -> Term:
        return over("Sum", dim(y), lambda k: at(x, *row, k) * at(y, k, *column), x, y, *row, *column)

    if x.type == y.type:
        return matrix_of(dim(x), columns(y), lambda i, j: entry((i,), (j,)), x, y)
    if x.type == _M:
        return over("Vector", dim(x), lambda i: entry((i,), ()), x, y)
    return over("Vector", columns(y), lambda j: entry((), (j,)), x, y)


def product(arithmetic: Arithmetic, x: Any, y: Any) -> Any:
    if not isinstance(y[0], tuple):
        return tuple(inner_product(arithmetic, row, y) for row in x)
    turned = transposed(y)
    return (
        tuple(product(arithmetic, turned, row) for row in x)
        if isinstance(x[0], tuple)
        else product(arithmetic, turned, x)
    )


def transposed(x: Any) -> Any:
    return tuple(zip(*x, strict=True))


_by_entries(
    "@", (Type.UNKNOWN, Type.UNKNOWN), _product_type, visibility=Visibility.HIDDEN, sizes="mn,nk->mk|mn,n->m|m,mn->n",
    resolve=lambda x, y: inner(x, y) if _V in (x.type, y.type) and {x.type, y.type} <= {_V, Type.ZERO} else None,
    definition=_product, value=product,
)  # fmt: skip
transpose = _by_entries(
    "transpose", (_M,), _M, latex=Latex(r"#(1)^{\top}"), sizes="mn->nm", mpmath="({0}).T",
    definition=lambda a: matrix_of(columns(a), dim(a), lambda i, j: at(a, j, i), a), value=lambda _, a: transposed(a),
)  # fmt: skip
outer = _by_entries(
    "outer", (_V, _V), _M, latex=Latex(r"#(1) #(2)^{\top}", binds="open"), sizes="m,n->mn", mpmath="(({0}) * ({1}).T)",
    definition=lambda x, y: matrix_of(dim(x), dim(y), lambda i, j: at(x, i) * at(y, j), x, y),
    value=lambda arithmetic, x, y: tuple(tuple(arithmetic.mul(one, other) for other in y) for one in x),
)  # fmt: skip
eye = _by_entries(
    "eye", (Type.REAL,), _M, latex=Latex("I_{#1}", binds="atom"), sizes="->00", mpmath="mp.eye(len(span(1, {0})))",
    definition=lambda size: matrix_of(size, size, lambda i, j: If(Eq(i, j), ONE, ZERO)),
)  # fmt: skip
diag = _by_entries(
    "diag", (_V,), _M, spellings="diag Diag", sizes="n->nn", mpmath="mp.diag(list({0}))",
    definition=lambda x: matrix_of(dim(x), dim(x), lambda i, j: If(Eq(i, j), at(x, i), ZERO), x),
)  # fmt: skip
trace = _by_entries(
    "trace", (_M,), Type.REAL, latex=Latex(r"\operatorname{tr}"), spellings="tr Tr trace Trace", sizes="nn->",
    definition=lambda a: over("Sum", dim(a), lambda i: at(a, i, i), a), mpmath="trace({0})",
)  # fmt: skip
frobenius = _by_entries(
    "frobenius", (_M,), Type.REAL, latex=Latex(r"\left\| #1 \right\|_F", binds="atom"), sizes="mn->",
    definition=lambda a: sqrt(inner(a, a)), value=length, mpmath="norm({0})",
)  # fmt: skip
det = special(
    Form.ARRAY, "det", (_M,), Type.REAL, latex=Latex(r"\det"), spellings="det", sizes="nn->", mpmath="mp.det({0})"
)
inv = special(
    Form.ARRAY, "inv", (_M,), _M, latex=Latex("#(1)^{-1}"), sizes="nn->nn", mpmath="mp.inverse({0})",
    domain=lambda a: [Requirement(Ne(det(a), ZERO), "the inverse of a singular matrix")],
)  # fmt: skip
symmetric = special(
    Form.ARRAY,
    "symmetric",
    (_M,),
    Type.BOOL,
    visibility=Visibility.HIDDEN,
    sizes="nn->",
    mpmath="is_symmetric(lambda: {0})",
)
# A matrix as the vector of its entries, so that all laws of vectors apply. It keeps the matrix's shape.
stacked = macro(
    "stacked", (_M,), _V, visibility=Visibility.HIDDEN, is_atomic=True, sizes="mn->mn",
    definition=lambda a: a, value=lambda _, a: a,
)  # fmt: skip

_PIVOT = 1 + inner(v, inv(A) @ u)
axiom("determinant-lemma", [Ne(det(A), 0)], Eq(det(A + outer(u, v)), det(A) * _PIVOT))
axiom(
    "sherman-morrison",
    [Ne(det(A), 0), Ne(_PIVOT, 0)],
    Eq(inv(A + outer(u, v)), inv(A) - outer(inv(A) @ u, v @ inv(A)) / _PIVOT),
)
axiom("unique-inverse", [Eq(A @ B, eye(dim(A)))], Eq(inv(A), B) & Ne(det(A), 0))
axiom("inverse-determinant", [Ne(det(A), 0)], Eq(det(inv(A)) * det(A), 1), always(det(inv(A))))
axiom("product-of-determinants", [], Eq(det(A @ B), det(A) * det(B)), on_demand(det(A), det(B)))
