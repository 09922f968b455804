"""One step to decide, as it is sent to a worker."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from ..claims.premises import Deduction, Premise, is_symmetric_name
from ..core.statement import spelled
from ..core.terms import Name
from ..core.traverse import subterms
from ..engine.job import Job
from ..engine.worker import DECIDE_STEP
from .places import moved, place_in


@dataclass(frozen=True)
class StepJob(Job):
    deduction: Deduction = field(kw_only=True)
    flagged: tuple[Premise, ...] = field(default=(), kw_only=True)  # earlier steps, and so no premises
    may_solve: bool = field(default=True, kw_only=True)  # for points, with Z3

    function: ClassVar[str] = DECIDE_STEP

    @property
    def step_effort(self) -> float:
        return self.effort if self.budget is None else max(1, self.budget)

    @property
    def placed_needs(self) -> list[str]:
        """Those of its premises that name a line."""
        needs = (need for each in self.deduction.premises for need in each.needs)
        return list(dict.fromkeys(filter(place_in, needs)))

    @cached_property
    def meaning(self) -> str:
        """It has no line numbers."""
        deduction = self.deduction
        terms = [*deduction.goals, *deduction.hints, *(each.term for each in deduction.premises)]
        provided = (term for each in deduction.premises for term in each.provided)
        flagged = [each.term for each in self.flagged]
        names = (each for each in subterms(*terms, *provided, *flagged) if isinstance(each, Name))
        types = [(each.name, each.type, is_symmetric_name(each)) for each in names]
        needs = {need: moved(need, str(at)) for at, need in enumerate(self.placed_needs)}
        premises = [
            vars(each)
            | {
                "term": "",
                "provided": list(map(spelled, each.provided)),
                "needs": [needs.get(e, e) for e in each.needs],
            }
            for each in deduction.premises
        ]
        rest = {
            name: sorted(value) if isinstance(value, frozenset) else value for name, value in vars(deduction).items()
        }
        parts = (
            list(map(spelled, terms)),
            types,
            premises,
            rest | {"goal": "", "premises": "", "hints": "", "known": "", "varying": "", "exact": ""},
            deduction.exact and vars(deduction.exact) | {"goal": ""},
            [list(map(spelled, each)) for each in (deduction.known, deduction.varying)],
            list(map(spelled, flagged)),
        )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()


@dataclass(frozen=True)
class UnconfirmedJob(Job):
    function: ClassVar[str] = "proofcheck.steps.unconfirmed:decide_unconfirmed"

    @property
    def meaning(self) -> str:
        return f"unconfirmed {self.statement.meaning}"
