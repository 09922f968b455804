"""Results that are stated twice, and proved only the second time."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from .backgrounds import Background
from .source.passages import Passage
from .units import Unit

_COMMON_WORDS = """
    a all an and any are assume be by each every following for get have hold holds if in is it let obtain of
    satisfied satisfies satisfy such suppose that the then to under we where with
"""
_IN_ANY_RESULT = frozenset(_COMMON_WORDS.split())


def restatements(units: Sequence[Unit], background: Callable[[Unit], Background]) -> dict[Unit, Unit]:
    """For a result with no proof, a later one with a proof that repeats it or has it in its title."""
    found: dict[Unit, Unit] = {}
    unproved: dict[str, Unit] = {}  # by its label
    alike: dict[str, list[Unit]] = defaultdict(list)  # by their last formula
    for unit in (each for each in units if each.is_result and each.head.steps):
        passage, last = unit.head.passage, "".join(unit.head.steps[-1].fact.printed.split())
        if not unit.proofs:
            unproved |= {passage.label: unit} if passage.label else {}
            alike[last].append(unit)
            continue
        # The same formula is often stated of two methods, which only the words or the update rules tell apart.
        repeated = (each for each in alike[last][::-1] if _subject(passage) <= _subject(each.head.passage))
        stated = unit.head.steps[-1].fact
        repeated = (each for each in repeated if not background(unit).redefined_in(background(each), stated))
        if first := unproved.get(passage.restates) or next(repeated, None):
            found.setdefault(first, unit)
    return found


def _subject(result: Passage) -> set[str]:
    """The words and references that may say what it is about."""
    words = re.sub(r"\\label\{[^{}]*\}|\\[a-zA-Z]+", " ", result.words).lower()
    return set(re.findall(r"\{[^{}]+\}|\w+", words)) - _IN_ANY_RESULT
