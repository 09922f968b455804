"""A statement made ready for kernels, in every dimension."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from ...core.definitions import Definition
from ...core.linear import constant, linear_form
from ...core.ops.internal import scaled
from ...core.ops.logic import RELATIONS
from ...core.ops.norms import size
from ...core.ops.piecewise import Max
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Item, Name, Over, Term
from ...core.traverse import conjuncts, subterms
from ...core.types import Integers, Type
from .adjustments import Adjustment
from .approximations import approximated
from .bounds import Bound
from .flat import Flattener
from .inline import Inlined
from .placement import Placement, plan
from .places import with_spans
from .running import RunningSums
from .schedule import schedule

Move = TypeVar("Move", Bound, Adjustment)


class Prepared:
    """`sizes` are the names that shape loops and sequences. A batch shares them; the rest vary from point to point."""

    def __init__(self, statement: Statement, held: Iterable[str] = ()) -> None:
        """The numbers that are `held` count as sizes too."""
        self.statement, statement = statement, approximated(statement)
        self.inlined = inlined = Inlined(statement)
        self._running = running = RunningSums(inlined)
        conditions = [part for each in inlined.hypotheses for part in conjuncts(each)]
        self.equalities = [running.rewrite(_with_scales(each)) for each in conditions if _is_equality(each)]
        self.conditions = [running.rewrite(_with_scales(e, only_signs=True)) for e in conditions if not _is_equality(e)]
        self.goal = running.rewrite(_with_scales(inlined.goal))
        flat = Flattener(statement, running.tables) if statement.has_sizes else None
        if flat:
            inlined.flatten(flat)
            self.conditions, self.equalities = (
                [*map(flat, self.conditions), *flat.hypotheses],
                [*map(flat, self.equalities)],
            )
            self.goal = flat(self.goal)
        self.variables = inlined.variables
        terms = [self.goal, *self.conditions, *self.equalities] if flat else [inlined.goal, *inlined.hypotheses]
        self.sizes, self.whole_sizes = _sizes(inlined, terms)
        self.sizes = [*(name for name in held if name not in self.sizes), *self.sizes]
        varying = [name for name in self.variables if name not in self.sizes]
        self.sequences = [name for name in varying if name in inlined.lengths]
        self.singles = [name for name in varying if name not in inlined.lengths]
        self.scalars = [name for name in self.singles if not inlined.is_vector(name)]
        self.sides = () if statement.relation is None else self.goal.parts[0].parts
        placements = plan(inlined, frozenset(self.sizes), flat)
        self.placements = placements if flat else list(map(self._rewritten, placements))
        self.tables = self._with_spans(flat.tables, terms) if flat else running.tables
        self.groups = schedule(self.tables)
        moves = [term for each in placements for move in each.bounds for term in _terms_of(move).values()]
        moves += [term for each in placements for move in each.adjustments for term in _terms_of(move).values()]
        bodies = [body for each in self.tables.values() for body in each.bodies]
        self.stored = (
            [each for each in subterms(*terms, *moves, *bodies) if each.op in ("Vector", "Matrix")] if flat else []
        )

    @property
    def matrix_sizes(self) -> frozenset[str]:
        """Those with which the work grows as a cube."""
        limits = (
            each.parts[-1] for matrix in self.stored if matrix.op == "Matrix" for each in (matrix, matrix.parts[0])
        )
        return frozenset(name for each in limits for name in each.free)

    def is_integer(self, name: str) -> bool:
        return self.variables[name].type == Type.INT

    def _rewritten(self, placement: Placement) -> Placement:
        def rewritten(move: Move) -> Move:
            return replace(move, **{key: self._running.rewrite(term) for key, term in _terms_of(move).items()})

        return Placement(placement.name, [*map(rewritten, placement.bounds)], [*map(rewritten, placement.adjustments)])

    def _with_spans(self, tables: Mapping[str, Definition], terms: list[Term]) -> dict[str, Definition]:
        highs = [span.high for each in self.variables.values() for span in each.spans]
        widest = Integers(ZERO, Max(ONE, *highs, *(self.variables[name].term for name in sorted(self.whole_sizes))) + 1)
        return with_spans(tables, terms, frozenset(self.sizes), widest)


def _terms_of(move: Bound | Adjustment) -> dict[str, Term]:
    return {key: part for key, part in vars(move).items() if isinstance(part, Term)}


def _sizes(inlined: Inlined, terms: list[Term]) -> tuple[list[str], set[str]]:
    """All sizes, and those that only make sense as integers."""
    bodies = [body for table in inlined.tables.values() for body in table.bodies]
    limits = [limit for each in inlined.variables.values() for limit in map(inlined, each.limits)]
    limits += [end for table in inlined.tables.values() for each in table.axes for end in each.span or ()]
    counts = list(limits)
    for term in subterms(*terms, *bodies):
        counts += term.parts[1:] if isinstance(term, Item | Over) or term.op == "at" else []
        limits += term.parts[1:] if term.op in ("Vector", "Matrix") else []
    scalars = [name for name in inlined.variables if name not in inlined.lengths and not inlined.is_vector(name)]
    whole = {name for count in counts for name in inlined.inputs(count) if inlined.variables[name].type == Type.INT}
    whole |= {atom.name for count in counts for atom in linear_form(count) if isinstance(atom, Name)}
    in_lengths = {name for limit in limits for name in inlined.inputs(limit)}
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
        case Apply("neg" | "eig_min" | "eig_max", (operand,)):
            return _magnitude(operand)
        case Apply("/", (left, right)):
            return _magnitude(left) / size(right)
        case Apply("trace", (operand,)):
            return _magnitude(operand)
        case Apply("inner" | "@", (left, right)):
            return _magnitude(left) * _magnitude(right)
        case Over("Sum", body, _, low, high):
            return term.with_parts(_magnitude(body), low, high)
    return size(term)
