"""What a σ-field knows, and what the hypotheses give for a conditional mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ..core.ops.probability import E
from ..core.terms import Item, Name, Over, Term
from ..core.traverse import rewrite
from ..core.types import Type
from ..errors import IllFormed
from .goals import field_given, inside, is_mean
from .instances import at_each_index, facts_about
from .logic import rules
from .logic.context import Context, Theorem
from .logic.fields import fields_in
from .logic.measurable import known_by_equation, known_by_parts, known_later
from .session import Prover, Session

_MOST_FIELDS = 2


def _subject(ops: tuple[str, ...], condition: Term) -> Term | None:
    if condition.op == "==" and "E_given" in ops:
        return next((each.parts[0] for each in condition.parts if each.op == "E_given"), None)
    return condition.parts[0] if condition.op in ops else None


def about_law(session: Session, context: Context, term: Term) -> list[Theorem]:
    context, subject = context.owner(term), partial(_subject, ("E_given", "independent_of"))
    return session.once(("law", context, term), lambda: list(facts_about(session, context, term, subject)), [])


def is_known(session: Session, context: Context, goal: Term) -> Theorem | None:
    for way in _ways(session, context, *goal.parts):
        with suppress(IllFormed):
            if proved := session.applied(context, way(), partial(at_each_index, session)):
                return proved
    return None


def _ways(session: Session, context: Context, term: Term, field: Term) -> Iterator[Callable[[], Theorem]]:
    for fact in facts_about(session, context, term, partial(_subject, ("known",))):
        yield partial(known_later, context, fact, term, field)
    yield partial(known_by_parts, context, term, field)
    if term.type.fits(Type.VALUE):
        for fact in facts_about(session, context.sure, term, _equated):
            for side in (0, 1):
                yield partial(_by_equation, session, context, fact, side, term, field)


def _equated(condition: Term) -> Term | None:
    """The value of a conditional mean, or a name that an equation defines."""
    if condition.op != "==":
        return None
    left, right = condition.parts
    return right if left.op == "E_given" else left if isinstance(left, Name | Item) or right.op == "E_given" else None


def _by_equation(session: Session, context: Context, fact: Theorem, side: int, term: Term, field: Term) -> Theorem:
    own, normal = fact.statement.parts[side], context.sure.algebra.normal
    if own.op == "E_given" or (own != term and normal(own) != normal(term)):
        raise IllFormed(term)
    if (proved := session.applied(context, known_by_equation(context, fact, side, field))) is None:
        raise IllFormed(term)
    return known_later(context, proved, term, field)


def coarser_facts(context: Context, mean: Term, facts: list[Theorem]) -> Iterator[Theorem]:
    """A bound on a conditional mean gives one on the mean given less."""
    field, own = field_given(mean), context.theory.statement.randomness.random
    for fact in facts:
        relation = fact.statement
        if relation.op in ("<", "<=", "==", ">=", ">") and fact.context.is_sure:
            means = [each for each in inside(relation) if each.op == "E_given" and each.parts[1] != field]
            if any(each.parts[0].free & mean.parts[0].free & own for each in means):
                yield rules.averaged(fact, field)


def by_conditioning(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """Prove the goal for the means given a finer field, at every outcome, and take the mean of that."""
    session, sure = prover.session, context.sure
    means = [each for each in inside(goal) if is_mean(each)]
    if goal.op not in ("<", "<=", "==", ">=", ">") or len(given := set(map(field_given, means))) != 1:
        return None
    coarse, near = given.pop(), [each.statement for each in session.gathered(context, goal)]
    fields = dict.fromkeys(each for each in fields_in(near) if each != coarse and each.free <= goal.free | sure.names)
    for field in list(fields)[:_MOST_FIELDS]:

        def refined(part: Term, field: Term = field) -> Term | None:
            return E(part.parts[0], given=field) if is_mean(part) else part if isinstance(part, Over) else None

        if (proved := prover.prove(sure, rewrite(goal, refined), depth)) and (
            theorem := session.linear(context, goal, [rules.averaged(proved, coarse)])
        ):
            return theorem
    return None
