"""Proofs of an easier goal that implies the real one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ..claims.premises import Deduction, names_in
from ..core.terms import Term
from ..core.traverse import subterms
from .coefficients import is_a_coefficient
from .combination import with_names_for_repeats, with_names_for_sums
from .comparing import Comparer
from .definitions import with_definitions
from .known import may_be_fixed, with_all_known
from .means import has_means
from .moments import Moments
from .parameters import reasons_for
from .signs import is_a_sign
from .summands import summands, with_sums_for_bounds
from .trials import Trials

_MOST_NESTED = 2  # sums
_MOST_CHOICES = 2  # of hypotheses, for one pair of terms


class Shortcuts:
    def __init__(self, deduction: Deduction, trials: Trials) -> None:
        self._deduction, self._trials = deduction, trials
        self._trials_of_moments = trials.of(replace(deduction, varying=(), hints=()))
        self._trials_of_parameters = trials.of(replace(deduction, varying=(), hints=()))
        self._comparers: dict[tuple[Term, ...], Comparer] = {}

    def renew(self) -> None:
        self._trials_of_moments.renew()

    def in_general(self, goal: Term) -> Term | None:
        """The goal with a name for each vector that both sides share, if that is proved, as by Jensen."""
        general, trials = with_names_for_repeats(goal), self._trials
        if general == goal or trials.counterexample(general, []):
            return None
        return general if trials.proof(general, []).proof and trials.example(goal, []) is not None else None

    def by_combining(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        """The hypotheses that are used. For this it does not matter what their sums and means stand for."""
        trials = self._trials
        (named, *terms), signs = with_names_for_sums([goal, *hypotheses])
        sources = dict(zip(terms[::-1], hypotheses[::-1], strict=True))
        given = trials.linear_reasons(named, [*terms, *signs])
        if given is None and named != goal and trials.seems_to_follow(named, [*terms, *signs]):
            given = next(trials.near_reasons(named, [*terms, *signs]), None)
        if not given or (given := trials.used_in_proof(named, given)) is None:
            return None
        own = [sources[each] for each in given if each in sources]
        return None if trials.example(goal, own) is None else own

    def by_terms(self, goal: Term, hypotheses: Sequence[Term]) -> tuple[list[Term], frozenset[str]] | None:
        """The hypotheses that are used, and the names that must not be random, where the sums' terms are compared."""
        fixed = may_be_fixed(self._deduction)
        deduction = replace(self._deduction, fixed=self._deduction.fixed | fixed)
        own = Shortcuts(deduction, self._trials.of(deduction))
        ways = (own._term_by_term, own._through_sums, own._through_definitions, own._from_the_first_side)
        used = next((found for each in ways if (found := each(goal, hypotheses)) is not None), None)
        if used is None or self._trials.example(goal, used) is None:
            return None
        names = [each.name for each in names_in([goal, *used]) if not each.type.is_whole]
        return used, fixed.intersection(names if has_means([goal, *used]) else ())

    def _through_sums(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        stronger = with_sums_for_bounds(goal, hypotheses)
        if stronger == goal or (first := self._term_by_term(stronger, hypotheses)) is None:
            return None
        second = self.by_combining(goal, [stronger, *hypotheses])
        return None if second is None else [each for each in hypotheses if each in first or each in second]

    def _through_definitions(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        (own, used, guards), trials = with_definitions(goal, hypotheses), self._trials
        if not used:
            return None
        others = [each for each in hypotheses if each not in used]
        for each in (own, *guards):
            choices = (trials.nearest(each, others), *islice(trials.near_reasons(each, others), 1))
            proofs = (trials.used_in_proof(each, some, is_likely=each is own) for some in choices)
            if (reasons := [each] if each in others else next((e for e in proofs if e is not None), None)) is None:
                return None
            used += reasons
        return list(dict.fromkeys(used))

    def _from_the_first_side(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        """After a == b between vectors, b == c follows from a == c."""
        trials, is_of_vectors = self._trials, goal.op == "==" and goal.parts[0].type.is_array
        links = [each for each in hypotheses if is_of_vectors and each.op == "==" and each.parts[1] == goal.parts[0]]
        for link in links[:1]:
            own, others = goal.with_parts(link.parts[0], goal.parts[1]), [e for e in hypotheses if e != link]
            for some in islice(trials.near_reasons(own, others), 1):
                if (used := trials.used_in_proof(own, some)) is not None and trials.proof(goal, [link, own]).proof:
                    return [link, *used]
        return None

    def _term_by_term(self, goal: Term, hypotheses: Sequence[Term], outer: Sequence[Term] = ()) -> list[Term] | None:
        """`outer` are those hypotheses that bound the indices of the sums around the goal, two for each."""
        trials = self._trials
        for own, bounds, sources, provided in summands(goal, hypotheses) if len(outer) < 2 * _MOST_NESTED else ():
            if not trials.seems_to_follow(own, terms := [*sources, *bounds]):
                continue
            reasons = [] if provided is None else trials.used_in_proof(provided, trials.nearest(provided, hypotheses))
            if reasons is None:
                continue
            proofs = self._of_terms(own, terms, [*outer, *bounds])
            if (used := next((each for each in proofs if each is not None), None)) is not None:
                return list(dict.fromkeys([*(sources[each] for each in used if each in sources), *reasons]))
        return None

    def _of_terms(self, goal: Term, given: list[Term], bounds: Sequence[Term]) -> Iterator[list[Term] | None]:
        """For each way to prove it, the hypotheses that are used if that succeeds."""
        yield self._term_by_term(goal, given, bounds)
        yield self.by_moments(goal, given)
        for some in islice(self._trials.likely_reasons(goal, given), _MOST_CHOICES):
            yield self._trials.used_in_proof(goal, list(dict.fromkeys([*bounds, *some])))
        yield self._trials.used_in_proof(goal, self._trials.nearest(goal, given))
        general, signs = with_names_for_repeats(goal), list(dict.fromkeys([*bounds, *filter(is_a_sign, given)]))
        if self._trials.seems_to_follow(general, signs):
            yield self._trials.used_in_proof(general, signs, is_likely=True)

    def comparer(self, hypotheses: Sequence[Term]) -> Comparer:
        if (key := tuple(hypotheses)) not in self._comparers:
            self._comparers[key] = Comparer(self._deduction, key, self._trials.seed)
        return self._comparers[key]

    def by_comparing(self, goal: Term, *levels: Sequence[Term]) -> tuple[list[Term], frozenset[str]] | None:
        """The hypotheses that are used, and the names that must not be random. Each level has the ones before it."""
        comparer = self.comparer(levels[-1])
        about = list(dict.fromkeys(tuple(e for e in each if e in comparer.about_parameters) for each in levels))
        if (found := next(filter(None, (comparer.comparison(goal, set(each)) for each in levels)), None)) is None:
            return None
        used = list(found.premises)
        for claim in found.claims:
            if (own := reasons_for(self._trials_of_parameters, claim, about)) is None:
                return None
            used += own
        used = list(dict.fromkeys(used))
        return None if self._trials.example(goal, used) is None else (used, found.fixed)

    def by_form(self, goal: Term, *levels: Sequence[Term]) -> list[Term] | None:
        """The hypotheses that are used, for a goal about parameters alone."""
        parameters = self._deduction.parameters
        about = [[each for each in level if is_a_coefficient(each, parameters)] for level in levels]
        used = reasons_for(self._trials_of_parameters, goal, about) if is_a_coefficient(goal, parameters) else None
        return None if used is None or self._trials.example(goal, used) is None else used

    def by_moments(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        """The hypotheses that are used. With no means left, the search can tell which are needed."""
        return self._from_moments(Moments(self._deduction), goal, hypotheses)

    def by_moments_if_known(self, goal: Term, hypotheses: Sequence[Term]) -> tuple[list[Term], list[str]] | None:
        """The same with the needs under which it holds, where the paper does not say what is known."""
        deduction, needs = with_all_known(self._deduction, goal, self._trials.indices([goal]))
        if not needs or (used := self._from_moments(Moments(deduction), goal, hypotheses)) is None:
            return None
        terms = set(subterms(goal, *used))
        return used, [need for each, need in needs.items() if each in terms or each in names_in([goal, *used])]

    def _from_moments(self, moments: Moments, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        trials = self._trials_of_moments
        if not has_means([goal]) or (plain := moments.of_goal(goal)) is None:
            return None
        sources = {own: each for each in hypotheses[::-1] if (own := moments.of_premise(each)) is not None}
        terms = list(sources)[::-1]
        for given in trials.likely_reasons(plain, terms) if trials.seems_to_follow(plain, terms) else ():
            if (used := trials.used_in_proof(plain, given)) is not None and trials.example(plain, used) is not None:
                return [sources[each] for each in used]
        return None
