"""A stored witness as a point. It is not trusted until the certifier has checked it."""

from __future__ import annotations

from typing import Any

from ..core.definitions import Variable
from ..core.linear import constant
from ..core.points import (
    REGIONS,
    Branch,
    Drawn,
    Function,
    Interpolant,
    Map,
    Norm,
    Point,
    Region,
    Rounds,
    Table,
    Value,
)
from ..core.statement import Statement
from ..core.types import Type
from ..errors import BadInput
from .formula import Parser

# Each form, by a key that the earlier ones lack.
_FORMS: dict[str, Any] = {
    "rounds": Rounds,
    "probabilities": Table,
    "points": Interpolant,
    "matrix": Map,
    "level": Function,
}


def read_witness(stored: object, statement: Statement) -> Point | None:
    try:
        return (
            {name: _of(each, stored[name]) for name, each in statement.variables.items()}
            if isinstance(stored, dict)
            else None
        )
    except (BadInput, KeyError, TypeError, RecursionError):
        return None


def _of(variable: Variable, stored: Any) -> Value:
    if variable.type is Type.NORM:
        return Norm(stored["order"], _value(stored["matrix"]))
    return frozenset(stored) if variable.type is Type.SUBSET else _value(stored)


def _value(stored: Any) -> Value:
    if isinstance(stored, dict):
        return _object(stored)
    if isinstance(stored, list):
        return tuple(map(_value, stored))
    if isinstance(stored, int):
        return stored
    term = Parser(stored).term()
    number = constant(term)
    return term if number is None else number


def _object(stored: dict[str, Any]) -> Value:
    if "drawn" in stored:
        return Drawn(Parser(stored["drawn"]).term(), stored["dimension"])
    if "set" in stored:
        return Region(stored["set"], *(_value(stored[name]) for name in REGIONS[stored["set"]]))
    if "news" in stored:
        return Branch(*(tuple(map(tuple, stored[name])) for name in Branch._fields))
    form = _FORMS[next((key for key in _FORMS if key in stored), "")]
    fields = {name: stored[name] for name in form._fields if name in stored}
    value: Value = form(
        **{name: "oo" if (name, each) == ("most", "oo") else _value(each) for name, each in fields.items()}
    )
    return value
