"""What papers take for granted of noise under a plain mean. Each such premise is a need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from functools import reduce
from operator import and_

from ..claims.premises import Premise
from ..core.ops.norms import inner, norm
from ..core.terms import ZERO, Apply, Call, Name, Number, Over, Term, addends
from ..core.traverse import subterms
from ..core.types import Type
from ..syntax.conventions import letter_of

_NOISES = ("xi", "zeta", "epsilon", "varepsilon")
_SIGNS = ("sigma", "epsilon", "varepsilon")
_MOST_VECTORS = 4


def given_its_point(goal: Term, premises: Sequence[Premise]) -> Iterator[Premise]:
    """E[g] = grad f(x), with an x outside the mean, is meant given that x. So the noise is uncorrelated with it."""
    products = [e for mean in subterms(goal) if mean.op == "E" for e in subterms(mean) if e.op in ("inner", "norm")]
    for premise in (each for each in premises if products and each.term.op == "==" and not each.steps):
        mean, value = premise.term.parts
        if (
            mean.op == "E"
            and isinstance(value, Call)
            and _is_a_gradient(value)
            and mean.parts[0] in subterms(*products)
        ):
            fixed = (each for each in subterms(*products) if isinstance(each, Name) and each.name.endswith("_star"))
            known = [e for e in dict.fromkeys((*subterms(value), *fixed)) if e.type == Type.VECTOR][:_MOST_VECTORS]
            term = reduce(and_, (Apply("==", Apply("E", inner(each, mean.parts[0] - value)), ZERO) for each in known))
            need = f"the mean in {premise.id} is given {', '.join(map(str, known))}"
            yield Premise(premise.id, term, (*premise.needs, need), is_guessed=premise.is_guessed)


def of_independent_noise(goal: Term) -> Iterator[Premise]:
    """The mean square of a sum of noises g_i - grad f_i is the sum of their mean squares."""
    squares = (each for mean in subterms(goal) if mean.op == "E" for each in subterms(mean) if each.op == "norm")
    sums = (each for square in squares for each in subterms(square) if isinstance(each, Over) and each.op == "Sum")
    for total in dict.fromkeys(each for each in sums if each.free <= goal.free and _is_noise(each.body)):
        apart = total.with_parts(Apply("E", norm(total.body) ** 2), total.low, total.high)
        need = f"the terms {total.body} have mean 0 and are uncorrelated"
        yield Premise("", Apply("==", Apply("E", norm(total) ** 2), apart), (need,))


def of_random_signs(goal: Term, declared: Set[str]) -> Iterator[Premise]:
    """With Rademacher signs, the mean square of the sum of sigma_i v_i is the sum of the squares of the v_i."""
    for mean in (each for each in subterms(goal) if each.op == "E" and each.free <= goal.free):
        square = mean.parts[0]
        total = square.parts[0] if square.op == "**" and square.parts[1] == Number(2) else square
        total = total.parts[0] if total.op == "norm" and total is not square else total
        if total is square or not isinstance(total, Over) or (total.op, total.body.op) != ("Sum", "*"):
            continue
        sign, term = total.body.parts
        if isinstance(sign, Call) and letter_of(sign.name) in _SIGNS and sign.arguments == (total.variable,):
            apart = total.with_parts((norm(term) if term.type.is_array else term) ** 2, total.low, total.high)
            need = f"the {sign} are independent random signs, and the {term} are not random"
            if sign.name not in term.free:
                yield Premise("", Apply("==", mean, apart), (need,), is_guessed=letter_of(sign.name) not in declared)


def _is_noise(term: Term) -> bool:
    """A letter for noise, or an estimate less a gradient. Two gradients at different points differ by a drift."""
    if term.op == "*" and term.parts[0].type.is_number and term.parts[1].type == Type.VECTOR:
        return _is_noise(term.parts[1])
    if isinstance(term, Call):
        return letter_of(term.name) in _NOISES
    sizes = [each.parts[0] if each.op == "neg" else each for each in addends(term)]
    calls = sorted((each for each in sizes if isinstance(each, Call)), key=lambda e: (_is_a_gradient(e), -len(e.parts)))
    if len(sizes) != 2 or len(calls) != 2 or sum(each.op == "neg" for each in addends(term)) != 1:
        return False
    estimate, mean = calls
    is_sampled = _is_a_gradient(estimate) and set(mean.arguments) < set(estimate.arguments)
    return _is_a_gradient(mean) and (is_sampled or (estimate.name.split("_")[0] == "g" and term.type == Type.VECTOR))


def _is_a_gradient(call: Call) -> bool:
    return call.name.startswith("grad_")
