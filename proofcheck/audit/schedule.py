"""Running jobs in an order that lets one use the findings of others."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter
from queue import SimpleQueue
from typing import Any, TypeVar

from ..engine.job import Job
from ..verdicts import Finding, Verdict
from .cache import Cache
from .pool import Pool

Key = TypeVar("Key", bound=Hashable)

_SEED_STRIDE = 7919
_SETTLED = (Verdict.REFUTED, Verdict.LIKELY_FALSE, Verdict.PROVED, Verdict.VACUOUS, Verdict.ERROR)


def run_all(
    pool: Pool,
    cache: Cache,
    needs: Mapping[Key, Iterable[Key]],
    job_for: Callable[[Key], Job],
    on_finding: Callable[[Key, Finding], None],
) -> None:
    """Under a time budget, workers that would stand idle run further seeds of the same searches."""
    order = TopologicalSorter(needs)
    order.prepare()
    answers: SimpleQueue[tuple[Key, Future[Finding]]] = SimpleQueue()
    running: dict[Key, _Running] = {}
    busy = 0
    try:
        while order.is_active():
            jobs = {}
            while ready := order.get_ready():
                for key in ready:
                    if (finding := cache.finding(job := job_for(key))) is None:
                        jobs[key] = job
                    else:
                        on_finding(key, finding)
                        order.done(key)
            share = max(1, (pool.size - busy) // max(1, len(jobs)))
            for key, job in jobs.items():
                running[key] = _Running(job, 1 if job.budget is None or job.suspects_only else share, pool.new_event())
                for k in range(running[key].seeds):
                    future = pool.submit(replace(job, seed=job.seed + k * _SEED_STRIDE), running[key].unwanted)
                    future.add_done_callback(lambda done, key=key: answers.put((key, done)))  # type: ignore[misc]
                    busy += 1
            if not running:
                break
            key, future = answers.get()
            if key in running:
                busy -= 1
                if finding := running[key].take(future):
                    done = running.pop(key)
                    busy -= done.seeds - len(done.found)
                    cache.keep_finding(done.job, finding)
                    on_finding(key, finding)
                    order.done(key)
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
        """The finding of all the seeds, once no more are needed."""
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
    first, *others = (each.coverage for each in searched if each.coverage is not None)
    for other in others:
        first = first.joined(other)
    return replace(searched[0], coverage=first)
