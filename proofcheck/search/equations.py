"""The equalities among the hypotheses, as residuals that can be driven to zero."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import ctx, fmpq

from ..certify.evaluate import Evaluator, OutOfSteps, Result, Scope
from ..certify.numbers import Real, Reals, Undecided, Undefined
from ..core.arithmetic import coordinates
from ..core.points import Point, scalars
from ..core.statement import Statement
from ..core.terms import Apply, Item, Name, Over, Term
from ..core.traverse import conjuncts
from ..meter import Meter
from .candidate_checks import WORK_PER_STEP
from .values import Path, middle, symmetrised

BITS = 640
UNSOLVABLE = (Undefined, Undecided, OutOfSteps, OverflowError, ZeroDivisionError, RecursionError)

_STEPS = 500_000


class _Tracing(Evaluator):
    """Notes which scalars, vectors and terms of sequences it reads."""

    def __init__(self, statement: Statement, point: Point) -> None:
        self.read: dict[Path, None] = {}
        self._variables = statement.variables
        super().__init__(statement, symmetrised(statement, point), Reals(16 * BITS, ties=False), _STEPS)

    def value(self, term: Term, scope: Mapping[str, Result] = {}) -> Result:
        result = super().value(term, scope)
        if isinstance(term, Name | Item) and term.name in self._variables and term.name not in scope:
            spans = zip(term.parts[1:], self._variables[term.name].spans, strict=False)
            self.read[(term.name, *(self.index(at, scope) - self.index(low) for at, (low, _) in spans))] = None
        return result


@dataclass(frozen=True)
class Equation:
    statement: Statement
    relation: Apply
    scope: Scope
    meter: Meter

    def _evaluated(self, point: Point) -> tuple[list[Fraction], list[Path]]:
        self.meter.spend(120 + 2 * sum(1 for value in point.values() for _ in scalars(value)))
        sides = self.relation.parts
        if any(side.op in ("norm", "sqrt", "frobenius") and side.type.is_number for side in sides):
            sides = tuple(map(_squared, sides))
        with ctx.workprec(BITS):
            reader = _Tracing(self.statement, point)
            try:
                difference = reader.difference(*(reader.value(side, self.scope) for side in sides))
            finally:
                self.meter.spent += (_STEPS - reader.steps_left) * WORK_PER_STEP
        return [middle(each) for each in coordinates(difference)], list(reader.read)

    def residuals(self, point: Point) -> list[Fraction]:
        """One for each coordinate. They are exact while the sides are rational."""
        return self._evaluated(point)[0]

    def reads(self, point: Point) -> list[Path]:
        return self._evaluated(point)[1]

    def subjects(self) -> set[str]:
        """The names that stand alone on a side, for which the equation is already solved."""
        return {side.name for side in self.relation.parts if isinstance(side, Name | Item)}


def closed_value(form: Term) -> Real:
    value: Real = Evaluator(Statement({}, {}, (), form), {}, Reals(16 * BITS, ties=False), _STEPS).value(form)
    return value


def _squared(side: Term) -> Term:
    match side:
        case Apply("norm" | "frobenius", (vector,)):
            return Apply("inner", vector, vector)
        case Apply("sqrt", (square,)):
            return square
    return side**2


def equations(statement: Statement, point: Point, meter: Meter) -> Iterator[Equation]:
    """To break a `!=` is to solve an equation too."""
    evaluator = Evaluator(statement, point, Reals(BITS, ties=False), _STEPS)

    def found(condition: Term, scope: Scope) -> Iterator[Equation]:
        for part in conjuncts(condition):
            if part.op == "==":
                yield Equation(statement, part, scope, meter)
            elif isinstance(part, Over) and part.op == "ForAll" and has_equality(part.body):
                for index in range(evaluator.index(part.low, scope), evaluator.index(part.high, scope) + 1):
                    meter.spend(5)
                    yield from found(part.body, {**scope, part.index: fmpq(index)})

    for hypothesis in statement.hypotheses:
        yield from found(hypothesis, {})
    if statement.relation is not None and statement.relation.op == "!=":
        yield Equation(statement, Apply("==", *statement.relation.parts), {}, meter)


def has_equality(condition: Term) -> bool:
    return any(has_equality(part.body) if isinstance(part, Over) else part.op == "==" for part in conjuncts(condition))
