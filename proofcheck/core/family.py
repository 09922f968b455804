"""The functions that can stand for an unknown one, as terms, with bounds on their slope and curvature."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from .terms import ONE, ZERO, Apply, Number, Term

_QUARTER = Number(1) / 4


@dataclass(frozen=True)
class RidgeShape:
    """A function of one real. One that `is_well` has its least value, which is 0, at 0."""

    value: Callable[[Term], Term]
    slope: Callable[[Term], Term]
    is_lipschitz: bool  # with the constant 1
    curvature: tuple[Term, Term]
    is_well: bool = True


SHAPES = {
    "square": RidgeShape(lambda t: t**2 / 2, lambda t: t, False, (ONE, ONE)),
    "huber": RidgeShape(
        lambda t: Apply("if", abs(t) <= 1, t**2 / 2, abs(t) - ONE / 2),
        lambda t: Apply("Max", -ONE, Apply("Min", ONE, t)),
        True,
        (ZERO, ONE),
    ),
    "wave": RidgeShape(lambda t: ONE - Apply("cos", t), lambda t: Apply("sin", t), True, (-ONE, ONE)),
    "softplus": RidgeShape(
        lambda t: Apply("log", 1 + Apply("exp", t)),
        lambda t: ONE / (1 + Apply("exp", -t)),
        True,
        (ZERO, _QUARTER),
        is_well=False,
    ),
}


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

    @staticmethod
    def of(member: Sequence[Any], term: Callable[[Any], Term]) -> Family:
        """From the fields of a `Function`, with a way to make a term of each number and vector."""
        level, slope, bowl, centre, *by_shape = member
        pairs = zip(SHAPES.values(), by_shape, strict=True)
        ridges = (Ridge(shape, *map(term, each)) for shape, ridges in pairs for each in ridges)
        return Family(*map(term, (level, slope, bowl, centre)), tuple(each for each in ridges if each.weight != ZERO))  # type: ignore[call-arg]

    def _centred(self, x: Term) -> Term:
        return x if self.centre == ZERO else x - self.centre

    def _along(self, ridge: Ridge, x: Term) -> Term:
        return _sum(Apply("inner", ridge.direction, self._centred(x)), ridge.offset)

    def value(self, x: Term) -> Term:
        tilt = ZERO if self.slope == ZERO else Apply("inner", self.slope, x)
        ridges = (_times(each.weight, each.shape.value(self._along(each, x))) for each in self.ridges)
        return _sum(self.level, tilt, _times(self.bowl, Apply("norm", self._centred(x)) ** 2 / 2), *ridges)

    def gradient(self, x: Term) -> Term:
        ridges = (each.weight * each.shape.slope(self._along(each, x)) * each.direction for each in self.ridges)
        return _sum(self.slope, _times(self.bowl, self._centred(x)), *ridges)

    def _curvature(self, side: str) -> Term:
        """At least, or at most, every eigenvalue of the Hessian. Across a ridge there is no curvature."""
        parts = (
            Apply(side, ZERO, *(_times(each.weight, end) for end in each.shape.curvature))
            * Apply("norm", each.direction) ** 2
            for each in self.ridges
        )
        return _sum(self.bowl, *parts)

    def has(self, property: str, constant: Term = ZERO) -> Term:
        """A condition that is enough for the property."""
        least, most = self._curvature("Min"), self._curvature("Max")
        if property != "lipschitz":
            return (most <= constant) & (-constant <= least) if property == "smooth" else constant <= least
        if not all(each.shape.is_lipschitz for each in self.ridges):
            return ONE < ZERO
        slopes = (abs(each.weight) * Apply("norm", each.direction) for each in self.ridges)
        return _all(_sum(Apply("norm", self.slope), *slopes) <= constant, *_vanishing(self.bowl))

    def has_level_as_infimum(self) -> Term:
        """A condition that is enough for that."""
        if not all(each.shape.is_well for each in self.ridges):
            return ONE < ZERO
        signs = [self.bowl >= ZERO, *(each.weight >= ZERO for each in self.ridges)]
        return _all(*signs, *_vanishing(self.slope, *(each.offset for each in self.ridges)))


def _vanishing(*terms: Term) -> list[Term]:
    return [Apply("==", each, ZERO) for each in terms if each != ZERO]


def _all(*conditions: Term) -> Term:
    return reduce(Term.__and__, conditions)


def _sum(*parts: Term) -> Term:
    kept = [each for each in parts if each != ZERO]
    return reduce(Term.__add__, kept) if kept else ZERO


def _times(factor: Term, term: Term) -> Term:
    return ZERO if ZERO in (factor, term) else term if factor == ONE else factor * term
