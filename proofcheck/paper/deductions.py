"""A step with the premises that bear on it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from ..claims.premises import Deduction, Premise, names_in
from ..core.shapes import names_sizes
from ..core.terms import Call, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..steps.means import events_in
from ..syntax.conventions import letter_of
from .accusable import may_be_accused
from .clauses import Saying, Use
from .coordinates import size_doubts, size_equations, with_coordinates
from .cues import RELATING, UNREAD_REASON, only_asserts
from .descent import by_gradient_descent, step_sizes_of
from .facts import Fact, Kind, Offer, PaperStep
from .implied import implied
from .in_force import InForce
from .induction import by_induction
from .instances import Instances
from .integrals import lacks_a_moment, with_integrals
from .knowledge import TOTAL, Knowledge
from .meanings import Meanings
from .means import Means
from .namesakes import by_custom
from .notation.atoms import letters_in, spelled
from .notation.relations import Link
from .notation.vocabulary import ORDERS
from .outcomes import outside_means, round_of, sorted_terms
from .recurrences import unrolled_for
from .sampled_functions import as_estimates
from .sampling import Sampling
from .selection import Selection
from .source.passages import Role
from .starts import zero_starts
from .substitutions import at_given_indices, by_substitution
from .taylor import by_taylor
from .uncorrelated import given_its_point, of_independent_noise, of_random_signs
from .units import Unit

_INDUCTION_STEP = re.compile(r"for some|suppos|assum|induct\w+ (?:step|hypothesis)", re.IGNORECASE)
_MINIMISING = re.compile(r"minimi[sz]|(?<!non-)\bconvex(?! (?:set|hull|comb|dom))", re.IGNORECASE)
_MAXIMISING = re.compile(r"maxim|concave|reward|policy|ascent|\bdual|saddle|minimax", re.IGNORECASE)
_SUPPOSES = re.compile(r"\b(?:suppos|assum|if\b|would|absurd|impossible|false|contradict)", re.IGNORECASE)
_ROUGHLY = re.compile(r"\b(?:rough|approx|about\b|nearly|round(?:ed|ing)|in (?:base|binary))", re.IGNORECASE)
_WORDS_IN_A_FORMULA = re.compile(r"\\(?:text(?!style|color)|[mh]box|mathrm)")


class Assembly:
    def __init__(self, unit: Unit, meanings: Meanings) -> None:
        self._unit, self._meanings, self._of = unit, meanings, meanings.vocabulary.meanings
        self._introduced = {name for each in unit.head.prose.sayings for name in each.introduced}
        self._words = " ".join(part.passage.words for part in unit.parts)
        self._minimises = bool(_MINIMISING.search(self._words)) and not _MAXIMISING.search(self._words)
        self._step_sizes = step_sizes_of(unit, meanings.vocabulary)
        self._picked = meanings.randomness.picked.within([each.passage for each in unit.parts])

    def deduction(self, step: PaperStep, link: Link) -> Deduction:
        guards = self._meanings.guards(step.fact)
        goal = reduce(and_, link.terms)
        own = [Premise(f"{step.fact.id}/condition", each, guards.doubts, is_stated=True) for each in guards.terms]
        vocabulary = self._meanings.vocabulary
        offers = [*step.offers, *implied(step.fact, step.offers, vocabulary)]
        offers += as_estimates(step.fact, step.offers, self._meanings.randomness)
        force = InForce(self._meanings, step.fact, offers)
        knowledge = Knowledge(self._meanings, step.fact, offers, self._introduced, self._picked)
        round = round_of(goal, Means(vocabulary, knowledge, [goal]).kept, vocabulary)
        round = None if round and knowledge.random_indices(*round.indices) else round
        sampling = Sampling(self._meanings, knowledge, round)
        goal, offered = sampling.read(goal), PaperStep(step.fact, offers)
        instances = Instances(self._unit, self._meanings, force, sampling, knowledge, offered, goal)
        selection = Selection(self._unit, self._meanings, instances)
        premises = [*own, *selection.premises(goal, offered)]
        supposed = by_induction(self._unit, step.fact, step.offers, self._meanings)
        premises += [replace(each, term=sampling.read(each.term)) for each in supposed]
        premises = with_integrals(goal, premises, vocabulary)
        premises += by_custom([goal, *(each.term for each in premises)], vocabulary, self._words)
        premises += by_substitution(goal, list(premises), step.fact, step.offers, self._meanings)
        premises += at_given_indices(list(premises), step.offers)
        premises += by_gradient_descent(goal, list(premises), vocabulary, self._step_sizes)
        premises += zero_starts(goal, list(premises), step.offers, vocabulary)
        premises += by_taylor(goal, premises, vocabulary, step.fact.saying.sentence.words)
        terms = [goal, *(each.term for each in premises)]
        parameters = frozenset(each.name for each in names_in(terms) if instances.relevance.is_parameter(each))
        # A case may be an event, on which a premise's mean tells nothing.
        is_in_a_case = any(each.fact.kind == Kind.SUPPOSITION for each in step.offers)
        means = Means(vocabulary, knowledge, terms[:1] if is_in_a_case else terms)
        premises = [own for each in premises for own in self._with_means(each, terms, means, knowledge, parameters)]
        goal, of_means = means.with_doubts(goal)
        premises += given_its_point(goal, list(premises))
        premises += of_independent_noise(goal) if self._meanings.randomness.says_independent else ()
        premises += of_random_signs(goal, vocabulary.declared.signs) if "rademacher" in self._words.lower() else ()
        goal, *terms = with_coordinates([goal, *(each.term for each in premises)], self._meanings.vocabulary)
        premises = [
            replace(each, term=term, needs=(*each.needs, *size_doubts(term, goal, vocabulary)))
            for each, term in zip(premises, terms, strict=True)
        ]
        premises += size_equations([goal, *terms], vocabulary)
        names = goal.free.union(*(each.term.free for each in premises))
        unread, related = self._unread(step, force, knowledge)
        if any(each.words and not each.sides[0] for each in step.fact.clause.guards):  # a case that was not read
            related |= step.fact.letters
        related |= self._equated_by_its_case(step.fact)
        sorts = sorted_terms([goal, *terms], knowledge, means.kept, round, vocabulary)
        sentence = step.fact.saying.sentence
        is_supposed = step.fact.passage.role != Role.RESULT and (
            bool(_SUPPOSES.search(step.fact.passage.words)) or not all(each.has_relation for each in sentence.places)
        )
        is_supposed |= any(
            each.kind != Kind.DEFINITION
            for each in step.fact.under
            if not each.clause.chain.signs or each.kind == Kind.SUPPOSITION
        )
        is_supposed |= (
            vocabulary.declared.has_other_numbers
            or _ROUGHLY.search(sentence.words + step.fact.clause.chain.formula.text) is not None
        )
        is_unclear = link.is_hedged or selection.restates_the_goal or lacks_a_moment([goal, *terms], vocabulary)
        may_accuse = not is_unclear and may_be_accused(step) and not self._may_be_whole(goal)
        # A bound on how often an event happens rests on more than its formula.
        has_events = bool(events_in(goal))
        return Deduction(
            goal,
            tuple(premises),
            (
                *link.doubts,
                *of_means,
                *size_doubts(goal, goal, vocabulary),
                *self._meanings.changing_names(step.fact, goal),
            ),
            opaque={each: self._of[each].opaque for each in sorted(names) if self._of[each].opaque},
            letters={each: self._of[each].letter for each in sorted(names)},
            parameters=parameters & names,
            fixed=sorts.fixed | {each for each in names if self._of[each].letter in vocabulary.declared.fixed},
            known=sorts.known,
            varying=sorts.varying,
            has_read_noise=knowledge.has_read_noise,
            unread=frozenset(each for each in names if self._of[each].letter in unread or guards.problem),
            related=frozenset(each for each in names if self._of[each].letter in related),
            is_stated=step.fact.passage.role == Role.RESULT,
            may_accuse=may_accuse and not has_events,
            may_lack_a_constant=may_accuse and has_events,
            has_a_reason_in_words=_has_a_reason_in_words(step.fact, step.offers),
            minimises=self._minimises,
            is_against_its_chain=_is_against_its_chain(step.fact),
            gap=self._gap(step, goal, premises),
            is_supposed=is_supposed,
        )

    def _equated_by_its_case(self, step: Fact) -> set[str]:
        """The letters of "the case a = b", which words name and do not suppose."""
        sayings = next((each.prose.sayings for each in self._unit.parts if each.passage is step.passage), [])
        before = sayings[: sayings.index(step.saying) + 1] if step.saying in sayings else []
        case = next((each for each in reversed(before) if each.sentence.case), None)
        named = (each.chain for each in (case.clauses[:1] if case else ()) if each.use == Use.MENTION)
        letters = {name for chain in named if chain.ops == ["=="] for row in chain.rows for name in letters_in(row)}
        return letters - self._meanings.vocabulary.indices | _of_the_base_case(before[-2:])

    def _may_be_whole(self, goal: Term) -> bool:
        """Whether a witness may give a fraction to a name that the paper uses as the limit of a sum."""
        usage = self._meanings.vocabulary.usage
        reals = (each for each in names_in([goal]) if each.type is Type.REAL)
        return any(self._of[each.name].letter in usage.ends - self._meanings.vocabulary.integers for each in reals)

    def _with_means(
        self, premise: Premise, terms: Sequence[Term], means: Means, knowledge: Knowledge, parameters: frozenset[str]
    ) -> list[Premise]:
        term = premise.term
        indices = {each for each in term.free if self._of[each].letter in self._meanings.vocabulary.indices}
        if (total := means.in_total(term, parameters | indices)) is None:
            term, doubts = means.with_doubts(term)
            return [replace(premise, term=term, needs=(*premise.needs, *doubts))]
        needs = [*premise.needs, *means.doubts_in_total]
        if not all(map(knowledge.is_conditional, means.conditional_in(term))):
            needs.append(f"the means in {premise.id} are conditional ones")
        # Only what the total mean passed by must be constant.
        outside = (
            each for each in outside_means(total) if each.name in parameters | indices and each.name in term.free
        )
        unsure = {each.name for each in outside if not each.type.is_whole and not knowledge.is_known(each, TOTAL)}
        needs += [f"{each} is not random" for each in sorted(unsure)]
        own = (total, *unrolled_for(terms[0], total), *means.uncorrelated(term, terms))
        return [replace(premise, term=each, needs=tuple(needs)) for each in own]

    def _gap(self, step: PaperStep, goal: Term, premises: Sequence[Premise]) -> str:
        """Why a point that meets these premises may be no case of all that the paper assumes."""
        if not goal.free and not _stands_plainly(step.fact):
            return "the words around it may give its numbers another sense"
        terms = [goal, *(each.term for each in premises)]
        names = goal.free.union(*(each.free for each in terms))
        letters = [letter_of(self._of[each].letter) for each in names]
        for each in subterms(*terms):
            if isinstance(each, Call) and len(each.arguments) > self._of[each.name].places:
                return f"{each.name} is an unknown function, which the witness gives only at some points"
        if any(map(names_sizes, terms)):
            return "the witness chooses the dimension itself"
        for name in sorted(names):
            own = self._of[name]
            is_shared = letters.count(letter_of(own.letter)) > 1 and not own.is_bare
            if is_shared or own.hidden & set(letters) - {own.letter}:
                return f"{name} may depend on other symbols of the step, which the witness takes no account of"
        used = {each.term for each in premises}
        assumed = [
            each.fact for each in step.offers if each.fact.kind not in (Kind.STEP, Kind.MENTION) and not each.need
        ]
        for fact in (each for each in assumed if not set(letters).isdisjoint(map(letter_of, each.letters))):
            generals = self._meanings.generals(fact)
            if (
                self._meanings.link(fact).problem
                or self._meanings.link(fact).members
                or fact.clause.property
                or any(e.variables or e.guards or e.term not in used for e in generals)
            ):
                return f"{fact.printed} was not checked in full at the witness"
        guards = self._meanings.guards(step.fact)
        return "the step's own condition was not checked at the witness" if guards.problem or guards.members else ""

    def _unread(self, step: PaperStep, force: InForce, knowledge: Knowledge) -> tuple[set[str], set[str]]:
        """The letters of which the paper says more than was read, and those of which that may be an equation."""
        sayings = [*self._unit.head.prose.sayings, step.fact.saying] if self._unit.is_result else [step.fact.saying]
        facts = (e.fact for e in step.offers if e.fact.kind != Kind.MENTION and (not e.need or e.is_cited))
        lost = [e for e in facts if not e.letters.isdisjoint(step.fact.letters) and force.says_more(e)]
        lost = [each for each in lost if not {r"\to", r"\mapsto"} & set(each.clause.chain.ops)]
        listed = [e for e in lost if e.clause.chain.ops == ["in"] and e.clause.chain.sides[1][0].bracket == "{"]
        has_laws = any(
            self._meanings.link(each.fact).members for each in step.offers if each.fact.kind == Kind.DEFINITION
        )
        read = {"unbiased"} if knowledge.has_read_noise else set()
        read |= {"projection"} if has_laws else set()
        relating = [each for each in sayings if {word.lower() for word in RELATING.findall(each.sentence.words)} - read]
        relating += [each for each in sayings if UNREAD_REASON.search(each.sentence.words)]
        related = set[str]().union(*(each.related for each in relating), *(each.letters for each in listed))
        indices = self._meanings.vocabulary.indices
        return related.union(*(each.letters for each in lost)) - indices, related - indices


def _of_the_base_case(sayings: Sequence[Saying]) -> set[str]:
    """The k of "the case k = 1", unless the words go on to the induction step."""
    if any(_INDUCTION_STEP.search(each.sentence.words) for each in sayings):
        return set()
    named = (e.chain for each in sayings for e in each.clauses if e.use == Use.MENTION)
    return {spelled(each.sides[0]) for each in named if each.sets_an_index_to_a_number}


def _has_a_reason_in_words(step: Fact, offers: Sequence[Offer]) -> bool:
    """Which may say why it is sharper than an earlier bound. No words stand between two lines of one display."""
    chain = step.clause.chain
    in_display = (e.fact for e in offers if e.fact.clause.chain.formula is chain.formula and e.fact.kind == Kind.STEP)
    follows_a_bound = any(
        each.clause.chain.ops[each.links.start] in ORDERS for each in in_display if each.clause.chain.ops
    )
    return not (follows_a_bound or only_asserts(step.saying.sentence.words))


def _is_against_its_chain(step: Fact) -> bool:
    directions = {at: op[0] for at, op in enumerate(step.clause.chain.ops) if op in ORDERS}
    own = {directions.pop(at) for at in step.links if at in directions}
    return len(own) == 1 and bool(directions) and own.isdisjoint(directions.values())


def _stands_plainly(step: Fact) -> bool:
    sentence = step.saying.sentence
    are_relations = all(e.has_relation and not _WORDS_IN_A_FORMULA.search(e.formula.text) for e in sentence.places)
    return are_relations and only_asserts(sentence.words)
