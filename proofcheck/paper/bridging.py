"""After "A <= B", a step "A <= C" needs what leads from B to C. Those facts must not be crowded out."""

from __future__ import annotations

from collections.abc import Sequence

from ..claims.premises import Premise
from ..core.linear import linear_form
from ..core.terms import Term
from .at_the_optimum import gradients_at_the_optimum
from .facts import Kind, Offer, latest_steps
from .general import Targets, occurrences
from .instances import Instances
from .meanings import Meanings
from .relevance import is_trivial

_LATEST = 4  # of the earlier steps
_MOST = 4


def bridging(goal: Term, offers: Sequence[Offer], meanings: Meanings, instances: Instances) -> list[Premise]:
    """Those that are only about the terms in which the goal differs from the latest step like it."""
    earlier = (term for each in latest_steps(offers, _LATEST) for term in meanings.link(each).terms)
    if not (changed := next(filter(None, (_changed(goal, each) for each in earlier)), None)):
        return []
    terms = [own for each in changed for own in occurrences(each)]
    targets, objects = Targets([*terms, *gradients_at_the_optimum(terms)]), instances.relevance.objects
    letters = {meanings.vocabulary.meanings[name].letter for each in targets.terms for name in each.free}
    stated = (e for e in offers if e.fact.kind != Kind.MENTION and not letters.isdisjoint(e.fact.letters))
    found = [
        premise
        for offer in stated
        if offer.is_cited or offer.fact.kind != Kind.STEP
        for _, premise, _ in instances.of(offer, targets)
        if (own := objects(premise.term)) and own <= targets.terms and not is_trivial(premise.term)
        if not any(instances.doubts_about(offer.fact, premise.term)) and not premise.is_guessed
    ]
    found.sort(key=lambda each: (-len(objects(each.term)), len(each.needs)))
    return list({each.term: each for each in found[::-1]}.values())[::-1][:_MOST]


def _changed(goal: Term, earlier: Term) -> list[Term]:
    """The addends of their right sides that differ, if they have one left side."""
    is_alike = all(each.op in ("==", "<=", "<", ">=", ">") and each.parts[1].type.is_number for each in (goal, earlier))
    return list(linear_form(goal.parts[1] - earlier.parts[1])) if is_alike and goal.parts[0] == earlier.parts[0] else []
