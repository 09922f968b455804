"""A passage cut into sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from .cues import RATE, Cue, cues_in, plain
from .notation.atoms import letters_in
from .notation.cutting import chains_in
from .notation.tags import Tags
from .places import Place, govern, mark_turns
from .source.documents import REFERENCE
from .source.passages import Passage, Role

_ENDS_SENTENCE = re.compile(r"(?<!\\right)(?<!\.)\.\s*(?:\\\\|\\[a-zA-Z]+(?:\{equation\})?(?:\{[^{}]*\})?|\\[,;]|\s)*$")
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
_LONGEST_PAUSE = 200  # of words, across which a display that starts with a relation goes on from the one before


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
        govern(sentence.places, mood_of_items if sentence.is_item else Cue.NONE, is_before_then)
        mark_turns(sentence.places)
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
