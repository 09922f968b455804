"""A statement made ready for kernels, in every dimension."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ...core.linear import constant, linear_form
from ...core.ops.internal import scaled
from ...core.ops.logic import RELATIONS
from ...core.ops.norms import size
from ...core.statement import Statement
from ...core.terms import Apply, Item, Name, Over, Term
from ...core.traverse import conjuncts, subterms
from ...core.types import Type
from .bounds import Bound
from .inline import Inlined
from .placement import Adjustment, Placement, plan
from .running import RunningSums
from .schedule import schedule


class Prepared:
    """`sizes` are the names that shape loops and sequences. A batch shares them; the rest vary from point to point."""

    def __init__(self, statement: Statement, held: Iterable[str] = ()) -> None:
        """The numbers that are `held` count as sizes too."""
        self.statement = statement
        self.inlined = inlined = Inlined(statement)
        self.sizes, self.whole_sizes = _sizes(inlined)
        self.sizes = [*(name for name in held if name not in self.sizes), *self.sizes]
        varying = [name for name in statement.variables if name not in self.sizes]
        self.sequences = [name for name in varying if name in inlined.lengths]
        self.singles = [name for name in varying if name not in inlined.lengths]
        self.scalars = [name for name in self.singles if not inlined.is_vector(name)]

        self._running = running = RunningSums(inlined)
        self.conditions: list[Term] = []
        self.equalities: list[Term] = []
        for condition in (part for each in inlined.hypotheses for part in conjuncts(each)):
            if _is_equality(condition):
                self.equalities.append(running.rewrite(_with_scales(condition)))
            else:
                self.conditions.append(running.rewrite(_with_scales(condition, only_signs=True)))
        self.goal = running.rewrite(_with_scales(inlined.goal))
        self.sides = () if statement.relation is None else self.goal.parts[0].parts
        self.placements = [self._rewritten(each) for each in plan(inlined, frozenset(self.sizes))]
        self.tables = running.tables
        self.groups = schedule(self.tables)

    def is_integer(self, name: str) -> bool:
        return self.statement.variables[name].type == Type.INT

    def _rewritten(self, placement: Placement) -> Placement:
        def terms_of(item: Bound | Adjustment) -> dict[str, Term]:
            return {key: self._running.rewrite(part) for key, part in vars(item).items() if isinstance(part, Term)}

        return Placement(
            placement.name,
            [replace(each, **terms_of(each)) for each in placement.bounds],
            [replace(each, **terms_of(each)) for each in placement.adjustments],
        )


def _sizes(inlined: Inlined) -> tuple[list[str], set[str]]:
    """All sizes, and those that only make sense as integers."""
    bodies = [body for table in inlined.tables.values() for body in table.bodies]
    counts = list(inlined.lengths.values())
    for term in subterms(inlined.goal, *inlined.hypotheses, *bodies):
        counts += [term.index] if isinstance(term, Item) else [term.low, term.high] if isinstance(term, Over) else []
    scalars = [name for name in inlined.variables if name not in inlined.lengths and not inlined.is_vector(name)]
    whole = {name for count in counts for name in inlined.inputs(count) if inlined.variables[name].type == Type.INT}
    whole |= {atom.name for count in counts for atom in linear_form(count) if isinstance(atom, Name)}
    in_lengths = {name for length in inlined.lengths.values() for name in inlined.inputs(length)}
    return [name for name in scalars if name in whole | in_lengths], whole.intersection(scalars)


def _is_equality(condition: Term) -> bool:
    if isinstance(condition, Over) and condition.op == "ForAll":
        return _is_equality(condition.body)
    return condition.op == "=="


def _with_scales(condition: Term, only_signs: bool = False) -> Term:
    """`only_signs` is for hypotheses such as inner(u, v) < 0, whose failure a search could lessen by shrinking u."""
    match condition:
        case Apply(op, (left, right)) if op in RELATIONS:
            # Against zero, a side's own size would give the same relative gap everywhere.
            measure = _magnitude if 0 in (constant(left), constant(right)) else size
            if only_signs and (measure is size or all(measure(each) == size(each) for each in (left, right))):
                return condition
            return scaled(condition, measure(left) + measure(right))
        case Apply("and" | "or" | "not"):
            return condition.with_parts(*(_with_scales(part, only_signs) for part in condition.parts))
        case Over(_, body, _, low, high):
            return condition.with_parts(_with_scales(body, only_signs), low, high)
    return condition


def _magnitude(term: Term) -> Term:
    """The size that the term would have if nothing in it cancelled."""
    match term:
        case Apply("+" | "*" as op, parts):
            return Apply(op, *map(_magnitude, parts))
        case Apply("neg", (operand,)):
            return _magnitude(operand)
        case Apply("/", (left, right)):
            return _magnitude(left) / size(right)
        case Apply("inner", (left, right)):
            return _magnitude(left) * _magnitude(right)
        case Over("Sum", body, _, low, high):
            return term.with_parts(_magnitude(body), low, high)
    return size(term)
