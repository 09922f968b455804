"""The steps of each result, kept between runs. They are read again if anything that they rest on changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from ..claims.claim import Step
from ..steps.places import moved, place_in
from .fingerprints import Fingerprints
from .notation.questions import Question, Questions
from .side_file import Additions
from .units import Unit
from .whole import WholePaper


@dataclass(frozen=True)
class Reading:
    steps: list[Step]
    places: list[str]  # of its steps and of what they are offered
    answers: dict[Question, object]  # to what it asked of the whole paper


class Store(Protocol):
    def reading(self, key: str) -> Reading | None: ...

    def keep_reading(self, key: str, reading: Reading) -> None: ...


class Readings:
    def __init__(self, paper: WholePaper, store: Store) -> None:
        self._paper, self._store, self._prints = paper, store, Fingerprints(paper.randomness.picked)
        self._shared = self._prints.of(
            [paper.letters, paper.randomness, paper.orders, paper.side.path.name, paper.side.signs]
        )

    def steps(self, unit: Unit, read: Callable[[], Iterable[Step]]) -> Iterator[Step]:
        key, questions = self._key(unit), self._paper.questions
        facts = (fact for step in unit.steps for fact in (step.fact, *(each.fact for each in step.offers)))
        places = [each.where for each in dict.fromkeys(facts)]
        if key and (old := self._store.reading(key)) and (steps := _still_right(old, places, questions)):
            yield from steps
            return
        steps = []
        questions.asked.clear()
        for each in read():
            steps.append(each)
            yield each
        if key:
            self._store.keep_reading(key, Reading(steps, places, dict(questions.asked)))

    def _added(self, unit: Unit) -> list[list[Additions]]:
        return [self._paper.side.about(id) for id in (unit.id, *(each.fact.id for each in unit.steps))]

    def _key(self, unit: Unit) -> str:
        """Empty if its facts are nested too deeply to have one."""
        paper, prints = self._paper, self._prints
        with suppress(RecursionError):
            parts = [
                prints.of([each.passage.formulas, each.prose, each.facts, each.steps], each.passage)
                for each in unit.parts
            ]
            return prints.of([self._shared, unit.id, parts, paper.declared_for(unit), self._added(unit)])
        return ""


def _still_right(old: Reading, places: Sequence[str], questions: Questions) -> list[Step] | None:
    if not questions.have(old.answers):
        return None
    if old.places == places:
        return old.steps
    moves = set(zip(old.places, places, strict=True))
    if len(moves) == len(set(places)) == len(set(old.places)):  # no line was split, and none were joined
        with suppress(KeyError):
            return [_moved(each, {"": ""} | dict(moves)) for each in old.steps]
    return None


def _moved(step: Step, moves: Mapping[str, str]) -> Step:
    if not step.deduction:
        return step
    premises = (
        replace(each, needs=tuple(moved(need, moves[place_in(need)]) for need in each.needs)) if each.needs else each
        for each in step.deduction.premises
    )
    return replace(step, deduction=replace(step.deduction, premises=tuple(premises)))
