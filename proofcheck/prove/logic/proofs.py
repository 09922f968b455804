"""Where a proof starts, what it may cite, and when it is finished."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from itertools import product

from ...certify.judge import Outcome, judge
from ...core.definitions import Definition, Variable, reachable
from ...core.inlining import STEP
from ...core.ops.internal import implies
from ...core.ops.powers import log
from ...core.orders import Order, orders_in
from ...core.randomness import depends_on_law
from ...core.statement import Statement
from ...core.symmetry import is_symmetric
from ...core.terms import ONE, ZERO, Apply, Bind, Name, Term
from ...core.traverse import subterms
from ...core.types import Type, expect
from ...errors import IllFormed
from .context import Context, Helper, Theorem, conclude
from .folding import are_alike, fold_all, unfold_all
from .integrable import order
from .moments import is_known_before_the_law
from .rules import SLOTS, filled, refuse_random
from .sealed import make
from .sequents import Proof, Sequent
from .theory import Theory, under_means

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
        sequent = None if self._vacuity else _sequent(self.context, self.goal)
        return make(Proof, statement=self._statement, is_vacuous=self._vacuity, sequent=sequent)

    def with_constant(self, constant: Term, logarithms: Mapping[Name, int] = {}) -> Term:
        """The goal of a statement with an order of growth, for this C and these powers of logarithms."""
        order = Order(self._statement)
        is_allowed = constant.free <= {each.name for each in order.constants} and not orders_in(constant)
        if self._vacuity or not is_allowed or not self.context.holds(self.theory(constant) > ZERO):
            raise IllFormed(constant)
        if not all(each.type.is_number and self.theory.is_fixed(each) for each in logarithms):
            raise IllFormed(constant)
        powers = ((1 + abs(log(name))) ** power for name, power in logarithms.items())
        return self.theory(order.explicit(constant, reduce(Term.__mul__, powers, ONE)))

    def finished_with(self, theorem: Theorem, constant: Term, logarithms: Mapping[Name, int]) -> Proof:
        self.context.check(theorem, goal := self.with_constant(constant, logarithms))
        return make(Proof, statement=self._statement, is_vacuous=False, sequent=_sequent(self.context, goal))

    def exhausted(self, ranges: Mapping[str, range], bounds: Sequence[Theorem], steps: int) -> Proof | None:
        """By judging every point, for a statement about a few integers that are proved to lie in these ranges."""
        statement, names = self._statement, list(ranges)
        for name, bound in zip(names, bounds, strict=True):
            x = expect(statement.variables[name].term, Type.INT)
            self.context.check(bound, (x >= ranges[name].start) & (x < ranges[name].stop))
        used = statement.used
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
        return make(Proof, statement=statement, is_vacuous=False, sequent=None)


def _sequent(context: Context, goal: Term) -> Sequent:
    theory = context.theory
    surely = (Apply("surely", each) if theory.is_random(each) else each for each in context.conditions)
    premises, conclusion = tuple(unfold_all(theory, each) for each in surely), unfold_all(theory, goal)
    recurrences = _unfolded_recurrences(theory)
    # The proof may rest on the type of a name that only a law's parameter mentions.
    laws = map(theory, theory.structures.laws.values())
    used = reachable(conclusion.free.union(*(each.free for each in (*premises, *laws))), recurrences)
    arrays = [name for name in sorted(used - recurrences.keys()) if theory.names[name].type.of_terms.rank]
    alike = {*theory.structures.identical, *theory.structures.twins}
    return Sequent(
        premises,
        conclusion,
        types={name: theory.names[name].type for name in sorted(used - recurrences.keys())},
        recurrences={name: each for name, each in recurrences.items() if name in used},
        shapes={name: theory.shape(theory.term_of(name, *SLOTS)) for name in arrays} if theory.has_sizes else {},
        symmetric=theory.symmetric,
        moments=tuple((name, p) for name, p, _ in theory.moments if name in alike or theory.fields),
        has_fields=bool(theory.fields),
        space=theory(theory.statement.shapes.resolved(theory.statement.shapes.space))
        if theory.has_sizes and _binds_a_vector(*premises, conclusion)
        else None,
    )


def _unfolded_recurrences(theory: Theory) -> dict[str, Definition]:
    unfolded = partial(unfold_all, theory)
    return {name: each.rewritten(unfolded) for name, each in theory.recurrences.items() if name not in theory.folded}


def cited(context: Context, proof: Proof, name: str, values: Mapping[str, Term]) -> Theorem:
    """A proof's sequent, at these values of its names, as an implication."""
    sequent, statement = proof.sequent, proof.statement
    if sequent is None or not sequent.types.keys() <= values.keys():
        raise IllFormed(name)
    values = {each: values[each] for each in sequent.types}
    if any(map(context.theory.domain_of.is_partial, values.values())):  # the proof may have used it at any point
        raise IllFormed(name)
    if statement.randomness.random or any(map(depends_on_law, subterms(*statement.terms, *sequent.premises))):
        refuse_random(context, (value for each, value in values.items() if not statement.variables[each].is_random))
    # A field knows the terms of a random sequence outside its range, which a recurrence or a random index may read.
    reads_all = bool(sequent.recurrences) or any(
        e.op == "pick" for e in subterms(*sequent.premises, sequent.conclusion)
    )
    is_kept_in_part = any(map(_is_kept_in_part, subterms(*sequent.premises)))
    if statement.randomness.structures or is_kept_in_part or (sequent.has_fields and reads_all):
        _require_same_law(context, statement, sequent, values)
    _require_same_recurrences(context, sequent, values)
    _require_same_sizes(context, sequent, values)
    instance = filled(context, implies(sequent.premises, sequent.conclusion), sequent.types, values)
    return conclude(context, fold_all(context.theory, instance), name)


def _is_kept_in_part(condition: Term) -> bool:
    """Whether it is about infinitely many means, of which the finite law keeps only those that a proof uses."""
    if isinstance(condition, Bind):
        return condition.bound in under_means(condition.body)
    return condition.op == "independent_of"


def _binds_a_vector(*terms: Term) -> bool:
    return any(isinstance(each, Bind) and each.variable.type.is_array for each in subterms(*terms))


def _require_same_recurrences(context: Context, sequent: Sequent, values: Mapping[str, Term]) -> None:
    """Each must have our equations, and those must have just one solution."""
    theory, ours = context.theory, _unfolded_recurrences(context.theory)
    indices = {STEP.name, *(name for each in ours.values() for name in each.axis_names)}
    if not sequent.recurrences.keys() <= theory.unfoldable or any(each.free & indices for each in values.values()):
        raise IllFormed(sequent.conclusion)
    for name, theirs in sequent.recurrences.items():
        if len(theirs.equations()) != len(ours[name].equations()):
            raise IllFormed(name)
        for (left, body), (own_left, own_body) in zip(theirs.equations(), ours[name].equations(), strict=True):
            instance = unfold_all(theory, filled(context, body, sequent.types, values))
            if left != own_left or not are_alike(theory, instance, own_body):
                raise IllFormed(name)


def _require_same_sizes(context: Context, sequent: Sequent, values: Mapping[str, Term]) -> None:
    """In a statement that names no sizes, all vectors have one."""
    theory = context.theory
    arrays = {name: each for name, each in values.items() if each.type.rank}
    results = (each.signature.result for each in sequent.types.values() if each.signature)
    if any(each.is_array for each in results) and (
        theory.has_sizes or sequent.symmetric
    ):  # the sequent lacks their sizes
        raise IllFormed(sequent.conclusion)
    if not theory.has_sizes:
        if sequent.shapes:
            raise IllFormed(sequent.conclusion)
        return
    if sequent.space is not None:
        if not theory.statement.shapes.are_equal(
            filled(context, sequent.space, sequent.types, values), theory.statement.shapes.space
        ):
            raise IllFormed(sequent.space)
    elif _binds_a_vector(*sequent.premises, sequent.conclusion) or any(isinstance(e, Bind) for e in arrays.values()):
        theory.require_space(*arrays.values())
    for name, value in arrays.items():
        own = [filled(context, each, sequent.types, values) for each in sequent.shapes.get(name, ())]
        wanted, shape = own or theory.shape(next(iter(arrays.values())))[:1], theory.shape(value)
        if len(wanted) != len(shape) or not all(map(theory.statement.shapes.are_equal, wanted, shape)):
            raise IllFormed(name)
        if name in sequent.symmetric and not is_symmetric(value, theory.symmetric):
            raise IllFormed(name)


def _require_same_law(context: Context, theirs: Statement, sequent: Sequent, values: Mapping[str, Term]) -> None:
    """A proof that may rest on independence or on a named law is cited only about the very same law.

    So only a name that is not random, and that no structure, definition or length mentions, may be given a value. The
    finite law is chosen to suit that value, which therefore must not depend on the law or range over an interval.
    """
    theory, ours = context.theory, context.theory.statement
    own = _part_of_the_law(theirs)
    is_alike = (
        set(theirs.randomness.structures) == set(ours.randomness.structures)
        and (sequent.has_fields or not theory.fields or not theirs.randomness.structures)
        and own.items() <= ours.variables.items()
        and all(ours.definitions.get(name) == each for name, each in theirs.definitions.items())
        and all(value == theory.term_of(name, *SLOTS) for name, value in values.items() if name in own)
        and all(is_known_before_the_law(theory, value) for name, value in values.items() if name not in own)
    )
    # A step's sides can have moments that the claim's do not.
    if not is_alike or any(p > order(theory.moments, name, context.holds) for name, p in sequent.moments):
        raise IllFormed(theirs.goal)


def _part_of_the_law(statement: Statement) -> dict[str, Variable]:
    """The random names, and those that a structure, a length or a definition mentions."""
    lengths = [limit for each in statement.variables.values() for limit in each.limits]
    mentioned = {name for each in (*statement.randomness.structures, *lengths) for name in each.free}
    mentioned |= {name for each in statement.definitions.values() for name in each.free}
    return {name: each for name, each in statement.variables.items() if name in mentioned or each.is_random}
