"""All that the reading of one result may take from the paper as a whole, besides the facts that it is offered."""

from __future__ import annotations

from dataclasses import replace

from .exact import OrderConventions
from .facts import Kind
from .notation.atoms import letters_in
from .notation.questions import Questions
from .notation.rounds import means_in
from .notation.vocabulary import Declarations, Vocabulary, symmetric_in
from .outline import Outline
from .side_file import SideFile
from .units import Unit


class WholePaper:
    """Whatever is added here belongs in the key in `readings.py` too."""

    def __init__(self, outline: Outline, side: SideFile) -> None:
        self._outline, self.side, self.randomness = outline, side, outline.randomness
        self.facts = {fact.id: fact for unit in outline.units for part in unit.parts for fact in part.facts}
        chains = [each for unit in outline.units for each in unit.chains]
        ids = [*self.facts, *(each.id for each in outline.units)]
        side.refuse_stale(
            "label or id", (key for key in side.at if key and not any(f"/{key}/" in f"/{id}/" for id in ids)), ids
        )
        side.refuse_stale("fact", (id for each in side.at.values() for id in each.uses), self.facts)
        if side.letters:
            used = {name for each in chains for row in each.rows for name in letters_in(row)}
            side.refuse_stale("symbol", side.letters, used)
        self.questions = Questions()
        chains += [chain for each in side.at.values() for chain in each.chains]
        self.letters = Vocabulary(chains, outline.conventions | side.declared).letters(self.questions)
        self.orders = OrderConventions(outline, self.questions)

    def declared_for(self, unit: Unit) -> Declarations:
        outline, side = self._outline, self.side
        added = [chain for each in side.about(unit.id) for chain in each.assume]
        assumed = (each.clause.chain for part in unit.parts for each in part.facts if each.kind == Kind.HYPOTHESIS)
        symmetric = unit.declared.symmetric.union(*map(symmetric_in, (*assumed, *added)))
        declared = outline.conventions | outline.declared_before(unit)
        declared = replace(declared | unit.declared | side.declared, symmetric=symmetric)
        # A result that introduces a matrix itself is about any such matrix.
        members = (row for each in unit.chains if each.ops == ["in"] for row in (*each.subjects, each.sides[0]))
        own = {*unit.declared.shapes, *(row[0].text for row in members if len(row) == 1)}
        declared.diagonals = {name: each for name, each in declared.diagonals.items() if name not in own}
        # That eta or x_0 is not random says nothing of eta_t and x_t.
        declared.fixed = declared.fixed | (declared.constants - outline.randomness.constants.sequences)
        if any(any(means_in(row)) for each in unit.chains for row in each.rows):
            picked = outline.randomness.picked.within([each.passage for each in unit.parts])
            declared.random = declared.random | (picked - declared.fixed)
        return declared
