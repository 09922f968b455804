"""Whether undefined values leave only a sliver of what the hypotheses allow.

sqrt(log(delta)) pins delta to 1, and an index past a sequence's end may cap its length at 1. Whatever holds on such a
sliver says nothing of the claim that was meant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from ..certify.judge import Outcome
from ..language.conventions import COUNTERS, letter_of
from ..language.definitions import reachable
from ..language.points import Drawn, Point, Table, Value
from ..language.signatures import Kind
from ..language.terms import Over
from ..language.traverse import is_counted_by, subterms
from ..meter import MILLISECOND
from .examiner import Examiner
from .sizes import Chosen, Sizes

_FIRST_WORK = 60 * MILLISECOND
_WORK = 1500 * MILLISECOND  # once a point is lost to an undefined value
_NUDGE = Fraction(1, 2**60)
_LONG = (64, 60, 61)  # a square and a power of 2, a multiple of all small numbers, and a prime
_MIDDLING = 12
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
    def __init__(self, examiner: Examiner, sizes: Sizes, drawn: Callable[[Chosen], Iterable[Point]]) -> None:
        """`drawn` gives points of these sizes that are likely to meet the hypotheses."""
        self._examiner, self._sizes, self._drawn = examiner, sizes, drawn
        self._statement, self._meter = examiner.statement, examiner.meter
        self._has_loss = examiner.undefined is not None

    def reason(self, example: Point, samples: Callable[[], Sequence[Point]]) -> str:
        """Empty unless only a sliver is left. At `example` both sides are defined."""
        for work in (_FIRST_WORK, _WORK):
            with self._meter.allowing(work, overdraft=True):
                try:
                    return self._reason(example, samples)
                except _Unclear:
                    return ""
            if not self._has_loss:
                break
        return ""

    def _reason(self, example: Point, samples: Callable[[], Sequence[Point]]) -> str:
        if loss := self._pinned(example):
            others = (each for each in samples() if self._look(each) is True)
            if (roomy := next((each for each in others if not self._pinned(each)), None)) is None:
                return loss.reason(f"at single values of {loss.pinned}")
            example = roomy
        for name in self._lengths():
            if loss := self._capped(name, example):
                return loss.reason(f"for small {name}")
        return ""

    def _look(self, point: Point) -> _Loss | bool:
        """True if all is defined there, and False if a hypothesis is false."""
        found = self._examiner.judge(point, thorough=False)
        if found.outcome == Outcome.UNDECIDED:
            raise _Unclear
        if found.outcome in _DEFINED or not found.reason:
            return found.outcome in _DEFINED
        self._has_loss = True
        return _Loss(point, "a side" if found.outcome == Outcome.UNDEFINED else "a hypothesis", found.reason)

    def _pinned(self, point: Point) -> _Loss | None:
        """Of a number that cannot be moved without leaving something undefined."""
        for name, variable in self._statement.variables.items():
            if variable.kind == Kind.FUNCTION or name in self._sizes.names:
                continue
            for moves in _moves(point[name], self._counts(name)):
                loss = None
                for value in moves:
                    if (found := self._look({**point, name: value})) is True:
                        break
                    loss = loss or found
                else:
                    if isinstance(loss, _Loss):
                        return _Loss(loss.point, loss.what, loss.cause, name)
        return None

    def _counts(self, name: str) -> bool:
        """The undeclared n of n! or (-1)^n is meant as an integer."""
        return letter_of(name) in COUNTERS or any(is_counted_by(each, name) for each in self._statement.terms)

    def _lengths(self) -> list[str]:
        statement = self._statement
        ends = [each.length for each in statement.variables.values() if each.length is not None]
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
            loss = loss or found
        return loss

    def _long(self, name: str, example: Point) -> list[int]:
        undefined = self._examiner.undefined
        seen = max(2 * _size(example[name]) + 1, _size(undefined[0][name]) if undefined else 0)
        return [each * (1 + seen // 65) for each in _LONG]

    def _larger(self, name: str, example: Point) -> Iterator[Chosen]:
        """With the other sizes least, as large, and larger."""
        names, long = self._sizes.names, self._long(name, example)
        for size in (*long, _MIDDLING):
            for others in (0, size, 2 * size)[: 3 if names[1:] else 1]:
                offsets = {**dict.fromkeys(names, others), name: size}
                held = {name: self._sizes.typed(name, size)}
                if chosen := self._sizes.placed(offsets, held) or self._sizes.placed(offsets):
                    yield chosen
        own = {each: value for each in names if isinstance(value := example.get(each), int | Fraction)}
        yield {**own, name: self._sizes.typed(name, long[0])}  # in case a hypothesis on it alone is undefined

    def _tiled(self, example: Point, sizes: Chosen) -> Iterator[Point]:
        """The example with each sequence's terms repeated."""
        declared = {name: each.length for name, each in self._statement.variables.items() if each.length is not None}
        if (lengths := self._sizes.values_of(declared, sizes)) is not None:
            repeated = {name: _repeated(example[name], length) for name, length in lengths.items()}
            yield {**example, **{name: value for name, value in sizes.items() if name in example}, **repeated}


def _size(value: Value) -> int:
    return int(value) if isinstance(value, int | Fraction) else 0


def _repeated(value: Value, length: int) -> Value:
    if isinstance(value, Table):
        return Table(value.probabilities, tuple(_repeated(each, length) for each in value.values))
    return value if isinstance(value, Drawn) or not isinstance(value, tuple) else (value * length)[:length]


def _moves(value: Value, counts: bool) -> Iterator[list[Value]]:
    """For its first number and its last, the values in which that one is moved."""
    if isinstance(value, Table):
        for moves in _moves(value.values, counts):
            yield [Table(value.probabilities, each) for each in moves if isinstance(each, tuple)]
    elif type(value) is tuple:
        for at in sorted({0, len(value) - 1}) if value else ():
            for moves in _moves(value[at], counts):
                yield [(*value[:at], each, *value[at + 1 :]) for each in moves]
    elif isinstance(value, int | Fraction):
        nudge = _NUDGE * (abs(Fraction(value)) or _NUDGE)
        steps: list[Value] = [value + 1, value - 1, value + 2, value + 12, *([2 * value, 4 * value] if value else [])]
        yield steps if isinstance(value, int) else [value + nudge, value - nudge, *(steps if counts else [])]
