"""Slips made in copying one line to the next. Only the rest of the paper can show that they are no unread facts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from ..claims.premises import FOR_EVERY, Deduction, Premise
from ..core.linear import linear_form
from ..core.terms import Apply, Call, Name, Number, Over, Term, addends
from ..core.traverse import conjuncts, operands, subterms
from ..core.types import Type
from ..errors import IllTyped
from .edits import Edit, Slip
from .means import has_means

_MOST_LETTERS = 80
_MOST_TERMS = 24
_POLYNOMIAL = ("+", "neg", "*", "/", "inner", "Sum", "**", "")


def wrong_letters(deduction: Deduction) -> list[Edit]:
    """One letter in place of another. Both stand on one side, so the author does not take them to be equal."""
    goal, found = deduction.goal, list[Edit]()
    letters = [[each for each in subterms(side) if _is_a_letter(deduction, each)] for side in goal.parts]
    for at, side in reversed(list(enumerate(goal.parts))):
        for path, old in _places(side):
            # In an inequality, an order between the two may be what was not read. But nobody writes x - x.
            is_blatant = _cancels(side, path)
            if old not in letters[at] or (goal.op != "==" and not is_blatant):
                continue
            others = dict.fromkeys(each for own in letters if is_blatant or old in own for each in own)
            for new in (each for each in others if _may_be_mistaken(deduction, old, each)):
                with suppress(IllTyped):
                    found.append(Edit(Slip.LETTER, old, new, _put(goal, (at, *path), new)))
    return found[:_MOST_LETTERS]


def wrong_vectors(deduction: Deduction) -> list[Edit]:
    """In an inequality, one point of a distance in place of another. Both stand in one distance on the other side."""
    goal, found = deduction.goal, list[Edit]()
    for at, side in enumerate(goal.parts if goal.op != "==" else ()):
        pairs = [own for each in subterms(goal.parts[1 - at]) if (own := _ends_of_a_distance(deduction, each))]
        for path, distance in _places(side):
            for (end, old), pair in product(enumerate(_ends_of_a_distance(deduction, distance)), pairs):
                for new in (
                    each for each in pair if old in pair and each not in _ends_of_a_distance(deduction, distance)
                ):
                    found.append(Edit(Slip.LETTER, old, new, _put(goal, (at, *path, 0, end, *[0] * end), new)))
    return found[:_MOST_LETTERS]


def _ends_of_a_distance(deduction: Deduction, term: Term) -> tuple[Term, ...]:
    """The u and v of |u - v|."""
    parts = term.parts[0].parts if term.op == "norm" and term.parts[0].op == "+" else ()
    ends = (parts[0], *parts[1].parts) if len(parts) == 2 and parts[1].op == "neg" else ()
    return ends if all(_is_a_letter(deduction, each) for each in ends) else ()


def _is_a_letter(deduction: Deduction, term: Term) -> bool:
    is_value = isinstance(term, Name | Call) and (term.type.is_number or term.type == Type.VECTOR)
    is_clear = term.free.isdisjoint(deduction.opaque) and term.free.isdisjoint(deduction.related)
    return is_value and is_clear and term.free <= deduction.goal.free


def _may_be_mistaken(deduction: Deduction, old: Term, new: Term) -> bool:
    assert isinstance(old, Name | Call) and isinstance(new, Name | Call)
    is_parameter = old.name in deduction.parameters
    if old == new or old.type != new.type or is_parameter != (new.name in deduction.parameters):
        return False
    if old.name == new.name or any(
        each.name.rpartition("_v")[0] == other.name for each, other in ((old, new), (new, old))
    ):
        return False  # another index, or one symbol that was read in two ways
    # Under a mean, an estimate may stand for what it estimates.
    return (is_parameter or not has_means([deduction.goal])) and _shape(old) == _shape(new)


def _shape(letter: Term) -> bool:
    """Whether it is a function's value. A name that equals one is often defined in words."""
    return any(each.type.is_array for each in operands(letter))


def _cancels(side: Term, path: Sequence[int]) -> bool:
    for at in path:
        if side.op == "+" and len(side.parts) == 2 and not linear_form(side):
            return True
        side = side.parts[at]
    return False


def _places(term: Term, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Term]]:
    """All but indices and limits."""
    yield path, term
    for at, part in enumerate(term.parts):
        if not (isinstance(term, Over) and at) and not (isinstance(term, Call) and not part.type.is_array):
            yield from _places(part, (*path, at))


def _put(term: Term, path: Sequence[int], new: Term) -> Term:
    if not path:
        return new
    at = path[0]
    return term.with_parts(*term.parts[:at], _put(term.parts[at], path[1:], new), *term.parts[at + 1 :])


def lost_terms(deduction: Deduction, premises: Sequence[Premise]) -> list[Edit]:
    """A side gets back a term of the other side or of an earlier step, if that can neither vanish nor be dropped."""
    goal, found = deduction.goal, list[Edit]()
    if not all(each.type.is_number and each.free for each in goal.parts):
        return []  # a sign is claimed for reasons of its own, such as convexity
    unmoved = (each for each in premises if each.steps and not any(FOR_EVERY in e for e in each.needs))
    earlier = (part for each in unmoved for part in conjuncts(_unguarded(each.term)))
    sides = [side for each in (goal, *earlier) if each.op in ("==", "<=", "<", ">=", ">") for side in each.parts]
    sizes = dict.fromkeys(e.parts[0] if e.op == "neg" else e for side in sides for e in addends(side))
    lost = [each for each in sizes if each.type.is_number and _is_positive(deduction, each)][:_MOST_TERMS]
    left, side = goal.parts
    alike = {left}.union(*(e.term.parts for e in premises if e.term.op in ("==", goal.op) and left in e.term.parts))
    for term in (each for each in lost if not {each, -each} & set(addends(side))):
        if term in alike:
            continue  # nothing would be left to bound
        for signed in (term, -term) if goal.op == "==" else (term,) if "<" in goal.op else (-term,):
            new = Apply("+", *addends(side), signed)
            found.append(Edit(Slip.TERM, side, new, goal.with_parts(left, new)))
    return found


def _unguarded(term: Term) -> Term:
    return term.parts[-1] if term.op == "or" else term


def _is_positive(deduction: Deduction, term: Term) -> bool:
    """A product of parameters and squares. A square at a fixed point, such as the first or the best, may be 0."""
    if term.op in ("*", "/", "+", "E", "Sum", "sqrt"):
        return all(_is_positive(deduction, each) for each in (term.parts[:1] if isinstance(term, Over) else term.parts))
    if term.op == "**" and term.parts[0].op == "norm":
        calls = [each for each in subterms(term) if isinstance(each, Call)]
        is_moving = all(any(isinstance(e, Name) and e.type.is_number for e in subterms(each)) for each in calls)
        is_numbered = any(each[-1].isdigit() and "_v" not in each for each in term.free)
        return is_moving and not is_numbered and term.free.isdisjoint(deduction.opaque)
    if isinstance(term, Number):
        return term.value > 0
    if term.op == "**":
        return _is_positive(deduction, term.parts[0])
    is_parameter = isinstance(term, Name | Call) and (term.name in deduction.parameters or term.type.is_whole)
    return is_parameter and term.free.isdisjoint(deduction.opaque)


def weaker_relations(deduction: Deduction) -> list[Edit]:
    """An equals sign where a bound is used. A side that is one term is likelier defined, or attained."""
    goal = deduction.goal
    if goal.op != "==" or not goal.free.isdisjoint(deduction.opaque) or not goal.parts[0].type.is_number:
        return []
    one, other = (set(addends(each)) for each in goal.parts)
    if one <= other or other <= one or any(not each.op or not each.free for each in goal.parts):
        return []  # and a term that is dropped may be 0
    bounds = (Apply(op, *goal.parts) for op in ("<=", ">="))
    return [Edit(Slip.RELATION, goal, each, each) for each in bounds]


def is_about_squares(goal: Term) -> bool:
    """Both sides are polynomials in the same vectors, so that no sign or case can make them equal."""
    norms = {each.parts[0] for each in subterms(goal) if each.op == "**" and each.parts[1] == Number(2)}
    is_plain = all(e.op in _POLYNOMIAL or (e.op == "norm" and e in norms) for e in subterms(*goal.parts))
    one, other = ({e for e in subterms(side) if not e.op and e.type.is_array} for side in goal.parts)
    return is_plain and one == other and len(one) > 1
