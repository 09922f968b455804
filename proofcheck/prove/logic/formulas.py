"""Conditions as formulas about polynomials, and what each atom is known to meet by its very meaning."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from ...core.operations import Form, form_of
from ...core.ops.logic import NEGATED, RELATIONS
from ...core.terms import Apply, Bind, Call, Over, Term
from ...errors import IllFormed
from .algebra import Algebra, as_root
from .polynomials import UNIT, Poly


@dataclass(frozen=True, eq=False)
class Formula:
    """`and` or `or` of its parts; a comparison of any of its polynomials with 0; or a condition that is opaque."""

    op: str
    parts: tuple[Formula, ...] = ()
    polys: tuple[Poly, ...] = ()  # of one sign, the one with the fewest denominators first
    quantifier: Term | None = None

    @cached_property
    def atoms(self) -> frozenset[int]:
        return frozenset(self.polys[0].degrees if self.polys else ()).union(*(part.atoms for part in self.parts))


TRUE, FALSE = Formula("and"), Formula("or")


def joined(op: str, *parts: Formula) -> Formula:
    neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    kept = tuple(part for part in parts if part is not neutral)
    return decisive if decisive in kept else neutral if not kept else kept[0] if len(kept) == 1 else Formula(op, kept)


def is_opaque(condition: Term) -> bool:
    """Whether the solver sees it as one unknown truth value."""
    return isinstance(condition, Over | Bind | Call) or form_of(condition) in (Form.FUNCTIONAL, Form.LAW, Form.OPAQUE)


class Translator:
    def __init__(self, algebra: Algebra, owner: Callable[[Term], Translator]) -> None:
        self._algebra, self._owner = algebra, owner
        self._formulas: dict[tuple[Term, bool], Formula] = {}
        self._meanings: dict[int, Formula] = {}

    def forget(self) -> None:
        self._formulas.clear()
        self._meanings.clear()

    def formula(self, condition: Term, truth: bool = True) -> Formula:
        """Holds just where the condition has this truth value."""
        if (outer := self._owner(condition)) is not self:
            return outer.formula(condition, truth)
        if (condition, truth) not in self._formulas:
            self._formulas[condition, truth] = self._formula(condition, truth)
        return self._formulas[condition, truth]

    def _formula(self, condition: Term, truth: bool) -> Formula:
        both, either = ("and", "or") if truth else ("or", "and")
        match condition:
            case _ if is_opaque(condition):
                return Formula("is" if truth else "is not", quantifier=condition)
            case Apply("not", (part,)):
                return self.formula(part, not truth)
            case Apply("and" | "or" as op, parts):
                return joined(both if op == "and" else either, *(self.formula(part, truth) for part in parts))
            case Apply("implies", (*premises, conclusion)):
                return joined(
                    either, *(self.formula(each, not truth) for each in premises), self.formula(conclusion, truth)
                )
            case Apply("symmetric", (matrix,)):
                return self.formula(Apply("==", matrix, Apply("transpose", matrix)), truth)
            case Apply("if", (test, yes, no)):
                return self.formula((test & yes) | (~test & no), truth)
            case Apply(op, (left, right)) if op in RELATIONS:
                gap = self._algebra.normal(left - right)
                if (left - right).type.is_array:
                    gap = self._algebra.inner(gap, gap)
                return self.compared(gap, op if truth else NEGATED[op])
        raise IllFormed(condition)

    def compared(self, poly: Poly, op: str) -> Formula:
        if op in ("<", "<="):
            return self.compared(-poly, op.replace("<", ">"))
        if op == "!=":
            return joined("or", self.compared(poly, ">"), self.compared(poly, "<"))
        numerator = self._algebra.numerator(poly)
        if (value := numerator.constant) is not None:
            return TRUE if int(value > 0) - int(value < 0) in RELATIONS[op] else FALSE
        algebra = self._algebra
        if op != "==" and all(algebra.atoms[atom].type.is_whole for atom in poly.degrees):
            weights = [weight for monomial, weight in poly.terms.items() if monomial]
            poly = poly.scaled(fmpq(math.lcm(*(int(w.q) for w in weights)), math.gcd(*(int(w.p) for w in weights))))
            whole = poly.offset.floor() if op == ">=" else poly.offset.ceil() - 1
            return Formula(">=", polys=(poly + Poly.number(whole - poly.offset),))
        return Formula(op, polys=tuple(dict.fromkeys((numerator, poly))))

    def meaning(self, atom: int) -> Formula:
        if (outer := self._owner(self._algebra.atoms[atom])) is not self:
            return outer.meaning(atom)
        if atom not in self._meanings:
            self._meanings[atom] = self._meaning(atom, Poly.atom(atom))
        return self._meanings[atom]

    def _meaning(self, atom: int, x: Poly) -> Formula:
        algebra, term = self._algebra, self._algebra.atoms[atom]

        def equal(poly: Poly) -> Formula:
            """Without tidying, which would reduce the very power that this is about."""
            return Formula("==", polys=(poly,))

        def where(poly: Poly, op: str, then: Formula) -> Formula:
            return joined("or", self.compared(poly, NEGATED[op]), then)

        match term:
            case Apply("if", (test, _, _)):
                yes, no = (
                    joined("and", self.formula(test, truth), equal(x - Poly.number(int(truth))))
                    for truth in (True, False)
                )
                return joined("or", yes, no)
            case Apply("/", (_, divisor)):
                y = algebra.normal(divisor)
                return joined("or", equal(x * y - UNIT), joined("and", equal(x), equal(y)))
            case Apply("Abs" | "Max" as op, parts):
                y, z = map(algebra.normal, parts if op == "Max" else (parts[0], -parts[0]))
                return joined("and", where(y - z, ">=", equal(x - y)), where(y - z, "<=", equal(x - z)))
            case Apply("floor", (y,)):
                rest = algebra.normal(y) - x
                return joined("and", self.compared(rest, ">="), self.compared(rest - UNIT, "<"))
            case Apply("inner", (u, v)) if u == v:
                return self.compared(x, ">=")
        if relation := algebra.relation_of(atom):
            return joined("and", self.compared(x, ">="), equal(x ** relation[0] - relation[1]))
        if root := as_root(term):
            y = algebra.normal(root[1])
            return joined(
                "and", self.compared(x, ">="), where(y, ">=", equal(x ** root[0] - y)), where(y, "<", equal(x))
            )
        return TRUE
