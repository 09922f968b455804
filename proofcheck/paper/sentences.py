"""What each formula of a passage is for, by the words around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from .cues import QUALIFIER, UNSAID, Cue, cues_in, plain
from .descriptions import COMPLEX, OTHER_NORM, Property, compared, declare, properties, signs, subjects_of
from .notation.atoms import Atom, letters_in
from .notation.chains import Chain, chains_in
from .notation.vocabulary import EQUALITIES, Declarations
from .source.documents import REFERENCE
from .source.passages import PaperFormula, Passage, Role

_ENDS_SENTENCE = re.compile(r"(?<!\\right)(?<!\.)\.\s*(?:\\\\|\\[a-zA-Z]+(?:\{[^{}]*\})?|\\[,;]|\s)*$")
_GOES_ON = re.compile(r"\b(?:and|that|by|as|satisf\w+|be|defin\w+|denot\w+|let|set)\W*$", re.IGNORECASE)
_CONDITIONS = (Cue.IF, Cue.ALL, Cue.FOR, Cue.SOME)


class Use(Enum):
    STEP = auto()
    HYPOTHESIS = auto()  # for the rest of its passage
    SUPPOSITION = auto()  # until the next case
    CONDITION = auto()  # of the rest of its sentence
    AIM = auto()  # to be shown
    MENTION = auto()  # inline, with no cue


@dataclass(eq=False)
class Clause:
    chain: Chain
    use: Use
    guards: list[Chain] = field(default_factory=list)  # it is stated only where these hold
    general: set[str] = field(default_factory=set)  # the letters for all values of which it is stated
    property: Property | None = None
    is_reason: bool = False  # it follows what it explains
    qualifier: str = ""  # words that limit it


@dataclass(eq=False)
class Sentence:
    clauses: list[Clause] = field(default_factory=list)
    words: str = ""
    cites: list[str] = field(default_factory=list)
    starts_case: bool = False
    is_item: bool = False
    introduced: set[str] = field(default_factory=set)  # letters, as in "let x be"
    unsaid: set[str] = field(default_factory=set)  # letters of which its words say more than was read


@dataclass
class _Place:
    """A formula in its sentence."""

    formula: PaperFormula
    chains: list[Chain]
    cues: list[Cue]
    before: str
    after: str
    cue: Cue = Cue.NONE
    mood: Cue = Cue.NONE  # of the main clause


@dataclass
class Prose:
    sentences: list[Sentence]
    declared: Declarations
    chains: list[Chain]


def prose_of(passage: Passage) -> Prose:
    words = passage.words
    declared = Declarations(has_other_norm=bool(OTHER_NORM.search(words)))
    declared.is_complex = any(map(COMPLEX.search, (words, *(each.text for each in passage.formulas))))
    groups = list(_sentences(passage))
    concludes = [any(Cue.THEN in place.cues for place in places) for _, places in groups]
    reader = _ClauseReader(passage.role, declared)
    for at, (sentence, places) in enumerate(groups):
        reader.read(sentence, places, is_before_conclusion=passage.role == Role.RESULT and any(concludes[at:]))
    chains = [chain for _, places in groups for place in places for chain in place.chains]
    return Prose([each for each, _ in groups], declared, [*chains, *(c for each in chains for c in each.conditions)])


def _sentences(passage: Passage) -> Iterator[tuple[Sentence, list[_Place]]]:
    raw = [*(each.before for each in passage.formulas), passage.after]
    texts = list(map(plain, raw))
    sentence, places, previous = Sentence(), list[_Place](), None
    for at, text in enumerate(texts):
        cues, start = list[Cue](), 0
        cited = iter(REFERENCE.findall(raw[at]))
        for cue, end in [*cues_in(text), (Cue.NONE, len(text))]:
            sentence.cites += [
                e.strip() for _ in range(text.count("§", start, end)) for e in next(cited, "").split(",")
            ]
            sentence.words, start = sentence.words + text[start:end], end
            if cue in (Cue.STOP, Cue.ITEM, Cue.CASE):
                yield sentence, places
                is_item = cue == Cue.ITEM and text[end - 1] == "•"
                starts_case = cue == Cue.CASE or is_item or (sentence.starts_case and not places)
                is_named_case = (
                    cue == Cue.CASE and text[end - 1] in ":.(" and "step" not in sentence.words[-12:].lower()
                )
                sentence, places = (
                    Sentence(starts_case=starts_case, is_item=is_item or (sentence.is_item and not places)),
                    [],
                )
                cues = [Cue.SUPPOSE] if is_named_case and end > len(text) - 3 else []
            else:
                cues.append(cue)
        if at < len(passage.formulas):
            formula, after = passage.formulas[at], texts[at + 1]
            chains = chains_in(formula, previous if len(text) < 200 else None)
            previous = (
                next((each for each in reversed(chains) if each.signs), previous) if formula.is_displayed else previous
            )
            places.append(_Place(formula, chains, cues[:-1], text, after))
            sentence.words += " … "
            sentence.cites += [each.strip() for found in REFERENCE.findall(formula.text) for each in found.split(",")]
            if _ENDS_SENTENCE.search(formula.text[-200:]) or (formula.is_displayed and after[:1].isupper()):
                yield sentence, places
                sentence, places = Sentence(), []
    yield sentence, places


class _ClauseReader:
    def __init__(self, role: Role, declared: Declarations) -> None:
        self._role, self._declared = role, declared
        self._function: Atom | None = None
        self._mood_of_items = Cue.NONE

    def read(self, sentence: Sentence, places: Sequence[_Place], is_before_conclusion: bool) -> None:
        self._assign_cues(places, self._mood_of_items if sentence.is_item else Cue.NONE, is_before_conclusion)
        if not sentence.is_item and sentence.words.strip(" ¶•"):
            moods = [cue for cue, _ in cues_in(sentence.words) if cue in (Cue.SUPPOSE, Cue.THEN)]
            self._mood_of_items = moods[-1] if moods else Cue.NONE
        leading: list[tuple[Chain, _Place]] = []
        for at, place in enumerate(places):
            self._describe(sentence, places, at)
            if place.cue in (Cue.ALL, Cue.FOR, Cue.IF) and (earlier := self._trailed(sentence, places, at)):
                for clause in earlier:
                    limit(
                        clause, place.chains, place.cue == Cue.ALL or (place.cue == Cue.FOR and clause.use != Use.STEP)
                    )
            elif place.cue == Cue.ALL or (place.cue in (Cue.FOR, Cue.IF) and self._is_about_hypotheses(place)):
                leading += [(each, place) for each in place.chains]
            else:
                for clause in self._clauses(place):
                    for chain, source in leading:
                        if clause.use == Use.STEP or self._is_about_hypotheses(source) or source.mood == Cue.IF:
                            limit(clause, [chain], source.cue != Cue.IF)
                    sentence.clauses.append(clause)
        # What a quantifier says of its own letters holds in the steps under it.
        sentence.clauses[:0] = [
            Clause(each, Use.CONDITION)
            for each, source in leading
            if each.signs and not self._is_about_hypotheses(source) and source.mood != Cue.IF
        ]
        self._qualify(sentence, places)

    def _is_about_hypotheses(self, place: _Place) -> bool:
        is_standing = self._role in (Role.ASSUMPTION, Role.ALGORITHM)
        return is_standing or (place.mood == Cue.SUPPOSE and place.cue == Cue.ALL)

    def _assign_cues(self, places: Sequence[_Place], mood: Cue, is_before_conclusion: bool) -> None:
        cue = mood
        for at, place in enumerate(places):
            is_new = False
            for each in place.cues:
                if each in (Cue.LET, Cue.SUPPOSE, Cue.THEN, Cue.AIM):
                    mood = cue = mood if (mood, each) in ((Cue.AIM, Cue.THEN), (Cue.SUPPOSE, Cue.LET)) else each
                elif each == Cue.WITH:
                    cue = cue if cue in (*_CONDITIONS, Cue.LET, Cue.SUPPOSE) else Cue.IF
                elif each != Cue.COMMA:
                    mood, cue = Cue.IF if (cue, each, is_new) == (Cue.IF, Cue.ALL, True) else mood, each
                is_new = each != Cue.COMMA
            later = [each for other in places[at + 1 :] for each in other.cues]
            if not _keeps_cue(place, cue, is_new, has_then=Cue.THEN in later or is_before_conclusion):
                is_main = cue in (Cue.LET, Cue.SUPPOSE) or (
                    place.formula.is_displayed and not is_before_conclusion and mood == Cue.LET
                )
                cue = Cue.THEN if is_main or mood == Cue.NONE else mood
                mood = cue
            place.cue, place.mood = cue, mood

    def _trailed(self, sentence: Sentence, places: Sequence[_Place], at: int) -> list[Clause]:
        """The clauses that this condition limits, if it follows them."""
        first = next(k for k in range(at, -1, -1) if k == 0 or places[k - 1].cue != places[at].cue)
        if (
            not first
            or re.search(r"\b(?:and|or|then)\b|[.:]", places[first].before)
            or places[first - 1].cue in (Cue.ALL, Cue.FOR)
        ):
            return []
        following = next((each for each in places[at:] if each.cue != places[at].cue), None)
        if following and "," in places[first].before and not re.search(r"\b(?:and|then|where)\b", following.before):
            return []
        own = [each for each in sentence.clauses if each.chain.formula is places[first - 1].formula]
        is_condition = all(each.use == Use.CONDITION for each in own) and places[at].cue != Cue.ALL
        is_more = places[at].cue == Cue.IF and any(Cue.WITH in each.cues for each in places[first : at + 1])
        return (
            [] if is_condition or is_more or (any(each.property for each in own) and places[at].cue != Cue.ALL) else own
        )

    def _describe(self, sentence: Sentence, places: Sequence[_Place], at: int) -> None:
        """Takes what the words say of a formula, and of those listed before it."""
        place = places[at]
        after = next(
            each.after for each in places[at:] if each.after not in (",", "and", ", and") or each is places[-1]
        )
        use = self._use(place, None)
        use = Use.CONDITION if place.cue == Cue.ALL else use if use not in (Use.STEP, Use.AIM) else Use.MENTION
        for chain in place.chains:
            declare(chain, place.before, after, self._declared)
            sentence.clauses += [Clause(each, use) for each in signs(chain, place.before, after)]
            sentence.introduced |= {e.text for each in chain.conditions if each.is_general for e in subjects_of(each)}
            is_named = not chain.signs or chain.ops == ["in"] or chain.ops[-1] == r"\to"
            if (
                is_named
                and (place.cue in (Cue.LET, Cue.ALL) or chain.is_general)
                and not re.match(r"(?:be|is|are|denotes?) the ", after)
            ):
                sentence.introduced |= {each.text for each in subjects_of(chain)}
        first = place.chains[0] if place.chains else None
        if first and not after.startswith("-") and (not first.signs or r"\to" in place.chains[-1].ops):
            if first.sides[0][:1] and first.sides[0][0].text == "grad" and len(first.sides[0]) > 1:
                self._function = replace(first.sides[0][1], text=f"grad {first.sides[0][1].text}")
            elif named := subjects_of(first):
                self._function = named[0]
                self._declared.functions |= {named[0].text} if r"\to" in place.chains[-1].ops else set()
        for each in properties(place.chains, self._function, place.before, after) if first else ():
            assert first is not None
            found = replace(each, function=replace(each.function, text=each.function.text.removeprefix("grad ")))
            sentence.clauses.append(Clause(first, use, property=found))
            sentence.clauses += [Clause(compared(first, each.constant, ">="), use)] if each.constant else []

    def _clauses(self, place: _Place) -> Iterator[Clause]:
        asserted = [each for each in place.chains if each.signs or each.problem]
        for at, chain in enumerate(asserted):
            use, following = self._use(place, chain), asserted[at + 1] if at + 1 < len(asserted) else None
            clause = Clause(chain, use, is_reason=place.cue in (Cue.WHERE, Cue.SINCE))
            if following and following.arrow and not chain.arrow and use != Use.AIM:
                if following.arrow != "=>" or not following.starts_row:
                    clause.use = Use.CONDITION if following.arrow == "=>" else Use.AIM
            if chain.arrow and use == Use.MENTION:
                clause.use = Use.STEP
            for condition in chain.conditions:
                limit(clause, [condition], condition.is_general or bool(condition.tails) or use != Use.STEP)
            yield clause

    def _use(self, place: _Place, chain: Chain | None) -> Use:
        role, cue, is_displayed = self._role, place.cue, place.formula.is_displayed
        if chain and chain.is_brace_label:
            return Use.STEP
        if role in (Role.ASSUMPTION, Role.ALGORITHM):
            return Use.HYPOTHESIS
        if cue in (Cue.LET, Cue.SUPPOSE):
            return Use.SUPPOSITION if cue == Cue.SUPPOSE and role == Role.PROOF else Use.HYPOTHESIS
        if cue in (Cue.IF, Cue.FOR):
            return Use.CONDITION
        if cue == Cue.SOME and chain and not chain.is_simple and place.mood not in (Cue.LET, Cue.SUPPOSE, Cue.IF):
            return Use.STEP
        if cue == Cue.SOME or (
            cue == Cue.WHERE and (role == Role.RESULT or not chain or (chain.ops[:1] and chain.ops[0] in EQUALITIES))
        ):
            return Use.HYPOTHESIS
        if cue == Cue.AIM and role != Role.RESULT and not (chain and len(chain.signs) > 2):
            return Use.AIM
        is_stated = cue == Cue.THEN or (cue != Cue.NONE and role == Role.PROOF)
        return (
            Use.STEP
            if is_displayed or is_stated or (role == Role.RESULT and chain and not chain.is_simple)
            else Use.MENTION
        )

    def _qualify(self, sentence: Sentence, places: Sequence[_Place]) -> None:
        is_supposed = self._role == Role.ASSUMPTION or any(each.mood == Cue.SUPPOSE for each in places)
        exists = re.search(r"there (?:exists?|is an?|are)\b|for some", sentence.words, re.IGNORECASE)
        is_either = any(each.after.lstrip(", ").startswith("or") and len(each.after) < 6 for each in places)
        for clause in sentence.clauses:
            found = QUALIFIER.search(sentence.words) or (exists if clause.use == Use.STEP and not is_supposed else None)
            clause.qualifier = found[0] if found else "or" if is_either else ""
            if (
                re.search(r"\ballowed|\bpossibl|\bmay\b|for (?:example|instance)|\be\.g\.|special case", sentence.words)
                and clause.is_reason
            ):
                clause.use = Use.MENTION
        if UNSAID.search(sentence.words):
            inline = (each for place in places if not place.formula.is_displayed for each in place.chains)
            sentence.unsaid = {name for each in inline for row in each.rows for name in letters_in(row)}


def _keeps_cue(place: _Place, cue: Cue, is_new: bool, has_then: bool) -> bool:
    """Whether the formula still belongs to the words that came last, and not to the main clause."""
    is_displayed, is_simple = place.formula.is_displayed, all(each.is_simple or not each.signs for each in place.chains)
    is_listed = place.before.strip(", ") in ("and", "") or bool(_GOES_ON.search(place.before))
    if cue in (Cue.ALL, Cue.FOR):
        return not is_displayed and (is_new or (is_listed and is_simple) or Cue.WITH in place.cues)
    if cue in (Cue.IF, Cue.SINCE, Cue.WHERE, Cue.SOME):
        is_introduced = is_new and (
            not is_displayed or len(place.before.split()) < 4 or is_listed or (cue == Cue.IF and has_then)
        )
        return (
            is_introduced
            or (is_listed and "and" in place.before)
            or (has_then and not is_displayed)
            or ((is_simple and not is_displayed and not place.chains[:1]) or not any(e.signs for e in place.chains))
            or (not is_displayed and Cue.COMMA not in place.cues)
        )
    if cue in (Cue.LET, Cue.SUPPOSE):
        is_defined = any(":=" in each.ops for each in place.chains)
        is_first = is_new and bool(
            re.search(
                r"(?:let|suppose|assume|that|defin\w+|denot\w+|set\w*|choos\w+|\bas|\bby|пусть)\W*$", place.before, re.I
            )
        )
        return not is_displayed or has_then or is_defined or is_first or bool(_GOES_ON.search(place.before))
    return True


def limit(clause: Clause, conditions: Sequence[Chain], is_general: bool) -> None:
    clause.guards += [each for each in conditions if each.signs or each.problem]
    for each in conditions if is_general else ():
        is_value = each.ops == ["=="] and not each.tails
        clause.general |= set() if is_value else {atom.text for atom in subjects_of(each) if atom.is_bare}
