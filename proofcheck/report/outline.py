"""One report's results in the order in which every format shows them, and the names by which they are linked."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ..audit.proof_status import Fault
from ..audit.results import Result
from ..claims.readings import assertion_of
from ..core.definitions import Variable
from ..core.terms import ONE, Apply, Term
from .proof_status import FAULTS

_HEADINGS = {
    Fault.ROOT: "Errors",
    Fault.AS_PRINTED: "Errors as printed",
    Fault.INHERITED: "What fails with them",
    Fault.READING: "Readings that fail",
    Fault.DAMAGE: "Damaged text",
    Fault.OURS: "Our own claims that fail",
}
_THE_AUTHORS = (Fault.ROOT, Fault.AS_PRINTED, Fault.INHERITED)
_LONGEST_SLUG = 80


@dataclass(frozen=True)
class Findings:
    heading: str
    meaning: str
    results: list[Result]
    are_errors: bool  # of the authors


class Outline:
    def __init__(self, name: str, claims: list[Result]) -> None:
        self.name, self.claims = name, claims
        self.results = [each for claim in claims for each in (claim, *claim.steps)]
        titles = {each._part.origin.paper for each in claims}
        self.title = (len(titles) == 1 and titles.pop()) or name
        self.folder = f"{name}_files"  # with a suffix, since a file's stem can be ".."
        self._anchors: dict[object, str] = {}  # by part, by id, and by the id without its reading
        self._readings: dict[str, list[Result]] = defaultdict(list)
        self._repairs: dict[object, list[Result]] = defaultdict(list)
        taken: Counter[str] = Counter()
        for each in self.results:
            slug = re.sub("[^a-z0-9]+", "-", each.id.lower())[:_LONGEST_SLUG].strip("-") or "claim"
            taken[slug] += 1
            for key in (each._part, each.id):
                self._anchors.setdefault(key, slug if taken[slug] == 1 else f"{slug}--{taken[slug]}")
            self._anchors.setdefault(assertion_of(each.id), self._anchors[each._part])
            self._readings[assertion_of(each.id)].append(each)
        for claim in claims:
            for part in claim._grounds.repairs:
                self._repairs[part].append(claim)

    def anchor(self, result: Result) -> str:
        """Unique, and of letters, digits and hyphens alone, so that it can be part of a file's name."""
        return self._anchors[result._part]

    def anchor_of(self, id: str) -> str | None:
        return self._anchors.get(id)

    def script(self, result: Result) -> str:
        """The path of the replay script. It has a prefix, or a claim called "mpmath" would hide the library."""
        return f"{self.folder}/replay-{self.anchor(result)}.py"

    def findings(self) -> Iterator[Findings]:
        """The false results in groups, with those that matter most for the paper first."""
        main = {assertion_of(each.id) for each in self.claims if each._is_main}
        results = [each for each in self.claims if assertion_of(each.id) in main and each.fault in _THE_AUTHORS]
        if results:
            yield Findings("False results", "The statement itself is false as printed.", results, True)
        listed = {each._part for each in results}
        for fault, heading in _HEADINGS.items():
            if found := [each for each in self.results if each.fault == fault and each._part not in listed]:
                yield Findings(heading, f"{FAULTS[fault][0].upper()}{FAULTS[fault][1:]}.", found, fault in _THE_AUTHORS)

    def other_readings(self, result: Result) -> list[Result]:
        """The readings of the same assertion that have another verdict."""
        return [each for each in self._readings[assertion_of(result.id)] if each.verdict != result.verdict]

    def our_repairs(self, result: Result) -> list[Result]:
        return self._repairs[result._part]

    def broken_by(self, result: Result) -> list[Result]:
        """The main statements whose proofs fail at this step."""
        return [each for each in self.claims if each._is_main and assertion_of(result.id) in each.broken_at]


def declarations(result: Result) -> list[str]:
    variables = result._part.step.statement.variables.values()
    return [f"{each.name}: {_declared_as(each)}" for each in variables if each.declaration != "real" or each.spans]


def _declared_as(variable: Variable) -> str:
    shape = ", ".join(map(str, variable.shape[: 1 if variable.is_symmetric else 2]))
    spans = ", ".join(str(high) if low == ONE else f"{low}..{high}" for low, high in variable.spans)
    return variable.declaration + (f"({shape})" if shape else "") + (f"[{spans}]" if spans else "")


def definitions(result: Result) -> list[Term]:
    defined = result._part.step.statement.definitions.values()
    return [Apply("==", left, right) for each in defined for left, right in each.equations()]
