"""The edits that are tried on a step, and the factors that it may have lost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from ..claims.premises import Deduction
from ..core.terms import Call, Item, Name, Number, Term, addends
from ..core.traverse import rewrite, subterms
from .copying import wrong_letters
from .edits import Edit, Slip, edits_of, restores_a_gradient
from .fairness import is_fair, is_out_of_step
from .leaves import is_parameter, leaves_of, shared_addends

_RELATIONS = ("==", "<", "<=", ">", ">=")
_MOST_EDITS = 1500
_MOST_FACTORS = 12
_MOST_PRODUCTS = 4
_MOST_BORROWED = 4  # factors from the hypotheses


def likely_edits(deduction: Deduction, hypotheses: Sequence[Term]) -> Iterator[Edit]:
    """With those that a bound which was not read might explain."""
    goal = deduction.goal
    if goal.op not in (*_RELATIONS, "<<", ">>") or deduction.has_other_readings:
        return
    own, borrowed = _factors(deduction, hypotheses)
    names, shared = goal.free.union(*(each.free for each in borrowed)), shared_addends(goal)
    edits = [each for each in edits_of(goal, [*own[:_MOST_FACTORS], *borrowed]) if each.goal.free <= names]
    edits = [*edits[:_MOST_EDITS], *wrong_letters(deduction), *(_copied_calls(goal) if goal.op == "==" else ())]
    edits.sort(key=_by_familiarity(goal, hypotheses))
    # What stands alike on both sides was copied, and rightly.
    edits.sort(key=lambda e: e.slip != Slip.BRACKETS and not all(shared <= set(addends(s)) for s in e.goal.parts))
    is_known = _knows_each_term(deduction, hypotheses)
    allowed = (each for each in edits if is_known or (goal.op == "==" and _is_copied(each)))
    yield from (each for each in allowed if is_fair(deduction, each))


def _is_copied(edit: Edit) -> bool:
    """Nothing need be known of what it replaces."""
    return edit.slip == Slip.INDEX or restores_a_gradient(edit.old, edit.new)


def _by_familiarity(goal: Term, hypotheses: Sequence[Term]) -> Callable[[Edit], bool]:
    """The right edit mostly gives back a term that the left side or a premise has. Those come first."""
    seen = set(subterms(goal.parts[0], *hypotheses))

    @cache
    def strangeness(term: Term) -> int:
        return 0 if term in seen or not term.free else 1 + sum(map(strangeness, term.parts))

    printed = strangeness(goal.parts[1])
    return lambda edit: edit.slip != Slip.RELATION and strangeness(edit.goal.parts[1]) >= printed - 1


def shifted_lone_terms(deduction: Deduction, hypotheses: Sequence[Term]) -> list[Edit]:
    """Nothing is known of a term with a wrong index, but something is of the right one."""
    goal = deduction.goal
    if goal.op not in _RELATIONS[1:] or deduction.has_other_readings or is_open_to_edits(deduction, hypotheses):
        return []
    edits = (*edits_of(goal, []), *_copied_calls(goal))
    shifts = (each for each in edits if is_out_of_step(goal, each) and is_fair(deduction, each))
    return [each for each in shifts if is_open_to_edits(replace(deduction, goal=each.goal), hypotheses)]


def _copied_calls(goal: Term) -> Iterator[Edit]:
    """A term of the right side gets the index or the nabla that it has on the left. With an index, no side has both."""
    left, right = ({e for e in subterms(side) if isinstance(e, Call) and e.free <= goal.free} for side in goal.parts)
    for old, new in product(sorted(right - left, key=str), sorted(left, key=str)):
        changed = [one for one, other in zip(old.parts, new.parts, strict=False) if one != other]
        is_shifted = old.name == new.name and len(changed) == 1 and changed[0].type.is_number
        if (is_shifted and new not in right) or restores_a_gradient(old, new):
            yield Edit(
                Slip.INDEX if is_shifted else Slip.LETTER,
                old,
                new,
                goal.with_parts(goal.parts[0], rewrite(goal.parts[1], {old: new}.get)),
            )


def parameters_beside(deduction: Deduction, hypotheses: Sequence[Term]) -> list[Term]:
    """Those of the goal, and those of the hypotheses that are about its other terms."""
    goal = deduction.goal
    subjects = {each for each in leaves_of(goal) if not is_parameter(deduction, each)}
    near = (each for each in hypotheses if not subjects.isdisjoint(leaves_of(each)))
    leaves = (
        e for each in (goal, *near) for e in leaves_of(each) if is_parameter(deduction, e) and e.free <= each.free
    )
    return [
        each
        for each in dict.fromkeys(leaves)
        if each.free.isdisjoint(deduction.related) and all(part.free <= goal.free for part in each.parts[1:])
    ]


def is_open_to_edits(deduction: Deduction, hypotheses: Sequence[Term]) -> bool:
    """Whether all of the step was read, and something is known of each of its terms."""
    goal = deduction.goal
    is_read = goal.op in _RELATIONS and not deduction.has_other_readings and goal.free.isdisjoint(deduction.related)
    return is_read and _knows_each_term(deduction, hypotheses)


def _knows_each_term(deduction: Deduction, hypotheses: Sequence[Term]) -> bool:
    return all(is_parameter(deduction, each) for each in _lone_terms(deduction.goal, hypotheses))


def _factors(deduction: Deduction, hypotheses: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """What may have been lost: the parameters, brackets and numbers of the goal, and parameters beside its terms."""
    goal = deduction.goal

    def is_factor(term: Term) -> bool:
        return term.type.is_number and all(is_parameter(deduction, each) for each in leaves_of(term))

    own = [each for each in leaves_of(goal) if is_factor(each)]
    indices = {e for each in subterms(goal) if isinstance(each, Call | Item) for e in each.parts[1:]}
    own += [e for e in subterms(goal) if e.op in ("+", "sqrt") and e.free and is_factor(e) and e not in indices]
    own += [e for e in subterms(goal) if isinstance(e, Number) and e.value > 2 and e not in indices]
    subjects = set(leaves_of(goal)) - set(own)
    near = [each for each in hypotheses if len(subjects.intersection(leaves_of(each))) > 1]
    near += hypotheses if goal.op == "==" else []  # a wrong factor seldom makes an equation hold
    borrowed = (
        leaf
        for each in near
        for leaf in leaves_of(each)
        if is_factor(leaf)
        and leaf not in own
        and leaf.free <= each.free
        and all(part.free <= goal.free for part in leaf.parts[1:])
        and deduction.related.isdisjoint(leaf.free)
    )
    products = [e for e in subterms(goal) if e.op in ("*", "/") and e.free and is_factor(e) and e not in indices]
    return list(dict.fromkeys([*own, *products[-_MOST_PRODUCTS:]])), list(dict.fromkeys(borrowed))[:_MOST_BORROWED]


def _lone_terms(goal: Term, hypotheses: Sequence[Term]) -> set[Term]:
    """Those that stand once in the goal, and in no hypothesis but their sign. Only an unread fact can be about them."""
    known = set(subterms(*(each for each in hypotheses if len(set(leaves_of(each))) > 1)))
    names = {each.name for each in known if isinstance(each, Call)}
    # Two points may be one, by an equation between vectors.
    functions = {_without_points(each) for each in known} if goal.op == "==" else set()
    counts = Counter(
        each if each.free <= goal.free else each.parts[0] if each.parts else each for each in leaves_of(goal)
    )
    # The end of a sum is one of its terms.
    running = {each.parts[0] for each in leaves_of(goal) if isinstance(each, Call) and not each.free <= goal.free}
    ends: set[Term] = {each for each in counts if isinstance(each, Call) and each.parts[0] in running}
    ends |= {each.parts[0] for each in ends}
    return {
        each
        for each, count in counts.items()
        if count == 1
        and each not in ends
        and each not in known
        and _without_points(each) not in functions
        and not (isinstance(each, Name) and each.name in names)
    }


def _without_points(term: Term) -> tuple[Term, ...]:
    if not isinstance(term, Call):
        return (term,)
    return term.parts[0], *(each for each in term.arguments if not each.type.is_array)
