"""A statement with its definitions written out, but for the recurrences, which become tables."""

from __future__ import annotations

from dataclasses import replace

from ...core.definitions import Definition, reachable
from ...core.inlining import Inliner, recurrences_in
from ...core.operations import OPERATIONS, Form, form_of, unfold
from ...core.ops.internal import given, is_integer
from ...core.ops.logic import If
from ...core.statement import Statement
from ...core.terms import ZERO, Name, Number, Term
from ...core.traverse import Scope

UNDEFINED = ZERO / 0

_EARLIEST = -4  # where a recurrence without a base case is taken to start


class Inlined(Inliner):
    """Operations that have no rule for floats are written out too."""

    def __init__(self, statement: Statement) -> None:
        kept = recurrences_in(statement.definitions)
        super().__init__(statement, kept)
        self.variables = statement.variables
        self.tables = {name: self._table(each) for name, each in statement.definitions.items() if name in kept}
        self.hypotheses, self.goal = list(map(self, statement.hypotheses)), self(statement.goal)
        self.lengths = {name: self(each.length) for name, each in self.variables.items() if each.length is not None}

    def _table(self, sequence: Definition) -> Definition:
        table = self.recurrence(sequence)
        return replace(
            table, rule=UNDEFINED if table.rule is None else table.rule, bases=table.bases or {_EARLIEST: UNDEFINED}
        )

    def rewritten(self, term: Term, scope: Scope) -> Term:
        if form_of(term) not in (Form.DERIVED, Form.MACRO) or term.op == given.name:
            return super().rewritten(term, scope)
        value = unfold(term)
        for requirement in OPERATIONS[term.op].domain(*term.parts):
            value = If(requirement.condition, value, UNDEFINED)
        return self(value, scope)

    def expanded(self, definition: Definition, arguments: list[Term]) -> Term:
        """An argument that the rule does not use must be defined all the same, and an index must be an integer."""
        doubtful = [each for each in arguments if not _is_plain_integer(each)]
        if definition.is_sequence:
            doubtful = [If(unfold(is_integer(each)), ZERO, UNDEFINED) for each in doubtful]
        doubtful = [each for each in doubtful if not isinstance(each, Name | Number)]
        body = super().expanded(definition, arguments)
        return given(body, *doubtful) if doubtful else body

    def is_vector(self, name: str) -> bool:
        return self.names[name].type.of_terms.is_array

    def inputs(self, term: Term) -> set[str]:
        """The variables that the term depends on, through tables too."""
        return reachable(term.free, self.tables) & self.variables.keys()


def _is_plain_integer(term: Term) -> bool:
    """Sure to be defined, too."""
    is_total = term.op in ("+", "neg", "*", "Abs", "Min", "Max") or isinstance(term, Name | Number)
    return is_total and term.type.is_whole and all(map(_is_plain_integer, term.parts))


def is_bound(name: str) -> bool:
    return name.startswith("#")
