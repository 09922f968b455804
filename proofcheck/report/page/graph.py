"""The graph of results: a row for each, below those that it rests on, and arcs beside the rows."""

from __future__ import annotations

from dataclasses import dataclass
from graphlib import TopologicalSorter

from ...audit.parts import Part, reachable
from ...audit.results import Result
from ..outline import Outline

ROW = 46  # pixels
WIDTH = 76


@dataclass(frozen=True)
class Graph:
    rows: list[Result]
    arcs: list[str]  # SVG paths, each from a result to one that rests on it
    premises: list[list[Result]]  # by row


def graph_of(outline: Outline) -> Graph:
    by_part = {each._part: each for each in outline.results}
    nodes = dict.fromkeys(each._part for each in outline.claims if each._is_main or each.proof_status)
    nodes |= {used: None for each in outline.results for used in each._grounds.uses if used in by_part}

    def direct(part: Part) -> list[Part]:
        grounds = by_part[part]._grounds
        return [each for each in (*grounds.steps, *grounds.uses) if each in by_part]

    def below(part: Part) -> list[Part]:
        """The nearest results that have a row, reached through the steps that have none."""
        reached = reachable(direct(part), lambda each: [] if each in nodes else direct(each))
        return [each for each in reached if each in nodes]

    premises = {each: below(each) for each in nodes}
    ancestors: dict[Part, set[Part]] = {}
    for part in TopologicalSorter(premises).static_order():
        indirect = set().union(*(ancestors[each] for each in premises[part]))
        ancestors[part] = indirect | set(premises[part])
        premises[part] = [each for each in premises[part] if each not in indirect]
    order: dict[Part, int] = {}

    def place(part: Part) -> None:
        if part not in order:
            for each in premises[part]:
                place(each)
            order[part] = len(order)

    for part in nodes:
        place(part)
    arcs = [_arc(order[each], row) for part, row in order.items() for each in premises[part]]
    return Graph([by_part[each] for each in order], arcs, [[by_part[e] for e in premises[each]] for each in order])


def _arc(start: int, end: int) -> str:
    top, bottom = (row * ROW + ROW // 2 for row in (start, end))
    bend = WIDTH - min(WIDTH + 14, 14 + 12 * (end - start))
    return f"M{WIDTH} {top + 5} C{bend} {top + 5} {bend} {bottom - 5} {WIDTH - 1} {bottom - 5}"
