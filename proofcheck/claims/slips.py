"""Warnings about likely typing slips, which give a true but useless counterexample."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence, Set
from difflib import SequenceMatcher
from fractions import Fraction

from ..core.definitions import reachable
from ..core.linear import offset
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Item, Name, Over, Term
from ..core.traverse import subterms, untyped
from ..core.types import Type
from ..syntax.conventions import COUNTERS, letter_of

_LONG_NAME = 4
_ALIKE = 0.8


def slips(statement: Statement, undeclared: Set[str] = frozenset()) -> list[str]:
    mentioned = reachable((name for each in statement.hypotheses for name in each.free), statement.definitions)
    loose = [name for name in statement.variables if name not in mentioned]
    terms = list(subterms(statement.goal, *(body for each in statement.definitions.values() for body in each.bodies)))
    bases = {untyped(each.parts[0]) for each in terms if each.op == "**" and each.parts[1].free}
    like_euler = [name for name in ("e", "E") if name in loose and Name(name) in bases]
    return [
        *_similar_names(statement, loose),
        *(f"{name} is a free variable here: Euler's number is exp(1)" for name in like_euler),
        *_real_limits(statement, terms),
        *_free_optima(statement, loose, undeclared),
        *_free_indices(statement),
    ]


def _similar_names(statement: Statement, loose: Sequence[str]) -> Iterator[str]:
    others = [*statement.variables, *statement.definitions]
    for name in loose:
        others = [each for each in others if each != name]  # so that two similar loose names get one warning
        if twin := next((other for other in others if _resembles(name, other)), None):
            yield f"no hypothesis mentions {name}, which resembles {twin}: are they meant to be one name?"


def _real_limits(statement: Statement, terms: Sequence[Term]) -> Iterator[str]:
    ranges = [each for each in terms if isinstance(each, Over)]
    indices, limits = {each.index for each in ranges}, [part for each in ranges for part in (each.low, each.high)]
    limits += [limit for each in statement.variables.values() for limit in each.limits]
    for name, variable in statement.variables.items():
        if variable.type == Type.REAL and name not in indices and any(offset(e, name) is not None for e in limits):
            reason = "since it is a limit or a length"
            yield f"{name} is a real, but only its integer values are checked, {reason}: declare it as int"


def _free_optima(statement: Statement, loose: Sequence[str], undeclared: Set[str]) -> Iterator[str]:
    for name in loose:
        stem, _, mark = name.rpartition("_")
        function = statement.variables.get(stem)
        if name in undeclared and mark in ("star", "min", "inf") and function and function.type == Type.FUNCTION:
            yield f"{name} is a free real here: for the least value of {stem}, define {name} = infimum({stem})"


def _free_indices(statement: Statement) -> Iterator[str]:
    """In a hypothesis, a[t] <= 1 is about one t. The writer may mean all."""
    shown = reachable(statement.goal.free, statement.definitions)
    lengths = {name for each in statement.variables.values() for limit in each.limits for name in limit.free}
    for hypothesis in statement.hypotheses:
        indices = {name for each in subterms(hypothesis) if isinstance(each, Item) for name in each.index.free}
        for name in sorted(indices & hypothesis.free & statement.variables.keys() - shown - lengths):
            yield f"{name} is free in {hypothesis}, so that is assumed for one {name} only: for all, write ForAll"


def fractional_counts(point: Point, undeclared: Set[str]) -> list[str]:
    """The undeclared names such as n and T to which it gives a value that is no integer."""
    counts = (name for name in point if name in undeclared and letter_of(name) in (*COUNTERS, "t"))
    return [name for name in counts if isinstance(value := point[name], Term) or _is_fractional(value)]


def _is_fractional(value: object) -> bool:
    return isinstance(value, Fraction) and value.denominator != 1


def _resembles(one: str, other: str) -> bool:
    one, other = _plain(one), _plain(other)
    if one == other:
        return True
    if min(len(one), len(other)) < _LONG_NAME or re.sub(r"\D", "", one) != re.sub(r"\D", "", other):
        return False
    return sorted(one) == sorted(other) or SequenceMatcher(None, one.lower(), other.lower()).ratio() >= _ALIKE


def _plain(name: str) -> str:
    """Without underscores, and with Greek letters spelled out."""
    letters = unicodedata.normalize("NFKC", name).replace("_", "")
    names = [unicodedata.name(letter, "") for letter in letters]
    return "".join(
        full.split()[-1].lower().replace("lamda", "lambda") if full.startswith("GREEK SMALL") else letter
        for letter, full in zip(letters, names, strict=True)
    )
