"""What differs between two runs, as their JSON results or lock files have them."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..errors import BadInput
from ..verdicts import FLAGGED, Verdict
from .lock import NAME
from .parts import reachable
from .results import FORMAT


class ChangeKind(StrEnum):
    NEWLYFALSE = "newly-false"
    NO_LONGER_PROVED = "no-longer-proved"
    REPAIRED = "repaired"
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"


@dataclass(frozen=True)
class Change:
    id: str
    kind: ChangeKind
    old: Verdict | None
    new: Verdict | None
    edited: bool
    dependents: tuple[str, ...]

    @property
    def is_loss(self) -> bool:
        return self.kind in (ChangeKind.NEWLYFALSE, ChangeKind.NO_LONGER_PROVED)


@dataclass(frozen=True)
class _Stored:
    id: str
    file: str
    verdict: Verdict
    meaning: str
    rests_on: tuple[str, ...]


def changes(old_run: Path, new_run: Path) -> list[Change]:
    runs = _read(old_run), _read(new_run)
    shared = {id for each in runs for id, count in Counter(stored.id for stored in each).items() if count > 1}
    old, new = ({f"{e.file}: {e.id}" if e.id in shared else e.id: e for e in each} for each in runs)
    users: dict[str, list[str]] = defaultdict(list)
    for name, each in (*new.items(), *old.items()):
        for id in each.rests_on:
            users[f"{each.file}: {id}" if id in shared else id].append(name)
    found = []
    for name in {**new, **old}:
        before, after = old.get(name), new.get(name)
        is_edited = bool(before and after and before.meaning != after.meaning)
        verdicts = before.verdict if before else None, after.verdict if after else None
        if is_edited or verdicts[0] != verdicts[1]:
            dependents = tuple(filter(new.__contains__, reachable([name], users.__getitem__)[1:]))
            found.append(Change(name, _kind(*verdicts, is_edited), *verdicts, is_edited, dependents))
    return sorted(found, key=lambda each: list(ChangeKind).index(each.kind))


def _kind(old: Verdict | None, new: Verdict | None, is_edited: bool) -> ChangeKind:
    if new in FLAGGED and old not in FLAGGED:
        return ChangeKind.NEWLYFALSE
    if old == Verdict.PROVED and new != old:
        return ChangeKind.NO_LONGER_PROVED
    # A search that misses the old counterexample has repaired nothing.
    if old in FLAGGED and is_edited and new in (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.UNREFUTED):
        return ChangeKind.REPAIRED
    return ChangeKind.ADDED if old is None else ChangeKind.REMOVED if new is None else ChangeKind.CHANGED


def _read(path: Path) -> list[_Stored]:
    path = path / NAME if path.is_dir() else path
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        if stored["format"] <= FORMAT:
            return list(_parts(stored["claims"]))
        error = BadInput(f"this has format {stored['format']}, from a newer version", "upgrade proofcheck")
    except OSError as cause:
        error = BadInput(f"the file cannot be read: {cause.strerror}")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        error = BadInput("this is neither a run's JSON nor a lock file", "write one with proofcheck check --json FILE")
    error.file = str(path)
    raise error


def _parts(claims: Any) -> Iterator[_Stored]:
    # A lock file has no citations, and shows a claim's steps only by their ids.
    steps: dict[str, list[str]] = defaultdict(list)
    for claim in claims:
        parent = claim["id"].rpartition("/")[0]
        if "steps" not in claim:
            steps[parent].append(claim["id"])
    files = {claim["file"] or "" for claim in claims}
    root = os.path.commonpath([Path(each).absolute().parent for each in files]) if files else ""
    for claim in claims:
        for each in (claim, *claim.get("steps", ())):
            cited = (
                *each.get("proof_steps", steps[each["id"]]),
                *each.get("uses", ()),
                *each.get("cites", ()),
                *each.get("premises", ()),
            )
            file = Path(claim["file"] or "").absolute().relative_to(root).as_posix()
            yield _Stored(str(each["id"]), file, Verdict(each["verdict"]), each["meaning"], tuple(map(str, cited)))
