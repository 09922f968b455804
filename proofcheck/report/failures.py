"""A report's flagged results: each once across its readings, sorted by whose fault it is and by what rests on it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from ..audit.parts import reachable
from ..audit.proof_status import Fault
from ..audit.results import Result
from ..claims.readings import PRINTED, assertion_of, is_damaged, reading_of
from ..verdicts import FLAGGED, Verdict
from .theorems import Theorem, assertion_key


class Kind(Enum):
    """With its heading and its meaning."""

    ERROR = "Findings", "None of these follows from an earlier error. Those on which the most depends come first."
    INHERITED = "What fails with them", "These are false, and rest on one of the findings above."
    READING = "Readings that fail", "These are false in one reading, which need not be the authors'."
    DAMAGE = "Damaged text", "These are false only as our damaged copy has them. They are no errors of the authors."
    OURS = "Our own claims that fail", "They are no errors of the authors."


@dataclass(eq=False)
class Failure:
    result: Result  # as it is printed, if that reading fails
    readings: list[Result]  # the others that fail
    kind: Kind
    theorem: Theorem | None
    users: list[Theorem]  # the other theorems that rest on its own, directly or not
    number: int = 0  # of an error

    @property
    def is_of_the_authors(self) -> bool:
        return self.kind in (Kind.ERROR, Kind.INHERITED)

    @property
    def is_stated(self) -> bool:
        return self.theorem is not None and any(each is self.result for each in self.theorem.statements)

    @property
    def heading(self) -> str:
        result, theorem = self.result, self.theorem
        if self.kind == Kind.OURS:
            subject = f"Our claim {result.id}"
        elif theorem is None:
            at, source = result._part.step.location, result._part.origin.source
            subject = f"The step at {at}" if at else f"A claim in {source}" if source else result.id
        elif not self.is_stated:
            subject = f"{'A claim in' if result.id in theorem.asides else 'A step of'} {theorem.name}"
        else:
            is_whole = len(set(map(assertion_key, theorem.statements))) == 1
            subject = theorem.name if is_whole else f"A part of {theorem.name}"
        how = {Kind.READING: " in one reading", Kind.DAMAGE: " in our damaged copy"}.get(self.kind, "")
        return f"{subject} is {wrongness(result)}{' as printed' if result.fault == Fault.AS_PRINTED else how}"


def wrongness(result: Result) -> str:
    return {Verdict.REFUTED: "false", Verdict.LIKELY_FALSE: "very likely false"}.get(result.verdict, "suspect")


def failures_in(results: Sequence[Result], theorems: Sequence[Theorem]) -> list[Failure]:
    readings: dict[object, list[Result]] = defaultdict(list)
    for each in (each for each in results if each.verdict in FLAGGED):
        is_apart = _kind(each) in (Kind.DAMAGE, Kind.OURS)
        readings[assertion_key(each), is_apart and _kind(each)].append(each)
    owners = {each._part: theorem for theorem in theorems for each in theorem.results}
    below = {each: set(reachable([each], lambda one: one.cites)[1:]) for each in theorems if readings}
    found, main_first = [], sorted(theorems, key=lambda each: not each.is_main)
    for own in readings.values():
        first, *others = sorted(own, key=lambda each: (reading_of(each.id) != PRINTED, _kind(each) == Kind.READING))
        theorem = owners.get(first._part)
        found.append(Failure(first, others, _kind(first), theorem, [e for e in main_first if theorem in below[e]]))
    heirs = Counter(id for each in found if each.is_stated and each.is_of_the_authors for id in _causes(each))
    found.sort(key=lambda each: (list(Kind).index(each.kind), _rank(each, heirs[assertion_of(each.result.id)])))
    for number, error in enumerate((each for each in found if each.kind == Kind.ERROR), 1):
        error.number = number
    return found


def errors_behind(result: Result, errors: Sequence[Failure]) -> list[Failure]:
    """An id names a claim of the same file, if that has one."""
    named = [each for each in errors if assertion_of(each.result.id) in result.inherited_from]
    near = {assertion_of(each.result.id) for each in named if each.result._part.file == result._part.file}
    return [e for e in named if e.result._part.file == result._part.file or assertion_of(e.result.id) not in near]


def _kind(result: Result) -> Kind:
    if result._part.origin.is_ours:
        return Kind.OURS
    if is_damaged(result.id):
        return Kind.DAMAGE
    if result.fault == Fault.READING or (not result.fault and reading_of(result.id) not in ("", PRINTED)):
        return Kind.READING
    return Kind.INHERITED if result.inherited_from else Kind.ERROR


def _causes(failure: Failure) -> tuple[str, ...]:
    return failure.result.inherited_from or (assertion_of(failure.result.id),)


def _rank(failure: Failure, false_statements: int) -> tuple[int, ...]:
    """First false statements, then what no reading saves, and then by all that rests on it."""
    theorem, result = failure.theorem, failure.result
    affected = [theorem, *failure.users] if theorem else []
    return (
        not (failure.is_stated and result.verdict == Verdict.REFUTED),
        result.fault == Fault.AS_PRINTED,
        not (false_statements and theorem and theorem.may_have_parts and result.fault),
        -sum(each.is_main for each in affected),
        -len(affected),
    )
