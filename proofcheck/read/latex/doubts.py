"""Readings that the rest of the claim has to bear out. Each waits, with its refusal, until all formulas are read."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ...core.operations import is_elementwise
from ...core.ops.logic import RELATIONS
from ...core.terms import ZERO, Apply, Call, Item, Name, Number, Term
from ...core.traverse import replaced, substitute, subterms
from ...errors import BadInput, IllTyped, Place
from ...syntax.conventions import MATRICES, SURELY_MATRICES, letter_of
from .vocabulary import COORDINATE, Vocabulary


@dataclass
class Evidence:
    """What the formulas of a claim show. It is filled in as they are read, and asked only after that."""

    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    terms: list[Term] = field(default_factory=list)
    hypotheses: list[Term] = field(default_factory=list)
    goals: list[Term] = field(default_factory=list)
    alone: set[str] = field(default_factory=set)  # names that occur with no bracket or index-like power
    notations: set[str] = field(default_factory=set)  # that occur, such as "double bars" or "e^k"
    powers: list[Term] = field(default_factory=list)  # of vectors, read in each coordinate
    pasts: list[Item] = field(default_factory=list)  # the fields that were read from the t of \mathbb{E}_t
    minimisers: list[tuple[Term, Term]] = field(default_factory=list)  # each objective, with a point in its argmin

    @cached_property
    def parts(self) -> frozenset[Term]:
        return frozenset(subterms(*self.terms))

    @cached_property
    def numbers(self) -> frozenset[str]:
        """The names that stand where a matrix could not."""
        return frozenset(name for each in self.terms for name in _numbers_in(each, self.vocabulary))

    @cached_property
    def has_coordinates(self) -> bool:
        """Even if each power of a vector is one of its norm."""
        terms = self.terms
        try:
            for power in self.powers:
                terms = [replaced(each, power, Apply("norm", power.parts[0]) ** power.parts[1]) for each in terms]
        except IllTyped:
            return True
        typed = [self.vocabulary.typed(each) for each in subterms(*terms)]
        return any(each is None or each.op == "at" or each == COORDINATE or _is_by_coordinates(each) for each in typed)

    def works_on_coordinates(self, function: Call, rule: Term) -> bool:
        """Whether a rule that was read for numbers is called on vectors, which would change its reading."""
        for call in (each for each in self.parts if isinstance(each, Call) and each.name == function.name):
            if any(map(self.vocabulary.is_vector, call.arguments)):
                body = substitute(rule, dict(zip(map(str, function.arguments), call.arguments, strict=False)))
                typed = (self.vocabulary.typed(each) for each in subterms(body) if each.op in ("Abs", "**", "*"))
                if any(each is not None and is_elementwise(each) for each in typed):
                    return True
        return False


Test = Callable[[Evidence], bool]


class Doubts:
    def __init__(self) -> None:
        self.evidence = Evidence()
        self.pending: list[tuple[BadInput, Test]] = []

    def add(self, error: BadInput, stands: Test) -> None:
        self.pending.append((error, stands))

    def settle(self, vocabulary: Vocabulary) -> None:
        self.evidence.vocabulary = vocabulary
        for error, stands in self.pending:
            if stands(self.evidence):
                raise error


def if_alone(name: str) -> Test:
    return lambda claim: name in claim.alone


def unless_alone(name: str) -> Test:
    return lambda claim: name not in claim.alone


def unless_a_number(name: str) -> Test:
    return lambda claim: name not in claim.numbers


def _is_by_coordinates(term: Term) -> bool:
    return is_elementwise(term) and term.op != "+"


def bars_or_norm(place: Place | None, hint: str = "write norm(v) or Abs(v)") -> BadInput:
    problem = "this is ambiguous: it may mean the norm of the vector, or the absolute value of each coordinate"
    return BadInput(problem, hint, place=place)


def matrix_or_number(name: str, place: Place | None) -> BadInput:
    problem = f"this is ambiguous: it may mean that {name} is a number, or that it is a matrix"
    return BadInput(problem, f'declare {name} as "real", "matrix" or "symmetric"', place=place)


def multipliers(term: Term) -> Iterator[str]:
    """The names in a factor that stand where a matrix could."""
    match term:
        case Name(name):
            yield name
        case Apply("+" | "neg" | "*", parts):
            for each in parts:
                yield from multipliers(each)
        case Apply("/" | "**" | "sqrt", (first, *_)):
            yield from multipliers(first)


def _numbers_in(term: Term, vocabulary: Vocabulary, may_be_matrix: bool = False) -> Iterator[str]:
    if isinstance(term, Name):
        yield from () if may_be_matrix else (term.name,)
        return
    places = [False] * len(term.parts)
    match term:
        case Apply(op, parts) if op in RELATIONS:  # A > 0, A = B and H <= L I are said of matrices too
            names = {name for each in parts for name in multipliers(each)}
            are_all_matrices = all(each == ZERO or _is_of_matrices(each) for each in parts)
            is_of_matrices = are_all_matrices or "I" in names - vocabulary.names
            is_in_names = all(isinstance(each, Name | Number) for each in parts)
            places = [is_of_matrices or (is_in_names and each.free <= SURELY_MATRICES) for each in parts]
        case Apply("+" | "neg" | "*", parts):
            places = [may_be_matrix or vocabulary.is_vector(term)] * len(parts)
        case Apply("/" | "**" | "sqrt"):
            places[0] = may_be_matrix or vocabulary.is_vector(term)
        case Apply("Abs"):  # a determinant, or a norm
            places = [True]
    for part, place in zip(term.parts, places, strict=True):
        yield from _numbers_in(part, vocabulary, place)


def _is_of_matrices(term: Term) -> bool:
    return bool(term.free) and all(letter_of(each) in MATRICES for each in term.free)
