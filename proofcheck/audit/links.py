"""Which steps the prover is given without being told: those that lead to a goal through sides that they share."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.ops.logic import RELATIONS
from ..core.statement import spelled
from ..core.traverse import conjuncts
from .parts import Part

_MOST_LINKS = 12


def leading_to(part: Part, steps: Sequence[Part]) -> list[Part]:
    """In an argument that works backwards, a step also shares its own hypothesis with the next one's goal."""
    given = {spelled(each) for each in part.step.statement.hypotheses}
    ends = {each: _sides(each) | ({*map(spelled, each.step.statement.hypotheses)} - given) for each in steps}
    reached, found = _sides(part), list[Part]()
    while new := [each for each in steps if each not in found and not reached.isdisjoint(_sides(each))]:
        found += new
        reached = reached.union(*(ends[each] for each in new))
    return [each for each in steps if each in found[:_MOST_LINKS]]


def resumed_by(step: Part, earlier: Sequence[Part]) -> list[Part]:
    """A chain that starts again from a side of an earlier one puts the steps so far together."""
    sides = _sides(step)
    if not earlier or not sides.isdisjoint(_sides(earlier[-1])) or all(sides.isdisjoint(_sides(e)) for e in earlier):
        return []
    return list(earlier[-_MOST_LINKS:])


def _sides(part: Part) -> set[str]:
    """With the conditions themselves, and without what is only a name or a number."""
    conditions = [] if part.step.untested else list(conjuncts(part.step.statement.goal))
    sides = (side for each in conditions if each.op in RELATIONS for side in each.parts if side.parts and side.free)
    return {spelled(each) for each in (*conditions, *sides)}
