"""The p-norms, and any norm with its dual."""

from __future__ import annotations

from ..laws import N, a, always, as_written, axiom, b, hi, k, lo, on_demand, r, u, v, x
from ..linear import constant
from ..operations import Form, Latex, Requirement, Visibility, macro, special
from ..terms import ONE, Apply, Term
from ..types import Type
from .arrays import at, dim, over
from .binders import ForAll, MaxOver, Sum
from .logic import Eq
from .norms import inner, norm
from .piecewise import Abs
from .powers import log, sqrt

__all__ = ["dual", "oo"]

_AS_NORM = {"visibility": Visibility.HIDDEN, "word": "norm", "latex": Latex(r"\left\| #1 \right\|_{#2}", binds="atom")}

oo = special(
    Form.OPAQUE,
    "oo",
    (),
    Type.INFINITY,
    visibility=Visibility.HIDDEN,
    latex=Latex(r"\infty", binds="atom"),
    mpmath="inf",
)()


def _p_norm(v: Term, p: Term) -> Term:
    if constant(p) == 2 and not p.free:
        return norm(v)
    if p == ONE:
        return over(Sum.name, dim(v), lambda i: Abs(at(v, i)), v)
    return over(Sum.name, dim(v), lambda i: Abs(at(v, i)) ** p, v, p) ** (1 / p)


def _other_norm(*operands: Term) -> Term | None:
    op = {Type.INFINITY: "max_norm", Type.MATRIX: "weighted_norm"}.get(operands[-1].type)
    return None if op is None else Apply(op, *operands)


p_norm = macro(
    "p_norm", (Type.VECTOR, Type.REAL), Type.REAL, sizes="n,->", resolve=_other_norm, **_AS_NORM,
    domain=lambda _, p: [] if p == ONE else [Requirement(p >= ONE, "a p-norm with p below 1")],
    definition=_p_norm, mpmath="p_norm({all})",
)  # fmt: skip
max_norm = macro(
    "max_norm", (Type.VECTOR, Type.INFINITY), Type.REAL, sizes="n,->", **_AS_NORM,
    definition=lambda v, _: over(MaxOver.name, dim(v), lambda i: Abs(at(v, i)), v), mpmath="norm({0}, inf)",
)  # fmt: skip

_P, _LARGEST, _D = p_norm(u, r), max_norm(u, oo), dim(u)
_FOR_P, _FOR_LARGEST = as_written(_P), as_written(_LARGEST)
axiom("p-norm-and-maximum", [r >= 1], (_LARGEST <= _P) & (_D ** (1 / r) * _LARGEST >= _P), _FOR_P)
axiom("norm-and-maximum", [], (norm(u) >= _LARGEST) & (norm(u) <= sqrt(_D) * _LARGEST), _FOR_LARGEST)
_TWO = as_written(_P, p_norm(u, x)), as_written(p_norm(u, x), _P), as_written(_P, x=2), as_written(p_norm(u, x), r=2)
_HIGHER = p_norm(u, x)
axiom("p-norms", [r >= 1, r <= x], (_HIGHER <= _P) & (_D ** (1 / r - 1 / x) * _HIGHER >= _P), *_TWO)
axiom(
    "hoelder",
    [r > 1, Eq(r * x, r + x)],
    Abs(inner(u, v)) <= _P * p_norm(v, x),
    as_written(_P, p_norm(v, x)),
)
_DUALS = as_written(p_norm(v, 1), _LARGEST), as_written(_LARGEST, p_norm(v, 1))
axiom("hoelder-for-the-maximum", [], Abs(inner(u, v)) <= _LARGEST * p_norm(v, 1), *_DUALS)
axiom("minkowski", [r >= 1], p_norm(u + v, r) <= _P + p_norm(v, r))
axiom("triangle-for-the-maximum", [], max_norm(u + v, oo) <= _LARGEST + max_norm(v, oo))

_K = (k, lo, hi)
axiom(
    "pinsker",
    [ForAll((a[k] > 0) & (b[k] > 0), _K), Eq(Sum(a[k], _K), 1), Eq(Sum(b[k], _K), 1)],
    Sum(a[k] * log(a[k] / b[k]), _K) * 2 >= Sum(Abs(a[k] - b[k]), _K) ** 2,
)

any_norm = special(
    Form.ARRAY, "any_norm", (Type.NORM, Type.VECTOR), Type.REAL, visibility=Visibility.HIDDEN, mpmath="any_norm({all})"
)
dual = special(Form.ARRAY, "dual", (Type.NORM, Type.VECTOR), Type.REAL, spellings="dual", mpmath="dual({all})")

for _name, _size in (("norm", any_norm), ("dual", dual)):
    axiom(f"positive-{_name}", [], (_size(N, u) > 0) | (Eq(_size(N, u), 0) & Eq(u, 0)), always(_size(N, u)))
    axiom(f"triangle-for-any-{_name}", [], _size(N, u + v) <= _size(N, u) + _size(N, v))
axiom(
    "norm-and-dual",
    [],
    Abs(inner(u, v)) <= dual(N, u) * any_norm(N, v),
    on_demand(dual(N, u), any_norm(N, v)),
    on_demand(any_norm(N, v), dual(N, u)),
    on_demand(dual(N, u), any_norm(N, u), v=u),
)
