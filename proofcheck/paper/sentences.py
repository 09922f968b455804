"""A passage cut into sentences, with the cue that governs each formula."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from .cues import RATE, Cue, cues_in, is_neutral, plain
from .notation.atoms import letters_in, spelled
from .notation.chains import Chain
from .notation.cutting import chains_in
from .notation.tags import Tags
from .source.documents import REFERENCE
from .source.passages import PaperFormula, Passage, Role

_ENDS_SENTENCE = re.compile(r"(?<!\\right)(?<!\.)\.\s*(?:\\\\|\\[a-zA-Z]+(?:\{equation\})?(?:\{[^{}]*\})?|\\[,;]|\s)*$")
_INTRODUCES = re.compile(
    r"(?:\b(?:let|suppose|assume|and|that|by|as|be|set\w*|satisf\w+|defin\w+|denot\w+|choos\w+)"
    r"|пусть|обознач\w+|положим|то есть)\W*$",
    re.IGNORECASE,
)
_HOLDS_IF = re.compile(r"\b(?:holds?|true|valid|satisfied) (?:if|whenever|provided|as long as)$", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"[,;] (?!and\b|that is\b|i\.e|with\b|such that\b)\w+ \w")
_FOR_ALL = re.compile(r"(?:\s|~|\\[ ,;])*\\forall(?![a-zA-Z])")
_ONLY_IF = re.compile(r"(?:holds? )?only (?:if|when)")
_IFF = re.compile(r"(?:holds? )?(?:if and only if|iff)|is equivalent to")
_ASSUMES = re.compile(
    r"\b(?:(?:assume|suppose)(?: that)?|such that|s\.t\.|for which|the property that)(?P<if> if)?$", re.IGNORECASE
)
_PARAMETER = rf"(?:{RATE}|(?:rate|parameter|constant|number|integer|batch[- ]?size|weight|sequence|value)s?)"
# The verb opens its clause: "it remains to choose" and "we can choose" choose nothing.
_CHOOSES = re.compile(
    r"(?:^|[.,;:•¶])\s*(?:(?:now|next|then|first|finally|and|hence|thus|so|if|by|we|let us|also) )*"
    rf"(?:choos(?:e|ing)|chose|pick(?:ing)?|select(?:ing)?|tak(?:e|ing)|fix|let)"
    rf"(?: (?:an?|the|some) (?:(?:positive|small|large|sufficiently|constant) )*(?:{_PARAMETER}|point|index))?$",
    re.IGNORECASE,
)
_SO_THAT = re.compile(r"(?:(?:be|is|are|chosen|small|large|enough|sufficiently|positive) )*so that$")
# Of a parameter, since "the bad rounds are such that" holds of only some.
_IS_SUCH = re.compile(
    rf"\W*the (?:(?:{_PARAMETER}|of|momentum) +)+(?:…[ ,]*(?:and +)?)*(?:is|are) (?:chosen |selected |set )?such that",
    re.IGNORECASE,
)
_CONDITIONS = (Cue.ALL, Cue.FOR, Cue.IF)
_JOINING = ("", "and", "but", "while", "whereas")
_TURN = re.compile(
    r"(?:;|\b(?:and|but|while|whereas|whilst|or|yet|and also|[аи]|но)\b)[^.]{0,30}?"
    r"\b(?:for|if|when|whenever|provided|in (?:the )?case|as long as|при|для|если)\b[^.;]*$",
    re.IGNORECASE,
)
_MOODS = (Cue.LET, Cue.SUPPOSE, Cue.THEN, Cue.AIM)
_LONGEST_PAUSE = 200  # of words, across which a display that starts with a relation goes on from the one before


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
    def has_relation(self) -> bool:
        return any(each.signs for each in self.chains)


@dataclass(eq=False)
class Sentence:
    places: list[Place] = field(default_factory=list)
    words: str = ""  # with … for each formula
    cites: list[str] = field(default_factory=list)
    case: str = ""  # the words with which it starts a new case
    is_item: bool = False

    @cached_property
    def template(self) -> str:
        """Its words in lower case, with <0>, <1> and so on for its formulas."""
        first, *parts = self.words.lower().split("…")
        numbered = (f"<{at}>{each}" for at, each in enumerate(parts))
        return " ".join("".join([first, *numbered]).split()) if len(parts) == len(self.places) else ""

    @property
    def says_then(self) -> bool:
        return bool(re.search(r"\b(?:then|тогда|dann|alors|entonces)\b", self.words, re.IGNORECASE))


def sentences_of(passage: Passage) -> list[Sentence]:
    sentences = [each for each in _cut(passage) if each.places or each.words.strip(" •¶.") or each.case]
    mood_of_items = Cue.NONE
    for at, sentence in enumerate(sentences):
        following = sentences[at + 1 : at + 2] if not sentence.says_then else []
        is_before_then = any(each.words.lstrip().lower().startswith(("then", "тогда")) for each in following)
        _mark_choices(sentence.places)
        if passage.role == Role.ASSUMPTION:
            _mark_requirement(sentence)
        _join_by_words(sentence.places, passage.role)
        _govern(sentence.places, mood_of_items if sentence.is_item else Cue.NONE, is_before_then)
        _mark_turns(sentence.places)
        if not sentence.is_item:
            moods = [cue for cue, _ in cues_in(sentence.words) if cue in (Cue.SUPPOSE, Cue.THEN)]
            mood_of_items = moods[-1] if moods else Cue.NONE
    return sentences


def _cut(passage: Passage) -> Iterator[Sentence]:
    raw = [*(each.before for each in passage.formulas), passage.after]
    texts = list(map(plain, raw))
    sentence, previous, tags, is_quantified = Sentence(), None, Tags(), False
    for at, text in enumerate(texts):
        cues, start, cited = list[Cue](), 0, iter(REFERENCE.findall(raw[at]))
        for cue, end in [*cues_in(text), (Cue.NONE, len(text))]:
            sentence.cites += _labels([next(cited, "") for _ in range(text.count("§", start, end))])
            sentence.words, start = sentence.words + text[start:end], end
            cues.append(cue)
            if cue in (Cue.STOP, Cue.ITEM, Cue.CASE):
                yield sentence
                sentence = _next(sentence, cue)
                is_stated = re.search(r"(?:case|suppose|assume)\b[^.]{0,12}\.?$", sentence.case, re.IGNORECASE)
                is_named = re.search(r"(?<!consider )the case$", sentence.case, re.IGNORECASE)  # "... is trivial"
                cues = [Cue.SUPPOSE] if cue == Cue.CASE and is_stated and not is_named and end > len(text) - 3 else []
                cues += [Cue.IF] if cue == Cue.CASE and sentence.case.lower().endswith("if instead") else []
        if at < len(passage.formulas):
            formula, after = passage.formulas[at], texts[at + 1]
            is_quantified = is_quantified or any(each in (Cue.ALL, Cue.FOR) for each, _ in cues_in(text))
            is_outermost = not sentence.places and not is_quantified  # so that what exists depends on nothing
            is_assumed = passage.role == Role.ASSUMPTION and is_outermost
            chains = chains_in(formula, previous if len(text) < _LONGEST_PAUSE else None, tags, is_assumed)
            previous = next((e for e in reversed(chains) if e.signs and formula.is_displayed), previous)
            is_quantifier = (
                not formula.is_displayed and _FOR_ALL.match(formula.text) and all(e.is_general for e in chains)
            )
            own = [*cues[:-1], *([Cue.ALL] if is_quantifier and chains and Cue.WITH not in cues else [])]
            sentence.places.append(Place(formula, chains, own, text, after))
            sentence.words += " … "
            sentence.cites += _labels(REFERENCE.findall(formula.text))
            if _ENDS_SENTENCE.search(formula.text[-200:]) or (formula.is_displayed and after[:1].isupper()):
                yield sentence
                sentence = Sentence()
    yield sentence


def _labels(references: Sequence[str]) -> list[str]:
    return [label.strip() for each in references for label in each.split(",")]


def _next(ended: Sentence, cue: Cue) -> Sentence:
    """A case or an item that has no formula yet goes on in the next sentence."""
    is_item = cue == Cue.ITEM and ended.words.endswith("•")
    if cue == Cue.CASE or is_item:
        return Sentence(case=ended.words[-30:], is_item=is_item)
    return Sentence(is_item=ended.is_item and not ended.places and cue == Cue.STOP)


def _mark_choices(places: Sequence[Place]) -> None:
    """In "choose c so that ...", where c gets no value, "so that" means "such that"."""
    for one, other in pairwise(places):
        is_open = all(not e.signs or (e.is_simple and {"==", ":="}.isdisjoint(e.ops)) for e in one.chains)
        is_chosen = _CHOOSES.search(one.before) or re.match("(?:is|are) chosen", other.before)
        is_about_it = not _letters(one).isdisjoint(_letters(other))
        if is_open and is_chosen and is_about_it and _SO_THAT.match(other.before):
            one.cues += [] if Cue.LET in one.cues else [Cue.LET]
            other.cues, other.before = [Cue.WITH], "such that"


def _letters(place: Place) -> set[str]:
    return {name for each in place.chains for row in each.rows for name in letters_in(row)}


def _mark_requirement(sentence: Sentence) -> None:
    """What follows "the rate is such that" is the assumption itself, and no condition of another."""
    first = next((each for each in sentence.places if each.cues), None)
    if first and first.cues == [Cue.WITH] and _IS_SUCH.match(sentence.words):
        first.cues = [Cue.SUPPOSE]


def _join_by_words(places: Sequence[Place], role: Role) -> None:
    """In an argument, "implies" and "is equivalent to" go on from something that holds. So they are no arrows there."""
    for one, other in pairwise(places):
        words, assumes = other.before.strip(", "), _ASSUMES.search(one.before)
        is_implied = assumes and words in (("then",) if assumes["if"] else ("implies", "implies that"))
        is_stated = assumes or role in (Role.RESULT, Role.ASSUMPTION)
        arrow = (
            "=>" if is_implied or _ONLY_IF.fullmatch(words) else "<=>" if is_stated and _IFF.fullmatch(words) else ""
        )
        if arrow and one.has_relation and other.has_relation:
            other.is_joined, other.cues = True, []
            other.chains[0].arrow, other.chains[0].starts_row = arrow, False


def _govern(places: Sequence[Place], mood: Cue, is_before_then: bool) -> None:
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
        elif not _keeps(place, cue, is_new, has_then) and not (cue == Cue.LET and _is_in_a_list(places, at)):
            is_resumed = mood in (Cue.LET, Cue.SUPPOSE, Cue.IF) and cue != mood
            is_resumed &= mood != Cue.LET or has_then or _keeps(place, mood, False, False)
            cue = mood = mood if is_resumed or mood == Cue.AIM else Cue.THEN
        place.cue, place.mood = cue, mood
    if places and all(each.cue in (Cue.ALL, Cue.FOR) for each in places) and is_neutral(places[-1].after.split(".")[0]):
        # In "For all t, a_t <= 1." the list of conditions has taken in the main clause.
        commas = [at for at, each in enumerate(places) if at and each.before == "," and each.has_relation]
        for place in places[commas[-1] :] if commas and not is_before_then else ():
            place.cue = place.mood = Cue.THEN


def _has_its_own_condition(places: Sequence[Place], at: int, cue: Cue) -> bool:
    """As Q has in "P if a and Q if b"."""
    place, following = places[at], places[at + 1 : at + 2]
    if cue not in _CONDITIONS or not place.has_relation or place.before.strip(",; ") not in _JOINING:
        return False
    is_alike = any(
        each.cues[-1:] == [cue] and not re.search(r"\b(?:and|then)\b|[.;]", each.before) for each in following
    )
    first = next((each for each in reversed(places[:at]) if each.cue != cue), None)
    return is_alike and first is not None and first.cue in (Cue.THEN, Cue.NONE) and first.has_relation


def _mark_turns(places: Sequence[Place]) -> None:
    asserted = [at for at, each in enumerate(places) if each.cue in (Cue.THEN, Cue.NONE) and each.has_relation]
    for at, place in enumerate(places):
        following = next((places[each] for each in asserted if each > at), None)
        if place.cue in _CONDITIONS and following and asserted[0] < at:
            is_more = following.before.strip(" ,") == "and" and ";" not in place.before
            is_concluded = place.before.startswith(",") and re.match(r"\W*(?:then|we|it)\b", following.before)
            place.is_a_turn = bool(is_concluded or (_TURN.search(place.before) and not is_more))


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
