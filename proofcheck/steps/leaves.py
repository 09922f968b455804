"""The names and calls of which a step is made, and which of them are parameters."""

from __future__ import annotations

from functools import lru_cache

from ..claims.premises import Deduction
from ..core.terms import Call, Item, Name, Over, Term, addends
from ..core.traverse import operands
from ..core.types import Type

_MOST_REMEMBERED = 4096  # terms, most of which the edits of a goal share


@lru_cache(_MOST_REMEMBERED)
def leaves_of(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Name | Call | Item):
        return () if term.type is Type.NORM else (term,)
    parts = term.parts[:1] if isinstance(term, Over) else operands(term)
    return tuple(leaf for part in parts for leaf in leaves_of(part))


def is_parameter(deduction: Deduction, leaf: Term) -> bool:
    return leaf.type.is_whole or (
        isinstance(leaf, Name | Call) and leaf.name in deduction.parameters and leaf.type.is_number
    )


def shared_addends(relation: Term) -> set[Term]:
    return set(addends(relation.parts[0])) & set(addends(relation.parts[1]))
