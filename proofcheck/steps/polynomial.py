"""Conditions in one dimension as a system of polynomials, for Z3. It only proposes points."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import Any

import z3

from ..claims.premises import DIMENSION
from ..core.operations import OPERATIONS, unfold
from ..core.terms import Call, Name, Number, Over, Term
from ..core.types import Type
from .grounding import FUNCTIONS, Ungroundable

_LONGEST_SUM = 8
_HIGHEST_POWER = 12
_MOST_CELLS = 120
_RELATIONS = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt,
    "<<": operator.le, ">>": operator.ge,
}  # fmt: skip
_PRODUCTS = ("*", "inner", "@", "outer")
_SIZES = ("Abs", "norm", "opnorm", "any_norm", "dual", "max_norm", "p_norm", "frobenius")
_ITSELF = ("transpose", "trace", "det", "eig_min", "eig_max", "at", "diag")

Cell = tuple[tuple[Any, ...], Any]  # the arguments of a name or a function, and the unknown for its value


class System:
    def __init__(self, conditions: Sequence[Term], counts: Mapping[str, int], context: z3.Context) -> None:
        """`counts` has the values of the indices and of the limits of sums."""
        self._context, self._count = context, 0
        self.cells: dict[str, dict[str, Cell]] = {}
        self.functions: dict[str, dict[str, Cell]] = {}  # those that are no polynomials
        self._known: dict[object, Any] = {}
        self._roots: dict[str, Any] = {}
        self.constraints: list[Any] = []
        self._guards: list[Any] = []
        scope = {**counts, DIMENSION.name: 1}
        for each in conditions:
            self.constraints.append(self._of(each, scope))
        for cells in (*self.cells.values(), *self.functions.values()):
            for (one, value), (other, rival) in combinations(cells.values(), 2):
                alike = z3.simplify(z3.And(*map(operator.eq, one, other), context))
                self.constraints += [] if z3.is_false(alike) else [z3.Implies(alike, value == rival)]

    def _number(self, value: int | Fraction) -> Any:
        return z3.RealVal(str(value), self._context)

    def _fresh(self) -> Any:
        if (count := self._count + 1) > _MOST_CELLS:
            raise Ungroundable
        self._count = count
        return z3.Real(f"v{count}", self._context)

    def _cell(self, cells: dict[str, dict[str, Cell]], name: str, arguments: Sequence[Any]) -> Any:
        own = tuple(map(z3.simplify, arguments))
        if (key := " ".join(each.sexpr() for each in own)) not in cells.setdefault(name, {}):
            cells[name][key] = own, self._fresh()
        return cells[name][key][1]

    def _defined_if(self, condition: Any) -> None:
        self.constraints.append(z3.Or(*self._guards, condition) if self._guards else condition)

    def _whole(self, term: Term, scope: Mapping[str, int]) -> int:
        if (value := _value_of(self._of(term, scope))) is None or value.denominator != 1:
            raise Ungroundable
        return int(value)

    def _of(self, term: Term, scope: Mapping[str, int]) -> Any:
        """The links of a chain share most of their terms. Under a guard, a term may be undefined."""
        key = (term, *(scope.get(each) for each in term.free))
        if (found := self._known.get(key)) is None:
            count, found = len(self.constraints), self._encoded(term, scope)
            if not self._guards or count == len(self.constraints):
                self._known[key] = found
        return found

    def _encoded(self, term: Term, scope: Mapping[str, int]) -> Any:
        if isinstance(term, Number):
            return self._number(term.value)
        if isinstance(term, Name):
            return self._number(scope[term.name]) if term.name in scope else self._cell(self.cells, term.name, ())
        if isinstance(term, Call):
            if term.type is Type.INT:
                raise Ungroundable
            return self._cell(self.cells, term.name, [self._of(each, scope) for each in term.arguments])
        if isinstance(term, Over):
            return self._over(term, scope)
        if term.op == "or":
            return self._any(term.parts, scope)
        if term.op == "**" and term.parts[0].op == "norm" and term.parts[1] == Number(2):
            return (inside := self._of(term.parts[0].parts[0], scope)) * inside
        if term.op not in (*_PRODUCTS, *_SIZES, *_ITSELF, "Max", "Min") and OPERATIONS[term.op].definition:
            return self._of(unfold(term), scope)
        return self._applied(term.op, [self._of(each, scope) for each in term.parts if each.type is not Type.NORM])

    def _any(self, parts: Sequence[Term], scope: Mapping[str, int]) -> Any:
        """A part need be defined only where the earlier ones fail."""
        depth = len(self._guards)
        for each in parts:
            self._guards.append(own := z3.simplify(self._of(each, scope)))
            if z3.is_true(own):
                break
        found, self._guards = self._guards[depth:], self._guards[:depth]
        return z3.Or(*found)

    def _over(self, term: Over, scope: Mapping[str, int]) -> Any:
        low, high = self._whole(term.low, scope), self._whole(term.high, scope)
        if high - low > _LONGEST_SUM or (high < low and term.op not in ("Sum", "Product", "ForAll")):
            raise Ungroundable
        values = [self._of(term.body, {**scope, term.index: k}) for k in range(low, high + 1)]
        if term.op == "ForAll":
            return z3.And(*values, self._context)
        first = [self._number(int(term.op == "Product"))] if term.op in ("Sum", "Product") else []
        op = {"Sum": "+", "Product": "*", "MaxOver": "Max", "MinOver": "Min"}.get(term.op, "at")
        return self._applied(op, [*first, *values])

    def _applied(self, op: str, values: Sequence[Any]) -> Any:
        if op in _RELATIONS:
            return _RELATIONS[op](*values)
        if op == "+" or op in _PRODUCTS:
            return reduce(operator.add if op == "+" else operator.mul, values)
        if op in ("Max", "Min"):
            return reduce(lambda a, b: z3.If((a >= b) if op == "Max" else (a <= b), a, b), values)
        if op in _SIZES or op in _ITSELF:
            return z3.Abs(values[0]) if op in _SIZES else values[0]
        match op:
            case "neg":
                return -values[0]
            case "/":
                self._defined_if(values[1] != 0)
                return values[0] / values[1]
            case "sqrt":
                return self._root(values[0])
            case "**" if (power := _value_of(values[1])) is not None and power.denominator <= 2:
                return self._power(self._root(values[0]) if power.denominator == 2 else values[0], power.numerator)
            case "and" | "not" | "if":
                return {"and": z3.And, "not": z3.Not, "if": z3.If}[op](*values)
            case "inv":
                return self._power(values[0], -1)
            case "floor" if (value := _value_of(values[0])) is not None:
                return self._number(math.floor(value))
            case "eye" | "dim":
                return self._number(1)
        if op not in FUNCTIONS:
            raise Ungroundable
        if op in ("log", "**"):
            self._defined_if(values[0] > 0)
        return self._cell(self.functions, op, values)

    def _power(self, base: Any, power: int) -> Any:
        if abs(power) > _HIGHEST_POWER:
            raise Ungroundable
        product = self._applied("*", [self._number(1), *[base] * abs(power)])
        return product if power >= 0 else self._applied("/", [self._number(1), product])

    def _root(self, square: Any) -> Any:
        if (key := z3.simplify(square).sexpr()) not in self._roots:
            self._roots[key] = self._fresh()
        self._defined_if(z3.And((root := self._roots[key]) >= 0, root * root == square))
        return root


def _value_of(expression: Any) -> Fraction | None:
    return own.as_fraction() if z3.is_rational_value(own := z3.simplify(expression)) else None
