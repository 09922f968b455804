"""σ-fields, conditional means, and the conditions on a law that are stated with them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...errors import IllTyped
from ..operations import Form, Operation, Visibility, special
from ..terms import ONE, ZERO, Apply, Term
from ..types import Type, expect
from .logic import If
from .norms import squared
from .powers import exp
from .probability import E, mean_type
from .quantified import every

__all__ = ["known", "subgaussian"]

CONDITIONAL_MEANS = ("E_given", "Var_given", "P_given")
_hidden = partial(special, visibility=Visibility.HIDDEN)


def _generated_type(*parts: Term) -> Type:
    for each in parts:
        if each.type is Type.BOOL:
            problem = "this is ambiguous: it may mean the mean over this event, or the mean given whether it happens"
            raise IllTyped(problem, "write E(X if p else 0)/P(p), or given=(1 if p else 0)", term=each)
        if each.type is not Type.FIELD:
            expect(each, Type.VALUE)
    return Type.FIELD


at_time = _hidden(Form.FIELD, "at_time", (Type.FILTRATION, Type.REAL), Type.FIELD)
# The least σ-field that holds the fields among its operands, and determines the values.
generated = _hidden(Form.FIELD, "generated", (Type.UNKNOWN,), _generated_type, repeats=True)
# That of a sequence's terms up to an index.
history = _hidden(Form.FIELD, "history", (Type.UNKNOWN, Type.REAL), Type.FIELD)


def _with_field(
    form: Form, name: str, takes: tuple[Type, ...], gives: Type | Callable[..., Type], **rules: object
) -> Operation:
    """Its last operand is a field. A value there stands for the field that it generates."""

    def resolve(*parts: Term) -> Term | None:
        is_value = len(parts) > len(takes) and parts[-1].type not in (Type.FIELD, Type.UNKNOWN)
        return Apply(name, *parts[:-1], generated(parts[-1])) if is_value else None

    return special(
        form, name, (*takes, Type.FIELD), gives, **{"visibility": Visibility.HIDDEN, **rules}, resolve=resolve
    )


E_given = _with_field(Form.MEAN, "E_given", (Type.VALUE,), lambda x, _: mean_type(x), word="E")
_with_field(
    Form.MACRO, "Var_given", (Type.VALUE,), Type.REAL, word="Var",
    definition=lambda x, field: E_given(squared(x - E_given(x, field)), field),
)  # fmt: skip
_with_field(
    Form.MACRO, "P_given", (Type.BOOL,), Type.REAL, word="P",
    definition=lambda event, field: E_given(If(event, ONE, ZERO), field),
)  # fmt: skip


def _of_a_quantity(term: Term, *_: Term) -> Type:
    if term.type is not Type.BOOL:
        expect(term, Type.VALUE)
    return Type.BOOL


def _subgaussian(x: Term, s: Term, field: Term | None = None) -> Term:
    beside = (x, s) if field is None else (x, s, field)
    return every(Type.REAL, lambda c: E(exp(c * x), given=field) <= exp(c**2 * s**2 / 2), *beside)


known = _with_field(
    Form.LAW, "known", (Type.UNKNOWN,), _of_a_quantity, visibility=Visibility.WHEN_CALLED, spellings="known"
)
independent_of = _with_field(Form.LAW, "independent_of", (Type.UNKNOWN,), _of_a_quantity, word="independent")
subgaussian = special(
    Form.LAW, "subgaussian", (Type.REAL, Type.REAL), Type.BOOL, spellings="subgaussian", definition=_subgaussian,
    is_atomic=True,
)  # fmt: skip
# The inequality holds almost surely, so s may be random.
_with_field(
    Form.LAW, "subgaussian_given", (Type.REAL, Type.REAL), Type.BOOL, word="subgaussian",
    definition=_subgaussian, is_atomic=True,
)  # fmt: skip
