"""A paper's flagged steps, ranked by what rests on them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..audit.parts import reachable
from ..audit.results import Result
from ..audit.subjects import PaperSubject
from ..verdicts import FLAGGED

_THEOREM = re.compile(r"th[eé]or|teorem|satz|теорем", re.IGNORECASE)


@dataclass(frozen=True)
class Consequence:
    step: Result
    users: tuple[str, ...]  # the other results whose proofs cite the step's own, directly or not; theorems first
    theorems: int  # among those and its own


def ranked(results: Sequence[Result], paper: PaperSubject) -> list[Consequence]:
    """By the theorems that rest on each, and then by all results. Ties keep the paper's order."""
    flagged = [each for each in results if each.verdict in FLAGGED]
    rests_on = {id: set(reachable([id], lambda each: sorted(paper.cites[each]))) for id in paper.results if flagged}

    def is_theorem(id: str) -> bool:
        return bool(_THEOREM.match(paper.results[id]))

    def consequence(step: Result) -> Consequence:
        own = step._part.origin.result
        affected = sorted((id for id in rests_on if own in rests_on[id]), key=lambda id: not is_theorem(id))
        return Consequence(step, tuple(id for id in affected if id != own), sum(map(is_theorem, affected)))

    return sorted(
        map(consequence, flagged),
        key=lambda each: (-each.theorems, -len(each.users), not each.step._part.origin.result),
    )
