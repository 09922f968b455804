"""What a bound on a maximum, or an equation between arrays, says of each coordinate."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..core.terms import Over, Term
from ..core.traverse import substitute
from ..core.types import Type
from ..errors import IllFormed
from .goals import gap_of, positive
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import NIL
from .session import Session
from .triggers import slotted


def learn_coordinates(session: Session, context: Context) -> None:
    for fact in session.facts(context) if session.theory.has_sizes else ():
        with suppress(IllFormed):
            for each in list(_of_each(session, context, fact)):
                session.learn(each)


def bounded_maximum(context: Context, relation: Term) -> tuple[Over, Term] | None:
    """A maximum that the relation bounds from above, and the same bound on its body, with the maximum's index."""
    if (sign := gap_of(relation)) is None or relation.parts[0].type.is_array:
        return None
    algebra = context.algebra
    gap = algebra.normal(sign[0])
    for atom, degree in gap.degrees.items():
        largest, by_power = algebra.atoms[atom], gap.coefficients(atom)
        if isinstance(largest, Over) and largest.op == "MaxOver" and degree == 1 and algebra.is_so(-by_power[1], ">="):
            index = context.unused("#m", relation, largest)
            own = Over(
                largest.op, index.name, substitute(largest.body, {largest.index: index}), largest.low, largest.high
            )
            return own, positive(algebra.term(by_power.get(0, NIL)) + algebra.term(by_power[1]) * own.body, sign[1])
    return None


def _of_each(session: Session, context: Context, fact: Theorem) -> Iterator[Theorem]:
    statement = fact.statement
    if isinstance(statement, Over) and statement.op == "ForAll" and statement.has_whole_limits:
        index = context.unused("#n", statement)
        inner = context.ranging(index, statement.low, statement.high)
        instance = session.applied(inner, rules.instance(fact, index))
        for each in (
            own for part in (rules.parts(instance) if instance else ()) for own in _of_each(session, inner, part)
        ):
            goal = Over("ForAll", index.name, each.statement, statement.low, statement.high)
            yield rules.generalised(context, goal, index, rules.discharged(each, inner))
    elif statement.op == "==" and all(each.type.is_array for each in statement.parts[:1]):
        is_vector = statement.parts[0].type == Type.VECTOR
        name = "coordinates-of-equal-vectors" if is_vector else "entries-of-equal-matrices"
        law = session.law(context, name, **dict(zip("uv" if is_vector else "AB", statement.parts, strict=True)))
        if premise := session.linear(context, law.statement.parts[0], [fact]):
            yield rules.detached(context, law, [premise])
    elif found := bounded_maximum(context, statement):
        largest, bound = found
        inner = context.ranging(largest.variable, largest.low, largest.high)
        law = session.law(context, "below-the-maximum", a=slotted(largest), lo=largest.low, hi=largest.high)
        below = session.applied(inner, rules.instance(law, largest.variable))
        if proved := below and (
            session.linear(inner, bound, [fact, below]) or session.closed(inner, bound, [fact, below])
        ):
            goal = Over("ForAll", largest.index, bound, largest.low, largest.high)
            yield rules.generalised(context, goal, largest.variable, rules.discharged(proved, inner))
