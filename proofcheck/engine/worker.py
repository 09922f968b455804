"""A Python process that runs functions for its parent, and that can be killed at any moment.

It is started afresh, so the user's script needs no main guard, and no thread or CUDA context is inherited.
"""

from __future__ import annotations

import atexit
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from typing import IO, Any

DECIDE = "proofcheck.engine.decide:decide"
DECIDE_STEP = "proofcheck.steps.decide:decide_step"

_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve(sys.argv[2])"
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
DIED = "the worker process died"
_POLL_SECONDS = 0.1
_ALLOCATIONS = 50_000  # between two collections of garbage
_RECURSION_LIMIT = 6000
_has_own_groups = hasattr(os, "killpg")  # so that Ctrl-C spares a worker, and a kill reaches its own workers
_started_early: dict[str, subprocess.Popen[bytes]] = {}


class WorkerFailed(Exception):
    """The function raised, or the process died."""


class TimedOut(Exception):
    """The process was killed before it answered."""


class Worker:
    """Calls one function, named as "module:function". After a kill, the next call starts a new process."""

    def __init__(self, function: str) -> None:
        self._function = function
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[tuple[bool, Any]] = SimpleQueue()

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.kill()
            self._process = _started_early.pop(self._function, None) or _spawn(self._function)
            self._replies = replies = SimpleQueue[tuple[bool, Any]]()
            _listen(self._process.stdout, replies.put, lambda: replies.put((False, DIED)))
        return self._process

    def call(self, argument: object, seconds: float, is_unwanted: Callable[[], bool] = lambda: False) -> Any:
        """Raises TimedOut or WorkerFailed. A process killed from outside, as for lack of memory, gets a second try."""
        try:
            return self._call(argument, seconds, is_unwanted)
        except WorkerFailed as error:
            if str(error) != DIED or is_unwanted():
                raise
        return self._call(argument, seconds, is_unwanted)

    def _call(self, argument: object, seconds: float, is_unwanted: Callable[[], bool]) -> Any:
        requests = self.start().stdin
        deadline = time.monotonic() + seconds
        with suppress(OSError):  # the listener reports a death
            _send(requests, pickle.dumps(argument))  # unpickled in the main thread, where the imports are
        while (left := deadline - time.monotonic()) > 0:
            try:
                succeeded, reply = self._replies.get(timeout=min(left, _POLL_SECONDS))
            except Empty:
                if is_unwanted():
                    break
                continue
            if succeeded:
                return reply
            self.kill()
            raise WorkerFailed(reply)
        self.kill()
        raise TimedOut

    def kill(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    if _has_own_groups and process.returncode is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    with suppress(OSError):
        if process.stdin is not None:
            process.stdin.close()


def _spawn(function: str) -> subprocess.Popen[bytes]:
    # -P keeps the user's folder, which may hold a random.py, off the path.
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]), function]
    environment = {**os.environ, **_ONE_THREAD, "PYTHONHASHSEED": "0"}
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=_has_own_groups
    )


def start_early(function: str) -> None:
    """Spawns the process now, so that the next Worker for this function finds its imports done."""
    _started_early[function] = _spawn(function)
    atexit.register(_kill, _started_early[function])


def _send(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe is not None
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _listen(pipe: IO[bytes] | None, received: Callable[[Any], None], closed: Callable[[], None]) -> None:
    def listen() -> None:
        assert pipe is not None
        try:
            with pipe, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    received(pickle.load(pipe))
        finally:
            closed()

    threading.Thread(target=listen, daemon=True).start()


def serve(name: str) -> None:
    global _has_own_groups
    _has_own_groups = False
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # On Windows, loading NumPy or SciPy hangs while a thread is reading standard input (NumPy's issue 24290).
    pipe = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    gc.disable()  # imports make no garbage
    function = resolve_name(name)
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS)
    gc.enable()
    requests: SimpleQueue[bytes] = SimpleQueue()
    _listen(pipe, requests.put, lambda: os._exit(0))  # the pipe closes when the parent dies, however it dies
    while True:
        request = requests.get()
        try:
            reply = True, function(pickle.loads(request))
        except Exception as error:
            reply = False, f"{type(error).__name__}: {error}"
        _send(replies, reply)
        gc.collect(1)  # a job's cycles hold solvers and machine code
