"""Terms as linear combinations."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from .terms import ONE, Apply, Call, Name, Number, Over, Term


def linear_form(term: Term) -> dict[Term, Fraction]:
    """The term as rational multiples of subterms that are not sums. The constant is the multiple of ONE."""
    match term:
        case Number(value):
            return {ONE: value} if value else {}
        case Apply("+", parts):
            total: dict[Term, Fraction] = {}
            for part in parts:
                for atom, weight in linear_form(part).items():
                    total[atom] = total.get(atom, Fraction(0)) + weight
            return {atom: weight for atom, weight in total.items() if weight}
        case Apply("neg", (operand,)):
            return _scaled(operand, Fraction(-1))
        case Apply("*", (left, right)):
            if (factor := constant(left)) is not None:
                return _scaled(right, factor)
            if (factor := constant(right)) is not None:
                return _scaled(left, factor)
        case Apply("/", (left, right)) if divisor := constant(right):
            return _scaled(left, 1 / divisor)
    return {term: Fraction(1)}


def _scaled(term: Term, factor: Fraction) -> dict[Term, Fraction]:
    return {atom: weight * factor for atom, weight in linear_form(term).items()} if factor else {}


@lru_cache(maxsize=2**13)
def constant(term: Term) -> Fraction | None:
    """The value that a linear term has wherever it is defined, if that is one rational number."""
    form = linear_form(term)
    return form.get(ONE, Fraction(0)) if form.keys() <= {ONE} else None


def folded(term: Term) -> Term:
    value = constant(term)
    return term if value is None else Number(value)


@lru_cache(maxsize=2**13)
def offset(term: Term, name: str) -> int | None:
    """The integer k for which the term is `name + k`."""
    form = linear_form(term)
    shift = form.pop(ONE, Fraction(0))
    is_name = list(form.values()) == [1] and all(isinstance(atom, Name) and atom.name == name for atom in form)
    return int(shift) if is_name and shift.denominator == 1 else None


def from_linear_form(form: Mapping[Term, Fraction]) -> Term:
    parts = [
        Number(weight) if atom == ONE else atom if weight == 1 else -atom if weight == -1 else Number(weight) * atom
        for atom, weight in form.items()
        if weight
    ]
    return Number(0) if not parts else parts[0] if len(parts) == 1 else Apply("+", *parts)


def shifted(index: Term, step: int) -> Term:
    """The index plus a number, with its numbers gathered at the end."""
    form = linear_form(index)
    number = form.pop(ONE, Fraction(0)) + step
    rest = from_linear_form(form)
    return (
        Number(number)
        if not form
        else rest + Number(number)
        if number > 0
        else rest - Number(-number)
        if number
        else rest
    )


@lru_cache(maxsize=20_000)
def with_tidy_indices(term: Term) -> Term:
    """x(K) for x(K - 1 + 1)."""
    parts = list(map(with_tidy_indices, term.parts))
    if isinstance(term, Call):
        parts[1:] = [shifted(each, 0) if each.op == "+" and each.type.is_number else each for each in parts[1:]]
    return term.with_parts(*parts)


def with_tidy_limits(term: Term) -> Term:
    """The same for the limits of its sums too."""

    def tidied(part: Term) -> Term:
        parts = list(map(tidied, part.parts))
        if isinstance(part, Over):
            parts[1:] = [shifted(each, 0) for each in parts[1:]]
        return part.with_parts(*parts)

    return tidied(with_tidy_indices(term))
