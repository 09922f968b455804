"""The three questions about a goal and some hypotheses: is there a counterexample, an example, or a proof?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice, product

from ..certify.judge import PRECISIONS, Counterexample, Judgement, Outcome, judge
from ..claims.premises import Deduction, names_in, statement_of
from ..core.orders import orders_in
from ..core.points import Point
from ..core.terms import Apply, Call, Name, Number, Over, Term
from ..core.traverse import conjuncts, rewrite, subterms
from ..core.types import Type
from ..prove.request import Answer
from ..syntax.conventions import COUNTERS, TIMES
from .adding import added_up
from .attempts import Attempts, Question
from .climbing import climbed
from .combination import combined
from .irrationals import TRUTH, is_defined, without_irrational_names
from .means import has_means, known_terms, ties_of, with_two_outcomes, with_varying
from .points import PointFinder
from .screening import Screen
from .signs import divisors, is_a_sign, with_signs
from .solving import PointSolver, Solution

_FEW_ROUNDS = 6
_ROUNDS = 15
_MORE_ROUNDS = 50
_EXAMPLE_SEARCHES = ((1, False), (2, False), (1, False), (2, False), (1, True))  # the dimension, and if at the origin
_DEFINED = (Outcome.HOLDS, Outcome.TOO_CLOSE, Outcome.BREAKS)
_MOST_TRIES = 4  # of the solver
_FEW_CONDITIONS = 6
_MOST_SINGLES = 2
_MOST_MOMENTS = 4
_JUDGING_STEPS = 200_000


def judged(goal: Term, hypotheses: Sequence[Term], point: Point, varying: Sequence[Term] = ()) -> Judgement:
    statement = statement_of(with_varying(goal, varying), [with_varying(each, varying) for each in hypotheses])
    return judge(statement, point, steps=_JUDGING_STEPS, precisions=PRECISIONS[:2])


def _running(over: Over) -> set[str]:
    """The sequences and functions of which it takes several values."""
    return {each.name for each in subterms(over.body) if isinstance(each, Call) and over.index in each.free}


def _has_equations(condition: Term) -> bool:
    return any(each.op == "==" for each in conjuncts(condition))


def _leaves(term: Term) -> set[Term]:
    """Its calls and vectors. The calls under a sum or a quantifier count as their function."""
    bound = {each.index for each in subterms(term) if isinstance(each, Over)}
    leaves = (e for e in subterms(term) if isinstance(e, Call) or (isinstance(e, Name) and e.type == Type.VECTOR))
    return {each.parts[0] if isinstance(each, Call) and each.free & bound else each for each in leaves}


def _is_about_indices(condition: Term) -> bool:
    return all(isinstance(each, Number) or each.type.is_whole for each in condition.parts)


class Trials:
    def __init__(self, deduction: Deduction, seed: int, effort: float, attempts: Attempts) -> None:
        self._deduction, self.seed, self._effort, self._attempts = deduction, seed, effort, attempts
        self.renew()
        self._screens: dict[int, Screen] = {}
        self._met: list[frozenset[Term]] = []
        self._added: set[tuple[Term, frozenset[Term]]] = set()  # goals, with hypotheses that are likely to give them
        self._unmet: list[tuple[frozenset[Term], int]] = []  # with the rounds that were tried
        self._counterexamples: dict[tuple[object, ...], Counterexample | None] = {}

    def of(self, deduction: Deduction) -> Trials:
        """For another form of the same step."""
        return Trials(deduction, self.seed, self._effort, self._attempts)

    def renew(self) -> None:
        """Allows as much searching again as at the start."""
        self._finder = PointFinder(self._deduction.parameters, self.seed, self._effort)
        self._solver = PointSolver(self.seed, self._effort)

    def judged(self, goal: Term, hypotheses: Sequence[Term], point: Point) -> Judgement:
        return judged(goal, hypotheses, point, self._deduction.varying)

    def holds(self, goal: Term, point: Point, met: Sequence[Term] = ()) -> bool:
        """The point has no value for a name that one of the conditions which it has `met` makes irrational."""
        if not goal.free <= point.keys():
            goal, _ = without_irrational_names(goal, [each for each in met if each.op == "=="])
        if id(point) not in self._screens:
            self._screens[id(point)] = Screen(point)  # which keeps the point, so that its id is not used again
        is_random = self._deduction.varying or has_means([goal])
        plain = with_varying(goal, self._deduction.varying) if is_random else goal
        if any(map(self._screens[id(point)].fails, conjuncts(plain))):
            return False
        return self.judged(goal, (), point).outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE)

    def _without_means(self, conditions: Iterable[Term]) -> list[Term]:
        plain = (with_varying(each, self._deduction.varying) for each in conditions)
        return [
            part
            for each in plain
            for part in (conjuncts(each) if _has_equations(each) or self._deduction.varying else [each])
        ]

    def counterexample(self, goal: Term, hypotheses: Sequence[Term], rounds: int = _ROUNDS) -> Counterexample | None:
        if (key := (rounds, goal, *hypotheses)) not in self._counterexamples:
            cases = dict.fromkeys([(goal, tuple(hypotheses)), without_irrational_names(goal, hypotheses)])
            found = (
                self.judged(own, given, each).counterexample
                for own, given in cases
                for each in self._points([*given, ~own], rounds)
            )
            self._counterexamples[key] = next(filter(None, found), None)
        return self._counterexamples[key]

    def rare_counterexample(self, goal: Term, hypotheses: Sequence[Term], effort: int = 1) -> Counterexample | None:
        """By a slower search, for when the quick one has found none."""
        goal, hypotheses = without_irrational_names(goal, hypotheses)
        conditions = self._without_means([*hypotheses, ~goal])
        point, is_certain = self._solved(PointSolver(self.seed, self._effort), conditions, _MOST_TRIES)
        if point is None and not is_certain:
            point = climbed(conditions, self._deduction.parameters, self.seed, effort * self._effort)
        return None if point is None else self.judged(goal, hypotheses, point).counterexample

    def with_two_outcomes(self, goal: Term, hypotheses: Sequence[Term]) -> Counterexample | None:
        """One in which all is random but the parameters, and what stands outside the goal's means."""
        if not has_means([goal, *hypotheses]) or self._deduction.varying:
            return None
        own, given = self._doubled(goal, hypotheses)
        known = [
            Apply("==", *pair)
            for each in (*known_terms(goal), *self._deduction.known)
            if len(pair := self._at_outcomes(each, [goal])) == 2
        ]
        return self.counterexample(own, [*known, *given], 2 * _ROUNDS)

    def indices(self, terms: Sequence[Term]) -> set[str]:
        numbers = (each.name for each in names_in(terms) if each.type.is_number)
        return {name for name in numbers if self._deduction.letters.get(name, name) in COUNTERS | TIMES}

    def _at_outcomes(self, term: Term, terms: Sequence[Term]) -> list[Term]:
        fixed = self._deduction.parameters | self._deduction.fixed | self.indices(terms)
        return with_two_outcomes(term, {each.name for each in names_in(terms)} - fixed)

    def _doubled(self, goal: Term, hypotheses: Sequence[Term]) -> tuple[Term, tuple[Term, ...]]:
        first, *others = (self._at_outcomes(each, [goal, *hypotheses]) for each in (goal, *hypotheses))
        return first[0], tuple(part for each in others for part in each)

    def _points(self, conditions: Sequence[Term], rounds: int, is_shown: bool = True) -> Iterator[Point]:
        """A search is not repeated with more conditions than one that failed."""
        conditions = self._without_means(conditions)
        own, is_met = frozenset(conditions), False
        if any(tried >= rounds and each <= own for each, tried in self._unmet):
            return
        has_vectors = any(each.type.is_array for each in subterms(*conditions))
        solved = cache(lambda: self._solved(self._solver, conditions, 1 + rounds // _ROUNDS))
        # Random values are quicker where there are few conditions, and make a witness that is easier to read.
        point, is_certain = solved() if len(conditions) > _FEW_CONDITIONS else (None, False)
        dimensions = [1, 1 + has_vectors]
        if is_certain and not (point and is_shown):
            dimensions = [2] if has_vectors and not point else []
        for dimension in dimensions:
            if (point := self._finder.found(conditions, dimension, rounds)) is not None:
                is_met = True
                self._met.append(own)
                yield point
        if not is_met and (point := solved().point) is not None:
            is_met = True
            self._met.append(own)
            yield point
        if not is_met and (
            ties := ties_of(self._deduction.varying, conditions)
        ):  # a point with one outcome is easier to find
            point = self._finder.found([*ties, *conditions], 1, rounds)
            is_met = point is not None
            self._met += [own] if is_met else []
            yield from [] if point is None else [point]
        self._unmet += [] if is_met else [(own, rounds)]

    def _solved(self, solver: PointSolver, conditions: Sequence[Term], tries: int) -> Solution:
        """A point that rests on rounded values counts only if it is certified."""
        tries = min(tries, _MOST_TRIES) if self._attempts.may_solve else 0
        for each in solver.solutions(conditions, self.indices(conditions), tries):
            if each.is_certain or (each.point and judged(TRUTH, conditions, each.point).outcome in _DEFINED):
                return each
        return Solution(None, is_certain=False)

    def seems_to_follow(self, goal: Term, hypotheses: Sequence[Term]) -> bool:
        goal, hypotheses = without_irrational_names(goal, hypotheses)
        return not self._has_point([*hypotheses, ~goal], _ROUNDS)

    def _has_point(self, conditions: Sequence[Term], rounds: int) -> bool:
        own = frozenset(self._without_means(conditions))
        points = self._points(conditions, rounds, is_shown=False)
        return any(own <= each for each in self._met) or next(points, None) is not None

    def near_reasons(self, goal: Term, hypotheses: Sequence[Term]) -> Iterator[list[Term]]:
        """A few hypotheses about the goal's own terms that rule out a counterexample. The search is good with these."""
        signs, own = [each for each in hypotheses if is_a_sign(each)], _leaves(goal)
        for guarded in (each for each in hypotheses if each.op == "or" and each.parts[-1] == goal):
            names = frozenset[str]().union(*(each.free for each in guarded.parts[:-1]))
            yield [guarded, *(each for each in hypotheses if each.free <= names)]
        if added := added_up(goal, hypotheses, self._deduction, self.seed):
            added = with_signs(goal, added, [e for e in signs if e not in added and e.free & divisors(goal)])
            self._added.add((goal, frozenset(added)))
            yield added
        definitions = [e for e in hypotheses if any(c.op == "==" and not own.isdisjoint(c.parts) for c in conjuncts(e))]
        own = own.union(*map(_leaves, definitions), (each.parts[0] for each in own if isinstance(each, Call)))
        near = [each for each in hypotheses if each not in signs and _leaves(each) <= own]

        # The search has one outcome, at which a bound on a variance seems to be of no use.
        moments = [each for each in near if has_means([each]) and has_means([goal])][:_MOST_MOMENTS]

        def suffices(some: list[Term]) -> bool:
            given = with_signs(goal, some, signs)
            return self.seems_to_follow(goal, given) and self.may_all_hold(given)

        if suffices([]):
            yield with_signs(goal, moments, signs)
        else:
            yield from islice((with_signs(goal, [e, *moments], signs) for e in near if suffices([e])), _MOST_SINGLES)
        if len(near) > 1 and self.seems_to_follow(goal, with_signs(goal, near, signs)):
            yield [*self.fewest(goal, [*near, *signs]), *moments]

    def nearest(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term]:
        """All that are only about the goal's own terms. The search may miss the points that show one to be needed."""
        signs, own = [each for each in hypotheses if is_a_sign(each)], _leaves(goal)
        return with_signs(goal, [each for each in hypotheses if each not in signs and _leaves(each) <= own], signs)

    def fewest(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term]:
        """Those that rule out a counterexample, with the signs of their names. The prover does better with few."""
        signs = [each for each in hypotheses if is_a_sign(each)]

        def without(kept: list[Term], some: Sequence[Term]) -> list[Term]:
            rest = [each for each in kept if each not in some]
            if self.seems_to_follow(goal, with_signs(goal, rest, signs)):
                return rest
            half = len(some) // 2
            return without(without(kept, some[half:]), some[:half]) if half else kept

        others = [each for each in hypotheses if each not in signs]
        return with_signs(goal, without(others, others), signs)

    def linear_reasons(self, goal: Term, hypotheses: Sequence[Term]) -> list[Term] | None:
        """Those of which the goal seems to be a linear combination, with the bounds on their names."""
        parameters = self._deduction.parameters
        used = combined(goal, hypotheses, parameters, self.seed)
        if not used:
            return None
        return with_signs(goal, used, [each for each in hypotheses if is_a_sign(each) or _is_about_indices(each)])

    def likely_reasons(self, goal: Term, hypotheses: Sequence[Term]) -> Iterator[list[Term]]:
        """Selections from which the goal seems to follow, the cheapest to find first."""
        tried = [self.linear_reasons(goal, hypotheses)]
        yield from filter(None, tried)
        for each in chain(islice(self.near_reasons(goal, hypotheses), 2), [None]):
            if (own := self.fewest(goal, hypotheses) if each is None else each) not in tried:
                tried.append(own)
                yield own

    def used_in_proof(self, goal: Term, hypotheses: Sequence[Term], is_likely: bool = False) -> list[Term] | None:
        """None if there is no proof."""
        self._added.update([(goal, frozenset(hypotheses))] * is_likely)
        if not (answer := self.proof(goal, hypotheses)).proof:
            return None
        used = [each for each in hypotheses if any(str(part) in answer.hypotheses for part in conjuncts(each))]
        self._added.update([(goal, frozenset(used))] * is_likely)
        return used if len(used) < len(hypotheses) and self.proof(goal, used, is_brief=True).proof else list(hypotheses)

    def may_all_hold(self, conditions: Sequence[Term], is_brief: bool = False) -> bool:
        """Quick, and not certified."""
        return self._has_point(without_irrational_names(TRUTH, conditions)[1], _FEW_ROUNDS if is_brief else 2 * _ROUNDS)

    def example(self, goal: Term, hypotheses: Sequence[Term]) -> Point | None:
        """A certified point that meets the hypotheses, and at which both sides are defined."""
        goal, hypotheses = without_irrational_names(goal, hypotheses, takes_single_terms=True)
        cases = [(goal, hypotheses)]
        if has_means(hypotheses) and not self._deduction.varying:
            cases.append(self._doubled(goal, hypotheses))
        # A proof is lost without one, so it has a search of its own. An equation of squared norms has few rational
        # solutions, but for the origin.
        finder = PointFinder(self._deduction.parameters, self.seed, self._effort)
        for (dimension, at_origin), (own, given) in product(_EXAMPLE_SEARCHES, cases):
            conditions = self._without_means((*given, is_defined(own)))
            point = finder.found(conditions, dimension, 2 * _ROUNDS, at_origin)
            if point is not None and self.judged(own, given, point).outcome in _DEFINED:
                return point
        for own, given in cases:
            conditions = self._without_means((*given, is_defined(own)))
            point = self._solved(PointSolver(self.seed, self._effort), conditions, _MOST_TRIES).point
            if point is not None and self.judged(own, given, point).outcome in _DEFINED:
                return point
        return None

    def proof(
        self,
        goal: Term,
        hypotheses: Sequence[Term],
        fixed: Iterable[str] = (),
        vacuity: bool = False,
        is_brief: bool = False,
    ) -> Answer:
        """Where there are means, every name is random but the integers and those in `fixed`."""
        is_promising = partial(self._is_promising, goal, hypotheses)
        is_likely = (goal, frozenset(hypotheses)) in self._added
        # A known term is a constant under the mean. Its name is how it is printed.
        is_random, used = has_means([goal, *hypotheses]), set(subterms(goal, *hypotheses))
        known = {each: Name(str(each), each.type) for each in self._deduction.known if is_random and each in used}
        summed = {name for each in subterms(goal, *hypotheses) if isinstance(each, Over) for name in _running(each)}
        equations = [Apply("==", term, name) for term, name in known.items() if term.parts[0].name in summed]
        renamed = {term: name for term, name in known.items() if term.parts[0].name not in summed}
        goal, *hypotheses = (rewrite(each, renamed.get) for each in (goal, *hypotheses))
        hypotheses += equations
        names = names_in([goal, *hypotheses]) if is_random else []
        random = {each.name for each in names if each.type is not Type.INT} - {*fixed, *self._deduction.fixed}
        random -= {each.name for each in known.values()}
        hints = tuple(rewrite(each, renamed.get) for each in self._deduction.hints)
        question = Question(goal, tuple(hypotheses), frozenset(random), hints, vacuity)
        return self._attempts.answer(question, None if vacuity or is_brief else is_promising, is_likely)

    def _is_promising(self, goal: Term, hypotheses: Sequence[Term]) -> bool:
        """Where no point meets the hypotheses, it says nothing that none breaks the goal."""
        if orders_in(goal):
            return True
        found = dict.fromkeys(key for key, each in self._counterexamples.items() if each and key[1] == goal)
        if any({*hypotheses} <= {*each[2:]} for each in found):
            return False
        is_met = has_means(hypotheses) or self.may_all_hold(hypotheses)
        return is_met and not self.counterexample(goal, hypotheses, _MORE_ROUNDS)
