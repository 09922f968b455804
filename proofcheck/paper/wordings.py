"""Whether a hypothesis of a cited result is among those that hold where it is cited, by how the two are put."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .facts import Fact, Kind
from .notation.atoms import spelled
from .notation.chains import Chain
from .notation.usage import INDEX_LETTERS
from .source.passages import Role


class _Wording(NamedTuple):
    predicate: tuple[str, ...]  # all but the subjects
    subjects: frozenset[str]  # the a and b of a, b > 0
    guards: frozenset[tuple[str, ...]]
    general: frozenset[str]  # the letters for all values of which it is surely stated
    chosen: frozenset[str]  # the indices that stand for one value


def is_said_by(fact: Fact, others: Iterable[Fact]) -> bool:
    """Whether one of them says the same of no fewer things, and under no more conditions."""
    own = _wording(fact)
    return any(
        each.subjects >= own.subjects
        and each.guards <= own.guards
        and each.general >= own.general
        and each.chosen <= own.chosen
        for each in map(_wording, others)
        if each.predicate == own.predicate
    )


@lru_cache(maxsize=4096)
def _wording(fact: Fact) -> _Wording:
    clause, chain, found = fact.clause, fact.clause.chain, fact.clause.property
    indices = fact.letters & INDEX_LETTERS
    chosen = frozenset() if fact.kind == Kind.DEFINITION else indices & fact.chosen - clause.general
    is_standing = found or fact.kind == Kind.DEFINITION or fact.passage.role in (Role.ASSUMPTION, Role.ALGORITHM)
    general = (fact.letters & clause.general) | (indices - chosen if is_standing else frozenset())
    guards = frozenset(map(_spelled, clause.guards))
    if found:
        extent = map(spelled, (found.sample, found.mean, *found.limits))
        return _Wording((fact.printed, *extent), frozenset(), guards, general, chosen)
    if not chain.signs:
        return _Wording(_spelled(chain), frozenset(), guards, general, chosen)
    first, *rest = chain.sides_of(fact.links)
    subjects = map(spelled, [first, *(() if fact.links.start else chain.subjects)])
    predicate = (*chain.ops[fact.links.start : fact.links.stop], *map(spelled, (*rest, *chain.tails)), chain.problem)
    return _Wording(predicate, frozenset(subjects), guards, general, chosen)


def _spelled(chain: Chain) -> tuple[str, ...]:
    return (*chain.ops, *map(spelled, chain.rows), chain.words)
