"""Small changes to true statements, of the kinds that slip into papers."""

import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from proofcheck.claims.sizes import check_sizes
from proofcheck.core.definitions import Variable
from proofcheck.core.ops.logic import MIRRORED, RELATIONS
from proofcheck.core.ops.orders import ORDERS
from proofcheck.core.randomness import is_expectation
from proofcheck.core.terms import Apply, Item, Name, Number, Over
from proofcheck.core.traverse import conjuncts, replaced, substitute, subterms
from proofcheck.core.types import Type
from proofcheck.engine.decide import search_for
from proofcheck.errors import BadInput, IllTyped
from proofcheck.meter import SECOND

_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "<", "!=": "=="}
_FACTORS = tuple(map(Fraction, ("0.5", "0.9", "0.999", "0.999999", "1.001", "1.1", "2", "-1")))
_SWAPS = {"Min": "Max", "Max": "Min", "exp": "sin", "sqrt": "Abs", "MaxOver": "MinOver", "MinOver": "MaxOver"}
_SWAPS |= {"eig_min": "eig_max", "eig_max": "eig_min", "opnorm": "nuclear", "nuclear": "frobenius", "trace": "det"}
_SWAPS |= {"frobenius": "opnorm", "det": "trace", "dual": "any_norm", "any_norm": "dual", "logm": "expm"}
_SWAPS |= {"iid": "independent", "smooth": "lipschitz", "known": "independent_of", "independent_of": "known"}
_SWAPS |= {"convex": "concave", "concave": "convex", "increasing": "decreasing", "strongly_convex": "lipschitz"}
_SWAPS |= {"Sup": "Inf", "Inf": "Sup", "Otilde": "O", "asin": "acos", "Gamma": "exp", "log": "sqrt"}
_POWERS = tuple(map(Fraction, ("1/100", "1/2", "1", "-1/100", "-1/2", "-1")))


def _changes(term, has_sizes):
    """The term with one change at its top."""
    match term:
        case Number(value):
            yield from (Number(each) for each in (value + 1, value - 1, *(value * k for k in _FACTORS if value)))
        case Item(_, index):
            yield from (term.at(index + k) for k in (1, -1))
        case Apply("@" | "outer" | "<<" | ">>" as op, (left, right)):
            yield Apply(op, right, left)
            yield from (Apply(op, left, k * right) for k in _FACTORS if op != "@")
        case Apply("max_norm" | "p_norm" | "weighted_norm", (vector, _)):
            yield from (Apply("norm", vector, *order) for order in ([], [1], [3], [Apply("oo")]))
        case Apply("norm", (vector,)) if has_sizes:
            yield from (Apply("norm", vector, order) for order in (1, Apply("oo")))
        case Apply("at_time", (filtration, time)):
            yield from (filtration[time + k] for k in (1, -1))
        case Apply("E_given" | "Var_given" | "P_given" | "subgaussian_given" as op, (*operands, _)):
            yield from (Apply(op.removesuffix("_given"), *operands), operands[0])
        case Apply("proj" | "prox", (_, point, *_)):
            yield point
        case Apply("bregman" | "subgradient", (function, x, y)):
            yield term.with_parts(function, y, x)
        case Apply("grad", (_, point)):
            yield from (point, -term, 2 * term)
        case Apply(op, (bracket, *constants)) if op in ORDERS:
            names = [each for each in subterms(bracket) if isinstance(each, Name) and each.type.is_number]
            factors = [*(each**k for each in names for k in _POWERS), *(Apply("log", 2 + each) for each in names)]
            yield from (term.with_parts(e, *constants) for k in factors for e in (bracket * k, bracket / k))
            yield from (term.with_parts(bracket, *constants[:k], *constants[k + 1 :]) for k in range(len(constants)))
            yield from [Apply(_SWAPS[op], *term.parts)] if op in _SWAPS else []
        case Apply("Integral" | "Series", (function, low, high)) if low.type.is_number:
            yield from (term.with_parts(function, low + k, high) for k in (1, -1))
        case Apply("pd", (matrix,)):
            yield matrix >> 0
        case Over("Vector" | "Matrix"):
            pass
        case Over(op, body, index, low, high):
            yield from (term.with_parts(body, low + j, high + k) for j, k in ((1, 0), (-1, 0), (0, 1), (0, -1)))
            yield from [Over(_SWAPS[op], index, body, low, high)] if op in _SWAPS else []
        case Apply(op, parts) if op in RELATIONS and not (op in ("==", "!=") and any(p.free for p in parts)):
            yield from (Apply(other, *parts) for other in (_STRICTNESS[op], MIRRORED[op]))
            yield from (Apply(op, parts[0], parts[1] * k) for k in _FACTORS)
            yield from (Apply(op, parts[0], parts[1] + k) for k in (Fraction(1, 1000), Fraction(-1, 1000)))
        case Apply("==", (left, right)):
            yield from (Apply("==", left, right * k) for k in _FACTORS)
        case Apply("**", (base, exponent)) if exponent.free:
            yield from (base ** (exponent + k) for k in (1, -1))
        case Apply("E", (Apply("*" | "/" as op, (left, right)) as operand,)):
            yield from (operand, Apply("E", left) * Apply("E", right if op == "*" else 1 / right))
        case Apply("neg" | "Abs" | "E" | "transpose" | "inv" | "sqrtm" | "polar" | "sign", (operand,)):
            yield operand
        case Apply(op, parts) if op in _SWAPS:
            yield Apply(_SWAPS[op], *parts)


def _variants(term, has_sizes):
    with suppress(IllTyped):
        yield from (each for each in _changes(term, has_sizes) if each != term)
    for k, part in enumerate(term.parts):
        for each in _variants(part, has_sizes):
            with suppress(IllTyped):
                yield term.with_parts(*term.parts[:k], each, *term.parts[k + 1 :])


def _with_looser_types(statement):
    for name, each in statement.variables.items():
        if each.is_symmetric:
            yield replace(statement, variables={**statement.variables, name: replace(each, is_symmetric=False)})


def _has_matching_sizes(statement):
    with suppress(BadInput):
        check_sizes(statement)
        return True
    return False


def _with_random_shifts(statement):
    """Under one mean, a sum's index is moved by a random integer."""
    shift = Variable("shift", Type.INT, is_random=True)
    for total in subterms(statement.goal):
        for mean in filter(is_expectation, subterms(total.body)) if isinstance(total, Over) else ():
            if total.index in mean.free:
                moved = substitute(mean, {total.index: Name(total.index) + Name(shift.name)})
                goal = replaced(
                    statement.goal, total, total.with_parts(replaced(total.body, mean, moved), *total.parts[1:])
                )
                yield replace(statement, variables={**statement.variables, shift.name: shift}, goal=goal)


def mutants(statement, seed):
    """Each kind of change in turn, so that the few dropped hypotheses are not lost among the many constants."""
    hypotheses = tuple(part for each in statement.hypotheses for part in conjuncts(each))

    def with_hypothesis(k, *new):
        return replace(statement, hypotheses=(*hypotheses[:k], *new, *hypotheses[k + 1 :]))

    def with_rule(name, rule):
        return replace(
            statement, definitions={**statement.definitions, name: replace(statement.definitions[name], rule=rule)}
        )

    variants = partial(_variants, has_sizes=statement.has_sizes)
    rules = {name: each.rule for name, each in statement.definitions.items() if each.rule is not None}
    goals = [replace(statement, goal=each) for each in variants(statement.goal)]
    kinds = [
        goals[::2],
        goals[1::2],
        [with_hypothesis(k) for k in range(len(hypotheses))],
        [with_hypothesis(k, new) for k, each in enumerate(hypotheses) for new in variants(each)],
        [with_rule(name, new) for name, rule in rules.items() for new in variants(rule)],
        list(_with_random_shifts(statement)),
        list(_with_looser_types(statement)),
    ]
    rng = random.Random(seed)
    for each in kinds:
        rng.shuffle(each)
    while any(kinds):
        chosen = [each.pop() for each in kinds if each]
        yield from filter(_has_matching_sizes, chosen) if statement.has_sizes else chosen


def has_witness(statement):
    try:
        search = search_for(statement, seed=0)
    except BadInput:  # an order on the wrong side
        return False
    search.run(SECOND / 12)
    return bool(search.checks.witnesses)
