"""Running jobs in the same worker processes, behind a Dask cluster."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any

from ..diagnose.inquiry import Inquiry
from ..engine.job import Job
from ..errors import BadInput
from .pool import Pool, run_job

_PATIENCE_SECONDS = 10  # for the scheduler, and for a worker to join
_POLL_SECONDS = 0.5


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        hint = "in proofcheck's folder, run pip install '.[cluster]'"
        raise BadInput("a cluster needs dask.distributed, which is not installed", hint) from None
    hint = "start `dask scheduler` and `dask worker ADDRESS`, and give the scheduler's address, such as tcp://host:8786"
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise BadInput(f"no Dask scheduler answers at {address}", hint) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise BadInput(f"the Dask scheduler at {address} has no workers", hint) from None
        cluster = _Cluster(client, address)
        threading.Thread(target=cluster.watch, daemon=True).start()
        try:
            yield Pool(sum(client.nthreads().values()), cluster.submit, lambda: _Event(client))
        finally:
            cluster.finished.set()


class _Cluster:
    """Dask runs a job again elsewhere if its worker is lost, but waits for ever if that was the last one."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._loss = ConnectionError(f"the cluster at {address} has lost all its workers, or its scheduler")
        self._futures: list[Future[Any]] = []
        self._is_lost, self.finished = False, threading.Event()

    def submit(self, job: Job | Inquiry, unwanted: _Event) -> Future[Any]:
        future: Future[Any] = Future()
        self._futures.append(future)
        if self._is_lost or self._client.status != "running":
            self._fail(future)
        else:
            remote = self._executor.submit(run_job, job, unwanted.remote)
            remote.add_done_callback(lambda done: self._copy(done, future))
        return future

    def watch(self) -> None:
        last_seen = time.monotonic()
        while not self.finished.wait(_POLL_SECONDS):
            with suppress(Exception):  # Dask has no one error for a lost scheduler
                if self._client.nthreads():
                    last_seen = time.monotonic()
            if time.monotonic() - last_seen > _PATIENCE_SECONDS:
                self._is_lost = True
                for future in list(self._futures):
                    self._fail(future)
                return

    def _copy(self, done: Future[Any], future: Future[Any]) -> None:
        with suppress(InvalidStateError):
            if error := self._loss if done.cancelled() else done.exception():
                future.set_exception(error)
            else:
                future.set_result(done.result())

    def _fail(self, future: Future[Any]) -> None:
        with suppress(InvalidStateError):
            future.set_exception(self._loss)


class _Event:
    """A Dask event whose `set` does not raise when the scheduler is gone."""

    def __init__(self, client: Any) -> None:
        from distributed import Event

        self.remote = Event(client=client)

    def set(self) -> None:
        with suppress(Exception):
            self.remote.set()
