"""The names that a Python lemma is written with."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core.terms import ONE, Declared, Name, Operand, Term, as_term
from ..core.types import Integers, SequenceType, Type
from ..errors import BadInput


def _made(spellings: str, make: Callable[[str], Name]) -> Any:
    words = spellings.replace(",", " ").split()
    if not words or not all(word.isidentifier() for word in words):
        raise BadInput(f"{spellings!r} is not a list of names", 'write them with spaces between, as in "x beta_1"')
    made = tuple(map(make, words))
    return made if len(made) > 1 else made[0]


def declared(name: str, type: Type, length: Operand | None = None, random: bool = False) -> Declared:
    type = type if length is None else SequenceType(type, Integers(ONE, as_term(length)))
    return Declared(name, type, "random") if random else Declared(name, type)


def length_of(name: Name) -> Term | None:
    return name.type.range.high if isinstance(name.type, SequenceType) and name.type.range else None


def _declared(spellings: str, type: Type, length: Operand | None, random: bool) -> Any:
    return _made(spellings, lambda name: declared(name, type, length, random))


def reals(spellings: str, *, length: Operand | None = None, random: bool = False) -> Any:
    """One name, or a tuple of them. With a length, each is a sequence indexed from 1."""
    return _declared(spellings, Type.REAL, length, random)


def integers(spellings: str, *, length: Operand | None = None, random: bool = False) -> Any:
    """Like `reals`."""
    return _declared(spellings, Type.INT, length, random)


def vectors(spellings: str, *, length: Operand | None = None, random: bool = False) -> Any:
    """Like `reals`. All vectors of a claim share one dimension, which may be any d >= 1."""
    return _declared(spellings, Type.VECTOR, length, random)


def functions(spellings: str) -> Any:
    """Unknown differentiable functions from vectors to reals."""
    return _declared(spellings, Type.FUNCTION, None, False)


def defined(spellings: str) -> Any:
    """Names that get their meaning from a claim's `define`."""
    return _made(spellings, Name)
