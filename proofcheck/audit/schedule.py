"""Running jobs in an order that lets one use the findings of others."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import reduce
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
    with closing(Schedule(pool, cache, job_for, on_finding)) as schedule:
        for part, own in needs.items():
            schedule.add(part, own)
        schedule.advance(waits=True)


class Schedule:
    """Under a time budget, workers that would stand idle run further seeds of the same searches."""

    def __init__(
        self, pool: Pool, cache: Cache, job_for: Callable[[Part], Job], on_finding: Callable[[Part, Finding], None]
    ) -> None:
        self._pool, self._cache, self._job_for, self._on_finding = pool, cache, job_for, on_finding
        self._lacking: dict[Part, set[Part]] = {}
        self._waiting: dict[Part, list[Part]] = defaultdict(list)  # for each part, those that need it
        self._ready = deque[Part]()
        self._running: dict[Part, _Running] = {}
        self._answers: SimpleQueue[tuple[Part, Future[Finding]]] = SimpleQueue()
        self._busy = 0

    def add(self, part: Part, needs: Iterable[Part]) -> None:
        """It waits for these parts, which have no finding yet. They may be added later."""
        self._lacking[part] = set(needs)
        for each in self._lacking[part]:
            self._waiting[each].append(part)
        if not self._lacking[part]:
            self._ready.append(part)

    def advance(self, waits: bool) -> None:
        """Takes the answers that have come, or waits for all that can come."""
        self._start_ready()
        while self._running and (waits or not self._answers.empty()):
            part, future = self._answers.get()
            if part in self._running:
                self._busy -= 1
                if finding := self._running[part].take(future):
                    done = self._running.pop(part)
                    self._busy -= done.seeds - len(done.found)
                    self._cache.keep_finding(done.job, finding)
                    self.finish(part, finding)
                    self._start_ready()

    def close(self) -> None:
        for each in self._running.values():
            each.unwanted.set()

    def finish(self, part: Part, finding: Finding) -> None:
        self._on_finding(part, finding)
        for each in self._waiting.pop(part, ()):
            self._lacking[each].remove(part)
            if not self._lacking[each]:
                self._ready.append(each)

    def _start_ready(self) -> None:
        pool, jobs = self._pool, {}
        while self._ready:
            part = self._ready.popleft()
            if (finding := self._cache.finding(job := self._job_for(part))) is None:
                jobs[part] = job
            else:
                self.finish(part, finding)
        share = max(1, (pool.size - self._busy) // max(1, len(jobs)))
        for part, job in jobs.items():
            seeds = 1 if job.budget is None or job.suspects_only or type(job) is not Job else share
            self._running[part] = running = _Running(job, seeds, pool.new_event())
            for k in range(seeds):
                future = pool.submit(replace(job, seed=job.seed + k * _SEED_STRIDE), running.unwanted)
                future.add_done_callback(lambda done, part=part: self._answers.put((part, done)))  # type: ignore[misc]
                self._busy += 1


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
