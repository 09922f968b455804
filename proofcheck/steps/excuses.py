"""How a step may be true after all, by a premise that its witness avoids or leaves out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add

from ..certify.judge import Outcome
from ..claims.premises import Premise
from ..core.points import Point
from ..core.terms import Over, Term, addends
from ..core.traverse import subterms
from .combination import with_names_for_irrationals
from .edits import Edit, Slip
from .signs import is_a_sign
from .trials import Trials


def shares_a_side(goal: Term, earlier: Term) -> bool:
    """A slip in a chain's middle term breaks both of its links, and is one finding."""
    relations = (each for each in subterms(earlier) if each.op in ("==", "<=", ">=", "<", ">", "<<", ">>"))
    return any(side.free and side in goal.parts for each in relations for side in each.parts)


def is_beyond_earlier_steps(goal: Term, edit: Edit) -> bool:
    """If both forms of an equation were true, what differs would vanish. Only of a whole term is that often shown."""
    return edit.slip != Slip.TERM if goal.op == "==" else edit.slip in (Slip.SIGN, Slip.POWER, Slip.BRACKETS)


def may_explain(trials: Trials, goal: Term, flagged: Sequence[Premise], met: Sequence[Term]) -> bool:
    """Whether the printed step seems to follow from the earlier steps that its witness may break."""
    signs, earlier = list(filter(is_a_sign, met)), [each.term for each in flagged]
    if not earlier:
        return False
    near = trials.nearest(goal, [*met, *earlier])
    if trials.linear_reasons(goal, [*met, *earlier]) or trials.proof(goal, near, is_brief=True).proof:
        return True
    choices = (with_names_for_irrationals([goal, *some]) for some in (near, *([each, *signs] for each in earlier)))
    return any(trials.seems_to_follow(plain, given) and trials.may_all_hold(given) for plain, *given in choices)


def follows_without_a_guard(trials: Trials, goal: Term, met: Sequence[Term], witness: Point) -> bool:
    """The step may stand under the range or the case of a premise, in words that were not read."""
    signs = list(filter(is_a_sign, met))
    guarded = (each.parts[-1] for each in met if each.op == "or")
    # One that holds at the witness cannot give the step, whatever the search says.
    choices = ([each, *signs] for each in guarded if trials.judged(each, (), witness).outcome != Outcome.HOLDS)
    return any(trials.seems_to_follow(goal, each) and trials.may_all_hold(each) for each in choices)


def follows_if_a_sum_reaches_further(trials: Trials, goal: Term, met: Sequence[Term]) -> bool:
    """On the left, "sum a_k - b" may mean the sum of a_k - b. On the right it is likelier that b lost a factor."""
    terms = addends(goal.parts[0])
    for at, total in enumerate(terms[:-1]):
        following = terms[at + 1]
        if isinstance(total, Over) and total.op == "Sum" and total.index not in following.free:
            wider = total.with_parts(total.body + following, total.low, total.high)
            side = reduce(add, (*terms[:at], wider, *terms[at + 2 :]))
            if trials.seems_to_follow(goal.with_parts(side, *goal.parts[1:]), met):
                return True
    return False
