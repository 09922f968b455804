"""A paper's names as it prints them. To the checker, x_t is the function x at t, and the gradient of f is grad_f."""

from __future__ import annotations

import re

from ..audit.results import Result
from ..claims.claim import Step
from ..core.orders import orders_in
from ..core.points import Lookup, Point
from ..core.terms import Apply, Bind, Call, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..errors import IllTyped
from ..syntax.latex import SIGNS
from .typeset import Indexed


class Notation:
    def __init__(self, result: Result) -> None:
        step = result._part.step
        self._is_of_a_paper = step.location is not None
        self._subscripts: dict[str, int] = {}  # for each function, how many arguments are whole wherever it stands
        if self._is_of_a_paper and step.deduction:
            for call in subterms(step.goal, *(each.term for each in step.deduction.premises)):
                if isinstance(call, Call) and not _is_called(call.name, step.printed):
                    whole = [*(each.type.is_whole for each in call.arguments), False].index(False)
                    self._subscripts[call.name] = min(whole, self._subscripts.get(call.name, whole))

    def term(self, term: Term) -> Term:
        if not self._is_of_a_paper or any(map(_is_written_by_type, subterms(term))):
            return term
        try:
            return self._renamed(term)
        except IllTyped:
            return term

    def _renamed(self, term: Term) -> Term:
        if isinstance(term, Name):  # an array keeps its type, which decides how a product with it is written
            return Name(_name(term.name), term.type) if term.type.is_array else Name(_name(term.name))
        parts = tuple(map(self._renamed, term.parts))
        if isinstance(term, Over):
            return Over(term.op, _name(term.index), *parts)
        if isinstance(term, Bind):
            return term.binding(Name(_name(term.bound), term.variable.type), *parts)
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
    if (edited := result._finding.edited) is None:
        return [result.edit]
    old, new = _changed(*map(Notation(result).term, (goal_like(edited, result._part.step), edited)))
    is_relation = old.op != new.op and old.parts == new.parts and old.op in SIGNS
    return [f"{new.op} in place of {old.op}"] if is_relation else [new, " in place of ", old]


def goal_like(edited: Term, step: Step) -> Term:
    """The step's goal in the form that was edited: with its orders written out, or with names for them."""
    return step.goal if orders_in(edited) else step.statement.goal


def _changed(old: Term, new: Term) -> tuple[Term, Term]:
    """The smallest parts that differ and can be told from the rest of the formula."""
    whole = old
    while type(old) is type(new) and old.op == new.op and len(old.parts) == len(new.parts):
        differing = [pair for pair in zip(old.parts, new.parts, strict=True) if pair[0] != pair[1]]
        if len(differing) != 1 or not differing[0][0].parts or str(whole).count(str(differing[0][0])) > 1:
            break
        old, new = differing[0]
    return old, new


def _is_written_by_type(term: Term) -> bool:
    """As a product by coordinates is. A term with subscripts has no type, and would seem to be another."""
    operands = term.parts[: 2 if term.op == "*" else 1]
    return term.op in ("*", "**", "Abs", "@") and all(each.type == Type.VECTOR for each in operands)


def _name(name: str) -> str:
    return re.sub(r"^grad_(?=[^\W\d])", "∇", re.sub(r"_prime$", "′", name))


def _is_called(name: str, printed: str) -> bool:
    """As in f(1), whose argument is no subscript."""
    return bool(re.search(rf"(?<![a-zA-Z_^]){re.escape(name)} ?(?:\\left ?)?\(", printed))
