"""Steps for which it does not matter what some of their parts stand for."""

from __future__ import annotations

import random
from collections.abc import Sequence, Set
from fractions import Fraction
from itertools import count

import z3

from ..claims.premises import names_in
from ..core.terms import Call, Name, Number, Over, Term
from ..core.traverse import conjuncts, rewrite, subterms
from ..core.types import FunctionType, Type
from .linear import TESTS

_MOST_STEPS = 50_000  # of Z3

Form = dict[Term | None, Fraction]  # the weight of each term that is not linear, and the constant under None


def combined(goal: Term, hypotheses: Sequence[Term], parameters: Set[str], seed: int) -> list[Term] | None:
    """The hypotheses of which the goal is a linear combination when the parameters have random values. A guess."""
    reader = _LinearReader(parameters, seed)
    if (wanted := reader.relation(goal)) is None:
        return None
    solver = z3.SimpleSolver(reader.context)
    solver.set("rlimit", _MOST_STEPS)
    solver.set("core.minimize", True)
    failing, marks = (
        z3.Bool("goal", reader.context),
        {z3.Bool(f"h{k}", reader.context): e for k, e in enumerate(hypotheses)},
    )
    solver.add(z3.Implies(failing, z3.Not(wanted)))
    for mark, hypothesis in marks.items():
        # Guards are taken to hold. The prover checks them.
        body = hypothesis.parts[-1] if hypothesis.op == "or" else hypothesis
        for part in (each for each in conjuncts(body) if not each.free <= parameters):
            if (relation := reader.relation(part)) is not None:
                solver.add(z3.Implies(mark, relation))
    while solver.check(failing, *marks) == z3.unsat:
        core = {str(each) for each in solver.unsat_core()}
        used = [mark for mark in marks if str(mark) in core]
        if "goal" in core:
            return [marks[each] for each in used]
        del marks[used[-1]]  # they contradict each other at these values
    return None


def with_names_for_sums(terms: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """Each outermost sum, product or mean becomes a new name, with its sign if it adds up squares.

    What holds for any such value of it holds for its own.
    """
    taken, names = frozenset[str]().union(*(each.free for each in terms)), dict[Term, Term]()
    unused = (name for k in count(1) if (name := f"total_{k}") not in taken)

    def named(term: Term) -> Term | None:
        if (isinstance(term, Over) or term.op == "E") and (term.type.is_number or term.type == Type.VECTOR):
            return names.setdefault(term, Name(next(unused), Type.REAL if term.type.is_number else Type.VECTOR))
        return term if isinstance(term, Over) or term.op == "E" else None

    found = [rewrite(each, named) for each in terms]
    return found, [name >= 0 for term, name in names.items() if _is_made_of_squares(term)]


def with_names_for_sizes(goals: Sequence[Term], hypotheses: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """The goals and the hypotheses on numbers, with a name for each square, inner product, sum and mean. A guess."""
    parts = [part for each in hypotheses for part in conjuncts(each)]
    aliases = {
        e.parts[0]: e.parts[1]
        for e in parts
        if e.op == "==" and all(isinstance(p, Name | Call) and p.type.is_array for p in e.parts)
    }
    names: dict[Term, Term] = {}

    def named(term: Term) -> Term | None:
        if term.op == "<=" and term.parts[0].op == "norm":
            return rewrite(term.parts[0] ** 2 <= term.parts[1] ** 2, named)
        is_square = term.op == "**" and term.parts[0].op == "norm" and term.parts[1] == Number(2)
        is_of_vectors = isinstance(term, Call) and any(each.type.is_array for each in term.arguments)
        if term.type.is_number and (is_square or is_of_vectors or term.op in ("inner", "E", "Sum", "norm")):
            return names.setdefault(rewrite(term, aliases.get), Name(f"size {len(names)}", Type.REAL))
        return None

    found = [rewrite(each, named) for each in (*goals, *parts)]
    numeric = [e for e in found[len(goals) :] if not any(p.type.is_array or isinstance(p, Over) for p in subterms(e))]
    signs = [name >= 0 for term, name in names.items() if _is_made_of_squares(term)]
    return [*found[: len(goals)], *numeric], signs


def with_names_for_irrationals(terms: Sequence[Term]) -> list[Term]:
    """Each root, logarithm and exponential becomes a new name, so that the search can meet an equation with it."""
    free, names = frozenset[str]().union(*(each.free for each in terms)), dict[Term, Term]()

    def named(term: Term) -> Term | None:
        if term.op in ("sqrt", "log", "exp") and term.type.is_number and term.free <= free:
            return names.setdefault(term, Name(f"irrational {len(names)}", Type.REAL))
        return None

    return [rewrite(each, named) for each in terms]


def _is_made_of_squares(term: Term) -> bool:
    if term.op in ("E", "Sum"):
        return _is_made_of_squares(term.parts[0])
    return term.type.is_number and term.op == "**" and term.parts[1] == Number(2)


def with_names_for_repeats(goal: Term) -> Term:
    """Each sum of vectors that stands on both sides becomes an unknown function of the bound indices in it."""
    if len(goal.parts) != 2 or isinstance(goal, Over):
        return goal
    shared = set(subterms(goal.parts[0])) & set(subterms(goal.parts[1]))
    bound = {each.index for each in subterms(goal) if isinstance(each, Over)}
    unused = (name for k in count(1) if (name := f"vector_{k}") not in goal.free | bound)

    def named(term: Term) -> Term | None:
        if term.op != "+" or term.type != Type.VECTOR or term not in shared:
            return None
        indices = [each for each in names_in([term]) if each.name in bound]
        signature = FunctionType((Type.REAL,) * len(indices), Type.VECTOR)
        return Call(Name(next(unused), signature), *indices) if indices else Name(next(unused), Type.VECTOR)

    return rewrite(goal, named)


class _LinearReader:
    def __init__(self, parameters: Set[str], seed: int) -> None:
        self.context, self._parameters, self._random = z3.Context(), parameters, random.Random(seed)
        self._values: dict[Term, Fraction] = {}
        self._unknowns: dict[Term, z3.ArithRef] = {}

    def relation(self, term: Term) -> z3.BoolRef | None:
        if (op := term.op.replace("<", ">")) not in TESTS:
            return None
        left, right = term.parts[:: -1 if "<" in term.op else 1]
        gap = self._form(left - right)
        return TESTS[op](z3.Sum([z3.RealVal(w, self.context) * self._unknown(each) for each, w in gap.items()]), 0)

    def _unknown(self, term: Term | None) -> z3.ArithRef | int:
        return 1 if term is None else self._unknowns.setdefault(term, z3.Real(f"u{len(self._unknowns)}", self.context))

    def _form(self, term: Term) -> Form:
        if isinstance(term, Number):
            return {None: term.value}
        is_parameter = isinstance(term, Name | Call) and term.name in self._parameters
        if is_parameter and not any(each.type.is_array for each in subterms(term)):
            return {None: self._values.setdefault(term, Fraction(self._random.randint(1, 96), 97))}
        forms = list(map(self._form, term.parts)) if term.op in ("+", "neg", "*", "/", "**") else []
        numbers = [each[None] if each.keys() == {None} else None for each in forms]
        match term.op, *numbers:
            case "+", *_:
                return {key: sum((e.get(key, Fraction()) for e in forms), Fraction()) for form in forms for key in form}
            case "neg", _:
                return _scaled(forms[0], Fraction(-1))
            case "*", Fraction() as factor, _:
                return _scaled(forms[1], factor)
            case "*" | "/", _, Fraction() as factor if factor:
                return _scaled(forms[0], factor if term.op == "*" else 1 / factor)
            case "**", Fraction() as base, Fraction() as power if base and power in range(-4, 5):
                return {None: base ** int(power)}
        return {term: Fraction(1)}


def _scaled(form: Form, factor: Fraction) -> Form:
    return {key: weight * factor for key, weight in form.items()}
