"""Jensen's inequality at a point that is an average: of a sequence, with or without weights, or of two points."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..core.linear import constant, shifted
from ..core.terms import ONE, ZERO, Apply, Over, Term, addends
from ..core.types import Type
from .descriptions import Property
from .notation.atoms import letters_in
from .notation.elaboration import NUMBER, VECTOR, Elaboration
from .notation.optima import Law


def jensen(found: Property, reader: Elaboration) -> Iterator[Law]:
    point, value = (reader.read(reader.vocabulary.tree(each), VECTOR) for each in (found.estimate, found.mean))

    def f(at: Term) -> Term:
        return reader.call(found.function, [at], NUMBER)

    if found.sample or value.type != Type.VECTOR:
        return
    scale, total = _factored(value)
    if isinstance(total, Over) and total.op == "Sum" and total.index not in letters_in((found.function,)):
        yield from _of_a_sum(f, point, scale, total)
    elif shares := _shares(value):
        bound = Apply("+", *(share * f(each) for share, each in shares))
        yield Law(f(point) <= bound, guards=tuple(share >= ZERO for share, _ in shares))


def _of_a_sum(f: Callable[[Term], Term], point: Term, scale: Term, total: Over) -> Iterator[Law]:
    count, (weight, term) = shifted(total.high - total.low, 1), _factored(total.body)
    if scale == ONE / count:
        yield Law(f(point) <= scale * total.with_parts(f(total.body), total.low, total.high), guards=(count >= ONE,))
    elif weight != ONE:
        weights, values = (total.with_parts(each, total.low, total.high) for each in (weight, weight * f(term)))
        adds_up = weights > ZERO if scale == ONE / weights else (scale > ZERO) & Apply("==", scale * weights, ONE)
        signs = Over("ForAll", total.index, weight >= ZERO, total.low, total.high)
        yield Law(f(point) <= scale * values, guards=(signs, adds_up))


def _factored(vector: Term) -> tuple[Term, Term]:
    """The number by which it is a multiple, and of what."""
    if vector.op == "*" and vector.parts[0].type.is_number:
        return vector.parts[0], vector.parts[1]
    if vector.op == "/" and vector.parts[1].type.is_number:
        return ONE / vector.parts[1], vector.parts[0]
    return ONE, vector


def _shares(value: Term) -> list[tuple[Term, Term]]:
    """Of a x + b y with a + b = 1, of (x + y) / 2, and of x + a (y - x)."""
    scale, inside = _factored(value)
    parts = [_factored(each) for each in addends(inside)]
    if len(parts) != 2 or not all(each.type == Type.VECTOR for _, each in parts):
        return []
    (a, x), (b, y) = parts
    if scale == a == ONE and addends(y)[1:] == (-x,):
        return [(ONE - b, x), (b, addends(y)[0])]
    shares = [(a, x), (b, y)] if scale == ONE else [(scale * a, x), (scale * b, y)]
    return shares if constant(shares[0][0] + shares[1][0]) == 1 else []
