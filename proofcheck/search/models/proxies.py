"""How subgaussian a law with mean zero and finitely many values is, as a term."""

from __future__ import annotations

from collections.abc import Callable

from ...core.ops.logic import Eq, If
from ...core.ops.piecewise import Max, Min
from ...core.ops.powers import exp, log, sqrt
from ...core.terms import ONE, ZERO, Name, Number, Over, Term
from ...core.types import Type

Mean = Callable[[Callable[[Term], Term]], Term]  # of a function of the quantity

_MARGIN = ONE + ONE / 100  # for what lies between the values of c that are tried
_TRIED = 14


def two_point_proxy(chance: Term, one: Term, other: Term) -> Term:
    """By the formula of Kearns and Saul, with a little room for the certifier."""
    share = If(Eq(chance, ONE / 2), ONE / 2, _MARGIN * sqrt((1 - chance * 2) / (log(1 / chance - 1) * 2)))
    return abs(one - other) * Min(ONE / 2, share)


def proxy_of(mean: Mean, low: Term, high: Term) -> Term:
    """About the least s for which it is. Half its range is enough, by Hoeffding's lemma."""
    k, width = Name("@tilt", Type.INT), high - low

    def needed(c: Term) -> Term:
        return log(mean(lambda x: exp(c * x))) * 2 / c**2

    c = (Number(7) / 5) ** k / (2 * width)
    square = Max(mean(lambda x: x**2), Over("MaxOver", k.name, Max(needed(c), needed(-c)), ONE, Number(_TRIED)))
    return If(width > 0, Min(width / 2, _MARGIN * sqrt(square)), ZERO)
