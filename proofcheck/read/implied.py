"""Undeclared names that stand where only a vector can."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.randomness import is_expectation
from ..core.terms import Apply, Name, Over, Term
from ..core.traverse import subterms
from ..syntax.conventions import letter_of
from .latex.vocabulary import Vocabulary

# In a norm, other letters may as well be matrices, functions, or numbers that are added to each coordinate.
_LETTERS = frozenset((*"abdghmpqrsuvwxyz", "theta", "phi", "varphi", "psi", "omega", "xi", "zeta"))
VECTOR_PLACES = ("norm", "inner", "@")
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:_(?:star|hat|bar|tilde))*(?P<number>_?\d+)?")


def implied_vectors(terms: Sequence[Term], free: frozenset[str], vocabulary: Vocabulary) -> frozenset[str]:
    """Those among `free` that a norm or an inner product in the terms shows to be vectors."""
    parts = list(subterms(*terms))
    may_be_random = frozenset().union(*(each.free for each in parts if is_expectation(each)))
    indices = {each.index for each in parts if isinstance(each, Over)}
    taken = {*free, *vocabulary.names}
    names = {each for each in free - vocabulary.names - may_be_random - indices if _may_be_a_vector(each, taken)}
    places = [part for each in parts if each.op in VECTOR_PLACES for part in each.parts]
    found = frozenset[str]()
    while True:
        known = replace(vocabulary, vectors=vocabulary.vectors | found)
        more = found | names.intersection(name for each in places for name in _forced(each, known))
        if more == found:
            return found
        found = more


def _may_be_a_vector(name: str, taken: set[str]) -> bool:
    """Beside x, the name x_1 may be a coordinate or a term."""
    if not (match := _PLAIN_NAME.fullmatch(name)) or letter_of(name) not in _LETTERS:
        return False
    return not match["number"] or name.removesuffix(match["number"]) not in taken


def _forced(vector: Term, known: Vocabulary) -> Iterator[str]:
    """The names that must be vectors if this term is one. In a*x, either may be."""
    match vector:
        case Name(name):
            yield name
        case Apply("+" | "neg", parts):
            for each in parts:
                yield from _forced(each, known)
        case Apply("/", (numerator, _)):
            yield from _forced(numerator, known)
        case Apply("*", (left, right)):
            for one, other in ((left, right), (right, left)):
                if known.is_vector(one) or (other.free <= known.declared and not known.is_vector(other)):
                    yield from _forced(one, known)
