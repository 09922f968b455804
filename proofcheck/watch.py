"""Running a check again whenever one of its files is saved."""

from __future__ import annotations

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


def watch(paths: Sequence[Path], arguments: Sequence[str]) -> NoReturn:
    """Each check is a process of its own, so that nothing of an earlier version is left in memory."""
    while True:
        seen = _stamps(_listed(paths))
        print("proofcheck: checking", flush=True)
        # -P keeps the current folder, and so any Python file that came with the paper, off the path.
        with subprocess.Popen([sys.executable, "-P", "-m", "proofcheck", *arguments]) as check:
            seen = _stamps(_included(paths)) | seen
            _wait(check, paths, seen)
        time.sleep(_PAUSE)  # an editor may save in several steps


def _wait(check: subprocess.Popen[bytes], paths: Sequence[Path], seen: dict[Path, tuple[int, int] | None]) -> None:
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
        with suppress(BadInput):
            for file in files_in(path):
                yield file
                if is_paper(file):
                    yield from (side_path(file), *_inputs(file))
                elif file.suffix.lower() == ".py":
                    yield from file.parent.glob("*.py")


def _inputs(paper: Path) -> list[Path]:
    if paper.suffix.lower() not in TEX:
        return []
    files, main = opened(paper)
    with suppress(BadInput):  # the check reports it, and a save may mend it
        Expansion(files, main)
    return [paper.resolve().parent / each for each in files.sought]


def _stamps(files: Iterable[Path]) -> dict[Path, tuple[int, int] | None]:
    def stamp(file: Path) -> tuple[int, int] | None:
        with suppress(OSError, ValueError):
            status = file.stat()
            return (status.st_mtime_ns, status.st_size) if file.is_file() else None
        return None

    return {each: stamp(each) for each in files}
