"""The laws of functions: what their properties, minimisers and subgradients give at chosen points."""

from __future__ import annotations

from ..laws import F, U, axiom, lemma, r, u, v, x
from .internal import bounded_below
from .norms import inner, norm
from .probability import E
from .unknowns import convex, grad, infimum, lipschitz, smooth, strongly_convex

_TANGENT, _DISTANCE, _CHANGE = F(u) + inner(grad(F, u), v - u), norm(v - u), grad(F, v) - grad(F, u)
_BREGMAN, _SLOPE, _EXCESS = F(v) - F(u) - inner(grad(F, u), v - u), norm(grad(F, u)), F(u) - infimum(F)

axiom("lipschitz-constant", [lipschitz(F, r)], r >= 0)
axiom("lipschitz-gradient", [lipschitz(F, r)], (r >= _SLOPE) & (r**2 >= _SLOPE**2))
axiom("lipschitz", [lipschitz(F, r)], F(v) - F(u) <= r * _DISTANCE)
axiom("smoothness-constant", [smooth(F, r)], r >= 0)
axiom("smooth-above", [smooth(F, r)], F(v) <= _TANGENT + r / 2 * _DISTANCE**2)
axiom("smooth-below", [smooth(F, r)], F(v) >= _TANGENT - r / 2 * _DISTANCE**2)
axiom(
    "smooth-gradients", [smooth(F, r)], (norm(_CHANGE) <= r * _DISTANCE) & (norm(_CHANGE) ** 2 <= r**2 * _DISTANCE**2)
)
axiom("convex", [convex(F)], F(v) >= _TANGENT)
lemma("convex-combination", [convex(F), r >= 0, r <= 1], F(r * u + (1 - r) * v) <= r * F(u) + (1 - r) * F(v))
lemma("jensen", [convex(F)], F(E(U)) <= E(F(U)))
axiom("strongly-convex", [strongly_convex(F, r)], F(v) >= _TANGENT + r / 2 * _DISTANCE**2)
axiom("strongly-convex-is-convex", [strongly_convex(F, r), r >= 0], convex(F))
axiom("cocoercive", [convex(F), smooth(F, r)], r * 2 * _BREGMAN >= norm(_CHANGE) ** 2)
axiom("cocoercive-gradients", [convex(F), smooth(F, r)], r * inner(_CHANGE, v - u) >= norm(_CHANGE) ** 2)

_BOTH = [strongly_convex(F, x), smooth(F, r)]
axiom("curvatures", _BOTH, x <= r)
axiom("strongly-cocoercive", _BOTH, (r - x) * 2 * (_BREGMAN - x / 2 * _DISTANCE**2) >= norm(_CHANGE - x * (v - u)) ** 2)
axiom("strongly-monotone", _BOTH, (r + x) * inner(_CHANGE, v - u) >= r * x * _DISTANCE**2 + norm(_CHANGE) ** 2)

axiom("infimum", [bounded_below(F)], F(u) >= infimum(F))
axiom("gradient-above-the-infimum", [smooth(F, r), bounded_below(F)], r * 2 * _EXCESS >= _SLOPE**2)
axiom("polyak-lojasiewicz", [strongly_convex(F, r), bounded_below(F)], r * 2 * _EXCESS <= _SLOPE**2)
