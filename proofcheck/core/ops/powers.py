"""Roots, exponentials, logarithms and factorials, and the laws of powers."""

from functools import partial

from ..laws import always, axiom, lemma, m, n, on_demand, r, x, y, z
from ..operations import Latex, Operation, Partial, Requirement, Visibility, primitive
from ..terms import ZERO
from ..types import Type
from .logic import Eq, Ne
from .piecewise import Abs

__all__ = ["exp", "factorial", "log", "sqrt"]

_function = partial(primitive, takes=(Type.REAL,), gives=Type.REAL, visibility=Visibility.RESERVED)

sqrt: Operation = _function(
    "sqrt", latex=Latex(r"\sqrt{#1}"), spellings="sqrt",
    domain=lambda x: [Requirement(x >= ZERO, "the root of a negative number")],
    value=lambda arithmetic, x: arithmetic.sqrt(x), mpmath="root({0})",
    derivative=lambda seed, x: [Partial(seed / (2 * sqrt(x)), x > ZERO)],
)  # fmt: skip

lemma("square-of-roots", [x >= 0, y >= 0], (sqrt(x) - sqrt(y)) ** 2 >= 0, on_demand(sqrt(x), sqrt(y)))

axiom("positive-power", [x > 0], x**y > 0)
axiom("non-negative-power", [x >= 0, y >= 0], x**y >= 0)
axiom("power-of-zero", [Eq(x, 0), y > 0], Eq(x**y, 0))
lemma("zeroth-power", [Eq(y, 0)], Eq(x**y, 1))
axiom("falling-powers", [x >= 0, x <= 1, (y >= 0) | (x > 0), y <= z], x**z <= x**y)
lemma("strictly-falling-powers", [x > 0, x < 1, y < z], x**z < x**y)
lemma("rising-powers", [x >= 1, y <= z], x**y <= x**z)
lemma("strictly-rising-powers", [x > 1, y < z], x**y < x**z)
axiom("larger-base", [x >= 0, x <= y, r >= 0], x**r <= y**r)
axiom("strictly-larger-base", [x >= 0, x < y, r > 0], x**r < y**r)
axiom("size-of-power", [n >= 0], Eq(Abs(x**n), Abs(x) ** n))
lemma("next-power", [n >= 0], Eq(x ** (n + 1), x * x**n))
lemma("even-power", [n >= 0], x ** (2 * n) >= 0)
axiom("bernoulli", [x >= 0, r >= 1], x**r >= 1 + r * (x - 1))
axiom("strict-bernoulli", [x >= 0, Ne(x, 1), r > 1], x**r > 1 + r * (x - 1))
axiom("concave-power", [x >= 0, r >= 0, r <= 1], x**r <= 1 + r * (x - 1))
axiom("young", [x >= 0, y >= 0, r > 1], x * y <= x**r / r + y ** (r / (r - 1)) * (r - 1) / r)

exp: Operation = _function(
    "exp", latex=Latex(r"\exp"), spellings="exp", is_transcendental=True,
    value=lambda arithmetic, x: arithmetic.exp(x), mpmath="mp.exp({0})",
    derivative=lambda seed, x: [Partial(seed * exp(x))],
)  # fmt: skip

_EXP_PAIRS = on_demand(exp(x), y=0), on_demand(exp(y), x=0), on_demand(exp(x), exp(y)), on_demand(exp(y), exp(x))
_EXP_TANGENTS = always(exp(x), y=0), always(exp(y), x=0), *_EXP_PAIRS, on_demand(exp(z), exp(x), exp(y))
axiom("positive-exp", [], exp(x) > 0, always(exp(x)))
lemma("exp-tangent", [], exp(x) >= exp(y) * (1 + x - y), *_EXP_TANGENTS)
lemma("strict-exp-tangent", [Ne(x, y)], exp(x) > exp(y) * (1 + x - y), *_EXP_PAIRS)
lemma("rising-exp", [x <= y], exp(x) <= exp(y))
lemma("strictly-rising-exp", [x < y], exp(x) < exp(y))
axiom("convex-exp", [r >= 0, r <= 1], exp(r * x + (1 - r) * y) <= r * exp(x) + (1 - r) * exp(y))
axiom("taking-exponentials", [exp(x) >= 1], x >= 0)
axiom("strictly-taking-exponentials", [exp(x) > 1], x > 0)

log = _function(
    "log", latex=Latex(r"\log"), spellings="log ln", is_transcendental=True,
    domain=lambda x: [Requirement(x > ZERO, "the logarithm of a number that is not positive")],
    value=lambda arithmetic, x: arithmetic.log(x), mpmath="mp.log({0})",
    derivative=lambda seed, x: [Partial(seed / x, x > ZERO)],
)  # fmt: skip

_LOG_PAIRS = on_demand(log(x), y=1), on_demand(log(y), x=1), on_demand(log(x), log(y)), on_demand(log(y), log(x))
_LOG_TANGENTS = always(log(x), y=1), always(log(y), x=1), *_LOG_PAIRS, on_demand(log(y), log(z), x=1 / z)
lemma("log-tangent", [x > 0, y > 0], log(x) <= log(y) + (x - y) / y, *_LOG_TANGENTS)
lemma("strict-log-tangent", [x > 0, y > 0, Ne(x, y)], log(x) < log(y) + (x - y) / y, *_LOG_PAIRS)
lemma("rising-log", [x > 0, x <= y], log(x) <= log(y))
axiom("taking-logs", [x > 0, y > 0, log(x) <= log(y)], x <= y)
axiom("strictly-taking-logs", [x > 0, y > 0, log(x) < log(y)], x < y)

factorial = _function(
    "factorial", gives=Type.INT, latex=Latex("#(1)!"),
    domain=lambda n: [Requirement(n >= ZERO, "the factorial of a negative number")],
    value=lambda arithmetic, n: arithmetic.factorial(n), mpmath="mp.factorial({0})",
)  # fmt: skip

lemma("positive-factorial", [n >= 0], factorial(n) >= 1, always(factorial(n)))
axiom("next-factorial", [n >= 0], Eq(factorial(n + 1), (n + 1) * factorial(n)), on_demand(factorial(m), n=m - 1))
