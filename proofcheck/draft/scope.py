"""What is known at one place in a proof, and the claims that are drafted there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from operator import and_

from ..core.terms import Term
from ..errors import BadInput
from ..read.latex.heads import INDEX_LETTERS
from ..read.latex.vocabulary import Vocabulary
from ..read.written import written_claim
from .pieces import Piece
from .proposal import Fact, Proposal, proposed
from .setting import Setting
from .usage import names_in

MAX_FACTS = 300  # limits the time, as each claim goes through all the facts in force


@dataclass(frozen=True)
class Unread:
    piece: Piece
    problem: str


@dataclass(frozen=True)
class Drafted:
    source: str
    show: str
    read_as: str
    proposal: Proposal
    lacks: Sequence[Unread]  # hypotheses that may bear on it
    id: str = ""
    has_proof: bool = False  # the claims under its id


@dataclass
class Scope:
    setting: Setting
    facts: list[Fact] = field(default_factory=list)
    lacks: list[Unread] = field(default_factory=list)

    @property
    def _is_full(self) -> bool:
        return len(self.facts) + len(self.lacks) >= MAX_FACTS

    def copy(self) -> Scope:
        return Scope(self.setting, [*self.facts], [*self.lacks])

    def assume(self, *pieces: Piece, is_own: bool = True) -> None:
        for piece in pieces:
            if self._is_full or (self.define(piece) and len(piece.ops) == 1):
                continue
            try:
                self._add(Fact(self.setting.condition(piece), piece.where, is_own=is_own))
            except BadInput as error:
                self.lacks.append(_unread(piece, error))

    def define(self, piece: Piece, must_be_new: bool = False) -> bool:
        if self._is_full or (equation := self.setting.definition(piece)) is None:
            return False
        fact = Fact(equation, piece.where, is_definition=True)
        if must_be_new and any(each.is_definition and each.case == fact.case for each in self.facts):
            return False
        try:
            self._add(fact)
        except BadInput:
            return False
        return True

    def _add(self, fact: Fact) -> None:
        """Raises BadInput if a claim with this fact would not load."""
        definitions = [each for each in self.facts if each.is_definition]
        self._loaded("0 == 0", fact.term, [*definitions, fact])
        self.facts.append(fact)

    def _loaded(self, show: str, goal: Term, facts: Sequence[Fact]) -> tuple[Proposal, str]:
        """The proposal, and how its goal is read when it is loaded as from a claim file."""
        vocabulary = self.setting.vocabulary
        proposal = proposed(goal, facts, vocabulary)
        define, assume = ([text for text, _ in each] for each in (proposal.define, proposal.assume))
        known = Vocabulary(is_proposed=True, barred=vocabulary.barred)
        claim = written_claim("draft", show, proposal.declare, define, [assume], known=known)
        return proposal, dict(claim._origin.read_as).get(show, "")

    def entries(self, piece: Piece, source: str) -> Iterator[Drafted | Unread]:
        """A chain that cannot be read whole gives its longest readable stretches."""
        if self._is_full:
            yield Unread(piece, f"{MAX_FACTS} hypotheses and definitions are in force here, which is too many")
            return
        whole, count = self._entry(piece, source), len(piece.ops)
        if isinstance(whole, Drafted) or count < 2:
            yield whole
            return
        links = [self._entry(piece.between(k, k + 1), source) for k in range(count)]
        for is_read, run in groupby(range(count), key=lambda k: isinstance(links[k], Drafted)):
            own = list(run)
            joined = self._entry(piece.between(own[0], own[-1] + 1), source) if is_read and own[1:] else None
            yield from [joined] if isinstance(joined, Drafted) else (links[k] for k in own)

    def _entry(self, piece: Piece, source: str) -> Drafted | Unread:
        try:
            shown, latex = self.setting.shown(piece), self.setting.latex(piece)
            goal = reduce(and_, shown.provisos, shown.term)
            proposal, read_as = self._loaded(latex, goal, self.facts)
        except BadInput as error:
            return _unread(piece, error)
        names = names_in(piece.latex)
        lacks = [each for each in self.lacks if _may_bear(each.piece, names)]
        return Drafted(source, latex, read_as, proposal, lacks)


def _may_bear(hypothesis: Piece, names: frozenset[str]) -> bool:
    own = frozenset[str]() if hypothesis.problem else names_in(hypothesis.latex)
    return not own or not names.isdisjoint(own - INDEX_LETTERS or own)


def _unread(piece: Piece, error: BadInput) -> Unread:
    place = error.place
    part = place.formula[place.start : place.end] if place else "" if error.term is None else str(error.term)
    is_telling = part and len(part) < 80 and re.sub(r"\s", "", part) not in error.problem
    return Unread(piece, error.problem + (f", at `{part}`" if is_telling else ""))
