"""The names that a Python lemma is written with."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core.terms import ONE, Declared, Name, Operand, Term, as_term
from ..core.types import Integers, SequenceType, Sizes, Type
from ..errors import BadInput


def _made(spellings: str, make: Callable[[str], Name]) -> Any:
    words = spellings.replace(",", " ").split()
    if not words or not all(word.isidentifier() for word in words):
        raise BadInput(f"{spellings!r} is not a list of names", 'write them with spaces between, as in "x beta_1"')
    made = tuple(map(make, words))
    return made if len(made) > 1 else made[0]


Length = Operand | tuple[Operand, Operand] | list[Operand | tuple[Operand, Operand]]


def declared(
    name: str, type: Type, length: Length | None = None, random: bool = False, sizes: Sizes | None = None
) -> Declared:
    ends = [] if length is None else length if isinstance(length, list) else [length]
    spans = tuple(Integers(*map(as_term, each if isinstance(each, tuple) else (ONE, each))) for each in ends)
    labels = [*(["random"] if random else []), *([sizes] if sizes and sizes != Sizes() else [])]
    return Declared(name, SequenceType(type, spans, len(spans)) if spans else type, *labels)


def length_of(name: Name) -> Term | None:
    """Of a sequence with one index, from 1."""
    spans = name.type.spans if isinstance(name.type, SequenceType) else ()
    return spans[0].high if len(spans) == 1 and spans[0].low == ONE else None


def _declared(
    spellings: str, type: Type, length: Length | None, random: bool, *shape: Operand | None, is_symmetric: bool = False
) -> Any:
    sizes = Sizes(tuple(as_term(each) for each in shape if each is not None), is_symmetric)
    return _made(spellings, lambda name: declared(name, type, length, random, sizes))


def reals(spellings: str, *, length: Length | None = None, random: bool = False) -> Any:
    """One name, or a tuple of them. With a length, each is a sequence indexed from 1.

    A pair such as (0, T) gives the first and the last index, and a list such as [(0, T), M] gives several indices.
    """
    return _declared(spellings, Type.REAL, length, random)


def integers(spellings: str, *, length: Length | None = None, random: bool = False) -> Any:
    """Like `reals`."""
    return _declared(spellings, Type.INT, length, random)


def vectors(spellings: str, *, length: Length | None = None, random: bool = False, size: Operand | None = None) -> Any:
    """Like `reals`. Those with no size share one dimension, which may be any d >= 1."""
    return _declared(spellings, Type.VECTOR, length, random, size)


def matrices(
    spellings: str,
    *,
    length: Length | None = None,
    random: bool = False,
    size: Operand | tuple[Operand, Operand] | None = None,
    symmetric: bool = False,
) -> Any:
    """Like `vectors`. The size is a pair for rows and columns, or one number for a square."""
    if symmetric and isinstance(size, tuple):
        raise BadInput("a symmetric matrix is square", "give it one size")
    shape = size if isinstance(size, tuple) else (size, size)
    return _declared(spellings, Type.MATRIX, length, random, *shape, is_symmetric=symmetric)


def subsets(spellings: str, *, size: Operand) -> Any:
    """Any subsets of the integers from 1 to the size."""
    return _declared(spellings, Type.SUBSET, None, False, size)


def norms(spellings: str, *, size: Operand | None = None) -> Any:
    """Any norms on vectors. N(v) is the norm of v, and dual(N, v) its dual norm."""
    return _declared(spellings, Type.NORM, None, False, size)


def functions(spellings: str, *, length: Length | None = None, size: Operand | None = None) -> Any:
    """Unknown differentiable functions from vectors to reals. With a length, each is a family, used as f[t](x)."""
    return _declared(spellings, Type.FUNCTION, length, False, size)


def convex_functions(spellings: str, *, length: Length | None = None, size: Operand | None = None) -> Any:
    """Like `functions`. They are finite and convex, and perhaps not differentiable."""
    return _declared(spellings, Type.CONVEX_FUNCTION, length, False, size)


def real_functions(spellings: str, *, length: Length | None = None) -> Any:
    """Any functions from reals to reals."""
    return _declared(spellings, Type.REAL_FUNCTION, length, False)


def maps(spellings: str, *, length: Length | None = None, size: Operand | None = None) -> Any:
    """Any functions from vectors to vectors."""
    return _declared(spellings, Type.MAP, length, False, size)


def convex_sets(spellings: str, *, length: Length | None = None, size: Operand | None = None) -> Any:
    """Any closed convex sets of vectors that are not empty. Contains(K, x) says that x is a member."""
    return _declared(spellings, Type.CONVEX_SET, length, False, size)


def filtrations(spellings: str) -> Any:
    """Any increasing sequences of σ-fields. H[t] is the field at the integer t."""
    return _declared(spellings, Type.FILTRATION, None, True)


def defined(spellings: str) -> Any:
    """Names that get their meaning from a claim's `define`."""
    return _made(spellings, Name)
