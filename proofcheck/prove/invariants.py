"""Signs and sizes that a recurrence keeps, guessed from the hypotheses and proved by induction."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.definitions import reachable
from ..core.inlining import STEP
from ..core.operations import size_bound
from ..core.ops.sets import distance
from ..core.ops.spectra import eig_min
from ..core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term, term_of
from ..core.traverse import conjuncts, subterms
from ..core.types import Integers, Type
from .induction import by_induction, horizons
from .logic import rules
from .logic.context import Context, Theorem
from .logic.rotation import has_no_basis
from .logic.theory import Theory
from .session import Session
from .tactics import Tactics

_INDEX, _COORDINATE = Name("#t", Type.INT), Name("#c", Type.INT)


def _generic(session: Session, name: str) -> tuple[Term, list[Over]]:
    """Its term at _INDEX, with ForAlls for its further indices. For a vector with a size, that is one coordinate."""
    theory = session.theory
    kind, sequence = theory.names[name].type.of_terms, theory.recurrences[name]
    places = [Name(f"#p{k}", Type.INT) for k in range(len(sequence.axes))]
    term: Term = term_of(theory.names[name], _INDEX, places)
    ranges = [span for k in range(len(places)) for span in _spans_of(theory, name, k)[:1]]
    if kind == Type.VECTOR and theory.has_sizes and not has_no_basis(session.root, theory.goal):
        places, ranges = [*places, _COORDINATE], [*ranges, Integers(ONE, theory.shape(term)[0])]
        term = term[_COORDINATE]
    return term, [Over("ForAll", each.name, ONE > ZERO, *span) for each, span in zip(places, ranges, strict=False)]


def _spans_of(theory: Theory, name: str, axis: int) -> list[Integers]:
    """The ranges of the binders whose index stands at that place of the sequence, or of one that its rule uses."""
    own = theory.recurrences[name].axis_names[axis]
    items = [each for each in subterms(*theory.recurrences[name].bodies) if isinstance(each, Item)]
    declared = [
        theory.spans[e.name][k]
        for e in items
        if e.name in theory.spans
        for k, i in enumerate(e.parts[1:])
        if i.free == {own}
    ]
    binders = (
        each
        for each in subterms(theory.goal)
        if isinstance(each, Over) and each.low.free | each.high.free <= theory.goal.free
    )
    return declared + [
        Integers(over.low, over.high)
        for over in binders
        if any(isinstance(e, Item) and e.name == name and e.places[axis] == over.variable for e in subterms(over.body))
    ]


def learn_signs(session: Session, name: str) -> None:
    term, ranges = _generic(session, name)
    if term.type == Type.MATRIX and name in session.theory.symmetric:
        least = [eig_min(each) for each in session.theory.recurrences[name].bases.values() if each.type.is_array]
        _learn(
            session,
            name,
            "signs",
            [[*(eig_min(term) >= each for each in least), eig_min(term) > ZERO, eig_min(term) >= ZERO]],
            ranges,
        )
    elif not term.type.is_array:
        _learn(session, name, "signs", [[term > ZERO, term >= ZERO, term <= ZERO]], ranges)


def learn_sizes(session: Session) -> None:
    for name in session.theory.recurrences:
        term, ranges = _generic(session, name)
        if name in session.theory.unfoldable and term.type != Type.MATRIX:
            is_vector = term.type.is_array
            size, limits = Apply("norm" if is_vector else "Abs", term), list(dict.fromkeys(_limits(session, name)))
            floors = [] if is_vector else [[term >= each for each in limits]]
            ceilings = [size <= each for each in limits] + ([] if is_vector else [term <= each for each in limits])
            sets = dict.fromkeys(
                each.parts[0] for each in subterms(*session.theory.hypotheses) if each.op == "distance"
            )
            within = [[distance(each, term) <= ZERO] for each in sets if is_vector and isinstance(each, Name)]
            _learn(session, name, "sizes", [*within, ceilings, *floors], ranges)


def _limits(session: Session, name: str) -> Iterator[Term]:
    theory = session.theory
    for universal in (each for each in theory.hypotheses if isinstance(each, Over)):
        for side in (side for each in conjuncts(universal.body) for side in each.parts):
            if side.free and universal.index not in side.free and side.type in (Type.REAL, Type.INT):
                yield from (side, side**2)
    for base in theory.recurrences[name].bases.values():
        if not theory.recurrences[name].axes or base.free <= theory.goal.free:
            yield Apply("norm", base) if base.type.is_array else base
    for each in subterms(*theory.recurrences[name].bodies):
        if each.type.is_array and (bound := size_bound(each)) is not None and STEP.name not in bound.free:
            yield bound
    yield ONE


def _at_each_place(prover: Tactics, context: Context, goal: Over, outer: list[Over]) -> Theorem | None:
    session = prover.session
    if not outer:
        return None if session.is_false(context, goal) else by_induction(prover, context, goal, 0)
    first, *others = outer
    inner = session.assuming(context, first.low <= first.variable, first.variable <= first.high, fresh=first.variable)
    if (proved := _at_each_place(prover, inner, goal, others)) is None:
        return None
    whole = first.with_parts(proved.statement, first.low, first.high)
    return rules.generalised(context, whole, first.variable, rules.discharged(proved, inner))


def _learn(session: Session, name: str, what: str, alternatives: list[list[Term]], outer: list[Over]) -> None:
    """The first of each list that holds, over the longest range in which it does."""
    if (key := (what, name)) in session.memo:
        return
    session.memo[key] = True
    theory, prover = session.theory, Tactics(session)
    lengths = [
        theory.spans[each][0].high for each in sorted(reachable([name], theory.recurrences)) if each in theory.spans
    ]
    horizon = (lengths or horizons(prover, theory.goal) or [ZERO])[0]
    first = min(theory.recurrences[name].bases)
    ranges = [(Number(first + late), horizon + ahead) for late in (0, 1) for ahead in (1, 0)]
    try:
        for candidates in alternatives if horizon.type is Type.INT else ():
            goals = (Over("ForAll", _INDEX.name, each, *span) for each in candidates for span in ranges)
            proofs = (_at_each_place(prover, session.root, each, outer) for each in goals)
            if proved := next(filter(None, proofs), None):
                session.learn(proved)
    except BaseException:
        del session.memo[key]
        raise
