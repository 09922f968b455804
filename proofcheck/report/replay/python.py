"""Terms as Python for mpmath. No text of the user's gets in but names, which are checked to be identifiers."""

from __future__ import annotations

import builtins
import keyword
import unicodedata
from collections.abc import Set
from fractions import Fraction
from functools import partial
from typing import Any

from ...certify.well_formed import dimension_of
from ...core.coordinates import entry, explicit
from ...core.operations import OPERATIONS, Form, form_of, is_elementwise, unfold
from ...core.ops.logic import RELATIONS
from ...core.ops.sets import proj
from ...core.points import Norm, Point, Value, written
from ...core.statement import Statement
from ...core.terms import Apply, Bind, Call, Item, Name, Number, Over, Term
from ...core.traverse import operands
from ...core.types import Type
from ...search.values import is_rational

_LOOSE, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(6)
METHODS = ("value", "grad", "deriv", "hessian", "prox", "infimum", "proj", "diameter")  # of a function or a set
_MAY_GIVE_ZERO = ("Sum", "if", "grad", "E", "E_given", "value", "prox", "proj")


class Python:
    """Every number but a literal is an mpf, so that no quotient is rounded to a float."""

    def __init__(self, statement: Statement, point: Point, taken: Set[str]) -> None:
        self._point, self._has_closed_forms = point, not is_rational(point)
        self._statement, self._taken = statement, {*taken, *dir(builtins), *keyword.kwlist}
        self._names: dict[str, str] = {}

    def name(self, name: str) -> str:
        if name not in self._names:
            own = unicodedata.normalize("NFKC", name).strip("_ ")  # as Python itself would merge them
            own = own if own.isidentifier() else "name"
            while own in self._taken:
                own += "_"
            self._taken.add(own)
            self._names[name] = own
        return self._names[name]

    def value(self, value: Value) -> str:
        if isinstance(value, frozenset):
            return f"set({sorted(value)})"
        if isinstance(value, Norm):
            return f"({self.value(value.matrix)}, {value.order.replace('oo', 'inf')})"
        if isinstance(value, tuple):
            return f"matrix({self.nested(value, 1 + isinstance(value[0], tuple))})"
        if isinstance(value, Term):
            return self.code(value)
        text = written(value)
        return f"mpf({text})" if text.lstrip("-").isdigit() and len(text) < 20 else f'mpf("{text}")'

    @property
    def dimension(self) -> str:
        """Of the vectors that a ForAll binds."""
        statement = self._statement
        return self.code(statement.shapes.space) if statement.has_sizes else str(dimension_of(statement, self._point))

    def nested(self, value: Any, depth: int) -> str:
        return f"[{', '.join(self.nested(each, depth - 1) for each in value)}]" if depth else self.value(value)

    def code(self, term: Term, binding: int = _LOOSE, bound: Set[str] = frozenset()) -> str:
        text, strength = self._write(term, bound)
        return text if strength >= binding else f"({text})"

    def _bare(self, term: Term, binding: int, bound: Set[str]) -> str:
        """For a place where an integer of Python's does no harm."""
        return (
            str(term.value) if isinstance(term, Number) and _is_small(term.value) else self.code(term, binding, bound)
        )

    def _write(self, term: Term, bound: Set[str]) -> tuple[str, int]:
        if not self._statement.has_sizes:
            return self._plain(term, bound)
        shapes, code = self._statement.shapes, partial(self.code, bound=bound)
        match term:
            case Call(name) if name in self._statement.definitions:
                return self._write(shapes.inference.body_of(term), bound)
            case Apply("dim" | "columns"):
                return self._write(shapes.resolved(term), bound)
            case Apply("at", (array, *indices)) if is_elementwise(array):
                return self._write(entry(explicit(array), *indices), bound)
            case Apply("@", (left, right)):
                left, right = (Apply("transpose", right), left) if left.type == Type.VECTOR else (left, right)
                return f"{code(left, _PRODUCT)} * {code(right, _POWER)}", _PRODUCT
        if term.op != "in" and (spelled := explicit(term)) is not term:
            return self._write(spelled, bound)
        text, strength = self._plain(term, bound)
        is_defined = isinstance(term, Name | Item) and term.name in self._statement.definitions
        if term.type.is_array and (is_defined or term.op in _MAY_GIVE_ZERO) and (shape := shapes.of(term)):
            return f"sized({text}, {', '.join(map(code, shape))})", _ATOM
        return text, strength

    def _plain(self, term: Term, bound: Set[str]) -> tuple[str, int]:
        code, definitions = partial(self.code, bound=bound), self._statement.definitions
        match term:
            case Number(value):
                return self.value(value), _ATOM
            case Name(name):
                is_value = name in definitions and not definitions[name].is_function
                is_called = name not in bound and (is_value or name in self._statement.randomness.random)
                return f"{self.name(name)}()" if is_called else self.name(name), _ATOM
            case Call(name) if not self._statement.is_plain and (rule := self._statement.defined(term)) is not None:
                # A mean in the function's body ranges over its arguments too.
                return self._write(rule, bound)
            case Call(name, (x,)) if name not in definitions:
                return f"{self.name(name)}.value({code(x)})", _ATOM
            case Item(name) | Call(name):
                return f"{self.name(name)}({', '.join(map(code, operands(term)))})", _ATOM
            case Over(op, body, index, low, high):
                inside, limits = code(body, bound={*bound, index}), (self._bare(e, _LOOSE, bound) for e in (low, high))
                return OPERATIONS[op].mpmath.format(inside, *limits, index=self.name(index)), _ATOM
            case Bind("Lambda", body, name):
                return f"(lambda {self.name(name)}: {code(body, bound={*bound, name})})", _ATOM
            case Apply("deriv", (Name(name), x)) if name in definitions:
                return f"mp.diff({code(self._statement.function(name))}, {code(x)})", _ATOM
            case Apply("deriv", (Bind() as function, x)):
                return f"mp.diff({code(function)}, {code(x)})", _ATOM
            case Bind():
                return self._every(term, bound), _ATOM
            case Apply(op, (head, *rest)) if op in METHODS:
                return f"{code(head)}.{op}({', '.join(map(code, rest))})", _ATOM
            case Apply("in_set", (x, points)):
                return f"is_tiny({code(x - proj(points, x))})", _ATOM
            case Apply(op) if op == "E_given" or form_of(term) == Form.LAW:
                return self._about_law(term, bound), _ATOM
            case Apply(op, parts) if template := OPERATIONS[op].mpmath:
                return template.format(*map(code, parts), all=", ".join(map(code, parts))), _ATOM
            case Apply(op) if OPERATIONS[op].definition:
                return self._write(unfold(term), bound)
        return self._operator(term, bound)

    def _every(self, term: Bind, bound: Set[str]) -> str:
        y, body = term.variable, term.body
        points = f"samples({self.dimension if y.type.is_array else 0})"
        points = f"map(nint, {points})" if y.type is Type.INT else points
        match body:
            case Apply("or", (Apply("not", (Apply("in_set", (point, region)),)), inside)) if point == y:
                body, points = inside, f"map({self.code(region, bound=bound)}.proj, {points})"
        return f"all(({self.code(body, bound={*bound, y.name})}) for {self.name(y.name)} in {points})"

    def _about_law(self, term: Term, bound: Set[str]) -> str:
        x, *others = (self.code(each, _SUM, bound) for each in term.parts if each.type is not Type.FIELD)
        field = self._field(term.parts[-1], bound) if term.parts[-1].type is Type.FIELD else "[]"
        if term.op == "independent_of":
            return f"independent([lambda: [{x}], lambda: {field}])"
        helper = {"E_given": "given", "known": "known"}.get(term.op, "subgaussian")
        return f"{helper}({', '.join(f'lambda: {each}' for each in (x, *others, field))})"

    def _field(self, term: Term, bound: Set[str]) -> str:
        """A list of the values that generate it."""
        if term.op == "generated":
            return " + ".join(self._field(each, bound) for each in term.parts)
        if term.type is not Type.FIELD:
            return f"[{self.code(term, bound=bound)}]"
        name, time = term.parts[0].name, self.code(term.parts[1], _SUM, bound)
        if term.op == "history":
            return self.history(name, time)
        first = next(iter(getattr(self._point[name], "values", ())), None)
        seen = (self.history(each, f"{time} - {start}", 0) for each, start in (first.sees if first else ()))
        return " + ".join([f"news({self.name(name)}(), {time})", *seen])

    def history(self, name: str, last: str = "inf", index: int | None = None) -> str:
        """Its terms up to the last. What is no sequence has this index, or else is known from the start."""
        own, definition = self.name(name), self._statement.definitions.get(name)
        if definition is not None and definition.is_sequence:
            return f"[{own}(_j) for _j in span({min(definition.bases, default=1)}, {last})]"
        if definition is None and (spans := self._statement.variables[name].spans):
            ranges = ", ".join(f"span({self.code(low)}, {self.code(high)})" for low, high in spans)
            return f"[{own}(*_j) for _j in itertools.product({ranges}) if _j[0] <= {last}]"
        return f"[{own}()]" if index is None else f"[{own}()][: int({index} <= {last})]"

    def _operator(self, term: Term, bound: Set[str]) -> tuple[str, int]:
        code, bare = partial(self.code, bound=bound), partial(self._bare, bound=bound)
        match term.op, term.parts:
            case "+", (first, *rest):
                head = bare(first, _SUM) if any(each.free for each in rest) else code(first, _SUM)
                if self._has_closed_forms and isinstance(first, Name | Item):
                    head = f"1 * {head}"  # two forms of one number differ in digits that only rounding removes
                signed = (("-", each.parts[0]) if each.op == "neg" else ("+", each) for each in rest)
                return head + "".join(f" {sign} {bare(each, _PRODUCT)}" for sign, each in signed), _SUM
            case "neg", (operand,):
                return "-" + code(operand, _POWER), _SIGN
            case "*" | "/" | "**" as op, (left, right):
                sign, before, after, strength = (
                    ("**", _ATOM, _ATOM, _POWER) if op == "**" else (f" {op} ", _PRODUCT, _POWER, _PRODUCT)
                )
                return (code if isinstance(right, Number) else bare)(left, before) + sign + bare(right, after), strength
            case op, (left, right) if op in RELATIONS:
                return f"sign(lambda: ({bare(left, _LOOSE)}, {bare(right, _LOOSE)})) {op} 0", _SUM
            case "and" | "or" as op, parts:
                return f" {op} ".join(code(each, _SUM) for each in parts), _LOOSE
            case "not", (operand,):
                return "not " + code(operand, _SUM), _LOOSE
            case "if", (test, yes, no):
                return f"{code(yes, _SUM)} if {code(test, _SUM)} else {code(no)}", _LOOSE
        raise TypeError(f"a replay script has no rule for {term.op}")


def _is_small(value: Fraction) -> bool:
    return value.denominator == 1 and 0 <= value < 10**15
