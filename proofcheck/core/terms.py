"""Inert SymPy nodes: `x/x` stays `x/x`, so a formula keeps the form and the domain it was printed with.

Every attribute is derived from `args`, so terms hash, pickle and `xreplace` like any SymPy expression.
"""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from pkgutil import resolve_name
from typing import Any, NoReturn, Self
from weakref import WeakValueDictionary

import sympy
from sympy.core.symbol import Str

from ..errors import BadInput
from .signatures import FUNCTIONS, RELATIONS, Kind

MAX_DEPTH = 100
RANDOM = "random "  # before a kind
_TYPED_DIGITS = 13


class Term(sympy.Expr):
    """A number, a vector or a condition."""

    __slots__ = ("__weakref__", "_hash", "_labels", "depth", "free", "parts")
    parts: tuple[Term, ...]
    free: frozenset[str]
    depth: int
    _hash: int
    _labels: tuple[Any, ...]

    _op_priority = 1000.0
    _iterable = False
    __iter__: Any = None
    is_commutative = True
    is_number = False

    @classmethod
    def _make(cls, labels: tuple[Any, ...], parts: tuple[Term, ...]) -> Self:
        """Equal terms are one object as far as can be, which makes comparing them cheap."""
        key = (cls, labels, parts)
        if (known := _TERMS.get(key)) is not None:
            return known
        term: Self = sympy.Expr.__new__(cls, *map(_label, labels), *parts)
        term.parts, term._labels, term._hash = parts, labels, hash((cls.__name__, labels, parts))
        term.free = frozenset().union(*(part.free for part in parts))
        term.depth = 1 + max((part.depth for part in parts), default=0)
        _TERMS[key] = term
        return term

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other or type(other) is not type(self) or other._hash != self._hash:
            return self is other
        return self._labels == other._labels and self.parts == other.parts

    def __ne__(self, other: object) -> bool:
        return not self == other

    def with_parts(self, *parts: Term) -> Term:
        if parts == self.parts:
            return self
        rebuilt: Term = self.func(*self._labels, *parts)
        return rebuilt

    def __add__(self, other: Operand) -> Term:
        return Apply("+", *addends(self), as_term(other))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __neg__(self) -> Term:
        return Apply("neg", self)

    def __mul__(self, other: Operand) -> Term:
        return Apply("*", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return Apply("*", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return Apply("/", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return Apply("/", other, self)

    def __pow__(self, other: Operand) -> Term:
        return Apply("**", self, other)

    def __rpow__(self, other: Operand) -> Term:
        return Apply("**", other, self)

    def __abs__(self) -> Term:
        return Apply("Abs", self)

    def __lt__(self, other: Operand) -> Term:
        return Apply("<", self, other)

    def __le__(self, other: Operand) -> Term:
        return Apply("<=", self, other)

    def __gt__(self, other: Operand) -> Term:
        return Apply(">", self, other)

    def __ge__(self, other: Operand) -> Term:
        return Apply(">=", self, other)

    def __and__(self, other: Operand) -> Term:
        return Apply("and", self, other)

    def __or__(self, other: Operand) -> Term:
        return Apply("or", self, other)

    def __invert__(self) -> Term:
        return Apply("not", self)

    def __bool__(self) -> NoReturn:
        raise BadInput(
            "Python asked whether a formula is true, which would silently drop part of it",
            "write 0 < b < 1 as two hypotheses or as (0 < b) & (b < 1); use &, |, ~, If, Min and Max "
            "for and, or, not, if, min and max",
            term=self,
        )

    def __str__(self) -> str:
        return _printed("text", self)

    def _sympystr(self, printer: object) -> str:
        return str(self)

    def _latex(self, printer: object) -> str:
        return _printed("latex", self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._latex(None)}$"


Operand = Term | int | float | Fraction
_TERMS: WeakValueDictionary[object, Term] = WeakValueDictionary()


def _printed(printer: str, term: Term) -> str:
    """The printers are looked up by name, since they rest on the terms and no verdict rests on them."""
    return str(resolve_name(f"proofcheck.syntax.{printer}:{printer}")(term))


def _label(label: object) -> object:
    return Str(label) if isinstance(label, str) else sympy.Rational(*label) if isinstance(label, tuple) else label


class Number(Term):
    __slots__ = ("value",)
    __match_args__ = ("value",)
    value: Fraction

    def __new__(cls, value: Any) -> Self:
        exact = Fraction(int(value.numerator), int(value.denominator))
        term = cls._make((exact.as_integer_ratio(),), ())
        term.value = exact
        return term


class Name(Term):
    """A free, defined or bound name. What it stands for is recorded in the statement."""

    __slots__ = ("name",)
    __match_args__ = ("name",)
    name: str

    def __new__(cls, name: Any) -> Self:
        return cls._named(str(name))

    @classmethod
    def _named(cls, name: str, *labels: Any) -> Self:
        term = cls._make((name, *labels), ())
        term.name = name
        term.free = frozenset((name,))
        return term

    def __getitem__(self, index: Operand) -> Term:
        return Item(self, index)

    def __call__(self, *arguments: Operand) -> Term:
        return Call(self, *arguments)


class Declared(Name):
    """A name that brings its own declaration, as in a Python lemma."""

    __slots__ = ("is_random", "kind", "length")
    kind: Kind
    is_random: bool
    length: Term | None

    def __new__(cls, name: Any, kind: Any, *length: Term) -> Self:
        term = cls._named(str(name), str(kind), *length)
        term.kind, term.is_random = Kind(str(kind).removeprefix(RANDOM)), str(kind).startswith(RANDOM)
        term.length = length[0] if length else None
        return term


class Item(Term):
    """A term of a sequence."""

    __slots__ = ("index", "name")
    __match_args__ = ("name", "index")
    name: str
    index: Term

    def __new__(cls, sequence: Name, index: Operand) -> Self:
        term = cls._make((), (sequence, as_term(index)))
        term.name, term.index = sequence.name, term.parts[1]
        return term


class Call(Term):
    """A use of a definition that takes arguments, or of an unknown function."""

    __slots__ = ("arguments", "name")
    __match_args__ = ("name", "arguments")
    name: str
    arguments: tuple[Term, ...]

    def __new__(cls, function: Name, *arguments: Operand) -> Self:
        term = cls._make((), (function, *map(as_term, arguments)))
        term.name, term.arguments = function.name, term.parts[1:]
        return term


class Apply(Term):
    """A built-in operator, function, relation or connective. `a - b` is `+` of `a` and `neg` of `b`."""

    __slots__ = ("op",)
    __match_args__ = ("op", "parts")
    op: str

    def __new__(cls, op: Any, *operands: Operand) -> Self:
        term = cls._make((str(op),), tuple(map(as_term, operands)))
        term.op = str(op)
        return term


class Over(Term):
    """A sum, product, extreme or quantifier over the integers from `low` to `high`, both included."""

    __slots__ = ("body", "high", "index", "low", "op")
    __match_args__ = ("op", "body", "index", "low", "high")
    op: str
    body: Term
    index: str
    low: Term
    high: Term

    def __new__(cls, op: Any, index: Any, body: Operand, low: Operand, high: Operand) -> Self:
        term = cls._make((str(op), str(index)), (as_term(body), as_term(low), as_term(high)))
        term.op, term.index = str(op), str(index)
        term.body, term.low, term.high = term.parts
        term.free = (term.body.free - {term.index}) | term.low.free | term.high.free
        return term


def is_free_to_use(name: str) -> bool:
    """The names that proofcheck makes for itself have one of these signs, or end in a space."""
    return bool(name) and name == name.strip() and set(name).isdisjoint("#$@")


def addends(term: Term) -> tuple[Term, ...]:
    return term.parts if isinstance(term, Apply) and term.op == "+" else (term,)


def as_term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise BadInput(
            f"got a plain {value} where a formula belongs",
            "== and != compare the spelling of two terms; write Eq(a, b) or Ne(a, b)",
        )
    if isinstance(value, Integral | Rational):
        return Number(value)
    if isinstance(value, float | sympy.Float):
        return _typed_decimal(float(value))
    if isinstance(value, sympy.Basic):
        return _from_sympy(value)
    raise BadInput(f"a {type(value).__name__} cannot be part of a formula", "use terms, integers and Fractions")


def _typed_decimal(value: float) -> Term:
    decimal = Decimal(repr(value))
    if not decimal.is_finite() or len(decimal.normalize().as_tuple().digits) > _TYPED_DIGITS:
        raise BadInput(
            f"the float {value!r} is not a short decimal, so its exact value is unclear",
            "write a quotient as Fraction(1, 3), and a long decimal as Fraction('0.36787944117144233')",
        )
    return Number(Fraction(decimal))


def _from_sympy(value: Any) -> Term:
    """A user's own SymPy, taken as it stands after whatever SymPy has already simplified."""
    head = type(value).__name__
    if isinstance(value, sympy.Symbol):
        return _from_symbol(value)
    if value is sympy.pi:
        return PI
    if value is sympy.E:
        return Apply("exp", ONE)
    if isinstance(value, sympy.Sum | sympy.Product):
        term = as_term(value.function)
        for index, low, high in value.limits:
            term = Over(head, index.name, term, low, high)
        return term
    if head == "Add":
        return Apply("+", *value.args)
    if head == "Mul":
        first, rest = value.as_two_terms()
        return Apply("*", first, rest)
    op = {"Pow": "**", "And": "and", "Or": "or", "Not": "not"}.get(head) or getattr(value, "rel_op", head)
    if op in FUNCTIONS or op in RELATIONS or op in ("**", "and", "or", "not"):
        return Apply(op, *value.args)
    raise BadInput(f"SymPy's {head} is not part of the language", "build it from proofcheck's own functions")


def _from_symbol(symbol: Any) -> Term:
    if isinstance(symbol, sympy.Dummy):
        raise BadInput(f"the Dummy {symbol} has no name of its own", "use a Symbol, or reals() and integers()")
    for flags, kind in (({}, Kind.REAL), ({"real": True}, Kind.REAL), ({"integer": True}, Kind.INT)):
        if symbol == sympy.Symbol(symbol.name, **flags):
            return Declared(symbol.name, kind)
    raise BadInput(
        f"the symbol {symbol} carries assumptions, which SymPy uses to rewrite formulas",
        "make it with reals() or integers(), and state the assumptions as hypotheses",
    )


ZERO, ONE = Number(0), Number(1)
PI = Apply("pi")
