"""A relation between sums over one range follows from the same relation between their terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import product
from operator import add
from typing import NamedTuple

from ..core.linear import constant, folded, from_linear_form, linear_form, offset, shifted
from ..core.terms import ONE, ZERO, Apply, Call, Name, Over, Term, addends
from ..core.traverse import rewrite, substitute, subterms, unused_name
from ..core.types import Type
from .means import has_means

_MOST_RANGES = 3


class Summands(NamedTuple):
    goal: Term  # at one index
    bounds: tuple[Term, Term]  # of that index
    sources: dict[Term, Term]  # for each hypothesis at that index, the one that it comes from
    provided: Term | None  # what must also follow from the hypotheses


def summands(goal: Term, hypotheses: Sequence[Term]) -> Iterator[Summands]:
    """For each way in which both sides are one sum."""
    if goal.op not in ("==", "<=", ">="):
        return
    sides, totals = _without_shared(*goal.parts), [e for e in subterms(goal) if isinstance(e, Over) and e.op == "Sum"]
    bound = {each.index for each in subterms(goal) if isinstance(each, Over)}
    spans = dict.fromkeys((e.low, e.high) for e in totals if bound.isdisjoint(e.low.free | e.high.free))
    taken = goal.free.union(bound, *(each.free for each in hypotheses))
    index, found = Name(unused_name("j", taken), Type.INT), set[Term]()
    for low, high in list(spans)[:_MOST_RANGES]:
        # Where a limit may be random, it is an event that the index is in range.
        if has_means([goal, *hypotheses]) and not (is_fixed(low) and is_fixed(high)):
            continue
        sources = {_at(each, index, low, high): each for each in hypotheses}
        for (share, provided), exchanges in product(_shares(hypotheses, index, low, high), (False, True)):
            left, right = (
                _with_shares(each, share, partial(summand, index=index, low=low, high=high, exchanges=exchanges))
                for each in sides
            )
            if left is not None and right is not None and (own := goal.with_parts(left, right)) not in found:
                found.add(own)
                yield Summands(own, (low <= index, index <= high), sources, provided)


def with_sums_for_bounds(goal: Term, hypotheses: Sequence[Term]) -> Term:
    """A guess at a stronger goal: where a sum is at most B, the sum stands for the B on the larger side."""
    if goal.op not in ("<=", ">="):
        return goal
    small, large = goal.parts[:: 1 if goal.op == "<=" else -1]
    bounds = (each.parts for each in hypotheses if each.op == "<=" and each.parts[1].free)
    totals = {bound: total for total, bound in bounds if _sums_in(total) and _sums_in(total).isdisjoint(_sums_in(goal))}
    stronger = rewrite(large, totals.get)
    return small <= stronger if _sums_in(small) and stronger != large else goal


def _sums_in(term: Term) -> set[Term]:
    return {each for each in subterms(term) if each.op == "Sum"}


def _shares(
    hypotheses: Sequence[Term], index: Name, low: Term, high: Term
) -> Iterator[tuple[Term | None, Term | None]]:
    """None at first. Then weights that add up to 1 over the range, each with the condition under which they do."""
    yield None, None
    for total in (each.parts[0] for each in hypotheses if each.op == "==" and each.parts[1] == ONE):
        if isinstance(total, Over) and (total.op, total.low, total.high) == ("Sum", low, high):
            yield substitute(total.body, {total.index: index}), Apply("==", total, ONE)
    if low.type.is_whole and high.type.is_whole:
        yield ONE / folded(high - low + 1), low <= high


def _with_shares(side: Term, share: Term | None, summand_of: Callable[[Term], Term | None]) -> Term | None:
    """An addend with no sum is spread over the range, if there are shares."""
    found = []
    for each in addends(side):
        if (own := summand_of(each)) is not None:
            found.append(own)
        elif share is not None and not _sums_in(each):
            found.append(share * each)
        else:
            return None
    return reduce(add, found)


def summand(term: Term, index: Name, low: Term, high: Term, exchanges: bool) -> Term | None:
    """A b(index) whose sum from low to high is the term. If it `exchanges`, a double sum gives its inner index."""

    def of(part: Term) -> Term | None:
        return summand(part, index, low, high, exchanges)

    if isinstance(term, Over) and term.op == "Sum":
        exchanged = _exchanged(term, index, low, high) if exchanges else None
        if exchanged is None and (term.low, term.high) == (low, high):
            return substitute(term.body, {term.index: index})
        return exchanged
    if term.op in ("+", "neg") or (term.op == "E" and len(term.parts) == 1):
        parts = [own for each in term.parts if (own := of(each)) is not None]
        return term.with_parts(*parts) if len(parts) == len(term.parts) else None
    for at in {"*": (1, 0), "/": (0,)}.get(term.op, ()):
        if (own := of(term.parts[at])) is not None:
            return term.with_parts(*term.parts[:at], own, *term.parts[at + 1 :])
    return term if term == ZERO else None


def _exchanged(outer: Over, index: Name, low: Term, high: Term) -> Term | None:
    """The terms whose inner index is `index`, added up over the outer one."""
    if outer.index in low.free | high.free:
        return None
    if has_means([outer.body]) and not (is_fixed(outer.low) and is_fixed(outer.high)):
        return None
    if (body := summand(outer.body, index, low, high, exchanges=False)) is not None:
        return outer.with_parts(body, outer.low, outer.high)
    if not (outer.has_whole_limits and low.type.is_whole and high.type.is_whole):
        return None
    # With low <= s <= t - lag and t <= outer.high: t runs from s + lag, and no s past outer.high - lag has terms.
    for end in (e.high for e in subterms(outer.body) if isinstance(e, Over) and e.op == "Sum" and e.low == low):
        shift, start, spare = offset(end, outer.index), constant(outer.low - low), constant(high - outer.high)
        if shift is None or start is None or spare is None or start > -shift or spare < shift:
            continue
        if (body := summand(outer.body, index, low, end, exchanges=False)) is not None:
            return outer.with_parts(body, shifted(index, -shift), outer.high)
    return None


def _without_shared(left: Term, right: Term) -> tuple[Term, Term]:
    """The sides without the addends that both have."""
    one, other = linear_form(left), linear_form(right)
    if not (shared := {each for each, weight in one.items() if other.get(each) == weight}):
        return left, right
    left, right = (from_linear_form({e: w for e, w in form.items() if e not in shared}) for form in (one, other))
    return left, right


def is_fixed(limit: Term) -> bool:
    return limit.type.is_whole and not any(
        isinstance(each, Call) or (isinstance(each, Name) and each.type is not Type.INT) for each in subterms(limit)
    )


def _at(hypothesis: Term, index: Name, low: Term, high: Term) -> Term:
    """Its instance, if it is about every index of that range or of a wider one."""
    if not isinstance(hypothesis, Over) or hypothesis.op != "ForAll":
        return hypothesis
    margins = constant(low - hypothesis.low), constant(hypothesis.high - high)
    is_wide = all(each is not None and each >= 0 for each in margins)
    return substitute(hypothesis.body, {hypothesis.index: index}) if is_wide else hypothesis
