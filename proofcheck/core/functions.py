"""A defined function as an object, with its gradient if its form shows that it has one everywhere."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..errors import IllTyped
from .coordinates import explicit
from .derivatives import Pulled, derivative
from .operations import is_elementwise
from .ops.arrays import at, dim, over
from .ops.internal import given
from .ops.logic import ALWAYS, NEVER, Eq, If
from .ops.matrices import transpose
from .ops.norms import norm
from .ops.quantified import at_point
from .ops.unknowns import grad, hessian
from .terms import ONE, ZERO, Apply, Bind, Call, Name, Number, Over, Term
from .traverse import substitute, unused_name
from .types import Type

# Gives the rule at a call of a defined function, or the Lambda for such a function's name. None for any other term.
Lookup = Callable[[Term], Term | None]


def function_of(point: Name, body: Term, defined: Lookup) -> Bind:
    if point.type.is_array and body.type.is_number:
        try:
            return Bind.of("Lambda", point, body, given(_gradient(body, point, defined, is_second=False), body))
        except IllTyped:
            pass
    return Bind.of("Lambda", point, body)


def hessian_of(function: Bind, x: Term, defined: Lookup) -> Term:
    """Raises IllTyped unless its form shows that it is twice continuously differentiable."""
    point = function.variable

    def row(i: Term) -> Term:
        own = _gradient(at(function.parts[1], i), point, defined, is_second=True)
        return over("Vector", dim(point), lambda j: at(own, j), own)

    rows = over("Matrix", dim(point), row, function)
    return given(substitute(rows, {point.name: x}), at_point(function, x))


def slope_of(function: Bind, defined: Lookup = lambda _: None) -> Term:
    """The derivative of a function of one real as `slope if condition else 0`, where it is sure to exist."""
    point, kinks = function.variable, list[Term]()

    def rule(part: Term, seed: Term, pulled: Pulled) -> Term | None:
        match part:
            case Apply("value", (head, x)) if head.type is Type.REAL_FUNCTION and point.name not in head.free:
                kinks.append(Apply("differentiable", head))
                return pulled(x, seed * Apply("deriv", head, x))
            case Apply("Abs", (x,)):
                return pulled(If(x >= ZERO, x, -x), seed)
            case Apply("if", (Apply("<" | "<=" | ">=" | ">", (left, right)) as test, yes, no)) if left.type.is_number:
                pulled(left - right, ONE)  # for the conditions under which the test does not jump
                kinks.extend([Apply("!=", left, right)] if point.name in test.free else [])
                return If(test, pulled(yes, seed), pulled(no, seed))
        return _pulled(point, defined, False, part, seed, pulled)

    slope, conditions = derivative(function.body, point, rule)
    free = function.free | point.free
    needed = [each if each.free <= free else NEVER for each in (*conditions, *kinks)]
    return If(Apply("and", ALWAYS, *needed), slope, ZERO)


def _gradient(body: Term, point: Name, defined: Lookup, is_second: bool) -> Term:
    slope, conditions = derivative(body, point, partial(_pulled, point, defined, is_second))
    for each in conditions:
        if each.op not in (">", "!=") or each.parts[1] != ZERO or _sign(each.parts[0]) < 2:
            raise IllTyped("this may not be differentiable everywhere", "", term=body)
    return slope if slope.type.is_array else ZERO * point


def _pulled(point: Name, defined: Lookup, is_second: bool, part: Term, seed: Term, pulled: Pulled) -> Term | None:
    def is_fixed(*terms: Term) -> bool:
        return all(point.name not in each.free for each in terms)

    if isinstance(part, Call) and (rule := defined(part)) is not None:
        return pulled(rule, seed)
    if is_elementwise(part):
        return pulled(explicit(part), seed)
    match part:
        case Call(parts=(head, x)) | Apply("value", (head, x)) if head.type == Type.FUNCTION and is_fixed(head):
            return pulled(x, seed * grad(head, x))
        case Apply("grad", (head, x)) if is_fixed(head) and (function := defined(head)) is not None:
            return pulled(grad(function, x), seed)
        case Apply("grad", (head, x)) if is_fixed(head) and is_second:
            return pulled(x, hessian(head, x) @ seed)
        case Apply("**", (Apply("norm", (v,)), Number(power))) if power == 2 or (power > 2 and not is_second):
            return pulled(v, seed * 2 * v if power == 2 else Number(power) * seed * norm(v) ** Number(power - 2) * v)
        case Over("Sum" | "Vector" as op, body, index, low, high) if is_fixed(low) and _is_size(high, point):
            # Internal, since a function that is called in the body may use any name of the claim.
            k = Name(unused_name(f"#{index}", seed.free | part.free | point.free), Type.INT)
            inside = pulled(substitute(body, {index: k}), seed if op == "Sum" else at(seed, k))
            return Over("Sum", k.name, inside, low, high)
        case Apply("if" | "among", (test, *branches)) if _is_size(test, point):
            return part.with_parts(test, *(pulled(each, seed) for each in branches))
        case Apply("at", (v, k)) if _is_size(k, point):
            return pulled(v, over("Vector", dim(v), lambda j: If(Eq(j, k), seed, ZERO), k, seed))
        case Apply("@", (matrix, v)) if is_fixed(matrix) and (matrix.type, v.type) == (Type.MATRIX, Type.VECTOR):
            return pulled(v, transpose(matrix) @ seed)
        case Apply("@", (v, matrix)) if is_fixed(matrix) and (matrix.type, v.type) == (Type.MATRIX, Type.VECTOR):
            return pulled(v, matrix @ seed)
        case _ if part.type == Type.MATRIX:
            raise IllTyped("this has no rule for its gradient", "", term=part)
        case _ if _is_size(part, point):
            return ZERO
    return None


def _is_size(term: Term, point: Name) -> bool:
    """Whether it depends on the point through its dimension at most."""
    return term.op == "dim" or (term != point and all(_is_size(each, point) for each in term.parts))


def _sign(term: Term) -> int:
    """2 if its form shows that it is positive, 1 if that it is not negative, and otherwise 0."""
    match term:
        case Number(value):
            return int(value >= 0) + int(value > 0)
        case Apply("exp" | "cosh"):
            return 2
        case Apply("norm" | "Abs"):
            return 1
        case Apply("+", parts):
            return max(map(_sign, parts)) if all(map(_sign, parts)) else 0
        case Apply("*" | "sqrt", parts):
            return min(map(_sign, parts))
        case Apply("/", (top, bottom)) if _sign(bottom) == 2:
            return _sign(top)
        case Apply("**", (base, Number(power))) if power > 0:
            return max(_sign(base), int(power % 2 == 0))
        case Over("Sum", body, _, low, high) if low == ONE and high.op == "dim" and high.parts[0].type.is_array:
            return _sign(body)
    return 0
