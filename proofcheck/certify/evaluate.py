"""The value of a term at a point, with a check of the domain at every node."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq

from ..core.definitions import Definition
from ..core.family import Family
from ..core.points import Function, Point, Value, scalars
from ..core.signatures import RELATIONS
from ..core.statement import Statement
from ..core.terms import Apply, Call, Item, Name, Number, Over, Term
from .factoring import factored
from .numbers import ONE, ZERO, Real, Reals, Undecided, Undefined

# A Real, a bool, or a tuple of Reals for a vector. The statement's kinds have been checked, so a Real that stands
# where a vector belongs is the zero vector.
Result = Any
Scope = Mapping[str, Result]

_ARGUMENT = Name("#x")
_WORTH_FACTORING = 40  # shorter sums keep their form, in which a tie can be recognised


class OutOfSteps(Exception):
    """The evaluation is longer than was allowed."""


@dataclass(frozen=True)
class _Member:
    """What an unknown function's name stands for. Its terms are about `numbers` and the argument."""

    family: Family
    numbers: Scope
    value: Term
    gradient: Term


class Evaluator:
    def __init__(self, statement: Statement, point: Point, reals: Reals, steps: int) -> None:
        self.steps_left = steps
        self._definitions = statement.definitions
        self.reals = reals
        self._known: dict[Hashable, Result] = {}  # a failure is kept as its exception
        self._filled: dict[str, int] = {}
        self._partial: dict[Hashable, list[Result]] = {}
        self.given: dict[str, Result] = {}
        self.given = {name: self.exact(point[name]) for name in statement.variables}

    def exact(self, value: Value) -> Result:
        if isinstance(value, Function):
            return self._member(value)
        if isinstance(value, tuple):
            return tuple(map(self.exact, value))
        if isinstance(value, int | Fraction):
            return fmpq(value.numerator, value.denominator)
        return self.value(value)

    def _member(self, function: Function) -> _Member:
        numbers: dict[str, Result] = {}

        def named(value: Value) -> Term:
            if all(each == 0 for each in scalars(value)):
                return Number(0)
            numbers[name := f"#{len(numbers)}"] = self.exact(value)
            return Name(name)

        family = Family.of(function, named)
        return _Member(family, numbers, family.value(_ARGUMENT), family.gradient(_ARGUMENT))

    def _about_function(self, op: str, function: _Member, values: list[Result]) -> Result:
        """A condition that is only enough for a property says nothing where it fails."""
        family, scope = function.family, {**function.numbers, _ARGUMENT.name: values[0] if values else ZERO}
        if op in ("value", "grad"):
            return self.value(function.value if op == "value" else function.gradient, scope)
        if not self.value(family.has_level_as_infimum() if op == "infimum" else family.has(op, _ARGUMENT), scope):
            raise Undecided
        return self.value(family.level, scope) if op == "infimum" else True

    def value(self, term: Term, scope: Mapping[str, Result] = {}) -> Result:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OutOfSteps
        match term:
            case Apply(op, parts):
                return self._apply(op, parts, scope)
            case Name(name):
                if name in scope:
                    return scope[name]
                return self.given[name] if name in self.given else self._defined(self._definitions[name], None)
            case Number(number):
                return fmpq(number.numerator, number.denominator)
            case Item(name, index):
                return self._item(name, self.index(index, scope))
            case Call(name, (argument,)) if name in self.given:
                return self._about_function("value", self.given[name], [self.value(argument, scope)])
            case Call(name, arguments):
                function = self._definitions[name]
                assert function.rule is not None
                values = [self.value(argument, scope) for argument in arguments]
                return self.value(function.rule, dict(zip(function.parameters, values, strict=True)))
        assert isinstance(term, Over)
        return self._over(term, scope)

    def index(self, term: Term, scope: Mapping[str, Result] = {}) -> int:
        index = self.reals.integer(self.value(term, scope))
        if index is None:
            raise Undefined("an index or limit that is not an integer")
        return index

    def _item(self, name: str, index: int) -> Result:
        if name in self.given:
            if not 1 <= index <= len(self.given[name]):
                raise Undefined(f"an index outside the sequence {name}")
            return self.given[name][index - 1]
        sequence = self._definitions[name]
        if sequence.bases and (name, index) not in self._known:
            first = min(sequence.bases)
            if index < first:
                raise Undefined(f"an index before the start of the sequence {name}")
            if index - self._filled.get(name, first) > self.steps_left:
                raise OutOfSteps
            # Upwards from the base case, so that the stack stays shallow.
            while (earlier := self._filled.get(name, first)) < index:
                self._filled[name] = earlier + 1
                self._compute(sequence, earlier)
        return self._defined(sequence, index)

    def _defined(self, definition: Definition, index: int | None) -> Result:
        result = self._compute(definition, index)
        if isinstance(result, Exception):
            raise type(result)(*result.args)
        return result

    def _compute(self, definition: Definition, index: int | None) -> Result:
        key = (definition.name, index)
        if key not in self._known:
            self._known[key] = Undecided()  # what a term that depends on itself will find
            try:
                if index is not None and index in definition.bases:
                    self._known[key] = self.value(definition.bases[index])
                elif definition.rule is None:
                    self._known[key] = Undefined(f"an index at which {definition.name} has no definition")
                else:
                    scope = {} if index is None else {definition.parameters[0]: fmpq(index)}
                    self._known[key] = self.value(definition.rule, scope)
            except (Undefined, Undecided) as failure:
                self._known[key] = failure.with_traceback(None)
        return self._known[key]

    def _over(self, term: Over, scope: Scope) -> Result:
        low, high = self.index(term.low, scope), self.index(term.high, scope)

        def body(index: int) -> Result:
            return self.value(term.body, {**scope, term.index: fmpq(index)})

        if term.op in ("ForAll", "Exists"):
            return (all if term.op == "ForAll" else any)(map(body, range(low, high + 1)))
        if high < low:
            if term.op in ("MaxOver", "MinOver"):
                raise Undefined("a maximum or minimum over an empty range")
            return ZERO if term.op == "Sum" else ONE
        reals = self.reals
        combine = {"Sum": self._add, "Product": reals.mul, "MaxOver": reals.maximum, "MinOver": reals.minimum}[term.op]
        # A body that sees no outer index has the same partial results every time, which keeps prefix sums linear.
        shared = (term.body.free - {term.index}).isdisjoint(scope)
        if not shared and term.op == "Sum" and high - low > _WORTH_FACTORING:
            parts = factored(term, frozenset(scope) - {term.index})
            if parts and all(reals.sign(self.value(base, scope)) > 0 for base in parts.bases):
                return self._mul(self.value(parts.outside, scope), self._over(parts.inside, scope))
        partial = self._partial.setdefault((term.op, term.index, term.body, low), []) if shared else []
        if high - low - len(partial) > self.steps_left:
            raise OutOfSteps
        while (done := len(partial)) <= high - low:
            value = body(low + done)
            if len(partial) == done:  # a recurrence in the body may have come through here meanwhile
                partial.append(combine(partial[-1], value) if done else value)
        return partial[high - low]

    def _apply(self, op: str, parts: tuple[Term, ...], scope: Scope) -> Result:
        if op == "if":
            return self.value(parts[1] if self.value(parts[0], scope) else parts[2], scope)
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.value(part, scope) for part in parts)
        values = [self.value(part, scope) for part in parts]
        reals = self.reals
        if values and isinstance(values[0], _Member):
            return self._about_function(op, values[0], values[1:])
        match op:
            case "+":
                return reduce(self._add, values)
            case "*":
                return self._mul(*values)
            case "neg":
                return _each(reals.neg, values[0])
            case "/":
                return self._mul(values[0], reals.reciprocal(values[1]))
            case "**":
                return reals.power(*values)
            case _ if op in RELATIONS:
                return self.related(op, *values)
        return self._function(op, values)

    def _function(self, name: str, values: list[Result]) -> Result:
        reals = self.reals
        match name:
            case "not":
                return not values[0]
            case "pi":
                return reals.pi()
            case "sqrt":
                return reals.sqrt(values[0])
            case "Abs":
                return reals.absolute(values[0])
            case "Min" | "Max":
                return reduce(reals.minimum if name == "Min" else reals.maximum, values)
            case "floor":
                return reals.floor(values[0])
            case "ceiling":
                return -reals.floor(reals.neg(values[0]))
            case "factorial":
                return reals.factorial(values[0])
            case "binomial":
                return self._binomial(*values)
            case "norm" | "size":
                return self.norm(values[0])
            case "inner":
                return self._inner(*values)
            case "clip":
                return self._clip(*values)
        return reals.function(name, values[0])

    def related(self, op: str, left: Result, right: Result) -> bool:
        if not isinstance(left, tuple) and not isinstance(right, tuple):
            return self.reals.compare(left, right) in RELATIONS[op]
        undecided = False
        for coordinate in self.difference(left, right):
            try:
                if self.reals.sign(coordinate):
                    return op == "!="
            except Undecided:
                undecided = True
        if undecided:
            raise Undecided
        return op == "=="

    def difference(self, x: Result, y: Result) -> Result:
        return paired(self.reals.sub, x, y)

    def _add(self, x: Result, y: Result) -> Result:
        return paired(self.reals.add, x, y)

    def _mul(self, x: Result, y: Result) -> Result:
        return paired(self.reals.mul, x, y)

    def _inner(self, u: Result, v: Result) -> Real:
        products = self._mul(u, v)
        return reduce(self.reals.add, products) if isinstance(products, tuple) else products

    def norm(self, v: Result) -> Real:
        if not isinstance(v, tuple) or len(v) == 1:
            return self.reals.absolute(v[0] if isinstance(v, tuple) else v)
        return self.reals.sqrt(self._inner(v, v))

    def _clip(self, v: Result, radius: Real) -> Result:
        if self.reals.sign(radius) < 0:
            raise Undefined("a negative clip radius")
        if self.reals.sign(radius) == 0:
            return self._mul(v, ZERO)
        longer = self.reals.maximum(radius, self.norm(v))
        return v if longer is radius else self._mul(v, self.reals.div(radius, longer))

    def _binomial(self, x: Real, chosen: Real) -> Real:
        reals = self.reals
        k = reals.integer(chosen)
        if k is None:
            raise Undefined("a binomial coefficient whose lower entry is not an integer")
        if k < 0:
            return ZERO
        self.steps_left -= 3 * k
        if self.steps_left < 0:
            raise OutOfSteps
        return reduce(reals.mul, (reals.div(reals.sub(x, fmpq(j)), fmpq(j + 1)) for j in range(k)), ONE)


def _each(op: Callable[[Real], Real], x: Result) -> Result:
    return tuple(map(op, x)) if isinstance(x, tuple) else op(x)


def paired(op: Callable[[Real, Real], Real], x: Result, y: Result) -> Result:
    """Coordinate by coordinate. A number stands for each coordinate: it is a factor, or the zero vector."""
    if isinstance(x, tuple):
        return tuple(map(op, x, y)) if isinstance(y, tuple) else tuple(op(each, y) for each in x)
    return tuple(op(x, each) for each in y) if isinstance(y, tuple) else op(x, y)
