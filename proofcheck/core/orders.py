"""A goal with an order of growth: for some C > 0 and T0, it holds with C times each bracket from T0 on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ..errors import BadInput
from .definitions import reachable
from .ops.orders import ORDERS
from .statement import Statement
from .terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from .traverse import rewrite, subterms
from .types import Type

_LARGEST_LITERAL = 1000


def orders_in(*terms: Term) -> list[Term]:
    return [each for each in subterms(*terms) if each.op in ORDERS]


def with_constants(goal: Term, constants: list[Name]) -> Term:
    return rewrite(goal, lambda part: part.with_parts(part.parts[0], *constants) if part.op in ORDERS else None)


def _split(side: Term, by_size: bool = False) -> tuple[Term, list[tuple[Term, Term]]]:
    """The part with no order in it, and each order with the product of its bracket and its factors, or their sizes."""
    if not orders_in(side):
        return side, []
    match side:
        case Apply(op, (bracket, *_)) if op in ORDERS and not orders_in(bracket):
            return ZERO, [(side, bracket)]
        case Apply("+", parts):
            pieces = [_split(each, by_size) for each in parts]
            rests = [rest for rest, _ in pieces if rest != ZERO]
            return Apply("+", *rests) if rests else ZERO, [each for _, orders in pieces for each in orders]
        case Apply("neg" | "*" | "/" as op, parts):
            (k, *others) = (k for k, each in enumerate(parts) if orders_in(each))
            if not others and (op, k) != ("/", 1):
                rest, orders = _split(parts[k], by_size)
                factors = [abs(each) for each in parts] if by_size else parts

                def put(term: Term, others: Sequence[Term]) -> Term:
                    return side.with_parts(*others[:k], term, *others[k + 1 :])

                scales = orders if by_size and op == "neg" else [(order, put(term, factors)) for order, term in orders]
                return rest if rest == ZERO else put(rest, parts), scales
    raise BadInput("an order can only be added to a side, or be multiplied", "write a <= c + O(b)", term=side)


def _sign(side: Term, order: Term) -> int:
    """That with which the order is written in the side."""
    inside = next((each for each in side.parts if order in subterms(each)), None)
    return 1 if side == order or inside is None else _sign(inside, order) * (-1 if side.op == "neg" else 1)


class Comparison:
    """excess <= the sum of the scales, each times its own constant, or < if it is strict."""

    def __init__(self, relation: Term) -> None:
        if relation.op not in ("<", "<=", "==", ">=", ">") or relation.parts[0].type.is_array:
            raise BadInput("an order can only stand in a comparison of numbers", "write a <= O(b)", term=relation)
        op, (left, right) = relation.op, relation.parts
        is_link = left.op in ("O", "Otilde") and {e.op for e in orders_in(right)} in ({left.op}, {"Otilde"})
        # In a chain, O(b) stands for anything of that order. Only orders can absorb its constant.
        if is_link and ">" not in op and _split(right)[0] == ZERO:
            left = abs(left.parts[0])
        if op == "==" and not orders_in(right):
            left, right = right, left
        self.is_strict, self.left = op in ("<", ">"), left
        if op == "==":
            is_upper = all(each.op != "Omega" for each in orders_in(right))
            rest, orders = _split(right, by_size=True)
            if orders_in(left):
                raise BadInput("an equation has orders on both sides", "write a == O(b)", term=relation)
            if is_upper:
                self.excess = abs(left if rest == ZERO else left - rest)
                self.scales = orders
                return
            op, left = ">=", abs(left) if rest == ZERO else left
        smaller, larger = (left, right) if "<" in op else (right, left)
        (low, below), (high, above) = _split(smaller), _split(larger)
        for order, sign in [*((e, -_sign(smaller, e)) for e, _ in below), *((e, _sign(larger, e)) for e, _ in above)]:
            if (sign > 0) == (order.op == "Omega"):
                hint = "O bounds from above, as in a <= O(b), and Omega from below, as in a >= Omega(b)"
                raise BadInput(f"{order.op} stands on the side where it says next to nothing", hint, term=relation)
        self.excess = low if high == ZERO else -high if low == ZERO else low - high
        self.scales = [*above, *((order, -term) for order, term in below)]
        self._sides = low, below, high, above

    _sides: tuple[Term, list[tuple[Term, Term]], Term, list[tuple[Term, Term]]] | None = None

    def explicit(self, constant: Term, logarithms: Term) -> Term:
        """An Omega gets the reciprocal of the constant, so that a larger one always asks for less."""

        def side(rest: Term, orders: list[tuple[Term, Term]]) -> Term:
            factors = {"O": constant, "Otilde": constant * logarithms}
            parts = [factors[e.op] * term if e.op in factors else term / constant for e, term in orders]
            parts = [*([rest] if rest != ZERO or not parts else []), *parts]
            return parts[0] if len(parts) == 1 else Apply("+", *parts)

        low, below, high, above = self._sides or (self.excess, [], ZERO, self.scales)
        return Apply("<" if self.is_strict else "<=", side(low, below), side(high, above))


class Order:
    """Of a statement whose goal has one."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.orders = statement, orders_in(statement.goal)

    @cached_property
    def constants(self) -> list[Name]:
        """Those that every order in the goal allows."""
        common = (e for e in self.orders[0].parts[1:] if all(e in other.parts[1:] for other in self.orders))
        return [each for each in common if isinstance(each, Name)]

    @cached_property
    def inside(self) -> set[str]:
        """The free names inside the brackets, after definitions are unfolded."""
        names = (name for each in self.orders for name in each.parts[0].free & self.statement.goal.free)
        return reachable(names, self.statement.definitions) & self.statement.variables.keys()

    @cached_property
    def growing(self) -> list[Name]:
        """The integers that a proof may take to be at least T0. One on which T0 may depend is not among them."""
        statement = self.statement
        late = self._in_each_part(statement.goal) - reachable(self.listed, statement.definitions)
        names = (each for name, each in statement.variables.items() if name in late)
        return [each.term for each in names if each.term.type is Type.INT and not each.is_random]

    def _in_each_part(self, goal: Term, bound: frozenset[str] = frozenset()) -> set[str]:
        """Of `inside`. A part of a conjunction gets no threshold from the brackets of another."""
        if goal.op == "and":
            return set.intersection(*(self._in_each_part(each, bound) for each in goal.parts))
        if isinstance(goal, Over):
            return self._in_each_part(goal.body, bound | {goal.index})
        names = (name for each in orders_in(goal) for name in (each.parts[0].free & goal.free) - bound)
        return reachable(names, self.statement.definitions)

    @cached_property
    def listed(self) -> set[str]:
        """The constants that some order allows."""
        return {name for each in self.orders for constant in each.parts[1:] for name in constant.free}

    @cached_property
    def unbounded(self) -> set[str]:
        """The names that a refutation must send to infinity. A real that is used as an integer counts as one."""
        variables = self.statement.variables
        places = [limit for each in variables.values() for limit in each.limits]
        places += (
            place for e in subterms(*self.statement.terms) if isinstance(e, Item | Over) for place in e.parts[1:]
        )
        counting = reachable((n for e in places if not e.type.is_whole for n in e.free), self.statement.definitions)
        numbers = (name for name in self.inside - self.listed if variables[name].term.type.is_number)
        return {name for name in numbers if variables[name].type is Type.INT or name in counting}

    @cached_property
    def threshold(self) -> int:
        """The T0 of proofs: past it logarithms are at least 1, and the goal's own numbers are small."""
        terms = list(subterms(self.statement.goal))
        literals = [math.ceil(each.value) for each in terms if isinstance(each, Number)]
        is_nested = any(e.op == "log" and any(p.op == "log" for p in subterms(*e.parts)) for e in terms)
        return max(16 if is_nested else 3, *(2 * each for each in (0, *literals) if 3 <= each <= _LARGEST_LITERAL), 0)

    def explicit(self, constant: Term = ONE, logarithms: Term = ONE) -> Term:
        """The goal with this C. An Otilde gets the logarithms too."""

        def of(goal: Term) -> Term:
            if not orders_in(goal):
                return goal
            if goal.op == "and":
                return goal.with_parts(*map(of, goal.parts))
            if isinstance(goal, Over) and goal.op == "ForAll" and not orders_in(goal.low, goal.high):
                return goal.with_parts(of(goal.body), goal.low, goal.high)
            return Comparison(goal).explicit(constant, logarithms)

        return of(self.statement.goal)

    def eventual(self) -> Statement:
        """With C = 1, from the threshold on."""
        late = (each >= self.threshold for each in self.growing)
        return replace(self.statement, hypotheses=(*self.statement.hypotheses, *late), goal=self.explicit())
