"""The premises of a step that holds once its rates and rounds are in their usual ranges.

A power seldom fails at the small numbers that the search tries, so it cannot tell which premises such a step needs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..claims.premises import Deduction, Premise
from ..core.linear import linear_form
from ..core.terms import Apply, Call, Over, Term
from ..core.traverse import subterms
from ..prove.goals import gap_of
from .conditions import late_rounds, ranges
from .signs import is_a_sign
from .trials import Trials

_MOST_RECURRENCES = 2


def selections_in_range(deduction: Deduction, trials: Trials, premises: Sequence[Premise]) -> Iterator[list[Premise]]:
    """Each has the ranges, which agree with all the premises and leave room to spare."""
    rates, rounds = ranges(deduction.goal), late_rounds(deduction.goal, deduction.letters)
    for proposed in dict.fromkeys(filter(None, (tuple(rates), (*rates, *rounds)))):
        yield from _selections(deduction, trials, premises, proposed)


def _selections(
    deduction: Deduction, trials: Trials, premises: Sequence[Premise], proposed: Sequence[Term]
) -> Iterator[list[Premise]]:
    goal, terms = deduction.goal, [each.term for each in premises]
    stated: dict[object, Premise] = {}
    for each in sorted(premises, key=lambda each: bool(each.needs)):
        stated.setdefault(_ordered(each.term), each)
    signs = [e for e in premises if is_a_sign(e.term) and e.term.free <= goal.free and stated[_ordered(e.term)] is e]
    signs = [each for each in signs if each.id or not any(e.parts[0] == each.term.parts[0] for e in proposed)]
    # One that the signs give, as n > 0 gives 1/n <= 1, is not asked for. The search takes a round to be whole.
    wanted = [e for e in proposed if is_a_sign(e) or not trials.seems_to_follow(e, [each.term for each in signs])]
    conditions = [stated.get(_ordered(each)) or Premise("", each, (str(each),)) for each in wanted]
    new = [each.term for each in conditions if each not in premises]
    has_rate = any(each.op == "**" and each.parts[1].free for each in subterms(goal))
    recurrences = [each for each in premises if has_rate and _is_a_recurrence(each.term, goal)][:_MOST_RECURRENCES]
    bounds = [e for e in premises if not e.needs and e.term.free <= goal.free & deduction.parameters]
    for more in ([], *([each] for each in recurrences)):
        given = list(dict.fromkeys([*signs, *more, *bounds, *conditions]))
        own = [each.term for each in given]
        if trials.seems_to_follow(goal, own):
            if new and not _leave_room(deduction, trials, new, own, terms):
                return
            yield given


def _leave_room(deduction: Deduction, trials: Trials, new: list[Term], own: list[Term], premises: list[Term]) -> bool:
    """The search may meet no point of all the premises, and then only those on parameters count."""
    about_parameters = [each for each in premises if each.free <= deduction.parameters]
    if trials.example(deduction.goal, [*own, *about_parameters, *map(_strict, new)]) is None:
        return False
    return trials.may_all_hold([*premises, *new]) or not trials.may_all_hold(premises)


def _ordered(condition: Term) -> object:
    """The same for a <= b, b >= a and b - a >= 0."""
    return frozenset(linear_form(sign[0]).items()) if (sign := gap_of(condition)) else condition


def _strict(condition: Term) -> Term:
    if isinstance(condition, Over):
        return condition.with_parts(_strict(condition.body), condition.low, condition.high)
    return Apply(condition.op[0], *condition.parts)


def _is_a_recurrence(premise: Term, goal: Term) -> bool:
    """It is for every round, and about the goal's own sequences."""
    names = {each.name for each in subterms(premise) if isinstance(each, Call)}
    return premise.op == "ForAll" and not is_a_sign(premise) and bool(names) and names <= goal.free
