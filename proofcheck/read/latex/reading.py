"""The state of reading one formula."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ...core.terms import MAX_DEPTH, Term
from ...errors import BadInput, IllTyped, Place
from ..cursor import MAX_BRACKETS
from .doubts import Doubts, Test
from .nodes import Node, refusal
from .vocabulary import Vocabulary

_TOO_DEEP = "name its parts with define"


class Reading(ABC):
    def __init__(self, formula: str, vocabulary: Vocabulary, places: dict[Term, Place], doubts: Doubts) -> None:
        self.formula, self.vocabulary, self._places, self._doubts = formula, vocabulary, places, doubts
        self.evidence = doubts.evidence
        self.bound: list[str] = []  # indices, and a definition's parameters
        self.spent: set[str] = set()  # indices whose scope has ended
        self.means = 0  # the number of expectations around the current place
        self.unless_random: list[BadInput] = []  # ambiguities, raised only if the whole formula is random
        self._depth = 0

    @abstractmethod
    def read(self, node: Node) -> Term: ...

    def source(self, first: Node, last: Node | None = None) -> str:
        return self.formula[first.start : (last or first).end].strip()

    def place(self, node: Node) -> Place:
        return Place(self.formula, node.start, node.end)

    def placed(self, term: Term, first: Node, last: Node | None = None) -> Term:
        if term.depth > MAX_DEPTH:
            raise refusal(f"the formula is nested more than {MAX_DEPTH} deep", _TOO_DEEP, first, last)
        self._places.setdefault(term, Place(self.formula, first.start, (last or first).end))
        return term

    def locate(self, error: IllTyped, first: Node, last: Node | None = None) -> None:
        """A type error that names no part points at the innermost stretch that was being read."""
        part = self._places.get(error.term) if isinstance(error.term, Term) else None
        error.place = error.place or part or Place(self.formula, first.start, (last or first).end)

    @contextmanager
    def nested(self, node: Node) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_BRACKETS:
            raise refusal(f"brackets and operators are nested more than {MAX_BRACKETS} deep", _TOO_DEEP, node)
        yield
        self._depth -= 1

    @contextmanager
    def under_mean(self) -> Iterator[None]:
        self.means += 1
        yield
        self.means -= 1

    def doubt(self, error: BadInput, stands: Test) -> None:
        """Defers the error until the claim is read."""
        error.place = error.place and replace(error.place, formula=self.formula)
        self._doubts.add(error, stands)

    @contextmanager
    def binding(self, names: Iterable[str], is_delimited: bool = False) -> Iterator[None]:
        """Where the end of the scope is marked, as by dx, the letters are free for other uses after it."""
        outer = self.bound
        self.bound = [*outer, *names]
        yield
        self.spent.update(() if is_delimited else self.bound[len(outer) :])
        self.bound = outer


@dataclass(frozen=True)
class Factor:
    """An atom, and the scripts on it that have not been given a meaning yet."""

    node: Node
    atom: Node
    sub: Node | None = None
    sup: Node | None = None
    primes: int = 0
    is_factorial: bool = False

    @property
    def bracket(self) -> str:
        return self.atom.bracket

    @property
    def is_bare(self) -> bool:
        return not (self.sub or self.sup or self.primes or self.is_factorial)


def factor_of(node: Node) -> Factor:
    atom, *scripts = node.parts
    kinds = [each.kind for each in scripts]
    for kind in ("sub", "sup", "BANG"):
        if kinds.count(kind) > 1 or (kind == "BANG" and kind in kinds and "sup" in kinds[: kinds.index(kind)]):
            raise refusal("there are two scripts or signs here, and no telling which comes first", "add brackets", node)
    sub, sup = (next((each.parts[1] for each in scripts if each.kind == kind), None) for kind in ("sub", "sup"))
    return Factor(node, atom, sub, sup, kinds.count("PRIME"), "BANG" in kinds)


def lone_factor(node: Node) -> Factor | None:
    inner = node.unwrapped("group", "run", "terms")
    return factor_of(inner) if inner and inner.kind == "factor" else None
