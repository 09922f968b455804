"""Chernoff's method: a tail, or the mean of an exponential, from the generating functions of the terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from ..core.laws import LAWS
from ..core.ops.internal import implies
from ..core.ops.powers import log
from ..core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ..core.traverse import replaced, substitute, subterms
from ..core.types import Type
from ..errors import IllFormed
from .events import alternatives, at_generic_index, negated
from .goals import as_sum, gap_of, has_sequences, inside
from .increments import Increments, Step, pasts
from .logic import rules
from .logic.context import Context, Theorem
from .logic.martingales import Bounds, Past, ville
from .logic.polynomials import NIL, Poly
from .ranges import Ranges
from .session import Prover

_AT_A_BEST_RATE = ("hoeffding-lemma", "light-tail", "subgaussian-term", "bounded-weight", "bernstein-lemma")
_DEPTH = 1


class Walk(NamedTuple):
    """The random part of a term, as a sum from `low` to `high`. With no index k, it is one term."""

    context: Context  # of one term
    increments: Increments
    past: Past
    k: Name | None = None
    low: Term = ONE
    high: Term = ONE
    now: Term = ONE  # where the sum in the goal ends, if that runs up to `high`

    def total(self, term: Term, high: Term | None = None) -> Term:
        if self.k is None:
            return term
        return Over("Sum", self.k.name, term, self.low, self.high if high is None else high)


def _parts(step: Step, rate: Term) -> tuple[Term, Term, Term]:
    """Its increment, its cumulant and its variance."""
    mean, bound = LAWS[step.law].conclusion.parts
    terms = mean.parts[0].parts[0].parts[1], *bound.parts[0].parts
    increment, cumulant, variance = (substitute(each, {**step.values, "r": rate}) for each in terms)
    return increment, cumulant, variance


def _in_normal_form(context: Context, condition: Term) -> Term:
    if gap_of(condition) is None:
        return condition
    return condition.with_parts(*(context.algebra.term(context.algebra.normal(each)) for each in condition.parts))


class Chernoff:
    def __init__(self, prover: Prover, context: Context, field: Term | None) -> None:
        """The context is sure. Means and probabilities are given the field."""
        self._prover, self.session, self.context, self.field = prover, prover.session, context, field
        self._is_random = context.theory.is_random
        self._looks_closely = False
        self.lacks_room = False  # whether a threshold was high enough, but might be reached with no variance

    def prove(self, context: Context, goal: Term) -> Theorem | None:
        if goal.op == "surely":
            return (proved := self.prove(context.sure, goal.parts[0])) and rules.surely_true(proved)
        return self._prover.prove(context, goal, _DEPTH, may_induct=False)

    def fits(self, context: Context, goal: Term) -> Theorem | None:
        """Whether a law's bound is good enough. Most are not, so this gets little work."""
        work = self.session.effort.work
        with self.session.meter.allowing(work / 2 if self._looks_closely else work / 16):
            return self._prover.prove(context, goal, _DEPTH, may_induct=self._looks_closely)
        return None

    def _steps(self, walks: Iterator[Walk]) -> Iterator[tuple[Walk, Step]]:
        """Each gets a glance before any gets a closer look."""
        seen = []
        self._looks_closely = False
        for walk in walks:
            for step in walk.increments.steps():
                seen.append((walk, step))
                yield walk, step
        self._looks_closely = True
        yield from seen

    def by(self, context: Context, law: str, facts: list[Theorem], **values: Term) -> Theorem | None:
        """A law's conclusion. The facts are some of its premises, which are then not put in normal form."""
        stated = {each.statement: each for each in facts}
        theorem = rules.from_law(context, law, values, self.field)
        return self.session.applied(context, theorem, lambda own, goal: stated.get(goal) or self.prove(own, goal))

    def _walks(self, term: Term, running: Over | None = None) -> Iterator[Walk]:
        """With a ForAll whose index ends the sum, the walk goes on to its last value."""
        context, session = self.context, self.session
        k = context.unused("#m", term, ZERO if running is None else running)
        pieces = [(body, over.low, over.high) for body, over in as_sum(term, k) if self._is_random(body)]
        pieces = pieces or list(self._differences(term, k))
        for low, now in dict.fromkeys(each[1:] for each in pieces if self.field is None):
            own, high = [body for body, *ends in pieces if ends == [low, now]], now
            if running is not None:
                if running.index not in now.free or any(running.index in each.free for each in (low, *own)):
                    continue
                high = substitute(now, {running.index: running.high})
            whole = reduce(Term.__add__, own)
            inner = session.assuming(context, low <= k, k <= high, fresh=k, about=whole)
            for past in pasts(inner, k, whole):
                if new := [each for each in own if not past.knows(inner, each)]:
                    increments = Increments(self._prover, inner, past, reduce(Term.__add__, new))
                    yield Walk(inner, increments, past, k, low, high, now)
        if running is None:
            yield Walk(context, Increments(self._prover, context, past := Past(self.field), term), past)

    def _differences(self, term: Term, k: Name) -> Iterator[tuple[Term, Term, Term]]:
        """A late term of a sequence is an early one and a sum of differences."""
        algebra, theory = self.context.algebra, self.context.theory
        items = [each for each in dict.fromkeys(inside(term)) if isinstance(each, Item) and self._is_random(each)]
        for last in (each for each in items if each.index.free):
            starts = [each.index for each in items if each.name == last.name and each != last]
            starts += [Number(min(theory.recurrences[last.name].bases))] if last.name in theory.unfoldable else []
            unknown = self.context.unused("$x", term, type=Type.REAL)
            if starts and last.type.is_number:
                by_power = algebra.normal(replaced(term, last, unknown)).coefficients(*algebra.normal(unknown).degrees)
                if max(by_power, default=0) == 1 and self.context.holds(starts[0] <= last.index):
                    yield algebra.term(by_power[1]) * (last.at(k) - last.at(k - 1)), starts[0] + 1, last.index

    def bounds(self, walk: Walk, step: Step, rate: Term, chance: Term, facts: list[Theorem]) -> Bounds | None:
        stated, values, context = {each.statement: each for each in facts}, {**step.values, "r": rate}, self.context

        def premise(own: Context, goal: Term) -> Theorem | None:
            return stated.get(goal) or walk.increments.premise(step, own, goal)

        if walk.k is not None:
            return ville(walk.context, walk.k, walk.past, step.law, values, chance, premise)
        law = rules.from_law(context, step.law, values, self.field)
        if (mean := self.session.applied(context, law, premise)) is None:
            return None
        increment, cumulant, variance = _parts(step, rate)
        tail = self.by(context, "chernoff", [mean], r=rate, X=increment, s=cumulant, y=variance, z=chance)
        return None if tail is None else Bounds(mean, tail)

    def mean_at_most(self, exponent: Term, level: Term) -> Theorem | None:
        """That the mean of exp(exponent) is at most exp(level)."""
        for walk, step in self._steps(self._walks(exponent)):
            with suppress(IllFormed):
                if proved := self._mean_by(walk, step, ONE if step.rate is None else step.rate, exponent, level):
                    return proved
        return None

    def _mean_by(self, walk: Walk, step: Step, rate: Term, exponent: Term, level: Term) -> Theorem | None:
        context, (increment, cumulant, variance) = self.context, _parts(step, rate)
        fits = self.fits(context, exponent + cumulant * walk.total(variance) <= rate * walk.total(increment) + level)
        if fits is None or (found := self.bounds(walk, step, rate, ONE, [])) is None:
            return None
        power, bound = found.mean.statement.parts
        values = {"X": power.parts[0].parts[0], "y": bound.parts[0], "Y": exponent, "x": level}
        room = self.session.linear(context, exponent + values["y"] <= values["X"] + level, [fits])
        return room and self.by(context, "larger-exponent", [found.mean, rules.surely_true(room)], **values)

    def failure_at_most(self, event: Term, chance: Term) -> Theorem | None:
        """The event is an inequality, perhaps among alternatives and for every index. log(1/chance) is positive."""
        running, inner, body = None, self.context, event
        if isinstance(event, Over):
            inner, t, body = at_generic_index(self.session, self.context, event)
            running = Over("ForAll", t.name, body, event.low, event.high)
        for main in alternatives(body):
            guards = [_in_normal_form(inner, negated(each)) for each in alternatives(body) if each != main]
            if (sign := gap_of(main)) is None or sign[0].type.is_array or not self._is_random(main):
                continue
            for walk, step in self._steps(self._walks(-sign[0], running)):
                with suppress(IllFormed):
                    if proved := _Tail(self, walk, inner, event, running, main, guards, chance).by(step):
                        return proved
                if self.lacks_room:
                    return None
        return None


class _Tail:
    """Where the guards hold, the main inequality fails only if the walk's sum reaches a threshold."""

    def __init__(
        self,
        method: Chernoff,
        walk: Walk,
        inner: Context,
        event: Term,
        running: Over | None,
        main: Term,
        guards: list[Term],
        chance: Term,
    ) -> None:
        self._method, self._session, self._context = method, method.session, method.context
        self._walk, self._inner, self._event, self._running = walk, inner, event, running
        self._main, self._guards, self._chance, self._level = main, guards, chance, log(1 / chance)
        self._gap = (gap_of(main) or (ZERO, True))[0]
        self._now = walk.now

    def _is_constant(self, term: Term) -> bool:
        is_running = self._running is not None and self._running.index in term.free
        return not is_running and self._is_given(term)

    def _is_given(self, term: Term) -> bool:
        return Past(self._method.field).knows(self._context, term)

    def by(self, step: Step) -> Theorem | None:
        algebra, (increment, _, variance) = self._inner.algebra, _parts(step, ONE)
        poly = algebra.normal(self._gap + self._walk.total(increment, self._now))
        threshold = algebra.term(poly)
        if step.law in _AT_A_BEST_RATE and self._is_constant(threshold):
            for most in self._largest(variance):
                if proved := self._at_the_best_rate(step, threshold, most):
                    return proved
            return None
        for rate in self._rates(step, poly, variance):
            if proved := self._at_a_rate(step, threshold, rate):
                return proved
        return None

    def _largest(self, variance: Term) -> Iterator[Term]:
        """Bounds on the sum of the variances."""
        whole = self._walk.total(variance)
        facts = [each.statement for each in self._session.facts(self._context) if has_sequences(each.statement)]
        ranges = Ranges(
            self._inner, lambda each: self._is_given(each) and each.op != "Prefix", lambda _: [*self._guards, *facts]
        )
        for total in dict.fromkeys([self._walk.total(variance, self._now), whole]):
            yield from filter(self._is_constant, ranges.stated_above(total))
        if self._is_given(whole):
            yield whole

    def _rates(self, step: Step, threshold: Poly, variance: Term) -> Iterator[Term]:
        """A threshold such as rate*V + log(1/delta)/rate shows its rate."""
        algebra = self._inner.algebra
        if step.rate is not None:
            yield step.rate
            return
        logs = {atom for atom in algebra.normal(self._level).degrees if algebra.atoms[atom].op == "log"}
        own = Poly({monomial: w for monomial, w in threshold.terms.items() if any(a in logs for a, _ in monomial)})
        fixed = threshold.grouped(lambda atom: not self._is_constant(algebra.atoms[atom])).get((), NIL)
        for part in dict.fromkeys(algebra.term(each) for each in (own, fixed) if each and each != threshold):
            if self._is_constant(part):
                yield algebra.term(algebra.normal(self._level / part))
        if step.law == "bennett-lemma" and fixed == threshold and any(e.op == "log" for e in subterms(self._chance)):
            for most in self._largest(variance):
                yield log(1 + step.values["z"] * algebra.term(fixed) / most) / step.values["z"]

    def _guarded(self, context: Context) -> Context:
        return self._session.assuming(context, *self._guards) if self._guards else context

    def _at_the_best_rate(self, step: Step, threshold: Term, most: Term) -> Theorem | None:
        method, level = self._method, self._level
        name, scale = ("subgaussian", {}) if step.scale is None else ("bernstein", {"scale": step.scale})
        room = threshold if step.scale is None else Apply("+", threshold, -(step.scale * level))
        if not (enough := method.fits(self._context, level * most * 2 <= room**2)):
            return None
        if not method.fits(self._context, room > ZERO):
            method.lacks_room = self._event.op in ("<=", ">=") and bool(method.fits(self._context, room >= ZERO))
            return None
        if not (signs := method.by(self._context, f"{name}-rate", [], x=threshold, z=level, **scale)):
            return None

        def below(context: Context, fact: Theorem) -> Theorem | None:
            left, right = fact.statement.parts
            values = {"x": threshold, "y": most, "z": level, "s": left.parts[1], "t": right.parts[0].parts[1]}
            return method.by(context, f"{name}-threshold", [fact, enough, *signs.premises], **values, **scale)

        facts = rules.parts(signs)  # the first says that the rate is not negative
        return self._finished(step, facts[0].statement.parts[0], facts, below)

    def _at_a_rate(self, step: Step, threshold: Term, rate: Term) -> Theorem | None:
        method, (_, cumulant, variance) = self._method, _parts(step, rate)
        room = cumulant * self._walk.total(variance, self._now) + self._level <= rate * threshold
        if not (method.fits(self._context, rate > ZERO) and method.fits(self._guarded(self._inner), room)):
            return None

        def below(context: Context, fact: Theorem) -> Theorem | None:
            left, right = fact.statement.parts
            return method.by(context, "threshold-at-a-rate", [fact], r=rate, s=left.parts[1], y=right, x=threshold)

        return self._finished(step, rate, [], below)

    def _finished(
        self, step: Step, rate: Term, facts: list[Theorem], below: Callable[[Context, Theorem], Theorem | None]
    ) -> Theorem | None:
        """From the event that Ville's or Markov's inequality is about, to ours."""
        session, context = self._session, self._context
        found = self._method.bounds(self._walk, step, rate, self._chance, facts)
        if found is None or (tail := session.applied(context, found.tail, self._method.prove)) is None:
            return None
        good = tail.statement.parts[0].parts[0].parts[0]
        # The range of the index is assumed first, since a mean cannot use what comes after a random assumption.
        within = session.assuming(self._inner, good)
        guarded = self._guarded(within)
        fact: Theorem | None = within.assumptions[0]
        if self._walk.k is not None:
            fact = session.applied(within, rules.instance(within.assumptions[0], self._now))
        proved = fact and session.linear(guarded, self._main, [below(guarded, fact)])
        if proved is None:
            return None
        proved = rules.discharged(rules.discharged(proved, guarded) if self._guards else proved, within)
        if self._guards:
            body = self._event if self._running is None else self._running.body
            if (proved := session.linear(self._inner, implies([good], body), [proved])) is None:
                return None
        if self._running is not None:
            within, t = context.assuming(good), self._running.variable
            inner = within.assuming(*self._inner.conditions)
            proved = rules.detached(inner, rules.discharged(proved, self._inner), inner.assumptions)
            proved = rules.discharged(rules.detached(inner, proved, within.assumptions), inner)
            proved = rules.discharged(rules.generalised(within, self._event, t, proved), within)
        inclusion = rules.surely_true(proved)
        return self._method.by(context, "larger-event", [inclusion, tail], G=good, Q=self._event, r=self._chance)
