"""What holds of the integrals from 0 to 1 in a step, whatever the paper says."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

from ..claims.premises import Premise, terms_of
from ..core.linear import from_linear_form, linear_form
from ..core.ops.norms import inner, norm
from ..core.terms import ONE, ZERO, Apply, Call, Number, Over, Term, addends
from ..core.traverse import replaced, subterms
from ..core.types import Type
from .notation.integrals import HIGHEST_MOMENT, Quadrature, has_integrals
from .notation.vocabulary import Vocabulary

_RULE, _ALONG_A_SEGMENT = "the rules of integrals", "the fundamental theorem of calculus"


def with_integrals(goal: Term, premises: Sequence[Premise], vocabulary: Vocabulary) -> list[Premise]:
    """The premises, and those that the integrals bring."""
    if not any(has_integrals(each, vocabulary) for each in (goal, *terms_of(premises))):
        return list(premises)
    rule = Quadrature.of(vocabulary)
    kept = [each for each in premises if not _is_nested(rule, each.term)]
    highest = min(HIGHEST_MOMENT, max(map(rule.degree, (goal, *terms_of(kept)))))
    facts = [rule.everywhere(each) for each in (rule.weight >= ZERO, rule.node >= ZERO, rule.node <= ONE)]
    facts += [_moment(rule, power) for power in range(int(highest) + 1)]
    facts += [rule.count > ZERO, *_bounds_on_sizes(rule, goal)]
    along = dict.fromkeys(_along_segments(rule, goal, vocabulary))
    added = [replace(each, term=own) for each in kept if (own := _added_up(rule, each.term)) is not None]
    return [*along, *added, *kept, *(Premise(_RULE, each) for each in facts)]


def lacks_a_moment(terms: Sequence[Term], vocabulary: Vocabulary) -> bool:
    """Whether a step may rest on the integral of a higher power, so that a point which breaks it shows nothing."""
    own = [each for each in terms if has_integrals(each, vocabulary)]
    return any(Quadrature.of(vocabulary).degree(each) > HIGHEST_MOMENT for each in own)


def _added_up(rule: Quadrature, premise: Term) -> Term | None:
    """Where |a|^2 <= c^2 |t v|^2 at each node t, the integral of |a| is at most |c| |v| / 2."""
    if not isinstance(premise, Over) or premise != rule.everywhere(premise.body):
        return None
    match premise.body:
        case Apply("<=", (Apply("**", (size, Number(2))), Apply("*", (Apply("**", (c, Number(2))), square)))):
            distance = square.parts[0] if square.op == "**" and square.parts[1] == Number(2) else ZERO
        case _:
            return None
    if any(each.op != "norm" or len(each.parts) != 1 for each in (size, distance)) or _depends(rule, c):
        return None
    move = distance.parts[0]
    if not _is_affine(rule, move) or _at(rule, move, ZERO) != ZERO or not (way := _at(rule, move, ONE)).type.is_array:
        return None
    return rule.integral(size) <= abs(c) * norm(way) / 2


def _is_nested(rule: Quadrature, term: Term) -> bool:
    """As a fact with an integral is, once it is taken at each node. The nodes may not fit that integral."""
    overs = (each for each in subterms(term) if isinstance(each, Over) and each.high == rule.count)
    return any(rule.count.free <= each.body.free for each in overs)


def _moment(rule: Quadrature, power: int) -> Term:
    if not power:
        return Apply("==", Over("Sum", rule.index.name, rule.weight, ONE, rule.count), ONE)
    return Apply("==", rule.integral(rule.node**power if power > 1 else rule.node), ONE / Number(power + 1))


def _bounds_on_sizes(rule: Quadrature, goal: Term) -> Iterator[Term]:
    """|integral of g - c| <= integral of |g - c|, and Cauchy-Schwarz under an integral."""
    sizes = (e for e in subterms(goal) if e.op in ("Abs", "norm") and e.free <= goal.free and rule.count.free <= e.free)
    for term in (each for each in subterms(goal) if each.free <= goal.free):
        if (product := rule.integrand(term)) is not None and _is_a_product_of_vectors(product):
            yield abs(term) <= rule.integral(norm(product.parts[0]) * norm(product.parts[1]))
    for size in (each for each in sizes if len(each.parts) == 1):
        parts = [_under_the_integral(rule, each) for each in addends(size.parts[0])]
        if not any(rule.count.free <= each.free for each in parts):
            yield from _bounded(rule, size, Apply("+", *parts) if parts[1:] else parts[0])


def _is_a_product_of_vectors(term: Term) -> bool:
    return term.op == "inner" and all(each.type == Type.VECTOR for each in term.parts)


def _under_the_integral(rule: Quadrature, addend: Term) -> Term:
    if addend.op == "neg":
        return -_under_the_integral(rule, addend.parts[0])
    return addend if (own := rule.integrand(addend)) is None else own


def _bounded(rule: Quadrature, size: Term, integrand: Term) -> Iterator[Term]:
    """For the size of an integral. Products that share a vector are also bounded by Cauchy-Schwarz."""
    yield size <= rule.integral(size.with_parts(integrand))
    products = linear_form(integrand)
    for shared in next(iter(products)).parts if products and all(map(_is_a_product_of_vectors, products)) else ():
        if all(shared in each.parts for each in products):
            others = [Number(weight) * each.parts[each.parts[0] == shared] for each, weight in products.items()]
            if (other := _tidy(reduce(add, others))).type.is_array:
                yield size <= rule.integral(norm(other) * norm(shared))
                return


def _along_segments(rule: Quadrature, goal: Term, vocabulary: Vocabulary) -> Iterator[Premise]:
    """The change of a function along a segment is the integral of its derivative."""
    calls = [each for each in subterms(goal) if isinstance(each, Call) and each.free - rule.index.free <= goal.free]
    sized = set(subterms(*(each for each in subterms(goal) if each.op in ("Abs", "norm"))))
    for derivative in calls:
        if (whole := vocabulary.primitive(derivative)) is None or whole.type.signature is None:
            continue
        at, count = vocabulary.meanings[derivative.name].places, len(whole.type.signature.parameters)
        before, (point, *rest) = derivative.arguments[:at], derivative.arguments[at:count]
        is_only = not _depends(rule, *before, *rest) and not any(each.type.is_array for each in rest)
        if not (is_only and _depends(rule, point) and _is_affine(rule, point)):
            continue
        start, end = (_at(rule, point, each) for each in (ZERO, ONE))
        way = _tidy(end - start)
        if any(each.type.rank != point.type.rank for each in (start, end, way)):
            continue  # one of them is 0
        first, last = (Call(whole, *before, each, *rest) for each in (start, end))
        if first not in calls and last not in calls:
            continue
        slope = _along(derivative, way, is_linear_map=len(derivative.arguments) > count)
        needs = () if point.type.is_array else (f"{derivative.name} is the derivative of {whole}",)
        yield Premise(_ALONG_A_SEGMENT, Apply("==", last - first, rule.integral(slope)), needs)
        if first in sized and last in sized:
            tangent = replaced(slope, point, start)
            size = Apply("norm" if last.type.is_array else "Abs", last - first - tangent)
            yield from (Premise(_ALONG_A_SEGMENT, each, needs) for each in _bounded(rule, size, slope - tangent))


def _along(derivative: Call, way: Term, is_linear_map: bool) -> Term:
    """A Hessian is a matrix, or a function of a vector that passes through sums."""
    if is_linear_map:
        images = {derivative.with_parts(*derivative.parts[:-1], e): weight for e, weight in linear_form(way).items()}
        return from_linear_form(images)
    if derivative.type == Type.MATRIX:
        return derivative @ way
    return inner(derivative, way) if way.type.is_array else derivative * way


def _depends(rule: Quadrature, *terms: Term) -> bool:
    return any(rule.index.free <= each.free for each in terms)


def _is_affine(rule: Quadrature, term: Term) -> bool:
    moving = [each for each in term.parts if _depends(rule, each)]
    if term == rule.node or not _depends(rule, term):
        return True
    is_linear = term.op in ("+", "neg") or (term.op == "*" and len(moving) == 1)
    return is_linear and all(_is_affine(rule, each) for each in moving)


def _at(rule: Quadrature, point: Term, value: Term) -> Term:
    return _tidy(replaced(point, rule.node, value))


def _tidy(vector: Term) -> Term:
    """y, for x + 1 (y - x)."""
    return from_linear_form(linear_form(vector))
