"""Which vectors lie in the space of those that the paper puts in an R^d."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

from .shapes import Relation, Shape, Shapes, is_transposed
from .trees import Tree

_KEEPS_THE_SIZE = ("add", "neg", "bracket", "div", "root", "odot", "mean", "nearest", "apply")


def with_those_added(members: Set[str], relations: Iterable[Relation], shapes: Shapes) -> set[str]:
    """Vectors that are added or equated have one size, and a gradient has that of its point."""
    groups = [{e for side in sides for e in _letters(side, shapes)} for sides, wanted in relations if not wanted]
    found, count = set(members), 0
    while count < len(found):
        count = len(found)
        found = found.union(*(each for each in groups if not each.isdisjoint(found)))
    return found


def _letters(tree: Tree, shapes: Shapes) -> Iterator[str]:
    if shapes.of(tree) != Shape.VECTOR:
        return
    is_scaled = tree.kind == "mul" and all(
        shapes.of(each) in (Shape.NUMBER, Shape.VECTOR) and not is_transposed(each) for each in tree.parts
    )
    if tree.kind == "symbol":
        yield tree.head.text
    elif tree.kind == "gradient" and tree.row[0].is_bare:
        yield from _letters(tree.parts[0], shapes)
    elif is_scaled or tree.kind in _KEEPS_THE_SIZE:
        for part in tree.parts:
            yield from _letters(part, shapes)
