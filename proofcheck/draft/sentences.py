"""Classifies each formula by the words around it, as a hypothesis, a definition or an assertion."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from .passages import PaperFormula, Passage, Role
from .pieces import Piece, pieces_of
from .prose import NAME, as_assertion, as_hypothesis, hypotheses_in_words, plain

_CUE = re.compile(
    r"(?P<case>\bcase \(?\w{1,3}\)?\s*[:.(])"
    r"|\b(?:(?P<lasting>let|suppose|assume|given|fix|consider|define|denote|set(?:ting)?(?=\s*$)|choos(?:e|ing)|pick)"
    r"|(?P<passing>if|when(?:ever)?|for|with|provided|case|such that|as long as|taking)|(?P<trailing>where)"
    r"|(?P<concluding>then|(?:we|one) (?:\w+ )?(?:ha(?:ve|s)|get|obtain|see|find|conclude|deduce|arrive|know|derive)s?"
    r"|it follows|hence|thus|therefore|gives|yields|implies|leads to|shows|since|because|moreover|in particular"
    r"|(?:note|notice|observe|recall) that)|(?P<verb>holds?|satisf(?:y|ies)|guarantees?|achieves|ensures))\b"
    r"|(?P<stop>(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bi\.i\.d)(?<!\bEq)(?<!\bcf)\.(?=\s|$))|(?P<pause>[,:])|(?P<item>•)|(?P<end>¶)",
    re.IGNORECASE,
)
# Words under which a formula does not hold as it stands.
_QUALIFIER = re.compile(r"with (?:\w+ )?probability|\bw\.h?\.?p\b|\beither\b(?=[^.]{0,300} or\b)", re.IGNORECASE)
_EXISTS = re.compile(r"there (?:exists?|is an?|are)\b", re.IGNORECASE)
_UNSAID = re.compile(
    r"sufficiently \w+|(?:large|small) enough|for some|\bi\.i\.d|\bindependent(?! of)"
    r"|martingale|unbiased|minimi[sz]er|(?:non-?)?(?:in|de)creasing",
    re.IGNORECASE,
)
_MAIN_CLAUSE = re.compile(r"then|we |one |holds", re.IGNORECASE)
_EQUIVALENCE = re.compile(r"if and only if|\biff\b", re.IGNORECASE)
_INTRODUCES = re.compile(
    r"\b(?:suppose|assume|if|let|such that|satisfy(?:ing)?|provided|when(?:ever)?)\b[^,.]{0,200}$", re.I
)
_USES = re.compile(r"\b(?:us(?:e[sd]?|ing)|follows|due to|the fact)\b")
_COUNTING = re.compile(r"[ijkt]\s*=")  # the head of a loop
_INEQUALITIES = {"<", "<=", ">", ">="}
_SENTENCE_END = re.compile(r"(?<!\\right)\.\s*(?:\\\\|\\[a-zA-Z]+(?:\{[^{}]*\})?|\s)*$")


@dataclass
class PaperSentence:
    given: list[Piece] = field(default_factory=list)
    lasting: list[Piece] = field(default_factory=list)  # given for the rest of the passage too
    asserted: list[Piece] = field(default_factory=list)
    displayed: list[Piece] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    where: str = ""  # of its first formula
    case: list[Piece] = field(default_factory=list)  # of a proof by cases
    is_item: bool = False


def sentences_of(passage: Passage) -> list[PaperSentence]:
    reader = _SentenceReader(passage.role)
    texts = [plain(each) for each in (*(each.before for each in passage.formulas), passage.after)]
    for formula, (before, after) in zip(passage.formulas, pairwise(texts), strict=True):
        reader.take_words(before)
        reader.take_formula(formula, before, after)
    reader.take_words(texts[-1])
    if passage.role == Role.RESULT and not any(each.asserted for each in reader.sentences):
        _conclude(reader.sentences)
    for each in reader.sentences:
        _qualify(each, passage.role)
        if each.asserted:
            each.given += each.case
    for earlier, each in pairwise(reader.sentences if passage.role == Role.RESULT else ()):
        if earlier.asserted and each.asserted and not each.given and not each.is_item:
            each.given = [*earlier.given]  # For x > 0, ... Moreover, ...
    return reader.sentences


class _SentenceReader:
    """Goes through a passage, and keeps what its words have said of the next formula."""

    def __init__(self, role: Role) -> None:
        self.sentences = [PaperSentence()]
        self._role = role
        self._mood = ""  # of the main clause: "lasting" or "concluding"
        self._aside = ""  # "passing" after if, "paused" after its comma, "trailing" after where
        self._mood_of_items = ""
        self._function = ""  # that was last named
        self._previous: Piece | None = None
        self._listed: list[PaperFormula] = []  # as a is in "a and b are positive"
        self._case: list[Piece] = []
        self._unsure: list[Piece] = []  # after "if A,": the conclusion, unless a main clause is still to come

    def _stop(self) -> None:
        self.sentences.append(PaperSentence(case=self._case))
        self._mood, self._aside, self._unsure = "", "", []

    def take_words(self, words: str) -> None:
        at = 0
        for cue in _CUE.finditer(words):
            if cue.lastgroup in ("stop", "item"):
                self.sentences[-1].words.append(words[at : cue.end()])
                at = cue.end()
            if self._unsure and _MAIN_CLAUSE.match(cue[0]) and (cue[0] != "holds" or "it holds" in words):
                self._take_unsure_as_given()
            self._take_cue(cue.lastgroup or "")
        self.sentences[-1].words.append(words[at:])

    def _take_unsure_as_given(self) -> None:
        sentence = self.sentences[-1]
        sentence.asserted = [each for each in sentence.asserted if each not in self._unsure]
        for each in self._unsure:
            (sentence.lasting if each.ops[:1] == ("==",) else sentence.given).append(as_hypothesis(each))
        self._unsure = []

    def _take_cue(self, kind: str) -> None:
        if kind == "stop":
            self._stop()
        elif kind == "case":
            self._case = []
            self._stop()
            self._aside = "case"
        elif kind == "end":
            self._mood_of_items = ""
        elif kind == "item":
            self._start_item()
        elif kind in ("lasting", "concluding"):
            self._mood, self._aside = kind, ""
        elif kind in ("passing", "trailing"):
            self._aside = kind
        elif kind == "pause":
            self._aside = "paused" if self._aside == "passing" else self._aside
        elif self._aside == "paused" or (not self._aside and self._mood != "lasting"):
            self._mood, self._aside = "concluding", ""

    def _start_item(self) -> None:
        """The words before a list hold for each item, and an item's conditions for itself alone."""
        if not self._mood_of_items:
            self._mood_of_items = "lasting" if self._mood == "lasting" else "concluding"
            for each in self.sentences[-2:] if self._role == Role.RESULT else ():
                if not each.asserted:
                    each.lasting, each.given = [*each.lasting, *each.given], []
        self._stop()
        self._mood, self.sentences[-1].is_item = self._mood_of_items, True

    def take_formula(self, formula: PaperFormula, before: str, after: str) -> None:
        sentence = self.sentences[-1]
        sentence.where = sentence.where or formula.where
        text = formula.text
        if self._role == Role.SETTING:  # in an algorithm, x_{t+1} <- ... is an equation and x <- ... is not
            text = re.sub(r"^([^=]{0,60}[_^][^=]{0,20}?)\\(?:gets|leftarrow)\b", r"\1=", text)
        pieces = pieces_of(text, formula.where, self._previous if not before.strip(" ,") else None)
        pieces = list(map(as_assertion, pieces))
        self._previous = pieces[-1] if pieces else None
        in_words = self._in_words(formula, text, before, after)
        (sentence.lasting if self._mood == "lasting" else sentence.given).extend(in_words)
        for piece in pieces:
            group = self._group(piece, formula.is_displayed, before, after)
            group.append(piece if group is sentence.asserted else as_hypothesis(piece))
            if group is sentence.asserted and self._aside == "paused" and not self._mood and not formula.is_displayed:
                self._unsure.append(piece)
        self._aside = "" if self._aside == "case" and after != "and" else self._aside
        if formula.is_displayed:
            sentence.displayed += pieces
        if (formula.is_displayed and after[:1].isupper()) or _SENTENCE_END.search(text[-200:]):
            self._stop()

    def _in_words(self, formula: PaperFormula, text: str, before: str, after: str) -> list[Piece]:
        """The hypotheses that the words state about this formula and those listed before it."""
        named = re.match(rf"\s*((?:\\nabla\s*)?{NAME})\s*(?::|\\colon|$|\(\s*(?:\w|\\cdot)\s*\)\s*$)", text)
        if named and not after.startswith("-"):
            self._function = named[1]
        found = [piece for each in self._listed for piece in hypotheses_in_words(each, "", "", after)]
        self._listed = [*self._listed[-9:], formula] if after in (",", "and", ", and") else []
        return [*found, *hypotheses_in_words(formula, self._function, before, after)]

    def _group(self, piece: Piece, is_displayed: bool, before: str, after: str) -> list[Piece]:
        """The list that the piece belongs in. One that says nothing of use gets a list that is thrown away."""
        sentence, mood, aside = self.sentences[-1], self._mood, self._aside
        if self._role == Role.SETTING:
            return [] if _COUNTING.match(piece.text) else sentence.lasting
        if aside == "case" and not is_displayed and len(before.rpartition(":")[2]) < 20:
            return self._case
        if self._role != Role.RESULT and self._is_step(piece, is_displayed, before):
            return sentence.asserted
        if mood == "lasting" or (aside == "trailing" and piece.ops[:1] == ("==",)):
            return sentence.lasting
        is_condition = aside == "trailing" or (aside == "passing" and not (is_displayed and mood == "concluding"))
        if is_condition or (piece.is_simple and piece.is_aside):
            return sentence.given
        return self._group_in_main_clause(piece, is_displayed, before, after)

    def _is_step(self, piece: Piece, is_displayed: bool, before: str) -> bool:
        """A displayed inequality, or a fact after "where we used", is asserted even after "let" or "for"."""
        if self._aside == "trailing":
            return bool(_USES.search(" ".join(self.sentences[-1].words[-3:]))) and _is_a_fact(piece)
        return is_displayed and _is_inequality(piece) and not piece.is_aside and not _INTRODUCES.search(before)

    def _group_in_main_clause(self, piece: Piece, is_displayed: bool, before: str, after: str) -> list[Piece]:
        sentence, is_result = self.sentences[-1], self._role == Role.RESULT
        if piece.is_simple and (self._aside == "paused" or piece.text.startswith(r"\forall")):
            return sentence.asserted if is_displayed and len(piece.ops) > 1 else sentence.given
        if is_result and after.startswith("implies"):
            return sentence.given
        if is_displayed or not piece.is_simple:
            return sentence.asserted
        if is_result:
            is_listed = sentence.asserted and not self._aside and before.endswith("and")
            return sentence.asserted if self._mood or is_listed else sentence.lasting
        if self._mood and "in" not in piece.ops:
            return sentence.asserted
        return sentence.lasting if piece.ops[:1] == (":=",) else []


def _is_inequality(piece: Piece) -> bool:
    """One that says more than where some names lie."""
    return not piece.is_simple and not _INEQUALITIES.isdisjoint(piece.ops)


def _is_a_fact(piece: Piece) -> bool:
    """Such as (a + b)^2 <= 2a^2 + 2b^2. With a lone name or number on one side, it may just repeat a hypothesis."""
    return bool(piece.sides) and not any(re.fullmatch(rf"{NAME}|[\d.]+", each.strip()) for each in piece.sides)


def _qualify(sentence: PaperSentence, role: Role) -> None:
    """Records as not read whatever the sentence's words add to its formulas."""
    words = " … ".join(sentence.words)
    exists = _EXISTS.search(words) if role == Role.RESULT else None
    is_supposed = exists and _INTRODUCES.search(words[: exists.start()])
    if qualifier := _QUALIFIER.search(words) or (not is_supposed and exists):
        problem = f"it holds only as the words say: “{qualifier[0]} …”"
        doubted = {each: each.unread(problem) for each in sentence.asserted}
        sentence.asserted = list(doubted.values())
        sentence.displayed = [doubted.get(each, each) for each in sentence.displayed]
    if not sentence.where:
        return
    if role in (Role.RESULT, Role.SETTING) and (unsaid := _UNSAID.search(words)):
        piece = Piece(words, sentence.where, problem=f"“{unsaid[0].strip()}” is said only in words")
        (sentence.given if sentence.asserted else sentence.lasting).append(piece)
    if role == Role.RESULT and sentence.asserted and _EQUIVALENCE.search(words):
        sentence.asserted.append(Piece(words, sentence.where, problem="the converse is not drafted"))
    if role == Role.PROOF and not sentence.asserted:
        problem = "it seems to be a condition, and no formula follows from it"
        sentence.asserted = [each.unread(problem) for each in filter(_is_inequality, sentence.given)]


def _conclude(sentences: Sequence[PaperSentence]) -> None:
    """A result asserts something, so where no word says what, it is the last display or inequality."""
    candidates = [
        (piece in each.displayed, order, each, group, piece)
        for order, each in enumerate(sentences)
        for group in (each.lasting, each.given)
        for piece in group
        if _is_inequality(piece) or (piece in each.displayed and not piece.is_simple)
    ]
    if candidates:
        *_, sentence, group, piece = max(reversed(candidates), key=lambda each: each[:2])
        group.remove(piece)
        sentence.asserted.append(piece)
