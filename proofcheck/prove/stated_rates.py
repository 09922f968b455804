"""A bound with a power of the horizon, from a hypothesis that contracts an unknown function in each round."""

from __future__ import annotations

from functools import partial

from ..core.linear import linear_form, offset
from ..core.terms import Call, Name, Number, Over, Term
from ..core.traverse import substitute
from ..core.types import Type
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover


def by_stated_rate(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """The gap is at least the rate times the one before, which one instance of the hypothesis shows."""
    if (sign := gap_of(goal)) is None or sign[1]:
        return None
    state, bound = smaller_first(goal)
    for power in (each for each in inside(bound) if each.op == "**" and each.parts[1].free):
        rate, exponent = power.parts
        horizon = next((e for e in linear_form(exponent) if isinstance(e, Name) and e.type is Type.INT), None)
        if horizon is None or horizon.name in rate.free or (lead := offset(exponent, horizon.name)) is None:
            continue
        if not any(isinstance(each, Call) and horizon.name in each.free for each in inside(state)):
            continue
        for fact in prover.session.facts(context):
            if (shift := _shift(fact.statement, state, horizon)) is None:
                continue
            gap = substitute(sign[0], {horizon.name: rules.SLOT})
            # Where the exponent is 0, the bound has the state itself.
            law = prover.session.law(context, "contraction", a=gap, x=rate, lo=Number(-lead), hi=horizon)
            if every := prover.session.applied(context, law, partial(_premise, prover, fact, shift)):
                last = prover.session.applied(context, rules.instance(every, horizon))
                return prover.session.linear(context, goal, [last])
    return None


def _shift(fact: Term, state: Term, horizon: Name) -> int | None:
    """The hypothesis at k + shift bounds the state of round k + 1."""
    if not isinstance(fact, Over) or fact.op != "ForAll" or not fact.has_whole_limits:
        return None
    relation = fact.body.parts[-1] if fact.body.op == "or" else fact.body
    if gap_of(relation) is None:
        return None
    side = smaller_first(relation)[0]
    own, wanted = (
        {k for e in inside(term) if isinstance(e, Call) for p in e.arguments if (k := offset(p, name)) is not None}
        for term, name in ((side, fact.index), (state, horizon.name))
    )
    names = [{each.name for each in inside(term) if isinstance(each, Call)} for term in (side, state)]
    return max(wanted) + 1 - max(own) if own and wanted and names[0] == names[1] else None


def _premise(prover: Prover, fact: Theorem, shift: int, context: Context, premise: Term) -> Theorem | None:
    session = prover.session
    if not isinstance(premise, Over):
        return session.side_condition(context, premise) or prover.briefly(context, premise)
    k = context.unused("#n", premise, fact.statement)
    body = substitute(premise.body, {premise.index: k})
    inner = session.assuming(context, premise.low <= k, k <= premise.high, fresh=k, about=body)
    if not (step := session.applied(inner, rules.instance(fact, k + shift if shift else k))):
        return None
    proved = session.linear(inner, body, [step]) or session.closed(inner, body, [step])
    return proved and rules.generalised(context, premise, k, rules.discharged(proved, inner))
