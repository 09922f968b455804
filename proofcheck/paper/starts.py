"""A closed form that has no first term is meant for a sequence that starts at 0. That is a need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..claims.premises import Premise
from ..core.linear import linear_form, offset
from ..core.terms import ZERO, Apply, Call, Over, Term
from ..core.traverse import subterms
from ..syntax.conventions import letter_of
from .facts import Offer
from .notation.atoms import spelled, split, walk
from .notation.vocabulary import Vocabulary
from .relevance import body_of

_ITERATES = ("x", "y", "z", "w", "theta")


def zero_starts(
    goal: Term, premises: Sequence[Premise], offers: Sequence[Offer], vocabulary: Vocabulary
) -> Iterator[Premise]:
    """Where an unrolled recurrence has a first term of which the paper says nothing."""
    if goal.op != "==" or not _lags(goal):
        return
    own = {each.name for each in linear_form(goal.parts[0]) if isinstance(each, Call)} - goal.parts[1].free
    rules = (body_of(each.term) for each in premises)
    unrolled = [e for e in rules if e.op == "==" and _lags(e) and _lags(e) <= _lags(goal)]
    for first in (e for e in subterms(*unrolled) if isinstance(e, Call) and e.name in own and e.free == {e.name}):
        if first not in subterms(goal) and _may_be_zero(vocabulary.meanings[first.name].letter, first, offers):
            need = f"the sequence starts from {first} = 0"
            yield Premise(need, Apply("==", first, ZERO), (need,), is_guessed=True)


def _may_be_zero(letter: str, first: Call, offers: Sequence[Offer]) -> bool:
    """An iterate starts anywhere, unless it is made of others that start at 0 in that round, as their average is."""
    atoms = (atom for each in offers for row in each.fact.clause.chain.rows for atom in walk(row))
    if any(each.text == letter and spelled((*each.sub, *each.sup)).strip("({}").isdigit() for each in atoms):
        return False
    starts = (each.fact.clause.chain.sides for each in offers if each.fact.is_a_start)
    zeros = (left[0] for left, right, *_ in starts if spelled(right) in ("0", "bold 0") and len(left) == 1)
    rounds = {spelled(e) for each in zeros if each.text == letter_of(letter) for e in split(each.sub, "COMMA")}
    return letter_of(letter) not in _ITERATES or str(first.arguments[0]) in rounds


def _lags(equation: Term) -> set[int]:
    """The c of each g(k + c) in the sums over k of its right side."""
    totals = (each for each in subterms(equation.parts[1]) if isinstance(each, Over))
    calls = ((e, each.index) for each in totals for e in subterms(each.body) if isinstance(e, Call))
    return {lag for call, index in calls for e in call.arguments if (lag := offset(e, index)) is not None}
