"""Finding the laws whose patterns match a term, and the values that the match gives their names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from ..core.laws import LAWS, Occasion, Trigger
from ..core.terms import Name, Over, Term
from ..core.traverse import substitute
from .logic.rules import SLOT

MOST_PARTNERS = 5

Values = dict[str, Term]


def triggered(occasion: Occasion, term: Term, partners: Sequence[Term] = ()) -> Iterator[tuple[str, Values]]:
    for name, trigger in _triggers().get((occasion, term.op), ()):
        first, *others = trigger.patterns
        for matched in _matches([(first, [term]), *((each, partners) for each in others)], {}):
            given = {key: substitute(value, matched) for key, value in trigger.values.items()}
            yield name, {key: value for key, value in (matched | given).items() if key in LAWS[name].types}


def slotted(over: Over) -> Term:
    """The body, as a value for one of a law's sequences."""
    return substitute(over.body, {over.index: SLOT})


@cache
def _triggers() -> dict[tuple[Occasion, str], list[tuple[str, Trigger]]]:
    found: dict[tuple[Occasion, str], list[tuple[str, Trigger]]] = {}
    for name, law in LAWS.items():
        for trigger in law.triggers:
            found.setdefault((trigger.occasion, trigger.patterns[0].op), []).append((name, trigger))
    return found


def _matches(wanted: list[tuple[Term, Sequence[Term]]], values: Values) -> Iterator[Values]:
    """Each pattern with one of its candidates."""
    if not wanted:
        yield values
        return
    (pattern, candidates), *rest = wanted
    found = (more for each in candidates if _match(pattern, each, more := dict(values)))
    for more in islice(found, MOST_PARTNERS):
        yield from _matches(rest, more)


def _match(pattern: Term, term: Term, values: Values) -> bool:
    """Adds to the values."""
    if isinstance(pattern, Name):
        if pattern.name not in values and term.type.fits(pattern.type) and term not in values.values():
            values[pattern.name] = term
        return values.get(pattern.name) == term
    if not pattern.op or pattern.op != term.op or len(pattern.parts) != len(term.parts):
        return pattern == term
    if isinstance(term, Over):  # the pattern's body is a term of a sequence, and its limits are names
        values |= {pattern.body.name: slotted(term), pattern.low.name: term.low, pattern.high.name: term.high}
        return True
    return all(_match(*pair, values) for pair in zip(pattern.parts, term.parts, strict=True))
