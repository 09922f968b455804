"""Taylor's theorem with Lagrange's remainder, where a step's words cite it. The point that it gives is a need."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from ..claims.premises import Premise
from ..core.ops.norms import inner
from ..core.terms import Apply, Call, Term
from ..core.traverse import subterms
from ..core.types import Type
from .linear import spread
from .notation.vocabulary import Vocabulary

_CITED = re.compile(r"taylor|mean[- ]value theorem|lagrange(?:'s)? (?:form|remainder)", re.IGNORECASE)
_HESSIANS = ("H", "H_cal")


def by_taylor(goal: Term, premises: Sequence[Premise], vocabulary: Vocabulary, words: str) -> list[Premise]:
    """For f(y) = f(x) + <grad f(z), y - x>, and for the expansion at x whose second derivative is at z."""
    if goal.op != "==" or not _CITED.search(words):
        return []
    calls = [e for e in subterms(goal) if isinstance(e, Call) and e.free <= goal.free and _is_at_a_point(e, vocabulary)]
    found, given = [], {name for each in premises if each.term.op == "==" and not each.steps for name in each.term.free}
    for end, start in permutations((each for each in calls if each.type.is_number), 2):
        if end.parts[:-1] != start.parts[:-1] or end not in subterms(goal.parts[0]):
            continue
        for point, change in _changes(start, end.parts[-1] - start.parts[-1], calls, vocabulary):
            own = point.free - start.free - end.free
            if any(each not in given and not each.endswith("_star") for each in own):  # the theorem gives its value
                need = f"{point} is the point that Taylor's theorem gives"
                found.append(Premise(need, Apply("==", end, start + spread(change, vocabulary.meanings)), (need,)))
    return found[:1]


def _is_at_a_point(call: Call, vocabulary: Vocabulary) -> bool:
    meaning = vocabulary.meanings[call.name]
    return not meaning.opaque and len(call.arguments) == meaning.places + 1 + meaning.is_linear


def _changes(start: Call, move: Term, calls: Sequence[Call], vocabulary: Vocabulary) -> Iterator[tuple[Term, Term]]:
    """Each point between the two, with the change in the value as the theorem gives it."""
    times = inner if move.type.is_array else Term.__mul__
    for slope in (each for each in calls if _is_the_derivative(each, start, vocabulary)):
        if slope.parts[-1] != start.parts[-1]:
            yield slope.parts[-1], times(slope, move)
            continue
        for second in calls:
            meaning = vocabulary.meanings[second.name]
            is_named = second.type == Type.MATRIX and meaning.letter in _HESSIANS and len(second.arguments) == 1
            if is_named or _is_the_derivative(second, slope, vocabulary):
                image = second.with_parts(*second.parts[:-1], move) if meaning.is_linear else _applied(second, move)
                yield second.arguments[meaning.places], times(slope, move) + times(move, image) / 2


def _is_the_derivative(call: Call, of: Call, vocabulary: Vocabulary) -> bool:
    places = vocabulary.meanings[of.name].places
    return vocabulary.primitive(call) == of.parts[0] and call.arguments[:places] == of.arguments[:places]


def _applied(second: Term, move: Term) -> Term:
    return second @ move if second.type.is_array else second * move
