"""Terms as polynomials in their unknowns, once the parameters have values and the sums are written out.

The arithmetic is in floats, and is only used for guesses.
"""

from __future__ import annotations

import math
import operator
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from functools import reduce

from ..core.linear import constant
from ..core.terms import Apply, Call, Name, Number, Over, Term
from ..core.traverse import operands, subterms

Monomial = tuple[int, ...]  # the numbers of its atoms, in order. That of a vector has one atom that is a vector.
Polynomial = dict[Monomial, float]
Indices = Mapping[str, int]
Key = tuple[Hashable, ...]

_UNIT: Polynomial = {(): 1.0}
_TINY = 1e-11
_SMALLEST, _LARGEST = 1e-40, 1e40  # so that a few products stay in the range of floats
_MOST_TERMS, _MOST_ROUNDS, _MOST_WORK = 400, 12, 40_000
_MOST_REDRAWS = 150
_MOST_LEFT_OUT = 3
_LEAST_DRAWN = 0.1  # or nearly
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt, "exp": math.exp, "log": math.log, "Abs": abs, "Max": max, "Min": min, "**": math.pow,
}  # fmt: skip


class Unexpanded(Exception):
    """It is undefined at these values, or too large."""


def total(*parts: Polynomial) -> Polynomial:
    found: Polynomial = {}
    for monomial, weight in (each for part in parts for each in part.items()):
        old = found.pop(monomial, 0.0)
        if abs(old + weight) > _TINY * abs(weight):
            found[monomial] = old + weight
    return found


def scaled(polynomial: Polynomial, factor: float) -> Polynomial:
    return {monomial: weight * factor for monomial, weight in polynomial.items()} if factor else {}


def _number(polynomial: Polynomial) -> float | None:
    return polynomial.get((), 0.0) if polynomial.keys() <= {()} else None


def _frozen(polynomial: Polynomial) -> Key:
    return tuple(sorted((monomial, float(f"{weight:.9g}")) for monomial, weight in polynomial.items()))


class Expansion:
    def __init__(self, parameters: Set[str], fixed: Set[str], known: Sequence[Term], seed: int) -> None:
        self._parameters, self._fixed, self._known = parameters, fixed, set(known)
        self._random, self._work, self._avoids_ties = random.Random(seed), 0, False
        self._values: dict[Key, float] = {}
        self._read: list[Key] = []
        self._keys: list[Key] = []
        self._atoms: dict[Key, int] = {}
        self._vectors, self._constants = set[int](), set[int]()
        self._solved: dict[int, Polynomial] = {}
        self.sizes: list[Polynomial] = []  # that are not negative

    def restart(self) -> None:
        """Keeps the values of the parameters."""
        self._solved, self.sizes, self._work = {}, [], 0

    def renew(self) -> None:
        """Allows as much work again."""
        self._work = 0

    def is_numeric(self, term: Term) -> bool:
        return all(self._has_a_value(each) for each in subterms(term) if isinstance(each, Name | Call)) and not any(
            each.type.is_array for each in subterms(term)
        )

    def _has_a_value(self, term: Name | Call) -> bool:
        return term.name in self._parameters or term.type.is_whole

    def meet(self, conditions: Sequence[Term]) -> bool:
        """Draws a parameter of a condition that fails anew, until none does."""
        return self._unmet(conditions) is None

    def meet_most(self, conditions: Sequence[Term]) -> None:
        """Leaves out those that it cannot meet."""
        kept = list(conditions)
        for _ in range(_MOST_LEFT_OUT):
            if (failing := self._unmet(kept)) is None:
                return
            kept.remove(failing)

    def _unmet(self, conditions: Sequence[Term]) -> Term | None:
        """If the draws run out, the one that failed most often."""
        failures = Counter[Term]()
        for redraw in range(_MOST_REDRAWS):
            self._work, self._avoids_ties = 0, redraw < _MOST_REDRAWS // 5  # with t_0 = t a sum is empty
            failing = next((each for each in conditions if not self._is_met(each)), None)
            if failing is None:
                return None
            failures[failing] += 1
            if self._read:
                del self._values[self._random.choice(self._read)]
        return failures.most_common(1)[0][0]

    def number(self, term: Term, indices: Indices) -> float:
        """Of a term of parameters."""
        self._work = 0
        if (found := _number(self.of(term, indices))) is None or not (found == 0 or _SMALLEST < abs(found) < _LARGEST):
            raise Unexpanded
        return found

    def _is_met(self, condition: Term) -> bool:
        """An equation gives its left side a value. One that is not understood is passed over."""
        self._read = []
        try:
            for relation, indices in self.relations(condition, {}):
                self._read = []
                is_strict = self._avoids_ties and all(each.type.is_whole for each in relation.parts)
                own = Apply(relation.op[0], *relation.parts) if is_strict and relation.op != "==" else relation
                if self._holds(own, indices) is False and not self._solve_for_left(relation, indices):
                    return False
        except Unexpanded:
            return not self._read
        return True

    def _solve_for_left(self, relation: Term, indices: Indices) -> bool:
        """Whether the relation is sure to hold now. A step size may be far below any value that is drawn."""
        left, value = relation.parts[0], _number(self.of(relation.parts[1], indices))
        if value is not None and value > 0 and left.op == "**" and left.parts[1] == Number(2):
            left, value = left.parts[0], math.sqrt(value)
        if not isinstance(left, Name | Call) or left.type.is_whole or value is None:
            return False
        if relation.op == "==":
            self._values[self._key(left, indices)] = value
        elif "<" in relation.op and 0 < value < _LEAST_DRAWN and left.name not in relation.parts[1].free:
            self._values[self._key(left, indices)] = value * self._random.uniform(0.5, 1)
            self._read = []
        return relation.op == "=="

    def relations(self, condition: Term, indices: Indices) -> Iterator[tuple[Term, Indices]]:
        """Those that it asserts. A guard that is not about numbers is taken to be met."""
        if isinstance(condition, Over) and condition.op == "ForAll":
            for each in self._rounds(condition, indices):
                yield from self.relations(condition.body, each)
        elif condition.op == "and":
            for part in condition.parts:
                yield from self.relations(part, indices)
        elif condition.op == "or":
            if not any(self._holds(each, indices) for each in condition.parts[:-1]):
                yield from self.relations(condition.parts[-1], indices)
        elif condition.op in _TESTS:
            yield condition, indices

    def _holds(self, condition: Term, indices: Indices) -> bool | None:
        if condition.op == "not":
            return None if (own := self._holds(condition.parts[0], indices)) is None else not own
        if condition.op not in _TESTS:
            return None
        left, right = (_number(self.of(each, indices)) for each in condition.parts)
        if left is None or right is None:
            return None
        return "=" in condition.op if math.isclose(left, right) else _TESTS[condition.op](left, right)

    def _rounds(self, over: Over, indices: Indices) -> list[Indices]:
        low, high = (_number(self.of(each, indices)) for each in (over.low, over.high))
        if low is None or high is None or high - low > _MOST_ROUNDS:
            raise Unexpanded
        return [{**indices, over.index: k} for k in range(math.floor(low), math.floor(high) + 1)]

    def solve(self, equation: Term, indices: Indices) -> None:
        """From now on, one vector of the equation is written in terms of the others."""
        gap = self.of(equation.parts[0] - equation.parts[1], indices)
        for monomial, weight in gap.items():
            if len(monomial) == 1 and sum(monomial[0] in each for each in gap) == 1:
                self._solved[monomial[0]] = total({monomial: 1.0}, scaled(gap, -1 / weight))
                return

    def of(self, term: Term, indices: Indices) -> Polynomial:
        self._spend(1)
        match term:
            case Number(value):
                return scaled(_UNIT, float(value))
            case Name() if term.name in indices:
                return scaled(_UNIT, indices[term.name])
            case Name() | Call() if self._has_a_value(term) and term.type.is_number and self.is_numeric(term):
                return scaled(_UNIT, self._value(term, indices))
            case Name() | Call():
                is_known = term in self._known or (term.name in self._fixed and isinstance(term, Name))
                return self._atom(self._key(term, indices), term.type.is_array, is_known)
            case Over("Sum"):
                return total(*(self.of(term.body, each) for each in self._rounds(term, indices)))
            case Over():
                own = [self.of(term.body, each) for each in self._rounds(term, indices)]
                return self._function(term.op, own, False)
            case Apply("**", (Apply("norm", (vector,)), power)) if constant(power) == 2:
                own_vector = self.of(vector, indices)
                self.sizes.append(square := self._product(own_vector, own_vector))
                return square
            case Apply():
                return self._applied(term, [self.of(each, indices) for each in term.parts])
        raise Unexpanded

    def _applied(self, term: Term, parts: list[Polynomial]) -> Polynomial:
        numbers = list(map(_number, parts))
        match term.op, *numbers:
            case "+", *_:
                return total(*parts)
            case "neg", _:
                return scaled(parts[0], -1)
            case "*" | "inner", _, _:
                return self._product(*parts)
            case "/", _, None:
                return self._product(parts[0], self._function("reciprocal", parts[1:], False))
            case "/", _, float(divisor):
                if not divisor:
                    raise Unexpanded
                return scaled(parts[0], 1 / divisor)
            case "**", None, 2.0 | 3.0:
                return reduce(self._product, [parts[0]] * int(numbers[1] or 0))
            case "E", _:
                return self.mean(parts[0])
            case "norm" | "Abs", None:
                factor = parts[0][min(parts[0])]
                self.sizes.append(size := self._function(term.op, [scaled(parts[0], 1 / factor)], False))
                return scaled(size, abs(factor))
            case "norm", _:
                return {}
            case op, *_ if op in _FUNCTIONS and None not in numbers:
                try:
                    return scaled(_UNIT, _FUNCTIONS[op](*numbers))
                except (ValueError, OverflowError):
                    raise Unexpanded from None
        return self._function(term.op, parts, term.type.is_array)

    def _function(self, op: str, parts: Sequence[Polynomial], is_vector: bool) -> Polynomial:
        is_constant = all(self._constants.issuperset(monomial) for each in parts for monomial in each)
        return self._atom((op, *map(_frozen, parts)), is_vector, is_constant)

    def _key(self, term: Name | Call, indices: Indices) -> Key:
        """Equations are not used in the arguments, so that a call is the same before and after each."""
        solved, self._solved = self._solved, {}
        try:
            return term.name, *(_frozen(self.of(each, indices)) for each in operands(term))
        finally:
            self._solved = solved

    def _value(self, term: Name | Call, indices: Indices) -> float:
        self._read.append(key := self._key(term, indices))
        if key not in self._values:
            draw = self._random
            self._values[key] = draw.randint(2, 4) if term.type.is_whole else math.exp(draw.uniform(-3, 1))
        return self._values[key]

    def _number_of(self, key: Key, is_vector: bool, is_constant: bool) -> int:
        if key not in self._atoms:
            self._atoms[key] = len(self._keys)
            self._keys.append(key)
        self._vectors.update([self._atoms[key]] * is_vector)
        self._constants.update([self._atoms[key]] * is_constant)
        return self._atoms[key]

    def _atom(self, key: Key, is_vector: bool, is_constant: bool) -> Polynomial:
        return self._resolved(self._number_of(key, is_vector, is_constant))

    def _resolved(self, atom: int) -> Polynomial:
        if atom not in self._solved:
            return {(atom,): 1.0}
        pairs = self._solved[atom].items()
        return total(*(scaled(reduce(self._product, map(self._resolved, own), _UNIT), weight) for own, weight in pairs))

    def _product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        """That of two vectors is their inner product."""
        self._spend(len(left) * len(right))
        if len(left) * len(right) > _MOST_TERMS:
            raise Unexpanded
        return total(*({self._joined(a + b): x * y} for a, x in left.items() for b, y in right.items()))

    def _joined(self, atoms: Monomial) -> Monomial:
        if len(vectors := sorted(each for each in atoms if each in self._vectors)) == 2:
            inner = self._number_of(("inner", *vectors), False, self._constants.issuperset(vectors))
            atoms = (inner, *(each for each in atoms if each not in vectors))
        return tuple(sorted(atoms))

    def mean(self, polynomial: Polynomial) -> Polynomial:
        return total(*(scaled(self._mean_of(monomial), weight) for monomial, weight in polynomial.items()))

    def _mean_of(self, monomial: Monomial) -> Polynomial:
        outside = {tuple(each for each in monomial if each in self._constants): 1.0}
        if not (inside := tuple(each for each in monomial if each not in self._constants)):
            return outside
        op, *vectors = self._keys[inside[0]]
        if len(inside) == 1 and op == "inner" and not self._constants.isdisjoint(vectors):
            return reduce(self._product, (self._mean_of((e,)) for e in vectors if isinstance(e, int)), outside)
        return self._product(outside, self._atom(("E", inside), not self._vectors.isdisjoint(inside), True))

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise Unexpanded
