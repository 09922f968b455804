"""Which of a paper's formulas become claims, and what each may assume."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..read.latex.heads import INDEX_LETTERS
from .documents import Document
from .passages import Passage, Role, label_in
from .pieces import Piece
from .scope import Drafted, Scope, Unread
from .sentences import PaperSentence, sentences_of
from .setting import Setting
from .usage import names_in, usage_in

_DEFINITIONS_FOLLOWED = 4  # the longest chain of definitions that is followed
_MOST_STANDING = 60  # the latest of those that bear on a claim
_CALL = re.compile(r"\\?\w+\(\\?[a-z]+\)\s*=")  # h(x) = ...
_UPDATE = re.compile(r"[_^]\{\(?[a-z]\s*\+\s*1\)?\}\s*$")  # the left side of x_{t+1} = ...


@dataclass
class DraftSection:
    heading: str
    entries: list[Drafted | Unread]


@dataclass(frozen=True)
class _Standing:
    """An assumption or definition that the paper makes for all that follows."""

    piece: Piece
    is_assumed: bool

    @property
    def defines(self) -> str:
        """The left side of a definition. A later definition with the same left side replaces it."""
        return "" if self.is_assumed or self.piece.ops[-1] == "=:" else self.piece.sides[0].strip(" &")


def _pieces(sentences: Sequence[PaperSentence]) -> list[Piece]:
    return [piece for each in sentences for piece in (*each.lasting, *each.given, *each.asserted)]


class Drafting:
    def __init__(self, document: Document) -> None:
        self._sentences = {each: sentences_of(each) for each in document.passages}
        self._paper = usage_in(piece.latex for each in self._sentences.values() for piece in _pieces(each))
        self._standing: list[_Standing] = []
        self._about: dict[str, list[int]] = {}  # for each name, the positions in `_standing` that mention it
        self._counts: Counter[str] = Counter()
        self._ids: set[str] = set()
        self.sections: list[DraftSection] = []
        proofs: dict[Passage | None, list[Passage]] = {}
        for passage in document.passages:
            proofs.setdefault(passage.proves, []).append(passage)
        for passage in document.passages:
            if passage.role in (Role.SETTING, Role.TEXT):
                self._take_standing(passage)
            if passage.proves is None:
                self._draft(passage, proofs.get(passage, []))

    def _take_standing(self, passage: Passage) -> None:
        """Outside statements and proofs, only the displays are left to check."""
        is_assumed = passage.role == Role.SETTING
        for sentence in self._sentences[passage]:
            for piece in _pieces([sentence]):
                is_rule = piece.ops[:1] == ("==",) and (piece in sentence.displayed or _UPDATE.search(piece.sides[0]))
                defines = piece.ops[:1] == (":=",) or is_rule
                if is_assumed or defines:
                    about = set(names_in(f"${piece.sides[0]}$" if defines else piece.latex))
                    if piece.problem:
                        about = usage_in(each.latex for each in _pieces([sentence]) if not each.problem).names
                    for name in about - (INDEX_LETTERS - self._paper.sequences) or about:
                        self._about.setdefault(name, []).append(len(self._standing))
                    self._standing.append(_Standing(piece, is_assumed))
            sentence.asserted = [each for each in sentence.asserted if each in sentence.displayed]
            sentence.given = [*sentence.lasting, *sentence.given] if sentence.asserted else []
            sentence.lasting = []

    def _draft(self, head: Passage, proofs: Sequence[Passage]) -> None:
        entries: list[Drafted | Unread] = []
        if head.role == Role.RESULT and not any(each.asserted for each in self._sentences[head]):
            entries.append(Unread(Piece("", head.where), "no formula in it was taken for its conclusion"))
        sentences = [each for passage in (head, *proofs) for each in self._sentences[passage]]
        if any(each.asserted for each in sentences):
            entries += self._claims(head, proofs, self._scope(_pieces(sentences)))
        if entries:
            self.sections.append(DraftSection(f"{head.title} {head.label}".strip() if head.title else "", entries))

    def _claims(self, head: Passage, proofs: Sequence[Passage], scope: Scope) -> list[Drafted | Unread]:
        title = head.title or ("Proof" if head.role == Role.PROOF else "Display")
        stem = head.label or (self._numbered(title.split()[0].lower()) if head.role != Role.TEXT else "")
        stated, steps = [], []
        for piece, local in self._assertions(head, scope):
            name = stem or label_in(piece.text) or "display"
            stated += self._entries(local, piece, name, title, is_numbered=name == "display")
        for sentence in self._sentences[head]:
            scope.assume(*sentence.given)
        for proof in proofs:
            for piece, local in self._assertions(proof, scope.copy()):
                label = label_in(piece.text)
                steps += self._entries(local, piece, f"{stem}/{label or 'proof'}", f"{title}, proof", not label)
        # Of several conclusions, there is no telling which one a step serves.
        if len(stated) == 1 and isinstance(only := stated[0], Drafted) and only.id == stem:
            stated = [replace(only, has_proof=any(isinstance(each, Drafted) for each in steps))]
        return stated + steps

    def _scope(self, pieces: Sequence[Piece]) -> Scope:
        names, own, standing = usage_in(each.latex for each in pieces).names, set(pieces), list[_Standing]()
        for _ in range(_DEFINITIONS_FOLLOWED):
            places = sorted({at for name in names for at in self._about.get(name, [])[-_MOST_STANDING:]})
            standing = [each for at in places if (each := self._standing[at]).piece not in own][-_MOST_STANDING:]
            standing = list({each.defines or id(each): each for each in standing}.values())
            names |= usage_in(each.piece.latex for each in standing).names
        scope = Scope(Setting([*(each.piece for each in standing), *pieces], self._paper))
        for each in standing:
            if each.is_assumed:
                scope.assume(each.piece, is_own=False)
            else:
                scope.define(each.piece)
        return scope

    def _assertions(self, passage: Passage, scope: Scope) -> Iterator[tuple[Piece, Scope]]:
        """What a statement assumes anywhere, it assumes throughout. A proof goes in order."""
        sentences, is_statement = self._sentences[passage], passage.role == Role.RESULT
        if is_statement:
            scope.assume(*(piece for each in sentences for piece in each.lasting))
        given: list[Piece] = []
        for sentence in sentences:
            if not is_statement:
                scope.assume(*sentence.lasting)
            given += sentence.given
            local, displayed = None, set(sentence.displayed)
            for piece in sentence.asserted:
                is_marked = ":=" in piece.ops or "=:" in piece.ops
                may_define = is_marked or (not is_statement and (piece in displayed or _CALL.match(piece.text)))
                if may_define and scope.define(piece, must_be_new=not is_marked):
                    local = None
                    if len(piece.ops) == 1:
                        continue
                if local is None:
                    local = scope.copy()
                    local.assume(*given)
                yield piece, local
            given = [] if sentence.asserted or not is_statement else given

    def _entries(self, scope: Scope, piece: Piece, name: str, title: str, is_numbered: bool) -> list[Drafted | Unread]:
        return [
            replace(each, id=self._unique(name, is_numbered)) if isinstance(each, Drafted) else each
            for each in scope.entries(piece, f"{title}, {piece.where}")
        ]

    def _numbered(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"unlabelled-{kind}-{self._counts[kind]}"

    def _unique(self, name: str, is_numbered: bool) -> str:
        pattern = "{}-{}" if is_numbered else "{}/part-{}"
        self._counts[name] += 1
        id = pattern.format(name, self._counts[name]) if is_numbered or self._counts[name] > 1 else name
        if id in self._ids:
            return self._unique(name, is_numbered)
        self._ids.add(id)
        return id
