"""Proofs of claims about parameters alone. Their premises are chosen by form, since roots defeat the search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..core.linear import linear_form
from ..core.terms import Call, Name, Term
from ..core.traverse import subterms
from .signs import is_a_sign
from .trials import Trials

_SHORT = 9  # subterms, as in b <= p/2
_ORDERS = ("<", "<=", ">", ">=")


def reasons_for(trials: Trials, claim: Term, levels: Sequence[Sequence[Term]]) -> list[Term] | None:
    """The hypotheses from which it is proved, from the first level that will do."""
    for given in dict.fromkeys(tuple(each) for level in ((), *levels) for each in _selections(claim, level)):
        trials.renew()
        if not trials.counterexample(claim, given) and (used := trials.used_in_proof(claim, given, True)) is not None:
            return used
    return None


def _selections(claim: Term, hypotheses: Sequence[Term]) -> Iterator[list[Term]]:
    """The definitions of its names; with short bounds; with what shares an addend; and all that is on its names."""
    definitions: list[Term] = []
    present = set(subterms(claim))
    while new := [each for each in hypotheses if _defines(each, present) and each not in definitions]:
        definitions += new
        present.update(subterms(*new))
    names = claim.free.union(*(each.free for each in definitions))
    about = [each for each in hypotheses if each.free <= names and each not in definitions]
    signs = list(filter(is_a_sign, about))
    short = [each for each in about if each in signs or len(list(subterms(each))) <= _SHORT]
    yield [*definitions, *signs]
    if claim.op != "==":
        yield [*definitions, *short]
        addends = _addends(claim)
        yield [*definitions, *(each for each in about if each in short or not addends.isdisjoint(_addends(each)))]
    yield [*definitions, *about]


def _defines(hypothesis: Term, present: set[Term]) -> bool:
    return hypothesis.op == "==" and isinstance(hypothesis.parts[0], Name | Call) and hypothesis.parts[0] in present


def _addends(relation: Term) -> set[Term]:
    if relation.op not in (*_ORDERS, "=="):
        return set()
    return {each for side in relation.parts for each in linear_form(side) if each.free}
