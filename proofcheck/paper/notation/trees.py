"""The structure of one side of a relation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from .atoms import Atom, Row


@dataclass(frozen=True, eq=False)
class Tree:
    """`row` is all that it was read from, and `head` its symbol or operator."""

    kind: str
    row: Row
    parts: tuple[Tree, ...] = ()
    head: Atom = field(default=Atom("", ""))
    doubt: str = ""  # the reading that was taken, if there is another
    is_hedged: bool = False  # it was read so that a proof holds in each reading, though a counterexample may not

    def walk(self) -> Iterator[Tree]:
        yield self
        for part in self.parts:
            yield from part.walk()
