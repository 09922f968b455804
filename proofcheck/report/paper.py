"""A paper's results on a terminal: each step as it is decided, and then what they come to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from ..audit.results import Audit, Result
from ..audit.subjects import PaperSubject
from ..verdicts import FLAGGED, Verdict
from .evidence import COLOURS, evidence, printable, tally
from .failures import Failure
from .outline import Outline
from .places import place_of
from .questions import questions

_LONGEST_LINE = 400
_MOST_NAMED = 3
_ALWAYS = ("given", "needs", "edit", "reason", "warning", "lost proof")


def step_lines(result: Result, is_explained: bool) -> Iterator[Text]:
    verdict = (result.verdict, COLOURS.get(result.verdict, "bold magenta"))
    note = " (recorded)" if result.recorded and result.verdict in FLAGGED else ""
    yield Text.assemble(printable(f"{place_of(result)}: "), verdict, " ", (printable(result.id), "bold"), note)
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
    if audit._is_partial and not results:
        return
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
    outline = Outline(paper.file.name, results, paper, audit._is_partial)
    for each in outline.standings:
        cause = "".join(str(e.result._part.step.location if isinstance(e, Failure) else e) for e in each.cause)
        yield Text(printable(f"{each.theorem.name}: {each.label}. {cause}"))
    if len(outline.errors) > 1 or any(each.users for each in outline.errors):
        yield from (Text(), Text("Findings, ranked by the theorems that rest on them:", "bold"))
        yield from (Text(printable(_finding(each))) for each in outline.errors)


def _finding(failure: Failure) -> str:
    step, named = failure.result, [each.name for each in failure.users[:_MOST_NAMED]]
    more = f" and {len(failure.users) - len(named)} more" if len(failure.users) > len(named) else ""
    used = f"; its result is used by {', '.join(named)}{more}" if named else ""
    return f"  {place_of(step)}: {step.verdict} {step.id}{used}"
