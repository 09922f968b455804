"""Which symbols are numbers, vectors and matrices, from the places in which they stand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from enum import StrEnum
from functools import lru_cache

from ...syntax.conventions import CONSTANTS, MATRICES, RANDOM, is_parameter, letter_of
from .atoms import Atom, has_kind, letters_in, spelled, split
from .trees import Tree
from .usage import ANY_INDEX, INDEX_LETTERS, is_an_entry

OF_A_MATRIX = ("trace", "det", "eig_min", "eig_max")
MIXING = ("W", "P", "A", "M", "Pi")  # matrices of weights between nodes
ENTRY = "ij"  # the form of the scripts of one weight
_MOST_ROUNDS = 6
_STEP_SIZES = ("h", "r", "s", "t", "theta", "epsilon", "varepsilon")
_NUMBERS = ("number", "norm", "Abs", "inner", "apply", "size", "variance", "positive", "coordinate")
_TRANSPARENT = ("neg", "either", "bracket", "mean", "over", "add", "nearest", "integral")
_BOUNDS = ("C", "D", "G", "K")  # a paper may have both the number G and the matrix G_t
_OF_MATRICES = MATRICES | {"X", "Y", "Z", "J", "R", "T", "Gamma", "Phi", "Pi"}


class Shape(StrEnum):
    NUMBER = "real"
    VECTOR = "vector"
    MATRIX = "matrix"  # or anything else that acts on vectors and need not commute


Symbol = tuple[str, str, bool]  # its letter, the form of its scripts, and whether it is called
Relation = tuple[Sequence[Tree], Shape | None]  # its sides, and the shape that its signs ask for


@lru_cache(maxsize=4096)
def symbol_of(atom: Atom, is_called: bool = False) -> Symbol:
    script = spelled(atom.sub)
    if atom.text in MIXING and is_an_entry(atom):
        return atom.text, ENTRY, is_called
    is_index = bool(letters_in(atom.sub) & INDEX_LETTERS) or script.isdigit() or script == ANY_INDEX
    commas = sum(each.kind == "COMMA" for each in atom.sub)
    form = ":" * (commas and has_kind(atom.sub, "COLON")) + "#" * (1 + commas)  # g_{1:t,i} lists the g_{s,i}
    return atom.text, form if is_index else script, is_called


class Shapes:
    """Sure evidence comes first, then the rest of the paper, and last what the letter usually stands for."""

    def __init__(
        self,
        relations: Iterable[Relation],
        declared: Mapping[Symbol, Shape],
        paper: Callable[[Symbol], Shape | None] | None,
        coordinates: Set[str],
        accumulators: Set[str],
    ) -> None:
        self._accumulators = accumulators
        self._products: set[tuple[Tree, ...]] = set()  # that are numbers, of factors with no known shape
        self._relations, self._paper = list(relations), paper
        self.known, self._declared = dict(declared), frozenset(declared)
        self._guesses = self._is_settled = False
        self._symbols: dict[Tree, Symbol] = {}
        self._assumed: set[Symbol] = set()  # to be numbers, for want of any evidence
        self._has_means = any(
            tree.kind == "mean" for sides, _ in self._relations for each in sides for tree in each.walk()
        )
        trees = [tree for sides, _ in self._relations for side in sides for tree in side.walk()]
        self._coordinates = coordinates
        self._iterates = {e.head.text for e in trees if e.kind == "symbol" and spelled(e.head.sub[:1]) in ("t", "k")}
        symbols = {self._symbol(each): each.head for each in trees if each.kind in ("symbol", "call")}
        self._bold = {symbol for symbol, atom in symbols.items() if atom.kind == "BOLD"}
        for symbol in self._bold:
            self.known.setdefault(symbol, Shape.MATRIX if letter_of(symbol[0])[0].isupper() else Shape.VECTOR)
        if accumulators:
            # A lemma on numbers may use the letter too.
            has_vectors = any(each.kind in ("norm", "inner", "gradient") for each in trees)
            self._take_accumulators(each for each in symbols if has_vectors or letter_of(each[0]) == "v")
        self._spread()
        others = {self._symbol(e) for e in trees if spelled(split(e.head.sub, "COMMA")[-1]) not in coordinates}
        self._seed(symbols.keys() - others, self._of_coordinate)
        self._seed(symbols, self._of_whole)
        numbers = self._lone_namesakes()
        self._seed(symbols, lambda each: Shape.NUMBER if each in numbers else self._of_namesake(each))
        if paper is not None:
            self._seed(symbols, lambda each: paper(each) if paper(each) != Shape.MATRIX else None)
            self._guesses = True
            self._spread()
            self._seed(symbols, paper)
            self._seed(self._beside_matrices(trees), lambda _: Shape.MATRIX)
            self._assumed = symbols.keys() - self.known.keys()
            self._seed(symbols, lambda each: None if self._may_be_a_matrix(each) else Shape.NUMBER)

    def _take_accumulators(self, symbols: Iterable[Symbol]) -> None:
        """Their rules come first, since an inequality between them may be one in each coordinate."""
        for each in (e for e in symbols if letter_of(e[0]) in self._accumulators):
            if self.anywhere(each) == Shape.VECTOR:
                self.known[each] = Shape.VECTOR
        if self._paper is None:
            relations, self._relations = self._relations, [each for each in self._relations if not each[1]]
            self._spread()
            self._relations = relations

    def _seed(self, symbols: Iterable[Symbol], guess: Callable[[Symbol], Shape | None]) -> None:
        new = {each: shape for each in symbols if each not in self.known and (shape := guess(each))}
        self.known |= new
        if new or not self._is_settled:
            self._spread()

    def _of_coordinate(self, symbol: Symbol) -> Shape | None:
        """Of a symbol whose last index always runs over the dimension."""
        return Shape.NUMBER if self.anywhere((symbol[0], symbol[1][:-1], False)) == Shape.VECTOR else None

    def _of_whole(self, symbol: Symbol) -> Shape | None:
        """The vector v_t of the paper, beside the number v_{t,i}."""
        has_entries = self.known.get((symbol[0], f"{symbol[1]}#", False)) == Shape.NUMBER
        return Shape.VECTOR if has_entries and self.anywhere(symbol) == Shape.VECTOR else None

    def anywhere(self, symbol: Symbol) -> Shape | None:
        return self.known.get(symbol) or (self._paper(symbol) if self._paper else None)

    def _lone_namesakes(self) -> set[Symbol]:
        """As w_{t,i} is in the number c_i w_{t,i}, where it would be the only vector."""
        found = set()
        for factors in self._products:
            own = [self._symbol(each) for each in factors if each.kind == "symbol"]
            vectors = [each for each in own if (self.known.get(each) or self._of_namesake(each)) == Shape.VECTOR]
            found |= set(vectors) if len(vectors) == 1 and len(own) == len(factors) else set()
        return found

    def _beside_matrices(self, trees: Iterable[Tree]) -> Iterator[Symbol]:
        """A number is written first, so a capital after a matrix is none. Nor is H(x) before one."""
        for factors in (each.parts for each in trees if each.kind == "mul"):
            matrices = [at for at, each in enumerate(factors) if self.of(each) == Shape.MATRIX and not is_eye(each)]
            for at, each in enumerate(factors if matrices else ()):
                if _is_no_count(each) and (at > matrices[0] or (each.kind == "call" and is_capital(each))):
                    yield self._symbol(each)

    def assumed_numbers(self, factor: Tree) -> list[str]:
        """Its capitals that are read as numbers, though nothing shows that they are no matrices."""
        if factor.kind in (*_TRANSPARENT, "mul", "div", "pow", "root", "transpose"):
            parts = factor.parts[:1] if factor.kind in ("div", "pow") else factor.parts
            return [name for each in parts for name in self.assumed_numbers(each)]
        return [factor.head.text] if _is_no_count(factor) and self._symbol(factor) in self._assumed else []

    def _of_namesake(self, symbol: Symbol) -> Shape | None:
        """An x_0 or a mean of x is what x is. But a plain G is not what a bold one is."""
        others = self._bold if symbol[0][0].isupper() else ()
        known = ((k, v) for k, v in self.known.items() if k not in others)
        alike = {v for k, v in known if letter_of(k[0]) == letter_of(symbol[0]) and k[2] == symbol[2]}
        if symbol[0] in _BOUNDS:
            alike.discard(Shape.NUMBER)
        return alike.pop() if len(alike) == 1 and not symbol[2] else None

    def _spread(self) -> None:
        for _ in range(_MOST_ROUNDS):
            before = dict(self.known)
            for sides, wanted in self._relations:
                shape = wanted or next(filter(None, map(self._found, sides)), None)
                for side in sides:
                    self._demand(side, shape)
            self._is_settled = before == self.known
            if self._is_settled:
                break

    def _may_be_a_matrix(self, symbol: Symbol) -> bool:
        numbers = {"R", "T", *(RANDOM if self._has_means else ())}
        return letter_of(symbol[0]) in _OF_MATRICES - numbers and not symbol[2] and "_cal" not in symbol[0]

    def _symbol(self, tree: Tree) -> Symbol:
        if (found := self._symbols.get(tree)) is None:
            found = symbol_of(tree.head, tree.kind == "call")
            if found[0] in self._iterates and spelled(tree.head.sub) in self._coordinates:
                found = found[0], "@", found[2]  # the coordinate x_i, beside the iterate x_t
            self._symbols[tree] = found
        return found

    def of(self, tree: Tree) -> Shape | None:
        """None if it is opaque, or 0. A capital that nothing shows to be a number may be a matrix."""
        return self._found(tree, is_final=True)

    def _found(self, tree: Tree, is_final: bool = False) -> Shape | None:
        if tree.kind in ("symbol", "call"):
            symbol = self._symbol(tree)
            shape = self.known.get(symbol)
            if shape or not is_final:
                return shape
            elsewhere = self._paper(symbol) if self._paper else None
            return elsewhere or (Shape.MATRIX if self._may_be_a_matrix(symbol) else Shape.NUMBER)
        if tree.kind == "entry":  # or a block, if the matrix is not one of weights
            return Shape.NUMBER if self.known.get((tree.head.text, ENTRY, False)) == Shape.NUMBER else None
        if tree.kind == "odot":
            return Shape.VECTOR
        if tree.kind == "argmin":
            return self._found(tree.parts[1]) if len(tree.parts) == 2 else None
        if self._acts_by_coordinates(tree):
            if any(self._found(each, is_final) == Shape.VECTOR for each in tree.parts):
                return Shape.VECTOR
            if not is_final and self._beside_constants(tree.parts[-1 if tree.kind == "div" else 0]) is None:
                return None
        if tree.kind in _NUMBERS:
            return None if spelled(tree.row) == "0" else Shape.NUMBER
        if tree.kind in ("gradient", "hessian"):
            return Shape.VECTOR if tree.kind == "gradient" else Shape.MATRIX
        if tree.kind == "mul":
            return self._of_product(tree.parts, is_final)
        if tree.kind in ("div", "pow", "root", "transpose", "cases"):
            return self._found(tree.parts[0], is_final)
        shapes = {self._found(each, is_final) for each in tree.parts} if tree.kind in _TRANSPARENT else set()
        order = (Shape.VECTOR, Shape.MATRIX, Shape.NUMBER)
        return next((each for each in order if each in shapes), None)

    def _acts_by_coordinates(self, tree: Tree) -> bool:
        """Whether it is a vector if one of its parts is."""
        is_extreme = tree.kind == "apply" and tree.head.text in ("Max", "Min")
        if not (self._accumulators and (is_extreme or tree.kind in ("div", "root"))):
            return False
        return any(letter_of(each) in self._accumulators for each in letters_in(tree.parts[tree.kind == "div"].row))

    def scales(self, tree: Tree) -> bool:
        """Whether, as a vector beside another, it scales that one's coordinates."""
        inner = tree.parts if tree.kind in ("bracket", "add", "neg") else ()
        is_rate = tree.kind == "symbol" and letter_of(tree.head.text) in CONSTANTS
        is_made = tree.kind == "root" or (tree.kind == "div" and self._found(tree.parts[1]) == Shape.VECTOR)
        is_made |= tree.kind == "symbol" and spelled(tree.head.sup).startswith("-")
        return bool(self._accumulators) and (is_rate or is_made or any(map(self.scales, inner)))

    def coefficients_in(self, trees: Iterable[Tree]) -> set[str]:
        """The letters, such as h, that papers use in many ways, and that scale a vector or its square here."""
        found = set[str]()
        for factors in (each.parts for each in trees if each.kind == "mul"):
            last = factors[-1].parts[0] if factors[-1].kind == "pow" else factors[-1]
            if last.kind in ("norm", "inner") or self.of(last) == Shape.VECTOR:
                own = (each for factor in factors[:-1] for each in _in_arithmetic(factor))
                found |= {each.head.text for each in own if self.of(each) == Shape.NUMBER and _may_be_a_rate(each.head)}
        return found

    def _of_product(self, factors: Sequence[Tree], is_final: bool) -> Shape | None:
        rest = [(each, shape) for each in factors if (shape := self._found(each, is_final)) != Shape.NUMBER]
        vectors = [(is_transposed(each), at) for at, (each, shape) in enumerate(rest) if shape == Shape.VECTOR]
        if not rest:
            return Shape.NUMBER
        if len(vectors) == len(rest) == 2 and not any(each for each, _ in vectors) and self.scales(rest[0][0]):
            return Shape.VECTOR
        if len(vectors) % 2 == 0 and vectors:
            return Shape.MATRIX if vectors[-1][0] and not vectors[0][0] else Shape.NUMBER
        if vectors and not vectors[-1][0]:
            return Shape.VECTOR
        return Shape.MATRIX if not vectors and all(shape for _, shape in rest) else None

    def _demand(self, tree: Tree, shape: Shape | None) -> None:
        parts = tree.parts
        if self._accumulators and shape != Shape.NUMBER and self._demand_by_coordinates(tree, shape):
            return
        match tree.kind:
            case "symbol" | "call" | "gradient" | "hessian":
                self._demand_of_symbol(tree, shape)
            case "mul":
                self._demand_of_product(parts, shape)
            case "odot" | "coordinate":
                for part in parts:
                    self._demand(part, Shape.VECTOR)
            case "apply" | "norm" if tree.head.text in OF_A_MATRIX or spelled(tree.head.sub) in ("F", "op", "o p"):
                self._demand(parts[0], Shape.MATRIX)
            case "norm" | "inner":
                for part in parts:
                    self._demand(part, self._found(part) or Shape.VECTOR)
            case "div" | "pow" | "root":
                self._demand(parts[0], shape if tree.kind == "div" or shape == Shape.NUMBER else None)
                for part in parts[1:]:
                    self._demand(part, Shape.NUMBER)
            case "cases" | "test":
                for part in parts:
                    self._demand(part, Shape.NUMBER if tree.kind == "test" else shape)
            case "argmin" | "extreme":
                self._demand(parts[0], Shape.NUMBER)
                self._demand(parts[1], shape if tree.kind == "argmin" and len(parts) == 2 else None)
            case "integral":
                self.known.setdefault(symbol_of(tree.head), Shape.NUMBER)
                self._demand(parts[0], shape or self._found(tree))
            case "variance":
                self._demand(parts[0], self._found(parts[0]))
            case "transpose":
                self._demand(parts[0], shape)
            case "apply" | "positive" | "Abs":
                for part in parts:
                    self._demand(part, self._found(part) or (None if tree.kind == "Abs" else Shape.NUMBER))
            case _:
                for part in parts:
                    self._demand(part, shape or self._found(tree))

    def _demand_by_coordinates(self, tree: Tree, shape: Shape | None) -> bool:
        """A divisor may be a vector, and so may what stands under a root. A constant may be added to either."""
        if not self._acts_by_coordinates(tree):
            return False
        for at, part in enumerate(tree.parts):
            own = self._beside_constants(part) or (shape if tree.kind == "apply" else None)
            if tree.kind == "div" and not at:
                is_divided = self._beside_constants(tree.parts[1]) != Shape.NUMBER and _is_constant(part)
                self._demand(part, Shape.NUMBER if is_divided else self._found(part) or shape)
                continue
            for each in _addends(part):
                self._demand(each, self._found(each) or Shape.NUMBER if _is_constant(each) else own)
        return True

    def _beside_constants(self, tree: Tree) -> Shape | None:
        """That of a sum whose constants may be added to each coordinate."""
        shapes = [self._found(each) for each in _addends(tree) if not _is_constant(each)]
        return Shape.VECTOR if Shape.VECTOR in shapes else next(filter(None, shapes), None) if shapes else Shape.NUMBER

    def _demand_of_symbol(self, tree: Tree, shape: Shape | None) -> None:
        symbol = self._symbol(tree)
        is_power = shape == Shape.VECTOR and spelled(tree.head.sup) == "2"
        if shape and tree.kind in ("symbol", "call") and not is_power:
            is_wider = (shape, self.known.get(symbol)) == (Shape.MATRIX, Shape.VECTOR) and is_capital(tree)
            if symbol not in self.known or (is_wider and not (symbol[1] and symbol in self._declared)):
                self.known[symbol] = shape
        for place, argument in enumerate(tree.parts):
            slot = self.slot(tree, place)
            if found := self._found(argument) or (
                Shape.VECTOR if tree.kind in ("gradient", "hessian") and not place else None
            ):
                self.known.setdefault(slot, found)
            self._demand(argument, found or self.known.get(slot))

    def slot(self, call: Tree, place: int) -> Symbol:
        """What stands for one argument of a function."""
        return f"{call.head.text}", f"argument {place}", True

    def _is_an_outer_product(self, factors: Sequence[Tree]) -> bool:
        is_of_vectors = [self._found(each) for each in factors] == [Shape.VECTOR] * 2
        return is_of_vectors and is_transposed(factors[1]) and not is_transposed(factors[0])

    def _demand_of_product(self, factors: Sequence[Tree], shape: Shape | None) -> None:
        rest = [each for each in factors if self._found(each) != Shape.NUMBER]
        rest = [each for each in rest if each is rest[-1] or is_transposed(each) or not _is_coefficient(each)]
        wanted: dict[Tree, Shape] = {}
        row = next(
            (
                at
                for at, each in enumerate(rest[:-1])
                if is_transposed(each)
                and (shape == Shape.NUMBER or not is_capital(each) or self._found(each) == Shape.VECTOR)
            ),
            None,
        )
        if row is not None:
            wanted = {rest[row]: Shape.VECTOR} | ({rest[-1]: Shape.VECTOR} if shape == Shape.NUMBER else {})
            wanted |= {each: Shape.MATRIX for each in rest[row + 1 : -1] if is_capital(each)}
        elif rest and shape != Shape.MATRIX and (shape == Shape.VECTOR or self._found(rest[-1]) == Shape.VECTOR):
            is_outer = any(map(is_transposed, rest[1:]))
            wanted = {
                each: Shape.MATRIX for each in rest[:-1] if is_capital(each) and not (is_outer and self._found(each))
            }
            if not any(self._found(each) == Shape.VECTOR for each in rest) and (len(rest) == 1 or self._guesses):
                wanted[rest[-1]] = Shape.VECTOR
        elif shape == Shape.NUMBER and not any(self._found(each) or is_transposed(each) for each in rest):
            wanted = dict.fromkeys(factors, Shape.NUMBER) if len(rest) < 2 or self._guesses else {}
            self._products |= set() if wanted else {tuple(rest)}
        elif shape == Shape.MATRIX and all(map(is_capital, rest)) and not self._is_an_outer_product(rest):
            wanted = dict.fromkeys(rest, shape)
        elif shape == Shape.MATRIX and len(rest) == 2 and is_transposed(rest[1]) and not any(map(is_capital, rest)):
            wanted = dict.fromkeys(rest, Shape.VECTOR)
        for each in factors:
            self._demand(each, wanted.get(each) or self._found(each))


def is_transposed(tree: Tree) -> bool:
    return tree.kind == "transpose"


def _may_be_a_rate(atom: Atom) -> bool:
    return letter_of(atom.text) in _STEP_SIZES or (atom.text == "a" and not atom.sub)


def is_eye(tree: Tree) -> bool:
    return tree.kind == "symbol" and tree.head.text in ("I", "Id")


def _is_no_count(tree: Tree) -> bool:
    """Whether it is a capital, but for those of smoothness and of counts."""
    text = tree.head.text if tree.kind in ("symbol", "call") else ""
    is_count = tree.kind == "symbol" and (text == "L" or (text in ("K", "N", "T") and tree.head.is_bare))
    return text[:1].isupper() and not is_count


def is_capital(tree: Tree) -> bool:
    """Whether it holds a letter that papers use for matrices."""
    if tree.kind in ("symbol", "call"):
        return letter_of(tree.head.text) in _OF_MATRICES
    return tree.kind == "hessian" or (
        tree.kind not in _NUMBERS
        and any(map(is_capital, tree.parts[:1] if tree.kind in ("div", "pow") else tree.parts))
    )


def _addends(tree: Tree) -> list[Tree]:
    is_sum = tree.kind in ("add", "neg", "bracket")
    return [each for part in tree.parts for each in _addends(part)] if is_sum else [tree]


def _in_arithmetic(tree: Tree) -> list[Tree]:
    """Its symbols that are in no call, norm or mean."""
    is_plain = tree.kind in ("add", "neg", "bracket", "mul", "div", "root")
    if tree.kind == "pow":
        return _in_arithmetic(tree.parts[0])
    return (
        [each for part in tree.parts for each in _in_arithmetic(part)] if is_plain else [tree] * (tree.kind == "symbol")
    )


def _is_constant(tree: Tree) -> bool:
    """A coefficient with no round, so that the momentum m_t is none."""
    return _is_coefficient(tree) and not any(letters_in(each.head.sub) & INDEX_LETTERS for each in tree.walk())


def _is_coefficient(tree: Tree) -> bool:
    leaves = [each for each in tree.walk() if not each.parts]
    return all(
        e.kind == "number" or (e.kind == "symbol" and is_parameter(e.head.text) and not is_capital(e)) for e in leaves
    )
