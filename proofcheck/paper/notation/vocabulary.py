"""What the letters mean in one result and its proof, and the names that its terms give them."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...claims.premises import DIMENSION
from ...core.terms import Call, Declared, Name, Term
from ...core.traverse import operands
from ...core.types import FunctionType, Sizes, Type
from ...read.latex.nodes import NAMES
from ...syntax.words import RESERVED, WHEN_CALLED
from .atoms import Atom, Row, letters_in, spelled
from .chains import Chain
from .questions import Questions
from .rounds import means_in
from .segments import Segments
from .shapes import ENTRY, Relation, Shape, Shapes, Symbol, is_capital, symbol_of
from .spaces import with_those_added
from .tree_reader import TreeReader
from .trees import Tree
from .usage import ANY_INDEX, DEFINITE, PaperUsage, Usage, form_of, size_of_set, sizes_of

ORDERS = ("<", "<=", ">", ">=")
EQUALITIES = ("==", ":=", "=:")
ANY_POINT, OTHER_POINT = "a point", "another point"  # the letters of those at which a general fact is stated
_SCALARS = ("B", "H", "M", "Q", "S", "Gamma", "Lambda")  # letters of numbers and of matrices alike


@dataclass
class Declarations:
    """What the prose or the side file says of some letters."""

    shapes: dict[str, Shape] = field(default_factory=dict)
    integers: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)  # letters of which a form with no index is not random
    functions: set[str] = field(default_factory=set)
    maps: set[str] = field(default_factory=set)  # operators that need not be linear, though they are written as Tx
    factors: set[str] = field(default_factory=set)
    powers: set[str] = field(default_factory=set)  # what stands above them is an exponent
    iterates: set[str] = field(default_factory=set)
    fixed: set[str] = field(default_factory=set)  # not random
    random: set[str] = field(default_factory=set)
    signs: set[str] = field(default_factory=set)  # Rademacher variables
    variables: set[str] = field(default_factory=set)  # the text speaks of them, so e and pi are no constants
    symmetric: set[tuple[str, str]] = field(default_factory=set)
    convex: set[str] = field(default_factory=set)  # functions that the paper calls so somewhere
    redefined: set[str] = field(default_factory=set)  # operators such as prox, which may not have their usual meaning
    divergences: dict[str, Atom] = field(default_factory=dict)  # for each that is Bregman's, its function
    diagonals: dict[str, str] = field(default_factory=dict)  # the v of V_t = diag(v_t)
    aliases: dict[str, tuple[str, int]] = field(default_factory=dict)  # for a mean's form, its short one and the shift
    has_constraints: bool = False  # so a minimiser may be one over a set
    shapes_of_sets: set[str] = field(
        default_factory=set
    )  # words such as ball, which say more than that a set is convex
    has_projections: bool = False
    has_gradient_descent: bool = False
    has_operators: bool = False  # so any capital that is not called a matrix may be among the maps
    mixing: set[str] = field(default_factory=set)  # matrices whose W_{ij} is a weight, and no block
    has_other_norm: bool = False  # a norm with no subscript need not be Euclidean
    is_complex: bool = False
    has_other_numbers: bool = False  # such as those of a finite field, in which 1 + 1 may be 0
    accumulators: set[str] = field(default_factory=set)  # of squared gradients, which may be vectors in a divisor

    def __or__(self, other: Declarations) -> Declarations:
        return Declarations(**{name: value | getattr(other, name) for name, value in vars(self).items()})


@dataclass(frozen=True)
class Meaning:
    """What a name in a term stands for."""

    letter: str
    opaque: str = ""  # the formula, if the language has no term for it
    is_mean: bool = False
    hidden: frozenset[str] = frozenset()  # letters on which it depends, though they are not its arguments
    is_bare: bool = True  # the letter alone
    form: str = ""  # of a mean: what it is conditional on
    places: int = 0  # how many of its arguments are indices
    is_symmetric: bool = False
    is_operator: bool = False  # a projection or a proximal map
    is_linear: bool = False  # in its last argument, as a matrix is


@dataclass(frozen=True)
class PaperLetters:
    """How the whole paper uses its letters."""

    usage: PaperUsage
    shapes: Callable[[Symbol], Shape | None]
    members: set[str]
    sure_shapes: Callable[[Symbol], Shape | None]  # of capitals, which may be vectors or matrices
    defined_by: Container[tuple[str, str]]  # the variable of an integral, and a letter that is defined by it


class Vocabulary:
    def __init__(self, chains: Sequence[Chain], declared: Declarations, paper: PaperLetters | None = None) -> None:
        self.declared = declared
        self.usage = Usage(_whole(each) for each in chains)
        self.paper_usage = paper.usage if paper else self.usage.as_paper(Questions())
        self.indices = self.usage.indices | declared.integers | self.paper_usage.indices | {ANY_INDEX}
        self.integers = (self.usage.integers | declared.integers | {ANY_INDEX}) - declared.random - self.usage.averaged
        sizes = self.usage.sizes or self.paper_usage.sizes
        self.size = (
            min(sizes) if len(sizes) == 1 and re.fullmatch("[a-zA-Z]", min(sizes)) else ""
        )  # the letter of the dimension
        self.usage.take_dimension(self.size, self.paper_usage)
        self.coordinates: dict[str, Name] = {}  # for the name of x_i, that of x
        self.members: set[str] = set().union(
            *map(_members, chains), paper.members if paper and not self.usage.sizes else ()
        )
        self.is_by_coordinates = bool(declared.accumulators) or self.usage.has_products_by_coordinates
        self._reader = TreeReader(
            self.usage,
            self.paper_usage,
            frozenset(declared.functions),
            frozenset(declared.factors),
            declared.has_projections,
        )
        relations = [relation for each in chains for relation in self._relations(each)]
        trees = [tree for sides, _ in relations for side in sides for tree in side.walk()]
        own = self._declared_shapes(chains)
        self._sure_shapes = {symbol: Shape.MATRIX for each in chains for symbol in _beside_the_identity(each)}
        self._sure_shapes |= {e: shape for e, shape in own.items() if e[1] and e[0].isupper() and shape == Shape.VECTOR}
        sure = {e: self._sure_shapes.get(e) or (paper.sure_shapes(e) if paper else None) for e in _acting(trees)}
        self.usage.has_matrices |= Shape.MATRIX in sure.values()
        self.shapes: Shapes = Shapes(
            relations,
            {**self._numbers_by_custom(chains), **{symbol: shape for symbol, shape in sure.items() if shape}, **own},
            paper.shapes if paper else None,
            self.usage.coordinates,
            declared.accumulators,
        )
        self.coefficients = self.shapes.coefficients_in(trees)
        self.segments = Segments(chains, trees, paper.defined_by if paper else ())
        if paper is None and self.size:
            self.members = with_those_added(self.members, relations, self.shapes)
        self.meanings: dict[str, Meaning] = defaultdict(lambda: Meaning(""))  # a renamed index has none
        self.heads = [head for chain in chains for row in chain.rows for head, _ in means_in(row)]  # of its means
        self._names: dict[tuple[Hashable, Hashable], Name] = {}
        self._spellings: dict[str, Hashable] = {}  # for the name of a symbol, its letter and the forms of its scripts
        self._occurrences: dict[Hashable, int] = {}
        self._outermost: dict[Term, list[Name | Call]] = {}

    def letters(self, questions: Questions) -> PaperLetters:
        shapes, sure = questions.topic("shape", self.shapes.known.get), questions.topic("sure", self._sure_shapes.get)
        defined_by = questions.topic("defined by", self.segments.definitions().__contains__)
        return PaperLetters(self.usage.as_paper(questions), shapes, self.members, sure, defined_by)

    def outermost(self, term: Term) -> list[Name | Call]:
        """Its names and calls that are no integers, no means, and no arguments of other calls."""
        if term not in self._outermost:
            if isinstance(term, Name | Call) and not self.meanings[term.name].is_mean:
                self._outermost[term] = [] if term.type.is_whole else [term]
            else:
                self._outermost[term] = [each for part in operands(term) for each in self.outermost(part)]
        return self._outermost[term]

    def tree(self, row: Row) -> Tree:
        return self._reader.read(row)

    def _relations(self, chain: Chain) -> Iterable[Relation]:
        trees = [self.tree(each) for each in chain.sides]
        if set(chain.ops) <= {*ORDERS, *EQUALITIES}:
            return [
                ([*trees, *map(self.tree, chain.subjects)], None if set(chain.ops) <= {*EQUALITIES} else Shape.NUMBER)
            ]
        if set(chain.ops) <= {*DEFINITE, *EQUALITIES} and any(map(is_capital, trees)):
            return [([*trees, *map(self.tree, chain.subjects)], Shape.MATRIX)]
        if chain.ops == ["in"] and (points := _points_of_subgradients(chain.sides[1])):
            return [([trees[0], *map(self.tree, points)], Shape.VECTOR)]
        is_attained = chain.ops == ["in"] and trees[1].kind == "argmin"
        return [(trees, None)] if is_attained else [([each], None) for each in trees]

    def _numbers_by_custom(self, chains: Sequence[Chain]) -> dict[Symbol, Shape]:
        """Capitals that are no matrices: the limit of a sum, the factor of the identity, and a mixing weight."""
        limits = (each for sums in self.usage.ranges.values() for own in sums.values() for each in own.sup)
        counts = [each for each in limits if each.is_bare and each.text in self.usage.integers]
        bounds = (side for each in chains if set(each.ops) <= set(DEFINITE) for side in each.sides if each.ops)
        scales = [each[0] for each in bounds if len(each) == 2 and each[1].spelling in ("I", "I_{d}", "I_{n}")]
        found = [symbol_of(each) for each in (*counts, *scales) if each.kind == "LETTER" and each.text in _SCALARS]
        found += [(each, ENTRY, False) for each in self.declared.mixing]
        return dict.fromkeys(found, Shape.NUMBER)

    def _declared_shapes(self, chains: Sequence[Chain]) -> Mapping[Symbol, Shape]:
        found: dict[Symbol, Shape] = {}
        for chain in chains:
            is_member = chain.ops[-1:] == ["in"] and set(chain.ops[:-1]) <= set(EQUALITIES)
            shape = _shape_of_members(chain.sides[-1]) if is_member else None
            for row in (*chain.subjects, chain.sides[0]):
                if shape and len(row) == 1 and row[0].kind in NAMES:
                    found.setdefault(symbol_of(row[0]), shape)
        for matrix, vector in self.declared.diagonals.items():
            found |= {(matrix, "#", False): Shape.MATRIX, (vector, "#", False): Shape.VECTOR}
        for letter, shape in self.declared.shapes.items():
            found |= {(letter, scripts, False): shape for scripts in ("", "#")}
        return found

    def are_spelled_alike(self, name: Name | Call, call: Call) -> bool:
        """But for the arguments."""
        keys = self._spellings
        return name.name in keys and call.name in keys and keys[name.name] == keys[call.name]

    def primitive(self, derivative: Call) -> Name | None:
        """The f of grad f, the grad f of its Hessian and the g of g'(t), if those were used with such arguments."""
        meaning, key = self.meanings[derivative.name], self._spellings.get(derivative.name)
        if not isinstance(key, tuple) or len(derivative.arguments) <= meaning.places:
            return None
        letter, arguments = meaning.letter, derivative.arguments
        is_of_a_number = derivative.type.is_number and [each.type.rank for each in arguments[meaning.places :]] == [0]
        if key[0] == f"grad_{letter}" and arguments[meaning.places].type.is_array:
            stem, value = letter, Type.REAL
        elif key[0] == f"hessian_{letter}":
            stem, value, arguments = f"grad_{letter}", Type.VECTOR, arguments[: meaning.places + 1]
        elif key[0] == letter and letter.endswith("_prime") and is_of_a_number:
            stem, value = letter.removesuffix("_prime"), Type.REAL
        else:
            return None
        type = FunctionType(tuple(each.type if each.type.is_array else Type.REAL for each in arguments), value)
        return self._names.get((((stem, *key[1:]), len(arguments) - meaning.places), type))

    def occurrence(self, place: Hashable) -> int:
        """A number for each place at which something stands that differs wherever it occurs."""
        return self._occurrences.setdefault(place, len(self._occurrences) + 1)

    def term(self, key: Hashable, stem: str, meaning: Meaning, arguments: Sequence[Term], type: Type) -> Term:
        """A name, or its call. Two uses have one name only if their keys and types agree."""
        parameters = tuple(each.type if each.type.is_array else Type.REAL for each in arguments)
        whole = FunctionType(parameters, type) if arguments else type
        if (key, whole) not in self._names:
            stem = re.sub(r"\W+", "_", stem, flags=re.ASCII).strip("_") or "term"
            stem = f"{stem}_" if stem in RESERVED | WHEN_CALLED | {"e", "oo", "inf", DIMENSION.name} else stem
            if meaning.opaque and not meaning.is_mean:
                stem += "_" + hashlib.sha256(repr(key).encode()).hexdigest()[:4]
            name = next(
                each for k in range(1, 10**6) if (each := stem if k == 1 else f"{stem}_v{k}") not in self.meanings
            )
            is_symmetric = type == Type.MATRIX and meaning.is_symmetric
            own = Declared(name, whole, Sizes(is_symmetric=True)) if is_symmetric else Name(name, whole)
            self._names[key, whole], self.meanings[name] = own, meaning
            if isinstance(key, tuple):
                self._spellings[name] = key[0]
        return Call(self._names[key, whole], *arguments) if arguments else self._names[key, whole]


def _whole(chain: Chain) -> Row:
    return (
        *(atom for side, sign in zip(chain.sides, chain.signs, strict=False) for atom in (*side, sign)),
        *chain.sides[-1],
    )


def _points_of_subgradients(row: Row) -> list[Row]:
    triples = zip(row, row[1:], row[2:], strict=False)
    return [c.inside for a, b, c in triples if a.text == r"\partial" and b.kind in NAMES and c.bracket == "("]


def symmetric_in(assumed: Chain) -> set[tuple[str, str]]:
    """The matrices that are a whole side of the semidefinite order, or members of S^d."""
    is_ordered = bool(assumed.ops) and set(assumed.ops) <= set(DEFINITE)
    is_member = assumed.ops == ["in"] and any(each.text == r"\mathbb{S}" for each in assumed.sides[1][:1])
    rows = assumed.rows if is_ordered else assumed.rows[:-1] if is_member else []
    return {form_of(each[0]) for each in rows if len(each) == 1 and each[0].kind in NAMES and not each[0].sup}


def _beside_the_identity(chain: Chain) -> set[Symbol]:
    """The D_t of a I << D_t."""
    if not chain.ops or not set(chain.ops) <= set(DEFINITE) or all("I" not in letters_in(e) for e in chain.sides):
        return set()
    return {symbol_of(each[0]) for each in chain.sides if len(each) == 1 and each[0].kind in NAMES and each[0].sub}


def _acting(trees: Sequence[Tree]) -> set[Symbol]:
    """The symbols that stand before a factor, under a transpose or below a norm."""
    products = (each for each in trees if each.kind in ("mul", "transpose"))
    factors = (e.head for each in products for e in each.parts[:-1] or each.parts if e.kind == "symbol")
    weights = (e for each in trees if each.kind == "norm" for e in each.head.sub[:1] if e.kind in NAMES)
    return set(map(symbol_of, (*factors, *weights)))


def _members(chain: Chain) -> set[str]:
    """The letters that it puts in an R^d."""
    is_membership = chain.ops == ["in"] and len(row := chain.sides[1]) == 1 and (sizes_of(row[0]) or size_of_set(row))
    return {each[0].text for each in chain.rows[:-1] if len(each) == 1} if is_membership else set()


def _shape_of_members(row: Row) -> Shape | None:
    text = row[0].text + (f"^{spelled(row[0].sup)}" if row[0].sup else "") if len(row) == 1 else ""
    if size_of_set(row):
        return Shape.VECTOR
    if text.startswith(r"\mathbb{S}^"):
        return Shape.MATRIX
    if not (text.startswith("R") and row[0].kind == "SET"):
        return Shape.NUMBER if text in ("(", "[", "([", "[(") and len(row[0].inside) > 1 else None
    size = text.partition("^")[2].partition("_")[0].replace(" ", "")
    return Shape.NUMBER if not size.strip("+*") else Shape.MATRIX if "x" in size[1:] else Shape.VECTOR
