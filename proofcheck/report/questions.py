"""The questions whose answers would turn the most conditional steps into proved ones."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..audit.results import Result
from ..claims.premises import FOR_EVERY
from ..verdicts import Verdict
from .answers import Question, entry_lines, steps, symbol_lines

_SYMBOLS = (
    (r"(?:ForAll\()?(\w+)(?:\(.*\))? > 0(?:, \(.*)?", "positive", "Is {} positive?"),
    (r"(?:ForAll\()?(\w+)(?:\(.*\))? >= 0(?:, \(.*)?", "nonnegative", "Is {} never negative?"),
    (r"(\w+) is not random", "fixed", "Is {} fixed, and not random?"),
    (r"(\w+) is a factor, and no function", "factor", "Is {} a factor where a bracket follows it?"),
    (r"(\w+) is a function(?: here)?", "function", "Is {} a function?"),
    (r"what stands above (\w+) is a power", "power", "Is what stands above {} an exponent?"),
)


def questions(results: Sequence[Result], most: int) -> list[Question]:
    """A step that needs several answers counts for a share of each."""
    worth: Counter[Question] = Counter()
    counts: Counter[Question] = Counter()
    for result in (each for each in results if each.verdict == Verdict.CONDITIONAL):
        for each in {question for need in result.needs for question in _questions(need, result)}:
            worth[each] += 1000 // len(result.needs)
            counts[each] += 1
    best = sorted(worth, key=lambda each: (-worth[each], each))[:most]
    return [replace(each, words=f"{each.words} ({steps(counts[each])})") for each in best]


def _questions(need: str, result: Result) -> Iterator[Question]:
    deduction, place = result._part.step.deduction, result._part.origin.result or result.id
    assert deduction is not None
    for pattern, word, question in _SYMBOLS:
        if (found := re.fullmatch(pattern, need)) and (letter := deduction.letters.get(found[1], found[1])):
            yield Question(question.format(letter), symbol_lines(letter, word))
            return
    for premise in deduction.premises:
        if (need in premise.needs and need.endswith(("here", "points"))) or need.startswith(
            f"{premise.id} {FOR_EVERY}"
        ):
            yield Question(f"May {place} use {premise.id}?", entry_lines(place, "uses", premise.id))
            return
    if latex := dict(result._finding.needs_in_latex).get(need):
        yield Question(f"Does {need} hold in {place}?", entry_lines(place, "assume", f"${latex}$"))
