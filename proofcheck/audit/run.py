"""A whole run: decide each claim, and compare with the lock files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from ..claims.slips import fractional_counts, slips
from ..errors import BadInput
from ..verdicts import Verdict
from .as_read import AsRead
from .cache import Cache
from .citations import Citations
from .cluster import cluster_pool
from .confirmation import why_not_refuted
from .deciding import Deciding, Progress
from .explaining import explanations, main_statements
from .options import Options
from .parts import Part, flattened
from .pool import local_pool
from .proof_status import Status, Statuses
from .records import Records
from .results import Audit, Result
from .subjects import Subjects, Target, gather, selected

# For a paper or an unconfirmed claim, a verdict fails a run if the lock file records a better one.
_RANKS = {Verdict.PROVED: 3, Verdict.CONDITIONAL: 2, Verdict.UNREFUTED: 1, Verdict.UNSUPPORTED: 1}


class Unrecorded(BadInput):
    """The lock file could not be written. The verdicts are not lost with it."""

    def __init__(self, cause: BadInput, audit: Audit) -> None:
        super().__init__(cause.problem, cause.hint)
        self.file, self.audit = cause.file, audit


@contextmanager
def reading(
    targets: Iterable[Target], options: Options, on_result: Callable[[Result], None] = lambda _: None
) -> Iterator[Subjects]:
    """Reads the targets, and starts on the steps of papers meanwhile. It waits for those on leaving."""
    cache = Cache(is_read=not options.fresh)
    if options.only or options.cluster is not None:  # only the whole paper shows whether an id is right
        yield gather(targets, cache=cache)
        return

    def announce(part: Part, deciding: Deciding) -> None:
        on_result(result_of(part, deciding, Status()))

    with local_pool(options.jobs) as pool, closing(AsRead(options, pool, announce)) as early:
        yield (subjects := gather(targets, cache=cache, on_read=early.take))
        subjects.findings.update(early.findings())


def run(
    subjects: Subjects,
    options: Options,
    progress: Progress = lambda *_: None,
    on_result: Callable[[Result], None] = lambda _: None,
) -> Audit:
    """`on_result` is given each step of a paper as soon as it is decided."""
    claims = selected(subjects.claims, options.only)
    citations = Citations(subjects.catalogue, flattened(claims))
    records, failure = Records(subjects, options.only), None
    with local_pool(options.jobs) if options.cluster is None else cluster_pool(options.cluster) as pool:
        deciding = Deciding(citations, records, options, pool)
        deciding.findings |= subjects.findings
        wanted = {each for each in claims if each.step.location and each not in subjects.findings}

        def announce(part: Part) -> None:
            if part in wanted:
                on_result(result_of(part, deciding, Status()))

        for each in list(deciding.findings):
            announce(each)
        deciding.decide(claims, progress, list(citations.grounds), announce)
        explained = {} if options.explains == "nothing" else explanations(claims, deciding, progress)
    try:
        if options.accept:
            records.accept({part: deciding.findings[part] for part in flattened(claims)}, citations)
    except BadInput as error:
        failure = error
    statuses, main = Statuses(citations, deciding.findings), main_statements(claims, citations)
    main -= _steps_of_proofs(subjects.claims, citations) if options.only else set()

    def result(part: Part) -> Result:
        plain, steps = result_of(part, deciding, statuses.of(part)), tuple(map(result, part.steps))
        return replace(plain, steps=steps, explanation=explained.get(part), _is_main=part in main)

    bad_input = dict.fromkeys(bad for part in citations.grounds if (bad := part.origin.bad_input))
    audit = Audit(
        tuple(map(result, claims)),
        tuple(id for _, id in records.gone_proofs()),
        tuple(bad_input),
        tuple(subjects.papers),
        bool(options.only),
    )
    if failure:
        raise Unrecorded(failure, audit)
    return audit


def _steps_of_proofs(claims: list[Part], citations: Citations) -> set[Part]:
    """A step does not become a theorem's statement by being checked alone."""
    found: set[Part] = set()
    for each in claims:
        with suppress(BadInput):  # in a claim that was not asked for
            found.update(citations.grounds_of(each).steps)
    return found


def result_of(part: Part, deciding: Deciding, status: Status) -> Result:
    finding = deciding.findings[part]
    witness = finding.simplest.point if finding.simplest else None
    entry, unedited = deciding.records.entry(part), deciding.records.unedited(part)
    warnings = [*slips(part.step.statement, part.step.undeclared), *finding.warnings]
    for name in fractional_counts(witness or {}, part.step.undeclared):
        warnings.append(f"{name} is undeclared, so it was taken as a real: if it counts, declare it as int")
    is_unproved = entry is not None and entry.verdict == Verdict.PROVED and finding.verdict != Verdict.PROVED
    is_weaker = entry is not None and _RANKS.get(entry.verdict, 0) > _RANKS.get(finding.verdict, 0)
    is_weaker &= bool(part.step.location) or finding.verdict in (Verdict.CONDITIONAL, Verdict.UNSUPPORTED)
    premises = [each for each in deciding.citations.grounds[part].premises if each.step.id in finding.premises]
    given = [each.step.id for each in premises if deciding.findings[each].verdict != Verdict.PROVED]
    copies = part.step.deduction.copies() if part.step.deduction else set()
    given += [each for each in finding.premises if each in copies and each not in given]
    if is_unproved and finding.out_of_time:
        warnings.append("the lock file records a proof, and time ran out before it was found again")
    return Result(
        id=part.step.id,
        verdict=finding.verdict,
        witness=witness,
        reason=finding.reason or why_not_refuted(part.step.deduction, finding),
        warnings=tuple(warnings),
        seconds=finding.seconds,
        recorded=not part.origin.bad_input and unedited is not None and unedited.verdict == finding.verdict,
        steps=(),
        premises=finding.premises,
        needs=finding.needs,
        edit=finding.edit,
        _given=tuple(given),
        _is_weaker=is_weaker and not finding.out_of_time,
        **vars(status),
        _grounds=deciding.citations.grounds[part],
        _part=part,
        _finding=finding,
        _lost_proof=is_unproved and not finding.out_of_time,
    )
