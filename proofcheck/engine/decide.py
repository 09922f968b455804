"""One statement, one verdict."""

from __future__ import annotations

import math
import time
from dataclasses import replace

from ..certify.judge import judge
from ..kernels.backends.cuda import gpu
from ..kernels.device import Device
from ..language.errors import BadInput
from ..language.points import described
from ..language.statement import Statement
from ..language.verdicts import Finding, Verdict
from ..meter import SECOND
from ..prove.request import Answer, Request
from ..search.hunt import Hunt
from ..search.worlds.survey import Survey
from .job import CLASH, Job
from .worker import TimedOut, Worker, WorkerFailed

DEFAULT_WORK = 1.0 * SECOND
_OPENING_WORK = 0.3 * SECOND
_FIRST_PROVING_WORK = 0.7 * SECOND
_PROVING_WORK = 2.0 * SECOND
_LONGEST_PROOF_SECONDS = 30.0
_STARTING_SECONDS = 2.0
_PROVER = Worker("proofcheck.prove.prover:prove")
_PROVER_FAILED = "the prover failed"
_WORTH_A_GPU_SECONDS = 3.0  # starting CUDA and compiling take a second or two


def decide(job: Job) -> Finding:
    started = time.monotonic()
    finding = _replayed(job) or (Finding(Verdict.UNREFUTED) if job.suspects_only else _Decision(job, started).finding())
    return replace(finding, seconds=time.monotonic() - started)


def search_for(statement: Statement, seed: int) -> Hunt | Survey:
    return Hunt(statement, seed) if statement.is_plain else Survey(statement, seed)


def _replayed(job: Job) -> Finding | None:
    witnesses = [found for point in job.suspects if (found := judge(job.statement, point).counterexample)]
    if not witnesses:
        return None
    warnings = () if job.suspects_only else _undefined_side(search_for(job.statement, job.seed))
    return Finding(Verdict.REFUTED, witnesses[0], max(witnesses, key=lambda each: each.violation), warnings=warnings)


def _undefined_side(hunt: Hunt | Survey) -> tuple[str, ...]:
    if (undefined := hunt.undefined_point()) is None:
        return ()
    point, cause = undefined
    return (f"a side is undefined{' at ' if point else ''}{described(point)}, because of {cause}",)


class _Decision:
    """The search and the prover take turns, each quickly at first. So a proof, too, has survived a short search."""

    def __init__(self, job: Job, started: float) -> None:
        self._job = job
        self._hunt = search_for(job.statement, job.seed)
        self._examiner, self._deadline = self._hunt.examiner, started + (job.budget or math.inf)
        self._answer = Answer()
        self._request: Request | None = None
        self._warnings: tuple[str, ...] = ()

    def finding(self) -> Finding:
        hunt, job = self._hunt, self._job
        if job.proves:
            _PROVER.start()
        if job.device == "cuda":
            hunt.use(Device(gpu()))
        hunt.meter.deadline = self._deadline
        hunt.run(_OPENING_WORK * job.effort, wants_example=True)
        self._prove(_FIRST_PROVING_WORK, share=0.5)
        if self._answer.proof is None:
            hunt.run(DEFAULT_WORK * job.effort)
        self._prove(_PROVING_WORK if job.budget is None else math.inf, share=0.5)
        is_long = job.budget is not None and self._seconds_left > _WORTH_A_GPU_SECONDS
        if is_long and job.device == "auto" and self._is_open:
            self._search_on_a_gpu()
        proof = self._answer.proof
        if not (proof and proof.is_vacuous) and (proof or job.budget is not None):
            hunt.run(DEFAULT_WORK * job.effort if job.budget is None else math.inf, wants_example=proof is not None)
        if self._is_open:
            hunt.settle_ties()
        return self._verdict()

    def _search_on_a_gpu(self) -> None:
        """If there is none, or it fails, the CPU has the time that is left."""
        try:
            self._hunt.use(Device(gpu()))
            self._hunt.run(math.inf)
        except BadInput:
            pass
        except Exception as error:  # CuPy's errors have no common class
            self._warnings += (f"the GPU failed, and the search went on on the CPU: {type(error).__name__}: {error}",)
        self._hunt.use(None)

    @property
    def _is_open(self) -> bool:
        return not self._hunt.is_settled and self._answer.proof is None

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _prove(self, work: float, share: float) -> None:
        if not (self._is_open and self._job.proves):
            return
        is_first = self._request is None
        self._request = self._request or replace(
            self._job.request or Request(self._job.statement), points=self._hunt.samples()
        )
        request = replace(self._request, work=work * self._job.effort, resumes=not is_first)
        may_be_vacuous = self._examiner.example is None and self._examiner.undefined is None
        for vacuity in (True, False) if may_be_vacuous else (False,):
            if self._is_open:
                seconds = min(self._seconds_left * share, math.inf if self._job.budget else _LONGEST_PROOF_SECONDS)
                self._answer = _asked(replace(request, vacuity=vacuity, seconds=seconds))

    def _verdict(self) -> Finding:
        hunt, examiner, answer = self._hunt, self._examiner, self._answer
        is_late = hunt.meter.is_spent
        if examiner.example is None:
            hunt.undefined_point()  # which may come upon a defined one
        sliver = "" if hunt.is_settled else hunt.sliver()
        warnings = self._warnings + (() if hunt.is_settled else hunt.warnings) + _undefined_side(hunt)
        is_admissible = examiner.example is not None or examiner.undefined is not None
        if answer.proof and (hunt.is_settled or (answer.proof.is_vacuous and is_admissible)):
            return Finding(Verdict.ERROR, reason=CLASH)
        if examiner.witnesses:
            return Finding(Verdict.REFUTED, *hunt.shrunk(self._job.effort), warnings=warnings)
        if sliver and not hunt.is_settled:
            return Finding(Verdict.UNTESTED, reason=sliver, warnings=warnings)
        if answer.proof and (answer.proof.is_vacuous or examiner.example is not None):
            verdict = Verdict.VACUOUS if answer.proof.is_vacuous else Verdict.PROVED
            return Finding(
                verdict,
                proof=answer.proof,
                proof_lines=answer.lines,
                hypotheses_used=answer.hypotheses,
                warnings=warnings,
            )
        finding = hunt.open_finding()
        if finding.verdict != Verdict.UNREFUTED:
            return replace(finding, warnings=warnings, out_of_time=is_late and finding.verdict == Verdict.UNTESTED)
        if answer.proof:
            warnings += ("it is proved wherever it is defined, but no such point could be certified",)
        return replace(
            finding,
            left_to_prove=answer.left,
            warnings=(*warnings, *answer.warnings),
            out_of_time=answer.out_of_time or bool(answer.proof and is_late),
            is_by_mishap=bool(self._warnings) or any(each.startswith(_PROVER_FAILED) for each in answer.warnings),
        )


def _asked(request: Request) -> Answer:
    """In a process of its own, since Z3 does not always keep to its limits."""
    if request.seconds <= 0:
        return Answer(out_of_time=True)
    try:
        answer: Answer = _PROVER.call(request, request.seconds + _STARTING_SECONDS)
    except TimedOut:
        return Answer(out_of_time=True)
    except WorkerFailed as error:
        return Answer(warnings=(f"{_PROVER_FAILED}: {error}",))
    return answer
