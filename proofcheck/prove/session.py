"""One attempt at a proof: what is known in each context, and the calls to the solver."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar, cast

from ..core.ops.logic import RELATIONS
from ..core.points import Point
from ..core.shapes import names_sizes
from ..core.statement import Statement
from ..core.terms import ZERO, Apply, Bind, Call, Name, Number, Over, Term, as_term, is_internal
from ..core.traverse import subterms
from ..core.types import Type
from ..meter import Meter
from .goals import anchors_in, has_index, has_sequences
from .logic import rules
from .logic.context import Context, Theorem
from .logic.formulas import FALSE, TRUE, Formula, is_opaque
from .logic.polynomials import UNIT
from .logic.proofs import Attempt
from .logic.solver import Method, Solver, with_meanings
from .logic.theory import Theory
from .samples import Samples

_WORK_PER_STEP = 80.0
_WORK_PER_QUESTION = 1800.0
_WORK_PER_SOLVER_STEP = 0.5
_WORK_PER_SAMPLE_STEP = 4.0
_SIDE_STEPS = 12_000
_SIDE_SAMPLES = 10
_DEEPEST_SIDE_CONDITIONS = 10
_ROUNDS = 3  # of adding facts about atoms, which bring in further atoms
_PLAIN = {"+", "neg", "*", "and", "or", "not", "implies", "inner", "at", "membership", *RELATIONS}
_SHALLOW = 5
_WIDENING = ((True, 0), (True, 1), (False, 2))  # for a side condition: plain facts only, and the rounds

Kept = TypeVar("Kept")


class FactSources(NamedTuple):
    """Where a session gets facts that it was not given. They prove their own side conditions in that session."""

    of_atom: Callable[[Session, Context, int], Iterable[Theorem]]
    as_written: Callable[[Session, Context, list[Term]], list[Theorem]]
    learn_signs: Callable[[Session, str], None]
    about_law: Callable[[Session, Context, Term], list[Theorem]]
    opaque: Callable[[Session, Context, Term], Theorem | None]  # proves a condition that the solver cannot look into


class Prover(Protocol):
    """What a tactic may call on for its subgoals."""

    session: Session

    def briefly(self, context: Context, goal: Term) -> Theorem | None: ...
    def prove(self, context: Context, goal: Term, depth: int, may_induct: bool = True) -> Theorem | None: ...
    def by_tactics(self, context: Context, goal: Term, depth: int) -> Theorem | None: ...
    def given(
        self, context: Context, goal: Term, facts: Sequence[Theorem], depth: int, may_induct: bool = True
    ) -> Theorem | None: ...


@dataclass(frozen=True)
class Effort:
    depth: int  # of tactics inside tactics
    steps: int  # for one question to the solver
    work: float  # for one tactic


class Session:
    def __init__(
        self,
        statement: Statement,
        points: Sequence[Point],
        meter: Meter,
        sources: FactSources,
        *,
        vacuity: bool,
        folded: frozenset[str] = frozenset(),
    ) -> None:
        self.meter, self.solver, self.sources = meter, Solver(), sources
        anchors = anchors_in(Theory(statement, folded=folded).goal)
        self.attempt = Attempt(statement, self, anchors, vacuity=vacuity, folded=folded)
        self.root, self.theory = self.attempt.context, self.attempt.theory
        self.effort = Effort(0, _SIDE_STEPS, 0)
        self.side_conditions: dict[tuple[Context, Term], Theorem] = {}
        self.rewrites: list[Theorem] = []
        self.memo: dict[object, object] = {}
        self._samples = Samples(self.root, points)
        self._facts: dict[Context, list[Theorem]] = {}
        self._failed: dict[Context, set[Term]] = defaultdict(set)
        self._asking: list[tuple[Context, Term]] = []
        self._children: dict[tuple[object, ...], Context] = {}
        self._atoms: dict[Formula, frozenset[int]] = {}
        self._is_cut_short = False
        self._missed: set[Term] = set()

    def spend(self, steps: float) -> None:
        self.meter.spend(steps * _WORK_PER_STEP)

    def about_law(self, context: Context, term: Term) -> list[Theorem]:
        return self.sources.about_law(self, context, term)

    def once(self, key: Hashable, compute: Callable[[], Kept], meanwhile: object) -> Kept:
        """`meanwhile` is the answer to the same question if it comes up on the way."""
        if key not in self.memo:
            self.memo[key] = meanwhile
            try:
                self.memo[key] = compute()
            except BaseException:
                del self.memo[key]
                raise
        return cast(Kept, self.memo[key])

    def is_false(self, context: Context, condition: Term, most: int = 99) -> bool:
        before, found = self._samples.steps, self._samples.refute(context, condition, most)
        self.meter.spend((self._samples.steps - before) * _WORK_PER_SAMPLE_STEP)
        return found

    def assuming(
        self,
        context: Context,
        *conditions: Term,
        fresh: Name | None = None,
        about: Term = ZERO,
        by_coordinates: bool = False,
    ) -> Context:
        """Sums and recurrences over the fresh index are written in terms of the earliest that `about` mentions."""
        anchors = {name: shift for name, shift in anchors_in(about).items() if fresh is not None and name == fresh}
        key = (context, conditions, by_coordinates, *anchors.values())
        if key not in self._children:
            self._children[key] = context.assuming(
                *conditions, anchors=anchors, fresh=fresh, by_coordinates=by_coordinates
            )
        self.facts(self._children[key])
        return self._children[key]

    def facts(self, context: Context) -> list[Theorem]:
        """Those of the context and of all that enclose it."""
        inherited = self.facts(context.parent) if context.parent else []
        if context not in self._facts:
            self._facts[context] = list(context.assumptions)
            self._settle(context)
        return [*inherited, *self._facts[context]]

    def learn(self, theorem: Theorem) -> None:
        self.facts(theorem.context)
        if any(each.statement == theorem.statement for each in self._facts[theorem.context]):
            return
        self._facts[theorem.context] += rules.parts(theorem)
        for context, failed in self._failed.items():
            if theorem.context in context.lineage():
                failed.clear()

    def rewrite_by(self, equation: Theorem) -> None:
        """Learn it, and use it to get rid of an atom."""
        self.learn(equation)
        if self._solved(equation.context, equation):
            self.rewrites.append(equation)
            self._forget(equation.context)

    def _settle(self, context: Context) -> None:
        """Normal forms ask for side conditions, whose proofs use other facts' normal forms: so twice if need be."""
        own = sorted(self._facts[context], key=lambda each: each.statement.depth)
        if context.fresh:
            return
        own += (guarded := [each for fact in own if (each := self._past_guards(context, fact))])
        self._facts[context] += guarded
        for fact in own:
            if fact.statement.op in ("==", "symmetric") and self._solved(context, fact):
                self.rewrites.append(fact)
        for _ in range(2):
            self._is_cut_short = False
            for fact in own:
                context.translator.formula(fact.statement)
            if not self._is_cut_short:
                break
            self._forget(context)
        # What only the domain asks for, and what is implied anyway, would slow the solver down.
        for fact in own:
            if fact.statement.op == "!=" and not any(side.type.is_array for side in fact.statement.parts):
                self._facts[context].remove(fact)
                self._facts[context] += self._with_sign(context, fact)

    def _past_guards(self, context: Context, fact: Theorem) -> Theorem | None:
        """From "n < 1 or x == y", where n is known to be positive, an equation that can rewrite."""
        if fact.statement.op != "or" or not has_sequences(last := fact.statement.parts[-1]) or last.op != "==":
            return None
        guards = (each.parts[0] if each.op == "not" else ~each for each in fact.statement.parts[:-1])
        return self.linear(context, last, [fact, *(self.side_condition(context, each) for each in guards)])

    def _with_sign(self, context: Context, unequal: Theorem) -> list[Theorem]:
        left, right = unequal.statement.parts
        for weak, strict in ((left >= right, left > right), (left <= right, left < right)):
            if sign := self.side_condition(context, weak):
                if self.side_condition(context, strict):
                    return []
                self._failed[context].clear()
                return [self.linear(context, strict, [sign, unequal]) or unequal]
        return [unequal]

    def _solved(self, context: Context, equation: Theorem) -> bool:
        """Use an equation to get rid of a name."""
        if context.rewrite_by(equation):
            return True
        if equation.statement.op != "==":
            return False
        algebra, (left, right) = context.algebra, equation.statement.parts
        poly = algebra.cleared(algebra.normal(left - right))[0]
        for atom, degree in reversed(poly.degrees.items()):
            name, by_power = algebra.atoms[atom], poly.coefficients(atom)
            is_name = name.type is Type.REAL and type(name) is Name and not (left - right).type.is_array
            is_vector = name.type.is_array and name.op in ("grad", "value", "Prefix") and not right.type.is_array
            # A step of a method is often given as x(t + 1) - x(t).
            is_vector |= isinstance(name, Call) and name.type == Type.VECTOR and by_power.get(1) in (UNIT, -UNIT)
            if degree == 1 and (is_name or is_vector) and algebra.is_nonzero(by_power[1]):
                value = algebra.term(by_power[1] * context.algebra.atom(name) - poly) / algebra.term(by_power[1])
                solution = Apply("==", name, value)
                solved = self.ask(context, solution, self.gathered(context, solution), Method.CELLS, _SIDE_STEPS)
                if solved and context.rewrite_by(solved):
                    return True
        return False

    def atoms_of(self, context: Context, statement: Term) -> frozenset[int]:
        """With those that give them their meaning."""
        if (formula := context.translator.formula(statement)) not in self._atoms:
            formulas = with_meanings(context.translator, [formula])
            self._atoms[formula] = frozenset().union(*(each.atoms for each in formulas))
        return self._atoms[formula]

    def _unquantified(self, context: Context, plain: bool) -> list[Theorem]:
        facts = (each for each in self.facts(context) if not isinstance(each.statement, Over | Bind))
        return [each for each in facts if not plain or _is_plain(each.statement)]

    def gathered(
        self, context: Context, goal: Term, extra: Sequence[Theorem] = (), plain: bool = False, rounds: int = _ROUNDS
    ) -> list[Theorem]:
        """The facts that are connected to the goal through shared atoms, nearest first."""
        waiting = self._unquantified(context, plain)
        atoms = {each: self.atoms_of(context, each.statement) for each in (*waiting, *extra)}
        found = {each.statement: each for each in extra}
        reached, visited = set(self.atoms_of(context, goal)).union(*(atoms[each] for each in extra)), set[int]()
        if not reached:
            reached = set().union(*atoms.values())
        for round in range(2 * _ROUNDS):
            new = [each for each in waiting if not atoms[each].isdisjoint(reached) or not atoms[each]]
            for atom in sorted(reached - visited) if round < rounds else ():
                new += self.sources.of_atom(self, context, atom)
            visited |= reached
            for each in new:
                if each.statement not in found and context.translator.formula(each.statement) is not TRUE:
                    found[each.statement] = each
                    reached |= atoms.get(each) or self.atoms_of(context, each.statement)
            if reached == visited:
                break
        return list(found.values())

    def ask(self, context: Context, goal: Term, facts: Sequence[Theorem], method: Method, steps: int) -> Theorem | None:
        self.meter.spend(100 * len(facts))
        # The clock only catches what Z3's own count misses.
        self.solver.seconds = min(self.meter.deadline - time.monotonic(), 0.5 + 20e-6 * steps * _WORK_PER_SOLVER_STEP)
        self.solver.steps, self.solver.is_satisfiable = 0, False
        theorem = rules.by_arithmetic(context, goal, facts, self.solver, method, steps)
        self.meter.spent += self.solver.steps and _WORK_PER_QUESTION + self.solver.steps * _WORK_PER_SOLVER_STEP
        return theorem

    def linear(self, context: Context, goal: Term, facts: Sequence[Theorem | None]) -> Theorem | None:
        """For a goal that follows at once from the facts, once they are in normal form."""
        given = [each for each in facts if each is not None]
        return self.ask(context, goal, given, Method.LINEAR, 10 * _SIDE_STEPS) if len(given) == len(facts) else None

    def restated(self, context: Context, goal: Term) -> Theorem | None:
        """From a fact that is the goal with its terms moved or its denominators cleared."""
        translator = context.translator
        if not (gap := translator.formula(goal).polys[:1]):
            return None
        facts = [each for each in self._unquantified(context, False) if each.statement.op in RELATIONS]
        same = [each for each in facts if translator.formula(each.statement).polys[:1] == gap]
        return self.linear(context, goal, same) if same else None

    def closed(self, context: Context, goal: Term, extra: Sequence[Theorem] = ()) -> Theorem | None:
        if context.translator.formula(goal, False) is FALSE:
            return self.linear(context, goal, [])
        if not extra and _is_plain(goal) and goal.depth <= _SHALLOW and (theorem := self.side_condition(context, goal)):
            return theorem
        facts, steps = self.gathered(context, goal, extra), self.effort.steps
        facts += self.sources.as_written(
            self, context, [goal, *(each.statement for each in facts if each.rule == "assumed")]
        )
        own = self.atoms_of(context, goal)
        near = [each for each in facts if self.atoms_of(context, each.statement) <= own]
        questions = [(facts, Method.LINEAR), (near, Method.CELLS), (facts, Method.CELLS), (facts, Method.LEMMAS)]
        for given, method in questions if len(near) < len(facts) else (questions[0], *questions[2:]):
            if theorem := self.ask(context, goal, given, method, steps):
                return theorem
            if self.solver.is_satisfiable and method != Method.LINEAR and given is facts:
                break
        return None

    def side_condition(self, context: Context, condition: Term) -> Theorem | None:
        context = context.owner(self.theory.admit(condition))
        while context.parent and self._is_beside_the_point(context, condition):
            context = context.parent.owner(condition)
        for each in context.lineage():
            if known := self.side_conditions.get((each, condition)):
                return known
        if condition in self._failed[context]:
            return None
        if (context, condition) in self._asking or len(self._asking) >= _DEEPEST_SIDE_CONDITIONS:
            self._is_cut_short = True
            self._missed.add(condition)
            return None
        self._asking.append((context, condition))
        try:
            theorem = None if self.is_false(context, condition, _SIDE_SAMPLES) else self._quickly(context, condition)
        finally:
            self._asking.pop()
        if theorem is None:
            self._failed[context].add(condition)
        else:
            self.side_conditions[context, condition] = theorem
            if condition in self._missed and not has_sequences(condition):
                self._forget(context)  # forms were made without it while it was being proved
        self._missed.discard(condition)
        return theorem

    def _forget(self, context: Context) -> None:
        for each in [context, *(other for other in self._facts if other is not context and context in other.lineage())]:
            each.forget()
            self._failed[each].clear()

    def _is_beside_the_point(self, context: Context, condition: Term) -> bool:
        """Assumptions about sequences, or about other integers, seldom settle anything about parameters."""
        return (
            not has_sequences(condition)
            and not names_sizes(condition)
            and all(
                has_sequences(each)
                or (
                    each.free.isdisjoint(condition.free)
                    and all(self.theory.names[name].type is Type.INT for name in each.free)
                    and all(self.theory.names[name].type is not Type.INT for name in condition.free)
                )
                for each in context.conditions
            )
            and not any(map(is_internal, condition.free))
        )

    def _quickly(self, context: Context, condition: Term) -> Theorem | None:
        if condition.op == "surely":
            return (proved := self.side_condition(context.sure, condition.parts[0])) and rules.surely_true(proved)
        if is_opaque(condition) or (formula := context.translator.formula(condition, False)) is TRUE:
            stated = next((each for each in self.facts(context) if each.statement == condition), None)
            return stated or self.sources.opaque(self, context, condition)
        if formula is FALSE:
            return self.linear(context, condition, [])
        atoms = [context.atoms.terms[each] for each in formula.atoms]
        if theorem := self._as_positive_power(context, condition, atoms):
            return theorem
        return self._widening(context, condition, atoms)

    def _widening(self, context: Context, condition: Term, atoms: list[Term]) -> Theorem | None:
        """Ask with few facts first, and then with more."""
        is_about_indices = has_index(condition.free) and all(
            type(each) is Name and each.type is Type.INT for each in atoms
        )
        tried = None
        for plain, rounds in _WIDENING[: 1 if is_about_indices else None]:
            ordered = self._ordered_powers(context, atoms) if rounds else []
            if (facts := self.gathered(context, condition, ordered, plain=plain, rounds=rounds)) != tried:
                for method in (Method.CELLS, Method.LEMMAS):
                    if theorem := self.ask(context, condition, facts, method, _SIDE_STEPS):
                        return theorem
                    if self.solver.is_satisfiable:
                        break
            tried = facts
        return None

    def _as_positive_power(self, context: Context, condition: Term, atoms: list[Term]) -> Theorem | None:
        """Normal forms ask this of every discount, and it needs nothing of the exponent."""
        match atoms:
            case [Apply("**", (base, exponent))] if exponent.free and context.holds(base > ZERO):
                law = self.applied(context, self.law(context, "positive-power", x=base, y=exponent))
                return self.linear(context, condition, [law])
        return None

    def _ordered_powers(self, context: Context, atoms: list[Term]) -> list[Theorem]:
        """b**x - b**y is what normal forms make of 1 - b**(y - x)."""
        powers = [each.parts for each in atoms if each.op == "**" and each.parts[1].free]
        if len(powers) != 2 or powers[0][0] != powers[1][0]:
            return []
        (base, one), (_, other) = powers
        name = "falling-powers" if context.holds(base <= 1) else "rising-powers"
        pairs = [(y, z) for y, z in ((one, other), (other, one)) if context.holds(y <= z)]
        return [self.law(context, each, x=base, y=y, z=z) for y, z in pairs for each in (name, f"strictly-{name}")]

    def law(self, context: Context, name: str, **values: Term | int) -> Theorem:
        return rules.from_law(context, name, {key: as_term(value) for key, value in values.items()})

    def applied(
        self, context: Context, theorem: Theorem, prove: Callable[[Context, Term], Theorem | None] | None = None
    ) -> Theorem | None:
        """The conclusion of an implication, if its premises can be proved. Any other theorem is itself."""
        while theorem.statement.op == "implies":
            premises = []
            for premise in theorem.statement.parts[:-1]:
                if (proved := (prove or self.side_condition)(context, premise)) is None:
                    return None
                premises.append(proved)
            theorem = rules.detached(context, theorem, premises)
        return theorem


@lru_cache(maxsize=4096)
def _is_plain(statement: Term) -> bool:
    """A polynomial relation, whose normal form needs no side conditions."""
    return all(
        each.op in _PLAIN or (each.op in ("**", "/") and isinstance(each.parts[1], Number))
        for each in subterms(statement)
        if isinstance(each, Apply | Over)
    )
