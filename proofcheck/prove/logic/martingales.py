"""Ville's inequality, for a sum whose terms each obey a law of means given the past.

docs/conditioning.md says why this is sound.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

from ...core.laws import LAWS, RANDOM_NAMES
from ...core.ops.concentration import STEPS, failure
from ...core.ops.conditioning import known
from ...core.ops.internal import implies
from ...core.ops.powers import exp, log
from ...core.ops.probability import E
from ...core.terms import ZERO, Apply, Item, Name, Over, Term, is_internal
from ...core.traverse import rewrite
from ...core.types import Type
from ...errors import IllFormed
from .conditioning import is_apart
from .context import Context, Theorem, conclude
from .dependence import Read
from .polynomials import Poly
from .rules import filled, refuse_random


class Past(NamedTuple):
    """A σ-field of the proof's chain, or else all that some new terms are independent of, or have mean zero given.

    With neither, it is the trivial field.
    """

    field: Term | None = None
    new: tuple[Item, ...] = ()

    def knows(self, context: Context, term: Term) -> bool:
        if not context.theory.is_random(term):
            return True
        if not self.new:
            return self.field is not None and context.holds(known(term, self.field))
        if self._is_fair(context):
            reads = context.dependence.reads(term, context.holds)
            return all(context.dependence.is_known_before(self.new[0], each, context.holds) for each in reads)
        return all(is_apart(context.algebra, each, term) for each in self.new)

    def _is_fair(self, context: Context) -> bool:
        return len(self.new) == 1 and self.new[0].name in context.theory.structures.fair

    def mean(self, context: Context, term: Term) -> Term:
        if not self.new or (not self._is_fair(context) and self._is_new(context, term)):
            return E(term, given=self.field)
        algebra = context.algebra
        groups = algebra.normal(term).grouped(lambda atom: not self.knows(context, algebra.atoms[atom]))
        parts = (
            algebra.term(rest) * self._of_monomial(context, algebra.term(Poly.of(own))) if own else algebra.term(rest)
            for own, rest in groups.items()
        )
        return reduce(Term.__add__, parts, ZERO)

    def _of_monomial(self, context: Context, monomial: Term) -> Term:
        is_fair = self._is_fair(context)
        if monomial == self.new[0] if is_fair else self._is_new(context, monomial):
            return ZERO if is_fair else E(monomial)
        for one, other in (monomial.parts, monomial.parts[::-1]) if monomial.op == "inner" else ():
            if self.knows(context, other):
                mean = self._of_monomial(context, one)
                return ZERO if is_fair else Apply("inner", mean, other)
        if is_fair and monomial.op == "at" and all(map(context.theory.is_fixed, monomial.parts[1:])):
            return self._of_monomial(context, monomial.parts[0])
        raise IllFormed(monomial)

    def _is_new(self, context: Context, term: Term) -> bool:
        """Whether it is a function of the new terms alone."""
        own = {Read(each.name, each.index, each.index) for each in self.new}
        return own.issuperset(context.dependence.reads(term, context.holds))

    def require_sound(self, context: Context) -> None:
        theory = context.theory
        # With a field, the finite law keeps no independence of names.
        if not context.is_sure or (self.new and (theory.fields or self.field is not None)):
            raise IllFormed("the past")
        if self.field is not None and self.field not in theory.fields:
            raise IllFormed(self.field)
        for position, each in enumerate(self.new):
            if not isinstance(theory.admit(each), Item) or not each.index.type.is_whole:
                raise IllFormed(each)
            if not self._is_fair(context) and not is_apart(context.algebra, each, *self.new[:position]):
                raise IllFormed(each)


class Bounds(NamedTuple):
    """With S and V the sums of the increments and the variances, both are about rate*S - cumulant*V."""

    mean: Theorem  # the mean of its exponential is at most 1
    tail: Theorem  # it ever reaches log(1/chance) with probability at most the chance


def ville(
    inner: Context,
    k: Name,
    past: Past,
    name: str,
    values: Mapping[str, Term],
    chance: Term,
    prove: Callable[[Context, Term], Theorem | None],
) -> Bounds | None:
    """From the law of this name for the term k, in a context that assumes only low <= k and k <= high."""
    context, theory = inner.parent, inner.theory
    match inner.conditions:
        case (Apply("<=", (low, one)), Apply("<=", (other, high))) if one == k == other and name in STEPS:
            pass
        case _:
            raise IllFormed(k)
    if context is None or not is_internal(k.name) or k.type is not Type.INT or k.name in context.names:
        raise IllFormed(k)
    past.require_sound(inner)
    law = LAWS[name]

    def fill(term: Term) -> Term:
        return filled(inner, term, law.types, {each: values[each] for each in law.types})

    def given_the_past(part: Term) -> Term | None:
        if part.op == "E":
            return past.mean(inner, fill(part.parts[0]))
        return fill(part) if isinstance(part, Name) else None

    mean, bound = law.conclusion.parts
    rate, increment, cumulant, variance = map(fill, (*mean.parts[0].parts[0].parts, *bound.parts[0].parts))
    constants = (rate, cumulant, chance, low, high)
    refuse_random(context, constants)
    if any(k.name in each.free for each in constants) or not (low.type.is_whole and high.type.is_whole):
        raise IllFormed(k)
    if not all(past.knows(inner, values[each]) for each in law.types.keys() - RANDOM_NAMES):
        return None
    j = inner.unused("#k", *constants, *values.values(), *past.new, ZERO if past.field is None else past.field)
    earlier = [theory.substitute(each, {k.name: j}) for each in (increment, variance)]
    if not all(past.knows(inner.ranging(j, low, k - 1), each) for each in earlier):
        return None
    proofs = []
    for premise in (rewrite(each, given_the_past) for each in law.premises):
        if (proved := prove(inner, premise)) is None:
            return None
        proofs.append(inner.check(proved, premise))

    def sums(last: Term) -> tuple[Term, Term]:
        total, spread = (Over("Sum", j.name, each, low, last) for each in earlier)
        return rate * total, cumulant * spread

    (total, spread), (running, running_spread) = sums(high), sums(k)
    always = Over("ForAll", k.name, running < running_spread + log(1 / chance), low - 1, high)
    rule = f"Ville's inequality, with {name}"
    return Bounds(
        conclude(context, E(exp(total - spread)) <= exp(ZERO), rule, proofs),
        conclude(context, implies([chance > ZERO], failure(always) <= chance), rule, proofs),
    )
