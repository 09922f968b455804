"""An unknown function, map or set in one of its simple forms, whose numbers are variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...core.combinations import Cone, over_spans
from ...core.definitions import Variable
from ...core.family import SHAPES, Bound, Family, clamp, enough_for, times, total
from ...core.ops.arrays import dim
from ...core.ops.logic import If
from ...core.ops.matrices import eye, outer
from ...core.ops.norms import inner, norm
from ...core.ops.piecewise import Max, Min
from ...core.points import Function, Map, Region, Value
from ...core.terms import ONE, ZERO, Item, Name, Term
from ...core.traverse import substitute
from ...core.types import Type
from .designs import Unfit
from .probes import Ray

Indices = Sequence[Term]
Exact = Callable[[Term, Type], Any]  # a term's value at a point, as one of this type

_REAL, _VECTOR = Type.REAL, Type.VECTOR


class Member:
    """Its terms are about `places`, which stand for the indices of a family. Each method takes the indices to use."""

    def __init__(self, variable: Variable) -> None:
        self._variable = variable
        self.places = [Name(f"#member{k}", Type.INT) for k in range(len(variable.spans))]
        self.variables: dict[str, Variable] = {}
        self._conditions: list[Term] = []
        self.centre: Term = ZERO
        self.rays: list[Ray] = []  # along which it is unlike a round bowl

    def _new(self, type: Type, is_wanted: bool = True, *, is_shared: bool = False) -> Term:
        if not is_wanted:
            return ZERO
        name, own = f"{self._variable.name}@{len(self.variables)}", self._variable
        new = Variable(name, type, () if is_shared else own.spans, shape=own.shape if type.is_array else ())
        self.variables[name] = new
        return Item(new.term, *self.places) if new.spans else new.term

    def at(self, term: Term, indices: Indices) -> Term:
        return substitute(term, {each.name: index for each, index in zip(self.places, indices, strict=True)})

    @property
    def hypotheses(self) -> list[Term]:
        spans = tuple((each.name, *span) for each, span in zip(self.places, self._variable.spans, strict=True))
        return [over_spans("ForAll", each, spans) for each in self._conditions]

    def lifted(self, exact: Exact) -> Value:
        raise NotImplementedError


class FunctionMember(Member):
    """What a function of a vector or of a real offers. Each raises Unfit where its form has no such thing."""

    def value(self, indices: Indices, x: Term) -> Term:
        raise Unfit

    def gradient(self, indices: Indices, x: Term) -> Term:
        """Some subgradient, if it has a kink."""
        raise Unfit

    def hessian(self, indices: Indices, x: Term) -> Term:
        raise Unfit

    def prox(self, indices: Indices, x: Term, step: Term) -> Term:
        raise Unfit

    def infimum(self, indices: Indices) -> Term:
        raise Unfit

    def bound(self, indices: Indices, measure: str) -> Bound:
        raise Unfit

    def is_least_at(self, x: Term) -> bool:
        """By construction."""
        return False


class RidgeSum(FunctionMember):
    """A member of the `Family`. `uses` are the operations that are applied to it, which rule out some pieces.

    With an anchor, that is its centre, and each ridge has its kink or its least value there.
    """

    def __init__(self, variable: Variable, pieces: tuple[str, ...], uses: set[str], anchor: Term | None) -> None:
        super().__init__(variable)
        self._point = point = _REAL if variable.type is Type.REAL_FUNCTION else _VECTOR
        self._is_well = "infimum" in uses or (anchor is not None and "minimizes" in uses and "slope" not in pieces)
        kept = _allowed(pieces, uses, self._is_well)
        has_offsets = not self._is_well and (anchor is None or "kink" not in kept) and len(kept) > 1

        def ridge() -> tuple[Term, ...]:
            return (
                self._new(_REAL),
                ONE if point is _REAL and "huber" not in kept else self._new(point),
                self._new(_REAL, has_offsets),
            )

        level, slope, bowl = self._new(_REAL), self._new(point, "slope" in kept), self._new(_REAL, "bowl" in kept)
        has_centre = {"slope", "level"}.isdisjoint(kept) or len(kept) > 2
        self.centre = self._new(point, has_centre) if anchor is None else anchor
        ridges = [tuple(ridge() for each in kept if each == shape) for shape in SHAPES]
        # One vector that can be solved for, to make a gradient vanish.
        if "stationary" in uses and not self._is_well and (variable.spans or slope == ZERO):
            slope = total(slope, self._new(point, is_shared=True))
        self._fields: list[Any] = [level, slope, bowl, self.centre, *ridges]
        self._family = Family.of(self._fields, lambda term: term, point is _REAL)
        self._has_corner = "kink" in kept and anchor is not None
        for each in self._family.ridges:
            unit = each.direction / (each.direction**2 if point is _REAL else norm(each.direction) ** 2)
            self.rays.append((total(self.centre, -times(each.offset, unit)), unit))
        self._conditions += [self._family.has_level_as_infimum()] if self._is_well else []
        self._conditions += [enough_for("convex", self._family.bound)] if variable.type is Type.CONVEX_FUNCTION else []

    def value(self, indices: Indices, x: Term) -> Term:
        return self.at(self._family.value(x), indices)

    def gradient(self, indices: Indices, x: Term) -> Term:
        """Where a kink is anchored, each call may give another subgradient."""
        family = self._family
        if self._has_corner:
            side = clamp(self._new(_REAL))
            kink = replace(SHAPES["kink"], slope=lambda t: If(t > 0, ONE, If(t < 0, -ONE, side)))
            sided = (replace(each, shape=kink) if each.shape is SHAPES["kink"] else each for each in family.ridges)
            family = replace(family, ridges=tuple(sided))
        return self.at(family.gradient(x), indices)

    def hessian(self, indices: Indices, x: Term) -> Term:
        if (bends := self._family.bends(x)) is None:
            raise Unfit
        return self.at(total(self._family.bowl * eye(dim(x)), *(c * outer(d, d) for c, d in bends)), indices)

    def prox(self, indices: Indices, x: Term, step: Term) -> Term:
        if (point := self._family.prox(x, step)) is None:
            raise Unfit
        return self.at(point, indices)

    def infimum(self, indices: Indices) -> Term:
        return self.at(self._family.level, indices)

    def bound(self, indices: Indices, measure: str) -> Bound:
        return Bound(*(self.at(each, indices) for each in self._family.bound(measure)))

    def is_least_at(self, x: Term) -> bool:
        return self._is_well and x == self.centre

    def lifted(self, exact: Exact) -> Value:
        types = (_REAL, self._point, _REAL, self._point)
        ridges = (tuple(tuple(map(exact, ridge, types)) for ridge in each) for each in self._fields[4:])
        return Function._make((*map(exact, self._fields[:4], types), *ridges))


def _allowed(pieces: tuple[str, ...], uses: set[str], is_well: bool) -> list[str]:
    barred = {"slope", "softplus", "cube"} if is_well else set()
    barred |= {"bowl", "square", "cube", "jump"} if "lipschitz" in uses else set()
    barred |= {"bowl"} if uses & {"increasing", "decreasing"} else set()
    barred |= {"cube", "jump"} if uses & {"smooth", "convex", "concave", "strongly_convex"} else set()
    barred |= {name for name, each in SHAPES.items() if "hessian" in uses and each.bend is None}
    barred |= {name for name, each in SHAPES.items() if "deriv" in uses and not each.is_differentiable}
    barred |= {name for name, each in SHAPES.items() if "prox" in uses and each.prox_slope is None}
    barred |= set(SHAPES) if "quadratic" in uses else set()
    pieces = tuple("cube" if each == "huber" and "hessian" in uses else each for each in pieces)
    kept = [each for each in pieces if each not in barred] or ["wave" if "hessian" in uses else "huber"]
    is_curved = ("strongly_convex" in uses or "quadratic" in uses) and "bowl" not in barred
    return [*(each for each in kept if each not in barred), "bowl"] if is_curved else kept


class ConeMember(FunctionMember):
    """A norm in a defined function. It has no numbers to find."""

    def __init__(self, cone: Cone) -> None:
        self._cone = cone

    def gradient(self, indices: Indices, x: Term) -> Term:
        return self._cone.subgradient(x)

    def prox(self, indices: Indices, x: Term, step: Term) -> Term:
        return self._cone.prox(x, step)

    def bound(self, indices: Indices, measure: str) -> Bound:
        return self._cone.bound(measure)


class MapMember(FunctionMember):
    """A multiple of x and a constant, with a turn in a plane, a shear, or a part that is clamped."""

    def __init__(self, variable: Variable, pieces: tuple[str, ...]) -> None:
        super().__init__(variable)
        self._offset, self._scale = self._new(_VECTOR), self._new(_REAL)
        self._shears: list[tuple[Term, Term]] = []  # each is an image and a direction
        self._bends: list[tuple[Term, Term, Term]] = []
        for piece in pieces:
            image, direction = self._new(_VECTOR), self._new(_VECTOR)
            self.rays.append((ZERO, direction))
            self._bends += [(image, direction, self._new(_REAL))] if piece == "bend" else []
            self._shears += {"shear": [(image, direction)], "turn": [(image, direction), (-direction, image)]}.get(
                piece, []
            )

    def value(self, indices: Indices, x: Term) -> Term:
        shears = (inner(direction, x) * image for image, direction in self._shears)
        bends = (clamp(inner(direction, x) + shift) * image for image, direction, shift in self._bends)
        return self.at(total(self._offset, self._scale * x, *shears, *bends), indices)

    def lifted(self, exact: Exact) -> Value:
        offset, scale = exact(self._offset, _VECTOR), exact(self._scale, _REAL)
        shears = [[exact(each, _VECTOR) for each in pair] for pair in self._shears]
        axis = range(len(offset))
        entries = ([[scale if i == j else Fraction(0), *(p[i] * q[j] for p, q in shears)] for j in axis] for i in axis)
        matrix = tuple(tuple(sum(parts[1:], parts[0]) for parts in row) for row in entries)
        return Map(offset, matrix, tuple(tuple(map(exact, each, (_VECTOR, _VECTOR, _REAL))) for each in self._bends))


class SetMember(Member):
    def __init__(self, variable: Variable, kind: str) -> None:
        super().__init__(variable)
        self._kind, self._first = kind, self._new(_VECTOR)
        self._second = self._new(_VECTOR if kind == "box" else _REAL)
        self.centre, self.rays = (ZERO, [(ZERO, self._first)]) if kind == "half-space" else (self._first, [])
        self._conditions = [norm(self._first) > 0 if kind == "half-space" else self._second >= 0]

    def contains(self, indices: Indices, x: Term) -> Term:
        first, second = (self.at(each, indices) for each in (self._first, self._second))
        if self._kind == "box":
            return (first <= x) & (x <= first + second)
        return norm(x - first) <= second if self._kind == "ball" else inner(first, x) <= second

    def projection(self, indices: Indices, x: Term) -> Term:
        first, second = (self.at(each, indices) for each in (self._first, self._second))
        if self._kind == "box":
            return Max(first, Min(first + second, x))
        if self._kind == "ball":
            return If(norm(x - first) <= second, x, first + second * ((x - first) / norm(x - first)))
        return x - Max(ZERO, inner(first, x) - second) / norm(first) ** 2 * first

    def diameter(self, indices: Indices) -> Term:
        if self._kind == "half-space":
            raise Unfit
        return self.at(norm(self._second) if self._kind == "box" else self._second * 2, indices)

    def lifted(self, exact: Exact) -> Value:
        if self._kind == "box":
            return Region("box", exact(self._first, _VECTOR), exact(self._first + self._second, _VECTOR))
        first, second = exact(self._first, _VECTOR), exact(self._second, _REAL)
        if self._kind == "ball" and len(first) == 1 and isinstance(first[0], Fraction) and isinstance(second, Fraction):
            return Region("box", (first[0] - second,), (first[0] + second,))
        return Region(self._kind, first, second)
