"""The procedure that moves raw values inside their bounds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..core.linear import constant
from ..core.traverse import subterms
from .layout import Layout, Mode, Setting, ShapeField
from .lower import Binding, Lowering, Scope
from .prepare import bounds
from .prepare.placement import POSITION, Adjustment, Placement
from .program import DType, Procedure, Value


@dataclass
class _Interval:
    low: Value
    high: Value


def place(layout: Layout, own_maths: bool) -> Procedure:
    lowering = Lowering(layout, own_maths)
    for placement in layout.prepared.placements:
        if placement.bounds or placement.adjustments or layout.prepared.is_integer(placement.name):
            _Placer(lowering, placement).write()
    return lowering.builder.finish("place")


class _Placer:
    def __init__(self, lowering: Lowering, placement: Placement) -> None:
        self._lowering, self._builder, self._layout = lowering, lowering.builder, lowering.layout
        self._placement = placement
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
        for adjustment in self._placement.adjustments if not self._is_integer else ():
            with self._builder.when(self._mode < Mode.FREE):
                self._adjust(adjustment)

    @contextmanager
    def _each_term(self) -> Iterator[tuple[list[Value | int], Scope]]:
        b, layout, name = self._builder, self._layout, self._placement.name
        width = layout.width(name)
        if name in layout.rows:
            yield [layout.rows[name] + k for k in range(width)], {}
            return
        first, length = (b.whole_setting(layout.shape_at[name] + each) for each in (ShapeField.ROW, ShapeField.LENGTH))
        with b.loop(1, length) as loop:
            start = first + (loop.index - 1) * width
            yield [start + k for k in range(width)], {POSITION.name: Binding(loop.index, length)}

    def _adjust(self, adjustment: Adjustment) -> None:
        lowering = self._lowering
        with lowering.changing(frozenset([self._placement.name])):
            amounts = [each.value for each in lowering.value(adjustment.amount, {})]
            wanted = abs(amounts[0]) < math.inf
            if adjustment.unless is not None:
                wanted &= (lowering.truth(adjustment.unless, {}) < 0) | self._mode.equals(Mode.EVEN)
                amounts = [amounts[0] * (amounts[0] < 1).select(1 - self._inset, 1 + self._inset)]
        with self._each_term() as (rows, _):
            for k, row in enumerate(rows):
                old, amount = self._builder.load(row, fresh=True), amounts[k % len(amounts)]
                self._builder.store(row, wanted.select(old * amount if adjustment.op == "*" else old + amount, old))

    def _applies(self, bound: bounds.Bound, scope: Scope) -> Value:
        always = self._builder.constant(True, DType.BOOL)
        return always if bound.active is None else self._lowering.truth(bound.active, scope) > 0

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
            side, applies = self._lowering.scalar(bound.side, scope).value, self._applies(bound, scope)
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
                applies = self._applies(bound, scope) & (self._mode < Mode.FREE)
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
