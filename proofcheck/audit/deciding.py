"""The findings of one run, each reached once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ..claims.premises import Deduction
from ..core.points import Point
from ..engine.job import CLASH, Job
from ..steps.flagged import without_flagged
from ..steps.job import StepJob, UnconfirmedJob
from ..verdicts import OPEN, Finding, Verdict
from .cache import Cache
from .citations import Citations
from .options import Options
from .parts import Part, flattened, reachable
from .pool import Pool
from .records import Records
from .schedule import run_all

Progress = Callable[[str, int, int], None]  # takes the stage, the number of jobs done, and the number in all

_QUICK_EFFORT = 0.1


class Deciding:
    def __init__(self, citations: Citations, records: Records, options: Options, pool: Pool) -> None:
        self.citations, self.records, self.options, self.pool = citations, records, options, pool
        self.cache = Cache(is_read=not options.fresh)
        self.findings = {
            part: Finding(Verdict.UNTESTED, reason=why) for part in citations.grounds if (why := part.step.untested)
        }

    def decide(
        self,
        claims: Sequence[Part],
        progress: Progress = lambda *_: None,
        more: Sequence[Part] = (),
        on_decided: Callable[[Part], None] = lambda _: None,
    ) -> None:
        """Decides the claims, their steps, the parts in `more`, and all that the prover needs for them."""

        def undecided(parts: Sequence[Part]) -> list[Part]:
            return [each for each in parts if each not in self.findings]

        wanted = reachable(undecided([*flattened(claims), *more]), lambda part: undecided(self._needs(part)))
        needs = {part: undecided(self._needs(part)) for part in wanted}
        before = len(self.findings)

        def note(part: Part, finding: Finding) -> None:
            self.note(part, finding)
            on_decided(part)
            progress("checking", len(self.findings) - before, len(needs))

        progress("checking", 0, len(needs))
        run_all(self.pool, self.cache, needs, self.job, note)
        self._share_witnesses(claims)

    def note(self, part: Part, finding: Finding) -> None:
        # A proof that ran out of time may be what this one lacks.
        is_waiting = any(self.findings[each].out_of_time for each in self._needs(part))
        self.findings[part] = replace(finding, out_of_time=True) if is_waiting and finding.verdict in OPEN else finding

    def job(self, part: Part) -> Job:
        options = self.options
        if part.step.deduction:
            return self._step_job(part, part.step.deduction)
        suspects = () if options.fresh else self.records.witnesses(part)
        job = (Job if part.origin.is_confirmed else UnconfirmedJob)(
            part.step.statement, options.budget, options.seed % 2**32, options.device, suspects
        )
        if options.is_quick:
            return replace(job, effort=_QUICK_EFFORT, proves=False)
        return replace(job, request=self.citations.request(part, self.findings))

    def _step_job(self, part: Part, deduction: Deduction) -> StepJob:
        options, premises = self.options, self.citations.grounds[part].premises
        kept, flagged = without_flagged(deduction, {each.step.id: self.findings[each] for each in premises})
        job = StepJob(part.step.statement, options.budget, options.seed % 2**32, deduction=kept, flagged=flagged)
        return replace(job, proves=False) if options.is_quick else job

    def _needs(self, part: Part) -> list[Part]:
        if part.step.untested:  # nothing is tried, so it does not wait for the steps of its proof
            return []
        grounds = self.citations.grounds[part]
        return grounds.premises if self.options.is_quick or part.step.deduction else grounds.for_prover

    def _share_witnesses(self, claims: Sequence[Part]) -> None:
        """Tries a chain's witnesses on its steps, and theirs on it. If a <= c fails, so does a <= b or b <= c."""
        findings, shared = self.findings, {}
        for claim in claims:
            steps = [each for each in claim.steps if not each.is_obligation]
            for part in (claim, *steps):
                others = (findings[each] for each in (steps if part is claim else [claim]))
                suspects = tuple(found.point for each in others for found in each.witnesses)
                if suspects and findings[part].verdict not in (Verdict.REFUTED, Verdict.ERROR):
                    shared[part] = suspects
        self._try_points(shared)

    def adopt(self, claims: Sequence[Part], counterexamples: Mapping[Part, Point]) -> None:
        """Turns counterexamples that an explanation found into verdicts."""
        self._try_points({part: (point,) for part, point in counterexamples.items()})
        self._share_witnesses(claims)

    def _try_points(self, points: Mapping[Part, tuple[Point, ...]]) -> None:
        findings = self.findings
        points = {part: each for part, each in points.items() if part.origin.is_confirmed and not part.step.deduction}
        jobs = {part: Job(part.step.statement, suspects=each, suspects_only=True) for part, each in points.items()}

        def note(part: Part, new: Finding) -> None:
            if new.verdict == Verdict.REFUTED:
                old = findings[part]
                new = replace(new, warnings=old.warnings, seconds=old.seconds + new.seconds)
                findings[part] = Finding(Verdict.ERROR, reason=CLASH) if old.proof else new

        run_all(self.pool, self.cache, dict.fromkeys(jobs, ()), jobs.__getitem__, note)
