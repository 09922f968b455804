"""A procedure as LLVM's textual IR, with one vector lane per point."""

from __future__ import annotations

import struct
from collections.abc import Mapping

import numpy as np

from ..program import DType, Instruction, Loop, Procedure, Value

PARAMETERS = "ptr noalias %settings, ptr noalias %memory, i64 %pitch, ptr noalias %cells, i32 %lane"
_ARGUMENTS = "ptr %settings, ptr %memory, i64 %pitch, ptr %cells, i32 %lane"
_TYPES = {DType.F64: "double", DType.F32: "float", DType.I64: "i64", DType.I32: "i32", DType.BOOL: "i1"}
_ON_FLOATS = {
    "add": "fadd contract", "sub": "fsub contract", "mul": "fmul contract", "div": "fdiv",
    "lt": "fcmp olt", "le": "fcmp ole", "eq": "fcmp oeq",
}  # fmt: skip
_ON_INTEGERS = {"shr": "lshr", "lt": "icmp slt", "le": "icmp sle", "eq": "icmp eq"}
_INTRINSICS = {"abs": "fabs", "round": "nearbyint", "fma": "fmuladd"}
_CONVERSIONS = {
    (DType.F32, DType.F64): "fpext", (DType.I64, DType.I32): "trunc", (DType.BOOL, DType.I64): "zext",
    **{(whole, real): "sitofp" for whole in (DType.I32, DType.I64) for real in (DType.F32, DType.F64)},
    **{(DType.F64, whole): "fptosi" for whole in (DType.I32, DType.I64)},
}  # fmt: skip
# Without these LLVM splits 512-bit vectors in two on processors that have them.
ATTRIBUTES = 'nounwind "prefer-vector-width"="512" "min-legal-vector-width"="1024"'


class Printer:
    """`addresses` has the procedures that are already compiled."""

    def __init__(self, width: int, addresses: Mapping[str, int]) -> None:
        self._width = width
        self._addresses = addresses
        self._declarations: dict[str, None] = {}
        self._lines: list[str] = []
        self._count = 0
        self._label = ""

    def text(self) -> str:
        return "\n".join([*self._declarations, *self._lines])

    def procedure(self, procedure: Procedure) -> None:
        argument = f"i64 %v{procedure.argument.number}"
        self._lines.append(f"define void @pc_{procedure.name}({PARAMETERS}, {argument}) {ATTRIBUTES} {{")
        self._start(self._fresh("b"))
        self._body(procedure.body)
        self._lines += ["ret void", "}"]

    def _fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def _start(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self._label = label

    def _emit(self, instruction: str, name: str = "") -> str:
        name = name or "%" + self._fresh("t")
        self._lines.append(f"{name} = {instruction}")
        return name

    def _type(self, type: DType, varying: bool) -> str:
        return f"<{self._width} x {_TYPES[type]}>" if varying and self._width > 1 else _TYPES[type]

    def _operand(self, value: Value, varying: bool = False) -> str:
        spread = varying and not value.varying and self._width > 1
        if value.literal is not None:
            literal = _literal(value.literal, value.type)
            return f"splat ({_TYPES[value.type]} {literal})" if spread else literal
        return self._spread(f"%v{value.number}", value.type) if spread else f"%v{value.number}"

    def _spread(self, name: str, type: DType) -> str:
        vector = self._type(type, True)
        first = self._emit(f"insertelement {vector} poison, {_TYPES[type]} {name}, i32 0")
        return self._emit(f"shufflevector {vector} {first}, {vector} poison, <{self._width} x i32> zeroinitializer")

    def _typed(self, value: Value, varying: bool = False) -> str:
        return f"{self._type(value.type, varying or value.varying)} {self._operand(value, varying)}"

    def _body(self, body: list[Instruction | Loop]) -> None:
        for step in body:
            if isinstance(step, Loop):
                self._loop(step)
            elif step.result is None:
                self._effect(step)
            else:
                self._emit(self._instruction(step, step.result), f"%v{step.result.number}")

    def _loop(self, loop: Loop) -> None:
        """Tested at the bottom, behind a guard. A branch has no way back."""
        turn, after, following = self._fresh("b"), self._fresh("b"), "%" + self._fresh("t")
        initial = [self._operand(each.initial, each.current.varying) for each in loop.carried]
        low, high, index = self._operand(loop.low), self._operand(loop.high), f"%v{loop.index.number}"
        self._lines.append(f"br i1 {self._emit(f'icmp sle i64 {low}, {high}')}, label %{turn}, label %{after}")
        before = self._label
        self._start(turn)
        header = len(self._lines)
        self._body(loop.body)
        nexts = [self._operand(each.next, each.current.varying) for each in loop.carried]
        if loop.is_branch:
            self._lines.append(f"br label %{after}")
        else:
            self._emit(f"add i64 {index}, 1", following)
            self._lines.append(f"br i1 {self._emit(f'icmp slt i64 {index}, {high}')}, label %{turn}, label %{after}")
        last = self._label
        self._start(after)
        phis = [f"{index} = phi i64 [{low}, %{before}], [{following}, %{last}]"]
        for each, first, next in zip(loop.carried, initial, nexts, strict=True):
            phi = f"phi {self._type(each.current.type, each.current.varying)} [{first}, %{before}], [{next}, %{last}]"
            phis.append(f"%v{each.current.number} = {phi}")
            self._emit(phi, f"%v{each.final.number}")
        self._lines[header:header] = [] if loop.is_branch else phis

    def _address(self, step: Instruction) -> str:
        index = self._operand(step.operands[0])
        if step.op in ("load", "load_across", "store"):
            return self._emit(f"getelementptr double, ptr %memory, i64 {self._emit(f'mul i64 {index}, %pitch')}")
        return self._emit(f"getelementptr i64, ptr {'%settings' if step.op == 'setting' else '%cells'}, i64 {index}")

    def _effect(self, step: Instruction) -> None:
        if step.op == "call":
            address = self._addresses.get(step.callee)
            callee = f"inttoptr (i64 {address} to ptr)" if address else f"@pc_{step.callee}"
            self._lines.append(f"call void {callee}({_ARGUMENTS}, {self._typed(step.operands[0])})")
        else:
            value = self._typed(step.operands[1], step.op == "store")
            self._lines.append(f"store {value}, ptr {self._address(step)}, align 8")

    def _instruction(self, step: Instruction, result: Value) -> str:
        op, operands, varying = step.op, step.operands, result.varying
        type = self._type(result.type, varying)
        match op:
            case "load" | "setting" | "peek":
                return f"load {type}, ptr {self._address(step)}, align 8"
            case "load_across":
                lane = self._emit("zext i32 %lane to i64")
                offset = self._emit(f"sub i64 {self._emit(f'xor i64 {lane}, {self._operand(operands[1])}')}, {lane}")
                address = self._emit(f"getelementptr double, ptr {self._address(step)}, i64 {offset}")
                return f"load {type}, ptr {address}, align 8"
            case "lane" if self._width == 1:
                return "add i32 %lane, 0"
            case "lane":
                offsets = ", ".join(f"i32 {k}" for k in range(self._width))
                return f"add {type} {self._spread('%lane', DType.I32)}, <{offsets}>"
            case "widest" if self._width == 1:
                return f"add {self._typed(operands[0])}, 0"
            case "widest":
                reduction = f"i64 @llvm.vector.reduce.or.v{self._width}i64"
                self._declarations[f"declare {reduction}({self._type(DType.I64, True)})"] = None
                return f"call {reduction}({self._typed(operands[0])})"
            case "convert" | "bitcast":
                cast = op if op == "bitcast" else _CONVERSIONS[operands[0].type, result.type]
                return f"{cast} {self._typed(operands[0])} to {type}"
            case "select":
                return f"select {self._typed(operands[0])}, {', '.join(self._typed(x, varying) for x in operands[1:])}"
            case "neg":
                return f"fneg {self._typed(operands[0])}"
        if len(operands) == 2:
            mnemonic = (_ON_FLOATS if operands[0].type.is_float else _ON_INTEGERS).get(op, op)
            return f"{mnemonic} {self._typed(operands[0], varying)}, {self._operand(operands[1], varying)}"
        lanes = f"v{self._width}" if varying and self._width > 1 else ""
        intrinsic = f"@llvm.{_INTRINSICS.get(op, op)}.{lanes}{result.type}"
        self._declarations[f"declare {type} {intrinsic}({', '.join([type] * len(operands))})"] = None
        return f"call {type} {intrinsic}({', '.join(self._typed(each, varying) for each in operands)})"


def _literal(literal: float, type: DType) -> str:
    if not type.is_float:
        return str(literal)
    return "0x" + struct.pack(">d", float(np.float32(literal)) if type == DType.F32 else literal).hex()
