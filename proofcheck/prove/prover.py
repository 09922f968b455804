"""The prover's entry: one statement, with what may help, and rising efforts until the work is spent."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import suppress

from ..claims.hints import Folded
from ..core.signatures import Kind
from ..core.terms import Name, Number
from ..core.traverse import subterms
from ..meter import MILLISECOND, SECOND, Meter
from .account import account, what_is_left
from .chaining import Chaining
from .facts import atom_facts
from .functions import learn_constants
from .invariants import learn_sizes
from .logic.context import Theorem
from .logic.sequents import Proof
from .logic.theory import IllFormed
from .request import Answer, Request
from .session import Effort, Session
from .tactics import Prover

_EFFORTS = (
    Effort(1, 25_000, 700 * MILLISECOND),
    Effort(2, 100_000, 2000 * MILLISECOND),
    Effort(3, 600_000, 4 * SECOND),
    Effort(3, 5_000_000, 15 * SECOND),
    Effort(4, 50_000_000, 60 * SECOND),
)
_ACCOUNTING = 250 * MILLISECOND
_MOST_EXHAUSTED = 5000


_latest: dict[bool, _Search] = {}  # by whether it is for vacuity


def prove(request: Request) -> Answer:
    if not (request.resumes and request.vacuity in _latest and _latest[request.vacuity].statement == request.statement):
        folded = frozenset().union(*(each.names for each in request.hints if isinstance(each, Folded)))
        try:
            session = Session(
                request.statement, request.points, Meter(), atom_facts, vacuity=request.vacuity, folded=folded
            )
        except IllFormed:
            return Answer(warnings=("the prover cannot work with an index or limit that depends on a random name",))
        _latest[request.vacuity] = _Search(request, session)
    search = _latest[request.vacuity]
    meter = search.session.meter
    meter.deadline = time.monotonic() + request.seconds
    found: Theorem | Proof | None = None
    with suppress(IllFormed, RecursionError), meter.allowing(request.work):
        found = next(filter(None, search.attempts()), None)
    out_of_time, meter.deadline = time.monotonic() >= meter.deadline, max(meter.deadline, time.monotonic() + 0.3)
    session, warnings = (
        search.session,
        tuple(f"the hint {each} could not be established here" for each in search.chaining.unused_hints),
    )
    if isinstance(found, Theorem):
        lines, hypotheses = account(session, found, _ACCOUNTING)
        return Answer(session.attempt.finished(found), tuple(lines), tuple(hypotheses))
    if found:
        return Answer(
            found, ("every case, in exact or ball arithmetic",), tuple(map(str, request.statement.hypotheses))
        )
    left = ""
    with suppress(IllFormed, RecursionError), meter.allowing(_ACCOUNTING):
        left = "" if request.vacuity else what_is_left(session)
    return Answer(left=left, warnings=warnings, out_of_time=out_of_time)


class _Search:
    def __init__(self, request: Request, session: Session) -> None:
        self._request, self.session, self._prover = request, session, Prover(session)
        self.statement, self.chaining = request.statement, Chaining(self._prover, request)

    def attempts(self) -> Iterator[Theorem | Proof | None]:
        session, root, goal = self.session, self.session.root, self.session.attempt.goal
        session.facts(root)
        learn_constants(session)
        for effort in _EFFORTS:
            session.effort = effort
            self.chaining.take_hints()
            with suppress(IllFormed), session.meter.allowing(2 * effort.work):
                chained = self.chaining.prove(root, goal)
                if chained:
                    break
            yield self._prover.prove(root, goal, effort.depth)
            if effort == _EFFORTS[0]:
                yield self._exhausted()
            with session.meter.allowing(effort.work):
                learn_sizes(session)
        else:
            return
        yield chained

    def _exhausted(self) -> Proof | None:
        session, root, statement = self.session, self.session.root, self._request.statement
        names = sorted(session.root.names.union(session.theory.goal.free) & statement.variables.keys())
        if (
            self._request.vacuity
            or not statement.is_plain
            or any(statement.variables[n].kind != Kind.INT or n in session.theory.lengths for n in names)
        ):
            return None
        numbers = {math.floor(each.value) for each in subterms(*root.conditions) if isinstance(each, Number)}
        probes = sorted({sign * each + shift for each in {0, *numbers} for sign in (1, -1) for shift in (0, 1)})
        ranges, bounds = {}, []
        for name in map(Name, names):
            low = next((each for each in reversed(probes) if root.holds(name >= each)), None)
            high = next((each for each in probes if root.holds(name < each)), None)
            if (
                low is None
                or high is None
                or not (bound := session.side_condition(root, (name >= low) & (name < high)))
            ):
                return None
            ranges[name.name] = range(low, high)
            bounds.append(bound)
        with suppress(IllFormed):
            if math.prod(max(0, each.stop - each.start) for each in ranges.values()) <= _MOST_EXHAUSTED:
                return session.attempt.exhausted(ranges, bounds, steps=1_000_000)
        return None
