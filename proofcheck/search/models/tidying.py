"""Making a witness simpler in its own numbers, which are not those of the model that found it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ...certify.judge import Counterexample
from ...core.ops.logic import ALWAYS
from ...core.points import Branch, Drawn, Point, Rounds, Table
from ...core.types import Type
from ..candidate_checks import CandidateChecks
from ..floats import VISIBLE
from ..repair import Repairer
from ..simplify import Simplifier


def tidied(witness: Counterexample, checks: CandidateChecks, work: float) -> Counterexample:
    statement, meter, best = checks.statement, checks.meter, [witness]

    def breaks(point: Point) -> bool:
        found = checks.judge(point, thorough=False).counterexample
        if is_clear := found is not None and found.violation >= min(VISIBLE / 2, witness.violation / 4):
            best.append(found)
        return is_clear

    if any(isinstance(each, Drawn | Rounds) for each in witness.point.values()):
        return witness
    fixed = [name for name, each in statement.variables.items() if each.type in (Type.FILTRATION, Type.INT)]
    without_repairs = Repairer(replace(statement, hypotheses=(), goal=ALWAYS), fixed, meter)
    with meter.allowing(work, overdraft=True):
        _prune(witness.point, breaks)
        Simplifier(best[-1].point, fixed, breaks, without_repairs).run()
    with meter.allowing(work / 4, overdraft=True):
        _prune(best[-1].point, breaks)
    return best[-1]


def _prune(point: Point, breaks: Callable[[Point], bool]) -> None:
    while (smaller := next(filter(breaks, _with_less(point)), None)) is not None:
        point = smaller


def _with_less(point: Point) -> Iterator[Point]:
    """With equal outcomes made one, or with a piece of news left out as well."""
    tables = {name: each for name, each in point.items() if isinstance(each, Table)}
    if (fewer := merged(point)) != point:
        yield fewer
    for name, table in tables.items():
        branches: Any = table.values
        for k in reversed(range(len(branches[0].news)) if isinstance(branches[0], Branch) else ()):
            values = tuple(each._replace(news=each.news[:k] + each.news[k + 1 :]) for each in branches)
            yield merged({**point, name: table._replace(values=values)})


def merged(point: Point) -> Point:
    """Outcomes that cannot be told apart are one."""
    tables = {name: each for name, each in point.items() if isinstance(each, Table)}
    rows: dict[Any, Any] = {}
    for chance, *row in zip(
        *(e.probabilities for e in list(tables.values())[:1]), *(e.values for e in tables.values()), strict=True
    ):
        key = tuple(row)
        rows[key] = rows[key] + chance if key in rows else chance
    return {
        **point,
        **{name: Table(tuple(rows.values()), tuple(row[k] for row in rows)) for k, name in enumerate(tables)},
    }
