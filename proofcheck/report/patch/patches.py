"""A patch with the edits that mend a paper's steps. Each is tried on a copy of the paper, and kept only if it does."""

from __future__ import annotations

import os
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
from ...paper.source.archives import ARCHIVES
from ...storage import write_whole
from ...verdicts import SETTLED
from ..evidence import printable
from ..notation import Notation, goal_like
from ..overwriting import checksum_line
from .likeness import says_the_same
from .rewording import rewordings
from .sources import Replacement, changed, in_source, unified
from .unprinted import PrintedWords, uncommented

_HEAD = "# Edits by proofcheck. In the folder of the paper's main file, apply them with: git apply THIS-FILE\n"

Edits = dict[str, list[Replacement]]  # by the step's id


@dataclass(frozen=True)
class Patch:
    diff: bytes = b""
    lines: Mapping[str, list[str]] = field(default_factory=dict)  # that are removed and added, by the step's id
    is_printed: bool = False  # the diff quotes nothing that the paper does not print, so a page may carry it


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
    words = PrintedWords(paper.printed.steps[next(iter(kept))].formula.located)
    lines = {id: found for id, own in kept.items() if (found := _changed_lines(paper, own, words))}
    quoted = _quoted(paper, [each for own in kept.values() for each in own])
    is_printed = all(words.cover(text, where) for mark, text, where in quoted if mark != "+")
    diff = (_HEAD + named).encode() + whole
    return Patch(diff + checksum_line(diff.decode(errors="replace"), ".patch").encode(), lines, is_printed)


def _guesses(paper: PaperSubject, result: Result) -> Iterator[list[Replacement]]:
    step, edited, seen = paper.printed.steps[result.id], result._finding.edited, []
    assert edited is not None
    for changes in rewordings(step, *map(Notation(result).term, (goal_like(edited, result._part.step), edited))):
        if (found := in_source(step.formula, changes, paper.printed.document.texts)) and found not in seen:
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
    with TemporaryDirectory() as temporary:
        # A paper may name its own files from the root, or by way of the folder above. No copy may land on one of them.
        folder = Path(temporary, _folder(paper).name)
        copies = {Path(os.path.normpath(folder / name)): data for name, data in files.items()}
        if not all(each.is_relative_to(folder) for each in copies):
            return []
        try:
            write_whole(copies)
            subjects = gather([folder / document.main], cache=Cache(is_read=True))
        except BadInput:
            return []
        steps = {each.step.id: each.step for each in subjects.claims if each.step.deduction}
        read = [id for id, goal in goals.items() if id in steps and says_the_same(goal_like(goal, steps[id]), goal)]
        if options is None or not read:
            return read
        audit = run(subjects, replace(options, only=read, accept=False, fresh=False, explains="nothing"))
    return [id for id in read if audit[id].verdict in SETTLED]


def _folder(paper: PaperSubject) -> Path:
    return paper.file.resolve().parent


def _real_name(paper: PaperSubject, name: str) -> str:
    """git follows no link, and takes no name with two dots."""
    if paper.file.suffix.lower() in ARCHIVES:
        return name
    return Path(os.path.relpath((_folder(paper) / name).resolve(), _folder(paper))).as_posix()


def _diff(paper: PaperSubject, replacements: Sequence[Replacement]) -> Iterator[bytes]:
    files = paper.printed.document.files
    for name, data in sorted(changed(files, replacements).items()):
        yield from unified(_real_name(paper, name), files[name], data)


def _quoted(paper: PaperSubject, replacements: Sequence[Replacement]) -> Iterator[tuple[str, str, str]]:
    """The lines of the diff: the mark of each, its text, and the place in the source that it is of or comes after."""
    files = paper.printed.document.files
    for name, data in sorted(changed(files, replacements).items()):
        number = 0
        for line in (each.decode(errors="replace") for each in list(unified(name, files[name], data))[2:]):
            if line[0] == "@":
                number = int(line.split()[1][1:].partition(",")[0]) - 1
            else:
                number += line[0] != "+"
                yield line[0], line[1:].partition("\n")[0], f"{name}:{number}"


def _changed_lines(paper: PaperSubject, replacements: Sequence[Replacement], words: PrintedWords) -> list[str]:
    """Without their comments. There are none if they hold any other words that are not printed."""
    lines = [(mark, uncommented(text).strip(), at) for mark, text, at in _quoted(paper, replacements) if mark != " "]
    is_printed = all(words.cover(text, at) for mark, text, at in lines if mark == "-")
    return [f"{mark} {text}" for mark, text, _ in lines] if is_printed else []
