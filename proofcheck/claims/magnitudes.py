"""Limits on the numbers and ranges that a formula spells out."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from mpmath import MPContext

from ..core.terms import Apply, Number, Over, Term
from ..errors import BadInput

MAX_EXPONENT = 10**7
MAX_RANGE = 10**12

_ROUGH = MPContext()  # whose exponents, unlike a float's, have no end


def refuse_huge(term: Term) -> None:
    """Its parts have passed already."""
    if isinstance(term, Over):
        refuse_long(term.high - term.low, term)
    elif not term.free:
        _rough(term)


def refuse_long(length: Term, term: Term) -> None:
    if not length.free and (value := _rough(length)) is not None and value > MAX_RANGE:
        hint = "give the length a name such as T, and the claim is about every length"
        raise BadInput("a range or sequence has more than 10^12 terms", hint, term=term)


@lru_cache(maxsize=2**12)
def _rough(term: Term) -> Any:
    """None where it is undefined, or is more than arithmetic."""
    if isinstance(term, Number):
        return _ROUGH.mpf(term.value.numerator) / term.value.denominator
    if not isinstance(term, Apply) or any(each is None for each in map(_rough, term.parts)):
        return None
    operation: list[Any] = [term.op, *map(_rough, term.parts)]
    match operation:
        case "+", *addends:
            return _ROUGH.fsum(addends)
        case "neg", x:
            return -x
        case "*", x, y:
            return x * y
        case "/", x, y if y:
            return x / y
        case "**", x, y if x:
            logarithm, sign = y * _ROUGH.log(abs(x)), 1 if x > 0 or abs(y) > MAX_RANGE else (-1) ** (int(y) % 2)
        case "exp", x:
            logarithm, sign = x, 1
        case "factorial", x if x >= 0:
            logarithm, sign = _ROUGH.loggamma(min(x, MAX_RANGE) + 1), 1
        case _:
            return None
    if abs(logarithm) > MAX_EXPONENT * _ROUGH.ln10:
        problem = f"a number is beyond 10^{MAX_EXPONENT:,} or 10^-{MAX_EXPONENT:,}"
        raise BadInput(problem, "take logarithms, or give it a name and bounds", term=term)
    return sign * _ROUGH.exp(logarithm)
