"""Declarations such as "random vector(d)[0..T, M]"."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..claims.builders import declared
from ..core.terms import ONE, Declared, Name, Term
from ..core.traverse import substitute
from ..core.types import Sizes, Type
from ..errors import BadInput, Place, nearest
from .formula import Parser
from .unknown_functions import function_type

_TYPES = {
    str(each): each for each in (Type.REAL, Type.INT, Type.VECTOR, Type.MATRIX, Type.FUNCTION, Type.NORM, Type.SUBSET)
}
_TYPES |= {str(each): each for each in (Type.CONVEX_FUNCTION, Type.REAL_FUNCTION, Type.MAP, Type.CONVEX_SET)}
_TYPES |= {"symmetric": Type.MATRIX, "filtration": Type.FILTRATION}
_KINDS = (*_TYPES, *(f"random {each}" for each in ("real", "int", "vector", "matrix", "symmetric")))
_DECLARATION = re.compile(r"(?P<kind>[a-z ]*?) ?(?:\((?P<shape>[^\[]*)\))? ?(?:\[(?P<spans>.*)\])?")
_SHAPES = {
    "matrix": "matrix(m, n)",
    "symmetric": "symmetric(d)",
    "subset": "subset(n)",
    "real": "real[T]",
    "int": "int[T]",
    "real function": "real function",
    "filtration": "filtration",
}


class _Declaration(NamedTuple):
    kind: str
    type: Type
    shape: list[Term]
    spans: list[list[Term]]


def read_declarations(declare: Mapping[str, str], places: dict[Term, Place]) -> dict[str, Declared]:
    read: dict[str, _Declaration] = {}
    for spelling, declaration in declare.items():
        name = Parser(spelling).term()
        if not isinstance(name, Name):
            raise BadInput(f"{spelling!r} cannot be declared", 'declare a plain name, as in g = "vector[T]"')
        read[name.name] = _read(name.name, " ".join(declaration.split()), places)

    def typed(name: str, within: frozenset[str]) -> Declared:
        def limit(term: Term) -> Term:
            if name in within:
                raise BadInput(f"the length of {name} depends on {name}", "give it a name of its own", term=term)
            return substitute(term, {each: typed(each, within | {name}) for each in term.free & read.keys()})

        kind, type, shape, spans = read[name]
        sizes = Sizes(tuple(map(limit, shape)), kind.endswith("symmetric"))
        is_random = kind.startswith("random") or type is Type.FILTRATION
        return declared(name, type, [(limit(low), limit(high)) for low, high in spans], is_random, sizes)

    return {name: typed(name, frozenset()) for name in read}


def _read(name: str, text: str, places: dict[Term, Place]) -> _Declaration:
    if signature := function_type(text):
        return _Declaration(text, signature, [], [])
    if (match := _DECLARATION.fullmatch(text)) is None or match["kind"] not in _KINDS:
        guess = nearest(re.split(r"[(\[]", text)[0], _KINDS)
        hint = f'the nearest is "{guess}"; write real, int, vector, matrix or function, or the like of random real[T]'
        if re.match("random .*(function|map)", text):
            hint = 'no function is random; declare a family as "function[n]", and its index as "random int"'
        raise BadInput(f"unknown type {text!r} for {name}", hint)
    word = match["kind"].removeprefix("random ")
    type, shape = _TYPES[word], [Parser(each, places).term() for each in _listed(match["shape"])]
    if (shape or type is Type.SUBSET) and len(shape) != (1 if word == "symmetric" else type.rank):
        raise BadInput(
            f"{text!r} has the wrong number of sizes for {name}", f'write "{_SHAPES.get(word, f"{word}(d)")}"'
        )
    if type is Type.FILTRATION and match["spans"] is not None:
        raise BadInput(f"the filtration {name} has a field at every integer", 'write "filtration", with no length')
    spans = [[Parser(end, places).term() for end in each.split("..", 1)] for each in _listed(match["spans"])]
    return _Declaration(
        match["kind"], type, shape * 2 if word == "symmetric" else shape, [[ONE, *each][-2:] for each in spans]
    )


def _listed(text: str | None) -> list[str]:
    """Cut at the commas outside brackets. That of 1,000 is part of its number."""
    if text is None:
        return []
    parts, depth = [""], 0
    for at, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth and not re.match(r"\d,\d{3}\b", text[max(0, at - 1) :]):
            parts.append("")
        else:
            parts[-1] += character
    return parts
