"""Bounds that give the order of a sum, a logarithm or an exponential."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ..core.terms import ONE, ZERO, Apply, Name, Number, Over, Term
from ..core.traverse import conjuncts, substitute, subterms
from ..core.types import Type
from ..errors import IllFormed
from .goals import inside
from .instances import law_parts
from .logic.context import Theorem
from .logic.magnitudes import by_magnitudes
from .session import Prover
from .suggest import power_of
from .triggers import slotted

_SLOW = Number(Fraction(1, 32)), Number(Fraction(1, 1024))  # the powers that a logarithm is compared with
_DECAYS = tuple(map(Number, (1, 2, 8)))
_STEPS = 200_000


class Growth:
    def __init__(self, prover: Prover, growing: Sequence[Term], constants: Sequence[Term]) -> None:
        """`constants` are positive terms that a hidden constant may be, the least first."""
        self._prover, self._session, self._root = prover, prover.session, prover.session.root
        self._growing, self._constants = growing, constants
        self._law = partial(law_parts, self._session, self._root)
        self._seen: set[Term] = set()
        self.facts: list[Theorem] = []

    def proves(self, goal: Term) -> Theorem | None:
        session = self._session
        facts = [*session.facts(self._root), *self.facts]
        theorem = by_magnitudes(self._root, goal, facts, session.solver, _STEPS)
        session.meter.spend(2000 + session.solver.steps / 2)
        return theorem

    def proves_with_few(self, goal: Term) -> Theorem | None:
        """For the reader, from just the facts that it needs."""
        if (theorem := self.proves(goal)) is None:
            return None
        for fact in theorem.premises:
            fewer = [each for each in theorem.premises if each is not fact]
            theorem = by_magnitudes(self._root, goal, fewer, self._session.solver, _STEPS) or theorem
        return theorem

    def learn(self, term: Term) -> None:
        """About its parts, and the parts of their bounds."""
        for part in reversed(list(inside(term))):
            if part not in self._seen:
                self._seen.add(part)
                with suppress(IllFormed):
                    for fact in filter(None, self._about(part)):
                        self.facts.append(fact)
                        if isinstance(part, Over):
                            self._learn_of_bound(fact)

    def _learn_of_bound(self, fact: Theorem) -> None:
        """A bound that may be 0 says nothing of sizes, so it is chained with its own bounds here."""
        for side in (each for each in fact.statement.parts if not isinstance(each, Over)):
            self.learn(side)
        small, large = fact.statement.parts
        for later in [e for e in self.facts if e.statement.op == fact.statement.op == "<=" and e is not fact]:
            if later.statement.parts[0] == large:
                chained = self._session.linear(self._root, small <= later.statement.parts[1], [fact, later])
                self.facts += [chained] if chained else []

    def _about(self, term: Term) -> Iterator[Theorem | None]:
        match term:
            case Apply("log", (x,)):
                yield from self._of_logarithm(term, x)
            case Apply("exp", (x,)):
                yield self._session.side_condition(self._root, term <= ONE)
                yield from (each for r in _DECAYS for each in self._law("decaying-exp", x=x, r=r))
            case Apply("**", (base, power)) if not power.free.isdisjoint(each.name for each in self._growing):
                yield self._session.side_condition(self._root, term <= ONE)
                yield from (each for r in _DECAYS for each in self._law("decay-and-power", x=base, y=power, r=r))
            case Over("Sum" | "Prefix") if term.type.is_number and term.has_whole_limits:
                yield from list(self._of_powers(term)) or self._of_sequence(term)

    def _of_logarithm(self, term: Term, x: Term) -> Iterator[Theorem | None]:
        session, root = self._session, self._root
        yield from (each for r in _SLOW for each in self._law("logarithm-and-power", x=x, r=r))
        for least in (Number(3), Number(2)):
            for rising in self._law("rising-log", x=least, y=x):
                yield session.closed(root, term >= (ONE if least == Number(3) else ONE / 2), [rising])
                break
        for n in () if x in self._growing or not x.free else self._growing:
            yield from self._law("rising-log", x=n, y=x)
            bounds = ((4 * each, Number(r)) for each in self._constants for r in (1, 4))
            for y, r in bounds:
                law = session.law(root, "logarithm-of-a-bound", x=x, y=y, z=n, r=r)
                if found := session.applied(
                    root, law, lambda _, e: self.proves(e) if e.op == "<=" else session.side_condition(root, e)
                ):
                    yield found
                    break

    def _of_powers(self, total: Over) -> Iterator[Theorem]:
        """For terms that are multiples of a power of the index."""
        k, algebra = total.variable, self._root.algebra
        powers = [each for each in inside(total.body) if each.op == "**" and each.parts[0] == k]
        literal = (
            power_of(substitute(total.body, dict.fromkeys(total.body.free - {k.name}, ONE)), k)
            if _is_plain(total)
            else None
        )
        r = powers[0].parts[1] if powers and powers[0].parts[1].free else None if literal is None else Number(literal)
        if r is not None and not algebra.normal(total.low - 1):
            yield from self._law("power-sum", n=total.high, r=r) or self._law("convergent-power-sum", n=total.high, r=r)
            yield from self._law("harmonic-sum", n=total.high) if r == Number(-1) else ()

    def _of_sequence(self, total: Over) -> Iterator[Theorem | None]:
        """The first bound that is proved: by what a term's denominator grows to, or by the number of terms."""
        session, root, count = self._session, self._root, total.high - total.low + 1
        prove = partial(self._prover.prove, depth=session.effort.depth)
        bottom = slotted(total).parts[1] if total.body.op == "/" else ZERO
        if any(isinstance(each, Over) for each in subterms(bottom)):
            potential = bottom * 2 if bottom.op == "sqrt" else Apply("log", bottom)
            law = session.law(root, "telescoping", a=slotted(total), b=potential, lo=total.low, hi=total.high)
            if summed := session.applied(root, law, prove):
                bound = root.algebra.term(root.algebra.normal(summed.statement.parts[0]))
                yield session.linear(root, total <= bound, [summed])
                return
        universals = (each for each in self._session.theory.hypotheses if isinstance(each, Over))
        sides = (side for each in universals for part in conjuncts(each.body) for side in part.parts)
        limits = dict.fromkeys(
            e for e in sides if type(e) is Name and e.type is Type.REAL and e.name in self._root.names
        )
        bounds = [count * each for limit in (*limits, ONE) for each in (limit, limit**2)]
        yield next(filter(None, (prove(root, total <= each) for each in bounds)), None)


def _is_plain(total: Over) -> bool:
    return all(each.type.is_number for each in subterms(total.body))
