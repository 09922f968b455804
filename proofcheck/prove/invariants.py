"""Signs and sizes that a recurrence keeps, guessed from the hypotheses and proved by induction."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.definitions import reachable
from ..core.signatures import Kind
from ..core.terms import ONE, ZERO, Apply, Name, Number, Over, Term
from ..core.traverse import conjuncts, subterms
from .induction import by_induction, horizons
from .session import Session
from .tactics import Prover

_INDEX = Name("#t")


def learn_signs(session: Session, name: str) -> None:
    term = Name(name)[_INDEX]
    if session.theory.kind(term) != Kind.VECTOR:
        _learn(session, name, "signs", [[term > ZERO, term >= ZERO, term <= ZERO]])


def learn_sizes(session: Session) -> None:
    for name in session.theory.recurrences:
        if name in session.theory.unfoldable:
            term = Name(name)[_INDEX]
            is_vector = session.theory.kind(term) == Kind.VECTOR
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
            if side.free and universal.index not in side.free and theory.kind(side) in (Kind.REAL, Kind.INT):
                yield from (side, side**2)
    for base in theory.recurrences[name].bases.values():
        yield Apply("norm", base) if theory.kind(base) == Kind.VECTOR else base
    clips = subterms(*theory.recurrences[name].bodies)
    yield from (each.parts[1] for each in clips if getattr(each, "op", "") == "clip" and "#" not in each.parts[1].free)
    yield ONE


def _learn(session: Session, name: str, what: str, alternatives: list[list[Term]]) -> None:
    """The first of each list that holds, over the longest range in which it does."""
    if (key := (what, name)) in session.memo:
        return
    session.memo[key] = True
    theory, prover = session.theory, Prover(session)
    lengths = [theory.lengths[each] for each in sorted(reachable([name], theory.recurrences)) if each in theory.lengths]
    horizon = (lengths or horizons(prover, theory.goal) or [ZERO])[0]
    first = min(theory.recurrences[name].bases)
    ranges = [(Number(first + late), horizon + ahead) for late in (0, 1) for ahead in (1, 0)]
    try:
        for candidates in alternatives if theory.kind(horizon) == Kind.INT else ():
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
