"""Which terms of the random names a term is a function of, and what is therefore independent of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ...core.inlining import STEP
from ...core.linear import from_linear_form, linear_form
from ...core.terms import ONE, ZERO, Apply, Bind, Item, Name, Number, Over, Term
from ...core.types import Type
from .recursion import lead, longest_paths
from .theory import Theory

Holds = Callable[[Term], bool]


class Read(NamedTuple):
    """A name's terms between two indices, of which either may be unknown."""

    name: str
    low: Term | None = None
    high: Term | None = None


_ANYTHING = Read("")


class Dependence:
    def __init__(self, theory: Theory) -> None:
        self._theory, self.structures = theory, theory.structures

    def _direct(self, term: Term, holds: Holds, bound: frozenset[str] = frozenset()) -> Iterator[Read]:
        if not self._theory.is_random(term):
            return
        match term:
            case Name(name):
                yield Read(name)
            case Item() if not all(map(self._theory.is_fixed, term.parts[1:])):
                yield _ANYTHING
            case Item(name, index):
                yield Read(name, index, index) if index.type.is_whole else Read(name)
            case Apply("E_given", (_, Apply("at_time", (Name(name), time)))) if time.type.is_whole:
                yield Read(name, time, time)
            case Apply("E_given") | Bind():
                yield _ANYTHING
            case Over(op, body, index, low, high):
                self._theory.admit(term)  # refuses random limits
                spans = [(low, high)]
                if op == "Prefix" and not (bound.isdisjoint(high.free) and holds(high >= ZERO)):
                    spans.append((high + 1, ZERO))
                for read, span in product(dict.fromkeys(self._direct(body, holds, bound | {index})), spans):
                    ends = _at_end(read.low, index, *span), _at_end(read.high, index, *span[::-1])
                    yield Read(read.name, *ends) if term.has_whole_limits else Read(read.name)
            case _:
                for part in term.parts:
                    yield from self._direct(part, holds, bound)

    @cached_property
    def _leads(self) -> dict[str, dict[str, float]]:
        """For each recurrence and learner, at most how far past its own index it reads each source."""
        theory, structures = self._theory, self.structures
        bodies: dict[str, list[tuple[Term, int]]] = {}  # each with the lowest index at which it applies
        for name, each in theory.recurrences.items():
            if name in theory.unfoldable and name not in structures.roots:
                bodies[name] = [(body, index) for index, body in each.bases.items()]
                bodies[name] += [] if each.rule is None else [(each.rule, min(each.bases) + 1)]
        for name, given in structures.predicted.items():
            bodies[name] = [(theory.term_of(each, STEP - 1), 1) for each in given]
        steps: dict[tuple[str, str], float] = {}
        for name, own in bodies.items():
            for body, first in own:
                for read in self._direct(body, lambda _: False):
                    ahead = math.inf if read.high is None else lead(read.high, first)
                    steps[name, read.name] = max(steps.get((name, read.name), -math.inf), ahead)
        names = {*bodies, *(used for _, used in steps)}
        paths = longest_paths(names, steps)
        leads = {}
        for name in bodies:
            reached = {each: paths[name, each] for each in names if paths[name, each] > -math.inf}
            is_circular = any(paths[each, each] >= 0 for each in reached)
            leads[name] = (
                {_ANYTHING.name: math.inf} if is_circular else {n: reached[n] for n in reached.keys() - bodies}
            )
        return leads

    def reads(self, term: Term, holds: Holds) -> list[Read]:
        found = []
        for read in dict.fromkeys(self._direct(term, holds)):
            for name, ahead in self._leads.get(read.name, {}).items():
                found.append(
                    Read(name, None, None if read.high is None or ahead == math.inf else read.high + int(ahead))
                )
            if read.name not in self._leads:
                found.append(read)
        # A recurrence that cannot be unfolded might be a function of anything.
        declared = {*self._theory.statement.variables, *self.structures.roots}
        return list(dict.fromkeys(each if each.name in declared else _ANYTHING for each in found))

    def is_apart(self, pivot: Read, read: Read, holds: Holds) -> bool:
        """Whether a whole name or one term is independent of the read, jointly with all others that pass."""
        structures, names = self.structures, {pivot.name, read.name}
        if _ANYTHING in (read, pivot) or any(self._theory.names[each].type is Type.FILTRATION for each in names):
            return False
        if len(names) == 2:
            return not names.isdisjoint(structures.laws) or names <= set(structures.blocks)
        if pivot.low is None or (pivot.name not in structures.laws and pivot.name not in structures.termwise):
            return False
        return _ends_before(read, pivot.low, holds) or (read.low is not None and holds(read.low > pivot.low))

    def comes_before(self, draw: Read, read: Read, holds: Holds) -> bool:
        """Whether the finite law of the read is chosen before that of an exponential draw, which is apart from it."""
        if read.name == draw.name:
            return draw.low is not None and _ends_before(read, draw.low, holds)
        law = self.structures.laws.get(read.name)
        return (law is None or law.op != "Exponential") and self.is_apart(draw, read, holds)

    def is_known_before(self, pivot: Item, read: Read, holds: Holds) -> bool:
        """Whether a martingale difference has mean zero given the read, jointly with all others that pass."""
        if read.name == pivot.name:
            return _ends_before(read, pivot.index, holds)
        if read.name in self.structures.fair[pivot.name]:
            return not self._theory.is_sequence(read.name) or (
                read.high is not None and holds(read.high <= pivot.index)
            )
        return self.is_apart(Read(pivot.name), read, holds)


def _ends_before(read: Read, index: Term, holds: Holds) -> bool:
    """A declared random name has no terms below 1."""
    return read.high is not None and (holds(read.high < index) or holds(read.high < ONE))


def _at_end(term: Term | None, index: str, rising: Term, falling: Term) -> Term | None:
    """An index that is linear in a binder's, at the limit that makes it least or greatest."""
    if term is None or index not in term.free:
        return term
    form = linear_form(term)
    slope = form.pop(Name(index, Type.INT), 0)
    if any(index in each.free for each in form) or index in rising.free | falling.free:
        return None
    return from_linear_form(form) + Number(slope) * (rising if slope > 0 else falling)
