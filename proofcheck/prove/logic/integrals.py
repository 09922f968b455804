"""The rules for integrals, series and suprema. Each gives an implication. One that is not defined counts as 0."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence

from ...core.functions import slope_of
from ...core.ops.calculus import converges
from ...core.ops.internal import implies
from ...core.ops.quantified import every
from ...core.terms import ONE, ZERO, Apply, Bind, Term
from ...core.types import Type
from ...errors import IllFormed
from .context import Context, Theorem, conclude
from .infinity import Infinity, continuity

_SIGNS = ("<=", "==", ">=")


def _function(context: Context, term: Term) -> Callable[[Term], Term]:
    if not isinstance(term, Bind) or not term.variable.type.is_number:
        raise IllFormed(term)
    return lambda point: context.theory.substitute(term.body, {term.bound: point})


def _finite(*ends: Term) -> bool:
    return all(each.type is not Type.INFINITY for each in ends)


def _ordered(total: Term, ops: Container[str]) -> list[Term]:
    """That it is defined, and runs upward."""
    if total.op not in ops or (
        total.op == "Series" and not all(e.type.is_whole for e in total.parts[1:] if _finite(e))
    ):
        raise IllFormed(total)
    return [converges(total), *([total.parts[1] <= total.parts[2]] if _finite(*total.parts[1:]) else [])]


def _throughout(total: Term, condition: Callable[[Term], Term], *beside: Term) -> Term:
    """An integral's ends do not count."""
    _, low, high = total.parts
    sign = "<" if total.op == "Integral" else "<="

    def body(x: Term) -> Term:
        inside = [Apply(sign, *pair) for pair in ((low, x), (x, high)) if _finite(*pair)]
        return implies(inside, condition(x))

    return every(Type.INT if total.op == "Series" else Type.REAL, body, total, *beside)


def by_antiderivative(context: Context, total: Term, function: Bind, sign: str) -> Theorem:
    """Compare the integrand with the function's derivative, or the term of a series with its step."""
    premises, own, value = (
        _ordered(total, ("Integral", "Series")),
        _function(context, total.parts[0]),
        _function(context, function),
    )
    if sign not in _SIGNS or (total.op == "Integral" and function.variable.type is not Type.REAL):
        raise IllFormed(total)

    def compared(x: Term) -> Term:
        if total.op == "Series":
            return Apply(sign, own(x), value(x + 1) - value(x))
        is_smooth, slope, _ = context.theory.substitute(slope_of(function), {function.bound: x}).parts
        return is_smooth & Apply(sign, own(x), slope)

    ends = []
    x = context.unused("$end", total, function, type=Type.REAL)
    for end, direction in zip(total.parts[1:], (-1, 1), strict=True):
        if not _finite(end):
            ends.append(Infinity(context, x).limit(value(x if direction > 0 else -x)))
        elif total.op == "Series":
            ends.append(value(end + 1 if direction > 0 else end))
        else:
            needed = [context.theory.substitute(each, {x.name: end}) for each in continuity(value(x), x)]
            if end == ZERO and direction < 0 and not all(map(context.holds, needed)):
                premises += [total.parts[2] > ZERO] if _finite(total.parts[2]) else []
                ends.append(Infinity(context, x).limit(value(ONE / x)))
            else:
                premises += needed
                ends.append(value(end))
    statement = implies([*premises, _throughout(total, compared, function)], Apply(sign, total, ends[1] - ends[0]))
    return conclude(context, statement, "an antiderivative" if total.op == "Integral" else "a telescoping series")


def by_comparison(context: Context, weighted: Sequence[tuple[Term, Term]], sign: str) -> Theorem:
    """A linear combination of integrals or of series over one range has the sign of that of their bodies."""
    first, normal = weighted[0][1], context.algebra.normal
    premises = [each for _, total in weighted for each in _ordered(total, {first.op} & {"Integral", "Series"})]
    for _, total in weighted:
        for one, other in zip(first.parts[1:], total.parts[1:], strict=True):
            if sign not in _SIGNS or (one != other and not (_finite(one, other) and normal(one) == normal(other))):
                raise IllFormed(total)

    def combined(x: Term) -> Term:
        return Apply(sign, Apply("+", *(w * _function(context, e.parts[0])(x) for w, e in weighted)), ZERO)

    whole = Apply("+", *(weight * total for weight, total in weighted))
    return conclude(
        context,
        implies([*premises, _throughout(first, combined, whole)], Apply(sign, whole, ZERO)),
        "comparing the bodies",
    )


def supremum_at_most(context: Context, supremum: Term, bound: Term) -> Theorem:
    """Only the points at which the body is defined count."""
    premises, function = _ordered(supremum, ("Sup",)), supremum.parts[0]
    assert isinstance(function, Bind)

    def below(x: Term) -> Term:
        own = (e for e in context.theory.domain_of.of(function.body) if function.bound in e.free and e.op != "integer")
        needed = (context.theory.substitute(each, {function.bound: x}) for each in own)
        return implies(list(needed), _function(context, function)(x) <= bound)

    return conclude(
        context, implies([*premises, _throughout(supremum, below, bound)], supremum <= bound), "a bound at every point"
    )


def supremum_at_least(context: Context, supremum: Term, point: Term, is_inside: bool) -> Theorem:
    """At an end the body may be undefined. Where it is continuous, its value is a limit of those inside."""
    premises, value, (low, high) = (
        _ordered(supremum, ("Sup",)),
        _function(context, supremum.parts[0]),
        supremum.parts[1:],
    )
    x = context.unused("$end", supremum, point, type=Type.REAL)
    premises += [Apply("<" if is_inside else "<=", *pair) for pair in ((low, point), (point, high)) if _finite(*pair)]
    premises += [] if is_inside else [context.theory.substitute(e, {x.name: point}) for e in continuity(value(x), x)]
    return conclude(context, implies(premises, value(point) <= supremum), "the value at a point")
