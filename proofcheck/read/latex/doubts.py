"""Readings that are right only if an undeclared name is a number. Any formula of the claim may show that it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...core.operations import is_elementwise
from ...core.ops.logic import RELATIONS
from ...core.terms import ONE, ZERO, Apply, Call, Name, Number, Term
from ...core.traverse import replaced, substitute, subterms
from ...errors import BadInput, IllTyped, Place
from ...syntax.conventions import MATRICES, SURELY_MATRICES, letter_of
from .vocabulary import COORDINATE, Vocabulary


@dataclass
class Doubts:
    alone: set[str] = field(default_factory=set)  # names that occur with no bracket or index-like power
    unless_alone: list[tuple[str, BadInput]] = field(default_factory=list)
    if_alone: list[tuple[str, BadInput]] = field(default_factory=list)
    matrices: list[tuple[str, BadInput]] = field(default_factory=list)
    unless_random: list[tuple[Term, BadInput]] = field(default_factory=list)
    single_bars: list[tuple[str, BadInput]] = field(default_factory=list)  # around vectors
    in_single_bars: list[tuple[Term, Place]] = field(default_factory=list)  # in the plain syntax
    has_double_bars: bool = False
    unnamed_norms: list[tuple[str, BadInput]] = field(default_factory=list)  # read as the one that is declared
    has_a_dual: bool = False  # of such a norm
    names_a_norm: bool = False
    unless_one_pi: list[tuple[str, BadInput]] = field(default_factory=list)  # a policy has companions such as pi_ref
    powers_of_e: list[tuple[str, BadInput]] = field(default_factory=list)  # by the exponent, if it may be an index
    products: list[tuple[Term, BadInput]] = field(default_factory=list)  # of two undeclared capitals
    # The parameters and the rule of each function that was read for numbers, if vectors would change the reading.
    functions: dict[str, tuple[tuple[Term, ...], Term, Place]] = field(default_factory=dict)
    powers: list[tuple[Term, BadInput]] = field(default_factory=list)  # of vectors, read in each coordinate

    def settle(self, terms: Sequence[Term], vocabulary: Vocabulary) -> None:
        """`terms` are all the formulas of the claim."""
        numbers = {name for each in terms for name in _numbers_in(each, vocabulary)} if self.matrices else set()
        standing = [error for name, error in self.unless_alone if name not in self.alone]
        standing += [error for name, error in self.if_alone if name in self.alone]
        standing += [error for name, error in self.matrices if name not in numbers]
        standing += [error for term, error in self.unless_random if term.free.isdisjoint(vocabulary.random)]
        standing += [error for _, error in self.single_bars if self.has_double_bars]
        standing += [error for _, error in self.unnamed_norms if self.names_a_norm or not self.has_a_dual]
        if (self.powers or self.single_bars) and self._has_coordinates(terms, vocabulary):
            standing += [error for _, error in self.single_bars]
        else:
            standing += [error for _, error in self.powers]
        standing += [bars_or_norm(place) for term, place in self.in_single_bars if vocabulary.is_vector(term)]
        standing += [error for each in subterms(*terms) for error in self._on_vectors(each, vocabulary)]
        standing += self._of_letters(terms)
        if standing:
            raise standing[0]

    def _of_letters(self, terms: Sequence[Term]) -> Iterator[BadInput]:
        """Where pi, e or two capitals are used as a policy, an iterate or matrices are."""
        if any(name.startswith("pi_") for each in terms for name in each.free):
            yield from (error for _, error in self.unless_one_pi)
        exponents = {power for power, _ in self.powers_of_e}
        yield from (error for power, error in self.powers_of_e if power[1:] and power[0] in exponents)
        inside = set(subterms(*terms)) if self.products else set()
        for product, error in self.products:
            if product**-ONE in inside or (product.with_parts(*product.parts[::-1]) in inside):
                yield error

    def _on_vectors(self, call: Term, vocabulary: Vocabulary) -> Iterator[BadInput]:
        if isinstance(call, Call) and call.name in self.functions and any(map(vocabulary.is_vector, call.arguments)):
            parameters, rule, place = self.functions[call.name]
            body = substitute(rule, {str(name): each for name, each in zip(parameters, call.arguments, strict=False)})
            typed = (vocabulary.typed(each) for each in subterms(body) if each.op in ("Abs", "**", "*"))
            if any(each is not None and is_elementwise(each) for each in typed):
                problem = f"this is ambiguous: it may mean that {call.name} works on each coordinate, or takes a norm"
                yield BadInput(problem, "write Abs, * and ** in the plain syntax, or a norm", place=place)

    def _has_coordinates(self, terms: Sequence[Term], vocabulary: Vocabulary) -> bool:
        """Even if each power of a vector is one of its norm."""
        try:
            for power, _ in self.powers:
                terms = [replaced(each, power, Apply("norm", power.parts[0]) ** power.parts[1]) for each in terms]
        except IllTyped:
            return True
        typed = [vocabulary.typed(each) for each in subterms(*terms)]
        return any(each is None or each.op == "at" or each == COORDINATE or _is_by_coordinates(each) for each in typed)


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
    """The names that stand where a matrix could not."""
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
