"""Whether a step that fails at a point is a slip: some small edit is proved, and no unread fact is likelier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..certify.judge import Outcome
from ..claims.premises import Deduction
from ..core.points import Point
from ..core.terms import Apply, Call, Item, Name, Number, Over, Term
from ..core.traverse import operands, subterms
from .edits import Edit, Slip, edits_of
from .means import has_means
from .trials import Trials, judged

_MOST_EDITS = 1500
_MOST_SEARCHES = 14
_MOST_PROOFS = 3


def proved_edit(
    deduction: Deduction, trials: Trials, hypotheses: Sequence[Term], all_read: Sequence[Term], witness: Point
) -> Edit | None:
    """The edit is proved from `hypotheses`. The witness meets `all_read`, which includes them."""
    points, searches, proofs = [witness], 0, 0
    for edit in fair_edits(deduction, hypotheses):
        if not all(_holds(edit.goal, each) for each in reversed(points)):
            continue
        if (searches := searches + 1) > _MOST_SEARCHES:
            break
        if found := trials.counterexample(edit.goal, hypotheses):
            points.append(found.point)
        elif not _is_sharp(trials, deduction.goal, edit, all_read):
            continue
        elif (
            trials.proof(edit.goal, hypotheses, deduction.parameters).proof
            and trials.example(edit.goal, hypotheses) is not None
        ):
            return edit
        elif (proofs := proofs + 1) >= _MOST_PROOFS:
            break
    return None


def fair_edits(deduction: Deduction, hypotheses: Sequence[Term]) -> Iterator[Edit]:
    goal = deduction.goal
    if goal.op in ("==", "<", "<=", ">", ">=") and not deduction.doubts:
        lone = _lone_terms(goal, hypotheses)
        factors = [e for e in _leaves(goal) if e.type.is_number and _is_parameter(deduction, e) and e.free <= goal.free]
        edits = edits_of(goal, list(dict.fromkeys(factors)))[:_MOST_EDITS]
        yield from (each for each in edits if _is_fair(deduction, each, lone))


def _is_sharp(trials: Trials, goal: Term, edit: Edit, hypotheses: Sequence[Term]) -> bool:
    """Any inequality can be made true by weakening it. A mended one can hold with equality where the printed one fails."""
    if goal.op == "==" or edit.slip == Slip.RELATION:
        return True
    return trials.may_all_hold([*hypotheses, Apply("==", *edit.goal.parts), ~goal])


def _holds(goal: Term, point: Point) -> bool:
    return not goal.free <= point.keys() or judged(goal, (), point).outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE)


def _leaves(term: Term) -> Iterator[Term]:
    if isinstance(term, Name | Call | Item):
        yield term
    else:
        for part in term.parts[:1] if isinstance(term, Over) else operands(term):
            yield from _leaves(part)


def _is_parameter(deduction: Deduction, leaf: Term) -> bool:
    return leaf.type.is_whole or (
        isinstance(leaf, Name | Call) and leaf.name in deduction.parameters and leaf.type.is_number
    )


def _lone_terms(goal: Term, hypotheses: Sequence[Term]) -> set[Term]:
    """Those that stand once in the goal, and in no hypothesis but their sign. Only an unread fact can be about them."""
    known = set(subterms(*(each for each in hypotheses if len(set(_leaves(each))) > 1)))
    names = {each.name for each in known if isinstance(each, Call)}
    counts = Counter(
        each if each.free <= goal.free else each.parts[0] if each.parts else each for each in _leaves(goal)
    )
    return {
        each
        for each, count in counts.items()
        if count == 1 and each not in known and not (isinstance(each, Name) and each.name in names)
    }


def _is_fair(deduction: Deduction, edit: Edit, lone: set[Term]) -> bool:
    """An edit must keep what the step is about, and must not stand in for a fact that authors often leave unsaid."""
    goal, is_equation = deduction.goal, deduction.goal.op == "=="
    if edit.goal.parts[0] == edit.goal.parts[1] or (not goal.free <= edit.goal.free and edit.slip != Slip.FACTOR):
        return False
    if (
        any(isinstance(each, Number) for each in goal.parts)
        and all(len(set(_leaves(each))) < 2 for each in goal.parts)
        and goal.free
    ):
        return False
    if (
        lone
        and not (edit.slip == Slip.INDEX and is_equation)
        and not all(_is_parameter(deduction, each) for each in lone)
    ):
        return False
    if edit.slip in (Slip.TERM, Slip.FACTOR, Slip.INDEX) and not is_equation:
        return False  # a term may have a sign, a factor a bound, and a sequence may be monotone
    if edit.slip == Slip.SIGN and not is_equation and edit.old in goal.parts:
        return False
    if edit.slip == Slip.TERM and not goal.free <= edit.goal.free:
        return False
    if (
        not is_equation
        and edit.slip != Slip.RELATION
        and (has_means([goal]) or not deduction.unread.isdisjoint(goal.free))
    ):
        return False
    return True
