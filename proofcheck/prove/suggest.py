"""What SymPy suggests. Nothing that it says is believed, and it is given no text."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term

from ..core.terms import ONE, Apply, Name, Number, Term, as_term
from ..core.traverse import substitute, subterms
from ..errors import BadInput
from ..meter import MILLISECOND, Meter

_LARGEST = 14  # subterms; Gosper's algorithm cannot be interrupted
_MOST_CALLS = 3_000_000  # and returns
_FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos", "sinh", "cosh", "tanh", "atan", "erf")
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


def _with_functions(term: Term, symbols: dict[Term, Any]) -> Any:
    """Each name is taken to be positive, which lets SymPy simplify more. What is not elementary becomes a symbol."""
    if term.op in _FUNCTIONS or term.op in _OPERATORS:
        parts = [_with_functions(each, symbols) for each in term.parts]
        is_huge = term.op == "**" and parts[1].is_number and abs(parts[1]) > 99
        if not is_huge:
            return (_OPERATORS.get(term.op) or getattr(sympy, term.op))(*parts)
    if isinstance(term, Number) or term.op == "pi":
        return sympy.pi if term.op else _to_sympy(term, symbols)
    return symbols.setdefault(term, sympy.Symbol(f"s{len(symbols)}", positive=True))


def _back(expression: Any, symbols: dict[Term, Any]) -> Term:
    return _from_sympy(expression.xreplace({each: sympy.Symbol(each.name) for each in symbols.values()}), symbols)


def _proposed(term: Term, x: Name, meter: Meter, ask: Callable[[Any, Any], list[Any]], is_positive: bool) -> list[Term]:
    symbols: dict[Term, Any] = {x: sympy.Symbol("x", positive=True) if is_positive else sympy.Symbol("x", real=True)}
    expression = _with_functions(term, symbols)
    if len(list(subterms(term))) > 2 * _LARGEST or any(x.name in each.free for each in symbols if each != x):
        return []
    meter.spend(120 * MILLISECOND)
    answers, found = [], []
    with suppress(NotImplementedError, sympy.PolynomialError, TypeError, ValueError, _TooLong), _cut_short(meter):
        answers = ask(expression, symbols[x])
    for each in answers:
        with suppress(BadInput):
            found.append(_back(each, symbols))
    return found


class _TooLong(BaseException):
    """Not an Exception, which SymPy might catch."""


@contextmanager
def _cut_short(meter: Meter) -> Iterator[None]:
    """SymPy has no limit of its own, and can take hours over 1/(1 + x**2.002). So its calls are counted."""
    calls, before = count(), sys.getprofile()

    def counted(*_: object) -> None:
        if next(calls) > _MOST_CALLS:
            meter.spent += 500 * MILLISECOND
            raise _TooLong

    sys.setprofile(counted)
    try:
        yield
    finally:
        sys.setprofile(before)


def antiderivatives(term: Term, x: Name, meter: Meter) -> list[Term]:
    return _proposed(term, x, meter, lambda e, own: [sympy.integrate(e, own, conds="none", meijerg=False)], False)


def stationary_points(term: Term, x: Name, meter: Meter) -> list[Term]:
    def ask(expression: Any, own: Any) -> list[Any]:
        return list(sympy.solve(sympy.powsimp(expression.diff(own)), own, check=False, simplify=False))

    return _proposed(term, x, meter, ask, True)


def as_monomial(term: Term) -> Term | None:
    """Simplified and without its number, if it has no sum."""
    symbols: dict[Term, Any] = {}
    expression = _with_functions(term, symbols).as_coeff_Mul()[1]
    if expression.is_Add:
        return None
    sides = []
    for side in sympy.fraction(expression):
        factors = (each.as_base_exp() for each in sympy.Mul.make_args(side) if not each.is_number)
        own = [(_back(base, symbols), _back(power, symbols)) for base, power in factors]
        powers = [x if p == ONE else Apply("sqrt", x) if p == Number(Fraction(1, 2)) else x**p for x, p in own]
        sides.append(reduce(Term.__mul__, powers) if powers else ONE)
    return sides[0] if sides[1] == ONE else sides[0] / sides[1]
