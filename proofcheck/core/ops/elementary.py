"""Circular, hyperbolic and special functions."""

import math
from collections.abc import Callable
from typing import Any

from ..arithmetic import RealFunction
from ..laws import always, axiom, lemma, on_demand, x, y
from ..operations import Latex, Operation, Partial, Visibility, derived, primitive
from ..terms import ONE, Term
from ..types import Type
from .algebra import pi
from .logic import Eq
from .piecewise import Abs
from .powers import exp, sqrt

__all__ = ["atan", "cos", "cosh", "erf", "sin", "sinh", "tan", "tanh"]

REAL_FUNCTIONS: dict[str, RealFunction] = {}


def _smooth(name: str, slope: Callable[[Term], Term], function: RealFunction, **rules: Any) -> Operation:
    """A smooth function of all reals, which mpmath knows by the same name."""
    REAL_FUNCTIONS[name] = function
    return primitive(
        name, (Type.REAL,), Type.REAL, is_transcendental=True,
        value=lambda arithmetic, x: arithmetic.function(function, x), mpmath=f"mp.{name}({{0}})",
        derivative=lambda seed, x: [Partial(seed * slope(x))],
        **{"visibility": Visibility.RESERVED, "latex": Latex("\\" + name), "spellings": name, **rules},
    )  # fmt: skip


def _standard(name: str, **facts: Any) -> RealFunction:
    """Arb, Python and the C library all have it under this name."""
    rules = {"ball": lambda x: getattr(x, name)(), "kernel": lambda library, x: library(name, x)}
    return RealFunction(floats=getattr(math, name), **{**rules, **facts})


sin: Operation = _smooth("sin", lambda x: cos(x), _standard("sin", at_zero=0, shape="wave"), bound=lambda x: ONE)
cos: Operation = _smooth("cos", lambda x: -sin(x), _standard("cos", at_zero=1, shape="wave"), bound=lambda x: ONE)
tan = derived(
    "tan", (Type.REAL,), Type.REAL, visibility=Visibility.RESERVED, latex=Latex(r"\tan"), spellings="tan",
    definition=lambda x: sin(x) / cos(x), mpmath="mp.tan({0})",
)  # fmt: skip

lemma("circle", [], Eq(sin(x) ** 2 + cos(x) ** 2, 1), always(sin(x)), always(cos(x)))
_SINES = always(sin(x), y=0), always(cos(x), y=0), on_demand(sin(x), sin(y))
axiom("sine-is-lipschitz", [], Abs(sin(x) - sin(y)) <= Abs(x - y), *_SINES)
axiom("cosine-is-lipschitz", [], Abs(cos(x) - cos(y)) <= Abs(x - y), on_demand(cos(x), cos(y)))

atan = _smooth(
    "atan", lambda x: ONE / (1 + x**2), _standard("atan", at_zero=0, shape="rising"),
    latex=Latex(r"\arctan"), spellings="arctan atan", bound=lambda x: pi / 2,
)  # fmt: skip

axiom("arctangent", [], (Abs(atan(x)) < pi / 2) & (Abs(atan(x)) <= Abs(x)) & (x * atan(x) >= 0), always(atan(x)))

# The prover uses these definitions. In floats they would cancel near 0 and overflow far from it.
sinh: Operation = _smooth(
    "sinh", lambda x: cosh(x), _standard("sinh", at_zero=0, shape="rising", is_exponential=True),
    definition=lambda x: (exp(x) - exp(-x)) / 2,
)  # fmt: skip
cosh: Operation = _smooth(
    "cosh", sinh, _standard("cosh", at_zero=1, shape="even", is_exponential=True),
    definition=lambda x: (exp(x) + exp(-x)) / 2,
)  # fmt: skip
tanh: Operation = _smooth(
    "tanh", lambda x: ONE / cosh(x) ** 2, _standard("tanh", at_zero=0, shape="rising"),
    definition=lambda x: sinh(x) / cosh(x), bound=lambda x: ONE,
)  # fmt: skip


def _erf_in_floats(library: Any, x: Any) -> Any:
    """2/sqrt(pi) * x * exp(-x**2) * Sum((2*x**2)**n/(2*n + 1)!!), whose terms do not cancel. It is 1 beyond 6."""
    x = x.at_least(-6.0).at_most(6.0)
    series = 1.0
    for n in range(110, 0, -1):
        series = x * x * (2 / (2 * n + 1)) * series + 1
    return (x * library("exp", -(x * x)) * series * (2 / math.sqrt(math.pi))).at_least(-1.0).at_most(1.0)


erf = _smooth(
    "erf", lambda x: exp(-(x**2)) * 2 / sqrt(pi), _standard("erf", at_zero=0, shape="rising", kernel=_erf_in_floats),
    visibility=Visibility.WHEN_CALLED, latex=None, bound=lambda x: ONE,
)  # fmt: skip

axiom("error-function", [], (Abs(erf(x)) < 1) & (x * erf(x) >= 0), always(erf(x)))
lemma("erf-is-odd", [], Eq(erf(-x), -erf(x)), on_demand(erf(x)))
lemma("rising-erf", [x < y], erf(x) < erf(y), on_demand(erf(x), erf(y)), on_demand(erf(y), erf(x)))
