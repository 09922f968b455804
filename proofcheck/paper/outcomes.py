"""Which terms of a step are the same at all the outcomes of its mean, and which surely may differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..core.terms import Call, Name, Term
from ..core.traverse import operands, subterms
from .general import occurrences
from .histories import PAST
from .knowledge import TOTAL, Knowledge, MeanKind
from .notation.vocabulary import Vocabulary


@dataclass(frozen=True)
class Sorts:
    fixed: frozenset[str] = frozenset()
    known: tuple[Term, ...] = ()
    varying: tuple[Term, ...] = ()


def round_of(goal: Term, kept: MeanKind | None, vocabulary: Vocabulary) -> MeanKind | None:
    """The conditional mean of the step. For a total mean, that before the noise of the step's one round."""
    if kept != TOTAL:
        return kept
    names = (each for each in subterms(goal) if isinstance(each, Name) and each.name in goal.free)
    rounds = [
        each
        for each in names
        if vocabulary.meanings[each.name].is_bare and vocabulary.meanings[each.name].letter in ("t", "k")
    ]
    return MeanKind(PAST, (rounds[0],)) if len(rounds) == 1 and rounds[0].type.is_number else None


def sorted_terms(
    terms: Sequence[Term], knowledge: Knowledge, kept: MeanKind | None, round: MeanKind | None, vocabulary: Vocabulary
) -> Sorts:
    if kept is None:
        return Sorts()
    found = [each for term in terms for each in occurrences(term)]
    free = dict.fromkeys(each.term for each in found if not any(over.index in each.term.free for over in each.scope))
    calls: dict[str, list[Call]] = {}
    for each in (e.term for e in found if isinstance(e.term, Call)):
        calls.setdefault(each.name, []).append(each)

    def is_fixed(call: Call) -> bool:
        is_function = len(call.arguments) > vocabulary.meanings[call.name].places
        return knowledge.is_fixed_function(call) if is_function else knowledge.is_fixed_sequence(call)

    fixed = {name for name, own in calls.items() if all(map(is_fixed, own))}
    fixed |= {each.name for each in free if isinstance(each, Name) and knowledge.is_known(each, kept)}
    others = [each for each in free if isinstance(each, Call) and each.name not in fixed]
    known = [each for each in others if knowledge.is_known(each, kept)]
    varying = [each for each in others if round and each not in known and knowledge.varies(each, round)]
    # Under a sum, the same term may stand with another index.
    summed = {each.term.name for each in found if isinstance(each.term, Call) and each.term not in free}
    is_apart = not any(each.name in summed for each in varying)
    return Sorts(frozenset(fixed), tuple(known), tuple(varying if is_apart else ()))


def outside_means(term: Term) -> Iterator[Name | Call]:
    if isinstance(term, Name | Call):
        yield term
    for part in () if term.op == "E" else operands(term):
        yield from outside_means(part)
