"""The questions that bear on the most open steps. Whether an answer settles them is not checked."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..audit.results import Result
from ..paper.leads import Lead, Leads, Unjoined, Unknown, Unstated, Unused
from ..paper.side_file import BLANK
from ..verdicts import Verdict
from .answers import Question, entry_lines, quoted, steps, symbol_lines

_MOST = 5
_LONGEST_FORMULA = 160
_OPEN = (Verdict.UNSUPPORTED, Verdict.UNREFUTED, Verdict.UNTESTED)
# For each reading that was taken where there is another, that other one.
_READINGS = (
    (r"(\w+) is a factor, and no function", "function", "Is {} a function where a bracket follows it?"),
    (r"(\w+) is a function(?: here)?", "factor", "Is {} a factor where a bracket follows it?"),
    (r"what stands above (\w+) is a power", "index", "Is what stands above {} an index, and no exponent?"),
)


def open_questions(results: Sequence[Result], leads: Leads) -> list[Question]:
    # No premise helps a step that could not be read.
    unsettled = [each for each in results if each.verdict in _OPEN and each._part.step.deduction]
    found, by_lead = defaultdict[Question, set[str]](set), defaultdict[Lead, set[str]](set)
    for result in unsettled:
        for lead in leads.of(result.id):
            by_lead[lead].add(result.id)
        for question in _of_readings(result):
            found[question].add(result.id)
    for lead, ids in by_lead.items():
        places = defaultdict[str, set[str]](set)
        for id in ids:
            places[leads.place_of(id)].add(id)
        is_local = leads.is_local(lead) or (isinstance(lead, Unknown) and len(places) == 1)
        for place, own in places.items() if is_local else [("", ids)]:
            question = _question(lead, place)
            found[replace(question, key=f"{question.key} in {place}") if place else question] |= own
    wanted = {each: ids for each, ids in found.items() if each.key not in leads.skipped}
    return [replace(each, words=f"{each.words} (bears on {steps(len(wanted[each]))})") for each in _best(wanted)]


def _best(found: Mapping[Question, set[str]]) -> Iterator[Question]:
    """A step counts for less each time that a question bears on it, or all would be about the same few."""
    asked, left = Counter[str](), sorted(found)
    while left and len(found) - len(left) < _MOST:
        best = max(left, key=lambda each: sum(0.5 ** asked[id] for id in found[each]))
        left.remove(best)
        asked.update(found[best])
        yield best


def _of_readings(result: Result) -> Iterator[Question]:
    deduction = result._part.step.deduction
    assert deduction is not None
    for pattern, word, words in _READINGS:
        for found in filter(None, (re.fullmatch(pattern, each) for each in deduction.doubts)):
            letter = deduction.letters.get(found[1]) or found[1]
            yield Question(words.format(letter), symbol_lines(letter, word), f"{letter} {word}")


def _question(lead: Lead, place: str) -> Question:
    where = f"in {place}" if place else "throughout"
    lines: tuple[str, ...]
    match lead:
        case Unjoined():
            words = f"No proof of {lead.result} was found. Is it in {lead.proof}?"
            lines = f"[at.{quoted(lead.result)}]", f"proof = {quoted(lead.proof)}"
            return Question(words, lines, f"{lead.result} proof")
        case Unused():
            is_long = len(lead.printed) > _LONGEST_FORMULA
            said = f"{lead.printed[:_LONGEST_FORMULA]} ..." if is_long else lead.printed
            words = f"{lead.where} says `{said}`, but {lead.why}. Does it hold {where}, at every index and point?"
            return Question(words, entry_lines(place, "uses", lead.id), lead.id)
        case Unstated(name="minimal"):
            lines = entry_lines(place, "assume", f"${lead.constant}$ minimises ${lead.function}$")
            words = f"Does ${lead.constant}$ minimise ${lead.function}$ over the whole space, {where}?"
            return Question(words, lines, f"{lead.key} {lead.name}")
        case Unstated():
            said = f"${lead.constant}$-{lead.name}" if lead.constant else lead.name
            lines = entry_lines(place, "assume", f"${lead.function}$ is {said}")
            return Question(f"Is ${lead.function}$ {said} {where}?", lines, f"{lead.key} {lead.name}")
        case Unknown():
            said = f"${BLANK} \\le {lead.printed} \\le {BLANK}$" if lead.is_parameter else f"${lead.printed} = {BLANK}$"
            said += f" for all ${', '.join(lead.indices)}$" if lead.indices else ""
            words = f"What is known of ${lead.printed}$? No hypothesis or definition that was read speaks of it."
            return Question(words, entry_lines(place, "assume", said), lead.key)
