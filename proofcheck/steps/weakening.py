"""Edits that make a step true by taking out what it says. Nobody meant those, so they show no slip."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..core.terms import Call, Name, Number, Over, Term, addends
from ..core.traverse import subterms
from .edits import Edit, Slip
from .leaves import leaves_of

_MOST_NAMES = 2  # in a factor that was lost


def only_weakens(goal: Term, edit: Edit) -> bool:
    if _divides_by_itself(edit.new):
        return True  # it sets a term to 1, which an unread fact may do
    if goal.op == "==":
        if edit.slip == Slip.FACTOR:
            return _drops_a_formula(edit)
        return (edit.slip == Slip.INDEX and _gives_a_value(goal)) or (
            edit.slip == Slip.TERM and _drops_an_optimum(edit)
        )
    if edit.slip == Slip.INDEX:
        return _has_a_side_within_the_other(edit.goal) and not _has_a_side_within_the_other(goal)
    if edit.slip == Slip.FACTOR:  # a slip adds one letter, and not a formula of its own
        is_formula = len(goal.free - edit.goal.free) > 1 or _drops_a_formula(edit)
        is_formula |= _undoes_an_average(goal, edit)
        return is_formula or _scales_by_a_formula(edit) or _drops_a_copied_factor(goal, edit)
    if edit.slip == Slip.RELATION:
        return _bounds_an_extreme_by_its_part(goal) or _lacks_its_start(goal)
    if edit.slip == Slip.SIGN:
        return (
            _negates_a_leading_number(edit)
            or _negates_a_leading_name(goal, edit)
            or _squares(edit.goal) < _squares(goal)
        )
    return False


def _sums_with_an_end(goal: Term) -> Iterator[tuple[Over, list[Call]]]:
    """Each sum, with the terms of its sequences that stand outside it."""
    calls = [each for each in subterms(goal) if isinstance(each, Call)]
    for total in (each for each in subterms(goal) if isinstance(each, Over) and each.op == "Sum"):
        running = {each.name for each in calls if total.index in each.free}
        if ends := [each for each in calls if each.name in running and each.free <= goal.free]:
            yield total, ends


def _undoes_an_average(goal: Term, edit: Edit) -> bool:
    """The last term is at most the average if the terms decrease. That it is at most the sum says little."""
    old, new = (Counter(leaves_of(each)) for each in (edit.old, edit.new))
    changed = {*(old - new), *(new - old)}
    is_single = all(len(addends(each)) == 1 for each in goal.parts)
    return is_single and any(changed & set(leaves_of(total.high)) for total, _ in _sums_with_an_end(goal))


def _lacks_its_start(goal: Term) -> bool:
    """A sum of differences beside only its last term. If the first is 0, the two are equal."""
    return any(
        len(addends(total.body)) == 2 and all(total.high.free & each.free for each in ends)
        for total, ends in _sums_with_an_end(goal)
    )


def _divides_by_itself(term: Term) -> bool:
    return any(each.op == "/" and each.parts[0] == each.parts[1] for each in subterms(term))


def _gives_a_value(equation: Term) -> bool:
    """As a_2 = 4/3 does, which need not be a_1 misspelt."""
    left, right = equation.parts
    return isinstance(left, Name | Call) and not right.free


def _has_a_side_within_the_other(relation: Term) -> bool:
    left, right = relation.parts
    return (bool(left.free) and left in subterms(right)) or (bool(right.free) and right in subterms(left))


def _drops_an_optimum(edit: Edit) -> bool:
    """A gradient or a gap there may be 0."""
    dropped = set(addends(edit.old)) - set(addends(edit.new))
    return edit.old.op == "+" and any(name.endswith("_star") for each in dropped for name in each.free)


def _scales_by_a_formula(edit: Edit) -> bool:
    """It cancels a factor with several names, or brings in one with more still, or the other side."""
    old, new = (each.parts[0] if each.op == "neg" else each for each in (edit.old, edit.new))
    if new.op not in ("*", "/") or old not in new.parts:
        return False
    factor = new.parts[new.parts[0] == old]
    if factor.op == "+" and old in factor.parts and new.op == "/":
        return True  # as in k / (k + 1) + 1 for k + 1
    return (bool(factor.parts) and factor in edit.goal.parts) or len(factor.free) > (
        1 if new.op == "/" and _has_the_factor(old, factor) else _MOST_NAMES
    )


def _drops_a_formula(edit: Edit) -> bool:
    """Nobody writes a factor (1 - eta mu) or exp(-2 t) by a slip."""
    dropped = (each for each in edit.old.parts if edit.new in edit.old.parts and each != edit.new)
    return any(each.op in ("exp", "log") or (each.op in ("+", "**") and len(each.free) > 1) for each in dropped)


def _drops_a_copied_factor(goal: Term, edit: Edit) -> bool:
    """A bracket that both sides have was copied, and its sign may be all that the step needs."""
    before, after = (set(subterms(e.parts[0])) & set(subterms(e.parts[1])) for e in (goal, edit.goal))
    return edit.new in edit.old.parts and any(each.op == "+" and each in before - after for each in edit.old.parts)


def _has_the_factor(product: Term, factor: Term) -> bool:
    return product == factor or (product.op == "*" and any(_has_the_factor(each, factor) for each in product.parts))


def _bounds_an_extreme_by_its_part(goal: Term) -> bool:
    """max(a, b) <= b says that a <= b. Its converse says nothing."""
    return any(
        _has_the_factor(other, part)
        for side, other in (goal.parts, goal.parts[::-1])
        for extreme in subterms(side)
        if extreme.op in ("Max", "Min") and _has_the_factor(side, extreme)
        for part in extreme.parts
    )


def _negates_a_leading_number(edit: Edit) -> bool:
    """-1 - q in place of 1 - q turns a factor negative."""
    first, mended = addends(edit.old)[0], addends(edit.new)[0]
    return edit.old.op == "+" and isinstance(first, Number) and first.value > 0 and mended != first


def _negates_a_leading_name(goal: Term, edit: Edit) -> bool:
    """And so does -n + 1 in place of n + 1."""
    firsts = (each.parts[0] for each in subterms(goal) if each.op == "+" and isinstance(each.parts[-1], Number))
    return isinstance(edit.old, Name) and edit.old in firsts


def _squares(term: Term) -> int:
    """How many inner products are of a vector with itself."""
    return sum(each.op == "inner" and each.parts[0] == each.parts[1] for each in subterms(term))
