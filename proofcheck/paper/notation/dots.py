"""A sum that is written with dots."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.linear import constant
from ...core.terms import Apply, Call, Name, Over, Term
from ...core.traverse import substitute
from .shapes import Shape
from .symbols import SymbolReader
from .trees import Tree


def with_sums(reader: SymbolReader, addends: Sequence[Tree], shape: Shape) -> Term:
    """a_1 + ... + a_n is a sum if the two ends differ only in one index, and its neighbours go on in steps of 1."""
    terms = [reader.read(each, shape) for each in addends]
    places = [at for at, each in enumerate(addends) if each.kind == "dots"]
    if len(places) != 1 or not 0 < (at := places[0]) < len(terms) - 1:
        return Apply("+", *terms)
    index, ends = reader.fresh("dots"), set[tuple[Term, Term]]()
    body = _generalised(terms[at - 1], terms[at + 1], index, ends, is_index=False)
    if body is None or len(ends) != 1:
        return Apply("+", *terms)
    ((low, high),) = ends
    is_whole = (
        low.type.is_whole and high.type.is_whole and (constant(high - low) or 1) > 0 and bool(high.free or not low.free)
    )
    for neighbour, end, step in ((terms[max(0, at - 2) : at - 1], low, -1), (terms[at + 2 : at + 3], high, 1)):
        for each in neighbour:
            own = set[tuple[Term, Term]]()
            if _generalised(substitute(body, {index.name: end}), each, index, own, is_index=False) is not None:
                is_whole &= all(constant(other - one) == step for one, other in own)
    if not is_whole:
        return Apply("+", *terms)
    parts = [*terms[: at - 1], Over("Sum", index.name, body, low, high), *terms[at + 2 :]]
    return parts[0] if len(parts) == 1 else Apply("+", *parts)


def _generalised(one: Term, other: Term, index: Name, ends: set[tuple[Term, Term]], is_index: bool) -> Term | None:
    if one == other:
        return one
    if is_index:
        ends.add((one, other))
        return index
    if type(one) is not type(other) or one.op != other.op or len(one.parts) != len(other.parts) or not one.parts:
        return None
    are_indices = [isinstance(one, Call) and each.type.is_whole for each in one.parts]
    parts = [
        _generalised(first, second, index, ends, is_index)
        for first, second, is_index in zip(one.parts, other.parts, are_indices, strict=True)
    ]
    return (
        None if any(each is None for each in parts) else one.with_parts(*(each for each in parts if each is not None))
    )
