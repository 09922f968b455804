"""What stands on each side of an arrow between relations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .atoms import letters_in
from .chains import Chain


@dataclass
class Implication:
    left: list[Chain]
    right: list[Chain]  # with all that follows from it by further arrows

    @property
    def conditions(self) -> list[Chain]:
        """Those under which the right side holds."""
        stated = (each for each in self.left if each.problem or each.signs or any(map(letters_in, each.rows)))
        return [each if self._is_whole(each) else _unread(each) for each in stated]

    def _is_whole(self, condition: Chain) -> bool:
        """As a condition it would lose its own conditions, and a set of whose point nothing is concluded."""
        letters = {name for each in self.right for row in each.rows for name in letters_in(row)}
        is_apart = "in" in condition.ops and not letters_in(condition.sides[0]) <= letters
        return bool(condition.signs) and not is_apart and set(condition.conditions) <= set(self.right[0].conditions)


def _unread(condition: Chain) -> Chain:
    return Chain(condition.formula, problem="it was not read", words=condition.printed())


def implications_in(chains: Sequence[Chain]) -> Iterator[Implication]:
    """A side is all that stands in its row, up to the last relation before another arrow."""
    found: Implication | None = None
    row: list[Chain] = []
    for chain, following in zip(chains, [*chains[1:], None], strict=False):
        if chain.arrow and (found or row):
            found = found or Implication(row, [])
            found.right.append(chain)
        elif found and not chain.starts_row and not (following and following.arrow and not following.starts_row):
            found.right.append(chain)
        else:
            yield from [found] if found else []
            row, found = [chain] if chain.starts_row or found else [*row, chain], None
    yield from [found] if found else []
