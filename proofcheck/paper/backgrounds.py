"""What a result takes from the text around it, which may not hold where that result is used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .facts import Fact, Kind, Offer
from .notation.usage import INDEX_LETTERS
from .source.passages import Passage, Role
from .units import Unit
from .wordings import is_said_by


class Background:
    def __init__(self, unit: Unit, offers: Iterable[Offer], named: set[Passage]) -> None:
        """`named` has the passages that its statement cites."""
        offers, self._named, here = list(offers), named, unit.head.passage.section
        own = [each for each in unit.head.facts if each.kind in (Kind.DEFINITION, Kind.HYPOTHESIS)]
        defined = [each.fact for each in offers if each.fact.kind == Kind.DEFINITION]
        assumed = [each.fact for each in offers if each.fact.kind == Kind.HYPOTHESIS and not each.need]
        # A lemma in an appendix comes after all that the paper says, and is seldom about what came last.
        near = (each for each in defined if each.passage.section[0] == here[0] or each.passage in named)
        self._definitions = [each for each in near if each.passage.role != Role.RESULT]
        self._hypotheses = [each for each in assumed if each.passage.section == here or each.passage in named]
        self._heads = {each.head for each in (*defined, *own) if each.kind == Kind.DEFINITION}
        self._sure = [*own, *(each.fact for each in offers if not each.need)]
        self._known = [*own, *(each.fact for each in offers)]

    def redefined_in(self, other: Background, fact: Fact) -> list[Fact]:
        """The definitions and update rules behind the fact, in whose place the other has different ones."""
        letters = self._letters_behind(fact)
        behind = (each for each in self._definitions if each.defined[0].text in letters)
        return [each for each in behind if each.head in other._heads and not is_said_by(each, other._known)]

    def lacking_in(self, other: Background, fact: Fact) -> Iterator[Fact]:
        """Those, and the hypotheses on its letters that the other does not share."""
        yield from self.redefined_in(other, fact)
        letters = self._letters_behind(fact)
        for each in self._hypotheses:
            is_named = each.passage in self._named and each.passage.role == Role.ASSUMPTION
            if not letters.isdisjoint(each.letters) and not is_said_by(each, other._sure if is_named else other._known):
                yield each

    def _letters_behind(self, fact: Fact) -> set[str]:
        letters = set(fact.letters)
        while (
            more := {e for each in self._definitions if each.defined[0].text in letters for e in each.letters} - letters
        ):
            letters |= more
        return letters - INDEX_LETTERS
