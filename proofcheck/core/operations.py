"""The record that says what an operation means. Readers, printers, back ends and the prover all consult it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, cast

from ..errors import BadInput, IllTyped
from .terms import ONE, RESOLVERS, SIGNATURES, Apply, Bind, Name, Operand, Over, Term, as_term
from .types import Type, expect, spoken


class Form(Enum):
    """How an operation is evaluated. Each back end has one rule for each form."""

    PRIMITIVE = auto()  # by `value`, from the values of all its operands
    DERIVED = auto()  # by `definition`, from the values of all its operands
    MACRO = auto()  # by `definition`, with the operands put in as they are written
    RELATION = auto()
    CONNECTIVE = auto()
    CHOICE = auto()
    BINDER = auto()
    ARRAY = auto()  # about arrays, by a rule that each back end has under its name
    QUANTIFIED = auto()  # a condition for every value of a type
    CALCULUS = auto()  # the certifier encloses it, and a kernel computes an approximation
    MEAN = auto()
    FIELD = auto()  # a σ-field
    LAW = auto()  # a condition on the law of its operands, which is not itself random
    FUNCTIONAL = auto()  # a value or a property of an unknown function or set
    STRUCTURE = auto()  # a hypothesis on the joint law
    OPAQUE = auto()  # it has no value at a point


class Visibility(Enum):
    RESERVED = auto()  # no claim may use its name for anything else
    WHEN_CALLED = auto()  # built in only where it is called and the claim gives the name no other meaning
    HIDDEN = auto()  # it has no name in formulas: it is an operator's sign, or is internal


class Latex(NamedTuple):
    """#1 and #2 in the head stand for operands, and #(1) for one in brackets if need be. The rest are listed."""

    head: str
    fences: tuple[str, str] = ("(", ")")
    binds: Literal["atom", "power", "open", "relation"] = "power"


class Requirement(NamedTuple):
    condition: Term
    failure: str  # what is undefined where the condition fails


class Partial(NamedTuple):
    """The seed times the derivative in one operand, and what makes the operation differentiable in that operand."""

    value: Term
    smooth_if: Term | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Operation:
    """Calling it builds a term."""

    name: str
    form: Form
    takes: tuple[Type, ...]
    gives: Type | Callable[..., Type]  # a function takes the operands
    repeats: bool = False  # the first operand
    visibility: Visibility = Visibility.WHEN_CALLED
    latex: Latex | None = None  # None for \operatorname{name}
    spellings: str = ""  # the words by which LaTeX may name it
    domain: Callable[..., Sequence[Requirement]] = lambda *operands: ()  # what it needs of its operands
    definition: Callable[..., Term] | None = None
    is_atomic: bool = False  # the prover does not unfold the definition
    value: Callable[..., Any] | None = None  # takes an Arithmetic first, which checks the domain
    mpmath: str = ""  # in a replay script, with {0} for an operand or {all}
    derivative: Callable[..., Sequence[Partial]] | None = None  # takes the seed first
    bound: Callable[..., Term] | None = None  # on its size, if its domain is all that its being defined takes
    is_transcendental: bool = False
    # The sizes of the operands and of the result, as in "mn,nk->mk", with | between cases. A digit is the value of
    # that operand. Without any, all arrays have one shape, which the result has too.
    sizes: str = ""
    word: str = ""  # its name in formulas, if that is not `name`
    resolve: Callable[..., Term | None] | None = None  # the other operation that it is for some types of operands

    def __post_init__(self) -> None:
        needs = {Form.PRIMITIVE: self.value, Form.DERIVED: self.definition, Form.MACRO: self.definition}
        is_named = self.visibility != Visibility.HIDDEN
        if needs.get(self.form, True) is None or (self.form == Form.PRIMITIVE and is_named and not self.mpmath):
            raise TypeError(f"the operation {self.name} lacks a rule")
        if OPERATIONS.setdefault(self.name, self) is not self:
            raise TypeError(f"the operation {self.name} is defined twice")
        SIGNATURES[self.name] = self._type_of
        if self.resolve:
            RESOLVERS[self.name] = self.resolve

    @cached_property
    def is_function_of_reals(self) -> bool:
        """Such a function is applied to vectors coordinate by coordinate."""
        is_numeric = self.form in (Form.PRIMITIVE, Form.DERIVED) and self.gives is not Type.BOOL
        return is_numeric and set(self.takes) == {Type.REAL}

    def __call__(self, *operands: Operand, given: Term | tuple[Term, ...] | None = None) -> Term:
        if given is None:
            return Apply(self.name, *operands)
        if f"{self.name}_given" not in OPERATIONS:
            raise BadInput(f"{self.name} takes no `given`", "only E, Var, P and subgaussian do")
        return Apply(f"{self.name}_given", *operands, Apply("generated", *given) if isinstance(given, tuple) else given)

    def __repr__(self) -> str:
        return self.name

    def _type_of(self, *operands: Term) -> Type:
        wanted = self.takes[:1] * max(1, len(operands)) if self.repeats else self.takes
        if len(wanted) != len(operands):
            listed = " and ".join(map(spoken, self.takes)) or "none"
            raise IllTyped(f"wrong number of arguments for {self.word or self.name}", f"it takes {listed}")
        if self.is_function_of_reals and any(each.type in (Type.VECTOR, Type.UNKNOWN) for each in operands):
            for operand in operands:
                expect(operand, Type.VECTOR if operand.type == Type.VECTOR else Type.REAL)
            return Type.VECTOR if any(each.type.is_array for each in operands) else Type.UNKNOWN
        for operand, type in zip(operands, wanted, strict=True):
            expect(operand, type)
        return self.gives if isinstance(self.gives, Type) else self.gives(*operands)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Binder(Operation):
    """It joins the body's values over a range of integers by the operation `joins`. Its definition takes the term."""

    form: Form = Form.BINDER
    visibility: Visibility = Visibility.RESERVED
    joins: str
    empty: Term | None  # its value over an empty range, if it has one

    def __call__(self, body: Operand, span: Name | tuple[Operand, ...]) -> Term:  # type: ignore[override]
        if self.name == "ForAll" and isinstance(span, Name):
            return Bind.of("Every", span, as_term(body))
        if self.name == "ForAll" and _is_a_point_and_a_set(span):
            return self(~Apply("in", *span) | body, cast(Name, span[0]))
        if isinstance(span, tuple) and len(span) == 2 and as_term(span[1]).type is Type.SUBSET and self.joins:
            body, span = Apply("among", Apply("in", *span), body), (span[0], ONE, Apply("dim", span[1]))
        if not isinstance(span, tuple) or len(span) != 3 or not isinstance(index := as_term(span[0]), Name):
            raise BadInput(f"{self.name} needs an index and two limits", f"write {self.name}(..., (s, 1, T))")
        if self.name == "Sum" and any(as_term(each).type is Type.INFINITY for each in (span[1], span[2])):
            return Apply("Series", Bind.of("Lambda", Name(index.name, Type.INT), as_term(body)), span[1], span[2])
        term = Over(self.name, index.name, body, span[1], span[2])
        # A Python helper that is handed its own index has already mixed the two up in the body.
        if index.name in term.low.free | term.high.free:
            raise BadInput(f"{index} is both the index and in a limit", "use another index", term=term)
        return term


def _is_a_point_and_a_set(span: object) -> bool:
    return isinstance(span, tuple) and len(span) == 2 and as_term(span[1]).type is Type.CONVEX_SET


OPERATIONS: dict[str, Operation] = {}


def primitive(name: str, takes: tuple[Type, ...], gives: Type | Callable[..., Type], **rules: Any) -> Operation:
    return Operation(name=name, form=Form.PRIMITIVE, takes=takes, gives=gives, **rules)


def derived(name: str, takes: tuple[Type, ...], gives: Type | Callable[..., Type], **rules: Any) -> Operation:
    return Operation(name=name, form=Form.DERIVED, takes=takes, gives=gives, **rules)


def special(
    form: Form, name: str, takes: tuple[Type, ...], gives: Type | Callable[..., Type], **rules: Any
) -> Operation:
    return Operation(name=name, form=form, takes=takes, gives=gives, **rules)


def macro(name: str, takes: tuple[Type, ...], gives: Type | Callable[..., Type], **rules: Any) -> Operation:
    return Operation(name=name, form=Form.MACRO, takes=takes, gives=gives, **rules)


def binder_of(term: Term) -> Binder:
    operation = OPERATIONS[term.op]
    assert isinstance(operation, Binder)
    return operation


def form_of(term: Term) -> Form | None:
    return OPERATIONS[term.op].form if term.op else None


def named(*wanted: Form | Visibility) -> tuple[str, ...]:
    """The operations that have one of these forms or visibilities."""
    return tuple(name for name, each in OPERATIONS.items() if each.form in wanted or each.visibility in wanted)


@lru_cache(maxsize=2**13)
def unfold(term: Term) -> Term:
    """By its operation's definition."""
    definition = OPERATIONS[term.op].definition
    assert definition is not None
    return definition(term) if isinstance(term, Over) else definition(*term.parts)


def size_bound(term: Term) -> Term | None:
    bound = OPERATIONS[term.op].bound if term.op else None
    return None if bound is None else bound(*term.parts)


def common_type(*operands: Term, verb: str = "added to") -> Type:
    """The least type that all of these values fit."""
    types = {each.type for each in operands}
    if arrays := {each for each in types if each.is_array}:
        if len(arrays) > 1:
            raise IllTyped(f"a vector is {verb} a matrix", "diag(v) and outer(u, v) turn vectors into matrices")
        if Type.MATRIX in arrays and not types.isdisjoint((Type.INT, Type.REAL)):
            hint = "write c*eye(d) for a multiple of the identity, or c*outer(ones(m), ones(n)) for c in each entry"
            raise IllTyped(f"a matrix is {verb} a number", hint)
        if not types.isdisjoint((Type.INT, Type.REAL)):
            hint = "undeclared names are reals; declare each vector, or take a norm"
            raise IllTyped(f"a vector is {verb} a number", hint)
        return arrays.pop()
    if Type.UNKNOWN in types:
        return Type.UNKNOWN if types.isdisjoint((Type.INT, Type.REAL)) else Type.REAL
    return next(each for each in (Type.REAL, Type.INT, Type.ZERO) if each in types)


def is_elementwise(term: Term) -> bool:
    """Whether it works on each coordinate of vectors, and is more than a linear combination or an equation."""
    if not isinstance(term, Apply) or not any(each.type == Type.VECTOR for each in term.parts):
        return False
    if term.op in ("+", "=="):
        return any(each.type in (Type.INT, Type.REAL) for each in term.parts)
    if term.op in ("*", "/"):
        return all(each.type.is_array for each in term.parts[term.op == "/" :])
    return term.op in ("<", "<=", ">=", ">") or OPERATIONS[term.op].is_function_of_reals


def whole_if_all(*operands: Term) -> Type:
    return Type.INT if all(each.type.is_whole for each in operands) else Type.REAL
