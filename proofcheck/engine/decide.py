"""One statement, one verdict."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from ..certify.judge import Outcome, judge
from ..core.orders import orders_in
from ..core.points import Point
from ..core.statement import Statement
from ..errors import BadInput, IllFormed
from ..kernels.backends.cuda import gpu, may_have_gpu
from ..kernels.card import this_card
from ..kernels.device import Device
from ..meter import SECOND
from ..prove.request import Answer, Request
from ..search.models.model_search import ModelSearch
from ..search.orders import OrderSearch
from ..search.ordinary import ordinary_pair
from ..search.search import Search
from ..syntax.witnesses import described
from ..verdicts import Finding, Verdict
from .horizons import Generalisation, generalisations
from .job import CLASH, Job
from .rates import Miss
from .worker import TimedOut, Worker, WorkerFailed

DEFAULT_WORK = 1.0 * SECOND
_OPENING_WORK = 0.3 * SECOND
_FIRST_PROVING_WORK = 0.7 * SECOND
_PROVING_WORK = 2.0 * SECOND
_DEVICE_WORK = 0.5 * SECOND
_LONGEST_PROOF_SECONDS = 30.0
_STARTING_SECONDS = 2.0
_PROVER = Worker("proofcheck.prove.prover:prove")
_PROVER_FAILED = "the prover failed"


def decide(job: Job) -> Finding:
    started = time.monotonic()
    finding = replayed(job.statement, job.suspects)
    is_worth_tidying = finding is not None or job.effort >= 1
    if job.suspects_only:
        finding = finding or Finding(Verdict.UNREFUTED)
    elif finding:
        finding = replace(finding, warnings=_undefined_side(search_for(job.statement, job.seed)))
    else:
        finding = _Decision(job, started).finding()
    if finding.simplest and orders_in(job.statement.goal):
        finding = _with_rate(job, finding, Miss(job.statement, finding.simplest.point), started)
    elif finding.verdict == Verdict.REFUTED and is_worth_tidying:
        simplest, worst = ordinary_pair(job.statement, *finding.witnesses)
        finding = replace(finding, simplest=simplest, worst=worst)
    return replace(finding, seconds=time.monotonic() - started)


def _with_rate(job: Job, finding: Finding, miss: Miss, started: float) -> Finding:
    """With what was lost, and the first repair that is proved."""
    for edit, repaired in miss.repairs() if job.proves else ():
        if job.budget is not None and time.monotonic() - started > job.budget:
            break
        if _Decision(Job(repaired, seed=job.seed, effort=job.effort), time.monotonic()).is_soon_proved():
            return replace(finding, reason=miss.described(), edit=edit)
    return replace(finding, reason=miss.described())


def search_for(statement: Statement, seed: int) -> Search | ModelSearch | OrderSearch:
    return OrderSearch(statement, seed, _point_search) if orders_in(statement.goal) else _point_search(statement, seed)


def _point_search(statement: Statement, seed: int) -> Search | ModelSearch:
    return Search(statement, seed) if statement.is_plain else ModelSearch(statement, seed)


def replayed(statement: Statement, points: Iterable[Point]) -> Finding | None:
    """A refutation, if the certifier confirms one of the points. No kernel is compiled."""
    witnesses = [found for point in points if (found := judge(statement, point).counterexample)]
    if not witnesses:
        return None
    return Finding(Verdict.REFUTED, witnesses[0], max(witnesses, key=lambda each: each.violation))


def _undefined_side(search: Search | ModelSearch | OrderSearch) -> tuple[str, ...]:
    if (undefined := search.undefined_point()) is None:
        return ()
    point, cause = undefined
    return (f"a side is undefined{' at ' if point else ''}{described(point)}, because of {cause}",)


class _Decision:
    """Alternates the search and the prover, briefly at first, so that a proved claim has been searched too."""

    def __init__(self, job: Job, started: float) -> None:
        self._job = job
        self._search = search_for(job.statement, job.seed)
        self._checks, self._deadline = self._search.checks, started + (job.budget or math.inf)
        self._answer = Answer()
        self._request: Request | None = None
        self._device: Device | None = None

    def finding(self) -> Finding:
        if self._job.device == "cuda":
            gpu()
        try:
            finding = self._reached()
            return self._searched_further(finding) if self._job.budget is None else finding
        finally:
            if self._device:
                self._device.close()

    def _reached(self) -> Finding:
        search, job = self._search, self._job
        if job.proves:
            _PROVER.start()
        generals = list(generalisations(job.statement)) if job.proves else []
        self._prove_in_general(each for each in generals if each.is_long)
        self.briefly()
        self._prove_in_general(each for each in generals if not each.is_long)
        if self._is_open and isinstance(search, Search):
            search.go_long(job.effort)
        if job.budget is not None:
            self._prove(math.inf)
            if self._device and self._is_open:
                self._search_on(self._device, math.inf)
        proof = self._answer.proof
        if not (proof and proof.is_vacuous) and (proof or job.budget is not None):
            search.run(DEFAULT_WORK * job.effort if job.budget is None else math.inf, wants_example=proof is not None)
        if self._is_open:
            search.settle_ties()
        return self._verdict()

    def _open(self) -> None:
        self._search.meter.deadline = self._deadline
        self._search.run(_OPENING_WORK * self._job.effort, wants_example=True)
        self._prove(_FIRST_PROVING_WORK)

    def briefly(self) -> Answer:
        search, effort = self._search, self._job.effort
        self._open()
        if is_proof_first := effort >= 1:  # most claims that outlast a full opening are true
            self._prove(_PROVING_WORK)
        if self._answer.proof is None:
            self._prepare_device()
            search.run(DEFAULT_WORK * effort)
            self._prepare_device()
        if not is_proof_first:
            self._prove(_PROVING_WORK)
        return self._answer

    def is_soon_proved(self) -> bool:
        _PROVER.start()
        self._open()
        proof = self._answer.proof
        return bool(proof and not proof.is_vacuous and self._checks.example is not None and not self._search.is_settled)

    def _prepare_device(self) -> None:
        """Starts CUDA and compiles the kernels so far in the background, while the search and the prover go on."""
        job = self._job
        is_long = job.effort >= 1 or job.budget is not None
        is_wanted = job.device == "cuda" or (job.device == "auto" and is_long and may_have_gpu())
        if is_wanted and self._is_open and not isinstance(self._search, OrderSearch):
            self._device = self._device or Device(
                this_card, is_counted=job.budget is None, insists=job.device == "cuda"
            )
            self._device.prepare(self._search.kernels)

    def _search_on(self, device: Device, work: float) -> None:
        self._search.use(device)
        device.guarded(lambda: self._search.run(work))
        self._search.use(None)

    def _searched_further(self, finding: Finding) -> Finding:
        """The CPU's verdict is reached first, and stands unless the GPU adds a counterexample."""
        if self._device is None or not self._is_open:
            return finding
        if self._device.is_useful:
            self._search_on(self._device, _DEVICE_WORK * self._job.effort)
            if self._search.is_settled:
                return self._verdict()
            if finding.coverage and (wider := self._search.coverage()).points > finding.coverage.points:
                finding = replace(finding, coverage=replace(wider, example=finding.coverage.example))
        if self._warnings:
            return replace(finding, warnings=(*self._warnings, *finding.warnings), is_by_mishap=True)
        return finding

    @property
    def _warnings(self) -> tuple[str, ...]:
        failure = self._device and self._device.failure
        return (f"the GPU failed, and the search went on on the CPU: {failure}",) if failure else ()

    @property
    def _is_open(self) -> bool:
        return not self._search.is_settled and self._answer.proof is None

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _prove(self, work: float) -> None:
        if not (self._is_open and self._job.proves):
            return
        is_first = self._request is None
        self._request = self._request or replace(
            self._job.request or Request(self._job.statement), points=self._search.samples()
        )
        request = replace(self._request, work=work * self._job.effort, resumes=not is_first)
        may_be_vacuous = self._checks.example is None and self._checks.undefined is None
        for vacuity in (True, False) if may_be_vacuous else (False,):
            if self._is_open:
                seconds = min(self._seconds_left / 2, math.inf if self._job.budget else _LONGEST_PROOF_SECONDS)
                self._answer = _asked(replace(request, vacuity=vacuity, seconds=seconds))

    def _prove_in_general(self, generals: Iterable[Generalisation]) -> None:
        job = self._job
        for general in generals:
            if not self._is_open or self._seconds_left <= 0:
                return
            budget = job.budget and self._seconds_left / 3
            with suppress(BadInput, IllFormed):
                decision = _Decision(Job(general.statement, budget, job.seed, effort=job.effort), time.monotonic())
                if (answer := decision.briefly()).proof and not answer.proof.is_vacuous:
                    self._answer = general.answer_for(job.statement, answer)
                    for point in general.stretched(job.statement, decision._search.samples()):
                        is_needed = self._checks.example is None and self._seconds_left > 0
                        if not is_needed or self._checks.judge(point).outcome == Outcome.UNDECIDED:
                            break

    def _verdict(self) -> Finding:
        search, checks, answer = self._search, self._checks, self._answer
        is_late = search.meter.is_spent
        if checks.example is None:
            search.undefined_point()  # which may come upon a defined one
        sliver = "" if search.is_settled else search.sliver()
        warnings = self._warnings + (() if search.is_settled else search.warnings) + _undefined_side(search)
        is_admissible = checks.example is not None or checks.undefined is not None
        if answer.proof and (search.is_settled or (answer.proof.is_vacuous and is_admissible)):
            return Finding(Verdict.ERROR, reason=CLASH)
        if checks.witnesses:
            return Finding(Verdict.REFUTED, *search.shrunk(self._job.effort), warnings=warnings)
        if sliver and not search.is_settled:
            return Finding(Verdict.UNTESTED, reason=sliver, warnings=warnings)
        if answer.proof and (answer.proof.is_vacuous or checks.example is not None):
            verdict = Verdict.VACUOUS if answer.proof.is_vacuous else Verdict.PROVED
            proved = Finding(verdict, proof=answer.proof, proof_lines=answer.lines, hypotheses_used=answer.hypotheses)
            return replace(proved, warnings=warnings)
        return self._open_finding(warnings, is_late)

    def _open_finding(self, warnings: tuple[str, ...], is_late: bool) -> Finding:
        finding, answer = self._search.open_finding(), self._answer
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
    """Runs the prover in a process that can be killed, because Z3 can exceed its limits."""
    if request.seconds <= 0:
        return Answer(out_of_time=True)
    try:
        answer: Answer = _PROVER.call(request, request.seconds + _STARTING_SECONDS)
    except TimedOut:
        return Answer(out_of_time=True)
    except WorkerFailed as error:
        return Answer(warnings=(f"{_PROVER_FAILED}: {error}",))
    return answer
