"""A paper's results on a terminal: each step as it is decided, and then what they come to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from ..audit.results import Audit, Result
from ..audit.subjects import PaperSubject
from ..verdicts import FLAGGED, Verdict
from .answers import quoted
from .evidence import COLOURS, evidence, printable, tally
from .failures import Failure
from .open_questions import open_questions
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
    yield from _question_lines(results, paper)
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


def _question_lines(results: Sequence[Result], paper: PaperSubject) -> Iterator[Text]:
    file, about_open = printable(paper.side_file.name), open_questions(results, paper.leads)
    lists = {
        f"These answers, added to {file}, would settle the most steps:": questions(results, 3 if about_open else 5),
        f"These answers, added to {file} where they are true, bear on the most open steps:": about_open,
    }
    for title, asked in lists.items():
        yield from (Text(), Text(title, "bold")) if asked else ()
        for each in asked:
            yield Text(f"  {printable(each.words)}")
            yield from (Text(f"      {printable(line)}") for line in each.lines)
            yield from [Text(f"      # if not: skip = [{quoted(each.key)}]", "dim")] if each.key else []


def _finding(failure: Failure) -> str:
    step, named = failure.result, [each.name for each in failure.users[:_MOST_NAMED]]
    more = f" and {len(failure.users) - len(named)} more" if len(failure.users) > len(named) else ""
    used = f"; its result is used by {', '.join(named)}{more}" if named else ""
    return f"  {place_of(step)}: {step.verdict} {step.id}{used}"
