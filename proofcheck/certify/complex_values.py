"""A term's values on complex balls, as Arb's quadrature needs them."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import add, mul

from flint import acb, arb

from ..core.operations import Form, form_of, unfold
from ..core.terms import Apply, Name, Number, Term
from ..core.types import Type
from .numbers import Undecided

# It takes a ball, and whether it must give nan unless the term is analytic there.
Analytic = Callable[[acb, bool], acb]
_ENTIRE = ("exp", "sin", "cos", "sinh", "cosh", "tanh", "erf")  # but for poles, where Arb gives nan
_WITH_CUTS = {"sqrt": "sqrt", "log": "log", "Abs": "real_abs", "floor": "real_floor"}


def analytic(term: Term, name: str, fixed: Callable[[Term], arb]) -> Analytic:
    """It agrees with the term at the reals where that is defined."""
    if name not in term.free:
        value = acb(fixed(term))
        return lambda z, _: value
    if isinstance(term, Name):
        return lambda z, _: z
    if form_of(term) in (Form.DERIVED, Form.MACRO) and term.type is not Type.BOOL:
        return analytic(unfold(term), name, fixed)
    if not isinstance(term, Apply) or any(each.type is Type.BOOL for each in term.parts):
        raise Undecided
    rule, parts = _rule(term), [analytic(each, name, fixed) for each in term.parts]
    return lambda z, is_checked: rule(is_checked, *(each(z, is_checked) for each in parts))


def _rule(term: Term) -> Callable[..., acb]:
    match term.op, term.parts:
        case "+" | "*" as op, _:
            return lambda _, *values: reduce(add if op == "+" else mul, values)
        case "neg", _:
            return lambda _, x: -x
        case "/", _:
            return lambda _, x, y: x / y
        case "**", (_, Number(power)) if power.denominator == 1:
            return lambda _, x, y: x ** int(power)
        case "**", _:
            return lambda is_checked, x, y: x.pow(y, analytic=is_checked)
        case "Max" | "Min" as op, _:
            choose = acb.real_max if op == "Max" else acb.real_min
            return lambda is_checked, *values: reduce(lambda x, y: choose(x, y, analytic=is_checked), values)
        case "atan", _:  # its cuts run along the imaginary axis, from 1 and from -1
            return lambda _, x: x.atan() if abs(x.imag) < 1 or abs(x.real) > 0 else acb("nan")
        case "Gamma", _:
            return lambda _, x: x.gamma()
        case op, _ if op in _ENTIRE:
            return lambda _, x: getattr(x, op)()
        case op, _ if op in _WITH_CUTS:
            return lambda is_checked, x: getattr(x, _WITH_CUTS[op])(analytic=is_checked)
    raise Undecided
