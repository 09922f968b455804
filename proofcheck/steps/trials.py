"""The three questions about a goal and some hypotheses: is there a counterexample, an example, or a proof?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import and_

from ..certify.judge import PRECISIONS, Counterexample, Judgement, Outcome, judge
from ..claims.premises import Deduction, names_in, statement_of
from ..core.points import Point
from ..core.terms import ONE, ZERO, Apply, Call, Name, Number, Over, Term
from ..core.traverse import conjuncts, rewrite, subterms
from ..core.types import Type
from ..meter import SECOND
from ..prove.prover import prove
from ..prove.request import Answer, Request
from ..syntax.conventions import COUNTERS, TIMES
from .combination import combined
from .means import has_means, known_terms, with_one_outcome, with_two_outcomes
from .points import PointFinder

TRUTH = Apply("==", ONE, ONE)

_ROUNDS = 15
_MOST_SINGLES = 2
_PROVING_WORK = 0.6 * SECOND
_LONGEST_PROOF_SECONDS = 8.0
_JUDGING_STEPS = 200_000


def judged(goal: Term, hypotheses: Sequence[Term], point: Point) -> Judgement:
    statement = statement_of(with_one_outcome(goal), list(map(with_one_outcome, hypotheses)))
    return judge(statement, point, steps=_JUDGING_STEPS, precisions=PRECISIONS[:2])


def is_defined(goal: Term) -> Term:
    """A condition that holds wherever the goal has a value."""
    return reduce(and_, (Apply("==", 0 * side, ZERO) for each in conjuncts(goal) for side in each.parts))


def _without_irrational_names(goal: Term, hypotheses: Sequence[Term]) -> tuple[Term, tuple[Term, ...]]:
    """A name that equals a logarithm, say, has no rational value, so the logarithm is put in its place."""
    for at, each in enumerate(hypotheses):
        for name, value in (each.parts, each.parts[::-1]) if each.op == "==" else ():
            is_irrational = any(part.op in ("log", "exp", "sqrt", "pi") for part in subterms(value))
            if (
                is_irrational
                and isinstance(name, Name | Call)
                and name.type is Type.REAL
                and name.name not in value.free
            ):
                others = (goal, *hypotheses[:at], *hypotheses[at + 1 :])
                first, *rest = (rewrite(other, {name: value}.get) for other in others)
                if not any(name.name in other.free for other in (first, *rest)):
                    return _without_irrational_names(first, [*rest, is_defined(Apply("==", value, value))])
    return goal, tuple(hypotheses)


def _is_a_sign(condition: Term) -> bool:
    if isinstance(condition, Over):
        return _is_a_sign(condition.body)
    return condition.op in ("<", "<=", ">", ">=") and {type(e) for e in condition.parts} in (
        {Name, Number},
        {Call, Number},
    )


def _is_about_indices(condition: Term) -> bool:
    return all(isinstance(each, Number) or each.type.is_whole for each in condition.parts)


class Trials:
    def __init__(self, deduction: Deduction, seed: int, effort: float) -> None:
        self._deduction, self._seed, self._effort = deduction, seed, effort
        self._finder = PointFinder(deduction.parameters, seed)
        self._counterexamples: dict[tuple[object, ...], Counterexample | None] = {}

    def counterexample(self, goal: Term, hypotheses: Sequence[Term], rounds: int = _ROUNDS) -> Counterexample | None:
        if (key := (rounds, goal, *hypotheses)) not in self._counterexamples:
            cases = dict.fromkeys([(goal, tuple(hypotheses)), _without_irrational_names(goal, hypotheses)])
            found = (
                judged(own, given, each).counterexample
                for own, given in cases
                for each in self._points([*given, ~own], rounds)
            )
            self._counterexamples[key] = next(filter(None, found), None)
        return self._counterexamples[key]

    def with_two_outcomes(self, goal: Term, hypotheses: Sequence[Term]) -> Counterexample | None:
        """One in which all is random but the parameters, and what stands outside the goal's means."""
        if not has_means([goal, *hypotheses]):
            return None
        own, given = self._doubled(goal, hypotheses)
        known = [Apply("==", *pair) for each in known_terms(goal) if len(pair := self._at_outcomes(each, [goal])) == 2]
        return self.counterexample(own, [*known, *given], 2 * _ROUNDS)

    def _at_outcomes(self, term: Term, terms: Sequence[Term]) -> list[Term]:
        deduction = self._deduction
        indices = {name for name, letter in deduction.letters.items() if letter in COUNTERS | TIMES}
        return with_two_outcomes(
            term, {each.name for each in names_in(terms)} - deduction.parameters - deduction.fixed - indices
        )

    def _doubled(self, goal: Term, hypotheses: Sequence[Term]) -> tuple[Term, tuple[Term, ...]]:
        first, *others = (self._at_outcomes(each, [goal, *hypotheses]) for each in (goal, *hypotheses))
        return first[0], tuple(part for each in others for part in each)

    def _points(self, conditions: Sequence[Term], rounds: int, at_origin: bool = False) -> Iterator[Point]:
        conditions = list(map(with_one_outcome, conditions))
        has_vectors = any(each.type.is_array for each in subterms(*conditions))
        found = (self._finder.found(conditions, each, rounds, at_origin) for each in (1, 1 + has_vectors))
        return (each for each in found if each is not None)

    def seems_to_follow(self, goal: Term, hypotheses: Sequence[Term]) -> bool:
        goal, hypotheses = _without_irrational_names(goal, hypotheses)
        return next(self._points([*hypotheses, ~goal], _ROUNDS), None) is None

    def likely_reasons(self, goal: Term, hypotheses: Sequence[Term]) -> Iterator[list[Term]]:
        """Few hypotheses that rule out a counterexample, with the signs of their names. The prover does better with few.

        Single ones come first, since among many the search may find no point though there is one.
        """
        signs = [each for each in hypotheses if _is_a_sign(each)]
        others = [each for each in hypotheses if each not in signs]

        def with_signs(some: Sequence[Term]) -> list[Term]:
            names = goal.free.union(*(each.free for each in some))
            return [each for each in hypotheses if each in some or (each in signs and names & each.free)]

        def without(kept: list[Term], some: Sequence[Term]) -> list[Term]:
            rest = [each for each in kept if each not in some]
            if self.seems_to_follow(goal, with_signs(rest)):
                return rest
            half = len(some) // 2
            return without(without(kept, some[half:]), some[:half]) if half else kept

        if self.seems_to_follow(goal, with_signs([])):
            yield with_signs([])
        else:
            singles = (with_signs([each]) for each in others)
            yield from islice((e for e in singles if self.seems_to_follow(goal, e) and self.may_all_hold(e)), _MOST_SINGLES)
        yield with_signs(without(others, others))

    def linear_reasons(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        """Those of which the goal seems to be a linear combination, with the bounds on their names."""
        parameters = self._deduction.parameters
        used = combined(goal, hypotheses, parameters, self._seed)
        if not used:
            return None
        names = goal.free.union(*(each.free for each in used))
        bounds = (e for e in hypotheses if (_is_a_sign(e) or _is_about_indices(e)) and names & e.free)
        return [*used, *bounds]

    def may_all_hold(self, conditions: Sequence[Term]) -> bool:
        """Quick, and not certified."""
        return next(self._points(_without_irrational_names(TRUTH, conditions)[1], 2 * _ROUNDS), None) is not None

    def example(self, goal: Term, hypotheses: Sequence[Term]) -> Point | None:
        """A certified point that meets the hypotheses, and at which both sides are defined."""
        goal, hypotheses = _without_irrational_names(goal, hypotheses)
        cases = [(goal, hypotheses)]
        if has_means(hypotheses):
            cases.append(self._doubled(goal, hypotheses))
        for own, given in 2 * cases:
            for point in self._points([*given, is_defined(own)], 2 * _ROUNDS):
                if judged(own, given, point).outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE, Outcome.BREAKS):
                    return point
        # An equation of squared norms has few rational solutions, but for the origin.
        vectors = [e for e in subterms(goal, *hypotheses) if e.op == "norm" and e.free]
        for point in self._points([*hypotheses, is_defined(goal)], _ROUNDS, at_origin=True) if vectors else ():
            if judged(goal, hypotheses, point).outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE):
                return point
        return None

    def proof(
        self,
        goal: Term,
        hypotheses: Sequence[Term],
        fixed: Iterable[str] = (),
        vacuity: bool = False,
    ) -> Answer:
        """Where there are means, every name is random but the integers and those in `fixed`."""
        names = names_in([goal, *hypotheses]) if has_means([goal, *hypotheses]) else []
        random = {each.name for each in names if each.type is not Type.INT} - {*fixed, *self._deduction.fixed}
        statement = statement_of(goal, hypotheses, random)
        hints = tuple(each for each in self._deduction.hints if each.free <= statement.variables.keys())
        work = _PROVING_WORK * self._effort * (3 if any(isinstance(each, Over) for each in subterms(goal)) else 1)
        answer = prove(
            Request(statement, hints, vacuity=vacuity, work=work, seconds=_LONGEST_PROOF_SECONDS * max(1, self._effort))
        )
        return replace(answer, warnings=())
