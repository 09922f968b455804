"""The values of a term on given data, from the same kernels as the search uses."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.definitions import Definition, Variable, reachable
from ..core.ops.norms import size
from ..core.statement import Statement
from ..core.terms import ZERO, Name, Term
from ..core.types import Type
from .backends.base import LANES, Array, Backend, Run
from .device import Device
from .kernel import FUEL, Batch, Kernel, TooLarge
from .layout import Setting, Stage
from .prepare.prepared import Prepared
from .regime import Regime

INDEX = Name("@index")

_TABLE, _LAST = "@table", "@last"


class Tabulator:
    """For a term at INDEX = 1, 2, ... Random names are taken as plain ones, whose values differ from lane to lane."""

    def __init__(
        self,
        term: Term,
        variables: Mapping[str, Variable],
        definitions: Mapping[str, Definition],
        dimension: int,
        backend: Backend,
        fuel: int = FUEL,
    ) -> None:
        self._fuel = fuel
        used = reachable(term.free, definitions)
        limits = [limit for name, each in variables.items() if name in used for limit in each.limits]
        used |= reachable((name for each in limits for name in each.free), definitions)
        self.inputs = {name: replace(each, is_random=False) for name, each in variables.items() if name in used}
        table = Definition(_TABLE, (INDEX.name,), term, is_sequence=True, bases={0: ZERO})
        statement = Statement(
            {**self.inputs, _LAST: Variable(_LAST, Type.INT)},
            {**{name: each for name, each in definitions.items() if name in used}, _TABLE: table},
            (),
            size(Name(_TABLE)[Name(_LAST)]) <= ZERO,
        )
        self.kernel = Kernel(Prepared(statement), dimension, backend)
        self._batches: dict[object, Batch] = {}

    def batch(self, given: Mapping[str, Any], last: int) -> Batch:
        """Each given value has a row for each coordinate, and a column for each lane or one for all."""
        layout = self.kernel.layout
        if any(given[name].shape[1] > 1 for name in layout.prepared.sizes if name != _LAST):
            raise TooLarge
        sizes = {name: last if name == _LAST else float(given[name][0, 0]) for name in layout.prepared.sizes}
        lengths = {name: len(given[name]) // layout.width(name) for name in layout.prepared.sequences}
        if (key := (*sizes.values(), *lengths.values())) not in self._batches:
            self._batches[key] = batch = Batch(self.kernel, Regime(sizes, layout.dimension), lengths, self._fuel)
            if self.kernel.program.divergent:
                batch.make_room(2 + max(last, *lengths.values(), *map(int, sizes.values())) * 2)
        return self._batches[key]

    def shape(self, given: Mapping[str, Any], last: int) -> tuple[int, ...]:
        """Of one value."""
        layout = self.kernel.layout
        if layout.has_sizes:
            return tuple(self.batch(given, last).counts(e.span for e in layout.prepared.tables[_TABLE].axes if e.span))
        return (layout.dimension,) * layout.prepared.inlined.is_vector(_TABLE)

    def values(self, given: Mapping[str, Any], last: int, lanes: int = 1, device: Device | None = None) -> Array:
        """By index, coordinate and lane. What is undefined is NaN. With a device, what is given may lie on it."""
        batch = self.batch(given, last)
        if device:
            arrays = device.card.backend.arrays

            def there(run: Run, most: int) -> Array:
                memory = arrays.empty((batch.rows, min(most, lanes)))
                return self._values(given, last, lanes, run, memory.shape[1], lambda _: memory, arrays)

            if (values := device.attempt(self.kernel, batch.rows, there)) is not None:
                return values
            given = {name: arrays.asnumpy(each) for name, each in given.items()}

        def here(count: int) -> Array:
            return batch.memory(-(-count // LANES) * LANES)

        return self._values(given, last, lanes, self.kernel.run, batch.lanes_in_cache, here, np)

    def _values(
        self,
        given: Mapping[str, Any],
        last: int,
        lanes: int,
        run: Run,
        most: int,
        memory_for: Callable[[int], Array],
        arrays: Any,
    ) -> Array:
        batch, layout, width = self.batch(given, last), self.kernel.layout, math.prod(self.shape(given, last))
        rows = int(batch.settings[Setting.TABLES_ROW]) + batch.columns[_TABLE] + np.arange(width)
        rows = rows + batch.table_width * np.arange(1, last + 1)[:, None]
        values = np.empty((last, width, lanes))
        for first in range(0, lanes, most):
            memory = memory_for(count := min(most, lanes - first))
            for name, (start, extent) in batch.spans.items():
                part = arrays.asarray(
                    given[name][:, first : first + count] if given[name].shape[1] > 1 else given[name]
                )
                place = memory[layout.point_row + start : layout.point_row + start + extent]
                place[:, :count], place[:, count:] = part, part[:, :1]
            memory[rows] = np.nan
            run(batch.configured(Stage.EVALUATE, Stage.EVALUATE, memory.shape[1]), memory)
            found = memory[rows, :count]
            values[..., first : first + count] = found if arrays is np else arrays.asnumpy(found)
        return values
