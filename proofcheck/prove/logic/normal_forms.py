"""A term as a polynomial in atoms, equal to it wherever the context's assumptions hold."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

from ...core.operations import OPERATIONS, unfold
from ...core.ops.elementary import REAL_FUNCTIONS
from ...core.ops.internal import pick
from ...core.terms import ZERO, Apply, Item, Name, Number, Over, Term, term_of
from ...core.types import Type
from ...errors import IllFormed
from . import arrays, means, powers, sums
from .algebra import Algebra
from .polynomials import UNIT, Poly, total

_MOST_UNFOLDED = 6


def normalise(algebra: Algebra, term: Term) -> Poly:
    match term:
        case Number(value):
            return Poly.number(value)
        case Name():
            return algebra.rewritten(term)
        case Item(_, index):
            return _item(algebra, term, algebra.index(index))
        case Apply("E" | "E_given", parts):
            return means.mean(algebra, *parts)
        case Apply("pick"):
            term = _located(algebra, term)
            return algebra.normal(term) if isinstance(term, Item) else algebra.atom(term)
        case Apply("if", (test, yes, no)):
            chosen = algebra.indicator(test)
            branches = ((chosen, yes), (UNIT - chosen, no))
            return total(algebra.product(weight, algebra.normal(part)) for weight, part in branches if weight)
        case Apply("/", (left, right)):
            return algebra.product(algebra.normal(left), _reciprocal(algebra, right))
        case Apply(op) | Over(op) if algebra.theory.has_sizes and op in arrays.RULES:
            return arrays.RULES[op](algebra, term)
        case Apply(op, parts) if op in _RULES:
            return _RULES[op](algebra, *map(algebra.normal, parts))
        case Apply(op) | Over(op) if OPERATIONS[op].definition and not OPERATIONS[op].is_atomic:
            return algebra.normal(unfold(term))
        case Over():
            return sums.over(algebra, term)
    return _uninterpreted(algebra, term)


def _uninterpreted(algebra: Algebra, term: Term) -> Poly:
    """All that is used of it is that equal operands give equal values, and perhaps its value at 0."""
    if not term.type.fits(Type.VALUE):
        raise IllFormed(term)
    parts = [
        algebra.term(algebra.normal(each)) if each.type.fits(Type.VALUE) else _located(algebra, each)
        for each in term.parts
    ]
    if term.op in _AT_ZERO and parts == [ZERO]:
        return Poly.number(_AT_ZERO[term.op])
    return algebra.rewritten(term.with_parts(*parts))


def _located(algebra: Algebra, term: Term) -> Term:
    """A term of a sequence, with its indices in normal form. Any other term is itself."""
    if not isinstance(term, Item) and term.op != "pick":
        return term
    indices = [algebra.term(algebra.index(each)) for each in term.parts[1:]]
    return (Item if all(map(algebra.theory.is_fixed, indices)) else pick)(term.parts[0], *indices)


def _reciprocal(algebra: Algebra, term: Term) -> Poly:
    """Factor by factor, since multiplying out could hide a factor behind the square of a root."""
    match term:
        case Apply("*", (left, right)):
            return algebra.product(_reciprocal(algebra, left), _reciprocal(algebra, right))
        case Apply("**", (base, Number(n))) if n.denominator == 1 and 0 < n <= 4:
            return algebra.product(*[_reciprocal(algebra, base)] * int(n))
    return algebra.inverse(algebra.normal(term))


def _item(algebra: Algebra, item: Item, index: Poly) -> Poly:
    places = [algebra.term(algebra.index(each)) for each in item.places]
    if item.name in algebra.theory.unfoldable:
        sequence, at = algebra.theory.recurrences[item.name], index.constant
        if at is not None and int(at) in sequence.bases:
            return algebra.normal(
                algebra.theory.substitute(sequence.bases[int(at)], algebra.theory.placed(item.name, places))
            )
        steps = (algebra.beyond_anchor(index) or 0) if at is None else int(at) - min(sequence.bases)
        past_bases = at is not None or (steps > 0 and algebra.is_so(index - Poly.number(max(sequence.bases)), ">"))
        if sequence.rule is not None and 0 < steps <= _MOST_UNFOLDED and past_bases:
            return algebra.normal(algebra.theory.rule_at(item.name, algebra.term(index), places))
    return algebra.rewritten(term_of(item.parts[0], algebra.term(index), places))


def _maximum(algebra: Algebra, x: Poly, y: Poly) -> Poly:
    if sign := algebra.sign(x - y, strict=False):
        return x if sign > 0 else y
    return algebra.atom(Apply("Max", *map(algebra.term, sorted((x, y), key=lambda each: sorted(each.terms.items())))))


def _minimum(algebra: Algebra, x: Poly, y: Poly) -> Poly:
    return x + y - _maximum(algebra, x, y)


def _norm(algebra: Algebra, v: Poly) -> Poly:
    content, factors = algebra.factors(v)
    scalars = [(factor, n) for factor, n in factors if not any(map(algebra.is_vector, factor.degrees))]
    lengths = (algebra.atom(Apply("norm", algebra.term(each))) for each, n in factors if (each, n) not in scalars)
    return algebra.product(powers.absolute(algebra, content, scalars), *lengths)


_AT_ZERO = {"factorial": 1, **{name: each.at_zero for name, each in REAL_FUNCTIONS.items()}}
# The operations that have a normal form of their own, from those of their operands.
_RULES: dict[str, Callable[..., Poly]] = {
    "+": lambda algebra, *addends: total(addends),
    "neg": lambda algebra, *operand: -total(operand),
    "*": Algebra.product,
    "Max": lambda algebra, *numbers: reduce(partial(_maximum, algebra), numbers),
    "Min": lambda algebra, *numbers: reduce(partial(_minimum, algebra), numbers),
    "floor": Algebra.floor,
    "inner": Algebra.inner,
    "norm": _norm,
    **powers.RULES,
}
