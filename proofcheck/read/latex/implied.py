"""Undeclared names that stand where only a vector can."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.operations import OPERATIONS, Form, form_of
from ...core.randomness import depends_on_law
from ...core.terms import Apply, Bind, Call, Item, Name, Over, Term
from ...core.traverse import subterms
from ...core.types import Type
from ...syntax.conventions import letter_of
from .vocabulary import Vocabulary

# In a norm, other letters may as well be matrices, functions, or numbers that are added to each coordinate.
_LETTERS = frozenset((*"abdghmpqrsuvwxyz", "theta", "phi", "varphi", "psi", "omega", "xi", "zeta"))
VECTOR_PLACES = ("norm", "inner", "@")
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:_(?:star|hat|bar|tilde))*(?P<number>_?\d+)?")


def implied_vectors(terms: Sequence[Term], free: frozenset[str], vocabulary: Vocabulary) -> frozenset[str]:
    """Those among `free` that a norm or an inner product in the terms shows to be vectors."""
    parts = list(subterms(*terms))
    may_be_random = frozenset().union(*(each.free for each in parts if depends_on_law(each)))
    may_be_random |= free if vocabulary.filtrations else frozenset()
    indices = {each.index for each in parts if isinstance(each, Over)}
    taken = {*free, *vocabulary.names}
    names = {each for each in free - vocabulary.names - may_be_random - indices if _may_be_a_vector(each, taken)}
    places = [part for each in parts if each.op in VECTOR_PLACES for part in each.parts]
    points = [point for each in parts for point in _points_of(each, vocabulary)]
    bound = {each.bound for each in parts if isinstance(each, Bind)} - vocabulary.names - free - indices
    names |= bound
    found = frozenset[str]()
    while True:
        known = replace(vocabulary, vectors=vocabulary.vectors | found)
        more = found | names.intersection(name for each in places for name in _forced(each, known))
        more |= bound.intersection(name for each in points for name in _forced(each, known))
        if more == found:
            return found
        found = more


def used_as_vectors(rule: Term, vocabulary: Vocabulary) -> set[str]:
    """The names that follow a matrix, or stand where only an array can."""
    places: list[Term] = []
    for term in subterms(rule):
        follows_a_matrix = term.op == "*" and vocabulary.type_of(term.parts[0]) == Type.MATRIX
        places += term.parts[1:] if follows_a_matrix else _points_of(term, vocabulary)
        places += term.parts[: 1 if term.op == "norm" else 2] if term.op in VECTOR_PLACES else ()
    return {name for each in places for name in _forced(each, vocabulary)}


def _points_of(term: Term, vocabulary: Vocabulary) -> Sequence[Term]:
    """The operands that a function of vectors or a convex set takes."""
    if isinstance(term, Call) or term.op == "value":
        head = term.parts[0]
        kind = vocabulary.unknowns.get(head.name) if isinstance(head, Name | Item) else None
        return () if kind in (None, Type.REAL_FUNCTION) else term.parts[1:]
    if term.op == "in":
        return term.parts[:1] if term.parts[1].free & vocabulary.sets else ()
    takes = OPERATIONS[term.op].takes if form_of(term) == Form.FUNCTIONAL or term.op == "bregman" else ()
    return [part for part, type in zip(term.parts, takes, strict=False) if type == Type.VECTOR]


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
