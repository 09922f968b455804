"""The names and functions that a Python lemma is written with."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..errors import BadInput
from .signatures import Kind
from .terms import PI, RANDOM, Apply, Declared, Name, Operand, Over, Term, as_term


def _made(spellings: str, make: Callable[[str], Name]) -> Any:
    words = spellings.replace(",", " ").split()
    if not words or not all(word.isidentifier() for word in words):
        raise BadInput(f"{spellings!r} is not a list of names", 'write them with spaces between, as in "x beta_1"')
    made = tuple(map(make, words))
    return made if len(made) > 1 else made[0]


def _declared(spellings: str, kind: Kind, length: Operand | None, random: bool) -> Any:
    lengths = [] if length is None else [as_term(length)]
    return _made(spellings, lambda name: Declared(name, RANDOM * random + kind, *lengths))


def reals(spellings: str, *, length: Operand | None = None, random: bool = False) -> Any:
    """One name, or a tuple of them. With a length, each is a sequence indexed from 1."""
    return _declared(spellings, Kind.REAL, length, random)


def integers(spellings: str, *, length: Operand | None = None, random: bool = False) -> Any:
    """Like `reals`."""
    return _declared(spellings, Kind.INT, length, random)


def vectors(spellings: str, *, length: Operand | None = None, random: bool = False) -> Any:
    """Like `reals`. All vectors of a claim share one dimension, which may be any d >= 1."""
    return _declared(spellings, Kind.VECTOR, length, random)


def functions(spellings: str) -> Any:
    """Unknown differentiable functions from vectors to reals."""
    return _declared(spellings, Kind.FUNCTION, None, False)


def defined(spellings: str) -> Any:
    """Names that get their meaning from a claim's `define`."""
    return _made(spellings, Name)


def _function(op: str) -> Callable[..., Term]:
    def apply(*operands: Operand) -> Term:
        return Apply(op, *operands)

    apply.__name__ = apply.__qualname__ = op
    return apply


def _binder(op: str) -> Callable[[Operand, tuple[Term, Operand, Operand]], Term]:
    def bind(body: Operand, span: tuple[Term, Operand, Operand]) -> Term:
        if not isinstance(span, tuple) or len(span) != 3 or not isinstance(index := as_term(span[0]), Name):
            raise BadInput(f"{op} needs an index and two limits", f"write {op}(..., (s, 1, T))")
        term = Over(op, index.name, body, span[1], span[2])
        # A Python helper that is handed its own index has already mixed the two up in the body.
        if index.name in term.low.free | term.high.free:
            raise BadInput(f"{index} is both the index and in a limit", "use another index", term=term)
        return term

    bind.__name__ = bind.__qualname__ = op
    return bind


def Eq(left: Operand, right: Operand) -> Term:
    return Apply("==", left, right)


def Ne(left: Operand, right: Operand) -> Term:
    return Apply("!=", left, right)


def If(condition: Term, then: Operand, otherwise: Operand) -> Term:
    """`then if condition else otherwise`. The branch not taken may be undefined."""
    return Apply("if", condition, then, otherwise)


pi = PI
sqrt, exp, log = map(_function, ("sqrt", "exp", "log"))
sin, cos, tan, atan, sinh, cosh, tanh = map(_function, ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"))
Abs, Min, Max, floor, ceiling = map(_function, ("Abs", "Min", "Max", "floor", "ceiling"))
factorial, binomial, norm, inner, clip = map(_function, ("factorial", "binomial", "norm", "inner", "clip"))
Sum, Product, MaxOver, MinOver = map(_binder, ("Sum", "Product", "MaxOver", "MinOver"))
ForAll, Exists = map(_binder, ("ForAll", "Exists"))
E, Var, P, independent, iid, drawn = map(_function, ("E", "Var", "P", "independent", "iid", "drawn"))
martingale_difference, predictable = map(_function, ("martingale_difference", "predictable"))
Normal, Uniform, Exponential = map(_function, ("Normal", "Uniform", "Exponential"))
Bernoulli, Rademacher, grad, infimum = map(_function, ("Bernoulli", "Rademacher", "grad", "infimum"))
lipschitz, smooth, convex, strongly_convex = map(_function, ("lipschitz", "smooth", "convex", "strongly_convex"))
