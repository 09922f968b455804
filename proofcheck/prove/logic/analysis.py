"""Rules that rest on ball arithmetic or on the mean value theorem."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from flint import arb, ctx, fmpq

from ...certify.evaluate import Evaluator, OutOfSteps
from ...certify.numbers import Ball, Reals, Undecided, Undefined, enclose
from ...core.derivatives import derivative
from ...core.operations import Form, form_of
from ...core.ops.internal import implies
from ...core.ops.logic import NEVER
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Name, Number, Term, is_internal
from ...core.traverse import subterms
from ...core.types import Type, expect
from ...errors import IllFormed
from .context import Context, Theorem, conclude

Box = Mapping[Name, tuple[Fraction, Fraction]]

_BITS = 128


def _ball(term: Term, box: Box) -> arb | None:
    """Holds every value that the term has in the box, where it is defined throughout."""
    parts = (each for each in subterms(term) if each not in box and not isinstance(each, Number))
    is_scalar = all(form_of(each) in (Form.PRIMITIVE, Form.DERIVED) and each.type.is_number for each in parts)
    is_scalar |= form_of(term) == Form.CALCULUS and not term.free
    with ctx.workprec(_BITS):
        balls = {name.name: [arb(fmpq(end.numerator, end.denominator)) for end in ends] for name, ends in box.items()}
        scope = {name: Ball(low.union(high)) for name, (low, high) in balls.items()}
        evaluator = Evaluator(Statement({}, {}, (), NEVER), {}, Reals(4096, ties=False), 100_000)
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
    return conclude(context, (low < term) & (term < high), "ball arithmetic")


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
            return conclude(context, implies(inside, term > ZERO), "branch and bound in ball arithmetic")
    return None


def rising_premises(term: Term, x: Name, low: Term, high: Term, strict: bool) -> tuple[Term, Term]:
    slope, smooth = derivative(expect(term, Type.REAL), x)
    if NEVER in smooth:
        raise IllFormed(term)
    return (
        implies([low <= x, x <= high], Apply("and", ZERO < ONE, *smooth)),
        implies([low < x, x < high], slope > ZERO if strict else slope >= ZERO),
    )


def rising(
    context: Context, term: Term, x: Name, ends: tuple[Term, Term], strict: bool, proofs: list[Theorem]
) -> Theorem:
    """The term rises as x goes from one end to the other, given proofs of `rising_premises`."""
    low, high = ends
    is_fresh = is_internal(x.name) and x.name not in context.names | low.free | high.free
    if not is_fresh or x.type is not Type.REAL or len(proofs) != 2:
        raise IllFormed(x)
    checked = tuple(map(context.check, proofs, rising_premises(term, x, low, high, strict)))
    first, last = (context.theory.substitute(term, {x.name: end}) for end in ends)
    statement = implies([low < high], first < last) if strict else implies([low <= high], first <= last)
    return conclude(context, statement, "the sign of the derivative", checked)
