"""A defined function as a weighted sum of unknown ones, norms and a round quadratic, whose properties carry over."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .family import Bound, times, total
from .functions import Lookup
from .operations import unfold
from .ops.logic import ALWAYS, NEVER, If
from .ops.norms import norm
from .ops.piecewise import Max, Min, sign
from .terms import ONE, ZERO, Apply, Bind, Call, Name, Number, Over, Term, addends
from .traverse import substitute
from .types import Type

Spans = tuple[tuple[str, Term, Term], ...]  # an index and its limits, outermost first


class Cone(NamedTuple):
    """The distance from a point, in the Euclidean norm or in the 1-norm."""

    centre: Term
    is_euclidean: bool

    def subgradient(self, x: Term) -> Term:
        away = total(x, -self.centre)
        return If(norm(away) > 0, away / norm(away), ZERO) if self.is_euclidean else sign(away)

    def prox(self, x: Term, step: Term) -> Term:
        """For a positive step."""
        away = total(x, -self.centre)
        return x - (away * (step / Max(step, norm(away))) if self.is_euclidean else Max(-step, Min(step, away)))

    def bound(self, measure: str) -> Bound:
        if measure == "steepness" and self.is_euclidean:
            return Bound(ONE)
        return Bound(ZERO, ALWAYS if measure == "concavity" else NEVER)


class Part(NamedTuple):
    """weight*head(y), summed over the spans."""

    weight: Term
    head: Term | Cone
    spans: Spans


@dataclass
class Combination:
    """The parts, plus bowl/2*norm(y)**2 + inner(slope, y), plus a constant. It is defined everywhere or nowhere."""

    parts: list[Part] = field(default_factory=list)
    bowl: Term = ZERO
    slope: Term = ZERO


def over_spans(op: str, body: Term, spans: Spans) -> Term:
    for index, low, high in reversed(spans):
        body = Over(op, index, body, low, high)
    return body


def combination_of(function: Bind, defined: Lookup) -> Combination | None:
    y, found = function.variable, Combination()

    def is_fixed(*terms: Term) -> bool:
        return all(y.name not in each.free for each in terms)

    def shift_of(v: Term) -> tuple[Term, Term] | None:
        """The sign and the rest, if it is y or -y plus a fixed vector."""
        moving = [each for each in addends(v) if not is_fixed(each)]
        factor = ONE if moving == [y] else -ONE if moving == [-y] else None
        rest = total(*filter(is_fixed, addends(v)))
        return (factor, rest) if factor is not None and (rest.type.is_array or rest == ZERO) else None

    def add_quadratic(bowl: Term, slope: Term, spans: Spans) -> bool:
        found.bowl, found.slope = (
            old if new == ZERO else total(old, over_spans("Sum", new, spans))
            for old, new in ((found.bowl, bowl), (found.slope, slope))
        )
        return True

    def add(term: Term, weight: Term, spans: Spans) -> bool:
        if is_fixed(term):
            return True
        if isinstance(term, Call) and (rule := defined(term)) is not None:
            return all(each == y or is_fixed(each) for each in term.arguments) and add(rule, weight, spans)
        match term:
            case Apply("+", parts):
                return all(add(each, weight, spans) for each in parts)
            case Apply("bregman", (_, x, anchor)) if x == y and is_fixed(anchor):
                return add(unfold(term), weight, spans)
            case Apply("neg", (operand,)):
                return add(operand, -weight, spans)
            case Apply("*", (left, right)) if is_fixed(left) or is_fixed(right):
                factor, rest = (left, right) if is_fixed(left) else (right, left)
                return add(rest, times(weight, factor), spans)
            case Apply("/", (top, bottom)) if is_fixed(bottom):
                return add(top, weight / bottom, spans)
            case Over("Sum", body, index, low, high) if is_fixed(low, high):
                own = Name(f"#part@{len(spans)}", Type.INT)
                return add(substitute(body, {index: own}), weight, (*spans, (own.name, low, high)))
            case Call(parts=(head, x)) | Apply("value", (head, x)) if x == y and is_fixed(head):
                found.parts.append(Part(weight, head, spans))
                return head.type.fits(Type.OBJECTIVE)
            case Apply("**", (Apply("norm", (v,)), Number(2))) if shift := shift_of(v):
                return add_quadratic(weight * 2, times(weight * 2 * shift[0], shift[1]), spans)
            case Apply("norm", (v,)) | Apply("p_norm", (v, Number(1))) if shift := shift_of(v):
                centre = shift[1] if shift[0] != ONE or shift[1] == ZERO else -shift[1]
                found.parts.append(Part(weight, Cone(centre, term.op == "norm"), spans))
                return True
            case Apply("inner", (u, v)) if is_fixed(u) or is_fixed(v):
                fixed, shift = (u, shift_of(v)) if is_fixed(u) else (v, shift_of(u))
                return shift is not None and add_quadratic(ZERO, times(weight * shift[0], fixed), spans)
        return False

    return found if function.type.fits(Type.OBJECTIVE) and add(function.body, ONE, ()) else None
