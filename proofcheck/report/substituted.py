"""A formula with a witness's numbers in it, for a reader to check by hand."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from typing import Any

from ..core.linear import constant, folded
from ..core.operations import binder_of
from ..core.ops.internal import vector_of
from ..core.points import Lookup, Point
from ..core.statement import Statement
from ..core.terms import Apply, Bind, Call, Item, Name, Number, Over, Term
from ..core.traverse import substitute, subterms, untyped
from ..search.values import as_quotient

_MOST_ADDENDS = 4
_MOST_PARTS = 70


class _TooLong(Exception):
    pass


def substituted(statement: Statement, point: Point) -> Term | None:
    """None if it would be too long to help. None too for arrays with sizes.

    A defined sequence keeps its name, and so does a longer vector.
    """
    if not statement.is_plain or statement.has_sizes or any(isinstance(each, Lookup) for each in point.values()):
        return None
    try:
        term = _Writer(statement, point).written(untyped(statement.goal))
    except _TooLong:
        return None
    return term if sum(1 for _ in subterms(term)) <= _MOST_PARTS else None


class _Writer:
    def __init__(self, statement: Statement, point: Point) -> None:
        self._statement, self._point, self._steps = statement, point, 8 * _MOST_PARTS

    def written(self, term: Term) -> Term:
        self._steps -= 1
        if self._steps < 0:
            raise _TooLong
        match term:
            case Name(name) if name in self._point:
                return _literal(self._point[name], term)
            case Name(name) if (rule := self._statement.definitions[name].rule) is not None:
                return self.written(untyped(rule))
            case Item(name, index):
                at, terms = folded(self.written(index)), self._point.get(name)
                if isinstance(at, Number) and isinstance(terms, tuple) and at.value in range(1, len(terms) + 1):
                    return _literal(terms[int(at.value) - 1], Name(name)[at])
                return Name(name)[at]
            case Call(name, arguments):
                return Name(name)(*map(self.written, arguments))
            case Bind() if term.op == "Lambda":
                inside = {name: self.written(Name(name)) for name in term.free}
                return substitute(untyped(term), inside)
            case Over():
                return self._unrolled(term)
            case Apply("**", (base, exponent)):
                return self.written(base) ** folded(self.written(exponent))
        return term.with_parts(*map(self.written, term.parts))

    def _unrolled(self, term: Over) -> Term:
        low, high = (constant(self.written(each)) for each in (term.low, term.high))
        if low is None or high is None or high - low >= _MOST_ADDENDS:
            raise _TooLong
        indices = range(int(low), int(high) + 1)
        parts = [self.written(substitute(term.body, {term.index: Number(k)})) for k in indices]
        binder = binder_of(term)
        if parts:
            return (
                reduce(Term.__mul__, parts) if binder.joins == "*" or len(parts) == 1 else Apply(binder.joins, *parts)
            )
        if not isinstance(binder.empty, Number):
            raise _TooLong
        return binder.empty


def _literal(value: Any, name: Term) -> Term:
    if isinstance(value, tuple):
        return vector_of(_literal(value[0], name)) if len(value) == 1 else name
    if isinstance(value, Term):
        return value
    return (
        Number(value)
        if value.denominator > 1000
        else -as_quotient(-value)
        if value < 0
        else as_quotient(Fraction(value))
    )
