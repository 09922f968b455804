"""Conditions on polynomials in real unknowns, and whether one holds for all their values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from .numbers import Maybe

MOST_UNKNOWNS = 40
RING = fmpq_mpoly_ctx.get(("x", MOST_UNKNOWNS), "lex")

_SOLVER_STEPS = 300_000
_SOLVER_MILLISECONDS = 3000  # a timeout, because Z3 can exceed rlimit
_MOST_SOLVED = 16  # unknowns
_OPPOSITES = {">=": ">", ">": ">=", "==": "!=", "!=": "==", "and": "or", "or": "and"}


@dataclass(frozen=True, eq=False)
class Formula(Maybe):
    """A polynomial that is >=, >, == or != 0, or else `and` or `or` of the parts."""

    op: str
    polynomial: Any = None
    parts: tuple[Formula, ...] = ()

    def __invert__(self) -> Formula:
        polynomial = None if self.polynomial is None else -self.polynomial
        return Formula(_OPPOSITES[self.op], polynomial, tuple(~each for each in self.parts))

    def __and__(self, other: Formula) -> Formula:
        return Formula("and", parts=(self, other))

    def __or__(self, other: Formula) -> Formula:
        return Formula("or", parts=(self, other))

    @property
    def unknowns(self) -> set[int]:
        own = () if self.polynomial is None else self.polynomial.degrees()
        return {k for k, degree in enumerate(own) if degree > 0}.union(*(each.unknowns for each in self.parts))


TRUE, FALSE = Formula("and"), Formula("or")


class Answer(NamedTuple):
    holds: bool  # False says only that this was not shown
    suspect: dict[int, fmpq] | None = None  # values near some at which it may fail
    steps: int = 0


def always(claim: Formula, facts: Sequence[tuple[int, Formula]]) -> Answer:
    """Each fact says what one unknown stands for, in those of the facts before it."""
    if _is_plain(claim):
        return Answer(True)
    needed, asserted = claim.unknowns, [~claim]
    for unknown, fact in reversed(facts):
        if unknown in needed:
            needed |= fact.unknowns
            asserted.append(fact)
    if len(needed) > _MOST_SOLVED:
        return Answer(False)
    lines = [*(f"(declare-const x{k} Real)" for k in sorted(needed)), *(f"(assert {_text(e)})" for e in asserted)]
    return _solved("".join(lines))


def _is_plain(claim: Formula) -> bool:
    """Whether it follows from the signs of quadratics alone."""
    if claim.polynomial is None:
        return (all if claim.op == "and" else any)(map(_is_plain, claim.parts))
    return claim.op == ">=" and claim.polynomial.total_degree() <= 2 and _is_semidefinite(claim.polynomial)


def _is_semidefinite(quadratic: fmpq_mpoly) -> bool:
    """A symmetric matrix has no negative eigenvalue just if minus it has a characteristic polynomial with no negative
    coefficient. The first row stands for the constant 1."""
    terms = list(_terms(quadratic))
    rows = {unknown: k for k, unknown in enumerate({each for _, factors in terms for each in factors}, 1)}
    negated = fmpq_mat(len(rows) + 1, len(rows) + 1)
    for weight, factors in terms:
        i, j = [*map(rows.__getitem__, factors), 0, 0][:2]
        negated[i, j] -= weight
        negated[j, i] -= weight
    return all(each >= 0 for each in negated.charpoly().coeffs())


def _terms(polynomial: fmpq_mpoly) -> Iterator[tuple[fmpq, list[int]]]:
    for powers, weight in polynomial.terms():
        yield weight, [k for k, power in enumerate(powers) for _ in range(power)]


def _text(formula: Formula) -> str:
    if formula.polynomial is None:
        return f"({formula.op} {'true' if formula.op == 'and' else 'false'} {' '.join(map(_text, formula.parts))})"
    products = (
        f"(* {-1.0 if weight < 0 else 1.0} (/ {abs(weight.p)}.0 {weight.q}.0) {' '.join(f'x{k}' for k in factors)})"
        for weight, factors in _terms(formula.polynomial)
    )
    return f"({ {'==': '=', '!=': 'distinct'}.get(formula.op, formula.op) } (+ 0.0 {' '.join(products)}) 0.0)"


@lru_cache(maxsize=256)
def _solved(problem: str) -> Answer:
    import z3  # which is slow to import, and seldom needed here

    solver = cell_tactic(_context()).solver()
    solver.set("rlimit", _SOLVER_STEPS, "timeout", _SOLVER_MILLISECONDS)
    solver.from_string(problem)
    with suppress(z3.Z3Exception):
        if (answer := solver.check()) == z3.unsat:
            return Answer(True, steps=1500)
        if answer == z3.sat:
            model = solver.model()
            values = {each.name(): model[each] for each in model.decls() if each.name()[1:].isdigit()}
            near = {
                int(n[1:]): e.approx(30) if z3.is_algebraic_value(e) else e for n, e in values.items() if n[0] == "x"
            }
            return Answer(False, {k: fmpq(each.as_string()) for k, each in near.items()}, steps=1500)
    return Answer(False, steps=30_000)


@cache
def _context() -> Any:
    import z3

    return z3.Context()


def cell_tactic(context: Any) -> Any:
    """Z3's `qfnra-nlsat` without its step `factor`, which touches freed memory if a limit interrupts it."""
    import z3

    simplify = z3.With("simplify", elim_and=True, ctx=context)
    purify = z3.With("purify-arith", complete=False, ctx=context)
    eliminate = "propagate-values", "solve-eqs", "elim-uncnstr", "elim-term-ite"
    return z3.Then(simplify, *eliminate, purify, simplify, "tseitin-cnf-core", simplify, "nlsat", ctx=context)
