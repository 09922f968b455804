"""A model in which one coin is tossed anew in each round, so that many rounds need few numbers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...certify.numbers import Undecided
from ...core.definitions import Definition, Variable
from ...core.inlining import STEP, Inliner, recurrences_in
from ...core.linear import constant
from ...core.operations import Form, form_of, unfold
from ...core.ops.binders import binomial
from ...core.ops.distributions import DISTRIBUTIONS, TwoPoint, law_domain
from ...core.ops.logic import If
from ...core.ops.piecewise import floor
from ...core.points import Rounds, Value
from ...core.randomness import depends_on_law, exposed, names_in
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Item, Name, Number, Over, Term
from ...core.traverse import rewrite, subterms
from ...core.types import Type
from ...kernels.prepare.flat import UNDEFINED
from .designs import Design, Unfit
from .facts import Fact, facts_in
from .finite_model import Model
from .lifting import Exact
from .outcome_axis import OUTCOME, WEIGHT, Outcomes
from .probes import chosen
from .proxies import two_point_proxy

MOST_ROUNDS = 12
_MOST_UNLIKE_ROUNDS = 8  # where each path must be followed, and the chance of heads is searched for too

_CHANCE = Variable("@chance", Type.REAL)


class RepeatedModel(Model):
    """Each random name must be a sequence over the same rounds, and a hypothesis that conditions must be about one.

    If the statement treats all rounds alike, an outcome is only the number of heads.
    """

    def __init__(self, original: Statement, design: Design) -> None:
        super().__init__(original, design)
        self._source = source = self._concrete.statement
        self.is_exact, self.is_fair = self._concrete.is_exact, design.is_fair
        self._names = [n for n, each in source.variables.items() if each.is_random and each.type is not Type.FILTRATION]
        self._length = self._common_length()
        inline = Inliner(source, recurrences_in(source.definitions))
        facts = list(facts_in(map(inline, source.randomness.conditions)))
        self._variables = {name: each for name, each in source.variables.items() if not each.is_random}
        self._needs: list[Term] = []
        self._chance = self._chance_of_heads(design.is_fair)
        self._cases = {name: self._cases_of(name, facts) for name in self._names}
        conditions = [each for fact in facts for each in self._condition(fact)]
        goal = self._by_rounds(inline(source.goal))
        recurrences = [inline.recurrence(source.definitions[name]) for name in recurrences_in(source.definitions)]
        varying = source.randomness.carrying(set(self._names))
        is_symmetric = all(self._is_symmetric(each, varying) for each in (goal, *conditions))
        self._needs.append(self._length <= (MOST_ROUNDS if is_symmetric or design.is_fair else _MOST_UNLIKE_ROUNDS))
        outcomes = Outcomes(varying, self._length if is_symmetric else _power_of_two(self._length) - 1)
        written = [*self._tables(outcomes, is_symmetric), *map(outcomes.definition, recurrences)]
        hypotheses = [*self._needs, *map(outcomes.everywhere, conditions)]
        self._assemble(self._variables, {each.name: each for each in written}, hypotheses, outcomes.everywhere(goal))

    def _common_length(self) -> Term:
        source, structures = self._source, self._source.randomness.structures
        variables = [source.variables[name] for name in self._names]
        lengths = {
            each.length if each.is_plain_sequence and each.name in self._original.variables else None
            for each in variables
        }
        are_apart = any(each.op in ("independent", "iid") and len(each.parts) > 1 for each in structures)
        if len(lengths) != 1 or (length := lengths.pop()) is None or are_apart or len(source.randomness.laws) > 1:
            raise Unfit
        return length

    def _chance_of_heads(self, is_fair: bool) -> Term:
        for name, law in self._source.randomness.laws.items():
            if (
                not isinstance(distribution := DISTRIBUTIONS[law.op], TwoPoint)
                or self._source.variables[name].type.is_array
            ):
                raise Unfit
            self._needs += [law_domain(law, strict=True), *_is_proper(distribution.chance(*law.parts))]
            return distribution.chance(*law.parts)
        if is_fair:
            return ONE / 2
        self._variables[_CHANCE.name] = _CHANCE
        self._needs += _is_proper(_CHANCE.term)
        return _CHANCE.term

    def _cases_of(self, name: str, facts: list[Fact]) -> tuple[Term, Term]:
        """Its value at heads and at tails."""
        randomness = self._source.randomness
        if name in randomness.laws:
            return ONE, Number(DISTRIBUTIONS[randomness.laws[name].op].other)  # type: ignore[union-attr]

        def new(face: str) -> Term:
            variable = replace(self._source.variables[name], name=f"{name}@{face}", spans=(), is_random=False)
            return self._variables.setdefault(variable.name, variable).term

        structures = {each.op for each in randomness.structures if names_in(each)[0] == name}
        heads = new("heads")
        if randomness.laws or "predictable" in structures or any(_is_foreseen(each.condition, name) for each in facts):
            return heads, heads
        is_fair = "martingale_difference" in structures or any(_centres(each.condition) == name for each in facts)
        return heads, -self._chance / (1 - self._chance) * heads if is_fair else new("tails")

    def _round_of(self, term: Term) -> bool:
        """Whether all that is random in it belongs to one round."""
        random = self._source.randomness.random
        items = [each for each in subterms(term) if isinstance(each, Item) and each.name in random]
        indices = {each.index for each in items}
        is_bound = any(isinstance(e, Over) and any(e.index in index.free for index in indices) for e in subterms(term))
        return len(indices) <= 1 and not is_bound and all(each.name in self._names for each in items)

    def _in_case(self, term: Term, case: int) -> Term:
        def rule(part: Term) -> Term | None:
            if depends_on_law(part):
                return self._by_rounds(part)
            return self._cases[part.name][case] if isinstance(part, Item) and part.name in self._cases else None

        return rewrite(term, rule)

    def _mean(self, term: Term) -> Term:
        return self._chance * self._in_case(term, 0) + (1 - self._chance) * self._in_case(term, 1)

    def _by_rounds(self, term: Term) -> Term:
        """With each mean that is about one round written out. What is given is taken to be the past."""

        def rule(part: Term) -> Term | None:
            if not depends_on_law(part) or not self._round_of(part.parts[0]):
                return None
            if form_of(part) == Form.MACRO:
                return self._by_rounds(unfold(part))
            if form_of(part) == Form.MEAN:
                return self._mean(part.parts[0])
            if not part.op.startswith("subgaussian"):
                raise Unfit
            cases = [self._in_case(part.parts[0], case) for case in (0, 1)]
            return two_point_proxy(self._chance, *cases) <= abs(part.parts[1])

        return rewrite(term, rule)

    def _condition(self, fact: Fact) -> Iterator[Term]:
        condition = fact.condition
        if condition.op in ("known", "independent_of") or (condition.op == "==" and _centres(condition)):
            return
        is_local = self._round_of(condition) and not exposed(condition).isdisjoint(self._names)
        for each in [self._in_case(condition, case) for case in (0, 1)] if is_local else [self._by_rounds(condition)]:
            # The sampler can solve for a number only outside a ForAll.
            yield Fact(each, tuple(span for span in fact.spans if len(fact.spans) > 1 or span[0] in each.free)).term

    def _is_symmetric(self, term: Term, varying: frozenset[str]) -> bool:
        if term.free.isdisjoint(varying):
            return True
        if isinstance(term, Over) and term.low == ONE and constant(term.high - self._length) == 0:
            items = {each for each in subterms(term.body) if isinstance(each, Item) and each.name in self._names}
            own = {each for each in items if each.index == term.variable}
            rest = rewrite(term.body, lambda each: self._cases[each.name][0] if each in own else None)
            return term.index not in rest.free and self._is_symmetric(rest, varying)
        return not isinstance(term, Name) and all(self._is_symmetric(each, varying) for each in term.parts)

    def _tables(self, outcomes: Outcomes, is_symmetric: bool) -> Iterator[Definition]:
        p, length = self._chance, self._length

        def is_heads(t: Term) -> Term:
            halves = OUTCOME / _power_of_two(t)
            return t <= OUTCOME if is_symmetric else halves - floor(halves) >= ONE / 2

        t = Name("@round", Type.INT)
        weight = Over("Product", t.name, If(is_heads(t), p, 1 - p), ONE, length)
        along = partial(Definition, parameters=(STEP.name,), is_sequence=True, axes=(outcomes.axis,))
        yield along(WEIGHT, rule=binomial(length, OUTCOME) * weight if is_symmetric else weight)
        for name, cases in self._cases.items():
            yield along(name, rule=If((STEP >= 1) & (length >= STEP), If(is_heads(STEP), *cases), UNDEFINED))

    def _random(self, exact: Exact) -> dict[str, Value]:
        if not isinstance(chance := exact.of(self._chance, Type.REAL), Fraction):
            raise Undecided

        def cases(variable: Variable) -> tuple[Value, ...]:
            if variable.type is Type.FILTRATION:
                return ()
            return tuple(exact.of(each, variable.type, variable.shape) for each in self._cases[variable.name])

        random, rounds = (
            (each for each in self._original.variables.values() if each.is_random),
            exact.index(self._length),
        )
        return {each.name: Rounds((chance, 1 - chance), cases(each), max(0, rounds)) for each in random}


def _power_of_two(exponent: Term) -> Term:
    """By cases, which is exact in floats, and which a kernel knows to be the same in all its lanes."""
    return chosen([Number(2**k) for k in range(MOST_ROUNDS + 1)], exponent)


def _is_proper(chance: Term) -> list[Term]:
    return [chance > ZERO, chance < ONE]


def _centres(condition: Term) -> str | None:
    """The sequence of whose terms it says that they have mean zero."""
    is_zero = condition.op == "==" and condition.parts[1] == ZERO and condition.parts[0].op in ("E", "E_given")
    about = condition.parts[0] if is_zero else condition if condition.op.startswith("subgaussian") else None
    return about.parts[0].name if about is not None and isinstance(about.parts[0], Item) else None


def _is_foreseen(condition: Term, name: str) -> bool:
    """Whether it says that a term is known before its round."""
    if (
        condition.op != "known"
        or condition.parts[1].op != "at_time"
        or not isinstance(item := condition.parts[0], Item)
    ):
        return False
    return item.name == name and (constant(condition.parts[1].parts[1] - item.index) or 0) < 0
