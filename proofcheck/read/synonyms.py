"""What Python, its libraries and textbooks call the built-in functions. A claim's own names come before these."""

from __future__ import annotations

from collections.abc import Callable

from ..core.terms import ONE, Apply, Term
from ..errors import IllTyped

MODULES = ("np", "numpy", "math", "sp", "sympy", "torch")

_RENAMED = {
    "abs": "Abs", "fabs": "Abs", "ceil": "ceiling", "ln": "log", "arctan": "atan", "sgn": "sign", "comb": "binomial",
    "dot": "@", "pow": "**", "max": "Max", "min": "Min", "maximum": "Max", "minimum": "Min", "Pr": "P",
}  # fmt: skip
# These take (t, lo, hi) as their second argument, or a sequence as their only one.
OVER_AN_INDEX = {
    "sum": "Sum", "prod": "Product", "product": "Product", "max": "MaxOver", "min": "MinOver",
    "forall": "ForAll", "exists": "Exists",
}  # fmt: skip
# Others mean something else in a library: np.clip takes two bounds, and np.max an axis.
_SAME_IN_MODULES = "sqrt exp log sin cos tan atan sinh cosh tanh erf sign floor ceiling factorial binomial Abs Max Min"


def covariance(x: Term, y: Term) -> Term:
    return Apply("E", (x - Apply("E", x)) * (y - Apply("E", y)))


def logarithm(x: Term, base: Term | int) -> Term:
    return Apply("log", x) / Apply("log", base)


_COMPOUND: dict[str, tuple[int, Callable[..., Term]]] = {
    "log2": (1, lambda x: logarithm(x, 2)),
    "log10": (1, lambda x: logarithm(x, 10)),
    "log1p": (1, lambda x: Apply("log", ONE + x)),
    "expm1": (1, lambda x: Apply("exp", x) - ONE),
    "Cov": (2, covariance),
    "cov": (2, covariance),
}
SYNONYMS = frozenset((*_RENAMED, *_COMPOUND, *OVER_AN_INDEX))
IN_MODULES = SYNONYMS - {"cov"} | {*_SAME_IN_MODULES.split(), "inner", "norm"}


def applied(spelling: str, arguments: list[Term]) -> Term:
    """`spelling` is a built-in function or a synonym, with or without a module before it."""
    module, _, word = spelling.rpartition(".")
    if word in _COMPOUND:
        count, build = _COMPOUND[word]
        if len(arguments) != count:
            raise IllTyped(f"wrong number of arguments for {word}", f"it takes {count}")
        return build(*arguments)
    if word == "log" and len(arguments) == 2 and module in ("", "math", "sp", "sympy"):
        return logarithm(*arguments)
    if word in OVER_AN_INDEX and (module or word not in _RENAMED or len(arguments) < 2):
        raise IllTyped(f"{spelling} has no range here", f"write {OVER_AN_INDEX[word]}(..., (s, 1, T))")
    return Apply(_RENAMED.get(word, word), *arguments)
