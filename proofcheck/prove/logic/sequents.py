"""What a finished proof says."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ...core.definitions import Definition
from ...core.statement import Statement
from ...core.terms import Term
from ...core.types import Type
from .sealed import Sealed


@dataclass(frozen=True)
class Sequent:
    """Just what the rules proved: the premises give the conclusion, for all values of these types."""

    premises: tuple[Term, ...]
    conclusion: Term
    types: Mapping[str, Type]
    recurrences: Mapping[str, Definition]  # every other definition is written out
    shapes: Mapping[str, tuple[Term, ...]]  # if the statement names its sizes
    symmetric: frozenset[str]
    moments: tuple[tuple[str, float], ...]  # a random name, and the order of a moment that was taken to exist
    has_fields: bool  # its law was then a tree, which keeps no independence of names
    space: Term | None  # the size of its bound vectors, if it has some and names its sizes


@dataclass(frozen=True, init=False)
class Proof(Sealed):
    """The rules' word that the statement is true. Only one with a sequent can be cited."""

    statement: Statement
    is_vacuous: bool
    sequent: Sequent | None
