"""Conditions as arithmetic for Z3, once the integers and the dimension have values. It only proposes points."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import Any

from ..core.operations import OPERATIONS, unfold
from ..core.terms import Call, Name, Number, Over, Term

Scalar = Fraction | str  # a number, or its text in SMT-LIB
Ground = Any  # a Scalar, a tuple of them, a bool, or the text of a condition
Cell = tuple[str, tuple[Ground, ...]]  # a name and its arguments

_LONGEST_SUM = 40
_HIGHEST_POWER = 12
_MOST_STEPS = 40_000
_LONGEST_INLINE = 60
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "sin", "cos", "atan", "sinh", "cosh", "tanh", "erf", "sqrt")},
    "**": math.pow, "floor": math.floor, "pi": lambda: math.pi,
}  # fmt: skip


class Ungroundable(Exception):
    """Something is undefined or too large with these values."""


class Grounding:
    def __init__(self, dimension: int, given: Callable[[Cell, Term], Ground | None]) -> None:
        """`given` has the values that are chosen already."""
        self.dimension, self._given = dimension, given
        self.cells: dict[Cell, Ground] = {}
        self.terms: dict[Cell, Term] = {}
        self.inexact: set[Cell] = set()  # what stands in a function that Z3 does not have
        self.is_rounded = False
        self._declared: list[str] = []
        self._asserted: list[str] = []
        self._named: dict[object, str] = {}
        self._reads: dict[str, set[Cell]] = {}
        self._steps = 0

    def script(self, conditions: Sequence[Ground]) -> str:
        asserted = (f"(assert {text(each)})" for each in (*self._asserted, *self._congruences(), *conditions))
        return "".join([*self._declared, *asserted])

    def _congruences(self) -> Iterator[Ground]:
        for one, other in combinations((each for each in self.cells if each[1]), 2):
            if one[0] == other[0] and (same := joined("and", list(map(self._equal, one[1], other[1])))):
                yield joined("or", [negated(same), self._equal(self.cells[one], self.cells[other])])

    def _variable(self, reads: set[Cell]) -> str:
        self._declared.append(f"(declare-const {(name := f'v{len(self._declared)}')} Real)")
        self._reads[name] = reads
        return name

    def _read_by(self, *values: Scalar) -> set[Cell]:
        words = (word for each in values if isinstance(each, str) for word in each.replace(")", " ").split())
        return set[Cell]().union(*(self._reads.get(each, ()) for each in words))

    def _short(self, value: Ground) -> Ground:
        """With a name in place of a long text."""
        if isinstance(value, tuple):
            return tuple(map(self._short, value))
        if not isinstance(value, str) or len(value) < _LONGEST_INLINE:
            return value
        if value not in self._named:
            name = self._named[value] = f"v{len(self._declared)}"
            self._declared.append(f"(define-fun {name} () Real {value})")
            self._reads[name] = self._read_by(value)
        return self._named[value]

    def value(self, term: Term, scope: Mapping[str, Ground] = {}) -> Ground:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Ungroundable
        match term:
            case Number(value):
                return value
            case Name(name):
                return scope[name] if name in scope else self._cell(term, (name, ()))
            case Call(name, arguments):
                return self._cell(term, (name, tuple(self._short(self.value(each, scope)) for each in arguments)))
            case Over():
                return self._over(term, scope)
        if term.op == "**" and term.parts[0].op == "norm" and term.parts[1] == Number(2):
            return self._applied("inner", *[self.value(term.parts[0].parts[0], scope)] * 2)
        if term.op in ("and", "or"):
            return self._connected(term, scope)
        if not term.op:
            raise Ungroundable
        if term.op not in ("Max", "Min", "Abs") and OPERATIONS[term.op].definition:
            return self.value(unfold(term), scope)
        return self._applied(term.op, *(self.value(each, scope) for each in term.parts))

    def _connected(self, term: Term, scope: Mapping[str, Ground]) -> Ground:
        parts = []
        for each in term.parts:
            parts.append(self.value(each, scope))
            if parts[-1] is (term.op == "or"):
                break
        return joined(term.op, parts)

    def _cell(self, term: Term, cell: Cell) -> Ground:
        if cell not in self.cells:
            value = self._given(cell, term)
            if value is None:
                value = tuple(self._variable({cell}) for _ in range(self.dimension if term.type.is_array else 1))
                value = value if term.type.is_array else value[0]
            self.cells[cell], self.terms[cell] = value, term
        return self.cells[cell]

    def _over(self, term: Over, scope: Mapping[str, Ground]) -> Ground:
        low, high = (self.value(each, scope) for each in (term.low, term.high))
        if (
            not all(isinstance(each, Fraction) and each.denominator == 1 for each in (low, high))
            or high - low > _LONGEST_SUM
        ):
            raise Ungroundable
        values = [self.value(term.body, {**scope, term.index: Fraction(k)}) for k in range(int(low), int(high) + 1)]
        if term.op in ("ForAll", "Exists"):
            return joined("and" if term.op == "ForAll" else "or", values)
        if term.op not in ("Sum", "Product"):
            raise Ungroundable
        return self._applied("+" if term.op == "Sum" else "*", Fraction(term.op == "Product"), *values)

    def _applied(self, op: str, *values: Ground) -> Ground:
        if op in ("+", "*", "neg", "/") and any(isinstance(each, tuple) for each in values):
            rows = (each if isinstance(each, tuple) else (each,) * self.dimension for each in values)
            return tuple(self._applied(op, *each) for each in zip(*rows, strict=True))
        if op in ("==", "!="):
            return self._equal(*values) if op == "==" else negated(self._equal(*values))
        if op in _COMPARISONS:
            return compared(op, *values)
        if op in ("inner", "norm"):
            u, v = (each if isinstance(each, tuple) else (each,) * self.dimension for each in (values[0], values[-1]))
            if op == "norm" and self.dimension == 1:
                return self._applied("Abs", u[0])
            total = self._applied("+", *(self._applied("*", *pair) for pair in zip(u, v, strict=True)))
            return total if op == "inner" else self._root(total)
        return negated(values[0]) if op == "not" else self._short(self._of_numbers(op, *values))

    def _of_numbers(self, op: str, *values: Scalar) -> Scalar:
        known, unknown = [e for e in values if isinstance(e, Fraction)], [e for e in values if isinstance(e, str)]
        match op, values:
            case "+" | "*", _:
                number = sum(known, Fraction(0)) if op == "+" else Fraction(math.prod(known))
                if not unknown or (op == "*" and not number):
                    return number
                parts = unknown if number == (op == "*") else [text(number), *unknown]
                return parts[0] if len(parts) == 1 else f"({op} {' '.join(parts)})"
            case "neg", (x,):
                return self._of_numbers("*", Fraction(-1), x)
            case "/", (x, y):
                return self._of_numbers("*", x, self._reciprocal(y))
            case "Abs", (x,):
                return self._of_numbers("Max", x, self._of_numbers("neg", x))
            case "Max" | "Min", _:
                return reduce(lambda x, y: chosen(compared(">=" if op == "Max" else "<=", x, y), x, y), values)
            case "sqrt", (x,):
                return self._root(x)
            case "**", (x, Fraction() as n) if n.denominator <= 2 and abs(n) <= _HIGHEST_POWER:
                base = x if n.denominator == 1 else self._root(x)
                return (
                    self._of_numbers("*", *[base if n > 0 else self._reciprocal(base)] * abs(n.numerator))
                    if n
                    else Fraction(1)
                )
        return self._transcendental(op, values)

    def _reciprocal(self, x: Scalar) -> Scalar:
        if isinstance(x, Fraction):
            if not x:
                raise Ungroundable
            return 1 / x
        if ("/", x) not in self._named:
            name = self._named["/", x] = self._variable(self._read_by(x))
            self._asserted.append(f"(= (* {name} {x}) 1.0)")
        return self._named["/", x]

    def _root(self, x: Scalar) -> Scalar:
        if (
            isinstance(x, Fraction)
            and x >= 0
            and (root := Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))) ** 2 == x
        ):
            return root
        if isinstance(x, Fraction):
            return self._transcendental("sqrt", [x])
        if ("sqrt", x) not in self._named:
            name = self._named["sqrt", x] = self._variable(self._read_by(x))
            self._asserted.append(f"(and (>= {name} 0.0) (= (* {name} {name}) {x}))")
        return self._named["sqrt", x]

    def _transcendental(self, op: str, values: Sequence[Scalar]) -> Scalar:
        if op not in _FUNCTIONS:
            raise Ungroundable
        if all(isinstance(each, Fraction) for each in values):
            try:
                number = Fraction(_FUNCTIONS[op](*map(float, values)))
            except (ValueError, OverflowError, ZeroDivisionError):
                raise Ungroundable from None
            self.is_rounded |= number.denominator != 1
            return number.limit_denominator(10**9)
        if (op, *values) not in self._named:
            name = self._named[op, *values] = self._variable(reads := self._read_by(*values))
            self.inexact |= reads
            self._asserted += [compared(">", values[0], Fraction(0))] if op in ("log", "**") else []
            self._asserted += [f"(> {name} 0.0)"] if op in ("exp", "**") else []
        return self._named[op, *values]

    def _equal(self, one: Ground, other: Ground) -> Ground:
        if not isinstance(one, tuple) and not isinstance(other, tuple):
            return one == other or compared("==", one, other)
        rows = (each if isinstance(each, tuple) else (each,) * self.dimension for each in (one, other))
        return joined("and", list(map(self._equal, *rows)))


def text(value: Ground) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, Fraction):
        return str(value)
    size = (
        f"{abs(value.numerator)}.0" if value.denominator == 1 else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    )
    return size if value >= 0 else f"(- {size})"


def compared(op: str, one: Scalar, other: Scalar) -> Ground:
    if isinstance(one, Fraction) and isinstance(other, Fraction):
        return _COMPARISONS[op](one, other)
    return f"({'=' if op == '==' else op} {text(one)} {text(other)})"


def chosen(test: Ground, yes: Scalar, no: Scalar) -> Scalar:
    return (yes if test else no) if isinstance(test, bool) else f"(ite {test} {text(yes)} {text(no)})"


def negated(condition: Ground) -> Ground:
    return not condition if isinstance(condition, bool) else f"(not {condition})"


def joined(op: str, parts: Sequence[Ground]) -> Ground:
    if any(each is (op == "or") for each in parts):
        return op == "or"
    rest = [each for each in parts if isinstance(each, str)]
    return f"({op} {' '.join(rest)})" if rest else op == "and"
