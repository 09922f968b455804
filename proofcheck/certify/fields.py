"""σ-fields on a table of outcomes, with the means that are taken given them and the conditions that they meet.

Draws that are not listed are independent of each other and of the table. So knowing some of them tells nothing of the
table, or of the rest. A field that holds any other function of them is known only in part.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from flint import fmpq

from ..core.arithmetic import each_of, paired
from ..core.operations import Form, form_of
from ..core.ops.distributions import DISTRIBUTIONS, Normal, law_mean
from ..core.statement import Statement
from ..core.terms import Item, Name, Number, Term
from ..core.types import Type
from .columns import Columns, first_rows
from .evaluate import Evaluator, Result, Scope
from .numbers import ZERO, Maybe, Real, Undecided, is_uncertain
from .subgaussian import is_subgaussian
from .symbolic import has_symbols
from .tail_bounds import UNBOUNDED, TailBound, Tails, hull, tail_bound

Draw = tuple[Hashable, ...]  # a drawn name, and its indices


class Field(NamedTuple):
    cells: list[int]  # for each outcome, the first that the table's part of the field does not tell from it
    draws: frozenset[Draw] = frozenset()
    is_whole: bool = True  # otherwise the field holds more than these


class Fields:
    def __init__(
        self, statement: Statement, laws: dict[str, Term], rows: Sequence[tuple[Real, Evaluator]], tails: Tails
    ) -> None:
        self._statement, self._laws, self._tails = statement, laws, tails
        self._weights, self._outcomes = [weight for weight, _ in rows], [outcome for _, outcome in rows]
        self._any, self._reals = rows[0][1], rows[0][1].reals
        self.columns = Columns(self._reals, self._weights)
        self._kept: dict[Hashable, Any] = {}

    def _once(self, term: Term, scope: Scope, compute: Callable[[Term, Scope], Any]) -> Any:
        bound = {name: scope[name] for name in sorted(term.free & scope.keys())}
        if not all(isinstance(each, fmpq) for each in bound.values()):
            if any(is_uncertain(each) and not has_symbols(each) for each in bound.values()):
                raise Undecided
            return compute(term, bound)
        if (key := (term, *((name, str(each)) for name, each in bound.items()))) not in self._kept:
            self._kept[key] = compute(term, bound)
        return self._kept[key]

    def _column(self, term: Term, scope: Scope) -> list[Result]:
        return [outcome.value(term, scope) for outcome in self._outcomes]

    def _index(self, term: Term, scope: Scope) -> int:
        """One that is the same at all outcomes."""
        first, *others = (each.index(term, scope) for each in self._outcomes)
        if any(each != first for each in others):
            raise Undecided
        return first

    def _draw(self, term: Term, scope: Scope) -> Draw | None:
        if not isinstance(term, Name | Item) or term.name not in self._laws or term.name in scope:
            return None
        return (term.name, *(self._index(each, scope) for each in term.parts[1:]))

    def _field(self, term: Term, scope: Scope) -> Field:
        """Any term but a field stands for the one that it generates."""
        found: Field = self._once(term, scope, self._made) if form_of(term) == Form.FIELD else self._made(term, scope)
        return found

    def _made(self, term: Term, scope: Scope) -> Field:
        trivial = Field([0] * len(self._outcomes))
        if term.op == "generated":
            return reduce(_joined, (self._field(each, scope) for each in term.parts))
        if term.op == "history":
            terms = self._history(term.parts[0], self._index(term.parts[1], scope))
            return reduce(_joined, (self._once(each, {}, self._made) for each in terms), trivial)
        if term.op == "at_time":
            time, branches = self._index(term.parts[1], scope), self._column(term.parts[0], {})
            news = Field(first_rows([tuple(e for e in branch.news if e[0] <= time) for branch in branches]))
            seen = (each for name, start in branches[0].sees for each in self._seen(name, time - start))
            return reduce(_joined, (self._made(each, {}) for each in seen), news)
        if not is_uncertain(*(column := self._column(term, scope))):
            return Field(self.columns.labels(column))
        draw = self._draw(term, scope)
        return trivial._replace(is_whole=False) if draw is None else trivial._replace(draws=frozenset([draw]))

    def _history(self, sequence: Term, last: int) -> Iterator[Term]:
        """From its lowest base case on, or from 1."""
        if definition := self._statement.definitions.get(sequence.name):
            first = min(definition.bases, default=1)
        else:
            first, last = 1, min(last, len(self._any.given[sequence.name]))
        return (Item(sequence, Number(k)) for k in range(first, last + 1))

    def _seen(self, name: str, last: int) -> Iterable[Term]:
        """The terms of a drawn name up to this index. One with no index counts as having 0."""
        variable = self._statement.variables[name]
        return self._history(variable.term, last) if variable.spans else [variable.term] if last >= 0 else []

    def _is_determined(self, column: list[Result], field: Field) -> bool:
        return all(
            row == first or self.columns.are_equal(column[first], column[row]) for row, first in enumerate(field.cells)
        )

    def mean(self, term: Term, scope: Scope) -> list[Result]:
        """A conditional mean at each outcome."""
        column: list[Result] = self._once(term, scope, self._mean)
        return column

    def _mean(self, term: Term, scope: Scope) -> list[Result]:
        body, reals = term.parts[0], self._reals
        column, field = self._column(body, scope), self._field(term.parts[1], scope)
        has_draws = any(is_uncertain(each) and not has_symbols(each) for each in column)
        if has_draws and (draw := self._draw(body, scope)):
            if draw in field.draws:
                return column
            if field.is_whole:
                mean = self._any.value(law_mean(self._laws[body.name]))
                return [each_of(lambda _: mean, each) for each in column]
        if field.is_whole and not (has_draws and field.draws):
            masses, sums = self.columns.masses(field.cells), self.columns.masses(field.cells, column)
            means = {cell: paired(reals.div, each_of(self._of_draws, sums[cell]), masses[cell]) for cell in masses}
            return [means[cell] for cell in field.cells]
        if has_symbols(*column):
            raise Undecided
        if not has_draws and self._is_determined(column, field):
            return column
        # It lies in the range of what is averaged, but how it grows with the draws is not known.
        whole = reduce(lambda x, y: paired(hull, x, y), column, column[0])
        each_of(self._of_draws, whole)
        return [each_of(lambda x: replace(x, growth=UNBOUNDED, nonzero=False), whole)] * len(column)

    def _of_draws(self, x: Result) -> Result:
        """Undecided if the mean may not exist."""
        return self._tails.mean(x) if isinstance(x, TailBound) else x

    def meets(self, condition: Term, scope: Scope) -> bool:
        """A condition on the law."""
        return bool(self._once(condition, scope, self._meets))

    def _meets(self, condition: Term, scope: Scope) -> bool:
        body, last = condition.parts[0], condition.parts[-1]
        column = self._column(body, scope)
        if any(isinstance(each, Maybe) for each in column):  # a condition on draws is not constant at an outcome
            raise Undecided
        field = self._field(last, scope) if last.type is Type.FIELD else Field([0] * len(column))
        if is_uncertain(*column):
            return self._draw_meets(condition, scope, field)
        if condition.op == "known" and self._is_determined(column, field):
            return True
        if not field.is_whole:
            raise Undecided
        if condition.op in ("known", "independent_of"):
            return condition.op != "known" and self.columns.are_independent([self.columns.labels(column), field.cells])
        return self._is_subgaussian(column, self._column(condition.parts[1], scope), field)

    def _is_subgaussian(self, column: list[Result], scales: list[Result], field: Field) -> bool:
        reals, labels, laws = self._reals, self.columns.labels(column), dict[int, dict[int, Real]]()
        cells = self.columns.masses(field.cells)
        pairs: dict[Any, Real] = self.columns.masses(list(zip(field.cells, labels, strict=True)))
        for (cell, label), mass in pairs.items():
            laws.setdefault(cell, {})[label] = reals.div(mass, cells[cell])
        done: set[Hashable] = set()
        for cell, scale in dict.fromkeys(zip(field.cells, self.columns.labels(scales), strict=True)):
            key = (scale, *((label, str(e) if isinstance(e, fmpq) else id(e)) for label, e in laws[cell].items()))
            law = [(mass, column[label]) for label, mass in laws[cell].items()]
            if key not in done and not is_subgaussian(reals, law, scales[scale], self._any.spend):
                return False
            done.add(key)
        return True

    def _draw_meets(self, condition: Term, scope: Scope, field: Field) -> bool:
        body, reals = condition.parts[0], self._reals
        draw = self._draw(body, scope)
        if condition.op == "known" and draw in field.draws:
            return True
        if condition.op == "known" or draw is None or draw in field.draws or not field.is_whole:
            raise Undecided
        if condition.op == "independent_of":
            return True
        law = self._laws[body.name]
        if not self.columns.are_equal(self._any.value(law_mean(law)), ZERO):
            return False
        if DISTRIBUTIONS[law.op] is Normal:
            spread = self._any.value(law.parts[1])
        else:  # by Hoeffding's lemma
            spread = reals.absolute(tail_bound(self._any.value(body, scope)))
        scales = self._column(condition.parts[1], scope)
        if is_uncertain(*scales) or not all(reals.related("<=", spread, reals.absolute(e)) is True for e in scales):
            raise Undecided
        return True


def _joined(one: Field, other: Field) -> Field:
    cells = first_rows(list(zip(one.cells, other.cells, strict=True)))
    return Field(cells, one.draws | other.draws, one.is_whole and other.is_whole)
