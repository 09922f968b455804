"""What names stand for: free variables and definitions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ..errors import IllTyped
from .operations import common_type
from .terms import ONE, Name, Term
from .traverse import substitute, untyped
from .types import Integers, SequenceType, Type, expect


@dataclass(frozen=True)
class Variable:
    """A free name. With a length it is a sequence, indexed from 1, and `type` is that of its terms."""

    name: str
    type: Type
    length: Term | None = None
    is_random: bool = False

    @cached_property
    def term(self) -> Name:
        span = None if self.length is None else Integers(ONE, untyped(self.length))
        return Name(self.name, self.type if span is None else SequenceType(self.type, span))

    @property
    def declaration(self) -> str:
        """As in a claim file, without the length."""
        return f"random {self.type}" if self.is_random else str(self.type)


class Axis(NamedTuple):
    """The index runs from 0 to size - 1."""

    index: Name
    size: int


@dataclass(frozen=True)
class Definition:
    """A sequence has one parameter, its index, and may have base cases and no rule.

    It may also have an axis, along which each of its terms is an array. Its rule and base cases may use that index.
    """

    name: str
    parameters: tuple[str, ...]
    rule: Term | None
    is_sequence: bool = False
    bases: Mapping[int, Term] = field(default_factory=dict)
    axis: Axis | None = None

    def __hash__(self) -> int:
        return hash((self.name, self.rule))

    @property
    def bodies(self) -> list[Term]:
        return [*self.bases.values(), *([] if self.rule is None else [self.rule])]

    @property
    def axis_names(self) -> tuple[str, ...]:
        return () if self.axis is None else (self.axis.index.name,)

    @property
    def is_function(self) -> bool:
        return bool(self.parameters) and not self.is_sequence

    @property
    def is_typed(self) -> bool:
        return self.is_function or all(each.is_typed for each in self.bodies)

    @cached_property
    def term(self) -> Name:
        """Its name, with the type of its bodies. A function's type depends on the call."""
        if not self.is_sequence:
            return Name(self.name, Type.UNKNOWN if self.is_function else self.bodies[0].type)
        try:
            return Name(self.name, SequenceType(common_type(*(expect(each, Type.VALUE) for each in self.bodies))))
        except IllTyped as error:
            if error.term is None:
                error.problem, error.term = "a sequence mixes vectors and numbers", self.bodies[-1]
            raise

    def at(self, *arguments: Term) -> Term:
        """The rule, with these in place of the parameters."""
        assert self.rule is not None
        return substitute(self.rule, dict(zip(self.parameters, arguments, strict=True)))

    def rewritten(self, change: Callable[[Term], Term], of_rule: Callable[[Term], Term] | None = None) -> Definition:
        rule = None if self.rule is None else (of_rule or change)(self.rule)
        return replace(self, rule=rule, bases={index: change(value) for index, value in self.bases.items()})

    @cached_property
    def free(self) -> frozenset[str]:
        in_rule = frozenset() if self.rule is None else self.rule.free.difference(self.parameters)
        return in_rule.union(*(base.free for base in self.bases.values())).difference(self.axis_names)

    def equations(self) -> list[tuple[Term, Term]]:
        """The left sides have no types."""
        name, parameters = Name(self.name), [Name(each) for each in self.parameters]
        cases = [(name[index], value) for index, value in sorted(self.bases.items())]
        if self.rule is None:
            return cases
        left = name[parameters[0]] if self.is_sequence else name(*parameters) if parameters else name
        return [*cases, (left, self.rule)]


def reachable(names: Iterable[str], definitions: Mapping[str, Definition]) -> set[str]:
    """The names, and all that their definitions mention."""
    found: set[str] = set()
    pending = list(names)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending.extend(definitions[name].free if name in definitions else ())
    return found
