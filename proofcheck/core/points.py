"""Exact values for a statement's free names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from .terms import Term

# An int is the value of an integer name; a Term is a closed form such as sqrt(2).
Scalar = int | Fraction | Term
# A frozenset is a subset, and a str the order of a Norm.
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


class Function(NamedTuple):
    """A member of the `Family`. Each ridge is a weight, a direction and an offset."""

    level: Value
    slope: Value
    bowl: Value
    centre: Value
    square: tuple[Value, ...] = ()
    huber: tuple[Value, ...] = ()
    wave: tuple[Value, ...] = ()
    softplus: tuple[Value, ...] = ()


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
