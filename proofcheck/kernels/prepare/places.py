"""The ranges over which a table's further indices are filled: all that the statement can ask for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from ...core.definitions import Axis, Definition
from ...core.linear import from_linear_form, linear_form
from ...core.ops.piecewise import Max, Min
from ...core.terms import ONE, ZERO, Item, Name, Number, Over, Term
from ...core.types import Integers

_ROUNDS = 3  # through tables that use each other; a place beyond what these reach is undefined


def with_spans(
    tables: Mapping[str, Definition], terms: Iterable[Term], sizes: Set[str], widest: Integers
) -> dict[str, Definition]:
    """`widest` stands for the range of an index that is not linear in sizes and other indices."""
    found: dict[tuple[str, int], dict[Integers, None]] = defaultdict(dict)

    def ends(index: Term, ranges: Mapping[str, Integers]) -> Integers:
        low = high = ZERO
        for atom, weight in linear_form(index).items():
            own = ranges.get(atom.name) if isinstance(atom, Name) else None
            if own is None and not atom.free <= sizes:
                return widest
            least, most = (own or Integers(atom, atom))[:: 1 if weight > 0 else -1]
            low, high = low + Number(weight) * least, high + Number(weight) * most
        return Integers(*(from_linear_form(linear_form(each)) for each in (low, high)))

    def visit(term: Term, ranges: Mapping[str, Integers]) -> None:
        if term.free.isdisjoint(tables) or (key := (term, *(ranges.get(name) for name in sorted(term.free)))) in seen:
            return
        seen.add(key)
        if isinstance(term, Item) and term.name in tables:
            for k, place in enumerate(term.places):
                found[term.name, k][ends(place, ranges)] = None
        for k, part in enumerate(term.parts):
            is_body = isinstance(term, Over) and not k
            visit(
                part,
                {**ranges, term.index: Integers(ends(term.low, ranges).low, ends(term.high, ranges).high)}
                if is_body
                else ranges,
            )

    def spanned(table: Definition) -> Definition:
        axes = (Axis(each.index, each.span or _hull(found[table.name, k])) for k, each in enumerate(table.axes))
        return replace(table, axes=tuple(axes))

    seen: set[object] = set()
    for term in terms:
        visit(term, {})
    for table in [*tables.values()] * _ROUNDS:
        if all(each.span or found[table.name, k] for k, each in enumerate(table.axes)):
            for body in table.bodies:
                visit(body, {each.index.name: each.span for each in spanned(table).axes if each.span})
    return {name: spanned(each) for name, each in tables.items()}


def _hull(spans: Iterable[Integers]) -> Integers:
    lows, highs = (list(dict.fromkeys(each)) for each in zip(*(list(spans) or [Integers(ONE, ZERO)]), strict=True))
    return Integers(lows[0] if len(lows) == 1 else Min(*lows), highs[0] if len(highs) == 1 else Max(*highs))
