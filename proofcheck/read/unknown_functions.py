"""Claims about functions of which nothing is known but their types. They are judged as a paper's steps are."""

from __future__ import annotations

import re
from collections.abc import Mapping, Set
from dataclasses import replace

from ..claims.claim import Step
from ..claims.premises import Deduction, Premise
from ..core.terms import Term
from ..core.types import FunctionType, Type
from ..errors import BadInput
from ..syntax.conventions import is_parameter

_SIGNATURE = re.compile(r"(?:random )?\(((?:(?:real|vector), ?)*(?:real|vector))\) ?-> ?(real|vector)")
_TYPES = {"real": Type.REAL, "vector": Type.VECTOR}


def function_type(declaration: str) -> FunctionType | None:
    if not (found := _SIGNATURE.fullmatch(declaration)):
        return None
    return FunctionType(tuple(_TYPES[each.strip()] for each in found[1].split(",")), _TYPES[found[2]])


def with_deduction(step: Step, functions: Set[str], opaque: Mapping[str, str], is_confirmed: bool) -> Step:
    statement = step.statement
    names = statement.variables
    if names.keys().isdisjoint({*functions, *opaque}):
        return step
    if (
        statement.definitions
        or statement.randomness.structures
        or statement.randomness.properties
        or any(each.length is not None for each in names.values())
    ):
        problem = "a claim with a type such as (real) -> real has no definitions, sequences, laws or named properties"
        raise BadInput(problem, "state them as hypotheses on such functions")
    deduction = Deduction(
        statement.goal,
        tuple(Premise(str(each), each, is_stated=True) for each in statement.hypotheses),
        opaque={name: text for name, text in opaque.items() if name in names},
        parameters=frozenset(filter(is_parameter, names)),
        fixed=frozenset(name for name, each in names.items() if not each.is_random),
        hints=tuple(each for each in step.hints if isinstance(each, Term)),
        is_confirmed=is_confirmed,
    )
    return replace(step, deduction=deduction)
