"""Whether two relations differ only in how their sums and products are bracketed and ordered."""

from __future__ import annotations

import sympy

from ...core.terms import Name, Number, Term

_HIGHEST_POWER = 16  # SymPy works out the power of a base's coefficient


def says_the_same(first: Term, second: Term) -> bool:
    return first.op == second.op and list(map(_form, first.parts)) == list(map(_form, second.parts))


def _form(term: Term) -> sympy.Expr:
    """SymPy's own ordering of sums and products. All other operations are unknown functions to it."""
    if isinstance(term, Number):
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if isinstance(term, Name):
        return sympy.Symbol(term.name)
    parts = [_form(each) for each in term.parts]
    match term.op:
        case "+":
            return sympy.Add(*parts)
        case "neg":
            return -parts[0]
        case "*":
            return sympy.Mul(*parts)
        case "/":
            return parts[0] / parts[1]
        case "**" if parts[0].free_symbols and not (parts[1].is_Rational and abs(parts[1]) > _HIGHEST_POWER):
            return parts[0] ** parts[1]
    return sympy.Function(f"{type(term).__name__} {term.op}")(*parts)
