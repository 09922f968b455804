"""The prover's entry: one statement, with what may help, and rising efforts until the work is spent."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..claims.hints import Folded
from ..core.orders import Order, orders_in
from ..core.terms import Name, Number, Term
from ..core.traverse import conjuncts, subterms
from ..core.types import Type
from ..errors import IllFormed
from ..meter import MILLISECOND, SECOND, Meter
from .account import account
from .chaining import Chaining
from .conditioning import about_law, is_known
from .coordinate_facts import learn_coordinates
from .facts import as_written, atom_facts
from .foldings import foldings
from .functions import has_property, learn_constants
from .instances import without_exceptions
from .invariants import learn_signs, learn_sizes
from .logic.context import Context, Theorem
from .logic.sequents import Proof
from .minimisers import learn_minimisers
from .orders import Constants, Explicit
from .remainder import what_is_left
from .request import Answer, Request
from .session import Effort, FactSources, Session
from .tactics import Tactics

_EFFORTS = (
    Effort(1, 25_000, 700 * MILLISECOND),
    Effort(2, 100_000, 2000 * MILLISECOND),
    Effort(3, 600_000, 4 * SECOND),
    Effort(3, 5_000_000, 15 * SECOND),
    Effort(4, 50_000_000, 60 * SECOND),
)
_ACCOUNTING = 250 * MILLISECOND
_BEYOND_THE_RULES = (
    "the prover cannot work with a limit that depends on a random name, a size that may be 0, "
    "or σ-fields that are not in one chain"
)
_MOST_EXHAUSTED = 5000


def _opaque(session: Session, context: Context, condition: Term) -> Theorem | None:
    return (is_known if condition.op == "known" else has_property)(session, context, condition)


SOURCES = FactSources(atom_facts, as_written, learn_signs, about_law, _opaque)


_latest: dict[tuple[bool, int], _ProofSearch] = {}  # by whether it is for vacuity, and by its folding's number


def prove(request: Request) -> Answer:
    """As the hints have it, and then with sequences left folded."""
    deadline, chosen = time.monotonic() + request.seconds, (e.names for e in request.hints if isinstance(e, Folded))
    answer = _attempt(request, frozenset().union(*chosen), 0)
    for number, folded in enumerate(() if answer.proof or answer.out_of_time else foldings(request), 1):
        work = max(request.work / 2, min(request.work, _EFFORTS[0].work))
        other = _attempt(replace(request, work=work, seconds=deadline - time.monotonic()), folded, number)
        if other.proof:
            return other
        warnings = tuple(each for each in answer.warnings if each in other.warnings)
        answer = replace(answer, warnings=warnings, out_of_time=other.out_of_time)
    return answer


def _attempt(request: Request, folded: frozenset[str], number: int) -> Answer:
    key = request.vacuity, number
    if not (request.resumes and key in _latest and _latest[key].statement == request.statement):
        try:
            session = Session(
                request.statement, request.points, Meter(), SOURCES, vacuity=request.vacuity, folded=folded
            )
        except IllFormed:
            return Answer(warnings=(_BEYOND_THE_RULES,))
        if key in _latest:
            _latest[key].session.solver.close()
        _latest[key] = _ProofSearch(request, session)
    search = _latest[key]
    meter = search.session.meter
    meter.deadline = time.monotonic() + request.seconds
    found: Theorem | Proof | Explicit | None = None
    with suppress(IllFormed, RecursionError), meter.allowing(request.work):
        found = next(filter(None, search.attempts()), None)
    out_of_time, meter.deadline = time.monotonic() >= meter.deadline, max(meter.deadline, time.monotonic() + 0.3)
    session, warnings = (
        search.session,
        tuple(f"the hint {each} could not be established here" for each in search.chaining.unused_hints),
    )
    if isinstance(found, Explicit):
        lines, hypotheses = account(session, found.theorem, _ACCOUNTING)
        stated = {str(part) for each in request.statement.hypotheses for part in conjuncts(each)}
        lines.insert(0, found.described(Order(request.statement)))
        return Answer(session.attempt.finished_with(*found), tuple(lines), tuple(e for e in hypotheses if e in stated))
    if isinstance(found, Theorem):
        lines, hypotheses = account(session, found, _ACCOUNTING)
        return Answer(session.attempt.finished(found), tuple(lines), tuple(hypotheses))
    if found:
        return Answer(
            found, ("every case, in exact or ball arithmetic",), tuple(map(str, request.statement.hypotheses))
        )
    left = ""
    with suppress(IllFormed, RecursionError), meter.allowing(_ACCOUNTING):
        left = "" if request.vacuity or orders_in(request.statement.goal) else what_is_left(session)
    return Answer(left=left, warnings=warnings, out_of_time=out_of_time, work=meter.spent)


class _ProofSearch:
    def __init__(self, request: Request, session: Session) -> None:
        self._request, self.session, self._prover = request, session, Tactics(session)
        self.statement, self.chaining = request.statement, Chaining(self._prover, request)

    def attempts(self) -> Iterator[Theorem | Proof | Explicit | None]:
        session, root, goal = self.session, self.session.root, self.session.attempt.goal
        session.facts(root)
        learn_minimisers(self._prover)
        learn_constants(session, root)
        learn_coordinates(session, root)
        for effort in _EFFORTS:
            session.effort = effort
            self.chaining.take_hints()
            if orders_in(self.statement.goal) and not self._request.vacuity:
                yield from Constants(self._prover, Order(self.statement), self.chaining).attempts()
                continue
            with suppress(IllFormed), session.meter.allowing(2 * effort.work):
                chained = self.chaining.prove(root, goal)
                if chained:
                    break
            found = None
            with suppress(IllFormed), session.meter.allowing(effort.work):
                plain = without_exceptions(session, root)
                found = self._prover.given(root, goal, plain, effort.depth) if plain else None
            yield found
            yield self._prover.prove(root, goal, effort.depth)
            if effort == _EFFORTS[0]:
                yield self._exhausted()
            with session.meter.allowing(effort.work):
                learn_sizes(session)
        else:
            return
        yield chained

    def _exhausted(self) -> Proof | None:
        session, statement = self.session, self._request.statement
        names = sorted(session.root.names.union(session.theory.goal.free) & statement.variables.keys())
        integers = [statement.variables[name].term for name in names]
        if self._request.vacuity or not statement.is_plain or any(each.type is not Type.INT for each in integers):
            return None
        ranges, bounds = {}, []
        for name in integers:
            if (span := self._range_of(name)) is None:
                return None
            if not (bound := session.side_condition(session.root, (name >= span.start) & (name < span.stop))):
                return None
            ranges[name.name] = span
            bounds.append(bound)
        with suppress(IllFormed):
            if math.prod(max(0, each.stop - each.start) for each in ranges.values()) <= _MOST_EXHAUSTED:
                return session.attempt.exhausted(ranges, bounds, steps=1_000_000)
        return None

    def _range_of(self, name: Name) -> range | None:
        root = self.session.root
        numbers = {math.floor(each.value) for each in subterms(*root.conditions) if isinstance(each, Number)}
        probes = sorted({sign * each + shift for each in {0, *numbers} for sign in (1, -1) for shift in (0, 1)})
        low = next((each for each in reversed(probes) if root.holds(name >= each)), None)
        high = next((each for each in probes if root.holds(name < each)), None)
        return None if low is None or high is None else range(low, high)
