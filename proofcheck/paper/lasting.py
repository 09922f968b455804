"""What goes on holding after the passage that says it: definitions, assumptions and the running text."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..steps.places import placed_need
from .clauses import Use
from .cues import NOT_ADOPTED, Cue
from .facts import Fact, Kind, Offer
from .notation.atoms import spelled
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import EQUALITIES
from .setting import THROUGHOUT, Setting
from .source.passages import Passage, Role
from .units import Unit

_MOST_STANDING = 300
SETTINGS = (Role.ASSUMPTION, Role.ALGORITHM)
_EXAMPLE = re.compile(r"(?<!for )(?:example|illustrat|\btoy\b)", re.IGNORECASE)
_RIVAL = re.compile(r"baseline|compar|competit|\\cite", re.IGNORECASE)
_IN_PASSING = re.compile(r"example|instance|e\.g\.|\bcase\b|\bm(?:ay|ight)\b", re.IGNORECASE)


class Lasting:
    def __init__(self, units: Sequence[Unit], setting: Setting) -> None:
        self._units, self._setting = units, setting
        self._heads: dict[tuple[str, str], set[str]] = defaultdict(set)  # for each, the ways in which it is defined
        self._standing = standing = {unit: list(_standing(unit)) for unit in self._units}
        for fact in (each for own in standing.values() for each in own if each.kind == Kind.DEFINITION):
            if not fact.passage.is_a_figure:
                self._heads[fact.head].add(fact.printed)
        firsts = {each.head: each for own in reversed(standing.values()) for each in own[::-1] if _may_define(each)}
        self._notation = {each for head, each in firsts.items() if head not in self._heads}
        self.before = dict(self._before_each())

    def _before_each(self) -> Iterator[tuple[Unit, list[tuple[Unit, Fact]]]]:
        """Each unit with steps, and the earlier facts that may still hold there, with their units."""
        recent, lasting = deque[tuple[Unit, Fact]](), deque[tuple[Unit, Fact]](maxlen=_MOST_STANDING)
        for unit in self._units:
            if unit.steps:
                yield unit, [*lasting, *recent]
            recent.extend((unit, each) for each in self._standing[unit])
            while len(recent) > _MOST_STANDING:
                if self._may_last((oldest := recent.popleft())[1]):
                    lasting.append(oldest)

    def _may_last(self, fact: Fact) -> bool:
        return fact.kind == Kind.DEFINITION or fact.passage.role in SETTINGS or fact in self._notation

    def in_force(self, unit: Unit, cited: set[Unit]) -> Iterator[Offer]:
        return self._offers(unit, self.before[unit], cited)

    def assumed_for(self, unit: Unit, cited: set[Unit]) -> Iterator[Offer]:
        """Only definitions and hypotheses, which can be asked for in any order, since no cycle goes through them."""
        before = [each for each in self.before.get(unit, ()) if each[1].kind in (Kind.DEFINITION, Kind.HYPOTHESIS)]
        return self._offers(unit, before, cited)

    def _offers(self, unit: Unit, before: Sequence[tuple[Unit, Fact]], cited: set[Unit]) -> Iterator[Offer]:
        """The latest definition of each thing, the assumptions, and what the text of the same section has said."""
        introduced, own = unit.introduced, {each.head for each in unit.local}
        here, defined = unit.head.passage, dict.fromkeys(own, unit)
        latest_first = before[::-1]
        names_assumptions = any(each.head.passage.role == Role.ASSUMPTION for each in cited)
        for source, fact in sorted(latest_first, key=lambda each: each[0] not in cited):
            there, doubt = fact.passage, placed_need(fact.printed, fact.where)
            if there.is_a_figure:
                is_near = source in cited or there.section[0] == here.section[0]
                if is_near and _is_a_rule(fact) and fact.head not in defined:
                    is_shown_only = NOT_ADOPTED.search(there.words) or _RIVAL.search(there.words)
                    yield Offer(fact, doubt, is_guessed=bool(is_shown_only) and source not in cited)
            elif fact.kind == Kind.DEFINITION:
                if fact.head in defined and defined[fact.head] is not source:
                    continue
                if introduced.hides(fact.defined[:1]):
                    yield from [Offer(fact, doubt, is_guessed=True)] if introduced.has_only_the_terms_of(fact) else []
                    continue
                is_sure, is_likely = self._reach(fact, here, source in cited)
                is_sure |= len(self._heads[fact.head]) == 1 and self._setting.holds(fact, here)
                if is_sure and _is_only_shown(fact, source, here):
                    is_sure, is_likely = False, True
                if is_sure or is_likely:
                    defined[fact.head] = source
                    yield Offer(fact, "" if is_sure else doubt, is_guessed=not is_sure and _is_not_adopted(fact))
            elif there.role == Role.ASSUMPTION:
                is_sure = source in cited or not (names_assumptions or introduced.hides_part_of(fact))
                yield Offer(fact, "" if is_sure and not fact.clause.qualifier else doubt)
            elif (
                self._setting.holds(fact, here)
                and not introduced.hides_part_of(fact)
                and not (fact.defined and fact.head in own)
            ):
                yield Offer(fact)
            elif there.role == Role.ALGORITHM:
                if source in cited or (there.section[0] == here.section[0] and not introduced.hides_part_of(fact)):
                    yield Offer(fact, "" if source in cited and not fact.clause.qualifier else doubt)
            elif fact in self._notation and (fact.head in own or introduced.hides(fact.defined[:1])):
                continue
            elif (fact in self._notation or _is_in_reach(fact, here)) and not source.rests_on(unit):
                unit.uses |= {source} if fact.kind == Kind.STEP else set()
                yield Offer(fact, doubt, is_guessed=_is_not_adopted(fact))

    def _reach(self, definition: Fact, here: Passage, is_cited: bool) -> tuple[bool, bool]:
        """Whether it is surely in force here, and whether it may be. Papers define x and y anew all the time."""
        there, is_rule = definition.passage, definition.head[1] == "#"
        if there.role == Role.RESULT:
            return False, is_cited or (definition.is_new and there.section[0] == here.section[0])
        is_lasting = is_rule or (definition.is_new and len(definition.defined) + len(spelled(definition.defined)) > 2)
        is_lasting |= there.role == Role.ASSUMPTION or (
            definition.is_new and definition.clause.chain.formula.is_displayed
        )
        is_only = len(self._heads[definition.head]) == 1
        is_lasting |= is_only and ":=" in definition.clause.chain.ops and not definition.defined[0].is_bare
        is_near = there.section[0] == here.section[0]
        # Another section may be about another method.
        is_shared = is_near or not is_rule or there.role != Role.TEXT
        is_sure = (is_lasting and is_only and is_shared) or (is_cited and there.role != Role.TEXT)
        is_likely = there.section == here.section or (is_lasting and (is_near or len(self._heads[definition.head]) < 4))
        return is_sure and not definition.clause.qualifier, is_sure or is_likely


def _is_only_shown(rule: Fact, source: Unit, here: Passage) -> bool:
    """As an example is, which its sentence, the sentence that leads to it or its heading may tell."""
    if rule.passage.role != Role.TEXT or rule.head[1] != "#":
        return False
    sayings = source.head.prose.sayings
    leading = [each.sentence for each in sayings[: sayings.index(rule.saying)][-1:] if not each.sentence.places]
    heading = rule.passage.section_id if rule.passage.section != here.section else ""
    is_announced = any(map(_EXAMPLE.search, (heading, *(each.words for each in leading))))
    at = [each.formula for each in rule.saying.sentence.places].index(rule.clause.chain.formula)
    words = " ".join(rule.saying.sentence.words.split("…")[: at + 1])
    return is_announced or bool(NOT_ADOPTED.search(words))


def _is_not_adopted(fact: Fact) -> bool:
    """As the rule of another method is, against which no step may be held."""
    return _is_a_rule(fact) and bool(NOT_ADOPTED.search(fact.saying.sentence.words))


def _may_define(fact: Fact) -> bool:
    """Papers list their notation as plain equations, such as h_i = |J_i|^2."""
    chain = fact.clause.chain
    if fact.passage.role != Role.TEXT or chain.ops != ["=="] or chain.is_simple or fact.defined != chain.sides[0]:
        return False
    is_passing = fact.clause.qualifier or _IN_PASSING.search(fact.saying.sentence.words)
    return not is_passing and (len(fact.defined) > 1 or not fact.defined[0].is_bare)


@lru_cache(maxsize=2 * _MOST_STANDING)
def _says_throughout(words: str) -> bool:
    return bool(THROUGHOUT.search(words))


def _is_for_the_whole_paper(fact: Fact) -> bool:
    return fact.clause.property is not None or _says_throughout(fact.saying.sentence.words)


def _is_in_reach(fact: Fact, here: Passage) -> bool:
    """Of what the text between results says. A value given to a letter does not go on."""
    chain = fact.clause.chain
    if fact.is_a_start and fact.kind != Kind.STEP:
        return True
    if chain.ops == ["=="] and chain.is_simple and not fact.clause.property:
        return False
    is_near = fact.passage.section[0] == here.section[0] or _is_for_the_whole_paper(fact)
    return fact.passage.section == here.section or (fact.kind == Kind.HYPOTHESIS and is_near)


def _standing(unit: Unit) -> Iterator[Fact]:
    """What may still hold after the unit."""
    role = unit.head.passage.role
    rules = [each for each in unit.head.facts if _is_a_rule(each)] if role in (Role.TEXT, Role.ALGORITHM) else []
    for fact in (each for each in unit.head.facts if not each.problem):
        if fact.clause.use == Use.CONDITION:
            yield from [fact] if any(_completes(fact, each) for each in rules) else []
            continue
        is_said = role in (Role.TEXT, Role.ASSUMPTION) and (fact.kind != Kind.MENTION or role == Role.TEXT)
        is_said |= role == Role.ALGORITHM and fact.kind == Kind.HYPOTHESIS
        if is_said or (fact.kind == Kind.DEFINITION and role in (Role.ALGORITHM, Role.RESULT)):
            yield fact


def _is_a_rule(fact: Fact) -> bool:
    return bool(fact.defined) and fact.clause.chain.ops[0] in EQUALITIES and fact.head[1] == "#"


def _completes(condition: Fact, rule: Fact) -> bool:
    """As "with m_0 = 0" and "with eta > 0" do, in the sentence of an update rule."""
    chain = condition.clause.chain
    if condition.saying is not rule.saying or condition.clause.cue != Cue.IF:
        return False
    is_a_range = chain.is_simple and set(chain.ops) <= {"<", "<=", ">", ">=", "in"}
    is_meant = condition.is_a_start or (is_a_range and not condition.letters <= INDEX_LETTERS)
    is_a_case = re.search(r"\b(?:if|when|whenever|otherwise|unless)\b", rule.saying.sentence.words, re.IGNORECASE)
    return is_meant and not is_a_case and not condition.letters.isdisjoint(rule.letters)
