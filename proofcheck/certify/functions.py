"""What is known of a witness's functions: their values, and bounds that are enough for their properties.

Each rule raises Undecided where it cannot tell. A bound that is too weak for a property does not show that it fails.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import permutations, product
from typing import Any, Protocol

from flint import fmpq

from ..core.arithmetic import paired
from ..core.combinations import Combination, Cone, Spans, combination_of
from ..core.family import ENOUGH, OPPOSITE, Family, without_quadratic
from ..core.ops.matrices import product as matrix_product
from ..core.ops.norms import inner_product, length
from ..core.statement import Statement
from ..core.terms import Name, Term
from ..core.types import Type
from .numbers import HALF, ONE, ZERO, Real, Reals, Undecided, Undefined

Scope = Mapping[str, Any]

_X, _STEP = Name("#x"), Name("#step")
_POINT = Name(_X.name, Type.VECTOR)
_MOST_CHOICES = 64


class Evaluating(Protocol):
    reals: Reals

    @property
    def origin(self) -> tuple[Real, ...]: ...
    def value(self, term: Term, scope: Scope = ...) -> Any: ...
    def index(self, term: Term, scope: Scope = ...) -> int: ...


class Known:
    """`at` is the evaluator of one outcome."""

    @property
    def vectors(self) -> list[Any]:
        """Those that must have the size of its argument."""
        return []

    def value(self, at: Evaluating, x: Any) -> Any:
        raise Undecided

    def gradients(self, at: Evaluating, x: Any) -> list[Any]:
        """Its gradient if it has one. Otherwise, some of its subgradients if it is convex."""
        raise Undecided

    def hessian(self, at: Evaluating, x: Any) -> Any:
        raise Undecided

    def bound(self, at: Evaluating, measure: str) -> Real:
        raise Undecided

    def prox(self, at: Evaluating, x: Any, step: Real) -> Any:
        """For a convex function and a positive step."""
        raise Undecided

    def infimum(self, at: Evaluating) -> Real:
        """Of a round paraboloid."""
        reals, bowl = at.reals, self.bound(at, "curvature")
        if reals.sign(bowl) <= 0 or reals.sign(reals.add(bowl, self.bound(at, "concavity"))):
            raise Undecided
        slope = self.gradients(at, at.origin)[0]
        drop = reals.div(reals.mul(HALF, inner_product(reals, slope, slope)), bowl)
        return reals.sub(self.value(at, at.origin), drop)

    def surely_has(self, at: Evaluating, property: str, constant: Real = ZERO) -> bool:
        limits = ((measure, at.reals.mul(fmpq(factor), constant)) for measure, factor in ENOUGH[property].items())
        try:
            return all(at.reals.related("<=", self.bound(at, measure), limit) is True for measure, limit in limits)
        except Undecided:
            return False


@dataclass(frozen=True)
class Member(Known):
    """Of the family. Its terms are about `numbers` and the argument."""

    family: Family
    numbers: Scope
    sized: list[Any]

    @property
    def vectors(self) -> list[Any]:
        return self.sized

    @cached_property
    def _formulas(self) -> tuple[Term, Term]:
        return self.family.value(_X), self.family.gradient(_X)

    def _of(self, at: Evaluating, term: Term | None, x: Any = ZERO, step: Real = ZERO) -> Any:
        if term is None:
            raise Undecided
        return at.value(term, {**self.numbers, _X.name: x, _STEP.name: step})

    def value(self, at: Evaluating, x: Any) -> Any:
        return self._of(at, self._formulas[0], x)

    def gradients(self, at: Evaluating, x: Any) -> list[Any]:
        return [self._of(at, self._formulas[1], x)]

    def hessian(self, at: Evaluating, x: Any) -> Any:
        if (bends := self.family.bends(_X)) is None:
            raise Undecided
        reals, bowl, size = at.reals, self._of(at, self.family.bowl), range(len(self.sized[0]))
        matrix = tuple(tuple(bowl if i == j else ZERO for j in size) for i in size)
        for weight, direction in ((self._of(at, c, x), self._of(at, d)) for c, d in bends):
            if isinstance(direction, tuple):
                outer = tuple(tuple(reals.mul(direction[min(i, j)], direction[max(i, j)]) for j in size) for i in size)
                matrix = paired(reals.add, matrix, paired(reals.mul, weight, outer))
        return matrix

    def bound(self, at: Evaluating, measure: str) -> Real:
        bound = self.family.bound(measure)
        value: Real = self._of(at, bound.value if self._of(at, bound.provided) else None)
        return value

    def prox(self, at: Evaluating, x: Any, step: Real) -> Any:
        try:
            return self._of(at, self.family.prox(_X, _STEP), x, step)
        except Undefined:  # the closed form has a pole if a ridge makes up for a negative bowl
            raise Undecided from None

    def infimum(self, at: Evaluating) -> Real:
        is_level = self._of(at, self.family.has_level_as_infimum())
        least: Real = self._of(at, self.family.level) if is_level else super().infimum(at)
        return least


class Interpolated(Known):
    """Data that meet the interpolation conditions of Taylor, Hendrickx and Glineur come from a function whose curvature
    is between `least` and `most`. If `least` is 0, one such function has all gradients in the hull of the given ones.
    """

    def __init__(self, reals: Reals, data: list[tuple[Any, Real, Any]], least: Real, most: Real | None) -> None:
        """Raises Undefined if the data fit no such function."""
        self._data, self._least, self._most = data, least, most
        if most is not None and reals.compare(least, most) >= 0:
            raise Undefined("no function")
        for (x, value, gradient), other in permutations(data, 2):
            floor = self._below(reals, other, x)
            if most is not None:
                pull = paired(reals.mul, least, paired(reals.sub, x, other[0]))
                change = paired(reals.sub, paired(reals.sub, gradient, other[2]), pull)
                squared = reals.mul(HALF, inner_product(reals, change, change))
                floor = reals.add(floor, reals.div(squared, reals.sub(most, least)))
            if reals.compare(value, floor) < 0:
                raise Undefined("no function")

    def _below(self, reals: Reals, datum: tuple[Any, Real, Any], x: Any) -> Real:
        step = paired(reals.sub, x, datum[0])
        bowl = reals.mul(reals.mul(HALF, self._least), inner_product(reals, step, step))
        return reals.add(reals.add(datum[1], inner_product(reals, datum[2], step)), bowl)

    @property
    def vectors(self) -> list[Any]:
        return [each for x, _, gradient in self._data for each in (x, gradient)]

    def _at(self, reals: Reals, x: Any) -> list[tuple[Any, Real, Any]]:
        if not (found := [each for each in self._data if reals.related("==", each[0], x) is True]):
            raise Undecided
        return found

    def value(self, at: Evaluating, x: Any) -> Any:
        if self._most is None:
            return reduce(at.reals.maximum, (self._below(at.reals, each, x) for each in self._data))
        return self._at(at.reals, x)[0][1]

    def gradients(self, at: Evaluating, x: Any) -> list[Any]:
        return [gradient for _, _, gradient in self._at(at.reals, x)]

    def bound(self, at: Evaluating, measure: str) -> Real:
        reals = at.reals
        if measure == "concavity":
            return reals.neg(self._least)
        if measure == "curvature" and self._most is not None:
            return self._most
        if measure != "steepness" or reals.sign(self._least):
            raise Undecided
        steepest: Real = reduce(reals.maximum, (length(reals, gradient) for _, _, gradient in self._data))
        return steepest

    def prox(self, at: Evaluating, x: Any, step: Real) -> Any:
        reals = at.reals
        for point, _, gradient in self._data:
            if reals.related("==", paired(reals.add, point, paired(reals.mul, step, gradient)), x) is True:
                return point
        raise Undecided

    def infimum(self, at: Evaluating) -> Real:
        for _, value, gradient in self._data if at.reals.sign(self._least) >= 0 else ():
            if at.reals.related("==", gradient, ZERO) is True:
                return value
        raise Undecided


@dataclass(frozen=True)
class KnownMap(Known):
    offset: Any
    matrix: Any
    bends: tuple[Any, ...]

    @property
    def vectors(self) -> list[Any]:
        return [self.offset, self.matrix, *self.matrix, *(each for bend in self.bends for each in bend[:2])]

    def value(self, at: Evaluating, x: Any) -> Any:
        reals, x = at.reals, x if isinstance(x, tuple) else (x,) * len(self.offset)
        value = paired(reals.add, self.offset, matrix_product(reals, self.matrix, x))
        for image, direction, shift in self.bends:
            along = reals.add(inner_product(reals, direction, x), shift)
            value = paired(reals.add, value, paired(reals.mul, reals.maximum(-ONE, reals.minimum(ONE, along)), image))
        return value


@dataclass(frozen=True)
class _KnownCone(Known):
    cone: Cone
    scope: Scope

    def gradients(self, at: Evaluating, x: Any) -> list[Any]:
        return [at.value(self.cone.subgradient(_POINT), {**self.scope, _POINT.name: x})]

    def bound(self, at: Evaluating, measure: str) -> Real:
        if not at.value((bound := self.cone.bound(measure)).provided):
            raise Undecided
        value: Real = at.value(bound.value)
        return value

    def prox(self, at: Evaluating, x: Any, step: Real) -> Any:
        point = self.cone.prox(_POINT, Name(_STEP.name, Type.REAL))
        return at.value(point, {**self.scope, _POINT.name: x, _STEP.name: step})


class Defined(Known):
    """A definition that stands as an object."""

    def __init__(self, statement: Statement, name: str) -> None:
        self._statement, self._name, self._function = statement, name, statement.function(name)

    def value(self, at: Evaluating, x: Any) -> Any:
        return at.value(self._function.body, {self._function.bound: x})

    def hessian(self, at: Evaluating, x: Any) -> Any:
        return at.value(self._statement.hessian(self._name, _POINT), {_POINT.name: x})

    def _combination(self, at: Evaluating) -> tuple[Combination, list[tuple[Real, Known]]]:
        """With the weight and the function of each term of its sums."""
        if (found := combination_of(self._function, self._statement.defined)) is None:
            raise Undecided
        self.value(at, at.origin)  # so it is defined everywhere
        parts = [
            (at.value(weight, scope), _KnownCone(head, scope) if isinstance(head, Cone) else at.value(head, scope))
            for weight, head, spans in found.parts
            for scope in _scopes(at, spans, {})
        ]
        if not all(isinstance(each, Known) for _, each in parts):
            raise Undecided
        return found, parts

    def gradients(self, at: Evaluating, x: Any) -> list[Any]:
        if self._function.type == Type.FUNCTION:
            return [at.value(self._function.parts[1], {self._function.bound: x})]
        # If its concavity has a bound, each part with a kink has a positive weight, so its subgradients can be added.
        self.bound(at, "concavity")
        reals, (found, parts) = at.reals, self._combination(at)
        own = paired(reals.add, at.value(found.slope), paired(reals.mul, at.value(found.bowl), x))
        choices = ([paired(reals.mul, weight, g) for g in each.gradients(at, x)] for weight, each in parts)
        sums = (reduce(lambda u, v: paired(reals.add, u, v), each, own) for each in product(*choices))
        return [each for each, _ in zip(sums, range(_MOST_CHOICES), strict=False)]

    def bound(self, at: Evaluating, measure: str) -> Real:
        reals, (found, parts) = at.reals, self._combination(at)
        bowl = at.value(found.bowl)
        if measure == "steepness" and reals.sign(bowl):
            raise Undecided
        own = {"curvature": bowl, "concavity": reals.neg(bowl), "steepness": length(reals, at.value(found.slope))}
        scaled = (
            reals.mul(reals.absolute(weight), each.bound(at, measure if sign > 0 else OPPOSITE[measure]))
            for weight, each in parts
            if (sign := reals.sign(weight))
        )
        total: Real = reduce(reals.add, scaled, own[measure])
        return total

    def prox(self, at: Evaluating, x: Any, step: Real) -> Any:
        reals, (found, parts) = at.reals, self._combination(at)
        if len(parts) > 1 or reals.sign(at.value(found.bowl)) < 0:
            raise Undecided
        scope = {"#bowl": at.value(found.bowl), "#slope": at.value(found.slope), _X.name: x, _STEP.name: step}
        point, step = (at.value(each, scope) for each in without_quadratic(*map(Name, scope)))
        for weight, each in parts:
            if reals.sign(weight) <= 0 or not each.surely_has(at, "convex"):
                raise Undecided
            point = each.prox(at, point, reals.mul(weight, step))
        return point


def _scopes(at: Evaluating, spans: Spans, scope: Scope) -> Iterator[Scope]:
    if not spans:
        yield scope
        return
    index, low, high = spans[0]
    for k in range(at.index(low, scope), at.index(high, scope) + 1):
        yield from _scopes(at, spans[1:], {**scope, index: fmpq(k)})
