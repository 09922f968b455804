"""The logic of events: opposites, smaller events with simpler parts, and proofs that one event lies in another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations

from ..core.linear import linear_form
from ..core.ops.logic import NEGATED
from ..core.terms import Apply, Bind, Name, Number, Over, Term
from ..core.traverse import conjuncts, replaced, substitute, subterms
from .goals import gap_of, is_mean, positive
from .logic import rules
from .logic.context import Context, Theorem
from .session import Session
from .triggers import slotted

_DUALS = {"and": "or", "or": "and", "ForAll": "Exists", "Exists": "ForAll"}
_MOST_ADDENDS = 3
_EXTREMES = ("MaxOver", "MinOver")


def negated(event: Term) -> Term:
    """With each `not` moved inwards."""
    match event:
        case Apply("not", (part,)):
            return plain(part)
        case Apply("and" | "or" as op, parts):
            return Apply(_DUALS[op], *map(negated, parts))
        case Over("ForAll" | "Exists" as op, body, index, low, high):
            return Over(_DUALS[op], index, negated(body), low, high)
        case Apply(op, parts) if op in NEGATED:
            return Apply(NEGATED[op], *parts)
    return ~event


def plain(event: Term) -> Term:
    """The same event, with each `not` moved inwards."""
    if event.op == "not":
        return negated(event.parts[0])
    if isinstance(event, Over):
        return event.with_parts(plain(event.body), event.low, event.high)
    return event.with_parts(*map(plain, event.parts)) if event.op in ("and", "or") else event


def alternatives(event: Term) -> list[Term]:
    return [each for part in event.parts for each in alternatives(part)] if event.op == "or" else [event]


def _outermost(term: Term) -> Iterator[Term]:
    yield term
    if not (is_mean(term) or isinstance(term, Over | Bind)):
        yield from (each for part in term.parts for each in _outermost(part))


def _kinks(context: Context, event: Term, ops: Sequence[str]) -> list[Term]:
    return [each for each in _outermost(event) if each.op in ops and context.theory.is_random(each)]


def in_parts(context: Context, event: Term) -> Term | None:
    """An `and` or a ForAll that implies it. An absolute value or a maximum is equal to one of its operands."""
    if event.op == "or":
        for position, part in enumerate(event.parts):
            if part.op == "and":
                before, after = event.parts[:position], event.parts[position + 1 :]
                return Apply("and", *(Apply("or", *before, each, *after) for each in part.parts))
    for kink in _kinks(context, event, ("Abs", "Max", "Min", *_EXTREMES))[:1]:
        if isinstance(kink, Over):
            k = context.unused("#t", event)
            return Over("ForAll", k.name, replaced(event, kink, _at(kink, k), is_mean), kink.low, kink.high)
        operands = (kink.parts[0], -kink.parts[0]) if kink.op == "Abs" else kink.parts
        return Apply("and", *(replaced(event, kink, each, is_mean) for each in operands))
    return None


def _at(over: Over, index: Term) -> Term:
    return substitute(over.body, {over.index: index})


def at_generic_index(session: Session, context: Context, over: Over) -> tuple[Context, Name, Term]:
    k = context.unused("#n", over)
    body = _at(over, k)
    return session.assuming(context, over.low <= k, k <= over.high, fresh=k, about=body), k, body


def inclusion(session: Session, context: Context, smaller: Term, larger: Term) -> Theorem | None:
    """That the one surely implies the other, by logic and the meaning of a maximum."""
    inner = session.assuming(context, smaller)
    proved = _follows(session, inner, larger, list(inner.assumptions))
    return proved and rules.surely_true(rules.discharged(proved, inner))


def _follows(session: Session, context: Context, goal: Term, facts: list[Theorem]) -> Theorem | None:
    if same := next((each for each in facts if each.statement == goal), None):
        return same
    match goal:
        case Over("ForAll"):
            inner, k, body = at_generic_index(session, context, goal)
            found = (session.applied(inner, rules.instance(e, k)) for e in facts if e.statement.op == "ForAll")
            own = [part for each in found if each for part in rules.parts(each)]
            proved = _follows(session, inner, body, [*own, *(e for e in facts if e.statement.op != "ForAll")])
            return proved and rules.generalised(context, goal, k, rules.discharged(proved, inner))
        case Apply("and"):
            return session.linear(context, goal, [_follows(session, context, e, facts) for e in conjuncts(goal)])
        case Apply("not", (Over("Exists", body, index, low, high) as exists,)):
            proved = _follows(session, context, Over("ForAll", index, ~body, low, high), facts)
            return proved and rules.at_no_index(context, exists, proved)
        case Apply("not", (Apply("or", parts),)):
            return session.linear(context, goal, [_follows(session, context, ~each, facts) for each in parts])
        case Apply("not", (Apply("not", (part,)),)):
            return session.linear(context, goal, [_follows(session, context, part, facts)])
    if any(each.statement.op == "ForAll" for each in facts):
        for extreme in _kinks(context, goal, _EXTREMES)[:1]:
            assert isinstance(extreme, Over)
            return _where_attained(session, context, goal, extreme, facts)
    return session.linear(context, goal, facts) or session.closed(context, goal, facts)


def _where_attained(session: Session, context: Context, goal: Term, over: Over, facts: list[Theorem]) -> Theorem | None:
    """If the goal failed, no term would be as large as the maximum."""
    terms = slotted(over) if over.op == "MaxOver" else -slotted(over)
    inner = session.assuming(context, ~goal)

    def premise(own: Context, condition: Term) -> Theorem | None:
        if not isinstance(condition, Over):
            return session.side_condition(own, condition)
        return _follows(session, own, condition, [*facts, *inner.assumptions])

    absurd = session.applied(
        inner, session.law(inner, "maximum-is-a-term", a=terms, lo=over.low, hi=over.high), premise
    )
    return session.linear(context, goal, [absurd and rules.discharged(absurd, inner)])


def in_two(context: Context, event: Term) -> Iterator[Term]:
    """Ways to give each of an inequality's two random parts its own share of the threshold."""
    if (sign := gap_of(event)) is None or sign[0].type.is_array:
        return
    addends = [Number(weight) * each for each, weight in linear_form(sign[0]).items()]
    random = list(filter(context.theory.is_random, addends))
    fixed = [each for each in addends if each not in random]
    is_centred = any(each.op == "E_given" for each in subterms(*random))  # then they belong together
    if len(random) == 2 and len(fixed) <= _MOST_ADDENDS and not is_centred:
        for own in (each for count in range(1, len(fixed)) for each in combinations(fixed, count)):
            first = reduce(Term.__add__, own, random[0])
            second = reduce(Term.__add__, (each for each in fixed if each not in own), random[1])
            yield positive(first, sign[1]) & positive(second, sign[1])
