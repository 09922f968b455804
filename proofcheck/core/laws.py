"""The standard facts that a proof may use. Each stands beside the operation that it is about.

A law's premises must make it defined everywhere. A test sets the search on each, and finds it defined and unbroken.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from .terms import Name, Operand, Term, as_term
from .traverse import subterms
from .types import SequenceType, Type

# A citation gives values to these names, so they are part of the laws' interface.
x, y, z, r = (Name(each, Type.REAL) for each in "xyzr")
n, m, lo, hi, j, k = (Name(each, Type.INT) for each in ("n", "m", "lo", "hi", "j", "k"))
u, v, w = (Name(each, Type.VECTOR) for each in "uvw")
a, b, c = (Name(each, SequenceType(Type.REAL)) for each in "abc")
g, p = Name("g", SequenceType(Type.VECTOR)), Name("p", SequenceType(Type.BOOL))
h = Name("h", SequenceType(Type.REAL, indices=2))
A, B, C = (Name(each, Type.MATRIX) for each in "ABC")
F, N = Name("F", Type.FUNCTION), Name("N", Type.NORM)
f, phi, M = Name("F", Type.OBJECTIVE), Name("phi", Type.REAL_FUNCTION), Name("M", Type.MAP)
K = Name("K", Type.CONVEX_SET)
# Beside a mean, only these may be given random values, and a premise on them must hold at every outcome.
X, Y, U, V = Name("X", Type.REAL), Name("Y", Type.REAL), Name("U", Type.VECTOR), Name("V", Type.VECTOR)
G, Q, q = Name("G", Type.BOOL), Name("Q", Type.BOOL), Name("q", SequenceType(Type.BOOL))  # events
RANDOM_NAMES = frozenset("XYUVGQq")


class Occasion(Enum):
    ALWAYS = auto()  # for each atom of a normal form
    ON_DEMAND = auto()  # for the atoms of a goal that did not follow at once
    AS_WRITTEN = auto()  # for the terms of a goal or hypothesis before they are put in normal form


@dataclass(frozen=True)
class Trigger:
    """When the tactics use a law. The first pattern matches the term at hand, and the others match terms beside it.

    Different names match different terms. `values` are for the law's names that no pattern has.
    """

    occasion: Occasion
    patterns: tuple[Term, ...]
    values: Mapping[str, Term]


def always(*patterns: Term, **values: Operand) -> Trigger:
    return Trigger(Occasion.ALWAYS, patterns, {name: as_term(each) for name, each in values.items()})


def on_demand(*patterns: Term, **values: Operand) -> Trigger:
    return Trigger(Occasion.ON_DEMAND, patterns, always(**values).values)


def as_written(*patterns: Term, **values: Operand) -> Trigger:
    return Trigger(Occasion.AS_WRITTEN, patterns, always(**values).values)


@dataclass(frozen=True)
class Law:
    premises: tuple[Term, ...]
    conclusion: Term
    triggers: tuple[Trigger, ...]
    is_axiom: bool

    @cached_property
    def types(self) -> dict[str, Type]:
        """Of its free names."""
        free = self.conclusion.free.union(*(each.free for each in self.premises))
        names = (each for each in subterms(self.conclusion, *self.premises) if isinstance(each, Name))
        return {each.name: each.type for each in names if each.name in free}


LAWS: dict[str, Law] = {}


def axiom(name: str, premises: list[Term], conclusion: Term, *triggers: Trigger) -> None:
    LAWS[name] = Law(tuple(premises), conclusion, triggers, is_axiom=True)


def lemma(name: str, premises: list[Term], conclusion: Term, *triggers: Trigger) -> None:
    """A test proves it from the definitions, the axioms and the lemmas before it."""
    LAWS[name] = Law(tuple(premises), conclusion, triggers, is_axiom=False)
