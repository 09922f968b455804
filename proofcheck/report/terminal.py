"""The summary on a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.text import Text

from ..audit.changes import Change
from ..audit.deciding import Progress
from ..audit.results import Audit, Result
from ..verdicts import Verdict
from .evidence import COLOURS, MEANINGS, evidence, printable, tally
from .paper import step_lines, summary_lines
from .places import place_of
from .proof_status import errors, status_lines
from .sentences import plain, sentences

_WIDTH = len("unrefuted  ")


def show(audit: Audit, console: Console, is_explained: bool) -> None:
    """The steps of papers have been shown as they were decided."""
    claims = [each for each in audit.claims if each._part.step.location is None]
    lines = [line for claim in claims for line in _lines(claim, "", is_explained)]
    lines += [
        Text(f"{'gone':{_WIDTH}}{printable(id)}, which the lock file records as proved") for id in audit._gone_proofs
    ]
    found = errors(each for each in audit if each._part.step.location is None)
    if found and (len(claims) > 1 or found[0]._part.file):
        lines += [Text(), Text("False as printed, and not because of an earlier error:", "bold")]
        lines += [Text(printable(f"{place_of(e)}: {e.verdict} {e.id}" if e._part.file else e.id)) for e in found]
    summary = tally(audit).replace(Verdict.UNREFUTED, f"{Verdict.UNREFUTED} ({MEANINGS[Verdict.UNREFUTED]})")
    if audit.exit_status == 1 and claims and claims[0]._part.file is not None:
        summary += "; --accept records these verdicts in the lock file"
    lines += [Text(), Text(summary)] if claims else []
    lines += [line for each in audit._papers for line in summary_lines(audit, each)]
    console.print(Text("\n").join(lines), soft_wrap=True)


def show_step(console: Console, is_explained: bool, result: Result) -> None:
    console.print(Text("\n").join(step_lines(result, is_explained)), soft_wrap=True)


def described(result: Result) -> str:
    """The result as the terminal shows it, without its steps."""
    return "\n".join(each.plain for each in _lines(replace(result, steps=()), "", is_explained=False))


def _lines(result: Result, indent: str, is_explained: bool) -> Iterator[Text]:
    verdict = (f"{result.verdict:{_WIDTH - 1}} ", COLOURS.get(result.verdict, "bold magenta"))
    note = " (recorded)" if result.recorded and result.verdict not in (Verdict.PROVED, Verdict.UNREFUTED) else ""
    note += f" (with {', '.join(names)} taken as real)" if (names := result._taken_as_reals) else ""
    yield Text.assemble(indent, verdict, (printable(result.id), "bold"), note)
    inside = indent + " " * _WIDTH
    if result._formula:
        yield Text(inside + result._formula)
    explained = ((label, "".join(map(plain, words))) for label, words in sentences(result) if is_explained)
    for label, text in (*evidence(result), *status_lines(result), *explained):
        yield Text.assemble(inside, (f"{label}: ", "dim"), printable(text))
    for step in result.steps:
        yield from _lines(step, indent + "  ", is_explained)


@contextmanager
def progress_bar(console: Console, is_wanted: bool = True) -> Iterator[Progress]:
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Bars(*columns, console=console, transient=True, disable=not (is_wanted and console.is_terminal)) as bars:
        task = bars.add_task("", total=None)
        yield lambda stage, done, total: bars.update(task, description=stage, completed=done, total=total)


def show_changes(changes: Sequence[Change], console: Console) -> None:
    lines = []
    for kind, group in groupby(changes, lambda each: each.kind):
        lines.append(Text(kind.replace("-", " ").capitalize() + ":", "bold"))
        for each in group:
            verdicts = f"{each.old or 'absent'} → {each.new or 'gone'}{', edited' if each.edited else ''}"
            lines.append(Text(f"  {printable(each.id)} ({verdicts})"))
            if each.dependents:
                lines.append(Text(f"    what depends on it: {printable(', '.join(each.dependents))}"))
    console.print(Text("\n").join(lines or [Text("Nothing has changed.")]), soft_wrap=True)
