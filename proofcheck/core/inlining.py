"""Writing definitions out."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import replace

from .definitions import Axis, Definition, reachable
from .statement import Statement
from .terms import Bind, Call, Item, Name, Over, Term, is_internal
from .traverse import Rewriter, Scope, operands, unused_name
from .types import Type

STEP = Name("#", Type.INT)  # the index in the rule of a recurrence


def recurrences_in(definitions: Mapping[str, Definition]) -> set[str]:
    """The sequences that cannot be written out, since they have base cases or use themselves."""
    plain = {name: each for name, each in definitions.items() if not each.bases}
    sequences = (each for each in definitions.values() if each.is_sequence)
    return {each.name for each in sequences if each.bases or each.name in reachable(each.free, plain)}


class Inliner(Rewriter):
    """Writes out all definitions but the `kept`. Each name gets its type, and each index a name that no claim has."""

    def __init__(self, statement: Statement, kept: Container[str]) -> None:
        super().__init__()
        self._statement = statement
        self.names, self._definitions, self._kept = statement.names, statement.definitions, kept
        self.axes = {axis for each in self._definitions.values() for axis in each.axes if is_internal(axis.index.name)}

    def _is_function(self, term: Term, scope: Scope) -> bool:
        is_defined = isinstance(term, Name) and term.name in self._definitions.keys() - scope.keys()
        return is_defined and self._definitions[term.name].is_function

    def rewritten(self, term: Term, scope: Scope) -> Term:
        if self._is_function(term, scope):
            return self(self._statement.function(term.name))
        if term.op == "hessian" and self._is_function(term.parts[0], scope):
            point = Name("#at", Type.VECTOR)
            return self(self._statement.hessian(term.parts[0].name, point), {point.name: self(term.parts[1], scope)})
        if isinstance(term, Name | Item | Call) and term.name not in scope:
            if term.name in self._definitions and term.name not in self._kept:
                definition, arguments = self._definitions[term.name], [self(each, scope) for each in operands(term)]
                if definition.along:
                    arguments.insert(0, arguments.pop(definition.along))
                if len(arguments) > len(parameters := definition.parameters + definition.axis_names):
                    return self.expanded(definition, arguments[: len(parameters)])[tuple(arguments[len(parameters) :])]
                return self.expanded(definition, arguments)
            if isinstance(term, Name):
                return self.names.get(term.name, term)
        return super().rewritten(term, scope)

    def index_of(self, over: Over, scope: Scope) -> str:
        if any(over.index == each.index.name for each in self.axes):
            return over.index
        return unused_name(f"#{over.index}", frozenset().union(*(value.free for value in scope.values())))

    def variable_of(self, binder: Bind, scope: Scope) -> Name:
        type = super().variable_of(binder, scope).type
        stem = binder.bound if is_internal(binder.bound) else f"#{binder.bound}@{type}"
        return Name(unused_name(stem, binder.free.union(*(value.free for value in scope.values()))), type)

    def expanded(self, definition: Definition, arguments: list[Term]) -> Term:
        assert definition.rule is not None
        return self(definition.rule, dict(zip(definition.parameters + definition.axis_names, arguments, strict=True)))

    def recurrence(self, sequence: Definition) -> Definition:
        """With STEP as its index. An axis whose name is internal keeps it."""
        places = {
            name: Name(name if is_internal(name) else f"#place{k}", Type.INT)
            for k, name in enumerate(sequence.axis_names)
        }
        in_rule = places | dict.fromkeys(sequence.parameters, STEP)
        written = sequence.rewritten(lambda base: self(base, places), lambda rule: self(rule, in_rule))
        axes = tuple(Axis(places[each.index.name], each.span) for each in sequence.axes)
        return replace(written, parameters=(STEP.name,), axes=axes)
