"""Help for the prover. A hint is never trusted: it is proved, or its hypotheses are, before it is used."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.definitions import Definition
from ..core.terms import Term


@dataclass(frozen=True, eq=False)
class Citation:
    """Of a claim or step by its id, or of one of the prover's laws, with values for some of its names."""

    id: str
    equations: tuple[Term, ...] = ()  # as they were written
    values: Mapping[str, Definition] = field(default_factory=dict)  # as a claim has read them
    claim: object = None  # if it was cited as a Python object, which the run may not otherwise include
    over: tuple[Term, ...] = ()  # an index and its limits, if it is cited once for each value of the index

    @property
    def free(self) -> frozenset[str]:
        index = frozenset().union(*(each.free for each in self.over[:1]))
        in_values = frozenset().union(*(each.free for each in self.values.values())) - index
        return in_values.union(*(each.free for each in self.over[1:]))

    def __str__(self) -> str:
        return f"'{self.id}'"


@dataclass(frozen=True)
class Folded:
    """Defined sequences that the prover is to take as they are, without writing them out."""

    names: frozenset[str]


Hint = Term | Citation | Folded
