"""Typed, inert SymPy nodes: `x/x` stays `x/x`, so a formula keeps the form and the domain it was printed with.

A term is checked when it is built. Every attribute is derived from `args`, so terms hash, pickle and `xreplace` like
any SymPy expression.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import singledispatch
from numbers import Integral, Rational
from pkgutil import resolve_name
from typing import Any, NoReturn, Self, cast
from weakref import WeakValueDictionary

import sympy
from sympy.core.symbol import Str

from ..errors import BadInput, IllTyped
from .types import SequenceType, Sizes, Type, expect, spoken

MAX_DEPTH = 100
SIGNATURES: dict[str, Callable[..., Type]] = {}  # for each operation, its type from its operands

# A sign with several meanings, such as @, and what it is for typed operands. "[]" is indexing, and "()" a call.
RESOLVERS: dict[str, Callable[..., Term | None]] = {}


class Term(sympy.Expr):
    """A number, a vector or a condition."""

    __slots__ = ("__weakref__", "_hash", "_labels", "depth", "free", "is_typed", "op", "parts", "type")
    op: str  # the name of its operation, if it has one
    parts: tuple[Term, ...]
    type: Type
    is_typed: bool  # whether all its names have types
    free: frozenset[str]
    depth: int
    _hash: int
    _labels: tuple[Any, ...]

    _sign = ""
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
        resolve = RESOLVERS.get(labels[0] if cls is Apply else cls._sign)
        if resolve and (meant := resolve(*parts)) is not None:
            return cast(Self, meant)
        term: Self = sympy.Expr.__new__(cls, *map(_label, labels), *parts)
        term.op, term.parts, term._labels, term._hash = "", parts, labels, hash((cls.__name__, labels[:1], parts))
        term.free = frozenset().union(*(part.free for part in parts))
        term.depth = 1 + max((part.depth for part in parts), default=0)
        term.is_typed = all(part.is_typed for part in parts)
        term._complete(*labels)
        _TERMS[key] = term
        return term

    def _complete(self, *labels: Any) -> None:
        """Set the type, and the attributes of this class of term."""
        raise NotImplementedError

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
        try:
            return self._make(self._labels, parts)
        except IllTyped as error:
            error.term = self if error.term is None else error.term
            raise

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

    def __matmul__(self, other: Operand) -> Term:
        return Apply("@", self, other)

    def __mod__(self, other: Operand) -> Term:
        return Apply("%", self, other)

    def __rmod__(self, other: Operand) -> Term:
        return Apply("%", other, self)

    def __lshift__(self, other: Operand) -> Term:
        return Apply("<<", self, other)

    def __rlshift__(self, other: Operand) -> Term:
        return Apply("<<", other, self)

    def __rshift__(self, other: Operand) -> Term:
        return Apply(">>", self, other)

    def __rrshift__(self, other: Operand) -> Term:
        return Apply(">>", other, self)

    def __getitem__(self, index: Operand | tuple[Operand, ...]) -> Term:
        indices = index if isinstance(index, tuple) else (index,)
        return Item(self, *indices) if isinstance(self, Name) else Apply("at", self, *indices)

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


class _TypeLabel(sympy.Atom):
    """A type among SymPy's `args`."""

    __slots__ = ("type",)

    def __new__(cls, type: Type) -> Self:
        label: Self = sympy.Atom.__new__(cls)
        label.type = type
        return label

    def __getnewargs__(self) -> tuple[Type]:
        return (self.type,)

    _hashable_content = __getnewargs__


def _label(label: object) -> object:
    if isinstance(label, Type):
        return _TypeLabel(label)
    return sympy.Rational(*label) if isinstance(label, tuple) else Str(str(label))


class Number(Term):
    __slots__ = ("value",)
    __match_args__ = ("value",)
    value: Fraction

    def __new__(cls, value: Any) -> Self:
        return cls._make(((int(value.numerator), int(value.denominator)),), ())

    def _complete(self, *labels: Any) -> None:
        self.value = Fraction(*labels[0])
        self.type = Type.ZERO if self.value == 0 else Type.INT if self.value.denominator == 1 else Type.REAL


class Name(Term):
    """A free, defined or bound name. It has no type until its claim is assembled, unless it is given one."""

    __slots__ = ("name",)
    __match_args__ = ("name",)
    name: str

    def __new__(cls, name: Any, type: Any = Type.UNKNOWN, *more: Any) -> Self:
        labels = (each.type if isinstance(each, _TypeLabel) else each for each in (type, *more))
        return cls._make((str(name), *(each if isinstance(each, Type) else str(each) for each in labels)), ())

    def _complete(self, *labels: Any) -> None:
        self.name, self.type = labels[:2]
        self.free, self.is_typed = frozenset((self.name,)), self.type is not Type.UNKNOWN

    def __call__(self, *arguments: Operand) -> Term:
        return Call(self, *arguments)


class Declared(Name):
    """A name that brings its own declaration, as in a Python lemma. Further labels are "random", and its Sizes."""

    __slots__ = ()

    @property
    def is_random(self) -> bool:
        return "random" in self._labels[2:]

    @property
    def sizes(self) -> Sizes:
        return next((each for each in self._labels[2:] if isinstance(each, Sizes)), Sizes())


class Item(Term):
    """A term of a sequence. A recurrence runs along `index`, and `places` are the other indices."""

    __slots__ = ("index", "name", "places")
    __match_args__ = ("name", "index")
    _sign = "[]"
    name: str
    index: Term
    places: tuple[Term, ...]

    def __new__(cls, sequence: Term, *indices: Operand) -> Self:
        return cls._make((), (sequence, *map(as_term, indices)))

    def _complete(self, *labels: Any) -> None:
        sequence, *indices = self.parts
        self.name, self.type, kind = sequence.name, sequence.type.of_terms, sequence.type
        if sequence.is_typed and not isinstance(kind, SequenceType):
            hint = f'declare {self.name} as "real[T]" or "vector[T]", or define {self.name}[t]'
            raise IllTyped(f"{self.name} is not a sequence", hint)
        if isinstance(kind, SequenceType) and kind.indices != len(indices):
            count = "one index" if kind.indices == 1 else f"{kind.indices} indices"
            raise IllTyped(f"{self.name} takes {count}", "several go in one bracket, as in x[t, m]")
        indices = [expect(each, Type.REAL) for each in indices]
        self.index = indices.pop(kind.along if isinstance(kind, SequenceType) else 0)
        self.places = tuple(indices)

    def at(self, index: Term) -> Item:
        """With the same places."""
        return term_of(self.parts[0], index, self.places)

    def __call__(self, *arguments: Operand) -> Term:
        return Call(self, *arguments)


def term_of(sequence: Term, index: Term, places: Sequence[Term]) -> Item:
    along = sequence.type.along if isinstance(sequence.type, SequenceType) else 0
    return Item(sequence, *places[:along], index, *places[along:])


class Call(Term):
    """A use of a definition that takes arguments, or of an unknown function."""

    __slots__ = ("arguments", "name")
    _sign = "()"
    __match_args__ = ("name", "arguments")
    name: str
    arguments: tuple[Term, ...]

    def __new__(cls, function: Term, *arguments: Operand) -> Self:
        return cls._make((), (function, *map(as_term, arguments)))

    def _complete(self, *labels: Any) -> None:
        function = self.parts[0]
        self.name, self.arguments, self.type = function.name, self.parts[1:], Type.UNKNOWN
        if (signature := function.type.signature) is not None:
            if len(signature.parameters) != len(self.arguments):
                listed = " and ".join(map(spoken, signature.parameters))
                raise IllTyped(f"wrong number of arguments for {self.name}", f"it takes {listed}")
            for argument, type in zip(self.arguments, signature.parameters, strict=True):
                expect(argument, type)
            self.type = signature.result
        elif function.is_typed:
            raise IllTyped(f"{self.name} is not a function", f"a product needs a *, as in {self.name}*(...)")


class Apply(Term):
    """A built-in operator, function, relation or connective."""

    __slots__ = ()
    __match_args__ = ("op", "parts")

    def __new__(cls, op: Any, *operands: Operand) -> Self:
        return cls._make((str(op),), tuple(map(as_term, operands)))

    def _complete(self, *labels: Any) -> None:
        self.op = labels[0]
        self.type = SIGNATURES[self.op](*self.parts)


class Over(Term):
    """A sum, product, extreme or quantifier over the integers from `low` to `high`, both included."""

    __slots__ = ("body", "high", "index", "low")
    __match_args__ = ("op", "body", "index", "low", "high")
    body: Term
    index: str
    low: Term
    high: Term

    def __new__(cls, op: Any, index: Any, body: Operand, low: Operand, high: Operand) -> Self:
        return cls._make((str(op), str(index)), (as_term(body), as_term(low), as_term(high)))

    def _complete(self, *labels: Any) -> None:
        (self.op, self.index), (self.body, self.low, self.high) = labels, self.parts
        self.free = (self.body.free - {self.index}) | self.low.free | self.high.free
        self.type = SIGNATURES[self.op](*self.parts)

    @property
    def variable(self) -> Name:
        return Name(self.index, Type.INT)

    @property
    def has_whole_limits(self) -> bool:
        return self.low.type.is_whole and self.high.type.is_whole


class Bind(Term):
    """It binds a name that ranges over a whole type: `Every` is a condition, and `Lambda` a function.

    The name's declaration is part of the term, so it outlives the types of the free names.
    """

    __slots__ = ("body", "bound")
    __match_args__ = ("op", "body", "bound")
    body: Term
    bound: str

    def __new__(cls, op: Any, name: Any, type: Any, sizes: Any, *parts: Term) -> Self:
        types = (each.type if isinstance(each, _TypeLabel) else each for each in (type, sizes))
        return cls._make((str(op), str(name), *types), parts)

    @classmethod
    def of(cls, op: str, variable: Name, *parts: Term) -> Self:
        sizes = variable.sizes if isinstance(variable, Declared) else Sizes()
        is_plain = variable.type in (Type.UNKNOWN, Type.INT, Type.REAL, Type.VECTOR)
        if not is_plain or (isinstance(variable, Declared) and variable.is_random):
            problem = f"ForAll cannot bind {variable}, which is not a fixed number or vector"
            raise IllTyped(problem, 'use a name of its own, declared as "real", "int" or "vector"', term=variable)
        return cls(op, variable.name, variable.type, sizes, *parts)

    def _complete(self, *labels: Any) -> None:
        self.op, self.bound, self.body = labels[0], labels[1], self.parts[0]
        self.free -= {self.bound}
        self.is_typed &= labels[2] is not Type.UNKNOWN
        self.type = SIGNATURES[self.op](self.variable, *self.parts)

    @property
    def variable(self) -> Name:
        return Name(self.bound, self._labels[2])

    @property
    def sizes(self) -> Sizes:
        return cast(Sizes, self._labels[3])

    def binding(self, variable: Name, *parts: Term) -> Bind:
        return Bind(self.op, variable.name, variable.type, self.sizes, *parts)


def is_internal(name: str) -> bool:
    """The names that proofcheck makes for itself have one of these signs, or end in a space. No claim may use one."""
    return not name or name != name.strip() or not set(name).isdisjoint("#$@")


def addends(term: Term) -> tuple[Term, ...]:
    return term.parts if term.op == "+" else (term,)


@singledispatch
def as_term(value: object) -> Term:
    """`conversion` adds the rules for floats and for SymPy's own expressions."""
    if isinstance(value, Integral | Rational) and not isinstance(value, bool):
        return Number(value)
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise BadInput(
            f"got a plain {value} where a formula belongs",
            "== and != compare the spelling of two terms; write Eq(a, b) or Ne(a, b)",
        )
    raise BadInput(f"a {type(value).__name__} cannot be part of a formula", "use terms, integers and Fractions")


as_term.register(Term, lambda term: term)
ZERO, ONE = Number(0), Number(1)
