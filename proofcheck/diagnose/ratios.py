"""What one exact point certifies about the constant of a bound."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from ..certify.judge import judge
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import ZERO, Apply, Number, Term
from ..search.extremes import HARDLY_ODD, oddness
from ..search.values import significant
from .explanation import Constant
from .inquiry import restated
from .sides import coefficient, sides_at, with_constant
from .worst_case_model import WorstCaseModel

DIGITS = 6
_MOST_SHOWN = Fraction(10**6)
_BOUNDLESS = 1e5
_CONCESSIONS = ((Fraction(1, 100), 100), (Fraction(1, 25), 10))
_TRIES = 40
_ODD = 3.0  # enough to be worth a second concession


@dataclass(frozen=True)
class Evidence:
    excess: float
    constant: Constant


def simplified(model: WorstCaseModel, bound: Apply, found: Constant, tries: int = 0) -> Constant:
    sides = sides_at(model.statement, found.witness)
    statement = restated(model.statement, _excuse(bound, found.fails_with, sides is not None and sides[1] > 0))
    return replace(found, witness=model.plainer(statement, found.witness, tries))


def moderated(model: WorstCaseModel, bound: Apply, found: Constant) -> Constant:
    """The last digits of a constant need an extreme witness. They are given up if that makes the witness ordinary."""
    best = found
    for share, most in _CONCESSIONS if found.fails_with is not None else ():
        if (odd := oddness(best.witness)) <= (HARDLY_ODD if best is found else _ODD):
            break
        weaker = simplified(model, bound, replace(best, fails_with=_conceded(found, share, most)), _TRIES)
        best = weaker if oddness(weaker.witness) < odd - HARDLY_ODD else best
    return best


def _conceded(found: Constant, share: Fraction, most: int) -> Fraction:
    """A short constant that fails by this share less. Where none would do, it is at most `most` times the printed."""
    assert found.fails_with is not None
    power = 1 if found.is_least else -1
    excess = (found.fails_with / found.printed) ** power
    slack = excess * (Fraction(1, 5) if found.growth else share)
    if excess > 1:  # a false claim must still be shown to be false
        slack = min(slack, (excess - 1) / 5)
    wanted = min(excess - slack, Fraction(most)) if found.growth or found._is_boundless else excess - slack
    numbers = (rounded(found.printed * wanted**power, digits, up=not found.is_least) for digits in range(2, DIGITS))
    return next((each for each in numbers if (each / found.printed) ** power >= wanted - slack), found.fails_with)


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
    excess = left / right if is_least else right / left
    return Evidence(excess, Constant(printed, is_least, number, point, None, _is_boundless=excess > _BOUNDLESS))


def rounded(value: Fraction, digits: int, *, up: bool) -> Fraction:
    nearest, unit = significant(value, digits), Fraction(10) ** (math.floor(math.log10(value)) + 1 - digits)
    if up:
        return nearest + unit if nearest < value else nearest
    return nearest - unit if nearest > value else nearest
