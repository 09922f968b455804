"""The types of terms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from ..errors import IllTyped

_HINTS = {
    ("a number", "a vector"): "norm(v) and inner(u, v) turn vectors into numbers",
    ("a vector", "a number"): "declare the name as a vector, or use Abs, Min, Max and * on numbers",
    ("a number", "a matrix"): "take an entry A[i, j], a trace or a norm, or use mpow, sqrtm, expm and logm",
    ("a vector", "a matrix"): "a matrix has several norms: write opnorm(A), frobenius(A) or nuclear(A)",
    ("a matrix", "a number"): 'declare the name as "matrix" or "symmetric", or multiply the number by eye(d)',
    ("a matrix", "a vector"): "diag(v) and outer(u, v) turn vectors into matrices",
    ("a subset", "a number"): 'declare the name as "subset(n)" or "convex set"',
    ("a norm", "a number"): 'declare the name as "norm"',
    ("a number", "a condition"): "`1 if p else 0` turns a condition into a number",
    ("a condition", "a number"): "compare it with something, as in x > 0",
    ("a condition", "a vector"): "compare it with something, as in norm(v) > 0",
}
_NO_VALUES = {
    "a sequence": "take one of its terms, as in {0}[t]",
    "a function": "write {0}(x) or grad({0}, x)",
    "a norm": "write {0}(x) or dual({0}, x)",
    "a subset": "write i in {0}, card({0}) or Sum(..., (i, {0}))",
    "a law": "assume drawn(X, {0})",
    "a convex function": "write {0}(x)",
    "a real function": "write {0}(x)",
    "a map": "write {0}(x)",
    "a convex set": "write x in {0}, proj({0}, x) or diameter({0})",
    "a filtration": "write E(X, given={0}[t]) or known(X, {0}[t])",
    "a sigma field": "write E(X, given={0}) or known(X, {0})",
}


class Type:
    UNKNOWN: ClassVar[Type]  # of a name before its claim is assembled, so it fits everywhere
    ZERO: ClassVar[Type]  # 0 wherever it is defined, so it serves as a number and as an array
    INT: ClassVar[Type]
    REAL: ClassVar[Type]
    BOOL: ClassVar[Type]
    LAW: ClassVar[Type]
    VALUE: ClassVar[Type]  # only in signatures: a number or an array
    VECTOR: ClassVar[Type]
    MATRIX: ClassVar[Type]
    FUNCTION: ClassVar[Type]  # from vectors to reals
    CONVEX_FUNCTION: ClassVar[Type]  # from vectors to reals, and perhaps not differentiable
    OBJECTIVE: ClassVar[Type]  # any function from vectors to reals
    REAL_FUNCTION: ClassVar[Type]
    MAP: ClassVar[Type]  # from vectors to vectors
    CONVEX_SET: ClassVar[Type]
    FILTRATION: ClassVar[Type]
    FIELD: ClassVar[Type]  # a σ-field
    NORM: ClassVar[Type]
    SUBSET: ClassVar[Type]  # of the integers from 1 to its size
    INFINITY: ClassVar[Type]

    def fits(self, wanted: Type) -> bool:
        """Whether a term of this type may stand where the other is wanted."""
        if self == wanted or self is Type.UNKNOWN or wanted is Type.UNKNOWN:
            return True
        if wanted is Type.VALUE:
            return self.is_number or self.is_array
        if wanted is Type.OBJECTIVE:
            return self in (Type.FUNCTION, Type.CONVEX_FUNCTION)
        if self is Type.ZERO:
            return wanted.is_number or wanted.is_array
        return self is Type.INT and wanted is Type.REAL

    @property
    def is_whole(self) -> bool:
        return self is Type.INT or self is Type.ZERO

    @property
    def is_number(self) -> bool:
        return self is Type.REAL or self.is_whole

    @property
    def is_array(self) -> bool:
        return isinstance(self, ArrayType)

    @property
    def is_function(self) -> bool:
        """Whether it has one argument, and may have properties such as `lipschitz`."""
        return self in _FUNCTIONS

    @property
    def signature(self) -> FunctionType | None:
        """What a name of this type takes and gives, if it can be called."""
        if isinstance(self, SetType):
            return FunctionType((self.member,), Type.BOOL)
        if self is Type.NORM:
            return FunctionType((Type.VECTOR,), Type.REAL)
        return self if isinstance(self, FunctionType) else _FUNCTIONS.get(self)

    @property
    def rank(self) -> int:
        """How many sizes it has."""
        return 2 if self == Type.MATRIX else int(self in _OF_ONE_SIZE)

    @property
    def of_terms(self) -> Type:
        """The type of a sequence's terms. Any other type is itself."""
        return self.item if isinstance(self, SequenceType) else self


@dataclass(frozen=True, eq=False)
class Simple(Type):
    name: str

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (Type, self.name.upper().replace(" ", "_"))


class Integers(NamedTuple):
    """From one term to another, both included."""

    low: Any
    high: Any


@dataclass(frozen=True)
class ArrayType(Type):
    """A vector, or a matrix, whose items are its rows. Sizes are no part of the type: `shapes` works them out."""

    item: Type

    def __str__(self) -> str:
        return "matrix" if self.item.is_array else "vector"


@dataclass(frozen=True)
class Sizes(Type):
    """What a declaration says of an array, a subset or a function's argument beyond its type."""

    shape: tuple[Any, ...] = ()  # empty for the dimension that a claim's vectors share
    is_symmetric: bool = False


@dataclass(frozen=True)
class SequenceType(Type):
    """Unlike an array, it is used only through its terms. A defined sequence has no spans."""

    item: Type
    spans: tuple[Integers, ...] = ()
    indices: int = 1
    along: int = 0  # the place of the index in which a recurrence runs

    def __str__(self) -> str:
        return "sequence"


@dataclass(frozen=True)
class FunctionType(Type):
    """A name of this type that has no definition is an uninterpreted function."""

    parameters: tuple[Type, ...]
    result: Type

    def __str__(self) -> str:
        return "function"


@dataclass(frozen=True)
class SetType(Type):
    """Applied to a value, a set gives the condition that the value is a member."""

    member: Type

    def __str__(self) -> str:
        return "set"


Type.UNKNOWN, Type.ZERO, Type.INT, Type.REAL = map(Simple, ("unknown", "zero", "int", "real"))
Type.BOOL, Type.LAW, Type.VALUE = map(Simple, ("bool", "law", "value"))
Type.NORM, Type.SUBSET, Type.INFINITY = map(Simple, ("norm", "subset", "infinity"))
Type.VECTOR = ArrayType(Type.REAL)
Type.MATRIX = ArrayType(Type.VECTOR)
Type.FUNCTION = _OF_A_VECTOR = FunctionType((Type.VECTOR,), Type.REAL)
Type.CONVEX_FUNCTION, Type.OBJECTIVE = map(Simple, ("convex function", "objective"))
Type.REAL_FUNCTION, Type.MAP, Type.CONVEX_SET = map(Simple, ("real function", "map", "convex set"))
Type.FILTRATION, Type.FIELD = map(Simple, ("filtration", "field"))

_FUNCTIONS = {
    **dict.fromkeys((Type.FUNCTION, Type.CONVEX_FUNCTION, Type.OBJECTIVE), _OF_A_VECTOR),
    Type.REAL_FUNCTION: FunctionType((Type.REAL,), Type.REAL),
    Type.MAP: FunctionType((Type.VECTOR,), Type.VECTOR),
}
_OF_ONE_SIZE = {Type.VECTOR, Type.NORM, Type.SUBSET, Type.CONVEX_SET, *_FUNCTIONS} - {Type.REAL_FUNCTION}
_SPOKEN: dict[Type, str] = {
    Type.BOOL: "a condition",
    Type.UNKNOWN: "a name",
    Type.INFINITY: "infinity",
    Type.OBJECTIVE: "a function",
    Type.FIELD: "a sigma field",
}


def spoken(type: Type) -> str:
    if type.is_number or type is Type.VALUE:
        return "a number"
    return _SPOKEN.get(type, f"a {type}")


class _Typed(Protocol):
    op: str
    type: Type


Typed = TypeVar("Typed", bound=_Typed)


def expect(term: Typed, wanted: Type) -> Typed:
    """The term, if its type fits."""
    if term.type.fits(wanted):
        return term
    needed, found = spoken(wanted), spoken(term.type)
    if wanted == Type.FUNCTION and term.type.fits(Type.OBJECTIVE):
        hint = 'use subgradient(h, x, g); a "function" is differentiable, and so is a formula without kinks or poles'
        raise IllTyped(f"{term} may not be differentiable", hint, term=term)
    if wanted in (Type.FUNCTION, Type.OBJECTIVE):
        raise IllTyped("expected an unknown function here", 'declare F as "function"', term=term)
    if wanted in (Type.REAL_FUNCTION, Type.CONVEX_SET, Type.FILTRATION):
        raise IllTyped(f"expected {needed} here, not {found}", f'declare the name as "{wanted}"', term=term)
    if found in _NO_VALUES:
        shown = term if term.op == "at_time" else term.op or term
        raise IllTyped(f"{shown} is {found}, not a value", _NO_VALUES[found].format(term), term=term)
    raise IllTyped(f"expected {needed} here, not {found}", _HINTS.get((needed, found), ""), term=term)
