"""What is known about a statement after it has been checked."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from .certify.judge import ERROR_PROBABILITY, Counterexample
from .core.points import Point
from .core.terms import Term
from .prove.logic.sequents import Proof


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    LIKELY_FALSE = "likely-false"
    SUSPECT = "suspect"
    CONDITIONAL = "conditional"
    UNSUPPORTED = "unsupported"
    UNREFUTED = "unrefuted"
    VACUOUS = "vacuous"
    UNTESTED = "untested"
    ERROR = "error"


FALSE = (Verdict.REFUTED, Verdict.LIKELY_FALSE)
FLAGGED = (*FALSE, Verdict.SUSPECT)
SETTLED = (Verdict.PROVED, Verdict.CONDITIONAL)
OPEN = (Verdict.UNREFUTED, Verdict.UNTESTED)


@dataclass(frozen=True)
class Coverage:
    """What a search that found nothing has looked at, in floating point."""

    points: int
    ranges: Mapping[str, tuple[float, float]]
    dimensions: tuple[int, ...]
    closest_gap: float | None  # relative to the size of the sides
    closest_at: Mapping[str, float]
    example: Point | None = None  # one of the laws and functions that were tried
    sizes: Mapping[str, frozenset[float]] = field(default_factory=dict)  # each value of a length or a limit

    def joined(self, other: Coverage) -> Coverage:
        ranges = {**self.ranges, **other.ranges}
        for name, (low, high) in self.ranges.items():
            ranges[name] = min(low, ranges[name][0]), max(high, ranges[name][1])
        closer = min(self, other, key=lambda each: math.inf if each.closest_gap is None else each.closest_gap)
        dimensions = tuple(sorted({*self.dimensions, *other.dimensions}))
        sizes = {name: self.sizes.get(name, frozenset()) | each for name, each in other.sizes.items()}
        points = self.points + other.points
        return replace(closer, points=points, ranges=ranges, dimensions=dimensions, sizes={**self.sizes, **sizes})


@dataclass(frozen=True)
class SampleTest:
    """The test behind `likely-false`."""

    samples: int
    name: str = "the empirical Bernstein inequality, on a proved range and tail bound"
    error_probability: float = ERROR_PROBABILITY


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    simplest: Counterexample | None = None
    worst: Counterexample | None = None
    coverage: Coverage | None = None
    proof: Proof | None = None
    proof_lines: tuple[str, ...] = ()
    hypotheses_used: tuple[str, ...] = ()
    premises: tuple[str, ...] = ()  # their ids, for a step of a paper
    needs: tuple[str, ...] = ()
    needs_in_latex: tuple[tuple[str, str], ...] = ()  # for those that a side file could state
    edit: str = ""
    edited: Term | None = None  # a step's goal after that edit; for an order, its exact goal, in which O is not opaque
    left_to_prove: str = ""
    test: SampleTest | None = None
    estimate: str = ""
    reason: str = ""
    warnings: tuple[str, ...] = ()
    seconds: float = 0.0
    out_of_time: bool = False  # more wall time might have given a stronger verdict
    is_by_mishap: bool = False  # a process hung or died, so another run may do better

    @property
    def witnesses(self) -> list[Counterexample]:
        """The simplest and the worst, which may be the same."""
        return [each for each in (self.simplest, self.worst) if each]
