"""The parts of a goal as it is printed, on its smaller and its larger side, and the bounds that replace them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..core.terms import Number, Over, Term
from .facts import for_all
from .goals import gap_of, smaller_first
from .logic.context import Context, Theorem
from .session import Prover

TWO = Number(2)


class Bound(NamedTuple):
    old: Term
    new: Term
    relation: str  # of the old term to the new one
    proof: Callable[[], Theorem | None]

    @property
    def is_equation(self) -> bool:
        return self.relation == "=="

    @property
    def is_upper(self) -> bool:
        return self.relation != ">="


def signed(term: Term, is_added: bool = True) -> Iterator[tuple[Term, bool]]:
    """Its addends and factors, and whether it rises with each, if all factors are positive."""
    yield term, is_added
    if term.op in ("+", "*", "neg", "/"):
        for part in term.parts[:1] if term.op == "/" else term.parts:
            yield from signed(part, is_added != (term.op == "neg"))


def is_square_of_norm(term: Term) -> bool:
    return term.op == "**" and term.parts[0].op == "norm" and term.parts[1] == TWO


def overs(terms: list[Term], op: str) -> list[Over]:
    return [each for each in terms if isinstance(each, Over) and each.op == op and each.has_whole_limits]


class Shapes:
    def __init__(self, prover: Prover, context: Context, goal: Term) -> None:
        self._prover, self._session, self._context = prover, prover.session, context
        small, large = goal.parts if gap_of(goal) is None else smaller_first(goal)
        parts = dict.fromkeys([*signed(small, False), *signed(large)])
        self._small, self._large = ([e for e, is_added in parts if is_added == side] for side in (False, True))
        self._all = [*self._small, *self._large]

    def _law(self, name: str, **values: Term) -> Callable[[], Theorem | None]:
        def proof() -> Theorem | None:
            law = self._session.law(self._context, name, **values)
            return self._session.applied(self._context, law, self._premise)

        return proof

    def _applied_with(self, law: Theorem, fact: Theorem) -> Theorem | None:
        """The law's conclusion, where the fact gives some of its premises."""
        session = self._session
        return session.applied(
            self._context, law, lambda context, e: session.linear(context, e, [fact]) or self._premise(context, e)
        )

    def _premise(self, context: Context, premise: Term) -> Theorem | None:
        proved = for_all(self._session, context, premise)
        return proved or (self._prover.briefly(context, premise) if isinstance(premise, Over) else None)
