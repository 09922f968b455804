"""Points and the values of sides as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from ..core.family import Family
from ..core.ops.internal import vector_of
from ..core.points import Drawn, Function, Lookup, Point, Table, Value, scalars
from ..core.terms import ZERO, Name, Term, as_term
from ..syntax.latex import latex, number, symbol, value_latex

_NUMBER = re.compile(r"-?\d[\d./]*(e[-+]?\d+)?")


def assignments(point: Point) -> Iterator[str]:
    """A formula `name = value` for each name that is not in the table of outcomes."""
    for name, value in point.items():
        if isinstance(value, Drawn):
            yield rf"{symbol(name)} \sim {latex(value.law)}"
        elif isinstance(value, Function):
            yield from _function(name, value)
        elif isinstance(value, Lookup):
            for at, each in value.entries:
                yield f"{symbol(name)}({', '.join(map(value_latex, at))}) = {value_latex(each)}"
        elif not isinstance(value, Table):
            yield f"{symbol(name)} = {value_latex(value)}"


def outcomes(point: Point) -> Iterator[tuple[str, list[str]]]:
    """The rows of the table: a probability, and the random names' values."""
    tables = {name: value for name, value in point.items() if isinstance(value, Table)}
    for row, probability in enumerate(next(iter(tables.values())).probabilities if tables else ()):
        yield value_latex(probability), list(assignments({name: each.values[row] for name, each in tables.items()}))


def _function(name: str, function: Function) -> list[str]:
    vectors: dict[str, Value] = {}

    def term(value: Value) -> Term:
        if all(each == 0 for each in scalars(value)):
            return ZERO
        if isinstance(value, tuple) and len(value) > 1:
            vectors[own := f"{name}_{len(vectors) + 1}"] = value
            return Name(own)
        (scalar,) = scalars(value)
        number = as_term(scalar)
        return vector_of(number) if isinstance(value, tuple) else number

    formula = latex(Family.of(function, term).value(Name("x")))
    return [f"{symbol(name)}(x) = {formula}", *assignments(vectors)]


def side(shown: str) -> str:
    """A side's value as LaTeX, from the certifier's text, which is exact or starts with ≈."""
    numbers = _NUMBER.sub(lambda each: number(Fraction(-1 if each[0].startswith("-") else 0), each[0]), shown)
    return numbers.replace("≈", r"\approx").replace("±", r"\pm").replace("[", "(").replace("]", ")")
