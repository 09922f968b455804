"""Giving each order of growth the names on which its hidden constant may depend."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core.orders import Order, orders_in, with_constants
from ..core.statement import Statement
from ..core.terms import Name
from ..errors import BadInput, nearest


def with_hidden_constants(statement: Statement, constants: Sequence[str] | None) -> Statement:
    bodies = (body for each in statement.definitions.values() for body in each.bodies)
    for each in orders_in(*statement.hypotheses, *bodies):
        hint = 'write the constant out, as in a <= A*b, and list it in constants = ["A"]'
        raise BadInput(f"{each.op} can only stand in what is to be shown", hint, term=each)
    if not (found := orders_in(statement.goal)):
        return statement
    for each in (each for each in found if len(each.parts) != 1):
        raise BadInput(f"{each.op} takes one argument", 'list the constants apart, as in constants = ["L"]', term=each)
    order, names = Order(statement), statement.names
    order.explicit()  # refuses an order in any other place
    numbers = [n for n, e in statement.variables.items() if e.term.type.is_number and not e.is_random]
    if constants is None and (outside := [n for n in numbers if n in statement.used and n not in order.inside]):
        problem = f"this is ambiguous: the hidden constant may depend on {', '.join(outside)}, or it may not"
        listed = ", ".join(f'"{each}"' for each in outside)
        hint = f"add constants = [{listed}], or constants = [] for none (with try, --constants {','.join(outside)})"
        raise BadInput(problem, hint, term=found[0])
    for name in set(constants or ()) & statement.randomness.random:
        raise BadInput(f"a hidden constant cannot depend on the random {name}", "leave it out", term=Name(name))
    for name in sorted(set(constants or ()) & statement.definitions.keys()):
        if (definition := statement.definitions[name]).is_function or definition.is_sequence:
            problem = f"a hidden constant cannot depend on the defined function or sequence {name}"
            raise BadInput(problem, "list the names in its rule instead", term=Name(name))
    own = [names[each] for each in sorted(set(constants or ())) if each in names]
    return replace(statement, goal=with_constants(statement.goal, own))


def check_constants(constants: Sequence[str], names: set[str]) -> None:
    for name in (each for each in constants if each not in names):
        hint = f"the nearest name is {nearest(name, names)}" if names else "leave it out"
        raise BadInput(f"constants has {name}, which is no name of the claim", hint)
