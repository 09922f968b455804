"""The lock file: verdicts that the user has accepted, and their witnesses. Nothing in it can make a verdict."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..core.points import Point
from ..errors import BadInput
from ..storage import write_whole
from ..verdicts import Finding, Verdict

NAME = "proofcheck.lock"
FORMAT = 1
MAX_BYTES = 100_000_000
_MERGE_MARKER = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    file: str  # beside the lock file; empty for a claim that came from no file
    id: str
    verdict: Verdict
    meaning: str
    witness: Mapping[str, Any] | None = None
    worst: Mapping[str, Any] | None = None


def stored_points(finding: Finding) -> tuple[Point, ...]:
    """The witnesses that an entry holds: the simplest, and the worst if that is another."""
    points = tuple(each.point for each in finding.witnesses)
    return points[:1] if points[:1] == points[1:] else points


def read_lock(folder: Path) -> list[Entry]:
    path = folder / NAME
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES // 10**6} MB")
        text = path.read_text(encoding="utf-8-sig")
        if marker := _MERGE_MARKER.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            hint = "keep either side, as with git checkout --ours, and then run with --accept"
            error = BadInput(f"the lock file has a merge conflict at line {line}", hint)
        elif (stored := json.loads(text))["format"] <= FORMAT:
            return [_entry(**each) for each in stored["claims"]]
        else:
            problem = f"this lock file has format {stored['format']}, from a newer version"
            error = BadInput(problem, "upgrade proofcheck")
    except FileNotFoundError:
        return []
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as cause:
        hint = "restore it from version control, or delete it and run with --accept"
        error = BadInput(f"the lock file is damaged: {cause}", hint)
    error.file = str(path)
    raise error


def _entry(file: object, id: object, verdict: str, meaning: object, witness: Any = None, worst: Any = None) -> Entry:
    if not (isinstance(file, str) and isinstance(id, str) and isinstance(meaning, str)):
        raise TypeError("a file, id or meaning is not text")
    return Entry(file, id, Verdict(verdict), meaning, witness, worst)


def write_locks(entries: Mapping[Path, Iterable[Entry]]) -> None:
    write_whole({folder / NAME: _text(each) for folder, each in entries.items()})


def _text(entries: Iterable[Entry]) -> str:
    """One sorted line for each entry, so that a diff shows just the claims that changed."""
    ordered = sorted(entries, key=lambda each: (each.file, each.id, each.meaning))
    lines = (
        json.dumps({k: v for k, v in asdict(each).items() if v is not None}, ensure_ascii=False) for each in ordered
    )
    return f'{{"format": {FORMAT}, "claims": [\n' + ",\n".join(lines) + "\n]}\n"
