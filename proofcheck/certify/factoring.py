"""Taking out of a sum's body what depends on outer indices, so that a discounted sum inside a sum costs O(T)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, reduce

from ..core.linear import from_linear_form, linear_form
from ..core.terms import ONE, Apply, Name, Number, Over, Term
from ..core.traverse import subterms


@dataclass(frozen=True)
class Factored:
    """For positive bases and a range that is not empty, the sum is outside*inside, and is defined where that is."""

    outside: Term
    inside: Over
    bases: tuple[Term, ...]


@lru_cache(maxsize=256)
def factored(total: Over, outer: frozenset[str]) -> Factored | None:
    outside, inside, bases = [], [], []
    for factor in _factors(total.body):
        if factor.free.isdisjoint(outer):
            inside.append(factor)
        elif total.index not in factor.free:
            outside.append(factor)
        elif _is_discount(factor, outer | {total.index}):
            base, form = factor.parts[0], linear_form(factor.parts[1])
            index = next((each for each in form if total.index in each.free), ONE)
            inside.append(base ** (Number(form.pop(index, 0)) * index))
            outside.append(base ** from_linear_form(form))
            bases.append(base)
        else:
            return None
    body = reduce(Term.__mul__, inside, ONE)
    return Factored(
        reduce(Term.__mul__, outside, ONE), Over("Sum", total.index, body, total.low, total.high), (*bases,)
    )


def _factors(term: Term) -> list[Term]:
    match term:
        case Apply("*", (left, right)):
            return [*_factors(left), *_factors(right)]
        case Apply("/", (left, right)):
            return [*_factors(left), ONE / right]
    return [term]


def _is_discount(term: Term, indices: frozenset[str]) -> bool:
    """A power whose exponent is linear in names. None may cancel, since a defined name may have no value."""
    if not (term.op == "**" and not term.type.is_array and term.parts[0].free.isdisjoint(indices)):
        return False
    exponent = term.parts[1]
    is_polynomial = all(
        each.op in ("+", "neg", "*") if isinstance(each, Apply) else isinstance(each, Name | Number)
        for each in subterms(exponent)
    )
    atoms = linear_form(exponent).keys() - {ONE}
    return is_polynomial and atoms == {each for each in subterms(exponent) if isinstance(each, Name)}
