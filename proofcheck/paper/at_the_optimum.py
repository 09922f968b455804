"""A step leaves out the gradient at a minimiser, as it is 0. Facts about two points are still taken there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..core.terms import Call, Name
from ..core.types import Type
from .general import Occurrence


def gradients_at_the_optimum(found: Sequence[Occurrence]) -> Iterator[Occurrence]:
    """For grad f(x) beside an x^*, the term grad f(x^*)."""
    names = (each.term for each in found if isinstance(each.term, Name) and each.term.type == Type.VECTOR)
    best = list(dict.fromkeys(each for each in names if "_star" in each.name))
    for call, scope in found if len(best) == 1 else ():
        places = [at for at, each in enumerate(call.parts) if each.type == Type.VECTOR]
        if isinstance(call, Call) and call.name.startswith("grad_") and len(places) == 1:
            moved = call.with_parts(*call.parts[: places[0]], best[0], *call.parts[places[0] + 1 :])
            yield Occurrence(moved, scope if any(each.index in moved.free for each in scope) else ())
