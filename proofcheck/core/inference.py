"""Giving each name its type. A term's own type then follows from the signatures as it is rebuilt."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from functools import partial

from ..errors import IllTyped, nearest
from .definitions import Definition, Variable
from .functions import function_of
from .operations import OPERATIONS, Form, Visibility, named
from .terms import Apply, Bind, Call, Item, Name, Over, Term
from .traverse import Rewriter, Scope, substitute, subterms
from .types import FunctionType, Type, expect

_OTHER_SPELLINGS = {
    "ln": "log", "arctan": "atan", "dot": "inner", "prod": "Product", "ceil": "ceiling", "all": "ForAll",
    "any": "Exists", "comb": "binomial", "choose": "binomial", "fabs": "Abs",
}  # fmt: skip


class Inference(Rewriter):
    """Calling it gives a term with typed names. An undeclared name is a real.

    A defined function is typed anew at each call, so its own rule stays without types.
    """

    def __init__(self, variables: Mapping[str, Variable], definitions: Mapping[str, Definition]) -> None:
        super().__init__()
        self._functions = {name: each for name, each in definitions.items() if each.is_function}
        self._calling: list[str] = []
        self._variables = variables
        self._names = {name: each.term for name, each in variables.items()}
        values = {name: each for name, each in definitions.items() if not each.is_function}
        if all(each.is_typed for each in values.values()):
            self._names |= {name: each.term for name, each in values.items()}
        else:
            self._settle(values)
        self.definitions = {name: self._definition(each) for name, each in definitions.items()}
        self.variables = {
            name: each.rewritten(lambda limit: expect(self(limit), Type.REAL)) for name, each in variables.items()
        }

    def _settle(self, definitions: Mapping[str, Definition]) -> None:
        """Each type starts as that of 0, and rises until nothing changes. Any error is met again afterwards."""
        self._names |= {name: each.named(Type.ZERO) for name, each in definitions.items()}
        before = None
        while before != self._names:
            before = dict(self._names)
            for name, each in definitions.items():
                scope = {index: Name(index, Type.INT) for index in each.axis_names}
                bodies = [(base, scope) for base in each.bases.values()]
                if each.rule is not None:
                    bodies.append((each.rule, scope | {index: Name(index, Type.INT) for index in each.parameters}))
                for body in bodies:
                    with suppress(IllTyped):
                        if self._names[name].type.of_terms in _below(type := self._value(*body).type):
                            self._names[name] = each.named(type)
                            self.forget()

    def _definition(self, definition: Definition) -> Definition:
        if definition.is_function:
            return definition
        axes = {each: Name(each, Type.INT) for each in definition.axis_names}
        scope = {each: Name(each, Type.INT) for each in definition.parameters} | axes
        typed = definition.rewritten(partial(self._value, scope=axes), partial(self._value, scope=scope))
        _ = typed.term  # refuses bodies that have no common type
        return typed

    def _value(self, term: Term, scope: Mapping[str, Term] = {}) -> Term:
        """Or a condition."""
        typed = self(term, scope)
        return typed if typed.type is Type.BOOL else expect(typed, Type.VALUE)

    def rewritten(self, term: Term, scope: Scope) -> Term:
        match term:
            case Item(name) if name in scope and not scope[name].type.is_array:
                raise IllTyped(f"{name} is an index or argument here, not a sequence", "rename one", term=term)
            case Apply(op, (Name(name), *others)) if _takes_a_function(op) and self._is_function(name, scope):
                head = Name(name, self.function(name).type)
                return term.with_parts(head, *(self(each, scope) for each in others))
            case Name(name) if self._is_function(name, scope):
                hint = f"call it: {self._functions[name].equations()[0][0]}"
                raise IllTyped(f"{name} is a function", hint, term=term)
            case Name(name) if name not in scope:
                return self._names.get(name, Name(name, Type.REAL))
            case Call(name) if name in scope or name not in self._names or not self._names[name].type.signature:
                return self._call(term, scope)
        return super().rewritten(term, scope)

    def _is_function(self, name: str, scope: Scope) -> bool:
        return name in self._functions and name not in scope

    def variable_of(self, binder: Bind, scope: Scope) -> Name:
        if binder.variable.is_typed or binder.bound not in self._variables:
            return Name(binder.bound, binder.variable.type if binder.variable.is_typed else Type.REAL)
        return Bind.of(binder.op, self._names[binder.bound], *binder.parts).variable

    def function(self, name: str) -> Bind:
        """A defined function as an object. Its argument is a real if its rule makes sense so, and else a vector."""
        definition = self._functions[name]
        if len(definition.parameters) != 1:
            hint = "define a function of one argument, and let the others be names of the claim"
            raise IllTyped(f"{name} has several arguments, so it has no gradient or properties", hint, term=Name(name))
        assert definition.rule is not None
        for type in (Type.REAL, Type.VECTOR):
            point = Name(f"#point@{type}", type)
            with suppress(IllTyped) if type is Type.REAL else nullcontext():
                body = self.body_of(self._call(Call(Name(name), point), {point.name: point}))
                if type == Type.VECTOR or (
                    body.type.is_number and point.name in body.free and not _is_spread(point, body)
                ):
                    break
        if not (body.type.is_number or body.type == Type.VECTOR):
            raise IllTyped(f"{name} gives neither numbers nor vectors", "", term=Name(name))
        return function_of(point, body, self.defined)

    def defined(self, term: Term) -> Term | None:
        """The rule at a typed call of a defined function, or the object that such a function's name stands for."""
        if not isinstance(term, Call | Name) or term.name not in self._functions:
            return None
        return self.body_of(term) if isinstance(term, Call) else self.function(term.name)

    def index_of(self, over: Over, scope: Scope) -> str:
        return over.index

    def body_of(self, call: Call) -> Term:
        """Of a typed call of a defined function: the rule, with types, at the call's arguments."""
        function = self._functions[call.name]
        assert function.rule is not None
        values = dict(zip(function.parameters, call.arguments, strict=True))
        return substitute(self(function.rule, {name: Name(name, each.type) for name, each in values.items()}), values)

    def _call(self, call: Call, scope: Scope) -> Call:
        name, function = call.name, self._functions.get(call.name)
        if function is None or name in scope:
            known = [*named(Visibility.RESERVED, Visibility.WHEN_CALLED), *self._functions]
            guess = _OTHER_SPELLINGS.get(name) or nearest(name, known)
            hint = f"the nearest known function is {guess}; a product needs a *, as in {name}*(...)"
            raise IllTyped(f"unknown function {name}", hint, term=call.parts[0])
        if len(call.arguments) != len(function.parameters):
            hint = f"it is defined as {function.equations()[0][0]}"
            raise IllTyped(f"wrong number of arguments for {name}", hint, term=call)
        if name in self._calling:
            hint = "write a recurrence as a sequence, with a base case"
            raise IllTyped(f"circular definition: {name} needs itself", hint, term=call)
        assert function.rule is not None
        arguments = [self._value(each, scope) for each in call.arguments]
        types = tuple(each.type for each in arguments)
        self._calling.append(name)
        try:
            result = self._value(
                function.rule, dict(zip(function.parameters, map(Name, function.parameters, types), strict=True))
            )
        finally:
            self._calling.pop()
        return Call(Name(name, FunctionType(types, result.type)), *arguments)


def _is_spread(number: Name, term: Term) -> bool:
    """Whether it is added to each coordinate of a vector. In norm(z - b), z is meant as a vector itself."""
    sums = (each for each in subterms(term) if each.op == "+" and each.type.is_array)
    return any(part.type.is_number and number.name in part.free for each in sums for part in each.parts)


def _takes_a_function(op: str) -> bool:
    return op in ("bregman", "deriv") or OPERATIONS[op].form == Form.FUNCTIONAL


def _below(type: Type) -> tuple[Type, ...]:
    """Before v is known to be a vector, exp(v) passes for a number."""
    rising = (Type.ZERO, Type.INT, Type.REAL)
    return rising[: rising.index(type)] if type in rising else rising if type.is_array else rising[:1]
