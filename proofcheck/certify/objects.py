"""The operations on functions and sets. Where no rule shows a property, its definition is asked."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from typing import Any

from ..core.arithmetic import paired
from ..core.operations import unfold
from ..core.ops.unknowns import PROPERTIES, convex
from ..core.terms import Term
from .functions import Evaluating, Known, Scope
from .numbers import ZERO, Maybe, Undecided, Undefined
from .sets import KnownSet


def about_object(at: Evaluating, term: Term, scope: Scope, values: list[Any]) -> Any:
    """`values` are those of its operands."""
    own, *others = values[::-1] if term.op == "in_set" else values
    if term.op == "distance":
        return at.value(unfold(term), scope)
    if isinstance(own, KnownSet):
        return _about_set(at, term.op, own, *others)
    if not isinstance(own, Known):  # a table has no gradient
        raise Undecided
    match term.op:
        case "value":
            return own.value(at, *others)
        case "grad" | "deriv":
            return own.gradients(at, *others)[0]
        case "hessian":
            return own.hessian(at, *others)
        case "infimum":
            return own.infimum(at)
        case "prox":
            if not at.reals.related(">", others[1], ZERO):
                raise Undefined("a proximal step that is not positive")
            if not at.value(convex(term.parts[0]), scope):
                raise Undefined("the proximal map of a function that is not convex")
            return own.prox(at, *others)
    with suppress(Undecided):
        if _is_shown(at, term.op, own, others):
            return True
    return at.value(unfold(term), scope)


def _about_set(at: Evaluating, op: str, points: KnownSet, x: Any = ZERO) -> Any:
    reals = at.reals
    if op != "in_set":
        return points.projection(reals, x) if op == "proj" else points.diameter(reals)
    truths = [reals.related("<=", each, ZERO) for each in points.excess(reals, x)]
    unknown = [each for each in truths if isinstance(each, Maybe)]
    return False if any(each is False for each in truths) else reduce(reals.both, unknown) if unknown else True


def _is_shown(at: Evaluating, op: str, function: Known, operands: list[Any]) -> bool:
    """False says nothing."""
    if op in PROPERTIES:
        return function.surely_has(at, op, *operands)
    reals, x = at.reals, operands[0]
    if op == "minimizes_over" and (
        not isinstance(points := operands[1], KnownSet) or _about_set(at, "in_set", points, x) is not True
    ):
        return False
    with suppress(Undecided):
        if op != "subgradient" and reals.related("<=", function.value(at, x), function.infimum(at)) is True:
            return True
    if not function.surely_has(at, "convex"):
        return False
    if op == "minimizes_over":
        pairs = [(points.projection(reals, paired(reals.sub, x, each)), x) for each in function.gradients(at, x)]
    else:
        pairs = [(each, operands[1] if op == "subgradient" else ZERO) for each in function.gradients(at, x)]
    return any(reals.related("==", *each) is True for each in pairs)
