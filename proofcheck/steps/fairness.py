"""The edits that may be held against a step: those for which a slip is likelier than a fact that was not read."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from operator import sub

from ..claims.premises import Deduction
from ..core.linear import linear_form
from ..core.terms import ONE, ZERO, Call, Name, Number, Term, addends
from ..core.traverse import subterms
from .edits import Edit, Slip, restores_a_gradient
from .leaves import is_parameter, leaves_of, shared_addends
from .means import has_means
from .weakening import only_weakens

_INEXPLICABLE = (Slip.RELATION, Slip.SIGN, Slip.POWER, Slip.BRACKETS, Slip.LETTER)  # by a bound that was not read
_EXTREME = re.compile(r"(?:Min|Max|inf|sup)_\{?(\w*)")  # as an opaque term starts, with its variable
_COUNTS = frozenset((*"bdkmnpqBEHIKMNPQRST", "tau"))
_MOST_REMEMBERED = 4096  # terms, most of which the edits of a goal share


def is_fair(deduction: Deduction, edit: Edit) -> bool:
    """An edit must keep what the step is about, and must not stand in for a fact that authors often leave unsaid."""
    goal, is_equation = deduction.goal, deduction.goal.op == "=="
    if restores_a_gradient(edit.old, edit.new):
        # No fact makes a value a vector, but the paper may define it as one.
        return not any(edit.old.parts[0].free <= each.term.free for each in deduction.premises if not each.steps)
    if edit.goal.parts[0] == edit.goal.parts[1] or (not goal.free <= edit.goal.free and edit.slip != Slip.FACTOR):
        return False
    if (
        any(isinstance(each, Number) for each in goal.parts)
        and all(len(set(leaves_of(each))) < 2 for each in goal.parts)
        and goal.free
    ):
        return False
    if not deduction.related.isdisjoint(edit.old.free) or only_weakens(goal, edit):
        return False
    if (not goal.free and deduction.is_supposed) or (
        edit.slip == Slip.INDEX and not linear_form(sub(*edit.goal.parts))
    ):
        return False
    if edit.slip == Slip.RELATION and any(_may_be_attained(deduction, each) for each in goal.free):
        return False  # only its bound on one side is known, though it may be attained
    if edit.slip == Slip.FACTOR and all(isinstance(each, Name) for each in goal.parts):
        return False  # it is likelier a range or a condition
    if edit.slip == Slip.FACTOR and edit.old in goal.parts and set(goal.parts) == set(edit.new.parts):
        return False  # a factor that is the other side takes that out of the step
    if edit.slip == Slip.FACTOR and any(each in edit.new.parts and each != edit.old for each in goal.parts):
        return False  # and so does one that is the side in which it is put
    if edit.slip == Slip.FACTOR and not is_equation and _gains_an_index(deduction, edit):
        return False  # the index has a range, which gives the bound
    if edit.slip == Slip.LETTER and all(map(_is_a_first_term, (edit.old, edit.new))):
        return False  # sequences often start at one point
    if edit.slip == Slip.INDEX and not is_equation and _is_an_invariant(deduction, edit):
        return False
    lost = set(leaves_of(goal)) - set(leaves_of(edit.goal))
    if edit.slip == Slip.FACTOR and not deduction.unread.isdisjoint(goal.free - edit.goal.free) and has_means([goal]):
        return False  # the factor's mean may be 1
    if edit.slip == Slip.LETTER and edit.old.op in ("Max", "Min") and not is_equation:
        return False  # an order between its terms would make the two one
    if edit.slip == Slip.FACTOR and not is_equation and not all(is_parameter(deduction, each) for each in lost):
        return False  # the factor may have a sign or a bound
    if (not is_equation or edit.slip == Slip.LETTER) and _cancellations(edit.goal) > _cancellations(goal):
        return False  # as x - x does, it would remove what was to be bounded
    if edit.slip == Slip.INDEX and not is_equation and shared_addends(goal) < shared_addends(edit.goal):
        return False  # and so would a term that comes to stand on both sides
    if edit.slip == Slip.TERM and not is_equation:
        return False  # the term may have a sign
    if edit.slip == Slip.SIGN and not is_equation and edit.old in goal.parts:
        return False
    if edit.slip == Slip.SIGN and not is_equation and edit.old in _first_terms_of_denominators(goal):
        return False  # the denominator would turn negative, which makes any bound weak
    if edit.slip == Slip.POWER and not is_equation and edit.old.op in ("*", "/") and edit.new.op == "**":
        return False  # a whole product seldom loses its square, and squaring it weakens many a bound
    return edit.slip != Slip.TERM or goal.free <= edit.goal.free


def _is_a_first_term(term: Term) -> bool:
    return isinstance(term, Call) and term.type.is_array and term.arguments in ((ZERO,), (ONE,))


def _is_an_invariant(deduction: Deduction, edit: Edit) -> bool:
    """As a(k + 1) > c is, which an induction shows from a(k) > c."""
    other = [each for each in deduction.goal.parts if each != edit.old]
    return isinstance(edit.old, Call) and len(other) == 1 and other[0].free.isdisjoint(edit.old.free)


def _gains_an_index(deduction: Deduction, edit: Edit) -> bool:
    factors = (each for each in edit.new.parts if edit.new.op == "*" and each != edit.old and isinstance(each, Name))
    return any(deduction.letters.get(each.name) in ("i", "j") for each in factors)


def _may_be_attained(deduction: Deduction, name: str) -> bool:
    """Whether it is an extreme, unless the goal has its very variable. A point that attains it has another name."""
    extreme = _EXTREME.match(deduction.opaque.get(name, ""))
    return bool(extreme and extreme[1] not in deduction.goal.free - deduction.unread)


def _first_terms_of_denominators(term: Term) -> list[Term]:
    denominators = [each.parts[1] for each in subterms(term) if each.op == "/"]
    factors = [part for each in denominators if each.op == "*" for part in each.parts if part.op == "+"]
    return [addends(each)[0] for each in (*denominators, *factors)]


def is_out_of_step(goal: Term, edit: Edit) -> bool:
    """Whether it shifts one of several sequences in a norm or product. Nobody takes such a term to be monotone."""
    if edit.slip != Slip.INDEX or not edit.old.type.is_array:
        return False
    kept = set(subterms(edit.goal))
    changed = [each for each in subterms(goal) if each.op in ("norm", "inner") and each not in kept]
    sequences = ({e for e in leaves_of(each) if e.type.is_array and _has_indices(e)} for each in changed)
    return bool(changed) and all(len(each) > 1 for each in sequences)


def _has_indices(term: Term) -> bool:
    return any(isinstance(each, Name) and each.type.is_number for each in subterms(term))


def is_explicable(deduction: Deduction, edit: Edit) -> bool:
    """Whether the paper has a bound on some term of the step, or on its noise, that was not read."""
    goal = deduction.goal
    if goal.op == "==" or edit.slip in _INEXPLICABLE:
        return False
    return _has_unread_noise(deduction) or not deduction.unread.isdisjoint(goal.free)


def is_explicable_in_place(deduction: Deduction, edit: Edit) -> bool:
    """Whether such a bound may be about the very thing that is changed."""
    if not is_explicable(deduction, edit) or edit.slip == Slip.CONSTANT or is_out_of_step(deduction.goal, edit):
        return False
    if edit.slip == Slip.INDEX:
        return has_means([deduction.goal]) or not deduction.unread.isdisjoint(edit.old.free)
    old, new = Counter(leaves_of(edit.old)), Counter(leaves_of(edit.new))
    changed = [*(old - new), *(new - old)] or [each for each in old if is_parameter(deduction, each)]
    if edit.slip == Slip.TERM:  # that is positive, whatever is known of its vectors
        changed = [each for each in changed if is_parameter(deduction, each)]
    # An average of independent terms gains a factor of their number.
    has_counts = edit.slip == Slip.FACTOR and any(_may_count(deduction, each) for each in changed)
    return (has_counts and has_means([deduction.goal])) or any(each.free & deduction.unread for each in changed)


def _has_unread_noise(deduction: Deduction) -> bool:
    return has_means([deduction.goal]) and not deduction.has_read_noise


def _may_count(deduction: Deduction, leaf: Term) -> bool:
    name = leaf.name if isinstance(leaf, Name | Call) else ""
    return leaf.type.is_whole or deduction.letters.get(name, name) in _COUNTS


def _cancellations(term: Term) -> int:
    return sum(_cancels(each) for each in subterms(term) if each.op == "+")


@lru_cache(_MOST_REMEMBERED)
def _cancels(total: Term) -> bool:
    return not linear_form(total)
