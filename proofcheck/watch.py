"""Running a check again whenever one of its files is saved."""

from __future__ import annotations

import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from .audit.subjects import files_in
from .errors import BadInput
from .paper.side_file import side_path
from .paper.source.archives import TEX, is_paper, opened
from .paper.source.expansion import Expansion
from .read.paths import claim_files

_PAUSE = 0.2  # seconds between two looks
# An editor ends its task with one of these. Left to their default, they would let a running check live on.
_ENDS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]

Stamps = dict[Path, tuple[int, ...] | None]


def watch(paths: Sequence[Path], arguments: Sequence[str]) -> NoReturn:
    """Each check is a process of its own, so that nothing of an earlier version is left in memory."""
    for each in _ENDS:
        if signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, lambda number, _: sys.exit(128 + number))
    seen: Stamps = {}
    while True:
        print("proofcheck: checking", flush=True)
        seen = _watched(paths, seen)
        # -P keeps the current folder, and so any Python file that came with the paper, off the path.
        with subprocess.Popen([sys.executable, "-P", "-m", "proofcheck", *arguments]) as check:
            _wait(check, paths, seen)
        time.sleep(_PAUSE)  # an editor may save in several steps


def _watched(paths: Sequence[Path], known: Iterable[Path]) -> Stamps:
    """Each file is stamped before it is read, here or by the check, so that no save falls between the two."""
    before = _stamps(known)
    while not (files := {*_listed(paths), *_included(paths)}) <= before.keys():
        before = _stamps(files) | before
    return {each: before[each] for each in files}


def _wait(check: subprocess.Popen[bytes], paths: Sequence[Path], seen: Stamps) -> None:
    """Until a file changes. A check that is still running is stopped, and the cache keeps what it finished."""
    has_ended = False
    try:
        while _stamps([*seen, *_listed(paths)]) == seen:
            if not has_ended and (has_ended := check.poll() is not None):
                print("proofcheck: waiting for a change", flush=True)
            time.sleep(_PAUSE)
    finally:
        check.terminate()


def _listed(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        yield from claim_files(path) if path.is_dir() else [path]


def _included(paths: Sequence[Path]) -> Iterator[Path]:
    """The files that a paper inputs, whether or not they exist yet, and those that a lemma module may import."""
    for path in paths:
        files: list[Path] = []
        with suppress(BadInput):
            files += files_in(path)
        if not files and path.is_dir():  # it has no main file or several, and a save may mend that
            yield from (each for each in path.rglob("*") if each.suffix.lower() in TEX)
        for file in files:
            yield file
            if is_paper(file):
                yield side_path(file)
                with suppress(BadInput):
                    yield from _inputs(file)
            elif file.suffix.lower() == ".py":
                yield from file.parent.glob("*.py")


def _inputs(paper: Path) -> list[Path]:
    if paper.suffix.lower() not in TEX:
        return []
    files, main = opened(paper)
    with suppress(BadInput):  # the check reports it, and a save may mend it
        Expansion(files, main)
    return [paper.resolve().parent / each for each in files.sought]


def _stamps(files: Iterable[Path]) -> Stamps:
    def stamp(file: Path) -> tuple[int, ...] | None:
        with suppress(OSError, ValueError):
            status = file.stat()
            return (status.st_mtime_ns, status.st_size, status.st_ino) if file.is_file() else None
        return None

    return {each: stamp(each) for each in files}
