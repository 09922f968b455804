"""Limits as a name tends to infinity, and continuity, as far as a term's form shows them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import product

from ...core.operations import Form, form_of, unfold
from ...core.ops.algebra import pi
from ...core.ops.elementary import REAL_FUNCTIONS
from ...core.ops.logic import Ne
from ...core.terms import ONE, ZERO, Apply, Name, Number, Term
from ...errors import IllFormed
from .context import Context

_AT_INFINITY = {"erf": ONE, "tanh": ONE, "atan": pi / 2}  # each is odd
_CONTINUOUS = ("+", "neg", "*", "Abs", "Max", "Min", "exp", "sqrt", *REAL_FUNCTIONS)


def continuity(term: Term, x: Name) -> Iterator[Term]:
    """Conditions on x under which it is continuous there. A root or a positive power is 0 outside its domain."""
    if x.name not in term.free or term == x:
        return
    if form_of(term) == Form.DERIVED:
        yield from continuity(unfold(term), x)
        return
    match term:
        case Apply("/", (_, divisor)):
            yield from [Ne(divisor, ZERO)] if x.name in divisor.free else []
        case Apply("log", (inside,)):
            yield inside > ZERO
        case Apply("**", (base, exponent)):
            yield base > ZERO if x.name in exponent.free else (exponent > ZERO) | (base > ZERO)
        case Apply(op, parts) if op in _CONTINUOUS and all(each.type.is_number for each in parts):
            pass
        case _:
            raise IllFormed(term)
    for part in term.parts:
        yield from continuity(part, x)


class Infinity:
    """Each method raises IllFormed if it cannot tell. Nothing is assumed about x."""

    def __init__(self, context: Context, x: Name) -> None:
        self._holds, self._x = context.holds, x

    def limit(self, term: Term) -> Term:
        if self._x.name not in term.free:
            return term
        with suppress(IllFormed):
            if all(self._holds(each < ZERO) for each in self._degrees(term)):
                return ZERO
        match term:
            case Apply("+" | "neg" | "*" | "exp", parts):
                return term.with_parts(*map(self.limit, parts))
            case Apply("/", (top, bottom)) if self._x.name not in bottom.free or self._holds(Ne(self.limit(bottom), 0)):
                return self.limit(top) / self.limit(bottom)
            case Apply("log", (inside,)) if self._holds(self.limit(inside) > ZERO):
                return term.with_parts(self.limit(inside))
            case Apply(op, (inside,)) if op in _AT_INFINITY:
                return _AT_INFINITY[op] * self._direction(inside)
        raise IllFormed(term)

    def _direction(self, term: Term) -> int:
        """1 or -1, for one that tends to that infinity as a power of x does."""
        degree, sign = self._order(term)
        if not self._holds(degree > ZERO):
            raise IllFormed(term)
        return sign

    def _order(self, term: Term) -> tuple[Term, int]:
        """The d for which term/x**d has a limit other than 0, and the sign of that limit."""
        match term:
            case _ if self._x.name not in term.free:
                if self._holds(term > ZERO) or self._holds(term < ZERO):
                    return ZERO, 1 if self._holds(term > ZERO) else -1
            case Name():
                return ONE, 1
            case Apply("neg" | "Abs" as op, (inside,)):
                degree, sign = self._order(inside)
                return degree, -sign if op == "neg" else 1
            case Apply("*" | "/" as op, parts):
                (one, sign), (other, own) = map(self._order, parts)
                return one + other if op == "*" else one - other, sign * own
            case Apply("sqrt", (inside,)):
                return self._order(inside ** (ONE / 2))
            case Apply("**", (base, power)) if self._x.name not in power.free:
                degree, sign = self._order(base)
                if sign > 0 or (isinstance(power, Number) and power.value.denominator == 1):
                    return degree * power, 1 if sign > 0 else (-1) ** abs(int(power.value))
            case Apply("+", parts):
                for k, part in enumerate(parts):
                    with suppress(IllFormed):
                        degree, sign = self._order(part)
                        others = (each for other in (*parts[:k], *parts[k + 1 :]) for each in self._degrees(other))
                        if all(self._holds(each < degree) for each in others):
                            return degree, sign
        raise IllFormed(term)

    def _degrees(self, term: Term) -> list[Term]:
        """It is smaller than x**d for each d above them all. With none, that is every d."""
        match term:
            case _ if self._x.name not in term.free:
                return [ZERO]
            case Apply("+" | "neg" | "Abs", parts):
                return [each for part in parts for each in self._degrees(part)]
            case Apply("*", parts):
                return [reduce(Term.__add__, each) for each in product(*map(self._degrees, parts))]
            case Apply("/", (top, bottom)) if self._x.name not in bottom.free:
                return self._degrees(top)
            case Apply("/", (top, Apply("exp", (inside,)))):
                return self._degrees(top * Apply("exp", -inside))
            case Apply("/", (top, bottom)):
                return [each - self._order(bottom)[0] for each in self._degrees(top)]
            case Apply("exp", (inside,)) if self._direction(inside) < 0:
                return []
            case Apply("**", (base, power)) if self._x.name not in base.free:
                is_small = self._holds(abs(base) < ONE) and self._direction(power) > 0
                if is_small or (self._holds(base > ONE) and self._direction(power) < 0):
                    return []
            case Apply("**", (base, Number(power))) if power.denominator == 1 and power > 0:
                return [each * Number(power) for each in self._degrees(base)]
            case Apply("log", (inside,)) if self._order(inside)[1] > 0:
                return [ZERO]
            case Apply("sin" | "cos" | "erf" | "tanh" | "atan"):
                return [ZERO]
        return [self._order(term)[0]]
