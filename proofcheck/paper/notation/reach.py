"""Where a row is cut into addends, and how far an operator reaches over its signs."""

from __future__ import annotations

from collections.abc import Sequence

from ...read.latex.nodes import NAMES
from .atoms import Atom, Row, letters_in, spelled, walk
from .usage import BINDERS, bound_by


def has_signs(row: Sequence[Atom]) -> bool:
    return len(_cut_at_signs(row)) > 1


def _cut_at_signs(row: Sequence[Atom]) -> list[Row]:
    parts: list[Row] = [()]
    for atom in row:
        if atom.kind == "SIGN" and parts[-1] and _may_end_an_addend(parts[-1][-1]):
            parts.append(())
        parts[-1] += (atom,)
    return parts


def _may_end_an_addend(atom: Atom) -> bool:
    return atom.text == "indicator" or atom.kind not in ("SIGN", "TIMES", "SLASH", "OPERATOR")


def addends_of(row: Row) -> tuple[list[Row], str]:
    """An operator reaches over a plus or minus as far as its own variable is used."""
    parts, doubt = _cut_at_signs(row), ""
    at = 0
    while at < len(parts):
        bound = {name for each in parts[at] for name in _introduced(each)}
        is_integral = any(each.text in (r"\int", r"\oint") for each in parts[at])
        last = max((k for k in range(at + 1, len(parts)) if bound & _free_letters(parts[k])), default=at)
        if last > at and all(_has_a_bare_mean(parts[k]) for k in (at, last)) and not is_integral:
            last, doubt = at, doubt or f"the operator over {min(bound)} ends before the next mean"
        if is_integral:
            last = next((k for k in range(at, len(parts)) if "d" in letters_in(parts[k])), len(parts) - 1)
        is_sum = any(each.text == "Sum" for each in parts[at])
        if is_sum and last == at and parts[at + 1 :] and _is_same_call(parts[at], parts[at + 1]):
            doubt = "the sum ends before the minus sign"
        if last > at:
            is_sure = is_integral or (last == len(parts) - 1 and _is_a_regret(parts, at))
            doubt = doubt or ("" if is_sure else f"the operator over {min(bound)} reaches past the next sign")
            parts[at : last + 1] = [tuple(atom for each in parts[at : last + 1] for atom in each)]
        at += 1
    return parts, doubt


def _has_a_bare_mean(addend: Row) -> bool:
    """Before any sum. If two addends have one, it is seldom meant to stand inside the other."""
    operators = [each.text for each in addend if each.kind == "OPERATOR" and each.text in ("E", *BINDERS)]
    return operators[:1] == ["E"]


def _is_a_regret(parts: Sequence[Row], at: int) -> bool:
    """A sum over all the rounds of f_t(x_t) - f_t(u), with no t before it."""
    summed, following = parts[at], parts[at + 1]
    if parts[at + 2 :] or not _is_same_call(summed, following) or summed[-2] != following[1]:
        return False
    before = (*(atom for each in parts[:at] for atom in each), *summed[:-3])
    return _introduced(summed[-3]) == {"t"} and spelled(summed[-3].sup) == "T" and "t" not in unbound_letters(before)


def _is_same_call(summed: Row, following: Row) -> bool:
    """As in the sum of f(x_t) - f(u), which authors often leave without brackets."""
    is_call = len(following) == 3 and following[0].text == "-" and following[2].bracket == "("
    return is_call and len(summed) > 2 and summed[-2].text == following[1].text and summed[-3].text == "Sum"


def _introduced(atom: Atom) -> set[str]:
    is_binder = (atom.kind == "OPERATOR" and atom.text in BINDERS) or atom.text.startswith((r"\lim", "arg", r"\arg"))
    return bound_by(atom) if is_binder else set()


def _free_letters(row: Row) -> set[str]:
    return letters_in(row).difference(*map(_introduced, walk(row)))


def unbound_letters(row: Row) -> set[str]:
    found = set[str]()
    for addend in addends_of(row)[0]:
        bound = set[str]()
        for atom in addend:
            bound |= _introduced(atom)
            own = {atom.text} if atom.kind in NAMES else set()
            found |= own.union(*map(unbound_letters, filter(None, (*atom.rows, atom.sub, atom.sup)))) - bound
    return found
