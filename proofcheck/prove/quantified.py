"""Hypotheses on every value of a type, at the points that occur, and goals of that form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

from ..core.terms import Bind, Item, Name, Term
from ..core.traverse import substitute, subterms
from ..errors import IllFormed
from .functions import Functions, use_in, uses
from .goals import inside
from .instances import at_each_index, facts_about, unguarded
from .logic.context import Context, Theorem
from .logic.quantifiers import at_value, for_every
from .session import Prover, Session
from .set_facts import members

_MOST_VALUES = 5
_MOST_INSTANCES = 20


def by_generic_value(prover: Prover, context: Context, goal: Bind, depth: int) -> Theorem | None:
    name = context.unused(f"${goal.variable.type}", goal, type=goal.variable.type)
    proved = prover.prove(context, substitute(goal.body, {goal.bound: name}), depth)
    return proved and for_every(context, goal, name, proved)


def quantified_facts(session: Session, context: Context, atom: Term, partners: list[Term]) -> Iterator[Theorem]:
    """The instances that speak of the atom."""
    equations = [each.statement for each in session.rewrites if each.context in context.lineage()]
    near, number = [atom, *partners, *equations], context.algebra.normal(atom).lone_atom
    for fact in list(facts_about(session, context, atom, lambda each: each if each.op == "Every" else None)):
        for each in islice(_instances(session, context, fact, near), _MOST_INSTANCES):
            if number in session.atoms_of(context, each.statement):
                yield each
        yield from _by_taylor(session, context, fact, atom, near)


def _by_taylor(session: Session, context: Context, fact: Theorem, atom: Term, near: list[Term]) -> Iterator[Theorem]:
    """A bound on the Hessian everywhere holds at the point of Taylor's remainder."""
    bounded = {each.parts[0] for each in subterms(fact.statement) if each.op == "hessian"}
    for function, v in (each for each in uses(atom) if each[0] in bounded):
        others = dict.fromkeys(u for term in near for own, u in uses(term) if own == function and u != v)
        for pair in (pair for u in others for pair in ((u, v), (v, u))):
            for formula, point in Functions(session, context, function).by_taylor(*pair):
                yield formula
                for bound in unguarded(session, context, at_value(context, fact, point)):
                    yield bound
                    if bound.statement.parts[0].op == "eig_min":
                        yield session.law(context, "rayleigh", A=bound.statement.parts[0].parts[0], u=pair[1] - pair[0])


def _instances(session: Session, context: Context, fact: Theorem, near: list[Term]) -> Iterator[Theorem]:
    every = fact.statement
    if not isinstance(every, Bind):
        yield fact
        return
    for value in _values(session, context, every, near):
        for each in session.once(("instance", context, fact, value), partial(_at, session, context, fact, value), []):
            yield from _instances(session, context, each, near)


def _at(session: Session, context: Context, fact: Theorem, value: Term) -> list[Theorem]:
    with suppress(IllFormed):
        instance = at_value(context, fact, value)
        instance = session.applied(context, instance, partial(at_each_index, session)) or instance
        return unguarded(session, context, instance) or [instance]
    return []


def _values(session: Session, context: Context, every: Bind, near: list[Term]) -> list[Term]:
    """Where the same function is used, or else members of its set, or else what makes a part of it occur."""
    y, terms = every.variable, list(dict.fromkeys(each for term in near for each in inside(term)))
    parts = [each for each in subterms(every.body) if y in each.parts]
    functions = {use[0] for each in parts if (use := use_in(each))}
    found = [use[1] for each in terms if (use := use_in(each)) and use[0] in functions]
    for points in (each.parts[0] for each in parts if each.op == "distance" and not found):
        found += members(session, context, points, near)
    if not found:
        patterns = (
            each for each in subterms(every.body) if y.name in each.free and each.op not in ("+", "*", "neg", "")
        )
        found = [value for pair in product(patterns, terms) if (value := _matched(y, *pair)) is not None]
        found += [each for each in terms if isinstance(each, Name | Item) and each.type.fits(y.type)]
    return list(dict.fromkeys(each for each in found if each.type.fits(y.type)))[:_MOST_VALUES]


def _matched(y: Name, pattern: Term, term: Term) -> Term | None:
    """The value of y at which the pattern is the term."""
    if pattern == y:
        return term
    if pattern.op != term.op or type(pattern) is not type(term) or len(pattern.parts) != len(term.parts):
        return None
    pairs = list(zip(pattern.parts, term.parts, strict=True))
    values = {_matched(y, one, other) for one, other in pairs if y.name in one.free}
    is_same = all(one == other or _has_bound_name(one) for one, other in pairs if y.name not in one.free)
    return values.pop() if len(values) == 1 and is_same else None


def _has_bound_name(term: Term) -> bool:
    return any("@" in name for name in term.free)
