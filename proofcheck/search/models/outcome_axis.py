"""Terms about a law with finitely many outcomes, as plain terms in which the outcome is one more index.

A random name or definition becomes a sequence with an axis, and a mean becomes a sum along it. So a claim's formulas
are compiled once, however many outcomes there are.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from ...core.definitions import Axis, Definition
from ...core.family import Family
from ...core.inlining import STEP
from ...core.ops.distributions import law_mean
from ...core.ops.norms import squared
from ...core.ops.probability import E
from ...core.randomness import exposed, integrand, is_expectation, takes_a_mean
from ...core.statement import Statement
from ...core.terms import ZERO, Apply, Call, Item, Name, Number, Over, Term
from ...core.traverse import rewrite, substitute, untyped
from ...core.types import Integers, Type
from ...kernels.prepare.flat import UNDEFINED
from .outcome_tree import OutcomeTree, places_of

OUTCOME = Name("@outcome", Type.INT)

_WEIGHT = "@weight"


class OutcomeAxis:
    """`values` has each random name's value at each outcome, in the tree's order. That of a sequence is about STEP."""

    def __init__(self, original: Statement, tree: OutcomeTree, families: Mapping[str, Family]) -> None:
        self._original, self._tree, self._families = original, tree, families
        randomness, tosses = original.randomness, list(tree.tosses())
        self.weights = list(map(tree.probability, tosses))
        self.values = {name: [tree.value(name, STEP, toss) for toss in tosses] for name in tree.names}
        self._span = Integers(ZERO, Number(tree.count - 1))
        self._axis = Axis(OUTCOME, self._span)
        self._drawn = randomness.carrying(set(randomness.laws))
        self.varying = randomness.carrying(set(tree.names)) if tree.count > 1 else frozenset()

    def definitions(self, written: Iterable[Definition]) -> dict[str, Definition]:
        """Of the weights, the random names and these, whose rules are about STEP and call no defined function."""
        tables = [self._table(name, values) for name, values in {_WEIGHT: self.weights, **self.values}.items()]
        return {each.name: each for each in (*(tables if self.varying else ()), *map(self._definition, written))}

    def _table(self, name: str, values: list[Term]) -> Definition:
        value = self._tree.by_outcome(values, OUTCOME)
        rule, first = (value, UNDEFINED) if STEP.name in value.free else (None, value)
        variable, axes = self._original.variables.get(name), [self._axis]
        if variable and variable.spans and not variable.is_plain_sequence:
            first = substitute(value, {STEP.name: ZERO})
            axes[:0] = map(Axis, places_of(self._original, name))
        return Definition(name, (STEP.name,), rule, is_sequence=True, bases={0: first}, axes=tuple(axes))

    def _definition(self, definition: Definition) -> Definition:
        if definition.name not in self.varying:
            return definition.rewritten(partial(self.at, outcome=ZERO))
        along = definition.rewritten(partial(self.at, outcome=OUTCOME))
        return replace(along, parameters=(STEP.name,), is_sequence=True, axes=(*along.axes, self._axis))

    def everywhere(self, condition: Term, *, listed: bool) -> list[Term]:
        """That it holds at every outcome. If `listed`, outcomes are written out, which shows each variable."""
        if self.varying.isdisjoint(exposed(condition)):
            return [self.at(condition, ZERO, listed)]
        if listed:
            return [self.at(condition, Number(row), listed) for row in range(self._tree.count)]
        return [Over("ForAll", OUTCOME.name, self.at(condition, OUTCOME), *self._span)]

    def at(self, term: Term, outcome: Term, listed: bool = False) -> Term:
        return rewrite(untyped(term), partial(self._rule, outcome, listed))

    def _rule(self, outcome: Term, listed: bool, term: Term) -> Term | None:
        at = partial(self.at, outcome=outcome, listed=listed)
        match term:
            case Name(name) | Item(name) if name in self.values and isinstance(outcome, Number):
                value = self.values[name][int(outcome.value)]
                names = (each.name for each in (STEP, *places_of(self._original, name)))
                return substitute(value, dict(zip(names, map(at, term.parts[1:]), strict=False)))
            case Name(name) | Item(name) if name in self.varying:
                return Item(Name(name), *map(at, term.parts[1:] or (ZERO,)), outcome)
            case Call(name, (x,)):
                return self._families[name].value(at(x))
            case Apply("grad", (Name(name), x)):
                return self._families[name].gradient(at(x))
            case Apply("infimum", (Name(name),)):
                return self._families[name].level
        return self._mean(term, listed) if is_expectation(term) else None

    def _mean(self, term: Term, listed: bool) -> Term:
        """One that depends on draws stays a mean, of the weighted sum."""
        (part,), original = term.parts, self._original
        if term.op == "E" and isinstance(part, Name | Item) and part.name in original.randomness.laws:
            mean = law_mean(original.randomness.laws[part.name])
            if mean == ZERO or not original.variables[part.name].type.is_array:
                return self.at(mean, ZERO)
        is_simulated = not part.free.isdisjoint(self._drawn)
        if term.op == "Var" and is_simulated:  # a mean inside a mean could only be estimated
            return self.at(E(squared(part)) - squared(E(part)), ZERO, listed)
        # An inner mean is simulated before the outer one, so it cannot lie along the axis.
        total = self._weighted(integrand(term), listed or (is_simulated and takes_a_mean(part, original.definitions)))
        return E(total) if is_simulated else total

    def _weighted(self, body: Term, listed: bool) -> Term:
        if self.varying.isdisjoint(exposed(body)):
            return self.at(body, ZERO, listed)
        if listed:
            return Apply("+", *(weight * self.at(body, Number(row), listed) for row, weight in enumerate(self.weights)))
        weighted = Item(Name(_WEIGHT), ZERO, OUTCOME) * self.at(body, OUTCOME)
        return Over("Sum", OUTCOME.name, weighted, *self._span)
