"""An index letter that was not changed with the rest of a line, as in a sum over j of terms a_i."""

from __future__ import annotations

from collections.abc import Iterator, Set
from contextlib import suppress

from ..claims.premises import Deduction
from ..core.linear import shifted, with_tidy_indices
from ..core.ops.logic import RELATIONS
from ..core.terms import Call, Name, Over, Term
from ..core.traverse import rewrite, substitute, subterms
from ..errors import IllTyped
from .edits import Edit, Slip


def stray_indices(deduction: Deduction, indices: Set[str]) -> list[Edit]:
    """`indices` are the names that count rounds or terms."""
    goal, found = deduction.goal, dict[Term, Edit]()
    if goal.op not in RELATIONS or deduction.has_other_readings or not goal.free.isdisjoint(deduction.opaque):
        return []
    with suppress(IllTyped):
        for old, new in (*_in_idle_sums(goal, indices), *_beyond_their_sums(goal)):
            edited = rewrite(goal, {old: new}.get)
            found.setdefault(edited, Edit(Slip.INDEX, old, new, edited))
    return list(found.values())


def _in_idle_sums(goal: Term, indices: Set[str]) -> Iterator[tuple[Term, Term]]:
    """A sum whose terms have another index, and not its own."""
    for total in (each for each in subterms(goal) if isinstance(each, Over) and each.index not in each.body.free):
        for name in sorted(_subscripts(total.body) & indices):
            yield total, total.with_parts(substitute(total.body, {name: total.variable}), total.low, total.high)


def _beyond_their_sums(goal: Term) -> Iterator[tuple[Term, Term]]:
    """One side sums over k, and the other still has a k where a limit of that sum belongs."""
    for summed, other in (goal.parts, goal.parts[::-1]):
        sums = (each for each in subterms(summed) if isinstance(each, Over) and each.index not in summed.free)
        for total in (each for each in sums if each.index in other.free and other not in subterms(summed)):
            for end in (total.high, shifted(total.high, 1)):
                yield other, with_tidy_indices(substitute(other, {total.index: end}))


def _subscripts(term: Term) -> set[str]:
    calls = (each for each in subterms(term) if isinstance(each, Call))
    return {each.name for call in calls for each in call.arguments if isinstance(each, Name)} & term.free
