"""What follows from a relation that holds in every round: its sum, and its unrolled form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from itertools import permutations

from ..core.linear import constant, offset, shifted
from ..core.terms import ONE, ZERO, Apply, Call, Name, Over, Term
from ..core.traverse import substitute
from .general import Occurrence, terms_in, with_tidy_indices

_WEAK = {"<": "<=", "<=": "<=", ">": ">=", ">=": ">=", "==": "=="}


def rounds_between(targets: Sequence[Occurrence], index: Name) -> Iterator[Occurrence]:
    """For r(0) and r(K): r(k) for k from 0 to K - 1, so that a recurrence is taken over those rounds."""
    calls = dict.fromkeys(each.term for each in targets if isinstance(each.term, Call) and not each.scope)
    for first, last in permutations(calls, 2):
        places = [at for at, pair in enumerate(zip(first.parts, last.parts, strict=False)) if pair[0] != pair[1]]
        if first.parts[0] == last.parts[0] and len(places) == 1:
            low, high = first.parts[places[0]], last.parts[places[0]]
            if not low.free and high.free and low.type.is_whole and high.type.is_whole:
                call = first.with_parts(*first.parts[: places[0]], index, *first.parts[places[0] + 1 :])
                yield Occurrence(call, (Over("Sum", index.name, call, low, shifted(high, -1)),))


def consequences(term: Term, ends: Set[str]) -> Iterator[Term]:
    """Of a ForAll whose relation ties one round to the next. Each holds wherever the ForAll does.

    They are of use only if the sequence is among `ends`, those of which a step has single terms.
    """
    if not isinstance(term, Over) or term.op != "ForAll":
        return
    *exceptions, relation = term.body.parts if term.body.op == "or" else (term.body,)
    calls = {e for e in terms_in(relation) if isinstance(e, Call) and e.name in ends and term.index in e.free}
    if relation.op not in _WEAK or not any(_at(each, term, term.variable - 1) in calls for each in calls):
        return
    outside = [case for each in exceptions for case in _somewhere(each, term)]
    if unrolled := _unrolled(relation, term):
        yield Apply("or", *outside, *unrolled)
    is_contraction = len(unrolled) > 2
    if relation.parts[0].type.is_number and not is_contraction:
        sums = (Over("Sum", term.index, side, term.low, term.high) for side in relation.parts)
        summed = Apply(_WEAK[relation.op], *sums)
        yield Apply("or", *outside, summed) if outside else summed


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


def _unrolled(relation: Term, rounds: Over) -> list[Term]:
    """From u(t) <= a u(t - 1) + b(t): u(hi) <= a^(hi - lo + 1) u(lo - 1) + sum of a^(hi - t) b(t), or an exception."""
    current, low, high = relation.parts[0], rounds.low, rounds.high
    if rounds.index not in current.free or not (low.type.is_whole and high.type.is_whole):
        return []
    rates, rest = _split(relation.parts[1], _at(current, rounds, rounds.variable - 1))
    if not rates or any(rounds.index in each.free for each in rates):
        return []
    rate, first, exceptions = _total(rates), _at(current, rounds, low - 1), [high < low]
    if constant(rate) != 1:
        first, exceptions = rate ** shifted(high - low, 1) * first, [*exceptions, rate <= ZERO]
        rest = [rate ** (high - rounds.variable) * each for each in rest]
    added = [Over("Sum", rounds.index, each, low, high) for each in rest]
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
