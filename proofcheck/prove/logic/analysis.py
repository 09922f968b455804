"""Rules that rest on ball arithmetic or on the mean value theorem."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from flint import arb, ctx, fmpq

from ...certify.evaluate import Evaluator, OutOfSteps
from ...certify.numbers import Ball, Reals, Undecided, Undefined, enclose
from ...core.signatures import FUNCTIONS
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Name, Number, Term
from ...core.traverse import constant, subterms
from .context import Context, Theorem
from .rules import implies
from .theory import IllFormed

Box = Mapping[Name, tuple[Fraction, Fraction]]

_BITS = 128
_SCALAR_OPS = {"+", "neg", "*", "/", "**", "pi", *FUNCTIONS} - {"norm", "inner", "clip"}


def _ball(term: Term, box: Box) -> arb | None:
    """Holds every value that the term has in the box, where it is defined throughout."""
    is_scalar = all(
        each in box or isinstance(each, Number) or (isinstance(each, Apply) and each.op in _SCALAR_OPS)
        for each in subterms(term)
    )
    with ctx.workprec(_BITS):
        balls = {name.name: [arb(fmpq(end.numerator, end.denominator)) for end in ends] for name, ends in box.items()}
        scope = {name: Ball(low.union(high)) for name, (low, high) in balls.items()}
        evaluator = Evaluator(Statement({}, {}, (), term), {}, Reals(4096, ties=False), 100_000)
        try:
            return enclose(evaluator.value(term, scope)) if is_scalar else None
        except (Undefined, Undecided, OutOfSteps):
            return None


def enclosed(context: Context, term: Term, digits: int) -> Theorem | None:
    """A constant between two decimals."""
    ball, unit = _ball(term, {}), 10**digits
    if ball is None or not abs(ball) < 10**15:
        return None
    with ctx.workprec(_BITS):
        nearest = int((ball * unit).mid().floor().unique_fmpz())
        if not (ball * unit > nearest - 1 and ball * unit < nearest + 2):
            return None
    low, high = (Number(Fraction(nearest + each, unit)) for each in (-1, 2))
    return Theorem(context, (low < term) & (term < high), "ball arithmetic")


def positive_on(context: Context, term: Term, box: Box, most_boxes: int) -> Theorem | None:
    """By branch and bound."""
    pending = [box]
    for _ in range(most_boxes):
        context.spend(term.depth)
        if (ball := _ball(term, part := pending.pop())) is not None and ball < 0:
            return None
        if ball is None or not ball > 0:
            widest = max(part, key=lambda name: (part[name][1] - part[name][0]) / (box[name][1] - box[name][0] or 1))
            low, high = part[widest]
            pending += [{**part, widest: ends} for ends in ((low, (low + high) / 2), ((low + high) / 2, high))]
        if not pending:
            inside = [each for name, (low, high) in box.items() for each in (Number(low) <= name, name <= Number(high))]
            return Theorem(context, implies(inside, term > ZERO), "branch and bound in ball arithmetic")
    return None


def derivative(term: Term, x: Name) -> tuple[Term, list[Term]]:
    """And conditions under which the term is differentiable."""
    if x.name not in term.free or term == x:
        return ONE if term == x else ZERO, []
    if not isinstance(term, Apply):
        raise IllFormed(term)
    slopes, inner = zip(*(derivative(part, x) for part in term.parts), strict=True)
    u, v, du, dv = term.parts[0], term.parts[-1], slopes[0], slopes[-1]
    power, own = constant(v), []
    match term.op:
        case "+" | "neg":
            slope = term.with_parts(*slopes)
        case "*":
            slope = du * v + u * dv
        case "/":
            slope, own = du / v - u * dv / v**2, [Apply("!=", v, ZERO)] if x.name in v.free else []
        case "**" if isinstance(v, Number) and power is not None and power.denominator == 1 and power > 0:
            slope = v * u ** Number(power - 1) * du
        case "**":
            slope, own = term * (dv * Apply("log", u) + v * du / u), [u > ZERO]
        case "sqrt" | "log":
            slope, own = du / (2 * term if term.op == "sqrt" else u), [u > ZERO]
        case "tan":
            slope, own = du * (1 + term**2), [Apply("!=", Apply("cos", u), ZERO)]
        case "exp" | "sin" | "cos" | "sinh" | "cosh" | "tanh" | "atan" as op:
            outer = {"exp": term, "cos": -Apply("sin", u), "tanh": 1 - term**2, "atan": 1 / (1 + u**2)}
            slope = du * (outer[op] if op in outer else Apply({"sin": "cos", "sinh": "cosh", "cosh": "sinh"}[op], u))
        case _:
            raise IllFormed(term)
    return slope, [*reduce(list.__add__, inner), *own]


def rising_premises(term: Term, x: Name, low: Term, high: Term, strict: bool) -> tuple[Term, Term]:
    slope, smooth = derivative(term, x)
    return (
        implies([low <= x, x <= high], Apply("and", *dict.fromkeys([ZERO < ONE, *smooth]))),
        implies([low < x, x < high], slope > ZERO if strict else slope >= ZERO),
    )


def rising(
    context: Context, term: Term, x: Name, ends: tuple[Term, Term], strict: bool, proofs: list[Theorem]
) -> Theorem:
    """The term rises as x goes from one end to the other, given proofs of `rising_premises`."""
    low, high = ends
    if not x.name.startswith("$") or x.name in context.names | low.free | high.free or len(proofs) != 2:
        raise IllFormed(x)
    checked = tuple(map(context.check, proofs, rising_premises(term, x, low, high, strict)))
    first, last = (context.theory.substitute(term, {x.name: end}) for end in ends)
    statement = implies([low < high], first < last) if strict else implies([low <= high], first <= last)
    return Theorem(context, statement, "the sign of the derivative", checked)
