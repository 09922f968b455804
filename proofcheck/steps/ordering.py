"""The order in which a search takes its conditions. A name that is given a value can no longer be solved for."""

from __future__ import annotations

from collections.abc import Sequence, Set

from ..core.terms import Call, Name, Number, Over, Term
from ..core.traverse import subterms
from .grounding import equal_vectors


def in_order(conditions: Sequence[Term], small: Set[str]) -> tuple[list[Term], int]:
    """With the place of the first equation. `small` has the parameters and the counts.

    Parameters are bounded before they are used, and a definition comes before all that has its left side.
    """
    definitions = {own: each for each in conditions[::-1] if (own := _defined(each)) is not None}
    levels = _levels(definitions)

    def is_early(condition: Term) -> bool:
        is_bound = condition.free <= small and not is_equation(condition) and condition.op != "not"
        return is_bound and (condition.depth <= 2 or definitions.keys().isdisjoint(subterms(condition)))

    def place(condition: Term) -> tuple[bool, bool, int, int, int]:
        is_small = condition.free <= small and condition.op != "not"
        return not is_early(condition), not is_small, _turn(condition), levels.get(condition, 0), condition.depth

    return sorted(conditions, key=place), sum(map(is_early, conditions))


def level_sequences(conditions: Sequence[Term], parameters: Set[str]) -> set[str]:
    """Such as L_i in L^2 == mean of L_i^2. The root is rational if their terms are all alike."""
    roots = (each for each in conditions if each.op == "==" and each.parts[0].op == "**")
    sums = (each for root in roots for each in subterms(root.parts[1]) if isinstance(each, Over))
    return {each.name for each in subterms(*sums) if isinstance(each, Call) and each.name in parameters}


def is_equation(condition: Term) -> bool:
    return _body(condition).op == "=="


def _defined(condition: Term) -> Term | None:
    if not is_equation(condition):
        return None
    left = _body(condition).parts[0]
    left = left.parts[0] if left.op == "**" and left.parts[1] == Number(2) else left
    return left if isinstance(left, Name | Call) else None


def _levels(definitions: dict[Term, Term]) -> dict[Term, int]:
    """For each equation, the length of the longest chain of definitions that it rests on."""
    levels: dict[Term, int] = {}

    def level(equation: Term) -> int:
        if equation not in levels:
            levels[equation] = 0  # which ends a circle
            used = (definitions[each] for each in subterms(_body(equation).parts[1]) if each in definitions)
            levels[equation] = max((1 + level(each) for each in used if each is not equation), default=0)
        return levels[equation]

    return {each: level(each) for each in definitions.values()}


def _turn(condition: Term) -> int:
    """First come the equations that are linear in something: those of vectors, and definitions."""
    if (body := _body(condition)).op != "==":
        return 3
    if body.parts[0].type.is_array:
        return 0
    is_definition = _defined(body) is not None or isinstance(body.parts[1], Name | Call)
    return 1 if is_definition or equal_vectors(body) is not None else 2


def _body(condition: Term) -> Term:
    is_wrapped = isinstance(condition, Over) or condition.op == "or"
    return _body(condition.parts[0 if isinstance(condition, Over) else -1]) if is_wrapped else condition
