"""A step with the premises that bear on it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from ..claims.premises import Deduction, Premise, names_in
from ..core.linear import linear_form
from ..core.ops.logic import RELATIONS
from ..core.shapes import names_sizes
from ..core.terms import Call, Name, Over, Term
from ..core.traverse import operands, subterms
from ..core.types import Type
from ..read.latex.nodes import NAMES
from ..syntax.conventions import is_parameter, letter_of
from .clauses import Use
from .coordinates import size_doubts, with_coordinates
from .facts import Fact, Kind, Offer, PaperStep
from .general import Occurrence, occurrences
from .hints import hinted
from .meanings import Meanings
from .means import Means
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import Meaning
from .outline import Unit
from .recurrences import consequences, rounds_between
from .source.passages import Role

_SUPPOSES = re.compile(r"\b(?:suppos|assum|if\b|would|absurd|impossible|false|contradict)", re.IGNORECASE)
_ROUNDS = 3
_MOST_FOLLOWED = 5
_MOST_PREMISES = 12
_MOST_ABOUT_PARAMETERS = 10
_LATEST = 6  # of the earlier steps, which may have little in common with this one


class Assembly:
    def __init__(self, unit: Unit, meanings: Meanings) -> None:
        self._unit, self._meanings, self._of = unit, meanings, meanings.vocabulary.meanings
        self._words = " ".join(part.passage.words for part in unit.parts)
        self._is_by_contradiction = "contradict" in self._words

    def deduction(self, step: PaperStep) -> Deduction:
        link, guards = self._meanings.link(step.fact), self._meanings.guards(step.fact)
        goal = reduce(and_, link.terms)
        own = [Premise(f"{step.fact.id}/condition", each, guards.doubts, is_stated=True) for each in guards.terms]
        premises = [*own, *self._chosen(goal, step)]
        terms = [goal, *(each.term for each in premises)]
        parameters = frozenset(each.name for each in names_in(terms) if self._is_parameter(each))
        # A case may be an event, on which a premise's mean tells nothing.
        is_in_a_case = any(each.fact.kind == Kind.SUPPOSITION for each in step.offers)
        means = Means(self._meanings.vocabulary, terms[:1] if is_in_a_case else terms)
        goal, premises = means.read(goal), [self._with_means(each, means, parameters) for each in premises]
        goal, *terms = with_coordinates([goal, *(each.term for each in premises)], self._meanings.vocabulary)
        premises = [replace(each, term=term) for each, term in zip(premises, terms, strict=True)]
        names = goal.free.union(*(each.term.free for each in premises))
        chain = step.fact.clause.chain
        is_remark = chain.is_simple and not chain.formula.is_displayed and step.fact.passage.role != Role.RESULT
        # Outside a proof, "L = ... <= ..." may give an old letter a new meaning.
        is_lettered = len(chain.sides[0]) == 1 and chain.sides[0][0].is_bare and chain.sides[0][0].kind in NAMES
        is_remark |= (
            is_lettered and chain.ops[0] == "==" and not step.fact.links.start and step.fact.passage.role == Role.TEXT
        )
        unread, related = self._unread(step)
        sentence = step.fact.saying.sentence
        is_supposed = step.fact.passage.role != Role.RESULT and (
            bool(_SUPPOSES.search(step.fact.passage.words)) or not all(each.has_relation for each in sentence.places)
        )
        is_supposed |= any(
            each.kind != Kind.DEFINITION
            for each in step.fact.under
            if not each.clause.chain.signs or each.kind == Kind.SUPPOSITION
        )
        return Deduction(
            goal,
            tuple(premises),
            (*link.doubts, *size_doubts([goal, *terms], self._meanings.vocabulary)),
            opaque={each: self._of[each].opaque for each in sorted(names) if self._of[each].opaque},
            letters={each: self._of[each].letter for each in sorted(names)},
            parameters=parameters & names,
            fixed=frozenset(
                each for each in names if self._of[each].letter in self._meanings.vocabulary.declared.fixed
            ),
            unread=frozenset(each for each in names if self._of[each].letter in unread or guards.problem),
            related=frozenset(each for each in names if self._of[each].letter in related),
            is_stated=step.fact.passage.role == Role.RESULT,
            may_accuse=not link.is_hedged and step.fact.clause.use != Use.AIM and not is_remark,
            is_complete=self._is_complete(step, goal, premises),
            is_supposed=is_supposed,
        )

    def _with_means(self, premise: Premise, means: Means, parameters: frozenset[str]) -> Premise:
        indices = {each for each in premise.term.free if self._of[each].letter in self._meanings.vocabulary.indices}
        if (total := means.in_total(premise.term, parameters | indices)) is None:
            return replace(premise, term=means.read(premise.term))
        need = f"the means in {premise.id} are given the past, its terms have means, and its parameters are not random"
        return replace(premise, term=total, needs=(*premise.needs, need))

    def _is_complete(self, step: PaperStep, goal: Term, premises: Sequence[Premise]) -> bool:
        """Whether a point that meets these premises is a case of all that the paper assumes."""
        terms = [goal, *(each.term for each in premises)]
        names = goal.free.union(*(each.free for each in terms))
        letters = [letter_of(self._of[each].letter) for each in names]
        has_functions = any(
            isinstance(e, Call) and len(e.arguments) > self._of[e.name].places for e in subterms(*terms)
        )
        if (
            has_functions
            or any(map(names_sizes, terms))
            or any(self._of[e].hidden & set(letters) - {self._of[e].letter} for e in names)
        ):
            return False
        if any(letters.count(letter_of(self._of[e].letter)) > 1 and not self._of[e].is_bare for e in names):
            return False
        used = {each.term for each in premises}
        assumed = [
            each.fact for each in step.offers if each.fact.kind not in (Kind.STEP, Kind.MENTION) and not each.need
        ]
        for fact in (each for each in assumed if not set(letters).isdisjoint(map(letter_of, each.letters))):
            generals = self._meanings.generals(fact)
            if self._meanings.link(fact).problem or any(
                e.variables or e.guards or e.term not in used for e in generals
            ):
                return False
        return not self._meanings.guards(step.fact).problem

    def _unread(self, step: PaperStep) -> tuple[set[str], set[str]]:
        """The letters of which the paper says more than was read, and those of which that may be an equation."""
        sayings = [*self._unit.head.prose.sayings, step.fact.saying] if self._unit.is_result else [step.fact.saying]
        facts = (e.fact for e in step.offers if e.fact.kind != Kind.MENTION and (not e.need or e.is_cited))
        lost = [e for e in facts if not e.letters.isdisjoint(step.fact.letters) and self._meanings.link(e).problem]
        lost = [each for each in lost if not {r"\to", r"\mapsto"} & set(each.clause.chain.ops)]
        listed = [e for e in lost if e.clause.chain.ops == ["in"] and e.clause.chain.sides[1][0].bracket == "{"]
        related = set[str]().union(*(each.related for each in sayings), *(each.letters for each in listed))
        indices = self._meanings.vocabulary.indices
        return related.union(*(each.letters for each in lost)) - indices, related - indices

    def _doubts_about(self, fact: Fact, term: Term, step: Fact, goal: Term) -> Iterator[str]:
        """What may keep a fact that is in force from applying to this step."""
        letters = {self._of[each].letter for each in term.free if self._of[each].is_bare} & fact.letters
        is_outer = fact.kind != Kind.STEP and fact.saying is not step.saying and not fact.clause.general
        if is_outer and (rebound := letters & step.clause.general - INDEX_LETTERS):
            yield f"{min(rebound)} is the one of {fact.id} here"
        is_case = fact.kind == Kind.SUPPOSITION and self._objects(term) and not self._has_means(term)
        if is_case and self._has_means(goal):
            yield f"{fact.printed} holds at every outcome here"

    def _has_means(self, term: Term) -> bool:
        return any(self._of[each].is_mean for each in term.free)

    def _chosen(self, goal: Term, step: PaperStep) -> list[Premise]:
        """Those that share terms with the goal, then with what these bring in, and last those about parameters."""
        index = self._meanings.vocabulary.term("a round", "round", Meaning(""), (), Type.INT)
        assert isinstance(index, Name)
        targets = dict.fromkeys([*occurrences(goal), *rounds_between(list(occurrences(goal)), index)])
        found: dict[Term, tuple[float, Premise]] = {}
        latest = {each.fact for each in [e for e in step.offers if e.fact.kind == Kind.STEP][:_LATEST]}
        latest |= {each.fact for each in step.offers if each.fact.saying is step.fact.saying}
        offers, followed = [*step.offers, *hinted(step, self._words)], set[Fact]()
        for round in range(_ROUNDS):
            terms, names = {each.term for each in targets}, goal.free.union(*(each.free for each in found))
            letters = {self._of[each].letter for each in names}.union(*(self._of[each].hidden for each in names))
            new: dict[Term, Fact] = {}
            for rank, offer in enumerate(offers):
                if letters.isdisjoint(offer.fact.letters) or (offer.fact in followed and offer.fact.kind == Kind.STEP):
                    continue
                for count, premise, basis in self._premises(offer, list(targets)):
                    doubts = self._doubts_about(offer.fact, premise.term, step.fact, goal)
                    premise = replace(premise, needs=(*premise.needs, *doubts))
                    if (offer.fact.kind == Kind.MENTION or offer.need == offer.fact.id) and _gap(premise.term) == _gap(
                        goal
                    ):
                        continue  # to grant it would be to grant the step
                    forms = dict.fromkeys([premise, replace(premise, term=basis)])
                    worth = max(self._worth(e, terms, names, offer, offer.fact in latest, round) for e in forms)
                    worth *= 0.4 if self._has_stray_index(basis, names) else 1
                    is_better = premise.term in found and len(premise.needs) < len(found[premise.term][1].needs)
                    if worth and (premise.term not in found or is_better):
                        found[premise.term] = (
                            worth + offer.is_cited - round / 2 - rank / 300 - count / 5 - 0.3 * bool(premise.needs),
                            premise,
                        )
                        new |= (
                            {premise.term: offer.fact}
                            if worth >= (1 if premise.needs else 0.45) and offer.fact not in followed
                            else {}
                        )
            best = sorted(new, key=lambda each: -found[each][0])[:_MOST_FOLLOWED]
            targets |= dict.fromkeys(each for term in best for each in occurrences(term))
            followed |= set(new.values())
        ranked = [premise for _, premise in sorted(found.values(), key=lambda each: -each[0])]
        large = [each for each in ranked if self._objects(each.term)][:_MOST_PREMISES]
        names = goal.free.union(*(each.term.free for each in large))
        small = [each for each in ranked if not self._objects(each.term) and not names.isdisjoint(each.term.free)]
        small = [each for each in small if not each.needs or each.term.free <= names or each.steps]
        small.sort(key=lambda each: (bool(each.needs), not each.term.free <= names))
        return [each for each in ranked if each in large or each in small[:_MOST_ABOUT_PARAMETERS]]

    def _has_stray_index(self, term: Term, names: frozenset[str]) -> bool:
        """As a fact about round t has for a step about the sum over t."""
        return any(self._of[each].is_bare and self._of[each].letter in ("t", "k") for each in term.free - names)

    def _objects(self, term: Term) -> set[Term]:
        """Its names and calls that are no parameters, and no arguments of other calls."""
        indices = self._meanings.vocabulary.indices
        return {
            each
            for each in self._outermost(_body(term))
            if each.type.is_array or not (self._is_parameter(each) or self._of[each.name].letter in indices)
        }

    def _is_parameter(self, term: Name | Call) -> bool:
        """L and L_t are, but not a function L(w)."""
        name = term.parts[0] if isinstance(term, Call) else term
        meaning, signature = self._of[term.name], name.type.signature
        is_matrix = (signature.result if signature else name.type) == Type.MATRIX
        return (
            not is_matrix
            and is_parameter(meaning.letter)
            and (not signature or len(signature.parameters) <= meaning.places)
        )

    def _outermost(self, term: Term) -> Iterator[Name | Call]:
        if isinstance(term, Name | Call) and not self._of[term.name].is_mean:
            yield from () if term.type.is_whole else (term,)
        else:
            yield from (each for part in operands(term) for each in self._outermost(part))

    def _worth(
        self, premise: Premise, terms: set[Term], names: frozenset[str], offer: Offer, is_latest: bool, round: int
    ) -> float:
        """0 if it does not bear on the terms. If it is high, its own terms are followed too."""
        term, is_step = premise.term, offer.fact.kind in (Kind.STEP, Kind.MENTION)
        objects, body = self._objects(term), _body(term)
        share = len(objects & terms) / max(1, len(objects))
        is_link = len(offer.fact.links) < len(offer.fact.clause.chain.signs) and is_step
        if isinstance(term, Over) and any(
            isinstance(e, Call) and term.index in e.free and e in terms for e in self._outermost(body)
        ):
            return 0.4 + share + (0.5 - 0.3 * is_link) * is_latest if objects else 0.9  # it is about the terms of a sum
        if body.op == "==" and body.parts[0] in terms and (round < 2 or not premise.needs):
            return 1.3 + share / 2
        if not objects:
            return 0 if names.isdisjoint(term.free) else 0.9 if term.free <= names else 0.5
        if (
            (is_latest or offer.is_cited)
            and share >= (0.6 if any("for every" in e for e in premise.needs) else 0.1)
            and not round
        ):
            return 0.8 + share - 0.3 * (is_link and share < 1)
        if is_latest and not round and not share and not any(map(self._objects, terms)) and len(names & term.free) > 1:
            return 0.8  # a step about parameters alone
        if body.op == "==" and body.parts[1] in terms and (not is_step or offer.fact.clause.chain.is_brace_label):
            return 1
        if share == 1:
            return 1.6 - 0.3 * bool(round)
        return 0.95 * share if share >= (0.7 if round or premise.needs else 0.4) else 0

    def _premises(self, offer: Offer, targets: Sequence[Occurrence]) -> Iterator[tuple[int, Premise, Term]]:
        """Each with the rank and the term of the instance that it comes from."""
        fact = offer.fact
        steps = tuple(each.id for each in fact.steps or [fact] if each.kind == Kind.STEP)
        first = self._unit.head.steps[0].fact.under if self._unit.is_result and self._unit.head.steps else ()
        is_stated = fact.kind == Kind.HYPOTHESIS and fact in first
        is_doomed = self._is_by_contradiction and fact.kind == Kind.SUPPOSITION
        ends = {each.term.name for each in targets if isinstance(each.term, Call) and not each.scope}
        is_borrowed = (
            offer.is_cited and fact.kind == Kind.STEP and all(e.passage is not fact.passage for e in self._unit.parts)
        )
        for general in self._meanings.generals(fact, is_borrowed):
            for count, term, needs in general.instances(targets):
                needs = general.needs if offer.is_granted else (offer.need, *needs)
                for each in (*consequences(term, ends), term):
                    yield (
                        count,
                        Premise(
                            fact.id, each, tuple(filter(None, needs)), steps, is_stated, is_doomed, offer.is_guessed
                        ),
                        term,
                    )


def _gap(relation: Term) -> object:
    if relation.op not in RELATIONS:
        return relation
    return linear_form(
        relation.parts[0] - relation.parts[1] if ">" in relation.op else relation.parts[1] - relation.parts[0]
    )


def _body(term: Term) -> Term:
    while isinstance(term, Over) or term.op == "or":
        term = term.parts[0] if isinstance(term, Over) else term.parts[-1]
    return term
