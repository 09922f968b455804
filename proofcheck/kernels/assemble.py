"""The whole program: draw, place and score a point in each round, and keep each lane's best."""

from __future__ import annotations

import math
from functools import reduce

from ..core.definitions import Definition
from ..core.inlining import STEP
from .arrays import Binding
from .layout import INADMISSIBLE_SCORE, UNDEFINED_SCORE, Cell, Layout, Row, Setting, Stage
from .lower import Lowering
from .place import place
from .prepare.schedule import Group
from .program import Builder, DType, Procedure, Program, Value
from .sampler import sampler

_SLACK = 1e-14  # a point placed on a boundary may be a few roundings outside it
_EQUAL_ENOUGH = 1e-9
_RANGES_EVERY = 8  # rounds; a sample gives ranges that are a little too narrow, for less time


def assemble(layout: Layout, own_maths: bool) -> Program:
    groups, layout.scratch = layout.prepared.groups, dict.fromkeys(layout.scratch, 0)
    procedures = (
        *sampler(),
        *(_extend(layout, group, own_maths) for group in groups),
        place(layout, own_maths),
        _evaluate(layout, own_maths),
        _main(layout),
    )
    return Program(procedures, layout.cursor(len(groups)))


def _extend(layout: Layout, group: Group, own_maths: bool) -> Procedure:
    """Takes the step up to which the group's tables are wanted."""
    lowering = Lowering(layout, own_maths)
    b, cursor = lowering.builder, layout.cursor(group.number)
    done = b.peek(cursor)
    with b.when(b.argument > done):
        room = b.whole_setting(Setting.CAPACITY) + (group.start - 1)
        b.poke(Cell.TOO_LONG, b.peek(Cell.TOO_LONG) | (b.argument > room).to(DType.I64))
        with lowering.counted(done + 1, (b.argument > room).select(done, b.argument)) as loop:
            filled = dict.fromkeys(group.leads, loop.index - 1)
            for name, lead in group.leads.items():
                table = layout.prepared.tables[name]
                axes = {each.index.name: each.span for each in table.axes if each.span}
                with lowering.changing(frozenset(group.leads), filled), lowering.arrays.each(axes) as places:
                    step = Binding(loop.index + lead, loop.high + lead)
                    _store_entry(lowering, table, step, places, loop.index - group.start, group.start + lead)
                filled = {**filled, name: loop.index}
        b.poke(cursor, loop.high)
    return b.finish(group.procedure)


def _store_entry(
    lowering: Lowering, table: Definition, step: Binding, places: dict[str, Binding], slot: Value, start: int
) -> None:
    """`start` is the first index for which the table has a slot."""
    assert table.rule is not None
    b, floats, width = lowering.builder, lowering.floats, lowering.layout.width(table.name)
    entry = lowering.value(table.rule, {STEP.name: step, **places})
    bases = {at: lowering.value(value, places) for at, value in table.bases.items()}
    row = lowering.table_row(table.name, slot, [each.index for each in table.axes], places)[1]
    for k in range(width):
        value = entry[k % len(entry)]
        for at, base in bases.items():
            value = floats.select(step.value.equals(at), base[k % len(base)], value)
        if start < min(bases):
            value = floats.only_if(step.value >= min(bases), value)
        b.store(row + k, value.value)
        if floats.careful:
            b.store(row + width + k, value.error)


def _evaluate(layout: Layout, own_maths: bool) -> Procedure:
    """The score is the goal's relative violation, up to 1. Any admissible point scores above any other."""
    lowering = Lowering(layout, own_maths)
    b, prepared = lowering.builder, layout.prepared
    zero = b.constant(0.0)
    shortfall = sum((lowering.truth(each, {}, _SLACK).at_most(0.0) for each in prepared.conditions), zero)
    misses = [lowering.truth(each, {}).at_most(0.0) for each in prepared.equalities]
    miss = sum((each * each for each in misses), zero)
    violation = -lowering.truth(prepared.goal, {})
    for row, side in zip((Row.LEFT, Row.RIGHT), prepared.sides, strict=False):
        b.store(row, lowering.scalar(side, {}).value)
    if prepared.equalities:
        violation -= miss * b.setting(Setting.STIFFNESS)
    # A goal of several parts, or a stiff penalty, can leave the range of a relative gap.
    violation = violation.at_most(1.0)
    if prepared.equalities or prepared.statement.relation is None:
        violation = (violation < -1).select(INADMISSIBLE_SCORE - 1 / violation.at_least(-1e9), violation)
    score = (shortfall >= 0).select(violation, shortfall + INADMISSIBLE_SCORE)
    finished = b.peek(Cell.TOO_LONG).equals(0)
    b.store(Row.SCORE, (finished & (score > UNDEFINED_SCORE)).select(score, UNDEFINED_SCORE))
    b.store(Row.ADMISSIBLE, (finished & (shortfall >= 0) & (miss <= _EQUAL_ENOUGH**2)).select(1.0, 0.0))
    return b.finish("evaluate")


def _main(layout: Layout) -> Procedure:
    b = Builder()
    start, stop, fuel = (b.whole_setting(each) for each in (Setting.START, Setting.STOP, Setting.FUEL))
    b.store(Row.NAN, math.nan)
    for row in layout.range_rows.values():
        b.store(row, math.inf)
        b.store(row + 1, -math.inf)
    with b.loop(0, b.whole_setting(Setting.ROUNDS) - 1) as rounds:
        first_point = b.whole_setting(Setting.FIRST_POINT) + rounds.index * b.whole_setting(Setting.LANES)
        b.poke(Cell.FUEL, fuel)
        b.poke(Cell.TOO_LONG, 0)
        for stage in Stage:
            if stage == Stage.EXPRESS and not layout.prepared.sequences:
                continue
            for group in layout.prepared.groups if stage >= Stage.PLACE else ():
                b.poke(layout.cursor(group.number), group.start - 1)
            with b.when((start <= stage) & (stop >= stage)):
                b.call(stage.name.lower(), first_point)

        point = b.lane().to(DType.F64) + first_point.to(DType.F64)
        score, admissible = b.load(Row.SCORE, fresh=True), b.load(Row.ADMISSIBLE, fresh=True) > 0
        is_tested = admissible & (score > UNDEFINED_SCORE)
        initial = {Row.BEST: -math.inf, Row.BEST_POINT: 0.0, Row.TESTED: 0.0, Row.UNDEFINED_POINT: -1.0}
        kept = {int(row): b.carry(rounds, value) for row, value in initial.items()}
        best, best_point, tested, undefined_point = kept.values()
        best.next = best.current.at_least(score)
        best_point.next = (score > best.current).select(point, best_point.current)
        tested.next = is_tested.select(tested.current + 1, tested.current)
        undefined_point.next = (admissible & ~is_tested).select(point, undefined_point.current)
        with b.when((rounds.index & (_RANGES_EVERY - 1)).equals(0)):
            for name, row in layout.range_rows.items():
                value = is_tested.select(b.load(layout.rows[name], fresh=True), math.nan)
                b.store(row, b.load(row, fresh=True).at_most(value))
                b.store(row + 1, b.load(row + 1, fresh=True).at_least(value))
    for row, carried in kept.items():
        b.store(row, carried.final)

    steps = [b.peek(layout.cursor(group.number)) - (group.start - 1) for group in layout.prepared.groups]
    b.store(Row.STEPS, reduce(Value.at_least, steps, b.constant(0, DType.I64)).to(DType.F64))
    b.store(Row.TURNS, b.peek(Cell.TOO_LONG).equals(0).select((fuel - b.peek(Cell.FUEL)).to(DType.F64), math.inf))
    return b.finish("main")
