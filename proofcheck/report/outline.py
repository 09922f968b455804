"""One report's results in the order in which every format shows them, and the names by which they are linked."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, takewhile

from ..audit.results import Result
from ..audit.subjects import PaperSubject
from ..claims.readings import assertion_of
from ..core.definitions import Variable
from ..core.terms import ONE, Apply, Term
from ..verdicts import FLAGGED, Verdict
from .failures import Failure, Kind, errors_behind, failures_in
from .standing import Standings, State
from .theorems import Theorem, assertion_key, theorems_among, theorems_in

_LONGEST_SLUG = 80
_MOST_ROWS = 14


class Outline:
    def __init__(self, name: str, claims: list[Result], paper: PaperSubject | None, is_partial: bool) -> None:
        self.name, self.claims, self.paper = name, claims, paper
        self.results = [each for claim in claims for each in (claim, *claim.steps)]
        titles = {each._part.origin.paper for each in claims}
        self.title = (len(titles) == 1 and titles.pop()) or name
        self.folder = f"{name}_files"  # with a suffix, since a file's stem can be ".."
        self._anchors: dict[object, str] = {}  # by part, by id, and by the id without its reading
        self._readings: dict[object, list[Result]] = defaultdict(list)
        self._repairs: dict[object, list[Result]] = defaultdict(list)
        taken: Counter[str] = Counter()
        for each in self.results:
            slug = re.sub("[^a-z0-9]+", "-", each.id.lower())[:_LONGEST_SLUG].strip("-") or "claim"
            taken[slug] += 1
            for key in (each._part, each.id):
                self._anchors.setdefault(key, slug if taken[slug] == 1 else f"{slug}--{taken[slug]}")
            self._anchors.setdefault(assertion_of(each.id), self._anchors[each._part])
            self._readings[assertion_key(each)].append(each)
        for claim in claims:
            for part in claim._grounds.repairs:
                self._repairs[part].append(claim)
        theorems = theorems_in(paper, claims) if paper else theorems_among(claims)
        self.failures = failures_in(self.results, theorems)
        self.errors = [each for each in self.failures if each.kind == Kind.ERROR]
        self._failures = {e._part: each for each in self.failures for e in (each.result, *each.readings)}
        standings = Standings(self.results, self.failures, is_partial)
        self.standings = [standings.of(each) for each in theorems if each.results or not is_partial]
        # So that the errors start near the top, the many results that are not at fault are only named at first.
        worst_first = sorted(self.standings, key=lambda each: list(State).index(each.state))
        named = (State.OPEN, State.HOLDS) if len(worst_first) > _MOST_ROWS else ()
        self.leading = [each for each in worst_first if each.state not in named]
        self.remaining = {state: own for state in named if (own := [e for e in worst_first if e.state == state])}

    def anchor(self, result: Result) -> str:
        """Unique, and of letters, digits and hyphens alone, so that it can be part of a file's name."""
        return self._anchors[result._part]

    def anchor_of(self, id: str) -> str | None:
        return self._anchors.get(id)

    def script(self, result: Result) -> str:
        """The name of the replay script. It has a prefix, or a claim called "mpmath" would hide the library."""
        return f"replay-{self.anchor(result)}.py"

    def theorem_anchor(self, theorem: Theorem) -> str:
        """Of its statement in the annotated paper, or else of its first claim."""
        if not theorem.unit:
            return self.anchor(theorem.results[0])
        return "_result-" + "".join(c if c.isascii() and c.isalnum() else f"-{ord(c):x}-" for c in theorem.unit)

    def by_kind(self) -> list[tuple[Kind, list[Failure]]]:
        return [(kind, list(own)) for kind, own in groupby(self.failures, lambda each: each.kind)]

    def failure_of(self, result: Result) -> Failure | None:
        return self._failures.get(result._part)

    def errors_behind(self, result: Result) -> list[Failure]:
        return errors_behind(result, self.errors)

    @property
    def headline(self) -> str:
        """How many errors there are. An error counts once across its readings."""
        suspects = sum(each.result.verdict == Verdict.SUSPECT for each in self.errors)
        counts = {"error": len(self.errors) - suspects, "suspect step": suspects}
        found = " and ".join(f"{count} {what}{'s' * (count > 1)}" for what, count in counts.items() if count)
        return f"The audit found {found or 'no error'}."

    @property
    def coverage(self) -> str:
        """How much is known, so that nobody takes "no error" for "correct"."""
        own = [each for each in self.results if not each._part.origin.is_ours]
        open = sum(each.verdict not in (*FLAGGED, Verdict.PROVED, Verdict.CONDITIONAL) for each in own)
        if not open:
            return "Every claim and step was decided." if own else ""
        return f"Of {len(own)} claims and steps, {open} could not be decided, and may hold further errors."

    def other_readings(self, result: Result) -> list[Result]:
        """The readings of the same assertion that have another verdict."""
        return [each for each in self._readings[assertion_key(result)] if each.verdict != result.verdict]

    def our_repairs(self, result: Result) -> list[Result]:
        return self._repairs[result._part]


def first_few(errors: Sequence[Failure], length: Callable[[Failure], int], room: int) -> list[Failure]:
    """Those that fit, and at least one."""
    ends = takewhile(lambda end: end <= room, accumulate(map(length, errors)))
    return list(errors[: max(1, len(list(ends)))])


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
