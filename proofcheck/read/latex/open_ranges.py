"""The ends that \\sum_t and \\sum_{s<t} leave out, which the declared sequences supply, or else infinity."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...core.ops.vector_norms import oo
from ...core.terms import ONE, Item, Name, Number, Over, Term
from .nodes import Node, ambiguity, refusal
from .ranges import FORMS, Span, refuse_index_in_limit, shifted
from .reading import Factor, Reading


@dataclass(frozen=True)
class OpenSpan:
    index: str
    low: Term | None = None
    high: Term | None = None


def open_spans_under(reading: Reading, operator: Factor) -> list[OpenSpan]:
    """Empty unless the scripts are of the form t, or s,t, or s < t."""
    sub, vocabulary = operator.sub, reading.vocabulary
    if not sub or operator.sup or not (phrases := sub.phrases):
        return []
    names = [each.name for each in phrases]
    if all(names):
        are_indices = len(set(names)) == len(names) and vocabulary.names.intersection(names) <= vocabulary.integers
        return [OpenSpan(each) for each in names] if are_indices else []
    if len(phrases) != 1 or phrases[0].kind != "chain" or len(phrases[0].parts) != 3:
        return []
    left, sign, right = phrases[0].parts
    # If the name on the left has a meaning already, the index may be the one on the right.
    is_taken = left.name in vocabulary.names and (left.name not in vocabulary.integers or bool(right.letters))
    if not left.name or is_taken or left.name in reading.bound or sign.text not in ("<", "<=", ">", ">="):
        return []
    if not _may_be_whole(bound := reading.read(right)):
        return []
    limit = shifted(bound, {"<": -1, ">": 1}.get(sign.text, 0))
    return [OpenSpan(left.name, high=limit) if sign.text[0] == "<" else OpenSpan(left.name, low=limit)]


def _may_be_whole(limit: Term) -> bool:
    """Up to T/2, the writer means the floor, and a sum has no value for an odd T."""
    if isinstance(limit, Number):
        return limit.value.denominator == 1
    if limit.op in ("+", "neg", "*"):
        return all(map(_may_be_whole, limit.parts))
    return isinstance(limit, Name | Item) or limit.op in ("floor", "ceiling")


def closed(reading: Reading, span: OpenSpan, body: Term, place: Node, is_a_sum: bool) -> Span:
    lengths = reading.vocabulary.lengths
    items = [each for each in _items(body, span.index) if each.name not in reading.vocabulary.filtrations]
    is_finite = any(each.name in reading.vocabulary.declared for each in items)
    if is_a_sum and span.low is not None and span.index in body.free and not is_finite:
        return _without_end(reading, Span(span.index, span.low, oo), body, place)
    if not items or any(each.name not in lengths or each.index != Name(span.index) for each in items):
        raise refusal("this has no range of integers with both of its ends", FORMS, place)
    length, *others = dict.fromkeys(lengths[each.name] for each in items)
    # With x of length T + 1 and g of length T, a sum over t is often over the T rounds.
    others += [each for each in lengths.values() if each != length and each.free & length.free and length.parts]
    if span.high is None and others:
        raise ambiguity((f"a range up to {length}", f"one up to {others[0]}"), FORMS, place)
    if span.high is None and not length.free.isdisjoint(reading.bound):
        raise refusal(f"the length {length} has a name that is an index or an argument here", FORMS, place)
    given = frozenset().union(*(each.free for each in (span.low, span.high) if each is not None))
    if second := (given & body.free).difference(reading.bound, *(each.free for each in lengths.values())):
        raise ambiguity((f"a range of {span.index} alone", f"one of {min(second)} too"), FORMS, place)
    found = Span(span.index, ONE if span.low is None else span.low, length if span.high is None else span.high)
    refuse_index_in_limit(found, place)
    return found


def _without_end(reading: Reading, span: Span, body: Term, place: Node) -> Span:
    """Where the claim has a horizon, a sum over t > s may end there."""
    index, vocabulary = span.index, reading.vocabulary
    hint = rf"write \sum_{{{index}={span.low}}}^\infty, or give the last {index}"
    names_one = "T" not in span.low.free and ("T" in vocabulary.names or re.search(r"\bT\b", reading.formula))
    has_horizon = names_one or (vocabulary.sequences & vocabulary.declared) - vocabulary.filtrations
    if has_horizon or not span.low.free.isdisjoint(reading.bound):
        raise ambiguity(("an infinite series", "a sum up to the horizon"), hint, place)
    if second := span.low.free & body.free:
        raise ambiguity((f"a range of {index} alone", f"one of {min(second)} too"), hint, place)
    return span


def check_series(reading: Reading, span: Span, op: str, body: Term, place: Node) -> None:
    if op != "Sum":
        raise refusal("only a sum can run over integers to infinity", "give the last index a name", place)
    for each in (each for each in _items(body, span.index) if each.name in reading.vocabulary.lengths):
        hint = f"end the sum at {reading.vocabulary.lengths[each.name]}, or define the sequence"
        raise refusal(f"{each.name} has a last term, and this sum runs to infinity", hint, place)


def _items(term: Term, index: str) -> Iterator[Item]:
    """The terms of sequences whose place depends on the index."""
    if isinstance(term, Item) and index in term.index.free:
        yield term
    elif index in term.free:
        is_hidden = isinstance(term, Over) and term.index == index
        for each in term.parts[is_hidden:]:
            yield from _items(each, index)
