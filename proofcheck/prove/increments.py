"""The laws that may bound the generating function of one term of a sum, given the past."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from ..core.linear import offset
from ..core.ops.conditioning import at_time
from ..core.ops.distributions import Normal
from ..core.ops.logic import RELATIONS
from ..core.ops.norms import norm
from ..core.terms import ONE, ZERO, Bind, Item, Name, Number, Term
from ..core.traverse import substitute, subterms
from ..errors import IllFormed
from .events import negated
from .goals import field_given, gap_of, inside, is_mean, smaller_first
from .instances import facts_about
from .logic import rules
from .logic.context import Context, Theorem
from .logic.martingales import Past
from .logic.polynomials import Poly
from .logic.quantifiers import at_value
from .ranges import Ranges
from .session import Prover

_DELAYS = (-1, 0, 1, 2)
_DEPTH = 1


class Step(NamedTuple):
    """A law, and the values of its names but for the rate."""

    law: str
    values: dict[str, Term]
    scale: Term | None = None  # of Bernstein's tail
    rate: Term | None = None  # if it holds at only one
    hypotheses: tuple[tuple[Theorem, Term], ...] = ()  # for every rate, each with the weight of its term


def pasts(context: Context, k: Name, term: Term) -> Iterator[Past]:
    """What may have come just before the term k of a sum."""
    theory = context.theory
    if (filtration := theory.fields.filtration) is not None:
        fields = [at_time(filtration, context.algebra.term(context.algebra.index(k + each))) for each in _DELAYS]
        for before, now in pairwise(fields):
            if Past(now).knows(context, term):
                yield Past(before)
                return
    if theory.fields:
        return
    structures, latest = theory.structures, dict[str, tuple[int, Term]]()
    for name, _, high in context.dependence.reads(term, context.holds):
        if high is not None and (shift := offset(high, k.name)) is not None and name in structures.roots:
            latest[name] = max(latest.get(name, (shift, high)), (shift, high), key=lambda each: each[0])
    items = [Item(theory.names[name], index) for name, (_, index) in latest.items()]
    yield from (Past(new=(each,)) for each in items if each.name in structures.fair)
    apart = [each for each in items if each.name in structures.termwise or each.name in structures.laws]
    yield from [Past(new=tuple(apart))] if len(apart) > 1 else []
    yield from (Past(new=(each,)) for each in apart)


class Increments:
    def __init__(self, prover: Prover, context: Context, past: Past, term: Term) -> None:
        self._prover, self._session, self._context = prover, prover.session, context
        self._past, self._term, self._algebra = past, term, context.algebra
        self._knows = partial(past.knows, context)
        self._fixed = Ranges(context, lambda each: not context.theory.is_random(each), self._relations)
        self._tight = Ranges(context, self._knows, self._relations)

    def _facts(self, term: Term, ops: tuple[str, ...]) -> list[Theorem]:
        def found() -> list[Theorem]:
            return list(facts_about(self._session, self._context, term, lambda e: e if e.op in ops else None))

        return self._session.once(("about", self._context, term, ops), found, [])

    def _relations(self, term: Term) -> list[Term]:
        return [each.statement for each in self._facts(term, tuple(RELATIONS))]

    def _bounds_on_means(self) -> Iterator[tuple[Term, Term]]:
        """Each term whose mean a hypothesis bounds, with the bound."""
        for relation in self._relations(self._term):
            small, large = smaller_first(relation) if gap_of(relation) else relation.parts
            if is_mean(small) and (field_given(small) is None) == (self._past.field is None):
                yield small.parts[0], large

    def _radii(self, *instead: Term) -> Iterator[tuple[Term, Term]]:
        """Centres and radii: first with a radius that is not random. These relations replace the hypotheses."""
        relations = (lambda _: instead) if instead else self._relations
        found = []
        for outer in (self._fixed, None) if self._past != Past() else (self._fixed,):
            if ball := Ranges(self._context, self._knows, relations, outer).ball(self._term):
                found.append(tuple(map(self._tight.simplified, ball)))
                if found[-1] not in found[:-1]:
                    yield found[-1][0], found[-1][1]

    def _means(self) -> list[Term]:
        """The least stated bound on its mean comes first."""
        try:
            mean = self._tight.simplified(self._past.mean(self._context, self._term))
        except IllFormed:
            return []
        meanless = Ranges(self._context, lambda each: not any(map(is_mean, inside(each))), self._relations)
        return [*list(meanless.stated_above(mean))[:1], mean]

    def steps(self) -> Iterator[Step]:
        yield from self._subgaussian()
        means = self._means()
        for mean in means:
            for centre, radius in self._radii():
                yield Step("hoeffding-lemma", {"X": self._term, "x": mean, "s": centre, "z": radius})
        for mean in means:
            yield from self._light_tailed(mean)
            yield from self._bounded_above(mean)
        for power, bound in self._bounds_on_means():
            if power.op == "exp" and (found := self._tight.multiple(power.parts[0], self._term)):
                rate, rest = found
                values = {"X": self._term + rest / rate, "z": bound}
                yield Step("exponential-moment", values, rate=rate)

    def _subgaussian(self) -> Iterator[Step]:
        stated = list(self._subgaussian_terms())
        for subject, variance, hypothesis in stated:
            if found := self._tight.multiple(self._term, subject):
                values, used = {"X": subject, "y": variance, "s": found[0]}, ((hypothesis, ONE),) if hypothesis else ()
                if self._context.theory.is_random(found[0]) and (size := self._fixed.size(found[0])) is not None:
                    yield Step("bounded-weight", {**values, "z": size}, hypotheses=used)
                yield Step("subgaussian-term", values, hypotheses=used)
        if len(stated) > 1:
            yield from self._of_several(stated)

    def _of_several(self, stated: list[tuple[Term, Term, Theorem | None]]) -> Iterator[Step]:
        """If they are independent, normal forms take the generating function of their sum apart."""
        total, spread, used = ZERO, ZERO, list[tuple[Theorem, Term]]()
        for monomial, weight in self._tight.unknown(self._term).items():
            part = self._algebra.term(weight) * self._algebra.term(Poly.of(monomial))
            for subject, variance, hypothesis in stated:
                if found := self._tight.multiple(part, subject):
                    total, spread = total + found[0] * subject, spread + found[0] ** 2 * variance
                    used += [(hypothesis, found[0])] if hypothesis else []
                    break
            else:
                return
        yield Step("subgaussian-term", {"X": total, "y": spread, "s": ONE}, hypotheses=tuple(used))

    def _subgaussian_terms(self) -> Iterator[tuple[Term, Term, Theorem | None]]:
        theory = self._context.theory
        for fact in self._facts(self._term, ("Every",)):
            every = fact.statement
            assert isinstance(every, Bind)
            for bound in (each for each in subterms(every.body) if gap_of(each)):
                mean, large = smaller_first(bound)
                if is_mean(mean) and mean.parts[0].op == "exp" and large.op == "exp":
                    exponents = mean.parts[0].parts[0], large.parts[0] * 2
                    subject, variance = (self._tight.simplified(substitute(e, {every.bound: ONE})) for e in exponents)
                    yield subject, variance, fact
        for each in dict.fromkeys(inside(self._term)):
            law = theory.structures.laws.get(each.name) if isinstance(each, Name | Item) else None
            if law is not None and law.op == Normal.name and each.type.is_number:
                yield each - theory(law.parts[0]), theory(law.parts[1]) ** 2, None

    def _light_tailed(self, mean: Term) -> Iterator[Step]:
        """From E(exp(u**2/sigma**2)) <= exp(1), as if the size of u were at most sigma."""
        for power, _ in self._bounds_on_means():
            for square in (each for each in inside(power) if power.op == "exp" and _is_a_square(each)):
                if found := self._tight.multiple(power.parts[0], square):
                    for _, radius in self._radii(square <= 1 / found[0]):
                        yield Step("light-tail", {"X": self._term, "x": mean, "y": radius**2, "Y": power.parts[0]})

    def _bounded_above(self, mean: Term) -> Iterator[Step]:
        found = [
            {"X": self._term, "x": mean, "s": centre, "y": variance, "z": most}
            for centre, variance in dict.fromkeys(self._second_moments(mean))
            for most in dict.fromkeys(self._heights(centre))
        ]
        found.sort(key=lambda each: any(map(is_mean, inside(each["z"]))))
        yield from (Step("bernstein-lemma", each, scale=each["z"] / 3) for each in found)
        yield from (Step(name, each) for name in ("freedman-lemma", "bennett-lemma") for each in found)

    def _heights(self, centre: Term) -> Iterator[Term]:
        """How far above the centre it may be, for all terms of the sum."""
        ranges = Ranges(self._context, self._knows, self._relations, self._fixed)
        stated = next(self._fixed.stated_above(self._term - centre), None)
        found = [] if stated is None else [stated]
        if (stated is None or any(map(is_mean, inside(stated)))) and (ball := ranges.ball(self._term)):
            found += map(self._tight.simplified, (ball.centre + ball.radius - centre, ball.radius * 2))
        for each in found:
            if self._context.owner(each) is self._context and self._context.fresh:
                indexed = Ranges(self._context, lambda term: self._context.fresh.isdisjoint(term.free), self._relations)
                yield from [] if (most := indexed.above(each)) is None else [most]
            elif not self._context.theory.is_random(each):
                yield ZERO if self._context.holds(each <= ZERO) else each

    def _second_moments(self, mean: Term) -> Iterator[tuple[Term, Term]]:
        """Centres, each with a bound on the mean square about it."""
        for square, bound in self._bounds_on_means():
            if _is_a_square(square):
                yield from ((centre, radius**2) for centre, radius in self._radii(square <= bound))
        algebra = self._algebra
        groups = algebra.normal(self._term).grouped(lambda atom: not self._knows(algebra.atoms[atom]))
        drift = algebra.term(groups[()]) if () in groups else ZERO
        for centre in (drift, mean):
            with suppress(IllFormed):
                yield centre, self._tight.simplified(self._past.mean(self._context, (self._term - centre) ** 2))
        # A term between 0 and b has a mean square of at most b times its mean.
        for centre, radius in self._radii():
            if algebra.normal((centre - drift) ** 2) == algebra.normal(radius**2):
                yield drift, self._tight.simplified((centre - drift) * (mean - drift) * 2)

    def premise(self, step: Step, context: Context, goal: Term) -> Theorem | None:
        """One of the step's law."""
        session = self._session
        if goal.op == "surely":
            return (proved := self.premise(step, context.sure, goal.parts[0])) and rules.surely_true(proved)
        if not is_mean(mean := goal.parts[0]) or mean.parts[0].op != "exp":
            products = self._products() if goal.free & self._term.free else []
            at_once = products and (session.linear(context, goal, products) or session.closed(context, goal, products))
            return at_once or self._prove(context, goal)
        if not step.hypotheses:
            return self._prover.briefly(context, goal)
        rate = goal.parts[1].parts[0].parts[0].parts[0].parts[0]  # of exp(rate**2*y/2)
        found = [self._at_rate(context, fact, rate * weight) for fact, weight in step.hypotheses]
        facts = [each for each in found if each]
        return session.linear(context, goal, found) or (session.closed(context, goal, facts) if facts else None)

    def _at_rate(self, context: Context, fact: Theorem, rate: Term) -> Theorem | None:
        instance = self._session.applied(context, at_value(context, fact, rate), self._prove)
        if instance is None or instance.statement.op != "or":
            return instance
        guards = [self._prove(context, negated(each)) for each in instance.statement.parts[:-1]]
        return self._session.linear(context, instance.statement.parts[-1], [instance, *guards])

    def _prove(self, context: Context, goal: Term) -> Theorem | None:
        return self._prover.prove(context, goal, _DEPTH, may_induct=False)

    def _products(self) -> list[Theorem]:
        """Cauchy-Schwarz for its inner products as they are written, which normal forms multiply out."""

        def sizes(vector: Term) -> list[Term]:
            found = (self._fixed.size(vector), self._tight.size(vector), norm(vector))
            return [each for each in dict.fromkeys(found) if each is not None]

        def facts() -> Iterator[Theorem]:
            for u, v in (each.parts for each in dict.fromkeys(inside(self._term)) if each.op == "inner"):
                for x, y in product(sizes(u), sizes(v)):
                    law = self._session.law(self._context, "product-of-sizes", u=u, v=v, x=x, y=y)
                    if proved := self._session.applied(self._context, law, self._prove):
                        size, square = rules.parts(proved)
                        yield from (size, square)
                        yield from [rules.averaged(square, self._past.field)] if self._past.field is not None else []

        return self._session.once(("products", self._context, self._past, self._term), lambda: list(facts()), [])


def _is_a_square(term: Term) -> bool:
    return term.op == "**" and term.parts[1] == Number(2)
