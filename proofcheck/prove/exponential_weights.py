"""Sums of means under weights that follow w[t + 1, i] = w[t, i]*exp(y[t, i]).

For any one index j, the potential log(W[t]) - log(w[t, j]) is not negative, where W is the total weight. Hoeffding's
lemma bounds its rise in each round, and the rises telescope.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ..core.ops.powers import log
from ..core.terms import Apply, Item, Name, Over, Term
from ..core.traverse import conjuncts, replaced, substitute, subterms
from ..core.types import Type
from .facts import learn_nested
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover, Session
from .triggers import slotted


@dataclass(frozen=True)
class _Weights:
    rounds: Over
    total: Over
    exponent: Term  # y, in the indices of the two sums

    def at(self, term: Term, t: Term, i: Term = rules.SLOT) -> Term:
        return substitute(term, {self.rounds.index: t, self.total.index: i})

    def total_at(self, t: Term) -> Term:
        return substitute(self.total, {self.rounds.index: t})

    def potential(self, t: Term, j: Term) -> Term:
        return log(self.total_at(t)) - log(self.at(self.total.body, t, j))


def by_exponential_weights(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    session = prover.session
    for weights in dict.fromkeys(_weights_in(session, goal)) if gap_of(goal) else ():
        for j in _comparators(session, context, goal, weights.total):
            for facts in _summed_rises(prover, context, weights, j):
                if theorem := session.closed(context, goal, facts):
                    return theorem
    return None


def _weights_in(session: Session, goal: Term) -> Iterator[_Weights]:
    for rounds in (each for each in inside(goal) if isinstance(each, Over) and each.op == "Sum"):
        for total in (each.parts[1] for each in subterms(rounds.body) if each.op == "/"):
            is_total = total.op == "Sum" and rounds.index in total.free and total.free <= goal.free | {rounds.index}
            if isinstance(total, Over) and is_total and total.has_whole_limits and rounds.has_whole_limits:
                yield from (_Weights(rounds, total, each) for each in _exponents(session, total.body, rounds.variable))


def _exponents(session: Session, weight: Term, t: Name) -> Iterator[Term]:
    match weight:
        case Item(name) if name in session.theory.unfoldable and weight.index == t:
            factors = session.theory.rule_at(name, t + 1, weight.places).parts
            yield from (each.parts[0] for each in factors if each.op == "exp")
        case Apply("exp", (power,)):
            for total in (each for each in inside(power) if isinstance(each, Over) and t.name in each.high.free):
                yield replaced(power, total, substitute(total.body, {total.index: total.high + 1}))


def _comparators(session: Session, context: Context, goal: Term, total: Over) -> Iterator[Term]:
    """The best index, if the goal has one, and the integers that are in the range."""
    atoms = (context.atoms.terms[each] for each in sorted(session.atoms_of(context, goal)))
    for best in (each for each in atoms if isinstance(each, Over) and each.op == "MaxOver"):
        law = session.law(context, "attained-maximum", a=slotted(best), lo=best.low, hi=best.high)
        if attained := session.applied(context, law):
            session.learn(attained)
            yield attained.statement.parts[0].parts[1]
    for name in (session.theory.names[each] for each in sorted(goal.free - total.free)):
        if name.type is Type.INT and context.holds(name >= total.low) and context.holds(name <= total.high):
            yield name


def _laws(session: Session, exponent: Term) -> Iterator[tuple[str, dict[str, Term]]]:
    """Hoeffding's lemma takes the exponent's range from the bounds that the hypotheses put on its term."""
    relations = [part for each in subterms(*session.theory.hypotheses) for part in conjuncts(each) if gap_of(part)]
    for item in (each for each in inside(exponent) if isinstance(each, Item)):
        ends: dict[bool, Term] = {}  # by whether it is the upper one
        for small, large in map(smaller_first, relations):
            if isinstance(small, Item) and small.name == item.name:
                ends[True] = large
            elif isinstance(large, Item) and large.name == item.name:
                ends[False] = small
            elif small.op == "Abs" and getattr(small.parts[0], "name", "") == item.name:
                ends = {False: -large, True: large} | ends
        if len(ends) == 2:
            low, high = (replaced(exponent, item, ends[each]) for each in (False, True))
            yield from (("hoeffding-lemma-for-weights", {"x": x, "y": y}) for x, y in ((high, low), (low, high)))
    yield "second-moment-for-weights", {}


def _summed_rises(prover: Prover, context: Context, weights: _Weights, j: Term) -> Iterator[list[Theorem]]:
    session, rounds, total = prover.session, weights.rounds, weights.total
    t, last = context.unused("#n", rounds, j), rounds.high + 1
    span = {"lo": total.low, "hi": total.high}
    one_term = session.law(context, "one-term", a=weights.at(total.body, last), n=j, **span)
    if (below := session.applied(context, one_term, prover.briefly)) is None:
        return
    inner = session.assuming(context, rounds.low <= t, t <= rounds.high, fresh=t, about=weights.total_at(t))
    learn_nested(session, inner, t)
    for name, ends in _laws(session, weights.exponent):
        law = session.law(inner, name, a=weights.at(total.body, t), b=weights.at(weights.exponent, t), **span, **ends)
        if (bound := session.applied(inner, law, prover.briefly)) is None:
            continue
        fall = weights.at(weights.exponent, t, j) - bound.statement.parts[0]
        values = {"a": substitute(fall, {t.name: rules.SLOT}), "b": -weights.potential(rules.SLOT + 1, j)}
        law = session.law(context, "telescoping", lo=rounds.low, hi=rounds.high, **values)
        if summed := session.applied(context, law, partial(_each_round, session, inner, t, bound)):
            small, large = below.statement.parts
            rising = session.applied(
                context, session.law(context, "rising-log", x=small, y=large), partial(_given, session, below)
            )
            yield [summed, below, *filter(None, [rising])]


def _given(session: Session, fact: Theorem, context: Context, premise: Term) -> Theorem | None:
    return session.linear(context, premise, [fact]) or session.side_condition(context, premise)


def _each_round(
    session: Session, inner: Context, t: Name, bound: Theorem, context: Context, premise: Term
) -> Theorem | None:
    if not isinstance(premise, Over):
        return session.side_condition(context, premise)
    step = session.closed(inner, substitute(premise.body, {premise.index: t}), [bound])
    return step and rules.generalised(context, premise, t, rules.discharged(step, inner))
