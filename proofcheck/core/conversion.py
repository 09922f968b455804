"""Floats and a user's own SymPy expressions as terms."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from ..errors import BadInput
from .terms import ONE, SIGNATURES, Apply, Declared, Number, Over, Term, as_term
from .types import Type

_TYPED_DIGITS = 13


def _typed_decimal(given: Any) -> Term:
    decimal = Decimal(repr(value := float(given)))
    if not decimal.is_finite() or len(decimal.normalize().as_tuple().digits) > _TYPED_DIGITS:
        raise BadInput(
            f"the float {value!r} is not a short decimal, so its exact value is unclear",
            "write a quotient as Fraction(1, 3), and a long decimal as Fraction('0.36787944117144233')",
        )
    return Number(Fraction(decimal))


def _from_sympy(value: Any) -> Term:
    """A user's own SymPy, taken as it stands after whatever SymPy has already simplified."""
    head = type(value).__name__
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return as_term(bool(value))
    if isinstance(value, sympy.Symbol):
        return _from_symbol(value)
    if value is sympy.pi:
        return Apply("pi")
    if value is sympy.E:
        return Apply("exp", ONE)
    if isinstance(value, sympy.Sum | sympy.Product):
        term = as_term(value.function)
        for index, low, high in value.limits:
            term = Over(head, index.name, term, low, high)
        return term
    if head == "Add":
        return Apply("+", *value.args)
    if head == "Mul":
        first, rest = value.as_two_terms()
        return Apply("*", first, rest)
    op = {"Pow": "**", "And": "and", "Or": "or", "Not": "not"}.get(head) or getattr(value, "rel_op", head)
    if op in SIGNATURES and not isinstance(value, sympy.core.function.AppliedUndef):
        return Apply(op, *value.args)
    raise BadInput(f"SymPy's {head} is not part of the language", "build it from proofcheck's own functions")


def _from_symbol(symbol: Any) -> Term:
    if isinstance(symbol, sympy.Dummy):
        raise BadInput(f"the Dummy {symbol} has no name of its own", "use a Symbol, or reals() and integers()")
    for flags, type in (({}, Type.REAL), ({"real": True}, Type.REAL), ({"integer": True}, Type.INT)):
        if symbol == sympy.Symbol(symbol.name, **flags):
            return Declared(symbol.name, type)
    raise BadInput(
        f"the symbol {symbol} carries assumptions, which SymPy uses to rewrite formulas",
        "make it with reals() or integers(), and state the assumptions as hypotheses",
    )


as_term.register(float, _typed_decimal)
as_term.register(sympy.Float, _typed_decimal)
as_term.register(sympy.Rational, Number)
as_term.register(sympy.Basic, _from_sympy)
