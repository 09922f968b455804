"""The facts from which a semidefinite certificate for a goal may be made, as polynomials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from ..core.linear import constant
from ..core.terms import ZERO, Call, Item, Number, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..errors import IllFormed
from .facts import universals
from .functions import Functions, function_facts, use_in, uses
from .goals import inside, smaller_first
from .instances import law_parts, unguarded
from .logic import rules
from .logic.certificates import signed
from .logic.context import Context, Theorem
from .logic.polynomials import UNIT, Poly, total
from .quantified import quantified_facts
from .semidefinite.identities import Known, Setting, unit_sized
from .session import Session
from .set_facts import set_facts
from .triggers import slotted

_MOST_POINTS = 10
_MOST_INSTANCES = 8
_MOST_LIMITS = 8
_UNKNOWN = ("inner", "value", "E", "E_given", "infimum")


def points_in(session: Session, context: Context, terms: Sequence[Term]) -> dict[Term, list[Term]]:
    """For each function, the points in these terms, in those points, and in the hypotheses."""
    algebra, found = context.algebra, dict[Term, list[Term]]()
    pending = [algebra.atoms[atom] for each in terms for atom in sorted(session.atoms_of(context, each))]
    pending += [each.statement for each in session.rewrites if each.context in context.lineage()]
    for function, point in dict.fromkeys(each for term in pending for each in _uses(term)):
        if (own := algebra.term(algebra.normal(point))) not in found.setdefault(function, []):
            found[function].append(own)
    return found


def _uses(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each point once, though the terms of a recurrence repeat the earlier ones many times."""
    return filter(None, (use_in(each) for each in subterms(term) if each.free <= term.free))


def facts_for(session: Session, context: Context, goals: Sequence[Term]) -> list[Theorem]:
    extra = list(_instances(session, context, goals[0]))
    stated = [
        each.statement
        for each in (*session.gathered(context, goals[0], extra, rounds=0),)
        if signed(context, each.statement)
    ]
    points = points_in(session, context, [*goals, *stated])
    atoms = [context.atoms.terms[atom] for e in (*goals, *stated) for atom in sorted(session.atoms_of(context, e))]
    near = list(dict.fromkeys([*atoms, *(each for own in points.values() for each in own)]))
    for function, own in points.items():
        laws = Functions(session, context, function)
        own = list(dict.fromkeys([*own, *laws.special_points]))[:_MOST_POINTS]
        extra += [fact for u in own for fact in laws.at(u)]
        extra += [fact for u, v in permutations(own, 2) for fact in laws.interpolating(u, v)]
        for u in (each for each in own if each.op == "prox" and each.parts[0] == function):
            extra += laws.of_prox(u, [v for v in own if v != u])
    for atom in dict.fromkeys(atoms) if not session.theory.statement.is_plain else ():
        is_smooth = all(function.type == Type.FUNCTION for function, _ in uses(atom))
        extra += [] if is_smooth else function_facts(session, context, atom, near)
        extra += [*set_facts(session, context, atom, near), *quantified_facts(session, context, atom, near)]
    found = [
        part for goal in goals for e in session.gathered(context, goal, extra, rounds=2) for part in rules.parts(e)
    ]
    return [*found, *filter(None, _implied(session, context, goals, found))]


def _instances(session: Session, context: Context, goal: Term) -> Iterator[Theorem]:
    """Of the hypotheses at the goal's own indices or, if those are numbers, on all of a short range."""
    own = [e.index for e in inside(goal) if isinstance(e, Item) and e.index.free and e.index.type.is_whole]
    for each in universals(session, context):
        low, high = (constant(limit) if not limit.free else None for limit in each.statement.parts[1:])
        is_short = low is not None and high is not None and high - low < _MOST_INSTANCES
        numbers = range(int(low or 0), int(high or 0) + 1) if is_short else ()
        for index in dict.fromkeys(own or map(Number, numbers)):
            with suppress(IllFormed):
                yield from unguarded(session, context, rules.instance(each, index))


def _implied(
    session: Session, context: Context, goals: Sequence[Term], facts: list[Theorem]
) -> Iterator[Theorem | None]:
    """A maximum is above its operands, and a bound on a norm is one on its square."""
    numbers = frozenset().union(*(session.atoms_of(context, e) for e in (*goals, *(f.statement for f in facts))))
    atoms = [context.atoms.terms[each] for each in sorted(numbers)]
    yield from (session.linear(context, e >= part, []) for e in atoms if e.op == "Max" for part in e.parts)
    for one, other in permutations((each for each in atoms if isinstance(each, Over) and each.op == "MaxOver"), 2):
        if one.parts[:2] == other.parts[:2]:
            values = {"a": slotted(one), "lo": one.low, "hi": one.high, "n": other.high}
            yield from law_parts(session, context, "wider-maximum", **values)
            law = session.law(context, "below-the-maximum", a=slotted(other), lo=other.low, hi=other.high)
            yield from unguarded(session, context, rules.instance(law, one.high))
    for fact in (each for each in facts if each.statement.op in ("<", "<=", ">=", ">")):
        small, large = smaller_first(fact.statement)
        if small.op == "norm" and fact.rule in ("assumed", "") and not any(e.op == "norm" for e in inside(large)):
            yield session.side_condition(context, small**2 <= large**2)


class Polynomials:
    """Of some goals and the facts for them. Each fact is its own source."""

    def __init__(self, session: Session, context: Context, gaps: Sequence[Poly], facts: Sequence[Theorem]) -> None:
        self._session, self._context, self._algebra = session, context, context.algebra
        own = {found: each for each in reversed(facts) if (found := signed(context, each.statement))}
        atoms = {atom for poly in (*gaps, *(poly for poly, _ in own)) for atom in poly.degrees}
        self._pairs = {atom: pair for atom in sorted(atoms) if (pair := self._as_product(atom))}
        unknown = {atom for atom in atoms if _is_unknown(self._algebra.atoms[atom])}
        is_polynomial = unknown.isdisjoint(atom for each in gaps for atom in each.degrees) and not any(
            not unknown.isdisjoint(poly.degrees) for poly, _ in own
        )
        if any(not _is_linear(each, unknown) for each in gaps):
            raise IllFormed("a product of unknowns")
        usable = {found: each for found, each in reversed(own.items()) if _is_linear(found[0], unknown)}
        monomials = [each for poly in (*gaps, *(poly for poly, _ in usable)) for each in poly.terms]
        factors = {atom for each in monomials if sum(n for _, n in each) > 1 for atom, _ in each} - unknown
        parameters = atoms if is_polynomial else factors | self._in_roots(factors)
        known = [Known(self.formal(poly), op, each) for (poly, op), each in usable.items()]
        limits = [*(each for each in known if parameters.issuperset(each.poly.degrees)), *self._limits(parameters)]
        self.setting = Setting(
            frozenset(parameters),
            frozenset(atom for pair in self._pairs.values() for atom in pair.degrees),
            tuple(each for k, each in enumerate(_distinct(limits)) if k < _MOST_LIMITS or self._defines(each)),
            tuple(_distinct([each for each in known if not parameters.issuperset(each.poly.degrees)])),
        )

    def _defines(self, limit: Known) -> bool:
        """Whether it says what a root is."""
        return limit.source is None or not limit.source.statement.free

    def _as_product(self, atom: int) -> Poly | None:
        term = self._algebra.atoms[atom]
        if term.op != "inner" or self._context.theory.has_sizes:
            return None
        return self._algebra.atom(term.parts[0]) * self._algebra.atom(term.parts[1])

    def _in_roots(self, atoms: set[int]) -> set[int]:
        return {each for atom in atoms if (found := self._algebra.relation_of(atom)) for each in found[1].degrees}

    def _limits(self, parameters: set[int]) -> Iterator[Known]:
        """Their signs, and what makes a root one. The normal form knows the latter, so it needs no source."""
        algebra = self._algebra
        for atom in sorted(parameters):
            term = algebra.atoms[atom]
            signs = (self._session.side_condition(self._context, each) for each in (term > ZERO, term >= ZERO))
            if (sign := next(filter(None, signs), None)) and (found := signed(self._context, sign.statement)):
                yield from [Known(*found, sign)] if parameters.issuperset(found[0].degrees) else []
            if (relation := algebra.relation_of(atom)) and parameters.issuperset(relation[1].degrees):
                yield Known(Poly.atom(atom) ** relation[0] - relation[1], "==")

    def formal(self, poly: Poly) -> Poly:
        """With each inner product as a product."""
        parts = poly.grouped(self._pairs.__contains__).items()
        return total(rest * (self._pairs[own[0][0]] if own else UNIT) for own, rest in parts)

    def actual(self, poly: Poly) -> Poly:
        def product(atoms: list[Poly]) -> Poly:
            return self._algebra.inner(*atoms) if atoms else UNIT

        parts = poly.grouped(self._algebra.is_vector).items()
        return total(rest * product([Poly.atom(atom) for atom, n in own for _ in range(n)]) for own, rest in parts)


def _is_unknown(atom: Term) -> bool:
    if atom.op in ("Max", "norm"):
        return any(each.op in (*_UNKNOWN, "norm") or isinstance(each, Call) for each in subterms(atom))
    return atom.op in _UNKNOWN or isinstance(atom, Call | Over)


def _is_linear(poly: Poly, unknown: set[int]) -> bool:
    return all(sum(n for atom, n in each if atom in unknown) <= 1 for each in poly.terms)


def _distinct(facts: list[Known]) -> list[Known]:
    """Of those that are multiples of each other, a strict one is kept."""
    found: dict[tuple[Poly, bool], Known] = {}
    for each in facts:
        if (key := (unit_sized(each.poly), each.op == "==")) not in found or each.op == ">":
            found[key] = each
    return list(found.values())
