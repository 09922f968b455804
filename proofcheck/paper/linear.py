"""A matrix that is an unknown function passes through sums and numbers, as it does where a step is read."""

from __future__ import annotations

from collections.abc import Mapping

from ..core.terms import Call, Term
from .notation.vocabulary import Meaning


def spread(term: Term, meanings: Mapping[str, Meaning]) -> Term:
    """With 2 A(x) + A(y) for A(2 x + y)."""
    if not any(meanings[each].is_linear for each in term.free):
        return term
    term = term.with_parts(*(spread(each, meanings) for each in term.parts))
    if not (isinstance(term, Call) and meanings[term.name].is_linear and _is_linear_in_its_vectors(term.parts[-1])):
        return term
    *head, vector = term.parts
    parts = (spread(term.with_parts(*head, each), meanings) if each.type.is_array else each for each in vector.parts)
    return vector.with_parts(*parts)


def _is_linear_in_its_vectors(term: Term) -> bool:
    arrays = [each.type.is_array for each in term.parts]
    if term.op in ("+", "neg"):
        return all(arrays)
    return (term.op == "*" and sum(arrays) == 1) or (term.op == "/" and arrays == [True, False])
