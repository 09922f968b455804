"""Conditions that a Definition gives a name, for the results that assume them by that name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..steps.places import placed_need
from .cues import plain
from .facts import Fact, Kind, Offer
from .source.passages import Passage, Role
from .units import Unit

_EMPHASIS = re.compile(r"\\(?:emph|textit|textbf)\s*\{([^{}$]*)\}")
_IDLE = re.compile(r"\b(?:the|conditions?|property|inequality|assumption|functions?|operators?)\b")
_READ_IN_WORDS = re.compile(r"(?:strong(?:ly)? )?convex(?:ity)?|smooth(?:ness)?|lipschitz\b.*")
_ASSUMING = re.compile(r"\b(?:let|suppose|assume|under|if)\b(.*?)(?=\bthen\b|, (?:it|the|we|there)\b|$)", re.IGNORECASE)
_SHORTEST_NAME = 5


class NamedConditions:
    def __init__(self, units: Sequence[Unit]) -> None:
        definitions = (each for each in units if each.head.passage.role == Role.DEFINITION)
        self._conditions = {each.head.passage: own for each in definitions if (own := list(_conditions(each)))}
        named = {name: each for each in self._conditions for name in _names(each)}
        self._named = dict(sorted(named.items(), key=lambda each: -len(each[0])))

    def assumed_by(self, unit: Unit) -> list[Offer]:
        """Each is a need, since the result may have other letters for the function and the constants."""
        sentences = [each.sentence for each in unit.head.prose.sayings] if unit.is_result else []
        assuming = [(each, found[1]) for each in sentences if (found := _ASSUMING.search(each.words))]
        cited = {label for each, words in assuming if words.count("§") == len(each.cites) for label in each.cites}
        passages = [each for each in self._conditions if each.label in cited]
        words = _bare(" . ".join(own for _, own in assuming))
        for name, passage in self._named.items():  # the longest first, as "weak growth" is within "very weak growth"
            words, count = re.subn(rf"(?<!\bnon )(?<!\bnot )\b{name}\b", " ", words)
            passages += [passage] if count else []
        facts = (fact for each in dict.fromkeys(passages) for fact in self._conditions[each])
        return [Offer(each, placed_need(each.printed, each.where)) for each in facts]


def _conditions(definition: Unit) -> Iterator[Fact]:
    """The formulas after its "if"."""
    formulas = definition.head.passage.formulas
    first = next((at for at, each in enumerate(formulas) if re.search(r"\bif\b", each.before)), len(formulas))
    for fact in definition.head.facts:
        chain = fact.clause.chain
        is_relation = bool(chain.signs) and not (chain.is_simple or fact.clause.property)
        if is_relation and chain.formula in formulas[first:] and fact.kind != Kind.DEFINITION:
            yield replace(fact, kind=Kind.HYPOTHESIS, steps=(), problem="")


def _names(definition: Passage) -> set[str]:
    titled = re.findall(r"\((.*)\)", definition.title)
    names = (_bare(plain(each)) for each in (*titled, *_EMPHASIS.findall(definition.words)))
    return {each for each in names if len(each) >= _SHORTEST_NAME and not _READ_IN_WORDS.fullmatch(each)}


def _bare(words: str) -> str:
    return " ".join(re.findall(r"\w+|\.(?= )", _IDLE.sub(" ", words.lower())))
