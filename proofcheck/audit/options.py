"""How a run is to go."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..engine.job import DEVICES
from ..errors import BadInput


@dataclass(frozen=True)
class Options:
    only: Sequence[str] = ()
    budget: float | None = None
    seed: int = 0
    jobs: int | None = None
    device: str = "auto"
    cluster: str | None = None
    fresh: bool = False
    accept: bool = False
    explains: Literal["nothing", "for a report", "on request"] = "nothing"
    is_quick: bool = False  # a short search, and no prover

    def __post_init__(self) -> None:
        if self.budget is not None and not 0 < self.budget < math.inf:
            raise BadInput("the budget must be a positive number of seconds")
        if self.jobs is not None and self.jobs < 1:
            raise BadInput("the number of jobs must be at least 1")
        if self.device not in DEVICES:
            raise BadInput(f"unknown device {self.device!r}", f"the devices are {', '.join(DEVICES)}")
        if self.device == "cuda" and self.cluster is None:
            from ..kernels.backends.cuda import gpu

            gpu()
