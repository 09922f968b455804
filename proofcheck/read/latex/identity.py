"""The size of an identity matrix that is written as a bare I."""

from __future__ import annotations

from ...core.terms import Apply, Name, Term
from ...core.traverse import substitute
from ...core.types import Type
from .vocabulary import IDENTITY, Vocabulary


def with_sized_identities(term: Term, vocabulary: Vocabulary) -> Term | None:
    """None if nothing shows a size. A wrong one is a mismatch, which the claim refuses."""
    if IDENTITY not in term.free or IDENTITY in vocabulary.names:
        return term
    if vocabulary.has_identity and (size := vocabulary.only_size) is not None:
        return substitute(term, {IDENTITY: Apply("eye", size)})
    found = _by_neighbours(term, vocabulary)
    return None if vocabulary.has_identity and IDENTITY in found.free else found


def _by_neighbours(term: Term, vocabulary: Vocabulary) -> Term:
    if IDENTITY not in term.free or isinstance(term, Name):
        return term
    parts = [_by_neighbours(each, vocabulary) for each in term.parts]
    if term.op in ("+", "==", "<<", ">>", "@"):
        wanted = (Type.MATRIX, Type.VECTOR) if term.op == "@" else (Type.MATRIX,)
        known = (each for each in parts if IDENTITY not in each.free and vocabulary.type_of(each) in wanted)
        if (other := next(known, None)) is not None:
            size = Apply("dim", other.parts[-1] if other.op in ("neg", "hessian") else other)
            parts = [substitute(each, {IDENTITY: Apply("eye", size)}) for each in parts]
    return term.with_parts(*parts)
