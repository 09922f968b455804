"""An invariant of a method, from which a bound for every horizon follows. One semidefinite program finds it.

It is a combination I of the method's values and inner products, with I(first) >= 0 and I(k + 1) >= rate*I(k).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement, product

from ..core.definitions import reachable
from ..core.inlining import STEP
from ..core.linear import from_linear_form, linear_form, offset
from ..core.ops.norms import inner, norm
from ..core.terms import ONE, ZERO, Apply, Item, Name, Number, Term
from ..core.traverse import rewrite, substitute, subterms
from ..core.types import Type
from .functions import use_in
from .interpolation import Polynomials, facts_for, points_in
from .logic.certificates import signed
from .logic.context import Context
from .logic.polynomials import NIL, Poly
from .semidefinite.finding import Scaled
from .semidefinite.program import Block
from .semidefinite.rounding import solved
from .semidefinite.scaling import whole
from .session import Session

_MOST_VECTORS = 6
_DEGREES = (0, 1, 2)  # of a coefficient in the parameters


class Invariants:
    """For a goal whose horizon occurs in no definition. `first` is the index from which they hold."""

    def __init__(self, session: Session, context: Context, goal: Term, horizon: Name) -> None:
        self._session, self._outer, self._goal, self._horizon = session, context, goal, horizon
        theory = session.theory
        names = sorted(reachable(goal.free, theory.recurrences) & theory.unfoldable)
        self._sequences = [
            each for name in names if not (each := theory.recurrences[name]).axes and each.rule is not None
        ]
        self.first = max((max(each.bases) for each in self._sequences), default=0)
        self.index = context.unused("#k", goal)
        powers = [e for e in subterms(goal) if e.op == "**" and e.parts[1].free == {horizon.name}]
        self._rate = powers[0].parts[0] ** Number(linear_form(powers[0].parts[1]).get(horizon, 0)) if powers else ONE

    def _features(self) -> list[Term]:
        """What an invariant may be made of, at the index."""
        k, theory = self.index, self._session.theory
        rules = [each.rule for each in self._sequences if each.rule is not None]
        lags = {(e.name, n) for e in subterms(*rules) if isinstance(e, Item) and (n := offset(e.index, STEP.name))}
        states = [theory.names[name][k if n == -1 else k + (n + 1)] for name, n in sorted(lags) if n < 0]
        states = [each for each in states if each.type == Type.VECTOR]
        start = [base for each in self._sequences for base in each.bases.values() if base.type == Type.VECTOR]
        points = points_in(self._session, self._outer, [self._goal])
        fixed = [e for own in points.values() for e in own if self._horizon.name not in e.free]
        fixed += [e for e in subterms(self._goal) if type(e) is Name and e.type == Type.VECTOR]
        centre = next((each for each in fixed if each not in start), ZERO)
        used = [use for each in subterms(*rules) if (use := use_in(each)) and each.op == "grad"]
        slopes = [
            Apply("grad", f, _shifted(substitute(x, {STEP.name: k + 1}))) for f, x in used if STEP.name not in f.free
        ]
        vectors = list(dict.fromkeys([*(each - centre for each in states), *slopes]))
        if not states or len(vectors) > _MOST_VECTORS:
            return []
        products = [norm(u) ** 2 if u == v else inner(u, v) for u, v in combinations_with_replacement(vectors, 2)]
        values = [Apply("value", f, x) - Apply("value", f, centre) for f in points for x in [*states, *start] if x.free]
        sizes = [norm(each - centre) ** 2 for each in start]
        own = [each for each in dict.fromkeys([*products, *values, *sizes]) if STEP.name not in each.free]
        return [e if k.name in e.free or self._rate == ONE else self._rate ** (k - self.first) * e for e in own]

    def __iter__(self) -> Iterator[Term]:
        session, k, features = self._session, self.index, self._features()
        if not features or any(self._horizon.name in e.free for each in self._sequences for e in each.bodies):
            return
        context = session.assuming(self._outer, k >= self.first, fresh=k, about=Apply("+", *features))
        goal, later = substitute(self._goal, {self._horizon.name: k + 1}), {k.name: k + 1}
        news = [substitute(each, later) for each in features]
        facts = facts_for(session, context, [goal, *(each >= ZERO for each in (*features, *news))])
        if (wanted := signed(context, goal)) is None:
            return
        polynomials = Polynomials(
            session, context, [wanted[0], *map(context.algebra.normal, (*features, *news))], facts
        )
        scaled = Scaled(polynomials.setting, [polynomials.formal(wanted[0])])
        atoms = (context.atoms.terms[each] for each in sorted(scaled.setting.parameters))
        parameters = [each for each in atoms if each == k or k.name not in each.free]
        for degree in _DEGREES if parameters else (0,):
            groups = (each for n in range(degree + 1) for each in combinations_with_replacement(parameters, n))
            pairs = list(product(groups, features))
            # One with no inner product of two vectors is easier to read.
            for own in dict.fromkeys(
                tuple(e for e in pairs if has_all or e[1].op != "inner") for has_all in (False, True)
            ):
                terms = [reduce(Term.__mul__, (*group, each)) for group, each in own]
                yield from self._found(context, polynomials, scaled, polynomials.formal(wanted[0]), terms)

    def _found(
        self, context: Context, polynomials: Polynomials, scaled: Scaled, whole_gap: Poly, terms: list[Term]
    ) -> Iterator[Term]:
        k, algebra, setting, scaling = self.index, context.algebra, scaled.setting, scaled.scaling
        unknowns = [algebra.atom(Name(f"$weight{n}", Type.REAL)) for n in range(len(terms))]
        # What must not be negative: at the start, in a step, and with a multiple of the goal's gap added.
        sides = [
            [substitute(each, {k.name: Number(self.first)}) for each in terms],
            [substitute(each, {k.name: k + 1}) - self._rate * each for each in terms],
            [-substitute(each, {k.name: k + 1}) for each in terms],
        ]
        columns = []
        for side in sides:
            poly = algebra.numerator(sum((algebra.normal(e) * c for e, c in zip(side, unknowns, strict=True)), NIL))
            by_unknown = poly.grouped({each.lone_atom for each in unknowns}.__contains__)
            columns.append(
                [scaling.at_one(polynomials.formal(by_unknown.get(min(each.terms), NIL))) for each in unknowns]
            )
        gap, tags = scaling.at_one(whole_gap), [Poly.atom(-1 - n) for n in range(len(sides))]
        setting = replace(setting, vectors=polynomials.setting.vectors)
        blocks = list[Block]()
        free = [-sum((e * tag for e, tag in zip(own, tags, strict=True)), NIL) for own in zip(*columns, strict=True)]
        for column, tag in zip(columns, tags, strict=True):
            polys = [*column, gap] if tag == tags[-1] else column
            about = setting.about(polys)
            degree = max(map(about.degree, [*polys, *(each.poly for each in about.facts)]))
            found, multiples = about.not_negative(degree, polys)
            found += about.multiples_of(gap, degree) if tag == tags[-1] else []
            blocks += [replace(each, factor=each.factor * tag) for each in found]
            free += [each.known.poly * each.weight * tag for each in multiples]
        if solution := solved(blocks, free, self._session.meter):
            weights = {
                e: Fraction(str(w)) for e, w in zip(terms, solution.free, strict=False) if w and algebra.normal(e)
            }
            unit, sums = min(map(abs, weights.values()), default=1), (list[Term](), list[Term]())
            for term, weight in weights.items():
                own = _in_scale(context, scaled, term, polynomials.formal(algebra.normal(term)), whole_gap)
                sums[weight > 0].append(own if abs(weight) == unit else Number(abs(weight) / unit) * own)
            smaller, larger = (reduce(Term.__add__, each) if each else ZERO for each in sums)
            yield from [smaller <= larger] if weights else []


def _in_scale(context: Context, scaled: Scaled, term: Term, poly: Poly, gap: Poly) -> Term:
    """Times the powers of the parameters that bring it to the gap's degree."""
    for atom in scaled.scaling.atoms:
        if power := whole(scaled.scaling.degree(atom, gap) - scaled.scaling.degree(atom, poly)):
            factor = context.atoms.terms[atom] if abs(power) == 1 else context.atoms.terms[atom] ** Number(abs(power))
            term = factor * term if power > 0 else term / factor
    return term


def _shifted(term: Term) -> Term:
    """With x[k] for x[(k + 1) - 1]."""
    return rewrite(term, lambda e: e.at(from_linear_form(linear_form(e.index))) if isinstance(e, Item) else None)
