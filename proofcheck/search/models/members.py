"""An unknown function as a member of the family, whose numbers are variables."""

from __future__ import annotations

from typing import Any

from ...core.definitions import Variable
from ...core.family import SHAPES, Family
from ...core.statement import Statement
from ...core.terms import ZERO, Name, Term
from ...core.traverse import subterms
from ...core.types import Type


class Member:
    """Pieces that the hypotheses rule out, or that leave the infimum unknown, are left out."""

    def __init__(self, statement: Statement, name: str, pieces: tuple[str, ...]) -> None:
        self._name, self._shape = name, statement.variables[name].shape
        self.variables: dict[str, Variable] = {}
        own = [each for each in statement.randomness.properties if name in each.parts[0].free]
        has_infimum = any(each.op == "infimum" and name in each.free for each in subterms(*statement.terms))
        kept = _allowed(pieces, {each.op for each in own}, has_infimum)
        has_offsets = not has_infimum and len(kept) > 1

        def ridge() -> tuple[Term, ...]:
            return self._new(Type.REAL), self._new(Type.VECTOR), self._new(Type.REAL, has_offsets)

        # In the order of a `Function`'s fields.
        self.fields: list[Any] = [
            self._new(Type.REAL),
            self._new(Type.VECTOR, "slope" in kept),
            self._new(Type.REAL, "bowl" in kept),
            self._new(Type.VECTOR, {"slope", "level"}.isdisjoint(kept) or len(kept) > 2),
            *(tuple(ridge() for each in kept if each == shape) for shape in SHAPES),
        ]
        self.family = Family.of(self.fields, lambda term: term)
        self.hypotheses = [self.family.has(each.op, *each.parts[1:]) for each in own]
        self.hypotheses += [self.family.has_level_as_infimum()] if has_infimum else []

    def _new(self, type: Type, is_wanted: bool = True) -> Term:
        if not is_wanted:
            return ZERO
        name = f"{self._name}@{len(self.variables)}"
        self.variables[name] = Variable(name, type, shape=self._shape if type.is_array else ())
        return Name(name, type)


def _allowed(pieces: tuple[str, ...], properties: set[str], has_infimum: bool) -> list[str]:
    barred = {"slope", "softplus"} if has_infimum else set()
    barred |= {"bowl", "square"} if "lipschitz" in properties else set()
    kept = [each for each in pieces if each not in barred] or ["huber"]
    return [*kept, "bowl"] if "strongly_convex" in properties and "bowl" not in barred else kept
