"""What names stand for: free variables and definitions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ..errors import IllTyped
from .linear import shifted
from .operations import common_type
from .terms import ONE, Item, Name, Term
from .traverse import substitute, untyped
from .types import Integers, SequenceType, Type, expect


@dataclass(frozen=True)
class Variable:
    """A free name. With a span for each index it is a sequence, and `type` and `shape` are those of its terms."""

    name: str
    type: Type
    spans: tuple[Integers, ...] = ()
    is_random: bool = False
    shape: tuple[Term, ...] = ()  # empty in a statement whose vectors all have one dimension, which it never names
    is_symmetric: bool = False

    @cached_property
    def term(self) -> Name:
        spans = tuple(Integers(*map(untyped, each)) for each in self.spans)
        return Name(self.name, SequenceType(self.type, spans, len(spans)) if spans else self.type)

    @cached_property
    def length(self) -> Term | None:
        """How many values its first index takes."""
        return count_of(self.spans[0]) if self.spans else None

    @property
    def is_plain_sequence(self) -> bool:
        """With one index, from 1."""
        return len(self.spans) == 1 and self.spans[0].low == ONE

    @property
    def axes(self) -> tuple[Integers, ...]:
        """The ranges of its indices, and then those of its coordinates."""
        return (*self.spans, *(Integers(ONE, size) for size in self.shape))

    @property
    def limits(self) -> list[Term]:
        return [*(end for span in self.spans for end in span), *self.shape]

    def rewritten(self, change: Callable[[Term], Term]) -> Variable:
        spans = tuple(Integers(*map(change, each)) for each in self.spans)
        return replace(self, spans=spans, shape=tuple(map(change, self.shape)))

    @property
    def declaration(self) -> str:
        """As in a claim file, without the sizes and the spans."""
        kind = "symmetric" if self.is_symmetric else str(self.type)
        return f"random {kind}" if self.is_random and self.type is not Type.FILTRATION else kind


def count_of(span: Integers) -> Term:
    count: Term = span.high if span.low == ONE else shifted(span.high - span.low, 1)
    return count


class Axis(NamedTuple):
    """A further index of a defined sequence. With no span, it runs over all integers."""

    index: Name
    span: Integers | None = None


@dataclass(frozen=True)
class Definition:
    """A sequence has one parameter, the index along which it runs, and may have base cases and no rule.

    Its other indices are its axes, which its rule and its base cases may use. `along` of them come first.
    """

    name: str
    parameters: tuple[str, ...]
    rule: Term | None
    is_sequence: bool = False
    bases: Mapping[int, Term] = field(default_factory=dict)
    axes: tuple[Axis, ...] = ()
    along: int = 0

    def __hash__(self) -> int:
        return hash((self.name, self.rule))

    @property
    def bodies(self) -> list[Term]:
        return [*self.bases.values(), *([] if self.rule is None else [self.rule])]

    @property
    def axis_names(self) -> tuple[str, ...]:
        return tuple(each.index.name for each in self.axes)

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
            return self.named(common_type(*(expect(each, Type.VALUE) for each in self.bodies)))
        except IllTyped as error:
            if error.term is None:
                error.problem, error.term = "a sequence mixes vectors and numbers", self.bodies[-1]
            raise

    def named(self, type: Type) -> Name:
        """Its name, if this is its type or that of its terms."""
        return Name(self.name, SequenceType(type, (), 1 + len(self.axes), self.along) if self.is_sequence else type)

    def at(self, *arguments: Term) -> Term:
        """The rule, with these in place of the parameters and the axes."""
        assert self.rule is not None
        return substitute(self.rule, dict(zip(self.parameters + self.axis_names, arguments, strict=True)))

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
        places = list(map(Name, self.axis_names))

        def item(index: Term | int) -> Term:
            return Item(name, *places[: self.along], index, *places[self.along :])

        cases = [(item(index), value) for index, value in sorted(self.bases.items())]
        if self.rule is None:
            return cases
        left = item(parameters[0]) if self.is_sequence else name(*parameters) if parameters else name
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
