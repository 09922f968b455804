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
from ..core.terms import Apply, Item, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..syntax.conventions import COUNTERS, letter_of

_LONG_NAME = 4
_ALIKE = 0.8


def slips(statement: Statement, undeclared: Set[str] = frozenset()) -> list[str]:
    mentioned = reachable((name for each in statement.hypotheses for name in each.free), statement.definitions)
    loose = [name for name in statement.variables if name not in mentioned]
    known = [*statement.variables, *statement.definitions]
    warnings = []
    for name in loose:
        # Two loose names that resemble each other get one warning.
        others = [other for other in known if other not in loose[: loose.index(name) + 1]]
        if twin := next((other for other in others if _resembles(name, other)), None):
            warnings.append(f"no hypothesis mentions {name}, which resembles {twin}: are they meant to be one name?")
    bodies = [body for each in statement.definitions.values() for body in each.bodies]
    bases = {t.parts[0] for t in subterms(statement.goal, *bodies) if _is_exponential(t)}
    warnings += [
        f"{name} is a free variable here: Euler's number is exp(1)"
        for name in ("e", "E")
        if name in loose and Name(name) in bases
    ]
    limits = [part for t in subterms(statement.goal, *bodies) if isinstance(t, Over) for part in (t.low, t.high)]
    limits += [each.length for each in statement.variables.values() if each.length is not None]
    warnings += [
        f"{name} is a real, but only its integer values are checked, since it is a limit or a length: declare it as int"
        for name, variable in statement.variables.items()
        if variable.type == Type.REAL and any(offset(limit, name) is not None for limit in limits)
        if name not in {t.index for t in subterms(statement.goal, *bodies) if isinstance(t, Over)}
    ]
    return [*warnings, *_free_optima(statement, loose, undeclared), *_free_indices(statement)]


def _free_optima(statement: Statement, loose: Sequence[str], undeclared: Set[str]) -> Iterator[str]:
    for name in loose:
        stem, _, mark = name.rpartition("_")
        function = statement.variables.get(stem)
        if name in undeclared and mark in ("star", "min", "inf") and function and function.type == Type.FUNCTION:
            yield f"{name} is a free real here: for the least value of {stem}, define {name} = infimum({stem})"


def _free_indices(statement: Statement) -> Iterator[str]:
    """In a hypothesis, a[t] <= 1 is about one t. The writer may mean all."""
    shown = reachable(statement.goal.free, statement.definitions)
    lengths = {name for each in statement.variables.values() if each.length is not None for name in each.length.free}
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


def _is_exponential(term: object) -> bool:
    return isinstance(term, Apply) and term.op == "**" and bool(term.parts[1].free)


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
