"""Bounds on generating functions, Chernoff's method and the union bound. Each holds for every law."""

from ..laws import G, Q, X, Y, a, axiom, b, hi, j, k, lemma, lo, n, q, r, u, v, x, y, z
from ..terms import ONE, ZERO, Name, Term
from ..types import Type
from .algebra import pi
from .binders import ForAll, MaxOver, Sum
from .internal import implies, surely
from .logic import NEVER, Eq, If
from .norms import inner, norm
from .piecewise import Abs
from .powers import exp, log
from .probability import E
from .quantified import every

s, t, scale = (Name(each, Type.REAL) for each in ("s", "t", "scale"))
_K = (k, lo, hi)


def chance(event: Term) -> Term:
    return E(If(event, ONE, ZERO))


def failure(event: Term) -> Term:
    """The probability that it does not happen."""
    return E(If(event, ZERO, ONE))


axiom("larger-event", [surely(implies([G], Q)), failure(G) <= r], failure(Q) <= r)
axiom("excluded-event", [surely(implies([G], ~Q)), failure(G) <= r], chance(Q) <= r)
axiom("opposite-event", [surely(implies([~Q], G)), chance(Q) <= r], failure(G) <= r)
axiom("small-chance", [r > 0, implies([log(1 / r) > 0], failure(G) <= r)], failure(G) <= r)
axiom("closed-event", [every(Type.REAL, lambda gap: (gap <= 0) | (failure(gap > X) <= r))], failure(X <= 0) <= r)
axiom("union-bound", [failure(G) <= x, failure(Q) <= y], failure(G & Q) <= x + y)
axiom("union-bound-over-a-range", [ForAll(failure(q[k]) <= a[k], _K)], failure(ForAll(q[k], _K)) <= Sum(a[k], _K))
axiom("inverse-squares", [lo >= 1], Sum(ONE / k**2, _K) <= pi**2 / 6)
axiom("one-value", [lo <= n, n <= hi], Eq(Sum(If(Eq(n, k), a[k], ZERO), _K), a[n]))
# It names no index, which would be random.
axiom("maximum-is-a-term", [lo <= hi], implies([ForAll(a[k] < MaxOver(a[j], (j, lo, hi)), _K)], NEVER))

axiom("chernoff", [E(exp(r * X)) <= exp(s * y), z > 0], failure(r * X < s * y + log(1 / z)) <= z)
axiom("larger-exponent", [E(exp(X)) <= exp(y), surely(Y + y <= X + x)], E(exp(Y)) <= exp(x))


def _cumulant(rate: Term, scale: Term | None) -> Term:
    """For each unit of variance, in a subgaussian tail or in Bernstein's."""
    return rate**2 / 2 if scale is None else rate**2 / (2 * (1 - scale * rate))


STEPS: list[str] = []


def _step(name: str, premises: list[Term], increment: Term, cumulant: Term, variance: Term) -> None:
    """The form that Ville's inequality takes. These laws have no binders."""
    STEPS.append(name)
    axiom(name, premises, E(exp(r * increment)) <= exp(cumulant * variance))


_CENTRED, _GAUSSIAN = [r >= 0, E(X) <= x], _cumulant(r, None)
_step("hoeffding-lemma", [*_CENTRED, surely(Abs(X - s) <= z)], X - x, _GAUSSIAN, z**2)
# Lan, Nemirovski and Shapiro's lemma, from exp(u) <= u + exp(9*u**2/16).
_LIGHT = [y >= 0, surely((X - x) ** 2 <= y * Y), E(exp(Y)) <= exp(ONE)]
_step("light-tail", [*_CENTRED, *_LIGHT], X - x, _GAUSSIAN, y * 3 / 2)

# These three rest on the growth of (exp(u) - 1 - u)/u**2.
_BOUNDED_ABOVE = [*_CENTRED, surely(X - s <= z), E((X - s) ** 2) <= y]
_step("bernstein-lemma", [z >= 0, z / 3 * r < 1, *_BOUNDED_ABOVE], X - x, _cumulant(r, z / 3), y)
_step("bennett-lemma", [z > 0, *_BOUNDED_ABOVE], X - x, (exp(r * z) - 1 - r * z) / z**2, y)
_step("freedman-lemma", [r * z <= 1, *_BOUNDED_ABOVE], X - x, (exp(ONE) - 2) * r**2, y)


def _subgaussian_at(rate: Term) -> Term:
    return E(exp(rate * X)) <= exp(rate**2 * y / 2)


_step("subgaussian-term", [_subgaussian_at(r * s)], s * X, _GAUSSIAN, s**2 * y)
# A generating function is convex, so it is largest at an end.
_step("bounded-weight", [Abs(s) <= z, _subgaussian_at(r * z), _subgaussian_at(-(r * z))], s * X, _GAUSSIAN, z**2 * y)
_step("exponential-moment", [z > 0, E(exp(r * X)) <= z], X, ONE, log(z))


def _best_rate(threshold: Term, level: Term, scale: Term | None) -> Term:
    """It is best where the threshold is sqrt(2*variance*level) + scale*level, and will do for any larger one."""
    return level * 2 / (threshold if scale is None else threshold + scale * level)


def _threshold(name: str, scale: Term | None) -> None:
    """The sum s, with variance t <= y, stays below x, at the level z."""
    rate, room = _best_rate(x, z, scale), x if scale is None else x - scale * z
    signs = [z > 0, room > 0] if scale is None else [z > 0, scale >= 0, room > 0]
    lemma(f"{name}-rate", signs, rate >= 0 if scale is None else (rate >= 0) & (scale * rate < 1))
    below = rate * s < _cumulant(rate, scale) * t + z
    lemma(f"{name}-threshold", [*signs, z * y * 2 <= room**2, t <= y, below], s < x)


_threshold("subgaussian", None)
_threshold("bernstein", scale)
lemma("threshold-at-a-rate", [r > 0, y <= r * x, r * s < y], s < x)
_SIZES = [norm(u) <= x, norm(v) <= y]
lemma("product-of-sizes", _SIZES, (Abs(inner(u, v)) <= x * y) & (inner(u, v) ** 2 <= (x * y) ** 2))

# The same for finitely many values b with weights a.
_TOTAL = Sum(a[k], _K)
_LOG_MEAN = log(Sum(a[k] * exp(b[k]), _K)) - log(_TOTAL)
axiom(
    "hoeffding-lemma-for-weights",
    [lo <= hi, ForAll(a[k] > 0, _K), ForAll((b[k] >= x) & (b[k] <= y), _K)],
    Sum(a[k] * b[k], _K) / _TOTAL + (y - x) ** 2 / 8 >= _LOG_MEAN,
)
axiom(
    "second-moment-for-weights",
    [lo <= hi, ForAll(a[k] > 0, _K), ForAll(b[k] <= 1, _K)],
    Sum(a[k] * (b[k] + b[k] ** 2), _K) / _TOTAL >= _LOG_MEAN,
)
