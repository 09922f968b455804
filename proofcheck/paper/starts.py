"""A closed form that has no first term is meant for a sequence that starts at 0. That is a need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..claims.premises import Premise
from ..core.linear import linear_form, offset
from ..core.terms import ZERO, Apply, Call, Over, Term
from ..core.traverse import subterms
from .facts import Offer
from .notation.vocabulary import Vocabulary
from .relevance import body_of


def zero_starts(
    goal: Term, premises: Sequence[Premise], offers: Sequence[Offer], vocabulary: Vocabulary
) -> Iterator[Premise]:
    """Where an unrolled recurrence has one, and the paper gives that sequence no start."""
    if goal.op != "==" or not _lags(goal):
        return
    given = {each.fact.defined[0].text for each in offers if each.fact.is_a_start and each.fact.defined}
    own = {each.name for each in linear_form(goal.parts[0]) if isinstance(each, Call)} - goal.parts[1].free
    rules = (body_of(each.term) for each in premises)
    unrolled = [e for e in rules if e.op == "==" and _lags(e) and _lags(e) <= _lags(goal)]
    for first in (e for e in subterms(*unrolled) if isinstance(e, Call) and e.name in own and e.free == {e.name}):
        if vocabulary.meanings[first.name].letter not in given and first not in subterms(goal):
            need = f"the sequence starts from {first} = 0"
            yield Premise(need, Apply("==", first, ZERO), (need,), is_guessed=True)


def _lags(equation: Term) -> set[int]:
    """The c of each g(k + c) in the sums over k of its right side."""
    totals = (each for each in subterms(equation.parts[1]) if isinstance(each, Over))
    calls = ((e, each.index) for each in totals for e in subterms(each.body) if isinstance(e, Call))
    return {lag for call, index in calls for e in call.arguments if (lag := offset(e, index)) is not None}
