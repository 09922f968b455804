"""Signs and sizes that a recurrence keeps, guessed from the hypotheses and proved by induction."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.definitions import reachable
from ..core.inlining import STEP
from ..core.operations import size_bound
from ..core.terms import ONE, ZERO, Apply, Name, Number, Over, Term
from ..core.traverse import conjuncts, subterms
from ..core.types import Type
from .induction import by_induction, horizons
from .session import Session
from .tactics import Tactics

_INDEX = Name("#t", Type.INT)


def learn_signs(session: Session, name: str) -> None:
    term = session.theory.names[name][_INDEX]
    if not term.type.is_array:
        _learn(session, name, "signs", [[term > ZERO, term >= ZERO, term <= ZERO]])


def learn_sizes(session: Session) -> None:
    for name in session.theory.recurrences:
        if name in session.theory.unfoldable:
            term = session.theory.names[name][_INDEX]
            is_vector = term.type.is_array
            size, limits = Apply("norm" if is_vector else "Abs", term), list(dict.fromkeys(_limits(session, name)))
            floors = [] if is_vector else [[term >= each for each in limits]]
            _learn(
                session,
                name,
                "sizes",
                [[size <= each for each in limits] + ([] if is_vector else [term <= each for each in limits]), *floors],
            )


def _limits(session: Session, name: str) -> Iterator[Term]:
    theory = session.theory
    for universal in (each for each in theory.hypotheses if isinstance(each, Over)):
        for side in (side for each in conjuncts(universal.body) for side in each.parts):
            if side.free and universal.index not in side.free and side.type in (Type.REAL, Type.INT):
                yield from (side, side**2)
    for base in theory.recurrences[name].bases.values():
        yield Apply("norm", base) if base.type.is_array else base
    for each in subterms(*theory.recurrences[name].bodies):
        if each.type.is_array and (bound := size_bound(each)) is not None and STEP.name not in bound.free:
            yield bound
    yield ONE


def _learn(session: Session, name: str, what: str, alternatives: list[list[Term]]) -> None:
    """The first of each list that holds, over the longest range in which it does."""
    if (key := (what, name)) in session.memo:
        return
    session.memo[key] = True
    theory, prover = session.theory, Tactics(session)
    lengths = [theory.lengths[each] for each in sorted(reachable([name], theory.recurrences)) if each in theory.lengths]
    horizon = (lengths or horizons(prover, theory.goal) or [ZERO])[0]
    first = min(theory.recurrences[name].bases)
    ranges = [(Number(first + late), horizon + ahead) for late in (0, 1) for ahead in (1, 0)]
    try:
        for candidates in alternatives if horizon.type is Type.INT else ():
            goals = (Over("ForAll", _INDEX.name, each, *span) for each in candidates for span in ranges)
            proofs = (
                by_induction(prover, session.root, each, 0)
                for each in goals
                if not session.is_false(session.root, each)
            )
            if proved := next(filter(None, proofs), None):
                session.learn(proved)
    except BaseException:
        del session.memo[key]
        raise
