"""The best point that has a given shape. Hypothesis takes too long over a number, so levels are tried in batches."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..kernels.backends.base import Array
from ..kernels.kernel import Batch
from ..kernels.layout import Stage
from .explorer import NOISE, Explorer
from .floats import VISIBLE, Candidate
from .long_horizons import horizons, sizes_at
from .pieces import Piece, outline_of, weights
from .regimes import EVEN, Plan, plain_plan

_POPULATION = 96
_GENERATIONS = 4
_STOCK = 1024
_STEPS = np.geomspace(0.03, 2, _POPULATION // 2)
_MOST_COORDINATES = 4096
_WORK_PER_SHAPE = 150.0
_WORK_PER_GENERATION = 40.0


class Fit(NamedTuple):
    candidate: Candidate
    levels: Mapping[str, Array]


class Levels:
    """All sequences along the horizon share the shape, and each has its own levels. Other numbers are free.

    A `horizon` counts from 1 at the least that the hypotheses allow.
    """

    def __init__(self, explorer: Explorer, seed: int) -> None:
        self._explorer, self._rng = explorer, np.random.default_rng([seed, 1])
        prepared, names = explorer.prepared, horizons(explorer)
        self.shaped = [
            name
            for name in prepared.sequences
            if any(not high.free.isdisjoint(names) for _, high in prepared.variables[name].spans[:1])
        ]
        self._batches: dict[int, tuple[Plan, Batch] | None] = {}

    def length(self, batch: Batch) -> int:
        return max(batch.shapes[name][0] for name in self.shaped)

    def batch(self, horizon: int) -> tuple[Plan, Batch] | None:
        if horizon not in self._batches:
            explorer = self._explorer
            plan = (
                None if (sizes := sizes_at(explorer, horizon)) is None else plain_plan(explorer.prepared, sizes, EVEN)
            )
            batch = plan and explorer.floats.batch(plan)
            fits = batch and batch.coordinates <= _MOST_COORDINATES and self.length(batch)
            self._batches[horizon] = (plan, batch) if plan and batch and fits else None
        return self._batches[horizon]

    def best(self, pieces: Sequence[Piece], horizon: int, like: Fit | None) -> Fit | None:
        """It sets out from random levels, and from those of a fit that may be `like` it."""
        self._explorer.meter.spend(_WORK_PER_SHAPE)
        if (found := self.batch(horizon)) is None:
            return None
        plan, batch = found
        shape = weights(outline_of(pieces, self.length(batch)))
        rows, at = {}, 0
        for name, (_, count) in batch.spans.items():
            own = shape.shape[1] * math.prod(batch.shapes[name][1:]) if name in self.shaped else count
            rows[name] = slice(at, at := at + own)

        def points(levels: Array) -> Array:
            raw = np.empty((batch.coordinates, levels.shape[1]))
            for name, (first, count) in batch.spans.items():
                own = levels[rows[name]]
                if name in self.shaped:
                    own = shape[: batch.shapes[name][0]] @ own.reshape(shape.shape[1], -1)
                raw[first : first + count] = own.reshape(count, levels.shape[1])
            return raw

        levels = self._fresh(at)
        for name, old in like.levels.items() if like else ():
            own = levels[rows[name]]
            if shared := min(len(own), len(old)):  # a piece may have come or gone at either end
                own[:shared, :8], own[-shared:, 8:16] = old[:shared, None], old[-shared:, None]
        best, score = levels[:, 0], -math.inf
        for generation in range(_GENERATIONS):
            self._explorer.meter.spend(_WORK_PER_GENERATION)
            levels = self._near(best) if generation else levels
            scores = self._explorer.floats.scores(batch, Stage.PLACE, points(levels))
            scores[abs(scores) <= NOISE] = -1  # a tie leads nowhere
            if scores[winner := scores.argmax()] > score:
                best, score = levels[:, winner], float(scores[winner])
            if score > VISIBLE:
                break
        candidate = Candidate(plan, batch, points(best[:, None])[:, 0], score)
        return Fit(candidate, {name: best[own] for name, own in rows.items()})

    @cached_property
    def _stock(self) -> Array:
        """In the mode EVEN, -1 and 1 are the bounds of a term, and 0 is halfway."""
        ends, sizes = self._rng.choice([-1.0, 1.0], _STOCK), np.exp(self._rng.normal(-1, 2, _STOCK))
        return np.concatenate([ends, ends, ends, np.zeros(_STOCK), self._rng.uniform(-1, 1, _STOCK), ends * sizes])

    def _fresh(self, count: int) -> Array:
        return self._stock[self._rng.integers(len(self._stock), size=(count, _POPULATION))]

    def _near(self, levels: Array) -> Array:
        """Half have a few levels drawn anew, and half have a few moved."""
        count, half = len(levels), len(_STEPS)
        others = self._fresh(count)
        others[:, half:] = levels[:, None] * np.exp(self._rng.normal(size=(count, half)) * _STEPS)
        return np.where(self._rng.random((count, _POPULATION)) < 1.5 / count, others, levels[:, None])
