"""The outcome of a run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from html import escape
from typing import Any

from ..certify.judge import Counterexample
from ..claims.readings import PRINTED, is_damaged, reading_of
from ..claims.slips import fractional_counts
from ..core.points import Point
from ..diagnose.explanation import Explanation, as_json
from ..errors import BadInput
from ..syntax.latex import latex
from ..syntax.mathml import mathml
from ..syntax.witnesses import described, to_json
from ..verdicts import Coverage, Finding, Verdict
from .citations import Grounds
from .parts import Part
from .proof_status import Fault, ProofStatus
from .subjects import PaperSubject

FORMAT = 1
_FINDINGS = (Verdict.REFUTED, Verdict.SUSPECT, Verdict.LIKELY_FALSE, Verdict.VACUOUS, Verdict.UNTESTED)


@dataclass(frozen=True)
class Result:
    """A claim's or a step's verdict. `witness` maps each free name to an int, a Fraction, or tuples of them."""

    id: str
    verdict: Verdict
    witness: Point | None
    reason: str
    warnings: tuple[str, ...]
    seconds: float
    recorded: bool  # the lock file has this verdict for this very claim
    steps: tuple[Result, ...]
    fault: Fault | None  # of a false claim
    inherited_from: tuple[str, ...]
    proof_status: ProofStatus | None  # of the paper's proof, if one is given
    broken_at: tuple[str, ...]
    premises: tuple[str, ...]  # ids, for a step of a paper
    needs: tuple[str, ...]  # the conditions of a `conditional`
    edit: str  # that makes a `suspect` proved
    _given: tuple[str, ...] = field(repr=False)  # the premises that are unproved steps, or its copies in the side file
    _is_weaker: bool = field(repr=False)  # than the lock file records
    _grounds: Grounds = field(repr=False)
    _part: Part = field(repr=False)
    _finding: Finding = field(repr=False)
    _lost_proof: bool = field(repr=False)
    explanation: Explanation | None = field(default=None, repr=False)
    _is_main: bool = field(default=False, repr=False)

    def _repr_latex_(self) -> str:
        formula = rf"{latex(self._part.step.goal)} \qquad " if self._formula else ""
        return rf"$\displaystyle {formula}\text{{{self.verdict}}}$"

    def _repr_html_(self) -> str:
        return _table((self, *self.steps))

    @property
    def _is_news(self) -> bool:
        is_expected = self.recorded or (self.verdict == Verdict.UNTESTED and self._part.step.location is not None)
        return self._lost_proof or self._is_weaker or (self.verdict in _FINDINGS and not is_expected)

    @property
    def _can_be_replayed(self) -> bool:
        return self.verdict == Verdict.REFUTED and self._part.step.deduction is None

    @property
    def _taken_as_reals(self) -> list[str]:
        return fractional_counts(self.witness or {}, self._part.step.undeclared)

    @property
    def _read_as(self) -> tuple[tuple[str, str], ...]:
        """How each LaTeX formula was read. It is shown with the claim, and not again with its steps."""
        return () if self._part.is_step else self._part.origin.read_as

    @property
    def _formula(self) -> str:
        return "" if self._part.step.untested else str(self._part.step.goal)


@dataclass(frozen=True)
class Audit:
    """`audit[id]` is the result of a claim or step, and iterating gives all of them."""

    claims: tuple[Result, ...]
    _gone_proofs: tuple[str, ...] = field(repr=False)
    _bad_input: tuple[BadInput, ...] = field(default=(), repr=False)  # in these claims, or in what they rest on
    _papers: tuple[PaperSubject, ...] = field(default=(), repr=False)
    _is_partial: bool = field(default=False, repr=False)  # only some ids were asked for

    def __iter__(self) -> Iterator[Result]:
        return (each for claim in self.claims for each in (claim, *claim.steps))

    def _repr_html_(self) -> str:
        return _table(self)

    def __getitem__(self, id: str) -> Result:
        return self._by_id[id]

    @cached_property
    def _by_id(self) -> dict[str, Result]:
        return {each.id: each for each in self}

    @property
    def exit_status(self) -> int:
        if self._bad_input:
            return 2
        if any(each.verdict == Verdict.ERROR for each in self):
            return 3
        read = {each._part.file for each in self if each.verdict != Verdict.UNTESTED}
        is_unread = not self._is_partial and any(each.file not in read for each in self._papers)
        return int(is_unread or bool(self._gone_proofs) or any(each._is_news for each in self))

    def to_json(self) -> dict[str, Any]:
        claims = [
            {**_json(each), "file": each._part.file and str(each._part.file), "steps": list(map(_json, each.steps))}
            for each in self.claims
        ]
        return {"format": FORMAT, "claims": claims, "gone_proofs": list(self._gone_proofs)}


def _table(results: Iterable[Result]) -> str:
    """An HTML table for a notebook."""
    rows = (
        f"<tr><th>{escape(each.id)}</th><td>{each.verdict}</td><td style='text-align: left'>"
        f"{mathml(each._part.step.goal) if each._formula else escape(each.reason)}</td>"
        f"<td>{escape(described(each.witness or {}))}</td></tr>"
        for each in results
    )
    return f"<table>{''.join(rows)}</table>"


def _json(result: Result) -> dict[str, Any]:
    finding, origin, grounds = result._finding, result._part.origin, result._grounds
    return {
        "id": result.id,
        "verdict": str(result.verdict),
        "seconds": round(result.seconds, 3),
        "warnings": list(result.warnings),
        "reason": result.reason,
        "recorded": result.recorded,
        "formula": result._formula,
        "meaning": result._part.step.statement.meaning,
        "read_as": [{"latex": typed, "plain": plain} for typed, plain in result._read_as],
        "paper": origin.paper,
        "source": origin.source,
        "location": (location := result._part.step.location) and asdict(location),
        "premises": list(result.premises),
        "needs": list(result.needs),
        "edit": result.edit,
        "confirmed": origin.is_confirmed,
        "note": result._part.step.note,
        "reading": reading_of(result.id) or None,
        "printed": not origin.is_ours and reading_of(result.id) in ("", PRINTED),
        "damaged": is_damaged(result.id),
        "ours": origin.is_ours,
        "repairs": [each.step.id for each in grounds.repairs],
        "proof_steps": [each.step.id for each in grounds.steps],
        "uses": [each.step.id for each in grounds.uses],
        "cites": list(dict.fromkeys(each.step.id for _, each in grounds.hints if each and each not in grounds.uses)),
        "proof_status": result.proof_status,
        "broken_at": list(result.broken_at),
        "fault": result.fault,
        "inherited_from": list(result.inherited_from),
        "witness": None if result.witness is None else to_json(result.witness),
        "sides": _sides(finding.simplest),
        "worst": finding.worst and {"witness": to_json(finding.worst.point), "sides": _sides(finding.worst)},
        "proof": finding.proof and {"lines": list(finding.proof_lines), "hypotheses": list(finding.hypotheses_used)},
        "test": finding.test and asdict(finding.test),
        "explanation": result.explanation and as_json(result.explanation),
        "estimate": finding.estimate,
        "left_to_prove": finding.left_to_prove,
        "coverage": finding.coverage and _coverage(finding.coverage),
    }


def _coverage(coverage: Coverage) -> dict[str, Any]:
    return {
        "points": coverage.points,
        "ranges": {name: list(ends) for name, ends in coverage.ranges.items()},
        "sizes": {name: sorted(each) for name, each in coverage.sizes.items() if name in coverage.ranges},
        "dimensions": list(coverage.dimensions),
        "closest_gap": coverage.closest_gap,
        "closest_at": dict(coverage.closest_at),
        "example": coverage.example and to_json(coverage.example),
    }


def _sides(witness: Counterexample | None) -> dict[str, Any] | None:
    return {"left": witness.left, "right": witness.right, "relative_gap": witness.violation} if witness else None
