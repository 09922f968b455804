"""Populations that climb inside a kernel, on any back end. Each lane is a member, and each run is a generation.

A member looks at three others, and makes a trial point from the best of the four: by differential evolution, which
follows ridges, or by a normal step of an inherited size. It keeps the trial unless that scores less. As in the search's
own ascent, a position is asinh(x/scale).
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np

from .assemble import assemble
from .backends.base import LANES, Array, Run
from .elementary import exp, log
from .kernel import Batch
from .layout import INADMISSIBLE_SCORE, UNDEFINED_SCORE, Layout, Row, Setting, Stage
from .program import Builder, DType, Procedure, Program, Value
from .sampler import mix, normals, random_bits, unit

_MEMBERS = 64
GROUP = LANES * _MEMBERS  # a population is every LANES-th lane of a group, so that neighbouring lanes read side by side

_STEPS_PER_NUMBER = 100
_FIRST_STEP = 0.3
_LARGEST = 1e80
_RESOLUTION = 1e-14
_CHECK_EVERY = 16  # generations; each check waits for the device
_PATIENCE = 2  # checks
_PROGRESS = 0.02

# After the row that counts the generations, a member has two records. A run reads one and writes the other.
_Member = IntEnum("_Member", "SCORE STEP POSITION", start=0)


@dataclass(frozen=True)
class Ascent:
    """A quarter of the populations set out from `start`, and the rest from points that they draw."""

    batch: Batch
    stage: Stage  # at which the numbers enter
    start: Array
    scale: Array  # 0 for a number that stays as it is in `start`
    enough: float

    @property
    def rows(self) -> int:
        return self.batch.rows + 1 + 2 * (_Member.POSITION + len(self.start))

    @property
    def steps_per_point(self) -> float:
        return self.batch.steps_per_point + _STEPS_PER_NUMBER * (1 + len(self.start))


def climbing_program(layout: Layout, own_maths: bool) -> Program:
    """It does what the plain program does, unless Setting.CLIMBED says how many numbers to move."""
    plain = assemble(layout, own_maths)
    *stages, main = plain.procedures
    b = Builder()
    is_climbing = b.setting(Setting.CLIMBED) > 0
    with b.when(is_climbing):
        b.call("propose")
    b.call("score")
    with b.when(is_climbing):
        b.call("keep")
    return Program((*stages, replace(main, name="score"), _propose(layout), _keep(), b.finish("main")), plain.cells)


def nominees(ascent: Ascent, most: int, first: int, run: Run, memory: Array, arrays: Any) -> tuple[Array, int]:
    """The best few points as columns, and how many generations that took, which is `most` unless they stall.

    `first` is the number of lane 0's draw, and seeds the moves. `arrays` is NumPy or CuPy.
    """
    batch, count, lanes = ascent.batch, len(ascent.start), memory.shape[1]
    run(batch.configured(Stage.DRAW, Stage(ascent.stage - 1), lanes, first=first), memory)
    settings = batch.configured(ascent.stage, Stage.EVALUATE, lanes, first=first)
    settings = np.concatenate([settings, ascent.start, ascent.scale])
    climbing = count, batch.rows_at(ascent.stage).start, batch.rows, ascent.enough
    settings[Setting.CLIMBED : Setting.ENOUGH + 1] = climbing
    settings = arrays.asarray(settings)  # once for all generations
    memory[batch.rows] = 0
    history: list[float] = []
    for done in range(1, most + 1):
        run(settings, memory)
        latest = memory[batch.rows + 1 + done % 2 * (_Member.POSITION + count) :]
        if done % _CHECK_EVERY == 0:
            history.append(float(latest[_Member.SCORE].max()))
            if history[-1] >= ascent.enough or _has_stalled(history):
                break
    best = (-latest[_Member.SCORE]).argsort()[:LANES]
    positions = np.array(latest[_Member.POSITION : _Member.POSITION + count, best].tolist())
    scale, start = ascent.scale[:, None], ascent.start[:, None]
    return np.where(scale > 0, np.sinh(positions) * scale, start), done


def _has_stalled(history: list[float]) -> bool:
    """Whether the latest checks closed little of the gap to 0, or to being admissible."""
    score = history[-1]
    left = INADMISSIBLE_SCORE - score if score < INADMISSIBLE_SCORE else abs(score)
    return len(history) > _PATIENCE and score - history[-1 - _PATIENCE] <= _PROGRESS * left


def _records(b: Builder) -> tuple[Value, Value, Value]:
    """The generation, and the first rows of the record to read and of the one to write."""
    row, size = b.whole_setting(Setting.MEMBERS_ROW), b.whole_setting(Setting.CLIMBED) + _Member.POSITION
    generation = b.widest(b.load(row, fresh=True).to(DType.I64))
    return generation, row + 1 + (generation & 1) * size, row + 1 + (1 - (generation & 1)) * size


def _propose(layout: Layout) -> Procedure:
    b = Builder()
    generation, old, new = _records(b)
    count, point = b.whole_setting(Setting.CLIMBED), b.whole_setting(Setting.CLIMBED_ROW)

    def start_and_scale(k: Value) -> tuple[Value, Value]:
        return b.setting(k + layout.settings), b.setting(k + count + layout.settings)

    with b.when(generation.equals(0)):
        b.store(old + _Member.SCORE, -math.inf)
        b.store(new + _Member.STEP, _FIRST_STEP)
        with b.loop(0, count - 1) as numbers:
            start, scale = start_and_scale(k := numbers.index)
            position = _asinh((b.lane() & 3).equals(0).select(start, b.load(point + k, fresh=True)) / scale)
            b.store(new + _Member.POSITION + k, (scale > 0).select(position, 0.0))
    with b.when(generation > 0):
        _breed(b, generation, old, new)
    with b.loop(0, count - 1) as numbers:
        start, scale = start_and_scale(k := numbers.index)
        reach = _asinh(_LARGEST / scale)
        position = b.load(new + _Member.POSITION + k, fresh=True).at_least(-reach).at_most(reach)
        b.store(new + _Member.POSITION + k, position)
        grown = exp(position)
        b.store(point + k, (scale > 0).select((grown - 1 / grown) * scale * 0.5, start))
    return b.finish("propose")


def _asinh(x: Value) -> Value:
    size = abs(x).at_most(1e150)
    return log(size + (size * size + 1).apply("sqrt")) * (x < 0).select(-1.0, 1.0)


def _uniform(key: Value, counter: Value) -> Value:
    return unit(random_bits(key, counter)).to(DType.F64)


def _breed(b: Builder, generation: Value, old: Value, new: Value) -> None:
    """Writes the trial's position and step."""
    count = b.whole_setting(Setting.CLIMBED)
    shared = mix(mix(generation.to(DType.I32)) ^ b.whole_setting(Setting.FIRST_POINT).to(DType.I32))
    for_move = mix(shared ^ mix(b.lane()))
    for_choice, for_noise = mix(for_move ^ 1), mix(for_move ^ 2)
    choices = (_uniform(shared, b.constant(k, DType.I64)) for k in range(3))
    masks = [(each * (_MEMBERS - 1) + 1).to(DType.I64) * LANES for each in choices]

    def members(row: Value | int) -> list[Value]:
        return [b.load(old + row), *(b.load_across(old + row, mask) for mask in masks)]

    scores = members(_Member.SCORE)

    def of_best(values: list[Value]) -> Value:
        best, value = scores[0], values[0]
        for score, other in zip(scores[1:], values[1:], strict=True):
            best, value = best.at_least(score), (score > best).select(other, value)
        return value

    kind, pull, stride, density = (_uniform(for_move, b.constant(k, DType.I64)) for k in range(2, 6))
    is_normal = kind < 0.5
    step = of_best(members(_Member.STEP))
    step = is_normal.select(step * exp(normals(for_move, b.constant(0, DType.I64))[0]), step).at_most(20.0)
    b.store(new + _Member.STEP, step)
    # Some steps are as long as the first, or a population would never leave a local maximum.
    step = (kind < 0.1).select(stride * _FIRST_STEP * 2, step)
    pull = is_normal.select(1.0, pull + 0.3)
    stride = is_normal.select(0.0, stride + 0.2) * (scores[1] > scores[2]).select(1.0, -1.0)
    # Moving only a few numbers makes progress at a corner, and where some are on their bounds.
    share = (density < 0.5).select(1.0, 1.5 / count.to(DType.F64))
    with b.loop(0, count - 1) as numbers:
        own, one, other, _ = positions = members(numbers.index + _Member.POSITION)
        moves = is_normal & (_uniform(for_choice, numbers.index) < share)
        noise = moves.select(normals(for_noise, numbers.index)[0] * step, 0.0)
        trial = own + pull * (of_best(positions) - own) + stride * (one - other) + noise
        b.store(new + _Member.POSITION + numbers.index, trial)


def _keep() -> Procedure:
    """More than enough counts for nothing, and a member that has enough stays, so that the numbers stay moderate."""
    b = Builder()
    generation, old, new = _records(b)
    score, before, enough = b.load(Row.SCORE), b.load(old + _Member.SCORE), b.setting(Setting.ENOUGH)
    # A tie leads nowhere, and would draw in the whole population. Many claims have one where all is 0.
    score = (abs(score) < _RESOLUTION).select(UNDEFINED_SCORE, score.at_most(enough))
    is_kept = (score >= before) & (before < enough)
    b.store(new + _Member.SCORE, is_kept.select(score, before))
    b.store(
        new + _Member.STEP, is_kept.select(b.load(new + _Member.STEP, fresh=True), b.load(old + _Member.STEP) * 0.9)
    )
    with b.loop(_Member.POSITION, b.whole_setting(Setting.CLIMBED) + (_Member.POSITION - 1)) as rows:
        b.store(new + rows.index, is_kept.select(b.load(new + rows.index, fresh=True), b.load(old + rows.index)))
    b.store(b.whole_setting(Setting.MEMBERS_ROW), (generation + 1).to(DType.F64))
    return b.finish("keep")
