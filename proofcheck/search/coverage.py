"""The record of what a search has looked at."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping

from ..core.terms import is_internal
from ..kernels.backends.base import Array
from ..kernels.kernel import Batch, Sweep
from ..kernels.layout import UNDEFINED_SCORE, Row, Stage
from ..kernels.prepare.prepared import Prepared
from ..verdicts import Coverage


class Tally:
    def __init__(self, prepared: Prepared) -> None:
        self._prepared = prepared
        self._drawn: dict[str, int] = {}  # by regime, since a sweep of one draws the same points each time
        self._sizes: dict[str, set[float]] = defaultdict(set)
        self._ranges: dict[str, tuple[float, float]] = {}
        self._dimensions: set[int] = set()
        self._closest: tuple[float, dict[str, float]] | None = None
        relation = prepared.statement.relation
        self._has_gap = relation is not None and relation.op != "==" and not relation.parts[0].type.is_array

    @property
    def points(self) -> int:
        """The number of admissible draws, capped by how many distinct points their ranges hold."""
        prepared = self._prepared
        room = math.inf if prepared.sequences or prepared.statement.has_vectors else 1.0
        for name, (low, high) in self._ranges.items():
            own = high - low + 1 if prepared.is_integer(name) else 1 if low == high else math.inf
            room *= len(self._sizes[name]) if name in self._sizes else own if own > 0 else math.inf
        return int(min(room, sum(self._drawn.values())))

    def add_sweep(self, batch: Batch, sweep: Sweep) -> None:
        if not sweep.tested:
            return
        key = repr(batch.regime if batch.coordinates else batch.regime.sizes)
        self._drawn[key] = max(self._drawn.get(key, 0), sweep.tested if batch.coordinates else 1)
        self._add_ranges(batch, sweep.ranges)

    def _add_ranges(self, batch: Batch, ranges: Mapping[str, tuple[float, float]]) -> None:
        self._dimensions.add(batch.regime.dimension)
        for name, size in batch.regime.sizes.items():
            self._sizes[name].add(size)
        for name, (low, high) in {**{n: (v, v) for n, v in batch.regime.sizes.items()}, **ranges}.items():
            lowest, highest = self._ranges.get(name, (low, high))
            self._ranges[name] = min(low, lowest), max(high, highest)

    def add_approach(self, batch: Batch, placed: Array) -> None:
        results = batch.results(placed[:, None], Stage.EVALUATE)[:, 0].tolist()
        left, right = results[Row.LEFT], results[Row.RIGHT]
        if not self._has_gap or not results[Row.ADMISSIBLE] or not UNDEFINED_SCORE < results[Row.SCORE] < 1e-11:
            return
        gap = abs(left - right) / (abs(left) + abs(right) or math.nan)  # 0 <= 0 is no near miss
        if math.isfinite(gap) and (self._closest is None or gap < self._closest[0]):
            scalars = {name: float(placed[batch.spans[name][0]]) for name in self._prepared.scalars}
            self._closest = gap, {**batch.regime.sizes, **scalars}
            self._add_ranges(batch, {})

    def coverage(self) -> Coverage:
        gap, where = self._closest or (None, {})
        names = [name for name in self._prepared.statement.variables if name in self._ranges]
        ranges = {name: self._ranges[name] for name in names if all(map(math.isfinite, self._ranges[name]))}
        dimensions = tuple(sorted(self._dimensions)) if self._prepared.statement.has_vectors else ()
        where, sizes = {n: v for n, v in where.items() if math.isfinite(v) and not is_internal(n)}, self._sizes.items()
        return Coverage(self.points, ranges, dimensions, gap, where, sizes={n: frozenset(each) for n, each in sizes})
