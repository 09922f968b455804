"""The gradient of a formula in one vector, by the chain rule. At a kink it takes one of the pieces, or 0."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ..core.builders import If, cos, cosh, exp, inner, log, norm, sin, sinh, sqrt
from ..core.kinds import Kinds, Scope
from ..core.signatures import Kind
from ..core.terms import ONE, ZERO, Apply, Name, Over, Term
from ..core.traverse import folded, substitute, unused_name
from ..errors import BadInput

_SLOPES: dict[str, Callable[[Term], Term]] = {
    "sqrt": lambda x: ONE / (2 * sqrt(x)),
    "exp": exp,
    "log": lambda x: ONE / x,
    "sin": cos,
    "cos": lambda x: -sin(x),
    "tan": lambda x: ONE / cos(x) ** 2,
    "atan": lambda x: ONE / (1 + x**2),
    "sinh": cosh,
    "cosh": sinh,
    "tanh": lambda x: ONE / cosh(x) ** 2,
    "Abs": lambda x: If(x > 0, 1, If(x < 0, -1, 0)),
    "floor": lambda x: ZERO,
    "ceiling": lambda x: ZERO,
}


def gradient(formula: Term, x: Name, kinds: Kinds) -> Term:
    def pulled(term: Term, seed: Term, scope: Scope) -> Term:
        """The gradient of seed*term, or of inner(seed, term), with the seed held fixed."""

        def total(*pairs: tuple[Term, Term]) -> Term:
            return reduce(Term.__add__, [pulled(part, by, scope) for part, by in pairs if x.name in part.free])

        def through(factor: Term, other: Term) -> tuple[Term, Term]:
            return factor, inner(seed, other) if kinds.of(other, scope) == Kind.VECTOR else seed * other

        if x.name not in term.free:
            return ZERO
        match term:
            case Name():
                return seed
            case Over("Sum", body, index, low, high):
                new = unused_name(index, seed.free | term.free)
                inside = pulled(substitute(body, {index: Name(new)}), seed, {**scope, new: Kind.INT})
                return Over("Sum", new, inside, low, high)
            case Apply("+", parts):
                return total(*((part, seed) for part in parts))
            case Apply("neg", (a,)):
                return total((a, -seed))
            case Apply("*", (a, b)):
                return total(through(a, b), through(b, a))
            case Apply("/", (a, b)):
                return total((a, seed / b), through(b, -a / b**2))
            case Apply("**", (a, b)):
                return total((a, seed * b * a ** folded(b - ONE)), (b, seed * term * log(a)))
            case Apply("inner", (u, v)):
                return total((u, seed * v), (v, seed * u))
            case Apply("norm", (v,)):
                return total((v, If(term > 0, seed / term * v, 0)))
            case Apply("clip", (v, radius)):
                return total((If(norm(v) <= radius, v, radius / norm(v) * v), seed))
            case Apply("if", (test, yes, no)):
                return If(test, pulled(yes, seed, scope), pulled(no, seed, scope))
            case Apply("Min" | "Max" as op, (first, *others)):
                rest = Apply(op, *others) if others else first
                return total((If(first <= rest if op == "Min" else first >= rest, first, rest), seed))
            case Apply(op, (a,)) if op in _SLOPES:
                return total((a, seed * _SLOPES[op](a)))
        raise BadInput("this has no rule for its gradient", "write it with Sum, Min, Max and If", term=term)

    return pulled(formula, ONE, {})
