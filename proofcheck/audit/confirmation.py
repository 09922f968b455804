"""Why a step that fails is not refuted, though its hypotheses are confirmed."""

from __future__ import annotations

from ..claims.premises import Deduction
from ..steps.means import has_means
from ..verdicts import Finding, Verdict


def why_not_refuted(deduction: Deduction | None, finding: Finding) -> str:
    is_failing = finding.verdict in (Verdict.SUSPECT, Verdict.UNSUPPORTED)
    if not (deduction and deduction.is_confirmed and is_failing):
        return ""
    return f"the hypotheses are confirmed, but it is not refuted: {_obstacle(deduction)}"


def _obstacle(deduction: Deduction) -> str:
    if deduction.exact:
        return "a step with an order, a limit or an integral never is"
    if deduction.opaque:
        return f"{next(iter(deduction.opaque.values()))} was not understood, so the witness may give it a wrong value"
    if deduction.doubts:
        return f"it fails only in the reading that {deduction.doubts[0]}"
    if has_means([deduction.goal, *(each.term for each in deduction.premises)]):
        return "it has an expectation, and the witness chooses the distribution itself"
    if deduction.gap:
        return deduction.gap
    if not deduction.may_accuse:
        return "its wording or notation may mean something else"
    return "the witness may not meet every premise"
