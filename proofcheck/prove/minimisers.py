"""Hypotheses that make a point a minimiser without saying so."""

from __future__ import annotations

from contextlib import suppress

from ..core.terms import Apply, Term
from ..errors import IllFormed
from .functions import is_value
from .goals import inside
from .session import Prover


def learn_minimisers(prover: Prover) -> None:
    """From f(u) == infimum(f), or from f(u) <= f(y) for every y."""
    session, root = prover.session, prover.session.root
    for hypothesis in session.theory.hypotheses:
        with suppress(IllFormed):
            for function, point in _candidates(hypothesis):
                if hypothesis.op == "Every":
                    proved = prover.briefly(root, Apply("minimizes", function, point))
                else:
                    proved = session.applied(root, session.law(root, "least-value", F=function, u=point))
                if proved:
                    session.learn(proved)


def _candidates(hypothesis: Term) -> list[tuple[Term, ...]]:
    relation = hypothesis.parts[0] if hypothesis.op == "Every" else hypothesis
    parts = list(inside(relation)) if relation.op in ("<=", ">=", "==") else []
    values = [each.parts for each in parts if is_value(each) and each.parts[1].type.is_array]
    if relation is hypothesis:
        return [each for each in values if Apply("infimum", each[0]) in parts]
    is_plain = len(values) == 2 and values[0][0] == values[1][0] and all(map(is_value, relation.parts))
    return [each for each in values if is_plain and each[1].free <= hypothesis.free]
