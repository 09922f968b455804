"""One statement to explain, as it is sent to a worker."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

from ..core.statement import Statement
from ..core.terms import Term
from ..prove.request import Request
from ..verdicts import FALSE, Finding, Verdict
from .explanation import Explanation

GIVEN_UP = "there is no explanation"


@dataclass(frozen=True)
class Inquiry:
    statement: Statement
    finding: Finding
    request: Request
    seed: int
    effort: float  # scales all of the counted work

    function: ClassVar[str] = "proofcheck.diagnose.explain:explain"
    patience: ClassVar[float] = 180.0

    @property
    def is_false(self) -> bool:
        return self.finding.verdict in FALSE

    @property
    def is_asked_for(self) -> bool:
        """Otherwise it is one of many, as in a report."""
        return self.effort > 1

    @property
    def is_thorough(self) -> bool:
        """The worst case of a claim that is still open may be its counterexample, so no work is spared on that."""
        return self.is_asked_for or self.finding.verdict == Verdict.UNREFUTED

    def given_up(self, reason: str, seconds: float, is_late: bool) -> Explanation:
        return Explanation(notes=(f"{GIVEN_UP}: {reason}",))


def restated(statement: Statement, goal: Term | None = None, *more: Term) -> Statement:
    """The statement with another goal, or with more hypotheses, about the same names."""
    return replace(statement, goal=statement.goal if goal is None else goal, hypotheses=(*statement.hypotheses, *more))
