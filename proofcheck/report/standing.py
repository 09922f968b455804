"""Whether each theorem is false, has a broken proof, holds or is open, and why."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..audit.parts import Part, reachable
from ..audit.proof_status import Fault
from ..audit.results import Result
from ..claims.readings import PRINTED, is_damaged, reading_of
from ..core.terms import Term
from ..verdicts import SETTLED, Verdict
from .failures import Failure, Kind, errors_behind, wrongness
from .notation import edit_of
from .theorems import Theorem, assertion_key

_MOST_NAMED = 3
_LONGEST_REMARK = 100

Cause = list[str | Term | Failure]  # words, formulas, and errors that are named by their numbers


class State(StrEnum):
    FALSE = "false"
    BROKEN = "broken"
    OPEN = "open"
    HOLDS = "holds"


@dataclass(frozen=True)
class Standing:
    theorem: Theorem
    state: State
    label: str  # which says no more than is certain
    cause: Cause


@dataclass(frozen=True)
class _Flawed(Standing):
    predicate: str  # what a result that cites it says of it
    is_certain: bool


class Standings:
    def __init__(self, results: Sequence[Result], failures: Sequence[Failure], is_partial: bool) -> None:
        """If only some ids were checked, a statement may have parts that are not among the results."""
        self._is_partial = is_partial
        self._by_part: Mapping[Part, Result] = {each._part: each for each in results}
        self._failures = [each for each in failures if each.is_of_the_authors]
        self._errors = [each for each in failures if each.kind == Kind.ERROR]

    def of(self, theorem: Theorem) -> Standing:
        return self._false(theorem) or self._broken(theorem) or self._unsupported(theorem) or self._sound(theorem)

    def _false(self, theorem: Theorem) -> _Flawed | None:
        if not (wrong := [each for each in self._failures if each.theorem is theorem and each.is_stated]):
            return None
        failure = min(wrong, key=lambda each: each.result.verdict != Verdict.REFUTED)
        result, slips = failure.result, self._slips(theorem)
        is_suspect, causes = result.verdict == Verdict.SUSPECT, errors_behind(result, self._errors)
        words = "does not follow from what was read" if is_suspect else "has a counterexample"
        cause: Cause = [f"Its statement{' as printed' if result.fault == Fault.AS_PRINTED else ''} {words}"]
        cause += (
            [", because it rests on ", *_steps(causes)] if causes else [" (", failure, ")"] if failure.number else []
        )
        cause += [".", *_remark(result), self._remedy(theorem, result)]
        if others := [each for each in slips if each not in causes]:
            cause += [" ", *_of_the_proof(others, is_further=bool(causes))]
        label = wrongness(result)
        return _Flawed(theorem, State.FALSE, label, cause, f"is {label}", result.verdict == Verdict.REFUTED)

    def _remedy(self, theorem: Theorem, false: Result) -> str:
        readings = (each for each in theorem.statements if assertion_key(each) == assertion_key(false))
        if proved := next((each for each in readings if each.verdict == Verdict.PROVED), None):
            return f" It is proved in the reading “{reading_of(proved.id)}”."
        repairs = (each for each in self._by_part.values() if false._part in each._grounds.repairs)
        return " Our repair of it is proved." if any(each.verdict == Verdict.PROVED for each in repairs) else ""

    def _broken(self, theorem: Theorem) -> _Flawed | None:
        if not (slips := self._slips(theorem)):
            return None
        is_certain = any(each.result.verdict == Verdict.REFUTED for each in slips)
        fate = "is proved all the same" if self._is_proved(theorem) else "may still be true"
        if all(each.result.id in theorem.asides for each in slips):
            cause: Cause = [
                f"A claim that is made in it is {_how(slips[0])} (",
                *_listed(slips),
                f"). Its main claim {fate}.",
            ]
            label, predicate = ("has an error", "has an error") if is_certain else ("suspect", "is suspect")
            return _Flawed(theorem, State.BROKEN, label, cause, predicate, is_certain)
        cause = [*_of_the_proof(slips), f" The statement {fate}."]
        label = _proof_label(is_certain)
        return _Flawed(theorem, State.BROKEN, label, cause, f"has a {label}", is_certain)

    def _slips(self, theorem: Theorem) -> list[Failure]:
        return [each for each in self._errors if each.theorem is theorem and not each.is_stated]

    def _unsupported(self, theorem: Theorem) -> Standing | None:
        """It cites a result that is flagged, or whose proof is and that has no other."""
        if self._is_proved(theorem):
            return None
        for cited in reachable([theorem], lambda each: [] if self._is_proved(each) else each.cites)[1:]:
            if not self._is_proved(cited) and (found := self._false(cited) or self._broken(cited)):
                why = f"Its proof rests on {cited.name}, which {found.predicate}. The statement may still be true."
                return Standing(theorem, State.BROKEN, _proof_label(found.is_certain), [why])
        return None

    def _sound(self, theorem: Theorem) -> Standing:
        count = len(_assertions(theorem.steps))
        if self._is_proved(theorem):
            # One that no proof names may be a further part of the statement.
            asides = _assertions([each for each in theorem.steps if each.id in theorem.asides])
            if not all(any(map(self._stands, own)) for own in asides):
                why = "Its main claim is proved, but not every other claim that is made in it."
                return Standing(theorem, State.OPEN, "open", [why])
            unsure = [own for own in _assertions(theorem.statements) if not all(map(self._stands, own))]
            if not (readings := sorted({reading_of(e.id) for own in unsure for e in own if self._stands(e)})):
                return Standing(theorem, State.HOLDS, "holds", ["Every formula of its statement is proved."])
            cause = f"The text has several readings. It is proved in “{'”, “'.join(readings)}”, and not in every other."
            return Standing(theorem, State.HOLDS, "holds as read", [cause])
        settled = sum(any(e.verdict in SETTLED for e in own) for own in _assertions(theorem.steps))
        proof = (
            f" Of the {count} steps of its proof, {settled} {'is' if settled == 1 else 'are'} settled."
            if count > 1
            else ""
        )
        return Standing(theorem, State.OPEN, "open", [self._why_open(theorem) + proof])

    def _why_open(self, theorem: Theorem) -> str:
        verdicts = {each.verdict for each in _fair(theorem.statements)}
        if not verdicts and self._is_partial:
            return "Its statement is not among the steps that were asked for."
        if not verdicts:
            return "No formula of its statement was checked."
        if Verdict.VACUOUS in verdicts:
            return "Its hypotheses contradict each other, as we read them."
        if self._is_partial and verdicts <= {Verdict.PROVED}:
            return "What was checked of its statement is proved, but only some of the claims were checked."
        if verdicts <= {Verdict.PROVED}:
            return "Its statement follows from steps that are not all proved."
        if verdicts <= {Verdict.PROVED, Verdict.CONDITIONAL}:
            return "Its statement is proved under conditions that were not found in the text."
        if Verdict.UNSUPPORTED in verdicts:
            return "Its statement does not follow from the part of the paper that was read."
        if Verdict.UNREFUTED in verdicts:
            return "Neither a proof nor a counterexample was found."
        if verdicts & {Verdict.UNTESTED, Verdict.ERROR}:
            return f"{'Part of its' if Verdict.PROVED in verdicts else 'Its'} statement could not be checked."
        return "It fails in a reading that need not be the authors'."

    def _is_proved(self, theorem: Theorem) -> bool:
        """Each statement is, as printed or, where the text has no one meaning, in some reading."""
        assertions = _assertions(theorem.statements)
        is_whole = bool(assertions) and not (self._is_partial and theorem.may_have_parts)
        return is_whole and all(any(map(self._stands, own)) for own in assertions)

    def _stands(self, result: Result) -> bool:
        """Whether it is proved, with all the steps of a paper that it is proved from."""

        def premises(part: Part) -> Iterator[Part]:
            if own := self._by_part.get(part):
                yield from (each for each in own._grounds.premises if each.step.id in own.premises)

        used = (self._by_part.get(each) for each in reachable([result._part], premises))
        return all(each is not None and each.verdict == Verdict.PROVED and not each._given for each in used)


def _proof_label(is_certain: bool) -> str:
    return "broken proof" if is_certain else "suspect proof"


def _fair(results: Sequence[Result]) -> list[Result]:
    return [each for each in results if not is_damaged(each.id)]


def _assertions(results: Sequence[Result]) -> list[list[Result]]:
    """The readings of each. Where one is the printed one, it alone counts."""
    found: dict[object, list[Result]] = {}
    for each in _fair(results):
        found.setdefault(assertion_key(each), []).append(each)
    return [[e for e in own if reading_of(e.id) in ("", PRINTED)] or own for own in found.values()]


def _of_the_proof(slips: Sequence[Failure], is_further: bool = False) -> Cause:
    return [
        f"Its proof {'also ' * is_further}has ",
        *_steps(slips),
        ".",
        *([] if slips[1:] else _remark(slips[0].result)),
    ]


def _steps(slips: Sequence[Failure]) -> Cause:
    """As in "a step that is false (finding 1), and 2 steps that are suspect (finding 2, finding 3)"."""
    kinds: dict[str, list[Failure]] = {}
    for each in slips:
        kinds.setdefault(_how(each), []).append(each)
    words: Cause = []
    for how, own in kinds.items():
        count = f"{len(own)} steps that are" if own[1:] else "a step that is"
        words += [", and " * bool(words) + f"{count} {how} (", *_listed(own), ")"]
    return words


def _remark(result: Result) -> Cause:
    """What is wrong with it, if that can be said in a few words."""
    step = result._part.step
    remarks: list[Cause] = [
        [" It needs ", *edit_of(result), "."] if result.edit else [],
        [f" The paper argues there: “{step.by}”."] if step.by else [],
        [f" {step.note}"] if step.note else [],
    ]
    return next((each for each in remarks if 0 < sum(len(str(e)) for e in each) <= _LONGEST_REMARK), [])


def _how(failure: Failure) -> str:
    return wrongness(failure.result) + (" as printed" if failure.result.fault == Fault.AS_PRINTED else "")


def _listed(errors: Sequence[Failure]) -> Cause:
    words: Cause = [piece for each in errors[:_MOST_NAMED] for piece in (", ", each)][1:]
    return [*words, f" and {len(errors) - _MOST_NAMED} more"] if errors[_MOST_NAMED:] else words
