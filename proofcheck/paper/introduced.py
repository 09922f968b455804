"""The letters to which a result gives a meaning of its own, as "let f be any function" does."""

from __future__ import annotations

from collections.abc import Sequence

from .clauses import Saying
from .descriptions import subjects_of
from .facts import Fact
from .notation.atoms import Atom, Row, spelled, walk
from .notation.chains import Chain
from .notation.rounds import time_of


class Introduced:
    def __init__(self, sayings: Sequence[Saying], chains: Sequence[Chain]) -> None:
        self._letters = {name for each in sayings for name in each.introduced}
        stated = (
            chain for each in sayings if each.introduced for place in each.sentence.places for chain in place.chains
        )
        subjects = [atom for each in stated if each.is_simple or not each.signs for atom in subjects_of(each)]
        atoms = [atom for each in chains for row in each.rows for atom in walk(row)]
        # Any point x leaves the iterates x_t and the minimiser x^* as they were, and "let x^*" leaves x_t.
        self._kept = {_form(each) for each in atoms if _form(each)[1] in ("round", "*")} - set(map(_form, subjects))
        self._wholes = {each.text for each in subjects} - {e.text for e in subjects if spelled(e.sub) not in ("i", "j")}

    def has_only_the_terms_of(self, definition: Fact) -> bool:
        """A result that only introduces the f_i may leave f(x) their average."""
        head, *arguments = definition.defined
        is_made_of_them = any(e.text == head.text and e.sub for e in walk(definition.clause.chain.sides[-1]))
        return bool(arguments) and head.is_bare and head.text in self._wholes and is_made_of_them

    def hides(self, row: Row) -> bool:
        return any(each.text in self._letters and _form(each) not in self._kept for each in walk(row))

    def hides_part_of(self, fact: Fact) -> bool:
        found = fact.clause.property
        rows = [(found.function,), found.constant, found.estimate, found.mean] if found else fact.clause.chain.rows
        own = (each for row in rows for each in walk(row) if each.text in fact.letters - fact.clause.general)
        return any(each.text in self._letters and _form(each) not in self._kept for each in own)


def _form(atom: Atom) -> tuple[str, str]:
    time = time_of(atom)
    is_iterate = (time is not None and time.letter in "kt") or spelled(atom.sub or atom.sup) in ("0", "1", "T", "T + 1")
    return atom.text, "*" if "*" in (spelled(atom.sub), spelled(atom.sup)) else "round" if is_iterate else ""
