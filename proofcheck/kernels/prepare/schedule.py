"""The order in which tables are filled. Those that use each other form a group and advance together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...core.definitions import Definition, reachable
from ...core.inlining import STEP
from ...core.linear import constant, offset
from ...core.terms import Item, Over, Term


@dataclass(frozen=True)
class Group:
    """At its step n, from `start` on, the group fills entry n + lead of each table, in the order listed."""

    number: int
    leads: Mapping[str, int]
    start: int

    @property
    def procedure(self) -> str:
        return f"extend{self.number}"


def schedule(tables: Mapping[str, Definition]) -> list[Group]:
    """Each group comes after those it uses."""
    uses = {name: reachable([name], tables) & tables.keys() for name in tables}
    groups: list[Group] = []
    for name in sorted(tables, key=lambda each: len(uses[each])):
        if not any(name in group.leads for group in groups):
            members = {other: tables[other] for other in tables if other in uses[name] and name in uses[other]}
            leads = _leads(members)
            groups.append(Group(len(groups), leads, min(min(tables[each].bases) - leads[each] for each in leads)))
    return groups


def _leads(members: Mapping[str, Definition]) -> dict[str, int]:
    """Longest paths: a table runs ahead of its users by the offset they ask for, and by a little more to come first.

    No order suits a recurrence that runs backwards; it then reads entries that are not there yet, which are NaN.
    """
    tick = len(members) + 1
    needs = [(user, used, ahead) for user in members for used, ahead in _needs(members[user]) if used in members]
    lead = dict.fromkeys(members, 0)
    for _ in members:
        for user, used, ahead in needs:
            if user != used:
                lead[used] = max(lead[used], lead[user] + ahead * tick + 1)
    return {name: lead[name] // tick for name in sorted(members, key=lambda each: -(lead[each] % tick))}


def _needs(table: Definition) -> Iterator[tuple[str, int]]:
    assert table.rule is not None
    yield from _references(table.rule, {STEP.name: 0}, None)
    for index, value in table.bases.items():
        yield from _references(value, {}, index)


def _references(term: Term, ahead: Mapping[str, int], at: int | None) -> Iterator[tuple[str, int]]:
    """Each sequence used, and how far past the entry being filled. `ahead` says that of the indices in scope."""

    def reach(index: Term) -> int | None:
        if at is not None and (literal := constant(index)) is not None:
            return int(literal) - at
        return next((ahead[name] + k for name in ahead if (k := offset(index, name)) is not None), None)

    if isinstance(term, Item) and (distance := reach(term.index)) is not None:
        yield term.name, distance
    if isinstance(term, Over) and (distance := reach(term.high)) is not None:
        ahead = {**ahead, term.index: distance}
    for part in term.parts:
        yield from _references(part, ahead, at)
