"""Points have rational values, so a name that must be irrational is replaced by what it equals."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import and_

from ..core.linear import constant
from ..core.terms import ONE, ZERO, Apply, Bind, Call, Name, Over, Term
from ..core.traverse import conjuncts, rewrite, subterms
from ..core.types import Type

TRUTH = Apply("==", ONE, ONE)


def is_defined(goal: Term) -> Term:
    """A condition that holds wherever the goal has a value."""
    if goal.type is not Type.BOOL:
        return Apply("==", 0 * goal, ZERO) if goal.type.is_number or goal.type.is_array else TRUTH
    if isinstance(goal, Over):
        return Over("ForAll", goal.index, is_defined(goal.body), goal.low, goal.high)
    parts = () if isinstance(goal, Bind) else goal.parts
    return reduce(and_, (own for each in parts for own in conjuncts(is_defined(each)))) if parts else TRUTH


def is_irrational(term: Term) -> bool:
    return any(each.op in ("log", "exp", "sqrt", "pi") or may_be_a_root(each) for each in subterms(term))


def may_be_a_root(term: Term) -> bool:
    return term.op == "**" and bool(term.parts[1].free) and not term.parts[1].type.is_whole


def without_irrational_names(
    goal: Term, hypotheses: Sequence[Term], takes_single_terms: bool = False
) -> tuple[Term, tuple[Term, ...]]:
    """A name that equals a logarithm, say, has no rational value, so the logarithm is put in its place.

    If it `takes_single_terms`, the name may be one term of a sequence. A point then has a wrong value for that term.
    """
    for at, each in enumerate(hypotheses):
        for name, value in (each.parts, each.parts[::-1]) if each.op == "==" else ():
            if is_irrational(value) and isinstance(name, Name | Call) and name.type is Type.REAL:
                others = (goal, *hypotheses[:at], *hypotheses[at + 1 :])
                first, *rest = (rewrite(other, {name: value}.get) for other in others)
                left = [value, first, *rest]
                if not any(name.name in e.free for e in left) or (takes_single_terms and _is_another_term(name, left)):
                    return without_irrational_names(
                        first, [*rest, is_defined(Apply("==", value, value))], takes_single_terms
                    )
    return goal, tuple(hypotheses)


def _is_another_term(term: Name | Call, terms: Sequence[Term]) -> bool:
    """Whether its index differs by a constant from that of each term of its sequence in these."""
    parts = list(subterms(*terms))
    if len(term.parts) != 2 or any(isinstance(each, Over | Bind) and term.name in each.free for each in parts):
        return False
    indices = (each.parts[1] for each in parts if isinstance(each, Call) and each.name == term.name)
    return term.parts[1].type.is_number and all(constant(each - term.parts[1]) for each in indices)
