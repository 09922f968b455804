"""The functions that can stand for an unknown one, as terms, with bounds on their slope and curvature."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from .ops.logic import ALWAYS, NEVER, If
from .terms import ONE, ZERO, Apply, Number, Term

_QUARTER = Number(1) / 4

# Each measure is a supremum: of the curvature, of minus the curvature, of the slope's size, and, for a function of one
# real, of the slope and of minus the slope. Negating a function exchanges it with its opposite.
OPPOSITE = {
    "curvature": "concavity",
    "concavity": "curvature",
    "steepness": "steepness",
    "rise": "fall",
    "fall": "rise",
}
# A function has a property if each of these measures is at most this multiple of the property's constant.
ENOUGH = {
    "convex": {"concavity": 0},
    "concave": {"curvature": 0},
    "strongly_convex": {"concavity": -1},
    "smooth": {"curvature": 1, "concavity": 1},
    "lipschitz": {"steepness": 1},
    "increasing": {"fall": 0},
    "decreasing": {"rise": 0},
}


class Bound(NamedTuple):
    """A measure is at most `value`, provided that the condition holds."""

    value: Term
    provided: Term = ALWAYS


@dataclass(frozen=True, kw_only=True)
class RidgeShape:
    """A function of one real. Its slope and its curvature lie in ranges, of which an end may be missing."""

    value: Callable[[Term], Term]
    slope: Callable[[Term], Term]  # a subgradient, at a kink
    slopes: tuple[Term | None, Term | None] = (None, None)
    curvature: tuple[Term | None, Term | None] = (None, None)
    bend: Callable[[Term], Term] | None = None  # the second derivative, if that is continuous
    prox_slope: Callable[[Term, Term], Term] | None = None  # of t and a step: the s with t - step*s at the prox
    is_well: bool = False  # its least value is 0, at 0
    is_differentiable: bool = True


def clamp(t: Term) -> Term:
    return Apply("Max", -ONE, Apply("Min", ONE, t))


def _logistic(t: Term) -> Term:
    return ONE / (1 + Apply("exp", -t))


SHAPES = {
    "square": RidgeShape(
        value=lambda t: t**2 / 2, slope=lambda t: t, bend=lambda t: ONE, curvature=(ONE, ONE), is_well=True,
        prox_slope=lambda t, step: t / (1 + step),
    ),
    "huber": RidgeShape(
        value=lambda t: If(abs(t) <= 1, t**2 / 2, abs(t) - ONE / 2), slope=clamp, is_well=True,
        slopes=(-ONE, ONE), curvature=(ZERO, ONE), prox_slope=lambda t, step: clamp(t / (1 + step)),
    ),
    "wave": RidgeShape(
        value=lambda t: ONE - Apply("cos", t), slope=lambda t: Apply("sin", t), bend=lambda t: Apply("cos", t),
        slopes=(-ONE, ONE), curvature=(-ONE, ONE), is_well=True,
    ),
    "softplus": RidgeShape(
        value=lambda t: Apply("log", 1 + Apply("exp", t)), slope=_logistic,
        bend=lambda t: _logistic(t) * _logistic(-t), slopes=(ZERO, ONE), curvature=(ZERO, _QUARTER),
    ),
    "kink": RidgeShape(
        value=abs, slope=lambda t: Apply("sign", t), slopes=(-ONE, ONE), curvature=(ZERO, None),
        prox_slope=lambda t, step: If(step > 0, clamp(t / step), ZERO), is_well=True, is_differentiable=False,
    ),
    "cube": RidgeShape(value=lambda t: t**3 / 6, slope=lambda t: t**2 / 2, bend=lambda t: t, slopes=(ZERO, None)),
    "jump": RidgeShape(
        value=lambda t: If(t > 0, ONE, ZERO), slope=lambda t: ZERO, slopes=(ZERO, None), is_differentiable=False
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Ridge:
    shape: RidgeShape
    weight: Term
    direction: Term
    offset: Term


@dataclass(frozen=True)
class Family:
    """level + inner(slope, x) + bowl/2*norm(x - centre)**2, plus weight*shape(inner(direction, x - centre) + offset)
    for each ridge. A part that is ZERO is left out of every formula."""

    level: Term
    slope: Term
    bowl: Term
    centre: Term
    ridges: tuple[Ridge, ...]
    is_of_a_real: bool = False

    @staticmethod
    def of(member: Sequence[Any], term: Callable[[Any], Term], is_of_a_real: bool = False) -> Family:
        """From the fields of a `Function`, with a way to make a term of each number and vector."""
        level, slope, bowl, centre = map(term, member[:4])
        pairs = zip(SHAPES.values(), member[4:], strict=True)
        ridges = (Ridge(shape, *map(term, each)) for shape, ridges in pairs for each in ridges)
        return Family(level, slope, bowl, centre, tuple(each for each in ridges if each.weight != ZERO), is_of_a_real)

    def _inner(self, u: Term, v: Term) -> Term:
        return ZERO if u == ZERO else u * v if self.is_of_a_real else Apply("inner", u, v)

    def _size(self, v: Term) -> Term:
        return abs(v) if self.is_of_a_real else Apply("norm", v)

    def _centred(self, x: Term) -> Term:
        return x if self.centre == ZERO else x - self.centre

    def along(self, ridge: Ridge, x: Term) -> Term:
        return total(self._inner(ridge.direction, self._centred(x)), ridge.offset)

    def value(self, x: Term) -> Term:
        ridges = (times(each.weight, each.shape.value(self.along(each, x))) for each in self.ridges)
        bowl = times(self.bowl, self._size(self._centred(x)) ** 2 / 2)
        return total(self.level, self._inner(self.slope, x), bowl, *ridges)

    def gradient(self, x: Term) -> Term:
        """A subgradient, if it is convex and has a kink."""
        ridges = (each.weight * each.shape.slope(self.along(each, x)) * each.direction for each in self.ridges)
        return total(self.slope, times(self.bowl, self._centred(x)), *ridges)

    def bends(self, x: Term) -> list[tuple[Term, Term]] | None:
        """The Hessian is `bowl` times the identity, plus c*outer(d, d) for each of these pairs c and d."""
        found = [(e.weight * e.shape.bend(self.along(e, x)), e.direction) for e in self.ridges if e.shape.bend]
        return found if len(found) == len(self.ridges) else None

    def prox(self, x: Term, step: Term) -> Term | None:
        """For a convex function and a positive step, if there is a closed form."""
        pull = total(self.slope, -times(self.bowl, self.centre))
        point, step = without_quadratic(self.bowl, pull, x, step)
        if not self.ridges:
            return point
        ridge, *others = self.ridges
        if others or ridge.shape.prox_slope is None:
            return None
        reach = step * ridge.weight
        slope = ridge.shape.prox_slope(self.along(ridge, point), reach * self._size(ridge.direction) ** 2)
        return point - reach * slope * ridge.direction

    def bound(self, measure: str) -> Bound:
        """Across a ridge there is no curvature."""
        sign = -ONE if measure in ("concavity", "fall") else ONE
        if measure in ("curvature", "concavity"):
            parts = [_largest(sign * e.weight, e.shape.curvature) for e in self.ridges]
            scaled = (times(p.value, self._size(e.direction) ** 2) for p, e in zip(parts, self.ridges, strict=True))
            return Bound(total(times(sign, self.bowl), *scaled), every_one(*(each.provided for each in parts)))
        if measure == "steepness":
            is_bounded = all(None not in each.shape.slopes for each in self.ridges)  # and then by 1
            slopes = (abs(each.weight) * self._size(each.direction) for each in self.ridges)
            return Bound(total(self._size(self.slope), *slopes), vanishing(self.bowl) if is_bounded else NEVER)
        parts = [_largest(sign * each.weight * each.direction, each.shape.slopes) for each in self.ridges]
        provided = every_one(vanishing(self.bowl), *(each.provided for each in parts))
        return Bound(total(times(sign, self.slope), *(each.value for each in parts)), provided)

    def has_level_as_infimum(self) -> Term:
        """A condition that is enough for that."""
        if not all(each.shape.is_well for each in self.ridges):
            return NEVER
        signs = [self.bowl >= ZERO, *(each.weight >= ZERO for each in self.ridges)]
        return every_one(*signs, vanishing(self.slope, *(each.offset for each in self.ridges)))


def enough_for(property: str, bound: Callable[[str], Bound], constant: Term = ZERO) -> Term:
    """A condition that is enough for the property, from bounds on the measures."""
    limits = {1: constant, 0: ZERO, -1: -constant}
    pairs = ((bound(measure), limits[factor]) for measure, factor in ENOUGH[property].items())
    return every_one(*(part for each, limit in pairs for part in (each.provided, each.value <= limit)))


def without_quadratic(bowl: Term, slope: Term, x: Term, step: Term) -> tuple[Term, Term]:
    """The prox of h(y) + bowl/2*norm(y)**2 + inner(slope, y) is that of h alone at this point, with this step."""
    point = x if slope == ZERO else x - step * slope
    return (point, step) if bowl == ZERO else (point / (1 + step * bowl), step / (1 + step * bowl))


def _largest(factor: Term, ends: tuple[Term | None, Term | None]) -> Bound:
    """Of 0, and of the factor times a number between the ends."""
    low, high = ends
    signs = [*([factor >= ZERO] if low is None else []), *([factor <= ZERO] if high is None else [])]
    products = [times(factor, end) for end in ends if end is not None and end != ZERO]
    return Bound(Apply("Max", ZERO, *products) if products else ZERO, every_one(*signs))


def vanishing(*terms: Term) -> Term:
    return every_one(*(Apply("==", each, ZERO) for each in terms if each != ZERO))


def every_one(*conditions: Term) -> Term:
    return reduce(Term.__and__, [each for each in dict.fromkeys(conditions) if each != ALWAYS] or [ALWAYS])


def total(*parts: Term) -> Term:
    kept = [each for each in parts if each not in (ZERO, -ZERO)]
    return reduce(Term.__add__, kept) if kept else ZERO


def times(factor: Term, term: Term) -> Term:
    return ZERO if ZERO in (factor, term) else term if factor == ONE else -term if factor == -ONE else factor * term
