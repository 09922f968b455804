"""Witnesses of many premises. The search may have to leave some out, which must then be met in another way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..certify.judge import Counterexample, Outcome
from ..claims.premises import Deduction, Premise, terms_of
from ..core.terms import Name, Term
from .irrationals import is_defined, is_irrational
from .means import has_means
from .solvable import solvable
from .trials import Trials

MOST_UNMET = 4  # premises, beyond which no point is likely to meet them all
LONGER_SEARCH = 50  # rounds, among many premises
_LONG_CLIMB = 5  # times the usual effort, once an edit is proved


class Witnessed(NamedTuple):
    witness: Counterexample
    met: Sequence[Premise]
    unmet: Sequence[Premise] = ()


class Witnesses:
    def __init__(self, deduction: Deduction, trials: Trials) -> None:
        self._deduction, self._goal, self._trials = deduction, deduction.goal, trials

    def consistent(self, premises: Sequence[Premise]) -> list[Premise]:
        """Without those that seem to contradict the ones before them."""
        kept, defined = list[Premise](), is_defined(self._goal)

        def extend(more: Sequence[Premise]) -> None:
            if self._trials.may_all_hold([*terms_of([*kept, *more]), defined], is_brief=len(more) > 1):
                kept.extend(more)
            elif len(more) > 1:
                extend(more[: len(more) // 2])
                extend(more[len(more) // 2 :])

        if self._trials.may_all_hold([defined]) and not has_means(terms_of(premises)):
            extend(premises)
            return kept
        plain = [each for each in premises if not has_means([each.term])]
        if self._trials.may_all_hold([defined]):
            extend(plain)
        return [each for each in premises if each in kept or each not in plain or not kept]

    def but_for_ties(self, premises: Sequence[Premise]) -> Witnessed | None:
        """One at which the premises between irrationals seem to hold. Balls cannot confirm a tie."""
        ties = [each for each in premises if is_irrational(each.term)]
        rest = [each for each in premises if each not in ties]
        witness = self._trials.counterexample(self._goal, terms_of(rest)) if 0 < len(ties) <= MOST_UNMET else None
        is_near = witness and all(self._seems_to_hold(each.term, witness) for each in ties)
        return Witnessed(witness, rest, ties) if witness and is_near else None

    def but_for_solvable(self, premises: Sequence[Premise]) -> Witnessed | None:
        """One that can be extended to the others."""
        spare = self._solvable(premises)
        needed = [each for each in premises if each not in spare]
        conditions = [*terms_of(needed), *dict.fromkeys(spare.values())]
        witness = self._trials.counterexample(self._goal, conditions, LONGER_SEARCH) if spare else None
        return Witnessed(witness, needed) if witness else None

    def surely_meets(self, witness: Counterexample, premise: Premise) -> bool:
        is_given = premise.term.free <= witness.point.keys()
        return is_given and self._trials.judged(premise.term, (), witness.point).outcome == Outcome.HOLDS

    def binding(self, witness: Counterexample, met: Sequence[Premise], unmet: Sequence[Premise]) -> list[Premise]:
        """Without those to which the witness can be extended."""
        spare = self._solvable([*met, *unmet]) if unmet else {}
        return [each for each in unmet if each not in spare or not self._seems_to_hold(spare[each], witness)]

    def meeting_all(
        self, witness: Counterexample, met: Sequence[Premise], unmet: Sequence[Premise]
    ) -> Witnessed | None:
        """A proof can confirm a tie between irrationals. For other premises, a new witness is sought."""
        trials, terms = self._trials, terms_of(met)

        def follows(term: Term) -> bool:
            # The witness has no value for a name that an equation makes irrational.
            named = {
                e.parts[0].name for e in terms if e.op == "==" and isinstance(e.parts[0], Name) and is_irrational(e)
            }
            if not (term.free - named <= witness.point.keys() and trials.holds(term, witness.point, terms)):
                return False
            choices = dict.fromkeys(((), tuple(trials.nearest(term, terms))))
            return any(trials.proof(term, each).proof for each in choices)

        following = [each for each in unmet if follows(each.term)]
        if len(following) == len(unmet):
            return Witnessed(witness, [*met, *following])
        wanted = [*met, *(each for each in unmet if each not in following)]
        found = trials.rare_counterexample(self._goal, terms_of(wanted), _LONG_CLIMB)
        return Witnessed(found, wanted) if found else None

    def _seems_to_hold(self, term: Term, witness: Counterexample) -> bool:
        return term.free <= witness.point.keys() and self._trials.holds(term, witness.point)

    def _solvable(self, premises: Sequence[Premise]) -> dict[Premise, Term]:
        return {} if self._deduction.varying else solvable(self._goal, premises)
