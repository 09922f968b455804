"""A goal with the values of its defined sequences put in, also under its sums."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..core.terms import Bind, Call, Over, Term
from ..core.traverse import substitute, subterms
from ..core.types import Type
from .means import has_means
from .summands import is_fixed


class Unfolded(NamedTuple):
    """It is the goal wherever the definitions that were `used` hold, and their `guards` do."""

    goal: Term
    used: list[Term]
    guards: list[Term]


def with_definitions(goal: Term, hypotheses: Sequence[Term]) -> Unfolded:
    used, guards = dict[Term, None](), dict[Term, None]()
    may_be_random = has_means([goal, *hypotheses])

    def unfolded(term: Term, scope: tuple[Over, ...]) -> Term:
        if isinstance(term, Call) and term.type is Type.REAL:
            around = [each for each in scope if each.index in term.free]
            if len(around) > 1 or any(not _is_closed(each, scope, may_be_random) for each in around):
                return term
            for each in hypotheses:
                if (found := _value(term, each, around, {e.index for e in scope})) is not None:
                    used[each] = None
                    guards.update(dict.fromkeys(found[1]))
                    return found[0]
            return term
        if isinstance(term, Over):
            return term.with_parts(unfolded(term.body, (*scope, term)), term.low, term.high)
        return term if isinstance(term, Call | Bind) else term.with_parts(*(unfolded(e, scope) for e in term.parts))

    return Unfolded(unfolded(goal, ()), list(used), list(guards))


def _is_closed(over: Over, scope: Sequence[Over], may_be_random: bool) -> bool:
    """Whether its limits mean the same outside the goal."""
    is_free = {each.index for each in scope}.isdisjoint(over.low.free | over.high.free)
    return is_free and (not may_be_random or (is_fixed(over.low) and is_fixed(over.high)))


def _value(call: Call, hypothesis: Term, around: Sequence[Over], bound: set[str]) -> tuple[Term, list[Term]] | None:
    """With its guards. No name of the hypothesis may be one that the goal binds there."""
    if not bound.isdisjoint(hypothesis.free):
        return None
    body = hypothesis
    for over in around:
        if not isinstance(body, Over) or (body.op, body.low, body.high) != ("ForAll", over.low, over.high):
            return None
        body = substitute(body.body, {body.index: over.variable})
    *exceptions, equation = body.parts if body.op == "or" else (body,)
    if equation.op != "==" or equation.parts[0] != call or not equation.parts[1].type.is_number:
        return None
    if call in subterms(equation.parts[1]) or has_means([equation]):
        return None
    guards = [each.parts[0] if each.op == "not" else ~each for each in exceptions]
    for over in around:
        guards = [Over("ForAll", over.index, each, over.low, over.high) for each in guards]
    return equation.parts[1], guards
