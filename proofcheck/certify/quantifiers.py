"""Whether a condition holds for every real, integer or vector."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from flint import fmpq

from ..core.arithmetic import each_of
from ..core.terms import Bind, Term
from ..core.types import Type
from .formulas import Answer, Formula, always
from .numbers import ZERO, Real, Reals, Undecided, Undefined
from .symbolic import Symbolic, Unknowns, as_formula, has_symbols

Scope = Mapping[str, Any]


class Evaluating(Protocol):
    reals: Reals

    @property
    def origin(self) -> tuple[Real, ...]: ...
    def value(self, term: Term, scope: Scope = ...) -> Any: ...
    def spend(self, steps: int) -> None: ...


def for_all(evaluator: Evaluating, term: Bind, scope: Scope) -> Any:
    """True only with a proof, and False only at a value that is then checked. Either needs it defined everywhere.

    An integer is treated as a real in the proof. A ForAll inside another just leaves its unknowns to the outer one:
    they can be given values at which its body is as true as it is, and the proof covers all values.
    """
    reals = evaluator.reals
    if not isinstance(reals, Symbolic):
        raise Undecided
    if has_symbols(*(scope[name] for name in term.free & scope.keys())):
        return _body(evaluator, term, scope, _numbers(evaluator, term, reals.unknowns), reals.symbol)
    outer, reals.unknowns = reals.unknowns, Unknowns()
    try:
        own = reals.unknowns
        numbers = _numbers(evaluator, term, own)
        claim = as_formula(_body(evaluator, term, scope, numbers, reals.symbol))
    finally:
        reals.unknowns = outer

    def asked(formula: Formula) -> Answer:
        answer = always(formula, own.facts)
        evaluator.spend(answer.steps)
        return answer

    if not asked(Formula("and", parts=tuple(own.needs))).holds:
        raise Undecided
    if (answer := asked(claim)).holds:
        return True
    if (suspect := answer.suspect) is not None:
        rounded: Callable[[fmpq], fmpq] = (lambda x: fmpq(x.floor())) if term.variable.type is Type.INT else fmpq
        if _body(evaluator, term, scope, numbers, lambda k: rounded(suspect.get(k, ZERO))) is False:
            return False
    raise Undecided


def _numbers(evaluator: Evaluating, term: Bind, unknowns: Unknowns) -> Any:
    return each_of(lambda _: unknowns.new(), evaluator.origin if term.variable.type.is_array else ZERO)


def _body(evaluator: Evaluating, term: Bind, scope: Scope, numbers: Any, value: Callable[[int], Any]) -> Any:
    try:
        return evaluator.value(term.body, {**scope, term.bound: each_of(value, numbers)})
    except Undefined:
        raise Undecided from None  # an inner ForAll's proof does not show where it is reached
