"""What a kernel can say of a statement with drawn names, before anything is simulated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...core.definitions import reachable
from ...core.ops.binders import QUANTIFIERS
from ...core.ops.distributions import law_mean
from ...core.randomness import is_expectation
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Item, Name, Over, Term
from ...core.traverse import rewrite
from ...core.types import Type


def has_draws(statement: Statement, term: Term) -> bool:
    return not reachable(term.free, statement.definitions).isdisjoint(statement.randomness.laws)


def may_need_equality(condition: Term) -> bool:
    match condition:
        case Over(op, body) if op in QUANTIFIERS:
            return may_need_equality(body)
        case Apply("and" | "or", parts):
            return any(map(may_need_equality, parts))
    return condition.op == "=="


def setting(statement: Statement, hypotheses: Sequence[Term], goal: Term = ZERO <= ONE) -> Statement:
    """With no random name. Neither the hypotheses nor the goal may rest on a drawn one."""
    variables = {name: replace(each, is_random=False) for name, each in statement.variables.items()}
    lengths = [limit for each in variables.values() for limit in each.limits]
    used = reachable((name for each in (goal, *hypotheses, *lengths) for name in each.free), statement.definitions)
    definitions = {name: each for name, each in statement.definitions.items() if name in used}
    return Statement(variables, definitions, tuple(hypotheses), goal)


def at_the_means(statement: Statement, hypotheses: Sequence[Term]) -> Statement | None:
    """Each draw replaced by its mean. That is only a likeness, but a kernel can climb it in many variables at once."""
    means = {name: law_mean(law) for name, law in statement.randomness.laws.items()}
    if any(each == ZERO or statement.variables[name].type != Type.REAL for name, each in means.items()):
        return None

    def typical(term: Term) -> Term | None:
        if isinstance(term, Name | Item) and term.name in means:
            return means[term.name]
        return rewrite(term.parts[0], typical) if is_expectation(term) else None

    likeness = replace(statement, hypotheses=tuple(hypotheses)).rewritten(lambda term: rewrite(term, typical))
    return setting(likeness, likeness.hypotheses, likeness.goal)
