"""A statement written out for one design. Nothing here is trusted: a point is lifted back, and judged as it stands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import ctx, fmpq

from ...certify.evaluate import Evaluator
from ...certify.numbers import Reals
from ...core.definitions import Definition, reachable
from ...core.ops.distributions import law_domain, law_mean
from ...core.ops.norms import squared
from ...core.points import Drawn, Function, Point, Table, Value, scalars
from ...core.randomness import integrand, is_expectation
from ...core.statement import Statement
from ...core.terms import ZERO, Apply, Call, Item, Name, Number, Over, Term
from ...core.traverse import conjuncts, rewrite, substitute, subterms, unused_name
from ...core.types import Type
from ..values import as_quotient, middle
from .designs import Design
from .members import Member
from .outcome_tree import OutcomeTree

_INDEX = Name("@t")
_LIFTING_STEPS = 5_000_000


class FiniteModel:
    """In `statement`, only the drawn names are still random, and only their expectations remain."""

    def __init__(self, original: Statement, design: Design, tree: OutcomeTree) -> None:
        self._original, self._tree, randomness = original, tree, original.randomness
        self._tosses = list(tree.tosses())
        self._tabled, self._drawn = randomness.carrying(set(tree.names)), randomness.carrying(set(randomness.laws))
        self._members = {
            name: Member(original, name, design.pieces)
            for name, each in original.variables.items()
            if each.type == Type.FUNCTION
        }
        self._done: dict[tuple[Term, int], Term] = {}
        self._definitions: dict[str, Definition] = {}
        self._weights = [tree.probability(toss) for toss in self._tosses]
        self._values = {name: [self._of_name(name, row) for row in self._rows] for name in tree.names}
        for name, each in original.definitions.items():
            for row in (self._rows if name in self._tabled else [0]) if each.is_sequence or not each.parameters else ():
                rule = None if each.rule is None else self._at(each.rule, row)
                bases = {index: self._at(value, row) for index, value in each.bases.items()}
                self._definitions[self._copy(name, row)] = replace(
                    each, name=self._copy(name, row), rule=rule, bases=bases
                )
        goal = self._at(original.goal, 0)  # any outcome could be the first
        conditions = [each for condition in randomness.conditions for each in self._everywhere(condition)]
        conditions += [self._at(each, 0) for member in self._members.values() for each in member.hypotheses]
        conditions += [law_domain(law, strict=True) for law in randomness.laws.values()]
        kept = {n: v for n, v in original.variables.items() if n not in tree.names and n not in self._members}
        variables = reduce(dict.__or__, (each.variables for each in self._members.values()), tree.variables | kept)
        draws = [each for each in randomness.structures if each.op == "drawn"]
        hypotheses = list(dict.fromkeys([*tree.hypotheses, *conditions, *draws]))
        used = reachable(goal.free.union(variables, *(each.free for each in hypotheses)), self._definitions)
        definitions = {name: each for name, each in self._definitions.items() if name in used}
        self.statement = _without_idle_means(Statement(variables, definitions, tuple(hypotheses), goal))

    @property
    def _rows(self) -> range:
        return range(len(self._tosses))

    def _of_name(self, name: str, row: int) -> Term:
        toss, is_single = self._tosses[row], self._original.variables[name].length is None
        return self._tree.single(name, toss) if is_single else self._tree.item(name, _INDEX, toss)

    def _copy(self, name: str, row: int) -> str:
        return f"{name}@@{row}" if name in self._tabled else name

    def _everywhere(self, condition: Term) -> Iterator[Term]:
        """A bound on one name is also put on each of its variables, where the sampler can see it."""
        names = condition.free & self._tabled
        if len(names) == 1 and names <= set(self._tree.names) and _is_pointwise(condition):
            (name,) = names
            yield from (self._at(substitute(condition, {name: each}), 0) for each in self._tree.versions(name))
        yield from (part for row in self._rows for part in conjuncts(self._at(condition, row)))

    def _at(self, term: Term, row: int) -> Term:
        key = (term, 0 if is_expectation(term) or term.free.isdisjoint(self._tabled) else row)
        if key not in self._done:
            self._done[key] = self._written_out(*key)
        return self._done[key]

    def _written_out(self, term: Term, row: int) -> Term:
        match term:
            case Name(name) if name in self._values:
                return self._values[name][row]
            case Name(name):
                return Name(self._copy(name, row))
            case Item(name, index) if name in self._values:
                return substitute(self._values[name][row], {_INDEX.name: self._at(index, row)})
            case Call(name, (x,)) if name in self._members:
                return self._members[name].family.value(self._at(x, row))
            case Call(name, arguments):
                function = self._original.definitions[name]
                assert function.rule is not None
                return self._at(substitute(function.rule, dict(zip(function.parameters, arguments, strict=True))), row)
            case Apply("grad", (Name(name), x)):
                return self._members[name].family.gradient(self._at(x, row))
            case Apply("infimum", (Name(name),)):
                return self._members[name].family.level
            case Apply() if is_expectation(term):
                return self._mean(term)
            case Over(op, body, index, low, high) if not index.startswith("@"):
                # A function's own names must not be captured where it is written out.
                new = unused_name(f"@{index}", body.free)
                return self._at(Over(op, new, substitute(body, {index: Name(new)}), low, high), row)
        return term.with_parts(*(self._at(part, row) for part in term.parts))

    def _mean(self, term: Apply) -> Term:
        (part,), laws = term.parts, self._original.randomness.laws
        if term.op == "E" and isinstance(part, Name | Item) and part.name in laws:
            mean = law_mean(laws[part.name])
            if mean == ZERO or self._original.variables[part.name].type != Type.VECTOR:
                return mean
        is_simulated, body = not part.free.isdisjoint(self._drawn), integrand(term)
        if term.op == "Var" and is_simulated:  # a mean inside a mean could only be estimated
            return self._at(Apply("E", squared(part)) - squared(Apply("E", part)), 0)
        values = [self._at(body, row) for row in self._rows]
        weighted = [weight * value for weight, value in zip(self._weights, values, strict=True)]
        total = values[0] if len(set(values)) == 1 else Apply("+", *weighted)
        return Apply("E", total) if is_simulated else total

    def lifted(self, point: Point, dimension: int = 1) -> Point:
        """The point of the original statement. `dimension` counts only if the point has no vector."""
        original, model = self._original, self.statement
        certain = replace(model, variables={n: each for n, each in model.variables.items() if not each.is_random})
        vectors = (n for n, each in certain.variables.items() if each.type == Type.VECTOR and point[n])
        if (name := next(vectors, None)) is not None:
            value: Any = point[name]
            dimension = len(value if model.variables[name].length is None else value[0])
        with ctx.workprec(256):
            exact = _Exact(certain, point, dimension)
            chances = tuple(exact.of(each, Type.REAL) for each in self._weights)
            columns = {
                name: [exact.random(name, each, original) for each in self._values[name]] for name in self._values
            }
        # Outcomes that cannot be told apart are one.
        rows: dict[tuple[Value, ...], Any] = {}
        for row, chance in zip(zip(*columns.values(), strict=True), chances, strict=False):
            rows[row] = rows[row] + chance if row in rows else chance
        lifted: dict[str, Value] = dict(point)
        for name, values in zip(columns, zip(*rows, strict=True), strict=True):
            lifted[name] = Table(tuple(rows.values()), values)
        for name, member in self._members.items():
            level, slope, bowl, centre, *by_shape = member.fields
            kinds = (Type.REAL, Type.VECTOR, Type.REAL, Type.VECTOR)
            ridges = (tuple(tuple(map(exact.of, ridge, kinds)) for ridge in each) for each in by_shape)
            lifted[name] = Function._make((*map(exact.of, (level, slope, bowl, centre), kinds), *ridges))
        lifted |= {name: Drawn(law, dimension) for name, law in original.randomness.laws.items()}
        return {name: lifted[name] for name in original.variables}


class _Exact:
    """The values of arithmetic on a point's numbers, as closed forms where they are not rational."""

    def __init__(self, statement: Statement, point: Point, dimension: int) -> None:
        self._point, self._dimension = point, dimension
        self._evaluator = Evaluator(statement, point, Reals(10**6, ties=False), _LIFTING_STEPS)

    def random(self, name: str, term: Term, original: Statement) -> Value:
        variable = original.variables[name]
        if variable.length is None:
            return self.of(term, variable.type)
        indices = range(1, self._evaluator.index(variable.length) + 1)
        return tuple(self.of(substitute(term, {_INDEX.name: Number(t)}), variable.type) for t in indices)

    def of(self, term: Term, kind: Type) -> Value:
        value = self._evaluator.value(term)
        if kind != Type.VECTOR:
            return int(middle(value)) if kind == Type.INT else self._number(value, term, 0)
        coordinates = value if isinstance(value, tuple) else (value,) * self._dimension
        return tuple(self._number(each, term, k) for k, each in enumerate(coordinates))

    def _number(self, value: Any, term: Term, coordinate: int) -> Fraction | Term:
        return middle(value) if isinstance(value, fmpq) else self._closed(term, coordinate)

    def _closed(self, term: Term, coordinate: int) -> Term:
        match term:
            case Apply("if", (test, yes, no)):
                return self._closed(yes if self._evaluator.value(test) else no, coordinate)
            case Name(name) | Item(name):
                whole: Any = self._point[name]
                numbers = list(
                    scalars(whole[self._evaluator.index(term.index) - 1] if isinstance(term, Item) else whole)
                )
                number = numbers[coordinate % len(numbers)]
                return number if isinstance(number, Term) else as_quotient(Fraction(number))
        return term.with_parts(*(self._closed(part, coordinate) for part in term.parts))


def _without_idle_means(statement: Statement) -> Statement:
    """A design may leave no draw inside a mean, as in the gradient of a linear function."""

    def plain(term: Term) -> Term | None:
        is_idle = is_expectation(term) and not statement.randomness.is_random(term.parts[0])
        return rewrite(term.parts[0], plain) if is_idle else None

    return statement.rewritten(lambda term: rewrite(term, plain)) if statement.randomness.laws else statement


def _is_pointwise(condition: Term) -> bool:
    return not any(map(is_expectation, subterms(condition)))
