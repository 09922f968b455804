"""A statement at fixed sizes, evaluated in a peer's own numbers: Python's floats, or Z3's terms."""

import math
import operator
from functools import reduce

import numpy as np
import z3

from proofcheck.core.terms import Apply, Call, Item, Name, Number, Over

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
FAILURES = (ArithmeticError, ValueError, LookupError, TypeError, RecursionError)


class Floats:
    """A condition is a margin, which an optimiser can follow."""

    def number(self, value):
        return int(value) if value.denominator == 1 else float(value)

    def relation(self, op, left, right):
        gap = float(np.linalg.norm(left - right)) if op in ("==", "!=") else float(right - left)
        gap *= -1 if op in (">", ">=", "==") else 1
        return gap / (np.linalg.norm(left) + np.linalg.norm(right) + 1e-300) + (
            1e-300 if op in ("<=", ">=", "==") else -1e-300
        )

    def apply(self, op, *values):
        own = {
            "and": min, "or": max, "not": operator.neg, "Min": min, "Max": max, "Abs": abs, "**": math.pow,
            "/": lambda x, y: x * (1 / y), "ceiling": math.ceil, "binomial": math.comb, "pi": lambda: math.pi,
            "if": lambda test, yes, no: yes if test > 0 else no,
            "factorial": lambda n: math.gamma(n + 1),
        }  # fmt: skip
        if op in ("and", "or", "Min", "Max"):
            return own[op](values, default=1.0 if op == "and" else -1.0)
        return (own.get(op) or getattr(math, op))(*values)


class Z3Terms:
    """Polynomials, quotients and square roots. Anything else raises KeyError."""

    def __init__(self):
        self.facts = []

    def number(self, value):
        return int(value) if value.denominator == 1 else z3.RealVal(value)

    def relation(self, op, left, right):
        if isinstance(left - right, np.ndarray):
            return z3.And([each == 0 for each in left - right]) == (op == "==")
        return RELATIONS[op](left, right)

    def _sqrt(self, x):
        root = z3.FreshReal()
        self.facts += [root >= 0, root * root == x]
        return root

    def _divide(self, x, y):
        self.facts.append(y != 0)
        return x * (z3.RealVal(1) / y)

    def _power(self, x, n):
        return math.prod([x] * abs(n)) if n >= 0 else self._divide(1, self._power(x, -n))

    def apply(self, op, *values):
        return {
            "and": z3.And, "or": z3.Or, "not": z3.Not, "if": z3.If, "sqrt": self._sqrt, "/": self._divide,
            "**": lambda x, n: self._power(x, operator.index(n)), "Abs": lambda x: z3.If(x >= 0, x, -x),
            "Max": lambda *xs: reduce(lambda x, y: z3.If(x >= y, x, y), xs),
            "Min": lambda *xs: reduce(lambda x, y: z3.If(x <= y, x, y), xs),
        }[op](*values)  # fmt: skip


class Unrolled:
    def __init__(self, statement, numbers):
        self._definitions, self._numbers = statement.definitions, numbers
        self.point, self._known = {}, {}

    def value(self, term, scope=None):
        scope, apply = scope or {}, self._numbers.apply
        match term:
            case Number(value):
                return self._numbers.number(value)
            case Name(name) if name in scope or name in self.point:
                return scope[name] if name in scope else self.point[name]
            case Name(name):
                return self.value(self._definitions[name].rule)
            case Item(name, index):
                return self._item(name, self.value(index, scope))
            case Call(name, arguments):
                values = (self.value(each, scope) for each in arguments)
                return self.value(
                    self._definitions[name].rule, dict(zip(self._definitions[name].parameters, values, strict=True))
                )
            case Over(op, body, index, low, high):
                span = range(self.value(low, scope), self.value(high, scope) + 1)
                values = [self.value(body, {**scope, index: k}) for k in span]
                if op in ("Sum", "Product"):
                    return sum(values) if op == "Sum" else math.prod(values)
                return apply({"ForAll": "and", "Exists": "or"}.get(op, op[:3]), *values)
            case Apply(op, parts):
                return self._apply(op, [self.value(part, scope) for part in parts])

    def _item(self, name, index):
        if name in self.point:
            return self.point[name][index - 1]
        sequence = self._definitions[name]
        for k in range(min(sequence.bases, default=index), index + 1) if (name, index) not in self._known else ():
            if (name, k) not in self._known:
                body = sequence.bases.get(k, sequence.rule)
                self._known[name, k] = self.value(body, dict.fromkeys(sequence.parameters, k))
        return self._known[name, index]

    def _apply(self, op, values):
        apply = self._numbers.apply
        if op in RELATIONS:
            return self._numbers.relation(op, *values)
        match op:
            case "+" | "*" | "neg":
                return sum(values) if op == "+" else math.prod(values) if op == "*" else -values[0]
            case "inner" | "norm":
                product = np.sum(np.asarray(values[0] * values[-1], dtype=object))
                return product if op == "inner" else apply("sqrt", product)
            case "clip":
                return values[0] * apply("/", values[1], apply("Max", values[1], self._apply("norm", values[:1])))
        return apply(op, *values)
