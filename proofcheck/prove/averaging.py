"""Bounds on means: by what holds at every outcome, and by Jensen's, Markov's and the Cauchy-Schwarz inequalities."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations_with_replacement, product

from ..core.terms import ZERO, Apply, Call, Over, Term
from ..core.traverse import replaced, substitute, subterms
from ..core.types import Type
from ..errors import IllFormed
from .bounds import bounds
from .events import at_generic_index
from .goals import field_given, gap_of, inside, is_mean, positive
from .limits import limits_on
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import NIL, UNIT, Poly
from .logic.solver import Method
from .session import Prover, Session

_MOST_MEANS = 8
_MOST_LIMITS = 12
_MOST_FACTS = 80
_STEPS = 20_000


def _without_means(field: Term | None, term: Term) -> Term | None:
    """A term whose mean this one is, if a mean stands in it as a factor."""
    match term:
        case Apply("E" | "E_given", (random, *_)) if field_given(term) == field:
            return random
        case Apply("+" | "neg", parts):
            stripped = [_without_means(field, each) for each in parts]
            return term.with_parts(*(p if s is None else s for s, p in zip(stripped, parts, strict=True)))
        case Apply("*" | "inner", (left, right)) if any(map(is_mean, subterms(right))):
            return None if (own := _without_means(field, right)) is None else term.with_parts(left, own)
        case Apply("*" | "inner" | "/", (first, *rest)) | Over("Sum" | "Prefix", parts=(first, *rest)):
            return None if (own := _without_means(field, first)) is None else term.with_parts(own, *rest)
    return None


def pointwise(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """Prove the goal at every outcome, without its outermost means."""
    session, algebra, sure = prover.session, context.algebra, context.sure
    field = next((field_given(each) for each in subterms(goal) if is_mean(each)), None)
    if (sign := gap_of(goal)) is None or (field is None and session.theory.is_random(goal)):
        return None
    for form in (goal, Apply(">" if sign[1] else ">=", algebra.term(algebra.normal(sign[0])), ZERO)):
        sides = (side if (own := _without_means(field, side)) is None else own for side in form.parts)
        if (
            (stripped := form.with_parts(*sides)) != form
            and session.theory.is_random(stripped)
            and (proved := prover.prove(sure, stripped, depth))
        ):
            with suppress(IllFormed):
                if theorem := session.linear(context, goal, [rules.averaged(proved, field)]):
                    return theorem
    return None


def past_stated_bounds(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """Put the hypotheses' bounds in place of their means, such as the noise's variance. The rest holds pointwise."""
    session, algebra = prover.session, context.algebra
    if (sign := gap_of(goal)) is None:
        return None
    gap, used = algebra.normal(sign[0]), list[Theorem]()
    for fact in session.gathered(context, goal, rounds=1):
        stated = gap_of(fact.statement)
        if not stated or stated[0].type.is_array or not any(is_mean(side) for side in fact.statement.parts):
            continue
        slack = algebra.normal(stated[0])
        means = [atom for atom in slack.degrees if is_mean(algebra.atoms[atom])]
        if len(means) != 1 or slack == Poly.atom(means[0]) or gap.degrees.get(means[0]) != 1:
            continue
        if not (slope := slack.coefficients(means[0]).get(1, NIL).constant):
            continue
        weight = gap.coefficients(means[0])[1].scaled(1 / slope)
        if algebra.is_so(weight, ">="):
            law = session.law(context, "product", x=algebra.term(weight), y=stated[0])
            signs = [session.side_condition(context, law.statement.parts[0])]
            signs.append(session.linear(context, law.statement.parts[1], [fact]))
            if signs[0] and signs[1]:
                gap -= algebra.product(weight, slack)
                used.append(rules.detached(context, law, [signs[0], signs[1]]))
    rest = positive(algebra.term(gap), sign[1])
    return session.linear(context, goal, [pointwise(prover, context, rest, depth), *used]) if used else None


def by_values(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """A mean as a sum over the values of a random index, if a hypothesis gives their probabilities."""
    session = prover.session
    for fact in session.facts(context.sure):
        match fact.statement:
            case Over("ForAll", Apply("==" | "<=" | ">=", (Apply("E", (Apply("if", (Apply("==", sides), _, _)),)), _))):
                indices = [each for each in sides if each.type.is_whole and session.theory.is_random(each)]
            case _:
                continue
        for index, mean in product(indices, dict.fromkeys(each for each in inside(goal) if each.op == "E")):
            values = replaced(mean.parts[0], index, rules.SLOT, is_mean)
            if mean.type.is_number and values != mean.parts[0] and not session.theory.is_random(values):
                total, facts = _over_values(session, context.sure, fact, index, values)
                if proved := prover.prove(context, replaced(goal, mean, total), depth):
                    return session.linear(context, goal, [proved, *facts])
    return None


def _over_values(
    session: Session, context: Context, fact: Theorem, index: Term, values: Term
) -> tuple[Term, list[Theorem]]:
    """The sum of the values times their stated probabilities, and how it compares with their mean."""
    over = fact.statement
    assert isinstance(over, Over)
    ends = {"lo": over.low, "hi": over.high}
    own, stated = (values * side for side in substitute(over.body, {over.index: rules.SLOT}).parts)

    def termwise(outer: Context, goal: Term) -> Theorem | None:
        assert isinstance(goal, Over)
        inner, k, body = at_generic_index(session, outer, goal)
        proved = (instance := session.applied(inner, rules.instance(fact, k))) and session.closed(
            inner, body, [instance]
        )
        return proved and rules.generalised(outer, goal, k, rules.discharged(proved, inner))

    laws = [session.law(context, "termwise", a=a, b=b, **ends) for a, b in ((own, stated), (stated, own))]
    equation = session.applied(context, session.law(context, "one-value", a=values, n=index, **ends))
    facts = [equation and rules.averaged(equation), *(session.applied(context, each, termwise) for each in laws)]
    return laws[0].statement.parts[-1].parts[1], [each for each in facts if each]


def mean_facts(prover: Prover, context: Context, goal: Term, by_shape: bool = True) -> list[Theorem]:
    """About the means in the goal, and in the hypotheses that bear on it. Those `by_shape` are seldom linear."""
    session = prover.session
    statements = [goal, *(each.statement for each in session.gathered(context, goal, rounds=1))]
    atoms = [context.atoms.terms[atom] for each in statements for atom in sorted(session.atoms_of(context, each))]
    means = list(dict.fromkeys(each for atom in atoms for each in inside(atom) if is_mean(each)))[:_MOST_MEANS]
    printed = [each for each in dict.fromkeys(inside(goal)) if is_mean(each) and each not in means]
    fields = dict.fromkeys(map(field_given, (*means, *printed)))
    found = {field: _MeanFacts(prover, context.sure, [*atoms, *printed], field) for field in fields}
    return _parts(
        [
            *(
                fact
                for each in (*means, *printed)
                if by_shape
                for fact in found[field_given(each)].by_shape(each.parts[0])
            ),
            *(fact for each in means for fact in found[field_given(each)].lifted(each.parts[0])),
        ]
    )


def mean_bounds(prover: Prover, context: Context, atom: int, partners: list[Term]) -> list[Theorem]:
    if not is_mean(term := context.atoms.terms[atom]):
        return []
    found = _MeanFacts(prover, context.sure, partners, field_given(term))
    return _parts([*found.lifted(term.parts[0]), *found.by_shape(term.parts[0])])


def _parts(facts: list[Theorem | None]) -> list[Theorem]:
    unique = {each.statement: each for fact in facts if fact is not None for each in rules.parts(fact)}
    return list(unique.values())[:_MOST_FACTS]


class _MeanFacts:
    def __init__(self, prover: Prover, context: Context, partners: list[Term], field: Term | None) -> None:
        self._field = field
        self._session, self._context, self._algebra = prover.session, context, context.algebra
        means = dict.fromkeys(each for partner in partners for each in inside(partner) if is_mean(each))
        self._averaged = [each.parts[0] for each in means][:_MOST_MEANS]
        inner = (context.atoms.terms[atom] for each in self._averaged for atom in self._algebra.normal(each).degrees)
        self._partners = [*inner, *(each for each in partners if not is_mean(each))]

    def _law(self, name: str, **values: Term) -> Theorem | None:
        with suppress(IllFormed):
            return self._session.applied(self._context, rules.from_law(self._context, name, values, self._field))
        return None

    def _mean_of(self, relation: Term) -> Theorem | None:
        return (proved := self._session.side_condition(self._context, relation)) and rules.averaged(proved, self._field)

    def _is_vector(self, term: Term) -> bool:
        return term.type.is_array

    def by_shape(self, term: Term) -> Iterator[Theorem | None]:
        if self._is_vector(term):
            yield self._law("mean-of-a-vector", U=term)
            return
        yield self._mean_of(term >= ZERO)
        yield self._law("mean-square", X=term)
        match term:
            case Apply("norm", (u,)) | Apply("**", (Apply("norm", (u,)), _)):
                yield self._law("mean-of-a-vector", U=u)
            case Apply("inner", (u, v)):
                yield (
                    self._law("mean-of-a-vector", U=u)
                    if u == v
                    else self._law("cauchy-schwarz-for-mean-products", U=u, V=v)
                )
            case Apply("*", (x, y)):
                yield self._law("cauchy-schwarz-for-means", X=x, Y=y)
            case Apply("/", (_, x)):
                yield self._law("jensen-for-reciprocals", X=x)
            case Apply("log", (x,)):
                yield self._law("jensen-for-log", X=x)
            case Apply("if", (Apply(">" | ">=", (gap, _)), _, _)):
                yield from self._markov(term, gap)
            case Call(parts=(head, x)) | Apply("value", (head, x)) if head.type is Type.REAL_FUNCTION:
                yield from (self._law(f"{each}-mean-of-reals", phi=head, X=x) for each in ("convex", "concave"))
            case Call(parts=(head, u)) | Apply("value", (head, u)):
                yield self._law("jensen", F=head, U=u)
        yield from self._by_comparison(term)

    def _by_comparison(self, term: Term) -> Iterator[Theorem | None]:
        """With a power of a mean, or with another mean."""
        if term.op == "**":
            x, r = term.parts
            if self._algebra.is_integer(self._algebra.normal(r / 2)):
                yield self._law("mean-square", X=x ** (r / 2))
            for base in (x, abs(x)):
                yield from (self._law(f"jensen-for-{name}", X=base, r=r) for name in ("powers", "roots"))
        if any(each.op == "exp" for each in inside(term)) and self._context.holds(term > ZERO):
            yield self._law("jensen-for-exp", X=self._algebra.term(self._algebra.normal(Apply("log", term))))
        for other in self._averaged:
            if other != term and not self._is_vector(other):
                yield self._mean_of(term <= other)

    def _markov(self, indicator: Term, gap: Term) -> Iterator[Theorem | None]:
        """For the event that a random part exceeds a threshold."""
        algebra, poly = self._algebra, self._algebra.normal(gap)
        fixed = poly.grouped(lambda atom: self._session.theory.is_random(algebra.atoms[atom])).get((), Poly({}))
        part, threshold = algebra.term(poly - fixed), algebra.term(-fixed)
        sizes = [(part, threshold), (abs(part), threshold), (part**2, threshold**2)]
        for each in self._averaged:
            if each.op == "exp" and (rate := algebra.normal(each.parts[0]).quotient(poly - fixed)):
                sizes.append((each, Apply("exp", algebra.term(rate) * threshold)))
        for size, level in sizes:
            goal = level * indicator <= size
            if not self._session.is_false(self._context, goal):
                more = (
                    [self._session.law(self._context, "rising-exp", x=level.parts[0], y=size.parts[0])]
                    if size.op == level.op == "exp"
                    else []
                )
                yield (proved := self._session.closed(self._context, goal, more)) and rules.averaged(
                    proved, self._field
                )

    def lifted(self, term: Term) -> Iterator[Theorem | None]:
        """The means of the limits on one factor, times the others, and of products of two limits."""
        session, context, algebra = self._session, self._context, self._algebra
        monomial = algebra.normal(term)
        for atom, degree in () if self._is_vector(term) else monomial.degrees.items():
            rest = monomial.coefficients(atom)[degree]
            limits = limits_on(session, context, atom, bounds(session, context, atom, monomial, self._partners))
            limits = [each for each in limits if each.degree <= degree][:_MOST_LIMITS]
            for limit in limits:
                factor = rest * Poly.atom(atom) ** (degree - limit.degree)
                if factor == UNIT:
                    yield self._taken(limit.poly, [limit.theorem], limit.strict)
                elif sign := algebra.sign(factor, strict=False):
                    yield self._product(limit.poly, factor.scaled(sign), [limit.theorem])
            linear = [each for each in limits if each.degree == 1] if degree == 2 and rest == UNIT else []
            for one, other in combinations_with_replacement(linear, 2):
                yield self._product(one.poly, other.poly, [one.theorem, other.theorem])

    def _taken(self, poly: Poly, facts: list[Theorem], strict: bool = False) -> Theorem | None:
        goal = Apply(">" if strict else ">=", self._algebra.term(poly), ZERO)
        proved = self._session.ask(self._context, goal, facts, Method.LINEAR, _STEPS)
        return proved and rules.averaged(proved, self._field)

    def _product(self, x: Poly, y: Poly, facts: list[Theorem]) -> Theorem | None:
        session = self._session
        law = session.law(self._context, "product", x=self._algebra.term(x), y=self._algebra.term(y))
        proved = session.applied(
            self._context,
            law,
            lambda inner, each: session.linear(inner, each, facts) or session.side_condition(inner, each),
        )
        return proved and rules.averaged(proved, self._field)
