"""Terms for coordinates, norms other than the Euclidean one, and matrices. Each function gives None for other trees."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import matmul, mul, truediv

from ...claims.premises import DIMENSION, OPERATOR_NORM
from ...core.linear import constant
from ...core.ops.matrices import eye, inv, outer
from ...core.ops.spectra import mpow
from ...core.ops.vector_norms import oo
from ...core.terms import ONE, ZERO, Apply, Over, Term
from ...core.types import Type
from .atoms import Atom, letters_in, spelled, split, walk
from .shapes import OF_A_MATRIX, Shape, is_transposed
from .symbols import HESSIAN, SymbolReader
from .trees import Tree
from .usage import letter
from .vocabulary import Meaning

NUMBER, VECTOR, MATRIX = Shape.NUMBER, Shape.VECTOR, Shape.MATRIX
_MATRIX_NORMS = {"": "opnorm", "F": "frobenius", "2": "opnorm", "op": "opnorm", "o p": "opnorm", "*": "nuclear"}


class ArrayReader(SymbolReader):
    @abstractmethod
    def shape(self, tree: Tree) -> Shape | None: ...

    @abstractmethod
    def _numbers_among(self, factors: Sequence[Tree], shape: Shape | None) -> tuple[list[Term], list[Tree]]: ...

    @property
    def has_matrices(self) -> bool:
        """Where it has none, a matrix is an unknown linear map."""
        return self.vocabulary.usage.has_matrices

    @property
    def any_norm(self) -> Term | None:
        """The norm with no subscript, where its dual occurs too."""
        if not self.vocabulary.usage.has_a_dual_norm or "" not in self.vocabulary.usage.norms or self.has_matrices:
            return None
        return self.vocabulary.term("a norm", "N", Meaning(""), (), Type.NORM)

    def _other_norm(self, tree: Tree) -> Term | None:
        inside, sub = tree.parts[0], tree.head.sub
        script = spelled(sub := sub[0].sub if len(sub) == 1 and sub[0].text == "ell" and not sub[0].sup else sub)
        if self.shape(inside) == MATRIX:
            is_known = self.has_matrices and script in _MATRIX_NORMS
            self.doubts += [OPERATOR_NORM] if is_known and not script else []
            return _of(_MATRIX_NORMS[script], self.read(inside, MATRIX)) if is_known else None
        if self.shape(inside) != VECTOR:
            return None
        if script in ("", "2") and (history := self._norm_of_history(inside)) is not None:
            return history
        if script in ("", "*") and (norm := self.any_norm) is not None:
            return Apply("dual" if script else "any_norm", norm, self.read(inside, VECTOR))
        if script in ("1", "infinity"):
            return _of("norm", self.read(inside, VECTOR), ONE if script == "1" else oo)
        if self.has_matrices and sub and self.shape(weight := self.vocabulary.tree(sub)) == MATRIX:
            matrix = self.read(weight, MATRIX)
            return _of("norm", self.read(inside, VECTOR), matrix) if matrix.type.is_array else None
        return None

    def _norm_of_history(self, tree: Tree) -> Term | None:
        """g_{1:T,i} lists the numbers g_{1,i}, ..., g_{T,i}."""
        phrases = split(tree.head.sub, "COMMA") if tree.kind == "symbol" and not tree.head.sup else []
        if len(phrases) != 2 or spelled(phrases[1]) not in self.vocabulary.usage.coordinates:
            return None
        ends, index = split(phrases[0], "COLON"), self.fresh("t")
        term = self.vocabulary.tree((replace(tree.head, sub=(Atom("LETTER", "t"), *tree.head.sub[-2:])),))
        if len(ends) != 2 or not all(ends) or self.shape(term) != NUMBER:
            return None
        low, high, outer = self.number(ends[0]), self.number(ends[1]), self.bound
        self.bound = outer | {"t": index}
        square, self.bound = self.read(term, NUMBER) ** 2, outer
        return Apply("sqrt", Over("Sum", index.name, square, low, high))

    def _of_arrays(self, tree: Tree) -> Term | None:
        """A number that is made of them."""
        parts, shapes = tree.parts, set(map(self.shape, tree.parts))
        if tree.kind == "coordinate" and shapes == {VECTOR}:
            return _of("at", self.read(parts[0], VECTOR), self.number(tree.head.sub))
        is_of_matrices = tree.kind == "inner" or (tree.kind == "apply" and tree.head.text in OF_A_MATRIX)
        if is_of_matrices and self.has_matrices and shapes == {MATRIX}:
            matrices = [self.read(each, MATRIX) for each in parts]
            if all(each.type.is_array for each in matrices):
                return Apply("inner" if tree.kind == "inner" else tree.head.text, *matrices)
        return None

    def _by_coordinates(self, tree: Tree) -> Term | None:
        parts = tree.parts
        if tree.kind == "odot" and all(self.shape(each) in (VECTOR, None) for each in parts):
            return self.read(parts[0], VECTOR) * self.read(parts[1], VECTOR)
        if not self.vocabulary.is_by_coordinates or not (parts or tree.kind == "symbol"):
            return None
        if tree.kind == "div" and self.shape(parts[1]) == VECTOR and MATRIX not in map(self.shape, parts):
            return _by_coordinates(truediv, *map(self._in_place, parts))
        if self.shape(tree) != VECTOR:
            return None
        if tree.kind == "symbol" and self._has_a_power(tree.head):
            return self.call(replace(tree.head, sup=()), (), VECTOR) ** self.number(tree.head.sup)
        if tree.kind == "mul":
            shapes = list(map(self.shape, parts))
            is_scaled = shapes.count(VECTOR) == 2 and set(shapes) <= {VECTOR, NUMBER}
            is_scaled &= not any(map(is_transposed, parts))
            return _by_coordinates(mul, *map(self._in_place, parts)) if is_scaled else None
        if tree.kind == "root" and len(parts) == 1:
            return Apply("sqrt", vector) if (vector := self._in_place(parts[0])).type.is_array else None
        if tree.kind == "pow" and not letters_in(parts[1].row) and parts[0].kind in ("bracket", "gradient"):
            return _by_coordinates(pow, self._in_place(parts[0]), self.read(parts[1], NUMBER))
        if tree.kind == "apply" and len(parts) == 2:
            return _by_coordinates(partial(Apply, tree.head.text), *map(self._in_place, parts))
        return None

    def _has_a_power(self, atom: Atom) -> bool:
        """As v_t^{1/2} does. The 2 of x_t^2 is an index if another index ever stands there."""
        is_numeric = bool(atom.sub) and not letters_in(atom.sup) and spelled(atom.sup) not in ("0", "1")
        is_numeric = is_numeric and any(each.kind == "NUMBER" for each in walk(atom.sup))
        if spelled(atom.sup).isdigit() and letter(atom) in self.vocabulary.paper_usage.numbered:
            return False
        return is_numeric and not self.vocabulary.usage.has_an_index_above(letter(atom))

    def _in_place(self, tree: Tree) -> Term:
        """An operand of an operation by coordinates, in which a number is added to each."""
        if self.shape(tree) == VECTOR and tree.kind in ("add", "bracket", "neg"):
            terms = list(map(self._in_place, tree.parts))
            return -terms[0] if tree.kind == "neg" else Apply("+", *terms) if terms[1:] else terms[0]
        return self.read(tree, NUMBER if self.shape(tree) == NUMBER else VECTOR)

    def _diagonal(self, matrix: Tree) -> Term | None:
        """Of V_t or a power of it, where V_t = diag(v_t)."""
        atom = matrix.head
        text = self.vocabulary.declared.diagonals.get(atom.text) if matrix.kind == "symbol" and atom.sub else None
        if text is None or (atom.sup and not self._has_a_power(atom)):
            return None
        vector = self.call(replace(atom, text=text, sup=()), (), VECTOR)
        return vector ** self.number(atom.sup) if atom.sup else vector

    def _matrix(self, tree: Tree) -> Term | None:
        parts = tree.parts
        if self.shape(tree) != MATRIX and not (tree.kind == "symbol" and self._is_identity(tree.head)):
            return None
        match tree.kind:
            case "symbol":
                return self._matrix_named(tree.head)
            case "hessian" if self.has_matrices and (point := self._point_of_hessian(tree)) is not None:
                return self.call(tree.head, [point], MATRIX, HESSIAN)
            case "transpose":
                usage = self.vocabulary.usage
                is_a_count = tree.head.text == "T" and (usage.mentions_t or "T" in usage.ends | usage.integers)
                self.doubts += ["the T above a matrix is a transpose"] if is_a_count else []
                return _of("transpose", self.read(parts[0], MATRIX))
            case "pow" if not letters_in(parts[1].row):
                return self._power(self.read(parts[0], MATRIX), self.read(parts[1], NUMBER))
            case "root" if len(parts) == 1:
                return self._power(self.read(parts[0], MATRIX), ONE / 2)
            case "mul":
                return self._matrix_product(parts)
        return None

    def _point_of_hessian(self, tree: Tree) -> Term | None:
        is_plain = tree.kind == "hessian" and spelled(tree.row[0].sup) == "2" and not tree.row[0].sub
        point = self.read(tree.parts[0], VECTOR) if is_plain and list(map(self.shape, tree.parts)) == [VECTOR] else None
        return point if point is not None and point.type.is_array else None

    def _is_identity(self, atom: Atom) -> bool:
        return atom.text in ("I", "Id") and spelled(atom.sub) in ("", self.vocabulary.size) and not atom.sup

    def _matrix_named(self, atom: Atom) -> Term | None:
        if self._is_identity(atom):
            return eye(DIMENSION)
        script = spelled(atom.sup)
        is_power = script and not letters_in(atom.sup) and script not in ("0", "1") and script[-1] in "0123456789}"
        if is_power and (script.startswith("-") or letter(atom) not in self.vocabulary.usage.iterates):
            return self._power(self.call(replace(atom, sup=()), (), MATRIX), self.number(atom.sup))
        return self.call(atom, (), MATRIX)

    def _power(self, matrix: Term, power: Term) -> Term | None:
        if not matrix.type.is_array or (value := constant(power)) is None:
            return None
        return inv(matrix) if value == -1 else mpow(matrix, power)

    def _matrix_product(self, factors: Sequence[Tree]) -> Term | None:
        numbers, rest = self._numbers_among(factors, None)
        terms: list[Term] = []
        for each in rest:
            if self.shape(each) not in (VECTOR, MATRIX):
                return None
            if self.shape(each) == MATRIX:
                terms.append(self.read(each, MATRIX))
            elif not is_transposed(each):
                terms.append(self.read(each, VECTOR))
            elif terms and terms[-1].type == Type.VECTOR and (row := self.read(each.parts[0], VECTOR)).type.is_array:
                terms[-1] = outer(terms[-1], row)
            else:
                return None
        if not terms or any(each.type != Type.MATRIX for each in terms):
            return None
        return reduce(mul, [*numbers, reduce(matmul, terms)])


def _of(op: str, array: Term, *others: Term) -> Term:
    """For an operation that takes 0 to 0."""
    return Apply(op, array, *others) if array.type.is_array else ZERO


def _by_coordinates(operation: Callable[[Term, Term], Term], *operands: Term) -> Term | None:
    return reduce(operation, operands) if any(each.type.is_array for each in operands) else None
