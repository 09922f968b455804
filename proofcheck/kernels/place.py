"""The procedure that moves raw values inside their bounds."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from ..core.linear import constant
from ..core.terms import Term
from ..core.traverse import subterms
from ..core.types import Integers, Type
from .arrays import Binding, Scope
from .layout import Layout, Mode, Setting, ShapeField
from .lower import Lowering
from .prepare import bounds
from .prepare.adjustments import INSET, Adjustment
from .prepare.constraints import position
from .prepare.placement import Placement
from .program import DType, Procedure, Value

_SCALINGS = 60


@dataclass
class _Interval:
    low: Value
    high: Value


def place(layout: Layout, own_maths: bool) -> Procedure:
    lowering = Lowering(layout, own_maths)
    for placement in layout.prepared.placements:
        variable = layout.prepared.variables[placement.name]
        if placement.bounds or placement.adjustments or variable.type is Type.INT or variable.is_symmetric:
            _Placer(lowering, placement).write()
    return lowering.builder.finish("place")


class _Placer:
    def __init__(self, lowering: Lowering, placement: Placement) -> None:
        self._lowering, self._builder, self._layout = lowering, lowering.builder, lowering.layout
        self._placement, self._variable = placement, self._layout.prepared.variables[placement.name]
        self._mode = self._builder.setting(self._layout.value_at[placement.name])
        self._inset = self._builder.setting(Setting.INSET)
        self._is_integer = self._layout.prepared.is_integer(placement.name)

    def write(self) -> None:
        name = self._placement.name
        if self._placement.bounds or self._is_integer:
            with self._each_term() as (rows, scope), self._lowering.changing(frozenset([name])):
                raw = [self._builder.load(row, fresh=True) for row in rows]
                scope = {**scope, bounds.BRANCH.name: Binding(_is_negative(raw[0]).select(-1.0, 1.0))}
                is_vector = self._layout.prepared.inlined.is_vector(name)
                placed = self._vector(raw, scope) if is_vector else [self._scalar(raw[0], scope)]
                for row, value in zip(rows, placed, strict=True):
                    self._builder.store(row, value)
        moves = [] if self._is_integer else self._placement.adjustments
        for each in moves:
            if each.op == "=":
                self._adjust(each)
        self._symmetrise(lambda upper, _: upper)
        # Rows and columns that both must add up are scaled in turn, as in Sinkhorn's method.
        scalings = [each for each in moves if each.op != "="]
        slices = {each.axes for each in scalings if each.axes and each.unless is None}
        with self._builder.loop(1, _SCALINGS) if len(slices) > (not self._variable.is_symmetric) else nullcontext():
            for each in scalings:
                self._adjust(each)
            if any(each.axes for each in scalings):
                self._symmetrise(lambda upper, lower: (upper + lower) * 0.5)

    def _axes(self, numbers: Iterable[int]) -> dict[str, Integers]:
        return {position(k).name: self._variable.spans[k] for k in numbers}

    def _row(self, scope: Scope, order: Iterable[int]) -> Value:
        first = self._builder.whole_setting(self._layout.shape_at[self._variable.name] + ShapeField.ROW)
        return first + self._lowering.arrays.located(self._variable.spans, list(map(position, order)), scope)[1]

    @contextmanager
    def _each_term(self, outer: Mapping[str, Binding] = {}) -> Iterator[tuple[list[Value | int], Scope]]:
        """Of those with the positions that are in scope."""
        b, layout, name = self._builder, self._layout, self._placement.name
        width, axes = layout.width(name), range(len(self._variable.spans))
        if name in layout.rows:
            yield [layout.rows[name] + k for k in range(width)], {}
        elif layout.has_sizes:
            with self._lowering.arrays.each(self._axes(k for k in axes if position(k).name not in outer)) as scope:
                yield [self._row({**outer, **scope}, axes)], {**outer, **scope}
        else:
            first, length = (b.whole_setting(layout.shape_at[name] + e) for e in (ShapeField.ROW, ShapeField.LENGTH))
            with b.loop(1, length) as loop:
                start = first + (loop.index - 1) * width
                yield [start + k for k in range(width)], {position(0).name: Binding(loop.index, length)}

    def _symmetrise(self, common: Callable[[Value, Value], Value]) -> None:
        if self._variable.is_symmetric:
            b, (*others, i, j) = self._builder, range(len(self._variable.spans))
            with (
                self._each_term() as ((row,), scope),
                b.when(scope[position(i).name].value < scope[position(j).name].value),
            ):
                mirror = self._row(scope, (*others, j, i))
                value = common(b.load(row, fresh=True), b.load(mirror, fresh=True))
                b.store(row, value)
                b.store(mirror, value)

    def _adjust(self, adjustment: Adjustment) -> None:
        b, lowering, changing = self._builder, self._lowering, frozenset([self._placement.name])
        with b.when(self._mode < Mode.FREE), lowering.arrays.each(self._axes(adjustment.axes)) as outer:
            outer[INSET.name] = Binding(self._inset)
            with lowering.changing(changing):
                wanted = self._applies(adjustment.active, outer)
                if adjustment.op == "=":
                    self._assign(adjustment.amount, wanted, outer)
                    return
                amounts = [each.value for each in lowering.value(adjustment.amount, outer)]
                wanted &= abs(amounts[0]) < math.inf
                if adjustment.unless is not None:
                    wanted &= (lowering.truth(adjustment.unless, outer) < 0) | self._mode.equals(Mode.EVEN)
                    amounts = [amounts[0] * (amounts[0] < 1).select(1 - self._inset, 1 + self._inset)]
            with self._each_term(outer) as (rows, _):
                for k, row in enumerate(rows):
                    old, amount = b.load(row, fresh=True), amounts[k % len(amounts)]
                    b.store(row, wanted.select(old * amount if adjustment.op == "*" else old + amount, old))

    def _assign(self, matrix: Term, wanted: Value, outer: Scope) -> None:
        """The matrix is stored before the loops in which its entries are read."""
        count = len(self._variable.spans)
        with self._each_term(outer) as ((row,), scope):
            new = self._lowering.arrays.entry(matrix, [position(count - 2), position(count - 1)], scope).value
            self._builder.store(row, (wanted & ~new.is_nan()).select(new, self._builder.load(row, fresh=True)))

    def _applies(self, active: Term | None, scope: Scope) -> Value:
        always = self._builder.constant(True, DType.BOOL)
        return always if active is None else self._lowering.truth(active, scope) > 0

    def _interval(self, limits: list[bounds.Bound], scope: Scope) -> _Interval:
        """Infinite where nothing bounds it. A bound that is undefined at the point is left out."""
        b = self._builder
        interval = _Interval(b.constant(-math.inf), b.constant(math.inf))
        for bound in limits:
            if bound.side is None:
                continue
            low = high = self._lowering.scalar(bound.value, scope).value
            if self._is_integer:
                low, high = (low.apply("floor") + 1, -(-high).apply("floor") - 1) if bound.strict else (low, high)
                low, high = -(-low).apply("floor"), high.apply("floor")
            side, applies = self._lowering.scalar(bound.side, scope).value, self._applies(bound.active, scope)
            interval.low = (applies & (side > 0) & (low > interval.low)).select(low, interval.low)
            interval.high = (applies & (side < 0) & (high < interval.high)).select(high, interval.high)
        return interval

    def _is_always_bounded(self, side: int) -> bool:
        """Wherever the hypotheses are defined. A logarithm or a root may come from solving one, and be undefined."""
        return any(
            bound.side is not None
            and bound.active is None
            and (constant(bound.side) or 0) * side > 0
            and not any(each.op in ("log", "**") for each in subterms(bound.value))
            for bound in self._placement.bounds
        )

    def _by_mode(self, raw: Value, interval: _Interval) -> Value:
        """Only the mode in force is computed."""
        b, placed = self._builder, raw
        always = b.constant(True, DType.BOOL)
        has_low = always if self._is_always_bounded(1) else interval.low > -math.inf
        has_high = always if self._is_always_bounded(-1) else interval.high < math.inf
        one_sided = (has_low ^ has_high, has_low.select(interval.low, interval.high), has_low.select(1.0, -1.0))
        for mode in (Mode.NEAR, Mode.EVEN, Mode.CLAMPED):

            def move(mode: Mode = mode) -> Value:
                if (both := has_low & has_high).literal == 1:
                    return self._between(mode, raw, interval)
                is_one_sided, end, inward = one_sided
                distance = self._distance(mode, raw, end)
                half_line = is_one_sided.select(end + inward * distance, raw)
                return half_line if both.literal == 0 else both.select(self._between(mode, raw, interval), half_line)

            placed = b.override(placed, self._mode.equals(mode), move)
        return placed

    def _distance(self, mode: Mode, raw: Value, end: Value) -> Value:
        distance = abs(raw - end) if mode == Mode.CLAMPED else abs(raw)
        if self._is_integer:
            return distance.apply("floor")
        if mode == Mode.EVEN:
            distance *= end.equals(0).select(1.0, abs(end))
        return distance + abs(end) * self._inset

    def _between(self, mode: Mode, raw: Value, interval: _Interval) -> Value:
        low, high = interval.low, interval.high
        if not self._is_integer:
            margin = (high - low) * self._inset
            low, high = low + margin, high - margin
        if mode == Mode.CLAMPED:
            return raw.at_least(low).at_most(high)
        if mode == Mode.EVEN:
            share = (raw * 0.5 + 0.5).at_least(0.0)
            return (low + (high - low) * share).at_most(high)
        size = abs(raw)
        distance = size.apply("floor").at_most(high - low) if self._is_integer else (high - low) * (size / (size + 1))
        return _is_negative(raw).select(high - distance, low + distance)

    def _pinned(self, placed: Value, limits: list[bounds.Bound], scope: Scope, coordinate: int = 0) -> Value:
        for bound in limits:
            if bound.side is None:
                values = self._lowering.value(bound.value, scope)
                value = values[coordinate % len(values)].value
                applies = self._applies(bound.active, scope) & (self._mode < Mode.FREE)
                placed = (applies & ~value.is_nan()).select(value, placed)
        return placed

    def _scalar(self, raw: Value, scope: Scope) -> Value:
        limits = self._placement.bounds
        placed = self._pinned(self._by_mode(raw, self._interval(limits, scope)), limits, scope)
        return placed.apply("round") if self._is_integer else placed

    def _vector(self, raw: list[Value], scope: Scope) -> list[Value]:
        limits, lowering = self._placement.bounds, self._lowering
        radial = [bound for bound in limits if bound.centre is not None]
        if radial:
            centre = radial[0].centre
            assert centre is not None
            radial = [bound for bound in radial if bound.centre == centre]
            interval = self._interval(radial, scope)
            length = lowering.norm(tuple(map(lowering.floats.exact, raw))).value
            low, high = interval.low.at_least(0.0) * (1 + self._inset), interval.high * (1 - self._inset)
            scaled = (high < math.inf).select(low + (high - low) * length.at_most(1.0), low + length)
            wanted = self._mode.equals(Mode.CLAMPED).select(length.at_least(low).at_most(high), scaled)
            wanted = self._pinned((self._mode < Mode.FREE).select(wanted, length), radial, scope)
            factor = (length > 0).select(wanted / length, 0.0)
            origin = lowering.value(centre, scope)
            raw = [each * factor + origin[k % len(origin)].value for k, each in enumerate(raw)]
        equal = [bound for bound in limits if bound.centre is None]
        return [self._pinned(each, equal, scope, k) for k, each in enumerate(raw)]


def _is_negative(x: Value) -> Value:
    """-0.0 counts, so that both ends of an interval can be hit exactly."""
    return x.bits_as(DType.I64) < 0
