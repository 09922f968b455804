"""Refusing a statement whose arrays have sizes that do not match, or that are not fixed numbers."""

from __future__ import annotations

from ..core.definitions import reachable
from ..core.randomness import takes_a_mean
from ..core.statement import Statement
from ..core.terms import Bind, Call, Name, Over, Term
from ..core.types import SequenceType
from ..errors import BadInput


def check_sizes(statement: Statement) -> None:
    for term in (*statement.hypotheses, statement.goal):
        _check(statement, term, frozenset())
    for each in statement.definitions.values():
        indices = frozenset(each.axis_names)
        for body in () if each.is_function else each.bodies:
            _check(statement, body, indices.union(each.parameters) if body is each.rule else indices)
    for variable in statement.variables.values():
        for size in () if variable.is_plain_sequence and not variable.shape else variable.limits:
            _check_size(statement, size, frozenset())


def _check(statement: Statement, term: Term, indices: frozenset[str]) -> None:
    shapes = statement.shapes
    if isinstance(term, Call) and term.name in statement.definitions:
        _check(statement, shapes.inference.body_of(term), indices)
    if isinstance(term, Name) and term.type.is_function and term.name in statement.definitions:
        _check(statement, statement.function(term.name), indices)
    if isinstance(term, Bind):
        indices |= {term.bound}
    for k, part in enumerate(term.parts):
        if isinstance(term, Call) and not k:
            continue
        _check(statement, part, indices | {term.index} if isinstance(term, Over) and not k else indices)
    if term.op in ("ones", "eye", "Vector", "Matrix"):
        _check_size(statement, term.parts[-1], indices, term)
    (shapes if term.type.is_array else shapes.of)(term)


def _check_size(statement: Statement, size: Term, indices: frozenset[str], whole: Term | None = None) -> None:
    def outside_dim(term: Term) -> frozenset[str]:
        return (
            frozenset()
            if term.op == "dim"
            else term.free & frozenset().union(*map(outside_dim, term.parts))
            if term.parts
            else term.free
        )

    names = reachable(statement.shapes.resolved(size).free, statement.definitions)
    variables = [statement.variables[name] for name in names & statement.variables.keys()]
    sequences = [
        each
        for name, each in statement.definitions.items()
        if name in names and isinstance(each.term.type, SequenceType)
    ]
    is_fixed = all(each.term.type.is_number and not each.is_random for each in variables) and not sequences
    if not (is_fixed and indices.isdisjoint(outside_dim(size))) or takes_a_mean(size, statement.definitions):
        problem = "a size cannot depend on an index, a sequence, an array or a random name"
        raise BadInput(problem, "give it a name of its own, or use Sum", term=size if whole is None else whole)
