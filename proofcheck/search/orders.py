"""The search for a statement whose goal has an order of growth."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

from ..certify.judge import Counterexample, judge
from ..core.orders import Order
from ..core.statement import Statement
from ..verdicts import Finding, Verdict
from .families import Families
from .models.model_search import ModelSearch
from .search import Search

_WORK_PER_STEP = 1.0


class OrderSearch:
    """Only a family refutes. Single points show that the hypotheses can be met, and guide the prover."""

    def __init__(
        self, statement: Statement, seed: int, plain: Callable[[Statement, int], Search | ModelSearch]
    ) -> None:
        eventual = Order(statement).eventual()
        self._statement, self._points = statement, plain(replace(eventual, goal=eventual.goal | ~eventual.goal), seed)
        self.meter, self.checks, self._tried = self._points.meter, self._points.checks, 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._points, name)

    @property
    def is_settled(self) -> bool:
        return bool(self.checks.witnesses)

    def run(self, work: float, *, wants_example: bool = False) -> None:
        if self.checks.example is None and not self.is_settled:
            self._points.run(work / 2, wants_example=True)
        with self.meter.allowing(work):
            for point in () if self.is_settled else islice(Families(self._statement, self.meter), self._tried, None):
                self.meter.spend()
                self._tried += 1
                found = judge(self._statement, point)
                self.meter.spent += found.steps * _WORK_PER_STEP
                if found.counterexample:
                    self.checks.witnesses.append(found.counterexample)
                    return

    def shrunk(self, effort: float = 1.0) -> tuple[Counterexample, Counterexample]:
        return self.checks.witnesses[0], self.checks.witnesses[0]

    def settle_ties(self) -> None:
        """A tie at one point says nothing."""

    def open_finding(self) -> Finding:
        if (found := self._points.open_finding()).verdict != Verdict.UNREFUTED:
            return found
        return Finding(Verdict.UNREFUTED, reason=f"{self._tried} families of points were tried, and none breaks it")
