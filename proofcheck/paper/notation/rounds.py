"""The round that a symbol or a conditional mean belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from ...read.latex.nodes import NAMES
from .atoms import BRACKETS, Atom, Row, rows_in, spelled, split, walk

ROUND_LETTERS = frozenset("knrst")


class Time(NamedTuple):
    letter: str
    offset: int


@dataclass(frozen=True)
class MeanForm:
    """E_t and E_{t-1} have one text. The time is that of the first round in it."""

    text: str
    time: Time | None


def time_in(script: Row) -> Time | None:
    """Of t, t + 1 or (t)."""
    text = spelled(script[0].inside if len(script) == 1 and script[0].bracket == "(" and script[0].is_bare else script)
    found = re.fullmatch(r"([a-z])(?: ([-+]) (\d{1,3}))?", text)
    return Time(found[1], int(f"{found[2] or ''}{found[3] or 0}")) if found and found[1] in ROUND_LETTERS else None


@lru_cache(maxsize=4096)
def time_of(atom: Atom) -> Time | None:
    """Of a symbol. With several indices, the round is t or k before any other."""
    times = filter(None, map(time_in, (*split(atom.sub, "COMMA"), atom.sup))) if atom.kind in NAMES else ()
    return min(times, key=lambda each: each.letter not in "tk", default=None)


def form_of_mean(head: Atom) -> MeanForm:
    """The head has what the mean is given as its rows."""
    head = replace(head, kind="OPERATOR", text="E")
    scripts = (script for each in walk((head,)) for script in (each.sub, each.sup))
    time = next(filter(None, map(time_in, scripts)), None)

    def holed(row: Row) -> Row:
        return tuple(replace(e, rows=tuple(map(holed, e.rows)), sub=script(e.sub), sup=script(e.sup)) for e in row)

    def script(row: Row) -> Row:
        own = time_in(row)
        if own and time and own.letter == time.letter:
            return (Atom("HOLE", f"#{own.offset - time.offset:+}".removesuffix("+0")),)
        return holed(row)

    return MeanForm(spelled(holed((head,))), time)


def means_in(row: Row) -> Iterator[tuple[Atom, Row]]:
    """The head and the body of each. With no bracket, the body goes on to the next sign."""
    for own in rows_in(row):
        for at, atom in enumerate(own):
            if atom.text not in ("E", "E_cal") or atom.sup:
                continue
            rest = split(own[at + 1 :], "SIGN", "RELATION", "COMMA")[0]
            body, *given = split(rest[0].inside, "BAR") if rest and rest[0].bracket in BRACKETS else [rest]
            if atom.kind == "OPERATOR" or (rest and rest[0].bracket in ("[", "norm")):
                yield replace(atom, rows=tuple(given)), body
