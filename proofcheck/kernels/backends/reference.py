"""The loop program interpreted with NumPy, one array operation per step. The other back ends are tested against it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ..program import DType, Instruction, Loop, Program, Value
from .base import Array, Run

_TYPES: dict[DType, Any] = {
    DType.F64: np.float64, DType.F32: np.float32, DType.I64: np.int64, DType.I32: np.uint32, DType.BOOL: np.bool_,
}  # fmt: skip
_OPS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "lt", "le", "eq", "xor")},
    "div": operator.truediv,
    "and": operator.and_,
    "or": operator.or_,
    "shl": operator.lshift,
    "shr": lambda x, by: (x.view(np.uint64) >> by.view(np.uint64)).view(np.int64) if x.dtype == np.int64 else x >> by,
    "round": np.rint,
    "widest": lambda x: np.bitwise_or.reduce(x, axis=None),
    "fma": lambda a, b, c: a * b + c,
    "select": lambda condition, yes, no: np.asarray(np.where(condition, yes, no))[()],
}


class Reference:
    own_maths = False

    def compile(self, program: Program) -> Run:
        def run(settings: Array, memory: Array) -> None:
            lanes = np.arange(memory.shape[1], dtype=np.uint32)
            with np.errstate(all="ignore"):
                for together in lanes if program.divergent else [lanes]:
                    _Machine(program, settings, memory, together).call(program.procedures[-1].name, np.int64(0))

        return run


class _Machine:
    def __init__(self, program: Program, settings: Array, memory: Array, lanes: Any) -> None:
        self._procedures = {procedure.name: procedure for procedure in program.procedures}
        self._settings, self._lanes, self._all_lanes = settings, lanes, memory
        self._memory = memory[:, lanes] if np.ndim(lanes) == 0 else memory
        self._cells = np.zeros(program.cells, np.int64)

    def call(self, name: str, argument: Any) -> None:
        procedure = self._procedures[name]
        self._run(procedure.body, {procedure.argument: argument})

    def _run(self, body: list[Instruction | Loop], values: dict[Value, Any]) -> None:
        def get(value: Value) -> Any:
            return values[value] if value.literal is None else _TYPES[value.type](value.literal)

        for step in body:
            if isinstance(step, Instruction):
                result = self._step(step, [get(each) for each in step.operands])
                if step.result is not None:
                    values[step.result] = result
                continue
            state = [get(each.initial) for each in step.carried]
            for index in range(get(step.low), get(step.high) + 1):
                values[step.index] = np.int64(index)
                values.update(zip((each.current for each in step.carried), state, strict=True))
                self._run(step.body, values)
                state = [get(each.next) for each in step.carried]
            values.update(zip((each.final for each in step.carried), state, strict=True))

    def _step(self, step: Instruction, operands: list[Any]) -> Any:
        match step.op:
            case "lane":
                return self._lanes
            case "setting":
                return self._settings[operands[0]]
            case "load":
                return self._memory[operands[0]].copy()
            case "load_across":
                return self._all_lanes[operands[0], self._lanes ^ operands[1]]
            case "peek":
                return self._cells[operands[0]]
            case "store" | "poke":
                (self._memory if step.op == "store" else self._cells)[operands[0]] = operands[1]
            case "call":
                self.call(step.callee, operands[0])
            case "convert" | "bitcast":
                assert step.result is not None
                return (operands[0].astype if step.op == "convert" else operands[0].view)(_TYPES[step.result.type])
            case _:
                return (_OPS.get(step.op) or getattr(np, step.op))(*operands)  # NumPy has the names of the C library
        return None
