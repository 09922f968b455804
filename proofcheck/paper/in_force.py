"""The needs that the facts in force at a step already meet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..core.terms import Term
from .facts import Fact, Offer
from .general import General, Occurrence
from .meanings import Meanings
from .notation.atoms import spelled
from .notation.optima import convexity_of
from .notation.vocabulary import EQUALITIES
from .sets import Sets

_INFINITIES = ("infinity", "+ infinity", "- infinity")


class InForce:
    def __init__(self, meanings: Meanings, step: Fact, offers: Sequence[Offer]) -> None:
        self._meanings, self.sets = meanings, Sets(meanings, step, offers)
        firm = [each.fact.clause.property for each in offers if not each.need]
        convex = [e for e in firm if e and e.name in ("convex", "strongly convex", "convex set") and not e.domain]
        self._met = {_at_any_index(convexity_of((each.function,))) for each in convex}
        defined = {spelled(e.fact.defined) for e in offers if not set(EQUALITIES).isdisjoint(e.fact.clause.chain.ops)}
        self._plain_sets = {spelled([each.function]) for each in convex if each.name == "convex set"} - defined
        self._shapes = meanings.vocabulary.declared.shapes_of_sets

    def open(self, needs: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for each in needs if each and _at_any_index(each) not in self._met))

    def says_more(self, fact: Fact) -> bool:
        """Than was read. To lie in a set says no more only if the set is any convex one."""
        link, chain = self._meanings.link(fact), fact.clause.chain
        if link.problem and any(spelled(e) in _INFINITIES for e in chain.sides[fact.links.start : fact.links.stop + 1]):
            return not set(chain.ops) <= {"<", ">", "<=", ">="}  # that something is finite bounds no step
        return bool(link.problem) or any(self._shapes or each.set not in self._plain_sets for each in link.members)

    def may_be_an_equation(self, general: General) -> bool:
        """As the inequality of a projection is, if that is onto a subspace."""
        return bool(general.members) and not self._shapes.isdisjoint(("subspace", "affine", "hyperplane"))

    def what_lacks(self, offer: Offer, general: General) -> tuple[str, tuple[Term, ...]]:
        """The need of a cited fact, and the conditions that would meet it if they were proved."""
        if not offer.need or not offer.lacking:
            return offer.need, ()
        moving, terms = {each.name for each in general.variables}, list[Term]()
        for fact in offer.lacking:
            link, clause = self._meanings.link(fact), fact.clause
            is_plain = not (
                link.problem or link.doubts or link.laws or clause.guards or clause.general or clause.property
            )
            if not is_plain or any(moving & each.free for each in (*link.terms, *(e.point for e in link.members))):
                return offer.need, ()
            if self.sets.needs((Occurrence(each.point, ()), each.set) for each in link.members):
                return offer.need, ()
            if any(self._meanings.is_about_all_points(each) for each in link.terms):
                return offer.need, ()
            terms += link.terms
        return (offer.need, tuple(terms)) if terms else ("", ())


def _at_any_index(words: str) -> str:
    return re.sub(r"_\{[ijkt](?:_\{[kt]\})?\}", "_#", words)
