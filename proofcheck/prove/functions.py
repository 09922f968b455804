"""The defining inequalities of an unknown function, at the points that occur."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ..core.ops.unknowns import PROPERTIES
from ..core.terms import Apply, Call, Term
from ..core.types import Type
from .goals import inside
from .logic import rules
from .logic.context import Context, Theorem
from .session import Session

_MOST_POINTS = 5


def uses(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each function with a point at which its value or gradient is taken."""
    for each in inside(term):
        if (isinstance(each, Call) or each.op == "grad") and each.parts[0].type == Type.FUNCTION:
            yield each.parts[0], each.parts[1]


class Functions:
    def __init__(self, session: Session, context: Context, function: Term) -> None:
        self._session, self._context, self._function = session, context, function
        known = (each.statement for each in session.facts(context))
        own = [each for each in known if each.op in PROPERTIES and each.parts[0] == function]
        self._constants = {op: [each.parts[-1] for each in own if each.op == op] for op in PROPERTIES}
        self._is_bounded = any(each.statement == Apply("bounded_below", function) for each in session.facts(context))

    def _law(self, name: str, **values: Term) -> list[Theorem]:
        law = self._session.law(self._context, name, F=self._function, **values)
        return rules.parts(theorem) if (theorem := self._session.applied(self._context, law)) else []

    def learn_constants(self) -> None:
        laws = [self._law("smoothness-constant", r=r) for r in self._constants["smooth"]]
        laws += [self._law("lipschitz-constant", r=r) for r in self._constants["lipschitz"]]
        for x in self._constants["strongly_convex"]:
            laws += [self._law("curvatures", x=x, r=r) for r in self._constants["smooth"]]
            laws.append(self._law("strongly-convex-is-convex", r=x))
        for law in laws:
            for each in law:
                self._session.learn(each)

    def at(self, u: Term) -> Iterator[Theorem]:
        for r in self._constants["lipschitz"]:
            yield from self._law("lipschitz-gradient", u=u, r=r)
        if self._is_bounded:
            yield from self._law("infimum", u=u)
            for op, name in (("smooth", "gradient-above-the-infimum"), ("strongly_convex", "polyak-lojasiewicz")):
                yield from (each for r in self._constants[op] for each in self._law(name, u=u, r=r))

    def between(self, u: Term, v: Term, has_values: bool) -> Iterator[Theorem]:
        """Without `has_values`, the goal speaks of gradients alone."""
        constants = self._constants
        for r in constants["smooth"]:
            if has_values:
                yield from (*self._law("smooth-above", u=u, v=v, r=r), *self._law("smooth-below", u=u, v=v, r=r))
            yield from self._law("smooth-gradients", u=u, v=v, r=r)
            for x in constants["strongly_convex"]:
                yield from self._law("strongly-cocoercive" if has_values else "strongly-monotone", u=u, v=v, r=r, x=x)
            yield from self._law("cocoercive" if has_values else "cocoercive-gradients", u=u, v=v, r=r)
        for r in constants["strongly_convex"]:
            yield from self._law("strongly-convex", u=u, v=v, r=r)
        yield from self._law("convex", u=u, v=v)
        for r in constants["lipschitz"] if has_values else ():
            yield from self._law("lipschitz", u=u, v=v, r=r)

    def on_segment(self, point: Term, u: Term, v: Term) -> Iterator[Theorem]:
        algebra = self._context.algebra
        along, whole = algebra.normal(point - v), algebra.normal(u - v)
        if self._constants["convex"] and whole and (share := along.quotient(whole)):
            yield from self._law("convex-combination", u=u, v=v, r=algebra.term(share))


def learn_constants(session: Session) -> None:
    for each in session.theory.statement.variables.values():
        if each.type == Type.FUNCTION:
            Functions(session, session.root, each.term).learn_constants()


def function_facts(session: Session, context: Context, atom: Term, partners: list[Term]) -> Iterator[Theorem]:
    for function, u in dict.fromkeys(uses(atom)):
        laws = Functions(session, context, function)
        # A hypothesis grad(F, u) == 0 takes u out of the normal forms.
        equations = [each.statement for each in session.rewrites if each.context in context.lineage()]
        pairs = (each for partner in (*partners, *equations) for each in uses(partner))
        others = [v for own, v in dict.fromkeys(pairs) if own == function and v != u][:_MOST_POINTS]
        has_values = any(isinstance(each, Call) for partner in (atom, *partners) for each in inside(partner))
        yield from laws.at(u)
        for v in others:
            yield from (*laws.between(v, u, has_values), *laws.between(u, v, has_values))
        for v, w in permutations(others, 2) if isinstance(atom, Call) else ():
            yield from laws.on_segment(u, v, w)
