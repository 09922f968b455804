"""Which recurrences are sure to have a solution. The equations of any other might contradict each other."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from itertools import product

from ...core.definitions import Definition, reachable
from ...core.inlining import STEP
from ...core.linear import linear_form
from ...core.terms import ONE, Item, Over, Term


def well_founded(recurrences: Mapping[str, Definition]) -> set[str]:
    """Those in which every way from a sequence back to itself leads to a lower index, and ends at a base case."""
    steps: dict[tuple[str, str], float] = {}
    for name, each in recurrences.items():
        bodies: list[tuple[Term, float]] = [(body, index) for index, body in each.bases.items()]
        bodies += [] if each.rule is None else [(each.rule, min(each.bases, default=-math.inf) + 1)]
        for body, first in bodies:
            for used, index in _uses(body, ()):
                if used in recurrences:
                    steps[name, used] = max(steps.get((name, used), -math.inf), lead(index, first))
    ahead = longest_paths(recurrences, steps)
    doubtful = {name for name, each in recurrences.items() if not each.bases or ahead[name, name] >= 0}
    return {name for name in recurrences if doubtful.isdisjoint(reachable([name], recurrences))}


def longest_paths(names: Collection[str], steps: Mapping[tuple[str, str], float]) -> dict[tuple[str, str], float]:
    """Exact where no cycle can be reached whose length is 0 or more. Such a cycle shows as one."""
    paths = {**dict.fromkeys(product(names, names), -math.inf), **steps}
    for middle, start, end in product(names, repeat=3):
        if min(paths[start, middle], paths[middle, end]) > -math.inf:
            paths[start, end] = max(paths[start, end], paths[start, middle] + paths[middle, end])
    return paths


def _uses(term: Term, binders: tuple[Over, ...]) -> Iterator[tuple[str, Term]]:
    """Each sequence that is used, and a term that its index does not exceed."""
    if isinstance(term, Item):
        index = term.index
        for over in reversed(binders):
            if weight := linear_form(index).get(over.variable):
                lowest = over.low if over.low.type.is_whole else over.low - 1  # limits are rounded down
                index = index + ((over.high if weight > 0 else lowest) - over.variable) * weight
        yield term.name, index
    elif term.op == "pick":
        yield term.parts[0].name, term  # any index
    for position, part in enumerate(term.parts):
        yield from _uses(part, (*binders, term) if isinstance(term, Over) and position == 0 else binders)


def lead(index: Term, first: float) -> float:
    """At most how far the index is past that of the term being defined, which is `first` or more."""
    form = linear_form(index)
    shift = math.ceil(form.pop(ONE, 0))
    if not form:
        return shift - first
    return shift if form == {STEP: 1} else math.inf
