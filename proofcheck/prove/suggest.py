"""What SymPy suggests. Nothing that it says is believed, and it is given no text."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term

from ..core.terms import Apply, Name, Number, Term, as_term
from ..core.traverse import substitute, subterms
from ..errors import BadInput
from ..meter import MILLISECOND, Meter

_LARGEST = 14  # subterms; Gosper's algorithm cannot be interrupted
_OPERATORS = {"+": sympy.Add, "*": sympy.Mul, "**": sympy.Pow, "/": lambda x, y: x / y, "neg": lambda x: -x}


def _to_sympy(term: Term, symbols: dict[Term, Any]) -> Any:
    """Anything but arithmetic becomes a symbol."""
    match term:
        case Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Apply("sqrt", (x,)):
            return sympy.sqrt(_to_sympy(x, symbols))
        case Apply(op, parts) if op in _OPERATORS and not (
            op == "**" and isinstance(parts[1], Number) and abs(parts[1].value) > 99
        ):
            return _OPERATORS[op](*(_to_sympy(part, symbols) for part in parts))
    return symbols.setdefault(term, sympy.Symbol(f"s{len(symbols)}"))


def _from_sympy(expression: Any, symbols: dict[Term, Any]) -> Term:
    return substitute(as_term(expression), {symbol.name: original for original, symbol in symbols.items()})


def power_of(term: Term, k: Name) -> Fraction | None:
    """The p for which the term is k**p."""
    base, power = _to_sympy(term, {k: (x := sympy.Symbol("k", positive=True))}).as_base_exp()
    return Fraction(power.p, power.q) if base == x and power.is_Rational else None


def antidifference(term: Term, k: Name, meter: Meter) -> Term | None:
    """A G for which G(k) - G(k - 1) seems to be the term."""
    symbols: dict[Term, Any] = {}
    index, summand = _to_sympy(k, symbols), _to_sympy(term, symbols)
    if len(list(subterms(term))) > _LARGEST or any(k.name in each.free for each in symbols if each != k):
        return None
    meter.spend(60 * MILLISECOND)
    try:
        ratio = gosper_term(summand, index)
        return None if ratio is None else _from_sympy(sympy.factor((ratio + 1) * summand), symbols)
    except (BadInput, sympy.PolynomialError, NotImplementedError):
        return None
