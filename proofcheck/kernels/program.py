"""The loop program: what one point does, as pure operations, memory rows and counted loops.

A back end runs it on many lanes at once. A value is `varying` if it can differ between lanes. If a row number or a
loop bound varies, the program is `divergent` and its lanes cannot move in step.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class DType(StrEnum):
    F64 = "f64"
    F32 = "f32"
    I64 = "i64"
    I32 = "i32"  # wraps around
    BOOL = "bool"

    @property
    def is_float(self) -> bool:
        return self in (DType.F64, DType.F32)


COMPARISONS = ("lt", "le", "eq")


def _binary(op: str, reflected: bool = False) -> Callable[[Value, Value | float], Value]:
    return lambda self, other: self.builder.op(op, *((other, self) if reflected else (self, other)))


@dataclass(eq=False, slots=True)
class Value:
    builder: Builder
    number: int
    type: DType
    varying: bool = False
    depth: int = 0
    literal: float | None = None

    __add__, __radd__ = _binary("add"), _binary("add", True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", True)
    __lt__, __gt__ = _binary("lt"), _binary("lt", True)
    __le__, __ge__ = _binary("le"), _binary("le", True)
    __and__, __or__, __xor__ = _binary("and"), _binary("or"), _binary("xor")
    __lshift__, __rshift__ = _binary("shl"), _binary("shr")  # shr fills with zeros
    equals = _binary("eq")

    def __neg__(self) -> Value:
        return self.builder.op("neg", self)

    def __abs__(self) -> Value:
        return self.builder.op("abs", self)

    def __invert__(self) -> Value:
        return self ^ True

    def is_nan(self) -> Value:
        return ~self.equals(self)

    def apply(self, function: str) -> Value:
        """sqrt, floor, round (to even), or a function of the C library."""
        return self.builder.op(function, self)

    def to(self, type: DType) -> Value:
        """The same number. A float must be in the integer's range."""
        if self.literal is not None:
            return self.builder.constant(self.literal, type)
        return self if type == self.type else self.builder.op("convert", self, type=type)

    def bits_as(self, type: DType) -> Value:
        return self.builder.op("bitcast", self, type=type)

    def select(self, yes: Value | float, no: Value | float) -> Value:
        return self.builder.select(self, yes, no)

    def at_least(self, floor: Value | float) -> Value:
        """Keeps this value if either is NaN, as does `at_most`."""
        return (self < floor).select(floor, self)

    def at_most(self, ceiling: Value | float) -> Value:
        return (self > ceiling).select(ceiling, self)


@dataclass(slots=True)
class Instruction:
    op: str
    operands: tuple[Value, ...]
    result: Value | None = None
    callee: str = ""


@dataclass(slots=True)
class Carried:
    """A value that a loop passes from one turn to the next, and leaves behind as `final`."""

    initial: Value
    current: Value
    next: Value
    final: Value


@dataclass(slots=True)
class Loop:
    index: Value
    low: Value
    high: Value
    is_branch: bool  # of one turn or none, with nothing hoisted out of it
    carried: list[Carried] = field(default_factory=list)
    body: list[Instruction | Loop] = field(default_factory=list)


@dataclass(frozen=True)
class Procedure:
    name: str
    argument: Value
    body: list[Instruction | Loop]
    divergent: bool
    shared: bool = False  # the same in every program, so worth compiling once


@dataclass(frozen=True)
class Program:
    procedures: tuple[Procedure, ...]  # callees first; the last is the entry
    cells: int  # integers of private state

    @property
    def divergent(self) -> bool:
        return any(procedure.divergent for procedure in self.procedures)


@dataclass(slots=True)
class _Block:
    steps: list[Instruction | Loop]
    floor: int  # nothing is hoisted above this depth
    known: dict[Hashable, Any] = field(default_factory=dict)


_FOLDED: dict[str, Callable[..., float]] = {
    "add": lambda a, b: a + b, "sub": lambda a, b: a - b, "mul": lambda a, b: a * b, "neg": lambda a: -a,
    "abs": abs, "lt": lambda a, b: a < b, "le": lambda a, b: a <= b, "eq": lambda a, b: a == b,
    "and": lambda a, b: a & b, "or": lambda a, b: a | b, "xor": lambda a, b: a ^ b,
}  # fmt: skip


class Builder:
    """Writes one procedure. A pure operation is written once, in the outermost loop that has its operands."""

    def __init__(self) -> None:
        self._count = 0
        self._blocks = [_Block([], 0)]
        self._divergent = False
        self._constants: dict[tuple[str, DType], Value] = {}
        self.argument = self._value(DType.I64, False, 0)

    def finish(self, name: str, shared: bool = False) -> Procedure:
        return Procedure(name, self.argument, self._blocks[0].steps, self._divergent, shared)

    @property
    def depth(self) -> int:
        return len(self._blocks) - 1

    def _value(self, type: DType, varying: bool, depth: int) -> Value:
        self._count += 1
        return Value(self, self._count, type, varying, depth)

    def constant(self, literal: Value | float, type: DType = DType.F64) -> Value:
        if isinstance(literal, Value):
            return literal
        literal = float(literal) if type.is_float else int(literal)
        key = (repr(literal), type)
        if key not in self._constants:
            self._constants[key] = self._value(type, False, 0)
            self._constants[key].literal = literal
        return self._constants[key]

    def op(self, op: str, *given: Value | float, type: DType | None = None) -> Value:
        operand_type = next(each.type for each in given if isinstance(each, Value))
        operands = tuple(self.constant(each, operand_type) for each in given)
        type = type or (DType.BOOL if op in COMPARISONS else operand_type)
        literals = [each.literal for each in operands]
        if op in _FOLDED and None not in literals and operand_type != DType.I32:
            return self.constant(_FOLDED[op](*literals), type)
        for known, other in zip(literals, reversed(operands), strict=True):
            if (op, known) in (("mul", 1), ("add", 0), ("or", 0)) or (op, known, type) == ("and", 1, DType.BOOL):
                return other
            if (op, known, type) in (("and", 0, DType.BOOL), ("or", 1, DType.BOOL)):
                return self.constant(op == "or", type)
        return self._pure(op, operands, type)

    def select(self, condition: Value, yes: Value | float, no: Value | float) -> Value:
        type = next((each.type for each in (yes, no) if isinstance(each, Value)), DType.F64)
        yes, no = self.constant(yes, type), self.constant(no, type)
        if condition.literal is not None or yes is no:
            return yes if condition.literal else no
        return self._pure("select", (condition, yes, no), type)

    def _pure(self, op: str, operands: tuple[Value, ...], type: DType, varying: bool = False) -> Value:
        def write() -> Value:
            return self._effect(op, operands, type, varying or any(each.varying for each in operands))

        depth = max((each.depth for each in operands), default=0)
        result: Value = self.once((op, type, *(each.number for each in operands)), depth, write)
        return result

    def once(self, key: Hashable, depth: int, write: Callable[[], Any]) -> Any:
        """What `write` gave for this key in an enclosing block, or else gives now, as far out as `depth`."""
        for block in self._blocks[depth:]:
            if key in block.known:
                return block.known[key]
        with self.outside(depth):
            self._blocks[-1].known[key] = result = write()
        return result

    @contextmanager
    def outside(self, depth: int) -> Iterator[None]:
        """Write before the open loops that are deeper than `depth`."""
        blocks = self._blocks
        self._blocks = blocks[: max(depth, blocks[-1].floor) + 1]
        yield
        self._blocks = blocks

    def _effect(self, op: str, operands: tuple[Value, ...], type: DType, varying: bool) -> Value:
        result = self._value(type, varying, self.depth)
        self._blocks[-1].steps.append(Instruction(op, operands, result))
        return result

    def _index(self, index: Value | int) -> Value:
        value = self.constant(index, DType.I64)
        self._divergent |= value.varying
        return value

    def lane(self) -> Value:
        return self._pure("lane", (), DType.I32, varying=True)

    def widest(self, value: Value) -> Value:
        """Every bit that an integer has on any of the lanes that move together, so that a loop can serve them all."""
        return self._effect("widest", (value,), value.type, False) if value.varying else value

    def setting(self, index: Value | int) -> Value:
        return self._pure("setting", (self._index(index),), DType.F64)

    def whole_setting(self, index: Value | int) -> Value:
        return self.setting(index).to(DType.I64)

    def load(self, row: Value | int, fresh: bool = False) -> Value:
        """`fresh` is for a row that this procedure also writes."""
        return (self._effect if fresh else self._pure)("load", (self._index(row),), DType.F64, True)

    def load_across(self, row: Value | int, mask: Value) -> Value:
        """From the lane numbered this one's xor `mask`, a multiple of LANES. No lane may write that row in this run."""
        return self._pure("load_across", (self._index(row), self._index(mask)), DType.F64, True)

    def store(self, row: Value | int, value: Value | float) -> None:
        self._blocks[-1].steps.append(Instruction("store", (self._index(row), self.constant(value))))

    def peek(self, cell: int) -> Value:
        return self._effect("peek", (self._index(cell),), DType.I64, False)

    def poke(self, cell: int, value: Value | int) -> None:
        self._blocks[-1].steps.append(Instruction("poke", (self._index(cell), self._index(value))))

    def call(self, procedure: str, argument: Value | int = 0) -> None:
        self._blocks[-1].steps.append(Instruction("call", (self._index(argument),), callee=procedure))

    @contextmanager
    def loop(self, low: Value | int, high: Value | int, is_branch: bool = False) -> Iterator[Loop]:
        low, high = self._index(low), self._index(high)
        loop = Loop(self._value(DType.I64, False, self.depth + 1), low, high, is_branch)
        self._blocks.append(_Block(loop.body, self.depth + 1 if is_branch else self._blocks[-1].floor))
        yield loop
        self._blocks.pop()
        self._blocks[-1].steps.append(loop)

    def carry(self, loop: Loop, initial: Value | float, varying: bool = True) -> Carried:
        initial = self.constant(initial)
        current, final = (self._value(initial.type, varying, loop.index.depth - out) for out in (0, 1))
        loop.carried.append(Carried(initial, current, current, final))
        return loop.carried[-1]

    @contextmanager
    def when(self, condition: Value) -> Iterator[Loop]:
        with self.loop(1, condition.to(DType.I64), is_branch=True) as loop:
            yield loop

    def override(self, value: Value, condition: Value, other: Callable[[], Value]) -> Value:
        """`other() if condition else value`, without the cost of `other` when it is not taken."""
        with self.when(condition) as branch:
            result = self.carry(branch, value)
            result.next = other()
        return result.final
