"""A counterexample that has sequences, followed through time."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ..certify.judge import judge
from ..core.linear import offset
from ..core.points import Drawn, Point, Rounds, Table, Value
from ..core.statement import Statement
from ..core.terms import ONE
from ..core.types import Type
from .explanation import Trajectory
from .region import Profile
from .sides import sides_at
from .worst_case import Spot
from .worst_case_model import WorstCaseModel

_WORTH_A_PLOT = range(8, 33)
_MOST_TIMES = 16
_MOST_LINES = 4
_PLOTTED = 0.25  # of the work on plainer numbers, since a plot shows their scale and not their digits


def trajectory_of(
    statement: Statement, witness: Point, model: WorstCaseModel, profiles: Sequence[Profile]
) -> Trajectory | None:
    """The simplest witness is often two terms long, so a longer one is shown where there is one."""
    if (time := _time(statement)) is None or not any(_terms(statement, witness)):
        return None
    longer = (
        model.plainer(statement, point, 0.8 * found.violation, _PLOTTED)
        for profile in profiles
        if profile.axis.name == time
        for value in sorted(profile.failing, reverse=True)
        if value in _WORTH_A_PLOT
        for point in model.exact_points(profile.spots[value])
        if (found := judge(statement, point).counterexample) and found.violation > profile.spots[value].score / 2
    )
    point = next(longer, witness) if _whole(witness[time]) < _WORTH_A_PLOT[0] else witness
    last = _whole(point[time])
    times = sorted({math.ceil(last * k / _MOST_TIMES) for k in range(1, _MOST_TIMES + 1)})
    if last > 1000:  # each takes a pass over the sequences
        times = times[1::2]
    values = [(t, sides_at(statement, shortened(statement, point, time, t))) for t in times]
    sides = tuple((t, _short(pair[0]), _short(pair[1])) for t, pair in values if pair and all(map(math.isfinite, pair)))
    terms = dict(list(_terms(statement, point))[:_MOST_LINES])
    return Trajectory(time, point, sides, terms) if terms and last > 1 else None


def _time(statement: Statement) -> str | None:
    """The name to plot against: an integer in the goal, preferably one that is a sequence's length."""
    lengths = [each.spans[0].high for each in statement.variables.values() if each.spans]
    sizes = {
        name for each in statement.variables.values() for limit in each.limits[2:] if each.spans for name in limit.free
    }
    sizes |= {name for each in statement.variables.values() for size in each.shape for name in size.free}
    integers = [
        name
        for name, each in statement.variables.items()
        if each.type == Type.INT and each.length is None and not each.is_random and name in statement.goal.free - sizes
    ]
    integers.sort(key=lambda name: all(offset(each, name) is None for each in lengths))
    return integers[0] if lengths and integers else None


def _whole(value: Value) -> int:
    assert isinstance(value, int)
    return value


def shortened(statement: Statement, point: Point, time: str, now: int) -> Point:
    """The point with another value of `time`, and with its sequences cut to match."""
    earlier: dict[str, Any] = {**point, time: now}
    for name, each in statement.variables.items():
        if each.length is not None and (shift := offset(each.length, time)) is not None:
            value, end = earlier[name], max(0, now + shift)
            if isinstance(value, Table):
                earlier[name] = value._replace(values=tuple(row[:end] for row in earlier[name].values))
            elif isinstance(value, Rounds):
                earlier[name] = value._replace(rounds=end)
            elif not isinstance(value, Drawn):
                earlier[name] = value[:end]
    return earlier


def _terms(statement: Statement, point: Point) -> Iterator[tuple[str, tuple[float, ...]]]:
    """A vector is shown by its norm, unless it has one coordinate. A random sequence has a line for each outcome."""
    for name, each in statement.variables.items():
        value: Any = point[name]
        if (
            not each.spans
            or each.spans[0].low != ONE
            or isinstance(value, Drawn | Rounds)
            or not each.type.fits(Type.VALUE)
        ):
            continue
        rows = (
            {f"{name}, outcome {k}": row for k, row in enumerate(value.values, 1)} if each.is_random else {name: value}
        )
        for label, row in rows.items():
            if row:
                terms = Spot.of({name: row}, 0, 1).values[name].reshape(len(row), -1).tolist()
                numbers = tuple(_short(term[0] if len(term) == 1 else math.hypot(*term)) for term in terms)
                yield label if len(terms[0]) == 1 else label.replace(name, f"‖{name}‖", 1), numbers


def _short(number: float) -> float:
    return float(f"{number:.5g}")
