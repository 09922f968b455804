"""What one exact point certifies about the constant of a bound."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from ..certify.judge import judge
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import ZERO, Apply, Number, Term
from ..search.values import significant
from .explanation import Constant
from .inquiry import restated
from .sides import coefficient, sides_at, with_constant
from .worst_case_model import WorstCaseModel

DIGITS = 6
_MOST_SHOWN = Fraction(10**6)


@dataclass(frozen=True)
class Evidence:
    excess: float
    constant: Constant


def simplified(model: WorstCaseModel, bound: Apply, found: Constant) -> Constant:
    sides = sides_at(model.statement, found.witness)
    statement = restated(model.statement, _excuse(bound, found.fails_with, sides is not None and sides[1] > 0))
    return replace(found, witness=model.plainer(statement, found.witness))


def _excuse(bound: Apply, number: Fraction | None, is_positive: bool) -> Term:
    """A condition that is false only where the claim fails with this constant and every tighter one (None: any)."""
    left, right = bound.parts
    if number is None:
        return bound | ((right > ZERO) | (left < ZERO) if "<" in bound.op else (right < ZERO) | (left > ZERO))
    return (right <= ZERO if is_positive else right >= ZERO) | with_constant(bound, Number(number))


def certified(statement: Statement, bound: Apply, point: Point) -> Evidence | None:
    """The constant that this point rules out, if the certifier confirms that and the sign of the right side."""
    if (sides := sides_at(statement, point)) is None or not all(map(math.isfinite, sides)):
        return None
    (left, right), (printed, _) = sides, coefficient(bound.parts[1])
    is_least = ("<" in bound.op) == (right > 0)
    if left == right == 0:
        return None
    if left * right <= 0 or not 1e-200 < left / right < 1e200:
        is_hopeless = judge(restated(statement, _excuse(bound, None, False)), point).counterexample is not None
        return Evidence(math.inf, Constant(printed, True, None, point, None)) if is_hopeless else None
    exact = min(max(Fraction(left / right), 1 / _MOST_SHOWN), _MOST_SHOWN) * printed
    nudge = Fraction(1, 10 ** (DIGITS + 6)) * (-1 if is_least else 1)
    is_extreme = exact / printed == (_MOST_SHOWN if is_least else 1 / _MOST_SHOWN)
    number = exact if is_extreme else rounded(exact * (1 + nudge), DIGITS, up=not is_least)
    if judge(restated(statement, _excuse(bound, number, right > 0)), point).counterexample is None:
        return None
    return Evidence(left / right if is_least else right / left, Constant(printed, is_least, number, point, None))


def rounded(value: Fraction, digits: int, *, up: bool) -> Fraction:
    nearest, unit = significant(value, digits), Fraction(10) ** (math.floor(math.log10(value)) + 1 - digits)
    if up:
        return nearest + unit if nearest < value else nearest
    return nearest - unit if nearest > value else nearest
