"""Minimisers, limits and orders of growth, each as a condition that can be checked."""

from __future__ import annotations

from ..core.ops.logic import Eq
from ..core.ops.orders import O
from ..core.ops.piecewise import Abs
from ..core.terms import Name, Operand, Term, as_term
from ..core.traverse import substitute
from ..errors import BadInput


def is_argmin(point: Operand, objective: Term, over: Name, *, where: Term | None = None) -> Term:
    """The point is the only minimiser of the objective in the name `over`, among its values that meet `where`."""
    _refuse(over, as_term(point), "the minimiser")
    there = {over.name: as_term(point)}
    is_best = Eq(over, point) | (substitute(objective, there) < objective)
    return is_best if where is None else substitute(where, there) & (~where | is_best)


def tends_to(term: Operand, limit: Operand, over: Name, *, constant: Operand | None = None) -> Term:
    """The term is within constant/n of the limit, where n is the name `over`. That says more than convergence.

    With no constant, it is within O(1/n).
    """
    _refuse(over, as_term(limit), "the limit")
    return is_big_O(as_term(term) - limit, 1 / over, over, constant=constant)


def is_big_O(term: Operand, order: Operand, *varying: Name, constant: Operand | None = None) -> Term:
    """The term is at most the constant times the order in size. The constant may not mention what varies.

    With no constant, it is Eq(term, O(order)), and the claim's `constants` say what the hidden one may depend on.
    """
    if constant is None:
        return Eq(term, O(order))
    for name in varying:
        _refuse(name, as_term(constant), "the constant")
    return Abs(term) <= as_term(constant) * order


def _refuse(name: Name, term: Term, role: str) -> None:
    if not isinstance(name, Name):
        raise BadInput("expected the name that varies", "pass a name, such as z or T")
    if name.name in term.free:
        raise BadInput(f"{role} depends on {name}", "use a name that stands nowhere else", term=term)
