"""Which results get an explanation, and how much work each is worth."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import as_completed

from ..claims.readings import assertion_of
from ..diagnose.explanation import Explanation
from ..diagnose.inquiry import GIVEN_UP, Inquiry
from ..verdicts import Finding, Verdict
from .cache import Cache
from .citations import Citations
from .parts import Part, flattened
from .pool import Pool
from .proof_status import Fault, Statuses

_ASKED_FOR = 4.0
_USUAL = 1.0
_NOT_THE_AUTHORS = 0.5


def main_statements(claims: Sequence[Part], citations: Citations) -> set[Part]:
    """The results themselves, and not the steps towards them. In a paper, those that it proves or applies."""
    steps = {part for each in citations.grounds.values() for part in each.steps}
    used = {part for each in citations.grounds.values() for part in each.uses}
    return {
        each
        for each in claims
        if each not in steps and not each.origin.is_ours and not each.step.untested
        if not each.origin.paper or each in used or citations.grounds[each].steps or citations.grounds[each].uses
    }


def inquiries(
    claims: Sequence[Part],
    citations: Citations,
    findings: Mapping[Part, Finding],
    statuses: Statuses,
    asked_for: Sequence[str] | None,
    seed: int,
) -> dict[Part, Inquiry]:
    """With None for `asked_for`, all are for a report. Otherwise a lone claim counts as named."""
    main, found = main_statements(claims, citations), {}
    for part in flattened(claims):
        fault, id = statuses.of(part).fault, part.step.id
        is_named = asked_for is not None and (
            not {id, assertion_of(id)}.isdisjoint(asked_for) or (len(claims) == 1 and claims[0] is part)
        )
        if fault or (findings[part].verdict in (Verdict.PROVED, Verdict.UNREFUTED) and (is_named or part in main)):
            is_minor = fault in (Fault.READING, Fault.DAMAGE, Fault.OURS)
            effort = _ASKED_FOR if is_named else _NOT_THE_AUTHORS if is_minor else _USUAL
            found[part] = Inquiry(part.step.statement, findings[part], citations.request(part, findings), seed, effort)
    return found


def explained(
    pool: Pool, cache: Cache, wanted: Mapping[Part, Inquiry], on_each: Callable[[], None]
) -> dict[Part, Explanation]:
    explanations = {part: found for part, each in wanted.items() if (found := cache.explanation(each))}
    for _ in explanations:
        on_each()
    unwanted = pool.new_event()
    try:
        # The slowest first, so that no core is left with one of them at the end.
        order = sorted(wanted, key=lambda part: (wanted[part].statement.is_plain, -wanted[part].effort))
        futures = {pool.submit(wanted[part], unwanted): part for part in order if part not in explanations}
        for future in as_completed(futures):
            part, error = futures[future], future.exception()
            explanations[part] = wanted[part].given_up(str(error), 0, False) if error else future.result()
            if not any(each.startswith(GIVEN_UP) for each in explanations[part].notes):
                cache.keep_explanation(wanted[part], explanations[part])
            on_each()
        return explanations
    finally:
        unwanted.set()
