"""Subscripts that are coordinates, several indices, or the size of an identity matrix."""

from __future__ import annotations

import re
from dataclasses import replace

from ...core.terms import Apply, Item, Name, Number, Term
from ...core.types import Type
from ...syntax.conventions import TIMES
from .nodes import NAMES, Node, ambiguity, has_kind
from .reading import Factor, Reading
from .vocabulary import IDENTITY

_COORDINATES = frozenset("ijl")


def subscripted(reading: Reading, factor: Factor, stem: str, sub: Node) -> Term | None:
    """None if the subscript is a label, or the one index of a sequence."""
    vocabulary, name = reading.vocabulary, Name(stem)
    if stem == IDENTITY and stem not in vocabulary.names:
        return None if (size := size_in(reading, sub)) is None else Apply("eye", size)
    own, type = vocabulary.indices_of(stem), vocabulary.type_of(name)
    labels = (f"{stem}_{each.spelling}" for each in sub.phrases)
    if stem in reading.bound or any(vocabulary.spelling(each) in vocabulary.sequences for each in labels):
        return None
    if own > 1 and (indices := indices_in(reading, sub, own)):
        return Item(name, *indices)
    if type not in (Type.VECTOR, Type.MATRIX) or not _are_indices(reading, sub, stem):
        return None
    if (indices := indices_in(reading, sub, own + type.rank)) is None or any(
        each == Number(0) for each in indices[own:]
    ):
        return None
    if type == Type.MATRIX and (sup := factor.sup) and (sup.start < sub.start or not sup.spelling.isdigit()):
        readings = "an entry of a power or a transpose", "a power of an entry"
        raise ambiguity(readings, "write [A^p]_{ij} or (A_{ij})^p", factor.node)
    is_last_a_time = own and not indices[-1].free.isdisjoint(TIMES)
    if is_last_a_time or (own and indices[0].free & _COORDINATES and not indices[-1].free <= _COORDINATES):
        readings = "that the last index is the coordinate", "that the first is"
        raise ambiguity(readings, f"write [{stem}_t]_i", factor.node)
    return (Item(name, *indices[:own]) if own else name)[tuple(indices[own:])]


def _are_indices(reading: Reading, sub: Node, stem: str) -> bool:
    """Beside a vector with no size, x_1 is a name of its own."""
    vocabulary = reading.vocabulary
    is_sized = bool(vocabulary.sizes.get(stem)) or stem in vocabulary.matrices
    if stem in vocabulary.sequences:
        return len(sub.phrases) > 1 and (is_sized or all(each.letters for each in sub.phrases))
    letters = {*reading.bound, *vocabulary.integers, *(_COORDINATES if is_sized else ())}
    return (
        (sub.letters <= letters or (sub.spelling == "ii" and "i" in letters))
        if sub.letters
        else is_sized and sub.spelling.replace(",", "").isdigit()
    )


def indices_in(reading: Reading, script: Node, count: int) -> list[Term] | None:
    """As in t,i or ij, if there are so many."""
    parts, text = script.phrases, script.spelling
    if count == 2 and len(parts) == 1 and re.fullmatch("[1-9]{2}", text):
        return [Number(int(each)) for each in text]
    if count == 2 and text == "ii":  # which elsewhere is a numeral
        return [Name("i")] * 2
    if len(parts) == 1 and count > 1 and parts[0].kind == "terms" and len(parts[0].parts) == count:
        atoms = [each.atom for each in parts[0].parts]
        if all(each and each.kind in NAMES for each in atoms):
            parts = [replace(parts[0], parts=(each,)) for each in parts[0].parts]
    is_listed = len(parts) == count and not has_kind(script.walk(), "COLON", "RELATION", "MARK")
    return list(map(reading.read, parts)) if is_listed else None


def entry_of(reading: Reading, array: Term, script: Node) -> Term | None:
    type = reading.vocabulary.type_of(array)
    indices = indices_in(reading, script, type.rank) if type.is_array else None
    return None if indices is None else array[tuple(indices)]


def size_in(reading: Reading, script: Node) -> Term | None:
    """The d of I_d, where arrays are declared."""
    vocabulary = reading.vocabulary
    sizes = {name for shape in vocabulary.sizes.values() for size in shape for name in size.free}
    is_size = (
        script.letters <= sizes if script.letters else script.spelling.isdigit() and any(vocabulary.sizes.values())
    )
    is_size = is_size or any((each.kind, each.text) == ("OPERATOR", "dim") for each in script.walk())
    return reading.read(script) if is_size and len(script.phrases) == 1 and script.phrases[0].kind == "terms" else None
