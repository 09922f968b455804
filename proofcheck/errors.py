"""The error that a user's input can cause, and the prover's refusal."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

_SHOWN_AROUND = 50


@dataclass(frozen=True)
class Place:
    """A stretch of a formula's text."""

    formula: str
    start: int
    end: int

    def underlined(self) -> list[str]:
        first = max(0, self.start - _SHOWN_AROUND)
        end = min(self.end, self.start + 2 * _SHOWN_AROUND)
        shown = "".join(c if c.isprintable() else " " for c in self.formula[first : end + _SHOWN_AROUND])
        return [shown, " " * (self.start - first) + "^" * max(1, end - self.start)]


class BadInput(Exception):
    """A claim, file or option that cannot be read. Each layer fills in what it knows of the location."""

    def __init__(self, problem: str, hint: str = "", *, term: object = None, place: Place | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint
        self.term = term
        self.place = place
        self.file = ""
        self.claim = ""

    def in_one_line(self) -> str:
        """Without the file and the claim."""
        part = self.place.formula[self.place.start : self.place.end] if self.place else self.term
        where = "" if part is None or part == "" else f", at `{' '.join(str(part).split())[: 2 * _SHOWN_AROUND]}`"
        return f"{self.problem}{where}" + (f"; {self.hint}" if self.hint else "")

    def __str__(self) -> str:
        where = [self.file, self.claim and f"claim '{self.claim}'", self.place and f"column {self.place.start + 1}"]
        location = ", ".join(part for part in where if part)
        lines = [f"{location}: {self.problem}" if location else self.problem]
        if self.place:
            lines += [f"    {line}" for line in self.place.underlined()]
        elif self.term is not None:
            lines.append(f"    {self.term}")
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return "\n".join(lines)


class IllFormed(Exception):
    """A tactic has misused a rule of the prover, or a term is too large for it."""


class IllTyped(BadInput, IllFormed):
    """A term cannot be built from these parts."""


def nearest(word: str, known: Iterable[str]) -> str:
    by_lower_case = {each.lower(): each for each in known}
    return by_lower_case[get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0)[0]]
