"""A counterexample that has sequences, followed through time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..certify.judge import PRECISIONS, Outcome, judge
from ..core.linear import offset
from ..core.ops.logic import ALWAYS
from ..core.points import Drawn, Point, Rounds, Table, Value
from ..core.statement import Statement
from ..core.types import Type
from .explanation import Trajectory
from .inquiry import restated
from .sides import sides_at
from .worst_case import Spot

_FEWEST_TIMES = 4  # a shorter witness is read faster than its plot
_MOST_TIMES = 16
_MOST_LINES = 4
_STEPS = 20_000


def trajectory_of(statement: Statement, witness: Point) -> Trajectory | None:
    if (time := _time(statement)) is None or (last := _whole(witness[time])) < _FEWEST_TIMES:
        return None
    if not (terms := dict(islice(_terms(statement, witness, time), _MOST_LINES))):
        return None
    times = sorted({math.ceil(last * k / _MOST_TIMES) for k in range(1, _MOST_TIMES + 1)})
    if last > 1000:  # each takes a pass over the sequences
        times = times[1::2]
    points = {t: shortened(statement, witness, time, t) for t in times}
    values = [(t, sides_at(statement, each)) for t, each in points.items() if _may_be_admissible(statement, each)]
    sides = tuple((t, _short(pair[0]), _short(pair[1])) for t, pair in values if pair and all(map(math.isfinite, pair)))
    return Trajectory(time, witness, sides, terms)


def _may_be_admissible(statement: Statement, point: Point) -> bool:
    """Sides that cross where a hypothesis fails would look like a failure of the claim."""
    found = judge(restated(statement, ALWAYS), point, steps=_STEPS, precisions=PRECISIONS[:1])
    return found.outcome != Outcome.INADMISSIBLE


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


def _terms(statement: Statement, point: Point, time: str) -> Iterator[tuple[str, tuple[float, ...]]]:
    """A vector is shown by its norm, unless it has one coordinate. A random sequence has a line for each outcome."""
    for name, each in statement.variables.items():
        value: Any = point[name]
        if (
            not each.is_plain_sequence
            or offset(each.spans[0].high, time) is None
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
