"""A point as JSON, and as text for a reader."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from ..core.linear import shifted
from ..core.points import (
    REGIONS,
    Branch,
    Drawn,
    Function,
    Interpolant,
    Lookup,
    Map,
    Norm,
    Point,
    Region,
    Rounds,
    Table,
    Value,
    written,
)
from ..core.terms import Apply, Name, Term
from ..core.traverse import rewrite
from .formulas import X, formula, number

_SHOWN_TERMS = 12
_ALWAYS_WRITTEN = Function._fields[:8]

Object = Function | Interpolant | Map | Region


def to_json(point: Point) -> dict[str, Any]:
    return {name: _json(value) for name, value in point.items()}


def _json(value: Value) -> Any:
    if isinstance(value, Drawn):
        return {"drawn": str(value.law), "dimension": value.dimension}
    if isinstance(value, Lookup):
        entries = [{"at": _json(at), "value": _json(each)} for at, each in value.entries]
        return {"entries": entries, "otherwise": _json(value.otherwise)}
    if isinstance(value, Region):
        return {"set": value.kind, **dict(zip(REGIONS[value.kind], map(_json, value[1:]), strict=True))}
    if isinstance(value, Function):
        fields = {name: _json(part) for name, part in value._asdict().items() if name in _ALWAYS_WRITTEN or part}
        return {"formula": _formula(value), **fields}
    if isinstance(value, Table | Rounds | Branch | Norm | Interpolant | Map):
        shown = _formula(value) if isinstance(value, Interpolant | Map) else None
        return ({"formula": shown} if shown else {}) | {name: _json(part) for name, part in value._asdict().items()}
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
    return ", ".join(filter(None, (_assignment(name, value) for name, value in point.items())))


def _assignment(name: str, value: Value) -> str:
    if isinstance(value, Table | Rounds):
        return knowledge(name, value)
    if isinstance(value, Drawn):
        return f"{name} ~ {value.law}" + (f" in dimension {value.dimension}" if value.dimension > 1 else "")
    if isinstance(value, Norm):
        image = "x" if is_identity(value.matrix) else f"{written(value.matrix)} @ x"
        return f"{name}(x) = norm({image}, {value.order})"
    if isinstance(value, Lookup):
        entries = [f"{name}({written(at)[1:-1]}) = {written(each)}" for at, each in value.entries]
        return ", ".join(entries) or f"{name}(...) = {written(value.otherwise)}"
    if isinstance(value, Branch):
        return ", ".join(f"{name}[{time}] is in cell {cell}" for time, cell in cells_of(value))
    if isinstance(value, Interpolant) and value.most != "oo":
        return f"{name} has {_data(name, value)}"
    if first := next(objects_in(value), None):
        return f"{name}{'' if isinstance(first[1], Region) else '(x)'} = {_objects(name, value)}"
    return f"{name} = {_abridged(value)}"


def objects_in(value: Value, place: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Object]]:
    """Each function or set, with its place in a family, counted from 1."""
    if isinstance(value, Object):
        yield place, value
    elif type(value) is tuple:
        for k, each in enumerate(value, 1):
            yield from objects_in(each, (*place, k))


def _objects(name: str, value: Any) -> str:
    """A family is a list, as any other sequence is."""
    if isinstance(value, Region):
        return _region(value)
    if isinstance(value, Function | Interpolant | Map):
        return _formula(value) or f"a function with {_data(name, value)}"  # type: ignore[arg-type]
    shown = [_objects(name, each) for each in value]
    return f"[{', '.join(shown if len(shown) <= _SHOWN_TERMS else [*shown[:4], '...', *shown[-4:]])}]"


def _region(region: Region) -> str:
    if region.kind == "box":
        return " × ".join(f"[{written(a)}, {written(b)}]" for a, b in zip(*region[1:], strict=True))  # type: ignore[arg-type]
    if region.kind == "ball":
        return f"the ball of radius {written(region.second)} around {_shortest(region.first)}"
    return f"{{x: {_text(half_space(region, lambda normal: Name(written(normal))))}}}"


def _data(name: str, function: Interpolant) -> str:
    data = zip(*(map(_shortest, each) for each in function[:3]), strict=True)
    through = ", ".join(f"{name}({x}) = {y} with gradient {g}" for x, y, g in data)
    return f"curvature from {written(function.least)} to {written(function.most)} and {through}"


def half_space(region: Region, array: Callable[[Any], Term]) -> Term:
    """As a condition on x."""
    normal: Any = region.first
    bound: Any = region.second
    if len(normal) == 1 and isinstance(normal[0], Fraction) and isinstance(bound, Fraction):
        return Apply("<=" if normal[0] > 0 else ">=", X, number(bound / normal[0]))
    return Apply("inner", array(normal), X) <= number(bound)


def cells_of(branch: Branch) -> list[tuple[int, str]]:
    """At each time that brings news, a name for the cell: all the labels so far."""
    news = sorted(branch.news, key=lambda each: each[0])
    times = dict.fromkeys(time for time, _ in news)
    return [(now, ".".join(str(label + 1) for time, label in news if time <= now)) for now in times]


def knowledge(name: str, table: Table | Rounds) -> str:
    """What the rows do not show of a filtration. Empty for any other name."""
    if isinstance(table, Rounds):
        return "" if table.values else f"{name}[t] knows the rounds up to t"
    if not isinstance(branch := table.values[0], Branch):
        return ""
    times = [time for each in table.values if isinstance(each, Branch) for time, _ in each.news]
    seen = [f"{name}[t] knows {each} up to index {shifted(Name('t'), -time)}" for each, time in branch.sees]
    if times:
        return ", ".join([f"{name}[t] {'has one cell' if seen else 'is trivial'} for t < {min(times)}", *seen])
    return ", ".join(seen) or f"{name}[t] is trivial"


def is_identity(matrix: Any) -> bool:
    return all(each == (i == j) for i, row in enumerate(matrix) for j, each in enumerate(row))


def rows_of(point: Point) -> Iterator[tuple[Value, Point]]:
    """Each probability, and the random names' values. In a table by rounds, those are the terms of one round."""
    tables = {name: value for name, value in point.items() if isinstance(value, Table | Rounds)}
    for row, chance in enumerate(next(iter(tables.values())).probabilities if tables else ()):
        yield chance, {name: table.values[row] for name, table in tables.items() if table.values}


def is_by_rounds(point: Point) -> bool:
    return any(isinstance(each, Rounds) for each in point.values())


def outcomes(point: Point) -> Iterator[tuple[str, str]]:
    """The rows of the table: a probability, and the random names' values."""
    for chance, row in rows_of(point):
        label = "surely" if chance == 1 else f"with probability {written(chance)}"
        if is_by_rounds(point):
            yield label, fixed_part({f"{name}[t]": each for name, each in row.items()}) + ", anew in each round t"
        elif shown := fixed_part(row):
            yield label, shown


def _formula(value: Function | Interpolant | Map) -> str | None:
    """An array is a name that is spelled as its entries."""
    term = formula(value, lambda array: Name(written(array)))
    return None if term is None else _text(term)


def _text(term: Term) -> str:
    return str(rewrite(term, lambda each: Name(f"|{_text(each.parts[0])}|") if each.op == "Abs" else None))


def _shortest(value: Value) -> str:
    return written(value[0] if isinstance(value, tuple) and len(value) == 1 else value)


def _abridged(value: Any) -> str:
    if isinstance(value, tuple) and len(value) > _SHOWN_TERMS:
        return f"[{', '.join([*map(written, value[:4]), '...', *map(written, value[-4:])])}]"
    return written(value)
