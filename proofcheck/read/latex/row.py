"""A place in a row of factors and signs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import takewhile

from ...core.terms import Term
from .nodes import Node
from .reading import Factor, Reading, factor_of

BRACKETS = ("(", "[", "{")


@dataclass(frozen=True)
class Operand:
    sign: str  # of the product or quotient before it, if one is written
    term: Term
    end: int


class Row(ABC):
    def __init__(self, reading: Reading, terms: Node) -> None:
        self.reading, self.vocabulary, self.nodes, self.at = reading, reading.vocabulary, terms.parts, 0
        # For the position where a sum ends: its last factor, if that lacks the sum's index.
        self.loose: dict[int, Term | None] = {}

    @abstractmethod
    def product(self, until: int | None = None) -> Term:
        """The product of the factors up to `until`, or else up to the next + or -."""

    @abstractmethod
    def operand(self) -> Term:
        """One factor with its sign, and with its argument if it takes one."""

    def ahead(self, is_first: bool = False) -> list[Operand]:
        """The factors up to the next + or -, without taking them. `is_first` tells that a product starts here."""
        start = self.at
        found = [Operand("", self.operand(), self.at)] if is_first else []
        while self.kind not in ("", "SIGN"):
            found.append(Operand("" if self.kind == "factor" else self.take().text, self.operand(), self.at))
        self.at = start
        return found

    def to_next_sign(self) -> list[Node]:
        return list(takewhile(lambda each: each.kind != "SIGN", self.nodes[self.at :]))

    @property
    def kind(self) -> str:
        """The kind of the next node, or "" at the end."""
        return self.nodes[self.at].kind if self.at < len(self.nodes) else ""

    @property
    def factor(self) -> Factor | None:
        return factor_of(self.nodes[self.at]) if self.kind == "factor" else None

    @property
    def last(self) -> Node:
        return self.nodes[self.at - 1]

    def take(self) -> Node:
        self.at += 1
        return self.last

    def take_bracket(self, brackets: tuple[str, ...] = BRACKETS) -> Factor | None:
        if (factor := self.factor) is None or factor.bracket not in brackets:
            return None
        self.take()
        return factor

    def placed(self, term: Term, start: int) -> Term:
        return self.reading.placed(term, self.nodes[start], self.last)
