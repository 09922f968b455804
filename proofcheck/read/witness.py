"""A stored witness as a point. It is not trusted until the certifier has checked it."""

from __future__ import annotations

from typing import Any

from ..core.linear import constant
from ..core.points import Drawn, Function, Point, Table, Value
from ..core.statement import Statement
from ..errors import BadInput
from .formula import Parser


def read_witness(stored: object, statement: Statement) -> Point | None:
    try:
        return {name: _value(stored[name]) for name in statement.variables} if isinstance(stored, dict) else None
    except (BadInput, KeyError, TypeError, RecursionError):
        return None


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
