"""Whether a step that fails at a point is a slip: some small edit is proved, and no unread fact is likelier."""

from __future__ import annotations

from collections.abc import Sequence, Set
from itertools import chain, islice

from ..certify.judge import Outcome
from ..claims.premises import Deduction, Premise
from ..core.points import Point
from ..core.terms import ZERO, Apply, Number, Term
from ..core.traverse import rewrite, subterms
from .combination import with_names_for_sizes
from .constants import solved_edits
from .edits import Edit, Slip
from .excuses import follows_without_a_guard, is_beyond_earlier_steps, may_explain
from .fairness import fair_edits
from .shortcuts import Shortcuts
from .trials import Trials, is_a_sign

_MOST_SEARCHES = 30
_MOST_PROOFS = 10
_NEARLY = 10  # a mended inequality's slack must be this many times less than its sides, and than the printed failure
_FAILING = {"<": ">", "<=": ">", ">": "<", ">=": "<"}


def proved_edit(
    deduction: Deduction,
    trials: Trials,
    shortcuts: Shortcuts,
    premises: Sequence[Premise],
    witness: Point,
    flagged: Sequence[Premise] = (),
) -> Edit | None:
    """The witness meets the premises, but maybe not the `flagged` steps."""
    all_read = [each.term for each in premises]
    hypotheses = [each.term for each in premises if (each.id or each.term.op != ">=") and not each.is_guessed]
    is_sure = {
        each.term
        for each in premises
        if not each.needs or not each.id or each.id in each.needs or (each.steps and not deduction.is_stated)
    }
    points, searches, proofs = [witness], 0, 0
    listed = list(fair_edits(deduction, hypotheses))
    for edit in chain(listed, solved_edits(trials, deduction.goal, listed, witness)):
        if flagged and not is_beyond_earlier_steps(deduction.goal, edit):
            continue
        if not all(_holds(trials, edit.goal, each) for each in reversed(points)):
            continue
        if (searches := searches + 1) > _MOST_SEARCHES or proofs >= _MOST_PROOFS:
            break
        is_strict = deduction.is_stated or edit.slip == Slip.RELATION or (flagged and deduction.goal.op != "==")
        given = [each for each in hypotheses if each in is_sure or not is_strict]
        if found := trials.counterexample(edit.goal, given):
            points += [found.point] if given == hypotheses else []
        elif _only_gives_a_sign(trials, edit, given, witness):
            continue
        elif _is_sharp(trials, deduction.goal, edit, all_read, witness) or _is_exact(trials, deduction, edit, premises):
            proofs += 1
            if _is_proved(trials, shortcuts, edit.goal, given, deduction.parameters):
                trials.renew()  # to a search that is spent, anything seems to follow
                is_explained = follows_without_a_guard(trials, deduction.goal, all_read, witness)
                return None if is_explained or may_explain(trials, deduction.goal, flagged, all_read) else edit
    return None


def _only_gives_a_sign(trials: Trials, edit: Edit, given: Sequence[Term], witness: Point) -> bool:
    """A square is not negative, and an unread fact may say as much of its base."""
    if edit.slip != Slip.POWER or edit.goal.op == "==" or edit.new.op != "**" or edit.old.op in ("norm", "Abs"):
        return False
    unsigned = rewrite(edit.goal, {edit.new: Apply("Abs", edit.old)}.get)
    return _holds(trials, unsigned, witness) and trials.seems_to_follow(unsigned, given)


def _is_proved(trials: Trials, shortcuts: Shortcuts, goal: Term, given: Sequence[Term], fixed: Set[str]) -> bool:
    if shortcuts.by_combining(goal, given) is not None or shortcuts.by_moments(goal, given) is not None:
        return True
    for few in (*islice(trials.near_reasons(goal, given), 2), trials.fewest(goal, given)):
        if trials.proof(goal, few, fixed).proof and trials.example(goal, few) is not None:
            return True
    return False


def _is_exact(trials: Trials, deduction: Deduction, edit: Edit, premises: Sequence[Premise]) -> bool:
    """Whether the mended step is just what the premises add up to, in a paper of which all was read.

    The search seldom meets an equation between squares, so each square, product and mean is taken as an unknown number.
    """
    if not deduction.unread.isdisjoint(deduction.goal.free) or not deduction.goal.free.isdisjoint(deduction.opaque):
        return False
    hypotheses = [each.term for each in premises if not each.needs or not each.id]
    # For a sum over rounds, only the earlier steps are summed.
    summed = [e.term for e in premises if e.steps and not e.needs and e.term.op != "ForAll" and _has_sums(e.term)]
    signs = list(filter(is_a_sign, hypotheses))
    for each in summed[:2] if _has_sums(deduction.goal) and edit.slip != Slip.RELATION else ():
        is_sum = trials.seems_to_follow(edit.goal, [each, *signs]) and not trials.seems_to_follow(edit.goal, signs)
        if is_sum and _is_attained(trials, deduction.goal, edit.goal, [each, *signs]):
            return True
    (printed, mended, *given), signs = with_names_for_sizes([deduction.goal, edit.goal], hypotheses)
    is_from_premises = trials.seems_to_follow(mended, [*given, *signs]) and not trials.seems_to_follow(
        mended, [*filter(is_a_sign, given), *signs]
    )
    return printed.op in _FAILING and is_from_premises and _is_attained(trials, printed, mended, [*given, *signs])


def _is_sharp(trials: Trials, goal: Term, edit: Edit, hypotheses: Sequence[Term], witness: Point) -> bool:
    """Weakening makes any inequality true. A mended one can hold with equality where the printed one fails."""
    if goal.op == "==" or edit.slip == Slip.RELATION:  # and it is not just that both sides vanish
        nonzero = Apply("!=", edit.goal.parts[1], ZERO)
        is_shown = ZERO in goal.parts or trials.judged(nonzero, (), witness).outcome == Outcome.HOLDS
        return is_shown or trials.may_all_hold([*hypotheses, nonzero])
    is_scaled = edit.slip == Slip.FACTOR and edit.new.type.is_number and edit.new.free <= edit.goal.free
    visible = [Apply("!=", edit.new, ZERO)] if is_scaled else []  # a factor of 0 would mend anything
    return _is_attained(trials, goal, edit.goal, [*hypotheses, *visible])


def _is_attained(trials: Trials, printed: Term, mended: Term, hypotheses: Sequence[Term]) -> bool:
    closed = [
        Apply(f"{each.op}=", *each.parts) if each.op in ("<", ">") and ZERO not in each.parts else each
        for each in hypotheses
    ]
    failing = Apply(_FAILING[printed.op], *printed.parts) if printed.op in _FAILING else ~printed
    is_attained = trials.may_all_hold([*closed, Apply("==", *mended.parts), failing])
    # The search seldom meets an equation between squares.
    if not is_attained and printed.op in _FAILING and all(each.type.is_number for each in mended.parts):
        size = Apply("+", *(Apply("Abs", each) for each in mended.parts))
        near = [Number(_NEARLY) * _slack(mended) <= each for each in (-_slack(printed), size)]
        is_attained = trials.may_all_hold([*hypotheses, failing, *near])
    return is_attained and not _is_an_identity(trials, mended, hypotheses)


def _is_an_identity(trials: Trials, inequality: Term, hypotheses: Sequence[Term]) -> bool:
    """Then the edit only undoes the bound that the step is there for."""
    # A chain may write <= where its rules give ==, but nobody claims a sign for what they make 0.
    rules = [each for each in hypotheses if each.op == "==" and ZERO in inequality.parts]
    is_strict_somewhere = trials.may_all_hold([*rules, Apply("!=", *inequality.parts)])
    return not is_strict_somewhere and not trials.with_two_outcomes(Apply("==", *inequality.parts), rules)


def _slack(inequality: Term) -> Term:
    small, large = inequality.parts[:: 1 if "<" in inequality.op else -1]
    return large - small


def _has_sums(term: Term) -> bool:
    return any(each.op == "Sum" for each in subterms(term))


def _holds(trials: Trials, goal: Term, point: Point) -> bool:
    return trials.judged(goal, (), point).outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE)
