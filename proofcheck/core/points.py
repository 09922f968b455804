"""Exact values for a statement's free names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from .terms import Term

# An int is the value of an integer name; a Term is a closed form such as sqrt(2).
Scalar = int | Fraction | Term
# A frozenset is a subset, and a str a word such as the order of a Norm.
Value = Scalar | tuple["Value", ...] | frozenset[int] | str
Point = Mapping[str, Value]


class Table(NamedTuple):
    """A random name's value at each outcome. The tables of one point share their outcomes."""

    probabilities: tuple[Value, ...]
    values: tuple[Value, ...]


class Drawn(NamedTuple):
    """A name whose law a hypothesis gives. The law is repeated here only for the reader."""

    law: Term
    dimension: int


class Branch(NamedTuple):
    """A filtration's value at one outcome. Two outcomes share a cell at t if they have had the same news by then.

    So the cells are nested, whatever the news. Each piece of news is a time and a label. Each pair in `sees` is a drawn
    name and a time: the name is known from then on, or, if it is a sequence, its term k from k steps later.
    """

    news: tuple[tuple[int, int], ...]
    sees: tuple[tuple[str, int], ...] = ()


class Rounds(NamedTuple):
    """A table in short. In each round one case comes up, independently, and gives each sequence its term of that round.

    A filtration has no values: it learns the case of round t at time t.
    """

    probabilities: tuple[Fraction, ...]
    values: tuple[Value, ...]
    rounds: int

    def table(self) -> Table:
        paths = list(product(range(len(self.probabilities)), repeat=self.rounds))
        values = (
            tuple(self.values[case] for case in path) if self.values else Branch(tuple(enumerate(path, 1)))
            for path in paths
        )
        chances = [Fraction(1)]
        for _ in range(self.rounds):
            chances = [before * each for before in chances for each in self.probabilities]
        return Table(tuple(chances), tuple(values))


class Function(NamedTuple):
    """A member of the `Family`. Each ridge is a weight, a direction and an offset.

    For a function of one real, the slope, the centre and the directions are reals.
    """

    level: Value
    slope: Value
    bowl: Value
    centre: Value
    square: tuple[Value, ...] = ()
    huber: tuple[Value, ...] = ()
    wave: tuple[Value, ...] = ()
    softplus: tuple[Value, ...] = ()
    kink: tuple[Value, ...] = ()
    cube: tuple[Value, ...] = ()
    jump: tuple[Value, ...] = ()


class Interpolant(NamedTuple):
    """A function with these values and gradients at these points, whose curvature is between `least` and `most`.

    If `most` is "oo", it is the largest of the paraboloids of curvature `least` that the data give.
    """

    points: tuple[Value, ...]
    values: tuple[Value, ...]
    gradients: tuple[Value, ...]
    least: Value
    most: Value


class Map(NamedTuple):
    """offset + matrix @ x, plus image*clamp(inner(direction, x) + shift) for each such triple in `bends`.

    The clamp is to [-1, 1].
    """

    offset: Value
    matrix: Value
    bends: tuple[Value, ...] = ()


class Region(NamedTuple):
    """A convex set. `REGIONS` says what the two values are for each kind."""

    kind: str
    first: Value
    second: Value


# A box has two corners. A half-space holds the x with inner(normal, x) <= bound.
REGIONS = {"ball": ("centre", "radius"), "box": ("low", "high"), "half-space": ("normal", "bound")}


class Lookup(NamedTuple):
    """An unknown function: its values at some arguments, and its one value at all others."""

    entries: tuple[tuple[tuple[Value, ...], Value], ...]
    otherwise: Value


class Norm(NamedTuple):
    """The norm of v is that of matrix @ v, of this order. The matrix is invertible."""

    order: str
    matrix: Value


ORDERS = ("1", "2", "oo")


def scalars(value: Value) -> Iterator[Scalar]:
    if isinstance(value, tuple):
        for part in value:
            yield from scalars(part)
    elif not isinstance(value, frozenset | str):
        yield value


def written(value: Value) -> str:
    """A small fraction where there is one, otherwise a decimal if that is exact and shorter."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, frozenset):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    if isinstance(value, Fraction) and max(value.denominator, abs(value.numerator) // 1000) > 1000:
        decimal = (Decimal(value.numerator) / Decimal(value.denominator)).normalize()
        if Fraction(decimal) == value:
            return min(str(value), str(decimal).lower().replace("+", ""), key=len)
    return str(value)
