"""A statement written out for one design. Nothing here is trusted: a point is lifted back, and judged as it stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial

from flint import ctx

from ...core.definitions import Definition, Variable, reachable
from ...core.inlining import Inliner, recurrences_in
from ...core.operations import Form, form_of
from ...core.ops.distributions import law_domain
from ...core.ops.logic import ALWAYS, If
from ...core.points import Branch, Drawn, Point, Table, Value
from ...core.randomness import depends_on_law, is_conditional_mean, is_expectation, names_in
from ...core.statement import Statement
from ...core.terms import ZERO, Item, Name, Number, Over, Term
from ...core.traverse import conjuncts, rewrite, substitute, subterms, untyped
from ...core.types import Type
from .centring import centred
from .concrete import Concrete
from .designs import Design, Unfit, is_long
from .facts import facts_in
from .lifting import Exact, Lifting
from .outcome_axis import OutcomeAxis
from .outcome_tree import OutcomeTree, Toss
from .tidying import merged

_SPARE_ROUNDS = 4
_NOT_FOR_KERNELS = (Form.FUNCTIONAL, Form.QUANTIFIED, Form.FIELD, Form.LAW)


class Model:
    """In `statement`, only drawn names are still random, and only their expectations remain.

    Unless it `is_exact`, its counterexamples are often none of the original.
    """

    statement: Statement
    is_exact: bool
    has_draws = False  # which it does not list

    def __init__(self, original: Statement, design: Design) -> None:
        self._original, self._concrete = original, Concrete(original, design)

    def _assemble(
        self,
        variables: Mapping[str, Variable],
        definitions: Mapping[str, Definition],
        hypotheses: Iterable[Term],
        goal: Term,
    ) -> None:
        """It keeps the definitions that the terms need, and those that stand for the original's variables."""
        kept = tuple(each for each in dict.fromkeys(map(untyped, hypotheses)) if each != ALWAYS)
        terms = (goal, *kept, *(limit for each in variables.values() for limit in each.limits))
        used = reachable([*self._original.variables, *(name for each in terms for name in each.free)], definitions)
        needed = {name: each.rewritten(untyped) for name, each in definitions.items() if name in used}
        self.statement = _without_idle_means(Statement(variables, needed, kept, untyped(goal)))
        if any(form_of(e) in _NOT_FOR_KERNELS or is_conditional_mean(e) for e in subterms(*self.statement.terms)):
            raise Unfit

    @cached_property
    def _lifting(self) -> Lifting:
        return Lifting(self.statement)

    def lifted(self, point: Point, dimension: int = 1) -> Point:
        """The point of the original statement. `dimension` counts only if the point has no vector."""
        original = self._original
        with ctx.workprec(256):
            exact = Exact(self._lifting, point, dimension)
            lifted = {**point, **exact.members(self._concrete.members, original), **self._random(exact)}
            for name, variable in original.variables.items():
                if name not in lifted:  # it was defined so as to meet a hypothesis
                    lifted[name] = exact.whole(variable, partial(term_named, name))
        return {name: lifted[name] for name in original.variables}

    def _random(self, exact: Exact) -> dict[str, Value]:
        raise NotImplementedError


def term_named(name: str, indices: list[Term]) -> Term:
    return Item(Name(name), *indices) if indices else Name(name)


class FiniteModel(Model):
    """Its law is a tree of coins."""

    def __init__(self, original: Statement, design: Design) -> None:
        super().__init__(original, design)
        self._source = source = centred(self._concrete.statement)
        self._tree = tree = OutcomeTree(source, design)
        self.has_draws = bool(tree.simulated)
        self._axis = axis = OutcomeAxis(source, tree)
        self._without_definitions = Inliner(source, recurrences_in(source.definitions))
        law_terms = [each for each in subterms(*source.terms) if depends_on_law(each) and not is_expectation(each)]
        self.is_exact = self._concrete.is_exact and not law_terms
        # No kernel simulates a conditional mean of draws. Such a model only finds points at which to ask the certifier.
        is_blind = any(is_conditional_mean(each) and each.free & axis.drawn for each in law_terms) or any(
            each.op == "generated" and each.free & axis.drawn for each in subterms(*source.terms)
        )
        self._unseen = (
            axis.drawn | {n for n in source.definitions if reachable([n], source.definitions) & axis.drawn}
            if is_blind
            else frozenset()
        )
        goal = ALWAYS if source.goal.free & self._unseen else source.goal
        # Any outcome could be the first. To break a `!=` is to solve for a variable.
        goal = axis.listed(goal, is_everywhere=False)[0] if goal.op == "!=" else axis.at(goal, ZERO)
        if law_terms and source.randomness.is_random(source.goal) and source.relation is None:
            goal = axis.everywhere(source.goal) if goal != ALWAYS else goal
        definitions = axis.definitions(each for each in source.definitions.values() if each.name not in self._unseen)
        gone = {*tree.names, *tree.disclosure.filtrations, *self._unseen}
        draws = [each for each in source.randomness.structures if each.op == "drawn" and names_in(each)[0] not in gone]
        conditions = list(self._conditions())
        # Each round costs a pass over all pairs of outcomes, and those past the last coin bring no news.
        if law_terms and tree.count > 2 and not is_long(source):
            lengths = (source.variables[name].length for name in tree.names)
            conditions += [each <= design.rounds + _SPARE_ROUNDS for each in lengths if each is not None and each.free]
        kept = {name: each for name, each in source.variables.items() if name not in gone}
        self._assemble(tree.variables | kept, definitions, [*tree.hypotheses, *conditions, *draws], goal)

    def _conditions(self) -> Iterator[Term]:
        axis, randomness, tree = self._axis, self._source.randomness, self._tree
        for fact in facts_in(randomness.conditions):
            if fact in tree.disclosure.built or fact.term.free & self._unseen:
                continue
            plain = self._without_definitions(fact.term)
            names, means = plain.free & axis.varying, [each for each in subterms(plain) if depends_on_law(each)]
            # A bound on one name is also put on each of its variables, where the sampler can see it.
            if len(names) == 1 and names <= set(tree.names) and not means:
                (name,) = names
                yield from (axis.at(substitute(plain, {name: each}), ZERO) for each in tree.versions(name))
            # The sampler and the repair of equalities can solve for a variable only where no recurrence hides it.
            is_listed = names <= set(tree.names) and all(map(is_expectation, means))
            at_outcomes = axis.listed(plain, is_everywhere=True) if is_listed else [axis.everywhere(fact.term)]
            at_outcomes = [_as_one_bound(each) for each in at_outcomes] if means and not self.is_exact else at_outcomes
            yield from (part for each in at_outcomes for part in conjuncts(each))
        yield from (axis.at(law_domain(law, strict=True), ZERO) for law in randomness.laws.values())

    def _random(self, exact: Exact) -> dict[str, Value]:
        original, tree, axis = self._original, self._tree, self._axis
        random = {name: each for name, each in original.variables.items() if each.is_random}
        listed = {name: each for name, each in random.items() if name not in tree.simulated}

        def value(variable: Variable, row: int, toss: Toss) -> Value:
            if variable.type is Type.FILTRATION:
                return self._branch(exact, variable.name, toss)
            return exact.whole(variable, lambda indices: axis.at(term_named(variable.name, indices), Number(row)))

        chances = [exact.of(each, Type.REAL) for each in axis.weights]
        rows = [(row, toss) for row, toss in enumerate(tree.tosses()) if chances[row] != Fraction(0)]
        probabilities = tuple(chances[row] for row, _ in rows)
        tables = {name: Table(probabilities, tuple(value(each, *row) for row in rows)) for name, each in listed.items()}
        drawn = {name: Drawn(original.randomness.laws[name], exact.dimension) for name in tree.simulated}
        return {**merged(tables), **drawn}

    def _branch(self, exact: Exact, filtration: str, toss: Toss) -> Branch:
        tree, disclosure = self._tree, self._tree.disclosure
        lag, times = disclosure.lag(filtration), ((tree.time_of(coin), face) for coin, face in toss.items())
        news = [(exact.index(time) + lag, face) for time, face in times if time is not None]
        firsts = ((name, ZERO if self._source.variables[name].spans else None) for name in sorted(tree.simulated))
        sees = (
            (name, exact.index(disclosure.time_of(name, at)) + lag) for name, at in firsts if name in disclosure.rules
        )
        return Branch(tuple(sorted(news, key=lambda each: each[0])), tuple(sees))


def _as_one_bound(condition: Term) -> Term:
    """A bound under ForAlls as one on a maximum, since the sampler can solve only such a one for the other side."""
    if not isinstance(condition, Over) or condition.op != "ForAll":
        return condition
    inner = _as_one_bound(condition.body)
    if inner.op != "<=" or condition.index in inner.parts[1].free or inner.parts[0].type.is_array:
        return condition
    largest = Over("MaxOver", condition.index, inner.parts[0], condition.low, condition.high)
    return If(condition.low <= condition.high, largest, ZERO) <= inner.parts[1]


def _without_idle_means(statement: Statement) -> Statement:
    """A design may leave no draw inside a mean, as in the gradient of a linear function."""

    def plain(term: Term) -> Term | None:
        is_idle = is_expectation(term) and not statement.randomness.is_random(term.parts[0])
        return rewrite(term.parts[0], plain) if is_idle else None

    return statement.rewritten(lambda term: rewrite(term, plain)) if statement.randomness.laws else statement
