"""Proving an order of growth, with an explicit constant."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import product
from typing import NamedTuple

from ..core.ops.norms import norm
from ..core.orders import Order
from ..core.terms import ONE, ZERO, Name, Number, Term
from ..core.traverse import subterms
from ..errors import IllFormed
from .chaining import Chaining
from .growth import Growth
from .logic.context import Theorem
from .session import Prover

_NUMBERS = (1, 2, 3, 4, 8, 16, 100, 1000, 10**6, 10**12, 10**30)
_MOST_SHAPES = 3  # that the general tactics try


class Explicit(NamedTuple):
    theorem: Theorem
    constant: Term
    logarithms: dict[Name, int]

    def described(self, order: Order) -> str:
        factors = [f"(1 + Abs(log({name})))**{power}" for name, power in self.logarithms.items()]
        is_lower = all(each.op == "Omega" for each in order.orders)
        constant = "*".join(
            [str(ONE / self.constant if is_lower and self.constant != ONE else self.constant), *factors]
        )
        late = ", ".join(f"{each} >= {order.threshold}" for each in order.growing)
        return f"the constant {constant}" + (f", for {late}" if late else "")


class Constants:
    def __init__(self, prover: Prover, order: Order, chaining: Chaining) -> None:
        self._prover, self._session, self._order, self._chaining = prover, prover.session, order, chaining

    def _factors(self, name: Name) -> list[Term]:
        """Positive terms that are large where the name nears an end of its range."""

        def holds(condition: Term) -> bool:
            return self._session.root.holds(self._session.theory(condition))

        if not name.type.is_number:
            return [ONE + norm(name)] if name.type.rank == 1 and name.type.is_array else []
        large = name if holds(name >= ONE) else ONE + name if holds(name >= ZERO) else ONE + abs(name)
        found = [] if holds(abs(name) <= ONE) else [large]
        found += (
            []
            if holds(name >= ONE) or not holds(name > ZERO)
            else [ONE / name if holds(name <= ONE) else ONE + ONE / name]
        )
        return [
            *found,
            *([ONE / (ONE - name)] if holds(name < ONE) else [name / (name - 1)] if holds(name > ONE) else []),
        ]

    def _shapes(self) -> list[Term]:
        """The least first."""
        factors = [each for name in self._order.constants for each in self._factors(name)]
        whole = reduce(Term.__mul__, factors) if factors else ONE
        return list(dict.fromkeys([ONE, *factors, *((whole, whole**2, whole**4, whole**16) if factors else ())]))

    def _logarithms(self) -> list[dict[Name, int]]:
        if all(each.op != "Otilde" for each in self._order.orders):
            return [{}]
        goal, variables = self._session.theory.goal, self._session.theory.statement.variables
        inside = {name for each in subterms(goal) if each.op == "log" for name in each.free & variables.keys()}
        names = [e for e in (*self._order.growing, *(variables[n].term for n in sorted(inside))) if e.type.is_number]
        return [{}, *(dict.fromkeys(names, power) for power in (1, 2, 8))]

    def attempts(self) -> Iterator[Explicit | None]:
        session, attempt = self._session, self._session.attempt
        shapes = self._shapes()
        growth = Growth(self._prover, self._order.growing, [session.theory(each) for each in shapes])
        with session.meter.allowing(2 * session.effort.work):
            growth.learn(attempt.goal)
            for name in {name for each in self._logarithms() for name in each}:
                growth.learn(attempt.with_constant(ONE, {name: 1}))
        for logarithms, shape in product(self._logarithms(), shapes):
            with suppress(IllFormed):
                if growth.proves(attempt.with_constant(_times(_NUMBERS[-1], shape), logarithms)):
                    for constant in (_times(each, shape) for each in _NUMBERS):
                        theorem = growth.proves_with_few(attempt.with_constant(constant, logarithms))
                        yield Explicit(theorem, constant, logarithms) if theorem else None
        plausible = (each for each in product(self._logarithms(), shapes) if self._numbers(*each))
        for _, (logarithms, shape) in zip(range(_MOST_SHAPES), plausible, strict=False):
            for constant in self._numbers(logarithms, shape):
                theorem = self._by_tactics(attempt.with_constant(constant, logarithms), growth.facts)
                yield Explicit(theorem, constant, logarithms) if theorem else None

    def _numbers(self, logarithms: dict[Name, int], shape: Term) -> list[Term]:
        """The least multiple that the sample points allow, and a larger one."""
        session = self._session
        for k, number in enumerate(_NUMBERS[:-4]):
            if not session.is_false(session.root, session.attempt.with_constant(_times(number, shape), logarithms)):
                return [_times(number, shape), _times(_NUMBERS[k + 3], shape)]
        return []

    def _by_tactics(self, goal: Term, facts: list[Theorem]) -> Theorem | None:
        session, root = self._session, self._session.root
        with suppress(IllFormed), session.meter.allowing(session.effort.work):
            found = self._chaining.prove(root, goal) or (facts and session.closed(root, goal, facts))
            return found or self._prover.prove(root, goal, session.effort.depth)
        return None


def _times(number: int, shape: Term) -> Term:
    return Number(number) if shape == ONE else shape if number == 1 else Number(number) * shape
