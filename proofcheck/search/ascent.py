"""Climbing a score that is cheap in batches: an evolution strategy for few variables, quasi-Newton for many."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..kernels.backends.base import Array
from ..kernels.layout import INADMISSIBLE_SCORE, UNDEFINED_SCORE

_LARGEST = 1e80
_RESOLUTION = 1e-14
_OFFSPRING = 48
_PARENTS = 12
_MEMORY = 12
_DIFFERENCE = 1e-7
_STEP_LENGTHS = 2.0 ** np.concatenate([np.arange(6, 2, -1), np.arange(2, -3, -0.5), np.arange(-3, -39, -2)])


class Climb:
    """Holds the best point so far, since a climb may be cut off at any evaluation.

    Steps are taken in asinh(x/scale): additive for numbers below their scale, and by ratios above it.
    """

    def __init__(
        self, scores: Callable[[Array], Array], start: Array, moving: NDArray[np.intp], scale: Array, enough: float
    ) -> None:
        self._scores, self._moving, self._scale, self._enough = scores, moving, scale[moving, None], enough
        self._reach = np.arcsinh(_LARGEST / self._scale)
        self.best, self.score = start, -math.inf
        self._history: list[float] = []

    def _position(self) -> Array:
        position: Array = np.arcsinh(self.best[self._moving, None] / self._scale)
        return position

    def _numbers(self, positions: Array) -> Array:
        numbers: Array = np.sinh(np.minimum(np.maximum(positions, -self._reach), self._reach)) * self._scale
        return numbers

    def _copies(self, count: int) -> Array:
        return np.repeat(self.best[:, None], count, axis=1)

    def _try(self, positions: Array) -> Array:
        points = self._copies(positions.shape[1])
        points[self._moving] = self._numbers(positions)
        return self.consider(points)

    def consider(self, points: Array) -> Array:
        scores = self._scores(points)
        if scores[winner := scores.argmax()] > self.score:
            self.best, self.score = points[:, winner].copy(), float(scores[winner])
        return scores

    def _goes_on(self, patience: int, progress: float) -> bool:
        """Whether the last `patience` rounds closed the share `progress` of the gap to 0, or to being admissible."""
        self._history.append(score := self.score)
        if score >= self._enough or abs(score) < _RESOLUTION:
            return False
        if len(self._history) <= patience:
            return True
        left = INADMISSIBLE_SCORE - score if score < INADMISSIBLE_SCORE else abs(score)
        return score > UNDEFINED_SCORE and score - self._history[-1 - patience] > progress * left

    def evolve(self, rng: np.random.Generator, step: float = 0.4) -> None:
        """The matrix adaptation evolution strategy (MA-ES), which needs no factorisation of a covariance."""
        n, mean = len(self._moving), self._position()
        self._try(mean)
        weights = math.log(_PARENTS + 0.5) - np.log(np.arange(1, _PARENTS + 1))
        weights /= weights.sum()
        mass = 1 / float(weights @ weights)
        forgetting, by_path = (mass + 2) / (mass + n + 5), 2 / ((n + 1.3) ** 2 + mass)
        by_parents = min(1 - by_path, 2 * (mass - 2 + 1 / mass) / ((n + 2) ** 2 + mass))
        typical = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n))
        shape, path = np.eye(n), np.zeros(n)
        self._history = []
        while self._goes_on(patience=6 + n, progress=0.01):
            noise = rng.standard_normal((n, _OFFSPRING))
            moves = shape @ noise
            parents = np.argsort(-self._try(mean + step * moves), kind="stable")[:_PARENTS]
            noise, moves = noise[:, parents], moves[:, parents]
            mean = mean + step * (moves @ weights)[:, None]
            path = (1 - forgetting) * path + math.sqrt(mass * forgetting * (2 - forgetting)) * (noise @ weights)
            learned = (by_path * (shape @ path))[:, None] * path + (moves * (by_parents * weights)) @ noise.T
            shape = (1 - (by_path + by_parents) / 2) * shape + learned / 2
            step = min(20.0, step * math.exp(0.7 * forgetting * (math.sqrt(path @ path) / typical - 1)))

    def follow_gradient(self) -> None:
        """L-BFGS. One batch gives all the finite differences, and another the whole line search."""
        self._try(position := self._position())
        pairs: deque[tuple[Array, Array]] = deque(maxlen=_MEMORY)
        gradient = self._gradient(position)
        self._history = []
        while self._goes_on(patience=4, progress=0.004) and gradient.any():
            before = self.score
            self._try(position + _direction(gradient, pairs)[:, None] * _STEP_LENGTHS)
            if self.score <= before:
                if not pairs:
                    return
                pairs.clear()
                continue
            following = self._position()
            moved, turned = (following - position)[:, 0], gradient - (gradient := self._gradient(following))
            if moved @ turned > 1e-10 * math.sqrt((moved @ moved) * (turned @ turned)):
                pairs.append((moved, turned))
            position = following

    def _gradient(self, position: Array) -> Array:
        """Forward differences. A coordinate at which the score jumps gets the derivative 0."""
        n = len(self._moving)
        points = self._copies(n)
        points[self._moving, np.arange(n)] = self._numbers(position + _DIFFERENCE)[:, 0]
        change = self._scores(points) - self.score
        return np.where(abs(change) < 0.01 * max(1, abs(self.score)), change, 0) / _DIFFERENCE


def _direction(gradient: Array, pairs: deque[tuple[Array, Array]]) -> Array:
    if not pairs:
        return gradient / float(abs(gradient).max())
    direction, weights = gradient.copy(), []
    for moved, turned in reversed(pairs):
        weights.append(weight := (moved @ direction) / (moved @ turned))
        direction -= weight * turned
    direction *= (pairs[-1][0] @ pairs[-1][1]) / (pairs[-1][1] @ pairs[-1][1])
    for (moved, turned), weight in zip(pairs, reversed(weights), strict=True):
        direction += (weight - (turned @ direction) / (moved @ turned)) * moved
    return np.nan_to_num(direction)
