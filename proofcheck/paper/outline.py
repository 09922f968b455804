"""A whole paper: its results and their proofs, and what each step may take from the rest of it."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from operator import attrgetter, or_

from ..steps.places import placed_need
from .clauses import Prose, Use, prose_of
from .conventions import conventions_of
from .cues import Cue
from .facts import Fact, Kind, Offer, PaperStep
from .introduced import Introduced
from .notation.atoms import spelled
from .notation.chains import Chain
from .notation.usage import INDEX_LETTERS, Letter
from .notation.vocabulary import EQUALITIES, Declarations
from .passage_facts import Ids, PassageFacts
from .randomness import PaperRandomness
from .scope import doubted_for
from .setting import THROUGHOUT, Setting
from .source.documents import Document
from .source.passages import Passage, Role

_MOST_STANDING = 300
_LAST_SENTENCES = 2
_IN_ANY_RESULT = frozenset(
    [
        "a",
        "all",
        "an",
        "and",
        "any",
        "are",
        "assume",
        "be",
        "by",
        "each",
        "every",
        "following",
        "for",
        "get",
        "have",
        "hold",
        "holds",
        "if",
        "in",
        "is",
        "it",
        "let",
        "obtain",
        "of",
        "satisfied",
        "satisfies",
        "satisfy",
        "such",
        "suppose",
        "that",
        "the",
        "then",
        "to",
        "under",
        "we",
        "where",
        "with",
    ]
)
_IN_WORDS = re.compile(
    r"(?:small|large|close) enough|sufficiently (?:small|large|close)"
    r"|(?:(?<=suppose )|(?<=assume )|(?<=\bif ))(?:(?!assumption|condition|hypothes)[a-z -]){12,}(?=[,.;]|$)"
    r"(?<!that)(?<!addition)(?<!more)(?<!over)(?<!ally)(?<!further)(?<!following)"
)
_SETTINGS = (Role.ASSUMPTION, Role.ALGORITHM)
_IN_PASSING = re.compile(r"example|instance|e\.g\.|\bcase\b|\bm(?:ay|ight)\b", re.IGNORECASE)


@dataclass(eq=False)
class Unit:
    """A result with its proofs, or another passage. Its letters have one meaning each."""

    id: str
    head: PassageFacts
    proofs: list[PassageFacts] = field(default_factory=list)
    uses: set[Unit] = field(default_factory=set)

    @property
    def title(self) -> str:
        return self.head.passage.title

    @property
    def is_result(self) -> bool:
        return self.head.passage.role == Role.RESULT

    @property
    def parts(self) -> list[PassageFacts]:
        return [self.head, *self.proofs]

    @property
    def steps(self) -> list[PaperStep]:
        """Those of the proof come before those of the statement."""
        return [step for part in (*self.proofs, self.head) for step in part.steps]

    @property
    def chains(self) -> list[Chain]:
        return [chain for part in self.parts for chain in part.prose.chains]

    @property
    def declared(self) -> Declarations:
        return reduce(or_, (part.prose.declared for part in self.parts))

    def rests_on(self, other: Unit) -> bool:
        pending, seen = [self], set[Unit]()
        while pending:
            if (unit := pending.pop()) is other:
                return True
            pending += unit.uses - seen
            seen |= unit.uses
        return False


class Outline:
    def __init__(self, document: Document) -> None:
        self.title, self.missing = document.title, document.missing
        self.units: list[Unit] = []
        self._ids, self._unit_ids, self._seen = Ids(), Ids(), set[Letter]()
        self._prose: dict[Passage, Prose] = {each: prose_of(each) for each in document.passages}
        self.conventions, self._setting = conventions_of(self._prose), Setting(self._prose)
        self.randomness = PaperRandomness(self._prose)
        self.conventions.aliases = self.randomness.histories.aliases
        self._labelled: dict[str, tuple[Unit, list[Fact]]] = {}
        proofs: dict[Passage | None, list[Passage]] = defaultdict(list)
        for passage in document.passages:
            proofs[passage.proves].append(passage)
        for passage in proofs[None]:
            if passage.formulas or passage.role == Role.RESULT:
                self._add(passage, proofs[passage])
        self._restated = self._restatements()
        self._heads: dict[tuple[str, str], set[str]] = defaultdict(set)  # for each, the ways in which it is defined
        self._standing = standing = {unit: list(_standing(unit)) for unit in self.units}
        for fact in (each for own in standing.values() for each in own if each.kind == Kind.DEFINITION):
            self._heads[fact.head].add(fact.printed)
        firsts = {each.head: each for own in reversed(standing.values()) for each in own[::-1] if _may_define(each)}
        self._notation = {each for head, each in firsts.items() if head not in self._heads}
        self._declared: dict[int, list[Declarations]] = defaultdict(list)  # by the text of each section
        for unit in (each for each in self.units if not each.is_result):
            self._declared[unit.head.passage.section[0]].append(unit.declared)

    def units_with_offers(self) -> Iterator[Unit]:
        """Those with steps, in their order. Each gets its offers from the rest of the paper as its turn comes."""
        recent, lasting = deque[tuple[Unit, Fact]](), deque[tuple[Unit, Fact]](maxlen=_MOST_STANDING)
        for unit in self.units:
            if unit.steps:
                self._offer(unit, [*lasting, *recent])
                yield unit
            recent.extend((unit, each) for each in self._standing[unit])
            while len(recent) > _MOST_STANDING:
                if self._may_last((oldest := recent.popleft())[1]):
                    lasting.append(oldest)

    def cited_by(self, unit: Unit) -> set[Unit]:
        """The other results that its proofs cite, whole or by one of their equations."""
        labels = (label for proof in unit.proofs for each in proof.prose.sayings for label in each.sentence.cites)
        cited = (self._labelled[each][0] for each in labels if each in self._labelled)
        again = (self._labelled[each][0] for each in self._restated.get(unit, ()))
        return {
            each
            for each in (*cited, *again)
            if each.is_result and each is not unit and unit not in self._restating(each)
        }

    def _restating(self, unit: Unit) -> set[Unit]:
        return {self._labelled[each][0] for each in self._restated.get(unit, ())}

    def _restatements(self) -> dict[Unit, list[str]]:
        """For a result with no proof, the label of a later one with a proof that repeats it or has it in its title."""
        found: dict[Unit, list[str]] = {}
        unproved: dict[str, Unit] = {}  # by its label
        alike: dict[str, list[Unit]] = defaultdict(list)  # by their last formula
        for unit in (each for each in self.units if each.is_result and each.head.steps):
            passage, last = unit.head.passage, "".join(unit.head.steps[-1].fact.printed.split())
            if not unit.proofs:
                unproved |= {passage.label: unit} if passage.label else {}
                alike[last].append(unit)
                continue
            # The same formula is often stated of two methods, which only the words tell apart.
            repeated = (each for each in alike[last][::-1] if _subject(passage) <= _subject(each.head.passage))
            if first := unproved.get(passage.restates) or next(repeated, None):
                label = f"restated {unit.id}"
                self._labelled[label] = (unit, [each for each in unit.head.facts if each.kind == Kind.STEP])
                found.setdefault(first, [label])
        return found

    def declared_before(self, unit: Unit) -> Declarations:
        """What the text says of the norm, e and pi holds in its section, and from the first sections throughout."""
        found = Declarations()
        for each in (e for section in (0, 1, 2, unit.head.passage.section[0]) for e in self._declared[section]):
            found.has_other_norm |= each.has_other_norm
            found.variables |= each.variables
        return found

    def _may_last(self, fact: Fact) -> bool:
        return fact.kind == Kind.DEFINITION or fact.passage.role in _SETTINGS or fact in self._notation

    def _add(self, passage: Passage, proofs: Sequence[Passage]) -> None:
        if passage.role == Role.TEXT:
            id = passage.section_id
        else:
            word = (passage.title or passage.role.name).split()[0].lower()
            id = self._unit_ids.new(passage.label or f"unlabelled-{word}", is_numbered=not passage.label)
        unit = Unit(id, PassageFacts(passage, self._prose[passage], id, self._ids, self._seen))
        # Of several conclusions, there is no telling which one a step serves.
        stated = [{offer for offer in each.offers if offer.fact.kind != Kind.STEP} for each in unit.head.steps]
        offers = dict.fromkeys([*unit.head.scope.lasting, *(o for each in unit.head.steps for o in each.offers[::-1])])
        given = [
            each if all(each in own for own in stated) else Offer(each.fact, f"{each.fact.printed} holds here")
            for each in offers
            if each.fact.kind not in (Kind.STEP, Kind.MENTION)
        ]
        if not stated:
            given += [Offer(each) for each in unit.head.facts if each.clause.use == Use.CONDITION]
        unit.proofs = [PassageFacts(each, self._prose[each], id, self._ids, self._seen, given) for each in proofs]
        for step in unit.head.steps:
            step.offers += _concluding(unit, step)
        for part in unit.parts:
            self._labelled |= {label: (unit, facts) for label, facts in part.labelled.items()}
        if passage.label:
            is_assumed = passage.role in _SETTINGS
            own = [
                each for each in unit.head.facts if each.kind == Kind.STEP or (is_assumed and each.kind != Kind.MENTION)
            ]
            self._labelled[passage.label] = (unit, own)
        self.units.append(unit)

    def _offer(self, unit: Unit, before: Sequence[tuple[Unit, Fact]]) -> None:
        sayings = [each for part in unit.parts for each in part.prose.sayings]
        labels = [label for each in sayings for label in each.sentence.cites]
        cited = {self._labelled[each][0] for each in labels if each in self._labelled}
        introduced = Introduced(sayings if unit.is_result else [], unit.chains)
        own = {each.head for each in _local(unit)}
        standing = list(self._in_force(unit, before, cited, introduced, own))
        stated = [label for each in unit.head.prose.sayings for label in each.sentence.cites] if unit.is_result else []
        for part in unit.parts:
            places = {each: at for at, each in enumerate(part.prose.sayings)}
            for step in part.steps:
                at = places[step.fact.saying]
                near = (step.fact.saying, *part.prose.sayings[max(0, at - 1) : at + 2])
                if part is unit.head:  # a proof may end in words, as in "take u = x in Lemma 2"
                    near += tuple(each for proof in unit.proofs for each in proof.prose.sayings[-_LAST_SENTENCES:])
                labels = [label for each in near for label in each.sentence.cites] + self._restated.get(unit, [])
                offers = [
                    *self._cited(unit, step, labels, True),
                    *step.offers,
                    *self._cited(unit, step, stated, False),
                    *standing,
                ]
                best: dict[Fact, Offer] = {}
                for each in offers:
                    first = best.setdefault(each.fact, each)
                    if first.need and not each.need:
                        best[each.fact] = replace(first, need="")
                step.offers = list(best.values())

    def _in_force(
        self,
        unit: Unit,
        before: Sequence[tuple[Unit, Fact]],
        cited: set[Unit],
        introduced: Introduced,
        own: set[tuple[str, str]],
    ) -> Iterator[Offer]:
        """The latest definition of each thing, the assumptions, and what the text of the same section has said."""
        here, defined = unit.head.passage, dict.fromkeys(own, unit)
        latest_first = before[::-1]
        names_assumptions = any(each.head.passage.role == Role.ASSUMPTION for each in cited)
        for source, fact in sorted(latest_first, key=lambda each: each[0] not in cited):
            there, doubt = fact.passage, placed_need(fact.printed, fact.where)
            if fact.kind == Kind.DEFINITION:
                if introduced.hides(fact.defined[:1]) or (fact.head in defined and defined[fact.head] is not source):
                    continue
                is_sure, is_likely = self._reach(fact, here, source in cited)
                is_sure |= len(self._heads[fact.head]) == 1 and self._setting.holds(fact, here)
                if is_sure or is_likely:
                    defined[fact.head] = source
                    yield Offer(fact, "" if is_sure else doubt)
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
                yield Offer(fact, doubt)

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

    def _supposed_in_words(self, unit: Unit) -> set[str]:
        """A result's hypotheses that have no formula, which nothing but the same words can meet."""
        passage = unit.head.passage
        sentences = (each.sentence.template for each in self._prose[passage].sayings)
        return {e[0] for each in sentences for e in _IN_WORDS.finditer(each)} if passage.role == Role.RESULT else set()

    def _cited(self, unit: Unit, step: PaperStep, labels: Sequence[str], is_near: bool) -> Iterator[Offer]:
        """What is cited within the unit is offered only if it came earlier."""
        firm = {each.fact for each in step.offers if not each.need}
        printed = {each.printed for each in firm if each.kind != Kind.STEP}
        for source, facts in (self._labelled[each] for each in dict.fromkeys(labels) if each in self._labelled):
            if source is unit:
                yield from (Offer(e.fact, e.need, is_near) for e in step.offers if e.fact in facts)
                continue
            if source.rests_on(unit):
                continue
            unit.uses.add(source)
            in_words = self._supposed_in_words(source) - self._supposed_in_words(unit)
            for fact in (each for each in facts if not each.problem):
                own = (
                    e
                    for e in (*fact.under, *fact.perhaps_under, *_local(source))
                    if e.clause.chain not in fact.clause.guards
                )
                lacking = (
                    ()
                    if fact.clause.qualifier or in_words
                    else tuple(sorted((e for e in own if e.printed not in printed), key=attrgetter("id")))
                )
                is_sure = not (fact.clause.qualifier or in_words) and (not lacking or fact.passage.role in _SETTINGS)
                yield Offer(fact, "" if is_sure else f"the hypotheses of {fact.id} hold here", is_near, lacking=lacking)


def _subject(result: Passage) -> set[str]:
    """The words and references that may say what it is about."""
    words = re.sub(r"\\label\{[^{}]*\}|\\[a-zA-Z]+", " ", result.words).lower()
    return set(re.findall(r"\{[^{}]+\}|\w+", words)) - _IN_ANY_RESULT


def _local(unit: Unit) -> list[Fact]:
    """The definitions in a result's statement, which mean something else elsewhere."""
    return [each for each in unit.head.facts if each.kind == Kind.DEFINITION] if unit.is_result else []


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


def _concluding(unit: Unit, step: PaperStep) -> Iterator[Offer]:
    """The steps of the proof that stand under no supposition of its own."""
    firm = {each.fact for each in step.offers if not each.need}
    for fact in (each for proof in unit.proofs for each in proof.facts[::-1] if not each.problem):
        own = [each for each in (*fact.under, fact) if each not in firm and each.kind not in (Kind.STEP, Kind.MENTION)]
        own = [each for each in own if each.clause.chain not in fact.clause.guards]
        is_free = all(each.kind == Kind.DEFINITION and each.defined[0].text not in step.fact.letters for each in own)
        if is_free and fact.kind in (Kind.STEP, Kind.DEFINITION):
            is_sure = doubted_for(fact) <= firm and not any(each.scope.is_of_a_case(fact) for each in unit.proofs)
            yield Offer(fact, "" if is_sure else f"{fact.printed} holds here")
