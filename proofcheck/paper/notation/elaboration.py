"""A tree as a typed term. It is read as the shape that its place asks for, so no formula is ill-typed."""

from __future__ import annotations

from collections.abc import Sequence, Set
from fractions import Fraction
from functools import reduce

from ...claims.premises import DIMENSION, EUCLIDEAN
from ...core.linear import constant, shifted
from ...core.terms import ONE, ZERO, Apply, Call, Name, Number, Over, Term
from ...core.types import Type
from ...read.cursor import MAX_DIGITS
from ...read.latex.nodes import NAMES
from .atoms import Atom, has_kind, letters_in, spelled, walk
from .dots import with_sums
from .gaussians import laws_of_divergence
from .integrals import IntegralReader
from .optima import Law, OptimumReader
from .rounds import form_of_mean
from .shapes import OF_A_MATRIX, Shape, is_capital, is_eye, is_transposed
from .symbols import HESSIAN, TYPES
from .trees import Tree
from .usage import form_of, is_sign
from .vocabulary import Meaning

NUMBER, VECTOR, MATRIX = Shape.NUMBER, Shape.VECTOR, Shape.MATRIX

_EUCLIDEAN = ("", "2", "ell_{2}")
_OPPOSITE = ({"<", ">="}, {">", "<="}, {"==", "!="})
_LARGEST_EXPONENT = 64


class Elaboration(OptimumReader, IntegralReader):
    sign: int | None = None  # that is taken for each plus-or-minus. With 0 its term is added and subtracted.

    def shape(self, tree: Tree) -> Shape | None:
        is_index = tree.kind == "symbol" and tree.head.is_bare and tree.head.text in self.bound
        return NUMBER if is_index and self.bound[tree.head.text].type.is_whole else self.vocabulary.shapes.of(tree)

    def read(self, tree: Tree, shape: Shape) -> Term:
        if tree.doubt:
            self.doubts.append(tree.doubt)
        self.is_hedged |= tree.is_hedged
        parts = tree.parts
        own = {NUMBER: self._of_arrays, VECTOR: self._by_coordinates, MATRIX: self._matrix}[shape](tree)
        if own is not None:
            return own
        if shape == MATRIX and tree.kind not in ("add", "neg", "bracket", "div", "over", "number", "call"):
            return self.opaque(tree.row, shape, is_unique=tree.kind in ("dots", "order"))
        match tree.kind:
            case "add":
                kept = [each for each in parts if each.kind != "either" or self.sign != 0]
                return with_sums(self, kept, shape) if kept[1:] else self.read(kept[0], shape) if kept else ZERO
            case "either" if self.sign:
                term = self.read(parts[0], shape)
                return term if (self.sign > 0) == (tree.head.text == "pm") else -term
            case "neg":
                return -self.read(parts[0], shape)
            case "bracket":
                return self.read(parts[0], shape)
            case "symbol" if self.shape(tree) == shape:
                return self.symbol(tree.head, shape)
            case "call" | "gradient" if self.shape(tree) == shape:
                return self._call(tree, shape)
            case "nearest" if shape == VECTOR:
                return self._nearest(tree)
            case "nearest":
                return self.call(tree.head, [self.read(parts[0], shape)], shape)
            case "argmin" | "extreme":
                return self._extreme(tree, self.opaque(tree.row, shape))
            case "mul":
                return self._product(tree, shape)
            case "div" if self.shape(parts[1]) in (NUMBER, None) and parts[1].kind != "dots":
                return self.read(parts[0], shape) / self.read(parts[1], NUMBER)
            case "over":
                return self._over(tree, shape)
            case "integral":
                return self._integral(tree, shape)
            case "cases":
                return self._cases(tree, shape)
            case "mean":
                return self._mean(tree, shape)
            case "number" if spelled(tree.row) == "0":
                return ZERO
        found = self._number(tree) if shape == NUMBER else None
        if found is None and tree.kind == "symbol" and tree.head.kind != "BOLD" and self.shape(tree) == NUMBER:
            return self.symbol(tree.head, shape)
        if found is None and shape == NUMBER and tree.kind == "symbol" and self._is_an_index(tree.head):
            return self.index(tree.head.text)  # though the letter is a vector elsewhere
        is_unique = tree.kind in ("dots", "order")
        return self.opaque(tree.row, shape, is_unique=is_unique) if found is None else found

    def _is_an_index(self, atom: Atom) -> bool:
        return self.is_in_a_script and atom.is_bare and atom.kind == "LETTER" and atom.text in self._indices

    def _cases(self, tree: Tree, shape: Shape) -> Term:
        """Where no case applies, the value is opaque."""
        values, tests = tree.parts[::2], tree.parts[1::2]
        if len(tests) == len(values) == 2 and self._are_opposite(*tests):
            tests = tests[:1]
        term = self.read(values[-1], shape) if len(values) > len(tests) else self.opaque(tree.row, shape)
        for value, test in reversed(list(zip(values, tests, strict=False))):
            if test.head.text not in ("==", "!=") and {VECTOR, MATRIX} & set(map(self.shape, test.parts)):
                condition = self.opaque(test.row, NUMBER) > ZERO  # of two vectors, neither may be the greater
            else:
                condition = Apply(test.head.text, *(self.read(each, NUMBER) for each in test.parts))
            term = Apply("if", condition, self.read(value, shape), term)
        return term

    def _are_opposite(self, test: Tree, other: Tree) -> bool:
        """As a >= 0 and a < 0 are. Two vectors may be in neither order."""
        is_of_numbers = {VECTOR, MATRIX}.isdisjoint(map(self.shape, test.parts))
        is_alike = [each.row for each in test.parts] == [each.row for each in other.parts]
        return is_alike and is_of_numbers and {test.head.text, other.head.text} in _OPPOSITE

    def _number(self, tree: Tree) -> Term | None:
        parts, head = tree.parts, tree.head
        match tree.kind:
            case "number" if len(head.text) <= MAX_DIGITS:
                return Number(Fraction(head.text))
            case "norm" | "Abs":
                return self._size(tree)
            case "variance" if self.shape(parts[0]) == NUMBER:
                value, form = self.read(parts[0], NUMBER), form_of_mean(head).text
                return self.mean(form, [], value**2) - self.mean(form, [], value) ** 2 if value.free else ZERO
            case "size" | "variance":
                return abs(self.opaque(tree.row, NUMBER))
            case "inner" if MATRIX not in map(self.shape, parts):
                return _inner(*(self.read(each, VECTOR) for each in parts))
            case "transpose" if head.text == "T" and self.shape(parts[0]) == NUMBER:
                self.doubts += [] if parts[0].kind != "symbol" else ["the T above is a power, and no transpose"]
                return self.read(parts[0], NUMBER) ** self.index("T")
        if not parts or head.text in OF_A_MATRIX or not {NUMBER, None} >= set(map(self.shape, parts)):
            return None
        if tree.kind not in ("pow", "root", "apply", "positive"):
            return None
        first, *others = (self.read(each, NUMBER) for each in parts)
        match tree.kind:
            case "pow":
                is_small = -_LARGEST_EXPONENT <= (constant(others[0]) or 0) <= _LARGEST_EXPONENT
                return first ** others[0] if is_small or not first.free else None
            case "root":
                return first ** (ONE / others[0]) if others else Apply("sqrt", first)
            case "positive":
                return Apply("Max", first, ZERO)
        is_undefined = head.text == "binomial" and not all(each.type.is_whole for each in (first, *others))
        return None if is_undefined else Apply(head.text, first, *others)

    def _size(self, tree: Tree) -> Term:
        inside, script = tree.parts[0], spelled(tree.head.sub)
        shape = self.shape(inside)
        if tree.kind == "Abs" and inside.kind == "symbol" and form_of(inside.head) in self.vocabulary.usage.summed:
            return self._count(inside.row)
        if tree.kind == "Abs" and shape != VECTOR:
            is_set = shape == MATRIX or any(each.kind == "WORD" for each in inside.row[:1] if len(inside.row) == 1)
            is_bracketed = inside.kind == "opaque" and inside.row[:1] and inside.row[0].bracket == "{"
            return self.opaque(tree.row, NUMBER) if is_set or is_bracketed else abs(self.read(inside, NUMBER))
        if tree.kind == "norm" and (other := self._other_norm(tree)) is not None:
            return other
        is_other = self.vocabulary.declared.has_other_norm or "*" in self.vocabulary.usage.norms
        if shape == MATRIX or script not in _EUCLIDEAN:
            return abs(self.opaque(tree.row, NUMBER))
        self.doubts += [EUCLIDEAN] if is_other and not script else []
        vector = self.read(inside, VECTOR)
        return Apply("norm", vector) if vector.type.is_array else ZERO

    def _call(self, tree: Tree, shape: Shape) -> Term:
        arguments = self.arguments(tree)
        if tree.kind == "call":
            found = self.call(tree.head, arguments, shape)
            if shape == NUMBER and len(tree.parts) == 1:  # as p_t(i) and x[i] may be
                self._as_a_coordinate(found, self._vector_named(tree.head, tree.parts[0].row))
            if is_sign(tree.head) and not self.bound and "sign" not in self.vocabulary.paper_usage.redefined:
                self.laws += _laws_of_sign(found, arguments)
            self.laws += laws_of_divergence(self, tree, found) if shape == NUMBER and not self.bound else ()
            return found
        by = tree.row[0].sub
        is_own = not by or (len(tree.parts) == 1 and spelled(by) in letters_in(tree.parts[0].row))
        if not is_own and letters_in(by) & self._indices:
            return self.opaque(tree.row, shape)
        return self.call(tree.head, arguments, shape, "grad_" if is_own else f"grad_{spelled(by)}_")

    def arguments(self, call: Tree) -> list[Term]:
        shapes, found = self.vocabulary.shapes, []
        for place, each in enumerate(call.parts):
            shape = self.shape(each) or shapes.known.get(shapes.slot(call, place), NUMBER)
            is_opaque = shape == MATRIX or (has_kind(each.row, "TIMES") and len(each.row) == 1)
            found.append(self.opaque(each.row, NUMBER) if is_opaque else self.read(each, shape))
        return found

    def _product(self, tree: Tree, shape: Shape) -> Term:
        if any(each.kind == "dots" for each in tree.parts):
            return self.opaque(tree.row, shape, is_unique=True)
        numbers, rest = self._numbers_among(tree.parts, shape)
        shapes = list(map(self.shape, rest))
        if (
            shape == VECTOR
            and rest
            and shapes[-1] in (VECTOR, None)
            and VECTOR not in shapes[:-1]
            and not is_transposed(rest[-1])
        ):
            return _times([*numbers, self._acted(rest[:-1], self.read(rest[-1], VECTOR))])
        if shape == NUMBER and shapes == [VECTOR, VECTOR] and not any(map(is_transposed, rest)):
            between = tree.row[sum(len(each.row) for each in tree.parts[: tree.parts.index(rest[1])]) :]
            is_sure = has_kind(between[:1], "TIMES") or not any(map(is_capital, rest))
            self.doubts += [] if is_sure else ["two vectors side by side are an inner product"]
            return _times([*numbers, _inner(*(self.read(each, VECTOR) for each in rest))])
        if shape == NUMBER and (not rest or shapes == [None]):
            return _times([*numbers, *(self.read(each, NUMBER) for each in rest)])
        if not rest:
            last = tree.parts[-1]
            return (
                _times([*numbers[:-1], self.read(last, VECTOR)])
                if self.shape(last) == NUMBER
                else self.opaque(tree.row, shape)
            )
        return _times([*numbers, self.opaque(tuple(atom for each in rest for atom in each.row), shape)])

    def _numbers_among(self, factors: Sequence[Tree], shape: Shape | None) -> tuple[list[Term], list[Tree]]:
        """The factors that are numbers, which include each u^T A v, and the others in their order."""
        numbers: list[Term] = []
        rest: list[Tree] = []
        for each in factors:
            own = self.shape(each)
            row = next((k for k, e in enumerate(rest) if is_transposed(e) and self.shape(e) == VECTOR), None)
            if own == NUMBER:
                numbers.append(self.read(each, NUMBER))
                # A number is written first.
                is_late = any(self.shape(e) == MATRIX and not is_eye(e) for e in rest) and each.kind == "symbol"
                self.doubts += [_no_matrix(each.head.text)] if is_late and each.head.text[0].isupper() else []
            elif own == VECTOR and row is not None and not is_transposed(each):
                column = self._acted(rest[row + 1 :], self.read(each, VECTOR))
                numbers.append(_inner(self.read(rest[row].parts[0], VECTOR), column))
                del rest[row:]
            else:
                rest.append(each)
        if {VECTOR, MATRIX} & {self.shape(each) for each in factors if not is_eye(each)}:
            assumed = (e for each in factors if self.shape(each) == NUMBER for e in self._assumed_numbers(each))
            self.doubts += map(_no_matrix, assumed)
        return numbers, rest

    def _assumed_numbers(self, factor: Tree) -> list[str]:
        return [each for each in self.vocabulary.shapes.assumed_numbers(factor) if each not in self._indices]

    def _acted(self, matrices: Sequence[Tree], vector: Term) -> Term:
        return reduce(lambda inner, matrix: self.applied(matrix, inner), reversed(matrices), vector)

    def applied(self, matrix: Tree, vector: Term) -> Term:
        """A matrix is an unknown function of the vector, which passes through sums and numbers."""
        parts = matrix.parts
        is_taken_apart = matrix.kind in ("add", "neg", "bracket", "div", "mul")
        if self.has_matrices or not (is_taken_apart or isinstance(vector, Name | Call)):
            self.doubts += (f"{each} is linear" for each in self._maps_in(matrix))
        if not vector.type.is_array:
            return vector
        if self.shape(matrix) == NUMBER:
            return self.read(matrix, NUMBER) * vector
        if self.has_matrices and self.shape(matrix) == MATRIX:
            return own @ vector if (own := self.read(matrix, MATRIX)).type.is_array else ZERO
        self.doubts += filter(None, [matrix.doubt])
        if (diagonal := self._diagonal(matrix)) is not None:
            return diagonal * vector
        match matrix.kind:
            case "number":
                return ZERO
            case "symbol" if (
                matrix.head.text in ("I", "Id") and spelled(matrix.head.sub) in ("", "d", "n") and not matrix.head.sup
            ):
                return vector
            case "add" if all(each.kind != "dots" for each in parts):
                return Apply("+", *(self.applied(each, vector) for each in parts))
            case "neg" | "bracket":
                return self.applied(parts[0], vector) if matrix.kind == "bracket" else -self.applied(parts[0], vector)
            case "div" if self.shape(parts[1]) == NUMBER:
                return self.applied(parts[0], vector) / self.read(parts[1], NUMBER)
            case "mul":
                numbers, rest = self._numbers_among(parts, None)
                if [(self.shape(e), is_transposed(e)) for e in rest] == [(VECTOR, False), (VECTOR, True)]:
                    column, row = self.read(rest[0], VECTOR), self.read(rest[1].parts[0], VECTOR)
                    return _times([*numbers, _inner(row, vector), column])
                if all(self.shape(each) == MATRIX for each in rest):
                    return _times([*numbers, self._acted(rest, vector)])
        return self._linearly(matrix, vector)

    def _linearly(self, matrix: Tree, vector: Term) -> Term:
        parts = vector.parts
        if not vector.type.is_array:
            return vector
        if self.shape(matrix) == MATRIX:
            if vector.op in ("+", "neg"):
                return Apply(vector.op, *(self._linearly(matrix, each) for each in parts))
            if vector.op in ("*", "/"):
                return Apply(vector.op, *(self._linearly(matrix, e) if e.type.is_array else e for e in parts))
            if isinstance(vector, Over) and vector.index not in letters_in(matrix.row):
                return vector.with_parts(self._linearly(matrix, vector.body), vector.low, vector.high)
        if (point := self._point_of_hessian(matrix)) is not None:
            return self.call(matrix.head, [point, vector], VECTOR, HESSIAN)
        is_linear = self.shape(matrix) == MATRIX and not self._maps_in(matrix)
        return self.opaque(matrix.row, VECTOR, [vector], is_linear=is_linear)

    def _maps_in(self, matrix: Tree) -> list[str]:
        """Its capitals that may be nonlinear. Tx is also how a nonexpansive or a monotone operator is applied."""
        if self.shape(matrix) != MATRIX or self._point_of_hessian(matrix) is not None:
            return []
        declared = self.vocabulary.declared
        capitals = {each.text for each in walk(matrix.row) if each.kind in NAMES and each.text[0].isupper()}
        maps = capitals - {"I", "Id"} if declared.has_operators else capitals & declared.maps
        return sorted(maps - declared.shapes.keys())

    def _mean(self, tree: Tree, shape: Shape) -> Term:
        """A call that stands for the mean until a statement is assembled."""
        head, body = tree.head, self.read(tree.parts[0], shape)
        if not body.free:
            return body
        form = form_of_mean(head)
        text, shift = self.vocabulary.declared.aliases.get(form.text, (form.text, 0))
        indices = [shifted(self.index(form.time.letter), form.time.offset + shift)] if form.time else []
        # The i of i_t is no index of the mean, and neither is its own round.
        others = {each.text for each in walk((head,)) if each.kind in NAMES and each.is_bare} & self._indices
        others -= (
            {form.time.letter}
            if form.time and form.time.letter not in text.replace("{", " ").replace("}", " ").split()
            else set()
        )
        hidden = letters_in((head,)) - self._indices - {head.text} if text == form.text else set()
        return self.mean(text, [*indices, *map(self.index, sorted(others))], body, TYPES[shape], hidden)

    def mean(
        self, form: str, indices: Sequence[Term], body: Term, type: Type | None = None, hidden: Set[str] = frozenset()
    ) -> Term:
        meaning = Meaning("", form.replace("#", "t"), is_mean=True, hidden=frozenset(hidden), form=form)
        type = type or (body.type if body.type.is_array else Type.REAL)
        return self.vocabulary.term(form, "mean", meaning, [*indices, body], type)


def _laws_of_sign(sign: Term, arguments: Sequence[Term]) -> list[Law]:
    """Those that hold whether the sign of 0 is 0, 1 or -1."""
    if [each.type.rank for each in arguments] != [sign.type.rank]:
        return []
    if not sign.type.is_array:
        return [Law(Apply("==", sign * arguments[0], abs(arguments[0])) & (sign**2 <= ONE))]
    product = Apply("==", _inner(sign, arguments[0]), Apply("norm", arguments[0], ONE))
    return [Law(product), Law(Apply("norm", sign) ** 2 <= DIMENSION)]


def _no_matrix(letter: str) -> str:
    return f"{letter} is a number, and no matrix"


def _times(factors: Sequence[Term]) -> Term:
    return reduce(Term.__mul__, factors)


def _inner(one: Term, other: Term) -> Term:
    return Apply("inner", one, other) if one.type.is_array and other.type.is_array else ZERO
