"""A statement with its definitions written out, but for the recurrences, which become tables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ...core.definitions import Definition, reachable
from ...core.signatures import Kind
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Call, Item, Name, Number, Over, Term
from ...core.traverse import operands

# Bound names start with a character that no user's name has, so nothing is ever captured.
STEP = Name("#t")
_EARLIEST = -4  # where a recurrence without a base case is taken to start
_KEEP_VECTORS = ("+", "neg", "*", "/", "if", "clip", "given", "discounted")
_KEEP_INTEGERS = ("+", "neg", "*", "Abs", "Min", "Max")


class Inlined:
    """Adds one operation to the language: given(x, y, ...) is x, where the others are defined."""

    def __init__(self, statement: Statement) -> None:
        self.variables = statement.variables
        self._definitions = definitions = statement.definitions
        self._tabled = {
            name
            for name, each in definitions.items()
            if each.is_sequence and (each.bases or name in reachable(each.free, _untabled(definitions)))
        }
        kinds = {name: each.kind for name, each in self.variables.items()} | statement.kinds.defined
        self.vectors = {name for name, kind in kinds.items() if kind == Kind.VECTOR}
        self._integers = {name for name, kind in kinds.items() if kind == Kind.INT}
        self._done: dict[tuple[Term, tuple[tuple[str, Term], ...]], Term] = {}
        self._binders = 0
        self.tables = {name: self._table(each) for name, each in definitions.items() if name in self._tabled}
        self.hypotheses = [self._inline(each, {}) for each in statement.hypotheses]
        self.goal = self._inline(statement.goal, {})
        self.lengths = {n: self._inline(v.length, {}) for n, v in self.variables.items() if v.length is not None}

    def _table(self, sequence: Definition) -> Definition:
        bases = {index: self._inline(value, {}) for index, value in sequence.bases.items()}
        undefined = ZERO / 0
        rule = undefined if sequence.rule is None else self._inline(sequence.rule, {sequence.parameters[0]: STEP})
        return replace(sequence, parameters=(STEP.name,), rule=rule, bases=bases or {_EARLIEST: undefined})

    def _new_index(self) -> Name:
        self._binders += 1
        return Name(f"#{self._binders}")

    def _inline(self, term: Term, scope: Mapping[str, Term]) -> Term:
        key = (term, tuple((name, value) for name, value in scope.items() if name in term.free))
        if key not in self._done:
            self._done[key] = self._written_out(term, scope)
        return self._done[key]

    def _written_out(self, term: Term, scope: Mapping[str, Term]) -> Term:
        match term:
            case Name(name) if name in scope:
                return scope[name]
            case Name(name) | Item(name) | Call(name) if name in self._definitions and name not in self._tabled:
                return self._expanded(self._definitions[name], [self._inline(each, scope) for each in operands(term)])
            case Item(name, index):
                return Name(name)[self._inline(index, scope)]
            case Over(op, body, index, low, high):
                new = self._new_index()
                inside = self._inline(body, {**scope, index: new})
                return Over(op, new.name, inside, self._inline(low, scope), self._inline(high, scope))
            case Apply("size", (x,)):
                return Apply("norm", self._inline(x, scope))
            case Apply("binomial", (x, k)):
                x, k, j = self._inline(x, scope), self._inline(k, scope), self._new_index()
                product = Over("Product", j.name, (x - j + 1) / j, ONE, k)
                return Apply("given", product * Apply("if", k < 0, ZERO, ONE), x)
        return term.with_parts(*(self._inline(part, scope) for part in term.parts))

    def _expanded(self, definition: Definition, arguments: list[Term]) -> Term:
        assert definition.rule is not None
        body = self._inline(definition.rule, dict(zip(definition.parameters, arguments, strict=True)))
        doubtful = [each for each in arguments if not self._is_plain_integer(each)]
        if definition.is_sequence:
            doubtful = [Apply("if", Apply("==", Apply("floor", each), each), ZERO, ZERO / 0) for each in doubtful]
        doubtful = [each for each in doubtful if not isinstance(each, Name | Number)]
        return Apply("given", body, *doubtful) if doubtful else body

    def _is_plain_integer(self, term: Term) -> bool:
        """Sure to be defined, too."""
        if isinstance(term, Apply):
            return term.op in _KEEP_INTEGERS and all(map(self._is_plain_integer, term.parts))
        return isinstance(term, Name | Number) and self.is_integer(term)

    def is_integer(self, term: Term) -> bool:
        match term:
            case Number(value):
                return value.denominator == 1
            case Name(name) | Item(name):
                return name in self._integers or is_bound(name)
            case Apply(op, parts):
                return op in ("floor", "ceiling") or (op in _KEEP_INTEGERS and all(map(self.is_integer, parts)))
        return False

    def is_vector(self, term: Term) -> bool:
        match term:
            case Name(name) | Item(name):
                return name in self.vectors
            case Over(op, body):
                return op == "Sum" and self.is_vector(body)
            case Apply(op, parts) if op in _KEEP_VECTORS:
                return any(map(self.is_vector, parts[:1] if op == "given" else parts))
        return False

    def inputs(self, term: Term) -> set[str]:
        """The variables that the term depends on, through tables too."""
        return reachable(term.free, self.tables) & self.variables.keys()


def is_bound(name: str) -> bool:
    return name.startswith("#")


def _untabled(definitions: Mapping[str, Definition]) -> dict[str, Definition]:
    return {name: each for name, each in definitions.items() if not each.bases}
