"""What a paper states, one relation at a time, before it is read as a term."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from ..read.latex.nodes import NAMES
from ..syntax.conventions import is_parameter
from .clauses import Clause, Saying
from .notation.atoms import Row, letters_in, spelled, split
from .notation.chains import is_head
from .notation.reach import unbound_letters
from .notation.usage import INDEX_LETTERS
from .source.passages import Passage, Role


class Kind(Enum):
    STEP = auto()
    DEFINITION = auto()
    HYPOTHESIS = auto()
    SUPPOSITION = auto()  # made within a proof
    MENTION = auto()  # nothing shows that it is asserted or assumed


@dataclass(eq=False)
class Fact:
    """One link of a clause's chain, or with several links what they say of its ends."""

    id: str
    kind: Kind
    clause: Clause
    links: range
    passage: Passage
    saying: Saying
    under: frozenset[Fact] = frozenset()  # the hypotheses and suppositions in force where it stands
    perhaps_under: frozenset[Fact] = frozenset()  # and those that may be
    is_new: bool = False  # it defines a letter that the paper has not used before
    chosen: frozenset[str] = frozenset()  # letters that stand for one value in its passage
    steps: tuple[Fact, ...] = ()  # of its links, if it has several
    problem: str = ""  # why it is not checked

    @cached_property
    def letters(self) -> frozenset[str]:
        clause = self.clause
        if clause.property:
            found = clause.property
            return frozenset(
                letters_in((found.function, *found.constant, *found.other_constant, *found.estimate, *found.mean))
            )
        rows = [*clause.chain.subjects, *clause.chain.sides_of(self.links)]
        return frozenset().union(*map(letters_in, rows))

    @cached_property
    def defined(self) -> Row:
        """The side that a definition introduces."""
        chain, at = self.clause.chain, self.links.start
        if self.clause.property or not chain.signs:
            return ()
        sides = heads_in(chain.sides[at : at + 2], chain.ops[at])
        return (sides[-1] if chain.ops[at] == "=:" else sides[0]) if sides else ()

    @cached_property
    def head(self) -> tuple[str, str]:
        """Two definitions with one head are of the same thing."""
        atom = self.defined[0]
        scripts = (*atom.sub, *atom.sup)
        is_rule = bool(letters_in(scripts) & INDEX_LETTERS)
        return atom.text, "#" if is_rule else spelled(scripts) + "()" * (len(self.defined) > 1)

    @cached_property
    def own_letters(self) -> frozenset[str]:
        """Without the x of f(x) = ..., or that of a minimiser x^*, which are not the letter x of the text."""
        if (found := self.clause.property) and found.name in ("minimal", "stationary"):
            return self.letters - {each.text for each in found.constant if not each.is_bare}
        is_function = self.kind == Kind.DEFINITION and len(self.defined) == 2
        return self.letters - (letters_in(self.defined[1].inside) - self.saying.chosen if is_function else set())

    @cached_property
    def free_letters(self) -> frozenset[str]:
        """Those that stand anywhere but in the sums over them."""
        sides = self.clause.chain.sides_of(self.links)
        return self.letters if self.clause.property else frozenset().union(*map(unbound_letters, sides))

    @property
    def is_weakened(self) -> bool:
        """Its words say less than its formula, so it can be proved, though not broken."""
        return self.kind == Kind.STEP and self.clause.is_weakened and self.passage.role != Role.DEFINITION

    @property
    def is_a_value(self) -> bool:
        """Such as "with x = y", which says nothing of what follows its sentence."""
        chain = self.clause.chain
        return chain.ops == ["=="] and not chain.tails and len(chain.sides[0]) == 1 and not chain.sides[0][0].sub

    @cached_property
    def is_a_start(self) -> bool:
        """Such as m_0 = 0 or y^{(1)} = x^{(1)}, but not beta_1 = 0.9."""
        chain = self.clause.chain
        if self.clause.property or set(chain.ops) != {"=="} or len(left := chain.sides[self.links.start]) != 1:
            return False
        scripts = (spelled(e).strip("() ") for each in (left[0].sub, left[0].sup) for e in split(each, "COMMA"))
        is_constant = is_parameter(left[0].text) and left[0].text not in tuple("bdmpq")
        return left[0].kind in NAMES and not is_constant and not {"0", "1", "- 1"}.isdisjoint(scripts)

    @cached_property
    def where(self) -> str:
        chain = self.clause.chain
        return chain.formula.where(chain.signs[self.links.start].start if chain.signs and self.links else 0)

    @cached_property
    def printed(self) -> str:
        if found := self.clause.property:
            return str(found)
        return self.clause.chain.printed(self.links.start if len(self.links) == 1 and self.clause.chain.signs else None)


@dataclass(frozen=True)
class Offer:
    """A fact that a step may use. With a `need`, nothing shows that it is in force there."""

    fact: Fact
    need: str = ""
    is_cited: bool = False
    is_granted: bool = False  # by the side file, at any index
    is_guessed: bool = False
    lacking: tuple[Fact, ...] = ()  # the hypotheses of a cited fact, if the need is only that they hold


@dataclass(eq=False)
class PaperStep:
    fact: Fact
    offers: list[Offer] = field(default_factory=list)  # the nearest first


def latest_steps(offers: Sequence[Offer], count: int = 2) -> list[Fact]:
    return [each.fact for each in offers if each.fact.kind == Kind.STEP][:count]


def latest_sides(offers: Sequence[Offer]) -> list[Row]:
    return [side for each in latest_steps(offers) for side in each.clause.chain.sides]


def heads_in(sides: Sequence[Row], op: str) -> list[Row]:
    """Under :=, a name may also be defined through its negative."""
    negated = [each[1:] for each in sides if op in (":=", "=:") and each[:1] and each[0].text == "-"]
    return list(filter(is_head, sides)) or list(filter(is_head, negated))
