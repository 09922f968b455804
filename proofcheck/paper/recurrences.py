"""What follows from a relation that holds in every round: its sum, and its unrolled form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from itertools import islice, permutations, product
from typing import NamedTuple

from ..core.linear import constant, linear_form, offset, shifted, with_tidy_indices
from ..core.terms import ONE, ZERO, Apply, Call, Name, Over, Term
from ..core.traverse import replaced, substitute, subterms, unused_name
from ..core.types import Type
from .general import ANY_ROUND, Occurrence, Targets, occurrences, terms_in

_WEAK = {"<": "<=", "<=": "<=", ">": ">=", ">=": ">=", "==": "=="}


class Forms(NamedTuple):
    """How a step writes its sums."""

    summed: frozenset[str] = frozenset()  # the sequences that stand under one
    averaged: frozenset[str] = frozenset()  # the sequences of vectors that are a whole summand
    counts_back: bool = False  # it has a sum of rho^j, where an unrolled recurrence has rho^(t - j)
    has_products: bool = False  # or an exponential

    @staticmethod
    def of(goal: Term) -> Forms:
        sums = [each for each in subterms(goal) if isinstance(each, Over) and each.op == "Sum"]
        calls = [
            (e, each) for each in sums for e in terms_in(each.body) if isinstance(e, Call) and each.index in e.free
        ]
        powers = ((e.parts[1], each.index) for each in sums for e in subterms(each.body) if e.op == "**")
        return Forms(
            frozenset(call.name for call, _ in calls),
            frozenset(call.name for call, total in calls if call == total.body and call.type.is_array),
            any(offset(*each) is not None for each in powers),
            any(each.op in ("Product", "exp") for each in subterms(goal)),
        )


def rounds_counted_back(targets: Sequence[Occurrence], index: Name) -> Iterator[Occurrence]:
    """For g(t - j) with j from 0 to t - 1: g(k) for k from 1 to t."""
    for call, (total, *_) in (each for each in targets if isinstance(each.term, Call) and len(each.scope) == 1):
        places = [at for at, each in enumerate(call.parts) if total.index in each.free]
        if len(places) == 1 and linear_form(place := call.parts[places[0]]).get(total.variable) == -1:
            low, high = (shifted(substitute(place, {total.index: each}), 0) for each in (total.high, total.low))
            if low.type.is_whole and high.type.is_whole and total.index not in low.free:
                own = call.with_parts(*call.parts[: places[0]], index, *call.parts[places[0] + 1 :])
                yield Occurrence(own, (Over("Sum", index.name, own, low, high),))


def rounds_of_powers(goal: Term, index: Name) -> Iterator[Occurrence]:
    """For e(k) beside a sum of rho^j for j from 0 to k - 1: e(i) for i from 1 to k."""
    totals = (e for e in subterms(goal) if isinstance(e, Over) and e.op == "Sum" and e.low == ZERO)
    geometric = (e for e in totals if any(own.op == "**" and own.parts[1] == e.variable for own in subterms(e)))
    ends = dict.fromkeys(shifted(each.high, 1) for each in geometric)
    for call, scope in occurrences(goal.parts[0]) if ends else ():
        for end in (each for each in ends if isinstance(each, Name) and isinstance(call, Call) and each in call.parts):
            own, around = replaced(call, end, index), tuple(each for each in scope if each.index in call.free)
            yield Occurrence(own, (*around, Over("Sum", index.name, own, ONE, end)))


def rounds_summed(goal: Term, index: Name) -> Iterator[Occurrence]:
    """For an equation of vectors with u(t) on the left and a sum up to t on the right: u(k) and u(k + 1) for each k."""
    if goal.op != "==" or not goal.parts[0].type.is_array:
        return
    totals = (e for e in subterms(goal.parts[1]) if isinstance(e, Over) and e.op == "Sum" and not e.low.free)
    for total, call in product(list(totals), linear_form(goal.parts[0])):
        is_single = isinstance(call, Call) and len(call.arguments) == 1 and call.name not in goal.parts[1].free
        if is_single and total.free <= goal.free and constant(call.parts[1] - total.high) is not None:
            for own in (call.with_parts(call.parts[0], each) for each in (index, shifted(index, 1))):
                yield Occurrence(own, (Over("Sum", index.name, own, total.low, total.high),))


def rounds_between(targets: Sequence[Occurrence], index: Name) -> Iterator[Occurrence]:
    """For r(0) and r(K): r(k) for k from 0 to K - 1, so that a recurrence is taken over those rounds."""
    calls = dict.fromkeys(each for each in targets if isinstance(each.term, Call))
    for (first, outer), (last, scope) in permutations(calls, 2):
        if first.parts[0] != last.parts[0] or scope != outer:
            continue
        places = [at for at, pair in enumerate(zip(first.parts, last.parts, strict=False)) if pair[0] != pair[1]]
        low, high = first.parts[places[0]], last.parts[places[0]]
        if len(places) == 1 and not low.free and high.free and low.type.is_whole and high.type.is_whole:
            call = first.with_parts(*first.parts[: places[0]], index, *first.parts[places[0] + 1 :])
            around = tuple(each for each in scope if each.index in last.free)
            rounds = (*around, Over("Sum", index.name, call, low, shifted(high, -1)))
            yield Occurrence(call, rounds)
            # As f(x(k)) is, between f(x(0)) and f(x(K)).
            values = (e.term for e in calls if e.term != first and first in terms_in(e.term))
            both = (each for each in values if Occurrence(replaced(each, first, last), scope) in calls)
            yield from (Occurrence(replaced(each, first, call), rounds) for each in both)


def consequences(term: Term, ends: Set[str], forms: Forms | None = None) -> Iterator[Term]:
    """Of a ForAll whose relation ties one round to the next. Each holds wherever the ForAll does.

    They are of use only if the sequence is among `ends`, those of which a step has single terms, or is summed there.
    """
    if not isinstance(term, Over) or term.op != "ForAll":
        return
    forms = forms or Forms()
    if isinstance(inner := term.body, Over):  # each term of a sum over t may be unrolled up to t
        if term.index in inner.high.free or inner.index == ANY_ROUND:
            own = consequences(inner, ends | forms.summed, forms._replace(summed=frozenset(), averaged=frozenset()))
            yield from (term.with_parts(each, term.low, term.high) for each in islice(own, 1))
        return
    *exceptions, relation = term.body.parts if term.body.op == "or" else (term.body,)
    if relation.op not in _WEAK:
        return
    calls = {each for each in terms_in(relation) if isinstance(each, Call) and term.index in each.free}
    tied = {each.name for each in calls if _at(each, term, term.variable - 1) in calls}
    has_ends, is_summed, left = not tied.isdisjoint(ends), not tied.isdisjoint(forms.summed), relation.parts[0]
    # The average of the clients' rules is a rule for their average.
    is_averaged = not tied and relation.op == "==" and any(e.name in forms.averaged for e in calls) and left in calls
    if not (has_ends or is_averaged or (is_summed and relation.op != "==")):
        return
    outside = [case for each in exceptions for case in _somewhere(each, term)]
    unrolled = _unrolled(relation, term, forms) if tied else []
    if unrolled and has_ends:
        yield Apply("or", *outside, *unrolled)
    is_contraction = len(unrolled) > 2
    is_monotone = all(each in calls for each in relation.parts)  # its sum says less than its unrolled form
    if is_averaged or (left.type.is_number and not is_monotone and (is_summed if is_contraction else has_ends)):
        sums = (e if e == ZERO else Over("Sum", term.index, e, term.low, term.high) for e in relation.parts)
        summed = Apply(_WEAK[relation.op], *sums)
        yield Apply("or", *outside, summed) if outside else summed


def unrolled_for(goal: Term, rule: Term) -> list[Term]:
    """Of a contraction, which one in a conditional mean becomes only in the total mean."""
    has_a_rate = any(e.op in ("Product", "exp") or (e.op == "**" and e.parts[1].free) for e in subterms(goal))
    if not has_a_rate or not isinstance(rule, Over):
        return []
    found = consequences(rule, Targets(occurrences(goal)).ends, Forms.of(goal))
    return [each for each in islice(found, 1) if each.op == "or" and each.parts[-1].parts[0].op == "E"]


def _at(term: Term, rounds: Over, value: Term) -> Term:
    return with_tidy_indices(substitute(term, {rounds.index: value}))


def _somewhere(exception: Term, rounds: Over) -> list[Term]:
    """Conditions of which one holds if the exception does in some round."""
    if rounds.index not in exception.free:
        return [exception]
    guard = exception.parts[0] if exception.op == "not" else ~exception
    moving = [each for each in guard.parts if rounds.index in each.free]
    if guard.op in _WEAK.keys() - {"=="} and len(moving) == 1 and offset(moving[0], rounds.index) is not None:
        return [_at(exception, rounds, each) for each in (rounds.low, rounds.high)]
    return [~Over("ForAll", rounds.index, guard, rounds.low, rounds.high)]


def _unrolled(relation: Term, rounds: Over, forms: Forms) -> list[Term]:
    """From u(t) <= a u(t - 1) + b(t): u(hi) <= a^(hi - lo + 1) u(lo - 1) + sum of a^(hi - t) b(t), or an exception.

    Where a changes with the round, products of it stand in place of its powers.
    """
    current, low, high = relation.parts[0], rounds.low, rounds.high
    if rounds.index not in current.free - low.free - high.free or not (low.type.is_whole and high.type.is_whole):
        return []
    rates, rest = _split(relation.parts[1], _at(current, rounds, rounds.variable - 1))
    is_varying = any(rounds.index in each.free for each in rates)
    if not rates or (is_varying and not forms.has_products):
        return []
    rate, first, exceptions = _total(rates), _at(current, rounds, low - 1), [high < shifted(low, -1)]
    span = low, high
    if is_varying and rate.op == "exp" and not rest:
        first = Apply("exp", Over("Sum", rounds.index, rate.parts[0], low, high)) * first
    elif is_varying:
        later = Name(unused_name("later", relation.free | low.free | high.free), Type.INT)
        factors = Over("Product", later.name, _at(rate, rounds, later), rounds.variable + 1, high)
        first, rest = Over("Product", rounds.index, rate, low, high) * first, [each * factors for each in rest]
        exceptions += [] if relation.op == "==" else [~Over("ForAll", rounds.index, rate >= ZERO, low, high)]
    elif constant(rate) != 1:
        first, exceptions = rate ** shifted(high - low, 1) * first, [*exceptions, rate <= ZERO]
        if forms.counts_back:
            rest = [rate**rounds.variable * _at(each, rounds, high - rounds.variable) for each in rest]
            span = ZERO, shifted(high - low, 0)
        else:
            rest = [rate ** (high - rounds.variable) * each for each in rest]
    added = [Over("Sum", rounds.index, each, *span) for each in rest]
    return [*exceptions, Apply(_WEAK[relation.op], _at(current, rounds, high), _total([first, *added]))]


def _split(term: Term, earlier: Term) -> tuple[list[Term], list[Term]]:
    """The addends of a and of b, where the term is a * earlier + b."""
    if term == earlier:
        return [ONE], []
    if term.op == "+":
        pairs = [_split(each, earlier) for each in term.parts]
        return [each for rates, _ in pairs for each in rates], [each for _, rest in pairs for each in rest]
    for at in {"neg": (0,), "/": (0,), "*": (0, 1)}.get(term.op, ()):
        before, after = term.parts[:at], term.parts[at + 1 :]
        rates, rest = _split(term.parts[at], earlier)
        if rates and all(each.type.is_number for each in (*before, *after)):
            is_rate = (term.op, rates) == ("*", [ONE])
            rates = [*before, *after] if is_rate else [Apply(term.op, *before, each, *after) for each in rates]
            return rates, [Apply(term.op, *before, each, *after) for each in rest]
    return [], [term]


def _total(addends: Sequence[Term]) -> Term:
    return addends[0] if len(addends) == 1 else Apply("+", *addends)
