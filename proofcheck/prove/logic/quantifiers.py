"""The rules for a condition on every value of a type."""

from __future__ import annotations

from ...core.operations import OPERATIONS, Form, form_of, unfold
from ...core.ops.conditioning import known
from ...core.ops.internal import implies, surely
from ...core.ops.powers import exp
from ...core.ops.probability import E
from ...core.randomness import takes_a_mean
from ...core.terms import ZERO, Apply, Bind, Name, Term, is_internal
from ...core.traverse import rewrite, subterms
from ...core.types import Type, expect
from ...errors import IllFormed
from .context import Context, Theorem, conclude
from .moments import is_known_before_the_law
from .theory import under_means


def _every(term: Term) -> Bind:
    if not isinstance(term, Bind) or term.op != "Every":
        raise IllFormed(term)
    return term


def at_value(context: Context, theorem: Theorem, value: Term) -> Theorem:
    """Only where the condition is defined, since its writer may have meant no more."""
    theory, every = context.theory, _every(context.check(theorem).statement)
    expect(theory.admit(value), every.variable.type)
    theory.require_space(value)
    statement = implies(theory.domain_of.about(every), every.body)
    if every.bound in under_means(every.body) and not is_known_before_the_law(theory, value):
        return _at_known_rate(context, theorem, every, value)
    return conclude(context, theory.substitute(statement, {every.bound: value}), "", (theorem,))


def _at_known_rate(context: Context, theorem: Theorem, every: Bind, value: Term) -> Theorem:
    """A term that is subgaussian given a field, at a rate that the field knows. docs/conditioning.md has the reason."""
    theory, rate = context.theory, every.variable
    match every.body:
        case Apply("<=", (Apply("E_given", (Apply("exp", (Apply("*", (_, x)),)), field)), Apply("exp", (bound,)))):
            s = next((each.parts[0] for each in subterms(bound) if each.op == "**" and each.parts[0] != rate), ZERO)
        case _:
            raise IllFormed(value)

    def at(c: Term) -> Term:
        return E(exp(c * x), given=field) <= exp(c**2 * s**2 / 2)

    own = (each for each in subterms(value) if isinstance(each, Name) and each.name in value.free)
    is_chosen_early = all(each.type is Type.INT for each in own if is_internal(each.name))
    is_chosen_early &= not takes_a_mean(value, theory.statement.definitions)
    if every.body != at(rate) or rate.name in x.free | s.free | field.free or not is_chosen_early:
        raise IllFormed(value)
    if not theorem.context.is_sure:
        raise IllFormed(value)
    return conclude(context, implies([surely(known(value, field))], at(value)), "", (theorem,))


def for_every(context: Context, goal: Term, name: Name, theorem: Theorem) -> Theorem:
    """From the goal at a name about which nothing is assumed."""
    every = _every(goal)
    if not is_internal(name.name) or name.type != every.variable.type or name.name in context.names | goal.free:
        raise IllFormed(name)
    checked = context.check(theorem, context.theory.substitute(every.body, {every.bound: name}))
    return conclude(context, goal, "", (checked,))


def from_definition(context: Context, condition: Term) -> Theorem:
    """A property of a function holds if its definition does."""
    if (
        form_of(condition) != Form.FUNCTIONAL
        or condition.type is not Type.BOOL
        or not OPERATIONS[condition.op].is_atomic
    ):
        raise IllFormed(condition)
    return conclude(context, implies([_with_distances(unfold(condition))], condition))


def _with_distances(term: Term) -> Term:
    return rewrite(term, lambda part: unfold(part) if part.op == "in_set" else None)
