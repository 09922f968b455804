"""A statement written out for one design. Nothing here is trusted: a point is lifted back, and judged as it stands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from itertools import count
from typing import Any

from flint import ctx, fmpq

from ...certify.evaluate import Evaluator
from ...certify.numbers import Reals
from ...core.arithmetic import each_of
from ...core.definitions import Variable, reachable
from ...core.inlining import STEP, Inliner, recurrences_in
from ...core.ops.distributions import law_domain
from ...core.points import Drawn, Function, Point, Table, Value, scalars
from ...core.randomness import is_expectation
from ...core.statement import Statement
from ...core.terms import ZERO, Apply, Item, Name, Number, Term
from ...core.traverse import conjuncts, rewrite, substitute, subterms, untyped
from ...core.types import Type
from ..values import as_quotient, middle
from .designs import Design
from .members import Member
from .outcome_axis import OutcomeAxis
from .outcome_tree import OutcomeTree, places_of

_LIFTING_STEPS = 5_000_000


class FiniteModel:
    """In `statement`, only the drawn names are still random, and only their expectations remain."""

    def __init__(self, original: Statement, design: Design, tree: OutcomeTree) -> None:
        self._original, self._tree, randomness = original, tree, original.randomness
        functions = (name for name, each in original.variables.items() if each.type == Type.FUNCTION)
        self._members = {name: Member(original, name, design.pieces) for name in functions}
        self._axis = axis = OutcomeAxis(original, tree, {name: each.family for name, each in self._members.items()})
        # Functions and conditions cannot lie along the axis, so they are written out.
        values = {n: d for n, d in original.definitions.items() if not d.is_function and d.term.type is not Type.BOOL}
        self._without_calls = inline = Inliner(original, values)
        self._without_definitions = Inliner(original, recurrences_in(values))
        written = (inline.recurrence(each) if each.is_sequence else each.rewritten(inline) for each in values.values())
        definitions = axis.definitions(written)
        # Any outcome could be the first. To break a `!=` is to solve for a variable.
        goal = axis.at(inline(original.goal), ZERO, listed=original.goal.op == "!=")
        draws = [each for each in randomness.structures if each.op == "drawn"]
        hypotheses = dict.fromkeys(map(untyped, [*tree.hypotheses, *self._conditions(), *draws]))
        used = reachable(goal.free.union(*(each.free for each in (*hypotheses, *self._lengths()))), definitions)
        definitions = {name: each.rewritten(untyped) for name, each in definitions.items() if name in used}
        self.statement = _without_idle_means(Statement(self._variables(), definitions, (*hypotheses,), untyped(goal)))

    def _lengths(self) -> list[Term]:
        return [limit for each in self._original.variables.values() for limit in each.limits]

    def _variables(self) -> dict[str, Variable]:
        replaced = {*self._tree.names, *self._members}
        kept = {name: each for name, each in self._original.variables.items() if name not in replaced}
        return reduce(dict.__or__, (each.variables for each in self._members.values()), self._tree.variables | kept)

    def _conditions(self) -> Iterator[Term]:
        axis, randomness = self._axis, self._original.randomness
        for condition in randomness.conditions:
            plain = self._without_definitions(condition)
            names = plain.free & axis.varying
            # A bound on one name is also put on each of its variables, where the sampler can see it.
            if len(names) == 1 and names <= set(self._tree.names) and not any(map(is_expectation, subterms(plain))):
                (name,) = names
                yield from (axis.at(substitute(plain, {name: each}), ZERO) for each in self._tree.versions(name))
            # The sampler and the repair of equalities can solve for a variable only where no recurrence hides it.
            listed = names <= set(self._tree.names)
            at_outcomes = axis.everywhere(plain if listed else self._without_calls(condition), listed=listed)
            yield from (part for each in at_outcomes for part in conjuncts(each))
        for member in self._members.values():
            yield from (axis.at(self._without_calls(each), ZERO) for each in member.hypotheses)
        yield from (law_domain(law, strict=True) for law in randomness.laws.values())

    def lifted(self, point: Point, dimension: int = 1) -> Point:
        """The point of the original statement. `dimension` counts only if the point has no vector."""
        original, model = self._original, self.statement
        certain = replace(model, variables={n: each for n, each in model.variables.items() if not each.is_random})
        vectors = (
            n for n, each in certain.variables.items() if each.type == Type.VECTOR and not each.shape and point[n]
        )
        if (name := next(vectors, None)) is not None:
            value: Any = point[name]
            dimension = len(value if model.variables[name].length is None else value[0])
        with ctx.workprec(256):
            exact = _Exact(certain, point, dimension)
            chances = tuple(exact.of(each, Type.REAL) for each in self._axis.weights)
            columns = {
                name: [exact.random(name, each, original) for each in values]
                for name, values in self._axis.values.items()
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
            types = (Type.REAL, Type.VECTOR, Type.REAL, Type.VECTOR)
            of = partial(exact.of, shape=original.variables[name].shape)
            ridges = (tuple(tuple(map(of, ridge, types)) for ridge in each) for each in by_shape)
            lifted[name] = Function._make((*map(of, (level, slope, bowl, centre), types), *ridges))
        lifted |= {name: Drawn(law, dimension) for name, law in original.randomness.laws.items()}
        return {name: lifted[name] for name in original.variables}


class _Exact:
    """The values of arithmetic on a point's numbers, as closed forms where they are not rational."""

    def __init__(self, statement: Statement, point: Point, dimension: int) -> None:
        self._point, self._dimension, self._statement = point, dimension, statement
        self._evaluator = Evaluator(statement, point, Reals(10**6, ties=False), _LIFTING_STEPS)

    def random(self, name: str, term: Term, original: Statement) -> Value:
        variable, names = original.variables[name], (STEP, *places_of(original, name))

        def terms(*indices: Term) -> Value:
            if len(indices) == len(variable.spans):
                at = {each.name: index for each, index in zip(names, indices, strict=False)}
                return self.of(substitute(term, at), variable.type, variable.shape)
            low, high = map(self._evaluator.index, variable.spans[len(indices)])
            return tuple(terms(*indices, Number(k)) for k in range(low, high + 1))

        return terms()

    def of(self, term: Term, type: Type, shape: tuple[Term, ...] = ()) -> Value:
        value = self._evaluator.value(self._statement.typed(term) if shape else term)
        if not type.is_array:
            return int(middle(value)) if type == Type.INT else self._number(value, term, 0)
        for size in () if isinstance(value, tuple) else [*map(self._evaluator.index, shape[::-1])] or [self._dimension]:
            value = (value,) * size
        places = count()
        exact: Value = each_of(lambda each: self._number(each, term, next(places)), value)
        return exact

    def _number(self, value: Any, term: Term, coordinate: int) -> Fraction | Term:
        return middle(value) if isinstance(value, fmpq) else self._closed(term, coordinate)

    def _closed(self, term: Term, coordinate: int) -> Term:
        match term:
            case Apply("if", (test, yes, no)):
                return self._closed(yes if self._evaluator.value(test) else no, coordinate)
            case Name(name) | Item(name):
                whole: Any = self._point[name]
                for index, span in zip(term.parts[1:], self._statement.variables[name].spans, strict=False):
                    whole = whole[self._evaluator.index(index - span.low)]
                numbers = list(scalars(whole))
                number = numbers[coordinate % len(numbers)]
                return number if isinstance(number, Term) else as_quotient(Fraction(number))
        return term.with_parts(*(self._closed(part, coordinate) for part in term.parts))


def _without_idle_means(statement: Statement) -> Statement:
    """A design may leave no draw inside a mean, as in the gradient of a linear function."""

    def plain(term: Term) -> Term | None:
        is_idle = is_expectation(term) and not statement.randomness.is_random(term.parts[0])
        return rewrite(term.parts[0], plain) if is_idle else None

    return statement.rewritten(lambda term: rewrite(term, plain)) if statement.randomness.laws else statement
