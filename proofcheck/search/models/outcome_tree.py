"""Laws of finite support, built from independent coins so that they have the structure that is assumed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product

from ...core.definitions import Variable, reachable
from ...core.ops.logic import If
from ...core.ops.piecewise import floor
from ...core.randomness import names_in
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Name, Term
from ...core.types import Type
from .designs import Design

Coin = tuple[str, int]  # whose it is, and for which term of a sequence; 0 if for all
Toss = Mapping[Coin, int]

_SPARE = ("", 0)


class OutcomeTree:
    """A random name has a variable of its own type for each way in which the coins that it sees can fall."""

    def __init__(self, statement: Statement, design: Design) -> None:
        self._statement, self._design, randomness = statement, design, statement.randomness
        self.names = [
            name for name, each in statement.variables.items() if each.is_random and name not in randomness.laws
        ]
        self.variables: dict[str, Variable] = {}
        self.hypotheses: list[Term] = []
        self._traits: dict[str, set[str]] = {name: set() for name in self.names}
        self._sources: dict[str, list[str]] = {}  # of a predictable name, or the martingale that it must not give away
        self._twin: dict[str, str] = {}  # the name whose law it has
        for structure in randomness.structures:
            self._note(structure.op, names_in(structure))
        for traits in self._traits.values():
            if design.is_steady and "independent" in traits:
                traits.add("iid")
        self._timed = [name for name in self.names if self._is_timed(name)]
        self._coins = self._all_coins() if design.faces > 1 else []
        self.count = design.faces ** len(self._coins)

    def _is_timed(self, name: str) -> bool:
        """Whether it gets a coin for each round."""
        traits = self._traits[name]
        return "predictable" not in traits and not traits.isdisjoint(("independent", "iid", "fair", "revealed"))

    def _all_coins(self) -> list[Coin]:
        coins = [(name, t) for name in self._timed for t in range(1, self._design.rounds + 1)]
        coins += [(name, 0) for name in self.names if "apart" in self._traits[name] and name not in self._timed]
        has_loose = any(not each for each in self._traits.values())
        return [*coins, _SPARE] if has_loose and (self._design.has_spare or not coins) else coins

    def _note(self, op: str, all_names: list[str]) -> None:
        first, *others = all_names
        names = [name for name in all_names if name in self._traits]
        if op in ("independent", "iid"):
            for name in names:
                self._traits[name].add("apart" if others else op)
                if op == "iid":
                    self._twin[name] = names[0]
        elif op != "drawn" and first in self._traits:
            given = [name for name in self.names if name in reachable(others, self._statement.definitions) - {first}]
            self._traits[first].add("predictable" if op == "predictable" else "fair")
            if op == "predictable":
                self._sources[first] = given
            for name in given:
                is_sequence = self._statement.variables[name].length is not None
                self._traits[name].add("revealed" if is_sequence else "apart")

    def tosses(self) -> Iterator[Toss]:
        falls = product(range(self._design.faces), repeat=len(self._coins))
        return (dict(zip(self._coins, faces, strict=True)) for faces in falls)

    def _chances(self, coin: Coin) -> list[Term]:
        owner = self._twin.get(coin[0], coin[0])
        stem = f"@{owner}@{0 if 'iid' in self._traits.get(owner, ()) else coin[1]}"
        free = [Name(f"{stem}@{face}") for face in range(self._design.faces - 1)]
        if free[0].name not in self.variables:
            self.variables |= {each.name: Variable(each.name, Type.REAL) for each in free}
            self.hypotheses += [*(each > ZERO for each in free), _total(free) < ONE]
        return [*free, ONE - _total(free)]

    def probability(self, toss: Toss) -> Term:
        return reduce(Term.__mul__, [self._chances(coin)[face] for coin, face in toss.items()] or [ONE])

    def _seen(self, name: str, t: int, within: frozenset[str] = frozenset()) -> list[Coin]:
        """By term t of the name."""
        traits = self._traits[name]
        if "predictable" in traits:
            sources = [each for each in self._sources[name] if each not in within and (t > 1 or self._is_single(each))]
            seen = {c for each in sources for s in range(1, t + 1) for c in self._seen(each, s - 1, within | {name})}
            return [coin for coin in self._coins if coin in seen]
        own = [coin for coin in self._coins if coin[0] == name]
        if name not in self._timed:
            return own if traits else self._coins
        return [coin for coin in own if coin[1] == t or (coin[1] < t and not traits & {"independent", "iid"})]

    def _is_single(self, name: str) -> bool:
        return self._statement.variables[name].length is None

    def _variable(self, name: str, faces: list[int]) -> Name:
        owner = self._twin.get(name, name)
        variable = replace(self._statement.variables[name], name=f"{owner}@{''.join(map(str, faces))}", is_random=False)
        self.variables.setdefault(variable.name, variable)
        return Name(variable.name)

    def versions(self, name: str) -> list[Name]:
        """The variables that have been made for the name."""
        return [Name(each) for each in self.variables if each.startswith(f"{self._twin.get(name, name)}@")]

    def by_outcome(self, values: Sequence[Term], outcome: Term) -> Term:
        """The value with this number. It branches only on the coins that make a difference."""
        faces = self._design.faces
        if len(values) == 1:
            return values[0]
        span = len(values) // faces
        *branches, term = (self.by_outcome(values[k * span : (k + 1) * span], outcome) for k in range(faces))
        face = floor(outcome / span) - floor(outcome / len(values)) * faces
        for k, branch in reversed(list(enumerate(branches))):
            term = term if branch == term else If(face <= k, branch, term)
        return term

    def value(self, name: str, index: Term, toss: Toss) -> Term:
        """The index counts only for a sequence."""
        if self._is_single(name):
            return self._variable(name, [toss[coin] for coin in self._seen(name, 0)])
        cases = [self._term(name, t, index, toss) for t in range(1, self._design.rounds + 2)]
        term = cases.pop()
        for t, case in reversed(list(enumerate(cases, 1))):
            term = term if case == term else Apply("if", index <= t, case, term)
        return term

    def _term(self, name: str, t: int, index: Term, toss: Toss) -> Term:
        traits, seen = self._traits[name], self._seen(name, t)
        if not self._statement.variables[name].is_plain_sequence:  # which has no structure of its own
            return self._variable(name, [toss[coin] for coin in seen])[index, *places_of(self._statement, name)]
        if self._design.is_idle and "predictable" in traits:
            return ZERO * self._variable(name, [])[index]
        if "iid" in traits:
            length = self._statement.variables[name].length
            assert length is not None
            limit = [length <= self._design.rounds] if self._coins else []
            self.hypotheses += [each for each in limit if each not in self.hypotheses]
            seen, index = seen or [coin for coin in self._coins if coin[0] == name][:1], ONE
        faces = [toss[coin] for coin in seen]
        if "fair" not in traits:
            return self._variable(name, faces)[index]
        if not seen or ((name, t) not in seen and "iid" not in traits):
            return ZERO * self._variable(name, [0] * len(seen[:1]))[index]
        *chances, last = self._chances(seen[-1])
        if faces[-1] < len(chances):
            return self._variable(name, faces)[index]
        others = (chance * self._variable(name, [*faces[:-1], face])[index] for face, chance in enumerate(chances))
        return -_total(list(others)) / last


def places_of(statement: Statement, name: str) -> list[Name]:
    """What stands for a random sequence's further indices."""
    return [Name(f"@place{k}", Type.INT) for k in range(1, len(statement.variables[name].spans))]


def _total(terms: list[Term] | list[Name]) -> Term:
    return reduce(Term.__add__, terms)
