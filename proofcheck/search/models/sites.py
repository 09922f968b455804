"""An unknown function as its values and gradients at the points that occur, as in performance estimation."""

from __future__ import annotations

from functools import reduce
from itertools import permutations
from typing import NamedTuple

from ...core.definitions import Variable
from ...core.family import Bound, times, total
from ...core.ops.logic import NEVER
from ...core.ops.norms import inner, norm
from ...core.ops.piecewise import Max
from ...core.points import Interpolant, Value
from ...core.terms import ZERO, Term
from ...core.types import Type
from .designs import Unfit
from .members import Exact, FunctionMember, Indices

_MOST_SITES = 6


class _Site(NamedTuple):
    point: Term
    value: Term
    gradient: Term


class Sites(FunctionMember):
    """Its hypotheses are the interpolation conditions, so ask for them once all its points have been met."""

    def __init__(self, variable: Variable, uses: set[str], free: frozenset[str]) -> None:
        """`free` are the names that a point may depend on, besides those of the search's own making."""
        super().__init__(variable)
        self._free, self._sites = free, dict[object, _Site]()
        self._least = self._new(Type.REAL, "lipschitz" not in uses)
        self._most = self._new(Type.REAL) if variable.type == Type.FUNCTION else None
        self._is_convex = self._most is None or "infimum" in uses
        self._steepest = self._new(Type.REAL, "lipschitz" in uses)

    def _site(self, key: object, point: Term, gradient: Term | None = None) -> _Site:
        if key not in self._sites:
            if len(self._sites) == _MOST_SITES or any(
                "#" in name or ("@" not in name and name not in self._free) for name in point.free
            ):
                raise Unfit
            value = next((each.value for each in self._sites.values() if each.point == point), None)
            gradient = self._new(Type.VECTOR) if gradient is None else gradient
            self._sites[key] = _Site(point, self._new(Type.REAL) if value is None else value, gradient)
        return self._sites[key]

    def _at(self, x: Term) -> _Site:
        return next((each for each in self._sites.values() if each.point == x), None) or self._site(x, x)

    def value(self, indices: Indices, x: Term) -> Term:
        return self._at(x).value

    def gradient(self, indices: Indices, x: Term) -> Term:
        """Without a bound on the curvature, each call may give another subgradient."""
        return (self._site(object(), x) if self._most is None else self._at(x)).gradient

    def prox(self, indices: Indices, x: Term, step: Term) -> Term:
        if (x, step) not in self._sites:
            gradient = self._new(Type.VECTOR)
            self._site((x, step), x - step * gradient, gradient)
        return self._sites[x, step].point

    def infimum(self, indices: Indices) -> Term:
        return (self._sites.get("least") or self._site("least", self._new(Type.VECTOR), ZERO)).value

    def bound(self, indices: Indices, measure: str) -> Bound:
        value = {"concavity": -self._least, "curvature": self._most, "steepness": self._steepest}[measure]
        return Bound(ZERO, NEVER) if value is None or (measure == "steepness" and value == ZERO) else Bound(value)

    @property
    def hypotheses(self) -> list[Term]:
        if not self._sites:
            raise Unfit
        least, most, sites = self._least, self._most, self._sites.values()
        found = [*([least >= 0] if self._is_convex else []), *([] if most is None else [least < most])]
        if self._steepest != ZERO:
            found.append(reduce(Max, (norm(each.gradient) for each in sites)) <= self._steepest)
        for one, other in permutations(sites, 2):
            step = one.point - other.point
            floor = total(other.value, inner(other.gradient, step), times(least, norm(step) ** 2 / 2))
            if most is not None:
                floor += norm(total(one.gradient, -other.gradient, -times(least, step))) ** 2 / (2 * (most - least))
            found += [] if one.point == other.point else [floor <= one.value]
        return found

    def lifted(self, exact: Exact) -> Value:
        types = (Type.VECTOR, Type.REAL, Type.VECTOR)
        points, values, gradients = zip(*(map(exact, each, types) for each in self._sites.values()), strict=True)
        most = "oo" if self._most is None else exact(self._most, Type.REAL)
        return Interpolant(points, values, gradients, exact(self._least, Type.REAL), most)
