"""A paper's names as it prints them. To the checker, x_t is the function x at t, and the gradient of f is grad_f."""

from __future__ import annotations

import re

from ..audit.results import Result
from ..core.points import Lookup, Point
from ..core.terms import Apply, Call, Name, Term
from ..core.traverse import subterms
from ..syntax.latex import SIGNS
from .typeset import Indexed


class Notation:
    def __init__(self, result: Result) -> None:
        step = result._part.step
        self._is_of_a_paper = step.location is not None
        self._subscripts: dict[str, int] = {}  # for each function, how many arguments are whole wherever it stands
        if self._is_of_a_paper and step.deduction:
            for call in subterms(step.goal, *(each.term for each in step.deduction.premises)):
                if isinstance(call, Call):
                    whole = [*(each.type.is_whole for each in call.arguments), False].index(False)
                    self._subscripts[call.name] = min(whole, self._subscripts.get(call.name, whole))

    def term(self, term: Term) -> Term:
        if not self._is_of_a_paper:
            return term
        if isinstance(term, Name):
            return Name(_name(term.name))
        parts = tuple(map(self.term, term.parts))
        if isinstance(term, Call) and (count := self._subscripts.get(term.name)):
            item, rest = parts[0][parts[1 : count + 1]], parts[count + 1 :]
            return Apply("value", item, *rest) if rest else item
        return term.with_parts(*parts)

    def point(self, point: Point) -> Point:
        if not self._is_of_a_paper:
            return point
        return {
            _name(name): Indexed(each, self._subscripts.get(name, 0)) if isinstance(each, Lookup) else each
            for name, each in point.items()
        }


def edit_of(result: Result) -> list[str | Term]:
    """What makes the step proved, in place of what."""
    if result._finding.edited is None:
        return [result.edit]
    old, new = _changed(*map(Notation(result).term, (result._part.step.statement.goal, result._finding.edited)))
    is_relation = old.op != new.op and old.parts == new.parts and old.op in SIGNS
    return [f"{new.op} in place of {old.op}"] if is_relation else [new, " in place of ", old]


def _changed(old: Term, new: Term) -> tuple[Term, Term]:
    """The smallest parts that differ and can be told from the rest of the formula."""
    whole = old
    while type(old) is type(new) and old.op == new.op and len(old.parts) == len(new.parts):
        differing = [pair for pair in zip(old.parts, new.parts, strict=True) if pair[0] != pair[1]]
        if len(differing) != 1 or not differing[0][0].parts or str(whole).count(str(differing[0][0])) > 1:
            break
        old, new = differing[0]
    return old, new


def _name(name: str) -> str:
    return re.sub(r"^grad_(?=[^\W\d])", "∇", re.sub(r"_prime$", "′", name))
