"""Premises that say nothing of a step, since each can be solved for a term that stands nowhere else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..claims.premises import Premise
from ..core.linear import constant, linear_form
from ..core.terms import Apply, Bind, Call, Name, Over, Term
from ..core.traverse import subterms
from .irrationals import TRUTH, is_defined
from .means import with_one_outcome

_RELATIONS = ("==", "<", "<=", ">", ">=")
_PARTIAL = ("/", "sqrt", "log", "**")


def solvable(goal: Term, premises: Sequence[Premise]) -> dict[Premise, Term]:
    """For each such premise, where it is defined. A point with one outcome that meets the rest extends to them."""
    terms, found = {each: with_one_outcome(each.term) for each in premises}, dict[Premise, Term]()
    # A sign that is only offered for a name goes with the name.
    offered = {each for each in premises if not each.id and not each.term.free <= goal.free}
    for _ in premises:
        count = len(found)
        for premise in (each for each in premises if each not in found and each not in offered):
            others = [goal, *(found.get(e, terms[e]) for e in premises if e != premise and e not in offered)]
            if (own := next(_unknowns(terms[premise], others), None)) is not None:
                found[premise] = _domain(terms[premise], own)
                found |= {each: TRUTH for each in offered if _name(own) in each.term.free}
        if len(found) == count:
            break
    return found


def _unknowns(premise: Term, others: Sequence[Term]) -> Iterator[Term]:
    """The terms for which it can be solved whatever the others are."""
    relation, indices = premise, list[Term]()
    while relation.op in ("ForAll", "or"):
        indices += [relation.variable] if isinstance(relation, Over) else []
        relation = relation.parts[0 if isinstance(relation, Over) else -1]
    if relation.op not in _RELATIONS:
        return
    gap = relation.parts[0] - relation.parts[1]
    for term in linear_form(gap):
        is_free = isinstance(term, Name | Call) and not term.type.is_whole and term.type.rank == gap.type.rank
        if is_free and all(each in term.parts for each in indices):
            rivals = [each for each in _uses(_name(term), premise) if _may_be_one(term, each, bool(indices))]
            rivals += [e for other in others for e in _uses(_name(term), other) if _may_be_one(term, e, bool(indices))]
            if len(rivals) == 1:
                yield term


def _name(term: Term) -> str:
    return term.name if isinstance(term, Name | Call) else ""


def _uses(name: str, term: Term, is_bound: bool = False) -> Iterator[Term]:
    """Each occurrence. Under a sum or a quantifier it is the bare name, which stands for any of its terms."""
    if name not in term.free:
        return
    if _name(term) == name:
        yield term.parts[0] if is_bound and term.parts else term
    for part in term.arguments if isinstance(term, Call) else term.parts:
        yield from _uses(name, part, is_bound or isinstance(term, Over | Bind))


def _may_be_one(term: Term, other: Term, is_bound: bool) -> bool:
    """Unlike x(k) and x(k + 1)."""
    places = () if is_bound else zip(term.parts[1:], other.parts[1:], strict=False)
    return not any(one.type.is_number and constant(one - two) for one, two in places)


def _domain(premise: Term, unknown: Term) -> Term:
    if isinstance(premise, Over) or premise.op == "or":
        at = 0 if isinstance(premise, Over) else len(premise.parts) - 1
        inner = _domain(premise.parts[at], unknown)
        return TRUTH if inner == TRUTH else premise.with_parts(*premise.parts[:at], inner, *premise.parts[at + 1 :])
    rest = (each for each in linear_form(premise.parts[0] - premise.parts[1]) if each != unknown)
    partial = [is_defined(each) for each in rest if any(part.op in _PARTIAL for part in subterms(each))]
    return Apply("and", *partial) if partial[1:] else partial[0] if partial else TRUTH
