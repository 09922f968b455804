"""Integrals, series, suprema and derivatives. The first three take a Lambda and two ends, which may be infinite."""

from __future__ import annotations

from collections.abc import Callable

from ...errors import BadInput, IllTyped
from ..laws import always, axiom, hi, k, lo, n, on_demand, phi, r, x, y, z
from ..operations import Form, Latex, Operation, Requirement, Visibility, derived, special
from ..terms import ONE, RESOLVERS, ZERO, Apply, Bind, Name, Operand, Term, as_term
from ..types import Type, expect
from .algebra import pi
from .binders import Sum
from .elementary import atan
from .logic import Eq
from .piecewise import Abs, Max, Min
from .powers import exp, factorial, log, sqrt
from .quantified import every
from .unknowns import concave, convex, decreasing, increasing, lipschitz
from .vector_norms import oo

__all__ = ["Gamma", "Inf", "Integral", "Sup", "acos", "asin", "deriv"]

RANGED = ("Integral", "Series", "Sup", "Inf")
_HIDDEN = Visibility.HIDDEN

minus_oo = special(
    Form.OPAQUE, "-oo", (), Type.INFINITY, visibility=_HIDDEN, latex=Latex(r"-\infty", binds="open"), mpmath="-inf"
)()  # fmt: skip
RESOLVERS["neg"] = lambda *parts: {(oo,): minus_oo, (minus_oo,): oo}.get(parts)
# The integral, series or supremum is defined.
converges = special(Form.OPAQUE, "converges", (Type.REAL,), Type.BOOL, visibility=_HIDDEN)
differentiable = special(Form.OPAQUE, "differentiable", (Type.REAL_FUNCTION,), Type.BOOL, visibility=_HIDDEN)


def _ranged_type(function: Term, low: Term, high: Term) -> Type:
    if isinstance(function, Bind):
        expect(function.body, Type.REAL)
    if low == oo or high == minus_oo:
        raise IllTyped("an infinite range must run upward", "write it from -oo, or to oo")
    for end in (low, high):
        expect(end, Type.INFINITY if end.type is Type.INFINITY else Type.REAL)
    return Type.REAL


def _ranged(name: str, mpmath: str, definition: Callable[..., Term] | None = None) -> Operation:
    return special(
        Form.CALCULUS, name, (Type.REAL_FUNCTION, Type.UNKNOWN, Type.UNKNOWN), _ranged_type, mpmath=mpmath,
        visibility=_HIDDEN if name == "Series" else Visibility.WHEN_CALLED, definition=definition,
        domain=lambda *parts: [Requirement(converges(Apply(name, *parts)), "a divergent or unbounded range")],
    )  # fmt: skip


def negated(function: Term) -> Term:
    assert isinstance(function, Bind)
    return function.with_parts(-function.body)


integral, series = _ranged("Integral", "integral({all})"), _ranged("Series", "series({all})")
supremum = _ranged("Sup", "supremum({all})")
_ranged("Inf", "", lambda function, *ends: -supremum(negated(function), *ends))


def ranged(op: str, body: Operand, span: tuple[Operand, ...]) -> Term:
    if not isinstance(span, tuple) or len(span) != 3 or not isinstance(name := as_term(span[0]), Name):
        raise BadInput(f"{op} needs a variable and two ends", f"write {op}(..., (x, a, b))")
    variable = Name(name.name, Type.INT if op == "Series" else Type.REAL)
    return Apply(op, Bind.of("Lambda", variable, as_term(body)), *span[1:])


def Integral(body: Operand, span: tuple[Operand, ...]) -> Term:
    """As in Integral(exp(-x), (x, 0, oo)). It is undefined unless it converges absolutely."""
    return ranged("Integral", body, span)


def Sup(body: Operand, span: tuple[Operand, ...]) -> Term:
    """Over the reals between two ends, with each finite end at which the body is defined."""
    return ranged("Sup", body, span)


def Inf(body: Operand, span: tuple[Operand, ...]) -> Term:
    """Like `Sup`."""
    return ranged("Inf", body, span)


deriv = special(
    Form.CALCULUS, "deriv", (Type.REAL_FUNCTION, Type.REAL), Type.REAL, latex=Latex("{#1}'"),
    domain=lambda f, _: [] if isinstance(f, Bind) else [Requirement(differentiable(f), "no derivative")],
)  # fmt: skip
Gamma = special(
    Form.CALCULUS, "Gamma", (Type.REAL,), Type.REAL, latex=Latex(r"\Gamma"), mpmath="mp.gamma({0})",
    domain=lambda x: [Requirement(x > ZERO, "Gamma of a number that is not positive")],
)  # fmt: skip


def _within_one(x: Term) -> list[Requirement]:
    return [Requirement(Abs(x) <= ONE, "an inverse sine or cosine of a number beyond 1")]


asin = derived(
    "asin", (Type.REAL,), Type.REAL, latex=Latex(r"\arcsin"), spellings="arcsin asin", domain=_within_one,
    definition=lambda x: 2 * atan(x / (1 + sqrt(1 - x**2))), bound=lambda x: pi,
)  # fmt: skip
acos = derived(
    "acos", (Type.REAL,), Type.REAL, latex=Latex(r"\arccos"), spellings="arccos acos", domain=_within_one,
    definition=lambda x: pi / 2 - asin(x), bound=lambda x: 2 * pi,
)  # fmt: skip

axiom("positive-gamma", [x > 0], Gamma(x) > 0, always(Gamma(x)))
_NEIGHBOURS = on_demand(Gamma(x)), on_demand(Gamma(y), x=y - 1)
axiom("next-gamma", [x > 0], Eq(Gamma(x + 1), x * Gamma(x)), *_NEIGHBOURS)
axiom("gamma-and-factorial", [n >= 1], Eq(Gamma(n), factorial(n - 1)), on_demand(Gamma(n)))
axiom("gamma-of-a-half", [], Eq(Gamma(ONE / 2), sqrt(pi)), on_demand(Gamma(x)))
axiom("gamma-below-a-power", [x >= 1], Gamma(x) <= x ** (x - 1), on_demand(Gamma(x)))
_S = Name("#s@real", Type.REAL)
_EULER = Integral(_S ** (x - 1) * exp(-y * _S**z), (_S, ZERO, oo))
axiom("gamma-integral", [x > 0, y > 0, z > 0], converges(_EULER) & Eq(_EULER, Gamma(x / z) / (z * y ** (x / z))))

_AREA = integral(phi, lo, hi)
_LEFT, _RIGHT = Sum(phi(k), (k, lo, hi - 1)), Sum(phi(k), (k, lo + 1, hi))
for _name, _sign in (("decreasing", ">="), ("increasing", "<=")):
    _MONOTONE = every(Type.REAL, lambda u, v: ~Apply("and", lo <= u, u <= v, v <= hi) | Apply(_sign, phi(u), phi(v)))  # noqa: B023
    _BETWEEN = Apply(_sign, _LEFT, _AREA) & Apply(_sign, _AREA, _RIGHT)
    axiom(f"sum-and-integral-{_name}", [lo <= hi, converges(_AREA), _MONOTONE], _BETWEEN)

_POWERS, _TOP = Sum(k**r, (k, ONE, n)), n ** (r + 1)
axiom("power-sum", [n >= 1, r > -1], (_TOP / Max(1, r + 1) <= _POWERS) & (_TOP / Min(1, r + 1) >= _POWERS))
axiom("convergent-power-sum", [n >= 1, r < -1], (_POWERS >= 1) & (r / (r + 1) >= _POWERS))
_HARMONIC = Sum(1 / k, (k, ONE, n))
axiom("harmonic-sum", [n >= 1], (log(n) <= _HARMONIC) & (1 + log(n) >= _HARMONIC))
axiom("logarithm-and-power", [x > 0, r > 0], log(x) <= x**r / r)
axiom("logarithm-of-a-bound", [x > 0, y > 0, z > 0, x <= y * z**r], log(x) <= y + r * log(z))
axiom("decaying-exp", [x < 0, r > 0], exp(x) <= (r / -x) ** r)
axiom("decay-and-power", [x >= 0, x < 1, y > 0, r > 0], x**y <= (r / (y * (1 - x))) ** r)

_SLOPE = deriv(phi, x)
for _shape, _sign in ((convex, ">="), (concave, "<=")):
    _ABOVE = Apply(_sign, phi(y), phi(x) + _SLOPE * (y - x))
    axiom(f"{_shape.name}-tangent-of-reals", [differentiable(phi), _shape(phi)], _ABOVE)
axiom("increasing-slope", [differentiable(phi), increasing(phi)], _SLOPE >= 0)
axiom("decreasing-slope", [differentiable(phi), decreasing(phi)], _SLOPE <= 0)
axiom("lipschitz-slope", [differentiable(phi), lipschitz(phi, r)], Abs(_SLOPE) <= r)
