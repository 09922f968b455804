"""Which terms are numbers, vectors and conditions, and what is wrong with those that are none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from ..errors import BadInput, nearest
from .definitions import Definition
from .signatures import BINDERS, FUNCTIONS, LAWS, PROPERTIES, QUANTIFIERS, RELATIONS, STRUCTURES, WHEN_CALLED, Kind
from .terms import RANDOM, Apply, Call, Item, Name, Number, Over, Term

Scope = Mapping[str, Kind]

_SPOKEN = {Kind.VECTOR: "a vector", Kind.TRUTH: "a condition"}
_OTHER_SPELLINGS = {
    "ln": "log", "arctan": "atan", "dot": "inner", "prod": "Product", "ceil": "ceiling", "all": "ForAll",
    "any": "Exists", "comb": "binomial", "choose": "binomial", "fabs": "Abs",
}  # fmt: skip
_HINTS = {
    (Kind.REAL, Kind.VECTOR): "norm(v) and inner(u, v) turn vectors into numbers",
    (Kind.VECTOR, Kind.REAL): "declare the name as a vector, or use Abs, Min, Max and * on numbers",
    (Kind.REAL, Kind.TRUTH): "`1 if p else 0` turns a condition into a number",
    (Kind.TRUTH, Kind.REAL): "compare it with something, as in x > 0",
    (Kind.TRUTH, Kind.VECTOR): "compare it with something, as in norm(v) > 0",
}


@dataclass(frozen=True)
class Variable:
    """A free name. With a length it is a sequence, indexed from 1."""

    name: str
    kind: Kind
    length: Term | None = None
    is_random: bool = False

    @property
    def type(self) -> str:
        """As it is declared, without the length."""
        return RANDOM * self.is_random + self.kind


class Kinds:
    def __init__(self, variables: Mapping[str, Variable], definitions: Mapping[str, Definition]) -> None:
        self._variables = variables
        self._definitions = definitions
        self._calling: list[str] = []
        # Recurrences start at the least kind and rise until nothing changes.
        self.defined = {name: Kind.ZERO for name, each in definitions.items() if not _is_function(each)}
        self._settled = False
        while not self._settled:
            before = dict(self.defined)
            for name in before:
                self._infer(definitions[name])
            self._settled = self.defined == before
        for name in self.defined:
            self._infer(definitions[name])

    def _infer(self, definition: Definition) -> None:
        kinds = [self.of(base) for base in definition.bases.values()]
        if definition.rule is not None:
            kinds.append(self.of(definition.rule, dict.fromkeys(definition.parameters, Kind.INT)))
        if Kind.TRUTH in kinds and not definition.is_sequence:
            self.defined[definition.name] = Kind.TRUTH
            return
        for kind, body in zip(kinds, definition.bodies, strict=True):
            self.defined[definition.name] = self._common(body, [self.defined[definition.name], kind], "defined as")

    def expect(self, wanted: Kind, term: Term, scope: Mapping[str, Kind] = {}) -> Kind:
        kind = self.of(term, scope)
        found = Kind.REAL if kind in (Kind.ZERO, Kind.INT) else kind
        if found != wanted and not (kind == Kind.ZERO and wanted == Kind.VECTOR) and self._settled:
            problem = f"expected {_spoken(wanted)} here, not {_spoken(kind)}"
            raise BadInput(problem, _HINTS.get((wanted, found), ""), term=term)
        return kind

    def of(self, term: Term, scope: Mapping[str, Kind] = {}) -> Kind:
        match term:
            case Number(value):
                return Kind.ZERO if value == 0 else Kind.INT if value.denominator == 1 else Kind.REAL
            case Name(name):
                return scope[name] if name in scope else self._named(term, name, indexed=False)
            case Item(name, index):
                self.expect(Kind.REAL, index, scope)
                if name in scope:
                    raise BadInput(f"{name} is an index or argument here, not a sequence", "rename one", term=term)
                return self._named(term, name, indexed=True)
            case Call():
                return self._called(term, scope)
            case Over():
                return self._over(term, scope)
            case Apply(op) if op in FUNCTIONS:
                return self._function(term, scope)
            case Apply(op) if op in WHEN_CALLED:
                return self._about_unknowns(term, scope)
        assert isinstance(term, Apply)
        return self._operator(term, scope)

    def _named(self, term: Term, name: str, indexed: bool) -> Kind:
        if definition := self._definitions.get(name):
            if _is_function(definition):
                raise BadInput(f"{name} is a function", f"call it: {definition.equations()[0][0]}", term=term)
            kind, is_sequence = self.defined[name], definition.is_sequence
        else:
            variable = self._variables.get(name, Variable(name, Kind.REAL))
            kind, is_sequence = variable.kind, variable.length is not None
            if kind == Kind.FUNCTION:
                raise BadInput(f"{name} is a function", f"write {name}(x) or grad({name}, x)", term=term)
        if is_sequence and not indexed:
            raise BadInput(f"{name} is a sequence", f"take one of its terms, as in {name}[t]", term=term)
        if indexed and not is_sequence:
            hint = f'declare {name} as "real[T]" or "vector[T]", or define {name}[t]'
            raise BadInput(f"{name} is not a sequence", hint, term=term)
        return kind

    def _called(self, call: Call, scope: Scope) -> Kind:
        if self._is_unknown_function(call.parts[0], scope):
            self._expect_all(call, call.arguments, [Kind.VECTOR], scope, f"{call.name}(x), for a vector x")
            return Kind.REAL
        definition = None if call.name in scope else self._definitions.get(call.name)
        if definition is None or not _is_function(definition):
            own = [name for name, each in self._definitions.items() if _is_function(each)]
            guess = _OTHER_SPELLINGS.get(call.name) or nearest(
                call.name, [*FUNCTIONS, *BINDERS, *sorted(WHEN_CALLED), *own]
            )
            hint = f"the nearest known function is {guess}; a product needs a *, as in {call.name}*(...)"
            raise BadInput(f"unknown function {call.name}", hint, term=call.parts[0])
        if len(call.arguments) != len(definition.parameters):
            hint = f"it is defined as {definition.equations()[0][0]}"
            raise BadInput(f"wrong number of arguments for {call.name}", hint, term=call)
        if call.name in self._calling:
            hint = "write a recurrence as a sequence, with a base case"
            raise BadInput(f"circular definition: {call.name} needs itself", hint, term=call)
        assert definition.rule is not None
        arguments = [self.of(argument, scope) for argument in call.arguments]
        self._calling.append(call.name)
        try:
            return self.of(definition.rule, dict(zip(definition.parameters, arguments, strict=True)))
        finally:
            self._calling.pop()

    def _is_unknown_function(self, term: Term, scope: Scope) -> bool:
        name = term.name if isinstance(term, Name) and term.name not in scope else ""
        return name in self._variables and self._variables[name].kind == Kind.FUNCTION

    def _expect_all(self, term: Term, parts: Sequence[Term], kinds: Sequence[Kind], scope: Scope, form: str) -> None:
        if len(parts) != len(kinds):
            raise BadInput("wrong number of arguments", f"write {form}", term=term)
        for kind, part in zip(kinds, parts, strict=True):
            self.expect(kind, part, scope)

    def _about_unknowns(self, term: Apply, scope: Scope) -> Kind:
        """Expectations, and what is said of laws and unknown functions. `chance` checks the names in a structure."""
        op, parts = term.op, term.parts
        if op in ("E", "Var") and len(parts) == 1:
            kind = self._common(term, [self.of(parts[0], scope)], "")
            return kind if op == "E" and kind != Kind.INT else Kind.REAL
        if op in ("E", "Var", "P"):
            self._expect_all(term, parts, [Kind.TRUTH], scope, f"{op}(X > 0)" if op == "P" else f"{op}(X)")
            return Kind.REAL
        if op in LAWS:
            raise BadInput(f"{op} is a law, not a value", f"assume drawn(X, {term})", term=term)
        if op == "drawn":
            if len(parts) != 2 or not isinstance(law := parts[1], Apply) or law.op not in LAWS:
                laws = ", ".join(f"{name}({', '.join(each)})" for name, each in LAWS.items())
                raise BadInput("drawn takes a name and a law", f"the laws are {laws}", term=term)
            form = f"{law.op}({', '.join(LAWS[law.op])})"
            self._expect_all(law, law.parts, [Kind.REAL] * len(LAWS[law.op]), scope, form)
        if op in STRUCTURES:
            return Kind.TRUTH
        if not parts or not self._is_unknown_function(parts[0], scope):
            raise BadInput(f"{op} takes an unknown function first", 'declare F as "function"', term=term)
        takes = [Kind.REAL] * PROPERTIES[op] if op in PROPERTIES else [Kind.VECTOR] * (op == "grad")
        self._expect_all(term, parts[1:], takes, scope, f"{op}(F{(', x' if op == 'grad' else ', c') * len(takes)})")
        return {"grad": Kind.VECTOR, "infimum": Kind.REAL}.get(op, Kind.TRUTH)

    def _over(self, term: Over, scope: Scope) -> Kind:
        self.expect(Kind.REAL, term.low, scope)
        self.expect(Kind.REAL, term.high, scope)
        inside = {**scope, term.index: Kind.INT}
        if term.op == "Sum":
            return self._common(term.body, [self.of(term.body, inside)], "added to")
        if term.op in QUANTIFIERS:
            self.expect(Kind.TRUTH, term.body, inside)
            return Kind.TRUTH
        return Kind.INT if _whole(self.expect(Kind.REAL, term.body, inside)) else Kind.REAL

    def _function(self, term: Apply, scope: Scope) -> Kind:
        signature = FUNCTIONS[term.op]
        takes = signature.takes * (max(1, len(term.parts)) if signature.repeats else 1)
        if len(takes) != len(term.parts):
            hint = f"it takes {' and '.join(map(_spoken, takes))}"
            raise BadInput(f"wrong number of arguments for {term.op}", hint, term=term)
        kinds = [self.expect(wanted, part, scope) for wanted, part in zip(takes, term.parts, strict=True)]
        return signature.gives or (Kind.INT if all(map(_whole, kinds)) else Kind.REAL)

    def _operator(self, term: Apply, scope: Scope) -> Kind:
        op, parts = term.op, term.parts
        if op in ("+", "neg"):
            return self._common(term, [self.of(part, scope) for part in parts], "added to")
        if op == "size":
            return Kind.REAL
        if op == "*":
            return self._product(term, [self.of(part, scope) for part in parts])
        if op == "/":
            self.expect(Kind.REAL, parts[1], scope)
            return self._product(term, [self.of(parts[0], scope), Kind.REAL])
        if op == "if":
            self.expect(Kind.TRUTH, parts[0], scope)
            kinds = [self.of(part, scope) for part in parts[1:]]
            return Kind.TRUTH if set(kinds) == {Kind.TRUTH} else self._common(term, kinds, "an alternative to")
        if op in ("==", "!="):
            self._common(term, [self.of(part, scope) for part in parts], "compared with")
            return Kind.TRUTH
        logical = op in ("and", "or", "not")
        kinds = [self.expect(Kind.TRUTH if logical else Kind.REAL, part, scope) for part in parts]
        if logical or op in RELATIONS:
            return Kind.TRUTH
        natural_power = op == "**" and isinstance(parts[1], Number) and parts[1].value >= 0
        return Kind.INT if natural_power and all(map(_whole, kinds)) else Kind.REAL

    def _product(self, term: Term, kinds: list[Kind]) -> Kind:
        for kind in kinds:
            self._common(term, [kind], "")
        if kinds == [Kind.VECTOR, Kind.VECTOR] and self._settled:
            raise BadInput("two vectors are multiplied", "write inner(u, v)", term=term)
        return next(kind for kind in (Kind.VECTOR, Kind.ZERO, Kind.REAL, Kind.INT, Kind.TRUTH) if kind in kinds)

    def _common(self, term: Term, kinds: list[Kind], verb: str) -> Kind:
        if self._settled and Kind.TRUTH in kinds:
            raise BadInput("a condition is used as a value", _HINTS[Kind.REAL, Kind.TRUTH], term=term)
        if self._settled and Kind.VECTOR in kinds and {Kind.INT, Kind.REAL} & set(kinds):
            problem = "a sequence mixes vectors and numbers" if verb == "defined as" else f"a vector is {verb} a number"
            raise BadInput(problem, "undeclared names are reals; declare each vector, or take a norm", term=term)
        return reduce(_higher, kinds)


def _higher(one: Kind, other: Kind) -> Kind:
    return max(one, other, key=list(Kind).index)


def _whole(kind: Kind) -> bool:
    return kind in (Kind.ZERO, Kind.INT)


def _is_function(definition: Definition) -> bool:
    return bool(definition.parameters) and not definition.is_sequence


def _spoken(kind: Kind) -> str:
    return _SPOKEN.get(kind, "a number")
