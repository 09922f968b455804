"""A condition for all values, as one at a few of them. The certifier has to show the rest."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...core.combinations import Spans, over_spans
from ...core.family import total
from ...core.ops.logic import If
from ...core.ops.piecewise import floor
from ...core.ops.quantified import at_point
from ...core.ops.sets import proj
from ...core.terms import ZERO, Apply, Bind, Name, Number, Term
from ...core.traverse import substitute, subterms
from ...core.types import Type

Ray = tuple[Term, Term]  # a point and a direction

_REACHES = "0 1/16 -1/16 1/2 -1/2 1 -1 3 -3 16 -16 1024 -1024"
# Under several ForAlls there must be fewer. Those of two levels still make pairs that are near and far.
_NESTED_REACHES = ("0 1 -30", "1/4 -1 32", "1/2 1/5")
_MOST_RAYS, _MOST_NESTED_RAYS = 5, 2


def probed(every: Bind, rays: Sequence[Ray]) -> Term:
    """A ForAll inside it remains."""
    depth = sum(name.startswith("#reach") for name in every.free)
    is_nested = depth > 0 or any(each.op == "Every" for each in subterms(every.body))
    reaches = (_NESTED_REACHES[min(depth, 2)] if is_nested else _REACHES).split()
    rays = rays[: _MOST_NESTED_RAYS if is_nested else _MOST_RAYS]
    ray, reach = Name(f"#ray{depth}", Type.INT), Name(f"#reach{depth}", Type.INT)
    base, direction = (chosen(each, ray) for each in zip(*rays, strict=True))
    point = total(base, chosen([Number(Fraction(each)) for each in reaches], reach) * direction)
    spans: Spans = ((ray.name, ZERO, Number(len(rays) - 1)), (reach.name, ZERO, Number(len(reaches) - 1)))
    match every.body:
        case Apply("or", (Apply("not", (Apply("in_set", (y, points)),)), body)) if y == every.variable:
            return over_spans("ForAll", substitute(body, {every.bound: proj(points, point)}), spans)
    return over_spans("ForAll", at_point(every, floor(point) if every.variable.type is Type.INT else point), spans)


def chosen(options: Sequence[Term], index: Term, first: int = 0) -> Term:
    """The option with this number, if the first has the number `first`."""
    if len(set(options)) == 1:
        return options[0]
    half = len(options) // 2
    return If(index < first + half, chosen(options[:half], index, first), chosen(options[half:], index, first + half))
