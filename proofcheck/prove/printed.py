"""What normal forms hide: that a square multiplied out is a square, and that a clipped vector is one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from ..core.terms import Apply, Item, Term
from ..core.traverse import linear_form, substitute
from .goals import inside
from .logic.context import Context, Theorem
from .logic.recursion import STEP
from .logic.theory import Theory

if TYPE_CHECKING:
    from .session import Session


def as_printed(session: Session, context: Context, statements: list[Term]) -> list[Theorem]:
    law = partial(session.law, context)
    terms = list(dict.fromkeys(part for each in statements for part in inside(each) if isinstance(part, Apply)))
    squared = [e.parts[0].parts[0] for e in terms if e.op == "**" and getattr(e.parts[0], "op", "") == "norm"]
    laws = [law("vector-square", u=each) for each in squared if len(context.algebra.normal(each).terms) > 1]
    clips = [each.parts for each in terms if each.op == "clip"]
    laws += [law("clip-is-bounded", u=u, r=radius) for u, radius in clips]
    for (u, radius), (v, other) in combinations(clips, 2):
        laws += [law("clip-does-not-expand", u=u, v=v, r=radius)] if radius == other else []
    for difference in squared:
        laws += [law("clip-is-a-projection", u=u, v=v, r=r) for u, r, v in _projected(context.theory, difference)]
    return laws


def _projected(theory: Theory, difference: Term) -> Iterator[tuple[Term, Term, Term]]:
    """u, r and v, where this is the difference of v and a recurrence's term clip(u, r)."""
    form = linear_form(difference)
    for item, other in permutations(form) if sorted(form.values()) == [-1, 1] else ():
        rule = theory.recurrences[item.name].rule if isinstance(item, Item) and item.name in theory.unfoldable else None
        if isinstance(rule, Apply) and rule.op == "clip":
            u, radius = substitute(rule, {STEP.name: item.index}).parts
            yield u, radius, other
