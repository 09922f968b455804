"""A GPU as all of a machine's workers share it: whose turn it is, how much memory a turn gets, and how fast it is."""

from __future__ import annotations

import hashlib
import math
import platform
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property

import numpy as np

from ..errors import BadInput
from ..meter import MILLISECOND, SECOND
from ..storage import cache_folder, write_whole
from .backends.cuda import Cuda, gpu
from .elementary import exp, log
from .populations import GROUP
from .program import Builder, Program

_MOST_BYTES = 2**31
_POLL_SECONDS = 0.002
_PROBE_ROWS = 64
_PROBE_WORK = 20 * MILLISECOND  # long enough to drown the cost of a launch


class Card:
    def __init__(self, backend: Cuda, most_lanes: int = 2**16) -> None:
        self.backend, self.most_lanes = backend, most_lanes
        self._folder = cache_folder() / "gpu"

    def lanes_for(self, rows: int) -> int:
        """0 if not even one group fits."""
        room = min(_MOST_BYTES, self.backend.total_bytes // 8)
        return min(self.most_lanes, room // (8 * rows)) // GROUP * GROUP

    @contextmanager
    def turn(self, waits: bool) -> Iterator[bool]:
        """Whether this process has the card. Only the one that has it holds arrays there, however many there are.

        Taking turns costs little, since a card runs the kernels of one process at a time anyway.
        """
        from filelock import FileLock, Timeout  # slow to import

        lock = FileLock(self._folder / f"{_hash(platform.node(), self.backend.bus)}.lock")
        with ExitStack() as held:
            is_ours = True
            try:
                held.enter_context(lock.acquire(timeout=-1 if waits else 0, poll_interval=_POLL_SECONDS))
            except Timeout:
                is_ours = False
            except OSError:  # a run needs no cache folder
                pass
            held.callback(self.backend.release)
            yield is_ours

    @cached_property
    def work_per_step(self) -> float:
        """Of one step on all lanes. It is measured once and kept, so that all workers and all runs count alike."""
        path = self._folder / f"{_hash(self.backend.name, self.most_lanes)}.speed"

        def kept() -> float | None:
            with suppress(OSError, ValueError):
                return work if 0 < (work := float(path.read_text("ascii"))) < math.inf else None
            return None

        if work := kept():
            return work
        with self.turn(waits=True):
            work = kept() or 2.0 ** round(math.log2(self._measured()))
            with suppress(BadInput):
                write_whole({path: repr(work)})
        return work

    def _measured(self) -> float:
        b = Builder()
        with b.loop(1, b.whole_setting(0)) as turns:
            row = turns.index & (_PROBE_ROWS - 1)
            b.store(row, log(exp(b.load(row, fresh=True)) + 1).apply("sqrt"))
        run = self.backend.compile(Program((b.finish("main"),), cells=1))
        memory = self.backend.arrays.zeros((_PROBE_ROWS, self.most_lanes))

        def timed(count: int) -> float:
            started = time.perf_counter()
            run(np.array([float(count)]), memory)
            memory[0, :1].tolist()  # waits for the run
            return (time.perf_counter() - started) * SECOND

        count = 1
        while (work := min(timed(count), timed(count))) < _PROBE_WORK:
            count *= 4
        return work / (count * len(turns.body))


def this_card() -> Card:
    return Card(gpu())


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
