"""The constant or factor that mends a step. There are too many to list, so it is solved for."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from ..core.points import Point
from ..core.terms import ONE, Number, Term, addends
from ..core.traverse import rewrite
from .edits import Edit, Slip
from .tightness import Tightness
from .trials import Trials

_LARGEST = 1000
_LARGEST_IN_RATIOS = 12
_MOST_TERMS = 16
_POWERS = (1, -1, 2, -2)


def solved_edits(trials: Trials, goal: Term, edits: Sequence[Edit], witness: Point) -> Iterator[Edit]:
    """From each edit that doubles a term. The gap is taken to be linear in that term, which only a proof confirms."""
    if goal.op != "==" or (printed := _gap(trials, goal, witness)) is None:
        return
    for edit in filter(_is_doubling, edits):
        doubled = _gap(trials, edit.goal, witness)
        if doubled is None or doubled == printed:
            continue
        factor = (1 - printed / (doubled - printed)).limit_denominator(_LARGEST)
        if _is_simple(factor):
            yield _scaled(edit, factor)


def tightening_edits(
    tightness: Tightness, goal: Term, edits: Sequence[Edit], parameters: Sequence[Term]
) -> Iterator[Edit]:
    """From each edit that doubles a term: the number or parameter that leaves the premises no slack."""
    doublings = sorted(filter(_is_doubling, edits), key=lambda each: each.old not in addends(goal.parts[1]))
    for edit in doublings[:_MOST_TERMS]:
        if (wanted := tightness.factors(edit.goal)) is None:
            continue
        for parameter, power in ((ONE, 0), *product(parameters, _POWERS)):
            if values := tightness.values(parameter):
                rests = [each / value**power for each, value in zip(wanted, values, strict=True)]
                number = Fraction(rests[0]).limit_denominator(_LARGEST)
                is_one_slip = number == 1 if power else _is_simple(number)
                if is_one_slip and all(math.isclose(each, number, rel_tol=1e-6) for each in rests):
                    yield _scaled(edit, number, parameter, power)
                    break


def _is_simple(factor: Fraction) -> bool:
    smaller, larger = sorted((factor.numerator, factor.denominator))
    return factor > 0 and larger <= (_LARGEST if smaller == 1 else _LARGEST_IN_RATIOS)


def _size(term: Term) -> Term:
    return term.parts[0] if term.op == "neg" else term


def _is_doubling(edit: Edit) -> bool:
    return edit.slip == Slip.CONSTANT and _size(edit.new) == Number(2) * _size(edit.old)


def _scaled(doubling: Edit, number: Fraction, parameter: Term = ONE, power: int = 0) -> Edit:
    scaled = _size(doubling.old)
    if power:
        factor = parameter if abs(power) == 1 else parameter ** abs(power)
        scaled = factor * scaled if power > 0 else scaled / factor
    scaled = scaled if number.numerator == 1 else Number(number.numerator) * scaled
    scaled = scaled if number.denominator == 1 else scaled / Number(number.denominator)
    change = {_size(doubling.new): scaled}.get
    slip = Slip.FACTOR if power else Slip.CONSTANT
    return Edit(slip, doubling.old, rewrite(doubling.new, change), rewrite(doubling.goal, change))


def _gap(trials: Trials, equation: Term, point: Point) -> Fraction | None:
    if found := trials.judged(equation, (), point).counterexample:
        with suppress(ValueError):  # the sides are vectors
            return Fraction(found.left) - Fraction(found.right)
    return None
