"""A claim or a step, and where it came from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ..claims.claim import Claim, Origin, Step, parts_of

Node = TypeVar("Node")


@dataclass(frozen=True, eq=False)
class Part:
    step: Step
    file: Path | None
    group: str  # the name of its report
    origin: Origin
    steps: tuple[Part, ...] = ()
    is_step: bool = False
    is_obligation: bool = False  # it checks the hypotheses of a result that is applied

    def stands_for(self, id: str) -> bool:
        """Whether this claim cannot be read, and the id is its own or that of a step that it would have."""
        return self.origin.bad_input is not None and (id == self.step.id or id.startswith(f"{self.step.id}/"))

    @cached_property
    def folder(self) -> Path:
        return Path.cwd() if self.file is None else self.file.resolve().parent

    @cached_property
    def file_name(self) -> str:
        return "" if self.file is None else self.file.resolve().name


def as_part(claim: Claim, file: Path | None, group: str) -> Part:
    whole, *steps = parts_of(claim)
    own = tuple(Part(each, file, group, claim._origin, is_step=True) for each in steps)
    return Part(whole, file, group, claim._origin, own)


def flattened(claims: Iterable[Part]) -> list[Part]:
    return [part for claim in claims for part in (claim, *claim.steps)]


def reachable(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The roots and all that they lead to, breadth first."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for node in found:
        found += (new := [each for each in dict.fromkeys(successors(node)) if each not in seen])
        seen.update(new)
    return found
