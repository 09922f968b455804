"""Whether undefined values leave only a sliver of what the hypotheses allow.

sqrt(log(delta)) pins delta to 1, and an index past a sequence's end may cap its length at 1. Whatever holds on such a
sliver says nothing of the claim that was meant.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from random import Random
from typing import Any, cast

from ..certify.judge import Outcome
from ..core.definitions import reachable
from ..core.points import Drawn, Point, Table, Value
from ..core.terms import Over
from ..core.traverse import subterms
from ..core.types import Type
from ..meter import MILLISECOND
from ..syntax.conventions import COUNTERS, is_counted_by, letter_of
from .candidate_checks import CandidateChecks
from .repair import Repairer
from .sizes import Chosen, Sizes
from .values import Path, at, changed

_FIRST_WORK = 60 * MILLISECOND
_WORK = 1500 * MILLISECOND  # once a point is lost to an undefined value
_NUDGE = Fraction(1, 2**60)
_LONG = (64, 60, 61)  # a square and a power of 2, a multiple of all small numbers, and a prime
_MIDDLING = 12
_FEW = 2
_DEFINED = (Outcome.HOLDS, Outcome.BREAKS, Outcome.TOO_CLOSE)


@dataclass(frozen=True)
class _Loss:
    """A point that the hypotheses do not rule out, and at which something is undefined."""

    point: Point
    what: str
    cause: str
    pinned: str = ""

    def reason(self, sliver: str) -> str:
        return f"{self.what} is defined only {sliver}, because of {self.cause}"


class _Unclear(Exception):
    """A point could not be judged, so it may be defined."""


class Slivers:
    def __init__(self, checks: CandidateChecks, sizes: Sizes, drawn: Callable[[Chosen], Iterable[Point]]) -> None:
        """`drawn` gives points of these sizes that are likely to meet the hypotheses."""
        self._checks, self._sizes, self._drawn = checks, sizes, drawn
        self._statement, self._meter = checks.statement, checks.meter
        self._repairer = Repairer(self._statement, sizes.names, self._meter) if self._statement.is_plain else None
        self._so_far = ""  # what stands if the work runs out
        self._has_loss = checks.undefined is not None
        self._factors = Random(0)

    def reason(self, example: Point, samples: Callable[[], Sequence[Point]]) -> str:
        """Empty unless only a sliver is left. At `example` both sides are defined."""
        self._meter.deadline = math.inf  # the work is counted, so that a busy machine misses no sliver
        for work in (_FIRST_WORK, _WORK):
            with self._meter.allowing(work, overdraft=True):
                try:
                    return self._reason(example, samples)
                except _Unclear:
                    return ""
            if not self._has_loss:
                break
        return self._so_far

    def _reason(self, example: Point, samples: Callable[[], Sequence[Point]]) -> str:
        if loss := self._pinned(example):
            self._so_far = loss.reason(f"at single values of {loss.pinned}")
            others = (each for each in samples() if self._look(each) is True)
            if (roomy := next((each for each in others if not self._pinned(each)), None)) is None:
                return self._so_far
            example, self._so_far = roomy, ""
        for name in self._lengths():
            if loss := self._capped(name, example):
                return loss.reason(f"for small {name}")
        return ""

    def _look(self, point: Point) -> _Loss | bool:
        """True if all is defined there, and False if a hypothesis is false."""
        found = self._checks.judge(point, thorough=False)
        if found.outcome == Outcome.UNDECIDED:
            raise _Unclear
        if found.outcome in _DEFINED or not found.reason:
            return found.outcome in _DEFINED
        self._has_loss = True
        return _Loss(point, "a side" if found.outcome == Outcome.UNDEFINED else "a hypothesis", found.reason)

    def _pinned(self, point: Point) -> _Loss | None:
        """The undefined point next to a number that cannot be moved at all, if there is such a number.

        Each move starts where the last ended, since at 0 both x and y of sqrt(-x*y) can move alone.
        """
        point = self._widened(point)
        paths = [
            path
            for name, each in self._statement.variables.items()
            if not (each.type in (Type.FUNCTION, Type.NORM) or each.is_symmetric or name in self._sizes.names)
            for path in _some_paths((name,), point[name])
        ]
        point, paths = self._moved_together(point, paths)
        for count, path in enumerate(paths, 1):
            name, loss = str(path[0]), None
            # Equal nudges could lead back onto x = y, and a larger one could overshoot 0 <= y <= x.
            share = 1 / (count + Fraction(self._factors.randrange(2**10), 2**10))
            for value in _moves(at(point, path), share, self._counts(name)):
                moved = self._repaired(changed(point, path, value), path)
                if (found := self._look(moved)) is True:
                    point = moved
                    break
                loss = loss or found
            else:
                if isinstance(loss, _Loss):
                    return replace(loss, pinned=name)
        return None

    def _moved_together(self, point: Point, paths: list[Path]) -> tuple[Point, list[Path]]:
        """Nudges many numbers in one judgement, and gives the paths that are left to move one by one.

        The nudges are unrelated, so that the point does not stay on a curve such as x = y.
        """
        if len(paths) <= _FEW:
            return point, paths
        moved, reals = point, [path for path in paths if isinstance(at(point, path), Fraction)]
        for path in reals:
            value = cast(Fraction, at(point, path))
            nudge = _NUDGE * (abs(value) or _NUDGE) * self._factors.randrange(2**10, 2**20)
            moved = changed(moved, path, value - nudge if value > 0 else value + nudge)
        with suppress(_Unclear):
            if self._look(moved) is True:
                return moved, [path for path in paths if path not in reals]
        point, first = self._moved_together(point, paths[: len(paths) // 2])
        point, second = self._moved_together(point, paths[len(paths) // 2 :])
        return point, first + second

    def _repaired(self, point: Point, moved: Path) -> Point:
        """Under an equality, no number can move alone."""
        return self._repairer.repaired(point, keep=[moved]) if self._repairer else point

    def _widened(self, point: Point) -> Point:
        """The same with a second outcome and coordinate. With one, each variance is 0 and all vectors are parallel."""
        wider, is_plain = dict(point), self._statement.is_plain
        for name, value in point.items():
            variable = self._statement.variables[name]
            if isinstance(value, Table) and len(value.values) == 1:
                wider[name] = Table((Fraction(1, 2),) * 2, value.values * 2)
            elif is_plain and variable.type == Type.VECTOR and not variable.shape and isinstance(value, tuple):
                vectors = [value] if variable.length is None else value
                rows = [(*each, Fraction(0)) for each in vectors if isinstance(each, tuple)]
                wider[name] = rows[0] if variable.length is None else tuple(rows)
        return wider if wider != point and self._look(wider) is True else point

    def _counts(self, name: str) -> bool:
        """The undeclared n of n! or (-1)^n is meant as an integer."""
        return letter_of(name) in COUNTERS or any(is_counted_by(each, name) for each in self._statement.terms)

    def _lengths(self) -> list[str]:
        statement = self._statement
        ends = [limit for each in statement.variables.values() for limit in each.limits]
        ends += [end for each in subterms(*statement.terms) if isinstance(each, Over) for end in (each.low, each.high)]
        used = reachable((name for each in ends for name in each.free), statement.definitions)
        return [name for name in self._sizes.whole if name in used and name in statement.variables]

    def _capped(self, name: str, example: Point) -> _Loss | None:
        longest, loss = _size(example[name]), None
        for sizes in self._larger(name, example):
            if (size := _size(sizes[name])) <= longest:
                continue
            found = self._at_sizes(example, sizes)
            if found is True:
                longest = size
            elif found and (loss is None or size > _size(loss.point[name])):
                loss = found
            if 2 * longest >= (_size(loss.point[name]) if loss else self._long(name, example)[0]):
                return None
        return loss if loss and _size(loss.point[name]) > 2 * longest else None

    def _at_sizes(self, example: Point, sizes: Chosen) -> _Loss | bool:
        """True if more than a sliver is defined there."""
        loss: _Loss | bool = False
        for point in chain(self._tiled(example, sizes), self._drawn(sizes) if self._sizes.admits(sizes) else ()):
            found = self._look(point)
            if found is True and (not self._has_loss or (found := self._pinned(point) or True) is True):
                return True
            # A limit such as T/B is an integer at few of the sizes that are tried, and at ever larger ones.
            if not (isinstance(found, _Loss) and found.cause.endswith("not an integer")):
                loss = loss or found
        return loss

    def _long(self, name: str, example: Point) -> list[int]:
        undefined = self._checks.undefined
        seen = max(2 * _size(example[name]) + 1, _size(undefined[0][name]) if undefined else 0)
        return [each * (1 + seen // 65) for each in _LONG]

    def _larger(self, name: str, example: Point) -> Iterator[Chosen]:
        """With the other sizes least, as large, and larger."""
        names, long = self._sizes.names, self._long(name, example)
        for size in (*long, _MIDDLING):
            for others in (0, size, 2 * size) if len(names) > 1 else (0,):
                offsets = {**dict.fromkeys(names, others), name: size}
                held = {name: self._sizes.typed(name, size)}
                if chosen := self._sizes.placed(offsets, held) or self._sizes.placed(offsets):
                    yield chosen
        own = {each: value for each in names if isinstance(value := example.get(each), int | Fraction)}
        yield {**own, name: self._sizes.typed(name, long[0])}  # in case a hypothesis on it alone is undefined

    def _tiled(self, example: Point, sizes: Chosen) -> Iterator[Point]:
        """The example with each sequence's terms repeated, and then rising and falling, as random terms never do."""
        declared = {name: each.length for name, each in self._statement.variables.items() if each.length is not None}
        if any(len(each.axes) > len(each.spans[:1]) for each in self._statement.variables.values()):
            return
        if (lengths := self._sizes.values_of(declared, sizes)) is not None:
            repeated = {name: _repeated(example[name], length) for name, length in lengths.items()}
            point = {**example, **{name: value for name, value in sizes.items() if name in example}, **repeated}
            yield point
            reals = [n for n, each in repeated.items() if type(each) is tuple and each and type(each[0]) is Fraction]
            for is_rising in (True, False) if reals else ():
                yield {**point, **{name: _ramp(lengths[name], is_rising) for name in reals}}


def _size(value: Value) -> int:
    return int(value) if isinstance(value, int | Fraction) else 0


def _repeated(value: Any, length: int) -> Value:
    if isinstance(value, Table):
        return Table(value.probabilities, tuple(_repeated(each, length) for each in value.values))
    return value if isinstance(value, Drawn) or not isinstance(value, tuple) else (value * length)[:length]


def _ramp(length: int, is_rising: bool) -> Value:
    return tuple(Fraction(k if is_rising else length + 1 - k, length + 1) for k in range(1, length + 1))


def _some_paths(path: Path, value: Value) -> Iterator[Path]:
    """The paths to the value's first two numbers and to its last."""
    if isinstance(value, Table):
        yield from _some_paths((*path, 1), value.values)
    elif type(value) is tuple:
        for k in sorted({0, 1, len(value) - 1} & set(range(len(value)))):
            yield from _some_paths((*path, k), value[k])
    elif isinstance(value, int | Fraction):
        yield path


def _moves(value: Value, share: Fraction, counts: bool) -> list[Value]:
    if not isinstance(value, int | Fraction):  # a repair has made it a closed form
        return []
    nudge = share * _NUDGE * (abs(Fraction(value)) or _NUDGE)
    steps: list[Value] = [value + 1, value - 1, value + 2, value + 12, *([2 * value, 4 * value] if value else [])]
    return steps if isinstance(value, int) else [value + nudge, value - nudge, *(steps if counts else [])]
