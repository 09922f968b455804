"""A statement with its definitions written out, but for the recurrences, which become tables."""

from __future__ import annotations

from dataclasses import replace

from ...core.coordinates import explicit
from ...core.definitions import Definition, reachable
from ...core.inlining import STEP, Inliner, recurrences_in
from ...core.linear import constant
from ...core.operations import Form, form_of, unfold
from ...core.ops.arrays import dim
from ...core.ops.internal import given, is_integer
from ...core.ops.logic import And, If
from ...core.ops.matrices import eye
from ...core.statement import Statement
from ...core.symmetry import is_symmetric
from ...core.terms import ZERO, Item, Name, Number, Over, Term
from ...core.traverse import Scope, conjuncts
from ...core.types import Type
from .flat import UNDEFINED, Flattener, within_domain

_EARLIEST = -4  # where a recurrence without a base case is taken to start


class Inlined(Inliner):
    """Operations that have no rule for floats are written out too."""

    def __init__(self, statement: Statement) -> None:
        kept = recurrences_in(statement.definitions)
        super().__init__(statement, kept)
        self.variables = self.declared = statement.variables
        self._symmetric = statement.symmetric if statement.has_sizes else frozenset()
        self.tables: dict[str, Definition] = {}
        for name, each in statement.definitions.items():
            if name in kept:
                self.tables[name] = self._table(each)
        self.hypotheses, self.goal = list(map(self, statement.hypotheses)), self(statement.goal)
        self.lengths = {name: self(each.length) for name, each in self.variables.items() if each.length is not None}

    def flatten(self, flat: Flattener) -> None:
        """From now on, its variables and tables hold numbers alone."""
        self.variables = {
            name: each.rewritten(lambda limit: flat(self(limit))) for name, each in flat.variables.items()
        }
        self.tables, self.hypotheses = flat.tables, [*self.hypotheses, *flat.hypotheses]
        self.names |= {name: each.term for name, each in self.variables.items()}
        self.names |= {name: each.term for name, each in self.tables.items()}
        self.lengths = {name: each.length for name, each in self.variables.items() if each.length is not None}

    def _table(self, sequence: Definition) -> Definition:
        table = self.recurrence(sequence)
        return replace(
            table, rule=UNDEFINED if table.rule is None else table.rule, bases=table.bases or {_EARLIEST: UNDEFINED}
        )

    def rewritten(self, term: Term, scope: Scope) -> Term:
        is_about_arrays = term.type.is_array or any(each.type.rank for each in term.parts)
        if (
            form_of(term) in (Form.DERIVED, Form.MACRO)
            and (term.op == "clip" or not is_about_arrays)
            and term.op != given.name
        ):
            return self(within_domain(term), scope)
        term = super().rewritten(term, scope)
        if term.op == "mpow" and not is_symmetric(term.parts[0], self._symmetric):
            return self._power(term)
        if term.type is not Type.BOOL and not isinstance(term, Over):
            return term
        # A part that is always just true would hide how near the rest is to failing.
        parts = list(conjuncts(explicit(term) if term.op != "in" else term))
        kept = [e for e in parts if e.op != "symmetric" or not is_symmetric(e.parts[0], self._symmetric)]
        return term if term.op == "and" else kept[0] if len(kept) == 1 else And(*kept)

    def _power(self, power: Term) -> Term:
        """A table of the powers, where eigenvalues cannot give them."""
        matrix, exponent = power.parts
        if not exponent.type.is_whole or constant(exponent) is not None or any(map(is_bound, matrix.free)):
            return power
        table = Definition(f"power#{len(self.names)}", (STEP.name,), None, True, {0: eye(dim(matrix))})
        self.names[table.name] = table.term
        self.tables[table.name] = replace(table, rule=Item(table.term, STEP - 1) @ matrix)
        return Item(table.term, exponent)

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
