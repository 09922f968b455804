"""A whole paper: its results and their proofs, and what each step may take from the rest of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile
from operator import attrgetter

from .backgrounds import Background
from .clauses import Prose, Use, prose_of
from .conventions import conventions_of
from .defined_terms import DefinedTerms
from .existing import Existing
from .facts import Fact, Kind, Offer, PaperStep
from .lasting import SETTINGS, Lasting
from .moduli import allow_negative_moduli
from .named_conditions import NamedConditions
from .notation.usage import INDEX_LETTERS, Letter
from .notation.vocabulary import Declarations
from .other_rules import OtherRules
from .passage_facts import Ids, PassageFacts
from .randomness import PaperRandomness
from .restatements import restatements
from .scope import doubted_for
from .setting import Setting
from .source.documents import Document
from .source.passages import Passage, Role
from .units import Unit
from .wordings import is_said_by

_LAST_SENTENCES = 2
_REACHED = re.compile(
    r"\b(?:this|which|that) (?:proves|shows|establishes) (?:§|the claim|it\b)|\b(?:is|are) (?:now )?(?:proved"
    r"|proven)\b(?! \w)"
    r"|(?:completes|concludes|finishes) the (?:induction|proof of)|\bдоказан",
    re.IGNORECASE,
)
_IN_WORDS = re.compile(
    r"(?:small|large|close) enough|sufficiently (?:small|large|close)"
    r"|(?:(?<=suppose )|(?<=assume )|(?<=\bif ))(?:(?!assumption|condition|hypothes)[a-z -]){12,}(?=[,.;]|$)"
    r"(?<!that)(?<!addition)(?<!more)(?<!over)(?<!ally)(?<!further)(?<!following)"
)


class Outline:
    def __init__(self, document: Document) -> None:
        self.title, self.missing = document.title, document.missing
        self.units: list[Unit] = []
        self._ids, self._unit_ids, self._seen = Ids(), Ids(), set[Letter]()
        self._prose: dict[Passage, Prose] = {each: prose_of(each) for each in document.passages}
        allow_negative_moduli(self._prose)
        self.conventions = conventions_of(self._prose)
        self.randomness = PaperRandomness(self._prose)
        self.conventions.aliases = self.randomness.histories.aliases
        self._labelled: dict[str, tuple[Unit, list[Fact]]] = {}
        proofs: dict[Passage | None, list[Passage]] = defaultdict(list)
        for passage in document.passages:
            proofs[passage.proves].append(passage)
        for passage in proofs[None]:
            if passage.formulas or passage.role == Role.RESULT:
                self._add(passage, proofs[passage])
        self._lasting, self._background = Lasting(self.units, Setting(self._prose)), cache(self._background_of)
        self._other_rules, self._existing = OtherRules(self.units), Existing(self.units)
        self._named, self._defined = NamedConditions(self.units), DefinedTerms(self.units)
        self._restated = restatements(self.units, self._background)
        for unit in self._restated.values():
            self._labelled[_as_restated(unit)] = (unit, [each for each in unit.head.facts if each.kind == Kind.STEP])
        self._declared: dict[int, list[Declarations]] = defaultdict(list)  # by the text of each section
        for unit in (each for each in self.units if not each.is_result):
            self._declared[unit.head.passage.section[0]].append(unit.declared)

    def units_with_offers(self) -> Iterator[Unit]:
        """Those with steps, in their order. Each gets its offers from the rest of the paper as its turn comes."""
        for unit in self._lasting.before:
            self._offer(unit)
            yield unit

    def cited_by(self, unit: Unit) -> set[Unit]:
        """The other results that its proofs cite, whole or by one of their equations."""
        cited = self._cited_in(unit.proofs)
        again = [self._restated[unit]] if unit in self._restated else []
        return {e for e in (*cited, *again) if e.is_result and e is not unit and self._restated.get(e) is not unit}

    def declared_before(self, unit: Unit) -> Declarations:
        """What the text says of the norm, e and pi holds in its section, and from the first sections throughout."""
        found = Declarations()
        for each in (e for section in (0, 1, 2, unit.head.passage.section[0]) for e in self._declared[section]):
            found.has_other_norm |= each.has_other_norm
            found.variables |= each.variables
        return found

    def _add(self, passage: Passage, proofs: Sequence[Passage]) -> None:
        if passage.role == Role.TEXT:
            id = passage.section_id
        else:
            word = (passage.title or passage.role.name).split()[0].lower()
            id = self._unit_ids.new(passage.label or f"unlabelled-{word}", is_numbered=not passage.label)
        seen = set(self._seen) if passage.is_a_figure else self._seen
        unit = Unit(id, PassageFacts(passage, self._prose[passage], id, self._ids, seen))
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
            is_assumed = passage.role in SETTINGS
            own = [
                each for each in unit.head.facts if each.kind == Kind.STEP or (is_assumed and each.kind != Kind.MENTION)
            ]
            self._labelled[passage.label] = (unit, own)
        self.units.append(unit)

    def _cited_in(self, parts: Sequence[PassageFacts]) -> set[Unit]:
        labels = (label for part in parts for each in part.prose.sayings for label in each.sentence.cites)
        return {self._labelled[each][0] for each in labels if each in self._labelled}

    def _background_of(self, unit: Unit) -> Background:
        named = {each.head.passage for each in self._cited_in([unit.head]) if unit.is_result}
        return Background(unit, self._lasting.assumed_for(unit, self._cited_in(unit.parts)), named)

    def _offer(self, unit: Unit) -> None:
        standing = [*self._named.assumed_by(unit), *self._lasting.in_force(unit, self._cited_in(unit.parts))]
        standing += list(self._defined.used_by(unit, standing))
        again = [_as_restated(self._restated[unit])] if unit in self._restated else []
        stated = [label for each in unit.head.prose.sayings for label in each.sentence.cites] if unit.is_result else []
        for part in unit.parts:
            places = {each: at for at, each in enumerate(part.prose.sayings)}
            for step in part.steps:
                at = places[step.fact.saying]
                near = (step.fact.saying, *part.prose.sayings[max(0, at - 1) : at + 2])
                if part is unit.head:  # a proof may end in words, as in "take u = x in Lemma 2"
                    near += tuple(each for proof in unit.proofs for each in proof.prose.sayings[-_LAST_SENTENCES:])
                labels = [label for each in near for label in each.sentence.cites] + again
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
                step.offers = self._existing.told_apart(list(best.values()))
                step.offers += self._other_rules.fitting(unit, step.fact, step.offers)

    def _supposed_in_words(self, unit: Unit) -> set[str]:
        """A result's hypotheses that have no formula, which nothing but the same words can meet."""
        passage = unit.head.passage
        sentences = (each.sentence.template for each in self._prose[passage].sayings)
        return {e[0] for each in sentences for e in _IN_WORDS.finditer(each)} if passage.role == Role.RESULT else set()

    def _cited(self, unit: Unit, step: PaperStep, labels: Sequence[str], is_near: bool) -> Iterator[Offer]:
        """What is cited within the unit is offered only if it came earlier."""
        firm = {each.fact for each in step.offers if not each.need}
        assumed = [each for each in firm if each.kind != Kind.STEP]
        for source, facts in (self._labelled[each] for each in dict.fromkeys(labels) if each in self._labelled):
            if source is unit:
                yield from (Offer(e.fact, e.need, is_near) for e in step.offers if e.fact in facts)
                yield from _of_ended_cases(unit, step, facts) if is_near else ()
                yield from _of_reached_aims(unit, step, facts) if is_near else ()
                continue
            if source.rests_on(unit):
                continue
            unit.uses.add(source)
            in_words = self._supposed_in_words(source) - self._supposed_in_words(unit)
            whole = _only_whole_in(source, unit)
            for fact in (each for each in facts if not each.problem):
                around = self._background(source).lacking_in(self._background(unit), fact)
                own = (
                    e
                    for e in (
                        *fact.under,
                        *fact.perhaps_under,
                        *source.local,
                        *(around if fact.kind == Kind.STEP else ()),
                    )
                    if e.clause.chain not in fact.clause.guards
                )
                is_limited = fact.clause.qualifier or in_words or fact.passage.is_a_figure or whole & fact.letters
                unmet = () if is_limited else (each for each in own if not is_said_by(each, assumed))
                lacking = tuple(sorted(unmet, key=attrgetter("id")))
                is_sure = not is_limited and (not lacking or fact.passage.role in SETTINGS)
                yield Offer(fact, "" if is_sure else f"the hypotheses of {fact.id} hold here", is_near, lacking=lacking)


def _of_ended_cases(unit: Unit, step: PaperStep, cited: Sequence[Fact]) -> Iterator[Offer]:
    """A proof may come back to a case, and then cites what it showed there."""
    offered = {each.fact for each in step.offers}
    for proof in (each for each in unit.proofs if each.passage is step.fact.passage):
        earlier = takewhile(lambda each: each.clause is not step.fact.clause, proof.facts)
        own = (each for each in earlier if each in cited and each.kind == Kind.STEP and not each.problem)
        yield from (Offer(each, f"{each.printed} holds here", is_cited=True) for each in own if each not in offered)


def _of_reached_aims(unit: Unit, step: PaperStep, cited: Sequence[Fact]) -> Iterator[Offer]:
    """A display that was to be shown, once the words have said that it is."""
    for sayings in (each.prose.sayings for each in unit.proofs if each.passage is step.fact.passage):
        for aim in (e for e in cited if e.clause.use == Use.AIM and e.saying in sayings and not e.clause.qualifier):
            between = sayings[sayings.index(aim.saying) + 1 : sayings.index(step.fact.saying)]
            if any(_REACHED.search(each.sentence.words) for each in between):
                mention = replace(aim, kind=Kind.MENTION, problem="", steps=())
                yield Offer(mention, f"{aim.printed} has been shown", is_cited=True, is_guessed=True)


def _only_whole_in(source: Unit, unit: Unit) -> set[str]:
    """The letters that a cited result calls integers, and the citing one does not. An index is one by custom."""
    usual = frozenset() if re.search(r"\breals?\b", unit.head.passage.words) else INDEX_LETTERS
    return source.head.prose.declared.integers - unit.declared.integers - usual if source.is_result else set()


def _as_restated(unit: Unit) -> str:
    """The label by which a first statement cites it."""
    return f"restated {unit.id}"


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
