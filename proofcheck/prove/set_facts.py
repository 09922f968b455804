"""Which points are in a convex set, and what its projection and its diameter give at them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from ..core.ops.sets import distance
from ..core.terms import ZERO, Item, Name, Term
from ..core.traverse import subterms
from ..core.types import Type
from .combinations import averages, share_of
from .goals import inside, smaller_first
from .instances import law_parts
from .logic.context import Context, Theorem
from .session import Session

_MOST_MEMBERS = 5


def _vectors(terms: Sequence[Term]) -> list[Term]:
    parts = (each for term in terms for each in inside(term) if each.type == Type.VECTOR)
    return list(dict.fromkeys(each for each in parts if isinstance(each, Name | Item) or each.op in ("proj", "pick")))


def members(session: Session, context: Context, points: Term, near: Sequence[Term]) -> list[Term]:
    """Those among the vectors in the terms, and then those that the facts name."""
    named = (each for fact in session.facts(context) for each in inside(fact.statement) if each.op == "distance")
    candidates = dict.fromkeys([*_vectors(near), *(each.parts[1] for each in named if each.parts[0] == points)])
    sized = (each for each in candidates if _fits(session, points, each))
    return [each for each in sized if context.holds(distance(points, each) <= ZERO)][:_MOST_MEMBERS]


def _fits(session: Session, points: Term, vector: Term) -> bool:
    theory = session.theory
    return not theory.has_sizes or not vector.type.is_array or theory.shape(points) == theory.shape(vector)


def membership(session: Session, context: Context, atom: Term) -> Iterator[Theorem]:
    """For a distance from a set, if the point is a convex combination of members."""
    points, point = atom.parts
    if point in (vectors := _vectors([point])):
        return
    for a, g, lo, hi in averages(context, point):
        yield from law_parts(session, context, "average-of-members", K=points, a=a, g=g, lo=lo, hi=hi)
    for u, v in permutations(vectors[:_MOST_MEMBERS], 2):
        if (r := share_of(context, point, u, v)) is not None:
            yield from law_parts(session, context, "convex-set", K=points, u=u, v=v, r=r)


def set_facts(session: Session, context: Context, atom: Term, partners: list[Term]) -> Iterator[Theorem]:
    near = [atom, *partners]
    projections = [each for each in _vectors(near) if each.op == "proj"]
    for points, u in (each.parts for each in _vectors([atom]) if each.op == "proj"):
        yield from law_parts(session, context, "projection-of-a-member", K=points, u=u)
        for v in members(session, context, points, near):
            for name in (
                ("projection-is-nearer", "projection-angle", "projection-distance") if v.parts[1:] != (u,) else ()
            ):
                yield from law_parts(session, context, name, K=points, u=u, v=v)
        for own, v in (each.parts for each in projections):
            if own == points and v != u:
                yield from law_parts(session, context, "projection-does-not-expand", K=points, u=u, v=v)
    for points, r in _diameters(session, context, near) if atom.op in ("inner", "norm") else ():
        for u, v in combinations(members(session, context, points, near), 2):
            if {u, v} <= set(inside(atom)):
                yield from law_parts(session, context, "diameter", K=points, u=u, v=v, r=r)


def _diameters(session: Session, context: Context, near: list[Term]) -> list[tuple[Term, Term]]:
    """Sets, each with a bound on its diameter."""
    found = [(each.parts[0], each) for each in subterms(*near) if each.op == "diameter"]
    for fact in (each.statement for each in session.facts(context)):
        if fact.op in ("<", "<=", ">=", ">", "=="):
            for small, large in [smaller_first(fact), *([fact.parts] if fact.op == "==" else [])]:
                if small.op == "diameter":
                    found = [(small.parts[0], large), *(each for each in found if each[0] != small.parts[0])]
    return found
