"""One search's use of a GPU. Points are drawn, climbed and ranked there, and only the best few come back.

The device may decline any task, and the CPU then does it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import reduce
from typing import TypeVar

from ..errors import BadInput
from ..meter import MILLISECOND, Meter
from .backends.base import LANES, Array, Run
from .backends.cuda import Cuda
from .card import Card
from .kernel import Batch, Kernel, Sweep, summary
from .layout import Row, Stage
from .populations import Ascent, climbing_program, nominees
from .program import Program

Result = TypeVar("Result")

_WORK_PER_TURN = 600.0
_WORK_PER_RUN = 15.0
_LONGEST_RUN = 250 * MILLISECOND  # a card that also drives a display ends a run that takes seconds
_FEWEST_GENERATIONS, _MOST_GENERATIONS = 64, 512
_OVERRUN = 20  # times the work that a task is given: for one round of a sweep, or a climb that goes on rising
_SLOWEST = 1e-5  # work for a step of one point: a quarter of what one core takes
_SHARED_STEPS = 300  # what the procedures that all kernels have add to the compiler's work
_AWAITED_STEPS = 3000  # of all the kernels that a counted search waits for: about 5 s of NVRTC

_BACKGROUND = ThreadPoolExecutor(1)


class Device:
    """If it `is_counted`, it waits for the compiler and for its turn, so what it takes on never depends on the clock.

    Otherwise it declines until both are there. Unless it `insists`, it declines all if the card is measured to be slow.
    """

    def __init__(self, opened: Callable[[], Card], *, is_counted: bool, insists: bool = False) -> None:
        self.is_counted, self._insists = is_counted, insists
        self.failure = ""
        self._card = _BACKGROUND.submit(opened)
        self._runs: dict[Kernel, Future[Run]] = {}
        self._is_off = False
        self._first_point = 0

    def prepare(self, kernels: Iterable[Kernel]) -> None:
        """Starts to compile them. A counted search uses no others, and only as many as are soon compiled."""
        for kernel in kernels:
            steps = sum(each.size + _SHARED_STEPS for each in (kernel, *self._runs))
            is_affordable = not self.is_counted or steps <= _AWAITED_STEPS or (self._insists and not self._runs)
            if kernel not in self._runs and is_affordable:
                program = climbing_program(kernel.layout, Cuda.own_maths)  # here, since terms are not thread-safe
                self._runs[kernel] = _BACKGROUND.submit(self._compiled, program)

    def _compiled(self, program: Program) -> Run:
        return self.card.backend.compile(program)

    def close(self) -> None:
        self._is_off = True
        for run in self._runs.values():
            run.cancel()

    @property
    def card(self) -> Card:
        return self._card.result()

    @property
    def is_useful(self) -> bool:
        return any(map(self.is_ready, self._runs))

    def is_ready(self, kernel: Kernel) -> bool:
        def is_compiled_and_fast() -> bool:
            self._runs[kernel].result()
            self._is_off = not self._insists and self.card.work_per_step / self.card.most_lanes > _SLOWEST
            return not self._is_off

        if not (self._is_off or self.is_counted):
            self.prepare([kernel])
        if self._is_off or kernel not in self._runs or not (self.is_counted or self._runs[kernel].done()):
            return False
        return bool(self.guarded(is_compiled_and_fast))

    def guarded(self, task: Callable[[], Result]) -> Result | None:
        """None if the task fails, after which the device declines everything."""
        try:
            return task()
        except BadInput:  # there is no card
            pass
        except Exception as error:  # CuPy's errors have no common class
            self.failure = f"{type(error).__name__}: {error}"
        self.close()
        return None

    def attempt(self, kernel: Kernel, rows: int, task: Callable[[Run, int], Result | None]) -> Result | None:
        """Does the task in a turn on the card. It gets the most lanes of so many rows that it may allocate."""

        def in_turn() -> Result | None:
            if not (lanes := self.card.lanes_for(rows)):
                return None
            with self.card.turn(waits=self.is_counted) as is_ours:
                return task(self._runs[kernel].result(), lanes) if is_ours else None

        return self.guarded(in_turn) if self.is_ready(kernel) else None

    def _work(self, kernel: Kernel, steps: float) -> float | None:
        """For a point on each lane. Fewer lanes would take about as long."""
        return self.guarded(lambda: steps * self.card.work_per_step) if self.is_ready(kernel) else None

    def sweep(self, batch: Batch, work: float, most_points: int, meter: Meter) -> Sweep | None:
        each = self._work(batch.kernel, batch.steps_per_point)
        if each is None or each > min(_OVERRUN * work, _LONGEST_RUN):
            return None

        def swept(run: Run, lanes: int) -> Sweep:
            arrays, parts = self.card.backend.arrays, []
            memory, rounds = arrays.empty((batch.rows, lanes)), max(1, min(int(work / each), -(-most_points // lanes)))
            meter.spend(_WORK_PER_TURN + rounds * each)
            for done in range(0, rounds, at_once := int(_LONGEST_RUN / each)):
                run(
                    batch.configured(Stage.DRAW, Stage.EVALUATE, lanes, min(at_once, rounds - done), done * lanes),
                    memory,
                )
                parts.append(summary(batch.layout, memory, (-memory[Row.BEST]).argsort()[:LANES]))
            return reduce(Sweep.joined, parts)

        return self.attempt(batch.kernel, batch.rows, swept)

    def climb(self, ascent: Ascent, work: float, meter: Meter) -> Array | None:
        """The best few points, as columns."""
        each = self._work(ascent.batch.kernel, ascent.steps_per_point)
        if each is None or _FEWEST_GENERATIONS * (each + _WORK_PER_RUN) > _OVERRUN * work:
            return None
        each += _WORK_PER_RUN
        most = min(int(_OVERRUN * work / each), _MOST_GENERATIONS)

        def climbed(run: Run, lanes: int) -> Array:
            meter.spend(_WORK_PER_TURN)
            self._first_point = (self._first_point + lanes) % 2**30
            arrays = self.card.backend.arrays
            points, done = nominees(ascent, most, self._first_point, run, arrays.empty((ascent.rows, lanes)), arrays)
            meter.spent += done * each
            return points

        return self.attempt(ascent.batch.kernel, ascent.rows, climbed)
