"""The GPU beside one tuned core: python -m benchmarks.gpu [SECONDS]

With --emulated in place of the seconds it needs no card, and counts where a long search evaluates its points.
"""

import math
import sys
import time
from collections import Counter
from concurrent.futures import wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from proofcheck.engine.decide import DEFAULT_WORK
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.card import this_card
from proofcheck.kernels.device import Device
from proofcheck.kernels.kernel import Batch
from proofcheck.kernels.layout import Setting, Stage
from proofcheck.meter import SECOND, Meter
from proofcheck.search.search import Search

from .labelled import labelled
from .timing import seconds
from .workloads import SCALAR, STEP_NORM, WORKLOADS


@contextmanager
def evaluations(backend):
    """Counts points by (where, what for). On the CPU, all that is not drawn in the kernel counts as climbing."""
    counts, compile, configured = Counter(), backend.compile, Batch.configured

    def count(where, settings, memory):
        if settings[Setting.STOP] == Stage.EVALUATE:
            purpose = "drawing" if settings[Setting.START] == Stage.DRAW else "climbing"
            counts[where, purpose] += memory.shape[1] * int(settings[Setting.ROUNDS])

    def counting(program):
        run = compile(program)
        return lambda settings, memory: (count("device", settings, memory), run(settings, memory))

    def on_cpu(batch, start, stop, memory, rounds=1, first=0, run=Batch._run):
        count("cpu", configured(batch, start, stop, memory.shape[1], rounds, first), memory)
        return run(batch, start, stop, memory, rounds, first)

    with patch.object(backend, "compile", counting), patch.object(Batch, "_run", on_cpu):
        yield counts


def shares(counts):
    """The device's share of all evaluations, and of those that climb."""
    on_device = counts["device", "drawing"] + counts["device", "climbing"]
    climbing = counts["device", "climbing"] + counts["cpu", "climbing"]
    return on_device / counts.total(), counts["device", "climbing"] / climbing


class Patient(Device):
    """As under a budget, but it waits for each kernel, so that the counts do not depend on the clock."""

    def is_ready(self, kernel):
        self.prepare([kernel])
        wait(self._runs.values())
        return super().is_ready(kernel)


def long_search(statement, card, cpu_work, work):
    """The counts of a search that has the CPU alone at first, and then the card too."""
    with evaluations(card.backend) as counts:
        search, device = Search(statement, seed=0), Patient(lambda: card, is_counted=False, insists=True)
        search.run(cpu_work)
        search.use(device)
        search.run(work)
    assert not device.failure, device.failure
    return counts


def emulated():
    from tests.emulation import FAST, emulated_card

    print("| Claim | Evaluations | On the device | Of the climbing |\n| --- | --- | --- | --- |")
    for workload in (SCALAR, STEP_NORM):
        with TemporaryDirectory() as folder:
            counts = long_search(workload.statement, emulated_card(Path(folder), FAST), DEFAULT_WORK, 15 * SECOND)
        print("| {} | {:,} | {:.1%} | {:.1%} |".format(workload.name, counts.total(), *shares(counts)), flush=True)


def time_to_refute(statement, device, limit):
    """With the time that compiling takes. None if the limit is reached first."""
    started, search = time.monotonic(), Search(statement, seed=0)
    search.meter.deadline = started + limit
    search.use(device)
    search.run(math.inf)
    if device:
        device.close()
        assert not device.failure, device.failure
    return time.monotonic() - started if search.is_settled else None


def needles(card, claims, limit):
    print("\n| Claim | One core, s | With the GPU, s | Again, compiled, s |\n| --- | --- | --- | --- |")
    for each in claims:
        devices = [None, *(Device(lambda: card, is_counted=False, insists=True) for _ in range(2))]
        times = [time_to_refute(each.statement, device, limit) for device in devices]
        print(f"| {each.id} |", *(f"{found:.2f} |" if found else "missed |" for found in times), flush=True)


def sweeps(card, workloads):
    print("\n| Claim | ns per point | Times one core | Compiling, s |\n| --- | --- | --- | --- |")
    for workload in workloads:
        batch, device = workload.batch(workload.kernel(host())), Device(lambda: card, is_counted=True, insists=True)
        device.prepare([batch.kernel])
        compiling = seconds(partial(device.is_ready, batch.kernel))
        on_gpu = min(_per_point(partial(device.sweep, batch, SECOND / 5, 2**30, Meter())) for _ in range(3))
        on_cpu = min(_per_point(partial(batch.sweep, int(1e9 / batch.steps_per_point))) for _ in range(3))
        print(f"| {workload.name} | {on_gpu * 1e9:.3f} | {on_cpu / on_gpu:.1f} | {compiling:.1f} |", flush=True)


def _per_point(sweep):
    """Every point of a workload is admissible, so all are tested."""
    started = time.perf_counter()
    points = sweep().tested
    return (time.perf_counter() - started) / points


def main(limit):
    card = this_card()
    print(f"{card.backend.name}: a step on {card.most_lanes:,} lanes takes {card.work_per_step * 1e3:.1f} ns")
    sweeps(card, WORKLOADS)
    needles(card, labelled("needles"), limit)


if __name__ == "__main__":
    emulated() if sys.argv[1:] == ["--emulated"] else main(float(sys.argv[1]) if sys.argv[1:] else 10.0)
