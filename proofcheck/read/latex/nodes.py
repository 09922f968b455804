"""The tokens and trees of a formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ...errors import BadInput, Place

NAMES = ("LETTER", "BOLD", "WORD")
LINKS = ("COMMA", "BREAK", "COLON", "FORALL", "EXISTS", "IF")
OPENERS, CLOSERS = ("OPEN", "LBRACE", "CASES"), ("CLOSE", "RBRACE", "END")
OPERAND_ENDS = (*NAMES, *CLOSERS, "NUMBER", "SET", "MARK", "UNKNOWN", "BANG", "PRIME")
OPERAND_STARTS = (*NAMES, *OPENERS, "NUMBER", "OPERATOR", "SET", "MARK", "UNKNOWN", "FRACTION", "ROOT")


@dataclass(frozen=True, eq=False)
class Node:
    """A token's kind is a terminal of the grammar, and a tree's is a rule."""

    kind: str
    text: str
    start: int
    end: int
    parts: tuple[Node, ...] = ()
    reason: str = ""  # that the author gives for a relation

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.parts)

    @property
    def letters(self) -> set[str]:
        return {each.text for each in self.walk() if each.kind in NAMES}

    @property
    def spelling(self) -> str:
        return "".join(each.text for each in self.walk() if each.kind not in ("LBRACE", "RBRACE"))

    @property
    def phrases(self) -> list[Node]:
        """What stands between the commas in brackets or braces."""
        return [each for run in self.parts if run.kind == "run" for each in run.parts if each.kind not in LINKS]

    @property
    def nesting(self) -> int:
        """The change in bracket depth at this token."""
        return 1 if self.kind in OPENERS else -1 if self.kind in CLOSERS else 0

    @property
    def bracket(self) -> str:
        """The opening bracket, if this is a pair of brackets."""
        return self.parts[0].text if self.kind == "fenced" else ""

    @property
    def atom(self) -> Node | None:
        """Its only atom, if it has just one and no scripts."""
        return self.unwrapped("run", "terms", "factor", "group")

    def unwrapped(self, *kinds: str) -> Node | None:
        """The node inside wrappers of these kinds, if each has just one part."""
        node = self
        while node.kind in kinds:
            inside = node.parts[1:-1] if node.kind == "group" else node.parts
            if len(inside) != 1:
                return None
            node = inside[0]
        return node

    def fenced_by(self, *brackets: str) -> Node | None:
        """Its only atom, if that opens with one of these brackets."""
        return atom if (atom := self.atom) and atom.bracket in brackets else None

    @property
    def name(self) -> str:
        """Its text, if it is one name with no scripts."""
        return atom.text if (atom := self.atom) and atom.kind in NAMES else ""


def has_kind(nodes: Iterable[Node], *kinds: str) -> bool:
    return any(each.kind in kinds for each in nodes)


def depths(tokens: Iterable[Node]) -> Iterator[int]:
    """The bracket depth after each token."""
    return accumulate(each.nesting for each in tokens)


def level(tokens: Sequence[Node], start: int, step: int = 1) -> Iterator[int]:
    """The positions from `start` to the end of the bracket that it is in, without those in further brackets."""
    depth = 0
    for at in range(start, len(tokens) if step > 0 else -1, step):
        if depth + tokens[at].nesting * step < 0:
            return
        if not depth:
            yield at
        depth += tokens[at].nesting * step


def refusal(problem: str, hint: str, first: Node, last: Node | None = None) -> BadInput:
    """The formula's text is filled in by whoever holds it."""
    return BadInput(problem, hint, place=Place("", first.start, (last or first).end))


def ambiguity(readings: tuple[str, str], hint: str, first: Node, last: Node | None = None) -> BadInput:
    return refusal("this is ambiguous: it may mean {}, or {}".format(*readings), hint, first, last)
