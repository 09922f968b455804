"""The laws of functions and sets: what their properties, minimisers and subgradients give at chosen points."""

from __future__ import annotations

from ..laws import F, K, M, U, X, a, always, as_written, axiom, b, f, g, hi, k, lemma, lo, phi, r, u, v, w, x, y
from ..operations import Form, Visibility, special
from ..terms import Name, Term
from ..types import Type
from .binders import ForAll, Sum
from .internal import bounded_below, is_bounded, twice_differentiable
from .logic import Eq
from .norms import inner, norm
from .piecewise import Abs
from .probability import E
from .sets import diameter, distance, proj
from .spectra import eig_max, eig_min, opnorm
from .unknowns import (
    concave,
    convex,
    decreasing,
    grad,
    hessian,
    increasing,
    infimum,
    lipschitz,
    minimizes,
    prox,
    smooth,
    strongly_convex,
    subgradient,
)

_TANGENT, _DISTANCE, _CHANGE = F(u) + inner(grad(F, u), v - u), norm(v - u), grad(F, v) - grad(F, u)
_BREGMAN, _SLOPE, _EXCESS = F(v) - F(u) - inner(grad(F, u), v - u), norm(grad(F, u)), F(u) - infimum(F)
_SHARE, _K = [r >= 0, r <= 1], (k, lo, hi)
_WEIGHTS = [ForAll(a[k] >= 0, _K), Eq(Sum(a[k], _K), 1)]


def _within(point: Term) -> Term:
    return distance(K, point) <= 0


axiom("lipschitz-constant", [lipschitz(f, r)], r >= 0)
axiom("lipschitz-gradient", [lipschitz(F, r)], (r >= _SLOPE) & (r**2 >= _SLOPE**2))
axiom("lipschitz", [lipschitz(f, r)], f(v) - f(u) <= r * _DISTANCE)
axiom("smoothness-constant", [smooth(F, r)], r >= 0)
axiom("smooth-above", [smooth(F, r)], F(v) <= _TANGENT + r / 2 * _DISTANCE**2)
axiom("smooth-below", [smooth(F, r)], F(v) >= _TANGENT - r / 2 * _DISTANCE**2)
axiom(
    "smooth-gradients", [smooth(F, r)], (norm(_CHANGE) <= r * _DISTANCE) & (norm(_CHANGE) ** 2 <= r**2 * _DISTANCE**2)
)
axiom("convex", [convex(F)], F(v) >= _TANGENT)
axiom("convex-combination", [convex(f), *_SHARE], f(r * u + (1 - r) * v) <= r * f(u) + (1 - r) * f(v))
axiom("jensen", [convex(f)], f(E(U)) <= E(f(U)))
axiom("jensen-for-sums", [convex(f), *_WEIGHTS], f(Sum(a[k] * g[k], _K)) <= Sum(a[k] * f(g[k]), _K))
axiom("strongly-convex", [strongly_convex(F, r)], F(v) >= _TANGENT + r / 2 * _DISTANCE**2)
axiom("strongly-convex-is-convex", [strongly_convex(f, r), r >= 0], convex(f))
axiom("cocoercive", [convex(F), smooth(F, r)], r * 2 * _BREGMAN >= norm(_CHANGE) ** 2)
axiom("cocoercive-gradients", [convex(F), smooth(F, r)], r * inner(_CHANGE, v - u) >= norm(_CHANGE) ** 2)
# This is the law above for F + r/2*norm**2, which is convex and 2*r-smooth.
axiom(
    "smooth-interpolation",
    [smooth(F, r)],
    r * 4 * (_BREGMAN + r / 2 * _DISTANCE**2) >= norm(_CHANGE + r * (v - u)) ** 2,
)
_BOTH = [strongly_convex(F, x), smooth(F, r)]
axiom("curvatures", _BOTH, x <= r)
axiom("strongly-cocoercive", _BOTH, (r - x) * 2 * (_BREGMAN - x / 2 * _DISTANCE**2) >= norm(_CHANGE - x * (v - u)) ** 2)
axiom("strongly-monotone", _BOTH, (r + x) * inner(_CHANGE, v - u) >= r * x * _DISTANCE**2 + norm(_CHANGE) ** 2)
axiom("infimum", [bounded_below(f)], f(u) >= infimum(f))
axiom("gradient-above-the-infimum", [smooth(F, r), bounded_below(F)], r * 2 * _EXCESS >= _SLOPE**2)
axiom("polyak-lojasiewicz", [strongly_convex(F, r), bounded_below(F)], r * 2 * _EXCESS <= _SLOPE**2)
axiom("declared-convex", [], convex(Name("f", Type.CONVEX_FUNCTION)))

# Where a function has no Hessian, the prover takes it to be the function's least curvature times the identity.
axiom("smooth-hessian", [smooth(F, r)], (opnorm(hessian(F, u)) <= r) & (eig_max(hessian(F, u)) <= r))
axiom("hessian-above", [smooth(F, r)], eig_min(hessian(F, u)) >= -r)
axiom("convex-hessian", [convex(F)], eig_min(hessian(F, u)) >= 0)
axiom("strongly-convex-hessian", [strongly_convex(F, r)], eig_min(hessian(F, u)) >= r)
# A point between two others, at which the remainder of Taylor's formula is taken.
taylor_point = special(
    Form.OPAQUE, "taylor_point", (Type.FUNCTION, Type.VECTOR, Type.VECTOR), Type.VECTOR, visibility=Visibility.HIDDEN
)
_REMAINDER = inner(v - u, hessian(F, taylor_point(F, u, v)) @ (v - u)) / 2
axiom("taylor", [twice_differentiable(F)], Eq(F(v), _TANGENT + _REMAINDER))

_SUBGRADIENT, _MINIMUM, _LEAST_THERE = subgradient(f, u, w), minimizes(f, u), minimizes(f, u, K)
axiom("subgradient", [_SUBGRADIENT], f(v) >= f(u) + inner(w, v - u))
axiom(
    "strong-subgradient", [_SUBGRADIENT, strongly_convex(f, r)], f(v) >= f(u) + inner(w, v - u) + r / 2 * _DISTANCE**2
)
axiom("lipschitz-subgradient", [_SUBGRADIENT, lipschitz(f, r)], (norm(w) <= r) & (norm(w) ** 2 <= r**2))
axiom("subgradient-is-gradient", [subgradient(F, u, w)], Eq(w, grad(F, u)))
axiom("minimum", [_MINIMUM], f(u) <= f(v))
axiom("attained-infimum", [_MINIMUM], bounded_below(f) & Eq(infimum(f), f(u)))
lemma("least-value", [bounded_below(f), f(u) <= infimum(f)], _MINIMUM)
axiom("stationary-point", [minimizes(F, u)], Eq(grad(F, u), 0))
axiom("quadratic-growth", [_MINIMUM, strongly_convex(f, r)], f(v) >= f(u) + r / 2 * _DISTANCE**2)
axiom("feasible-minimum", [_LEAST_THERE], _within(u))
axiom("constrained-minimum", [_LEAST_THERE, _within(v)], f(u) <= f(v))
axiom("optimality-condition", [minimizes(F, u, K), _within(v)], inner(grad(F, u), v - u) >= 0)
axiom("constrained-growth", [_LEAST_THERE, _within(v), strongly_convex(f, r)], f(v) >= f(u) + r / 2 * _DISTANCE**2)

_P, _Q, _HAS_PROX = prox(f, u, r), prox(f, v, r), [convex(f), r > 0]
axiom("proximal-subgradient", _HAS_PROX, subgradient(f, _P, (u - _P) / r))
axiom(
    "prox-does-not-expand",
    _HAS_PROX,
    (norm(_P - _Q) ** 2 <= inner(_P - _Q, u - v)) & (norm(_P - _Q) ** 2 <= _DISTANCE**2) & (norm(_P - _Q) <= _DISTANCE),
)

_P, _Q = proj(K, u), proj(K, v)
axiom("projection-is-a-member", [], _within(_P), always(distance(K, _P)))
axiom("projection-of-a-member", [_within(u)], Eq(_P, u))
axiom("projection-angle", [_within(v)], inner(u - _P, v - _P) <= 0)
lemma("projection-is-nearer", [_within(v)], norm(_P - v) ** 2 <= _DISTANCE**2, as_written(norm(_P - v) ** 2))
axiom("projection-distance", [_within(v)], (norm(_P - v) <= _DISTANCE) & (norm(_P - u) <= _DISTANCE))
axiom(
    "projection-does-not-expand",
    [],
    (norm(_P - _Q) ** 2 <= inner(_P - _Q, u - v)) & (norm(_P - _Q) ** 2 <= _DISTANCE**2) & (norm(_P - _Q) <= _DISTANCE),
)
axiom("convex-set", [_within(u), _within(v), *_SHARE], _within(r * u + (1 - r) * v))
axiom("average-of-members", [ForAll(_within(g[k]), _K), *_WEIGHTS], _within(Sum(a[k] * g[k], _K)))
axiom("positive-diameter", [is_bounded(K)], diameter(K) >= 0, always(diameter(K)))
axiom("diameter", [is_bounded(K), _within(u), _within(v), diameter(K) <= r], (r >= _DISTANCE) & (r**2 >= _DISTANCE**2))

_STRETCH = norm(M(v) - M(u))
axiom("lipschitz-map", [lipschitz(M, r)], (r >= 0) & (r * _DISTANCE >= _STRETCH) & (r**2 * _DISTANCE**2 >= _STRETCH**2))
axiom("lipschitz-for-reals", [lipschitz(phi, r)], (r >= 0) & (Abs(phi(x) - phi(y)) <= r * Abs(x - y)))
axiom("increasing", [increasing(phi), x <= y], phi(x) <= phi(y))
axiom("decreasing", [decreasing(phi), x <= y], phi(x) >= phi(y))
for _shape, _sign in ((convex, 1), (concave, -1)):
    for _name, _premises, _gap in (
        ("combination", _SHARE, r * phi(x) + (1 - r) * phi(y) - phi(r * x + (1 - r) * y)),
        ("mean", [], E(phi(X)) - phi(E(X))),
        ("sum", _WEIGHTS, Sum(a[k] * phi(b[k]), _K) - phi(Sum(a[k] * b[k], _K))),
    ):
        axiom(f"{_shape.name}-{_name}-of-reals", [_shape(phi), *_premises], _gap >= 0 if _sign > 0 else _gap <= 0)
