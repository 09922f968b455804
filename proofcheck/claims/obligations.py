"""What a step has to show before it may apply another result: that result's hypotheses, at the values given."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from ..core.definitions import Definition, Variable, reachable
from ..core.operations import Form, form_of
from ..core.randomness import depends_on_law
from ..core.statement import Statement
from ..core.terms import Apply, Bind, Item, Name, Over, Term
from ..core.traverse import conjuncts, substitute, subterms, untyped, unused_name
from ..core.types import Type
from ..errors import BadInput, IllTyped
from .claim import Step
from .hints import Citation
from .statements import state


def obligation(id: str, user: Step, citation: Citation, cited: Statement) -> Step | None:
    """None if each of those hypotheses is one of the user's, word for word."""
    ours = user.setting
    translation = _Translation(ours, citation, cited)
    given = {part for each in ours.hypotheses for part in conjuncts(untyped(each))}
    theirs = dict.fromkeys(translation.of(part) for each in cited.hypotheses for part in conjuncts(each))
    needed = [each for each in theirs if each not in given or not each.free.isdisjoint(translation.index)]
    needed += translation.integrality()
    note = f"The hypotheses of {citation.id}, where it is applied."
    if random := translation.random_for_fixed():
        reason = f"{citation.id} is about a fixed {', '.join(random)}, and the value given here is random"
        return Step(id, ours, ours, note=note, untested=reason)
    if not needed:
        return None
    if laws := [str(each) for each in needed if form_of(each) == Form.STRUCTURE]:
        reason = f"{citation.id} assumes {', '.join(laws)}, which is not assumed here and cannot be a goal"
        return Step(id, ours, ours, note=note, untested=reason)
    goal = reduce(Term.__and__, [translation.in_range(each) for each in needed])
    statement = state(goal, ours.hypotheses, ours.variables, translation.definitions)
    return Step(id, statement, statement, names=user.names, note=note)


class _Translation:
    """Writes the cited statement's terms in our names, untyped. A name with no value stands for ours."""

    def __init__(self, ours: Statement, citation: Citation, cited: Statement) -> None:
        self._ours, self._citation, self._cited = ours, citation, cited
        self.definitions = {name: each.rewritten(untyped) for name, each in ours.definitions.items()}
        self.index = frozenset().union(*(each.free for each in citation.over[:1]))
        self._values: dict[str, Term] = {}
        self._sequences: dict[str, Definition] = {}
        used = reachable((name for each in cited.hypotheses for name in each.free), cited.definitions)
        for name in sorted(used & cited.variables.keys()):
            self._give_value(name)
        self._bring_definitions(sorted(used & cited.definitions.keys()))

    def _give_value(self, name: str) -> None:
        value, variable = self._citation.values.get(name), self._cited.variables[name]
        if value is not None and value.rule is not None:
            if value.is_sequence:
                self._sequences[name] = value
            else:
                self._values[name] = value.rule
            return
        own = self._ours.variables.get(name)
        is_alike = own is not None and own.type.fits(variable.type)
        if not (is_alike or name in self._ours.definitions or name in self.index):
            problem = (
                f"{self._citation.id} has a hypothesis on {name}, and there is no such {variable.declaration} here"
            )
            raise BadInput(problem, f"give {name} a value in the citation")

    def _given_for(self) -> Iterator[tuple[Variable, Term]]:
        for name, variable in self._cited.variables.items():
            if (value := self._citation.values.get(name)) is not None and value.rule is not None:
                yield variable, value.rule
            elif name in self._ours.variables or name in self._ours.definitions:
                yield variable, Name(name)

    def integrality(self) -> list[Term]:
        """That each value for an integer is one, where its type does not say so."""
        values = [value for each, value in self._given_for() if each.type == Type.INT and each.length is None]
        reals = [each for each in values if self._is_a_real(each)]
        return [Apply("==", Apply("floor", each), each) for each in reals]

    def _is_a_real(self, value: Term) -> bool:
        try:
            return self._ours.typed(value, self.index).type == Type.REAL
        except IllTyped:  # our name of that spelling is a defined function
            return False

    def random_for_fixed(self) -> list[str]:
        """A result with no mean in it holds at each outcome, and so at random values too."""
        if not any(map(depends_on_law, subterms(*self._cited.terms))):
            return []
        return [e.name for e, value in self._given_for() if not e.is_random and self._ours.randomness.is_random(value)]

    def _bring_definitions(self, names: list[str]) -> None:
        """Under new names, unless all of them are ours too."""
        theirs = {name: each.rewritten(untyped) for name, each in self._cited.definitions.items()}
        changed = {*self._values, *self._sequences, *self.index}
        if all(theirs[n] == self.definitions.get(n) and theirs[n].free.isdisjoint(changed) for n in names):
            return
        taken = frozenset([*self._ours.variables, *self.definitions, *self._cited.variables, *theirs])
        renamed = {name: unused_name(f"{name}_there", taken) for name in names}
        self._values |= {name: Name(new) for name, new in renamed.items()}
        for name, new in renamed.items():
            own = theirs[name]
            parameters = {each: Name(unused_name(each, taken | self.index)) for each in own.parameters}
            self.definitions[new] = brought = replace(
                own,
                name=new,
                parameters=tuple(each.name for each in parameters.values()),
                rule=None if own.rule is None else self.of(substitute(own.rule, parameters)),
                bases={at: self.of(value) for at, value in own.bases.items()},
            )
            if not brought.free.isdisjoint(self.index):
                problem = f"{self._citation.id} defines {name} by a name that `over` varies"
                raise BadInput(problem, "make the index a name of this claim, with hypotheses on its range")

    def of(self, term: Term) -> Term:
        """All at once: no value is rewritten by another."""
        marks = {name: Name(f"{name}#") for name in self._sequences}
        return self._expanded(substitute(untyped(term), {**self._values, **marks}))

    def _expanded(self, term: Term) -> Term:
        if isinstance(term, Over):
            incoming = frozenset().union(term.body.free - {term.index}, *(e.free for e in self._sequences.values()))
            index = unused_name(term.index, incoming)
            term = Over(term.op, index, substitute(term.body, {term.index: Name(index)}), term.low, term.high)
        if isinstance(term, Bind):
            name = Name(unused_name(term.bound, term.free.union(*(e.free for e in self._sequences.values()))))
            term = term.binding(Name(name.name, term.variable.type), substitute(term.body, {term.bound: name}))
        if isinstance(term, Item) and term.name.endswith("#"):
            value = self._sequences[term.name[:-1]]
            assert value.rule is not None
            return substitute(value.rule, {value.parameters[0]: self._expanded(term.index)})
        return term.with_parts(*map(self._expanded, term.parts))

    def in_range(self, condition: Term) -> Term:
        if condition.free.isdisjoint(self.index):
            return condition
        (index,), (_, low, high) = self.index, self._citation.over
        return Over("ForAll", index, condition, low, high)
