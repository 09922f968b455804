"""The rules for a condition on every value of a type."""

from __future__ import annotations

from ...core.operations import OPERATIONS, Form, form_of, unfold
from ...core.ops.internal import implies
from ...core.terms import Bind, Name, Term, is_internal
from ...core.traverse import rewrite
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
    if every.bound in under_means(every.body) and not is_known_before_the_law(theory, value):
        raise IllFormed(value)
    statement = implies(theory.domain_of.about(every), every.body)
    return conclude(context, theory.substitute(statement, {every.bound: value}), "", (theorem,))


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
