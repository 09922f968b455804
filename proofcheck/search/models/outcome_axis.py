"""Terms about a law with finitely many outcomes, as plain terms in which the outcome is one more index.

A random name or definition becomes a sequence with an axis, and a mean becomes a sum along it. So a claim's formulas
are compiled once, however many outcomes there are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from ...core.definitions import Axis, Definition
from ...core.family import every_one
from ...core.inlining import STEP
from ...core.operations import Form, form_of, unfold
from ...core.ops.distributions import law_mean
from ...core.ops.logic import ALWAYS, Eq, If
from ...core.ops.norms import size, squared
from ...core.ops.probability import E
from ...core.randomness import exposed, integrand, is_conditional_mean, is_expectation, takes_a_mean
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ...core.traverse import rewrite, substitute, subterms, untyped, unused_name
from ...core.types import Integers, Type
from ...kernels.prepare.flat import UNDEFINED
from .designs import Unfit
from .outcome_tree import OutcomeTree, places_of
from .proxies import proxy_of

OUTCOME = Name("@outcome", Type.INT)
WEIGHT = "@weight"

_CELL, _MASS = "@cell@", "@mass@"
_CLOSE = ONE / 10**9


class Outcomes:
    """The names that are `varying` lie along the axis, whose outcomes are numbered from 0 to `last`."""

    def __init__(self, varying: frozenset[str], last: Term) -> None:
        self.varying, self._span = varying, Integers(ZERO, last)
        self.axis = Axis(OUTCOME, self._span)

    def definition(self, definition: Definition) -> Definition:
        """Of one whose rule is about STEP and calls no defined function."""
        if definition.name not in self.varying:
            return definition.rewritten(partial(self.at, outcome=ZERO))
        along = definition.rewritten(partial(self.at, outcome=OUTCOME))
        if not definition.is_sequence and any(map(is_conditional_mean, subterms(*definition.bodies))):
            along = replace(along, rule=None, bases={0: along.bodies[0]})  # a table, so that it is computed once
        return replace(along, parameters=(STEP.name,), is_sequence=True, axes=(*along.axes, self.axis))

    def everywhere(self, condition: Term) -> Term:
        if self.varying.isdisjoint(exposed(condition)):
            return self.at(condition, ZERO)
        return Over("ForAll", OUTCOME.name, self.at(condition, OUTCOME), *self._span)

    def at(self, term: Term, outcome: Term) -> Term:
        return rewrite(term, partial(self._rule, outcome))

    def _rule(self, outcome: Term, term: Term) -> Term | None:
        if isinstance(term, Name | Item) and term.name in self.varying:
            return Item(Name(term.name), *(self.at(each, outcome) for each in term.parts[1:] or (ZERO,)), outcome)
        if isinstance(term, Name):
            return Name(term.name)
        return self._weighted(integrand(term)) if is_expectation(term) else None

    def _weighted(self, body: Term) -> Term:
        if self.varying.isdisjoint(exposed(body)):
            return self.at(body, ZERO)
        return Over("Sum", OUTCOME.name, _weight(OUTCOME) * self.at(body, OUTCOME), *self._span)


class OutcomeAxis(Outcomes):
    """`values` has each random name's value at each outcome, in the tree's order. That of a sequence is about STEP.

    While it `lists`, means are written out, which shows each variable.
    """

    def __init__(self, original: Statement, tree: OutcomeTree) -> None:
        self._original, self._tree, self._lists = original, tree, False
        randomness, tosses = original.randomness, list(tree.tosses())
        self.weights = list(map(tree.probability, tosses))
        self.values = {name: [untyped(tree.value(name, STEP, toss)) for toss in tosses] for name in tree.names}
        self.drawn = randomness.carrying(set(tree.simulated))
        varying = randomness.carrying({*tree.names, *tree.disclosure.filtrations}) if tree.count > 1 else frozenset()
        super().__init__(varying, Number(tree.count - 1))

    def definitions(self, written: Iterable[Definition]) -> dict[str, Definition]:
        """Of the weights, the random names and these."""
        tables = [self._table(name, values) for name, values in {WEIGHT: self.weights, **self.values}.items()]
        tables += [each for name in self._tree.disclosure.filtrations for each in self._cells(name)]
        return {each.name: each for each in (*(tables if self.varying else ()), *map(self.definition, written))}

    def _cells(self, filtration: str) -> Iterator[Definition]:
        """The number of each outcome's cell at each time, and the cell's probability."""
        field = Apply("at_time", self._original.variables[filtration].term, STEP)
        rules = self.at(self._tree.cell(field, OUTCOME), ZERO), self._over_cell("Sum", field, OUTCOME, _weight, ZERO)
        for stem, rule in zip((_CELL, _MASS), rules, strict=True):
            yield Definition(stem + filtration, (STEP.name,), rule, is_sequence=True, axes=(self.axis,))

    def _of_cell(self, stem: str, field: Term, outcome: Term) -> Term:
        return Item(Name(stem + field.parts[0].name), self.at(field.parts[1], ZERO), outcome)

    def _table(self, name: str, values: list[Term]) -> Definition:
        value = self._tree.by_outcome(values, OUTCOME)
        rule, first = (value, UNDEFINED) if STEP.name in value.free else (None, value)
        variable, axes = self._original.variables.get(name), [self.axis]
        if variable and variable.spans and not variable.is_plain_sequence:
            first = substitute(value, {STEP.name: ZERO})
            axes[:0] = map(Axis, places_of(self._original, name))
        if variable and variable.spans and rule is None:
            rule = value
        return Definition(name, (STEP.name,), rule, is_sequence=True, bases={0: first}, axes=tuple(axes))

    def listed(self, condition: Term, *, is_everywhere: bool) -> list[Term]:
        """At each outcome, or at the first."""
        is_once = not is_everywhere or self.varying.isdisjoint(exposed(condition))
        self._lists = True
        try:
            return [self.at(condition, Number(row)) for row in range(1 if is_once else self._tree.count)]
        finally:
            self._lists = False

    def _rule(self, outcome: Term, term: Term) -> Term | None:
        if isinstance(term, Name | Item) and term.name in self.values and isinstance(outcome, Number):
            names = (each.name for each in (STEP, *places_of(self._original, term.name)))
            indices = (self.at(each, outcome) for each in term.parts[1:])
            return substitute(self.values[term.name][int(outcome.value)], dict(zip(names, indices, strict=False)))
        if is_conditional_mean(term):
            body, field = (term if term.op == "E_given" else unfold(term)).parts
            return self._given(body, field, outcome)
        if form_of(term) == Form.LAW:
            return self._about_law(term)
        return self._mean(term) if is_expectation(term) else super()._rule(outcome, term)

    def _mean(self, term: Term) -> Term:
        """One that depends on draws stays a mean, of the weighted sum."""
        (part,), original = term.parts, self._original
        if term.op == "E" and isinstance(part, Name | Item) and part.name in self._tree.simulated:
            mean = law_mean(original.randomness.laws[part.name])
            if mean == ZERO or not original.variables[part.name].type.is_array:
                return self.at(mean, ZERO)
        is_simulated, body = not part.free.isdisjoint(self.drawn), integrand(term)
        if term.op == "Var" and is_simulated:  # a mean inside a mean could only be estimated
            return self.at(E(squared(part)) - squared(E(part)), ZERO)
        # An inner mean is simulated before the outer one, so it cannot lie along the axis.
        is_listed = self._lists or (is_simulated and takes_a_mean(part, original.definitions))
        if is_listed and not self.varying.isdisjoint(exposed(body)):
            total = Apply("+", *(weight * self.at(body, Number(row)) for row, weight in enumerate(self.weights)))
        else:
            total = self._weighted(body)
        return E(total) if is_simulated else total

    def _are_alike(self, term: Term, one: Term, other: Term) -> Term:
        """That a field does not tell two outcomes apart, or that a quantity has one value at both."""
        if term.op == "generated":
            return every_one(*(self._are_alike(each, one, other) for each in term.parts))
        if term.op == "at_time":
            return Eq(*(self._of_cell(_CELL, term, each) for each in (one, other)))
        if term.type is Type.FIELD:
            raise Unfit
        number = If(term, ONE, ZERO) if term.type is Type.BOOL else term
        x, y = self.at(number, one), self.at(number, other)
        return size(x - y) <= _CLOSE * size(x)  # a fused multiply and add leaves a trace even where they are equal

    def _over_cell(self, op: str, field: Term, outcome: Term, inside: Callable[[Term], Term], outside: Term) -> Term:
        other = Name(unused_name("@other", outcome.free), Type.INT)
        return Over(op, other.name, If(self._are_alike(field, outcome, other), inside(other), outside), *self._span)

    def _given(self, body: Term, field: Term, outcome: Term) -> Term:
        if self.varying.isdisjoint(exposed(body)):
            return self.at(body, outcome)
        total = self._over_cell("Sum", field, outcome, lambda each: _weight(each) * self.at(body, each), ZERO)
        if field.op == "at_time":
            return total / self._of_cell(_MASS, field, outcome)
        return total / self._over_cell("Sum", field, outcome, _weight, ZERO)

    def _about_law(self, condition: Term) -> Term:
        """Independence is tested only in two moments, and a subgaussian law is taken to have mean zero."""
        x, field = condition.parts[0], condition.parts[-1]
        if self.varying.isdisjoint(exposed(x)) or not self.drawn.isdisjoint(condition.free):
            return ALWAYS
        if condition.op == "known":
            alike = partial(self._are_alike, x, OUTCOME)
            return Over("ForAll", OUTCOME.name, self._over_cell("ForAll", field, OUTCOME, alike, ALWAYS), *self._span)
        if condition.op == "independent_of":
            x = If(x, ONE, ZERO) if x.type is Type.BOOL else x
            moments = (size(E(each, given=field) - E(each)) <= _CLOSE * E(size(each)) for each in (x, squared(x)))
            return self.everywhere(every_one(*moments))
        scale, own = abs(self.at(condition.parts[1], OUTCOME)), self.at(x, OUTCOME)
        if condition.op == "subgaussian":
            high, low = (Over(op, OUTCOME.name, own, *self._span) for op in ("MaxOver", "MinOver"))
            proxy = proxy_of(lambda of: Over("Sum", OUTCOME.name, _weight(OUTCOME) * of(own), *self._span), low, high)
            return proxy <= abs(self.at(condition.parts[1], ZERO))
        width = self._over_cell("MaxOver", field, OUTCOME, lambda each: self.at(x, each) - own, ZERO)
        return Over("ForAll", OUTCOME.name, width / 2 <= scale, *self._span)


def _weight(outcome: Term) -> Term:
    return Item(Name(WEIGHT), ZERO, outcome)
