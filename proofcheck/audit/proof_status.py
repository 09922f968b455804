"""What the verdicts mean for the paper: whose fault a false claim is, and whether a proof stands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from ..claims.readings import PRINTED, assertion_of, is_damaged, reading_of
from ..verdicts import FALSE, Finding, Verdict
from .citations import Citations
from .parts import Part, reachable


class Fault(StrEnum):
    ROOT = "root"
    INHERITED = "inherited"
    AS_PRINTED = "as-printed"
    READING = "reading"
    DAMAGE = "damage"
    OURS = "ours"


class ProofStatus(StrEnum):
    BROKEN = "broken"
    RESTS_ON_BROKEN = "rests-on-broken"
    OPEN = "open"
    COMPLETE = "complete"


@dataclass(frozen=True)
class Status:
    fault: Fault | None = None
    inherited_from: tuple[str, ...] = ()
    proof_status: ProofStatus | None = None
    broken_at: tuple[str, ...] = ()


class Statuses:
    def __init__(self, citations: Citations, findings: Mapping[Part, Finding]) -> None:
        self._catalogue, self._grounds, self._findings = citations.catalogue, citations.grounds, findings
        self._known: dict[Part, Status] = {}

    def of(self, part: Part) -> Status:
        if part not in self._known:
            causes = self._causes(part) if self._is_false(part) else ()
            self._known[part] = Status(self._fault(part, bool(causes)), causes, *self._proof(part))
        return self._known[part]

    def _is_false(self, part: Part | None) -> bool:
        finding = None if part is None else self._findings.get(part)
        return finding is not None and finding.verdict in FALSE

    def _is_proved(self, part: Part) -> bool:
        return self._findings[part].verdict == Verdict.PROVED

    def _fails(self, readings: Iterable[Part | None]) -> bool:
        """Whether all the undamaged readings are false. One that was not checked may be true."""
        fair = [each for each in readings if each is None or not is_damaged(each.step.id)]
        return bool(fair) and all(map(self._is_false, fair))

    def _fault(self, part: Part, has_causes: bool) -> Fault | None:
        if not self._is_false(part):
            return None
        if part.origin.is_ours:
            return Fault.OURS
        if is_damaged(part.step.id):
            return Fault.DAMAGE
        if self._fails(self._catalogue.readings(part)):
            return Fault.INHERITED if has_causes else Fault.ROOT
        return Fault.AS_PRINTED if reading_of(part.step.id) == PRINTED else Fault.READING

    def _below(self, part: Part, *, with_uses: bool) -> list[Part]:
        def premises(each: Part) -> list[Part]:
            grounds = self._grounds[each]
            return grounds.steps + grounds.uses if with_uses else grounds.steps

        return reachable([part], premises)[1:]

    def _causes(self, part: Part) -> tuple[str, ...]:
        """The deepest false assertions that it rests on. One false in only some readings counts in the part's own."""

        def counts(each: Part) -> bool:
            is_shared = reading_of(each.step.id) == reading_of(part.step.id)
            fault = self.of(each).fault
            return fault == Fault.ROOT or (is_shared and fault in (Fault.AS_PRINTED, Fault.READING))

        below = filter(counts, self._below(part, with_uses=True))
        return _assertions(each for each in below if not self.of(each).inherited_from)

    def _proof(self, part: Part) -> tuple[ProofStatus | None, tuple[str, ...]]:
        """The status of the paper's proof, and the ids at which it breaks."""
        steps = self._below(part, with_uses=False)
        uses = [used for each in (part, *steps) for used in self._grounds[each].uses]
        uses += [each for each in reachable([part], self._premises)[1:] if each not in steps]
        if not steps and (not uses or part.step.location):
            return None, ()
        groups = _by_assertion(steps, reading_of(part.step.id))
        if failing := [each for group in groups if self._fails(group) for each in group]:
            deepest = (each for each in failing if set(failing).isdisjoint(self._below(each, with_uses=False)))
            return ProofStatus.BROKEN, _assertions(deepest)
        if broken := [each for each in uses if self._is_broken(each)]:
            return ProofStatus.RESTS_ON_BROKEN, _assertions(broken)
        is_whole = all(map(self._is_proved, (part, *uses))) and all(any(map(self._is_proved, g)) for g in groups)
        return ProofStatus.COMPLETE if is_whole else ProofStatus.OPEN, ()

    def _premises(self, part: Part) -> list[Part]:
        """The steps of a paper from which it is proved."""
        used = self._findings[part].premises if self._is_proved(part) else ()
        return [each for each in self._grounds[part].premises if each.step.id in used]

    def _is_broken(self, result: Part) -> bool:
        """Whether it is false, or has a broken proof in the paper and none from the prover."""
        has_no_proof = self.of(result).proof_status in (ProofStatus.BROKEN, ProofStatus.RESTS_ON_BROKEN)
        return self._fails([result]) or (has_no_proof and not self._is_proved(result))


def _by_assertion(steps: Iterable[Part], reading: str) -> list[list[Part]]:
    """The readings of each step: only the given one where the step has it, and otherwise all that are listed."""
    groups: dict[str, list[Part]] = defaultdict(list)
    for each in steps:
        groups[assertion_of(each.step.id)].append(each)
    return [[each for each in group if reading_of(each.step.id) == reading] or group for group in groups.values()]


def _assertions(parts: Iterable[Part]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(assertion_of(each.step.id) for each in parts))
