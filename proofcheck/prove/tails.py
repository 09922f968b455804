"""Goals that bound a probability or the mean of an exponential, and the union bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial, reduce
from itertools import permutations

from ..core.linear import linear_form
from ..core.ops.logic import If
from ..core.ops.powers import exp, log
from ..core.ops.probability import E
from ..core.terms import ONE, ZERO, Apply, Bind, Number, Over, Term
from ..core.traverse import conjuncts, replaced, substitute, subterms
from ..core.types import Type
from ..errors import IllFormed
from .averaging import mean_facts
from .chernoff import Chernoff
from .events import at_generic_index, in_parts, in_two, inclusion, negated, plain
from .goals import as_sum, field_given, gap_of, inside, is_mean, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import NIL
from .logic.quantifiers import for_every
from .session import Prover, Session
from .triggers import slotted

_MOST_PARTS = 3  # whose shares are tried in each order
_DEPTH = 2


def _event_of(term: Term) -> Term | None:
    is_chance = is_mean(term) and term.parts[0].op == "if" and term.parts[0].parts[1:] == (ONE, ZERO)
    return term.parts[0].parts[0] if is_chance else None


@lru_cache(maxsize=4096)
def _tails_in(goal: Term) -> list[Term]:
    """Its probabilities and means of exponentials, if it is an inequality."""
    means = (each for each in inside(goal) if is_mean(each)) if gap_of(goal) else ()
    return [each for each in dict.fromkeys(means) if each.parts[0].op == "exp" or _event_of(each) is not None]


def concentration(prover: Prover, context: Context, goal: Term) -> Iterator[Callable[[], Theorem | None]]:
    for mean in () if prover.session.theory.statement.is_plain else _tails_in(goal):
        yield partial(_by_bounding, prover, context, goal, mean)


def _by_bounding(prover: Prover, context: Context, goal: Term, mean: Term) -> Theorem | None:
    session = prover.session
    if (found := _bound_on(context, goal, mean)) is None:
        return None
    (bound, is_upper), event = found, _event_of(mean)
    _learn_variances(session, context.sure, bound if event is None else If(event, bound, ZERO))
    if event is not None:
        tails = _Tails(prover, field_given(mean))
        proved = (tails.at_most if is_upper else tails.at_least)(context.sure, event, bound)
    elif is_upper:
        level = bound.parts[0] if bound.op == "exp" else log(bound)
        proved = Chernoff(prover, context.sure, field_given(mean)).mean_at_most(mean.parts[0].parts[0], level)
    else:
        return None
    if proved is None or proved.statement == goal:
        return proved
    logs = [session.law(context, "rising-log", x=mean, y=bound)] if log(mean) in goal.parts else []
    return session.linear(context, goal, [proved]) or session.closed(context, goal, [proved, *logs])


def _learn_variances(session: Session, context: Context, term: Term) -> None:
    """That they are not negative, nor their sums, which their normal forms hide."""

    def signed(own: Context, goal: Term) -> Theorem | None:
        if isinstance(goal, Over):
            inner, k, body = at_generic_index(session, own, goal)
            return (proved := signed(inner, body)) and rules.generalised(own, goal, k, rules.discharged(proved, inner))
        if not is_mean(mean := goal.parts[1]) or mean.parts[0].op != "**":
            return None
        square = session.closed(own, mean.parts[0] >= ZERO)
        return square and session.linear(own, goal, [rules.averaged(square, field_given(mean))])

    for each in dict.fromkeys(inside(term)):
        if isinstance(each, Over) and each.op == "Sum" and is_mean(each.body):
            law = session.law(context, "termwise", a=0, b=slotted(each), lo=each.low, hi=each.high)
            proved = session.applied(context, law, signed)
        else:
            proved = signed(context, each >= ZERO) if is_mean(each) else None
        if proved:
            session.learn(proved)


def _bound_on(context: Context, goal: Term, mean: Term) -> tuple[Term, bool] | None:
    """What the goal compares the mean with, and whether that is to be the larger."""
    small, large = smaller_first(goal)
    if mean in (small, large):
        return (large, True) if small == mean else (small, False)
    if small == log(mean):
        return exp(large), True
    algebra, unknown = context.algebra, context.unused("$p", goal, type=Type.REAL)
    by_power = algebra.normal(replaced(large - small, mean, unknown)).coefficients(*algebra.normal(unknown).degrees)
    if max(by_power, default=0) != 1 or not (sign := algebra.sign(by_power[1], strict=True)):
        return None
    bound = algebra.term(algebra.product(-by_power.get(0, NIL), algebra.inverse(by_power[1])))
    return None if unknown.name in bound.free else (bound, sign < 0)


class _Tails:
    """Each method but the first two bounds the probability that an event fails. Each context is sure."""

    def __init__(self, prover: Prover, field: Term | None) -> None:
        self._prover, self._session, self._field = prover, prover.session, field

    def _by(self, context: Context, law: str, facts: list[Theorem | None], **values: Term) -> Theorem | None:
        if not all(facts):
            return None
        stated = {each.statement: each for each in facts if each}
        theorem = rules.from_law(context, law, values, self._field)
        return self._session.applied(context, theorem, lambda own, goal: stated.get(goal) or self._prove(own, goal))

    def _prove(self, context: Context, goal: Term) -> Theorem | None:
        return self._prover.prove(context, goal, _DEPTH)

    def _failure(self, event: Term) -> Term:
        return E(If(event, ZERO, ONE), given=self._field)

    def at_most(self, context: Context, event: Term, chance: Term) -> Theorem | None:
        if (proved := self._fails(context, good := negated(event), chance)) is None:
            return None
        facts = [inclusion(self._session, context, good, ~event), proved]
        return self._by(context, "excluded-event", facts, G=good, Q=event, r=chance)

    def at_least(self, context: Context, event: Term, bound: Term) -> Theorem | None:
        rest = [each if weight == -1 else Number(-weight) * each for each, weight in linear_form(bound - 1).items()]
        chance = reduce(Term.__add__, rest) if rest else ZERO
        return self._widened(context, self._fails(context, plain(event), chance), event)

    def _widened(self, context: Context, proved: Theorem | None, event: Term) -> Theorem | None:
        """The same bound for an event that the theorem's implies."""
        if proved is None or (own := _failing(proved)) == event:
            return proved
        facts = [inclusion(self._session, context, own, event), proved]
        return self._by(context, "larger-event", facts, G=own, Q=event, r=proved.statement.parts[1])

    def _loosened(self, context: Context, proved: Theorem | None, chance: Term) -> Theorem | None:
        if proved is None or proved.statement.parts[1] == chance:
            return proved
        mean, own = proved.statement.parts
        return self._session.linear(context, mean <= chance, [self._prove(context, own <= chance), proved])

    def _fails(self, context: Context, event: Term, chance: Term) -> Theorem | None:
        key = ("fails", context, event, chance, self._field)
        if self._session.is_false(context, self._failure(event) <= chance):
            return None
        for way in () if key in self._session.memo else self._ways(context, event, chance):
            with suppress(IllFormed):
                if proved := self._loosened(context, self._widened(context, way(), event), chance):
                    self._session.memo[key] = proved
                    break
        return self._session.memo.get(key)  # type: ignore[return-value]

    def _ways(self, context: Context, event: Term, chance: Term) -> Iterator[Callable[[], Theorem | None]]:
        yield partial(self._on_stated_events, context, event, chance)
        if event.op == "and":
            parts = list(conjuncts(event))
            yield from (partial(self._of_all, context, parts, each) for each in _shares(parts, chance))
        elif event.op == "ForAll":
            assert isinstance(event, Over)
            yield partial(self._at_all_times, context, event, chance)
            yield from (
                partial(self._over_a_range, context, event, each, chance) for each in _shares_of_range(event, chance)
            )
        else:
            if (smaller := in_parts(context, event)) is not None:
                yield partial(self._fails, context, smaller, chance)
            yield from (partial(self._fails, context, each, chance) for each in in_two(context, event))
            yield partial(self._by_chernoff, context, event, chance)
            yield partial(self._by_markov, context, event, chance)

    def _by_chernoff(self, context: Context, event: Term, chance: Term) -> Theorem | None:
        if self._session.side_condition(context, is_small := log(ONE / chance) > ZERO):
            return self._with_small_chance(context, event, chance)
        inner = self._session.assuming(context, is_small)
        proved = self._with_small_chance(inner, event, chance) if inner.is_sure else None
        return self._by(context, "small-chance", [proved and rules.discharged(proved, inner)], G=event, r=chance)

    def _with_small_chance(self, context: Context, event: Term, chance: Term) -> Theorem | None:
        method = Chernoff(self._prover, context, self._field)
        proved = method.failure_at_most(event, chance)
        if proved or not method.lacks_room:
            return proved
        # No rate is best where the variance is 0, but each higher threshold has one.
        small, large = smaller_first(event)
        law = rules.from_law(context, "closed-event", {"X": small - large, "r": chance}, self._field)
        gap = context.unused("$gap", event, chance, type=Type.REAL)
        every = law.statement.parts[0]
        assert isinstance(every, Bind)
        body, inner = substitute(every.body, {every.bound: gap}), self._session.assuming(context, gap > ZERO)
        if (proved := Chernoff(self._prover, inner, self._field).failure_at_most(small - large < gap, chance)) is None:
            return None
        proved = self._session.linear(context, body, [rules.discharged(proved, inner)])
        return proved and rules.detached(context, law, [for_every(context, every, gap, proved)])

    def _by_markov(self, context: Context, event: Term, chance: Term) -> Theorem | None:
        bad = negated(event)
        goal = E(If(bad, ONE, ZERO), given=self._field) <= chance
        if (proved := self._session.closed(context, goal, mean_facts(self._prover, context, goal))) is None:
            return None
        facts = [inclusion(self._session, context, ~bad, event), proved]
        return self._by(context, "opposite-event", facts, G=event, Q=bad, r=chance)

    def _at_all_times(self, context: Context, event: Over, chance: Term) -> Theorem | None:
        """A running sum needs no union bound."""
        if not any(each.op == "Sum" and event.index in each.parts[-1].free for each in inside(event.body)):
            return None
        parts = event.body if event.body.op == "and" else in_parts(context, event.body)
        if parts is None or parts.op != "and":
            return self._by_chernoff(context, event, chance)
        each_part = (event.with_parts(each, event.low, event.high) for each in parts.parts)
        return self._fails(context, Apply("and", *each_part), chance)

    def _of_all(self, context: Context, events: list[Term], shares: list[Term]) -> Theorem | None:
        proofs = []
        for event, share in zip(events, shares, strict=True):
            if (proved := self._fails(context, event, share)) is None:
                return None
            proofs.append(proved)
        return self._union(context, proofs)

    def _union(self, context: Context, proofs: list[Theorem]) -> Theorem | None:
        found: Theorem | None = proofs[0]
        for each in proofs[1:]:
            if found is not None:
                values = {"G": _failing(found), "Q": _failing(each), "x": found.statement.parts[1]}
                found = self._by(context, "union-bound", [found, each], **values, y=each.statement.parts[1])
        return found

    def _over_a_range(self, context: Context, event: Over, share: Term, chance: Term) -> Theorem | None:
        proved = self._united(context, event, share, self._fails)
        if proved is None or event.index not in share.free:
            return proved
        mean, total = proved.statement.parts
        for fact in self._summable(context, event, share, chance):
            if fact and (within := self._session.closed(context, total <= chance, [fact])):
                return self._session.linear(context, mean <= chance, [within, proved])
        return proved

    def _summable(self, context: Context, event: Over, share: Term, chance: Term) -> Iterator[Theorem | None]:
        """Bounds on the sum of shares such as chance/(t*(t + 1)), chance/(2*t**2) and 6*chance/(pi*t)**2."""
        session, k, ends = self._session, rules.SLOT, {"lo": event.low, "hi": event.high}
        yield session.applied(context, session.law(context, "inverse-squares", **ends))
        for rest in (chance / (k + 1), chance / (k * 2 + 1)):
            law = session.law(context, "telescoping", a=substitute(share, {event.index: k}), b=-rest, **ends)
            yield session.applied(context, law, self._prover.briefly)

    def _united(
        self, context: Context, event: Over, share: Term, fails: Callable[[Context, Term, Term], Theorem | None]
    ) -> Theorem | None:
        """The share is in terms of the event's index."""
        values = {"q": slotted(event), "a": substitute(share, {event.index: rules.SLOT})}
        law = rules.from_law(
            context, "union-bound-over-a-range", {**values, "lo": event.low, "hi": event.high}, self._field
        )
        goal = law.statement.parts[0]
        assert isinstance(goal, Over)
        inner, k, body = at_generic_index(self._session, context, goal)
        if (proved := fails(inner, body.parts[0].parts[0].parts[0], body.parts[1])) is None:
            return None
        return rules.detached(context, law, [rules.generalised(context, goal, k, rules.discharged(proved, inner))])

    def _on_stated_events(self, context: Context, event: Term, chance: Term) -> Theorem | None:
        """Where all the events that the hypotheses make likely happen."""
        session = self._session
        stated = [each for fact in session.facts(context) if (each := self._likely(context, fact))]
        for chosen in [*([each] for each in stated), stated] if len(stated) > 1 else [stated] if stated else []:
            if (union := self._loosened(context, self._union(context, chosen), chance)) is not None:
                inner = session.assuming(context, _failing(union))
                if proved := self._prove(inner, event):
                    facts: list[Theorem | None] = [rules.surely_true(rules.discharged(proved, inner)), union]
                    return self._by(context, "larger-event", facts, G=_failing(union), Q=event, r=chance)
        return None

    def _likely(self, context: Context, fact: Theorem) -> Theorem | None:
        """What a hypothesis on a probability, or on one for each index, says of a failure."""
        statement = fact.statement
        body = statement.body if isinstance(statement, Over) and statement.op == "ForAll" else statement
        if fact.rule != "assumed" or len(means := _tails_in(body)) != 1 or field_given(means[0]) != self._field:
            return None
        if (event := _event_of(means[0])) is None or means[0] not in body.parts:
            return None
        small, large = smaller_first(body)
        good, chance = (negated(event), large) if small == means[0] else (event, ONE - small)
        if isinstance(statement, Over):

            def at_index(inner: Context, own: Term, share: Term) -> Theorem | None:
                instance = self._session.applied(inner, rules.instance(fact, inner.conditions[0].parts[1]))
                return instance and self._likely_part(inner, instance, own, share)

            return self._united(context, statement.with_parts(good, statement.low, statement.high), chance, at_index)
        return self._likely_part(context, fact, good, chance)

    def _likely_part(self, context: Context, fact: Theorem, good: Term, chance: Term) -> Theorem | None:
        (mean,), session = _tails_in(fact.statement), self._session
        if (event := mean.parts[0].parts[0]) == good:
            return session.linear(context, self._failure(good) <= chance, [fact])
        facts = [inclusion(session, context, ~event, good), session.linear(context, mean <= chance, [fact])]
        return self._by(context, "opposite-event", facts, G=good, Q=event, r=chance)


def _failing(theorem: Theorem) -> Term:
    return theorem.statement.parts[0].parts[0].parts[0]


def _logged(event: Term) -> list[Term]:
    """The chances that its thresholds name, as in log(2*T/delta)."""
    return [ONE / each.parts[0] for each in subterms(event) if each.op == "log"]


def _shares(events: list[Term], chance: Term) -> Iterator[list[Term]]:
    """Ways to divide the chance of a failure among the events."""
    addends = [each if weight == 1 else Number(weight) * each for each, weight in linear_form(chance).items()]
    if len(addends) == len(events) <= _MOST_PARTS:
        yield from map(list, permutations(addends))
    yield [chance / len(events)] * len(events)
    named = [each[0] for event in events if (each := _logged(event))]
    if len(named) == len(events) and len(set(named)) > 1:
        yield named


def _shares_of_range(event: Over, chance: Term) -> Iterator[Term]:
    own = [body for body, over in as_sum(chance, event.variable) if (over.low, over.high) == (event.low, event.high)]
    if own:
        yield reduce(Term.__add__, own)
    yield chance / (event.high if event.low == ONE else event.high - event.low + 1)
    for each in _logged(event.body):
        if event.index in each.free:
            yield from (each, each * 2)
