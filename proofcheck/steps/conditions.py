"""Conditions on parameters that a paper may have left unsaid."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import product

from ..claims.premises import statement_of
from ..core.linear import constant, from_linear_form, linear_form, offset
from ..core.terms import ZERO, Bind, Call, Name, Number, Over, Term
from ..core.traverse import operands, replaced, subterms
from ..core.types import Type
from ..errors import IllFormed
from ..meter import SECOND, Meter
from ..prove.goals import gap_of, inside
from ..prove.logic.polynomials import Poly
from ..prove.prover import SOURCES
from ..prove.session import Session
from ..syntax.conventions import COUNTERS, letter_of

_SHARES = ("alpha", "beta", "gamma", "delta", "eta", "lambda", "rho", "tau", "theta", "p", "q")
_ROUNDS = COUNTERS | {"t"}
_MOST_BOUNDS = 3


def signs(goal: Term, others: list[Term], parameters: Set[str]) -> list[Term]:
    """That each parameter and divisor is positive unless a premise denies it, and no other number is negative."""
    own = list(_numbers(goal))
    if len({number for number, _ in own}) == 1 and all(isinstance(e, Name | Call | Number) for e in goal.parts):
        return []  # which would restate the step
    divisors = {_name(each.parts[1]) for each in subterms(goal) if each.op == "/"} - {""}
    positive = {*parameters, *divisors}
    found = [_quantified(x > ZERO if _name(x) in positive or x.type.is_whole else x >= ZERO, scope) for x, scope in own]
    found += [_quantified(x > ZERO, scope) for each in others for x, scope in _numbers(each) if _name(x) in positive]
    found += _signs_in_premises(goal, others, positive)
    below = {each.parts[0] for each in others if each.op in ("<", "<=") and each.parts[1] == ZERO}
    tested = {
        e for each in subterms(goal) if each.op == "if" and ZERO in each.parts[0].parts for e in each.parts[0].parts
    }
    found = [each for each in found if each.parts[0] not in tested]  # the goal has a case for the other sign
    return [each for each in dict.fromkeys(found) if each.op != ">" or each.parts[0] not in below]


def _signs_in_premises(goal: Term, others: Sequence[Term], positive: Set[str]) -> Iterator[Term]:
    """Of the other terms of a sequence under a root, of the last term of a telescoping sum, and of a sum's end."""
    roots = {_name(each.parts[0]) for each in subterms(goal) if each.op == "sqrt"} - {"", *positive}
    yield from (_quantified(x >= ZERO, scope) for each in others for x, scope in _numbers(each) if _name(x) in roots)
    sequences = {_name(x) for x, scope in _numbers(goal) if isinstance(x, Call) and not scope}.difference(positive)
    for premise in others:
        totals = [each for each in subterms(premise) if isinstance(each, Over) and each.op in ("Sum", "Product")]
        ends = (x for x, scope in _numbers(premise) if totals and not scope and x.free <= goal.free)
        yield from (x >= ZERO for x in ends if _name(x) in sequences)
        yield from (e.high > ZERO for e in totals if isinstance(e.high, Name) and e.high.name in goal.free)


def gaps(goal: Term) -> list[Term]:
    """That a factor f(x) - f(x^*) is not negative."""
    factors = (part for each in subterms(goal) if each.op == "*" for part in each.parts if part.free <= goal.free)
    pairs = (e.parts for e in factors if e.op == "+" and len(e.parts) == 2 and e.parts[1].op == "neg")
    found = ((value, least.parts[0]) for value, least in pairs if isinstance(value, Call) and value.type.is_number)
    return [least <= value for value, least in dict.fromkeys(found) if _is_at_the_optimum(least, value)]


def _is_at_the_optimum(least: Term, value: Call) -> bool:
    is_alike = least.parts[:1] == value.parts[:1] and len(least.parts) == 2
    return is_alike and isinstance(least.parts[1], Name) and least.parts[1].name.endswith("_star")


def domains(goal: Term, premises: Sequence[Term]) -> list[Term]:
    """That a divisor with a sum in it is positive, in the definition of one of the goal's sequences."""
    bodies = ((each, each.parts[0] if each.op == "ForAll" else each) for each in premises)
    equations = ((each, body.parts[-1] if body.op == "or" else body) for each, body in bodies)
    defining = [each for each, body in equations if body.op == "==" and _name(body.parts[0]) in goal.free]
    found = (_quantified(x > ZERO, scope) for each in defining for x, scope in _summed_divisors(each))
    return [each for each in dict.fromkeys(found) if each.free <= goal.free]


def _summed_divisors(term: Term) -> Iterator[tuple[Term, tuple[Over, ...]]]:
    for quotient, scope in (each for each in _scoped(term) if each[0].op == "/"):
        divisor = quotient.parts[1].parts[0] if quotient.parts[1].op == "sqrt" else quotient.parts[1]
        if divisor.op == "Sum" and divisor.type.is_number:
            yield divisor, scope


def rounds_in_range(goal: Term) -> list[Term]:
    """That T is at least 2, if there is a term with the index T - 2."""
    indices = (e for each in subterms(goal) if isinstance(each, Call) for e in each.arguments if e.type.is_whole)
    shifts = ((name, offset(each, name)) for each in indices for name in sorted(each.free & goal.free))
    least = dict(sorted((name, -shift) for name, shift in shifts if shift and shift < -1))
    return [Name(name, Type.INT) >= each for name, each in least.items()]


def limits_in_order(goal: Term) -> list[Term]:
    """That a sum which starts at a named index has terms, and that a single term with an i or j is one of a sum's."""
    parts = list(subterms(goal))
    overs = [each for each in parts if isinstance(each, Over)]
    outer = goal.free - {each.index for each in overs}
    ranged = [each for each in overs if each.low.free | each.high.free <= outer]
    found = [each.low <= each.high for each in ranged if each.low.free and constant(each.high - each.low) is None]
    indices = {e for each in parts if isinstance(each, Call) for e in each.arguments if isinstance(e, Name)}
    singles = sorted((e for e in indices if e.name in outer & {"i", "j"} and e.type.is_number), key=str)
    for over, index in product(ranged, singles):
        terms = (e for e in subterms(over.body) if isinstance(e, Call) and over.variable in e.arguments)
        if index not in (over.low, over.high) and any(replaced(e, over.variable, index) in parts for e in terms):
            found += [over.low <= index, index <= over.high]
    return list(dict.fromkeys(found))


def below_one(goal: Term) -> list[Term]:
    numbers = (each for each in _numbers(goal) if letter_of(_name(each[0])) in _SHARES)
    if all(isinstance(each, Name | Call | Number) for each in goal.parts):
        return []
    return list(dict.fromkeys(_quantified(number < 1, scope) for number, scope in numbers))


def ranges(goal: Term) -> list[Term]:
    """That a rate is not negative, nor is what its power multiplies on both sides."""
    if gap_of(goal) is None or all(isinstance(each, Name | Call | Number) for each in goal.parts):
        return []
    rates = [(base, scope) for base, scope in _bases(goal) if base.op == "+" and _is_of_numbers(base)]
    found = [_quantified(own, scope) for base, scope in rates if (own := _in_range(base)) is not None]
    if any(each.op == "**" and each.parts[1].free for each in inside(goal)):
        left, right = map(_beside_powers, goal.parts)
        found += [each >= ZERO for each in left if each in right and each.op == "+" and each.type.is_number]
    return list(dict.fromkeys(found))


def late_rounds(goal: Term, letters: Mapping[str, str]) -> list[Term]:
    """That each round is at least 1, where nothing shows it to be whole and the goal is not linear in it."""
    rounds = (x for x, _ in _numbers(goal) if isinstance(x, Name) and letters.get(x.name, x.name) in _ROUNDS)
    scales = {name for each in inside(goal) if each.op in ("/", "sqrt", "log", "**") for name in each.parts[-1].free}
    wanted = (each for each in rounds if not each.type.is_whole and each.name in scales)
    return list(dict.fromkeys(each >= 1 for each in wanted)) if gap_of(goal) else []


def _bases(term: Term) -> Iterator[tuple[Term, tuple[Over, ...]]]:
    """Of its products and its powers with a name in the exponent, and the sums that they stand in."""
    for each, scope in _scoped(term):
        if each.op == "**" and each.parts[1].free:
            yield each.parts[0], scope
        if isinstance(each, Over) and each.op == "Product":
            yield each.body, (*scope, each)


def _scoped(term: Term, scope: tuple[Over, ...] = ()) -> Iterator[tuple[Term, tuple[Over, ...]]]:
    """Its subterms outside calls, each with the sums that it stands in."""
    yield term, scope
    for at, part in enumerate(() if isinstance(term, Call | Bind) else term.parts):
        yield from _scoped(part, (*scope, term) if isinstance(term, Over) and not at else scope)


def _is_of_numbers(term: Term) -> bool:
    return not any(each.type.is_array or isinstance(each, Over | Bind) or each.op == "E" for each in subterms(term))


def _in_range(base: Term) -> Term | None:
    """That what it takes away is at most what it adds."""
    form = linear_form(base)
    above, below = ({each: abs(w) for each, w in form.items() if (w > 0) == sign} for sign in (True, False))
    return from_linear_form(below) <= from_linear_form(above) if above and below else None


def _beside_powers(side: Term) -> list[Term]:
    """The other factors of each addend that has a power or an exponential."""

    def factors(term: Term) -> list[Term]:
        return [each for part in term.parts for each in factors(part)] if term.op == "*" else [term]

    addends = map(factors, linear_form(side))
    return [each for own in addends if any(e.op in ("**", "exp") for e in own) for each in own]


def shared_coefficients(goal: Term, parameters: Set[str]) -> list[Term]:
    """That a difference of parameters is not negative, where it is a factor on both sides."""
    if gap_of(goal) is None:
        return []
    left, right = ([e for each in subterms(side) if each.op == "*" for e in each.parts] for side in goal.parts)
    shared = (each for each in left if each in right and each.op == "+" and each.free <= goal.free)
    return list(
        dict.fromkeys(own for e in shared if _is_of_parameters(e, parameters) and (own := _in_range(e)) is not None)
    )


def bounds(goal: Term, hypotheses: list[Term], parameters: Set[str]) -> list[Term]:
    """If the gap is c1*A1 + c2*A2 + ..., where only the c have parameters: that each c is not negative."""
    if (gap := gap_of(goal)) is None:
        return []
    meter = Meter()
    with suppress(IllFormed, RecursionError), meter.allowing(0.2 * SECOND):
        session = Session(statement_of(goal, hypotheses), (), meter, SOURCES, vacuity=False)
        algebra = session.root.algebra
        own = gap_of(session.attempt.goal) or gap
        groups = algebra.normal(own[0]).grouped(lambda atom: not _is_of_parameters(algebra.atoms[atom], parameters))
        unsure = [each for each in groups.values() if each.constant is None and not algebra.sign(each, strict=False)]
        if any(groups) and len(unsure) <= _MOST_BOUNDS:
            return [_not_negative(session, each) for each in unsure]
    return []


def _not_negative(session: Session, poly: Poly) -> Term:
    term = session.root.algebra.term
    above, below = ({m: abs(w) for m, w in poly.terms.items() if (w > 0) == sign} for sign in (True, False))
    return term(Poly(below)) <= term(Poly(above))


def _is_of_parameters(term: Term, parameters: Set[str]) -> bool:
    names = (each for each in subterms(term) if isinstance(each, Name))
    return not isinstance(term, Over) and all(each.name in parameters or each.type is Type.INT for each in names)


def _numbers(term: Term, scope: tuple[Over, ...] = ()) -> Iterator[tuple[Term, tuple[Over, ...]]]:
    """The names of numbers, with their indices, and the sums that they stand in."""
    is_free = isinstance(term, Name | Call) and not any(each.index == _name(term) for each in scope)
    if is_free and term.type.is_number and not any(each.type.is_array for each in subterms(term)):
        yield term, scope
    if not isinstance(term, Call):
        for at, part in enumerate(operands(term)):
            yield from _numbers(part, (*scope, term) if isinstance(term, Over) and not at else scope)
    elif term.type.is_array or any(each.type.is_array for each in term.arguments):
        for part in (each for each in term.arguments if each.type.is_array):
            yield from _numbers(part, scope)


def _name(term: Term) -> str:
    return term.name if isinstance(term, Name | Call) else ""


def _quantified(condition: Term, scope: tuple[Over, ...]) -> Term:
    for each in reversed(scope):
        if each.index in condition.free:
            condition = Over("ForAll", each.index, condition, each.low, each.high)
    return condition
