"""What a proof may take to be known under a mean, where the paper does not say."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

from ..claims.premises import Deduction, Premise, names_in
from ..core.terms import Apply, Name, Term
from ..core.traverse import subterms
from ..core.types import Type
from .means import has_means, known_terms

Case = tuple[list[str], list[Premise]]  # the names that are not random, and the terms that are known under the mean


def cases_of_knowledge(deduction: Deduction, goal: Term, hypotheses: Sequence[Term], indices: Set[str]) -> list[Case]:
    """From none to many. `indices` are those of the goal."""
    terms, cases = [goal, *hypotheses], list[Case]([([], [])])
    if not has_means(terms):
        return cases
    fixed = sorted({each.name for each in names_in(terms) if each.type is not Type.INT} & may_be_fixed(deduction))
    cases += [(fixed, [])] if fixed else []
    if not has_means([goal]):
        return cases
    outside = [each for each in known_terms(goal) if not each.free <= deduction.parameters | indices]
    outside = [each for each in outside if not _is_constant(each, deduction) and each not in deduction.varying]
    names = [Name(f"known_{k}", each.type) for k, each in enumerate(outside, 1)]
    known = [
        Premise("", Apply("==", each, name), (f"{each} is known under the mean",))
        for each, name in zip(outside, names, strict=True)
    ]
    return [*cases, ([*fixed, *(each.name for each in names)], known)] if known else cases


def with_all_known(deduction: Deduction, goal: Term, indices: Set[str]) -> tuple[Deduction, dict[Term, str]]:
    """With constant parameters, and with all known that stands outside the goal's means. Each has its need."""
    parameters = may_be_fixed(deduction)
    names = names_in([goal, *(each.term for each in deduction.premises)])
    needs: dict[Term, str] = {e: f"{e} is not random" for e in names if e.name in parameters and not e.type.is_whole}
    deduction = replace(deduction, fixed=deduction.fixed | parameters)
    for each in known_terms(goal):
        if not _is_constant(each, deduction) and not any(e in deduction.varying for e in subterms(each)):
            needs |= {} if each.free <= indices else {each: f"{each} is known under the mean"}
            fixed, known = ({each.name}, ()) if isinstance(each, Name) else (set[str](), (each,))
            deduction = replace(deduction, fixed=deduction.fixed | fixed, known=(*deduction.known, *known))
    return deduction, needs


def may_be_fixed(deduction: Deduction) -> frozenset[str]:
    """The parameters that are not known to be constant, and are not defined by more than parameters."""
    equations = (e.term for e in deduction.premises if e.term.op == "==" and not e.term.free <= deduction.parameters)
    # A constant with no round is often an extreme of others, which is opaque.
    plain = deduction.parameters.union(deduction.opaque)
    defined = (e.parts[0] for e in equations if not (isinstance(e.parts[0], Name) and _has_only(e.parts[1], plain)))
    return deduction.parameters - deduction.fixed - {getattr(each, "name", "") for each in defined}


def _has_only(term: Term, names: Set[str]) -> bool:
    return all(each.name in names or each.type.is_whole for each in names_in([term]))


def _is_constant(term: Term, deduction: Deduction) -> bool:
    if term in deduction.known or term.type.is_whole:
        return True
    return (
        term.name in deduction.fixed if isinstance(term, Name) else all(_is_constant(e, deduction) for e in term.parts)
    )
