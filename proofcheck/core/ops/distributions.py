"""The laws from which a name may be drawn."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from ..operations import OPERATIONS, Form, Operation
from ..terms import ONE, ZERO, Apply, Term
from ..types import Type
from .internal import is_integer
from .logic import ALWAYS, And
from .powers import exp

__all__ = ["Bernoulli", "Exponential", "Normal", "Rademacher", "Uniform", "UniformInt"]


class Standard(StrEnum):
    """A normal variable with mean 0 and variance 1, a uniform one on [0, 1], or an exponential one with rate 1."""

    NORMAL = "normal"
    UNIFORM = "uniform"
    EXPONENTIAL = "exponential"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Distribution(Operation):
    """Each rule takes the parameters.

    Whether a law with no spread counts is left open: proofs cover all that `allows`, and witnesses need a `spread`.
    """

    form: Form = Form.OPAQUE
    gives: Type = Type.LAW
    mean: Callable[..., Term]
    allows: Callable[..., Term]
    spread: Callable[..., Term] | None = None


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class TwoPoint(Distribution):
    """It gives 1 with probability `chance`, and otherwise `other`."""

    chance: Callable[..., Term]
    other: int


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Continuous(Distribution):
    """It gives location + scale*standard."""

    standard: Standard
    location_and_scale: Callable[..., tuple[Term, Term]]
    support: Callable[..., tuple[Term | None, Term | None]]
    moment: Callable[..., Term]  # takes n first: E(X**n)
    exponential_mean: Callable[..., tuple[Term, Term]] | None = None  # takes s first: E(exp(s*X)), and where it holds


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Equiprobable(Distribution):
    """It gives each integer from its first parameter to its second with the same probability."""


def _normal_moment(n: int, mean: Term, sd: Term) -> Term:
    """By the binomial theorem. The standard law's kth moment is (k - 1)!! for an even k."""
    weights = {k: math.comb(n, k) * math.prod(range(1, k, 2)) for k in range(0, n + 1, 2)}
    return Apply("+", *(weight * mean ** (n - k) * sd**k for k, weight in weights.items()))


Normal = Continuous(
    name="Normal", takes=(Type.REAL, Type.REAL), spellings="Normal",
    mean=lambda mean, sd: mean, allows=lambda mean, sd: sd >= ZERO, spread=lambda mean, sd: sd > ZERO,
    standard=Standard.NORMAL, location_and_scale=lambda mean, sd: (mean, sd), support=lambda mean, sd: (None, None),
    moment=_normal_moment, exponential_mean=lambda s, mean, sd: (exp(s * mean + (s * sd) ** 2 / 2), ALWAYS),
)  # fmt: skip
Uniform = Continuous(
    name="Uniform", takes=(Type.REAL, Type.REAL), spellings="Uniform Unif",
    mean=lambda low, high: (low + high) / 2, allows=lambda low, high: high >= low, spread=lambda low, high: high > low,
    standard=Standard.UNIFORM, location_and_scale=lambda low, high: (low, high - low), support=lambda *ends: ends,
    moment=lambda n, low, high: Apply("+", *(low**k * high ** (n - k) for k in range(n + 1))) / (n + 1),
)  # fmt: skip
Exponential = Continuous(
    name="Exponential", takes=(Type.REAL,), spellings="Exponential",
    mean=lambda rate: ONE / rate, allows=lambda rate: rate > ZERO,
    standard=Standard.EXPONENTIAL, location_and_scale=lambda rate: (ZERO, ONE / rate), support=lambda _: (ZERO, None),
    moment=lambda n, rate: math.factorial(n) / rate**n,
    exponential_mean=lambda s, rate: (rate / (rate - s), s < rate),
)  # fmt: skip
Bernoulli = TwoPoint(
    name="Bernoulli", takes=(Type.REAL,), spellings="Bernoulli Bern Ber",
    mean=lambda p: p, allows=lambda p: (p >= ZERO) & (p <= ONE), chance=lambda p: p, other=0,
)  # fmt: skip
Rademacher = TwoPoint(
    name="Rademacher", takes=(), spellings="Rademacher Rad",
    mean=lambda: ZERO, allows=lambda: ONE > ZERO, chance=lambda: ONE / 2, other=-1,
)  # fmt: skip

UniformInt = Equiprobable(
    name="UniformInt", takes=(Type.REAL, Type.REAL), spellings="UniformInt", mean=lambda low, high: (low + high) / 2,
    allows=lambda *ends: And(ends[0] <= ends[1], *(is_integer(each) for each in ends if not each.type.is_whole)),
)  # fmt: skip

DISTRIBUTIONS = {
    name: each for name, each in OPERATIONS.items() if isinstance(each, TwoPoint | Continuous | Equiprobable)
}


def law_mean(law: Term) -> Term:
    return DISTRIBUTIONS[law.op].mean(*law.parts)


def law_domain(law: Term, strict: bool) -> Term:
    distribution = DISTRIBUTIONS[law.op]
    return (distribution.spread if strict and distribution.spread else distribution.allows)(*law.parts)
