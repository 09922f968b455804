"""Running jobs in an order that lets one use the findings of others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import reduce
from graphlib import TopologicalSorter
from queue import SimpleQueue
from typing import Any

from ..engine.job import Job
from ..verdicts import Coverage, Finding, Verdict
from .cache import Cache
from .parts import Part
from .pool import Pool

_SEED_STRIDE = 7919
_SETTLED = (Verdict.REFUTED, Verdict.LIKELY_FALSE, Verdict.PROVED, Verdict.VACUOUS, Verdict.ERROR)


def run_all(
    pool: Pool,
    cache: Cache,
    needs: Mapping[Part, Iterable[Part]],
    job_for: Callable[[Part], Job],
    on_finding: Callable[[Part, Finding], None],
) -> None:
    """Under a time budget, workers that would stand idle run further seeds of the same searches."""
    order = TopologicalSorter(needs)
    order.prepare()
    answers: SimpleQueue[tuple[Part, Future[Finding]]] = SimpleQueue()
    running: dict[Part, _Running] = {}
    busy = 0
    try:
        while order.is_active():
            jobs = {}
            while ready := order.get_ready():
                for part in ready:
                    if (finding := cache.finding(job := job_for(part))) is None:
                        jobs[part] = job
                    else:
                        on_finding(part, finding)
                        order.done(part)
            share = max(1, (pool.size - busy) // max(1, len(jobs)))
            for part, job in jobs.items():
                running[part] = _Running(
                    job,
                    1 if job.budget is None or job.suspects_only or type(job) is not Job else share,
                    pool.new_event(),
                )
                for k in range(running[part].seeds):
                    future = pool.submit(replace(job, seed=job.seed + k * _SEED_STRIDE), running[part].unwanted)
                    future.add_done_callback(lambda done, part=part: answers.put((part, done)))  # type: ignore[misc]
                    busy += 1
            if not running:
                break
            part, future = answers.get()
            if part in running:
                busy -= 1
                if finding := running[part].take(future):
                    done = running.pop(part)
                    busy -= done.seeds - len(done.found)
                    cache.keep_finding(done.job, finding)
                    on_finding(part, finding)
                    order.done(part)
    finally:
        for each in running.values():
            each.unwanted.set()


@dataclass
class _Running:
    job: Job
    seeds: int
    unwanted: Any  # an event
    found: list[Finding] = field(default_factory=list)

    def take(self, future: Future[Finding]) -> Finding | None:
        """Records one seed's answer. Returns the merged finding once one is settled or all have answered."""
        error = future.exception()
        self.found.append(Finding(Verdict.ERROR, reason=str(error)) if error else future.result())
        if len(self.found) < self.seeds:
            if self.found[-1].verdict not in _SETTLED:
                return None
            self.unwanted.set()
        return _merged(self.found)


def _merged(found: Sequence[Finding]) -> Finding:
    searched = [each for each in found if each.coverage is not None]
    if found[-1].verdict in _SETTLED or not searched:
        return found[-1]
    coverages = (each.coverage for each in searched if each.coverage is not None)
    return replace(searched[0], coverage=reduce(Coverage.joined, coverages))
