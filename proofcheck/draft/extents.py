"""The range of indices at which a claim uses each of its sequences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from ..core.definitions import Definition
from ..core.linear import constant, from_linear_form, linear_form
from ..core.terms import ONE, Apply, Call, Item, Name, Number, Over, Term
from ..core.traverse import rewrite, substitute

_DEFINITIONS_FOLLOWED = 5  # the longest chain of definitions that is followed


class Extent(NamedTuple):
    sequence: str
    low: Term
    high: Term


def extents_in(term: Term, ranges: Mapping[str, tuple[Term, Term]] = {}) -> Iterator[Extent]:
    if isinstance(term, Item):
        yield Extent(term.name, _end(term.index, ranges, is_high=False), _end(term.index, ranges, is_high=True))
    if isinstance(term, Over):
        ends = _end(term.low, ranges, is_high=False), _end(term.high, ranges, is_high=True)
        yield from extents_in(term.body, {**ranges, term.index: ends})
    for part in (term.low, term.high) if isinstance(term, Over) else term.parts:
        yield from extents_in(part, ranges)


def reach_of(terms: Iterable[Term], definitions: Mapping[str, Definition]) -> list[Extent]:
    """The extents in the terms, and in the definitions that they use."""
    reach = [extent for each in terms for extent in extents_in(each)]
    for _ in range(min(len(definitions), _DEFINITIONS_FOLLOWED)):
        for each in definitions.values():
            own = [extent for extent in reach if extent.sequence == each.name]
            if each.is_sequence and not own:
                continue
            low = Number(min(each.bases) + 1 if each.bases else least(extent.low for extent in own))
            ranges = dict.fromkeys(each.parameters, (low, greatest(e.high for e in own))) if each.is_sequence else {}
            found = (e for body in each.bodies for e in extents_in(body, ranges) if e.sequence != each.name)
            reach = list(dict.fromkeys([*reach, *found]))
    return reach


def _end(index: Term, ranges: Mapping[str, tuple[Term, Term]], is_high: bool) -> Term:
    form = linear_form(index)
    ends = {name: high if is_high == (form.get(Name(name), 1) > 0) else low for name, (low, high) in ranges.items()}
    return tidied(substitute(index, ends))


def tidied(term: Term) -> Term:
    form = linear_form(term)
    shift = form.pop(ONE, Fraction(0))
    if not form:
        return Number(shift)
    rest = from_linear_form(dict(sorted(form.items(), key=lambda each: each[1] < 0)))
    return rest + Number(shift) if shift > 0 else rest - Number(-shift) if shift else rest


def greatest(ends: Iterable[Term]) -> Term:
    kept: list[Term] = []
    for end in (part for e in ends for part in (e.parts if e.op == "Max" else [e])):
        if not any(_covers(each, end) for each in kept):
            kept = [*(each for each in kept if not _covers(end, each)), end]
    return ONE if not kept else kept[0] if len(kept) == 1 else Apply("Max", *kept)


def _covers(one: Term, other: Term) -> bool:
    """Whether one >= other, given that each name is 1 or more."""
    form = linear_form(one - other)
    return all(weight > 0 for atom, weight in form.items() if atom != ONE) and sum(form.values()) >= 0


def least(ends: Iterable[Term]) -> int:
    """The least of the ends and 1, with each name taken as 1."""
    values = (
        constant(rewrite(each, lambda part: ONE if isinstance(part, Name | Item | Call) else None)) for each in ends
    )
    return int(min([Fraction(1), *(each for each in values if each is not None)]))


def integers_in(term: Term) -> set[str]:
    """The free names in its indices and limits."""
    match term:
        case Item(_, index):
            own = index.free
        case Over():
            own = term.low.free | term.high.free
        case Apply("factorial" | "binomial", parts):
            own = parts[-1].free
        case Apply("==", (Apply("floor", (left,)), right)) if left == right:
            own = term.free
        case _:
            own = frozenset()
    return set(own).union(*map(integers_in, term.parts)) & term.free
