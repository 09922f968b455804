"""A paper's step with an order of growth or a limit. A paper seldom says what its constants may depend on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import islice

from ..certify.judge import Counterexample, judge
from ..claims.premises import Exact, Premise, names_in, statement_of
from ..core.ops import log
from ..core.ops.logic import RELATIONS
from ..core.orders import Comparison, Order, orders_in, with_constants
from ..core.points import scalars
from ..core.terms import ONE, Apply, Name, Number, Over, Term
from ..core.traverse import rewrite, subterms
from ..core.types import Type
from ..engine.rates import Miss
from ..meter import SECOND, Meter
from ..prove.request import Answer
from ..search.families import Families
from ..syntax.conventions import COUNTERS, TIMES
from ..verdicts import Finding, Verdict
from .attempts import Attempts
from .formulas import Formula, as_needs, following, premise_ids
from .job import StepJob
from .means import has_means
from .trials import Trials

_HORIZONS = frozenset("KNTn")  # which are large, even where nothing shows that they are integers
_ROUNDS = frozenset("kt")
# Constants of the problem. A step size, a batch size or a radius may be chosen with the horizon.
_STEADY = re.compile(r"(?:[cCDGL]|sigma|mu|kappa)(?:_\d)?")
_SMALL = ("alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "eta", "h", "rho", "q")
_MOST_FAMILIES = 150
_MOST_REPAIRS = 3
_MOST_BOUNDS = 2
_LARGE_CONSTANT = 1000
_LATE = 10**9


class OrderStep:
    def __init__(self, job: StepJob, exact: Exact, attempts: Attempts) -> None:
        self._job, self._deduction, self._exact = job, job.deduction, exact
        self._formula = Formula(job.deduction, exact.goal)
        self._trials = Trials(job.deduction, job.seed, job.step_effort, attempts)
        self._attempts = attempts

    def finding(self) -> Finding | None:
        """None if it has unknown functions, and no proof."""
        goal = self._formula.goal
        if found := self._through_a_bound() or self._proved(goal):
            return found
        if not self._formula.is_plain(goal):
            return None
        return self._broken(goal) or Finding(Verdict.UNREFUTED, reason="no family of points was found that breaks it")

    def _through_a_bound(self) -> Finding | None:
        """By the order of a formula that a premise puts above the left side."""
        goal, formula = self._exact.goal, self._formula
        left, right = goal.parts
        if goal.op not in ("<=", "==") or right.op not in ("O", "Otilde") or orders_in(left) or formula.is_plain(left):
            return None
        bounds = [e for e in self._deduction.premises if e.term.op in ("<=", "<", "==") and e.term.parts[0] == left]
        bounds = sorted((e for e in bounds if formula.is_plain(e.term.parts[1])), key=lambda each: len(each.needs))
        for bound in bounds[:_MOST_BOUNDS]:
            own = OrderStep(self._job, replace(self._exact, goal=bound.term.parts[1] <= right), self._attempts)
            if found := own._proved(own._formula.goal):
                is_signed = goal.op == "<=" or self._trials.proof(left >= 0, []).proof
                needs = (*found.needs, *bound.needs, *([] if is_signed else [str(left >= 0)]))
                return replace(
                    found,
                    verdict=Verdict.CONDITIONAL if needs else Verdict.PROVED,
                    needs=tuple(dict.fromkeys(needs)),
                    premises=tuple(dict.fromkeys((*premise_ids([bound]), *found.premises))),
                    hypotheses_used=(str(bound.term), *found.hypotheses_used),
                )
        return None

    def limit(self) -> Finding | None:
        """By a rate."""
        left, right = self._formula.goal.parts
        n = next((each for each in names_in([left]) if each.name == self._exact.growing), None)
        if n is None or n.name in right.free:
            return None
        goals = (Apply("==", left, right + Apply("O", ONE / each)) for each in (n, log(n)))
        return next(filter(None, map(self._proved, goals)), None)

    def _inside(self, goal: Term) -> set[str]:
        return {name for each in orders_in(goal) for name in each.parts[0].free & goal.free}

    def _horizons(self, goal: Term) -> list[Name]:
        inside = (each for each in names_in([goal]) if each.name in self._inside(goal) and each.type.is_number)
        if self._exact.growing:
            return list(inside)
        return [each for each in inside if each.name in _HORIZONS | _ROUNDS]

    def _constants(self, goal: Term) -> list[Name]:
        """The parameters outside the brackets, but for those that a premise ties to what may vary."""
        formula, horizons = self._formula, self._horizons(goal)
        if Comparison(goal).excess.free.isdisjoint(each.name for each in horizons):
            return []  # L = O(1) says that L is bounded, so its constant is not L
        names = {each.name for each in names_in([goal]) if each.type.is_number} - self._inside(goal)
        if not self._exact.growing:
            names = {e for e in names & self._deduction.parameters if formula.letter(e) not in COUNTERS | TIMES}
        terms = [each.term for each in formula.premises]
        names -= _equated(terms)
        ties = [each.term.free for each in formula.plain if not _is_a_start(each.term, horizons)]
        varying = {each.name for each in horizons}
        for _ in ties:
            varying.update(*(each for each in ties if varying & each))
        return [each for each in names_in([goal]) if each.name in names - varying]

    def _levels(self, goal: Term) -> Iterator[list[Premise]]:
        formula = self._formula
        numbers = (each for each in names_in([goal]) if each.type is Type.REAL)
        small = as_needs([each < 1 for each in numbers if formula.letter(each.name) in _SMALL])
        others = [each for each in formula.premises if each not in formula.plain and self._bears_on(each.term, goal)]
        firm = [*formula.firm, *(each for each in others if not each.needs)]
        for level in (firm, [*firm, *formula.signs], [*formula.plain, *others, *formula.signs, *small]):
            yield [each for each in level if not self._ends_a_count(each.term)]

    def _ends_a_count(self, premise: Term) -> bool:
        """Such as T = 100, under which every order would be right."""
        names = names_in([premise])
        is_a_count = len(names) == 1 and self._formula.letter(names[0].name) in COUNTERS | TIMES | {self._exact.growing}
        return is_a_count and not _is_a_start(premise, names)

    def _bears_on(self, premise: Term, goal: Term) -> bool:
        """Whether it is about the unknown functions of the goal, and has no opaque part of its own."""
        functions = {each.name for each in names_in([goal]) if not each.type.is_number}
        is_about = not self._formula.is_plain(goal) and bool(premise.free & functions or premise.free <= goal.free)
        return is_about and (premise.free - goal.free).isdisjoint(self._deduction.opaque)

    def _proved(self, goal: Term) -> Finding | None:
        if not self._job.proves:
            return None
        constants = self._constants(goal)
        goal = with_constants(goal, constants)
        levels = dict.fromkeys(map(tuple, self._levels(goal)))
        return next(filter(None, (self._proved_from(goal, each, constants) for each in levels)), None)

    def _proved_from(self, goal: Term, premises: Sequence[Premise], constants: Sequence[Name]) -> Finding | None:
        formula, deduction, trials = self._formula, self._deduction, self._trials
        order = Order(statement_of(goal, []))
        reals = [each for each in self._horizons(goal) if each.type is not Type.INT]
        late = [each >= order.threshold for each in reals]
        fixed = deduction.parameters | {each.name for each in (*reals, *constants)}
        answer = self._proof(order, [*late, *(each.term for each in premises)], fixed)
        if not answer.proof:
            return None
        used = [each for each in premises if formula.is_used(each, answer.hypotheses)]
        if len(used) < len(premises) and (again := self._proof(order, [*late, *(e.term for e in used)], fixed)).proof:
            premises, answer = used, again
        terms = [*late, *(each.term for each in premises)]
        if trials.example(order.explicit(), [*terms, *(each >= order.threshold for each in order.growing)]) is None:
            return None
        if not self._lets_grow(premises, self._horizons(goal)):
            return None
        needed = {each.name for each in constants} & set(re.findall(r"\w+", answer.lines[0]))
        # An integer that is no horizon, such as a dimension, need not be large.
        large = [each for each in (*order.growing, *reals) if each.name not in _HORIZONS | {self._exact.growing}]
        large = [each for each in large if each.type is not Type.INT or each.name not in _ROUNDS]
        # Of several horizons, one that the paper keeps small does not grow with the others.
        horizons, ends = self._horizons(goal), [e.term for e in formula.plain if self._ends_a_count(e.term)]
        large += [each for each in horizons if len(horizons) > 1 and any(each.name in end.free for end in ends)]
        needs = [*self._exact.doubts, *(f"{each} is large" for each in large), *self._dependence(goal, needed)]
        needs += formula.dependence
        if has_means([goal, *terms]):
            unsure = (e for e in names_in([goal, *terms]) if e.name in fixed - deduction.fixed and not e.type.is_whole)
            needs += [f"{each} is not random" for each in unsure]
        lines = [f"the rate {orders_in(goal)[0].parts[0]}"] if self._exact.growing else []
        lines += [", for ".join((answer.lines[0], *map(str, late))), *answer.lines[1:]]
        if needed and not self._exact.growing:
            lines.append(f"the hidden constant may depend on {', '.join(sorted(needed))}")
        return following(formula.with_definitions(premises), lines, needs)

    def _lets_grow(self, premises: Sequence[Premise], horizons: Sequence[Name]) -> bool:
        """Under T <= M and M <= 10, every order and every limit would be right."""
        terms = [each.term for each in premises if self._formula.is_plain(each.term)]
        terms = [each for each in terms if not any(isinstance(part, Over) for part in subterms(each))]
        held = [e for e in horizons if any(e.name in term.free and not _is_a_start(term, [e]) for term in terms)]
        return all(self._trials.may_all_hold([*terms, each >= _LATE]) for each in held)

    def _proof(self, order: Order, hypotheses: Sequence[Term], fixed: Set[str]) -> Answer:
        goal = order.statement.goal
        if (answer := self._trials.proof(goal, hypotheses, fixed)).proof or not self._exact.growing:
            return answer
        # The leading terms of a limit cancel, which the solver sees and the rules of growth do not.
        late = [each >= order.threshold for each in order.growing]
        answer = self._trials.proof(order.explicit(Number(_LARGE_CONSTANT)), [*hypotheses, *late], fixed)
        first = ", for ".join((f"the constant {_LARGE_CONSTANT}", *map(str, late)))
        return replace(answer, lines=(first, *answer.lines))

    def _dependence(self, goal: Term, needed: Set[str]) -> list[str]:
        horizons = [each.name for each in self._horizons(goal)]
        if self._exact.growing:
            needed = goal.free - set(horizons)
        # The brackets seem to show each dependence, or the paper may rule this one out.
        elif needed and (self._inside(goal) != set(horizons) or needed & self._deduction.unread):
            return [f"the hidden constant may depend on {', '.join(sorted(needed))}"]
        return [
            f"{each} does not depend on {', '.join(horizons)}" for each in sorted(needed) if not self._is_steady(each)
        ]

    def _is_steady(self, name: str) -> bool:
        """Whether it is a constant of the problem, of which nothing unread is said, nor of what it is compared with."""
        deduction, names, terms = self._deduction, {name}, [each.term for each in self._formula.premises]
        if not _STEADY.fullmatch(name) or name in _equated(terms):
            return False
        counts = {each for term in terms for each in term.free if self._formula.letter(each) in COUNTERS | TIMES}
        ties = [each.free - counts for each in terms if self._formula.is_plain(each)]
        for _ in ties:
            names.update(*(each for each in ties if names & each))
        is_unclear = any(each.free & names and each.free & deduction.opaque.keys() for each in terms)
        return names.isdisjoint(deduction.unread) and not is_unclear

    def _broken(self, goal: Term) -> Finding | None:
        formula, horizons = self._formula, self._horizons(goal)
        if not horizons:
            return None  # a limit at 0 may be meant
        whole = {each: Name(each.name, Type.INT) for each in horizons}
        premises = [*formula.plain, *formula.signs]
        own, *terms = (rewrite(each, whole.get) for each in (goal, *(each.term for each in premises)))
        others = [each for each in names_in([own, *terms]) if each not in whole.values()]
        statement = statement_of(with_constants(own, others), terms)
        meter, witness = Meter(), None
        with meter.allowing(SECOND * self._job.effort):
            points = islice(Families(statement, meter), _MOST_FAMILIES)
            witness = next(filter(None, (judge(statement, each).counterexample for each in points)), None)
        if witness is None:
            return None
        miss, ids = Miss(statement, witness.point), premise_ids(formula.with_definitions(premises))
        found = Finding(Verdict.UNSUPPORTED, witness, witness, premises=ids, reason=miss.described())
        if self._is_fair(statement.goal, terms, witness):
            self._trials.renew()
            for _, repaired in islice(miss.repairs(), _MOST_REPAIRS):
                order = orders_in(repaired.goal)[0]
                if order not in orders_in(statement.goal) and self._trials.proof(repaired.goal, terms).proof:
                    shown = order.with_parts(order.parts[0])
                    own_order = rewrite(shown, {new: old for old, new in whole.items()}.get)
                    edited = rewrite(self._exact.goal, dict.fromkeys(orders_in(self._exact.goal), own_order).get)
                    return replace(found, verdict=Verdict.SUSPECT, edit=str(shown), edited=edited)
        return found

    def _is_fair(self, goal: Term, hypotheses: Sequence[Term], witness: Counterexample) -> bool:
        job, exact, formula = self._job, self._exact, self._formula
        if not (job.proves and exact.may_accuse) or job.flagged or exact.doubts or len(orders_in(goal)) > 1:
            return False
        moving = {n for n, e in witness.point.items() if any(isinstance(x, Term) and x.free for x in scalars(e))}
        horizons = {each.name for each in self._horizons(formula.goal) if each.name in _HORIZONS or each.type.is_whole}
        if len(moving) != 1 or not moving <= horizons or not all(map(self._is_steady, formula.goal.free - moving)):
            return False
        unread = (e.term for e in formula.premises if e.term.op in RELATIONS and not formula.is_plain(e.term))
        if any(isinstance(side, Name) and side.name in moving for each in unread for side in each.parts):
            return False  # as in T = O(1)
        defined = {name for each in formula.definitions for name in each.term.free}
        if (defined | moving) & self._deduction.unread or any(each.is_guessed for each in formula.definitions):
            return False
        if goal.op == "==":  # which may be meant only as a bound from above
            if goal.parts[1].op not in ("O", "Otilde"):
                return False
            goal = Apply("<=", *goal.parts)
        loosely = rewrite(goal, lambda each: Apply("Otilde", *each.parts) if each.op == "O" else None)
        if exact.hides_logarithms and orders_in(goal)[0].op == "Omega":
            return False
        weakest = statement_of(loosely if exact.hides_logarithms else goal, hypotheses)
        return judge(weakest, witness.point).counterexample is not None


def _equated(conditions: Sequence[Term]) -> set[str]:
    return {side.name for each in conditions if each.op == "==" for side in each.parts if isinstance(side, Name)}


def _is_a_start(condition: Term, horizons: Sequence[Name]) -> bool:
    """Such as T >= L/mu, which leaves L and mu as they are when T grows."""
    if condition.op not in ("<", "<=", ">", ">="):
        return False
    smaller, larger = condition.parts if "<" in condition.op else condition.parts[::-1]
    return larger in horizons and smaller.free.isdisjoint(each.name for each in horizons)
