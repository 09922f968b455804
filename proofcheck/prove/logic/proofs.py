"""Where a proof starts, what it may cite, and when it is finished."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from ...certify.judge import Outcome, judge
from ...core.definitions import Definition, reachable
from ...core.randomness import is_expectation
from ...core.signatures import Kind
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Name, Term
from ...core.traverse import subterms
from .context import Context, Helper, Theorem
from .folding import are_alike, fold_all, unfold_all
from .integrable import order
from .moments import is_known_before_the_law
from .rules import SLOT, filled, implies, refuse_random
from .sequents import Proof, Sequent
from .theory import IllFormed, Theory

ABSURD = ZERO > ONE


class Attempt:
    """An attempt at the goal, or at showing that the hypotheses contradict each other."""

    def __init__(
        self,
        statement: Statement,
        helper: Helper,
        anchors: Mapping[Term, int],
        *,
        vacuity: bool,
        folded: frozenset[str] = frozenset(),
    ) -> None:
        self._statement, self._vacuity = statement, vacuity
        self.theory = theory = Theory(statement, with_goal=not vacuity, folded=folded)
        self.goal = ABSURD if vacuity else theory.goal
        given = (*theory.hypotheses, *theory.domain, *(() if vacuity else theory.goal_domain))
        self.context = Context(theory, helper, tuple(dict.fromkeys(given)), anchors=anchors)

    def finished(self, theorem: Theorem) -> Proof:
        self.context.check(theorem, self.goal)
        return Proof(self._statement, self._vacuity, None if self._vacuity else _sequent(self.context, self.goal))

    def exhausted(self, ranges: Mapping[str, range], bounds: Sequence[Theorem], steps: int) -> Proof | None:
        """By judging every point, for a statement about a few integers that are proved to lie in these ranges."""
        statement, names = self._statement, list(ranges)
        for name, bound in zip(names, bounds, strict=True):
            self.context.check(bound, (Name(name) >= ranges[name].start) & (Name(name) < ranges[name].stop))
            if statement.variables[name].kind != Kind.INT or statement.variables[name].length is not None:
                raise IllFormed(name)
        used = reachable(
            statement.goal.free.union(*(each.free for each in statement.hypotheses)), statement.definitions
        )
        if self._vacuity or not statement.is_plain or not used & statement.variables.keys() <= set(names):
            raise IllFormed(statement.goal)
        narrowed = Statement(
            {n: statement.variables[n] for n in names},
            {n: d for n, d in statement.definitions.items() if n in used},
            statement.hypotheses,
            statement.goal,
        )
        for values in product(*(range(each.start, each.stop) for each in ranges.values())):
            found = judge(narrowed, dict(zip(names, values, strict=True)), steps=steps)
            self.context.spend(2 + found.steps / 20)
            if found.outcome not in (Outcome.HOLDS, Outcome.INADMISSIBLE, Outcome.UNDEFINED):
                return None
        return Proof(statement)


def _sequent(context: Context, goal: Term) -> Sequent:
    theory = context.theory
    surely = (Apply("surely", each) if theory.is_random(each) else each for each in context.conditions)
    premises, conclusion = tuple(unfold_all(theory, each) for each in surely), unfold_all(theory, goal)
    recurrences = _unfolded_recurrences(theory)
    # The proof may rest on the kind of a name that only a law's parameter mentions.
    laws = map(theory.inline, theory.structures.laws.values())
    used = reachable(conclusion.free.union(*(each.free for each in (*premises, *laws))), recurrences)
    alike = {*theory.structures.identical, *theory.structures.twins}
    return Sequent(
        premises,
        conclusion,
        kinds={name: theory.kind(Name(name)) for name in sorted(used - recurrences.keys())},
        recurrences={name: each for name, each in recurrences.items() if name in used},
        moments=tuple((name, p) for name, p, _ in theory.moments if name in alike),
    )


def _unfolded_recurrences(theory: Theory) -> dict[str, Definition]:
    return {
        name: replace(
            each,
            rule=None if each.rule is None else unfold_all(theory, each.rule),
            bases={index: unfold_all(theory, value) for index, value in each.bases.items()},
        )
        for name, each in theory.recurrences.items()
        if name not in theory.folded
    }


def cited(context: Context, proof: Proof, name: str, values: Mapping[str, Term]) -> Theorem:
    """A proof's sequent, at these values of its names, as an implication."""
    sequent, statement = proof.sequent, proof.statement
    if sequent is None or not sequent.kinds.keys() <= values.keys():
        raise IllFormed(name)
    values = {each: values[each] for each in sequent.kinds}
    if statement.randomness.random or any(map(is_expectation, subterms(*statement.terms, *sequent.premises))):
        refuse_random(context, (value for each, value in values.items() if not statement.variables[each].is_random))
    if statement.randomness.structures:
        _require_same_law(context, statement, sequent, values)
    _require_same_recurrences(context, sequent, values)
    instance = filled(context, implies(sequent.premises, sequent.conclusion), sequent.kinds, values)
    return Theorem(context, fold_all(context.theory, instance), name)


def _require_same_recurrences(context: Context, sequent: Sequent, values: Mapping[str, Term]) -> None:
    """Each must have our equations, and those must have just one solution."""
    theory, ours = context.theory, _unfolded_recurrences(context.theory)
    if not sequent.recurrences.keys() <= theory.unfoldable:
        raise IllFormed(sequent.conclusion)
    for name, theirs in sequent.recurrences.items():
        if len(theirs.equations()) != len(ours[name].equations()):
            raise IllFormed(name)
        for (left, body), (own_left, own_body) in zip(theirs.equations(), ours[name].equations(), strict=True):
            instance = unfold_all(theory, filled(context, body, sequent.kinds, values))
            if left != own_left or not are_alike(theory, instance, own_body):
                raise IllFormed(name)


def _require_same_law(context: Context, theirs: Statement, sequent: Sequent, values: Mapping[str, Term]) -> None:
    """A proof that may rest on independence or on a named law is cited only about the very same law.

    So only a name that is not random, and that no structure, definition or length mentions, may be given a value. The
    finite law is chosen to suit that value, which therefore must not depend on the law or range over an interval.
    """
    theory, ours = context.theory, context.theory.statement
    lengths = {name: each.length for name, each in theirs.variables.items() if each.length is not None}
    bound = {name for each in (*theirs.randomness.structures, *lengths.values()) for name in each.free}
    bound |= {name for each in theirs.definitions.values() for name in each.free}
    own = {name: each for name, each in theirs.variables.items() if name in bound or each.is_random}
    is_alike = (
        set(theirs.randomness.structures) == set(ours.randomness.structures)
        and own.items() <= ours.variables.items()
        and all(ours.definitions.get(name) == each for name, each in theirs.definitions.items())
        and all(value == (Name(n)[SLOT] if n in lengths else Name(n)) for n, value in values.items() if n in own)
        and all(is_known_before_the_law(theory, value) for n, value in values.items() if n not in own)
    )
    # A step's sides can have moments that the claim's do not.
    if not is_alike or any(p > order(context, name) for name, p in sequent.moments):
        raise IllFormed(theirs.goal)
