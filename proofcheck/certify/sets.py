"""Balls, boxes and half-spaces."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import Any

from ..core.arithmetic import paired
from ..core.ops.norms import inner_product, length
from .numbers import ZERO, Real, Reals, Undefined


@dataclass(frozen=True)
class KnownSet:
    """The values of a `Region`."""

    kind: str
    first: Any
    second: Any

    @property
    def vectors(self) -> list[Any]:
        return [each for each in (self.first, self.second) if isinstance(each, tuple)]

    def checked(self, reals: Reals) -> KnownSet:
        """Raises Undefined if it is empty, or if it is a half-space with no normal."""
        if self.kind == "half-space":
            is_proper = reals.related("!=", self.first, ZERO)
        else:
            pairs = zip(self.first, self.second, strict=True) if self.kind == "box" else [(ZERO, self.second)]
            is_proper = all(reals.related("<=", low, high) for low, high in pairs)
        if not is_proper:
            raise Undefined("no set")
        return self

    def excess(self, reals: Reals, x: Any) -> list[Real]:
        """Numbers of which one is positive just if x is outside."""
        if self.kind == "box":
            return [*paired(reals.sub, self.first, x), *paired(reals.sub, x, self.second)]
        if self.kind == "half-space":
            return [reals.sub(inner_product(reals, self.first, x), self.second)]
        away = paired(reals.sub, x, self.first)
        return [reals.sub(inner_product(reals, away, away), reals.mul(self.second, self.second))]

    def projection(self, reals: Reals, x: Any) -> Any:
        if self.kind == "box":
            return paired(reals.maximum, self.first, paired(reals.minimum, self.second, x))
        if self.kind == "half-space":
            beyond = reduce(reals.maximum, self.excess(reals, x), ZERO)
            share = reals.div(beyond, inner_product(reals, self.first, self.first))
            return paired(reals.sub, x, paired(reals.mul, share, self.first))
        if not reals.sign(self.second):
            return self.first
        away = paired(reals.sub, x, self.first)
        share = reals.div(self.second, reals.maximum(self.second, length(reals, away)))
        return paired(reals.add, self.first, paired(reals.mul, share, away))

    def diameter(self, reals: Reals) -> Any:
        if self.kind == "half-space":
            raise Undefined("the diameter of an unbounded set")
        is_box = self.kind == "box"
        return length(reals, paired(reals.sub, self.second, self.first)) if is_box else reals.add(*[self.second] * 2)
