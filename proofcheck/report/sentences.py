"""An explanation in words. Formulas and points stay objects, so that each format can set them in its own way."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..audit.results import Result
from ..core.linear import constant
from ..core.points import Point
from ..core.terms import ONE, Apply, Name, Number, Term
from ..diagnose.explanation import Constant, Growth, Hypothesis, Need, Threshold
from ..syntax.witnesses import described
from ..verdicts import Verdict

Piece = str | Term | Point
Words = list[Piece]
Sentence = tuple[str, Words]  # with its label

_SHARP = 0.005


def plain(piece: Piece) -> str:
    return str(piece) if isinstance(piece, str | Term) else described(piece)


def sentences(result: Result) -> Iterator[Sentence]:
    if (explanation := result.explanation) is None:
        return
    yield from (("where", _where(each, result.witness or {})) for each in explanation.thresholds)
    if best := explanation.constant:
        yield "best constant", _estimate(best, result._part.step.statement.goal.op)
        yield "certified", _certified(best)
    for repair in explanation.repairs:
        words: Words = [repair.show] if repair.assume is None else ["also assume ", repair.assume]
        yield f"repair, {repair.verdict}", words
    if result.fault and not explanation.repairs:
        yield "repair", ["no small change was found that mends it"]
    yield from _hypotheses(explanation.hypotheses, is_proved=result.verdict == Verdict.PROVED)
    for note in explanation.notes:
        yield "note", [note]


def _number(value: float) -> Term:
    return Number(Fraction(f"{value:.15g}"))


def _where(threshold: Threshold, witness: Point) -> Words:
    name, stated = Name(threshold.name), witness.get(threshold.name)

    def op(sign: str, edge: Term) -> str:
        """An edge at which the witness lies is in the range."""
        return f"{sign}=" if threshold.is_integer or constant(edge) == stated else sign

    low, high = (None if each is None else _number(each) for each in (threshold.low, threshold.high))
    tried: Words = [" (tried from ", _number(threshold.tried[0]), " to ", _number(threshold.tried[1]), ")"]
    if low is None and high is None:
        return ["fails for every ", name, *tried]
    least = threshold.tried[0] if threshold.low is None else threshold.low
    most = threshold.tried[1] if threshold.high is None else threshold.high
    if least == most or (not threshold.is_integer and least > most):
        return ["fails for ", Apply("==", name, _number(least)), *tried]
    above = [] if low is None else [Apply(op(">", low), name, low)]
    below = [] if high is None else [Apply(op("<", high), name, high)]
    condition = Apply("and", *above, *below) if above and below else (*above, *below)[0]
    return ["fails for " if threshold.is_integer else "fails for about ", condition, *tried]


def _estimate(best: Constant, relation: str) -> Words:
    if best.fails_with is None:
        return ["no positive one will do"]
    if best.growth:
        return ["none seems to do: the ratio of the sides grows like ", _rate(best.growth, best.witness)]
    if best.estimate is None:
        return ["none seems to do" if best._is_boundless else "no estimate"]
    if best.closed_form is not None and constant(best.closed_form) == best.printed:
        return [best.closed_form, " as printed: the bound is sharp, as far as the search can tell"]
    words: Words = ["about ", _number(float(f"{best.estimate:.5g}"))]
    if best.closed_form is not None:
        words = ["" if best.verdict == Verdict.PROVED else "about ", best.closed_form]
    words += [" as a factor on the right side"] if best.printed == 1 else [", not ", Number(best.printed)]
    if best.verdict:
        also = f", and with {relation}= for {relation}," if relation in ("<", ">") else ""
        words.append(f"; with it{also} the claim is {best.verdict}")
    slack = (best.printed / best.estimate) ** (1 if best.is_least else -1)
    return [*words, f"; the bound is loose by a factor of {slack:.3g}"] if slack > 1 + _SHARP else words


def _rate(growth: Growth, witness: Point) -> Term:
    base: Term = Name(growth.name)
    if growth.towards is not None:
        end, value = _number(growth.towards), witness[growth.name]
        is_below = isinstance(value, Fraction) and value < growth.towards
        above = base + _number(-growth.towards) if growth.towards < 0 else base - end if growth.towards else base
        base = ONE / (end - base if is_below else above)
    elif isinstance(value := witness[growth.name], int | Fraction) and value < 0:
        base = abs(base)
    return {0: Apply("log", base), 0.5: Apply("sqrt", base), 1: base}.get(growth.power, base ** _number(growth.power))


def _certified(best: Constant) -> Words:
    if best.fails_with is None:
        return ["no positive factor on the right side helps at ", best.witness]
    side, kind = "above" if best.is_least else "below", "factor" if best.printed == 1 else "constant"
    return [f"the {kind} has to be {side} ", Number(best.fails_with), ", because of ", best.witness]


def _hypotheses(hypotheses: tuple[Hypothesis, ...], is_proved: bool) -> Iterator[Sentence]:
    for each in hypotheses:
        if each.witness is not None:
            trouble = "it fails" if each.need == Need.NEEDED else "a side is undefined"
            yield "needs", [each.condition, f"; without it, {trouble} at ", each.witness]
    labels = {
        Need.UNUSED: "can do without any one of",
        Need.UNKNOWN: "used, not shown to be needed" if is_proved else "not shown to be needed",
    }
    for need, label in labels.items():
        listed: Words = [piece for each in hypotheses if each.need == need for piece in ("; ", each.condition)]
        if listed:
            yield label, listed[1:]
