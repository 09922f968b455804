"""The value of a term at a point, with a check of the domain at every node."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, assert_never, cast

from flint import fmpq

from ..core.arithmetic import paired
from ..core.definitions import Definition, Variable
from ..core.family import Family
from ..core.operations import OPERATIONS, Form, Operation, binder_of, unfold
from ..core.points import Branch, Function, Interpolant, Lookup, Map, Norm, Point, Region, Value, scalars
from ..core.statement import Statement
from ..core.terms import ONE as FIRST
from ..core.terms import Bind, Call, Item, Name, Number, Over, Term
from ..core.types import Type
from ..errors import IllTyped
from .arrays import known_norm
from .calculus import Calculus
from .factoring import factored
from .functions import Defined, Interpolated, Known, KnownMap, Member
from .numbers import ZERO, Maybe, Real, Reals, Undecided, Undefined, is_uncertain
from .objects import about_object
from .quantifiers import for_all
from .sets import KnownSet
from .sized import Sized, has_its_sizes, items
from .well_formed import dimension_of

# A Real, a truth value, or a tuple of Reals for a vector. Terms are typed, so a Real that stands where a vector belongs
# is the zero vector.
Result = Any
Scope = Mapping[str, Result]

_WORTH_FACTORING = 40  # shorter sums keep their form, in which a tie can be recognised


class OutOfSteps(Exception):
    """The evaluation is longer than was allowed."""


@dataclass(frozen=True)
class _Lookup:
    entries: tuple[tuple[tuple[Result, ...], Result], ...]
    otherwise: Result

    @property
    def vectors(self) -> list[Result]:
        values = (self.otherwise, *(each for at, value in self.entries for each in (*at, value)))
        return [each for each in values if isinstance(each, tuple)]


class Evaluator:
    def __init__(
        self, statement: Statement, point: Point, reals: Reals, steps: int, only: Iterable[str] | None = None
    ) -> None:
        """If `only` is given, the point has just those names."""
        self.steps_left, self._statement, self._point = steps, statement, point
        self._definitions, self._variables = statement.definitions, statement.variables
        self._sized = Sized(statement) if statement.has_sizes else None
        self._axes = frozenset(name for each in self._definitions.values() for name in each.axis_names)
        self.reals = reals
        self._known: dict[Hashable, Result] = {}  # a failure is kept as its exception
        self._filled: dict[Hashable, int] = {}
        self._partial: dict[Hashable, list[Result]] = {}
        self.given: dict[str, Result] = {}
        self.given = {name: self.exact(point[name]) for name in (statement.variables if only is None else only)}

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    def has_its_type(self, variable: Variable) -> bool:
        """As far as its form does not show that."""
        if not has_its_sizes(self, variable, members := self.given[variable.name]):
            return False
        for each in items(members, variable) if variable.type is Type.CONVEX_FUNCTION else ():
            if not (isinstance(each, Known) and each.surely_has(self, "convex")):
                raise Undecided
        return True

    def exact(self, value: Value) -> Result:
        if isinstance(value, Function):
            return self._member(value)
        if isinstance(value, Interpolant):
            data = list(zip(*map(self.exact, value[:3]), strict=True))
            most = None if isinstance(value.most, str) else self.exact(value.most)
            return Interpolated(self.reals, data, self.exact(value.least), most)
        if isinstance(value, Map):
            return KnownMap(*map(self.exact, value))
        if isinstance(value, Region):
            return KnownSet(value.kind, self.exact(value.first), self.exact(value.second)).checked(self.reals)
        if isinstance(value, Lookup):
            return _Lookup(self.exact(value.entries), self.exact(value.otherwise))
        if isinstance(value, Norm):
            return known_norm(self.reals, value.order, self.exact(value.matrix))
        if isinstance(value, frozenset | Branch):
            return value
        if isinstance(value, tuple):
            return tuple(map(self.exact, value))
        if isinstance(value, int | Fraction):
            return fmpq(value.numerator, value.denominator)
        assert isinstance(value, Term)
        return self.value(value)

    def _member(self, function: Function) -> Member:
        numbers: dict[str, Result] = {}

        def named(value: Value) -> Term:
            if all(each == 0 for each in scalars(value)):
                return Number(0)
            numbers[name := f"#{len(numbers)}"] = self.exact(value)
            return Name(name)

        family = Family.of(function, named, is_of_a_real=not isinstance(function.centre, tuple))
        vectors = [function.slope, function.centre, *(ridge[1] for ridges in function[4:] for ridge in ridges)]  # type: ignore[index]
        return Member(family, numbers, vectors)

    @cached_property
    def origin(self) -> tuple[Real, ...]:
        """The zero of the space that a ForAll ranges over, and a defined function takes."""
        if not self._sized:
            return (ZERO,) * dimension_of(self._statement, self._point)
        try:
            size = self.index(self._statement.shapes.space)
        except IllTyped:
            raise Undecided from None
        self.spend(size)
        return (ZERO,) * size

    def value(self, term: Term, scope: Mapping[str, Result] = {}) -> Result:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OutOfSteps
        if term.op:
            return (
                self._sized.value(self, term, scope) if self._sized else self.applied(OPERATIONS[term.op], term, scope)
            )
        match term:
            case Name(name):
                if name in scope:
                    return scope[name]
                if name in self.given:
                    return self.given[name]
                definition = self._definitions[name]
                return Defined(self._statement, name) if definition.is_function else self._defined(definition, None)
            case Number(number):
                return fmpq(number.numerator, number.denominator)
            case Item(name, index):
                return self._item(name, self.index(index, scope), *(self.index(e, scope) for e in term.places))
        assert isinstance(term, Call)
        if isinstance(lookup := self.given.get(term.name), _Lookup):
            return self._looked_up(lookup, self._arguments(term, scope))
        if term.name in self.given:
            return self.given[term.name].value(self, self.value(term.arguments[0], scope))
        if self._sized:
            return self._sized.called(self, term, scope)
        function = self._definitions[term.name]
        assert function.rule is not None
        return self.value(function.rule, dict(zip(function.parameters, self._arguments(term, scope), strict=True)))

    def _looked_up(self, lookup: _Lookup, arguments: list[Result]) -> Result:
        """The first entry that fits. A Maybe raises Undecided here."""
        for at, value in lookup.entries:
            if all(self.reals.related("==", one, other) for one, other in zip(at, arguments, strict=True)):
                return value
        return lookup.otherwise

    def _arguments(self, call: Call, scope: Scope) -> list[Result]:
        return [self.value(each, scope) for each in call.arguments]

    def applied(self, operation: Operation, term: Term, scope: Scope) -> Result:
        if operation.value is not None:
            return operation.value(self.reals, *[self.value(part, scope) for part in term.parts])
        match operation.form:
            case Form.RELATION:
                return self.reals.related(term.op, *[self.value(part, scope) for part in term.parts])
            case Form.BINDER:
                return self._over(term, scope)
            case Form.CONNECTIVE if term.op == "not":
                return self.reals.negated(self.value(term.parts[0], scope))
            case Form.CONNECTIVE:
                return self._joined(term.op == "and", (self.value(part, scope) for part in term.parts))
            case Form.CHOICE:
                return self._chosen(term, scope)
            case Form.DERIVED:
                return self._derived(operation, [self.value(part, scope) for part in term.parts])
            case Form.MACRO:
                return self.value(unfold(term), scope)
            case Form.FUNCTIONAL:
                values = [self.value(part, scope) for part in term.parts]
                if term.op == "value" and isinstance(values[0], _Lookup):
                    return self._looked_up(values[0], values[1:])
                return about_object(self, term, scope, values)
            case Form.CALCULUS if (
                term.op == "deriv" and getattr(term.parts[0], "name", "") in self._statement.variables
            ):
                return about_object(self, term, scope, [self.value(part, scope) for part in term.parts])
            case Form.CALCULUS:
                return Calculus(self._statement, self.reals, self.value, self.spend).value(term, scope)
            case Form.QUANTIFIED:
                return for_all(self, cast(Bind, term), scope)
            case Form.MEAN | Form.STRUCTURE | Form.LAW:
                return self._about_law(term, scope)
            case Form.PRIMITIVE | Form.OPAQUE | Form.ARRAY | Form.FIELD:
                raise Undecided
            case _:
                assert_never(operation.form)

    def _about_law(self, term: Term, scope: Scope) -> Result:
        """One point has no law."""
        raise Undecided

    def _derived(self, operation: Operation, values: list[Result]) -> Result:
        scope = self._within_domain(operation, values)
        return self.value(unfold(operation(*map(Name, scope))), scope)

    def _within_domain(self, operation: Operation, values: list[Result]) -> Scope:
        """The values, under names of their own."""
        scope = {f"#{position}": value for position, value in enumerate(values)}
        for condition, failure in operation.domain(*map(Name, scope)):
            # A batch of intervals has no say on what is defined. A Maybe raises Undecided here.
            if not is_uncertain(truth := self.value(condition, scope)) and not truth:
                raise Undefined(failure)
        return scope

    def _joined(self, is_all: bool, truths: Iterable[Result]) -> Result:
        """`and` or `or`, from left to right. The second is the negation of the first on negated parts."""
        reals, unknown = self.reals, None
        try:
            with ExitStack() as reached:
                for truth in truths:
                    if truth is (not is_all):
                        return truth
                    if truth is not is_all:
                        truth = truth if is_all else reals.negated(truth)
                        unknown = truth if unknown is None else reals.both(unknown, truth)
                        reached.enter_context(reals.where(truth))
        except Undefined:
            if unknown is None:
                raise
            raise Undecided from None  # that part may never be reached
        return is_all if unknown is None else unknown if is_all else reals.negated(unknown)

    def _chosen(self, choice: Term, scope: Scope) -> Result:
        test, yes, no = choice.parts
        if isinstance(truth := self.value(test, scope), bool):
            return self.value(yes if truth else no, scope)
        try:
            with self.reals.where(truth):
                one = self._branch(test, yes, scope)
            with self.reals.where(self.reals.negated(truth)):
                other = self._branch(~test, no, scope)
        except Undefined:
            raise Undecided from None  # that branch may never be taken
        if isinstance(truth, Maybe) and isinstance(one, bool | Maybe):
            return self.reals.either_holds(truth, one, other)
        return paired(partial(self.reals.either, truth), one, other)

    def _branch(self, test: Term, branch: Term, scope: Scope) -> Result:
        """Its value where the test holds."""
        return self.value(branch, scope)

    def index(self, term: Term, scope: Mapping[str, Result] = {}) -> int:
        index = self.reals.integer(self.value(term, scope))
        if index is None:
            raise Undefined("an index or limit that is not an integer")
        return index

    def _item(self, name: str, index: int, *places: int) -> Result:
        if name in self.given:
            value, variable = self.given[name], self._variables[name]
            for (low, _), at in zip(variable.spans, (index, *places), strict=True):
                at -= 1 if low == FIRST else self.index(low)
                if not 0 <= at < len(value):
                    raise Undefined(f"an index outside the sequence {name}")
                value = value[at]
            return value
        sequence = self._definitions[name]
        if sequence.bases and (name, index, places) not in self._known:
            first = min(sequence.bases)
            if index < first:
                raise Undefined(f"an index before the start of the sequence {name}")
            if index - self._filled.get((name, places), first) > self.steps_left:
                raise OutOfSteps
            # Upwards from the base case, so that the stack stays shallow.
            while (earlier := self._filled.get((name, places), first)) < index:
                self._filled[name, places] = earlier + 1
                self._compute(sequence, earlier, places)
        return self._defined(sequence, index, places)

    def _defined(self, definition: Definition, index: int | None, places: tuple[int, ...] = ()) -> Result:
        result = self._compute(definition, index, places)
        if isinstance(result, Exception):
            raise type(result)(*result.args)
        if self._sized and not isinstance(result, tuple) and definition.term.type.of_terms.is_array:
            term = definition.term if index is None else Item(definition.term, *[FIRST] * (1 + len(places)))
            return self._sized.whole(self, term, result)
        return result

    def _compute(self, definition: Definition, index: int | None, places: tuple[int, ...]) -> Result:
        key = (definition.name, index, places)
        if key not in self._known:
            self._known[key] = Undecided()  # what a term that depends on itself will find
            scope = dict(zip(definition.axis_names, map(fmpq, places), strict=True))
            try:
                if index is not None and index in definition.bases:
                    self._known[key] = self.value(definition.bases[index], scope)
                elif definition.rule is None:
                    self._known[key] = Undefined(f"an index at which {definition.name} has no definition")
                else:
                    scope |= {} if index is None else {definition.parameters[0]: fmpq(index)}
                    self._known[key] = self.value(definition.rule, scope)
            except (Undefined, Undecided) as failure:
                self._known[key] = failure.with_traceback(None)
        return self._known[key]

    def _over(self, term: Over, scope: Scope) -> Result:
        binder, low, high = binder_of(term), self.index(term.low, scope), self.index(term.high, scope)

        def body(index: int) -> Result:
            return self.value(term.body, {**scope, term.index: fmpq(index)})

        if (join := OPERATIONS[binder.joins].value) is None:
            return self._joined(binder.joins == "and", map(body, range(low, high + 1)))
        if high < low:
            if binder.empty is None:
                raise Undefined("a maximum or minimum over an empty range")
            return self.value(binder.empty)
        # A body that sees no outer index has the same partial results every time, which keeps prefix sums linear.
        outer = term.body.free.intersection(scope) - {term.index}
        shared = outer <= self._axes and all(isinstance(scope[name], fmpq) for name in outer)
        if not shared and term.op == "Sum" and high - low > _WORTH_FACTORING:
            parts = factored(term, outer - self._axes)
            if parts and all(self.reals.sign(self.value(base, scope)) > 0 for base in parts.bases):
                return paired(self.reals.mul, self.value(parts.outside, scope), self._over(parts.inside, scope))
        # Long sums from t to a fixed end share their partial results too, if they are added from that end.
        is_tail = term.op == "Sum" and high - low > _WORTH_FACTORING and term.high.free.isdisjoint(scope)
        start, step = (high, -1) if shared and is_tail and not term.low.free.isdisjoint(scope) else (low, 1)
        results = []
        if shared:
            results = self._partial.setdefault(
                (term.op, term.index, term.body, start, step, *map(scope.get, sorted(outer))), []
            )
        if high - low - len(results) > self.steps_left:
            raise OutOfSteps
        while (done := len(results)) <= high - low:
            value = body(start + step * done)
            if len(results) == done:  # a recurrence in the body may have come through here meanwhile
                results.append(join(self.reals, results[-1], value) if done else value)
        return results[high - low]

    def difference(self, x: Result, y: Result) -> Result:
        return paired(self.reals.sub, x, y)
