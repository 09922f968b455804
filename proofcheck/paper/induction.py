"""An induction hypothesis that a proof has only in words. It is a need, at the index before the one being shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product, takewhile

from ..claims.premises import Premise, names_in
from ..core.linear import shifted, with_tidy_limits
from ..core.terms import Name, Over, Term
from ..core.traverse import substitute, subterms
from .clauses import Use
from .facts import Fact, Kind, Offer, latest_steps
from .meanings import Meanings
from .notation.vocabulary import ORDERS
from .units import Unit

_INDUCTION = re.compile(r"\binduct|индукци", re.IGNORECASE)
_LATEST = 4  # of the earlier steps, one of which may start the induction step


def by_induction(unit: Unit, step: Fact, offers: Sequence[Offer], meanings: Meanings) -> Iterator[Premise]:
    """The index being shown is that at which a chain starts as the claim does."""
    proof = next((each for each in unit.proofs if each.passage is step.passage), None)
    if proof is None or not _INDUCTION.search(step.passage.words) or _is_the_base_case(step):
        return
    earlier = takewhile(lambda each: each.clause is not step.clause, proof.facts)
    aims = [each for each in earlier if each.clause.use == Use.AIM and each.kind == Kind.STEP]
    stated = [each.fact for each in unit.head.steps if not each.fact.problem]
    recent = (each for each in latest_steps(offers, _LATEST) if each.passage is step.passage)
    chains = dict.fromkeys(each.clause for each in (step, *recent))
    firsts = (e for clause in chains for e in proof.facts if e.clause is clause and e.links == range(1))
    starts = [term.parts[0] for each in firsts for term in meanings.link(each).terms if len(term.parts) == 2]
    for fact in (*aims[::-1], *stated):
        link = meanings.link(fact)
        for claim in (each for each in link.terms if each.op in ("==", *ORDERS)):
            if found := next(_hypotheses(claim, starts, meanings), None):
                need = f"the induction hypothesis, {fact.id} for {found[0]}, holds here"
                yield Premise(need, found[1], (*link.doubts, need), is_guessed=True)


def _is_the_base_case(step: Fact) -> bool:
    has_a_value = any(each.chain.sets_an_index_to_a_number for each in step.saying.clauses)
    return has_a_value or "base case" in step.saying.sentence.words.lower()


def _hypotheses(claim: Term, starts: Sequence[Term], meanings: Meanings) -> Iterator[tuple[Term, Term]]:
    """Each with its index. The induction goes downwards if the index is the lower limit of a sum."""
    for start in starts:
        pairs = product(_indices(claim.parts[0], meanings), _indices(start, meanings), (1, 0, -1))
        for index, own, shift in (each for each in pairs if each[1].type.is_whole or not each[0].type.is_whole):
            if _at(claim.parts[0], index, shifted(own, shift)) != with_tidy_limits(start):
                continue
            is_downwards = any(isinstance(e, Over) and index.name in e.low.free for e in subterms(claim.parts[0]))
            if (shift < 0) == is_downwards and (shift or len(_indices(start, meanings)) == 1 or index.name in "kt"):
                before = shifted(own, shift - 1 if shift >= 0 else 0)
                yield before, _at(claim, index, before)


def _indices(term: Term, meanings: Meanings) -> list[Name]:
    vocabulary = meanings.vocabulary
    numbers = (each for each in names_in([term]) if each.type.is_number)
    return [
        each for each in numbers if each.type.is_whole or vocabulary.meanings[each.name].letter in vocabulary.indices
    ]


def _at(term: Term, index: Name, value: Term) -> Term:
    return with_tidy_limits(substitute(term, {index.name: value}))
