"""What the prover is asked, and what it answers."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..claims.hints import Hint
from ..core.points import Point
from ..core.statement import Statement
from .logic.sequents import Proof


@dataclass(frozen=True)
class Request:
    statement: Statement
    hints: tuple[Hint, ...] = ()
    proofs: Mapping[str, Proof] = field(default_factory=dict)  # by id: of what is cited, and of the claim's steps
    earlier: tuple[str, ...] = ()  # the steps
    points: tuple[Point, ...] = ()  # admissible ones; they only save work
    vacuity: bool = False
    resumes: bool = False  # go on with the latest request, whose statement this is too
    work: float = math.inf
    seconds: float = math.inf


@dataclass(frozen=True)
class Answer:
    proof: Proof | None = None
    lines: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()
    left: str = ""
    warnings: tuple[str, ...] = ()
    out_of_time: bool = False
    work: float = 0.0  # that was spent, where no proof was found
