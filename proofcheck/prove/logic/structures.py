"""The hypotheses on the joint law that a proof may use: those that a law with finitely many outcomes can keep.

Richter's theorem can be applied to one independent block after another, and to one term of a martingale after
another. So the draws, one partition of the other names and a structure inside each block can all be kept, or the draws
and one martingale. Any further hypothesis is left out, which is safe.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...core.randomness import law_domain, names_in
from ...core.signatures import STRUCTURES, Kind
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Name, Over, Term
from ...core.traverse import conjuncts, unused_name


class Structures:
    def __init__(self, statement: Statement) -> None:
        self.laws = statement.randomness.laws
        self._definitions = statement.definitions
        # In an order that two statements with the same hypotheses share.
        given = sorted(
            statement.randomness.structures, key=lambda each: (each.op != "martingale_difference", str(each))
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
            others = [name for name in others if name not in self._definitions or self._definitions[name].bases]
            if others:
                self.fair[first] = others
                return
        subjects = [names_in(each)[0] for each in inner]
        for each in partitions:
            names = self._undrawn(names_in(each))
            if len(names) > len(self.blocks) and (not subjects or not set(names).isdisjoint(subjects)):
                self.blocks, self.twins = names, names if each.op == "iid" else []
        for each, name in zip(inner, subjects, strict=True):
            if name in (self.blocks or subjects[:1]):
                if each.op == "martingale_difference":
                    self.fair[name] = []
                else:
                    self.termwise.add(name)
                    self.identical.update([name] * (each.op == "iid"))


def without_structure(hypothesis: Term, statement: Statement) -> Iterator[Term]:
    """Its plain conditions. A named law gives those on its parameters and on its values."""
    for part in conjuncts(hypothesis):
        if not isinstance(part, Apply) or part.op not in STRUCTURES:
            yield part
        elif part.op == "drawn":
            variable = statement.variables[names_in(part)[0]]
            law, index = statement.randomness.laws[variable.name], unused_name("k", part.free)
            yield law_domain(law, strict=False)
            x = Name(variable.name) if variable.length is None else Name(variable.name)[Name(index)]
            if variable.kind != Kind.VECTOR and (support := _support(law, x)) is not None:
                yield support if variable.length is None else Over("ForAll", index, support, ONE, variable.length)


def _support(law: Apply, x: Term) -> Term | None:
    match law.op:
        case "Uniform":
            return (law.parts[0] <= x) & (x <= law.parts[1])
        case "Exponential":
            return x >= ZERO
        case "Bernoulli" | "Rademacher":
            return Apply("==", x, ONE) | Apply("==", x, ZERO if law.parts else -ONE)
    return None
