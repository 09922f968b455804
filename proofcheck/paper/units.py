"""The parts of a paper that are read one at a time."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_

from .facts import Fact, Kind, PaperStep
from .introduced import Introduced
from .notation.chains import Chain
from .notation.vocabulary import Declarations
from .passage_facts import PassageFacts
from .source.passages import Role


@dataclass(eq=False)
class Unit:
    """A result with its proofs, or another passage. Its letters have one meaning each."""

    id: str
    head: PassageFacts
    proofs: list[PassageFacts] = field(default_factory=list)
    uses: set[Unit] = field(default_factory=set)

    @property
    def title(self) -> str:
        return self.head.passage.title

    @property
    def is_result(self) -> bool:
        return self.head.passage.role == Role.RESULT

    @property
    def parts(self) -> list[PassageFacts]:
        return [self.head, *self.proofs]

    @property
    def steps(self) -> list[PaperStep]:
        """Those of the proof come before those of the statement."""
        return [step for part in (*self.proofs, self.head) for step in part.steps]

    @property
    def chains(self) -> list[Chain]:
        return [chain for part in self.parts for chain in part.prose.chains]

    @cached_property
    def letters(self) -> set[str]:
        return set[str]().union(*(each.letters for part in self.parts for each in part.facts))

    @property
    def declared(self) -> Declarations:
        return reduce(or_, (part.prose.declared for part in self.parts))

    @property
    def local(self) -> list[Fact]:
        """The definitions in a result's statement, which mean something else elsewhere."""
        return [each for each in self.head.facts if each.kind == Kind.DEFINITION] if self.is_result else []

    @property
    def introduced(self) -> Introduced:
        sayings = [each for part in self.parts for each in part.prose.sayings] if self.is_result else []
        return Introduced(sayings, self.chains)

    def rests_on(self, other: Unit) -> bool:
        pending, seen = [self], set[Unit]()
        while pending:
            if (unit := pending.pop()) is other:
                return True
            pending += unit.uses - seen
            seen |= unit.uses
        return False
