"""A goal for all values of a type is one about a new free name, to which a witness can give a value."""

from __future__ import annotations

from dataclasses import replace

from ..core.definitions import Variable
from ..core.operations import OPERATIONS, Form, form_of, unfold
from ..core.ops.quantified import at_point
from ..core.statement import Statement
from ..core.terms import Apply, Bind, Name, Over, Term, is_internal
from ..core.traverse import subterms, untyped, unused_name
from ..core.types import Type


def opened(statement: Statement, declared: frozenset[str]) -> Statement:
    """A name that the writer bound keeps its spelling if it can. Any other avoids all that are `declared`."""
    if statement.is_plain:
        return statement
    variables = dict(statement.variables)
    indices = {each.index for each in subterms(*statement.terms) if isinstance(each, Over)}

    limits = (limit.free for each in variables.values() for limit in each.limits)
    taken = statement.used.union(statement.definitions, indices, *limits)

    def free_name(binder: Bind) -> Name:
        name, type = binder.bound, binder.variable.type
        if is_internal(name) or name in taken:
            name = unused_name(name.strip("#").partition("@")[0], declared.union(taken, variables))
        taken.add(name)
        shape = (statement.shapes.space,) if type.is_array and statement.has_sizes else ()
        variables[name] = Variable(name, type, shape=shape)
        return variables[name].term

    def open(goal: Term) -> Term:
        match goal:
            case Bind("Every"):
                return open(at_point(goal, free_name(goal)))
            case Apply("and", parts):
                return goal.with_parts(*map(open, parts))
            case Apply("or", (*guards, last)) if not any(map(statement.randomness.is_random, guards)):
                return goal.with_parts(*guards, open(last))
            case Over("ForAll", body, _, low, high):
                return goal.with_parts(open(body), low, high)
            case Apply(op) if form_of(goal) in (Form.FUNCTIONAL, Form.LAW) and goal.type is Type.BOOL:
                return open(unfold(goal)) if OPERATIONS[op].is_atomic else goal
        return goal

    goal = open(statement.goal)
    return statement if goal == statement.goal else replace(statement, variables=variables, goal=untyped(goal))
