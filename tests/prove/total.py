"""The rules' conventions, under which every term has a value, written out independently in mpmath."""

import operator
from functools import reduce

import mpmath
import numpy as np
import pytest

from proofcheck.core.ops.logic import RELATIONS
from proofcheck.core.terms import Apply, Item, Name, Number, Over
from proofcheck.core.traverse import subterms

mp = mpmath.MPContext()
mp.dps = 80
TIE = mp.mpf(10) ** -50


def number(value):
    if isinstance(value, tuple):
        return np.array([number(each) for each in value], dtype=object)
    return mp.mpf(value.numerator) / value.denominator


def sign(x):
    return 0 if abs(x) < TIE else 1 if x > 0 else -1


def floor(x):
    return int(mp.floor(x + TIE))


def inverse(x):
    return 1 / x if sign(x) else mp.zero


def power(x, y):
    if sign(y - floor(y)) == 0:
        return (x if y > 0 else inverse(x)) ** abs(floor(y))
    return x**y if sign(x) > 0 else mp.zero


def norm(v):
    return mp.sqrt(np.sum(v * v))


def binomial(x, k):
    return mp.fprod((x - j) / (j + 1) for j in range(floor(k))) * (k >= 0)


FUNCTIONS = {
    "Gamma": lambda x: mp.gamma(x) if x > 0 else 0,
    "+": lambda *xs: reduce(operator.add, xs), "*": operator.mul, "neg": operator.neg, "**": power,
    "/": lambda x, y: x * inverse(y), "sqrt": lambda x: power(x, mp.mpf(0.5)), "Abs": abs, "Min": min, "Max": max,
    "log": lambda x: mp.log(x) if sign(x) > 0 else mp.zero, "pi": lambda: +mp.pi, "binomial": binomial,
    "floor": lambda x: mp.mpf(floor(x)), "ceiling": lambda x: -mp.mpf(floor(-x)),
    "sign": lambda x: mp.mpf(sign(x)), "factorial": lambda n: mp.factorial(n) if n >= 0 else mp.zero,
    "norm": norm, "inner": lambda u, v: np.sum(u * v),
    "clip": lambda v, r: v if sign(norm(v) - r) <= 0 else v * (r * inverse(norm(v))),
    "if": lambda test, yes, no: yes if test else no, "not": operator.not_,
    "and": lambda *ps: all(ps), "or": lambda *ps: any(ps), "implies": lambda *ps: ps[-1] or not all(ps[:-1]),
}  # fmt: skip


class Total:
    def __init__(self, theory, point):
        self.theory, self.point, self.largest = theory, point, 0

    def value(self, term, scope=None):
        value = self._value(term, scope or {})
        if not isinstance(value, bool | np.bool_):
            self.largest = max(self.largest, np.max(np.abs(value)))
            if self.largest > 1e300:
                raise OverflowError
        return value

    def _value(self, term, scope):
        match term:
            case Number(value):
                return number(value)
            case Name(name):
                return mp.mpf(scope[name]) if name in scope else number(self.point[name])
            case Item(name, index):
                return self._item(name, floor(self.value(index, scope)))
            case Over():
                return self._over(term, scope)
            case Apply(op, parts):
                values = [self.value(part, scope) for part in parts]
                if op in RELATIONS:
                    gap = values[0] - values[1]
                    return sign(norm(gap) if isinstance(gap, np.ndarray) else gap) in RELATIONS[op]
                return (FUNCTIONS.get(op) or getattr(mp, op))(*values)

    def _item(self, name, index):
        if sequence := self.theory.recurrences.get(name):
            if index < min(sequence.bases):
                return mp.zero
            return self.value(sequence.bases.get(index, sequence.rule), {"#": index})
        if 1 <= index <= len(self.point[name]):
            return number(self.point[name][index - 1])
        arbitrary = mp.mpf(index - 2) / 3
        return (
            np.array([arbitrary, mp.one], dtype=object) if self.theory.names[name].type.of_terms.is_array else arbitrary
        )

    def _over(self, term, scope):
        low, high = floor(self.value(term.low, scope)), floor(self.value(term.high, scope))
        backwards = term.op == "Prefix" and high < 0
        span = range(high + 1, 1) if backwards else range(low, high + 1)
        values = [self.value(term.body, {**scope, term.index: k}) for k in span]
        return {
            "Sum": lambda: sum(values, mp.zero),
            "Prefix": lambda: sum(values, mp.zero) * (-1 if backwards else 1),
            "Product": lambda: mp.fprod(values),
            "MaxOver": lambda: max(values, default=mp.zero),
            "MinOver": lambda: min(values, default=mp.zero),
            "ArgMax": lambda: mp.mpf(low + values.index(max(values)) if values else low),
            "ForAll": lambda: all(values),
            "Exists": lambda: any(values),
        }[term.op]()

    def is_tame(self, term):
        """Its parts are small enough for rounding not to matter."""
        try:
            self.value(term)
        except OverflowError:
            return False
        return self.largest < 1e6 and len(list(subterms(term))) < 200

    def near(self, value, tolerance=1e-25):
        return pytest.approx(value, rel=tolerance, abs=tolerance)

    def meets(self, formula, algebra, slack=False):
        if formula.quantifier is not None:
            return self.value(formula.quantifier) == (formula.op == "is")
        if formula.polys:
            signs = (sign(self.value(algebra.term(each)) * (1e-20 if slack else 1)) for each in formula.polys)
            return all(each in RELATIONS[formula.op] for each in signs)
        return (all if formula.op == "and" else any)(self.meets(part, algebra, slack) for part in formula.parts)
