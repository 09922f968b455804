"""Regret on linear losses."""

from __future__ import annotations

from ..core.ops.norms import inner
from ..core.terms import Name, Operand, Term, as_term
from .environments import Segments
from .learners import Learner
from .naming import over, sequence


def regret(learner: Learner, u: Operand, t: Operand, *, beta: Operand | None = None, first: Operand = 1) -> Term:
    """Against the vector u, from round `first` to round t. With beta, round s has the weight beta**(t - s)."""

    def of_round(s: Term) -> Term:
        excess = inner(learner.losses[s], learner.z[s] - u)
        return excess if beta is None else as_term(beta) ** (t - s) * excess

    return over("Sum", of_round, first, t)


def shifting_regret(learner: Learner, u: Name, segments: Segments, *, beta: Operand | None = None) -> Term:
    """Against u[i] in segment i. With beta, round s has the weight beta**(T - s)."""
    comparators = sequence(u, "the comparators")

    def of_segment(i: Term) -> Term:
        own = regret(learner, comparators[i], segments.last(i), beta=beta, first=segments.first(i))
        return own if beta is None else as_term(beta) ** (segments.T - segments.last(i)) * own

    return over("Sum", of_segment, 1, segments.count(), "i")
