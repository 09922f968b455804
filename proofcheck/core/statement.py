"""What gets a verdict: one goal under its hypotheses, checked to make sense."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter

from ..errors import BadInput
from .definitions import Definition, reachable, refuse_cycles
from .kinds import Kinds, Variable
from .randomness import Randomness, is_expectation
from .signatures import RELATIONS, Kind
from .terms import Apply, Call, Item, Name, Number, Over, Term
from .traverse import subterms


@dataclass(frozen=True)
class Statement:
    variables: Mapping[str, Variable]
    definitions: Mapping[str, Definition]
    hypotheses: tuple[Term, ...]
    goal: Term

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.variables, self.definitions)

    @property
    def relation(self) -> Apply | None:
        """The goal, if it compares two sides."""
        return self.goal if isinstance(self.goal, Apply) and self.goal.op in RELATIONS else None

    @property
    def has_vectors(self) -> bool:
        return any(variable.kind in (Kind.VECTOR, Kind.FUNCTION) for variable in self.variables.values())

    @cached_property
    def randomness(self) -> Randomness:
        return Randomness(self.variables, self.definitions, self.hypotheses)

    @cached_property
    def is_plain(self) -> bool:
        """With no random name, expectation or unknown function."""
        has_unknowns = any(each.is_random or each.kind == Kind.FUNCTION for each in self.variables.values())
        return not has_unknowns and not any(map(is_expectation, subterms(*self.terms)))

    @property
    def terms(self) -> list[Term]:
        return [*self.hypotheses, self.goal, *(body for each in self.definitions.values() for body in each.bodies)]

    @cached_property
    def meaning(self) -> str:
        """A hash that ignores spacing, ids and the order of hypotheses. Lock files store it, so it must not change."""
        lines = [f"show {spelled(self.goal)}", *(f"assume {spelled(each)}" for each in self.hypotheses)]
        for each in self.variables.values():
            lines.append(f"declare {each.name} {each.type} {'' if each.length is None else spelled(each.length)}")
        for definition in self.definitions.values():
            lines += [f"define {spelled(left)} {spelled(right)}" for left, right in definition.equations()]
        return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()[:32]


def spelled(term: Term) -> str:
    """With every bracket, so that no two terms are spelled alike."""
    match term:
        case Number(value):
            return str(value)
        case Name(name):
            return name if name.isidentifier() else repr(name)
        case Over(op, _, index):
            head = f"{op} {index}"
        case Apply(op):
            head = op
        case _:
            head = "[]" if isinstance(term, Item) else "()"
    return f"({' '.join([head, *map(spelled, term.parts)])})"


def state(
    goal: Term,
    hypotheses: Sequence[Term],
    declared: Mapping[str, Variable],
    definitions: Mapping[str, Definition],
    also_free: Iterable[str] = (),
) -> Statement:
    """Check the parts and keep the declarations and definitions that they use."""
    for name in sorted(declared.keys() & definitions.keys()):
        raise BadInput(f"{name} is both declared and defined", "a defined name needs no declaration", term=Name(name))
    kinds = kinds_of(tuple(declared.values()), tuple(definitions.values()))
    for condition in (*hypotheses, goal):
        _expect_condition(kinds, condition)
    lengths = {name: each.length for name, each in declared.items() if each.length is not None}
    for length in lengths.values():
        kinds.expect(Kind.REAL, length)
    _refuse_cycles(tuple(definitions.values()))
    _refuse_circular_lengths(lengths, definitions)
    Randomness(declared, definitions, hypotheses).check(goal)

    used = reachable(goal.free.union(also_free, *(each.free for each in hypotheses)), definitions)
    while missing := {name for each in used & lengths.keys() for name in lengths[each].free} - used:
        used |= reachable(missing, definitions)
    bodies = [body for each in definitions.values() for body in each.bodies]
    as_read = [term.name for term in subterms(*hypotheses, goal, *bodies) if isinstance(term, Name | Item | Call)]
    order = [name for name in dict.fromkeys([*declared, *as_read, *sorted(used)]) if name in used]
    return Statement(
        variables={name: declared.get(name, Variable(name, Kind.REAL)) for name in order if name not in definitions},
        definitions={name: each for name, each in definitions.items() if name in used},
        hypotheses=tuple(hypotheses),
        goal=goal,
    )


# The steps of a paper share most of their definitions and hypotheses, so these are checked once.
@lru_cache(maxsize=2**9)
def kinds_of(declared: tuple[Variable, ...], definitions: tuple[Definition, ...]) -> Kinds:
    return Kinds({each.name: each for each in declared}, {each.name: each for each in definitions})


@lru_cache(maxsize=2**12)
def _expect_condition(kinds: Kinds, term: Term) -> None:
    kinds.expect(Kind.TRUTH, term)


@lru_cache(maxsize=2**9)
def _refuse_cycles(definitions: tuple[Definition, ...]) -> None:
    refuse_cycles({each.name: each for each in definitions})


def _refuse_circular_lengths(lengths: Mapping[str, Term], definitions: Mapping[str, Definition]) -> None:
    try:
        TopologicalSorter({name: reachable(length.free, definitions) for name, length in lengths.items()}).prepare()
    except CycleError as error:
        name = min(error.args[1])
        hint = 'give the length a name of its own, as in "real[T]"'
        raise BadInput(f"the length of {name} depends on {name}", hint, term=lengths[name]) from None
