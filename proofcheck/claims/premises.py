"""What a step of a paper may use, and how far its reading can be relied on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from ..core.definitions import Variable
from ..core.shapes import names_sizes
from ..core.statement import Statement
from ..core.terms import Declared, Name, Term
from ..core.traverse import conjuncts, rewrite, subterms
from ..core.types import Type

DIMENSION = Name("dimension", Type.INT)  # that all the arrays of a step share
SQUARE = "the matrices are square, and of one size"
ONE_SIZE = "every vector and matrix here has the size"  # before its letter
DOTS = "the dots only stand for steps from one side to the other"
REAL = "the numbers are real"
EUCLIDEAN = "the norm is the Euclidean one"
OPERATOR_NORM = "the norm of a matrix is its operator norm"
OPTIMALITY = "/optimality"  # after the id of a step, for the laws of its own extremes
FOR_EVERY = "holds for every"  # between the id of a fact and the letter that is replaced in it
IS_CONDITIONAL = "is a conditional mean"  # after the sign of a mean
IS_TOTAL = "is the total mean"  # and so is this
FOR_EACH_SAMPLE = "for each sample"  # after a property of a function


def is_a_reading(need: str) -> bool:
    """Whether it only says how a fact is meant, and not that the fact is in force."""
    return need in (EUCLIDEAN, REAL) or need.endswith((IS_TOTAL, FOR_EACH_SAMPLE))


@dataclass(frozen=True)
class Premise:
    id: str
    term: Term
    needs: tuple[str, ...] = ()  # what must be granted before it can be used
    steps: tuple[str, ...] = ()  # the ids of the steps that state it, if it is not assumed
    is_stated: bool = False  # a hypothesis of the step's own result
    is_to_be_contradicted: bool = False
    is_guessed: bool = False  # the paper does not say it, so no accusation rests on it
    provided: tuple[Term, ...] = ()  # conditions that meet its first need, where they follow from the other premises


@dataclass(frozen=True)
class Exact:
    """A goal with the orders, the limit or the integrals that its deduction keeps opaque."""

    goal: Term
    doubts: tuple[str, ...] = ()
    growing: str = ""  # if the left side is said to tend to the right one, the name that tends to infinity
    may_accuse: bool = False
    hides_logarithms: bool = False  # its orders may, though they have no tilde


@dataclass(frozen=True)
class Deduction:
    """A goal and its premises, the nearest first. A name of a function type is an unknown function."""

    goal: Term
    premises: tuple[Premise, ...] = ()
    doubts: tuple[str, ...] = ()  # the readings that were taken, where there are others
    opaque: Mapping[str, str] = field(default_factory=dict)  # names, and what each stands for
    letters: Mapping[str, str] = field(default_factory=dict)  # for each name, the letter that the paper has
    parameters: frozenset[str] = frozenset()
    fixed: frozenset[str] = frozenset()  # known not to be random
    known: tuple[Term, ...] = ()  # terms of other names that are known under its mean
    varying: tuple[Term, ...] = ()  # and those that surely need not be
    has_read_noise: bool = False  # the premises say what is random, and how
    unread: frozenset[str] = frozenset()  # the names of which the paper says more than was read
    related: frozenset[str] = frozenset()  # and those for which that may be an equation
    is_stated: bool = False  # it is a result's statement
    hints: tuple[Term, ...] = ()
    added: frozenset[str] = frozenset()  # the ids of the premises that the side file puts in force
    is_confirmed: bool = False  # the premises are all that the step may use
    gap: str = ""  # why a point that meets the premises may not meet all the hypotheses
    may_accuse: bool = True
    may_lack_a_constant: bool = False  # it may be accused of that alone, where a premise has the very same events
    has_a_reason_in_words: bool = False  # so it need not be a mere copy of an earlier bound
    minimises: bool = False  # the words show that an x^* is a minimiser, and no maximiser
    is_against_its_chain: bool = False  # the other inequalities of its chain point the other way
    is_supposed: bool = False
    exact: Exact | None = None
    caveat: str = ""  # the words say less than the goal does, so it is untested unless it is proved

    @property
    def has_other_readings(self) -> bool:
        """Under which a witness may be none. With one outcome all means are alike, as norms are in one dimension."""
        others = (each for each in self.doubts if each not in (SQUARE, DOTS, REAL, EUCLIDEAN, OPERATOR_NORM))
        return not all(each.startswith(ONE_SIZE) or each.endswith((IS_CONDITIONAL, IS_TOTAL)) for each in others)

    @property
    def has_other_norms(self) -> bool:
        return EUCLIDEAN in self.doubts or OPERATOR_NORM in self.doubts

    @property
    def goals(self) -> list[Term]:
        return [self.goal, *([self.exact.goal] if self.exact else [])]

    def copies(self) -> set[str]:
        """The ids of added premises that may only restate the goal, since they have the same names."""
        goals = [_subject(own) for each in self.goals for own in conjuncts(each)]
        return {each.id for each in self.premises if each.id in self.added and _subject(each.term) in goals}


def _subject(term: Term) -> set[str]:
    """The names in a fact, without its conditions and, if it has others, its indices."""
    while term.op in ("ForAll", "or"):
        term = term.parts[0] if term.op == "ForAll" else term.parts[-1]
    return {each.name for each in names_in([term]) if not each.type.is_whole} or set(term.free)


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def terms_of(premises: Sequence[Premise]) -> list[Term]:
    return [each.term for each in premises]


def names_in(terms: Sequence[Term]) -> list[Name]:
    free = frozenset[str]().union(*(each.free for each in terms))
    return [each for each in subterms(*terms) if isinstance(each, Name) and each.name in free]


def statement_of(goal: Term, hypotheses: Sequence[Term], random: Set[str] = frozenset()) -> Statement:
    """Its variables are the typed names in it."""
    names = names_in([goal, *hypotheses])
    variables = {
        e.name: Variable(e.name, e.type, is_random=e.name in random and e.type is not Type.NORM) for e in names
    }
    terms = [goal, *hypotheses]
    if any(map(names_sizes, terms)) or any(_rank(each.type) == 2 for each in names):
        variables = {DIMENSION.name: Variable(DIMENSION.name, Type.INT)} | {
            e.name: replace(variables[e.name], shape=(DIMENSION,) * _rank(e.type), is_symmetric=is_symmetric_name(e))
            for e in names
        }
        plain = {each: Name(each.name, each.type) for each in names if is_symmetric_name(each)}
        terms = [rewrite(each, plain.get) for each in terms]
    return Statement(variables, {}, tuple(terms[1:]), terms[0])


def is_symmetric_name(name: Term) -> bool:
    return isinstance(name, Declared) and name.sizes.is_symmetric


def _rank(type: Type) -> int:
    """A function has the sizes of its value, or else that of its arguments."""
    if (signature := type.signature) is None:
        return type.rank
    return signature.result.rank or int(any(each.is_array for each in signature.parameters))
