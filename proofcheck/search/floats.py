"""The search in floating point. It only nominates: nothing here can make a verdict."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..kernels.backends.base import LANES, Array, Backend
from ..kernels.device import Device
from ..kernels.kernel import Batch, Kernel, Sweep, TooLarge
from ..kernels.layout import INADMISSIBLE_SCORE, Gene, Row, Sampling, Setting, Stage
from ..kernels.populations import Ascent
from ..kernels.prepare.prepared import Prepared
from ..meter import MILLISECOND, Meter
from .ascent import Climb
from .coverage import Tally
from .regimes import Plan
from .sizes import Chosen, Sizes

VISIBLE = 0.01  # a relative gap that nobody will take for rounding

_WORK_PER_STEP = 4e-5
_WORK_PER_CALL = 90.0
_WORK_PER_BATCH = 150.0
_WORK_PER_COMPILED_STEP = 45.0
_MOST_EVOLVED = 24
_MOST_DIFFERENCED = 2000
_STIFFENINGS = (1e5, 1e8, 1e11)
_MOST_POINTS = 2**31 - 2**20
_FINISHING = 0.2  # the share of the work in which the CPU follows the gradient from a device's nominees


@dataclass(frozen=True)
class Candidate:
    plan: Plan
    batch: Batch
    raw: Array  # as it enters Stage.PLACE
    score: float
    drawn: Array | None = None  # the best genes, which can be grown to any length

    def placed(self, inset: float = 0.0) -> Array:
        """`inset` keeps the point that share of each interval away from its ends."""
        self.batch.settings[Setting.INSET] = inset
        placed = self.batch.advance(self.raw, Stage.PLACE, Stage.EVALUATE)
        self.batch.settings[Setting.INSET] = 0
        return placed


class Floats:
    def __init__(
        self, prepared: Prepared, sizes: Sizes, meter: Meter, backend: Backend, rng: np.random.Generator
    ) -> None:
        self._prepared, self._sizes, self._meter, self._backend, self._rng = prepared, sizes, meter, backend, rng
        self._kernels: dict[tuple[int, bool], Kernel] = {}
        self.tally = Tally(prepared)
        self.careful = False
        self.device: Device | None = None
        self.has_run = False

    def batch(self, plan: Plan) -> Batch | None:
        if (lengths := self._sizes.lengths(plan.sizes)) is None:
            return None
        key = (plan.regime.dimension, self.careful)
        self._meter.spend(_WORK_PER_BATCH)
        if key not in self._kernels:
            self._kernels[key] = kernel = Kernel(self._prepared, key[0], self._backend, self.careful)
            self._meter.spent += 10 * MILLISECOND + kernel.size * _WORK_PER_COMPILED_STEP
        try:
            batch = Batch(self._kernels[key], plan.regime, lengths)
        except TooLarge:
            return None
        self._meter.spent += _work(batch, LANES)
        return batch

    @property
    def dimensions(self) -> list[int]:
        """The dimensions for which a kernel has been compiled."""
        return sorted({1, *(dimension for dimension, _ in self._kernels)})

    @property
    def kernels(self) -> list[Kernel]:
        return list(self._kernels.values())

    def points_for(self, batch: Batch, work: float) -> int:
        return min(_MOST_POINTS, LANES * (1 + int(work / _work(batch, LANES)))) if batch.coordinates else 1

    def work_of(self, batch: Batch, calls: int) -> float:
        return calls * (_WORK_PER_CALL + _work(batch, LANES))

    def sweep(self, batch: Batch, points: int) -> Sweep:
        self._meter.spend(_WORK_PER_CALL + _work(batch, points))
        return self._tallied(batch, batch.sweep(points))

    def sweep_for(self, batch: Batch, work: float, most: int = _MOST_POINTS) -> Sweep:
        """Of as many points as this much work pays for, on the device if it takes them."""
        if self.device and batch.coordinates and (sweep := self.device.sweep(batch, work, most, self._meter)):
            return self._tallied(batch, sweep)
        return self.sweep(batch, min(most, self.points_for(batch, work)))

    def _tallied(self, batch: Batch, sweep: Sweep) -> Sweep:
        self.has_run = True
        self.tally.add_sweep(batch, sweep)
        return sweep

    def drawn(self, plan: Plan, batch: Batch, number: int, score: float = -math.inf) -> Candidate:
        self._meter.spend(_WORK_PER_CALL + _work(batch, LANES))
        drawn = batch.drawn(number)
        return Candidate(plan, batch, batch.advance(drawn, Stage.EXPRESS, Stage.PLACE), score, drawn)

    def best_drawn(self, plan: Plan, batch: Batch, work: float) -> Candidate:
        """The best point of a sweep that takes this much work."""
        sweep = self.sweep_for(batch, work)
        return self.drawn(plan, batch, sweep.numbers[0], float(sweep.scores[0]))

    def results(self, batch: Batch, start: Stage, points: Array) -> Array:
        self._meter.spend(_WORK_PER_CALL + _work(batch, points.shape[1]) + points.size * 0.003)
        return batch.results(points, start)

    def scores(self, batch: Batch, start: Stage, points: Array) -> Array:
        scores: Array = self.results(batch, start, points)[Row.SCORE]
        return scores

    def is_admissible(self, candidate: Candidate) -> bool:
        return bool(self.results(candidate.batch, Stage.PLACE, candidate.raw[:, None])[Row.ADMISSIBLE, 0])

    def climbed(self, start: Candidate, work: float, enough: float = VISIBLE) -> Candidate:
        """Ascends on the parameters that generate the sequences (the genes), and then on their terms."""
        best = start
        if start.drawn is not None:
            best = self.genes_climbed(best, work / 2 if self._prepared.sequences else work, enough)
        if start.drawn is None or self._prepared.sequences:
            best = self._terms_climbed(best, work, enough, self.device)
        for stiffness in _STIFFENINGS if self._prepared.equalities else ():
            if best.score < -VISIBLE or self.is_admissible(best):
                break
            best.batch.settings[Setting.STIFFNESS] = stiffness
            best = self._terms_climbed(replace(best, score=-math.inf), work, enough, device=None)
        if best.score > INADMISSIBLE_SCORE:
            self.tally.add_approach(best.batch, best.placed())
        return best

    def genes_climbed(self, start: Candidate, work: float, enough: float) -> Candidate:
        batch, drawn = start.batch, start.drawn
        assert drawn is not None
        keys = {row + Gene.KEY - batch.layout.drawn_row for row in batch.layout.gene_rows.values()}
        moves = [law.law != Sampling.FIXED and k not in keys for k, law in enumerate(batch.laws)]
        scale = _scale(abs(drawn), start.plan.by_ratios) * moves
        climb = self._climb(Ascent(batch, Stage.EXPRESS, drawn, scale, enough), work, self.device)
        if climb.score <= start.score:
            return start
        raw = batch.advance(climb.best, Stage.EXPRESS, Stage.PLACE)
        return Candidate(start.plan, batch, raw, climb.score, climb.best)

    def _terms_climbed(self, start: Candidate, work: float, enough: float, device: Device | None) -> Candidate:
        batch, size = start.batch, abs(start.raw)
        if batch.coordinates > _MOST_DIFFERENCED or start.score >= enough:
            return start
        for first, count in batch.spans.values():
            if count > 1 and not start.plan.by_ratios:
                size[first : first + count] = size[first : first + count].mean()
        scale = _scale(size, start.plan.by_ratios)
        climb = self._climb(Ascent(batch, Stage.PLACE, start.raw, scale, enough), work, device)
        return replace(start, raw=climb.best, score=climb.score) if climb.score > start.score else start

    def _climb(self, ascent: Ascent, work: float, device: Device | None) -> Climb:
        meter, variables = self._meter, len(moving := np.flatnonzero(ascent.scale))
        scores = partial(self.scores, ascent.batch, ascent.stage)
        climb = Climb(scores, ascent.start, moving, ascent.scale, ascent.enough)
        with meter.allowing(work), np.errstate(all="ignore"):
            if device and variables and (nominees := device.climb(ascent, work, meter)) is not None:
                with meter.allowing(work, overdraft=True):
                    climb.consider(nominees)
                    if meter.affords("finishing", _FINISHING):
                        with meter.charging("finishing"):
                            climb.follow_gradient()
            elif variables > _MOST_EVOLVED or (variables and self._rng.random() < 0.5):
                climb.follow_gradient()
                if variables <= 2 * _MOST_EVOLVED:
                    climb.evolve(self._rng, step=0.05)
            elif variables:
                climb.evolve(self._rng)
                climb.follow_gradient()
        return climb

    def moved(self, old: Candidate, sizes: Chosen, dimension: int | None = None) -> Candidate | None:
        """The candidate adapted to other sizes, or to a lower dimension, in the way that scores best."""
        if not self._sizes.admits(sizes):
            return None
        before, dimension = old.plan.regime.dimension, dimension or old.plan.regime.dimension
        regime = replace(old.plan.regime, sizes={n: float(v) for n, v in sizes.items()}, dimension=dimension)
        plan = replace(old.plan, sizes=sizes, regime=regime)
        if (batch := self.batch(plan)) is None:
            return None
        likenesses = list(_likenesses(old, batch))
        drawn = old.drawn if dimension == before else None
        if drawn is not None:
            likenesses.append(batch.advance(drawn, Stage.EXPRESS, Stage.PLACE))
        scores = self.scores(batch, Stage.PLACE, np.stack(likenesses, axis=1))
        return Candidate(plan, batch, likenesses[scores.argmax()], float(scores.max()), drawn)


def _work(batch: Batch, points: int) -> float:
    return max(points, LANES) * batch.steps_per_point * _WORK_PER_STEP


def _scale(size: Array, by_ratios: bool) -> Array:
    scale: Array = np.where(size > 1e-200, size * (1e-8 if by_ratios else 1.0), 0.1)
    return scale


def _likenesses(old: Candidate, batch: Batch) -> Iterator[Array]:
    """Each sequence kept from its start, kept from its end, and stretched; padded with its own ends or with zeros."""
    for way, zeros in (("start", False), ("end", False), ("stretch", False), ("start", True), ("end", True)):
        raw = np.zeros(batch.coordinates)
        for name, (first, count) in batch.spans.items():
            was, had = old.batch.spans[name]
            if count and had:
                is_sequence = name in batch.layout.shape_at
                length, *others = batch.shapes[name] if is_sequence else (1, *batch.shapes[name])
                terms = old.raw[was : was + had].reshape(
                    old.batch.shapes[name] if is_sequence else (1, *old.batch.shapes[name])
                )
                for axis, size in enumerate(others, 1):
                    terms = terms.take(np.arange(size), axis, mode="clip")
                terms = terms.reshape(len(terms), -1)
                positions = {
                    "start": np.arange(length),
                    "end": np.arange(len(terms) - length, len(terms)),
                    "stretch": np.linspace(0, len(terms) - 1, length).round().astype(int),
                }[way]
                inside = positions.clip(0, len(terms) - 1)
                taken = terms[inside]
                raw[first : first + count] = np.where((inside == positions)[:, None] | (not zeros), taken, 0).ravel()
        yield raw
