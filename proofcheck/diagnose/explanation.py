"""What is said about a statement beyond its verdict. Witnesses and verdicts are certified; floats are estimates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any

from ..core.points import Point
from ..core.terms import Number, Term
from ..syntax.witnesses import to_json
from ..verdicts import Verdict


@dataclass(frozen=True)
class Growth:
    """The factor that is needed grows like a power of the name, or of 1/(its distance from `towards`)."""

    name: str
    towards: float | None  # None is infinity
    power: float  # 0 is a logarithm


@dataclass(frozen=True)
class Constant:
    """The best number to put in place of `printed` on the right side. Where none is printed, that is a factor 1."""

    printed: Fraction
    is_least: bool  # larger ones do as well, and not smaller ones
    fails_with: Fraction | None  # at the witness, and so does any tighter one; None if every positive one fails
    witness: Point
    estimate: float | None  # None if none seems to do
    closed_form: Term | None = None
    verdict: Verdict | None = None  # of the claim with the closed form
    growth: Growth | None = None
    _is_boundless: bool = field(default=False, repr=False)  # it fails even if it is loosened 100,000 times


@dataclass(frozen=True)
class Threshold:
    """The claim was found to fail where the name is between `low` and `high`. None is the end of what was `tried`."""

    name: str
    low: float | None
    high: float | None
    tried: tuple[float, float]
    is_integer: bool


@dataclass(frozen=True)
class Region:
    """The least margin, from -1 to 1, at each value of one name or each pair of values of two, row by row."""

    axes: Mapping[str, tuple[float, ...]]
    margins: tuple[float | None, ...]  # None where no admissible point was found, or the search did not settle
    mark: Mapping[str, float]  # the witness, or the closest approach


@dataclass(frozen=True)
class Trajectory:
    """A counterexample's sequences, and both sides as `time` goes by."""

    time: str
    witness: Point
    sides: tuple[tuple[int, float, float], ...]
    terms: Mapping[str, tuple[float, ...]]


class Need(StrEnum):
    NEEDED = "needed"
    DEFINING = "keeps-defined"
    UNUSED = "unused"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Hypothesis:
    condition: Term
    need: Need
    witness: Point | None = None  # of what goes wrong without it


@dataclass(frozen=True)
class Repair:
    kind: str  # relation, index, constant or hypothesis
    show: Term
    verdict: Verdict
    assume: Term | None = None  # besides the claim's hypotheses


@dataclass(frozen=True)
class Explanation:
    constant: Constant | None = None
    thresholds: tuple[Threshold, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    repairs: tuple[Repair, ...] = ()
    notes: tuple[str, ...] = ()
    _region: Region | None = field(default=None, repr=False)
    _trajectory: Trajectory | None = field(default=None, repr=False)
    _counterexample: Point | None = field(default=None, repr=False)  # that the verdict's search had missed


def as_json(explanation: Explanation) -> dict[str, Any]:
    best, region = explanation.constant, explanation._region
    return {
        "constant": best
        and {
            "printed": str(best.printed),
            "is_least": best.is_least,
            "fails_with": None if best.fails_with is None else str(Number(best.fails_with)),
            "witness": to_json(best.witness),
            "estimate": best.estimate,
            "closed_form": _formula(best.closed_form),
            "verdict": best.verdict,
            "growth": best.growth and asdict(best.growth),
        },
        "thresholds": [{**asdict(each), "tried": list(each.tried)} for each in explanation.thresholds],
        "region": region
        and {
            "axes": [{"name": name, "values": list(values)} for name, values in region.axes.items()],
            "margins": list(region.margins),
        },
        "hypotheses": [
            {"condition": str(each.condition), "need": each.need, "witness": _point(each.witness)}
            for each in explanation.hypotheses
        ],
        "repairs": [
            {"kind": each.kind, "show": str(each.show), "assume": _formula(each.assume), "verdict": each.verdict}
            for each in explanation.repairs
        ],
        "counterexample": _point(explanation._counterexample),
        "notes": list(explanation.notes),
    }


def _formula(term: Term | None) -> str | None:
    return None if term is None else str(term)


def _point(point: Point | None) -> dict[str, Any] | None:
    return None if point is None else to_json(point)
