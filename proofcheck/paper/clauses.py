"""What each formula of a sentence is for: a step, a hypothesis, or a condition on another formula."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import accumulate, dropwhile, pairwise

from .cues import (
    ALTERNATIVES,
    EQUATING,
    EXISTENCE,
    HEDGE,
    IN_A_CASE,
    QUALIFIER,
    RELATING,
    UNREAD_REASON,
    WEAKENING,
    Cue,
    first_phrase,
    is_neutral,
    last_phrase,
)
from .descriptions import Describer, Property, compared, subjects_of
from .naming import explains_a_name, is_a_range_of_a_rate, is_described
from .notation.atoms import Atom, letters_in, spelled
from .notation.chains import Chain
from .notation.implications import Implication, implications_in
from .notation.listed import limits_of
from .notation.operators import is_space
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import EQUALITIES, ORDERS, Declarations
from .phrases import properties_in
from .places import Place
from .qualifiers import (
    is_an_instance,
    is_of_something_else,
    is_seldom,
    is_set_aside,
    limit_of,
    may_be_of_something_else,
)
from .sentences import Sentence, sentences_of
from .source.passages import PaperFormula, Passage, Role

_ASIDE = re.compile(r"\ballowed|\bpossibl|\bmay\b|for (?:example|instance)|\be\.g\.|special case")
_IF_IN_WORDS = re.compile(r"\b(?:if|when(?:ever)?|unless)\b(?! and only)[^…,]{4,}(?:,|\bthen\b|\.|$)", re.IGNORECASE)
_SUMS = re.compile(r"\b(?:sum\w*|telescop\w+|adding|averaging)\b", re.IGNORECASE)
_NOTES = re.compile(r"\b(?:D|[Ww]e d)enote that$")  # often written for "note that"
_IN_WORDS = "it is said in words"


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
    cue: Cue = Cue.NONE
    guards: list[Chain] = field(default_factory=list)  # it is stated only where these hold
    general: set[str] = field(default_factory=set)  # the letters for all values of which it is stated
    property: Property | None = None
    qualifier: str = ""  # words that limit it
    is_weakened: bool = False  # by them, and no more than that
    is_antecedent: bool = False  # as A is in "A implies B", which holds only for B
    antecedents: list[Chain] = field(default_factory=list)
    part: int = 0  # of its sentence, which gives each assertion its own conditions
    sign_of: Property | None = None  # if it only says that the constant of this property is not negative

    def limit(self, conditions: Sequence[Chain], is_general: bool) -> None:
        self.guards += [each for each in conditions if each.signs or each.problem]
        for each in conditions if is_general else ():
            is_value = each.ops == ["=="] and not each.tails
            self.general |= set() if is_value else {atom.text for atom in subjects_of(each) if atom.is_bare}


@dataclass(eq=False)
class Saying:
    """What one sentence says."""

    sentence: Sentence
    clauses: list[Clause] = field(default_factory=list)
    introduced: set[str] = field(default_factory=set)  # letters, as in "let x be" and "for any x > 0"
    chosen: set[str] = field(default_factory=set)  # letters that stand for one value, as in "fix t" and "for some i"
    related: set[str] = field(default_factory=set)  # letters that its words relate, as "orthogonal" does


@dataclass
class Prose:
    sayings: list[Saying]
    declared: Declarations
    chains: list[Chain]


def prose_of(passage: Passage) -> Prose:
    describer, sayings = Describer(passage), list[Saying]()
    hedge = ""
    for sentence in sentences_of(passage):
        sayings.append(_SentenceReader(sentence, passage.role, describer).saying(hedge if sentence.is_item else ""))
        found = ALTERNATIVES.search(sentence.words) or HEDGE.search(sentence.words)
        hedge = hedge if sentence.is_item else found[0] if found else ""
    chains = [chain for each in sayings for place in each.sentence.places for chain in place.chains]
    return Prose(sayings, describer.declared, [*chains, *(each for chain in chains for each in chain.conditions)])


def _for_each_term(clause: Clause, place: Place) -> list[Clause]:
    """The sign of a whole sequence (a_n) holds within its limits."""
    row, index = place.chains[0].sides[0], clause.chain.sides[0][0].sub
    is_whole = row[0].bracket in ("(", "{") or re.search(r"sequences?$", place.before)
    is_whole = is_whole or re.match(r"(?:be|is|are) (?:[\w,-]+ ){0,3}sequence", place.after)
    if not is_whole or clause.chain.subjects or spelled(index) not in INDEX_LETTERS - set("KNT"):
        return []
    if (limits := limits_of(row)) is None:
        return []
    ends = (each for each in ([limits[0], index], [index, limits[1]]) if all(each))
    guards = [Chain(place.formula, each, [Atom("RELATION", "<=")]) for each in ends]
    return [replace(clause, guards=guards, general={spelled(index)})]


def _join(implication: Implication, clauses: Mapping[Chain, Clause]) -> None:
    """Neither side of an implication holds by itself. In a derivation, an arrow that starts a row means "hence"."""
    left, right = ([clauses[e] for e in side if e in clauses] for side in (implication.left, implication.right))
    if not right or right[0].use == Use.AIM:
        return
    first, is_assumed = implication.right[0], right[0].use != Use.STEP
    backward = [each for each in right if each.chain.arrow == "<="]
    if not is_assumed:
        for each in (*backward, *(left[-1:] if first.arrow != "=>" else ())):
            each.use = Use.AIM
        if first.arrow != "=>" or first.starts_row:
            return
    for each in (*left, *backward) if is_assumed else ():
        each.qualifier = "it is one side of an implication"
    for each in left:
        each.is_antecedent, each.use = True, each.use if is_assumed else Use.CONDITION
    for each in right:
        each.antecedents = implication.left
        each.limit(implication.conditions, is_general=False)


class _SentenceReader:
    def __init__(self, sentence: Sentence, role: Role, describer: Describer) -> None:
        self._saying, self._places, self._role, self._describer = Saying(sentence), sentence.places, role, describer
        self._clauses, self._words = self._saying.clauses, sentence.words
        self._leading: list[tuple[Chain, Place]] = []  # conditions that came before what they limit

    def saying(self, hedge_of_list: str) -> Saying:
        start = 0
        for at, place in enumerate(self._places):
            if place.is_a_turn:
                self._end_part(start)
                start = len(self._clauses)
            self._note_letters(place)
            chains = self._describe(place, at)
            if place.is_a_condition and (earlier := self._trailed(at)):
                for each in earlier:
                    each.limit(chains, place.cue == Cue.ALL or (place.cue == Cue.FOR and each.use != Use.STEP))
            elif place.cue == Cue.ALL or (place.cue in (Cue.FOR, Cue.IF) and self._limits_hypotheses(place)):
                self._leading += [(each, place) for each in chains]
            else:
                self._clauses += map(self._limited, self._read(place, chains))
        for one, other in (each for each in pairwise(self._places) if each[1].is_joined):
            _join(Implication(one.chains[-1:], other.chains), {each.chain: each for each in self._clauses})
        for found, place in properties_in(self._saying.sentence, self._describer.objective):
            self._clauses += self._said(found, place)
        self._end_part(start)
        parts = dict(zip((e.formula for e in self._places), accumulate(e.is_a_turn for e in self._places), strict=True))
        for clause in self._clauses:
            clause.part = parts.get(clause.chain.formula, 0)
        self._qualify(hedge_of_list)
        return self._saying

    def _end_part(self, start: int) -> None:
        """What a quantifier says of its own letters holds in the steps under it, which are the clauses from `start`."""
        own = [each for each, source in self._leading if not self._limits_hypotheses(source)]
        self._clauses[start:start] = [
            Clause(each, Use.CONDITION, Cue.ALL) for each in own if each.signs or each.problem
        ]
        self._leading = [each for each in self._leading if self._limits_hypotheses(each[1])]

    def _said(self, found: Property, place: Place) -> list[Clause]:
        use = self._use(place, None)
        if use in (Use.STEP, Use.AIM, Use.MENTION):
            use = Use.HYPOTHESIS if self._role == Role.TEXT and place.cue == Cue.NONE else Use.MENTION
        return [self._limited(Clause(place.chains[0], use, place.cue, property=found))]

    def _limits_hypotheses(self, place: Place) -> bool:
        is_standing = self._role in (Role.ASSUMPTION, Role.ALGORITHM)
        return is_standing or (place.mood in (Cue.SUPPOSE, Cue.IF) and place.cue == Cue.ALL)

    def _limited(self, clause: Clause) -> Clause:
        for chain, source in self._leading:
            if clause.use == Use.STEP or self._limits_hypotheses(source):
                clause.limit([chain], source.cue != Cue.IF)
        return clause

    def _note_letters(self, place: Place) -> None:
        saying, is_particular = self._saying, re.match(r"(?:be|is|are|denotes?) the ", place.after)
        for chain in place.chains:
            letters = {each.text for each in subjects_of(chain)} if chain.is_simple or not chain.signs else set()
            if (place.cue in (Cue.LET, Cue.ALL) or chain.is_general) and not is_particular and "==" not in chain.ops:
                saying.introduced |= letters - INDEX_LETTERS
            saying.chosen |= letters if place.cue in (Cue.LET, Cue.SOME) and not chain.tails else set()
            saying.introduced |= {e.text for each in chain.conditions if each.is_general for e in subjects_of(each)}
            is_equating = EQUATING.search(self._words) or UNREAD_REASON.search(self._words)
            if is_equating or (not place.formula.is_displayed and RELATING.search(self._words)):
                saying.related |= {name for row in chain.rows for name in letters_in(row)}

    def _describe(self, place: Place, at: int) -> list[Chain]:
        """Takes what the words say of a formula. Gives its chains, and one more if they say what was not read."""
        following = self._places[at:]
        ends = (
            one
            for one, other in pairwise(following)
            if one.after not in (",", "and", ", and") or other.formula.is_displayed
        )
        after = next(ends, following[-1]).after
        use = Use.CONDITION if place.cue == Cue.ALL else self._use(place, None)
        use = Use.MENTION if use in (Use.STEP, Use.AIM) else use
        signs = self._describer.signs(place, after)
        is_guard = place.is_a_condition
        # Outside a result, a bare index would stand for every value, even those beyond the limits.
        is_limited = any(limits_of(each.sides[0]) != ((), ()) for each in place.chains)
        is_limited &= self._role not in (Role.RESULT, Role.PROOF)
        self._clauses += [] if is_guard or is_limited else [Clause(each, use, place.cue) for each in signs]
        self._clauses += [] if is_guard or len(signs) != 1 else _for_each_term(Clause(signs[0], use, place.cue), place)
        found = list(self._describer.properties(place, after, following))
        for each, is_sure in found:
            clause = Clause(place.chains[0], use, place.cue, property=each, qualifier="" if is_sure else after[:40])
            self._clauses.append(self._limited(clause))
            clause.general |= letters_in(each.sample)
            if listed := self._describer.listed:
                clause.limit([listed.range(clause.chain)], is_general=True)
            if each.constant:
                sign = compared(clause.chain, each.constant, ">=")
                guards = [
                    e
                    for e in clause.guards
                    if not clause.general or not letters_in(each.constant).isdisjoint(clause.general)
                ]
                self._clauses.append(
                    replace(
                        clause,
                        chain=sign,
                        cue=Cue.LET if place.cue == Cue.WHERE else place.cue,
                        property=None,
                        sign_of=each,
                        guards=guards,
                    )
                )
        chains = [*place.chains, *(signs if is_guard else ())]
        is_read = bool(found) or any(
            own is place for _, own in properties_in(self._saying.sentence, self._describer.objective)
        )
        said = first_phrase(after)
        is_in_space = any(is_space(each.sides[0]) for later in following[1:2] for each in later.chains)
        is_plain = is_read or is_neutral(said.removesuffix(" in") if is_in_space else said)
        says_more = not is_plain and (not place.has_relation or place.cue == Cue.ALL)
        if (
            says_more
            and place.chains
            and (is_guard or (place.cue in (Cue.LET, Cue.SUPPOSE) and self._role == Role.RESULT))
        ):
            chains.append(
                Chain(place.formula, [place.chains[0].sides[0]], problem=_IN_WORDS, words=first_phrase(after))
            )
        # As in "for all even k".
        is_of_an_index = bool(chains) and any(each.text in INDEX_LETTERS for each in subjects_of(chains[0]))
        if is_guard and is_of_an_index and place.cues[-1:] in ([Cue.ALL], [Cue.FOR]):
            words = last_phrase(place.before)
            unread = Chain(place.formula, [chains[0].sides[0]], problem=_IN_WORDS, words=words)
            chains += [] if is_neutral(words) else [unread]
        return chains

    def _trailed(self, at: int) -> list[Clause]:
        """The clauses that this condition limits, if it follows them."""
        places, cue = self._places, self._places[at].cue
        first = next(k for k in range(at, -1, -1) if k == 0 or places[k - 1].cue != cue)
        before, following = places[first].before, next((each for each in places[at:] if each.cue != cue), None)
        if not first or re.search(r"\b(?:and|or|then)\b|[.:]", before) or places[first - 1].cue in (Cue.ALL, Cue.FOR):
            return []
        if any(each.is_a_turn for each in places[first : at + 1]):
            return []
        if cue == Cue.IF and may_be_of_something_else(before):
            return []
        may_lead = "," in before and "only" not in before
        if following and may_lead and not re.search(r"\b(?:and|then|where)\b", following.before):
            return []
        if following and cue == Cue.ALL and Cue.WITH in places[first].cues:  # "such that for all x, ..."
            return []
        own = [each for each in self._clauses if each.chain.formula is places[first - 1].formula]
        is_more = any(Cue.WITH in each.cues for each in places[first : at + 1])
        is_more |= any(each.property for each in own) or all(each.use == Use.CONDITION for each in own)
        return [] if is_more and cue != Cue.ALL else own

    def _read(self, place: Place, chains: Sequence[Chain]) -> Iterator[Clause]:
        clauses: dict[Chain, Clause] = {}
        for chain in (each for each in chains if (each.signs or each.problem) and not self._is_a_limit(each)):
            clause = clauses[chain] = Clause(chain, use := self._use(place, chain), place.cue)
            if self._role == Role.TEXT and use == Use.HYPOTHESIS and is_a_range_of_a_rate(place, chain):
                clause.cue = Cue.LET
            if chain.arrow and use == Use.MENTION:
                clause.use = Use.STEP
            for each in chain.conditions:
                if self._role == Role.RESULT and use == Use.STEP and explains_a_name(each, chain):
                    yield Clause(each, Use.HYPOTHESIS, Cue.WHERE)
                else:
                    clause.limit([each], each.is_general or bool(each.tails) or use != Use.STEP)
        for implication in implications_in([each for each in chains if not each.is_brace_label]):
            _join(implication, clauses)
        yield from clauses.values()

    def _is_a_limit(self, chain: Chain) -> bool:
        """As in "summing from t = 1 to t = T"."""
        return chain.is_about_an_index and not chain.formula.is_displayed and bool(_SUMS.search(self._words))

    def _use(self, place: Place, chain: Chain | None) -> Use:
        role, cue = self._role, place.cue
        is_simple = chain is None or chain.is_simple
        if chain and chain.is_brace_label:
            return Use.STEP
        if is_an_instance(place, role):
            return Use.MENTION
        if role in (Role.ASSUMPTION, Role.ALGORITHM):
            return Use.HYPOTHESIS
        if role == Role.TEXT and chain and is_a_range_of_a_rate(place, chain) and Cue.IF not in place.cues:
            return Use.HYPOTHESIS
        match cue:
            case Cue.LET if chain and _NOTES.search(place.before) and set(chain.ops) <= set(ORDERS) and not is_simple:
                return Use.STEP
            case Cue.LET | Cue.SUPPOSE:
                return Use.SUPPOSITION if (cue, role) == (Cue.SUPPOSE, Role.PROOF) else Use.HYPOTHESIS
            case Cue.IF if role == Role.TEXT and place.formula.is_displayed and self._ends_with(place):
                return Use.STEP
            case Cue.IF | Cue.FOR:
                return Use.CONDITION
            case Cue.SOME:
                return Use.HYPOTHESIS if is_simple or place.mood in (Cue.LET, Cue.SUPPOSE, Cue.IF) else Use.STEP
            case Cue.WHERE if role == Role.RESULT or chain is None or not set(chain.ops[:1]).isdisjoint(EQUALITIES):
                return Use.HYPOTHESIS
            case Cue.AIM if role == Role.TEXT and chain and chain.ops == [":="]:
                return Use.HYPOTHESIS
            case Cue.AIM if role != Role.RESULT and not (chain and len(chain.signs) > 2):
                return Use.AIM
        if cue == Cue.NONE and chain and is_described(place, chain):
            return Use.HYPOTHESIS
        is_stated = cue == Cue.THEN or (
            role == Role.PROOF if cue != Cue.NONE else role == Role.RESULT and not is_simple
        )
        return Use.STEP if place.formula.is_displayed or is_stated else Use.MENTION

    def _ends_with(self, place: Place) -> bool:
        """As "we use the method with the iteration ..." does, where nothing is left to hold under a condition."""
        earlier = self._places[: self._places.index(place)]
        return Cue.WITH in place.cues and Cue.IF not in place.cues and not any(each.cue == Cue.IF for each in earlier)

    def _asides(self) -> list[PaperFormula]:
        """The formulas of a remark in brackets, as in "(if t = 0, this is trivial)", but for its last words."""
        found, depth = list[PaperFormula](), 0
        for place in self._places:
            depth = max(0, depth + place.before.count("(") - place.before.count(")"))
            found += [place.formula] if depth and not place.after.startswith(")") else []
        return found

    def _qualify_last_conditions(self) -> None:
        """Those after the last step need not be conditions of it."""
        asserted = {each.chain.formula for each in self._clauses if each.use == Use.STEP}
        last = max((at for at, each in enumerate(self._places) if each.formula in asserted), default=len(self._places))
        later = list(dropwhile(lambda each: not may_be_of_something_else(each.before), self._places[last + 1 :]))
        formulas = {each.formula for each in later}
        for clause in (each for each in self._clauses if each.use == Use.CONDITION and each.chain.formula in formulas):
            clause.qualifier = clause.qualifier or "it may be a condition of something else"
            clause.use = Use.MENTION if is_of_something_else(later[0].before) else clause.use

    def _is_drawn_from_it(self, step: Clause) -> bool:
        """Whether it follows an arrow in a proof, and no longer has what the sentence says exists."""
        existing = {
            e.text for each in self._places if Cue.SOME in each.cues for own in each.chains for e in subjects_of(own)
        }
        is_free = bool(existing) and all(existing.isdisjoint(letters_in(each)) for each in step.chain.rows)
        # In |x - y| < delta => ..., it is chosen to make the implication true.
        others = (
            side for each in self._clauses if each.chain.formula is step.chain.formula for side in each.chain.sides
        )
        is_a_bound = any(letters_in(each) and letters_in(each) <= existing for each in others)
        return self._role == Role.PROOF and step.chain.arrow == "=>" and is_free and not is_a_bound

    def _qualify(self, hedge_of_list: str) -> None:
        words = self._words
        is_assumed = self._role == Role.ASSUMPTION or any(each.mood == Cue.SUPPOSE for each in self._places)
        exists = None if is_assumed else EXISTENCE.search(words)
        condition = _IF_IN_WORDS.search(words) or (IN_A_CASE.search(words) if self._role == Role.RESULT else None)
        places = {each.formula: each for each in self._places}
        for clause in self._clauses:
            if clause.use == Use.STEP:
                alternative = re.search(r"… ?,? or (?:that |else )?…", words)
                found = QUALIFIER.search(words) or (None if self._is_drawn_from_it(clause) else exists) or alternative
                clause.qualifier = found[0] if found else ""
                # What a result says exists is for its proof to supply, so the sentence's conditions are not given.
                is_denied = (
                    alternative or not all(map(WEAKENING.match, QUALIFIER.findall(words))) or HEDGE.search(words)
                )
                is_weaker = bool(found) and not is_denied and not is_seldom(self._saying.sentence)
                clause.is_weakened = is_weaker and not (exists and self._role != Role.PROOF)
            else:
                found = (
                    QUALIFIER.search(words) or HEDGE.search(words) or (None if self._role == Role.RESULT else condition)
                )
                clause.qualifier = clause.qualifier or (found[0] if found else hedge_of_list)
            limit = limit_of(places[clause.chain.formula], clause.use == Use.STEP)
            if limit := limit or (hedge_of_list if ALTERNATIVES.match(hedge_of_list) else ""):
                clause.qualifier, clause.is_weakened = limit, False
            if clause.cue in (Cue.WHERE, Cue.SINCE) and _ASIDE.search(words):
                clause.use = Use.MENTION
        for clause in (each for each in self._clauses if each.use == Use.CONDITION):
            clause.qualifier = clause.qualifier or ("in brackets" if clause.chain.formula in self._asides() else "")
            clause.use = Use.MENTION if is_set_aside(places[clause.chain.formula]) else clause.use
        self._qualify_last_conditions()
        if condition and self._places and self._role in (Role.RESULT, Role.PROOF, Role.TEXT):
            unread = Chain(self._places[0].formula, problem=_IN_WORDS, words=condition[0])
            self._clauses.insert(0, Clause(unread, Use.CONDITION, Cue.IF))
