"""Which moments of a random name exist, because the statement is defined or bounds it."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.signatures import QUANTIFIERS
from ...core.terms import Apply, Item, Name, Number, Over, Term
from ...core.traverse import linear_form, operands, subterms

if TYPE_CHECKING:
    from .context import Context
    from .theory import Theory

_EVERY_ORDER = sys.float_info.max
_BOUNDED = ("sin", "cos", "tanh", "atan")

Evidence = tuple[str, float, tuple[Term, ...]]  # a name, an order, and the conditions under which it is evidence


def order(context: Context, name: str) -> float:
    """A p for which the name, or some term of it, has a finite pth moment."""
    usable = (p for each, p, needs in context.theory.moments if each == name and all(map(context.holds, needs)))
    return max(usable, default=0.0)


def growth(term: Term, x: Term) -> float:
    """A p for which the size of this function of x is at most a multiple of (1 + the size of x)**p."""
    if term == x or x not in set(subterms(term)):
        return float(term == x)
    match term:
        case Apply(op) if op in _BOUNDED:
            return 0.0
        case Apply("if", (_, *parts)) | Apply("+" | "neg" | "Abs" | "norm" | "Max" | "Min", parts):
            return max(growth(each, x) for each in parts)
        case Apply("*" | "inner", parts):
            return sum(growth(each, x) for each in parts)
        case Apply("sqrt", (base,)):
            return growth(base, x) / 2
        case Apply("**", (base, Number(power))) if power > 0 and power.denominator in (1, 2, 4):  # exact in floats
            return growth(base, x) * float(power)
    return math.inf


def evidence(theory: Theory, term: Term, is_true: bool, needs: tuple[Term, ...] = ()) -> Iterator[Evidence]:
    """From the parts of a term that are sure to be evaluated."""
    match term:
        case Apply("and", parts) if is_true:
            for part in parts:
                yield from evidence(theory, part, True, needs)
        case Apply("and" | "or" | "if", (first, *_)):
            yield from evidence(theory, first, False, needs)
        case Over(op, body, _, low, high):
            is_plain = not any(name[0] == "#" for name in low.free | high.free)
            if is_plain and (op not in QUANTIFIERS or (op == "ForAll" and is_true)):
                yield from evidence(theory, body, op == "ForAll", (*needs, low <= high))
        case _:
            for part in operands(term):
                yield from evidence(theory, part, False, needs)
            found = _sized(theory, term.parts[0], 1.0) if getattr(term, "op", "") == "E" else None
            if is_true and isinstance(term, Apply) and term.op in ("<", "<=", ">", ">="):
                small, large = term.parts if "<" in term.op else term.parts[::-1]
                if getattr(small, "op", "") in ("norm", "Abs") and not theory.is_random(large):
                    found = _sized(theory, small, _EVERY_ORDER)
            yield from [(*found, needs)] if found else []


def _sized(theory: Theory, term: Term, p: float) -> tuple[str, float] | None:
    """If the term has a finite pth moment, a name and the order of one that it has too."""
    random = [each for each in linear_form(term) if theory.is_random(each)]
    match random:
        case [Name(name) | Item(name)]:
            return name, min(p, _EVERY_ORDER)
        case [Apply("norm" | "Abs", (inside,))]:
            return _sized(theory, inside, p)
        case [Apply("inner", (u, v))] if u == v:
            return _sized(theory, u, 2 * p)
        case [Apply("**", (base, Number(power)))] if power > 0 and power.denominator in (1, 2, 4):
            return _sized(theory, base, p * float(power))
    return None
