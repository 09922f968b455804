"""The symbols of a fact as they are printed, by which it is guessed whether one fact bears on another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate

from ..read.latex.nodes import NAMES
from ..syntax.conventions import is_parameter
from .facts import Fact
from .notation.atoms import Atom, Row, letters_in, spelled, split
from .notation.chains import is_head
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import EQUALITIES

_POINTS = frozenset("uvwxyz")
_MARKS = ("*", "+", "-")  # above a letter, where they are no exponents


@dataclass(frozen=True)
class Symbol:
    """The same for all the terms of a sequence, and for a function and its gradient."""

    letter: str
    scripts: str  # with # for an index
    atom: Atom = field(compare=False)
    is_called: bool = field(compare=False)
    has_gradient: bool = field(compare=False)

    def __str__(self) -> str:
        return f"{self.letter} {self.scripts}".strip()

    @property
    def has_top(self) -> bool:
        """Whether what stands above it is part of its name."""
        return self.scripts != _scripts(replace(self.atom, sup=()))

    @property
    def is_parameter(self) -> bool:
        return is_parameter(self.letter) and not self.letter.endswith("_cal")

    @property
    def is_a_point(self) -> bool:
        """It may stand for any."""
        return self.letter in _POINTS and not self.scripts


@dataclass(frozen=True)
class Symbols:
    each: tuple[Symbol, ...]  # as often as they stand there
    all: frozenset[Symbol]
    changed: frozenset[Symbol]  # in the addends that its sides do not share
    head: Symbol | None  # the one that an equation has alone on its left

    @property
    def objects(self) -> frozenset[Symbol]:
        return frozenset(each for each in self.all if not each.is_parameter and not each.is_a_point)


def symbols_in(row: Sequence[Atom]) -> Iterator[Symbol]:
    """Without indices, and without what stands in scripts."""
    for at, atom in enumerate(row):
        if atom.kind in NAMES and not (atom.text in INDEX_LETTERS and not atom.sub):
            is_called = any(each.bracket == "(" for each in row[at + 1 : at + 2])
            yield Symbol(atom.text, _scripts(atom), atom, is_called, at > 0 and row[at - 1].text == "grad")
        for each in atom.rows:
            yield from symbols_in(each)


def _scripts(atom: Atom) -> str:
    def is_index(row: Row) -> bool:
        return bool(letters_in(row) & INDEX_LETTERS) or (spelled(row) in ("0", "1") and not is_parameter(atom.text))

    below = "#" if is_index(atom.sub) else spelled(atom.sub)
    is_marked = spelled(atom.sup) in _MARKS
    above = spelled(atom.sup) if is_marked else "#" * (is_index(atom.sup) and not is_parameter(atom.text))
    return below + above


def latex_of(symbol: Symbol, fact: Fact) -> str:
    """As that fact prints it, without an exponent."""
    atom, text = symbol.atom, fact.clause.chain.formula.text
    end = min((each[0].start for each in (atom.sub, atom.sup) if each), default=atom.end)
    scripts = [("_", atom.sub), ("^", atom.sup if symbol.has_top else ())]
    head = _balanced(re.sub(r"[_^][\s{(]*$", "", text[atom.start : end]).strip())
    return head + "".join(f"{sign}{{{_balanced(text[row[0].start : row[-1].end])}}}" for sign, row in scripts if row)


def _balanced(text: str) -> str:
    depths = [0, *accumulate((each == "{") - (each == "}") for each in text)]
    return "{" * -min(depths) + text + "}" * (depths[-1] - min(depths))


@lru_cache(maxsize=20_000)
def symbols_of(fact: Fact) -> Symbols:
    chain = fact.clause.chain
    if found := fact.clause.property:
        own = tuple(symbols_in((found.function, *found.constant, *found.estimate)))
        return Symbols(own, frozenset(own), frozenset(own), None)
    sides = chain.sides[fact.links.start : fact.links.stop + 1]
    own = tuple(each for side in (*chain.subjects, *sides) for each in symbols_in(side))
    left, right = (Counter(split(each, "SIGN")) for each in (sides[0], sides[-1]))
    changed = frozenset(each for row in (left - right) + (right - left) for each in symbols_in(row))
    is_equation = bool(chain.signs) and chain.ops[fact.links.start] in EQUALITIES and is_head(sides[0])
    return Symbols(own, frozenset(own), changed, next(symbols_in(sides[0]), None) if is_equation else None)


def bears_on(fact: Fact, step: Fact) -> bool:
    """Whether it gives a value to a symbol that the step changes, or speaks only of symbols that the step has."""
    own, theirs = symbols_of(fact), symbols_of(step)
    if own.head and not own.head.is_a_point and own.head in theirs.changed and own.each.count(own.head) == 1:
        return True
    named = {each for each in own.all if not each.is_a_point}
    return named <= theirs.all and bool(own.objects & theirs.changed if theirs.objects else named)
