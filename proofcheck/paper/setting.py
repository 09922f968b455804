"""Which hypotheses of the running text, and of an algorithm, surely hold for a later result."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache

from .clauses import Prose, Use
from .cues import Cue
from .facts import Fact, Kind
from .source.passages import Passage, Role

_IN_PASSING = re.compile(
    r"example|instance|e\.g\.|\b(?:case|may|might|can|could|if|when|often|usually|typically|sometimes|some|they|their"
    r"|prior|previous|classical|for now|first|moment|temporar\w+)\b",
    re.IGNORECASE,
)
THROUGHOUT = re.compile(
    r"throughout|from now on|henceforth|in (?:the|what) (?:rest|sequel|follows)|always", re.IGNORECASE
)
_OF_THE_SETTING = re.compile(r"prelim|set-?(?:ting|up)|problem|algorithm|method|model|notation|formulation|assum")
_METHOD = re.compile(r"(?:iterates|sequences?|updates?) (?:of|\w+ed by) (?:the )?(\w+(?: \w+)?)")
_OWN = re.compile(
    r"\b(?:we|our|let|assume|suppose|consider|throughout|denote|define)\b"
    r"|^\W*(?:fix|here|starting from|with an?|each)\b"
    r"|\bthe (?:method|algorithm|iterates?|iteration|updates?|objective|problem|learner"
    r"|stochastic gradients?)\b",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(
    r"no longer|\b(?:drop|relax|remov|weaken|replac|lift)\w* [^.]{0,40}(?:assum|condition|requir|convex|smooth)"
    r"|\bwithout (?!loss)|\binstead\b|\bnon-? ?(?:convex|smooth)|\bnot (?:necessarily|assume|require|need|be)|need not"
    r"|\b(?:weakly|quasi|star|quasar|pseudo)[- ]?convex|\black\w* (?:of )?(?:convex|smooth)|\bor not\b|\bdispens"
    r"|\b(?:only|merely) (?:assum|requir)|\b(?:assum\w+|is|are) (?:only|merely)\b|\bnot (?:convex|smooth|bounded)"
    r"|\bnow (?:we )?(?:assume|consider|suppose|let|turn)"
    r"|\b(?:general|other|another|different) (?:case|setting|method|algorithm)",
    re.IGNORECASE,
)


class Setting:
    """A paper sets its scene before its first result, or within a section. It lasts until words may take it back."""

    def __init__(self, proses: Mapping[Passage, Prose]) -> None:
        self._proses, self._places = proses, {each: at for at, each in enumerate(proses)}
        self._first_result = next((at for each, at in self._places.items() if each.role == Role.RESULT), 0)
        self._has_one_algorithm = sum(each.role == Role.ALGORITHM for each in proses) == 1
        self._taken_back = [at for each, at in self._places.items() if _TAKEN_BACK.search(each.words)]
        self.holds = cache(self._holds)

    def _holds(self, fact: Fact, here: Passage) -> bool:
        there, clause = fact.passage, fact.clause
        if clause.qualifier or fact.kind not in (Kind.HYPOTHESIS, Kind.DEFINITION):
            return False
        if there.role == Role.ALGORITHM:
            return self._has_one_algorithm and fact.kind == Kind.HYPOTHESIS
        words = fact.saying.sentence.words
        is_stated = clause.use == Use.HYPOTHESIS and (clause.cue != Cue.NONE or clause.property is not None)
        is_rule = fact.kind == Kind.DEFINITION and fact.head[1] == "#"
        if there.role != Role.TEXT or not (is_stated or is_rule) or _IN_PASSING.search(words) or not _OWN.search(words):
            return False
        if any(
            each.kind != Kind.DEFINITION and each.clause.use == Use.CONDITION and each.clause.cue == Cue.IF
            for each in fact.under
        ):
            return False
        start, end = self._places[there], self._places[here]
        is_local = re.search(r"this (?:sub)?section|\bhere\b", words, re.IGNORECASE) or start > self._first_result
        if is_local and there.section != here.section:
            return False
        is_lasting = _OF_THE_SETTING.search(there.section_id) or THROUGHOUT.search(words)
        if there.section[0] != here.section[0] and not is_lasting:
            return False
        if is_rule and (method := _METHOD.search(here.words)) and method[1].lower() not in there.words.lower():
            return False
        sayings = self._proses[there].sayings
        rest = " ".join(each.sentence.words for each in sayings[sayings.index(fact.saying) + 1 :])
        return (
            not _TAKEN_BACK.search(rest)
            and not any(start < at <= end for at in self._taken_back)
            and self._is_only(start, end)
        )

    def _is_only(self, start: int, end: int) -> bool:
        """Whether no later section before this one assumes anything in its own text, as one on another method does."""
        passages = list(self._proses)
        later = (each for each in passages[max(start, self._first_result) + 1 : end] if each.role == Role.TEXT)
        others = (each for each in later if each.section != passages[start].section)
        return not any(
            c.use == Use.HYPOTHESIS for each in others for s in self._proses[each].sayings for c in s.clauses
        )
