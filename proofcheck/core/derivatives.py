"""Derivatives and gradients, by the chain rule in reverse."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ..errors import IllTyped
from .operations import OPERATIONS, unfold
from .ops.logic import NEVER, If
from .terms import ONE, ZERO, Apply, Name, Over, Term
from .traverse import substitute, unused_name
from .types import Type

Pulled = Callable[[Term, Term], Term]
Rule = Callable[[Term, Term, Pulled], Term | None]


def derivative(term: Term, x: Name, first: Rule = lambda *_: None) -> tuple[Term, list[Term]]:
    """Of a number, in a number or a vector, with conditions under which it is differentiable.

    `first` is tried on each part before the operation's own rule. It takes the part, the seed and the recursion.
    """
    conditions: dict[Term, None] = {}

    def pulled(part: Term, seed: Term) -> Term:
        """The derivative of seed*part, or of inner(seed, part), with the seed held fixed."""
        if x.name not in part.free or part.type is Type.ZERO:
            return ZERO
        if (own := first(part, seed, pulled)) is not None:
            return own
        match part:
            case Name():
                return seed
            case Over("Sum", body, index, low, high) if x.name not in low.free | high.free:
                conditions[NEVER] = None  # the body's conditions would be about its index
                new = Name(unused_name(index, seed.free | part.free), Type.INT)
                return Over("Sum", new.name, pulled(substitute(body, {index: new}), seed), low, high)
            case Apply("if", (test, yes, no)):
                conditions[NEVER] = None
                return If(test, pulled(yes, seed), pulled(no, seed))
            case Apply(op, operands) if rule := OPERATIONS[op].derivative:
                moving = [pair for pair in zip(operands, rule(seed, *operands), strict=True) if x.name in pair[0].free]
                slopes = [pulled(operand, partial.value) for operand, partial in moving]
                conditions.update((each.smooth_if, None) for _, each in moving if each.smooth_if is not None)
                return reduce(Term.__add__, slopes)
            case Apply(op) if OPERATIONS[op].definition and not OPERATIONS[op].is_atomic:
                return pulled(unfold(part), seed)
        raise IllTyped("this has no rule for its gradient", "write it with Sum, Min, Max and If", term=part)

    return pulled(term, ONE), list(conditions)
