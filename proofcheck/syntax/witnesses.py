"""A point as JSON, and as text for a reader."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ..core.family import Family
from ..core.points import Drawn, Function, Lookup, Norm, Point, Table, Value, written
from ..core.terms import ONE, ZERO, Name, Term

_SHOWN_TERMS = 12


def to_json(point: Point) -> dict[str, Any]:
    return {name: _json(value) for name, value in point.items()}


def _json(value: Value) -> Any:
    if isinstance(value, Drawn):
        return {"drawn": str(value.law), "dimension": value.dimension}
    if isinstance(value, Lookup):
        entries = [{"at": _json(at), "value": _json(each)} for at, each in value.entries]
        return {"entries": entries, "otherwise": _json(value.otherwise)}
    if isinstance(value, Table | Function | Norm):
        formula = {"formula": _formula(value)} if isinstance(value, Function) else {}
        return formula | {name: _json(part) for name, part in value._asdict().items()}
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return [_json(part) for part in value]
    return value if isinstance(value, int) else written(value)


def described(point: Point) -> str:
    """For a reader. A long sequence is cut to its ends."""
    return "; ".join(filter(None, [fixed_part(point), *(": ".join(each) for each in outcomes(point))]))


def fixed_part(point: Point) -> str:
    """All but the table of outcomes."""

    def one(name: str, value: Value) -> str:
        if isinstance(value, Drawn):
            return f"{name} ~ {value.law}" + (f" in dimension {value.dimension}" if value.dimension > 1 else "")
        if isinstance(value, Norm):
            image = "x" if is_identity(value.matrix) else f"{written(value.matrix)} @ x"
            return f"{name}(x) = norm({image}, {value.order})"
        if isinstance(value, Lookup):
            entries = [f"{name}({written(at)[1:-1]}) = {written(each)}" for at, each in value.entries]
            return ", ".join(entries) or f"{name}(...) = {written(value.otherwise)}"
        return f"{name}(x) = {_formula(value)}" if isinstance(value, Function) else f"{name} = {_abridged(value)}"

    return ", ".join(one(name, value) for name, value in point.items() if not isinstance(value, Table))


def is_identity(matrix: Any) -> bool:
    return all(each == (i == j) for i, row in enumerate(matrix) for j, each in enumerate(row))


def outcomes(point: Point) -> Iterator[tuple[str, str]]:
    """The rows of the table: a probability, and the random names' values."""
    tables = {name: value for name, value in point.items() if isinstance(value, Table)}
    for row, chance in enumerate(next(iter(tables.values())).probabilities if tables else ()):
        label = "surely" if chance == 1 else f"with probability {written(chance)}"
        yield label, fixed_part({name: table.values[row] for name, table in tables.items()})


def _formula(function: Function) -> str:
    def term(value: Any) -> Term:
        """A vector is a name that is spelled as its coordinates."""
        if isinstance(value, tuple):
            return Name(written(value)) if any(each != 0 for each in value) else ZERO
        return value if isinstance(value, Term) else ZERO if value == 0 else ONE if value == 1 else _spelled(value)

    return str(Family.of(function, term).value(Name("x")))


def _spelled(number: int | Fraction) -> Term:
    text = written(number)
    return Name(text if text.replace(".", "").isdigit() else f"({text})")


def _abridged(value: Any) -> str:
    if isinstance(value, tuple) and len(value) > _SHOWN_TERMS:
        return f"[{', '.join([*map(written, value[:4]), '...', *map(written, value[-4:])])}]"
    return written(value)
