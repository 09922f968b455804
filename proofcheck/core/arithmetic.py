"""What a primitive's `value` may use. The certifier's balls and intervals provide it, and so do the kernels' floats."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Protocol


@dataclass(frozen=True, eq=False, kw_only=True)
class RealFunction:
    """A smooth function of all reals, as each arithmetic needs it."""

    at_zero: int
    ball: Callable[[Any], Any]  # on Arb's balls
    floats: Callable[[float], float]  # within a few units in the last place
    kernel: Callable[[Any, Any], Any]  # takes the C library, as library("sin", x), and a value of the loop program
    shape: Literal["rising", "even", "wave"]  # an even one rises from 0; a wave's size and slope are at most 1
    is_exponential: bool = False  # its size is at most exp(Abs(x))


class Arithmetic(Protocol):
    """Each method refuses, in its own way, an operand outside its domain."""

    def number(self, value: Fraction, /) -> Any: ...
    def pi(self) -> Any: ...
    def add(self, x: Any, y: Any, /) -> Any: ...
    def neg(self, x: Any, /) -> Any: ...
    def mul(self, x: Any, y: Any, /) -> Any: ...
    def div(self, x: Any, y: Any, /) -> Any: ...
    def power(self, x: Any, y: Any, /) -> Any: ...
    def sqrt(self, x: Any, /) -> Any: ...
    def exp(self, x: Any, /) -> Any: ...
    def log(self, x: Any, /) -> Any: ...
    def absolute(self, x: Any, /) -> Any: ...
    def maximum(self, x: Any, y: Any, /) -> Any: ...
    def minimum(self, x: Any, y: Any, /) -> Any: ...
    def floor(self, x: Any, /) -> Any: ...
    def factorial(self, x: Any, /) -> Any: ...
    def function(self, function: RealFunction, x: Any, /) -> Any: ...


def coordinates(x: Any) -> tuple[Any, ...]:
    """A vector's value is a tuple, and a matrix's a tuple of rows. A number has itself as its one coordinate."""
    if not isinstance(x, tuple):
        return (x,)
    return tuple(each for row in x for each in row) if isinstance(x[0], tuple) else x


def each_of(op: Callable[[Any], Any], x: Any) -> Any:
    return tuple(each_of(op, each) for each in x) if isinstance(x, tuple) else op(x)


def paired(op: Callable[[Any, Any], Any], x: Any, y: Any) -> Any:
    """Coordinate by coordinate. A number stands for each coordinate: it is a factor, or the zero vector."""
    if not isinstance(x, tuple):
        return tuple(paired(op, x, each) for each in y) if isinstance(y, tuple) else op(x, y)
    if isinstance(y, tuple):
        return tuple(paired(op, one, other) for one, other in zip(x, y, strict=True))
    return tuple(paired(op, each, y) for each in x)
