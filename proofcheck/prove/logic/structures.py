"""The hypotheses on the joint law that a proof may use: those that a law with finitely many outcomes can keep.

Richter's theorem can be applied to one independent block after another, and to one term of a martingale after
another. So the draws, one partition of the other names and a structure inside each block can all be kept, or the draws
and one martingale. Any further hypothesis is left out, which is safe.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce

from ...core.operations import Form, form_of
from ...core.ops.distributions import DISTRIBUTIONS, Equiprobable, TwoPoint, law_domain
from ...core.ops.logic import Eq
from ...core.randomness import names_in
from ...core.statement import Statement, spelled
from ...core.terms import ONE, Apply, Name, Over, Term
from ...core.traverse import conjuncts
from ...core.types import Type


class Structures:
    def __init__(self, statement: Statement) -> None:
        self.laws = statement.randomness.laws
        self._definitions = statement.definitions
        # In an order that two statements with the same hypotheses share.
        given = sorted(
            statement.randomness.structures, key=lambda each: (each.op != "martingale_difference", spelled(each))
        )
        self._predictions = [each for each in given if each.op == "predictable" and names_in(each)[0] not in self.laws]
        self.blocks: list[str] = []  # names that are independent of each other
        self.twins: list[str] = []  # the same, if they have one law
        self.termwise: set[str] = set()  # sequences with independent terms
        self.identical: set[str] = set()  # those of them whose terms have one law
        self.fair: dict[str, list[str]] = {}  # martingale differences, with what else is known before each
        self._keep([each for each in given if each.op not in ("drawn", "predictable")])
        self.roots = {*self.laws, *self.blocks, *self.termwise, *self.fair}.union(*self.fair.values())
        predicted = (names_in(each) for each in self._predictions)
        self.predicted = {name: sources for name, *sources in predicted if name not in self.roots}

    def _sees_a_draw(self, name: str) -> bool:
        found, pending = set(), [name]
        while pending:
            if (each := pending.pop()) not in found:
                found.add(each)
                pending += self._definitions[each].free if each in self._definitions else ()
                pending += (n for names in map(names_in, self._predictions) if names[0] == each for n in names)
        return not found.isdisjoint(self.laws)

    def _undrawn(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self._sees_a_draw(name)]

    def _keep(self, given: list[Apply]) -> None:
        partitions = [each for each in given if each.op != "martingale_difference" and len(each.parts) > 1]
        inner = [each for each in given if each not in partitions and self._undrawn(names_in(each)[:1])]
        for each in inner:
            first, *others = self._undrawn(names_in(each))
            # Any other definition is written out, or has no first term from which it is known.
            if others := [name for name in others if name not in self._definitions or self._definitions[name].bases]:
                self.fair[first] = others
                return
        self._keep_blocks(partitions, {each: names_in(each)[0] for each in inner})

    def _keep_blocks(self, partitions: list[Apply], subjects: dict[Apply, str]) -> None:
        """The largest partition that has a sequence with a structure of its own, and the structures of its names."""
        sequences = list(subjects.values())
        for each in partitions:
            names = self._undrawn(names_in(each))
            if len(names) > len(self.blocks) and (not sequences or not set(names).isdisjoint(sequences)):
                self.blocks, self.twins = names, names if each.op == "iid" else []
        for each, name in subjects.items():
            if name not in (self.blocks or sequences[:1]):
                continue
            if each.op == "martingale_difference":
                self.fair[name] = []
            else:
                self.termwise.add(name)
            if each.op == "iid":
                self.identical.add(name)


def without_structure(hypothesis: Term, statement: Statement) -> Iterator[Term]:
    """Its plain conditions. A named law gives those on its parameters and on its values."""
    for part in conjuncts(hypothesis):
        if form_of(part) != Form.STRUCTURE:
            yield part
        elif part.op == "drawn":
            variable = statement.variables[names_in(part)[0]]
            law, index = part.parts[1], Name("#drawn", Type.INT)
            yield law_domain(law, strict=False)
            x = variable.term if variable.length is None else variable.term[index]
            if not variable.type.is_array and (support := _support(law, x)) is not None:
                yield support if variable.length is None else Over("ForAll", index.name, support, ONE, variable.length)


def _support(law: Term, x: Term) -> Term | None:
    distribution = DISTRIBUTIONS[law.op]
    if isinstance(distribution, TwoPoint):
        return Eq(x, ONE) | Eq(x, distribution.other)
    if isinstance(distribution, Equiprobable):
        return Apply("and", law.parts[0] <= x, x <= law.parts[1])
    low, high = distribution.support(*law.parts)
    ends = [*([] if low is None else [low <= x]), *([] if high is None else [x <= high])]
    return reduce(Term.__and__, ends) if ends else None
