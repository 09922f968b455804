"""Where a run's reports go. It is settled before the run, so that a refusal comes at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..audit.subjects import Subjects, selected
from .overwriting import refuse_to_replace, reported_ids

HINT = "move it, or give --report another folder"
_SUFFIXES = (".md", ".html", ".tex", ".json")


@dataclass(frozen=True)
class Destination:
    folder: Path
    names: dict[str, str]  # of each group's report


def destination(folder: Path, subjects: Subjects, only: Sequence[str]) -> Destination:
    """A report on some of the claims does not replace one that has others too."""
    ids: dict[str, set[str]] = defaultdict(set)
    for claim in selected(subjects.claims, only):
        ids[claim.group].add(claim.step.id)
    names = {}
    for group, own in ids.items():
        name = group
        if only and not reported_ids(folder / f"{group}.json") <= own:
            name += ".only"
        for suffix in _SUFFIXES:
            refuse_to_replace(folder / f"{name}{suffix}", suffix, HINT)
        names[group] = name
    return Destination(folder, names)
