"""Which moments of a random name exist, because the statement is defined or bounds it."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator

from ...core.linear import linear_form
from ...core.operations import size_bound
from ...core.ops.binders import QUANTIFIERS
from ...core.terms import Apply, Item, Name, Number, Over, Term, is_internal
from ...core.traverse import operands, subterms

_EVERY_ORDER = sys.float_info.max

IsRandom = Callable[[Term], bool]
Evidence = tuple[str, float, tuple[Term, ...]]  # a name, an order, and the conditions under which it is evidence


def order(moments: Iterable[Evidence], name: str, holds: Callable[[Term], bool]) -> float:
    """A p for which the name, or some term of it, has a finite pth moment."""
    usable = (p for each, p, needs in moments if each == name and all(map(holds, needs)))
    return max(usable, default=0.0)


def growth(term: Term, x: Term) -> float:
    """A p for which the size of this function of x is at most a multiple of (1 + the size of x)**p."""
    if term == x or x not in set(subterms(term)):
        return float(term == x)
    match term:
        case Apply() if (bound := size_bound(term)) is not None and not bound.free:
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


def evidence(term: Term, is_true: bool, is_random: IsRandom, needs: tuple[Term, ...] = ()) -> Iterator[Evidence]:
    """From the parts of a term that are sure to be evaluated."""
    match term:
        case Apply("and", parts) if is_true:
            for part in parts:
                yield from evidence(part, True, is_random, needs)
        case Apply("and" | "or" | "if", (first, *_)):
            yield from evidence(first, False, is_random, needs)
        case Apply("known" | "independent_of" | "generated"):
            return
        case Over(op, body, _, low, high):
            is_plain = not any(map(is_internal, low.free | high.free))
            if is_plain and (op not in QUANTIFIERS or (op == "ForAll" and is_true)):
                yield from evidence(body, op == "ForAll", is_random, (*needs, low <= high))
        case _:
            for part in operands(term):
                yield from evidence(part, False, is_random, needs)
            if found := _own(term, is_true, is_random):
                yield (*found, needs)


def _own(term: Term, is_true: bool, is_random: IsRandom) -> tuple[str, float] | None:
    """From a mean that exists, or a bound on a size."""
    if is_true and term.op in ("<", "<=", ">", ">="):
        small, large = term.parts if "<" in term.op else term.parts[::-1]
        if small.op in ("norm", "Abs") and not is_random(large):
            return _sized(is_random, small, _EVERY_ORDER)
    return _sized(is_random, term.parts[0], 1.0) if term.op in ("E", "E_given") else None


def _sized(is_random: IsRandom, term: Term, p: float) -> tuple[str, float] | None:
    """If the term has a finite pth moment, a name and the order of one that it has too."""
    random = [each for each in linear_form(term) if is_random(each)]
    match random:
        case [Name(name) | Item(name)]:
            return name, min(p, _EVERY_ORDER)
        case [Apply("norm" | "Abs", (inside,))]:
            return _sized(is_random, inside, p)
        case [Apply("inner", (u, v))] if u == v:
            return _sized(is_random, u, 2 * p)
        case [Apply("**", (base, Number(power)))] if power > 0 and power.denominator in (1, 2, 4):
            return _sized(is_random, base, p * float(power))
    return None
