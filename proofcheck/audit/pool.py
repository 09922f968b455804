"""Running jobs in worker processes on this machine."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from ..diagnose.inquiry import Inquiry
from ..engine.job import Job
from ..engine.worker import DIED, TimedOut, Worker, WorkerFailed
from ..steps.job import StepJob, UnconfirmedJob


@dataclass(frozen=True)
class Pool:
    size: int
    submit: Callable[[Job | Inquiry, Any], Future[Any]]  # takes an event, whose setting calls the job off
    new_event: Callable[[], Any]


class _ThreadWorkers(threading.local):
    """Each thread has its own worker for each function. A worker starts on first use."""

    def __init__(self) -> None:
        self.by_function = {each.function: Worker(each.function) for each in (Job, Inquiry, StepJob, UnconfirmedJob)}


_workers = _ThreadWorkers()


def run_job(job: Job | Inquiry, unwanted: Any) -> Any:
    started = time.monotonic()
    try:
        return _workers.by_function[job.function].call(job, job.patience, unwanted.is_set)
    except TimedOut:
        return job.given_up(f"the evaluation was stopped after {job.patience:.0f} s", time.monotonic() - started, True)
    except WorkerFailed as error:
        if isinstance(job, Job) and job.device == "auto" and _may_have_gpu():
            return run_job(replace(job, device="cpu"), unwanted)  # a GPU's driver can take the process with it
        if isinstance(job, StepJob) and job.may_solve and str(error) == DIED:
            return run_job(replace(job, may_solve=False), unwanted)  # so can Z3's procedure for polynomials
        return job.given_up(str(error), time.monotonic() - started, False)


def _may_have_gpu() -> bool:
    from ..kernels.backends.cuda import may_have_gpu  # NumPy is slow to import

    return may_have_gpu()


@contextmanager
def local_pool(size: int | None) -> Iterator[Pool]:
    """With no size, it has a worker for each core."""
    size = size or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    workers: list[Worker] = []
    threads = ThreadPoolExecutor(size, initializer=lambda: workers.extend(_workers.by_function.values()))
    try:
        yield Pool(size, lambda job, unwanted: threads.submit(run_job, job, unwanted), threading.Event)
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.kill()
