"""Points and the values of sides as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, Self

from ..core.linear import shifted
from ..core.points import Branch, Drawn, Function, Interpolant, Lookup, Map, Point, Region, Rounds, Table, Value
from ..core.terms import Name, Term
from ..syntax.formulas import formula
from ..syntax.latex import latex, number, symbol, value_latex
from ..syntax.witnesses import cells_of, half_space, is_by_rounds, objects_in, rows_of

_NUMBER = re.compile(r"-?\d[\d./]*(e[-+]?\d+)?")


class Indexed(Lookup):
    """Its first `subscripts` arguments are shown as such."""

    subscripts: int

    def __new__(cls, table: Lookup, subscripts: int) -> Self:
        self = super().__new__(cls, *table)
        self.subscripts = subscripts
        return self


def assignments(point: Point) -> Iterator[str]:
    """A formula `name = value` for each name that is not in the table of outcomes."""
    for name, value in point.items():
        if isinstance(value, Drawn):
            yield rf"{symbol(name)} \sim {latex(value.law)}"
        elif isinstance(value, Lookup):
            yield from _entries(name, value)
        elif isinstance(value, Branch):
            yield from (rf"{_indexed(name, time)}\text{{ in cell {cell}}}" for time, cell in cells_of(value))
        elif isinstance(value, Table | Rounds):
            yield from _knowledge(name, value)
        elif isinstance(value, Interpolant) and value.most != "oo":
            yield from _data(symbol(name), value)
        elif first := next(objects_in(value), None):
            arrays: dict[str, Value] = {}
            shown = _objects(symbol(name), value, partial(_named, name, arrays))
            yield f"{symbol(name)}{'' if isinstance(first[1], Region) else '(x)'} = {shown}"
            yield from assignments(arrays)
        else:
            yield f"{symbol(name)} = {value_latex(value)}"


def _entries(name: str, table: Lookup) -> Iterator[str]:
    def at(*arguments: str) -> str:
        count = table.subscripts if isinstance(table, Indexed) else 0
        return _indexed(name, *arguments[:count]) + (f"({', '.join(arguments[count:])})" if arguments[count:] else "")

    for arguments, each in table.entries:
        yield f"{at(*map(value_latex, arguments))} = {value_latex(each)}"
    if not table.entries:
        yield at(r"\cdot") + f" = {value_latex(table.otherwise)}"


def outcomes(point: Point) -> Iterator[tuple[str, list[str]]]:
    """The rows of the table: a probability, and the random names' values."""
    for probability, row in rows_of(point):
        each_round = (
            [f"{_indexed(name, 't')} = {value_latex(each)}" for name, each in row.items()]
            if is_by_rounds(point)
            else []
        )
        shown = [*each_round, r"\text{anew in each round }t"] if each_round else list(assignments(row))
        yield value_latex(probability), shown


def _indexed(name: str, *indices: object) -> str:
    return f"{{{symbol(name)}}}_{{{', '.join(map(str, indices))}}}" if indices else symbol(name)


def _knowledge(name: str, table: Table | Rounds) -> Iterator[str]:
    now = _indexed(name, "t")
    if not table.values:
        yield rf"{now}\text{{ knows the rounds up to }}t"
    elif isinstance(branch := table.values[0], Branch):
        times = [time for each in table.values if isinstance(each, Branch) for time, _ in each.news]
        yield rf"{now}\text{{ has one cell}}" + (rf"\text{{ for }}t < {min(times)}" if times else "")
        for drawn, time in branch.sees:
            yield rf"{now}\text{{ knows }}{symbol(drawn)}\text{{ up to index }}{latex(shifted(Name('t'), -time))}"


def _named(name: str, arrays: dict[str, Value], array: Value) -> Term:
    arrays[own := f"{name}_{len(arrays) + 1}"] = array
    return Name(own)


def _objects(name: str, value: Any, array: Callable[[Value], Term]) -> str:
    """A family is a list, as any other sequence is."""
    if isinstance(value, Region):
        return _region(value, array)
    if not isinstance(value, Function | Interpolant | Map):
        return rf"\left({', '.join(_objects(name, each, array) for each in value)}\right)"
    shown = formula(value, array)
    return ", ".join(_data(name, value)) if shown is None else latex(shown)  # type: ignore[arg-type]


def _data(name: str, function: Interpolant) -> Iterator[str]:
    yield rf"{name}\text{{ has curvature in }}[{value_latex(function.least)}, {value_latex(function.most)}]"
    for x, y, gradient in zip(*(map(value_latex, each) for each in function[:3]), strict=True):
        yield from (f"{name}({x}) = {y}", rf"\nabla {name}({x}) = {gradient}")


def _region(region: Region, array: Callable[[Value], Term]) -> str:
    if region.kind == "box":
        ends = zip(*(map(value_latex, each) for each in region[1:]), strict=True)  # type: ignore[arg-type]
        return r" \times ".join(f"[{low}, {high}]" for low, high in ends)
    if region.kind == "ball":
        return rf"\{{x : \|x - {value_latex(region.first)}\| \le {value_latex(region.second)}\}}"
    return rf"\{{x : {latex(half_space(region, array))}\}}"


def side(shown: str) -> str:
    """A side's value as LaTeX, from the certifier's text, which is exact or starts with ≈, ≤ or ≥."""
    numbers = _NUMBER.sub(lambda each: number(Fraction(-1 if each[0].startswith("-") else 0), each[0]), shown)
    signs = {"≈": r"\approx", "±": r"\pm", "≤": r"\le", "≥": r"\ge", "…": r"\ldots", "[": "(", "]": ")"}
    return numbers.translate(str.maketrans(signs))
