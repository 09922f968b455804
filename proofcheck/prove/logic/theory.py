"""A statement with its definitions written out, but for the recurrences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ...core.coordinates import explicit
from ...core.definitions import Definition, reachable
from ...core.functions import slope_of
from ...core.inlining import STEP, Inliner, recurrences_in
from ...core.linear import constant, offset
from ...core.operations import is_elementwise, unfold
from ...core.ops.internal import is_integer, pick
from ...core.ops.logic import If
from ...core.ops.orders import ORDERS
from ...core.ops.piecewise import floor
from ...core.orders import Order, orders_in
from ...core.randomness import depends_on_law, takes_a_mean
from ...core.shapes import Shape, names_sizes
from ...core.statement import Statement
from ...core.terms import ZERO, Bind, Call, Item, Name, Number, Over, Term, is_internal
from ...core.traverse import Scope, conjuncts, rewrite, substitute, subterms
from ...core.types import SequenceType, Type, expect
from ...errors import IllFormed
from .domain import Domain
from .fields import Fields, field_of, fields_in
from .integrable import evidence
from .recursion import well_founded
from .structures import Structures, without_structure

_SHORTHANDS = ("Var", "P", "Var_given", "P_given", "in_set", "bregman", "Inf", "given")


class Theory(Inliner):
    """Calling it writes a term out."""

    def __init__(self, statement: Statement, with_goal: bool = True, folded: frozenset[str] = frozenset()) -> None:
        if any(map(is_internal, statement.names)):
            raise IllFormed(statement.goal)
        if orders_in(statement.goal):
            order = Order(statement)
            statement = order.eventual() if with_goal else replace(statement, goal=order.explicit())
        self.statement, self.structures, self.is_random = (
            statement,
            Structures(statement),
            statement.randomness.is_random,
        )
        self.has_sizes = statement.has_sizes
        recurrences = recurrences_in(statement.definitions)
        self.folded = self._foldable(folded - recurrences)  # these stay as atoms, though their definitions are known
        super().__init__(statement, recurrences | self.folded)
        given, shown = self._write_out()
        # A real that must be an integer for the statement to be defined is taken as one.
        reals = {name for name, each in statement.variables.items() if each.term.type is Type.REAL}
        if integers := reals & _integers([*given, *shown] if with_goal else given):
            self.names |= {name: Name(name, Type.INT) for name in integers}
            self.forget()
            given, shown = self._write_out()
        # Where the hypotheses are defined and true, and where the goal is defined too.
        self.domain, self.goal_domain = ([*dict.fromkeys(filter(_is_usable, each))] for each in (given, shown))
        for name, each in self.recurrences.items():
            for body in each.bodies:
                expect(body, self.names[name].type.of_terms)
        self.unfoldable = well_founded(self.recurrences)
        # The terms of a sequence outside its range are arbitrary, so those of a symmetric one may be symmetric too.
        is_sure = statement.definitions.keys().isdisjoint(statement.symmetric & recurrences - self.unfoldable)
        self.symmetric = statement.symmetric if is_sure else statement.symmetric.intersection(statement.variables)
        self.sizes = list(
            dict.fromkeys(_positive((*self.hypotheses, *self.domain, *(self.goal_domain if with_goal else ()))))
        )
        axes = (each.rewritten(self).axes[bool(each.spans) :] for each in statement.variables.values())
        self.coordinate_ends = {span.high for each in axes for span in each}
        self._admitted: set[Term] = set()
        self.admit(self.goal if with_goal or not self.has_sizes else ZERO)
        self.moments = [each for hypothesis in self.hypotheses for each in evidence(hypothesis, True, self.is_random)]
        self.moments += evidence(self.goal, False, self.is_random) if with_goal else ()

    def _write_out(self) -> tuple[list[Term], list[Term]]:
        """Gives conditions that hold where the hypotheses are true, and those that hold where the goal is defined."""
        statement, definitions = self.statement, self.statement.definitions
        self.recurrences = {name: self.recurrence(each) for name, each in definitions.items() if name in self._kept}
        self.spans = {name: each.rewritten(self).spans for name, each in statement.variables.items() if each.spans}
        self.lengths = {
            name: spans[0].high for name, spans in self.spans.items() if statement.variables[name].is_plain_sequence
        }
        plain = (each for hypothesis in statement.hypotheses for each in without_structure(hypothesis, statement))
        hypotheses = [part for each in plain for part in conjuncts(_with_tails_unfolded(self(each)))]
        self.goal = self(statement.goal)
        needed = list(fields_in([self.goal, *(body for each in self.recurrences.values() for body in each.bodies)]))
        # A field costs a proof its independence, so one that only a hypothesis has is not worth that.
        has_structure = any(each.op != "drawn" for each in statement.randomness.structures)
        self.fields = Fields(needed, [] if has_structure and not needed else list(fields_in(hypotheses)))
        self.hypotheses = [each for each in hypotheses if all(field in self.fields for field in fields_in([each]))]
        firsts = {name: min(each.bases) for name, each in self.recurrences.items() if each.bases}
        self.domain_of = domain = Domain(self.spans, firsts, self.written_out, self.shape)
        # A name that only a hint or a step brings in must not narrow what is proved.
        used, given = statement.used, list[Term]()
        for name, variable in statement.variables.items():
            if name in used:
                given += [is_integer(self(limit)) for limit in variable.limits]
            sizes = (
                size for size in variable.shape if name in used or (isinstance(size, Name) and size.name not in used)
            )
            given += [self(size) >= int(variable.type is not Type.SUBSET) for size in sizes]
        given += [each for hypothesis in self.hypotheses for each in domain.of(hypothesis, is_true=True)]
        return given, list(domain.of(self.goal))

    def _foldable(self, wanted: frozenset[str]) -> frozenset[str]:
        """Not what has to do with the law or stands in an index, a limit or an exponent: the rules need its value."""
        statement = self.statement
        places = [each.length for each in statement.variables.values() if each.length is not None]
        for term in subterms(*statement.terms) if wanted else ():
            # A function's argument may end up in any of those places.
            places += term.parts if isinstance(term, Call) else ()
            places += term.parts[1:] if isinstance(term, Item | Over) or term.op in ("**", "at_time") else ()
            places += [term] if isinstance(term, Item) and not all(map(self.is_fixed, term.parts[1:])) else []
        needed = reachable(frozenset().union(*(each.free for each in places)), statement.definitions)
        sequences = (
            each
            for name, each in statement.definitions.items()
            if name in wanted - needed and each.is_sequence and not each.axes
        )
        return frozenset(each.name for each in sequences if self.is_fixed(each.term))

    def rewritten(self, term: Term, scope: Scope) -> Term:
        term = self._picked(super().rewritten(term, scope))
        if self.has_sizes and (written := explicit(term)) != term:
            return self.resolved(written)
        if term.op in ("dim", "columns"):
            return self.resolved(term)
        if term.op == "deriv" and isinstance(function := term.parts[0], Bind):
            test, slope, _ = self.substitute(slope_of(function), {function.bound: term.parts[1]}).parts
            return If(test, slope, term)
        return unfold(term) if term.op in _SHORTHANDS else term

    def _picked(self, term: Term) -> Term:
        if isinstance(term, Item) and not all(map(self.is_fixed, term.parts[1:])):
            return pick(*term.parts)
        return term

    def resolved(self, term: Term) -> Term:
        """With a size in place of each dim(v)."""

        def size(part: Term) -> Term | None:
            return self.shape(part.parts[0])[-(part.op == "columns")] if part.op in ("dim", "columns") else None

        return rewrite(term, size)

    def shape(self, array: Term) -> Shape:
        sizes = (self(self.statement.shapes.resolved(each)) for each in self.statement.shapes(array))
        return tuple(map(self.whole, sizes))

    def size(self, term: Term) -> Term:
        """One term for all sizes that are equal. Only a size that the assumptions make 1 or more has one."""
        if (value := constant(term)) is not None and value >= 1 and value.denominator == 1:
            return next((self.whole(e) for e in self.sizes if self.statement.shapes.are_equal(e, term)), Number(value))
        for each in self.sizes:
            if any(self.statement.shapes.are_equal(own, term) for own in (each, floor(each))):
                return self.whole(each)
        raise IllFormed(term)

    def expanded(self, definition: Definition, arguments: list[Term]) -> Term:
        if definition.is_sequence:
            has_mean = takes_a_mean(definition.term, self._definitions)
            arguments = list(map(self.whole if has_mean else rounded, arguments))
        return super().expanded(definition, arguments)

    def whole(self, index: Term) -> Term:
        """What a sequence's rule is taken at. A mean in the rule would capture an index that depends on the law."""
        if not self.is_fixed(index):
            raise IllFormed(index)
        return rounded(index)

    def written_out(self, item: Item) -> Term | None:
        """What a term of a folded sequence stands for."""
        return self.rule_at(item.name, self.whole(item.index)) if item.name in self.folded else None

    def rule_at(self, recurrence: str, index: Term, places: Sequence[Term] = ()) -> Term:
        rule = self.recurrences[recurrence].rule
        assert rule is not None
        return self.substitute(rule, {STEP.name: index, **self.placed(recurrence, places)})

    def placed(self, recurrence: str, places: Sequence[Term]) -> dict[str, Term]:
        """The values of its further indices."""
        return dict(zip(self.recurrences[recurrence].axis_names, map(self.whole, places), strict=True))

    def substitute(self, term: Term, values: Mapping[str, Term]) -> Term:
        """The rules' one substitution. A sum that would capture a value gets another index, and a mean refuses."""
        moving = [name for name, value in values.items() if name in term.free and not self.is_fixed(value)]
        if not under_means(term).isdisjoint(moving):
            raise IllFormed(term)
        return self._with_picks(substitute(term, values)) if moving else substitute(term, values)

    def _with_picks(self, term: Term) -> Term:
        return term if self.is_fixed(term) else self._picked(term.with_parts(*map(self._with_picks, term.parts)))

    def is_fixed(self, term: Term) -> bool:
        """Whether it has nothing to do with the law, not even through a mean."""
        random = self.statement.randomness.random
        return not random or random.isdisjoint(reachable(term.free, self.statement.definitions))

    def is_sequence(self, name: str) -> bool:
        return isinstance(self.names[name].type, SequenceType)

    def term_of(self, name: str, *indices: Term) -> Term:
        """It takes as many of the indices as it has. What is not a sequence is the same at all."""
        kind = self.names[name].type
        scope = {
            f"#{k}": each for k, each in enumerate(indices[: kind.indices if isinstance(kind, SequenceType) else 0])
        }
        return self(Item(Name(name), *map(Name, scope)) if scope else Name(name), scope)

    def admit(self, term: Term) -> Term:
        """The term, if each name has its one type, no index or limit depends on the law, and each field is ours."""
        if term not in self._admitted:
            indices = term.parts[1:] if isinstance(term, Item | Over) or term.op == "at_time" else ()
            name = term.variable if isinstance(term, Over | Bind) else term
            is_mistyped = term.type is Type.UNKNOWN or (
                isinstance(name, Name) and self.names.setdefault(name.name, name) != name
            )
            is_foreign = name is not term and not is_internal(name.name)
            # The finite law keeps only finitely many means.
            is_foreign |= term.op == "Lambda" and name.name in under_means(term.parts[0])
            is_foreign |= term.op in ORDERS
            is_foreign |= (field := field_of(term)) is not None and field not in self.fields
            if is_mistyped or is_foreign or not all(map(self.is_fixed, [term] if term.op == "ArgMax" else indices)):
                raise IllFormed(term)
            for part in term.parts:
                self.admit(part)
            self._admit_sizes(term)
            self._admitted.add(term)
        return term

    def require_space(self, *vectors: Term) -> None:
        """A bound vector has one size, and only such a vector can stand for it."""
        shapes = self.statement.shapes
        for shape in (shapes.of(each) for each in vectors if self.has_sizes and each.type.rank):
            if shape and not (len(shape) == 1 and shapes.are_equal(shape[0], shapes.space)):
                raise IllFormed(shape[0])

    def _admit_sizes(self, term: Term) -> None:
        """Its sizes must match, and be 1 or more. What is done to each coordinate must be written out."""
        if not self.has_sizes:
            if names_sizes(term):
                raise IllFormed(term)
        elif is_elementwise(term) or term.op == "among":
            raise IllFormed(term)
        elif (shape := self.statement.shapes.of(term)) and term.type.is_array:
            for each in shape:
                self.size(each)


def _positive(conditions: Iterable[Term]) -> Iterator[Term]:
    """The terms that one of the conditions puts at 1 or more."""
    for each in conditions:
        if each.op in ("<", "<=", ">=", ">"):
            small, large = each.parts if "<" in each.op else each.parts[::-1]
            if (
                isinstance(small, Number)
                and large.free
                and (small.value >= 1 or (small == ZERO and "=" not in each.op and large.type.is_whole))
            ):
                yield large


def rounded(index: Term) -> Term:
    return index if index.type.is_whole else floor(index)


def _with_tails_unfolded(hypothesis: Term) -> Term:
    """Only where it is asserted: elsewhere, to hold at one outcome is not to hold almost surely."""
    if hypothesis.op in ("and", "ForAll", "Every"):
        return hypothesis.with_parts(*map(_with_tails_unfolded, hypothesis.parts))
    return unfold(hypothesis) if hypothesis.op in ("subgaussian", "subgaussian_given") else hypothesis


@lru_cache(maxsize=2**12)
def under_means(term: Term) -> frozenset[str]:
    """The free names that stand where every random name is bound."""
    if depends_on_law(term) or term.op == "surely":
        return term.free
    return term.free & frozenset().union(*map(under_means, term.parts))


def _is_usable(condition: Term) -> bool:
    return (bool(condition.free) or condition.op == "converges") and condition.op != "integer"


def _integers(needed: list[Term]) -> set[str]:
    indices = [each.parts[0] for each in needed if each.op == "integer"]
    return {name for index in indices for name in index.free if offset(index, name) is not None}
