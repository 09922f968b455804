"""Integration by parts under an exponential law. docs/conditioning.md says how the finite law keeps it."""

from __future__ import annotations

from ...core.linear import offset
from ...core.ops.internal import implies
from ...core.ops.norms import inner
from ...core.ops.probability import E
from ...core.ops.unknowns import grad, lipschitz, value
from ...core.randomness import takes_a_mean
from ...core.terms import Apply, Item, Name, Term, is_internal
from ...core.types import Type, expect
from ...errors import IllFormed
from .context import Context, Theorem, conclude
from .dependence import Read
from .moments import is_in_range
from .theory import Theory, under_means


def rate_of(theory: Theory, draw: Term) -> Term | None:
    """None unless it is one real draw from an exponential law."""
    if not isinstance(draw, Name | Item) or draw.type is not Type.REAL:
        return None
    law = theory.structures.laws.get(draw.name)
    return theory(law.parts[0]) if law is not None and law.op == "Exponential" else None


def along_a_ray(context: Context, function: Term, bound: Term, start: Term, stride: Term, draw: Term) -> Theorem:
    """For a Lipschitz function, rate*E(F(start + draw*stride) - F(start)) is the mean slope at the end of the step.

    Given the start and the stride, F along the ray has a bounded derivative. So it is the integral of that
    derivative, both means exist, and Fubini's theorem gives the equation.
    """
    theory = context.theory
    rate = rate_of(theory, draw)
    if rate is None or theory.fields or not context.is_sure or not theory.is_fixed(expect(function, Type.FUNCTION)):
        raise IllFormed(draw)
    if isinstance(draw, Item) and (draw.places or not is_in_range(context.algebra, draw)):
        raise IllFormed(draw)
    if start.type != Type.VECTOR or stride.type != Type.VECTOR or theory.domain_of.is_partial(function):
        raise IllFormed(stride)
    for term in (function, start, stride, rate):
        if not _is_one_of_finitely_many(theory, theory.admit(term), draw):
            raise IllFormed(term)
    pivot = Read(draw.name, draw.index, draw.index) if isinstance(draw, Item) else Read(draw.name)
    reads = (read for each in (start, stride) for read in context.dependence.reads(each, context.holds))
    if not all(context.dependence.comes_before(pivot, each, context.holds) for each in reads):
        raise IllFormed(draw)
    end = start + draw * stride
    rise, slope = E(value(function, end) - value(function, start)), E(inner(grad(function, end), stride))
    equation = Apply("==", rate * rise, slope)
    return conclude(context, implies([lipschitz(function, bound)], equation), "integration by parts")


def _is_one_of_finitely_many(theory: Theory, term: Term, draw: Term) -> bool:
    """It must not vary with the law, nor with a variable of the proof other than the draw's own index."""
    if takes_a_mean(term, theory.statement.definitions) or under_means(term):
        return False
    own = filter(is_internal, term.free)
    return all(isinstance(draw, Item) and offset(draw.index, name) is not None for name in own)
