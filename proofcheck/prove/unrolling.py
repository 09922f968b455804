"""A bound with a power of the horizon, from a contraction in each round."""

from __future__ import annotations

from ..core.linear import from_linear_form, linear_form
from ..core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ..core.traverse import substitute, subterms
from .goals import as_sum, gap_of, inside
from .induction import horizons
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover


def by_unrolling(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """The gap is at least its rate times the one before. So no round's inequality has a power or a sum in it."""
    session, sign = prover.session, gap_of(goal)
    if sign is None or sign[1]:
        return None
    for horizon in horizons(prover, goal):
        form = linear_form(sign[0])
        state = from_linear_form({part: weight for part, weight in form.items() if _is_state(part, horizon)})
        bound = from_linear_form({part: weight for part, weight in form.items() if not _is_state(part, horizon)})
        rates = _rates(bound, horizon) if state != ZERO else []
        if _has_growing_log(sign[0], horizon):
            state, bound, rates = sign[0], ZERO, [ONE]
        for rate in rates:
            if (first := _first_round(prover, context, state, horizon)) is None or not context.holds(rate >= ZERO):
                continue
            gap = substitute(state + bound, {horizon.name: rules.SLOT})
            law = session.law(context, "contraction", a=gap, x=rate, lo=first, hi=horizon)

            def premise(
                context: Context, goal: Term, parts: tuple[Term, ...] = (state, bound, rate, horizon)
            ) -> Theorem | None:
                return (
                    _each_round(prover, context, goal, parts, depth)
                    if isinstance(goal, Over)
                    else prover.briefly(context, goal)
                )

            if every := session.applied(context, law, premise):
                return session.linear(context, goal, [session.applied(context, rules.instance(every, horizon))])
    return None


def _is_state(term: Term, horizon: Name) -> bool:
    return any(isinstance(each, Item) and horizon.name in each.index.free for each in inside(term))


def _rates(bound: Term, horizon: Name) -> list[Term]:
    """By which a power in it changes from one round to the next."""
    powers = [each for each in inside(bound) if each.op in ("**", "exp")]
    powers += [
        e
        for total in inside(bound)
        if isinstance(total, Over) and horizon.name in total.high.free
        for e in subterms(total.body)
        if e.op == "**" and total.index in e.parts[1].free and total.index not in e.parts[0].free
    ]
    rates = []
    for power in powers:
        *base, exponent = power.parts
        if base and horizon.name not in base[0].free and exponent.free:
            times = linear_form(exponent).get(horizon, 1)
            rates.append(base[0] if times == 1 else base[0] ** Number(times))
        elif not base and horizon.name in exponent.free:
            rates.append(
                Apply("exp", substitute(exponent, {horizon.name: ONE}) - substitute(exponent, {horizon.name: ZERO}))
            )
    return list(dict.fromkeys(rates))[:2]


def _has_growing_log(gap: Term, horizon: Name) -> bool:
    """A logarithm that a sum may telescope to."""
    logs = (each for each in inside(gap) if each.op == "log" and horizon.name in each.free)
    return bool(as_sum(gap, rules.SLOT)) and any(isinstance(e, Over | Item) for each in logs for e in inside(each))


def _first_round(prover: Prover, context: Context, state: Term, horizon: Name) -> Term | None:
    """The horizon at which the state is the starting point."""
    recurrences = prover.session.theory.recurrences
    items = [each for each in inside(state) if isinstance(each, Item) and horizon.name in each.index.free]
    starts = [
        min(recurrences[each.name].bases) - linear_form(each.index).get(ONE, 0)
        for each in items
        if each.name in recurrences and recurrences[each.name].bases
    ]
    return next(
        (Number(each) for each in ([max(starts)] if starts else [1, 0]) if context.holds(horizon >= each)), None
    )


def _each_round(prover: Prover, context: Context, every: Over, parts: tuple[Term, ...], depth: int) -> Theorem | None:
    session, (state, bound, rate, horizon) = prover.session, parts
    k = context.unused("#n", every)
    body = substitute(every.body, {every.index: k})
    inner = session.assuming(context, every.low <= k, k <= every.high, fresh=k, about=body)

    def change(term: Term) -> Term:
        return substitute(term, {horizon.name: k + 1}) - rate * substitute(term, {horizon.name: k})

    # Powers and geometric sums have their simplest forms at a rate other than 0 and 1.
    usual = (
        session.assuming(inner, rate > ZERO, rate > ONE if inner.holds(rate >= ONE) else rate < ONE)
        if rate.free
        else inner
    )
    added = usual.algebra.term(usual.algebra.normal(change(bound)))
    if session.is_false(inner, body) or not (
        step := prover.prove(inner, change(state) + added >= ZERO, depth - 1, may_induct=False)
    ):
        return None
    proved = session.linear(inner, body, [step, _at_any_rate(prover, inner, change(bound) >= added, rate)])
    return proved and rules.generalised(context, every, k, rules.discharged(proved, inner))


def _at_any_rate(prover: Prover, context: Context, goal: Term, rate: Term) -> Theorem | None:
    session = prover.session
    if proved := session.linear(context, goal, []):
        return proved
    cases = [rate > ONE, Apply("==", rate, ONE), (rate > ZERO) & (rate < ONE), Apply("==", rate, ZERO)]
    proofs = [session.side_condition(context, rate >= ZERO)]
    for case in cases:
        if excluded := session.side_condition(context, ~case):
            proofs.append(excluded)
            continue
        inner = session.assuming(context, case)
        if not (proved := prover.prove(inner, goal, 1, may_induct=False)):
            return None
        proofs.append(rules.discharged(proved, inner))
    return session.linear(context, goal, proofs)
