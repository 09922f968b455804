"""Guessing a potential: a term that telescopes, and that a proof on paper would drop in its last line."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from typing import NamedTuple

from ..core.inlining import STEP
from ..core.linear import from_linear_form, linear_form, offset
from ..core.operations import size_bound
from ..core.terms import ONE, ZERO, Apply, Call, Item, Name, Over, Term
from ..core.traverse import replaced, substitute, subterms
from ..core.types import Type
from .goals import as_sum, gap_of, indexed, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import NIL
from .logic.theory import Theory
from .session import Prover

ROUND = Name("#round", Type.INT)


class Potential(NamedTuple):
    term: Term  # after round ROUND
    at_first: Term | None = None  # the part of the goal that covers it before the first round


def potentials(prover: Prover, gap: Term, horizon: Name) -> list[Potential]:
    theory, found = prover.session.theory, []
    addends = _addends(gap, horizon)
    # A term in the starting point is often what is left of a telescoping sum, whose other end was dropped.
    for later in (ROUND + 1, ROUND):
        for start, moved in _starts(theory, gap, later):
            for size, printed in [(start, start), *(pair for pair in _bounded(theory) if start in inside(pair[0]))]:
                if parts := {part: weight for part, weight in addends.items() if printed in inside(part)}:
                    at_first = from_linear_form(parts)
                    term = replaced(at_first, printed, replaced(size, start, moved))
                    is_averaged = theory.is_random(term) and not theory.is_random(gap)
                    found.append(Potential(Apply("E", term) if is_averaged else term, at_first))
    for body, total in as_sum(gap, ROUND):
        if (shift := offset(total.high, horizon.name)) is not None:
            found += [Potential(substitute(each, {ROUND.name: ROUND + shift})) for each in _tails(prover, body, ROUND)]
    return found or list(map(Potential, _distances(prover, gap)))


def by_increments(
    prover: Prover, context: Context, goal: Term, potential: Potential, horizon: Name, depth: int
) -> Theorem | None:
    """Prove cost[t] <= P[t-1] - P[t] + rest/T, which has no sums, and then sum over t."""
    session, (rest, _) = prover.session, gap_of(goal) or (ZERO, True)
    pieces = as_sum(rest, rules.SLOT)
    if len(spans := {(total.low, total.high) for _, total in pieces}) != 1:
        return None
    ((low, high),) = spans
    if not low.type.is_whole or (shift := offset(high, horizon.name)) is None:
        return None
    for _, total in pieces:
        rest = replaced(rest, total, ZERO)
    first, current = (substitute(potential.term, {ROUND.name: each - shift}) for each in (low - 1, rules.SLOT))
    first = first if potential.at_first is None else potential.at_first
    share = context.algebra.term(context.algebra.normal(rest - first)) / (high - low + 1)
    cost = -Apply("+", share, *(body for body, _ in pieces))
    law = session.law(context, "telescoping", a=cost, b=-current, lo=low, hi=high)
    summed = session.applied(context, law, partial(prover.prove, depth=depth - 1, may_induct=False))
    return summed and prover.given(context, goal, [summed], depth - 1, may_induct=False)


def _addends(term: Term, horizon: Name) -> dict[Term, Fraction]:
    """Those that do not grow with the horizon. Brackets with such a term and another are multiplied out."""
    found = {}
    for part, weight in linear_form(term).items():
        op, form = part.op, {}
        if op in ("*", "/"):
            side = 1 if op == "*" and horizon.name in part.parts[1].free else 0
            form = linear_form(part.parts[side]) if horizon.name in part.parts[side].free else {}
        if len(form) > 1:
            for each, factor in _addends(from_linear_form(form), horizon).items():
                found[part.with_parts(*(each if k == side else part.parts[k] for k in (0, 1)))] = weight * factor
        elif horizon.name not in (part.parts[0] if op == "/" else part).free:
            found[part] = weight
    return found


def _distances(prover: Prover, gap: Term) -> Iterator[Term]:
    """For steps x - h*g, the squared distance to a centre over 2*h, which a tuned bound no longer shows."""
    theory, algebra = prover.session.theory, prover.session.root.algebra
    totals = [total for _, total in as_sum(gap, ROUND) if not total.type.is_array]
    for total in dict.fromkeys(totals):
        for name in sorted(total.free & _with_one_index(theory)):
            centres = list(_centres(theory, total, name))
            if centres and (size := _step_size(prover, name)) is not None:
                weight = algebra.term(algebra.normal(replaced(gap, total, ZERO) - replaced(gap, total, ONE)))
                for centre, later in product(centres, (ROUND + 1, ROUND)):
                    yield weight * Apply("norm", theory.names[name][later] - centre) ** 2 / (2 * size)


def _with_one_index(theory: Theory) -> set[str]:
    return {name for name in theory.unfoldable if not theory.recurrences[name].axes}


def _step_size(prover: Prover, name: str) -> Term | None:
    """The h of a sequence of vectors that moves by -h*g in every round, and may then be clipped or projected."""
    theory, algebra = prover.session.theory, prover.session.root.algebra
    if (rule := theory.recurrences[name].rule) is None or rule.type != Type.VECTOR:
        return None
    moved = rule.parts[1] if rule.op == "proj" else rule.parts[0] if size_bound(rule) is not None else rule
    step = theory.names[name][STEP - 1] - moved
    sizes = set(algebra.normal(substitute(step, {STEP.name: ROUND})).grouped(algebra.is_vector).values())
    return size if len(sizes) == 1 and ROUND.name not in (size := algebra.term(sizes.pop())).free else None


def _starts(theory: Theory, gap: Term, later: Term) -> list[tuple[Term, Term]]:
    """The terms that may stand for a starting point, each with what it has become at the later index."""
    starts = []
    for name, sequence in theory.recurrences.items():
        if sequence.axes or sequence.term.type.of_terms == Type.MATRIX:
            continue
        starts += [(base, theory.names[name][later]) for base in sequence.bases.values() if base.free]
        if ZERO in sequence.bases.values():  # the distance from the start to u is then printed as the size of u
            starts += [(centre, centre - theory.names[name][later]) for centre in _centres(theory, gap, name)]
    starts += [(each, each.at(later)) for each in inside(gap) if isinstance(each, Item) and not each.index.free]
    return list(dict.fromkeys(starts))


def _centres(theory: Theory, term: Term, sequence: str) -> Iterator[Term]:
    """The names that the sequence's terms are compared with, as in x[t] - u or F(x[t]) - F(u)."""
    is_vector = theory.names[sequence][ROUND].type.is_array
    for difference in (each for each in subterms(term) if each.op == "+"):
        points = [
            each.parts[-1] if isinstance(each, Call) or each.op == "value" else each for each in linear_form(difference)
        ]
        if any(isinstance(each, Item) and each.name == sequence for each in points):
            names = (each for each in points if type(each) is Name and each.name in term.free)
            yield from (each for each in names if (each.type.is_array) == is_vector)


def _bounded(theory: Theory) -> Iterator[tuple[Term, Term]]:
    """What a hypothesis bounds from above by a name, and that name."""
    for each in theory.hypotheses:
        if each.op in ("<", "<=", ">", ">="):
            size, bound = smaller_first(each)
            if type(bound) is Name and size.op == "diameter":
                inside_it = [e.parts[1] for h in theory.hypotheses for e in h.parts[:1] if e.op == "distance"]
                yield from ((Apply("norm", u - v), bound) for u, v in permutations(inside_it, 2))
            elif type(bound) is Name:
                yield size, bound


def _looks_ahead(term: Term, k: Name) -> bool:
    return any(offset(index, k.name) == 1 for each in inside(term) for _, index in indexed(each))


def _tails(prover: Prover, body: Term, k: Name) -> Iterator[Term]:
    """What a sum's last term leaves for later ones: its part that looks ahead, or all that it would decay into."""
    theory, algebra = prover.session.theory, prover.session.root.algebra
    rates = [each.parts[0] for each in subterms(body) if each.op == "**" and k.name in each.parts[1].free]
    items = {each.name: each for each in subterms(body) if isinstance(each, Item) and each.name in theory.unfoldable}
    for name in sorted(items):
        form = linear_rule(prover, prover.session.root, items[name], k)
        rates += [] if form is None or form[0] == ONE else [form[0]]
    for rate in (
        dict.fromkeys(rates)
        if any(isinstance(each, Over) or getattr(each, "name", "") in theory.recurrences for each in subterms(body))
        else ()
    ):
        yield from (-body * each / (1 - each) for each in (rate, rate**2))
    if _looks_ahead(body, k):
        poly = algebra.normal(body)
        ahead = poly.grouped(lambda atom: _looks_ahead(algebra.atoms[atom], k))
        yield algebra.term(poly - ahead.get((), NIL))


def linear_rule(prover: Prover, context: Context, item: Item, s: Name) -> tuple[Term, Term] | None:
    """The r and f for which the sequence's term s is r times the one before, plus f."""
    name, algebra = item.name, context.algebra
    sequence = context.theory.recurrences[name]
    if sequence.rule is None or len(sequence.bases) != 1:
        return None
    rule = algebra.normal(context.theory.rule_at(name, s, item.places))
    previous = algebra.normal(item.at(s - 1)).lone_atom
    if previous is None or rule.degrees.get(previous) != 1:
        return None
    rate, added = (algebra.term(rule.coefficients(previous).get(n, NIL)) for n in (1, 0))
    return None if s.name in rate.free or name in added.free | rate.free else (rate, added)
