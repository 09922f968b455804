"""A statement that is a proved one with an integer in place of a name."""

from __future__ import annotations

from dataclasses import replace

from ...core.definitions import Axis, Definition, Variable
from ...core.linear import constant
from ...core.ops.logic import RELATIONS
from ...core.orders import orders_in
from ...core.statement import Statement
from ...core.terms import Apply, Name, Number, Term
from ...core.traverse import conjuncts, substitute, untyped
from ...core.types import Integers, Type
from ...errors import IllFormed
from .sealed import make
from .sequents import Proof


def specialised(proof: Proof, name: str, value: int, statement: Statement) -> Proof:
    """The statement may have the name too, if it defines it as that integer or assumes it to be."""
    general, number = proof.statement, Number(value)
    if proof.is_vacuous or orders_in(general.goal) or general.variables.get(name) != Variable(name, Type.INT):
        raise IllFormed(name)
    if name in statement.names and fixed_names(statement).get(name) != value:
        raise IllFormed(name)
    if _spelled(general, name, number) != _spelled(statement, name, number):
        raise IllFormed(statement.goal)
    return make(Proof, statement=statement, is_vacuous=False, sequent=None)


def fixed_names(statement: Statement) -> dict[str, int]:
    pairs = [(each.name, each.rule) for each in statement.definitions.values() if not each.parameters + each.axis_names]
    for equation in (part for each in statement.hypotheses for part in conjuncts(each) if part.op == "=="):
        for name, number in (equation.parts, equation.parts[::-1]):
            own = statement.variables.get(name.name) if isinstance(name, Name) else None
            pairs += [(own.name, number)] if own and own.term.type.is_number and not own.is_random else []
    return {name: int(n.value) for name, n in pairs if isinstance(n, Number) and n.value.denominator == 1}


def _spelled(statement: Statement, name: str, number: Number) -> tuple[object, ...]:
    """All that the statement says, at that value. Types are left out, since they follow from the rest."""

    def at(term: Term) -> Term:
        return _added_up(substitute(untyped(term), {name: number}))

    def definition(each: Definition) -> Definition:
        if name in each.parameters + each.axis_names:
            raise IllFormed(name)
        axes = (Axis(index, span and Integers(*map(at, span))) for index, span in each.axes)
        return replace(each.rewritten(at), axes=tuple(axes))

    hypotheses = (at(part) for each in statement.hypotheses for part in conjuncts(each))
    return (
        {own: each.rewritten(at) for own, each in statement.variables.items() if own != name},
        {own: definition(each) for own, each in statement.definitions.items() if own != name},
        [each for each in hypotheses if not _is_evident(each)],
        at(statement.goal),
    )


def _added_up(term: Term) -> Term:
    """With 9 for 10 - 1."""
    term = term.with_parts(*map(_added_up, term.parts)) if term.parts else term
    is_sum = isinstance(term, Apply) and term.op in ("+", "neg") and all(isinstance(e, Number) for e in term.parts)
    return Number(constant(term)) if is_sum else term


def _is_evident(condition: Term) -> bool:
    match condition:
        case Apply(op, (Number(left), Number(right))) if op in RELATIONS:
            return int(left > right) - int(left < right) in RELATIONS[op]
    return False
