"""Conditions that hold wherever a term is defined. They may be fewer than all, but never more."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...core.linear import constant
from ...core.operations import OPERATIONS, binder_of, unfold
from ...core.ops.binders import QUANTIFIERS
from ...core.ops.internal import implies, is_integer, surely
from ...core.ops.logic import Ne
from ...core.randomness import depends_on_law
from ...core.terms import ONE, ZERO, Apply, Bind, Item, Number, Over, Term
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
        return self.enough(binder.body, frozenset([binder.bound]))

    def enough(self, term: Term, names: frozenset[str]) -> list[Term]:
        """What it needs of these names. Unlike `of`, this may be more than it needs, and is never less."""
        return list(dict.fromkeys(self._needs(term, names, frozenset())))

    def _needs(self, term: Term, names: frozenset[str], later: frozenset[str]) -> Iterator[Term]:
        """What is needed of a name that is bound further in is asked for `later`, when that is given a value."""

        def of(part: Term, *guards: Term) -> Iterator[Term]:
            return (implies(guards, each) for each in self._needs(part, names, later))

        if names.isdisjoint(term.free):
            return
        match term:
            case Item() if (value := self.written_out(term)) is not None:
                yield from of(value)
                return
            case Apply("and" | "or" as op, parts):
                for k, part in enumerate(parts):
                    yield from of(part, *(each if op == "and" else ~each for each in parts[:k]))
            case Apply("if", (test, yes, no)):
                yield from (*of(test), *of(yes, test), *of(no, ~test))
            case Bind(_, body, name):
                yield from self._needs(body, names, later | {name})
                return
            case Over(_, body, index, low, high):
                yield from (*of(low), *of(high), *(Over("ForAll", index, each, low, high) for each in of(body)))
            case _:
                found = (each for part in operands(term) for each in of(part))
                yield from map(surely, found) if depends_on_law(term) else found
        for each in self._of_limits(term) if isinstance(term, Over) else (*self._own(term), *_of_a_power(term)):
            is_idle = each.op == "integer" and each.parts[0].type.is_whole
            if not is_idle and not names.isdisjoint(each.free) and later.isdisjoint(each.free):
                yield unfold(each) if each.op == "integer" else each

    def is_partial(self, value: Term) -> bool:
        """Whether it is a function that may have no value at some points. One with a gradient has one everywhere."""
        return isinstance(value, Bind) and len(value.parts) == 1 and bool(self.about(value))

    def _inside(self, term: Term, is_true: bool = False) -> Iterator[Term]:
        """Under a binder or a branch, index ranges are left out: they seldom help and are many."""
        found = replace(self, spans={}, firsts={}, shape=None).of(term, is_true)
        return (each for each in found if each.free and each.op != "integer")

    def _of_binder(self, term: Over, is_true: bool) -> Iterator[Term]:
        low, high = term.low, term.high
        yield from (*self.of(low), *self.of(high), *self._of_limits(term))
        if term.op not in QUANTIFIERS or (term.op == "ForAll" and is_true):
            for each in self._inside(term.body, term.op == "ForAll"):
                is_fixed = term.index not in each.free
                yield implies([low <= high], each) if is_fixed else Over("ForAll", term.index, each, low, high)

    def _of_limits(self, term: Over) -> Iterator[Term]:
        yield from map(is_integer, (term.low, term.high))
        if binder_of(term).empty is None:
            yield term.low <= term.high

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


def _of_a_power(term: Term) -> Iterator[Term]:
    """Enough for a power to be defined whose exponent is not a number."""
    if term.op == "**" and constant(term.parts[1]) is None:
        base, exponent = term.parts
        if exponent.type.is_whole:
            yield (exponent >= ZERO) | Ne(base, ZERO)
        else:
            yield (base > ZERO) | ((base >= ZERO) & (exponent >= ZERO))
