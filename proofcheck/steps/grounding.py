"""Conditions as a linear system. Whatever would make them nonlinear is given a value first. It only proposes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import permutations
from typing import Any

from flint import fmpq

from ..claims.premises import DIMENSION, is_symmetric_name
from ..core.arithmetic import coordinates
from ..core.coordinates import explicit
from ..core.operations import OPERATIONS, Form, form_of, is_elementwise, unfold
from ..core.ops.logic import NEGATED
from ..core.shapes import names_sizes
from ..core.terms import ZERO as ZERO_TERM
from ..core.terms import Apply, Call, Name, Number, Over, Term
from ..core.types import Type
from .arrays import approximate
from .linear import ONE, TESTS, ZERO, LinearSystem, Scalar, scaled, total

Ground = Any  # a Scalar, or a tuple of them
Cell = tuple[str, str]  # a name, and the values of its arguments as text, since an fmpq is slow to hash
Scope = Mapping[str, fmpq]

_LONGEST_SUM = 40
_HIGHEST_POWER = 40
_MOST_STEPS = 30_000
_MOST_BITS = 2_000
_MARGIN = fmpq(1, 10**7)  # by which a rounded inequality must hold
_MINUS_ONE = -ONE
_ARITHMETIC = frozenset(("+", "neg", "*", "/", "inner"))
FUNCTIONS: dict[str, Callable[..., float]] = {
    **{each: getattr(math, each) for each in ("exp", "log", "sin", "cos", "atan", "sinh", "cosh", "tanh", "erf")},
    "**": math.pow, "floor": math.floor, "pi": lambda: math.pi,
}  # fmt: skip


class Ungroundable(Exception):
    """Something is undefined or too large with these values."""


def equal_vectors(term: Term) -> Term | None:
    """For |u|^2 == |v|^2 it is enough that u == v, which is linear."""
    if term.op != "==":
        return None
    is_squared = all(each.op == "**" for each in term.parts) and term.parts[0].parts[1] == term.parts[1].parts[1]
    sides = [each.parts[0] for each in term.parts] if is_squared else term.parts
    return Apply("==", *(each.parts[0] for each in sides)) if all(each.op == "norm" for each in sides) else None


class Grounding:
    def __init__(self, system: LinearSystem, dimension: int, pick: Callable[[Sequence[Term]], Term]) -> None:
        self._has_sizes = False
        self._read = 0  # the cells that the current condition has read, each as a bit
        self._bits: dict[Cell, int] = {}
        self._system, self._dimension, self._pick = system, dimension, pick
        self.cells: dict[Cell, Ground] = {}
        self.arguments: dict[Cell, tuple[Ground, ...]] = {}
        self._reads: list[int] = []  # for each earlier condition
        self.steps = 0
        self._is_rounded = self._is_in_equation = False
        self._sides: tuple[Scalar, ...] = ()  # of the last relation between numbers
        self._known: dict[object, tuple[Ground, int, bool, Term]] = {}

    def take(self, condition: Term) -> None:
        self._read, self._has_sizes = 0, names_sizes(condition)
        try:
            self._require(condition, True, {})
        except Ungroundable:
            self._add(ZERO, ">")
        self._reads.append(self._read)

    def read_by(self, source: int) -> set[Cell]:
        return {cell for cell, bit in self._bits.items() if bit & self._reads[source]}

    def _add(self, value: Scalar, op: str, sides: tuple[Scalar, ...] = ()) -> None:
        self._system.require(value, op, len(self._reads), sides)

    def _require(self, term: Term, truth: bool, scope: Scope) -> None:
        if term.op == "not":
            self._require(term.parts[0], not truth, scope)
        elif truth and (vectors := equal_vectors(term)) is not None:
            self._relate(vectors, "==", scope)
        elif truth and term.op == "==" and any(self._by_root(a, b, scope) for a, b in permutations(term.parts, 2)):
            return
        elif term.op in ("<<", ">>", "pd") or is_elementwise(term):
            self._require(explicit(term), truth, scope)
        elif term.op == "symmetric":
            self._require(Apply("==", term.parts[0], Apply("transpose", term.parts[0])), truth, scope)
        elif term.op in NEGATED:
            self._relate(term, term.op if truth else NEGATED[term.op], scope)
        elif isinstance(term, Over) and (term.op == "ForAll") == truth:
            for inner in self._scopes(term, scope):
                self._require(term.body, truth, inner)
        elif term.op == ("and" if truth else "or"):
            for part in term.parts:
                self._require(part, truth, scope)
        elif term.op == "and":
            self._require(self._pick(term.parts), False, scope)
        elif term.op == "or":
            if not any(self._truth(each, scope) for each in term.parts[:-1]):
                self._require(term.parts[-1], True, scope)
        elif self._truth(term, scope) != truth:
            raise Ungroundable

    def _by_root(self, square: Term, other: Term, scope: Scope) -> bool:
        """Solves u**2 == c for u, if c is known by now and has a rational root."""
        if square.op != "**" or square.parts[1] != Number(2):
            return False
        base = square.parts[0].parts[0] if square.parts[0].op in ("norm", "Abs") else square.parts[0]
        self._is_rounded = False
        value, target = self.value(base, scope), self._system.current(self.value(other, scope))
        first, *others = value if isinstance(value, tuple) else (value,)
        if isinstance(target, dict | tuple) or target < 0 or not self._system.unknowns(first):
            return False
        root = self._power(target, ONE / 2)
        if self._is_rounded:
            return False
        for each in (total([first, -root]), *others):
            self._add(each, "==")
        return True

    def _gaps(self, relation: Term, op: str, scope: Scope) -> list[Scalar]:
        self._is_rounded, self._is_in_equation = False, op == "=="
        left, right = (self.value(each, scope) for each in relation.parts[:: -1 if "<" in op else 1])
        gap = self._linear("+", left, self._linear("neg", right))
        self._sides = () if isinstance(gap, tuple) else (left, right)
        return list(coordinates(gap))

    def _relate(self, relation: Term, op: str, scope: Scope) -> None:
        gaps, op = self._gaps(relation, op, scope), op.replace("<", ">")
        if op == "==" and all(each == 0 for each in gaps) and ZERO_TERM in relation.parts:
            return
        if self._is_rounded and op != "!=":
            is_tie = all(abs(each) < _MARGIN for each in map(self._system.current, gaps) if isinstance(each, fmpq))
            if op == "==" or (is_tie and not self._system.unknowns(gaps[0])):
                raise Ungroundable  # which balls could not decide
        if op == "!=":
            numbers = [
                each for each in map(self._system.current, gaps) if isinstance(each, dict) or abs(each) > _MARGIN
            ]
            self._add(numbers[0] if numbers else ZERO, op)
        else:
            for each in gaps:
                self._add(total([each, -_MARGIN]) if self._is_rounded else each, op, self._sides)

    def _truth(self, term: Term, scope: Scope) -> bool:
        if term.op == "not":
            return not self._truth(term.parts[0], scope)
        if term.op in ("and", "or"):
            return (all if term.op == "and" else any)(self._truth(each, scope) for each in term.parts)
        if isinstance(term, Over):
            return (all if term.op == "ForAll" else any)(self._truth(term.body, e) for e in self._scopes(term, scope))
        if term.op in ("<<", ">>", "pd"):
            return self._truth(explicit(term), scope)
        if term.op == "symmetric":
            return self._truth(Apply("==", term.parts[0], Apply("transpose", term.parts[0])), scope)
        if term.op not in NEGATED:
            raise Ungroundable
        gaps = [self._system.number(each) for each in self._gaps(term, term.op, scope)]
        return (any if term.op == "!=" else all)(TESTS[term.op.replace("<", ">")](each, 0) for each in gaps)

    def _scopes(self, term: Over, scope: Scope) -> list[Scope]:
        low, high = (self._system.number(self.value(each, scope)) for each in (term.low, term.high))
        if low.q != 1 or high.q != 1 or high - low > _LONGEST_SUM:
            raise Ungroundable
        return [{**scope, term.index: fmpq(k)} for k in range(int(low.p), int(high.p) + 1)]

    def number(self, value: Ground) -> Ground:
        return tuple(map(self.number, value)) if isinstance(value, tuple) else self._system.number(value)

    def value(self, term: Term, scope: Scope) -> Ground:
        """The links of a chain share most of their terms, so each is worked out once."""
        if not term.parts:
            return self._leaf(term, scope)
        key = (id(term), *[(name, int(scope[name])) for name in scope if name in term.free]) if scope else id(term)
        if (known := self._known.get(key)) is None:
            outer, was_rounded, self._read, self._is_rounded = self._read, self._is_rounded, 0, False
            try:
                # It keeps the term, whose id could otherwise pass to another.
                known = self._known[key] = self._value(term, scope), self._read, self._is_rounded, term
            finally:
                self._read, self._is_rounded = self._read | outer, was_rounded
        self._read |= known[1]
        self._is_rounded |= known[2]
        return known[0]

    def _value(self, term: Term, scope: Scope) -> Ground:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise Ungroundable
        op = term.op
        if not op:
            return self._leaf(term, scope)
        if op in _ARITHMETIC and not self._has_sizes:
            return self._applied(op, *[self.value(each, scope) for each in term.parts])
        if names_sizes(term) and (value := self._of_arrays(term, scope)) is not None:
            return value
        if isinstance(term, Over) and op in ("Sum", "Product"):
            values = [self.value(term.body, each) for each in self._scopes(term, scope)]
            return self._linear("+", ZERO, *values) if op == "Sum" else reduce(self._product, values, ONE)
        if isinstance(term, Over):
            numbers = [self.number(self.value(term.body, each)) for each in self._scopes(term, scope)]
            if not numbers:
                raise Ungroundable
            return (max if op == "MaxOver" else min)(numbers)
        if op == "**" and term.parts[0].op == "norm" and isinstance(term.parts[1], Number) and term.parts[1].value == 2:
            return self._inner(*[self.value(term.parts[0].parts[0], scope)] * 2)
        if op == "if":
            return self.value(term.parts[1 if self._truth(term.parts[0], scope) else 2], scope)
        if op not in ("Max", "Min", "Abs") and OPERATIONS[op].definition:
            return self.value(unfold(term), scope)
        return self._applied(op, *[self.value(each, scope) for each in term.parts])

    def _of_arrays(self, term: Term, scope: Scope) -> Ground | None:
        """None if it takes no rule of its own."""
        if is_elementwise(term):
            return self.value(explicit(term), scope)
        if form_of(term) != Form.ARRAY:
            return None
        if term.op in ("dim", "columns"):
            return fmpq(self._dimension)
        if isinstance(term, Over):
            return tuple(self.value(term.body, each) for each in self._scopes(term, scope))
        operands = [self.value(each, scope) for each in term.parts if each.type is not Type.NORM]
        if term.op == "at":
            value, *indices = operands
            for index in map(self.number, indices):
                if index.q != 1 or not 1 <= index <= self._dimension:
                    raise Ungroundable
                value = self._spread(value)[int(index.p) - 1]
            return value
        array = self._spread(operands[0])
        array = tuple(map(self._spread, array)) if term.parts[0].type == Type.MATRIX else array
        if (found := approximate(term.op, self.number(array), *map(self.number, operands[1:]))) is None:
            raise Ungroundable
        self._is_rounded |= not found[1]
        return found[0]

    def _leaf(self, term: Term, scope: Scope) -> Ground:
        if type(term) is Number:
            return fmpq(term.value.numerator, term.value.denominator)
        if isinstance(term, Name):
            if term.name in scope:
                return scope[term.name]
            if term.name == DIMENSION.name:
                return fmpq(self._dimension)
            cell, arguments = (term.name, ""), []
        elif isinstance(term, Call):
            arguments = [self._argument(each, scope) for each in term.arguments]
            cell = term.name, repr(arguments)
        else:
            raise Ungroundable
        if (value := self.cells.get(cell)) is None:
            self.arguments[cell], self._bits[cell] = tuple(arguments), 1 << len(self._bits)
            value = self.cells[cell] = self._unknowns(cell, term)
        self._read |= self._bits[cell]
        return self.number(value) if term.type is Type.INT else value

    def _argument(self, term: Term, scope: Scope) -> Ground:
        value = self.number(self.value(term, scope))
        return self._spread(value) if term.type.is_array else value

    def _unknowns(self, cell: Cell, term: Term) -> Ground:
        places = range(self._dimension)
        if term.type != Type.MATRIX:
            return tuple({(cell, k): ONE} for k in places) if term.type.is_array else {(cell, 0): ONE}
        order = sorted if is_symmetric_name(term.parts[0] if term.parts else term) else list
        return tuple(tuple({(cell, *order((i, j))): ONE} for j in places) for i in places)

    def _spread(self, value: Ground) -> tuple[Scalar, ...]:
        return value if isinstance(value, tuple) else (value,) * self._dimension

    def _linear(self, op: str, *values: Ground) -> Ground:
        if tuple in map(type, values):
            return tuple([self._linear(op, *each) for each in zip(*map(self._spread, values), strict=True)])
        return total(values) if op == "+" else scaled(values[0], _MINUS_ONE)

    def _product(self, one: Ground, other: Ground) -> Ground:
        if isinstance(one, tuple) or isinstance(other, tuple):
            return tuple(map(self._product, self._spread(one), self._spread(other)))
        return self._system.product(one, other)

    def _inner(self, one: Ground, other: Ground) -> Scalar:
        return total(coordinates(self._product(self._spread(one), other)))

    def _applied(self, op: str, *values: Ground) -> Ground:
        match op:
            case "+" | "neg":
                return self._linear(op, *values)
            case "*":
                return self._product(*values)
            case "inner":
                return self._inner(*values)
            case "/":
                return self._product(values[0], self._power(self.number(values[1]), _MINUS_ONE))
            case "norm":
                return self._power(self.number(self._inner(values[0], values[0])), ONE / 2)
        if self._is_in_equation and (op == "sqrt" or (op == "**" and self.number(values[1]).q == 2)):
            self._system.square(values[0])  # an equation cannot be met by rounding
        numbers = list(map(self.number, values))
        if op in ("Max", "Min", "Abs"):
            return abs(numbers[0]) if op == "Abs" else (max if op == "Max" else min)(numbers)
        return self._power(*[*numbers, ONE / 2][:2]) if op in ("**", "sqrt") else self._rounded(op, numbers)

    def _power(self, base: fmpq, exponent: fmpq) -> fmpq:
        if (not base and exponent < 0) or base.height_bits() > _MOST_BITS:
            raise Ungroundable
        if (order := int(exponent.q)) == 1 and abs(whole := int(exponent.p)) <= _HIGHEST_POWER:
            return base**whole
        if order == 2 and base >= 0 and (root := fmpq(base.p.isqrt(), base.q.isqrt())) ** 2 == base:
            base, exponent = root, 2 * exponent
        is_exact = exponent.q == 1 and abs(exponent) <= _HIGHEST_POWER
        return base ** int(exponent.p) if is_exact else self._rounded("**", [base, exponent])

    def _rounded(self, op: str, numbers: Sequence[fmpq]) -> fmpq:
        try:
            number = Fraction(FUNCTIONS[op](*map(float, numbers)))
        except (KeyError, ValueError, OverflowError, ZeroDivisionError):
            raise Ungroundable from None
        self._is_rounded |= number.denominator != 1
        return fmpq(number.numerator, number.denominator)
