"""The value of an integral, a series, a supremum, a derivative or Gamma at a point."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from flint import arb, ctx, fmpq

from ..core.operations import unfold
from ..core.ops.orders import ORDERS
from ..core.statement import Statement
from ..core.terms import Bind, Call, Name, Term
from ..core.traverse import unused_name
from ..core.types import FunctionType, Type
from .integrals import integral, series
from .numbers import ONE, ZERO, Ball, Real, Reals, Undecided, Undefined, enclose
from .real_function import RealFunction, Value
from .suprema import supremum

_MOST_BITS = 256  # the tolerances are fixed, so more precision would tell no more


class Calculus:
    def __init__(self, statement: Statement, reals: Reals, value: Value, spend: Callable[[int], None]) -> None:
        self._statement, self._reals, self._value, self._spend = statement, reals, value, spend

    def value(self, term: Term, scope: Mapping[str, Any]) -> Real:
        head, *ends = term.parts
        if term.op in ORDERS:
            raise Undecided  # it has no value at one point
        if term.op == "Gamma":
            return self._gamma(self._number(head, scope))
        if term.op == "deriv" and (isinstance(head, Bind) or getattr(head, "name", "") in self._statement.definitions):
            return self._slope(head, self._number(ends[0], scope), scope if isinstance(head, Bind) else {})
        if not isinstance(head, Bind) or ctx.prec > _MOST_BITS:
            raise Undecided
        if term.op == "Inf":
            return self._number(unfold(term), scope)
        function = RealFunction(head, self._value, scope, self._statement.definitions)
        low, high = (None if each.type is Type.INFINITY else self._number(each, scope) for each in ends)
        if term.op == "Series":
            return _finite(series(function, self._whole(low), self._whole(high)))
        order = -1 if low is None or high is None else self._reals.compare(low, high)
        if term.op == "Integral":
            low, high = (high, low) if order > 0 else (low, high)
            return _finite(-order * integral(function, low, high, self._spend)) if order else ZERO
        if order > 0:
            raise Undefined("a supremum or infimum over an empty range")
        return _finite(supremum(function, low, high)) if order else self._number(head.body, {**scope, head.bound: low})

    def _number(self, term: Term, scope: Mapping[str, Any]) -> Real:
        if not isinstance(value := self._value(term, scope), fmpq | Ball):
            raise Undecided  # it depends on a draw
        return value

    def _whole(self, end: Real | None) -> int | None:
        if end is not None and (whole := self._reals.integer(end)) is None:
            raise Undefined("an index or limit that is not an integer")
        return None if end is None else whole

    def _slope(self, function: Term, x: Real, outer: Mapping[str, Any]) -> Real:
        point = Name(unused_name("#at", function.free), Type.REAL)
        (condition, slope), scope = self._statement.slope(function, point), {**outer, point.name: x}
        if isinstance(function, Bind):
            self._value(function.body, {**outer, function.bound: x})
        else:
            self._value(Call(Name(function.name, FunctionType((Type.REAL,), Type.REAL)), point), scope)
        try:
            if self._value(condition, scope):
                return self._number(slope, scope)
        except Undefined:  # in a branch that is not taken
            pass
        raise Undecided

    def _gamma(self, x: Real) -> Real:
        if self._reals.sign(x) <= 0:
            raise Undefined("Gamma of a number that is not positive")
        if isinstance(x, fmpq) and x.q == 1:
            return self._reals.factorial(x - ONE)
        return self._reals.named(enclose(x).gamma(), ("Gamma", (x.p, x.q) if isinstance(x, fmpq) else object()))


def _finite(ball: arb) -> Ball:
    if not ball.is_finite():
        raise Undecided
    return Ball(ball)
