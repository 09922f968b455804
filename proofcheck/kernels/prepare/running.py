"""Prefix and discounted sums as recurrences, so that a horizon T costs O(T) and not O(T**2)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

from ...core.definitions import Definition
from ...core.inlining import STEP
from ...core.linear import from_linear_form, linear_form
from ...core.operations import binder_of, is_elementwise, unfold
from ...core.ops.binders import QUANTIFIERS
from ...core.ops.internal import discounted, is_integer
from ...core.ops.logic import If
from ...core.ops.norms import inner, size
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ...core.traverse import substitute
from ...core.types import SequenceType
from .flat import UNDEFINED
from .inline import Inlined, is_bound

_MOST_PIECES = 6


@dataclass(frozen=True)
class _Piece:
    """outside * rate**(high - s) * inside, where only `inside` has s in it."""

    outside: Term = ONE
    rate: Term = ONE
    inside: Term = ONE

    def times(self, other: _Piece, of_insides: Callable[[Term, Term], Term] | None = None) -> _Piece:
        inside = (of_insides or _times)(self.inside, other.inside)
        return _Piece(_times(self.outside, other.outside), _times(self.rate, other.rate), inside)

    def mapped(self, op: str, *more: Term) -> _Piece:
        """Under a function that is multiplicative."""
        return _Piece(
            *(each if each == ONE else Apply(op, each, *more) for each in (self.outside, self.rate, self.inside))
        )


class RunningSums:
    def __init__(self, inlined: Inlined) -> None:
        self._inlined = inlined
        self._done: dict[Term, Term] = {}
        self._names: dict[tuple[str, Term, Term], str] = {}
        self.tables: dict[str, Definition] = {}
        for name, table in inlined.tables.items():
            self.tables[name] = table.rewritten(self.rewrite)

    def rewrite(self, term: Term) -> Term:
        if term not in self._done:
            inner_first = term.with_parts(*map(self.rewrite, term.parts))
            if isinstance(inner_first, Over) and inner_first.op not in (*QUANTIFIERS, "Vector", "Matrix"):
                folded = self._fold(inner_first)
                inner_first = folded if folded is inner_first else self._whole_limits(inner_first, folded)
            self._done[term] = inner_first
        return self._done[term]

    def _fold(self, over: Over) -> Term:
        if over.op != "Sum":
            is_running = not _nested(over.body, over.index) and _nested(over.low) != _nested(over.high)
            if not is_running:
                return over
            running = self._running(over, ONE, over.body)
            return running if (empty := binder_of(over).empty) is None else _unless_empty(over, empty, running)
        pieces = self._separate(over.body, over)
        if pieces is None or (pieces == [_Piece(inside=over.body)] and not _nested(over)):
            return over
        parts = [_times(piece.outside, self._sum(over, piece)) for piece in pieces]
        return _unless_empty(over, ZERO, parts[0] if len(parts) == 1 else Apply("+", *parts))

    def _sum(self, over: Over, piece: _Piece) -> Term:
        is_prefix = _nested(over.high) and not _nested(over.low) and not _nested(piece.rate)
        is_suffix = _nested(over.low) and not _nested(over.high) and piece.rate == ONE
        if is_prefix or is_suffix:
            return self._running(over, piece.rate, piece.inside)
        plain = over.with_parts(piece.inside, over.low, over.high)
        return plain if piece.rate == ONE else discounted(piece.rate, plain)

    def _running(self, over: Over, rate: Term, body: Term) -> Term:
        """An entry of the table whose k-th entry folds the k terms nearest to the fixed limit."""
        position = over.high + 1 - STEP if _nested(over.low) else over.low - 1 + STEP
        latest = substitute(body, {over.index: _tidy(position)})
        name = self._names.setdefault((over.op, rate, latest), f"running#{len(self._names)}")
        binder = binder_of(over)
        axes = tuple(each for each in self._inlined.axes if each.index.name in latest.free | rate.free)
        places = [each.index for each in axes]
        table = self._inlined.names[name] = Name(name, SequenceType((rate * latest).type, (), 1 + len(axes)))
        rule = Apply(binder.joins, _times(rate, Item(table, STEP - 1, *places)), latest)
        if binder.empty is None:
            rule = If(STEP <= 1, latest, rule)
        bases = {0: UNDEFINED if binder.empty is None else binder.empty}
        self.tables[name] = Definition(name, (STEP.name,), rule, is_sequence=True, bases=bases, axes=axes)
        return Item(table, _tidy(over.high + 1 - over.low), *places)

    def _whole_limits(self, over: Over, value: Term) -> Term:
        for limit in (over.low, over.high):
            if not limit.type.is_whole:
                value = If(unfold(is_integer(limit)), value, UNDEFINED)
        return value

    def _separate(self, term: Term, over: Over) -> list[_Piece] | None:
        if over.index not in term.free:
            return [_Piece(outside=term)]
        pieces = self._taken_apart(term, over)
        if pieces and len(pieces) > _MOST_PIECES:
            pieces = None
        is_discounted = pieces is not None and any(piece.rate != ONE for piece in pieces)
        return pieces if is_discounted or _nested(term, over.index) else [_Piece(inside=term)]

    def _taken_apart(self, term: Term, over: Over) -> list[_Piece] | None:
        if term.op != "*" and is_elementwise(term):
            return None
        if term.op == "**" and over.index not in term.parts[0].free:
            return _discount(term, over)
        if term.op not in ("+", "neg", "*", "/", "**", "Abs", "norm", "inner"):
            return None
        parts = [pieces for part in term.parts if (pieces := self._separate(part, over))]
        if len(parts) < len(term.parts):
            return None
        return _combined(term, parts)


def _combined(term: Term, parts: list[list[_Piece]]) -> list[_Piece] | None:
    """The pieces of a term, from those of its operands."""
    match term.op, parts, term.parts[-1]:
        case "+", _, _:
            return [piece for pieces in parts for piece in pieces]
        case "neg", [pieces], _:
            return [replace(piece, outside=-piece.outside) for piece in pieces]
        case "*", [left, right], _:
            return [one.times(other) for one, other in product(left, right)]
        case "/", [left, [divisor]], _:
            return [piece.times(divisor.mapped("**", Number(-1))) for piece in left]
        case "**", [[base], _], Number(exponent) if exponent.denominator == 1:
            return [base.mapped("**", Number(exponent))]
        case "Abs" | "norm", [[piece]], _ if not (piece.outside.type.is_array and piece.inside.type.is_array):
            return [piece.mapped(size.name)]
        case "inner", [left, right], _ if all(
            each.inside.type.is_array and not each.outside.type.is_array for each in left + right
        ):
            return [u.times(v, inner) for u, v in product(left, right)]
    return None


def _discount(power: Term, over: Over) -> list[_Piece] | None:
    base, exponent = power.parts
    form = linear_form(exponent)
    slope = form.pop(over.variable, None)
    if slope is None or slope.denominator != 1 or any(over.index in atom.free for atom in form):
        return None
    if slope > 0 and not _nested(power, over.index):
        return None
    last = _tidy(from_linear_form(form) + Number(slope) * over.high)
    return [_Piece(outside=base**last, rate=base if slope == -1 else base ** Number(-slope))]


def _nested(term: Term, own_index: str = "") -> bool:
    """Whether the term changes with an index of some enclosing loop."""
    return any(is_bound(name) and name != own_index for name in term.free)


def _unless_empty(over: Over, empty: Term, value: Term) -> Term:
    return Apply("if", over.high < over.low, empty, value)


def _tidy(term: Term) -> Term:
    return from_linear_form(linear_form(term))


def _times(x: Term, y: Term) -> Term:
    return y if x == ONE else x if y == ONE else x * y
