"""A fact in force, taken at the terms of a step, with the needs that this brings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from ..claims.premises import OPTIMALITY, Premise, names_in
from ..core.linear import constant
from ..core.terms import ZERO, Call, Name, Term
from ..core.traverse import subterms
from ..steps.places import placed_need
from .dependence import is_explicit, is_tied
from .facts import Fact, Kind, Offer, PaperStep, latest_steps
from .general import General, Targets, terms_in
from .in_force import InForce
from .knowledge import Knowledge
from .linear import spread
from .loose import loose_letters
from .meanings import Meanings, at_random_points
from .notation.usage import INDEX_LETTERS
from .ranges import OwnRanges
from .recurrences import Forms, consequences
from .relevance import Relevance, body_of
from .sampling import Sampling
from .units import Unit

_LATEST = 6  # of the earlier steps, which may have little in common with this one


class Instances:
    def __init__(
        self,
        unit: Unit,
        meanings: Meanings,
        force: InForce,
        sampling: Sampling,
        knowledge: Knowledge,
        step: PaperStep,
        goal: Term,
    ) -> None:
        self._unit, self._meanings, self._of = unit, meanings, meanings.vocabulary.meanings
        self._force, self._sampling, self._knowledge = force, sampling, knowledge
        self._step, self._goal, self._forms = step.fact, goal, Forms.of(goal)
        self.relevance = Relevance(meanings, step)
        self._ranges = OwnRanges(unit, meanings, step.fact)
        self._is_by_contradiction = any("contradict" in part.passage.words for part in unit.parts)
        self._is_explicit = cache(partial(is_explicit, offers=step.offers, meanings=meanings))
        self._is_tied = cache(partial(is_tied, offers=step.offers, meanings=meanings))
        self.latest = set(latest_steps(step.offers, _LATEST))
        self.latest |= {each.fact for each in step.offers if each.fact.saying is step.fact.saying}

    def of(self, offer: Offer, targets: Targets) -> Iterator[tuple[int, Premise, Term]]:
        """Each with the rank and the term of the instance that it comes from."""
        fact, step = offer.fact, self._step
        steps = tuple(each.id for each in fact.steps or [fact] if each.kind == Kind.STEP)
        first = self._unit.head.steps[0].fact.under if self._unit.is_result and self._unit.head.steps else ()
        is_stated = fact.kind == Kind.HYPOTHESIS and fact in first
        is_doomed = self._is_by_contradiction and fact.kind == Kind.SUPPOSITION
        is_borrowed = (
            offer.is_cited and fact.kind == Kind.STEP and all(e.passage is not fact.passage for e in self._unit.parts)
        )
        id, generals = fact.id, self._meanings.generals(fact, is_borrowed)
        if (
            fact.kind == Kind.DEFINITION
            and len(fact.defined) == 2
            and any(e.variables for e in generals)
            and self._is_tied(fact)
        ):
            generals = [e.with_a_need_elsewhere(f"{fact.id} holds at other points") for e in generals]
        if not is_borrowed and (loose := loose_letters(offer, step, self._meanings, fact in self.latest)):
            generals = [*generals, *self._meanings.generals(fact, False, loose)]
        if (derived := self._meanings.generals(fact, are_derived=True)) and self._is_explicit(fact):
            generals = [*generals, *derived]
        if fact is step:
            id, steps, generals = fact.id + OPTIMALITY, (), self._meanings.own_laws(fact)
        for general in generals:
            need, provided = self._force.what_lacks(offer, general)
            for count, term, needs in general.instances(targets, self._force.sets):
                if self._is_before_the_start(term, fact) and not self._is_before_the_start(general.term, fact):
                    continue
                if count and is_borrowed and self._is_beside_the_point(term, general):
                    continue
                needs += tuple(f"{each} is not random" for each in self._random_indices(term, general))
                term = self._sampling.read(spread(term, self._of))
                if self._sampling.is_at_known_points(term, general.term):
                    needs = tuple(each for each in needs if each != at_random_points(fact))
                needs = self._force.open(general.needs if offer.is_granted else (need, *needs))
                for each in (*consequences(term, targets.ends, self._forms), term):
                    yield (
                        count,
                        Premise(
                            id,
                            each,
                            needs,
                            steps,
                            is_stated,
                            is_doomed,
                            offer.is_guessed or self._force.may_be_an_equation(general),
                            provided,
                        ),
                        term,
                    )

    def doubts_about(self, fact: Fact, term: Term) -> Iterator[str]:
        """What may keep a fact that is in force from applying to this step."""
        step, goal = self._step, self._goal
        letters = {self._of[each].letter for each in term.free if self._of[each].is_bare} & fact.own_letters
        is_outer = fact.kind != Kind.STEP and fact.saying is not step.saying and not fact.clause.general
        if is_outer and (rebound := letters & step.clause.general - INDEX_LETTERS):
            yield f"{min(rebound)} is the one of {fact.id} here"
        if self._ranges.replaces(fact, body_of(term)):
            yield placed_need(fact.printed, fact.where)
        if (body := body_of(term)).op == "==" and fact.kind != Kind.STEP:
            for count, value in (body.parts, body.parts[::-1]):
                # Authors leave out the ceiling in T = 1/epsilon.
                if isinstance(count, Name) and count.type.is_whole and not value.type.is_whole:
                    yield f"{count} is a whole number"
        is_case = fact.kind == Kind.SUPPOSITION and self.relevance.objects(term) and not self._has_means(term)
        if is_case and self._has_means(goal):
            yield f"{fact.printed} holds at every outcome here"

    def _is_beside_the_point(self, instance: Term, general: General) -> bool:
        """As |u + v|^2 <= 2 |u|^2 + 2 |v|^2 is, with no names of the paper's own, at a sum that the step lacks."""
        is_universal = all(each.type.is_array and each in general.variables for each in names_in([general.term]))
        sums = {each for each in subterms(instance) if each.op == "+" and each.type.is_array}
        return is_universal and bool(sums) and sums.isdisjoint(subterms(self._goal))

    def _has_means(self, term: Term) -> bool:
        return any(self._of[each].is_mean for each in term.free)

    def _random_indices(self, instance: Term, general: General) -> list[str]:
        """Those that were put into its means. A fact that names one itself is about that one."""
        moving = {each.name for each in general.variables if each.type.is_number}
        if not any(moving & each.free for each in self._means_in(general.term)):
            return []
        calls = (e for mean in self._means_in(instance) for e in terms_in(mean) if isinstance(e, Call))
        indices = (
            index
            for each in calls
            for index in (
                each.parts[1:-1] if self._of[each.name].is_mean else each.arguments[: self._of[each.name].places]
            )
        )
        found = self._knowledge.random_indices(*indices) & instance.free
        drawn = self._meanings.randomness.draws
        return sorted(
            e for e in found - (general.term.free - moving) if self._of[e].is_bare or self._of[e].letter not in drawn
        )

    def _means_in(self, term: Term) -> Iterator[Call]:
        return (each for each in terms_in(term) if isinstance(each, Call) and self._of[each.name].is_mean)

    def _is_before_the_start(self, term: Term, fact: Fact) -> bool:
        """Whether it has an x_0 where the method starts from x_1, or is a rule that would define the start."""
        starts, first = self._meanings.randomness.constants.starts, body_of(term).parts[0]
        is_defined = fact.kind == Kind.DEFINITION and isinstance(first, Call) and len(first.parts) == 2
        if is_defined and starts.get(self._of[first.parts[0].name].letter, -1) == constant(first.parts[1]):
            return True
        calls = (each for each in terms_in(term) if isinstance(each, Call) and each.arguments == (ZERO,))
        return any(starts.get(self._of[each.name].letter) == 1 for each in calls)
