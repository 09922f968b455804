"""Conditions that hold wherever a term is defined. They may be fewer than all, but never more."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from ...core.signatures import QUANTIFIERS
from ...core.terms import ONE, ZERO, Apply, Item, Number, Over, Term
from ...core.traverse import constant, operands


def conditions(
    term: Term,
    lengths: Mapping[str, Term],
    firsts: Mapping[str, int],
    is_true: bool,
    written_out: Callable[[Item], Term | None],
) -> Iterator[Term]:
    """Of a condition that `is_true`, all of an `and` or a ForAll has been read. integer(x) marks an index or limit."""

    def of(part: Term, is_true: bool = False) -> Iterator[Term]:
        return conditions(part, lengths, firsts, is_true, written_out)

    def inner(part: Term, is_true: bool = False) -> Iterator[Term]:
        """Under a binder or a branch, index ranges are left out: they seldom help and are many."""
        found = conditions(part, {}, {}, is_true, written_out)
        return (each for each in found if each.free and not (isinstance(each, Apply) and each.op == "integer"))

    match term:
        case Item() if (value := written_out(term)) is not None:
            yield from of(value, is_true)
        case Apply("and", parts) if is_true:
            for part in parts:
                yield from of(part, True)
        case Apply("and" | "or", (first, *_)):
            yield from of(first)
        case Apply("if", (test, yes, no)):
            yield from of(test)
            yield from (Apply("implies", test, each) for each in inner(yes))
            yield from (Apply("implies", ~test, each) for each in inner(no))
        case Over(op, body, index, low, high):
            for limit in (low, high):
                yield from (*of(limit), Apply("integer", limit))
            if op in ("MaxOver", "MinOver"):
                yield low <= high
            if op not in QUANTIFIERS or (op == "ForAll" and is_true):
                for each in inner(body, op == "ForAll"):
                    is_fixed = index not in each.free
                    yield Apply("implies", low <= high, each) if is_fixed else Over("ForAll", index, each, low, high)
        case _:
            for part in operands(term):
                yield from of(part)
            yield from _own(term, lengths, firsts)


def _own(term: Term, lengths: Mapping[str, Term], firsts: Mapping[str, int]) -> Iterator[Term]:
    match term:
        case Item(name, index):
            yield Apply("integer", index)
            if name in lengths:
                yield from (index >= ONE, index <= lengths[name])
            if name in firsts:
                yield index >= Number(firsts[name])
        case Apply("/", (_, divisor)):
            yield Apply("!=", divisor, ZERO)
        case Apply("sqrt" | "factorial", (x,)) | Apply("clip", (_, x)):
            yield x >= ZERO
        case Apply("infimum", (function,)):
            yield Apply("bounded_below", function)
        case Apply("log", (x,)):
            yield x > ZERO
        case Apply("**", (base, exponent)) if (power := constant(exponent)) is not None:
            if power < 0:
                yield Apply("!=", base, ZERO)
            if power.denominator != 1:
                yield base >= ZERO
