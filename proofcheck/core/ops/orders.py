"""Orders of growth. Each takes its bracket, and then the names on which the hidden constant may depend."""

from __future__ import annotations

from ..operations import Form, Latex, special
from ..terms import Term
from ..types import Type, expect

__all__ = ["O", "Omega", "Otilde"]


def _order_type(bracket: Term, *constants: Term) -> Type:
    expect(bracket, Type.REAL)
    return Type.REAL


O, Omega, Otilde = (  # noqa: E741
    special(Form.CALCULUS, name, (Type.UNKNOWN,), _order_type, repeats=True, latex=Latex(latex))
    for name, latex in (("O", r"\mathcal{O}"), ("Omega", r"\Omega"), ("Otilde", r"\tilde{\mathcal{O}}"))
)
ORDERS = ("O", "Omega", "Otilde")
