"""What both syntaxes make of the formula that a claim shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.terms import Apply, Term


@dataclass(frozen=True)
class Shown:
    """A formula as what a claim shows."""

    term: Term
    links: Sequence[Apply] = ()  # if it is a chain such as a <= b < c
    reasons: Sequence[str] = ()  # for each link, if the syntax has a place for them
    provisos: Sequence[Term] = ()  # hypotheses that it states in passing

    def __str__(self) -> str:
        later = (str(each).removeprefix(str(each.parts[0])) for each in self.links[1:])
        whole = str(self.links[0]) + "".join(later) if self.links else str(self.term)
        return ", assuming ".join([whole, *map(str, self.provisos)])
