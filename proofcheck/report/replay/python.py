"""Terms as Python for mpmath. No text of the user's gets in but names, which are checked to be identifiers."""

from __future__ import annotations

import builtins
import keyword
import unicodedata
from collections.abc import Set
from fractions import Fraction
from functools import partial
from typing import Any

from ...core.coordinates import entry, explicit
from ...core.operations import OPERATIONS, is_elementwise, unfold
from ...core.ops.logic import RELATIONS
from ...core.points import Norm, Value, written
from ...core.statement import Statement
from ...core.terms import Apply, Call, Item, Name, Number, Over, Term
from ...core.traverse import operands
from ...core.types import Type

_LOOSE, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(6)
_MAY_GIVE_ZERO = ("Sum", "if", "grad", "E")


class Python:
    """Every number but a literal is an mpf, so that no quotient is rounded to a float."""

    def __init__(self, statement: Statement, taken: Set[str], has_closed_forms: bool) -> None:
        self._has_closed_forms = has_closed_forms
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
                is_called = name not in bound and (name in definitions or name in self._statement.randomness.random)
                return f"{self.name(name)}()" if is_called else self.name(name), _ATOM
            case Call(name, arguments) if name in definitions and not self._statement.is_plain:
                # A mean in the function's body ranges over its arguments too.
                return self._write(definitions[name].at(*arguments), bound)
            case Item(name) | Call(name):
                return f"{self.name(name)}({', '.join(map(code, operands(term)))})", _ATOM
            case Over(op, body, index, low, high):
                inside, limits = code(body, bound={*bound, index}), (self._bare(e, _LOOSE, bound) for e in (low, high))
                return OPERATIONS[op].mpmath.format(inside, *limits, index=self.name(index)), _ATOM
            case Apply("grad" | "infimum" as op, (Name(name), *rest)):
                return f"{self.name(f'{op}_{name} ')}({', '.join(map(code, rest))})", _ATOM
            case Apply(op, parts) if template := OPERATIONS[op].mpmath:
                return template.format(*map(code, parts), all=", ".join(map(code, parts))), _ATOM
            case Apply(op) if OPERATIONS[op].definition:
                return self._write(unfold(term), bound)
        return self._operator(term, bound)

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
