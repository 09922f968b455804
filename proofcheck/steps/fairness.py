"""The edits that may be held against a step: those for which a slip is likelier than a fact that was not read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import sub

from ..claims.premises import Deduction
from ..core.linear import linear_form
from ..core.terms import Call, Item, Name, Number, Over, Term, addends
from ..core.traverse import operands, subterms
from ..core.types import Type
from .copying import wrong_letters
from .edits import Edit, Slip, edits_of
from .means import has_means
from .weakening import divides_by_itself

_MOST_EDITS = 1500
_INEXPLICABLE = (Slip.RELATION, Slip.SIGN, Slip.POWER, Slip.BRACKETS, Slip.LETTER)  # by a bound that was not read
_COUNTS = frozenset((*"bdkmnpqBEHIKMNPQRST", "tau"))
_MOST_REMEMBERED = 4096  # terms, most of which the edits of a goal share
_MOST_FACTORS = 12
_MOST_PRODUCTS = 4
_MOST_BORROWED = 3  # factors from the hypotheses


def fair_edits(deduction: Deduction, hypotheses: Sequence[Term]) -> Iterator[Edit]:
    return (each for each in likely_edits(deduction, hypotheses) if not is_explicable(deduction, each))


def likely_edits(deduction: Deduction, hypotheses: Sequence[Term]) -> Iterator[Edit]:
    """With those that a bound which was not read might explain."""
    goal = deduction.goal
    if goal.op in ("==", "<", "<=", ">", ">=", "<<", ">>") and not deduction.doubts:
        lone = _lone_terms(goal, hypotheses)
        own, borrowed = _factors(deduction, hypotheses)
        names = goal.free.union(*(each.free for each in borrowed))
        # What stands alike on both sides was copied, and rightly.
        shared = _shared(goal)
        edits = edits_of(goal, [*own[:_MOST_FACTORS], *borrowed])
        edits = [each for each in edits if each.goal.free <= names][:_MOST_EDITS] + wrong_letters(deduction)
        edits.sort(key=lambda e: e.slip != Slip.BRACKETS and not all(shared <= set(addends(s)) for s in e.goal.parts))
        yield from (each for each in edits if _is_fair(deduction, each, lone))


def shifted_lone_terms(deduction: Deduction, hypotheses: Sequence[Term]) -> list[Edit]:
    """Nothing is known of a term with a wrong index, but something is of the right one."""
    goal = deduction.goal
    if goal.op not in ("<", "<=", ">", ">=") or deduction.doubts or is_open_to_edits(deduction, hypotheses):
        return []
    shifts = (each for each in edits_of(goal, []) if _is_out_of_step(goal, each) and _is_fair(deduction, each, set()))
    return [each for each in shifts if is_open_to_edits(replace(deduction, goal=each.goal), hypotheses)]


def _is_out_of_step(goal: Term, edit: Edit) -> bool:
    """Whether it shifts one of several sequences in a norm or product. Nobody takes such a term to be monotone."""
    if edit.slip != Slip.INDEX or not edit.old.type.is_array:
        return False
    kept = set(subterms(edit.goal))
    changed = [each for each in subterms(goal) if each.op in ("norm", "inner") and each not in kept]
    sequences = ({e for e in _leaves(each) if e.type.is_array and _has_indices(e)} for each in changed)
    return bool(changed) and all(len(each) > 1 for each in sequences)


def _has_indices(term: Term) -> bool:
    return any(isinstance(each, Name) and each.type.is_number for each in subterms(term))


def parameters_beside(deduction: Deduction, hypotheses: Sequence[Term]) -> list[Term]:
    """Those of the goal, and those of the hypotheses that are about its other terms."""
    goal = deduction.goal
    subjects = {each for each in _leaves(goal) if not _is_parameter(deduction, each)}
    near = (each for each in hypotheses if not subjects.isdisjoint(_leaves(each)))
    leaves = (e for each in (goal, *near) for e in _leaves(each) if _is_parameter(deduction, e) and e.free <= each.free)
    return [
        each
        for each in dict.fromkeys(leaves)
        if each.free.isdisjoint(deduction.related) and all(part.free <= goal.free for part in each.parts[1:])
    ]


def is_open_to_edits(deduction: Deduction, hypotheses: Sequence[Term]) -> bool:
    """Whether all of the step was read, and something is known of each of its terms."""
    goal = deduction.goal
    if goal.op not in ("==", "<", "<=", ">", ">=") or deduction.doubts or not goal.free.isdisjoint(deduction.related):
        return False
    return all(_is_parameter(deduction, each) for each in _lone_terms(goal, hypotheses))


def _factors(deduction: Deduction, hypotheses: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """What may have been lost: the parameters, brackets and numbers of the goal, and parameters beside its terms."""
    goal = deduction.goal

    def is_factor(term: Term) -> bool:
        return term.type.is_number and all(_is_parameter(deduction, each) for each in _leaves(term))

    own = [each for each in _leaves(goal) if is_factor(each)]
    indices = {e for each in subterms(goal) if isinstance(each, Call | Item) for e in each.parts[1:]}
    own += [e for e in subterms(goal) if e.op in ("+", "sqrt") and e.free and is_factor(e) and e not in indices]
    own += [e for e in subterms(goal) if isinstance(e, Number) and e.value > 2 and e not in indices]
    subjects = set(_leaves(goal)) - set(own)
    near = (each for each in hypotheses if len(subjects.intersection(_leaves(each))) > 1)
    borrowed = (
        leaf
        for each in near
        for leaf in _leaves(each)
        if is_factor(leaf)
        and leaf not in own
        and leaf.free <= each.free
        and all(part.free <= goal.free for part in leaf.parts[1:])
        and deduction.related.isdisjoint(leaf.free)
    )
    products = [e for e in subterms(goal) if e.op in ("*", "/") and e.free and is_factor(e) and e not in indices]
    return list(dict.fromkeys([*own, *products[-_MOST_PRODUCTS:]])), list(dict.fromkeys(borrowed))[:_MOST_BORROWED]


@lru_cache(_MOST_REMEMBERED)
def _leaves(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Name | Call | Item):
        return () if term.type is Type.NORM else (term,)
    parts = term.parts[:1] if isinstance(term, Over) else operands(term)
    return tuple(leaf for part in parts for leaf in _leaves(part))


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
    if not deduction.related.isdisjoint(edit.old.free) or divides_by_itself(edit.new):
        return False
    if (not goal.free and deduction.is_supposed) or (
        edit.slip == Slip.INDEX and not linear_form(sub(*edit.goal.parts))
    ):
        return False
    if edit.slip == Slip.FACTOR and all(isinstance(each, Name) for each in goal.parts):
        return False  # it is likelier a range or a condition
    if edit.slip == Slip.FACTOR and edit.old in goal.parts and set(goal.parts) == set(edit.new.parts):
        return False  # a factor that is the other side takes that out of the step
    lost = set(_leaves(goal)) - set(_leaves(edit.goal))
    if edit.slip == Slip.FACTOR and not is_equation and not all(_is_parameter(deduction, each) for each in lost):
        return False  # the factor may have a sign or a bound
    if (not is_equation or edit.slip == Slip.LETTER) and _cancellations(edit.goal) > _cancellations(goal):
        return False  # as x - x does, it would remove what was to be bounded
    if edit.slip == Slip.INDEX and not is_equation and _shared(goal) < _shared(edit.goal):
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


def _first_terms_of_denominators(term: Term) -> list[Term]:
    return [addends(each.parts[1])[0] for each in subterms(term) if each.op == "/"]


def is_explicable(deduction: Deduction, edit: Edit) -> bool:
    """Whether the paper has a bound on some term of the step, or on its noise, that was not read."""
    goal = deduction.goal
    if goal.op == "==" or edit.slip in _INEXPLICABLE:
        return False
    return _has_unread_noise(deduction) or not deduction.unread.isdisjoint(goal.free)


def is_explicable_in_place(deduction: Deduction, edit: Edit) -> bool:
    """Whether such a bound may be about the very thing that is changed."""
    if not is_explicable(deduction, edit) or edit.slip == Slip.CONSTANT or _is_out_of_step(deduction.goal, edit):
        return False
    if edit.slip == Slip.INDEX:
        return has_means([deduction.goal]) or not deduction.unread.isdisjoint(edit.old.free)
    old, new = Counter(_leaves(edit.old)), Counter(_leaves(edit.new))
    changed = [*(old - new), *(new - old)] or [each for each in old if _is_parameter(deduction, each)]
    if edit.slip == Slip.TERM:  # that is positive, whatever is known of its vectors
        changed = [each for each in changed if _is_parameter(deduction, each)]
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


def _shared(relation: Term) -> set[Term]:
    return set(addends(relation.parts[0])) & set(addends(relation.parts[1]))
