"""A function of one real at a point: its values on intervals, and how it behaves towards an end of its range."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq

from ..core.definitions import Definition
from ..core.ops.internal import given
from ..core.terms import ONE, Bind, Call, Item, Name, Term
from ..core.traverse import rewrite, substitute
from ..core.types import Type
from .asymptotics import Asymptotics
from .expansions import Expansion
from .numbers import Ball, Real, Undecided, Undefined, enclose

Value = Callable[[Term, Mapping[str, Any]], Any]
STARTS = (16, 256, 4096, 10**6, 10**12, 10**24)
_MOST_PIECES = 2000
_FAR, _EDGE = Name("#far", Type.REAL), Name("#edge", Type.REAL)


@dataclass(frozen=True)
class End:
    """The points origin + direction*n towards an infinite end, or origin + direction/n towards a finite one."""

    origin: Real
    direction: int
    is_infinite: bool

    def at(self, n: int) -> arb:
        return enclose(self.origin) + self.direction * (fmpq(n) if self.is_infinite else fmpq(1, n))


class RealFunction:
    def __init__(
        self, function: Bind, value: Value, scope: Mapping[str, Any], definitions: Mapping[str, Definition]
    ) -> None:
        self.variable, self._value, self._scope = function.variable, value, scope
        self.body = _written_out(function.body, function.bound, definitions, frozenset(scope))

    def fixed(self, term: Term, more: Mapping[str, Any] = {}) -> Any:
        return self._value(term, {**self._scope, **more})

    def at(self, x: Real | arb, term: Term | None = None) -> arb:
        """The body, or another term in its variable."""
        value = self.fixed(
            self.body if term is None else term, {self.variable.name: Ball(x) if isinstance(x, arb) else x}
        )
        if not isinstance(value, fmpq | Ball):
            raise Undecided
        return enclose(value)

    def is_defined_at(self, x: Real) -> bool:
        try:
            self.at(x)
        except Undefined:
            return False
        return True

    def is_regular_at(self, x: Real) -> bool:
        """Whether it is defined on both sides too."""
        try:
            self.at(enclose(x) + arb(0, 2.0**-60))
        except (Undefined, Undecided):
            return False
        return True

    def require_defined(self, low: arb, high: arb) -> None:
        """Throughout. Raises Undefined if it is certainly not."""
        pending = [(low.lower(), high.upper())]
        for _ in range(_MOST_PIECES):
            a, b = pending.pop()
            try:
                self.at(a.union(b))
            except Undecided:
                pending += [(a, middle := split(a, b)), (middle, b)]
                if low < middle < high:
                    self.at(middle)
            except Undefined:
                if low < split(a, b) < high:
                    raise
                raise Undecided from None
            if not pending:
                return
        raise Undecided

    def towards(self, end: End, starts: tuple[int, ...] = STARTS) -> Iterator[Expansion]:
        """In the n of the end's points, from each start at which it can be worked out."""
        far = Name(_FAR.name, self.variable.type)
        step = far if end.is_infinite else ONE / far
        point = step if end.direction > 0 else -step
        is_zero = isinstance(end.origin, fmpq) and end.origin == 0
        body = substitute(self.body, {self.variable.name: point if is_zero else _EDGE + point})
        for start in starts:
            try:
                yield Asymptotics(far.name, start, lambda e, more: self.fixed(e, {_EDGE.name: end.origin, **more}))(
                    body
                )
            except Undecided:
                continue


def split(a: arb, b: arb) -> arb:
    """A point between two exact ones. Ends of very different sizes are split by their geometric mean."""
    if a * b > 0 and (a / b > 16 or b / a > 16):
        return ((a * b).sqrt() * (1 if a > 0 else -1)).mid()
    return ((a + b) / 2).mid()


def _written_out(body: Term, name: str, definitions: Mapping[str, Definition], bound: frozenset[str]) -> Term:
    """With the rule in place of each use of a definition that depends on the name, and is no recurrence."""

    def rule(part: Term) -> Term | None:
        definition = definitions.get(part.name) if isinstance(part, Call | Item) and name in part.free else None
        if definition is None or definition.bases or definition.axes or definition.rule is None:
            return None
        is_whole = isinstance(part, Call) or part.parts[1].type.is_whole
        if not is_whole or not definition.free.isdisjoint({name, definition.name, *bound}):
            raise Undecided  # a name of the rule is hidden here
        return rewrite(given(definition.at(*part.parts[1:]), *part.parts[1:]), rule)

    return rewrite(body, rule)
