"""The evaluator's rules for a statement whose arrays have named sizes. Each array's value has its full shape."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any, Protocol

from flint import fmpq

from ..core.arithmetic import coordinates
from ..core.coordinates import explicit
from ..core.definitions import Variable
from ..core.operations import OPERATIONS, Form, Operation, is_elementwise, unfold
from ..core.ops.matrices import transposed
from ..core.statement import Statement
from ..core.symmetry import is_symmetric
from ..core.terms import Apply, Call, Name, Over, Term
from ..core.traverse import substitute, subterms
from ..core.types import Type
from . import arrays, matrices
from .numbers import Reals, Undecided, Undefined, is_uncertain

Scope = Mapping[str, Any]

# The power of the size that the work grows with.
_WORK = {"@": 3, "det": 3, "inv": 3, "eigenvalues": 3, "singular_values": 3, "mpow": 4, "expm": 4, "logm": 4}

_explicit = lru_cache(maxsize=2**10)(explicit)


class Evaluating(Protocol):
    reals: Reals

    def value(self, term: Term, scope: Scope = ...) -> Any: ...
    def index(self, term: Term, scope: Scope = ...) -> int: ...
    def applied(self, operation: Operation, term: Term, scope: Scope) -> Any: ...
    def spend(self, steps: int) -> None: ...


class Sized:
    def __init__(self, statement: Statement) -> None:
        self._shapes, self._symmetric = statement.shapes, statement.symmetric
        self._kept: dict[Hashable, Any] = {}
        self._bodies: dict[tuple[Term, tuple[str, ...]], Term] = {}

    def value(self, evaluator: Evaluating, term: Term, scope: Scope) -> Any:
        """An array is kept, since its coordinates are asked for one by one."""
        bound = [(name, scope[name]) for name in term.free & scope.keys()] if term.type.is_array else None
        key = (
            (term, frozenset(bound)) if bound is not None and all(isinstance(each, fmpq) for _, each in bound) else None
        )
        if key is not None and key in self._kept:
            return self._kept[key]
        try:
            value = self.whole(evaluator, term, self._value(evaluator, term, scope))
        except ValueError:  # sizes differ, since a hypothesis that equates them fails here
            raise Undecided from None
        if key is not None:
            evaluator.spend(len(coordinates(value)))
            self._kept[key] = value
        return value

    def whole(self, evaluator: Evaluating, term: Term, value: Any) -> Any:
        """With an array of zeros in place of a 0 that stands for one."""
        if term.type.is_array and not isinstance(value, tuple):
            sizes = [self._size(evaluator, each) for each in self._shapes(term)]
            evaluator.spend(math.prod(sizes))
            for size in reversed(sizes):
                value = (value,) * size
        return value

    def _size(self, evaluator: Evaluating, size: Term) -> int:
        if (value := evaluator.index(size)) < 1:
            raise Undefined("a vector or matrix with no coordinates")
        return value

    def _value(self, evaluator: Evaluating, term: Term, scope: Scope) -> Any:
        operation = OPERATIONS[term.op]
        if term.op in ("dim", "columns"):
            return evaluator.value(self._shapes.resolved(term))
        if is_elementwise(term) or (isinstance(term, Over) and term.body.op == "among"):
            return evaluator.value(_explicit(term), scope)
        if operation.form in (Form.FUNCTIONAL, Form.LAW):
            return evaluator.applied(operation, term, scope)
        if operation.value is None and operation.definition and any(each.type.rank for each in term.parts):
            for condition, failure in operation.domain(*term.parts):
                if not is_uncertain(truth := evaluator.value(condition, scope)) and not truth:
                    raise Undefined(failure)
            return evaluator.value(unfold(term), scope)
        if isinstance(term, Over) and operation.form == Form.ARRAY:
            evaluator.spend(size := max(0, evaluator.index(term.high, scope)))
            if not size:
                raise Undefined("a vector or matrix with no coordinates")
            return tuple(evaluator.value(term.body, {**scope, term.index: fmpq(k)}) for k in range(1, size + 1))
        if term.op in _WORK:
            evaluator.spend(len(evaluator.value(term.parts[0], scope)) ** _WORK[term.op])
        return (
            self._by_rule(evaluator, term, scope)
            if operation.form == Form.ARRAY
            else evaluator.applied(operation, term, scope)
        )

    def _by_rule(self, evaluator: Evaluating, term: Term, scope: Scope) -> Any:
        reals, values = evaluator.reals, [evaluator.value(each, scope) for each in term.parts]

        def has_symmetry() -> Any:
            """Balls could not show it, so the form of the term is looked at first."""
            return is_symmetric(term.parts[0], self._symmetric) or reals.related("==", values[0], transposed(values[0]))

        if term.op == "symmetric":
            return has_symmetry()
        if term.op == "mpow":
            return matrices.power(reals, values[0], values[1], has_symmetry)
        if term.op in arrays.OF_SYMMETRIC and not has_symmetry():
            raise Undefined("a function of a matrix that is not symmetric")
        return arrays.RULES[term.op](reals, *values)

    def called(self, evaluator: Evaluating, call: Call, scope: Scope) -> Any:
        """The rule with the arguments written in, since sizes come from terms. The indices get names that it lacks."""
        types = {each.name: each.type for each in subterms(*call.arguments) if isinstance(each, Name)}
        bound = sorted(call.free & scope.keys() & types.keys())
        renamed = {name: Name(f"#bound{k}@{types[name]}", types[name]) for k, name in enumerate(bound)}
        key = call, tuple(renamed)
        if key not in self._bodies:
            own = substitute(call, renamed)
            assert isinstance(own, Call)
            self._bodies[key] = Apply("given", self._shapes.inference.body_of(own), *own.arguments)
        body, *arguments = self._bodies[key].parts
        inside = {new.name: scope[name] for name, new in renamed.items()}
        for each in arguments:
            evaluator.value(each, inside)
        return evaluator.value(body, inside)


def has_its_sizes(evaluator: Evaluating, variable: Variable, value: Any) -> bool:
    """For a value that is well formed. Raises Undefined if a limit is no integer."""
    counts = [max(0, evaluator.index(high) - evaluator.index(low) + 1) for low, high in variable.spans]
    sizes = [evaluator.index(each) for each in variable.shape]
    if variable.type is Type.SUBSET:
        return bool(max(value, default=0) <= sizes[0])
    if min(sizes, default=1) < 1:
        return False
    if variable.type is Type.NORM:
        return len(value.matrix) == sizes[0]
    if variable.type.signature or variable.type is Type.CONVEX_SET:
        vectors = (vector for each in items(value, variable) for vector in each.vectors)
        return _has_counts(value, counts) and (not sizes or all(len(each) == sizes[0] for each in vectors))
    return _has_counts(value, [*counts, *sizes])


def items(value: Any, variable: Variable) -> list[Any]:
    """Its terms if it is a sequence, and otherwise itself."""
    found = [value]
    for _ in variable.spans:
        found = [each for row in found for each in row]
    return found


def _has_counts(value: Any, counts: list[int]) -> bool:
    return not counts or (len(value) == counts[0] and all(_has_counts(each, counts[1:]) for each in value))
