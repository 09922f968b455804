"""One statement to decide, as it is sent to a worker."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from ..core.points import Point
from ..core.statement import Statement
from ..prove.request import Request
from ..verdicts import Finding, Verdict
from .worker import DECIDE

CLASH = "the prover and the certifier contradict each other, which is a fault in proofcheck; please report it"
DEVICES = ("auto", "cpu", "cuda")

_SLOWEST_DEFAULT_SECONDS = 120.0
_WINDING_DOWN_SECONDS = 20.0


@dataclass(frozen=True)
class Job:
    statement: Statement
    budget: float | None = None  # seconds; without it the work is fixed
    seed: int = 0
    device: str = "cpu"
    suspects: tuple[Point, ...] = ()  # judged before anything else
    suspects_only: bool = False
    request: Request | None = None  # for the prover, if there is more to give it than the statement
    effort: float = 1.0  # scales the fixed work
    proves: bool = True

    function: ClassVar[str] = DECIDE

    @property
    def meaning(self) -> str:
        """A hash of all that is asked."""
        return self.statement.meaning

    @property
    def patience(self) -> float:
        """The seconds after which the worker is taken to hang."""
        return _SLOWEST_DEFAULT_SECONDS if self.budget is None else self.budget + _WINDING_DOWN_SECONDS

    def given_up(self, reason: str, seconds: float, is_late: bool) -> Finding:
        verdict = Verdict.UNTESTED if is_late else Verdict.ERROR
        return Finding(verdict, reason=reason, seconds=seconds, out_of_time=is_late, is_by_mishap=True)
