"""What each built-in operation takes and gives."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    ZERO = "zero"  # 0 wherever it is defined, so it serves as a number and as a vector
    INT = "int"
    REAL = "real"
    VECTOR = "vector"
    TRUTH = "truth"
    FUNCTION = "function"


@dataclass(frozen=True)
class Signature:
    takes: tuple[Kind, ...]
    gives: Kind | None  # None: an integer if all the operands are
    repeats: bool = False


_REAL_FUNCTION = Signature((Kind.REAL,), Kind.REAL)
_ROUNDING = Signature((Kind.REAL,), Kind.INT)
_EXTREME = Signature((Kind.REAL,), None, repeats=True)

FUNCTIONS = {
    **dict.fromkeys(("sqrt", "exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"), _REAL_FUNCTION),
    "Abs": Signature((Kind.REAL,), None),
    "Min": _EXTREME,
    "Max": _EXTREME,
    "floor": _ROUNDING,
    "ceiling": _ROUNDING,
    "factorial": _ROUNDING,
    "binomial": Signature((Kind.REAL, Kind.REAL), None),
    "norm": Signature((Kind.VECTOR,), Kind.REAL),
    "inner": Signature((Kind.VECTOR, Kind.VECTOR), Kind.REAL),
    "clip": Signature((Kind.VECTOR, Kind.REAL), Kind.VECTOR),
}
QUANTIFIERS = ("ForAll", "Exists")
BINDERS = ("Sum", "Product", "MaxOver", "MinOver", *QUANTIFIERS)

# The signs of left - right at which each relation holds.
RELATIONS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
NEGATED = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}

EXPECTATIONS = ("E", "Var", "P")
LAWS = {
    "Normal": ("mean", "sd"),
    "Uniform": ("lo", "hi"),
    "Exponential": ("rate",),
    "Bernoulli": ("p",),
    "Rademacher": (),
}
# Hypotheses about a joint law, and about an unknown function with the number of constants that each takes.
STRUCTURES = ("independent", "iid", "martingale_difference", "predictable", "drawn")
PROPERTIES = {"lipschitz": 1, "smooth": 1, "convex": 0, "strongly_convex": 1}
# These are built in only where they are called, and the claim gives the name no meaning of its own.
WHEN_CALLED = frozenset((*EXPECTATIONS, *LAWS, *STRUCTURES, *PROPERTIES, "grad", "infimum"))

KEYWORDS = ("and", "or", "not", "if", "else")
RESERVED = frozenset(("pi", *FUNCTIONS, *BINDERS, *KEYWORDS))
