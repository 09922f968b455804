"""Which claims and steps a proof rests on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from ..claims.hints import Citation, Hint
from ..errors import BadInput
from ..prove.request import Request
from ..verdicts import Finding
from .catalogue import Catalogue, located
from .links import leading_to, resumed_by
from .parts import Part, reachable


@dataclass(frozen=True)
class Grounds:
    steps: list[Part]  # the paper's own argument
    uses: list[Part]  # the other results that it applies
    repairs: list[Part]
    hints: list[tuple[Hint, Part | None]]
    links: list[Part]  # the steps that the prover is given
    premises: list[Part]  # the steps of a paper that it may use, unless they are flagged

    @property
    def for_prover(self) -> list[Part]:
        return [*self.links, *self.premises, *(part for _, part in self.hints if part is not None)]


class Citations:
    """The dependency graph. `grounds` has an entry for each wanted part and for all that it rests on."""

    def __init__(self, catalogue: Catalogue, wanted: list[Part]) -> None:
        self.catalogue = catalogue
        self.grounds: dict[Part, Grounds] = {}
        rests_on: dict[Part, list[Part]] = {}
        pending = wanted[::-1]
        while pending:
            if (part := pending.pop()) not in self.grounds:
                self.grounds[part] = grounds = self.grounds_of(part)
                rests_on[part] = [*grounds.steps, *grounds.uses, *grounds.for_prover]
                pending += rests_on[part]
        try:
            TopologicalSorter(rests_on).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            problem = "circular citation: " + " rests on ".join(part.step.id for part in cycle)
            raise located(cycle[0], BadInput(problem, "a claim rests on its steps, so they cannot cite it")) from None

    def grounds_of(self, part: Part) -> Grounds:
        catalogue, step = self.catalogue, part.step
        parts = [(citation, each) for citation in step.parts for each in catalogue.several(citation, part)]
        cited = [(each, catalogue.one(each, part) if isinstance(each, Citation) else None) for each in step.hints]
        used = [(each, catalogue.one(each, part)) for each in step.uses]
        own = [each for each in part.steps if not each.is_obligation]
        premises = [id for each in step.deduction.premises for id in each.steps] if step.deduction else []
        below = [each for citation, each in parts if citation.id.endswith("/")]
        named = [each for citation, each in parts if not citation.id.endswith("/")]
        return Grounds(
            steps=[*own, *(each for _, each in parts), *catalogue.obligations(part)],
            uses=[each for _, each in used if each is not None],
            repairs=[each for citation in part.origin.repairs for each in catalogue.several(citation, part)],
            hints=[(hint, found) for hint, found in (*used, *cited) if found is not part],
            links=[*resumed_by(part, catalogue.earlier.get(part, [])), *own, *named, *leading_to(part, below)],
            premises=[each for id in dict.fromkeys(premises) for each in catalogue.several(Citation(id), part)],
        )

    def needs_unread(self, part: Part) -> bool:
        """Whether it cannot be read, or its proof may need a claim that cannot."""
        return any(each.origin.bad_input for each in reachable([part], lambda each: self.grounds[each].for_prover))

    def request(self, part: Part, findings: Mapping[Part, Finding]) -> Request:
        grounds = self.grounds[part]
        proofs = {each.step.id: proof for each in grounds.for_prover if (proof := findings[each].proof)}
        hints = tuple(
            replace(hint, id=found.step.id if found else hint.id, equations=(), claim=None)
            if isinstance(hint, Citation)
            else hint
            for hint, found in grounds.hints
        )
        return Request(part.step.setting, hints, proofs, tuple(e.step.id for e in grounds.links if e.step.id in proofs))
