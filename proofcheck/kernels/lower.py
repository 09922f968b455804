"""Terms as loop code. A vector is unrolled into its coordinates, which then live in registers, unless its size has a
name. Then it has been flattened, and its coordinates are a loop.

A condition becomes a number: positive if true, negative if false, NaN if undefined, and far from 0 if clearly so.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import TypeVar

from ..core.arithmetic import coordinates, paired
from ..core.definitions import reachable
from ..core.linear import constant, linear_form
from ..core.operations import OPERATIONS, binder_of
from ..core.ops.binders import QUANTIFIERS
from ..core.ops.logic import RELATIONS
from ..core.ops.norms import inner_product, length
from ..core.terms import ONE, Apply, Item, Name, Number, Over, Term
from ..core.types import Integers, Type
from .arrays import Arrays, Binding, Scope
from .elementary import small_integer
from .floating import Float, Floating, is_whole
from .layout import TIE, Cell, Layout, Row, Setting, ShapeField
from .program import Builder, DType, Loop, Value

# One entry for a number. It also stands for each coordinate, as a factor or as the zero vector.
Floats = tuple[Float, ...]
Written = TypeVar("Written")

_LARGEST_INDEX = 2**52
_LARGEST_EXPONENT = 2.0**51
_PLACING_ERROR = 1e-14
_NOWHERE = -(2**60)
_NEUTRAL = {"+": 0.0, "*": 1.0, "Max": -math.inf, "Min": math.inf, "and": 1e300, "or": -1e300}


class Lowering:
    def __init__(self, layout: Layout, own_maths: bool) -> None:
        self.builder = Builder()
        self.layout = layout
        self.floats = Floating(self.builder, layout.careful, own_maths)
        self._prepared = layout.prepared
        self._changing: frozenset[str] = frozenset()
        self._filled: Mapping[str, Value] = {}
        self._change = (0, 0)  # a number for the latest change, and the depth at which it is made
        self.arrays = Arrays(self)

    @contextmanager
    def changing(self, names: frozenset[str], filled: Mapping[str, Value] = {}) -> Iterator[None]:
        """While these are being written, what reads them is not moved out. `filled` is each table's last step."""
        self._changing, self._filled, self._change = names, filled, (self._change[0] + 1, self.builder.depth)
        yield
        self._changing, self._filled = frozenset(), {}

    @contextmanager
    def counted(self, low: Value, high: Value) -> Iterator[Loop]:
        """A loop that is paid for in fuel. One that costs too much is skipped, and the point is given up."""
        b = self.builder
        turns, fuel = (high - low + 1).at_least(0), b.peek(Cell.FUEL)
        too_long = turns > fuel
        b.poke(Cell.TOO_LONG, b.peek(Cell.TOO_LONG) | too_long.to(DType.I64))
        b.poke(Cell.FUEL, too_long.select(fuel, fuel - turns))
        with b.loop(low, too_long.select(low - 1, high)) as loop:
            yield loop

    def _is_changing(self, term: Term) -> bool:
        return bool(self._changing) and not self._changing.isdisjoint(reachable(term.free, self._prepared.tables))

    def shared(self, key: object, term: Term, scope: Scope, write: Callable[[], Written]) -> Written:
        used = [scope[name].value for name in sorted(term.free & scope.keys())]
        depth = max((value.depth for value in used), default=0)
        if self._is_changing(term):
            depth, key = max(depth, self._change[1]), (key, self._change)
        result: Written = self.builder.once((key, term, *(value.number for value in used)), depth, write)
        return result

    def scalar(self, term: Term, scope: Scope) -> Float:
        return self.value(term, scope)[0]

    def value(self, term: Term, scope: Scope) -> Floats:
        return self.shared("value", term, scope, lambda: self._value(term, scope))

    def _value(self, term: Term, scope: Scope) -> Floats:
        layout, floats = self.layout, self.floats
        match term:
            case Number(number):
                return (floats.number(number),)
            case Name(name) if name in scope:
                return (floats.exact(scope[name].value.to(DType.F64)),)
            case Name(name) if name in self._prepared.sizes:
                return (floats.exact(self.builder.setting(layout.value_at[name])),)
            case Name(name):
                rows = range(layout.rows[name], layout.rows[name] + layout.width(name))
                return tuple(self._given(name, self.builder.load(row, name in self._changing)) for row in rows)
            case Item(name, index) if name in self._prepared.tables:
                return self._entry(name, index, term.places, scope)
            case Item(name, index) if layout.has_sizes:
                exists, before = self.arrays.located(self._prepared.variables[name].spans, term.parts[1:], scope)
                first = self.builder.whole_setting(layout.shape_at[name] + ShapeField.ROW)
                return (self._given(name, *self._rows(exists, first + before, 1, name in self._changing)),)
            case Item(name, index):
                return self._term(name, self.index(index, scope))
            case Over():
                return self._fold(term, scope)
        assert isinstance(term, Apply)
        return self._apply(term, scope)

    def _given(self, name: str, value: Value) -> Float:
        """A number that was moved onto an equality has been rounded on the way."""
        is_rounded = bool(self._prepared.equalities) and not self._prepared.is_integer(name)
        return self.floats.derived(
            value, lambda: abs(value) * _PLACING_ERROR if is_rounded else self.builder.constant(0)
        )

    def _whole(self, term: Term, scope: Scope) -> Value | None:
        """The term in integer arithmetic, if it is a plain combination of indices and sizes."""
        if not _is_plain(term):
            return None
        total = self.builder.constant(0, DType.I64)
        for atom, weight in linear_form(term).items():
            if weight.denominator != 1 or abs(weight) > 2**10 * (2**40 if atom == ONE else 1):
                return None
            if atom == ONE:
                total += int(weight)
            elif isinstance(atom, Name) and atom.name in scope and scope[atom.name].value.type == DType.I64:
                total += scope[atom.name].value * int(weight)
            elif isinstance(atom, Name) and atom.name in self._prepared.whole_sizes:
                total += self.builder.whole_setting(self.layout.value_at[atom.name]) * int(weight)
            else:
                return None
        return total

    def index(self, term: Term, scope: Scope) -> Value:
        """Far below any sequence if the term is not an integer."""
        if (whole := self._whole(term, scope)) is not None:
            return whole
        value = self.scalar(term, scope).value
        return is_whole(value).select(value.at_least(-_LARGEST_INDEX).at_most(_LARGEST_INDEX), _NOWHERE).to(DType.I64)

    def _rows(self, exists: Value, first: Value, count: int, fresh: bool) -> list[Value]:
        start, step = exists.select(first, Row.NAN), exists.to(DType.I64)
        return [self.builder.load(start + step * k if k else start, fresh) for k in range(count)]

    def _term(self, name: str, index: Value) -> Floats:
        at, width = self.layout.shape_at[name], self.layout.width(name)
        first, length = (self.builder.whole_setting(at + field) for field in (ShapeField.ROW, ShapeField.LENGTH))
        exists = (index >= 1) & (index <= length)
        loaded = self._rows(exists, first - width + index * width, width, name in self._changing)
        return tuple(self._given(name, each) for each in loaded)

    def _entry(self, table: str, index: Term, places: Sequence[Term], scope: Scope) -> Floats:
        group = next(each for each in self._prepared.groups if table in each.leads)
        step = self.index(index, scope) - group.leads[table]
        filled = self._filled.get(table) or self._extended(table, index, scope)
        exists, row = self.table_row(table, step - group.start, places, scope)
        width, exists = self.layout.width(table), exists & ((step >= group.start) & (step <= filled))
        loaded = self._rows(exists, row, self.layout.entry_rows(table), table in self._filled)
        return tuple(self.floats.derived(loaded[k], lambda k=k: loaded[width + k]) for k in range(width))  # type: ignore[misc]

    def table_row(self, table: str, slot: Value, places: Sequence[Term], scope: Scope) -> tuple[Value, Value]:
        """Whether the table has these places, and the row."""
        setting, spans = (
            self.builder.whole_setting,
            [each.span for each in self._prepared.tables[table].axes if each.span],
        )
        exists, before = self.arrays.located(spans, places, scope)
        first = setting(Setting.TABLES_ROW) + setting(self.layout.column_at[table])
        return exists, first + slot * setting(Setting.TABLE_WIDTH) + before * self.layout.entry_rows(table)

    def _extended(self, table: str, index: Term, scope: Scope) -> Value:
        """Fill the table up to the index, before the loop if its last turn needs the most, and give the last step."""
        b = self.builder
        group = next(each for each in self._prepared.groups if table in each.leads)
        needed, depth = self.index(index, scope), b.depth
        if self._whole(index, scope) is not None and not self._is_changing(Name(table)):
            innermost = max(index.free & scope.keys(), key=lambda name: scope[name].value.depth, default=None)
            if (
                innermost
                and (last := scope[innermost].last)
                and linear_form(index).get(Name(innermost, Type.INT), 0) > 0
            ):
                needed = self.index(index, {**scope, innermost: Binding(last)})
            depth = needed.depth
        with b.outside(depth):
            b.call(group.procedure, needed - group.leads[table])
            return b.peek(self.layout.cursor(group.number))

    def _fold(self, over: Over, scope: Scope, rate: Float | None = None, slack: float = 0.0) -> Floats:
        b, floats = self.builder, self.floats
        low, high = self.index(over.low, scope), self.index(over.high, scope)
        valid = b.constant(True, DType.BOOL)
        for limit, index in ((over.low, low), (over.high, high)):
            valid &= True if self._whole(limit, scope) is not None else index > _NOWHERE
        binder, is_quantifier = binder_of(over), over.op in QUANTIFIERS
        with self.counted(low, valid.select(high, low - 1)) as loop:
            inside = {**scope, over.index: Binding(loop.index, loop.high, Integers(over.low, over.high))}
            body = (
                (floats.exact(self.truth(over.body, inside, slack)),)
                if is_quantifier
                else self.value(over.body, inside)
            )
            results = []
            for coordinate in body:
                value = b.carry(loop, _NEUTRAL[binder.joins])
                error = b.carry(loop, 0.0) if floats.careful else None
                so_far = Float(value.current, error.current) if error else floats.exact(value.current)
                joined = self._joined(binder.joins, so_far if rate is None else floats.mul(so_far, rate), coordinate)
                value.next = joined.value
                if error:
                    error.next = joined.error
                results.append(Float(value.final, error.final) if error else floats.exact(value.final))
        if binder.empty is None:
            valid &= low <= high
        return tuple(floats.only_if(valid, each) for each in results)

    def _joined(self, op: str, x: Float, y: Float) -> Float:
        if (rule := OPERATIONS[op].value) is not None:
            joined: Float = rule(self.floats, x, y)
            return joined
        return self.floats.exact(_both(x.value, y.value) if op == "and" else -_both(-x.value, -y.value))

    def _apply(self, term: Apply, scope: Scope) -> Floats:
        floats = self.floats
        match term.op, term.parts:
            case "if", (test, yes, no):
                one, other, truth = self.value(yes, scope), self.value(no, scope), self.truth(test, scope)
                return _paired(lambda x, y: floats.select(truth > 0, x, floats.only_if(truth < 0, y)), one, other)
            case "given", (first, *others):
                value, defined = self.value(first, scope), self._are_defined(others, scope)
                return tuple(floats.only_if(defined, each) for each in value)
            case "discounted", (rate, Over() as total):
                return self._fold(total, scope, self.scalar(rate, scope))
            case "at", (array, *indices):
                return (self.arrays.entry(array, indices, scope),)
            case "det", (matrix,):
                return (self.arrays.determinant(matrix, scope),)
            case "**", (base, exponent):
                return (self._power(base, exponent, scope),)
        if (rule := OPERATIONS[term.op].value) is None:
            raise TypeError(f"a kernel has no rule for {term.op}")
        return coordinates(rule(floats, *(_bare(self.value(part, scope)) for part in term.parts)))

    def _are_defined(self, terms: Sequence[Term], scope: Scope) -> Value:
        values = (self.truth(e, scope) if e.type is Type.BOOL else self.scalar(e, scope).value for e in terms)
        return reduce(Value.__and__, (~each.is_nan() for each in values))

    def _power(self, base: Term, exponent: Term, scope: Scope) -> Float:
        floats = self.floats
        literal = constant(exponent) if _is_plain(exponent) else None
        if literal is not None and literal % 2 == 0 and base.op == "norm":
            vector = self.value(base.parts[0], scope)
            return floats.literal_power(inner_product(floats, vector, vector), literal / 2)
        x = self.scalar(base, scope)
        if literal is not None:
            return floats.literal_power(x, literal)
        # Inside a loop the logarithm of the base is hoisted, which leaves less to do than squaring.
        if not exponent.type.is_whole or not exponent.free.isdisjoint(scope):
            return floats.power(x, self.scalar(exponent, scope))
        if (whole := self._whole(exponent, scope)) is not None:
            return floats.whole_power(x, whole)
        n = self.scalar(exponent, scope).value
        fits = abs(n) < _LARGEST_EXPONENT
        return floats.only_if(fits, floats.whole_power(x, small_integer(fits.select(n, 0.0))))

    def norm(self, v: Floats) -> Float:
        size: Float = length(self.floats, v)
        return size

    def truth(self, condition: Term, scope: Scope, slack: float = 0.0) -> Value:
        """A relation that is not strict may fail by `slack` times the size of a side."""

        def write() -> Floats:
            return (self.floats.exact(self._truth(condition, scope, slack)),)

        return self.shared(slack, condition, scope, write)[0].value

    def _truth(self, condition: Term, scope: Scope, slack: float) -> Value:
        if isinstance(condition, Over):
            return self._fold(condition, scope, slack=slack)[0].value
        assert isinstance(condition, Apply)
        op, parts = condition.op, condition.parts
        if op in RELATIONS or op == "scaled":
            relation, *scale = parts if op == "scaled" else [condition]
            return self._relation(relation.op, [self.value(part, scope) for part in (*relation.parts, *scale)], slack)
        if op == "given":
            return self._are_defined(parts[1:], scope).select(self.truth(parts[0], scope, slack), math.nan)
        truths = [self.truth(part, scope, slack) for part in parts]
        if op == "if":
            return (truths[0] > 0).select(truths[1], (truths[0] < 0).select(truths[2], math.nan))
        if op == "and":
            return reduce(_both, truths)
        if op not in ("not", "or"):
            raise TypeError(f"a kernel has no rule for {op}")
        return -truths[0] if op == "not" else -reduce(_both, (-each for each in truths))

    def _relation(self, op: str, values: list[Floats], slack: float) -> Value:
        floats = self.floats
        left, right = values[1::-1] if ">" in op else values[:2]
        difference = _paired(floats.add, right, tuple(map(floats.neg, left)))
        apart = self.norm(difference) if op in ("==", "!=") else difference[0]
        gap, error = -apart.value if op == "==" else apart.value, apart.error
        is_strict = 0 not in RELATIONS[op]
        if slack and not is_strict:
            gap += self.norm(right).value * slack
        if len(values) == 3:
            scale = values[2][0].value + error + self.builder.setting(Setting.SOFTNESS)
            gap = (gap + error) / scale.at_least(TIE)
        return gap + (-TIE if is_strict else TIE)


def _is_plain(term: Term) -> bool:
    """Linear, and defined everywhere."""
    if term.op == "/":
        return _is_plain(term.parts[0]) and isinstance(term.parts[1], Number) and term.parts[1].value != 0
    if isinstance(term, Apply):
        return term.op in ("+", "neg", "*") and all(map(_is_plain, term.parts))
    return isinstance(term, Name | Number)


def _both(first: Value, second: Value) -> Value:
    """`and`, read left to right. Failures add up, so that mending any one of them shows."""
    if_first_holds = second.is_nan().select(second, first.at_most(second))
    return (first < 0).select(first + (second < 0).select(second, 0.0), if_first_holds)


def _bare(x: Floats) -> Floats | Float:
    return x[0] if len(x) == 1 else x


def _paired(op: Callable[[Float, Float], Float], x: Floats, y: Floats) -> Floats:
    return coordinates(paired(op, _bare(x), _bare(y)))
