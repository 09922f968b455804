"""What the lock files say about the claims of one run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..core.points import Point
from ..read.witness import read_witness
from ..storage import alone_in
from ..syntax.witnesses import to_json
from ..verdicts import OPEN, Finding, Verdict
from .citations import Citations
from .lock import NAME, Entry, read_lock, stored_points, write_locks
from .parts import Part, flattened
from .subjects import Subjects, is_named


class Records:
    def __init__(self, subjects: Subjects, only: Sequence[str]) -> None:
        self._subjects, self._only = subjects, only
        self._parts = flattened(subjects.claims)
        folders = {part.folder for part in self._parts} | {file.parent for file in subjects.files}
        folders |= {lock.parent for each in subjects.folders for lock in each.rglob(NAME) if _is_visible(lock, each)}
        self._load({folder: read_lock(folder) for folder in sorted(folders)})

    def _load(self, entries: dict[Path, list[Entry]]) -> None:
        self._entries = entries
        self._by_id: dict[tuple[Path, str], list[Entry]] = defaultdict(list)
        for folder, stored in entries.items():
            for entry in stored:
                self._by_id[folder, entry.id].append(entry)

    def entry(self, part: Part) -> Entry | None:
        """The entry with the same meaning, even if its file has been renamed, or else that of an earlier wording."""
        entries = sorted(self._by_id[part.folder, part.step.id], key=lambda each: each.file != part.file_name)
        same = (each for each in entries if each.meaning == part.step.statement.meaning)
        return next(same, None) or next((each for each in entries if each.file and each.file == part.file_name), None)

    def unedited(self, part: Part) -> Entry | None:
        entry = self.entry(part)
        return entry if entry and entry.meaning == part.step.statement.meaning else None

    def witnesses(self, part: Part) -> tuple[Point, ...]:
        """An edited claim is searched afresh, since its old witness may no longer be the simplest."""
        stored = (entry.witness, entry.worst) if (entry := self.unedited(part)) else ()
        return tuple(point for each in stored if (point := read_witness(each, part.step.statement)) is not None)

    def _gone(self) -> list[tuple[Path, Entry]]:
        """The entries of claims that are within this run's files and ids, and no longer exist."""
        met = {id(self.entry(part)) for part in self._parts}
        files, unread = set(self._subjects.files), [each for each in self._parts if each.origin.bad_input]

        def may_be_unread(folder: Path, entry: Entry) -> bool:
            """The step that checks a result's hypotheses is missing too, while that result cannot be read."""
            is_obligation = bool(unread) and entry.id.rpartition("/")[2].startswith("uses-")
            return is_obligation or any(each.folder == folder and each.stands_for(entry.id) for each in unread)

        def is_covered(file: Path) -> bool:
            return file in files or (not file.exists() and any(map(file.is_relative_to, self._subjects.folders)))

        return [
            (folder, entry)
            for folder, entries in self._entries.items()
            for entry in entries
            if entry.file
            and id(entry) not in met
            and is_named(entry.id, self._only)
            and is_covered(folder / entry.file)
            and not may_be_unread(folder, entry)
        ]

    def gone_proofs(self) -> list[tuple[Path, str]]:
        """The file and id of each proved claim that no longer exists."""
        return [(folder / entry.file, entry.id) for folder, entry in self._gone() if entry.verdict == Verdict.PROVED]

    def accept(self, findings: Mapping[Part, Finding], citations: Citations) -> None:
        with alone_in(self._entries):
            self._load({folder: read_lock(folder) for folder in self._entries})  # another run may have written
            fresh = {part: each for part, each in findings.items() if not self._keeps_entry(part, each, citations)}
            entries = self._updated(fresh)
            write_locks({folder: kept for folder, kept in entries.items() if kept != self._entries[folder]})
        self._load(entries)

    def _keeps_entry(self, part: Part, finding: Finding, citations: Citations) -> bool:
        """A failure of the tool or a bad formula leaves the old entry.

        An unedited claim also keeps it if time ran out, or if it is open and cites a claim that cannot be read.
        """
        if finding.verdict == Verdict.ERROR or part.origin.bad_input:
            return True
        if not self.unedited(part):
            return False
        return finding.out_of_time or (finding.verdict in OPEN and citations.needs_unread(part))

    def _updated(self, fresh: Mapping[Part, Finding]) -> dict[Path, list[Entry]]:
        stale = {id(entry) for _, entry in self._gone()}
        for part in fresh:
            entry = self.entry(part)
            if entry and (entry.file == part.file_name or (entry.file and not (part.folder / entry.file).exists())):
                stale.add(id(entry))
        entries = {folder: [each for each in old if id(each) not in stale] for folder, old in self._entries.items()}
        for part, finding in fresh.items():
            meaning, witnesses = (
                part.step.statement.meaning,
                map(to_json, () if part.step.deduction else stored_points(finding)),
            )
            entries[part.folder].append(Entry(part.file_name, part.step.id, finding.verdict, meaning, *witnesses))
        return entries


def _is_visible(path: Path, root: Path) -> bool:
    return not any(part.startswith((".", "_")) for part in path.relative_to(root).parts)
