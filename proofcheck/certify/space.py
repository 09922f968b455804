"""A point with random names: a finite table of outcomes, and envelopes for the draws that cannot be listed."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from typing import Any, NoReturn

from flint import fmpq

from ..core.points import Drawn, Point, Table
from ..core.randomness import FINITE_LAWS, integrand, is_expectation, law_domain
from ..core.signatures import QUANTIFIERS, RELATIONS, STRUCTURES, Kind
from ..core.statement import Statement
from ..core.terms import Apply, Call, Name, Number, Over, Term
from ..core.traverse import replaced
from .evaluate import Evaluator, OutOfSteps, Result, Scope, paired
from .numbers import ONE, ZERO, Real, Undecided, Undefined
from .structure import has_structure
from .tail_bounds import Bounding, SizeBound, TailBound, Tails, hull, is_uncertain, tail_bound

MOST_TOSSES = 8  # draws from two-point laws whose outcomes are listed

_GUARDED = Name("#guarded")


class Maybe:
    """A condition that almost surely has a truth value, which may depend on the draws."""

    def __bool__(self) -> NoReturn:
        raise Undecided


MAYBE = Maybe()


@dataclass(frozen=True)
class _Deferred:
    """A random argument. An expectation in the function's body ranges over it too."""

    term: Term
    scope: Scope


class Path(Evaluator):
    """The evaluator of one outcome."""

    space: OutcomeSpace

    def value(self, term: Term, scope: Mapping[str, Result] = {}) -> Result:
        match term:
            case Name(name) if isinstance(argument := scope.get(name), _Deferred):
                return self.value(argument.term, argument.scope)
            case Call(name, arguments) if (function := self._definitions.get(name)) and function.rule is not None:
                values = [self.value(each, scope) for each in arguments]
                values = [
                    _Deferred(each, scope) if self.space.varies(each, scope) else value
                    for each, value in zip(arguments, values, strict=True)
                ]
                return self.value(function.rule, dict(zip(function.parameters, values, strict=True)))
            case Apply(op) if op in STRUCTURES:
                return has_structure(term, self.space.statement, self.space.rows)
            case Apply() if is_expectation(term):
                return self.space.expectation(term, scope)
            case Over(op, body, index, low, high) if op in QUANTIFIERS:
                indices = range(self.index(low, scope), self.index(high, scope) + 1)
                return _joined(op == "ForAll", (self.value(body, {**scope, index: fmpq(k)}) for k in indices))
        return super().value(term, scope)

    def _apply(self, op: str, parts: tuple[Term, ...], scope: Scope) -> Result:
        if op in ("and", "or"):
            return _joined(op == "and", (self.value(part, scope) for part in parts))
        if op == "not":
            return truth if (truth := self.value(parts[0], scope)) is MAYBE else not truth
        if op != "if":
            return super()._apply(op, parts, scope)
        if (truth := self.value(parts[0], scope)) is not MAYBE:
            return self.value(parts[1] if truth else parts[2], scope)
        try:
            yes, no = self._guarded(parts[0], parts[1], scope), self.value(parts[2], scope)
        except Undefined:
            raise Undecided from None  # that branch may never be taken
        return MAYBE if isinstance(yes, bool | Maybe) else paired(hull, yes, no)

    def _guarded(self, test: Term, branch: Term, scope: Scope) -> Result:
        """Under `if x > 0`, the branch may divide by x."""
        match test:
            case Apply(">" | "!=", (x, Number(0))) if isinstance(value := self.value(x, scope), TailBound):
                if _GUARDED.name not in branch.free:
                    known = replace(value, low=max(value.low, 0.0) if test.op == ">" else value.low, nonzero=True)
                    return self.value(replaced(branch, x, _GUARDED), {**scope, _GUARDED.name: known})
        return self.value(branch, scope)

    def related(self, op: str, left: Result, right: Result) -> Any:
        if not is_uncertain(left, right):
            return super().related(op, left, right)
        if not isinstance(gap := self.difference(left, right), TailBound):
            return MAYBE if is_uncertain(gap) else super().related(op, gap, ZERO)
        possible = {-1: gap.low < 0, 0: not gap.nonzero, 1: gap.high > 0}
        truths = {sign in RELATIONS[op] for sign, can in possible.items() if can}
        return truths.pop() if len(truths) == 1 else MAYBE

    def _clip(self, v: Result, radius: Real) -> Result:
        if not is_uncertain(v, radius):
            return super()._clip(v, radius)
        if (limit := tail_bound(radius)).low < 0:
            raise Undecided
        shrunk = (hull(each, ZERO) for each in (v if isinstance(v, tuple) else ()))
        return (
            tuple(replace(each, low=max(each.low, -limit.high), high=min(each.high, limit.high)) for each in shrunk)
            or ZERO
        )


def _joined(is_all: bool, truths: Iterator[Any]) -> Any:
    result: Any = is_all
    try:
        for truth in truths:
            if truth is MAYBE:
                result = MAYBE
            elif truth != is_all:
                return truth
    except Undefined:
        if result is MAYBE:  # that part may never be reached
            raise Undecided from None
        raise
    return result


class OutcomeSpace:
    """Raises Undefined if the point gives no law. `outcomes` all have positive probability."""

    outcome_type = Path

    def __init__(self, statement: Statement, point: Point, reals: Bounding, steps: int, *, lists: bool = True) -> None:
        self.statement, self._point, self.reals, self._steps = statement, point, reals, steps
        self._means: dict[object, Result] = {}
        variables = {name: each for name, each in statement.variables.items() if not each.is_random}
        self._certain = replace(statement, variables=variables)
        self._fixed = Evaluator(self._certain, point, reals, steps)
        laws = statement.randomness.laws
        self._counts = {name: self._count(name) for name in laws}
        if sum(self._counts.values()) > steps:
            raise OutOfSteps
        for law in laws.values():
            if not self._fixed.value(law_domain(law, strict=True)):
                raise Undecided if self._fixed.value(law_domain(law, strict=False)) else Undefined("no law")
        self.tails = Tails(sum(self._counts.values()), any(law.op == "Exponential" for law in laws.values()))
        self.is_listed = lists and self.tails.count <= MOST_TOSSES and all(e.op in FINITE_LAWS for e in laws.values())
        draws = [name for name in laws for _ in range(self._counts[name])]
        faces = [self._faces(laws[name]) if self.is_listed else [(ONE, self._tail_bound(laws[name]))] for name in draws]
        paths = list(product(self._table(), *faces))
        self.weights: list[Real] = [reduce(reals.mul, (chance for chance, _ in path)) for path in paths]
        self._share = steps // len(paths)
        self.outcomes = [self.outcome_at(path[0][1], (value for _, value in path[1:])) for path in paths]

    @property
    def steps_left(self) -> int:
        return self._steps - sum(self._share - each.steps_left for each in self.outcomes)

    @cached_property
    def rows(self) -> list[tuple[Real, Evaluator]]:
        """The table alone, with envelopes for all draws."""
        is_expanded = self.is_listed and self._counts
        space = OutcomeSpace(self.statement, self._point, self.reals, self._steps, lists=False) if is_expanded else self
        return list(zip(space.weights, space.outcomes, strict=True))

    def shape(self, name: str) -> tuple[int | None, int | None]:
        """The length and the dimension of a drawn name, as far as it has them."""
        variable, drawn = self.statement.variables[name], self._point[name]
        assert isinstance(drawn, Drawn)
        length = None if variable.length is None else max(0, self._fixed.index(variable.length))
        return length, drawn.dimension if variable.kind == Kind.VECTOR else None

    def _count(self, name: str) -> int:
        return math.prod(each for each in self.shape(name) if each is not None)

    def parameters(self, law: Apply) -> list[Real]:
        return [self._fixed.value(each) for each in law.parts]

    def _table(self) -> list[tuple[Real, Any]]:
        tables = {name: each for name in self.statement.variables if isinstance(each := self._point[name], Table)}
        chances = [self._fixed.exact(each) for each in next(iter(tables.values())).probabilities] if tables else [ONE]
        if any(self.reals.sign(each) <= 0 for each in chances) or self.reals.compare(
            reduce(self.reals.add, chances), ONE
        ):
            raise Undefined("no law")
        return [
            (chance, {name: self._fixed.exact(table.values[row]) for name, table in tables.items()})
            for row, chance in enumerate(chances)
        ]

    def _faces(self, law: Apply) -> list[tuple[Real, Any]]:
        (p,) = self.parameters(law) or [fmpq(1, 2)]
        faces = [(p, ONE), (self.reals.sub(ONE, p), ZERO if law.parts else -ONE)]
        return [each for each in faces if self.reals.sign(each[0])]

    def _tail_bound(self, law: Apply) -> TailBound:
        reals, values = self.reals, self.parameters(law)
        if law.op == "Normal":
            spread = reals.add(reals.mul(TailBound(-math.inf, math.inf, SizeBound(1.0, 1.0)), values[1]), values[0])
            return replace(tail_bound(spread), nonzero=True)
        if law.op == "Exponential":
            return replace(
                tail_bound(reals.div(TailBound(0.0, math.inf, SizeBound(1.0, 1.0)), values[0])), nonzero=True
            )
        if law.op == "Uniform":
            return replace(hull(*values), nonzero=True)
        return TailBound(0.0 if law.parts else -1.0, 1.0, nonzero=not law.parts)

    def outcome_at(self, row: Mapping[str, Result], draws: Iterator[Result], kind: type[Path] | None = None) -> Path:
        """`draws` are the coordinates of the drawn names, in order."""

        def shaped(length: int | None, dimension: int | None) -> Result:
            if length is not None:
                return tuple(shaped(None, dimension) for _ in range(length))
            return next(draws) if dimension is None else shaped(dimension, None)

        outcome = (kind or self.outcome_type)(self._certain, self._point, self.reals, self._share)
        outcome.space = self
        outcome.given |= {**row, **{name: shaped(*self.shape(name)) for name in self._counts}}
        return outcome

    def varies(self, term: Term, scope: Scope) -> bool:
        return self.statement.randomness.is_random(term) or any(isinstance(scope.get(n), _Deferred) for n in term.free)

    def expectation(self, term: Apply, scope: Scope) -> Result:
        bound = [(name, scope[name]) for name in sorted(term.free & scope.keys())]
        if any(is_uncertain(value) for _, value in bound):
            raise Undecided
        if not all(isinstance(value, fmpq) for _, value in bound):
            return self._mean(term, dict(bound))
        if (key := (term, *bound)) not in self._means:
            self._means[key] = self._mean(term, dict(bound))
        return self._means[key]

    def weighted(self, body: Term, scope: Scope) -> Result:
        """The mean over the outcomes, which leaves an envelope if there are draws."""
        pairs = zip(self.weights, self.outcomes, strict=True)
        parts = (paired(self.reals.mul, weight, outcome.value(body, scope)) for weight, outcome in pairs)
        return reduce(lambda x, y: paired(self.reals.add, x, y), parts)

    def _mean(self, term: Apply, scope: Scope) -> Result:
        total = self.weighted(integrand(term), scope)
        return paired(lambda x, _: self.tails.mean(x) if isinstance(x, TailBound) else x, total, ZERO)
