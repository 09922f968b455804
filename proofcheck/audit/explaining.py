"""Which results get an explanation, and how much work each is worth."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import replace

from ..claims.readings import assertion_of
from ..core.orders import orders_in
from ..diagnose.explanation import Explanation
from ..diagnose.inquiry import GIVEN_UP, Inquiry
from ..verdicts import Verdict
from .citations import Citations
from .deciding import Deciding, Progress
from .parts import Part, flattened
from .proof_status import Fault, Statuses

_ASKED_FOR = 4.0
_USUAL = 1.0
_NOT_THE_AUTHORS = 0.5


def main_statements(claims: Sequence[Part], citations: Citations) -> set[Part]:
    """The claims that are no step of another's proof. In a paper, only those that it proves or applies."""
    steps = {part for each in citations.grounds.values() for part in each.steps}
    used = {part for each in citations.grounds.values() for part in each.uses}
    return {
        each
        for each in claims
        if each not in steps and not each.origin.is_ours and not each.step.untested
        if not each.origin.paper or each in used or citations.grounds[each].steps or citations.grounds[each].uses
    }


def explanations(claims: Sequence[Part], deciding: Deciding, progress: Progress) -> dict[Part, Explanation]:
    """A counterexample that an explanation finds changes the verdict in `deciding`."""
    first = _inquiries(claims, deciding)
    found = _answers(first, deciding, progress)
    missed = {part: each._counterexample for part, each in found.items() if each._counterexample is not None}
    if not missed:
        return found
    # What has turned out false is explained anew, as false.
    deciding.adopt(claims, missed)
    now = _inquiries(claims, deciding)
    changed = {part: each for part, each in now.items() if part not in first or each.finding is not first[part].finding}
    found |= _answers(changed, deciding, progress)
    return {part: replace(found[part], _counterexample=missed.get(part)) for part in now}


def _inquiries(claims: Sequence[Part], deciding: Deciding) -> dict[Part, Inquiry]:
    """For each result that is false, main, or named in a request. A lone claim counts as named."""
    citations, findings, options = deciding.citations, deciding.findings, deciding.options
    statuses, main, found = Statuses(citations, findings), main_statements(claims, citations), {}
    for part in flattened(claims):
        fault, id = statuses.of(part).fault, part.step.id
        is_named = options.explains == "on request" and (
            not {id, assertion_of(id)}.isdisjoint(options.only) or (len(claims) == 1 and claims[0] is part)
        )
        if part.step.deduction or orders_in(part.step.statement.goal):
            continue
        if fault or (findings[part].verdict in (Verdict.PROVED, Verdict.UNREFUTED) and (is_named or part in main)):
            is_minor = fault in (Fault.READING, Fault.DAMAGE, Fault.OURS)
            effort = _ASKED_FOR if is_named else _NOT_THE_AUTHORS if is_minor else _USUAL
            request = citations.request(part, findings)
            found[part] = Inquiry(part.step.statement, findings[part], request, options.seed % 2**32, effort)
    return found


def _answers(wanted: Mapping[Part, Inquiry], deciding: Deciding, progress: Progress) -> dict[Part, Explanation]:
    pool, cache = deciding.pool, deciding.cache
    answers = {part: found for part, each in wanted.items() if (found := cache.explanation(each))}
    progress("explaining", len(answers), len(wanted))
    unwanted = pool.new_event()
    try:
        # The slowest first, so that no core is left with one of them at the end.
        order = sorted(wanted, key=lambda part: (wanted[part].statement.is_plain, -wanted[part].effort))
        futures = {pool.submit(wanted[part], unwanted): part for part in order if part not in answers}
        for future in as_completed(futures):
            part, error = futures[future], future.exception()
            answers[part] = wanted[part].given_up(str(error), 0, False) if error else future.result()
            if not any(each.startswith(GIVEN_UP) for each in answers[part].notes):
                cache.keep_explanation(wanted[part], answers[part])
            progress("explaining", len(answers), len(wanted))
        return answers
    finally:
        unwanted.set()
