"""A paper's results on a terminal: each step as it is decided, and then what they come to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from ..audit.proof_status import ProofStatus
from ..audit.results import Audit, Result
from ..audit.subjects import PaperSubject
from ..verdicts import FLAGGED, Verdict
from .consequences import Consequence, ranked
from .evidence import COLOURS, evidence, printable, tally
from .questions import questions

_LONGEST_LINE = 400
_MOST_NAMED = 3
_ALWAYS = ("given", "needs", "edit", "reason", "warning", "lost proof")


def step_lines(result: Result, is_explained: bool) -> Iterator[Text]:
    verdict = (result.verdict, COLOURS.get(result.verdict, "bold magenta"))
    note = " (recorded)" if result.recorded and result.verdict in FLAGGED else ""
    yield Text.assemble(
        printable(f"{result._part.step.location}: "), verdict, " ", (printable(result.id), "bold"), note
    )
    is_whole = is_explained or result.verdict in (*FLAGGED, Verdict.VACUOUS)
    lines = [
        ("", result._part.step.printed),
        *([("read as: ", result._formula)] if is_whole and result._formula else []),
    ]
    lines += [(f"{label}: ", text) for label, text in evidence(result) if is_whole or label in _ALWAYS]
    for label, text in lines:
        text = (
            text
            if is_whole or len(text) < _LONGEST_LINE
            else f"{text[: _LONGEST_LINE // 2]} ... {text[-_LONGEST_LINE // 2 :]}"
        )
        yield Text.assemble("    ", (label, "dim"), printable(text))


def summary_lines(audit: Audit, paper: PaperSubject) -> Iterator[Text]:
    results = [each for each in audit if each._part.file == paper.file]
    yield from (Text(f"warning: {printable(each)}") for each in paper.warnings)
    if asked := questions(results):
        yield from (
            Text(),
            Text(f"These answers, added to {printable(paper.side_file.name)}, would settle the most steps:", "bold"),
        )
        for question, lines in asked:
            yield from (Text(f"  {printable(question)}"), *(Text(f"      {printable(each)}") for each in lines))
    counts = Counter(each.verdict for each in results)
    settled = counts[Verdict.PROVED] + counts[Verdict.CONDITIONAL]
    yield Text()
    if counts[Verdict.UNTESTED] == len(results):
        yield Text(f"No step of {printable(paper.file.name)} could be read.", "bold")
    else:
        yield Text(
            f"{printable(paper.file.name)}: {settled} of {len(results)} steps are settled ({tally(results)}).", "bold"
        )
    for id, title in paper.results.items():
        if (own := [each for each in results if each._part.origin.result == id]) or not audit._is_partial:
            yield Text(printable(f"{title} {id}: {_standing(own)}"))
    if len(findings := ranked(results, paper)) > 1 or any(each.users for each in findings):
        yield from (Text(), Text("Findings, ranked by the theorems that rest on them:", "bold"))
        yield from (Text(printable(_finding(each, paper))) for each in findings)


def _finding(finding: Consequence, paper: PaperSubject) -> str:
    step, named = finding.step, [f"{paper.results[id]} {id}" for id in finding.users[:_MOST_NAMED]]
    more = f" and {len(finding.users) - len(named)} more" if len(finding.users) > len(named) else ""
    used = f"; its result is used by {', '.join(named)}{more}" if named else ""
    return f"  {step._part.step.location}: {step.verdict} {step.id}{used}"


def _standing(results: Sequence[Result]) -> str:
    stated = [each for each in results if each._part.origin.is_stated]
    proof = [each for each in results if each not in stated]
    verdicts = " and ".join(dict.fromkeys(each.verdict for each in stated))
    words = f"the statement is {verdicts}" if stated else "the statement has no formula"
    if flagged := [each for each in proof if each.verdict in FLAGGED]:
        return f"{words}; the proof is " + ", ".join(
            f"{each.verdict} at {each._part.step.location}" for each in flagged
        )
    if stated and all(each.proof_status == ProofStatus.COMPLETE for each in stated):
        return f"{words}; the proof is complete"
    settled = sum(each.verdict in (Verdict.PROVED, Verdict.CONDITIONAL) for each in proof)
    given = ", given steps that are not" if any(each._given for each in stated) else ""
    return f"{words}{given}; {settled} of {len(proof)} steps of the proof are settled" if proof else words + given
