"""The sum that a_1 + ... + a_T stands for, where the terms that are written leave one pattern."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.linear import constant
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term, addends
from ...core.traverse import rewrite, substitute, subterms, unused_name
from .nodes import Node, refusal
from .ranges import shifted
from .reading import Reading


def with_dots_summed(reading: Reading, before: Sequence[Term], after: Sequence[Term], dots: Node) -> list[Term]:
    """The addends on both sides of the dots, with one sum in place of those that follow the pattern."""
    if (found := _summed(reading, before, after)) is None:
        hint = r"write a sum such as \sum_{t=1}^T a_t, and declare its sequences"
        raise refusal("dots leave the terms unsaid", hint, dots)
    return found


def _summed(reading: Reading, before: Sequence[Term], after: Sequence[Term]) -> list[Term] | None:
    taken = reading.vocabulary.names.union(reading.bound, *(each.free for each in (*before, *after)))
    index, ends = Name(unused_name("k", taken)), set[tuple[Term, Term]]()
    pattern = _common(before[-1], after[0], index, ends)
    if pattern is None or len(ends) != 1:
        return None
    (low, high), before, after = ends.pop(), list(before[:-1]), list(after[1:])
    sequences = {each.name for each in subterms(pattern) if isinstance(each, Item) and each.index == index}
    if not _runs_upward(reading, low, high, sequences):
        return None
    written = len(before)
    while before and _is_at(before[-1], pattern, index, _moved(low, -1)):
        low, before = _moved(low, -1), before[:-1]
    while after and _is_at(after[0], pattern, index, _moved(high, 1)):
        high, after = _moved(high, 1), after[1:]
    # A neighbour that breaks the pattern may show a longer step, or signs that alternate.
    if any(not sequences or each.free & sequences for each in (*before[-1:], *after[:1])):
        return None
    may_double = isinstance(high, Number) and high.value.numerator.bit_count() == 1  # as in 1 + 2 + ... + 64
    is_shown = bool(sequences) or written > may_double
    return [*before, Over("Sum", index.name, pattern, low, high), *after] if is_shown else None


def _common(first: Term, last: Term, index: Name, ends: set[tuple[Term, Term]]) -> Term | None:
    """The term with the index wherever the two differ. `ends` gathers what they have there."""
    if first == last:
        return first
    if last.op == "**" and last.parts[0] == first:
        first = first**ONE
    if _is_an_end(first) and _is_an_end(last):
        ends.add((first, last))
        return index
    are_alike = isinstance(first, Apply | Item) and (type(first), first.op) == (type(last), last.op)
    if not are_alike or len(first.parts) != len(last.parts):
        return None
    parts = [_common(*pair, index, ends) for pair in zip(first.parts, last.parts, strict=True)]
    found = [each for each in parts if each is not None]
    return first.with_parts(*found) if len(found) == len(parts) else None


def _is_an_end(term: Term) -> bool:
    """Such as 1, T or t + 1. Up to 2n, the step may be 2."""
    first, *rest = addends(term)
    offsets = [constant(each) for each in (rest if isinstance(first, Name) else (first, *rest))]
    return all(each is not None and each.denominator == 1 for each in offsets)


def _runs_upward(reading: Reading, low: Term, high: Term, sequences: set[str]) -> bool:
    if not high.free.isdisjoint(reading.vocabulary.sequences):
        return False
    if (count := constant(high - low)) is not None:
        return count > 0 and bool(sequences or not low.free)
    lengths = [reading.vocabulary.lengths.get(each, ZERO) for each in sequences]
    return not low.free or (bool(high.free) and any(high.free == each.free for each in lengths))


def _moved(end: Term, by: int) -> Term:
    first, *rest = addends(end)
    if not isinstance(first, Name):
        return shifted(ZERO, int(constant(end) or 0) + by)
    return shifted(first, sum(int(constant(each) or 0) for each in rest) + by)


def _is_at(term: Term, pattern: Term, index: Name, value: Term) -> bool:
    return _tidied(term) == _tidied(substitute(pattern, {index.name: value}))


def _tidied(term: Term) -> Term:
    """Nobody writes the x^0, x^1, 1^2 and 1/1 that start a series."""

    def rule(part: Term) -> Term | None:
        match part:
            case Apply("**" | "/", (base, Number(1))):
                return _tidied(base)
            case Apply("**", (_, Number(0)) | (Number(1), _)):
                return ONE
        return None

    return rewrite(term, rule)
