"""The symbols that Definition environments introduce by a formula, such as a regret or a divergence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..steps.places import placed_need
from .facts import Fact, Kind, Offer
from .source.passages import Role
from .units import Unit

_CONDITION = re.compile(r"\b(?:iff?|when(?:ever)?|provided|satisf\w+|such that|если)\b", re.IGNORECASE)


class DefinedTerms:
    def __init__(self, units: Sequence[Unit]) -> None:
        definitions = (each for each in units if each.head.passage.role == Role.DEFINITION)
        facts = [fact for each in definitions for fact in each.head.facts if _introduces(fact)]
        counts = Counter(each.head for each in facts)
        self._facts = [replace(each, kind=Kind.DEFINITION, problem="") for each in facts if counts[each.head] == 1]

    def used_by(self, unit: Unit, offers: Sequence[Offer]) -> Iterator[Offer]:
        """Each is a need, since a Definition may set conditions in words. One in force comes first."""
        own = (fact for part in unit.parts for fact in part.facts)
        facts = [*own, *(each.fact for each in offers)]
        taken = {each.head for each in facts if each.kind == Kind.DEFINITION}
        letters, introduced = {name for each in facts for name in each.letters}, unit.introduced
        for fact in self._facts if unit.head.passage.role != Role.DEFINITION else ():
            if fact.head[0] in letters and fact.head not in taken and not introduced.hides(fact.defined[:1]):
                yield Offer(fact, placed_need(fact.printed, fact.where), is_guessed=not fact.is_new)


def _introduces(fact: Fact) -> bool:
    """Not as a formula after "if" does, which holds only of what deserves the name."""
    chain = fact.clause.chain
    is_set_out = chain.formula.is_displayed and fact.links == range(1) and chain.ops[:1] == ["=="]
    is_named = fact.kind == Kind.DEFINITION or (is_set_out and fact.defined == chain.sides[0])
    if not is_named or fact.clause.property or fact.clause.qualifier or chain.is_simple:
        return False
    sentence = fact.saying.sentence
    at = next(k for k, each in enumerate(sentence.places) if each.formula is chain.formula)
    return not _CONDITION.search(" ".join(sentence.words.split("…")[: at + 1]))
