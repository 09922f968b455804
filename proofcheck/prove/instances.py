"""Instances of hypotheses on every index, at the indices that a term suggests."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile

from ..core.linear import offset
from ..core.terms import Number, Over, Term
from ..core.traverse import substitute, subterms
from ..errors import IllFormed
from .goals import indexed, inside
from .logic import rules
from .logic.context import Context, Theorem
from .session import Session


def unguarded(session: Session, context: Context, theorem: Theorem) -> list[Theorem]:
    """The parts of its conclusion, if its premises hold and the alternatives before it fail."""
    if (plain := session.applied(context, theorem)) is None:
        return []
    if plain.statement.op == "and":
        return [each for part in rules.parts(plain) for each in unguarded(session, context, part)]
    if plain.statement.op != "or":
        return [plain]
    *guards, last = plain.statement.parts
    failures = (at_each_index(session, context, e.parts[0] if e.op == "not" else ~e) for e in guards)
    known = list(takewhile(bool, failures))
    proved = session.linear(context, last, [plain, *known]) if len(known) == len(guards) else None
    return unguarded(session, context, proved) if proved else []


def without_exceptions(session: Session, context: Context) -> list[Theorem]:
    """What the hypotheses say whose exceptions are ruled out by the others."""
    guarded = (each for each in session.facts(context) if each.statement.op == "or" and each.rule == "assumed")
    return [own for each in guarded for own in unguarded(session, context, each)]


def facts_about(
    session: Session, context: Context, term: Term, subject: Callable[[Term], Term | None]
) -> Iterator[Theorem]:
    """The facts that have a subject which shares a name with the term, with their indices matched to the term's."""
    places = [pair for each in inside(term) for pair in indexed(each)]

    def subjects(condition: Term) -> list[Term]:
        found = (subject(each) for each in asserted(condition))
        return [each for each in found if each is not None and (each.free & term.free or not each.free)]

    def of(fact: Theorem) -> Iterator[Theorem]:
        statement = fact.statement
        if not (own := subjects(statement)):
            return
        if subject(statement) is not None:
            yield fact
        elif isinstance(statement, Over):
            patterns = [pair for each in subterms(*own) for pair in indexed(each)]
            shifts = [(place, k) for place, index in patterns if (k := offset(index, statement.index)) is not None]
            indices = (index - Number(k) if k else index for place, k in shifts for e, index in places if e == place)
            for index in dict.fromkeys(indices):
                with suppress(IllFormed):
                    normal = context.algebra.term(context.algebra.index(index))
                    for each in unguarded(session, context, rules.instance(fact, normal)):
                        yield from of(each)
        else:
            for each in unguarded(session, context, fact):
                yield from of(each) if each is not fact else ()

    for fact in session.facts(context):
        yield from of(fact)


def asserted(condition: Term) -> Iterator[Term]:
    """The conditions that it asserts, past its guards and for each index."""
    match condition.op:
        case "and":
            yield from (each for part in condition.parts for each in asserted(part))
        case "or" | "implies":
            yield from asserted(condition.parts[-1])
        case "ForAll":
            yield from asserted(condition.parts[0])
        case _:
            yield condition


def at_each_index(session: Session, context: Context, goal: Term) -> Theorem | None:
    """A side condition, which may stand under ForAll and behind premises."""
    if isinstance(goal, Over) and goal.op == "ForAll":
        index = context.unused("#k", goal)
        inner = context.ranging(index, goal.low, goal.high)
        proved = at_each_index(session, inner, substitute(goal.body, {goal.index: index}))
        return proved and rules.generalised(context, goal, index, rules.discharged(proved, inner))
    if goal.op == "implies":
        inner = session.assuming(context, *goal.parts[:-1])
        return (proved := at_each_index(session, inner, goal.parts[-1])) and rules.discharged(proved, inner)
    return session.side_condition(context, goal)


def law_parts(session: Session, context: Context, name: str, **values: Term) -> list[Theorem]:
    """Its conclusions, if its premises are side conditions."""
    with suppress(IllFormed):
        if theorem := session.applied(context, session.law(context, name, **values), partial(at_each_index, session)):
            return rules.parts(theorem)
    return []
