"""What gets a verdict: one goal under its hypotheses."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from .definitions import Definition, Variable, reachable
from .functions import hessian_of, slope_of
from .inference import Inference
from .operations import Form, form_of, is_elementwise
from .ops.internal import given
from .ops.logic import RELATIONS
from .randomness import Randomness, depends_on_law
from .shapes import Shapes, names_sizes, with_shared_dimension
from .symmetry import symmetric_names
from .terms import Apply, Bind, Item, Name, Number, Over, Term
from .traverse import substitute, subterms, untyped
from .types import Type


@dataclass(frozen=True)
class Statement:
    variables: Mapping[str, Variable]
    definitions: Mapping[str, Definition]
    hypotheses: tuple[Term, ...]
    goal: Term

    def __post_init__(self) -> None:
        """Terms that come without types are given them. If any array needs a size, each gets one."""
        limits = (limit for each in self.variables.values() for limit in each.limits)
        are_typed = all(each.is_typed for each in (*self.hypotheses, self.goal, *limits))
        if not (are_typed and all(each.is_typed for each in self.definitions.values())):
            typed = Inference(self.variables, self.definitions)
            hypotheses, goal = tuple(map(typed, self.hypotheses)), typed(self.goal)
            vars(self).update(
                variables=typed.variables, definitions=typed.definitions, hypotheses=hypotheses, goal=goal
            )

        if any(each.type.rank and not each.shape for each in self.variables.values()) and self.has_sizes:
            vars(self)["variables"] = with_shared_dimension(self.variables, self.definitions)

    @cached_property
    def has_sizes(self) -> bool:
        """Whether it goes beyond sequences from 1, and vectors of one dimension that have no coordinates."""
        return any(map(names_sizes, (*self.variables.values(), *self.definitions.values(), *self.terms)))

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.variables, self.definitions, self.hypotheses)

    @cached_property
    def symmetric(self) -> frozenset[str]:
        return symmetric_names(self.variables, self.definitions)

    @property
    def names(self) -> dict[str, Name]:
        """Each variable and definition as a typed term."""
        return {n: v.term for n, v in self.variables.items()} | {n: d.term for n, d in self.definitions.items()}

    def typed(self, term: Term, indices: Iterable[str] = ()) -> Term:
        return Inference(self.variables, self.definitions)(term, {each: Name(each, Type.INT) for each in indices})

    def function(self, name: str) -> Bind:
        """A defined function as an object."""
        if name not in self._functions:
            self._functions[name] = self._inference.function(name)
        return self._functions[name]

    @cached_property
    def _functions(self) -> dict[str, Bind]:
        return {}

    def defined(self, term: Term) -> Term | None:
        """The rule at a typed call of a defined function, or the object that such a function's name stands for."""
        return self._inference.defined(term)

    def slope(self, function: Term, x: Term) -> tuple[Term, Term]:
        """For a defined function of one real: a condition under which it is differentiable at x, and its slope."""
        own = self.function(function.name) if isinstance(function, Name) else function
        assert isinstance(own, Bind)
        condition, slope, _ = substitute(slope_of(own, self.defined), {own.bound: x}).parts
        return condition, given(slope, substitute(own.body, {own.bound: x}))

    def hessian(self, name: str, x: Term) -> Term:
        """Of a defined function."""
        return hessian_of(self.function(name), x, self.defined)

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self.variables, self.definitions)

    def rewritten(self, change: Callable[[Term], Term]) -> Statement:
        """The change may alter types, so they are inferred anew."""
        definitions = {name: each.rewritten(change).rewritten(untyped) for name, each in self.definitions.items()}
        *hypotheses, goal = (untyped(change(each)) for each in (*self.hypotheses, self.goal))
        return Statement(self.variables, definitions, tuple(hypotheses), goal)

    @property
    def relation(self) -> Apply | None:
        """The goal, if it compares two numbers, or equates two arrays."""
        goal = self.goal
        return goal if isinstance(goal, Apply) and goal.op in RELATIONS and not is_elementwise(goal) else None

    @property
    def has_vectors(self) -> bool:
        """Whether it has a dimension that no name stands for."""
        return any(each.type.rank and not each.shape for each in self.variables.values())

    @cached_property
    def randomness(self) -> Randomness:
        return Randomness(self.variables, self.definitions, self.hypotheses)

    @cached_property
    def is_plain(self) -> bool:
        """With no random name, expectation, function as an object, convex set, or ForAll over a whole type."""
        if any(e.is_random or e.type.is_function or e.type is Type.CONVEX_SET for e in self.variables.values()):
            return False
        forms = (Form.FUNCTIONAL, Form.QUANTIFIED)
        return not any(depends_on_law(e) or form_of(e) in forms or e.op == "bregman" for e in subterms(*self.terms))

    @property
    def used(self) -> set[str]:
        """The names that the goal and the hypotheses need."""
        used = reachable(self.goal.free.union(*(each.free for each in self.hypotheses)), self.definitions)
        sizes = (size for name in used & self.variables.keys() for size in self.variables[name].shape)
        return used | reachable((name for size in sizes for name in size.free), self.definitions)

    @property
    def terms(self) -> list[Term]:
        return [*self.hypotheses, self.goal, *(body for each in self.definitions.values() for body in each.bodies)]

    @cached_property
    def meaning(self) -> str:
        """A hash that ignores spacing, ids and the order of hypotheses. Lock files store it, so it must not change."""
        lines = [f"show {spelled(self.goal)}", *(f"assume {spelled(each)}" for each in self.hypotheses)]
        for each in self.variables.values():
            limits = each.limits[1:] if each.is_plain_sequence and not each.shape else each.limits
            lines.append(f"declare {each.name} {each.declaration} {' '.join(map(spelled, limits))}")
        for definition in self.definitions.values():
            lines += [f"define {spelled(left)} {spelled(right)}" for left, right in definition.equations()]
        return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()[:32]


@lru_cache(maxsize=2**13)
def spelled(term: Term) -> str:
    """With every bracket, so that no two terms are spelled alike."""
    match term:
        case Number(value):
            return str(value)
        case Name(name):
            return name if name.isidentifier() else repr(name)
        case Over(op, _, index):
            head = f"{op} {index}"
        case Bind(op, _, name):
            head = f"{op} {name!r} {term.variable.type}"
        case Apply(op):
            head = op
        case _:
            head = "[]" if isinstance(term, Item) else "()"
    return f"({' '.join([head, *map(spelled, term.parts)])})"
