"""Whether a step that fails at a point is a slip: some small edit is proved, and no unread fact is likelier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import islice
from operator import sub

from ..certify.judge import Outcome
from ..claims.premises import Deduction, Premise
from ..core.linear import linear_form
from ..core.points import Point
from ..core.terms import ZERO, Apply, Call, Item, Name, Number, Over, Term, addends
from ..core.traverse import operands, subterms
from ..core.types import Type
from .combination import with_names_for_sizes
from .edits import Edit, Slip, edits_of
from .means import has_means
from .shortcuts import Shortcuts
from .trials import Trials, is_a_sign

_MOST_EDITS = 1500
_MOST_SEARCHES = 30
_MOST_PROOFS = 6
_FAILING = {"<": ">", "<=": ">", ">": "<", ">=": "<"}


def proved_edit(
    deduction: Deduction, trials: Trials, shortcuts: Shortcuts, premises: Sequence[Premise], witness: Point
) -> Edit | None:
    """The witness meets all the premises. An edit that needs few of them is the likelier."""
    all_read = [each.term for each in premises]
    hypotheses = [each.term for each in premises if (each.id or each.term.op != ">=") and not each.is_guessed]
    is_sure = {
        each.term
        for each in premises
        if not each.needs or not each.id or each.id in each.needs or (each.steps and not deduction.is_stated)
    }
    points, searches, proofs = [witness], 0, 0
    for edit in fair_edits(deduction, hypotheses):
        if not all(_holds(trials, edit.goal, each) for each in reversed(points)):
            continue
        if (searches := searches + 1) > _MOST_SEARCHES or proofs >= _MOST_PROOFS:
            break
        given = [
            each for each in hypotheses if each in is_sure or not (deduction.is_stated or edit.slip == Slip.RELATION)
        ]
        if found := trials.counterexample(edit.goal, given):
            points += [found.point] if given == hypotheses else []
        elif _is_sharp(trials, deduction.goal, edit, all_read, witness) or _is_exact(trials, deduction, edit, premises):
            proofs += 1
            if _is_proved(trials, shortcuts, edit.goal, given, deduction.parameters):
                return edit
    return None


def _is_proved(trials: Trials, shortcuts: Shortcuts, goal: Term, given: Sequence[Term], fixed: Set[str]) -> bool:
    if shortcuts.by_moments(goal, given) is not None:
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


def fair_edits(deduction: Deduction, hypotheses: Sequence[Term]) -> Iterator[Edit]:
    goal = deduction.goal
    if goal.op in ("==", "<", "<=", ">", ">=", "<<", ">>") and not deduction.doubts:
        lone = _lone_terms(goal, hypotheses)
        factors = [e for e in _leaves(goal) if e.type.is_number and _is_parameter(deduction, e) and e.free <= goal.free]
        # What stands alike on both sides was copied, and rightly.
        shared = set(addends(goal.parts[0])) & set(addends(goal.parts[1]))
        edits = edits_of(goal, list(dict.fromkeys(factors)))[:_MOST_EDITS]
        edits.sort(key=lambda e: not all(shared <= set(addends(side)) for side in e.goal.parts))
        yield from (each for each in edits if _is_fair(deduction, each, lone))


def _is_sharp(trials: Trials, goal: Term, edit: Edit, hypotheses: Sequence[Term], witness: Point) -> bool:
    """Weakening makes any inequality true. A mended one can hold with equality where the printed one fails."""
    if goal.op == "==" or edit.slip == Slip.RELATION:  # and it is not just that both sides vanish
        nonzero = Apply("!=", edit.goal.parts[1], ZERO)
        is_shown = ZERO in goal.parts or trials.judged(nonzero, (), witness).outcome == Outcome.HOLDS
        return is_shown or trials.may_all_hold([*hypotheses, nonzero])
    return _is_attained(trials, goal, edit.goal, hypotheses)


def _is_attained(trials: Trials, printed: Term, mended: Term, hypotheses: Sequence[Term]) -> bool:
    closed = [
        Apply(f"{each.op}=", *each.parts) if each.op in ("<", ">") and ZERO not in each.parts else each
        for each in hypotheses
    ]
    failing = Apply(_FAILING[printed.op], *printed.parts) if printed.op in _FAILING else ~printed
    is_attained = trials.may_all_hold([*closed, Apply("==", *mended.parts), failing])
    return is_attained and trials.may_all_hold([Apply("!=", *mended.parts)])


def _has_sums(term: Term) -> bool:
    return any(each.op == "Sum" for each in subterms(term))


def _holds(trials: Trials, goal: Term, point: Point) -> bool:
    return trials.judged(goal, (), point).outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE)


def _leaves(term: Term) -> Iterator[Term]:
    if isinstance(term, Name | Call | Item):
        yield from () if term.type is Type.NORM else (term,)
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
    if not deduction.related.isdisjoint(edit.old.free) or any(
        e.op == "/" and e.parts[0] == e.parts[1] for e in subterms(edit.new)
    ):
        return False
    if (not goal.free and deduction.is_supposed) or (
        edit.slip == Slip.INDEX and not linear_form(sub(*edit.goal.parts))
    ):
        return False
    if edit.slip == Slip.TERM and not is_equation:
        return False  # the term may have a sign
    if edit.slip == Slip.SIGN and not is_equation and edit.old in goal.parts:
        return False
    if edit.slip == Slip.TERM and not goal.free <= edit.goal.free:
        return False
    is_explicable = (has_means([goal]) and not deduction.has_read_noise) or not deduction.unread.isdisjoint(goal.free)
    return is_equation or not is_explicable or edit.slip in (Slip.RELATION, Slip.SIGN, Slip.POWER)
