"""What every report says about a result, as labelled lines of plain text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from ..audit.results import Result
from ..certify.judge import Counterexample
from ..core.traverse import conjuncts
from ..syntax.witnesses import described, fixed_part, outcomes
from ..verdicts import SETTLED, Coverage, Verdict

MEANINGS = {
    Verdict.REFUTED: "false at a certified counterexample",
    Verdict.LIKELY_FALSE: "fails a finite-sample test on fresh samples",
    Verdict.SUSPECT: "does not follow from what was read, and a small edit makes it proved",
    Verdict.PROVED: "true for all admissible values",
    Verdict.CONDITIONAL: "proved under the conditions that it needs",
    Verdict.UNSUPPORTED: "does not follow from what was read, so it uses another fact or is wrong",
    Verdict.UNREFUTED: "not broken, not proved",
    Verdict.VACUOUS: "the hypotheses contradict each other",
    Verdict.UNTESTED: "it has no formula that can be read, or is defined almost nowhere that was tried",
    Verdict.ERROR: "proofcheck failed",
}
COLOURS = {
    Verdict.REFUTED: "bold red",
    Verdict.LIKELY_FALSE: "red",
    Verdict.SUSPECT: "bold red",
    Verdict.PROVED: "green",
    Verdict.CONDITIONAL: "green",
    Verdict.UNSUPPORTED: "yellow",
    Verdict.UNREFUTED: "yellow",
}


def printable(text: str) -> str:
    """Users' text on one line, with nothing that could steer a terminal or reorder a page."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def printable_error(error: Exception) -> str:
    return "\n".join(map(printable, str(error).split("\n")))


def evidence(result: Result) -> Iterator[tuple[str, str]]:
    finding = result._finding
    yield from (("read", f"{' '.join(typed.split())} as {plain}") for typed, plain in result._read_as)
    if result.edit:
        yield "edit", f"it is proved with {result.edit}"
    if result.needs:
        yield "needs" if result.verdict == Verdict.CONDITIONAL else "or it needs", "; ".join(result.needs)
    if result._given and result.verdict in SETTLED:
        yield "given", ", ".join(result._given)
    step = result._part.step
    shown = step.goal.free | (step.statement.goal.free & finding.simplest.point.keys() if finding.simplest else set())
    if (deduction := step.deduction) and (names := shown & deduction.opaque.keys()):
        yield "opaque", "; ".join(f"{each} is {deduction.opaque[each]}" for each in sorted(names))
    if finding.simplest:
        if fixed := fixed_part(finding.simplest.point):
            yield "fails at", fixed
        yield from outcomes(finding.simplest.point)
        if finding.simplest.left:
            yield "sides", sides(finding.simplest)
    if test := finding.test:
        yield "test", f"{test.name}: {test.samples:,} fresh paths, error probability at most {test.error_probability:g}"
    if finding.worst and finding.simplest and finding.worst.point != finding.simplest.point:
        yield "worst found", f"{described(finding.worst.point)}: {sides(finding.worst)}"
    yield from (("by", each) for each in finding.proof_lines)
    if finding.hypotheses_used and not (finding.simplest and result.premises):
        yield "using", ", ".join(dict.fromkeys(_named(result, finding.hypotheses_used)))
    if result.premises:
        yield "premises", ", ".join(result.premises)
    if finding.left_to_prove:
        yield "left to prove", finding.left_to_prove
    if finding.estimate:
        yield "estimate", finding.estimate
    if result.reason:
        yield "reason", result.reason
    if finding.coverage and result.verdict == Verdict.UNREFUTED:
        yield from _coverage(finding.coverage)
    if result._lost_proof:
        yield "lost proof", "the lock file records this as proved"
    elif result._is_weaker:
        yield "lost proof", "the lock file records a better verdict"
    yield from (("warning", each) for each in result.warnings)


def _named(result: Result, hypotheses: Iterable[str]) -> Iterator[str]:
    names = {str(part): name for each, name in result._part.step.names.items() for part in (each, *conjuncts(each))}
    return (f"{each} ({names[each]})" if each in names else each for each in hypotheses)


def sides(witness: Counterexample) -> str:
    return f"left {with_sign(witness.left)}, right {with_sign(witness.right)}"


def with_sign(value: str) -> str:
    """The certifier's text starts with a sign of its own unless it is exact."""
    return value if value.startswith(("≈", "≤", "≥")) else f"= {value}"


def _coverage(coverage: Coverage) -> Iterator[tuple[str, str]]:
    parts = [f"{coverage.points:,} admissible point{'s' if coverage.points != 1 else ''}"]
    for name, (low, high) in coverage.ranges.items():
        count = len(coverage.sizes.get(name, ()))
        parts.append(
            f"{name} from {short(low)} to {short(high)}" + (f" ({count} values)" if 0 < count <= high - low else "")
        )
    if dimensions := coverage.dimensions:
        parts.append(f"dimension {'/'.join(map(str, dimensions))}")
    yield "searched", ", ".join(parts)
    if coverage.example:
        yield "for instance", described(coverage.example)
    if coverage.closest_gap is not None:
        where = ", ".join(f"{name} = {short(value)}" for name, value in coverage.closest_at.items())
        gap = f"relative gap {coverage.closest_gap:.2g}" if coverage.closest_gap > 1e-12 else "equal to within rounding"
        yield "closest", f"{gap} at {where}" if where else gap


def short(value: float) -> str:
    if 0 < abs(1 - value) < 9e-4:
        return f"1 {'-' if value < 1 else '+'} {abs(1 - value):.1g}"
    return f"{value:.0f}" if value.is_integer() and 0 < abs(value) < 1e7 else f"{value + 0.0:.3g}"


def verdict_counts(results: Iterable[Result]) -> dict[Verdict, int]:
    counts = Counter(each.verdict for each in results)
    return {verdict: counts[verdict] for verdict in MEANINGS if counts[verdict]}


def tally(results: Iterable[Result]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in verdict_counts(results).items())
