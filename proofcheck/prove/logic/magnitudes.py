"""An inequality from the sizes of its terms: products become sums of logarithms, and a sum is near its largest term.

So the solver's cases are the regions in which one term dominates. A term's size is log2 of its absolute value. That of
a term which is 0 is taken so low that it changes no other. This is why a fact needs a positive larger side.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from flint import fmpq

from ...core.linear import constant
from ...core.terms import ZERO, Apply, Number, Term
from ...errors import IllFormed
from .context import Context, Theorem, conclude
from .formulas import Formula
from .polynomials import Poly
from .solver import Method, Solver

_ANY, _NOT_NEGATIVE, _POSITIVE = range(3)
_PARTS = 64  # of 1, to which a number's size is known


class _Size(NamedTuple):
    log: Poly
    sign: int


def _at_most(small: Poly, large: Poly) -> Formula:
    return Formula(">=", polys=(large - small,))


def _below_one_of(size: Poly, others: Sequence[Poly], slack: Poly) -> Formula:
    return Formula("or", tuple(_at_most(size, each + slack) for each in others))


class _Sizes:
    def __init__(self, context: Context) -> None:
        self._context, self._numbers = context, count()
        self._known: dict[Term, _Size] = {}
        self.formulas: list[Formula] = []

    def __call__(self, term: Term, is_normal: bool = False) -> _Size:
        if term not in self._known:
            log, sign = self._by_form(term, is_normal) or self._by_normal_form(term, is_normal)
            if sign < _POSITIVE and self._context.holds(term > ZERO):
                sign = _POSITIVE
            self._known[term] = _Size(log, sign or int(self._context.holds(term >= ZERO)))
        return self._known[term]

    def _new(self) -> Poly:
        return Poly.atom(next(self._numbers))

    def _by_normal_form(self, term: Term, is_normal: bool) -> _Size:
        algebra = self._context.algebra
        form = term if is_normal else algebra.term(algebra.normal(term))
        return _Size(self._new(), _ANY) if form == term else self(form, is_normal=True)

    def _by_form(self, term: Term, is_normal: bool) -> _Size | None:
        if any(not each.type.is_number for each in term.parts) or not isinstance(term, Apply | Number):
            return None
        match term:
            case Number(value):
                return _Size(self._of_number(abs(value)), _POSITIVE * (value > 0)) if value else None
            case Apply("+", parts) if not is_normal and len(self._context.algebra.normal(term).terms) < len(parts):
                return None
            case Apply("+" | "*" | "/" | "neg" | "Abs" | "sqrt" | "Max" | "Min" as op, parts):
                return self._of_operation(op, term, [self(each, is_normal) for each in parts])
            case Apply("**", (base, exponent)) if not exponent.free and (power := constant(exponent)):
                log, sign = self(base, is_normal)
                if sign == _POSITIVE or (power > 0 and (sign or power.denominator == 1)):
                    return _Size(log.scaled(fmpq(power.numerator, power.denominator)), max(sign, int(power % 2 == 0)))
        return None

    def _of_operation(self, op: str, term: Term, parts: list[_Size]) -> _Size | None:
        logs, sign = [each.log for each in parts], min(each.sign for each in parts)
        match op:
            case "*":
                return _Size(logs[0] + logs[1], sign)
            case "/" if parts[1].sign == _POSITIVE:
                return _Size(logs[0] - logs[1], sign)
            case "neg" | "Abs":
                return _Size(logs[0], max(sign, _NOT_NEGATIVE) if op == "Abs" else _ANY)
            case "sqrt" if sign:
                return _Size(logs[0].scaled(fmpq(1, 2)), sign)
            case "Min" if sign:
                own = self._new()
                self.formulas += [_at_most(own, each) for each in logs]
                self.formulas.append(Formula("or", tuple(_at_most(each, own) for each in logs)))
                return _Size(own, sign)
            case "+" | "Max" if sign or op == "+":
                own, slack = self._new(), self._of_number(Fraction(len(parts) if op == "+" else 1))
                self.formulas.append(_below_one_of(own, logs, slack))
                for k, each in enumerate(logs):
                    others = [own, *logs[:k], *logs[k + 1 :]]
                    self.formulas.append(_at_most(each, own) if sign else _below_one_of(each, others, slack))
                return _Size(own, sign and max(each.sign for each in parts))
        return None

    def _of_number(self, value: Fraction) -> Poly:
        top, bottom = value.numerator, value.denominator
        if top.bit_count() == bottom.bit_count() == 1:
            return Poly.number(top.bit_length() - bottom.bit_length())
        if (key := Apply("Abs", Number(value))) not in self._known:
            own, near = self._new(), (top**_PARTS).bit_length() - (bottom**_PARTS).bit_length()
            low, high = (Poly.number(Fraction(near + k, _PARTS)) for k in (-1, 1))
            self.formulas += [_at_most(low, own), _at_most(own, high)]
            self._known[key] = _Size(own, _POSITIVE)
        return self._known[key].log


def _sides(relation: Term) -> list[tuple[Term, ...]]:
    """Each with its smaller side first."""
    if relation.op not in ("<", "<=", "==", ">=", ">") or not all(each.type.is_number for each in relation.parts):
        return []
    return [relation.parts] * (relation.op[0] != ">") + [relation.parts[::-1]] * (relation.op[0] != "<")


def by_magnitudes(context: Context, goal: Term, facts: Sequence[Theorem], solver: Solver, steps: int) -> Theorem | None:
    if goal.op not in ("<", "<=") or not _sides(goal):
        raise IllFormed(goal)
    sizes, given = _Sizes(context), []
    small, large = map(sizes, goal.parts)
    if large.sign < (_POSITIVE if goal.op == "<" else _NOT_NEGATIVE):
        return None
    for fact in facts:
        for sides in _sides(context.check(fact).statement):
            if ZERO not in sides and (low := sizes(sides[0])).sign and (high := sizes(sides[1])).sign == _POSITIVE:
                given.append(_at_most(low.log, high.log))
    fails = Formula(">=" if goal.op == "<" else ">", polys=(small.log - large.log,))
    if not solver.refutes([fails, *given, *sizes.formulas], Method.LINEAR, steps):
        return None
    return conclude(context, goal, "the dominant terms in each region", facts)
