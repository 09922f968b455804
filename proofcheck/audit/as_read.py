"""Deciding the steps of a paper while the rest of it is being read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ..verdicts import Finding, Verdict
from .catalogue import Catalogue
from .citations import Citations
from .deciding import Deciding
from .options import Options
from .parts import Part
from .pool import Pool
from .records import Records
from .schedule import Schedule
from .subjects import Subjects


class AsRead:
    """A step starts once its premises are decided. So its job is the one that it would get after the reading."""

    def __init__(self, options: Options, pool: Pool, on_decided: Callable[[Part, Deciding], None]) -> None:
        self._options, self._pool, self._on_decided = options, pool, on_decided
        self._papers: dict[Path | None, _Paper] = {}

    def take(self, part: Part) -> None:
        if part.file not in self._papers:
            subjects = Subjects([], Catalogue([]), [part.folder / part.file_name], [], [])
            deciding = Deciding(Citations(subjects.catalogue, []), Records(subjects, ()), self._options, self._pool)
            self._papers[part.file] = _Paper(deciding, self._on_decided)
        self._papers[part.file].take(part)
        for paper in self._papers.values():
            paper.schedule.advance(waits=False)

    def findings(self) -> dict[Part, Finding]:
        """Waits for all the steps that were taken."""
        for paper in self._papers.values():
            paper.schedule.advance(waits=True)
        return {part: each for paper in self._papers.values() for part, each in paper.deciding.findings.items()}

    def close(self) -> None:
        for paper in self._papers.values():
            paper.schedule.close()


class _Paper:
    def __init__(self, deciding: Deciding, on_decided: Callable[[Part, Deciding], None]) -> None:
        self.deciding, self._on_decided = deciding, on_decided
        self.schedule = Schedule(deciding.pool, deciding.cache, deciding.job, self._note)
        self._waiting: dict[str, list[Part]] = defaultdict(list)  # for a step that is not read yet, those that cite it

    def take(self, part: Part) -> None:
        self.deciding.citations.catalogue.add(part)
        for each in (part, *self._waiting.pop(part.step.id, ())):
            self._add(each)

    def _add(self, part: Part) -> None:
        citations, step = self.deciding.citations, part.step
        cited = (id for each in (step.deduction.premises if step.deduction else ()) for id in each.steps)
        if unread := next((id for id in cited if not citations.catalogue.has(id)), None):
            self._waiting[unread].append(part)
            return
        citations.grounds[part] = grounds = citations.grounds_of(part)
        if step.untested:
            self.schedule.finish(part, Finding(Verdict.UNTESTED, reason=step.untested))
        else:
            self.schedule.add(part, (each for each in grounds.premises if each not in self.deciding.findings))

    def _note(self, part: Part, finding: Finding) -> None:
        self.deciding.note(part, finding)
        self._on_decided(part, self.deciding)
