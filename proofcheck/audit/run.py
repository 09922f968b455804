"""A whole run: decide each claim, and compare with the lock files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from ..claims.slips import fractional_counts, slips
from ..diagnose.explanation import Explanation
from ..diagnose.inquiry import Inquiry
from ..errors import BadInput
from ..verdicts import Finding, Verdict
from .catalogue import Catalogue
from .citations import Citations
from .cluster import cluster_pool
from .deciding import OPEN, Deciding, Progress
from .explaining import explained, inquiries, main_statements
from .options import Options
from .parts import Part, flattened
from .pool import Pool, local_pool
from .proof_status import Status, Statuses
from .records import Records
from .results import Audit, Result
from .subjects import Subjects, selected

_UNCONFIRMED = (
    "the hypotheses were drafted by a program and may be incomplete, so the paper may be right; "
    "compare them with it, and then set confirmed = true"
)


class Unrecorded(BadInput):
    """The lock file could not be written. The verdicts are not lost with it."""

    def __init__(self, cause: BadInput, audit: Audit) -> None:
        super().__init__(cause.problem, cause.hint)
        self.file, self.audit = cause.file, audit


def run(subjects: Subjects, options: Options, progress: Progress = lambda *_: None) -> Audit:
    claims = selected(subjects.claims, options.only)
    citations = Citations(subjects.catalogue, flattened(claims))
    records, failure = Records(subjects, options.only), None
    with local_pool(options.jobs) if options.cluster is None else cluster_pool(options.cluster) as pool:
        deciding = Deciding(citations, records, options, pool)
        deciding.decide(claims, progress, more=list(citations.grounds))
        explanations = _explained(claims, subjects.catalogue, citations, deciding, options, pool, progress)
    findings = deciding.findings
    try:
        if options.accept:
            # What rests on a bad formula may have lost its proof for that reason alone.
            kept = {
                part
                for part in citations.resting_on_unread()
                if findings[part].verdict in OPEN and records.unedited(part)
            }
            records.accept({part: findings[part] for part in flattened(claims) if part not in kept})
    except BadInput as error:
        failure = error
    statuses, main = Statuses(subjects.catalogue, citations.grounds, findings), main_statements(claims, citations)

    def result(part: Part) -> Result:
        plain = result_of(part, findings[part], records, citations, statuses.of(part))
        steps = tuple(map(result, part.steps))
        return replace(plain, steps=steps, explanation=explanations.get(part), _is_main=part in main)

    bad_input = dict.fromkeys(each for part in citations.grounds if (each := part.origin.bad_input))
    audit = Audit(tuple(map(result, claims)), tuple(id for _, id in records.gone_proofs()), tuple(bad_input))
    if failure:
        raise Unrecorded(failure, audit)
    return audit


def _explained(
    claims: Sequence[Part],
    catalogue: Catalogue,
    citations: Citations,
    deciding: Deciding,
    options: Options,
    pool: Pool,
    progress: Progress,
) -> dict[Part, Explanation]:
    if options.explains == "nothing":
        return {}
    asked_for = options.only if options.explains == "on request" else None

    def wanted() -> dict[Part, Inquiry]:
        statuses = Statuses(catalogue, citations.grounds, deciding.findings)
        return inquiries(claims, citations, deciding.findings, statuses, asked_for, options.seed % 2**32)

    def answers(asked: dict[Part, Inquiry]) -> dict[Part, Explanation]:
        done = count(1)
        progress("explaining", 0, len(asked))
        return explained(pool, deciding.cache, asked, lambda: progress("explaining", next(done), len(asked)))

    found = answers(first := wanted())
    missed = {part: each._counterexample for part, each in found.items() if each._counterexample is not None}
    if not missed:
        return found
    # What has turned out false is explained anew, as false.
    deciding.adopt(claims, missed)
    now = wanted()
    found |= answers(
        {part: each for part, each in now.items() if part not in first or each.finding is not first[part].finding}
    )
    return {part: replace(found[part], _counterexample=missed.get(part)) for part in now}


def result_of(part: Part, finding: Finding, records: Records, citations: Citations, status: Status) -> Result:
    warnings = [*slips(part.step.statement, part.step.undeclared), *finding.warnings]
    for name in fractional_counts(finding.simplest.point if finding.simplest else {}, part.step.undeclared):
        warnings.append(f"{name} is undeclared, so it was taken as a real: if it counts, declare it as int")
    if not part.origin.is_confirmed and finding.verdict in (Verdict.REFUTED, Verdict.LIKELY_FALSE):
        warnings.append(_UNCONFIRMED)
    is_unproved = records.was_proved(part) and finding.verdict != Verdict.PROVED
    if is_unproved and finding.out_of_time:
        warnings.append("the lock file records a proof, and time ran out before it was found again")
    return Result(
        id=part.step.id,
        verdict=finding.verdict,
        witness=finding.simplest.point if finding.simplest else None,
        reason=finding.reason,
        warnings=tuple(warnings),
        seconds=finding.seconds,
        recorded=records.is_recorded(part, finding.verdict),
        steps=(),
        fault=status.fault,
        inherited_from=status.inherited_from,
        proof_status=status.proof,
        broken_at=status.broken_at,
        _grounds=citations.grounds[part],
        _part=part,
        _finding=finding,
        _lost_proof=is_unproved and not finding.out_of_time,
    )
