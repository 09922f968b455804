"""Laws of finite support, built from independent coins so that they have the structure that is assumed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import product

from ...core.definitions import Variable, reachable
from ...core.family import total
from ...core.linear import constant, folded
from ...core.ops.distributions import DISTRIBUTIONS, Equiprobable, TwoPoint
from ...core.ops.logic import ALWAYS, NEVER, If
from ...core.ops.piecewise import Min, floor
from ...core.randomness import names_in
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Name, Number, Term
from ...core.types import Integers, Type
from .designs import Design, Unfit, has_fields
from .disclosure import Coin, Disclosure, Rule

Toss = Mapping[Coin, int]
Versions = Sequence[tuple[int, Term]]  # the face of each coin that a name sees, and where it is hidden all the same

_SPARE = ("", 0)


class OutcomeTree:
    """A random name has a variable of its own type for each way in which the coins that it sees can fall.

    A random index is in the tree too, and so is a draw of two values if there is a σ-field to know it.
    """

    def __init__(self, statement: Statement, design: Design) -> None:
        self._statement, self._design, randomness = statement, design, statement.randomness
        self.disclosure = disclosure = Disclosure(statement, design)
        self._laws = {name: law for name, law in randomness.laws.items() if self._is_listed(name, law)}
        self.simulated = randomness.laws.keys() - self._laws.keys()
        random = (name for name, each in statement.variables.items() if each.is_random)
        self.names = [name for name in random if name not in self.simulated and name not in disclosure.filtrations]
        self.variables: dict[str, Variable] = dict(disclosure.variables)
        self.hypotheses: list[Term] = []
        self._versions_of: dict[str, dict[Term, None]] = {}
        self._traits: dict[str, set[str]] = {name: set() for name in self.names}
        self._sources: dict[str, list[str]] = {}  # of a predictable name, or the martingale that it must not give away
        self._twin: dict[str, str] = {}  # the name whose law it has
        for structure in randomness.structures:
            self._note(structure.op, names_in(structure))
        self._given = (
            [] if disclosure.filtrations else [e for e in disclosure.generators if self._traits.get(e) == set()]
        )
        for name in self._given:
            self._traits[name].add("revealed" if statement.variables[name].is_plain_sequence else "apart")
        for traits in self._traits.values():
            if design.is_steady and "independent" in traits:
                traits.add("iid")
        self._timed = [name for name in self.names if self._is_timed(name)]
        self._faces = {coin: faces for coin in self._all_coins() if (faces := self._faces_of(coin)) > 1}
        self._coins = list(self._faces)
        self.count = math.prod(self._faces.values())
        self.hypotheses += [each for name in self._laws for each in self._room_for(name)]

    def _is_listed(self, name: str, law: Term) -> bool:
        distribution, is_number = DISTRIBUTIONS[law.op], self._statement.variables[name].type.is_number
        if isinstance(distribution, Equiprobable) and not is_number:
            raise Unfit
        has_index = any(isinstance(DISTRIBUTIONS[e.op], Equiprobable) for e in self._statement.randomness.laws.values())
        is_finite = isinstance(distribution, TwoPoint | Equiprobable)
        return is_finite and is_number and (has_index or has_fields(self._statement))

    def _is_timed(self, name: str) -> bool:
        """Whether it gets a coin for each round."""
        traits = self._traits[name]
        has_rounds = not traits.isdisjoint(("independent", "iid", "fair", "revealed"))
        return has_rounds and "predictable" not in traits and name not in self._laws

    def _all_coins(self) -> list[Coin]:
        design, variables = self._design, self._statement.variables
        coins = [(name, t) for name in self._timed for t in range(1, design.rounds + 1)]
        apart = (name for name in self.names if "apart" in self._traits[name] and name not in self._laws)
        coins += [(name, 0) for name in apart if name not in self._timed]
        has_loose = any(not each for each in self._traits.values())
        if has_loose:
            coins += [(name, t) for name in self.disclosure.filtrations[:1] for t in range(1, design.rounds + 1)]
        coins += [_SPARE] if has_loose and (design.has_spare or not coins) else []
        draws = range(1, max(1, design.rounds) + 1)
        return coins + [(name, k) for name in self._laws for k in (draws if variables[name].spans else [0])]

    def _faces_of(self, coin: Coin) -> int:
        if (law := self._laws.get(coin[0])) is None:
            return self._design.faces
        if isinstance(DISTRIBUTIONS[law.op], TwoPoint):
            return 2
        width = constant(law.parts[1] - law.parts[0])
        return self._design.faces if width is None else max(1, int(width) + 1)

    def _room_for(self, name: str) -> Iterator[Term]:
        """That the coins are enough for the draws, and have as many faces as the law has values."""
        law, length = self._laws[name], self._statement.variables[name].length
        if length is not None:
            yield length <= max(1, self._design.rounds)
        if isinstance(DISTRIBUTIONS[law.op], Equiprobable):
            last = law.parts[0] + (self._faces_of((name, 0)) - 1)
            yield from (law.parts[1] <= last, law.parts[1] >= last)

    def _note(self, op: str, all_names: list[str]) -> None:
        first, *others = all_names
        names = [name for name in all_names if name in self._traits]
        if op in ("independent", "iid"):
            for name in names:
                self._traits[name].add("apart" if others else op)
                if op == "iid":
                    self._twin[name] = names[0]
        elif op == "drawn" and names:
            self._traits[first].add(op)
        elif first in self._traits:
            given = [name for name in self.names if name in reachable(others, self._statement.definitions) - {first}]
            self._traits[first].add("predictable" if op == "predictable" else "fair")
            if op == "predictable":
                self._sources[first] = given
            for name in given:
                is_sequence = self._statement.variables[name].length is not None
                self._traits[name].add("revealed" if is_sequence else "apart")

    def tosses(self) -> Iterator[Toss]:
        falls = product(*map(range, self._faces.values()))
        return (dict(zip(self._coins, faces, strict=True)) for faces in falls)

    def _chances(self, coin: Coin) -> list[Term]:
        law, faces = self._laws.get(coin[0]), self._faces[coin]
        if law is not None and isinstance(distribution := DISTRIBUTIONS[law.op], TwoPoint):
            return [distribution.chance(*law.parts), ONE - distribution.chance(*law.parts)]
        if law is not None or self._design.is_fair:
            return [ONE / faces] * faces
        owner = self._twin.get(coin[0], coin[0])
        stem = f"@{owner}@{0 if 'iid' in self._traits.get(owner, ()) else coin[1]}"
        free = [Name(f"{stem}@{face}") for face in range(faces - 1)]
        if free[0].name not in self.variables:
            self.variables |= {each.name: Variable(each.name, Type.REAL) for each in free}
            self.hypotheses += [*(each > ZERO for each in free), total(*free) < ONE]
        return [*free, ONE - total(*free)]

    def probability(self, toss: Toss) -> Term:
        return reduce(Term.__mul__, [self._chances(coin)[face] for coin, face in toss.items()] or [ONE])

    def time_of(self, coin: Coin) -> Term | None:
        """At which the first filtration learns it."""
        name, k = coin
        if coin == _SPARE or not self.disclosure.filtrations:
            return None
        return folded(self.disclosure.time_of(name, Number(k) if k else None))

    def cell(self, field: Term, outcome: Term) -> Term:
        """A number that two outcomes share if the filtration does not tell them apart at this time."""
        parts, stride = [], self.count
        for coin, faces in self._faces.items():
            stride //= faces
            knows, face = self.disclosure.knows(field, coin, self.time_of(coin)), _face(outcome, stride, faces)
            parts.append(
                ZERO if knows == NEVER else face * stride if knows == ALWAYS else If(knows, face * stride, ZERO)
            )
        return total(*parts)

    def _seen(self, name: str, t: int, within: frozenset[str] = frozenset()) -> list[Coin]:
        """By term t of the name."""
        traits = self._traits[name]
        if "predictable" in traits:
            sources = [each for each in self._sources[name] if each not in within and (t > 1 or self._is_single(each))]
            seen = {c for each in sources for s in range(1, t + 1) for c in self._seen(each, s - 1, within | {name})}
            return [coin for coin in self._coins if coin in seen]
        if not traits:
            return [coin for coin in self._coins if coin[0] not in self._laws]
        own = [coin for coin in self._coins if coin[0] == name]
        if name in self._laws:
            return [coin for coin in own if coin[1] in (0, t)]
        if name in self._timed:
            return [coin for coin in own if coin[1] == t or (coin[1] < t and not traits & {"independent", "iid"})]
        # Names that are given need not be independent.
        earlier = self._given[: self._given.index(name)] if name in self._given and self._design.lead else []
        return [*(coin for coin in self._coins if coin[0] in earlier), *own]

    def _is_single(self, name: str) -> bool:
        return self._statement.variables[name].length is None

    def _variable(self, name: str, faces: Sequence[int]) -> Term:
        """An integer is the one term of a sequence. Alone it would count as a size, which the sampler cannot draw."""
        owner = self._twin.get(name, name)
        spelled = ("." if max(faces, default=0) > 9 else "").join(map(str, faces))
        variable = replace(self._statement.variables[name], name=f"{owner}@{spelled}", is_random=False)
        is_boxed = variable.type is Type.INT and not variable.spans
        self.variables.setdefault(
            variable.name, replace(variable, spans=(Integers(ONE, ONE),)) if is_boxed else variable
        )
        term = Name(variable.name)[ONE] if is_boxed else Name(variable.name)
        self._versions_of.setdefault(owner, {})[term] = None
        return term

    def _versions(self, seen: list[Coin], toss: Toss, index: Term, rules: Sequence[Rule]) -> Versions:
        """A coin that a rule hides counts as showing its first face."""
        hidden = [self.disclosure.is_hidden(rules, index, coin, self.time_of(coin)) for coin in seen]
        return [(toss[coin], NEVER if not toss[coin] else each) for coin, each in zip(seen, hidden, strict=True)]

    def _seeing(self, name: str, seen: list[Coin], toss: Toss, *indices: Term) -> Term:
        rules = self.disclosure.rules.get(name, []) if self._traits[name] <= {"apart"} else []
        versions = self._versions(seen, toss, indices[0] if indices else ZERO, rules)
        return _by_cases(
            versions, lambda faces: self._variable(name, faces)[indices] if indices else self._variable(name, faces)
        )

    def versions(self, name: str) -> list[Term]:
        """The variables that have been made for the name."""
        return list(self._versions_of.get(self._twin.get(name, name), ()))

    def by_outcome(self, values: Sequence[Term], outcome: Term, depth: int = 0) -> Term:
        """The value with this number. It branches only on the coins that make a difference."""
        if len(values) == 1:
            return values[0]
        faces = self._faces[self._coins[depth]]
        span = len(values) // faces
        *branches, term = (self.by_outcome(values[k * span : (k + 1) * span], outcome, depth + 1) for k in range(faces))
        for k, branch in reversed(list(enumerate(branches))):
            term = term if branch == term else If(_face(outcome, span, faces) <= k, branch, term)
        return term

    def value(self, name: str, index: Term, toss: Toss) -> Term:
        """The index counts only for a sequence."""
        if name in self._laws:
            return self._draw(name, index, toss)
        if name in self.disclosure.stoppings and self._is_single(name):
            return self._stopping_time(name, toss)
        if name in self._given and self._is_single(name) and self._design.lead and (others := self._not_given()):
            # It tells something of independent names together, and nothing of each.
            return self._variable(name, [sum(toss[coin] for coin in others) % self._design.faces])
        if self._is_single(name):
            return self._seeing(name, self._seen(name, 0), toss)
        cases = [self._term(name, t, index, toss) for t in range(1, self._design.rounds + 2)]
        return _by_number(cases, index)

    def _not_given(self) -> list[Coin]:
        return [coin for coin in self._coins if coin[0] not in self._given and coin != _SPARE]

    def _draw(self, name: str, index: Term, toss: Toss) -> Term:
        law = self._laws[name]
        distribution = DISTRIBUTIONS[law.op]
        faces = [face for coin, face in toss.items() if coin[0] == name] or [0]
        if isinstance(distribution, TwoPoint):
            values: list[Term] = [Number((1, distribution.other)[each]) for each in faces]
        else:
            values = [folded(law.parts[0] + each) for each in faces]
        return _by_number(values, index)

    def _stopping_time(self, name: str, toss: Toss) -> Term:
        """Each node of the tree has a variable, whose sign says whether to stop there."""
        field, first, last = self.disclosure.stoppings[name]

        def flag(step: int, faces: Sequence[int]) -> Term:
            own = Variable(f"@stop@{name}@{step}@{''.join(map(str, faces))}", Type.REAL)
            return self.variables.setdefault(own.name, own).term

        term = last
        for step in reversed(range(self._design.rounds + 1)):
            rules, time = [Rule(True, field, ALWAYS)], folded(first + step)
            versions = self._versions(self._seen(name, 0), toss, time, rules)
            term = If(_by_cases(versions, partial(flag, step)) > 0, Min(time, last), term)
        return term

    def _term(self, name: str, t: int, index: Term, toss: Toss) -> Term:
        traits, seen = self._traits[name], self._seen(name, t)
        if not self._statement.variables[name].is_plain_sequence:  # which has no structure of its own
            return self._seeing(name, seen, toss, index, *places_of(self._statement, name))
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
            return self._seeing(name, seen, toss, index)
        if not seen or ((name, t) not in seen and "iid" not in traits):
            return ZERO * self._variable(name, [0] * len(seen[:1]))[index]
        *chances, last = self._chances(seen[-1])
        if faces[-1] < len(chances):
            return self._variable(name, faces)[index]
        others = (chance * self._variable(name, [*faces[:-1], face])[index] for face, chance in enumerate(chances))
        return -total(*others) / last


def places_of(statement: Statement, name: str) -> list[Name]:
    """What stands for a random sequence's further indices."""
    return [Name(f"@place{k}", Type.INT) for k in range(1, len(statement.variables[name].spans))]


def _face(outcome: Term, stride: int, faces: int) -> Term:
    if isinstance(outcome, Number):
        return Number(outcome.value // stride % faces)
    return floor(outcome / stride) - floor(outcome / (stride * faces)) * faces


def _by_number(cases: Sequence[Term], number: Term) -> Term:
    """The case with this number, from 1, or the last."""
    term = cases[-1]
    for k, case in reversed(list(enumerate(cases[:-1], 1))):
        term = term if case == term else If(number <= k, case, term)
    return term


def _by_cases(versions: Versions, leaf: Callable[[Sequence[int]], Term], faces: tuple[int, ...] = ()) -> Term:
    if not versions:
        return leaf(faces)
    (face, is_hidden), *rest = versions
    if is_hidden in (ALWAYS, NEVER):
        return _by_cases(rest, leaf, (*faces, face if is_hidden == NEVER else 0))
    return If(is_hidden, _by_cases(rest, leaf, (*faces, 0)), _by_cases(rest, leaf, (*faces, face)))
