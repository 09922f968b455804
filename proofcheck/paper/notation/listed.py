"""Lists such as a_1, ..., a_n, which speak of each of their terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...read.latex.nodes import NAMES
from .atoms import Atom, Row, letters_in, spelled
from .chains import Chain, is_dots
from .usage import ANY_INDEX

_INDEX = (Atom("LETTER", ANY_INDEX),)


@dataclass(frozen=True)
class Listed:
    term: Atom  # with ANY_INDEX below it
    first: Row
    last: Row

    def range(self, source: Chain) -> Chain:
        sign = Atom("RELATION", "<=")
        return Chain(source.formula, [self.first, _INDEX, self.last], [sign, sign], is_general=True)


def listed_in(rows: Sequence[Row]) -> Listed | None:
    """If it counts up from 0 or 1 by one."""
    if len(rows) not in (3, 4) or not is_dots(rows[-2]) or any(len(each) != 1 for each in rows):
        return None
    first, *second, _, last = (each[0] for each in rows)
    starts = [spelled(each.sub) for each in (first, *second)]
    is_one_sequence = {replace(each, sub=()) for each in (first, *second, last)} == {replace(first, sub=(), sup=())}
    is_counted = starts in (["0"], ["1"], ["0", "1"], ["1", "2"]) and bool(letters_in(last.sub))
    if first.kind not in NAMES or not is_one_sequence or not is_counted or "," in spelled(last.sub):
        return None
    return Listed(replace(first, sub=_INDEX), first.sub, last.sub)


def limits_of(row: Row) -> tuple[Row, Row] | None:
    """The first and the last index of (a_t)_{t=1}^T, each empty if it is not given. None if they were not read."""
    if len(row) != 1 or not row[0].bracket:
        return (), ()
    sub, last = row[0].sub, () if spelled(row[0].sup) == "infinity" else row[0].sup
    if len(sub) == 3 and sub[1].text in ("==", ">=") and sub[2].kind == "NUMBER":
        return sub[2:], last
    is_whole = len(sub) < 2 or spelled(sub[1:]) == "in N"
    return ((), ()) if is_whole and not last else None
