"""Finished work, kept for later runs.

It lies in the user's own cache folder and never beside the claims, so that no repository can bring verdicts with it.
"""

from __future__ import annotations

import hashlib
import pickle
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..claims.hints import Citation, Folded
from ..core.statement import spelled
from ..diagnose.explanation import Explanation
from ..diagnose.inquiry import Inquiry
from ..engine.job import Job
from ..errors import BadInput
from ..prove.request import Request
from ..steps.job import StepJob
from ..storage import cache_folder, write_whole
from ..syntax.witnesses import to_json
from ..verdicts import Finding, Verdict
from .lock import stored_points

if TYPE_CHECKING:
    from ..paper.readings import Reading  # slow to import

DEPENDENCIES = (
"clarabel", "hypothesis", "lark", "llvmlite", "mpmath", "numpy", "python-flint", "scipy", "sympy", "z3-solver"
)  # fmt: skip

_CERTAIN = (Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS)
_SECONDS_KEPT = 30 * 24 * 3600


@cache
def tool_version() -> str:
    """A hash of the Python version, the dependencies and the package's source, on which a verdict can depend."""
    package = Path(__file__).parents[1]
    sources = sorted(each for each in package.rglob("*") if each.suffix in (".py", ".toml"))
    return _hash(sys.version, *map(version, DEPENDENCIES), *(each.read_bytes() for each in sources))


class Cache:
    def __init__(self, is_read: bool) -> None:
        self._is_read = is_read

    @cached_property
    def _folder(self) -> Path:
        root = cache_folder()
        with suppress(OSError):
            for each in root.iterdir():
                is_ours = re.fullmatch("verdicts-[0-9a-f]{64}", each.name) and not each.name.endswith(tool_version())
                if is_ours and each.stat().st_mtime < time.time() - _SECONDS_KEPT:
                    shutil.rmtree(each)
        return root / f"verdicts-{tool_version()}"

    def finding(self, job: Job) -> Finding | None:
        for key in (_key(job, is_certain=True), _key(job, is_certain=False)):
            if stored := self._read(key):
                suspects, needs, finding = stored
                # A lock file may have gained or lost a witness meanwhile.
                if job.suspects in (suspects, stored_points(finding)):
                    moves = dict(zip(needs, _placed_needs(job), strict=True))
                    return replace(finding, seconds=0.0, needs=tuple(moves.get(e, e) for e in finding.needs))  # type: ignore[no-any-return]
        return None

    def keep_finding(self, job: Job, finding: Finding) -> None:
        if finding.verdict != Verdict.ERROR and not finding.is_by_mishap:
            self._write(_key(job, finding.verdict in _CERTAIN), (job.suspects, _placed_needs(job), finding))

    def explanation(self, inquiry: Inquiry) -> Explanation | None:
        return self._read(_inquiry_key(inquiry))  # type: ignore[no-any-return]

    def keep_explanation(self, inquiry: Inquiry, explanation: Explanation) -> None:
        self._write(_inquiry_key(inquiry), explanation)

    def reading(self, key: str) -> Reading | None:
        return self._read(_hash("reading", key))  # type: ignore[no-any-return]

    def keep_reading(self, key: str, reading: Reading) -> None:
        with suppress(RecursionError):  # a term too deep to pickle is read each time
            self._write(_hash("reading", key), reading)

    def _read(self, key: str) -> Any:
        if not self._is_read:
            return None
        with suppress(OSError):
            checksum, _, data = (self._folder / key).read_bytes().partition(b"\n")
            if checksum == _hash(key, data).encode():
                return pickle.loads(data)
        return None

    def _write(self, key: str, value: object) -> None:
        data = pickle.dumps(value)
        with suppress(BadInput):  # a run needs no cache
            write_whole({self._folder / key: _hash(key, data).encode() + b"\n" + data})


def _key(job: Job, is_certain: bool) -> str:
    effort = () if is_certain else (job.budget, job.effort, job.proves, job.seed, job.device)
    tried = list(map(to_json, job.suspects)) if job.suspects_only else None
    return _hash(job.meaning, tried, effort, *(_given(job.request) if job.request else ()))


def _placed_needs(job: Job) -> list[str]:
    return job.placed_needs if isinstance(job, StepJob) else []


def _inquiry_key(inquiry: Inquiry) -> str:
    finding = inquiry.finding
    witnesses = list(map(to_json, stored_points(finding)))
    about = finding.verdict, witnesses, finding.hypotheses_used, inquiry.seed, inquiry.effort
    return _hash("explanation", inquiry.statement.meaning, *about, *_given(inquiry.request))


def _given(request: Request) -> Iterator[object]:
    """The parts of a cache key that say what the prover may use: hypotheses, hints and cited proofs."""
    yield request.statement.meaning, request.earlier
    yield [(id, each.statement.meaning, each.is_vacuous, each.sequent is None) for id, each in request.proofs.items()]
    for hint in request.hints:
        if isinstance(hint, Citation):
            sides = (side for each in hint.values.values() for equation in each.equations() for side in equation)
            yield hint.id, list(map(spelled, sides)), list(map(spelled, hint.over))
        else:
            yield sorted(hint.names) if isinstance(hint, Folded) else spelled(hint)


def _hash(*parts: object) -> str:
    hashes = (hashlib.sha256(each if isinstance(each, bytes) else ascii(each).encode()).digest() for each in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()
