"""How to sample inside the hypotheses: an order of the variables, each bounded in terms of those before it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...core.linear import constant
from ...core.terms import Apply, Number, Term
from ...core.traverse import substitute
from .adjustments import Adjustment, MatrixBound, adjustments, is_about_a_spectrum, matrix_bounds, onto_bounds
from .bounds import BRANCH, Bound
from .constraints import Constraint, bounds_on, flat_relations, relations
from .flat import Flattener
from .inline import Inlined

_MOST_PAIRED = 4


@dataclass
class Placement:
    name: str
    bounds: list[Bound] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)


def plan(inlined: Inlined, sizes: frozenset[str], flat: Flattener | None) -> list[Placement]:
    """Works backwards: the variable placed last is one that can answer for all that mentions it."""
    planner = _Planner(inlined, sizes, flat)
    for condition in inlined.hypotheses:
        planner.require(condition)
    if isinstance(inlined.goal, Apply) and inlined.goal.op == "!=":
        planner.require(Apply("==", *inlined.goal.parts))
    placements = []
    while planner.waiting:
        placements.append(planner.placed(min(planner.waiting, key=planner.unfitness)))
    return placements[::-1]


class _Planner:
    def __init__(self, inlined: Inlined, sizes: frozenset[str], flat: Flattener | None) -> None:
        self._inlined, self._sizes, self._flat = inlined, sizes, flat
        self.waiting = [name for name in inlined.variables if name not in sizes]
        self._constraints: list[Constraint] = []
        self._solved: dict[tuple[str, Constraint], list[Bound]] = {}
        self._ordered: dict[tuple[str, Constraint], list[MatrixBound]] = {}
        self._adjusted: dict[tuple[str, Constraint], bool] = {}

    def require(self, condition: Term) -> None:
        inlined, flat = self._inlined, self._flat
        for whole in relations(condition):
            is_spectral = is_about_a_spectrum(whole[0])
            for relation, spans in flat_relations(*whole, flat) if flat and not is_spectral else [whole]:
                limits = (limit for span in spans for limit in span.parts[1:])
                shown = flat(relation) if flat and is_spectral else relation
                names = frozenset(name for each in (shown, *limits) for name in inlined.inputs(each)) - self._sizes
                self._add(Constraint(relation, spans, names), is_spectral)

    def _add(self, constraint: Constraint, is_spectral: bool) -> None:
        inlined = self._inlined
        self._constraints.append(constraint)
        for name in constraint.names:
            is_matrix, key = is_spectral and bool(inlined.variables[name].spans), (name, constraint)
            self._solved[key] = [] if is_matrix else bounds_on(inlined, name, constraint)
            declared = inlined.declared.get(name) if is_matrix else None
            self._ordered[key] = list(matrix_bounds(declared, constraint, inlined)) if declared else []
            self._adjusted[key] = not is_spectral and bool(adjustments(inlined, name, [constraint], bounded=False))

    def _is_met_by(self, name: str, constraint: Constraint) -> bool:
        return any(each[name, constraint] for each in (self._solved, self._ordered, self._adjusted))

    def unfitness(self, name: str) -> tuple[int, int, int, int]:
        own = [each for each in self._constraints if name in each.names]
        coupled = [each for each in own if len(each.names) > 1]
        left = [each for each in coupled if not self._is_met_by(name, each)]
        equalities = [each for each in coupled if each.relation.op == "=="]
        if any(self._solved[name, each] for each in equalities):  # its value is then fixed, whatever bounds it has
            left += [each for each in coupled if each not in equalities and each not in left]
        lost = sum(each in left for each in equalities) + max(0, len(equalities) - 1)
        return lost, len(left), len(own) - len(coupled), -self.waiting.index(name)

    def placed(self, name: str) -> Placement:
        own = [each for each in self._constraints if name in each.names]
        bounds = [bound for each in own for bound in self._solved[name, each]]
        whole = [each for each in own if not self._solved[name, each] and self._adjusted[name, each]]
        ordered = [bound for each in own for bound in self._ordered[name, each]]
        moves = adjustments(self._inlined, name, whole, bool(bounds or ordered))
        self.waiting.remove(name)
        self._constraints = [each for each in self._constraints if name not in each.names]
        for condition in _room(bounds, self._sizes) if name not in self._inlined.lengths else ():
            self.require(condition)
        if flat := self._flat:
            bounds = [
                replace(each, value=flat(each.value), side=None if each.side is None else flat(each.side))
                for each in bounds
            ]
            moves = [*onto_bounds(ordered, flat.stored), *moves]
        return Placement(name, bounds, moves)


def _room(bounds: list[Bound], sizes: frozenset[str]) -> Iterator[Term]:
    """What the earlier variables must meet to leave this one an interval. Sizes are taken to be positive."""
    lows, highs = [], []
    for bound in bounds[:_MOST_PAIRED]:
        if bound.side is not None and bound.centre is None and BRANCH.name not in bound.value.free:
            sign = constant(substitute(bound.side, dict.fromkeys(sizes, Number(10**6)))) or 0
            lows += [bound.value] if sign > 0 else []
            highs += [bound.value] if sign < 0 else []
    return (low <= high for low in lows for high in highs)
