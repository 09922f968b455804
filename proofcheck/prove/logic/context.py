"""Assumptions, and the theorems that hold under them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Protocol

from ...core.ops.calculus import RANGED
from ...core.symmetry import factors_of
from ...core.terms import ZERO, Apply, Call, Item, Name, Term
from ...core.traverse import conjuncts, rewrite, subterms
from ...core.types import Type, expect
from ...errors import IllFormed
from .algebra import Algebra, Atoms
from .dependence import Dependence
from .formulas import Translator
from .normal_forms import normalise
from .sealed import Sealed, make
from .theory import Theory


@dataclass(frozen=True, eq=False, init=False)
class Theorem(Sealed):
    """True wherever the context's assumptions are."""

    context: Context
    statement: Term
    rule: str
    premises: tuple[Theorem, ...]


def conclude(context: Context, statement: Term, rule: str = "", premises: Iterable[Theorem] = ()) -> Theorem:
    """For the rules alone."""
    statement = context.theory.admit(expect(statement, Type.BOOL))
    return make(Theorem, context=context, statement=statement, rule=rule, premises=tuple(premises))


class Helper(Protocol):
    """Untrusted. It proves the side conditions that normal forms ask for, and keeps count of the work."""

    def side_condition(self, context: Context, condition: Term) -> Theorem | None: ...

    def about_law(self, context: Context, term: Term) -> Iterable[Theorem]:
        """Equations for a conditional mean of which the term is a part, and fields of which it is independent."""

    def spend(self, steps: float) -> None: ...


def _is_simpler(value: Term, atom: Term) -> bool:
    """Whether writing the value for the atom comes to an end."""
    parts = set(subterms(rewrite(value, lambda each: Name("#", each.type) if each.op == "diagonal_of" else None)))
    if atom.op == "@":
        return all(len(factors_of(each)) < len(factors_of(atom)) for each in parts)
    return atom not in parts and (
        isinstance(atom, Name | Item | Call)
        or atom.op in ("grad", "value", "transpose", "inv", "det", *RANGED)
        or (atom.op == "Prefix" and value == ZERO)
    )


class Context:
    """`anchors` give, for an index without its constant, the constant down to which sums and recurrences unfold.

    They only choose among equal forms, as does `fresh`: terms without those names are left to the parent. So does
    `by_coordinates`, under which inner products, traces and products of matrices are written as sums.
    """

    def __init__(
        self,
        theory: Theory,
        helper: Helper,
        conditions: tuple[Term, ...] = (),
        parent: Context | None = None,
        anchors: Mapping[Term, int] = {},
        fresh: frozenset[str] = frozenset(),
        by_coordinates: bool = False,
    ) -> None:
        self.theory, self.parent, self.fresh, self._helper = theory, parent, fresh, helper
        self.spend: Callable[[float], None] = helper.spend
        self.conditions = conditions
        self.by_coordinates: bool = by_coordinates or (parent is not None and parent.by_coordinates)
        # Whether the assumptions hold at every outcome or at none. The statement's own are meant so.
        self.is_sure: bool = parent is None or (parent.is_sure and not any(map(theory.is_random, conditions)))
        self.dependence: Dependence = parent.dependence if parent else Dependence(theory)
        self.assumptions = tuple(conclude(self, part, "assumed") for each in conditions for part in conjuncts(each))
        self.names: frozenset[str] = (parent.names if parent else frozenset()).union(
            *(each.free for each in conditions)
        )
        self.anchors: Mapping[Term, int] = {**(parent.anchors if parent else {}), **anchors}
        self.rewrites: dict[Term, Term] = dict(parent.rewrites if parent else {})
        self.atoms: Atoms = parent.atoms if parent else Atoms()
        self.algebra: Algebra = Algebra(self, self.atoms, normalise)
        self.translator: Translator = Translator(self.algebra, lambda term: self.owner(term).translator)
        self._ranges: dict[tuple[Term, ...], Context] = {}

    def assuming(
        self,
        *conditions: Term,
        anchors: Mapping[Term, int] = {},
        fresh: Name | None = None,
        by_coordinates: bool = False,
    ) -> Context:
        names = frozenset() if fresh is None else fresh.free
        return Context(self.theory, self._helper, conditions, self, anchors, names, by_coordinates)

    def ranging(self, index: Name, low: Term, high: Term) -> Context:
        if (index, low, high) not in self._ranges:
            self._ranges[index, low, high] = self.assuming(low <= index, index <= high, fresh=index)
        return self._ranges[index, low, high]

    def lineage(self) -> Iterator[Context]:
        yield self
        if self.parent:
            yield from self.parent.lineage()

    @property
    def sure(self) -> Context:
        return next(each for each in self.lineage() if each.is_sure)

    def owner(self, term: Term) -> Context:
        return self.parent.owner(term) if self.parent and self.fresh and self.fresh.isdisjoint(term.free) else self

    def unused(self, stem: str, *terms: Term, start: int = 0, type: Type = Type.INT) -> Name:
        """A name about which nothing is assumed, and that the terms do not mention."""
        taken = self.names.union(*(term.free for term in terms))
        return Name(next(name for number in count(start) if (name := f"{stem}{number}") not in taken), type)

    def check(self, theorem: Theorem, statement: Term | None = None) -> Theorem:
        if theorem.context not in self.lineage() or (statement is not None and theorem.statement != statement):
            raise IllFormed(theorem.statement)
        return theorem

    def holds(self, condition: Term) -> bool:
        theorem = self._helper.side_condition(self.owner(condition), condition)
        return theorem is not None and bool(self.check(theorem, condition))

    def about_law(self, term: Term) -> list[Term]:
        """Facts that hold at every outcome."""
        return [self.sure.check(each).statement for each in self._helper.about_law(self.sure, term)]

    def rewrite_by(self, theorem: Theorem) -> bool:
        """From now on, write an atom as what the theorem says that it equals, if it has a name or is a matrix's."""
        equation = self.check(theorem).statement
        if equation.op == "symmetric":
            equation = Apply("==", Apply("transpose", *equation.parts), *equation.parts)
        if equation.op == "==":
            for one, other in (equation.parts, equation.parts[::-1]):
                atom, value = (self.algebra.term(self.algebra.normal(side)) for side in (one, other))
                keeps_type = atom.type is not Type.INT or self.algebra.is_integer(self.algebra.normal(other))
                # A name that is not random may stand under a mean, or in an index.
                keeps_type &= self.theory.is_random(atom) or self.theory.is_fixed(value)
                if keeps_type and _is_simpler(value, atom):
                    self.rewrites[atom] = value
                    self.forget()
                    return True
        return False

    def forget(self) -> None:
        self.algebra.forget()
        self.translator.forget()
        self._ranges.clear()
