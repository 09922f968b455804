"""Asking Z3 whether formulas contradict each other. Atoms are plain reals, and only `unsat` is believed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum

import z3

from ...certify.formulas import cell_tactic
from ...core.terms import Term
from .formulas import TRUE, Formula, Translator
from .polynomials import Monomial, Poly, Rational

_HIGHEST_DEGREE = 24


class Method(StrEnum):
    LINEAR = "linear"  # each monomial is a real of its own
    CELLS = "cells"  # cylindrical decomposition
    LEMMAS = "lemmas"  # linear reasoning, refined by lemmas about products


class Solver:
    """One for each proof, so that no answer depends on what was asked for another."""

    def __init__(self) -> None:
        self._z3 = z3.Context()
        self._cells = cell_tactic(self._z3)
        self._quantifiers: dict[Term, int] = {}
        self._answers: dict[tuple[str, Method], tuple[bool, int]] = {}  # whether it is satisfiable, and in what steps
        self._counted = 0
        self.steps = 0  # Z3's own count of its work, for the latest question
        self.is_satisfiable = False
        self.seconds = 10.0  # a timeout, because Z3 can exceed rlimit

    def close(self) -> None:
        """Frees Z3's 20 MB now. The garbage collector does not know of them, and would be in no hurry."""
        del self._cells, self._z3

    def question(self, formulas: Sequence[Formula], method: Method) -> str:
        """In SMT-LIB."""
        names: dict[str, str] = {}
        asserted = "".join(f"(assert {self._text(each, method == Method.LINEAR, names)})" for each in formulas)
        return "".join(f"(declare-const {name} {sort})" for name, sort in names.items()) + asserted

    def refutes(self, formulas: Sequence[Formula], method: Method, steps: int) -> bool:
        question = self.question(formulas, method)
        if (key := (_renamed(question), method)) not in self._answers or self._answers[key][1] > steps:
            answer, spent = self._checked(question, method, steps)
            if answer == z3.unknown:
                self.steps, self.is_satisfiable = spent, False
                return False
            self._answers[key] = answer == z3.sat, spent
        self.is_satisfiable, self.steps = self._answers[key]
        return not self.is_satisfiable

    def _checked(self, question: str, method: Method, steps: int) -> tuple[z3.CheckSatResult, int]:
        solver = self._cells.solver() if method == Method.CELLS else z3.SimpleSolver(self._z3)
        solver.set("rlimit", steps, "timeout", max(1, int(1000 * self.seconds)))
        solver.from_string(question)
        try:
            answer = solver.check()
        except z3.Z3Exception:
            answer = z3.unknown
        before, self._counted = self._counted, solver.statistics().get_key_value("rlimit count")
        return answer, min(steps, (self._counted - before) % 2**32)

    def culprits(self, fixed: Sequence[Formula], formulas: Sequence[Formula], method: Method, steps: int) -> list[int]:
        """Which of the formulas a contradiction seems to need. This is only ever shown to the reader."""
        names = {f"t{k}": "Bool" for k in range(len(formulas))}
        is_linear = method == Method.LINEAR
        lines = [f"(assert {self._text(each, is_linear, names)})" for each in fixed]
        lines += [f"(assert (=> t{k} {self._text(each, is_linear, names)}))" for k, each in enumerate(formulas)]
        for solver in [*([self._cells.solver()] if method == Method.CELLS else []), z3.SimpleSolver(self._z3)]:
            solver.set("rlimit", steps, "timeout", 200, "unsat_core", True)
            solver.from_string("".join([*(f"(declare-const {name} {sort})" for name, sort in names.items()), *lines]))
            with suppress(z3.Z3Exception):
                if solver.check(*(z3.Bool(f"t{k}", self._z3) for k in range(len(formulas)))) == z3.unsat:
                    return sorted(int(str(each)[1:]) for each in solver.unsat_core())
        return list(range(len(formulas)))

    def _text(self, formula: Formula, is_linear: bool, names: dict[str, str]) -> str:
        """No formula stands under a negation, so one that is too hard can be left out as true."""
        if formula.quantifier is not None:
            names[name := f"q{self._quantifiers.setdefault(formula.quantifier, len(self._quantifiers))}"] = "Bool"
            return name if formula.op == "is" else f"(not {name})"
        if not formula.polys:
            parts = (self._text(part, is_linear, names) for part in formula.parts)
            return f"({formula.op} {'true' if formula.op == 'and' else 'false'} {' '.join(parts)})"
        polys = formula.polys if is_linear else [each for each in formula.polys[:1] if _degree(each) <= _HIGHEST_DEGREE]
        op = "=" if formula.op == "==" else formula.op
        return f"(and true {' '.join(f'({op} {_sum(each, is_linear, names)} 0.0)' for each in polys)})"


def with_meanings(translator: Translator, formulas: Sequence[Formula]) -> list[Formula]:
    """The formulas, and what the atoms in them mean, and so on."""
    found, seen = list(formulas), set[int]()
    for formula in found:
        for atom in sorted(formula.atoms - seen):
            seen.add(atom)
            if (meaning := translator.meaning(atom)) is not TRUE:
                found.append(meaning)
    return found


def _renamed(question: str) -> str:
    """With its reals numbered in order. Two in five questions are an earlier one about other atoms."""
    numbers: dict[str, str] = {}
    return re.sub(r"(?:x\d+)+", lambda name: numbers.setdefault(name[0], f"v{len(numbers)}"), question)


def _degree(poly: Poly) -> int:
    return max((sum(n for _, n in monomial) for monomial in poly.terms), default=0)


def _sum(poly: Poly, is_linear: bool, names: dict[str, str]) -> str:
    parts = (_product(weight, monomial, is_linear, names) for monomial, weight in poly.terms.items())
    return f"(+ 0.0 {' '.join(parts)})"


def _product(weight: Rational, monomial: Monomial, is_linear: bool, names: dict[str, str]) -> str:
    factors = [f"x{atom}" for atom, n in monomial for _ in range(n)]
    factors = ["".join(factors)] if is_linear and factors else factors
    names |= dict.fromkeys(factors, "Real")
    size = f"{abs(weight.p)}.0" if weight.q == 1 else f"(/ {abs(weight.p)}.0 {weight.q}.0)"
    number = size if weight > 0 else f"(- {size})"
    return f"(* {number} {' '.join(factors)})" if factors else number
