"""Induction on a horizon, on the goal as it stands or on a stronger one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce

from flint import fmpq

from ..core.linear import linear_form
from ..core.terms import ZERO, Apply, Item, Name, Number, Over, Term
from ..core.traverse import rewrite, substitute, subterms
from ..core.types import Type
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import Poly
from .lyapunov import Invariants
from .potentials import ROUND, by_increments, linear_rule, potentials
from .session import Prover
from .triggers import slotted

_STARTS = (4, 3, 2, 1, 0, -1)
_MOST_STEPS = 24


def by_induction(prover: Prover, context: Context, goal: Over, depth: int) -> Theorem | None:
    law = prover.session.law(context, "induction", p=slotted(goal), lo=goal.low, hi=goal.high)
    proved = prover.session.applied(
        context, law, lambda inner, premise: prover.prove(inner, premise, depth, may_induct=False)
    )
    if proved is None:
        return None
    index = context.unused("#k", goal)  # the law names its index differently
    return rules.generalised(context, goal, index, rules.instance(proved, index))


def horizons(prover: Prover, goal: Term) -> list[Name]:
    counts = []
    for each in subterms(goal):
        if isinstance(each, Over | Item) or each.op in ("**", "factorial", "mpow"):
            counts.append(each.index if isinstance(each, Item) else each.parts[-1])
    names = (atom for count in counts for atom in linear_form(count) if type(atom) is Name and atom.name in goal.free)
    sizes = {
        name for each in prover.session.theory.statement.variables.values() for size in each.shape for name in size.free
    }
    return [e for e in dict.fromkeys(names) if isinstance(e, Name) and e.type is Type.INT and e.name not in sizes]


def on_horizon(
    prover: Prover, context: Context, goal: Term, depth: int, with_potentials: bool = True
) -> Iterator[Callable[[], Theorem | None]]:
    for horizon in horizons(prover, goal):
        starts = [Number(each) for each in _STARTS] + [each for each in horizons(prover, goal) if each != horizon]
        if (start := next((each for each in starts if context.holds(horizon >= each)), None)) is None:
            continue
        index, stronger = context.unused("#k", goal), []
        if with_potentials and (sign := gap_of(goal)):
            for each in potentials(prover, sign[0], horizon):
                yield partial(by_increments, prover, context, goal, each, horizon, depth)
                stronger.append(sign[0] - substitute(each.term, {ROUND.name: horizon}) >= ZERO)
        goals = [
            Over("ForAll", index.name, substitute(each, {horizon.name: index}), start, horizon)
            for each in (goal, *stronger)
        ]
        for universal in sorted(goals, key=lambda each: _may_shrink(prover, context, each)):
            yield partial(_up_to, prover, context, goal, universal, depth)


def by_invariant(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    for horizon in horizons(prover, goal)[:1]:
        invariants = Invariants(prover.session, context, goal, horizon)
        for each in invariants if context.holds(horizon >= invariants.first) else ():
            universal = Over("ForAll", invariants.index.name, each, Number(invariants.first), horizon)
            if theorem := _up_to(prover, context, goal, universal, depth):
                return theorem
    return None


def by_contraction(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """A[n] <= r**n*A[0], for a number n, from A[k + 1] <= r*A[k]."""
    (small, large), theory, k = smaller_first(goal), prover.session.theory, context.unused("#k", goal)
    items = [e for e in subterms(small) if isinstance(e, Item) and e.name in theory.unfoldable]
    ends = {(max(theory.recurrences[each.name].bases), each.index) for each in items}
    if len(ends) != 1 or not isinstance((end := ends.pop())[1], Number):
        return None
    session, first, steps = prover.session, end[0], int(end[1].value) - end[0]
    size = rewrite(small, lambda each: each.at(k) if isinstance(each, Item) and each in items else None)
    start, before = (substitute(size, {k.name: each}) for each in (Number(first), k - 1))
    if not 2 <= steps <= _MOST_STEPS or (rate := _root(context, large / start, steps)) is None:
        return None
    universal = Over("ForAll", k.name, size <= rate * before, Number(first + 1), end[1])
    if (step := prover.prove(context, universal, depth - 1, may_induct=False)) is None:
        return None
    scaled = []
    for n in range(steps):
        own = session.applied(context, rules.instance(step, Number(first + steps - n)))
        gap = ZERO if own is None else own.statement.parts[1] - own.statement.parts[0]
        signs = [session.side_condition(context, rate**n >= ZERO), session.linear(context, gap >= ZERO, [own])]
        if not all(signs):
            return None
        scaled.append(
            rules.detached(context, session.law(context, "product", x=rate**n, y=gap), list(filter(None, signs)))
        )
    return session.linear(context, goal, scaled)


def _root(context: Context, quotient: Term, order: int) -> Term | None:
    algebra, powers = context.algebra, Counter[Poly]()
    (top, above), (bottom, below) = (algebra.factors(algebra.normal(each)) for each in quotient.parts)
    for factor, n in (*above, *((factor, -n) for factor, n in below)):
        powers[factor] += n
    if not top or not bottom or any(n % order for n in powers.values()):
        return None
    number = abs(top / bottom)
    p, q = number.p.root(order), number.q.root(order)
    factors = (algebra.term(factor) ** Number(n // order) for factor, n in powers.items() if n)
    return reduce(Term.__mul__, factors, Number(Fraction(int(p), int(q)))) if fmpq(p, q) ** order == number else None


def _may_shrink(prover: Prover, context: Context, universal: Over) -> bool:
    """A gap that never shrinks makes for an easy step."""
    if (sign := gap_of(universal.body)) is None:
        return False
    later = substitute(sign[0], {universal.index: universal.variable + 1})
    return prover.session.is_false(context, universal.with_parts(later >= sign[0], universal.low, universal.high - 1))


def _up_to(prover: Prover, context: Context, goal: Term, universal: Over, depth: int) -> Theorem | None:
    session = prover.session
    if session.is_false(context, universal) or not (proved := by_induction(prover, context, universal, depth - 1)):
        return None
    last = session.applied(context, rules.instance(proved, universal.high))
    return last and (
        last if last.statement == goal else prover.given(context, goal, [last], depth - 1, may_induct=False)
    )


def by_closed_forms(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """Write each first-order linear recurrence in the goal as a discounted sum."""
    session, equations = prover.session, []
    for item in dict.fromkeys(each for each in inside(goal) if isinstance(each, Item) and each.index.free):
        index = context.unused("#k", item)
        if item.name in session.theory.unfoldable and (form := _closed_form(prover, context, item, index)) is not None:
            first = Number(min(session.theory.recurrences[item.name].bases))
            universal = Over("ForAll", index.name, Apply("==", item.at(index), form), first, item.index)
            proved = item.index.type is Type.INT and by_induction(prover, context, universal, 1)
            if proved and (equation := session.applied(context, rules.instance(proved, item.index))):
                equations.append(equation)
    return prover.given(context, goal, equations, depth, may_induct=False) if equations else None


def _closed_form(prover: Prover, context: Context, item: Item, index: Name) -> Term | None:
    s, theory = context.unused("#s", index, item), prover.session.theory
    if (form := linear_rule(prover, context, item, s)) is None:
        return None
    (rate, added), ((first, base),) = form, theory.recurrences[item.name].bases.items()
    base = substitute(base, theory.placed(item.name, item.places))
    return rate ** (index - first) * base + Over("Sum", s.name, rate ** (index - s) * added, first + 1, index)
