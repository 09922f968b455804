"""Finite formulas for what a kernel cannot compute. They only guide the search: the certifier has its own bounds."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from ...core.operations import Form, form_of, unfold
from ...core.ops import If, cosh, exp, log, pi, sinh
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Bind, Name, Number, Over, Term
from ...core.traverse import rewrite, substitute, subterms, unused_name
from ...core.types import Type

_NODES, _STEP = 26, Fraction(1, 8)  # of the double exponential rule, on each side
_GRID, _TERMS, _SHIFT = 96, 150, 8
_STIRLING = tuple(map(Fraction, ("1/12", "-1/360", "1/1260", "-1/1680", "1/1188", "-691/360360")))


def approximated(statement: Statement) -> Statement:
    if not any(form_of(each) == Form.CALCULUS for each in subterms(*statement.terms)):
        return statement

    def rule(term: Term) -> Term | None:
        if form_of(term) != Form.CALCULUS:
            return None
        if term.op == "deriv":
            return rewrite(statement.slope(*term.parts)[1], rule)
        if term.op == "Inf":
            return rewrite(unfold(term), rule)
        head, *ends = (rewrite(each, rule) for each in term.parts)
        return _ranged(term.op, head, *ends) if isinstance(head, Bind) else _gamma(head)

    return statement.rewritten(lambda term: rewrite(term, rule))


def _gamma(x: Term) -> Term:
    """Stirling's series at x + 8, divided down. The logarithm makes it undefined unless x > 0."""
    z = x + _SHIFT
    series = (z - ONE / 2) * log(z) - z + log(2 * pi) / 2
    for k, weight in enumerate(_STIRLING):
        series += Number(weight) / z ** (2 * k + 1)
    return exp(series - log(x) - log(reduce(Term.__mul__, (x + k for k in range(1, _SHIFT)))))


def _ranged(op: str, function: Bind, low: Term, high: Term) -> Term:
    k = Name(unused_name("node", function.body.free | low.free | high.free), Type.INT)
    has_low, has_high = (each.type is not Type.INFINITY for each in (low, high))

    def at(point: Term) -> Term:
        return substitute(function.body, {function.bound: point})

    if op == "Series":
        term = at(low + k - 1) if has_low else at(high - k + 1) if has_high else at(k) + at(ONE - k)
        return Over("Sum", k.name, term, ONE, _TERMS)
    count, step = (_NODES, _STEP) if op == "Integral" else (_GRID, _STEP * _NODES / _GRID)
    t = (k - count) * Number(step)
    stretch, rate = exp(pi / 2 * sinh(t)), pi / 2 * cosh(t) * Number(step)
    if has_low and has_high:
        share = 1 / (1 + stretch**-2)
        point, weight = low + (high - low) * share, 2 * (high - low) * rate / (stretch + 1 / stretch) ** 2
    elif has_low or has_high:
        point, weight = low + stretch if has_low else high - stretch, rate * stretch
    else:
        point, weight = stretch - 1 / stretch, rate * (stretch + 1 / stretch)
    if op == "Integral":
        return Over("Sum", k.name, weight * at(point), ONE, 2 * count - 2)
    largest = Over("MaxOver", k.name, at(point), ONE, 2 * count - 2)
    return If(low <= high, largest, ONE / ZERO) if has_low and has_high else largest
