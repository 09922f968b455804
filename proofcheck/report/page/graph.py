"""The graph of results: a row for each, below those that it rests on, and arcs beside the rows."""

from __future__ import annotations

from dataclasses import dataclass

from ...audit.parts import reachable
from ..outline import Outline
from ..standing import Standing
from ..theorems import Theorem

ROW = 30  # pixels
WIDTH = 76


@dataclass(frozen=True)
class Graph:
    rows: list[Standing]
    arcs: list[str]  # SVG paths, each from a result to one that rests on it


def graph_of(outline: Outline) -> Graph:
    standings = {each.theorem: each for each in outline.standings}
    below = {each: set(reachable(each.cites, lambda one: one.cites)) for each in standings}
    order: dict[Theorem, int] = {}
    for theorem in standings:
        for each in sorted(below[theorem] & standings.keys(), key=lambda e: (len(below[e]), e.name)):
            order.setdefault(each, len(order))
        order.setdefault(theorem, len(order))
    arcs = [
        _arc(order[each], row)
        for theorem, row in order.items()
        for each in theorem.cites
        if each in order
        and not any(each in below.get(other, ()) for other in theorem.cites if other not in below[each] | {each})
    ]
    return Graph([standings[each] for each in order], arcs)


def _arc(start: int, end: int) -> str:
    top, bottom = (row * ROW + ROW // 2 for row in (start, end))
    bend = WIDTH - min(WIDTH + 14, 14 + 12 * abs(end - start))
    return f"M{WIDTH} {top + 5} C{bend} {top + 5} {bend} {bottom - 5} {WIDTH - 1} {bottom - 5}"
