"""Conditions that hold wherever a term is defined. They may be fewer than all, but never more."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...core.operations import OPERATIONS, binder_of
from ...core.ops.binders import QUANTIFIERS
from ...core.ops.internal import implies, is_integer
from ...core.terms import ONE, Apply, Bind, Item, Number, Over, Term
from ...core.traverse import operands
from ...core.types import Integers


@dataclass(frozen=True)
class Domain:
    spans: Mapping[str, tuple[Integers, ...]]
    firsts: Mapping[str, int]  # the index at which each recurrence starts
    written_out: Callable[[Item], Term | None]
    shape: Callable[[Term], tuple[Term, ...]] | None

    def of(self, term: Term, is_true: bool = False) -> Iterator[Term]:
        """Of a condition that `is_true`, all of an `and` or a ForAll has been evaluated."""
        match term:
            case Item() if (value := self.written_out(term)) is not None:
                yield from self.of(value, is_true)
            case Apply("and", parts) if is_true:
                for part in parts:
                    yield from self.of(part, True)
            case Apply("and" | "or", (first, *_)):
                yield from self.of(first)
            case Apply("if", (test, yes, no)):
                yield from self.of(test)
                yield from (implies([test], each) for each in self._inside(yes))
                yield from (implies([~test], each) for each in self._inside(no))
            case Bind(op, body, name):
                found = self._inside(body, is_true) if op == "Every" and is_true else ()
                yield from (each for each in found if name not in each.free)
            case Over():
                yield from self._of_binder(term, is_true)
            case _:
                for part in operands(term):
                    yield from self.of(part)
                yield from self._own(term)

    def about(self, binder: Bind) -> list[Term]:
        """What its body needs of the name that it binds."""
        return [each for each in dict.fromkeys(self._inside(binder.body)) if binder.bound in each.free]

    def _inside(self, term: Term, is_true: bool = False) -> Iterator[Term]:
        """Under a binder or a branch, index ranges are left out: they seldom help and are many."""
        found = replace(self, spans={}, firsts={}, shape=None).of(term, is_true)
        return (each for each in found if each.free and each.op != "integer")

    def _of_binder(self, term: Over, is_true: bool) -> Iterator[Term]:
        low, high = term.low, term.high
        for limit in (low, high):
            yield from (*self.of(limit), is_integer(limit))
        if binder_of(term).empty is None:
            yield low <= high
        if term.op not in QUANTIFIERS or (term.op == "ForAll" and is_true):
            for each in self._inside(term.body, term.op == "ForAll"):
                is_fixed = term.index not in each.free
                yield implies([low <= high], each) if is_fixed else Over("ForAll", term.index, each, low, high)

    def _own(self, term: Term) -> Iterator[Term]:
        if isinstance(term, Item):
            yield from _within(term.parts[1:], self.spans.get(term.name, ()))
            if term.name in self.firsts:
                yield term.index >= Number(self.firsts[term.name])
        elif term.op == "pick":
            yield from _within(term.parts[1:], self.spans.get(term.parts[0].name, ()))
        elif term.op == "at" and term.parts[0].type.is_array:
            yield from _within(
                term.parts[1:], [Integers(ONE, each) for each in self.shape(term.parts[0])] if self.shape else ()
            )
        elif term.op:
            yield from (each.condition for each in OPERATIONS[term.op].domain(*term.parts))


def _within(indices: Sequence[Term], spans: Sequence[Integers]) -> Iterator[Term]:
    yield from map(is_integer, indices)
    for index, (low, high) in zip(indices, spans, strict=False):
        yield from (index >= low, index <= high)
