"""The semidefinite order, functions of a symmetric matrix, and what singular values give.

For the prover, a function of a matrix that is not symmetric is that of its symmetric part, unless it is a natural
power. `inv` is the pseudo-inverse, and `polar` leaves out the singular values that are 0.
"""

from __future__ import annotations

from functools import partial

from ...errors import IllTyped
from ..laws import A, B, always, as_written, axiom, m, n, on_demand, r, u, v
from ..linear import constant
from ..operations import Form, Latex, Requirement, Visibility, macro, special
from ..terms import ONE, ZERO, Apply, Term
from ..types import Type, expect
from .arrays import at, columns, dim, over
from .logic import Eq, If, Ne
from .matrices import det, eye, frobenius, inv, symmetric, trace, transpose
from .norms import inner, norm
from .piecewise import Abs, Min
from .powers import exp, log, sqrt

__all__ = ["eig_max", "eig_min", "expm", "logm", "mpow", "nuclear", "opnorm", "pd", "polar", "sqrtm"]

_M, _HIDDEN, _HALF = Type.MATRIX, Visibility.HIDDEN, ONE / 2
_atomic = partial(macro, is_atomic=True)


def _of_symmetric(a: Term, *more: Requirement) -> list[Requirement]:
    return [Requirement(symmetric(a), "a function of a matrix that is not symmetric"), *more]


# Each with its multiplicity, in any order.
eigenvalues = special(Form.ARRAY, "eigenvalues", (_M,), Type.VECTOR, visibility=_HIDDEN, sizes="nn->n")
singular_values = special(Form.ARRAY, "singular_values", (_M,), Type.VECTOR, visibility=_HIDDEN, sizes="mn->_")


def _of_each(op: str, values: Term) -> Term:
    return over(op, dim(values), lambda i: at(values, i), values)


eig_max = _atomic(
    "eig_max", (_M,), Type.REAL, latex=Latex(r"\lambda_{\max}"), sizes="nn->", domain=_of_symmetric,
    definition=lambda a: _of_each("MaxOver", eigenvalues(a)), mpmath="max(eigenvalues({0}))",
)  # fmt: skip
eig_min = _atomic(
    "eig_min", (_M,), Type.REAL, latex=Latex(r"\lambda_{\min}"), sizes="nn->", domain=_of_symmetric,
    definition=lambda a: _of_each("MinOver", eigenvalues(a)), mpmath="min(eigenvalues({0}))",
)  # fmt: skip


def _order_type(left: Term, right: Term) -> Type:
    if any(each.type in (Type.INT, Type.REAL) for each in (left, right)) or left.type is right.type is Type.ZERO:
        hint = 'declare each matrix as "symmetric", and write c*eye(d) for a multiple of the identity'
        raise IllTyped("<< and >> compare matrices", hint)
    expect(left, _M), expect(right, _M)
    return Type.BOOL


def is_semidefinite(a: Term) -> Term:
    return symmetric(a) & (eig_min(a) >= ZERO)


_order = partial(macro, takes=(Type.UNKNOWN, Type.UNKNOWN), gives=_order_type, visibility=_HIDDEN)
_order(
    "<<", latex=Latex(r"#1 \preceq #2", binds="relation"),
    definition=lambda a, b: is_semidefinite(b if a == ZERO else b - a),
)  # fmt: skip
_order(
    ">>", latex=Latex(r"#1 \succeq #2", binds="relation"),
    definition=lambda a, b: is_semidefinite(a if b == ZERO else a - b),
)  # fmt: skip
pd = macro(
    "pd", (_M,), Type.BOOL, latex=Latex(r"#1 \succ 0", binds="relation"), sizes="nn->",
    definition=lambda a: symmetric(a) & (eig_min(a) > ZERO),
)  # fmt: skip


def _power_domain(a: Term, p: Term) -> list[Requirement]:
    """As far as a constant exponent shows it."""
    if (power := constant(p)) is None or (power >= 0 and power.denominator == 1):
        return []
    least = Ne(det(a), ZERO) if power.denominator == 1 else eig_min(a) >= ZERO if power > 0 else eig_min(a) > ZERO
    return _of_symmetric(a, Requirement(least, "a power that is undefined at an eigenvalue"))


mpow = special(
    Form.ARRAY, "mpow", (_M, Type.REAL), _M, latex=Latex("#(1)^{#2}"), sizes="nn,->nn", domain=_power_domain,
    mpmath="mpow({all})",
)  # fmt: skip
sqrtm = macro(
    "sqrtm", (_M,), _M, latex=Latex(r"\sqrt{#1}"), sizes="nn->nn", domain=lambda a: _power_domain(a, _HALF),
    definition=lambda a: mpow(a, _HALF), mpmath="of_eigenvalues(root, {0})",
)  # fmt: skip
expm = special(
    Form.ARRAY, "expm", (_M,), _M, latex=Latex(r"\exp"), spellings="expm", sizes="nn->nn", domain=_of_symmetric,
    mpmath="of_eigenvalues(mp.exp, {0})",
)  # fmt: skip
logm = special(
    Form.ARRAY, "logm", (_M,), _M, latex=Latex(r"\log"), spellings="logm", sizes="nn->nn",
    domain=lambda a: _of_symmetric(a, Requirement(eig_min(a) > ZERO, "the logarithm of an eigenvalue up to 0")),
    mpmath="of_eigenvalues(mp.log, {0})",
)  # fmt: skip
weighted_norm = macro(
    "weighted_norm", (Type.VECTOR, _M), Type.REAL, visibility=_HIDDEN, word="norm", sizes="n,nn->",
    latex=Latex(r"\left\| #1 \right\|_{#2}", binds="atom"), definition=lambda x, a: sqrt(inner(x, a @ x)),
    domain=lambda _, a: [Requirement(is_semidefinite(a), "a norm in a matrix that is not positive semidefinite")],
    mpmath="root(inner({0}, ({1}) * ({0})))",
)  # fmt: skip
opnorm = _atomic(
    "opnorm", (_M,), Type.REAL, latex=Latex(r"\left\| #1 \right\|_{\mathrm{op}}", binds="atom"), sizes="mn->",
    definition=lambda a: _of_each("MaxOver", singular_values(a)), mpmath="max(mp.svd_r({0}, compute_uv=False))",
)  # fmt: skip
nuclear = _atomic(
    "nuclear", (_M,), Type.REAL, latex=Latex(r"\left\| #1 \right\|_{\mathrm{nuc}}", binds="atom"), sizes="mn->",
    definition=lambda a: _of_each("Sum", singular_values(a)), mpmath="sum(mp.svd_r({0}, compute_uv=False))",
)  # fmt: skip
least_singular_value = _atomic(
    "least_singular_value", (_M,), Type.REAL, visibility=_HIDDEN, sizes="mn->",
    definition=lambda a: _of_each("MinOver", singular_values(a)),
)  # fmt: skip
polar = _atomic(
    "polar", (_M,), _M, spellings="polar", sizes="mn->mn", mpmath="polar({0})",
    domain=lambda a: [Requirement(least_singular_value(a) > ZERO, "the polar factor of a matrix without full rank")],
    definition=lambda a: If(
        dim(a) >= columns(a), a @ mpow(transpose(a) @ a, -_HALF), mpow(a @ transpose(a), -_HALF) @ a
    ),
)  # fmt: skip

_D, _SYMMETRIC = dim(A), [symmetric(A), symmetric(B)]
_PSD, _PD = [symmetric(A), eig_min(A) >= 0], [symmetric(A), eig_min(A) > 0]
_ORDERED, _STRICTLY = [*_PSD, symmetric(B), eig_min(B - A) >= 0], [*_PD, symmetric(B), eig_min(B - A) >= 0]
_FORM = inner(u, A @ u)
axiom("rayleigh", [], (eig_min(A) * inner(u, u) <= _FORM) & (eig_max(A) * inner(u, u) >= _FORM))
# A unit vector at which the matrix's quadratic form is least.
least_direction = special(Form.OPAQUE, "least_direction", (_M,), Type.VECTOR, visibility=_HIDDEN, sizes="nn->n")
_LEAST = least_direction(A)
axiom("attained-eigenvalue", [], Eq(inner(_LEAST, A @ _LEAST), eig_min(A)) & Eq(inner(_LEAST, _LEAST), 1))
axiom("weyl", [], eig_max(A + B) <= eig_max(A) + eig_max(B))
axiom("least-and-largest", [], eig_min(A) <= eig_max(A), always(eig_max(A)))
axiom("trace-and-eigenvalues", [], (_D * eig_min(A) <= trace(A)) & (trace(A) <= _D * eig_max(A)))
axiom("trace-above-the-largest", _PSD, eig_max(A) <= trace(A))
axiom(
    "diagonal-entry",
    [n >= 1, n <= _D],
    (eig_min(A) <= at(A, n, n)) & (at(A, n, n) <= eig_max(A)),
    on_demand(at(A, n, n)),
)
axiom(
    "semidefinite-minor",
    [*_PSD, n >= 1, n <= _D, m >= 1, m <= _D],
    at(A, m, n) ** 2 <= at(A, m, m) * at(A, n, n),
    on_demand(at(A, m, n)),
)
axiom("gram-matrix", [], eig_min(transpose(A) @ A) >= 0)
axiom("rank-one", [], (eig_min(Apply("outer", u, u)) >= 0) & Eq(eig_max(Apply("outer", u, u)), inner(u, u)))
axiom("congruence", [eig_min(A) >= 0], eig_min(transpose(B) @ A @ B) >= 0)
axiom(
    "trace-of-a-product",
    [symmetric(B), eig_min(B) >= 0],
    (eig_min(A) * trace(B) <= trace(A @ B)) & (trace(A @ B) <= eig_max(A) * trace(B)),
)
axiom("weighted-cauchy-schwarz-for-forms", _PSD, inner(u, A @ v) ** 2 <= _FORM * inner(v, A @ v))
_DUALS = weighted_norm(u, A), weighted_norm(v, inv(A))
axiom(
    "weighted-norm-and-dual",
    _PD,
    Abs(inner(u, v)) <= _DUALS[0] * _DUALS[1],
    as_written(*_DUALS),
    as_written(*_DUALS[::-1]),
)
axiom("positive-determinant", _PD, det(A) > 0)
axiom("determinant-and-trace", _PSD, (det(A) >= 0) & (det(A) <= (trace(A) / _D) ** _D))
axiom("log-determinant-and-trace", _PD, log(det(A)) <= _D * log(trace(A) / _D))
axiom("rising-determinant", _ORDERED, det(A) <= det(B))
axiom("spectrum-of-the-inverse", _PD, Eq(eig_max(inv(A)) * eig_min(A), 1) & Eq(eig_min(inv(A)) * eig_max(A), 1))
axiom(
    "spectrum-of-a-power",
    [*_PSD, r > 0],
    Eq(eig_max(mpow(A, r)), eig_max(A) ** r) & Eq(eig_min(mpow(A, r)), eig_min(A) ** r),
)
axiom(
    "spectrum-of-a-negative-power",
    [*_PD, r < 0],
    Eq(eig_max(mpow(A, r)), eig_min(A) ** r) & Eq(eig_min(mpow(A, r)), eig_max(A) ** r),
)
axiom(
    "spectrum-of-the-exponential",
    [symmetric(A)],
    Eq(eig_max(expm(A)), exp(eig_max(A))) & Eq(eig_min(expm(A)), exp(eig_min(A))),
)
axiom("loewner-heinz", [*_ORDERED, r > 0, r <= 1], eig_min(mpow(B, r) - mpow(A, r)) >= 0)
axiom("falling-matrix-powers", [*_STRICTLY, r < 0, r >= -1], eig_min(mpow(A, r) - mpow(B, r)) >= 0)
axiom("rising-matrix-logarithm", _STRICTLY, eig_min(logm(B) - logm(A)) >= 0)
axiom("rising-trace-of-a-power", [*_ORDERED, r > 0], trace(mpow(A, r)) <= trace(mpow(B, r)))
axiom(
    "subadditive-trace-of-a-power",
    [*_PSD, symmetric(B), eig_min(B) >= 0, r > 0, r <= 1],
    trace(mpow(A + B, r)) <= trace(mpow(A, r)) + trace(mpow(B, r)),
)
axiom("rising-trace-of-the-exponential", [*_SYMMETRIC, eig_min(B - A) >= 0], trace(expm(A)) <= trace(expm(B)))
axiom(
    "concave-trace-of-a-power",
    [*_PD, symmetric(B), eig_min(B) >= 0, r > 0, r < 1],
    trace(mpow(B, r)) <= trace(mpow(A, r)) + r * trace(mpow(A, r - 1) @ (B - A)),
)
axiom(
    "concave-log-determinant",
    [*_PD, symmetric(B), eig_min(B) > 0],
    log(det(B)) <= log(det(A)) + trace(inv(A) @ (B - A)),
)
axiom("golden-thompson", _SYMMETRIC, trace(expm(A + B)) <= trace(expm(A) @ expm(B)), on_demand(expm(A), expm(B)))

_RANK = Min(_D, columns(A))
axiom("operator-norm", [], norm(A @ u) <= opnorm(A) * norm(u))
axiom("operator-norm-of-a-product", [], opnorm(A @ B) <= opnorm(A) * opnorm(B))
axiom(
    "frobenius-norm-of-a-product",
    [],
    (frobenius(A @ B) <= opnorm(A) * frobenius(B)) & (frobenius(A @ B) <= frobenius(A) * opnorm(B)),
)
axiom("operator-norm-and-eigenvalues", [symmetric(A)], Eq(opnorm(A), Apply("Max", eig_max(A), -eig_min(A))))
axiom("operator-norm-and-gram-matrix", [], Eq(opnorm(A) ** 2, eig_max(transpose(A) @ A)))
axiom(
    "operator-and-frobenius-norms",
    [],
    Apply("and", opnorm(A) >= 0, opnorm(A) <= frobenius(A), frobenius(A) ** 2 <= _RANK * opnorm(A) ** 2),
)
axiom(
    "nuclear-and-frobenius-norms",
    [],
    Apply(
        "and", frobenius(A) <= nuclear(A), nuclear(A) <= _RANK * opnorm(A), nuclear(A) ** 2 <= _RANK * frobenius(A) ** 2
    ),
)
axiom("positive-operator-norm", [], opnorm(A) >= 0, always(opnorm(A)))
axiom("positive-nuclear-norm", [], nuclear(A) >= 0, always(nuclear(A)))
axiom("triangle-for-the-operator-norm", [], opnorm(A + B) <= opnorm(A) + opnorm(B))
axiom("triangle-for-the-nuclear-norm", [], nuclear(A + B) <= nuclear(A) + nuclear(B))
axiom("operator-and-nuclear-norms", [], Abs(inner(A, B)) <= opnorm(A) * nuclear(B))
_FULL_RANK = least_singular_value(A) > 0
axiom(
    "polar-factor",
    [_FULL_RANK],
    Apply("and", Eq(inner(A, polar(A)), nuclear(A)), Eq(opnorm(polar(A)), 1), Eq(frobenius(polar(A)) ** 2, _RANK)),
)
axiom("orthonormal-columns", [_FULL_RANK, columns(A) <= _D], Eq(transpose(polar(A)) @ polar(A), eye(columns(A))))
axiom("orthonormal-rows", [_FULL_RANK, columns(A) >= _D], Eq(polar(A) @ transpose(polar(A)), eye(_D)))
