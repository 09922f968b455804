"""From a point of a model to one of the statement that it stands for."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb, fmpq

from ...certify.evaluate import Evaluator
from ...certify.numbers import Ball, Real, Reals, Undecided
from ...certify.separation import Algebraic
from ...certify.well_formed import dimension_of
from ...core.arithmetic import each_of
from ...core.definitions import Variable
from ...core.inference import Inference
from ...core.ops.elementary import REAL_FUNCTIONS
from ...core.points import Point, Value
from ...core.statement import Statement
from ...core.terms import ONE, Apply, Number, Term
from ...core.traverse import untyped
from ...core.types import Type
from ..values import as_quotient, middle
from .members import Member

_STEPS = 5_000_000
_DEEPEST_FORM = 12
_FORMS: dict[Hashable, Callable[..., Term]] = {
    "+": Term.__add__, "*": Term.__mul__, "neg": Term.__neg__, "1/": lambda x: ONE / x, "rounded": lambda x: x,
    ("root", 2): partial(Apply, "sqrt"), "max": partial(Apply, "Max"), "min": partial(Apply, "Min"),
    **{name: partial(Apply, name) for name in ("pi", "exp", "log")},
    **{function: partial(Apply, name) for name, function in REAL_FUNCTIONS.items()},
}  # fmt: skip


class _WithForms(Reals):
    """It keeps a closed form for each number that is not rational, while that is short."""

    def __init__(self) -> None:
        super().__init__(10**6, ties=True)
        self._forms: dict[int | None, Term] = {}

    def form(self, x: Real) -> Term | None:
        return self._forms.get(x.identity) if isinstance(x, Ball) else as_quotient(middle(x))

    def _ball(self, enclosure: arb, op: Hashable, *operands: Real, algebraic: Algebraic | None = None) -> Ball:
        ball, forms = super()._ball(enclosure, op, *operands, algebraic=algebraic), list(map(self.form, operands))
        is_root = isinstance(op, tuple) and op[0] == "root"
        rule = _FORMS.get(op, (lambda x: x ** (ONE / op[1])) if is_root else None)  # type: ignore[index]
        if rule and all(each is not None and each.depth < _DEEPEST_FORM for each in forms):
            self._forms[ball.identity] = rule(*forms)
        return ball


class Lifting:
    """What is kept from point to point of one model."""

    def __init__(self, model: Statement) -> None:
        self.statement = replace(
            model, variables={n: each for n, each in model.variables.items() if not each.is_random}
        )
        self._inference = Inference(model.variables, model.definitions)

    def typed(self, term: Term) -> Term:
        return self._inference(untyped(term))


class Exact:
    """The values of terms at a point of a model, as closed forms where they are not rational."""

    def __init__(self, lifting: Lifting, point: Point, dimension: int) -> None:
        """`dimension` counts only if the point has no vector."""
        self._lifting, self._reals, statement = lifting, _WithForms(), lifting.statement
        self._evaluator = Evaluator(statement, point, self._reals, _STEPS)
        has_vector = any(each.type == Type.VECTOR and point[name] for name, each in statement.variables.items())
        self.dimension = dimension_of(statement, point) if has_vector else dimension

    def index(self, term: Term) -> int:
        return self._evaluator.index(self._lifting.typed(term))

    def of(self, term: Term, type: Type, shape: Sequence[Term] = ()) -> Any:
        value = self._evaluator.value(self._lifting.typed(term))
        if type == Type.INT:
            return int(middle(value))
        if type.is_array and not isinstance(value, tuple):
            for size in [*map(self.index, shape[::-1])] or [self.dimension]:
                value = (value,) * size
        return each_of(self._number, value)

    def _number(self, value: Real) -> Fraction | Term:
        if (number := middle(value) if isinstance(value, fmpq) else self._reals.form(value)) is None:
            raise Undecided
        return number

    def each_term(self, variable: Variable, value: Callable[[list[Term]], Value], *indices: Term) -> Value:
        """Of a name that may be a sequence. `value` takes a term's indices."""
        if len(indices) == len(variable.spans):
            return value(list(indices))
        low, high = map(self.index, variable.spans[len(indices)])
        return tuple(self.each_term(variable, value, *indices, Number(k)) for k in range(low, high + 1))

    def whole(self, variable: Variable, term: Callable[[list[Term]], Term]) -> Value:
        return self.each_term(variable, lambda indices: self.of(term(indices), variable.type, variable.shape))

    def members(self, members: Mapping[str, Member], original: Statement) -> dict[str, Value]:
        def lifted(name: str, indices: list[Term]) -> Value:
            member, shape = members[name], original.variables[name].shape
            return member.lifted(lambda term, type: self.of(member.at(term, indices), type, shape))

        return {name: self.each_term(original.variables[name], partial(lifted, name)) for name in members}
