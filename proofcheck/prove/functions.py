"""The defining inequalities of an unknown function, at the points that occur."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from ..core.laws import LAWS
from ..core.operations import Form, form_of
from ..core.ops.function_laws import taylor_point
from ..core.terms import ONE, Bind, Call, Item, Name, Over, Term
from ..core.traverse import substitute, subterms
from ..core.types import Type
from .combinations import averages, share_of
from .goals import inside, smaller_first
from .instances import facts_about, law_parts
from .logic import rules
from .logic.context import Context, Theorem
from .session import Session
from .set_facts import members

_MOST_POINTS = 5
_ON_FUNCTIONS = ("bounded_below", "twice_differentiable", "differentiable")


def is_value(term: Term) -> bool:
    return term.op == "value" or (isinstance(term, Call) and term.parts[0].type == Type.FUNCTION)


def use_in(term: Term) -> tuple[Term, Term] | None:
    """A function, and the point at which this term takes its value, a derivative or a subgradient."""
    if is_value(term) or term.op in ("grad", "hessian", "deriv"):
        return term.parts[0], term.parts[1]
    return (term.parts[0], term) if term.op == "prox" else None


def uses(term: Term) -> Iterator[tuple[Term, Term]]:
    return filter(None, map(use_in, inside(term)))


def _function_in(condition: Term) -> Term | None:
    is_about_one = form_of(condition) == Form.FUNCTIONAL or condition.op in _ON_FUNCTIONS
    return condition.parts[0] if is_about_one and condition.parts[0].type.is_function else None


def has_property(session: Session, context: Context, condition: Term) -> Theorem | None:
    """By a hypothesis on a whole family, by its type, or by strong convexity."""
    if (function := _function_in(condition)) is None:
        return None
    for fact in facts_about(session, context, function, _function_in):
        if fact.statement == condition:
            return fact
        if condition.op == "convex" and fact.statement.op == "strongly_convex" and fact.statement.parts[0] == function:
            for each in law_parts(session, context, "strongly-convex-is-convex", F=function, r=fact.statement.parts[1]):
                return each
    is_declared = condition.op == "convex" and function.type is Type.CONVEX_FUNCTION
    return session.law(context, "declared-convex", f=function) if is_declared else None


class Functions:
    """The laws of one function."""

    def __init__(self, session: Session, context: Context, function: Term) -> None:
        self._session, self._context, self._function = session, context, function
        self._is_smooth = function.type == Type.FUNCTION
        facts = (
            session.facts(context)
            if isinstance(function, Bind)
            else facts_about(session, context, function, _function_in)
        )
        self._stated = [each.statement for each in facts if _function_in(each.statement) == function]

    def operands(self, op: str) -> list[tuple[Term, ...]]:
        return list(dict.fromkeys(each.parts[1:] for each in self._stated if each.op == op))

    def _constants(self, op: str) -> list[Term]:
        return [each[0] for each in self.operands(op)]

    def _law(self, name: str, **values: Term) -> list[Theorem]:
        names = LAWS[name].types
        own = next(each for each, type in names.items() if type.is_function)
        if not self._function.type.fits(names[own]):
            return []
        return law_parts(self._session, self._context, name, **{own: self._function}, **values)

    def _for_each(self, op: str, *names: str, **values: Term) -> Iterator[Theorem]:
        """The laws, with each constant of that property."""
        return (each for r in self._constants(op) for name in names for each in self._law(name, r=r, **values))

    def constant_facts(self) -> Iterator[Theorem]:
        yield from self._for_each("smooth", "smoothness-constant")
        yield from self._for_each("lipschitz", "lipschitz-constant")
        for x in self._constants("strongly_convex"):
            yield from self._for_each("smooth", "curvatures", x=x)
        for (u,) in self.operands("minimizes"):
            yield from (*self._law("attained-infimum", u=u), *self._law("stationary-point", u=u))
        for u, points in self.operands("minimizes_over"):
            yield from self._law("feasible-minimum", u=u, K=points)
        for u, w in self.operands("subgradient"):
            yield from self._law("subgradient-is-gradient", u=u, w=w)

    @property
    def special_points(self) -> list[Term]:
        return [each[0] for op in ("minimizes", "minimizes_over", "subgradient") for each in self.operands(op)]

    def at(self, u: Term) -> Iterator[Theorem]:
        yield from self._for_each("lipschitz", "lipschitz-gradient", u=u)
        if self.operands("differentiable"):
            yield from (*self._law("increasing-slope", x=u), *self._law("decreasing-slope", x=u))
            yield from self._for_each("lipschitz", "lipschitz-slope", x=u)
        if self.operands("bounded_below"):
            yield from self._law("infimum", u=u)
            yield from self._for_each("smooth", "gradient-above-the-infimum", u=u)
            yield from self._for_each("strongly_convex", "polyak-lojasiewicz", u=u)
        for (least,) in self.operands("minimizes"):
            yield from self._law("minimum", u=least, v=u)
            yield from () if self._is_smooth else self._for_each("strongly_convex", "quadratic-growth", u=least, v=u)
        for least, points in self.operands("minimizes_over"):
            for name in ("constrained-minimum", "optimality-condition"):
                yield from self._law(name, u=least, v=u, K=points)
            yield from self._for_each("strongly_convex", "constrained-growth", u=least, v=u, K=points)

    def of_hessian(self, u: Term) -> Iterator[Theorem]:
        yield from self._for_each("smooth", "smooth-hessian", "hessian-above", u=u)
        yield from self._for_each("strongly_convex", "strongly-convex-hessian", u=u)
        yield from self._law("convex-hessian", u=u)

    def between(self, u: Term, v: Term, has_values: bool) -> Iterator[Theorem]:
        """Without `has_values`, the goal speaks of gradients alone."""
        if self._function.type is Type.REAL_FUNCTION:
            yield from self._for_each("lipschitz", "lipschitz-for-reals", x=u, y=v)
            for shape in filter(self.operands, ("convex", "concave")):
                yield from self._law(f"{shape}-tangent-of-reals", x=u, y=v)
            for name in filter(self.operands, ("increasing", "decreasing")):
                law = self._session.law(self._context, name, phi=self._function, x=u, y=v)
                yield from self._law(name, x=u, y=v) or [law]
            return
        yield from self._for_each("lipschitz", "lipschitz-map", u=u, v=v)
        for r in self._constants("smooth"):
            if has_values:
                yield from (*self._law("smooth-above", u=u, v=v, r=r), *self._law("smooth-below", u=u, v=v, r=r))
            yield from self._law("smooth-gradients", u=u, v=v, r=r)
            for x in self._constants("strongly_convex"):
                yield from self._law("strongly-cocoercive" if has_values else "strongly-monotone", u=u, v=v, r=r, x=x)
            yield from self._law("cocoercive" if has_values else "cocoercive-gradients", u=u, v=v, r=r)
        yield from self._for_each("strongly_convex", "strongly-convex", u=u, v=v)
        yield from self._law("convex", u=u, v=v)
        yield from self._for_each("lipschitz", "lipschitz", u=u, v=v) if has_values else ()
        if u.op == v.op == "prox" and u.parts[::2] == v.parts[::2] and u.parts[0] == self._function:
            yield from self._law("prox-does-not-expand", u=u.parts[1], v=v.parts[1], r=u.parts[2])
        if u.op == "prox" and u.parts[0] == self._function:
            yield from self.of_prox(u, [v])

    def interpolating(self, u: Term, v: Term) -> list[Theorem]:
        """The strongest inequalities between two points, which say all that the properties say of them."""
        found, curvatures = [], self._constants("strongly_convex")
        for r in self._constants("smooth"):
            found += [each for x in curvatures for each in self._law("strongly-cocoercive", u=u, v=v, r=r, x=x)]
            if not found or not self._context.holds(curvatures[0] < r):
                found += self._law("cocoercive", u=u, v=v, r=r) or self._law("smooth-interpolation", u=u, v=v, r=r)
        if not found or (curvatures and len(found) > 1):
            found += list(self._for_each("strongly_convex", "strongly-convex", u=u, v=v)) or self._law(
                "convex", u=u, v=v
            )
        return found

    def of_prox(self, prox: Term, points: list[Term]) -> Iterator[Theorem]:
        for each in self._law("proximal-subgradient", u=prox.parts[1], r=prox.parts[2]):
            yield from self.of_subgradient(each, points)

    def by_taylor(self, u: Term, v: Term) -> Iterator[tuple[Theorem, Term]]:
        """The formula, and the point of its remainder."""
        if self.operands("twice_differentiable"):
            yield from ((each, taylor_point(self._function, u, v)) for each in self._law("taylor", u=u, v=v))

    def of_subgradient(self, fact: Theorem, points: list[Term]) -> Iterator[Theorem]:
        self._session.learn(fact)
        _, u, w = fact.statement.parts
        yield from self._for_each("lipschitz", "lipschitz-subgradient", u=u, w=w)
        for v in points:
            yield from self._law("subgradient", u=u, v=v, w=w)
            yield from self._for_each("strongly_convex", "strong-subgradient", u=u, v=v, w=w)

    def on_segment(self, point: Term, u: Term, v: Term) -> Iterator[Theorem]:
        if (r := share_of(self._context, point, u, v)) is not None:
            if point.type.is_array:
                yield from self._law("convex-combination", u=u, v=v, r=r)
            for shape in filter(self.operands, ("convex", "concave")) if point.type.is_number else ():
                yield from self._law(f"{shape}-combination-of-reals", x=u, y=v, r=r)

    def at_average(self, point: Term) -> Iterator[Theorem]:
        for a, each, lo, hi in averages(self._context, point):
            if point.type.is_array:
                yield from self._law("jensen-for-sums", a=a, g=each, lo=lo, hi=hi)
            for shape in filter(self.operands, ("convex", "concave")) if point.type.is_number else ():
                yield from self._law(f"{shape}-sum-of-reals", a=a, b=each, lo=lo, hi=hi)


def learn_constants(session: Session, context: Context) -> None:
    functions = (_function_in(each.statement) for each in session.facts(context))
    for function in dict.fromkeys(each for each in functions if each is not None):
        for fact in list(Functions(session, context, function).constant_facts()):
            session.rewrite_by(fact) if fact.statement.op == "==" else session.learn(fact)


def function_facts(session: Session, context: Context, atom: Term, partners: list[Term]) -> Iterator[Theorem]:
    # A hypothesis grad(F, u) == 0 takes u out of the normal forms.
    equations = [each.statement for each in session.rewrites if each.context in context.lineage()]
    near = [atom, *partners, *equations]
    pairs = list(dict.fromkeys(each for term in near for each in uses(term)))
    has_values = any(map(is_value, subterms(atom, *partners)))
    for function, u in dict.fromkeys(uses(atom)):
        laws = Functions(session, context, function)
        others = [v for own, v in pairs if own == function]
        others = [v for v in dict.fromkeys([*others, *laws.special_points]) if v != u][:_MOST_POINTS]
        yield from _at_points(laws, u, others, has_values)
        for least, feasible in laws.operands("minimizes_over"):
            yield from (each for v in members(session, context, feasible, near) if u == least for each in laws.at(v))
        yield from laws.of_hessian(u) if any(e.op == "hessian" and e.parts[1] == u for e in inside(atom)) else ()
        for v, w in permutations(others, 2) if is_value(atom) else ():
            yield from laws.on_segment(u, v, w)
        yield from laws.at_average(u) if is_value(atom) else ()
        yield from laws.constant_facts() if not isinstance(function, Name) else ()
    for fact in list(facts_about(session, context, atom, _with_subgradient)):
        function = fact.statement.parts[0]
        laws = Functions(session, context, function)
        points = [v for own, v in pairs if own == function] + laws.special_points
        yield from laws.of_subgradient(fact, [v for v in dict.fromkeys(points) if v != fact.statement.parts[1]])
    yield from _of_defined(session, context, atom, near, has_values)
    if isinstance(atom, Over) or atom.op in ("inner", "norm"):
        yield from _summed(session, context, atom, near, has_values)


def _with_subgradient(condition: Term) -> Term | None:
    return condition if condition.op == "subgradient" else None


def _at_points(laws: Functions, u: Term, others: list[Term], has_values: bool) -> Iterator[Theorem]:
    yield from laws.at(u)
    for v in others:
        yield from (*laws.between(v, u, has_values), *laws.between(u, v, has_values))


def _points(terms: list[Term], names: frozenset[str]) -> list[Term]:
    """Those at which a function with one of these names is used, in a sum over its family too."""
    pairs = ((use, term) for term in terms for use in filter(None, map(use_in, subterms(term))))
    return list(dict.fromkeys(point for (own, point), term in pairs if own.free & names and point.free <= term.free))


def _of_defined(
    session: Session, context: Context, atom: Term, near: list[Term], has_values: bool
) -> Iterator[Theorem]:
    """A defined function is written out, so its points are those of its parts, or else the vectors that occur."""
    functions = (_function_in(each.statement) for each in session.facts(context))
    for function in dict.fromkeys(each for each in functions if isinstance(each, Bind)):
        laws = Functions(session, context, function)
        own, points = _points([atom], function.free), _points(near, function.free)
        if not any(map(use_in, subterms(function.body))):
            own, points = (_named_vectors(each, function) for each in ([atom], near))
        for _, points_of_set in laws.operands("minimizes_over"):
            feasible = members(session, context, points_of_set, near)
            own += [each for each in feasible if each in inside(atom) and each not in own]
        for u in own[:_MOST_POINTS]:
            others = [v for v in dict.fromkeys([*points, *laws.special_points]) if v != u][:_MOST_POINTS]
            yield from _at_points(laws, u, others, has_values)


def _named_vectors(terms: list[Term], function: Term) -> list[Term]:
    vectors = (e for term in terms for e in inside(term) if isinstance(e, Name | Item) and e.type == Type.VECTOR)
    return [each for each in dict.fromkeys(vectors) if each not in set(subterms(function))]


def _summed(session: Session, context: Context, atom: Term, near: list[Term], has_values: bool) -> Iterator[Theorem]:
    """For a sum over a family at one point, the sums of its members' inequalities."""
    for total in (each for each in inside(atom) if isinstance(each, Over) and each.op == "Prefix"):
        for member, u in uses(total.body):
            if isinstance(member, Item) and total.index in member.free and total.index not in u.free:
                others = tuple(v for v in _points(near, member.parts[0].free) if v != u)[:_MOST_POINTS]
                own = substitute(member, {total.index: rules.SLOT})
                summed = partial(_over_family, session, context, own, total.high, (u, *others), has_values)
                yield from session.once(("family", context, own, total.high, u, others, has_values), summed, [])


def _over_family(
    session: Session, context: Context, member: Term, last: Term, points: tuple[Term, ...], has_values: bool
) -> list[Theorem]:
    k, found = context.unused("#k", member, last, *points), []
    inner = context.ranging(k, ONE, last)
    laws = Functions(session, inner, substitute(member, {rules.SLOT.name: k}))
    for fact in _at_points(laws, points[0], list(points[1:]), has_values):
        if fact.statement.op in ("<=", ">="):
            a, b = (substitute(each, {k.name: rules.SLOT}) for each in smaller_first(fact.statement))
            law = session.law(context, "termwise", a=a, b=b, lo=ONE, hi=last)
            every = law.statement.parts[0]
            assert isinstance(every, Over)
            if own := session.linear(inner, substitute(every.body, {every.index: k}), [fact]):
                summed = rules.generalised(context, every, k, rules.discharged(own, inner))
                found.append(rules.detached(context, law, [summed]))
    return found
