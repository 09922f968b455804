"""A formula's place in its sentence: which cue governs it, and whether it starts a further assertion."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from .cues import Cue, is_neutral
from .notation.atoms import letters_in, spelled, walk
from .notation.chains import Chain
from .source.passages import PaperFormula

_INTRODUCES = re.compile(
    r"(?:\b(?:let|suppose|assume|and|that|by|as|be|set\w*|satisf\w+|defin\w+|denot\w+|choos\w+)"
    r"|пусть|обознач\w+|положим|то есть)\W*$",
    re.IGNORECASE,
)
_HOLDS_IF = re.compile(r"\b(?:holds?|true|valid|satisfied) (?:if|whenever|provided|as long as)$", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"[,;] (?!and\b|that is\b|i\.e|with\b|such that\b)\w+ \w")
_CONDITIONS = (Cue.ALL, Cue.FOR, Cue.IF)
_JOINING = ("", "and", "but", "while", "whereas")
_OF_ANOTHER = re.compile(r"\b(?:and|then|or|but|while|whereas|equality|particular)\b|[.;]")
_WHILE = re.compile(r"\b(?:while|whilst|whereas),? (?:for|if|when)\b")
_CONTRASTS = re.compile(r"\b(?:while|whilst|whereas|but|yet)\b")
_FOLLOWS = re.compile(r"[\s,]*(?:;|(?:and|so|hence|thus|therefore|consequently|in particular|which)\b)")
_TURN = re.compile(
    r"(?:;|\b(?:and|but|while|whereas|whilst|or|yet|and also|[аи]|но)\b)[^.]{0,30}?"
    r"\b(?:for|if|when|whenever|provided|in (?:the )?case|as long as|при|для|если)\b[^.;]*$",
    re.IGNORECASE,
)
_MOODS = (Cue.LET, Cue.SUPPOSE, Cue.THEN, Cue.AIM)


@dataclass
class Place:
    """A formula in its sentence."""

    formula: PaperFormula
    chains: list[Chain]
    cues: list[Cue]  # since the last formula
    before: str
    after: str
    cue: Cue = Cue.NONE  # that governs it
    mood: Cue = Cue.NONE  # of the main clause
    is_a_turn: bool = False  # it starts the conditions of a further assertion, as in "...; for all x < 0, ..."
    is_joined: bool = False  # to the one before, by words that stand for an arrow

    @property
    def is_a_condition(self) -> bool:
        return self.cue in _CONDITIONS

    @property
    def has_relation(self) -> bool:
        return any(each.signs for each in self.chains)


def govern(places: Sequence[Place], mood: Cue, is_before_then: bool) -> None:
    cue = mood
    for at, place in enumerate(places):
        if place.is_joined:
            place.cue, place.mood = cue, mood
            continue
        is_new = False
        for each in place.cues:
            if each in _MOODS:
                mood = cue = mood if (mood, each) in ((Cue.AIM, Cue.THEN), (Cue.SUPPOSE, Cue.LET)) else each
            elif each == Cue.WITH:
                cue = cue if cue not in (Cue.NONE, Cue.THEN, Cue.SINCE, Cue.AIM) else Cue.IF
            elif each != Cue.COMMA:
                mood, cue = Cue.IF if (cue, each, is_new) == (Cue.IF, Cue.ALL, True) else mood, each
            is_new = each != Cue.COMMA
        has_then = is_before_then or any(re.search(r"\bthen\b", each.before) for each in places[at + 1 :])
        if _has_its_own_condition(places, at, cue):
            cue = mood = Cue.THEN
        elif cue in (Cue.ALL, Cue.FOR) and mood in (Cue.LET, Cue.SUPPOSE) and _gives_a_start(place):
            cue = mood
        elif cue in (Cue.ALL, Cue.FOR) and _starts_what_is_asserted(place, places[:at]):
            cue = mood = Cue.THEN
        elif not _keeps(place, cue, is_new, has_then) and not (cue == Cue.LET and _is_in_a_list(places, at)):
            is_resumed = mood in (Cue.LET, Cue.SUPPOSE, Cue.IF) and cue != mood
            is_resumed &= mood != Cue.LET or has_then or _keeps(place, mood, False, False)
            cue = mood = mood if is_resumed or mood == Cue.AIM else Cue.THEN
        place.cue, place.mood = cue, mood
    if places and all(each.cue in (Cue.ALL, Cue.FOR) for each in places) and not is_before_then:
        starts = [at for at, each in enumerate(places) if not at or each.before.startswith(";")]
        for start, end in pairwise([*starts, len(places)]):
            _free_the_main_clause(places[start:end])


def mark_turns(places: Sequence[Place]) -> None:
    asserted = [at for at, each in enumerate(places) if _is_asserted(each)]
    for at, place in enumerate(places):
        following = next((places[each] for each in asserted if each > at), None)
        if place.is_a_condition and asserted and asserted[0] < at and _WHILE.search(place.before):
            place.is_a_turn = True
        elif place.is_a_condition and following and asserted[0] < at:
            is_more = _FOLLOWS.match(following.before) and not (";" in place.before or _CONTRASTS.search(place.before))
            is_more = is_more or "but only" in place.before
            is_concluded = place.before.startswith(",") and re.match(r"\W*(?:then|we|it)\b", following.before)
            place.is_a_turn = bool(is_concluded or (_TURN.search(place.before) and not is_more))
    for one, other in pairwise(asserted):  # "for all x > 1, P, and Q for all x > 0"
        trailing = list(takewhile(lambda each: each.is_a_condition, places[other + 1 :]))
        if other == one + 1 and not _ranged(places[:one]).isdisjoint(_ranged(trailing)):
            places[other].is_a_turn = True


def _free_the_main_clause(places: Sequence[Place]) -> None:
    """In "For all t, a_t <= 1." the list of conditions has taken it in."""
    commas = [at for at, each in enumerate(places) if at and each.before == "," and each.has_relation]
    for place in places[commas[-1] :] if commas and is_neutral(re.split("[.;]", places[-1].after)[0]) else ():
        place.cue = place.mood = Cue.THEN


def _is_asserted(place: Place) -> bool:
    return place.cue in (Cue.THEN, Cue.NONE) and place.has_relation


def _has_its_own_condition(places: Sequence[Place], at: int, cue: Cue) -> bool:
    """As Q has in "P if a and Q if b"."""
    place, following = places[at], places[at + 1 : at + 2]
    if cue not in _CONDITIONS or not place.has_relation or place.before.strip(",; ") not in _JOINING:
        return False
    is_simple = all(each.is_simple for each in place.chains)
    is_ranged_again = not _ranged(places[:at]).isdisjoint(spelled(e.sides[0]) for f in following for e in f.chains)
    alike = set(_CONDITIONS) if is_ranged_again else {cue} if is_simple or cue == Cue.IF else {Cue.ALL, Cue.FOR}
    words = next((each.before for each in following if not alike.isdisjoint(each.cues)), None)
    if not following and place.after.startswith("if instead"):  # which has started a new sentence
        words = place.after
    is_alike = words is not None and not _OF_ANOTHER.search(words) and not (is_simple and words.startswith(","))
    first = next((each for each in reversed(places[:at]) if each.cue != cue), None)
    return is_alike and first is not None and _is_asserted(first)


def _ranged(places: Sequence[Place]) -> set[str]:
    """The letters to which the conditions among them give a range."""
    chains = (chain for each in places if each.is_a_condition for chain in each.chains if chain.is_simple)
    return {spelled(each.sides[0]) for each in chains if each.signs}


def _is_in_a_list(places: Sequence[Place], at: int) -> bool:
    """As b = 2 is in "define a = 1, b = 2 and c = 3"."""
    first = next(k for k in range(at, -1, -1) if not k or places[k].before != ",")
    last = next((each for each in places[at:] if each.before != ","), None)
    is_equation = [each.ops for each in places[at].chains] == [["=="]] and first < at
    is_closed = last is not None and last.before in ("and", ", and")
    return is_equation and is_closed and bool(re.search(r"\b(?:define|denote)$", places[first].before, re.IGNORECASE))


def _keeps(place: Place, cue: Cue, is_new: bool, has_then: bool) -> bool:
    """Whether the formula still belongs to the words that came last, and not to the main clause."""
    is_inline, is_simple = not place.formula.is_displayed, all(e.is_simple or not e.signs for e in place.chains)
    is_listed = place.before.strip(", ") in ("and", "", "and all", "and any", "and every", "and each", "и")
    is_introduced = bool(_INTRODUCES.search(place.before))
    if cue in (Cue.ALL, Cue.FOR):
        return is_inline and (is_new or (is_listed and is_simple) or Cue.WITH in place.cues)
    if cue in (Cue.LET, Cue.SUPPOSE):
        if not place.has_relation or any(":=" in each.ops for each in place.chains):
            return True
        if _NEW_CLAUSE.search(place.before) and not is_new:
            return has_then and cue == Cue.SUPPOSE
        is_main = "," in place.before[-3:] and not is_simple
        return has_then or is_introduced or (is_inline and not is_main and (is_new or is_neutral(place.before)))
    if cue in (Cue.IF, Cue.SINCE, Cue.WHERE, Cue.SOME):
        if is_inline:
            return is_new or has_then or not place.has_relation or "and" in place.before or Cue.COMMA not in place.cues
        is_introduced |= cue == Cue.IF and bool(_HOLDS_IF.search(place.before))
        is_close = is_introduced or len(place.before.split()) < 4 or (cue == Cue.IF and has_then)
        return (is_new and is_close) or place.before.strip(", ") == "and"
    return True


def _gives_a_start(place: Place) -> bool:
    """As the last formula of "let ... for all k, and a_0 = 1" does."""
    lefts = (each.sides[0] for each in place.chains if each.signs and len(each.sides[0]) == 1)
    scripts = (spelled((*each[0].sub, *each[0].sup)).strip("({}") for each in lefts)
    return place.before == ", and" and not {"0", "1"}.isdisjoint(scripts)


def _starts_what_is_asserted(place: Place, earlier: Sequence[Place]) -> bool:
    """As a_0 > 0 does after "a_k > k for all k, and"."""
    rows = (row for each in earlier if _is_asserted(each) for chain in each.chains for row in chain.rows)
    running = {each.text for row in rows for each in walk(row) if letters_in((*each.sub, *each.sup))}
    lefts = {each.text for chain in place.chains for each in chain.sides[0][:1]}
    return _gives_a_start(place) and earlier[-1].before != "," and not running.isdisjoint(lefts)
