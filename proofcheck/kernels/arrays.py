"""The arrays that a kernel stores while it evaluates a term, and the rows in which an array's entries lie."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from ..core.linear import constant, offset
from ..core.terms import ONE, Over, Term
from ..core.types import Integers
from .floating import Float, Floating
from .layout import Layout, Row, Setting
from .linear_algebra import LinearAlgebra, Square
from .program import Builder, DType, Loop, Value

_ROUNDING = 1e-15


@dataclass(frozen=True)
class Binding:
    """What a bound name stands for. A loop's index also has the last value that it will take, and its limits."""

    value: Value
    last: Value | None = None
    span: Integers | None = None


Scope = Mapping[str, Binding]


class Lowers(Protocol):
    builder: Builder
    layout: Layout
    floats: Floating

    def scalar(self, term: Term, scope: Scope) -> Float: ...
    def index(self, term: Term, scope: Scope) -> Value: ...
    def counted(self, low: Value, high: Value) -> AbstractContextManager[Loop]: ...
    def shared(self, key: object, term: Term, scope: Scope, write: Callable[[], Any]) -> Any: ...


@dataclass(frozen=True)
class _Stored:
    """Its entries are `stride` rows apart. One bound on the rounding error serves them all."""

    first: Value
    spans: tuple[Integers, ...]
    error: Value
    stride: Value | int = 1


class Arrays:
    def __init__(self, lowering: Lowers) -> None:
        self._lowering, self._builder, self._layout = lowering, lowering.builder, lowering.layout

    def limit(self, term: Term) -> Value:
        if term in self._layout.limit_at:
            return self._builder.whole_setting(self._layout.limit_at[term])
        return self._lowering.index(term, {})

    def _count(self, span: Integers) -> Value:
        return (self.limit(span.high) + (1 - self.limit(span.low))).at_least(0)

    @contextmanager
    def each(self, axes: Mapping[str, Integers]) -> Iterator[dict[str, Binding]]:
        """Loops over all values of these indices."""
        scope = {}
        with ExitStack() as loops:
            for name, span in axes.items():
                loop = loops.enter_context(self._lowering.counted(self.limit(span.low), self.limit(span.high)))
                scope[name] = Binding(loop.index, loop.high, span)
            yield scope

    def located(self, spans: Sequence[Integers], indices: Sequence[Term], scope: Scope) -> tuple[Value, Value]:
        """Whether there is such an entry, and how many come before it."""
        exists, before = self._builder.constant(True, DType.BOOL), self._builder.constant(0, DType.I64)
        for span, index in zip(spans, indices, strict=True):
            place, count = self._lowering.index(index, scope) - self.limit(span.low), self._count(span)
            exists &= True if _is_within(index, span, scope) else (place >= 0) & (place < count)
            before = place if before.literal == 0 else before * count + place
        return exists, before

    def entry(self, array: Term, indices: Sequence[Term], scope: Scope) -> Float:
        stored = self._stored(array, scope)
        exists, before = self.located(stored.spans, indices, scope)
        row = exists.select(stored.first + before * stored.stride, Row.NAN)
        return Float(self._builder.load(row, fresh=True), stored.error)

    def determinant(self, matrix: Term, scope: Scope) -> Float:
        determinant: Float = self._lowering.shared("inv", matrix, scope, lambda: self._eliminated(matrix, scope))[1]
        return determinant

    def _stored(self, array: Term, scope: Scope) -> _Stored:
        shared, matrix = self._lowering.shared, array.parts[0]
        stored: _Stored
        if isinstance(array, Over):
            stored = shared("stored", array, scope, lambda: self._written(array, scope))
        elif array.op == "inv":
            stored = shared("inv", matrix, scope, lambda: self._eliminated(matrix, scope))[0]
        elif array.op == "pivots":
            stored = shared("pivots", matrix, scope, lambda: self._factored(matrix, scope))
        else:
            values, vectors = shared("eigen", matrix, scope, lambda: self._diagonalised(matrix, scope))
            stored = values if array.op == "eigenvalues" else vectors
        assert isinstance(stored, _Stored)
        return stored

    def _scratch(self, rank: int) -> Value:
        """Rows that no other array uses."""
        b, number = self._builder, self._layout.new_scratch(rank)
        first, size = (
            (Setting.VECTORS_ROW, Setting.VECTOR_ROWS) if rank == 1 else (Setting.MATRICES_ROW, Setting.MATRIX_ROWS)
        )
        return b.whole_setting(first) + b.whole_setting(size) * number

    def _written(self, array: Term, scope: Scope, is_lower: bool = False) -> _Stored:
        """With `is_lower`, only up to the diagonal."""
        b, lowering = self._builder, self._lowering
        binders = [each for each in (array, array.parts[0])[: array.type.rank] if isinstance(each, Over)]
        spans, first = tuple(Integers(ONE, each.high) for each in binders), self._scratch(array.type.rank)

        def fill(level: int, inside: Scope, error: Value) -> Value:
            if level == len(binders):
                value = lowering.scalar(binders[-1].body, inside)
                b.store(first + self.located(spans, [each.variable for each in binders], inside)[1], value.value)
                return error + value.error
            last = inside[binders[0].index].value if is_lower and level else self.limit(spans[level].high)
            with lowering.counted(self.limit(ONE), last) as loop:
                total = b.carry(loop, error) if lowering.floats.careful else None
                binding = Binding(loop.index, loop.high, spans[level])
                own = fill(level + 1, {**inside, binders[level].index: binding}, total.current if total else error)
                if total:
                    total.next = own
            return total.final if total else error

        return _Stored(first, spans, fill(0, scope, b.constant(0.0)))

    def _algebra(self, matrix: Term, scope: Scope, is_lower: bool = False) -> tuple[_Stored, LinearAlgebra, Value]:
        """A copy to work on, and its size."""
        stored = self._written(matrix, scope, is_lower)
        size = self._count(stored.spans[0])
        return stored, LinearAlgebra(self._builder, self._lowering.counted, Square(stored.first, size)), size

    def _error(self, error: Callable[[], Value]) -> Value:
        return error() if self._lowering.floats.careful else self._builder.constant(0.0)

    def _total(self, first: Value, count: Value) -> Value:
        """Of the sizes of these rows."""
        with self._lowering.counted(first, first + count - 1) as loop:
            total = self._builder.carry(loop, 0.0)
            total.next = total.current + abs(self._builder.load(loop.index, fresh=True))
        return total.final

    def _eliminated(self, matrix: Term, scope: Scope) -> tuple[_Stored, Float]:
        (stored, algebra, size), inverse = self._algebra(matrix, scope), self._scratch(2)
        moved = self._error(lambda: stored.error + self._total(stored.first, size * size) * _ROUNDING)
        determinant = algebra.eliminate(Square(inverse, size))
        growth = self._error(lambda: self._total(inverse, size * size))
        relative = self._error(lambda: determinant.equals(0).select(0.0, moved * growth))
        return (
            _Stored(inverse, stored.spans, self._error(lambda: relative * growth)),
            Float(determinant, self._error(lambda: relative * abs(determinant))),
        )

    def _factored(self, matrix: Term, scope: Scope) -> _Stored:
        stored, algebra, size = self._algebra(matrix, scope, is_lower=True)
        algebra.factor()
        return _Stored(stored.first, stored.spans[:1], stored.error, size + 1)

    def _diagonalised(self, matrix: Term, scope: Scope) -> tuple[_Stored, _Stored]:
        (stored, algebra, size), vectors = self._algebra(matrix, scope), self._scratch(2)
        scale = algebra.diagonalise(Square(vectors, size))
        error = self._error(lambda: stored.error + scale * (10 * _ROUNDING))
        return (
            _Stored(stored.first, stored.spans[:1], error, size + 1),
            _Stored(vectors, stored.spans, self._error(lambda: self._builder.constant(10 * _ROUNDING))),
        )


def _is_within(index: Term, span: Integers, scope: Scope) -> bool:
    """Whether it is a loop's index, perhaps shifted, whose limits keep it in the span."""
    for name in index.free & scope.keys():
        if (own := scope[name].span) and (shift := offset(index, name)) is not None:
            margins = constant(own.low + shift - span.low), constant(span.high - own.high - shift)
            return all(each is not None and each >= 0 for each in margins)
    return False
