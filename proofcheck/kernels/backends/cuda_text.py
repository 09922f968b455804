"""A program as CUDA C, with one thread per lane.

It needs no headers, warps or shared memory, so a C++ compiler can run it too, behind a few definitions.
"""

from __future__ import annotations

import math
import struct

import numpy as np

from ..program import DType, Instruction, Loop, Procedure, Program, Value

_TYPES = {DType.F64: "double", DType.F32: "float", DType.I64: "i64", DType.I32: "u32", DType.BOOL: "bool"}
_INFIX = {
    "add": "+", "sub": "-", "mul": "*", "div": "/", "lt": "<", "le": "<=", "eq": "==",
    "and": "&", "or": "|", "xor": "^", "shl": "<<", "shr": ">>",
}  # fmt: skip
_FUNCTIONS = {"abs": "fabs", "round": "rint"}
_BITCASTS = {
    DType.F64: "__longlong_as_double", DType.I64: "__double_as_longlong",
    DType.F32: "__uint_as_float", DType.I32: "__float_as_uint",
}  # fmt: skip
_PARAMETERS = "const double* __restrict__ settings, double* __restrict__ memory, i64 pitch, i64* cells, u32 lane"
_PRELUDE = "typedef long long i64;\ntypedef unsigned long long u64;\ntypedef unsigned int u32;"
_ENTRY = """extern "C" __global__ void entry(const double* settings, double* memory, i64 lanes) {{
for (i64 lane = (i64)blockIdx.x * blockDim.x + threadIdx.x; lane < lanes; lane += (i64)gridDim.x * blockDim.x) {{
i64 cells[{cells}] = {{0}};
pc_main(settings, memory + lane, lanes, cells, (u32)lane, 0);
}}
}}
"""


def source(program: Program) -> str:
    lines = [line for procedure in program.procedures for line in _procedure(procedure)]
    return "\n".join([_PRELUDE, *lines, _ENTRY.format(cells=program.cells)])


def _procedure(procedure: Procedure) -> list[str]:
    head = f"static __device__ void pc_{procedure.name}({_PARAMETERS}, i64 {_operand(procedure.argument)}) {{"
    return [head, *_body(procedure.body), "}"]


def _body(body: list[Instruction | Loop]) -> list[str]:
    return [line for step in body for line in (_loop(step) if isinstance(step, Loop) else [_statement(step)])]


def _loop(loop: Loop) -> list[str]:
    """`final` holds a carried value between turns, so that all of them change at once."""
    index = _operand(loop.index)
    return [
        *(f"{_declared(each.final)} = {_operand(each.initial)};" for each in loop.carried),
        f"for (i64 {index} = {_operand(loop.low)}; {index} <= {_operand(loop.high)}; {index}++) {{",
        *(f"{_declared(each.current)} = {_operand(each.final)};" for each in loop.carried),
        *_body(loop.body),
        *(f"{_operand(each.final)} = {_operand(each.next)};" for each in loop.carried),
        "}",
    ]


def _declared(value: Value) -> str:
    return f"{_TYPES[value.type]} {_operand(value)}"


def _operand(value: Value) -> str:
    if (literal := value.literal) is None:
        return f"v{value.number}"
    if not value.type.is_float:
        return f"({_TYPES[value.type]}){literal}LL"
    if not math.isfinite(literal):
        return f"({_TYPES[value.type]})__longlong_as_double({struct.unpack('q', struct.pack('d', literal))[0]}LL)"
    return f"({literal!r})" if value.type == DType.F64 else f"({float(np.float32(literal))!r}f)"


def _statement(step: Instruction) -> str:
    operands = [_operand(each) for each in step.operands]
    if step.result is not None:
        return f"{_declared(step.result)} = {_expression(step, step.result.type, operands)};"
    if step.op == "call":
        return f"pc_{step.callee}(settings, memory, pitch, cells, lane, {operands[0]});"
    return f"{_place(step.op, operands[0])} = {operands[1]};"


def _place(op: str, index: str) -> str:
    if op in ("load", "store"):
        return f"memory[{index} * pitch]"
    return f"{'settings' if op == 'setting' else 'cells'}[{index}]"


def _expression(step: Instruction, type: DType, operands: list[str]) -> str:
    match step.op:
        case "lane":
            return "lane"
        case "load" | "setting" | "peek":
            return _place(step.op, operands[0])
        case "load_across":
            return f"memory[{operands[0]} * pitch + ((lane ^ {operands[1]}) - lane)]"
        case "widest" | "convert":
            return f"({_TYPES[type]}){operands[0]}"
        case "bitcast":
            return f"{_BITCASTS[type]}({operands[0]})"
        case "select":
            return "{} ? {} : {}".format(*operands)
        case "neg":
            return f"-{operands[0]}"
        case op if op in _INFIX and type == DType.I64:  # unsigned, for wrapping around and for shifting zeros in
            return f"(i64)((u64){operands[0]} {_INFIX[op]} (u64){operands[1]})"
        case op if op in _INFIX:
            return f"{operands[0]} {_INFIX[op]} {operands[1]}"
    return f"{_FUNCTIONS.get(step.op, step.op)}{'f' if type == DType.F32 else ''}({', '.join(operands)})"
