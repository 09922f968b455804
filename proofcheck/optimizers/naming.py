"""Names for a system's own sequences and indices, which keep clear of the user's."""

from __future__ import annotations

from collections.abc import Callable

from ..core.ops.logic import Eq
from ..core.terms import ONE, Name, Operand, Over, Term, as_term
from ..core.traverse import unused_name
from ..errors import BadInput

Indexed = Callable[[Term], Operand]


def own_name(spelling: str) -> Name:
    if not isinstance(spelling, str) or not spelling.isidentifier():
        raise BadInput(f"{spelling!r} is not a name", 'write one word, as in name="w"')
    return Name(spelling)


def sequence(given: object, role: str) -> Name:
    if not isinstance(given, Name):
        raise BadInput(f"{role} must be the name of a sequence", "pass v, not v[t] or an array")
    return given


def _index(stem: str, body: Indexed, *others: Term) -> Name:
    """One that captures no name of the body or of the other terms."""
    if isinstance(body, Term) or not callable(body):
        raise BadInput("expected a function of the round", "write lambda t: ...")
    return Name(unused_name(stem, as_term(body(ONE)).free.union(*(each.free for each in others))))


def over(op: str, body: Indexed, low: Operand, high: Operand, stem: str = "s") -> Term:
    index = _index(stem, body, as_term(low), as_term(high))
    return Over(op, index.name, body(index), low, high)


def rule(name: Name, body: Indexed, stem: str = "t") -> Term:
    """The equation that defines each term of a sequence."""
    index = _index(stem, body, name)
    return Eq(name[index], body(index))
