"""The formulas of one claim, each in either syntax."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..claims.builders import length_of
from ..claims.undeclared import is_given_a_range
from ..core.ops.algebra import pi
from ..core.ops.logic import Eq
from ..core.terms import ONE, Apply, Bind, Call, Declared, Item, Name, Term
from ..core.traverse import conjuncts, operands, rewrite, substitute, subterms, untyped
from ..core.types import SequenceType, Type
from ..errors import BadInput, Place
from ..syntax.conventions import SURELY_MATRICES
from ..syntax.words import UNRESERVED_FUNCTIONS
from .formula import Parser
from .latex.doubts import Doubts, matrix_or_number, multipliers, unless_a_number
from .latex.implied import VECTOR_PLACES, implied_vectors
from .latex.vocabulary import Vocabulary
from .misuses import misuses
from .shown import Shown
from .tokens import is_latex, tokenise

if TYPE_CHECKING:
    from .latex.formula import LatexParser


class Reader:
    """The terms that it gives carry their declarations. `read_as` gathers what became of each formula in LaTeX."""

    def __init__(
        self, declared: Mapping[str, Declared], define: Sequence[str], places: dict[Term, Place], known: Vocabulary
    ) -> None:
        self._pasts = [each for each in define if is_latex(each) and _defines_the_past(each)]
        define = [each for each in define if each not in self._pasts]
        self._declared, self._define, self._places, self._known = declared, define, places, known
        self._is_settled = False
        self.read_as: dict[str, str] = {}
        self._doubts = Doubts()
        self._evidence, self._terms = self._doubts.evidence, self._doubts.evidence.terms
        self._assumed, self._parameters = set[str](), set[str]()
        self._rules: dict[str, frozenset[str]] = {}  # the free names in each definition
        plain = [tokenise(each) for each in define if not is_latex(each)]
        functions = {tokens[0].text for tokens in plain if tokens[1:] and tokens[1].text == "("} | known.functions
        functions |= {name for name, each in declared.items() if each.type.is_function or each.type is Type.NORM}
        names = {*known.names, *declared, *(tokens[0].text for tokens in plain)}
        if in_latex := [each for each in define if is_latex(each)]:
            from .latex.heads import head_of  # Lark is slow to import

            heads = list(map(head_of, in_latex))
            functions |= {each.name() for each in heads if each.is_function}
            names |= {each.stem for each in heads if not each.scripts or each.index(frozenset())}
        self._own = functions | (names & UNRESERVED_FUNCTIONS)
        self._in_plain = replace(extended(known, [*declared.values()]), names=frozenset(names | functions))
        is_taken = any(tokens[0].text == "π" for tokens in plain)
        self._values: dict[str, Term] = {**({} if is_taken else {"π": pi}), **declared}

    def settle(self) -> None:
        """Refuses what the claim's formulas, now that all are read, leave in doubt."""
        # The * of the plain syntax is no sign of a matrix, so only the likeliest letters are doubted there.
        names = {
            name for each in self._terms for name in each.free
        } & SURELY_MATRICES - self._assumed - self._declared.keys()
        for each in subterms(*self._terms) if names else ():
            if each.op == "*" and self._vocabulary.is_vector(each.parts[1]):
                for name in names.intersection(multipliers(each.parts[0])) - self._vocabulary.names:
                    self._doubts.add(matrix_or_number(name, self._places.get(each)), unless_a_number(name))
        if self._doubts.pending:
            self._doubts.settle(self._vocabulary)
        self._is_settled = True

    def implied_vectors(self) -> frozenset[str]:
        """The undeclared names that are used as only a vector can be. None while any other doubt is left."""
        has_places = any(each.op in VECTOR_PLACES or isinstance(each, Bind) for each in subterms(*self._terms))
        if not self._is_settled or not has_places:
            return frozenset()
        free = frozenset().union(*(each.free for each in self._terms)) - self._parameters
        return implied_vectors(self._terms, free, self._vocabulary)

    def term(self, formula: str) -> Term:
        term = self._parser(formula).term()
        self._note(formula, str(term), term)
        self._check(term)
        return self._typed(term)

    def hypothesis(self, formula: str) -> Term:
        term = self.term(formula)
        self._assumed |= term.free
        self._evidence.hypotheses.append(self._terms[-1])
        for name, value in {"pi": pi, "e": Apply("exp", ONE)}.items():
            is_set = any(each.op == "==" and each.parts[0] == value for each in conjuncts(term))
            is_variable = is_set or is_given_a_range(value, [term]) or abs(value) in subterms(term)
            if (is_latex(formula) or "π" in formula) and is_variable:
                problem = f"this is ambiguous: it may mean the constant {name}, or a variable of that name"
                hint = f'declare {name.replace("pi", "π")} as "real", or leave this hypothesis out'
                raise BadInput(problem, hint, place=Place(formula, 0, len(formula)))
        return term

    def equation(self, formula: str) -> Term:
        """The left side and its parameters are given no declarations."""
        left, right = self._parser(formula).equation()
        self._note(formula, f"{left} = {right}", right)
        parameters = frozenset().union(*(each.free for each in operands(left)))
        self._parameters |= parameters
        if isinstance(left, Name | Item | Call):
            self._rules[left.name] = self._rules.get(left.name, frozenset()) | (right.free - parameters)
        if isinstance(left, Call) and ("|" in formula or is_latex(formula)) and "odot" not in formula:
            problem = f"this is ambiguous: it may mean that {left.name} works on each coordinate, or takes a norm"
            hint = "write Abs, * and ** in the plain syntax, or a norm"
            error = BadInput(problem, hint, place=Place(formula, 0, len(formula)))
            self._doubts.add(error, lambda claim: claim.works_on_coordinates(left, right))
        values = {name: each for name, each in self._values.items() if name not in parameters}
        return Eq(left, substitute(self._with_bound_types(right), values))

    def definitions(self) -> list[Term]:
        for formula in self._pasts[1:]:
            raise BadInput("the mean at a time is defined twice", "keep one", place=Place(formula, 0, len(formula)))
        for formula in self._pasts:
            index, field = self._latex_parser(formula).past()
            self._note(formula, f"E_{index}(...) = {Apply('E_given', Name('...'), field)}")
        equations = list(map(self._definition, self._define))
        self._check(*self._terms)
        return equations

    def _definition(self, formula: str) -> Term:
        equation = self.equation(formula)
        if (name := getattr(equation.parts[0], "name", "")) in self._declared:
            raise BadInput(
                f"{name} is both declared and defined", "a defined name needs no declaration", term=Name(name)
            )
        return equation

    def shown(self, formula: str) -> Shown:
        shown = self._parser(formula).shown()
        self._note(formula, str(shown), shown.term, *shown.provisos)
        self._check(shown.term, *shown.provisos)
        self._evidence.goals.append(shown.term)
        self._evidence.hypotheses += shown.provisos
        links = [Apply(each.op, *map(self._typed, each.parts)) for each in shown.links]
        return Shown(self._typed(shown.term), links, shown.reasons, list(map(self._typed, shown.provisos)))

    def _check(self, *terms: Term) -> None:
        vocabulary = replace(self._in_plain, names=self._in_plain.names.union(self._rules))
        for error in (error for each in terms for error in misuses(each, vocabulary, self._rules)):
            raise error

    def _typed(self, term: Term) -> Term:
        return substitute(self._with_bound_types(term), self._values)

    def _with_bound_types(self, term: Term) -> Term:
        """Each name that a ForAll binds over a whole type gets the declaration that it has in the claim."""

        def declared(part: Term) -> Term | None:
            if not isinstance(part, Bind) or part.op != "Every":
                return None
            name = self._declared.get(part.bound, part.variable)
            return Bind.of(part.op, name, substitute(rewrite(part.body, declared), {part.bound: name}))

        return rewrite(term, declared)

    def _note(self, formula: str, reading: str, *terms: Term) -> None:
        self._terms += terms
        if is_latex(formula):
            self.read_as[formula] = reading
        else:
            self._evidence.alone.update(*(each.free for each in terms))
            if any(each.free & self._in_plain.norms for each in terms):
                self._evidence.notations.add("named norm")
            if any(each.free & self._in_plain.filtrations for each in terms):
                self._evidence.notations.add("a filtration")
            if any(each.op == "norm" for each in subterms(*terms)):
                self._evidence.notations.add("double bars")

    def _parser(self, formula: str, vocabulary: Vocabulary | None = None) -> Parser | LatexParser:
        if not is_latex(formula):
            return Parser(formula, self._places, self._own, self._in_plain, self._doubts)
        return self._latex_parser(formula, vocabulary)

    def _latex_parser(self, formula: str, vocabulary: Vocabulary | None = None) -> LatexParser:
        from .latex.formula import LatexParser  # Lark is slow to import

        return LatexParser(formula, vocabulary or self._vocabulary, self._places, None if vocabulary else self._doubts)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        from .latex.heads import head_of, introduced, with_several_indices

        plain = [self._parser(each).equation()[0] for each in self._define if not is_latex(each)]
        known = extended(self._known, [*self._declared.values(), *plain])
        heads = [head_of(each) for each in self._define if is_latex(each)]
        roles = [(known.spelling(name), role) for name, role in introduced(heads, known.integers, known.sequences)]
        known = replace(
            known,
            names=known.names.union(name for name, _ in roles),
            sequences=known.sequences.union(name for name, role in roles if role == "sequence"),
            functions=known.functions.union(name for name, role in roles if role == "function"),
            indices={**known.indices, **with_several_indices(heads, known.integers)},
        )
        if self._pasts:
            known = replace(known, past=self._latex_parser(self._pasts[0], known).past())
        # Whether a defined name is a vector or random shows in its formula, whose reading may depend on the others.
        while (more := _with_types_of(known, list(self._equations(known)))) != known:
            known = more
        return known

    def _equations(self, vocabulary: Vocabulary) -> Iterator[tuple[Term, Term]]:
        for formula in self._define:
            with suppress(BadInput):  # it is raised again when the definition is read for good
                yield self._parser(formula, vocabulary).equation()


def _defines_the_past(formula: str) -> bool:
    from .latex.heads import defines_the_past  # Lark is slow to import

    return defines_the_past(formula)


def extended(known: Vocabulary, terms: Sequence[Term]) -> Vocabulary:
    """By what the terms show of their names: a declaration, or a use such as m[t] or f(x)."""
    declared = [each for each in subterms(*terms) if isinstance(each, Declared)]
    used = [each for each in terms if isinstance(each, Name | Item | Call)]

    def having(type: Type) -> set[str]:
        return {each.name for each in declared if each.type.of_terms == type}

    sequences = {each.name for each in declared if isinstance(each.type, SequenceType)}
    functions = {each.name for each in declared if each.type.of_terms.is_function}
    indices = {each.name: len(each.parts) - 1 for each in used if isinstance(each, Item) and each.places}
    indices |= {each.name: each.type.indices for each in declared if isinstance(each.type, SequenceType)}
    lengths = {each.name: untyped(length) for each in declared if (length := length_of(each)) is not None}
    return replace(
        known,
        names=known.names.union(each.name for each in (*declared, *used)),
        sequences=known.sequences.union(
            sequences, having(Type.FILTRATION), (each.name for each in used if isinstance(each, Item))
        ),
        functions=known.functions.union(
            functions - sequences, having(Type.NORM), (each.name for each in used if isinstance(each, Call))
        ),
        families=known.families | (functions & sequences),
        unknowns={**known.unknowns, **{each.name: each.type.of_terms for each in declared if each.name in functions}},
        sets=known.sets | having(Type.CONVEX_SET),
        filtrations=known.filtrations | having(Type.FILTRATION),
        vectors=known.vectors | having(Type.VECTOR),
        integers=known.integers | having(Type.INT),
        random=known.random.union(each.name for each in declared if each.is_random),
        declared=known.declared.union(each.name for each in declared),
        numbers=known.numbers | ((having(Type.REAL) | having(Type.INT)) - sequences),
        subsets=known.subsets | having(Type.SUBSET),
        norms=known.norms | having(Type.NORM),
        indices={**known.indices, **indices},
        sizes={**known.sizes, **{each.name: tuple(map(untyped, each.sizes.shape)) for each in declared}},
        matrices=known.matrices | having(Type.MATRIX),
        lengths={**known.lengths, **lengths},
    )


def _with_types_of(known: Vocabulary, equations: Sequence[tuple[Term, ...]]) -> Vocabulary:
    heads = [(left, right) for left, right in equations if isinstance(left, Name | Item | Call)]
    defined = [(left.name, right) for left, right in heads]
    return replace(
        known,
        vectors=known.vectors.union(name for name, right in defined if known.is_vector(right)),
        matrices=known.matrices.union(name for name, right in defined if known.type_of(right) == Type.MATRIX),
        random=known.random.union(name for name, right in defined if known.is_random(right)),
        conditions=known.conditions.union(
            left.name for left, right in heads if _may_be_a_condition(known, left, right)
        ),
    )


def _may_be_a_condition(known: Vocabulary, left: Term, value: Term) -> bool:
    if value.op == "if":
        return any(_may_be_a_condition(known, left, each) for each in value.parts[1:])
    if isinstance(value, Name | Item | Call):
        return value.name in known.conditions or (isinstance(left, Call) and value in left.arguments)
    return value.type is Type.BOOL


def read_formula(formula: str, *names: Term) -> Term:
    """A term from LaTeX or the syntax of claim files. `names` are the declared names in it, and Eq(...) definitions."""
    equations = [each.parts for each in names if each.op == "=="]
    known = extended(Vocabulary(), [*names, *(left for left, _ in equations)])
    for _ in equations:
        known = _with_types_of(known, equations)
    declared = {each.name: each for each in subterms(*names) if isinstance(each, Declared)}
    reader = Reader(declared, (), {}, known)
    term = reader.term(formula)
    reader.settle()
    return term
