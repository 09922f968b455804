"""Conditions for every value of a type, and functions that are given by a formula."""

from __future__ import annotations

import inspect
from collections.abc import Callable

from ..operations import Form, Visibility, special
from ..terms import Bind, Name, Term
from ..traverse import substitute, unused_name
from ..types import Type, expect


def _every_type(_: Term, body: Term) -> Type:
    expect(body, Type.BOOL)
    return Type.BOOL


def _function_type(variable: Term, body: Term, *gradient: Term) -> Type:
    if variable.type.is_number:
        return Type.REAL_FUNCTION
    return Type.MAP if body.type.is_array else Type.FUNCTION if gradient else Type.OBJECTIVE


special(Form.QUANTIFIED, "Every", (Type.UNKNOWN,), _every_type, repeats=True, visibility=Visibility.HIDDEN)
# Its parts are its value and, if it is differentiable, its gradient. Only the body of an integral or the
# like may have a random name or a mean.
special(Form.OPAQUE, "Lambda", (Type.UNKNOWN,), _function_type, repeats=True, visibility=Visibility.HIDDEN)


def every(type: Type, body: Callable[..., Term], *beside: Term) -> Term:
    """For all values of the body's parameters. `beside` are the other terms that it is made of."""
    taken = frozenset().union(*(each.free for each in beside))
    names = [Name(unused_name(f"#{each}@{type}", taken), type) for each in inspect.signature(body).parameters]
    term = body(*names)
    for name in reversed(names):
        term = Bind.of("Every", name, term)
    return term


def at_point(binder: Bind, point: Term, part: int = 0) -> Term:
    return substitute(binder.parts[part], {binder.bound: expect(point, binder.variable.type)})
