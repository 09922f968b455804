"""The facts that the side file puts in force at a step. None of them leads in a circle."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from .bearing import bears_on
from .facts import Fact, Kind, Offer, PaperStep
from .outline import Outline
from .side_file import SideFile
from .units import Unit


class Grants:
    def __init__(self, outline: Outline, side: SideFile, facts: Mapping[str, Fact]) -> None:
        self._side, self.facts, self._cited_by = side, facts, cache(outline.cited_by)
        self.units = {fact: unit for unit in outline.units for part in unit.parts for fact in part.facts}
        self._places = {step.fact: at for unit in outline.units for at, step in enumerate(unit.steps)}
        self._bases = cache(self._all_below)

    def add_to(self, unit: Unit) -> None:
        everywhere = self._side.at.get("")
        for step in unit.steps:
            first, last = list[Offer](), list[Offer]()
            for added in self._side.about(step.fact.id):
                first += map(Offer, added.said)
                for fact in (self.facts[id] for id in added.uses):
                    if not self.may_use(unit, step, fact):
                        continue
                    if fact.kind == Kind.STEP and self.units[fact] is not unit:
                        unit.uses.add(self.units[fact])
                    # As if cited, a fact that holds throughout would crowd out the premises of every step.
                    is_cited = added is not everywhere or bears_on(fact, step.fact)
                    (first if is_cited else last).append(Offer(fact, is_cited=is_cited, is_granted=True))
            step.offers = [*first, *step.offers, *last]
        self._bases.cache_clear()

    def may_use(self, unit: Unit, step: PaperStep, fact: Fact) -> bool:
        if fact.kind != Kind.STEP:
            return True
        if (source := self.units[fact]) is unit:
            checked = fact.steps if len(fact.links) > 1 else [fact]  # a chain of definitions has none
            return all(self._places[each] < self._places[step.fact] for each in checked)
        return unit not in self._bases(source)

    def _all_below(self, unit: Unit) -> set[Unit]:
        """With what later results will cite, since their turn has not come."""
        found, pending = set[Unit](), [unit]
        while pending:
            new = {*(own := pending.pop()).uses, *self._cited_by(own)} - found
            found |= new
            pending += new
        return found
