"""What a verdict means for the paper, in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..audit.proof_status import Fault, ProofStatus
from ..audit.results import Result
from ..claims.readings import PRINTED, is_damaged, reading_of

FAULTS = {
    Fault.ROOT: "false in every reading, and not because of an earlier error",
    Fault.AS_PRINTED: "false as printed, but not in every reading",
    Fault.INHERITED: "false, and rests on an earlier error",
    Fault.READING: "false in this reading, which need not be the authors'",
    Fault.DAMAGE: "false only as our damaged copy has it; no error of the authors",
    Fault.OURS: "our own claim; no error of the authors",
}
PROOFS = {
    ProofStatus.BROKEN: "broken at",
    ProofStatus.RESTS_ON_BROKEN: "rests on the broken",
    ProofStatus.OPEN: "open",
    ProofStatus.COMPLETE: "complete",
}


def errors(results: Iterable[Result]) -> list[Result]:
    """The results that are false as printed, and not because of an earlier error."""
    return [each for each in results if each.fault in (Fault.ROOT, Fault.AS_PRINTED)]


def status_lines(result: Result) -> Iterator[tuple[str, str]]:
    if result.inherited_from:
        yield "inherited from", ", ".join(result.inherited_from)
    if result.fault not in (None, Fault.ROOT, Fault.INHERITED):
        yield "fault", FAULTS[result.fault]
    if result.proof_status:
        yield "proof", f"{PROOFS[result.proof_status]} {', '.join(result.broken_at)}".strip()
    if repaired := result._grounds.repairs:
        yield "our repair of", ", ".join(each.step.id for each in repaired)
    if note := result._part.step.note:
        yield "note", note


def mark(result: Result) -> str:
    """A label for a claim that is ours, or one reading of the paper. It is empty for a claim as printed."""
    if result._part.origin.is_ours:
        return "ours"
    if is_damaged(result.id):
        return "a damaged reading"
    return "" if reading_of(result.id) in ("", PRINTED) else "one reading"
