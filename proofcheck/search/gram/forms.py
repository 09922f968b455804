"""A statement with numbers for its parameters, as linear conditions on inner products and values of functions.

A vector is a linear form in unknown vectors. An inner product is a product of two such forms.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from flint import fmpq

from ...certify.evaluate import Evaluator
from ...certify.numbers import Reals
from ...core.definitions import reachable
from ...core.inlining import STEP, Inliner, recurrences_in
from ...core.operations import OPERATIONS, unfold
from ...core.ops.logic import NEGATED
from ...core.points import Point
from ...core.statement import Statement
from ...core.terms import Apply, Call, Item, Name, Number, Over, Term
from ...core.types import Type
from ...prove.logic.polynomials import NIL, UNIT, Poly, Rational, total

Scope = Mapping[str, Rational]

_STEPS = 20_000
_MOST_VECTORS = 26
_STEEP = fmpq(1000)  # the curvature of a differentiable function that need not be smooth


class Nonlinear(Exception):
    """The statement has no such form."""


class Datum(NamedTuple):
    value: Poly
    gradient: Poly


@dataclass
class Class:
    """Of an unknown function, with what is said of it at each point."""

    is_differentiable: bool
    curvatures: list[Rational] = field(default_factory=list)
    bounds: list[Rational] = field(default_factory=list)  # on its smoothness
    slopes: list[Rational] = field(default_factory=list)
    data: dict[Poly, Datum] = field(default_factory=dict)

    @property
    def most(self) -> Rational | None:
        return min(self.bounds, default=_STEEP if self.is_differentiable else None)

    @property
    def least(self) -> Rational:
        return max(self.curvatures, default=-self.most if self.is_differentiable and self.most else fmpq(0))

    def conditions(self) -> list[Poly]:
        """Those of Taylor, Hendrickx and Glineur."""
        found = [UNIT.scaled(r * r) - each.gradient**2 for r in self.slopes for each in self.data.values()]
        for (x, here), (y, there) in permutations(self.data.items(), 2):
            gap = here.value - there.value - there.gradient * (x - y) - ((x - y) ** 2).scaled(self.least / 2)
            if self.most is not None:
                if self.most <= self.least:
                    raise Nonlinear
                change = here.gradient - there.gradient - (x - y).scaled(self.least)
                gap -= (change**2).scaled(1 / (2 * (self.most - self.least)))
            found.append(gap)
        return found


class Forms:
    """The goal fails where `excess` is positive, the `inequalities` are not negative and the `equations` are 0."""

    def __init__(self, statement: Statement, parameters: Point) -> None:
        recurrences = recurrences_in(statement.definitions)
        self._inliner = inliner = Inliner(statement, recurrences)
        self._recurrences = {name: inliner.recurrence(statement.definitions[name]) for name in recurrences}
        unknown = statement.variables.keys() - parameters.keys()
        self._unknown = {name for name in statement.names if reachable([name], statement.definitions) & unknown}
        self._numbers = Evaluator(statement, parameters, Reals(2000, ties=False), _STEPS, only=parameters)
        self.known: dict[Hashable, Poly] = {}
        self.vectors: set[int] = set()
        self._count, self._squares = 0, dict[int, Poly]()
        self.classes = {n: Class(e.type == Type.FUNCTION) for n, e in statement.variables.items() if e.type.is_function}
        self.inequalities: list[Poly] = []
        self.equations: list[Poly] = []
        # What gives a gradient comes first, before that gradient becomes an unknown.
        for each in sorted(
            map(inliner, statement.hypotheses), key=lambda e: e.op not in ("minimizes", "subgradient", "==")
        ):
            self._assume(each, {})
        goal = inliner(statement.goal)
        if goal.op not in ("<", "<=", ">=", ">"):
            raise Nonlinear
        self.larger, smaller = self._sides(goal, {})
        self.excess = smaller - self.larger
        self.inequalities += [each for own in self.classes.values() for each in own.conditions()]
        self.inequalities = [each for each in dict.fromkeys(self.inequalities) if each.degrees]
        for monomial in (e for poly in (self.excess, *self.inequalities, *self.equations) for e in poly.terms):
            if sum(n * (1 if atom in self.vectors else 2) for atom, n in monomial) not in (0, 2):
                raise Nonlinear

    def _new(self, is_vector: bool) -> Poly:
        self._count += 1
        self.vectors |= {self._count} if is_vector else set()
        if len(self.vectors) > _MOST_VECTORS:
            raise Nonlinear
        return Poly.atom(self._count)

    def _number(self, term: Term, scope: Scope) -> Rational:
        if not self._unknown.isdisjoint(term.free) or not isinstance(found := self._numbers.value(term, scope), fmpq):
            raise Nonlinear
        return found

    def _scopes(self, over: Over, scope: Scope) -> list[Scope]:
        low, high = (int(self._number(each, scope)) for each in (over.low, over.high))
        self._numbers.spend(50 * max(high - low, 0))
        return [{**scope, over.index: fmpq(k)} for k in range(low, high + 1)]

    def _class(self, function: Term) -> Class:
        if not isinstance(function, Name) or function.name not in self.classes:
            raise Nonlinear
        return self.classes[function.name]

    def _datum(self, function: Term, x: Poly, gradient: Poly | None = None) -> Datum:
        data = self._class(function).data
        if x not in data:
            data[x] = Datum(self._new(False), self._new(True) if gradient is None else gradient)
        elif gradient is not None and data[x].gradient != gradient:
            raise Nonlinear
        return data[x]

    def _assume(self, condition: Term, scope: Scope) -> None:
        match condition:
            case _ if self._unknown.isdisjoint(condition.free):
                if not self._numbers.value(condition, scope):
                    raise Nonlinear
            case Apply("and", parts):
                for each in parts:
                    self._assume(each, scope)
            case Over("ForAll", body):
                for inner in self._scopes(condition, scope):
                    self._assume(body, inner)
            case Apply("convex" | "strongly_convex" | "smooth" | "lipschitz" as op, (function, *constant)):
                own = self._class(function)
                listed = {"smooth": own.bounds, "lipschitz": own.slopes}.get(op, own.curvatures)
                listed.append(self._number(constant[0], scope) if constant else fmpq(0))
            case Apply("minimizes", (function, x)):
                self._datum(function, self._value(x, scope), NIL)
            case Apply("==", (Apply("grad", (function, x)), g)) | Apply("subgradient", (function, x, g)):
                self._datum(function, self._value(x, scope), self._value(g, scope))
            case Apply("==", (left, right)) if (left - right).type.is_number:
                self.equations.append(self._value(left - right, scope))
            case Apply("not", (Apply("<" | "<=" | ">=" | ">" as op, parts),)):
                self._assume(Apply(NEGATED[op], *parts), scope)
            case Apply("<" | "<=" | ">=" | ">"):
                larger, smaller = self._sides(condition, scope)
                self.inequalities.append(larger - smaller)
            case _:
                raise Nonlinear

    def _sides(self, relation: Term, scope: Scope) -> tuple[Poly, Poly]:
        """The larger first. Multiples of norms are squared."""
        sides = [self._value(each, scope) for each in (relation.parts[::-1] if "<" in relation.op else relation.parts)]
        if any(atom in self._squares for each in sides for atom in each.degrees):
            sides = [each * each for each in sides]
        larger, smaller = map(self._with_squares, sides)
        return larger, smaller

    def _with_squares(self, poly: Poly) -> Poly:
        for atom in poly.degrees.keys() & self._squares.keys():
            if any(n % 2 for n in poly.coefficients(atom)):
                raise Nonlinear
            poly = total(each * self._squares[atom] ** (n // 2) for n, each in poly.coefficients(atom).items())
        return poly

    def _value(self, term: Term, scope: Scope) -> Poly:
        def value(part: Term) -> Poly:
            return self._value(part, scope)

        self._numbers.spend(1)
        match term:
            case _ if self._unknown.isdisjoint(term.free):
                return UNIT.scaled(self._number(term, scope))
            case Name(name) | Item(name):
                return self._named(name, *(int(self._number(each, scope)) for each in term.parts[1:]))
            case Apply("+", parts):
                return total(map(value, parts))
            case Apply("neg", (x,)):
                return -value(x)
            case Apply("*" | "inner", (x, y)):
                return value(x) * value(y)
            case Apply("/", (x, y)) if divisor := self._number(y, scope):
                return value(x).scaled(1 / divisor)
            case Apply("**", (Apply("norm", (x,)), Number(2))):
                return value(x) ** 2
            case Apply("norm", (x,)):
                square, length = value(x) ** 2, self._new(False)
                self._squares[self._count] = square
                return length
            case Apply("value" | "grad") | Call() if len(term.parts) == 2:
                return self._datum(term.parts[0], value(term.parts[1]))[term.op == "grad"]
            case Apply("prox", (function, x, step)):
                if (key := (function, value(x), self._number(step, scope))) not in self.known:
                    self.known[key] = key[1] - (slope := self._new(True)).scaled(key[2])
                    self._datum(function, self.known[key], slope)
                return self.known[key]
            case Apply("if", (test, yes, no)) if self._unknown.isdisjoint(test.free):
                return value(yes if self._numbers.value(test, scope) else no)
            case Over("Sum" | "MinOver" | "MaxOver" as op, body):
                values = [self._value(body, each) for each in self._scopes(term, scope)]
                return total(values) if op == "Sum" else self._extreme(op, values)
            case Apply("Min" | "Max" as op, parts):
                return self._extreme(op, list(map(value, parts)))
            case Apply(op) if OPERATIONS[op].definition:
                return value(unfold(term))
        raise Nonlinear

    def _extreme(self, op: str, values: list[Poly]) -> Poly:
        """Only a bound on it, which is all that a minimum on the smaller side of a goal needs."""
        own = self._new(False)
        self.inequalities += [each - own if op.startswith("Min") else own - each for each in values]
        return own

    def _named(self, name: str, *indices: int) -> Poly:
        if (key := (name, *indices)) not in self.known:
            if (sequence := self._recurrences.get(name)) is None:
                self.known[key] = self._new(True)
            elif (
                len(indices) != 1
                or indices[0] < min(sequence.bases, default=1)
                or (body := sequence.bases.get(indices[0], sequence.rule)) is None
            ):
                raise Nonlinear
            else:
                self.known[key] = self._value(body, {STEP.name: fmpq(indices[0])})
        return self.known[key]
