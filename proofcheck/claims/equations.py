"""Definitions, gathered from their equations."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from ..core.definitions import Definition
from ..core.linear import constant, offset
from ..core.terms import Call, Item, Name, Term
from ..core.traverse import substitute
from ..errors import BadInput

_FORMS = "write name = ..., name(x, y) = ..., name[t] = ... or a base case such as name[0] = ..."


def gather(equations: Iterable[tuple[Term, Term]]) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    for left, right in equations:
        new = _definition(left, right)
        definitions[new.name] = _merged(definitions[new.name], new, left) if new.name in definitions else new
    return definitions


@lru_cache(maxsize=2**12)
def _definition(left: Term, right: Term) -> Definition:
    match left:
        case Name(name):
            return Definition(name, (), right)
        case Call(name, arguments):
            parameters = tuple(each.name for each in arguments if isinstance(each, Name))
            if parameters and len(set(parameters)) == len(arguments):
                return Definition(name, parameters, right)
        case Item(name, index) if not index.free and (at := constant(index)) is not None and at.denominator == 1:
            return Definition(name, (), None, is_sequence=True, bases={int(at): right})
        case Item(name, index) if len(index.free) == 1:
            (parameter,) = index.free
            if (shift := offset(index, parameter)) is not None:
                earlier = Name(parameter) - shift if shift > 0 else Name(parameter) + -shift
                rule = substitute(right, {parameter: earlier}) if shift else right
                return Definition(name, (parameter,), rule, is_sequence=True)
    raise BadInput("this cannot be the left side of a definition", _FORMS, term=left)


def _merged(old: Definition, new: Definition, left: Term) -> Definition:
    two_rules = old.rule is not None and new.rule is not None
    if two_rules or not (old.is_sequence and new.is_sequence) or old.bases.keys() & new.bases.keys():
        hint = "a sequence has one rule, and base cases at literal indices; use `a if p else b` for other cases"
        raise BadInput(f"{new.name} is defined twice", hint, term=left)
    return replace(new if old.rule is None else old, bases={**old.bases, **new.bases})
