"""A stored witness as a point. It is not trusted until the certifier has checked it."""

from __future__ import annotations

from typing import Any

from ..core.definitions import Variable
from ..core.linear import constant
from ..core.points import Drawn, Function, Norm, Point, Table, Value
from ..core.statement import Statement
from ..core.types import Type
from ..errors import BadInput
from .formula import Parser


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
        if "drawn" in stored:
            return Drawn(Parser(stored["drawn"]).term(), stored["dimension"])
        form = Function if "formula" in stored else Table
        return form._make(_value(stored[name]) for name in form._fields)
    if isinstance(stored, list):
        return tuple(map(_value, stored))
    if isinstance(stored, int):
        return stored
    term = Parser(stored).term()
    number = constant(term)
    return term if number is None else number
