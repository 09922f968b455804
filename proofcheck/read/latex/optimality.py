"""Membership of a subdifferential, and of the set of minimisers."""

from __future__ import annotations

from dataclasses import replace

from ...core.terms import ZERO, Apply, Call, Item, Name, Term
from ...core.traverse import conjuncts, substitute, subterms
from ...core.types import Type
from .clauses import clauses_of
from .doubts import Evidence
from .nodes import Node, ambiguity, refusal
from .objects import at_point, function_in, set_in
from .ranges import is_discrete, spans_of
from .reading import Reading, factor_of
from .variables import bound

ARGMIN = r"write x \in \arg\min_{y \in K} F(y) as a condition, or use \Pi_K(x) or \operatorname{prox}_{\eta h}(x)"
PARTIAL = r"write g \in \partial h(x) for a subgradient, and \nabla F(x) for a gradient"


def _starts(side: Node, *operators: str) -> list[int]:
    """Where these operators stand in a row."""
    heads = [each.parts[0] if each.kind == "factor" else each for each in side.parts]
    return [at for at, each in enumerate(heads) if each.kind == "OPERATOR" and each.text in operators]


def is_argmin(side: Node) -> bool:
    return 0 in _starts(side, "argmin", "argmax")


def is_subdifferential(side: Node) -> bool:
    return bool(_starts(side, "partial"))


def subgradient(reading: Reading, slope: Term, side: Node) -> Term:
    """As in g \\in \\partial h(x), or 0 \\in \\nabla f(x) + \\partial h(x)."""
    at, parts = _starts(side, "partial")[0], side.parts
    before, own, after = parts[:at], parts[at : at + 3], parts[at + 3 :]
    is_addend = [each.text for each in before[-1:]] in ([], ["+"]) and (not after or after[0].kind == "SIGN")
    if not is_addend or [each.kind for each in own] != ["factor"] * 3:
        raise refusal("a subdifferential takes a function and a point, and no factor", PARTIAL, side)
    function, sign, point = function_in(reading, own[1]), factor_of(own[0]), factor_of(own[2])
    if function is None or point.bracket != "(" or not (sign.is_bare and point.is_bare):
        hint = rf'{PARTIAL}; declare h as "convex function"'
        raise refusal("a subdifferential takes a function and a point", hint, own[0], own[2])
    if rest := (*before[:-1], *after):
        added = reading.read(replace(side, parts=rest))
        slope = -added if slope == ZERO else slope - added
    term, name = Apply("subgradient", *at_point(reading, function, point), slope), _name_of(function)
    if reading.vocabulary.unknowns.get(name) is not Type.CONVEX_FUNCTION:
        readings = f"the slopes of planes below all of {name}", "the local slopes, which differ unless it is convex"
        error = ambiguity(readings, rf"assume convex({name}), or write \mathrm{{subgradient}}({name}, x, g)", *own[::2])
        reading.doubt(error, lambda claim: not _is_assumed(claim, name, "convex", "strongly_convex"))
    return term


def _name_of(function: Term) -> str:
    return function.name if isinstance(function, Name | Item | Call) else ""


def _is_assumed(claim: Evidence, name: str, *properties: str) -> bool:
    return any(each.op in properties and _name_of(each.parts[0]) == name for each in subterms(*claim.hypotheses))


def minimiser(reading: Reading, point: Term, sign: Node, side: Node) -> Term:
    """The condition that the point is in the \\arg\\min or \\arg\\max."""
    term, objective = _extreme(reading, point, side)
    reading.evidence.minimisers.append((objective, point))
    if sign.text not in ("in", "notin"):
        error = ambiguity(("one of the minimisers", "the only one"), r"write \in for the first", sign, side)
        reading.doubt(error, lambda claim: _may_need_to_be_unique(claim, term, objective))
    return term


def _extreme(reading: Reading, point: Term, side: Node) -> tuple[Term, Term]:
    """And the objective: a function, or a formula at the point `#`."""
    operator, row = factor_of(side.parts[0]), replace(side, parts=side.parts[1:])
    is_least, sub = operator.atom.text == "argmin", operator.sub
    if not row.parts or not replace(operator, sub=None).is_bare:
        raise refusal(f"`{reading.source(operator.atom)}` takes a range below it, and an objective", ARGMIN, side)
    points = set_in(reading, sub)
    if is_least and (not sub or points is not None) and (function := function_in(reading, row)) is not None:
        return Apply("minimizes", function, point, *([] if points is None else [points])), function
    clauses = clauses_of(sub.parts[1]) if sub and sub.phrases and points is None else []
    if len(clauses) != 1 or clauses[0].heads or clauses[0].links:
        raise refusal("this needs one variable below it", ARGMIN, operator.node)
    if any(is_discrete(reading, each, [row]) for each in spans_of(reading, clauses[0])):
        raise refusal("this is over integers", r"write a_j = \min_{i \in [n]} a_i", operator.node)
    variables, body = bound(reading, clauses[0], lambda: reading.read(row), like=point)
    name = variables[0].name.name
    if variables[1:] or name not in body.free:
        raise refusal("the objective must depend on one variable", ARGMIN, side)
    guards, own = variables[0].guards, Name(name)
    is_value = (isinstance(body, Call) or body.op == "value") and body.parts[1:] == (own,)
    is_of_vectors = variables[0].name.type.is_array or _takes_vectors(reading, body)
    if (
        is_least
        and is_value
        and is_of_vectors
        and name not in body.parts[0].free
        and [e.op for e in guards] in ([], ["in"])
    ):
        return Apply("minimizes", body.parts[0], point, *(each.parts[1] for each in guards)), body.parts[0]
    *held, least = (substitute(each, {name: point}) for each in (*guards, body))
    if name in point.free:
        raise refusal(f"{name} is both the variable and in the minimiser", "use another letter", operator.node)
    condition = variables[0].for_all(least <= body if is_least else least >= body)
    return Apply("and", *held, condition) if held else condition, substitute(body, {name: Name("#")})


def _takes_vectors(reading: Reading, value: Term) -> bool:
    return reading.vocabulary.unknowns.get(_name_of(value.parts[0])) in (Type.FUNCTION, Type.CONVEX_FUNCTION)


def _may_need_to_be_unique(claim: Evidence, term: Term, objective: Term) -> bool:
    """An assumed minimiser's being the only one matters if another is described, or a bound has to be strict."""
    if _is_assumed(claim, _name_of(objective), "strongly_convex"):
        return False
    goals, assumed = list(subterms(*claim.goals)), [part for each in claim.hypotheses for part in conjuncts(each)]
    points = {point for each, point in claim.minimisers if each == objective}
    points |= {each.parts[1] for each in claim.parts if each.op.startswith("minimizes") and each.parts[0] == objective}
    is_strict = any(each.op in ("<", ">", "!=", "not") for each in goals)
    return term in goals or is_strict or len(points) > 1 or any(_finds_a_minimiser(each, objective) for each in assumed)


def _finds_a_minimiser(condition: Term, function: Term) -> bool:
    """As F(y) <= F(x) and grad(F, y) == 0 may."""
    if condition.op not in ("==", "<=", ">="):
        return condition.op == "subgradient" and condition.parts[::2] == (function, ZERO)
    return all(each == ZERO or each.parts[:1] == (function,) for each in condition.parts)
