"""Hypotheses that only give a sign, which go along with any selection of the others."""

from __future__ import annotations

from collections.abc import Sequence

from ..claims.premises import names_in
from ..core.terms import ZERO, Call, Name, Number, Over, Term
from ..core.traverse import subterms


def is_a_sign(condition: Term) -> bool:
    if isinstance(condition, Over):
        return is_a_sign(condition.body)
    if condition.op == ">" and (condition.parts[0].op, condition.parts[1]) == ("Sum", ZERO):  # of a divisor
        return True
    if condition.op == "<=" and condition.parts[0].op in ("norm", "Abs"):  # or a plain bound on a size
        return all(isinstance(each, Name | Call) for each in (condition.parts[0].parts[0], condition.parts[1]))
    return condition.op in ("<", "<=", ">", ">=") and {type(e) for e in condition.parts} in (
        {Name, Number},
        {Call, Number},
    )


def with_signs(goal: Term, hypotheses: Sequence[Term], signs: Sequence[Term]) -> list[Term]:
    names = goal.free.union(*(each.free for each in hypotheses))
    return [*hypotheses, *(each for each in signs if names & each.free)]


def divisors(term: Term) -> set[str]:
    """The names of numbers on whose signs it may depend whether the term is defined."""
    parts = (each.parts[-1] for each in subterms(term) if each.op in ("/", "sqrt", "log"))
    return {each.name for each in names_in(list(parts)) if not each.type.is_whole}
