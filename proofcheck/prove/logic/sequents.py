"""What a finished proof says."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ...core.definitions import Definition
from ...core.signatures import Kind
from ...core.statement import Statement
from ...core.terms import Term


@dataclass(frozen=True)
class Sequent:
    """Just what the rule core proved: the premises give the conclusion, for all values of these kinds."""

    premises: tuple[Term, ...]
    conclusion: Term
    kinds: Mapping[str, Kind]
    recurrences: Mapping[str, Definition]  # every other definition is written out
    moments: tuple[tuple[str, float], ...]  # a random name, and the order of a moment that was taken to exist


@dataclass(frozen=True)
class Proof:
    """The rule core's word that the statement is true. Only one with a sequent can be cited."""

    statement: Statement
    is_vacuous: bool = False
    sequent: Sequent | None = None
