"""Proofs by cases, and the conditions that are worth splitting on."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.terms import ZERO, Apply, Term
from ..core.traverse import subterms
from .logic import rules
from .logic.algebra import as_root
from .logic.context import Context, Theorem
from .session import Prover, Session


def by_cases(prover: Prover, context: Context, goal: Term, cases: Sequence[Term], depth: int) -> Theorem | None:
    session = prover.session
    proofs = [session.side_condition(context, any_of(cases))]
    for case in cases if proofs[0] else ():
        inner = session.assuming(context, case)
        if (proved := prover.prove(inner, goal, depth)) is None:
            return None
        proofs.append(rules.discharged(proved, inner))
    return session.linear(context, goal, proofs)


def doubtful_bases(prover: Prover, context: Context, goal: Term) -> list[Term]:
    """Those that are not negative but may be 0, which keeps their powers from being taken apart."""
    gap = [context.atoms.terms[each] for each in sorted(prover.session.atoms_of(context, goal))]
    powers = [each for each in subterms(*gap) if each.op == "**" and each.parts[1].free and not as_root(each)]
    bases = [each.parts[0] for each in powers if each.parts[0].free and each.parts[0].free <= goal.free]
    return [each for each in dict.fromkeys(bases) if context.holds(each >= ZERO) and not context.holds(each > ZERO)]


def kinks(context: Context, goal: Term, session: Session) -> list[Term]:
    atoms = (context.atoms.terms[each] for each in sorted(session.atoms_of(context, goal)))
    return [
        each.parts[0] >= (each.parts[1] if each.op == "Max" else ZERO) for each in atoms if each.op in ("Max", "Abs")
    ]


def any_of(conditions: Sequence[Term]) -> Term:
    return conditions[0] if len(conditions) == 1 else Apply("or", *conditions)
