"""A patch with the edits that mend a paper's steps. Each is tried on a copy of the paper, and kept only if it does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...audit.cache import Cache
from ...audit.options import Options
from ...audit.results import Result
from ...audit.run import run
from ...audit.subjects import PaperSubject, gather
from ...core.terms import Term
from ...errors import BadInput
from ...paper.side_file import side_path
from ...storage import write_whole
from ...verdicts import Verdict
from ..evidence import printable
from ..notation import Notation
from .likeness import says_the_same
from .rewording import rewordings
from .sources import Replacement, changed, in_source, unified

_HEAD = "# Edits by proofcheck. In the folder of the paper's main file, apply them with: git apply THIS-FILE\n"

Edits = dict[str, list[Replacement]]  # by the step's id


@dataclass(frozen=True)
class Patch:
    diff: bytes = b""
    lines: Mapping[str, list[str]] = field(default_factory=dict)  # that are removed and added, by the step's id


def patch_for(paper: PaperSubject, results: Sequence[Result], options: Options) -> Patch:
    mended = {each.id: each._finding.edited for each in results if each._finding.edited is not None}
    guesses = {each.id: _guesses(paper, each) for each in results if each.id in mended}
    kept: Edits = {}
    while tried := _next_guesses(guesses, kept):
        kept |= {id: tried[id] for id in _mended_by(paper, kept | tried, {id: mended[id] for id in tried}, None)}
    while kept and (sound := _mended_by(paper, kept, {id: mended[id] for id in kept}, options)) != list(kept):
        kept = {id: kept[id] for id in sound}
    if not kept:
        return Patch()
    named = "".join(printable(f"# {e._part.step.location}: {e.edit}") + "\n" for e in results if e.id in kept)
    whole = b"".join(_diff(paper, [each for own in kept.values() for each in own]))
    return Patch((_HEAD + named).encode() + whole, {id: _changed_lines(paper, own) for id, own in kept.items()})


def _guesses(paper: PaperSubject, result: Result) -> Iterator[list[Replacement]]:
    step, edited, seen = paper.printed.steps[result.id], result._finding.edited, []
    assert edited is not None
    for changes in rewordings(step, *map(Notation(result).term, (result._part.step.statement.goal, edited))):
        if (found := in_source(step.formula, changes, paper.printed.document.files)) and found not in seen:
            seen.append(found)
            yield found


def _next_guesses(guesses: Mapping[str, Iterator[list[Replacement]]], kept: Edits) -> Edits:
    found: Edits = {}
    for id in (id for id in guesses if id not in kept):
        taken = [each for own in (kept | found).values() for each in own]
        if guess := next((own for own in guesses[id] if not any(e.overlaps(t) for e in own for t in taken)), None):
            found[id] = guess
    return found


def _mended_by(paper: PaperSubject, edits: Edits, goals: Mapping[str, Term], options: Options | None) -> list[str]:
    """The steps that, with these edits, are read as their `goals` and, if there are `options` for a check, settled."""
    document = paper.printed.document
    files = document.files | changed(document.files, [each for own in edits.values() for each in own])
    if paper.side_file.is_file():
        files[side_path(Path(document.main)).name] = paper.side_file.read_bytes()
    with TemporaryDirectory() as folder:
        write_whole({Path(folder, name): data for name, data in files.items()})
        try:
            subjects = gather([Path(folder, document.main)], cache=Cache(is_read=True))
        except BadInput:
            return []
        steps = {each.step.id: each.step for each in subjects.claims if each.step.deduction}
        read = [id for id, goal in goals.items() if id in steps and says_the_same(steps[id].statement.goal, goal)]
        if options is None or not read:
            return read
        audit = run(subjects, replace(options, only=read, accept=False, fresh=False, explains="nothing"))
    return [id for id in read if audit[id].verdict in (Verdict.PROVED, Verdict.CONDITIONAL)]


def _diff(paper: PaperSubject, replacements: Sequence[Replacement]) -> Iterator[bytes]:
    files = paper.printed.document.files
    for name, data in sorted(changed(files, replacements).items()):
        yield from unified(name, files[name], data)


def _changed_lines(paper: PaperSubject, replacements: Sequence[Replacement]) -> list[str]:
    lines = (each.decode(errors="replace").rstrip() for each in list(_diff(paper, replacements))[2:])
    return [f"{each[0]} {each[1:].strip()}" for each in lines if each.startswith(("+", "-"))]
