"""Solving a relation for one unknown. The answer only steers sampling: every hypothesis is still checked."""

from __future__ import annotations

from dataclasses import dataclass

from ...core.linear import constant, folded
from ...core.operations import is_elementwise
from ...core.terms import ONE, ZERO, Apply, Name, Number, Over, Term
from ...core.traverse import subterms
from ...core.types import Type
from ...errors import IllTyped

BRANCH = Name("#branch", Type.REAL)  # +1 or -1, drawn with the unknown, for when there are two ways to meet a relation


@dataclass(frozen=True)
class Bound:
    """side*(unknown - value) >= 0, or unknown == value if there is no side. A side of 0 asks for nothing."""

    value: Term
    side: Term | None
    strict: bool = False
    centre: Term | None = None  # of a vector: the bound is on its distance from here
    active: Term | None = None  # of a sequence: the condition on the position for the bound to apply


def solve(relation: Apply, unknown: Term) -> list[Bound]:
    """Bounds that amount to the relation, or none if it cannot be solved."""
    if relation.op == "!=":
        return []
    side = None if relation.op == "==" else Number(-1) if "<" in relation.op else ONE
    try:
        found = _Solver(unknown, relation.op in ("<", ">")).solve(relation.parts[0] - relation.parts[1], ZERO, side)
    except IllTyped:
        return []
    terms = subterms(*(term for each in found for term in (each.value, each.side, each.centre) if term is not None))
    divides_by_a_vector = any(map(is_elementwise, set(terms) - set(subterms(relation))))
    return [] if divides_by_a_vector else found


@dataclass(frozen=True)
class _Solver:
    unknown: Term
    strict: bool

    def _has(self, term: Term) -> bool:
        return self.unknown.free <= term.free and self.unknown in set(subterms(term))

    def solve(self, term: Term, value: Term, side: Term | None) -> list[Bound]:
        """side*(term - value) >= 0."""
        if term == self.unknown:
            return [Bound(value, side, self.strict)]
        if (split := self._affine(term)) and split[1] != term:
            slope, core, rest = split
            return self.solve(core, _over(_minus(value, rest), slope), _turned(side, slope))
        if not isinstance(term, Apply) or sum(map(self._has, term.parts)) != 1:
            return []
        first, last = term.parts[0], term.parts[-1]
        match term.op:
            case "sqrt":
                return self.solve(first, value * abs(value), side)
            case "log" | "exp":
                return self.solve(first, Apply("exp" if term.op == "log" else "log", value), side)
            case "/" if value != ZERO:
                return self.solve(last, first / value, _turned(side, -first))
            case "Abs":
                return self._either_sign(first, value, side)
            case "norm" if (split := self._affine(first)) and split[1] == self.unknown and self.unknown.type.is_array:
                slope, _, rest = split
                radius = value if slope == ONE else value / abs(slope)
                return [Bound(radius, side, self.strict, centre=_over(_minus(ZERO, rest), slope))]
            case "**" if self._has(last):
                return self.solve(last, Apply("log", value) / Apply("log", first), _turned(side, Apply("log", first)))
            case "**":
                return self._root(first, last, value, side)
        return []

    def _root(self, base: Term, exponent: Term, value: Term, side: Term | None) -> list[Bound]:
        power = constant(exponent)
        root = value ** (Number(1 / power) if power else 1 / exponent)
        if power is None or power.denominator != 1 or (base.op in ("norm", "Abs")):
            return self.solve(base, root, _turned(side, exponent))
        if power % 2 == 0:
            return self._either_sign(base, root, _turned(side, exponent))
        signed = Apply("if", value < 0, -((-value) ** Number(1 / power)), root)
        return self.solve(base, signed, _turned(side, exponent))

    def _either_sign(self, term: Term, size: Term, side: Term | None) -> list[Bound]:
        """side*(Abs(term) - size) >= 0."""
        if side is None:
            return self.solve(term, BRANCH * size, None)
        known = constant(side)
        if known is not None and known > 0:
            return self.solve(term, BRANCH * size, BRANCH)
        inward = ONE if known is not None else Apply("if", side < 0, ONE, ZERO)
        return [*self.solve(term, size, -inward), *self.solve(term, -size, inward)]

    def _affine(self, term: Term) -> tuple[Term, Term, Term] | None:
        """slope, core and rest, such that the term is slope*core + rest and only the core has the unknown."""
        holders = [part for part in term.parts if self._has(part)]
        match term:
            case Apply("+", parts):
                splits = [split for part in holders if (split := self._affine(part))]
                if not splits or len(splits) < len(holders) or len({core for _, core, _ in splits}) != 1:
                    return None
                rests = [*(part for part in parts if not self._has(part)), *(rest for _, _, rest in splits)]
                return _total([slope for slope, _, _ in splits]), splits[0][1], _total(rests)
            case Over("Sum", body, _, low, high) if holders == [body] and self.unknown.type.is_array:
                split = self._affine(body) if isinstance(self.unknown, Name) else None
                if split and split[1] == self.unknown:
                    return term.with_parts(split[0], low, high), split[1], term.with_parts(split[2], low, high)
            case Apply("neg", (operand,)):
                return self._scaled(operand, Number(-1))
            case Apply("*", (left, right)) if len(holders) == 1:
                return self._scaled(left, right) if self._has(left) else self._scaled(right, left)
            case Apply("/", (left, right)) if not self._has(right):
                return self._scaled(left, ONE / right)
        return ONE, term, ZERO

    def _scaled(self, term: Term, factor: Term) -> tuple[Term, Term, Term] | None:
        if (split := self._affine(term)) is None:
            return None
        slope, core, rest = split
        scaled_rest = _negated(rest) if factor == Number(-1) else folded(rest * factor)
        return folded(slope * factor), core, rest if rest == ZERO else scaled_rest


def _total(terms: list[Term]) -> Term:
    terms = [term for term in terms if term != ZERO]
    return ZERO if not terms else terms[0] if len(terms) == 1 else folded(Apply("+", *terms))


def _negated(x: Term) -> Term:
    return x.parts[0] if x.op == "neg" else folded(-x)


def _minus(x: Term, y: Term) -> Term:
    return _total([x, _negated(y)])


def _over(x: Term, y: Term) -> Term:
    return x if y == ONE else _negated(x) if y == Number(-1) else folded(x / y)


def _turned(side: Term | None, factor: Term) -> Term | None:
    return None if side is None else folded(side * factor)
