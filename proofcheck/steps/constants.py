"""The constant that mends an equation. There are too many to list, so it is solved for at the witness."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from ..core.points import Point
from ..core.terms import Number, Term
from ..core.traverse import rewrite
from .edits import Edit, Slip
from .trials import Trials

_LARGEST = 1000


def solved_edits(trials: Trials, goal: Term, edits: Sequence[Edit], witness: Point) -> Iterator[Edit]:
    """From each edit that doubles a term. The gap is taken to be linear in that term, which only a proof confirms."""
    if goal.op != "==" or (printed := _gap(trials, goal, witness)) is None:
        return
    for edit in (each for each in edits if each.slip == Slip.CONSTANT):
        size = edit.old.parts[0] if edit.old.op == "neg" else edit.old
        twice = Number(2) * size
        doubled = _gap(trials, edit.goal, witness) if edit.new in (twice, -twice) else None
        if doubled is None or doubled == printed:
            continue
        factor = (1 - printed / (doubled - printed)).limit_denominator(_LARGEST)
        if 0 < factor <= _LARGEST and 1 in (factor.numerator, factor.denominator):
            scaled = Number(factor) * size if factor > 1 else size / Number(1 / factor)
            change = {twice: scaled}.get
            yield Edit(Slip.CONSTANT, edit.old, rewrite(edit.new, change), rewrite(edit.goal, change))


def _gap(trials: Trials, equation: Term, point: Point) -> Fraction | None:
    if found := trials.judged(equation, (), point).counterexample:
        with suppress(ValueError):  # the sides are vectors
            return Fraction(found.left) - Fraction(found.right)
    return None
