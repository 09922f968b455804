"""Which premises a step keeps, once earlier steps have been flagged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..claims.premises import Deduction, Premise
from ..verdicts import FLAGGED, SETTLED, Finding, Verdict


def without_flagged(deduction: Deduction, findings: Mapping[str, Finding]) -> tuple[Deduction, tuple[Premise, ...]]:
    """With the premises that are left out. `findings` are those of its premises' steps, by their ids."""
    flagged = {id for id, each in findings.items() if each.verdict in (*FLAGGED, Verdict.VACUOUS)}
    kept, left_out = list[Premise](), list[Premise]()
    for each in deduction.premises:
        own = [id for id in each.steps if id in flagged]
        (left_out if own else kept).append(each)
        if len(own) == 1 and _is_misprinted(each, own[0], findings):
            needs = (*each.needs, f"the ends of {each.id} are right, and only a middle term of {own[0]} is not")
            kept.append(replace(each, needs=needs, steps=tuple(e for e in each.steps if e != own[0]), is_guessed=True))
    return replace(deduction, premises=tuple(kept)), tuple(left_out)


def _is_misprinted(chain: Premise, link: str, findings: Mapping[str, Finding]) -> bool:
    """A slip that is carried on leaves the next link right. One in a middle term alone breaks that link too."""
    following = chain.steps[chain.steps.index(link) + 1 :][:1]
    is_broken = any(each in findings and findings[each].verdict not in SETTLED for each in following)
    return findings[link].verdict == Verdict.SUSPECT and is_broken
