"""A compiled statement, and batches of points on it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from ..certify.evaluate import Evaluator, OutOfSteps
from ..certify.numbers import Reals, Undecided, Undefined
from ..core.ops.logic import NEVER
from ..core.statement import Statement
from ..core.terms import Term
from ..core.types import Integers
from .assemble import assemble
from .backends.base import LANES, Array, Backend
from .layout import Layout, Mode, Row, Setting, ShapeField, Stage
from .prepare.prepared import Prepared
from .program import Instruction, Loop
from .regime import NORMAL, UNIFORM, Regime, Shape

MEMORY_BYTES = 256 * 2**20
FUEL = 4_000_000  # turns of loops for one point
_DIVERGENT_FUEL = 20_000  # each point has its own loops, so one long point must not hold up the rest
_MOST_ROWS = MEMORY_BYTES // 8 // LANES
_SCRATCH = (("Vector", Setting.VECTORS_ROW, Setting.VECTOR_ROWS), ("Matrix", Setting.MATRICES_ROW, Setting.MATRIX_ROWS))
_CACHED_BYTES = 2**20
_NO_STATEMENT = Statement({}, {}, (), NEVER)
_DEFAULT_STIFFNESS = 100.0


class TooLarge(Exception):
    """One point of these sizes takes too much memory or too many steps."""


class Kernel:
    def __init__(self, prepared: Prepared, dimension: int, backend: Backend, careful: bool = False) -> None:
        """A `careful` kernel only counts as a violation what rounding cannot explain."""
        self.layout = Layout(prepared, dimension, careful)
        self.program = assemble(self.layout, backend.own_maths)
        self.run = backend.compile(self.program)
        counts = [_count(each.body) for each in self.program.procedures if not each.shared]
        self.straight_steps, looped, loops = (sum(column) for column in zip(*counts, strict=True))
        self.size = self.straight_steps + looped
        self.steps_per_turn = looped / max(1, loops)


def _count(body: list[Instruction | Loop]) -> tuple[int, int, int]:
    """Steps outside loops, steps inside them, and loops."""
    straight = looped = loops = 0
    for step in body:
        if isinstance(step, Instruction):
            straight += 1
            continue
        own, nested, inner = _count(step.body)
        if step.is_branch:
            straight, looped, loops = straight + own, looped + nested, loops + inner
        else:
            looped, loops = looped + own + nested, loops + inner + 1
    return straight, looped, loops


@dataclass(frozen=True)
class Sweep:
    """What came of many random points: the best of each lane, best first, by the numbers that draw them again."""

    scores: Array
    numbers: list[int]
    tested: int
    ranges: Mapping[str, tuple[float, float]]
    undefined: int | None  # an admissible point at which a side was not a number

    def joined(self, later: Sweep) -> Sweep:
        scores, numbers = np.concatenate([self.scores, later.scores]), self.numbers + later.numbers
        best = (-scores).argsort(kind="stable")[:LANES]
        ranges = {
            n: (min(low, later.ranges[n][0]), max(high, later.ranges[n][1])) for n, (low, high) in self.ranges.items()
        }
        undefined = self.undefined if later.undefined is None else later.undefined
        return Sweep(scores[best], [numbers[k] for k in best], self.tested + later.tested, ranges, undefined)


@cache
def _arena() -> Array:
    """Aligned to a cache line. Pages that are never touched cost nothing."""
    memory = np.empty(MEMORY_BYTES // 8 + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][: MEMORY_BYTES // 8]


def _limits(layout: Layout, regime: Regime) -> dict[Term, int]:
    return (
        dict(zip(layout.limit_at, _whole_values(layout.limit_at, regime.sizes), strict=True)) if layout.limit_at else {}
    )


def _whole_values(terms: Iterable[Term], sizes: Mapping[str, float]) -> list[int]:
    """Of terms in the sizes."""
    evaluator = Evaluator(_NO_STATEMENT, {}, Reals(4096, ties=True), 20_000)
    scope = {name: fmpq(*Fraction(value).limit_denominator(10**9).as_integer_ratio()) for name, value in sizes.items()}
    try:
        return [evaluator.index(each, scope) for each in terms]
    except (Undefined, Undecided, OutOfSteps):
        raise TooLarge from None


class Batch:
    """A kernel in one regime. A point is a column: its coordinates, or at the stage EXPRESS its drawn numbers."""

    def __init__(self, kernel: Kernel, regime: Regime, lengths: Mapping[str, int], fuel: int = FUEL) -> None:
        self.kernel, self.regime, self.lengths, self._fuel = kernel, regime, lengths, fuel
        self.layout = layout = kernel.layout
        self.settings = settings = np.zeros(layout.settings)
        self.spans = {name: (row - layout.point_row, layout.width(name)) for name, row in layout.rows.items()}
        self._limits = _limits(layout, regime)
        vector = {name: (layout.dimension,) * layout.prepared.inlined.is_vector(name) for name in layout.value_at}
        self.shapes = {name: vector[name] for name in layout.rows}  # of each value, as an array
        row, laws = layout.terms_row, []
        for name, at in layout.shape_at.items():
            spans = layout.prepared.variables[name].spans
            length, *others = self.counts(spans) if layout.has_sizes else (lengths[name], *vector[name])
            shape, width, direction = regime.shapes.get(name, Shape()), math.prod(others), layout.direction(name)
            if row + length * width > _MOST_ROWS:
                raise TooLarge
            record = row, length, width, layout.gene_rows[name], shape.pattern, shape.roughness, shape.grid
            settings[at : at + len(ShapeField)] = *record, direction, direction - 1 if layout.has_sizes else -1
            genes = [UNIFORM, shape.scale, shape.rate, shape.power, shape.end_power, shape.cut, shape.noise]
            laws += [*genes, *[shape.usual] * direction, *[shape.switched] * direction]
            self.spans[name], self.shapes[name] = (row - layout.point_row, length * width), (length, *others)
            row += length * width
        self.laws = laws + [regime.draws.get(name, NORMAL) for name in layout.rows for _ in range(layout.width(name))]
        self.coordinates = row - layout.point_row
        settings[layout.laws_at :] = [number for law in self.laws for number in law]
        for name, at in layout.value_at.items():
            settings[at] = regime.sizes[name] if name in regime.sizes else regime.modes.get(name, Mode.NEAR)
        self._tables_row = self._lay_out(row + 1)  # white noise may spill one row
        for setting, value in {
            Setting.SEED: regime.seed % 2**31,
            Setting.SOFTNESS: regime.softness,
            Setting.STIFFNESS: _DEFAULT_STIFFNESS,
            Setting.TABLES_ROW: self._tables_row,
            Setting.DRAWN_ROW: layout.drawn_row,
            Setting.DRAWN: layout.drawn,
            Setting.LAWS_AT: layout.laws_at,
            Setting.SEQUENCES: len(layout.shape_at),
            Setting.SHAPES_AT: layout.shapes_at,
        }.items():
            settings[setting] = value
        self._measure()

    def counts(self, spans: Iterable[Integers]) -> list[int]:
        return [max(0, self._limit(high) - self._limit(low) + 1) for low, high in spans]

    def _limit(self, term: Term) -> int:
        return self._limits[term] if term.free else _whole_values([term], {})[0]

    def _lay_out(self, row: int) -> int:
        """The stored arrays from this row on, and the tables' columns. Gives the row at which the tables start."""
        layout, settings = self.layout, self.settings
        for term, at in layout.limit_at.items():
            settings[at] = self._limits[term]
        for op, first, size in _SCRATCH:
            arrays = [each for each in layout.prepared.stored if each.op == op]
            extents = ([each.parts[-1], *each.parts[0].parts[-1:] * (op == "Matrix")] for each in arrays)
            rows = max((math.prod(max(0, self._limit(limit)) for limit in each) for each in extents), default=0)
            settings[first], settings[size] = row, rows
            row += rows * layout.scratch[1 + (op == "Matrix")]
        self.columns: dict[str, int] = {}
        self.table_width = 0
        for name, table in layout.prepared.tables.items():
            self.columns[name] = settings[layout.column_at[name]] = self.table_width
            self.table_width += layout.entry_rows(name) * math.prod(self.counts(e.span for e in table.axes if e.span))
        settings[Setting.TABLE_WIDTH] = self.table_width
        return row

    def _measure(self) -> None:
        """Run a few points, to learn how long the tables get and how much a point costs."""
        divergent, width = self.kernel.program.divergent, max(1, self.table_width)
        self.rows = _MOST_ROWS
        if self._tables_row + width > self.rows:
            raise TooLarge
        self.settings[Setting.FUEL] = fuel = _DIVERGENT_FUEL if divergent else self._fuel
        self.settings[Setting.CAPACITY] = min(fuel, (self.rows - self._tables_row) // width)
        memory = self._run(Stage.DRAW, Stage.EVALUATE, self.memory(LANES))
        turns = np.minimum(memory[Row.TURNS], fuel).mean()
        if not divergent:
            if math.isinf(memory[Row.TURNS, 0]):
                raise TooLarge
            self.settings[Setting.CAPACITY] = memory[Row.STEPS, 0]
        self.rows = self._tables_row + int(self.settings[Setting.CAPACITY]) * self.table_width
        steps = self.kernel.straight_steps + turns * self.kernel.steps_per_turn + 50 * self.layout.drawn
        self.steps_per_point = float(steps + 60 * self.coordinates) * (6 if divergent else 1)

    def make_room(self, capacity: int) -> None:
        """For a divergent program whose tables are known to be no longer than this."""
        self.settings[Setting.FUEL], self.settings[Setting.CAPACITY] = self._fuel, capacity
        self.rows = self._tables_row + capacity * self.table_width
        if self.rows * 8 * LANES > MEMORY_BYTES:
            raise TooLarge

    @property
    def lanes_in_cache(self) -> int:
        return LANES * max(1, _CACHED_BYTES // (8 * self.rows * LANES))

    def memory(self, lanes: int) -> Array:
        return _arena()[: self.rows * lanes].reshape(self.rows, lanes)

    def configured(self, start: Stage, stop: Stage, lanes: int, rounds: int = 1, first: int = 0) -> Array:
        self.settings[: Setting.LANES + 1] = start, stop, rounds, first, lanes
        return self.settings

    def _run(self, start: Stage, stop: Stage, memory: Array, rounds: int = 1, first: int = 0) -> Array:
        self.kernel.run(self.configured(start, stop, memory.shape[1], rounds, first), memory)
        return memory

    def sweep(self, points: int) -> Sweep:
        memory = self._run(Stage.DRAW, Stage.EVALUATE, self.memory(LANES), rounds=-(-points // LANES))
        return summary(self.layout, memory, (-memory[Row.BEST]).argsort(kind="stable")[:LANES])

    def rows_at(self, stage: Stage) -> slice:
        """What a point consists of when it enters this stage."""
        if stage == Stage.EXPRESS:
            return slice(self.layout.drawn_row, self.layout.terms_row)
        return slice(self.layout.point_row, self.layout.point_row + self.coordinates)

    def drawn(self, number: int) -> Array:
        """The drawn numbers of a point of the sweep."""
        return self._run(Stage.DRAW, Stage.DRAW, self.memory(LANES), first=number)[
            self.rows_at(Stage.EXPRESS), 0
        ].copy()

    def symmetrised(self, points: Array) -> Array:
        """With each symmetric matrix's upper triangle in both."""
        rows = np.arange(self.coordinates)
        for name, (first, count) in self.spans.items():
            if self.layout.prepared.variables[name].is_symmetric:
                own = rows[first : first + count].reshape(self.shapes[name])
                rows[first : first + count] = np.minimum(own, own.swapaxes(-1, -2)).ravel()
        return points[rows]

    def advance(self, point: Array, start: Stage, to: Stage) -> Array:
        """What the point has become on entering a later stage."""
        memory = self.memory(LANES)
        memory[self.rows_at(start)] = point[:, None]
        return self._run(start, Stage(to - 1), memory)[self.rows_at(to), 0].copy()

    def results(self, points: Array, start: Stage) -> Array:
        """The rows of `Row`, for the given points."""
        count = points.shape[1]
        results = np.empty((len(Row), count))
        most = self.lanes_in_cache
        for first in range(0, count, most):
            part = points[:, first : first + most]
            memory = self.memory(-(-part.shape[1] // LANES) * LANES)
            memory[self.rows_at(start), : part.shape[1]] = part
            memory[self.rows_at(start), part.shape[1] :] = part[:, :1]
            results[:, first : first + most] = self._run(start, Stage.EVALUATE, memory)[: len(Row), : part.shape[1]]
        return results


def summary(layout: Layout, memory: Array, best: NDArray[np.intp]) -> Sweep:
    """From NumPy's memory or CuPy's, and its best lanes. Only a few numbers leave the device."""
    undefined = int(memory[Row.UNDEFINED_POINT].max())
    return Sweep(
        scores=np.array(memory[Row.BEST][best].tolist()),
        numbers=[int(each) for each in memory[Row.BEST_POINT][best].tolist()],
        tested=int(memory[Row.TESTED].sum()),
        ranges={n: (float(memory[row].min()), float(memory[row + 1].max())) for n, row in layout.range_rows.items()},
        undefined=undefined if undefined >= 0 else None,
    )
