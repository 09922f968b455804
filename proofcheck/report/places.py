"""The file and line of a result, as an editor needs them."""

from __future__ import annotations

import os
from pathlib import Path

from ..audit.results import Result
from ..claims.premises import Location
from ..paper.source.archives import ARCHIVES


def place_of(result: Result) -> Location | None:
    """The file is named from the current folder if it lies in it. One in an archive has its name there."""
    part = result._part
    if part.file is None:
        return None
    if (at := part.step.location) is None:
        at = part.origin.written_at or Location(str(part.file), 1)
        return Location(_named(Path(at.file)), at.line)
    return at if part.file.suffix.lower() in ARCHIVES else Location(_named(part.folder / at.file), at.line)


def _named(file: Path) -> str:
    whole = Path(os.path.abspath(file))
    return (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix()
