"""Terms about arrays as terms about numbers. A coordinate becomes one more index of a sequence or a table.

A Vector or a Matrix that is left in a term is one that the kernel stores, because its entries are read many times.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, reduce

from ...core.coordinates import entry as entry_of_definition
from ...core.definitions import Axis, Definition, Variable
from ...core.linear import constant
from ...core.operations import OPERATIONS, Form, form_of, is_elementwise, unfold
from ...core.ops.arrays import at, columns, dim, matrix_of, over
from ...core.ops.internal import eigenvectors, pivots
from ...core.ops.logic import ALWAYS, If
from ...core.ops.matrices import eye, frobenius, inv, trace, transpose
from ...core.ops.norms import norm, size
from ...core.ops.piecewise import Abs, Max, Min
from ...core.ops.powers import exp, log, sqrt
from ...core.ops.spectra import eigenvalues
from ...core.ops.vector_norms import max_norm, oo, p_norm
from ...core.shapes import Shapes
from ...core.statement import Statement
from ...core.symmetry import is_symmetric
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ...core.traverse import substitute
from ...core.types import Integers, SequenceType, Type

UNDEFINED = ZERO / 0

_LONGEST_PRODUCT = 8
_TINY = ONE / 10**12
_COMPUTED = ("inv", "eigenvalues", "eigenvectors", "pivots")  # from a stored matrix
_CHEAP = ("eye", "ones", "transpose", "diag", "neg")  # as quick to work out as to look up


def order_of(norm_name: str) -> Name:
    """The place in ORDERS of an unknown norm's order. Its matrix is the identity plus the variable of its name."""
    return Name(f"{norm_name}@order", Type.INT)


def within_domain(term: Term) -> Term:
    """Its definition, which is undefined where the operation is."""
    value = unfold(term)
    for requirement in OPERATIONS[term.op].domain(*term.parts) if term.type is not Type.BOOL else ():
        value = If(requirement.condition, value, UNDEFINED)
    return value


class Flattener:
    """Calling it flattens a number or a condition."""

    def __init__(self, statement: Statement, tables: Mapping[str, Definition]) -> None:
        self._symmetric, self._kinds = statement.symmetric, statement.variables
        declared = {
            name: replace(each, type=Type.MATRIX, shape=each.shape * 2) if each.type is Type.NORM else each
            for name, each in statement.variables.items()
        }
        self._shapes = Shapes(declared, {**statement.definitions, **tables}, statement.hypotheses)
        self._entry = cache(self._of_entry)
        self._done: dict[Term, Term] = {}
        self.variables: dict[str, Variable] = {}
        self.hypotheses: list[Term] = []  # on the numbers that stand for a subset or a norm
        for each in declared.values():
            self._declare(each)
        self.tables = {name: self._table(each) for name, each in tables.items()}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            flat = self._of_number(term)
            self._done[term] = self._done[flat] = flat
        return self._done[term]

    def _declare(self, variable: Variable) -> None:
        name, kind = variable.name, self._kinds[variable.name].type
        type = Type.INT if kind in (Type.INT, Type.SUBSET) else Type.REAL
        spans = tuple(Integers(*map(self._shapes.resolved, each)) for each in variable.axes)
        self.variables[name] = Variable(name, type, spans, is_symmetric=variable.is_symmetric)
        if kind is Type.SUBSET:
            self.hypotheses.append(over("ForAll", spans[0].high, lambda i: _is_between(_item(name, type, i), 1)))
        if kind is Type.NORM:
            self.variables[order_of(name).name] = Variable(order_of(name).name, Type.INT)
            self.hypotheses.append(_is_between(order_of(name), 2))

    def _table(self, table: Definition) -> Definition:
        sizes = (
            self._shapes.of(Item(table.term, *[ONE] * (1 + len(table.axes))))
            if table.term.type.of_terms.is_array
            else ()
        )
        axes = [
            Axis(Name(f"#coordinate{k}", Type.INT), Integers(ONE, self(each))) for k, each in enumerate(sizes or ())
        ]
        flat = table.rewritten(lambda body: self._entry(body, *(each.index for each in axes)))
        return replace(flat, axes=(*table.axes, *axes), along=0)

    def _sum(self, array: Term, term: Callable[..., Term], *beside: Term) -> Term:
        """Over its entries. `term` takes their indices."""

        def row(i: Term) -> Term:
            return over("Sum", self(columns(array)), lambda j: term(i, j), i, array, *beside)

        return over("Sum", self(dim(array)), term if array.type == Type.VECTOR else row, array, *beside)

    def stored(self, array: Term) -> Term:
        if self._done.get(array) == array:
            return array
        own = self._by_entries(array)
        self._done[own] = own
        return own

    def _by_entries(self, array: Term) -> Term:
        rows = self(dim(array))
        if array.type == Type.VECTOR:
            return over("Vector", rows, lambda i: self._entry(array, i), array)
        return matrix_of(rows, self(columns(array)), lambda i, j: self._entry(array, i, j), array)

    def _of_number(self, term: Term) -> Term:
        match term:
            case Item(name):
                return _item(name, term.type, *map(self, (term.index, *term.places)))
            case Apply("dim" | "columns"):
                return self(self._shapes.resolved(term))
            case Apply("at", (array, *indices)):
                return self._looked_up(array, *map(self, indices))
            case Apply("inner", (u, v)):
                arrays = [each for each in (u, v) if each.type.is_array]
                return (
                    self._sum(u, lambda *at: self._entry(u, *at) * self._entry(v, *at), v) if len(arrays) == 2 else ZERO
                )
            case Apply("norm" | "size", (v,)):
                return sqrt(self(Apply("inner", v, v))) if v.type.is_array else Abs(self(v))
            case Apply("**", (base, Number(power))) if power == 2 and base.op in ("norm", "frobenius"):
                return self(Apply("inner", *base.parts * 2))
            case Apply("==" | "!=" as op, (left, right)) if (left - right).type.is_array:
                return Apply(op, self(size(left - right)), ZERO)
            case Apply("given", (first, *others)):
                return Apply(
                    "given", self(first), *(self(size(each) if each.type.is_array else each) for each in others)
                )
            case Apply("det", (matrix,)):
                return term.with_parts(self.stored(matrix))
            case Apply("membership", (Name(name), index)):
                return Number(2) * _item(name, Type.INT, self(index)) - 1
            case Apply("symmetric" | "any_norm" | "dual" | "weighted_norm"):
                return self._special(term)
        if form_of(term) in (Form.DERIVED, Form.MACRO):
            return self(within_domain(term))
        return term.with_parts(*map(self, term.parts))

    def _special(self, term: Term) -> Term:
        first, last = term.parts[0], term.parts[-1]
        if term.op == "symmetric":
            is_near = frobenius(first - transpose(first)) <= _TINY * frobenius(first)
            return ALWAYS if is_symmetric(first, self._symmetric) else self(is_near)
        if term.op == "weighted_norm":
            return If(self(Apply("symmetric", last)), self._weighted_norm(first, last), UNDEFINED)
        matrix, own = eye(dim(last)) + Name(first.name, Type.MATRIX), order_of(first.name)
        image, order = (matrix @ last, own) if term.op == "any_norm" else (last @ inv(matrix), Number(2) - own)
        return self(If(order < 1, p_norm(image, 1), If(order < 2, norm(image), max_norm(image, oo))))

    def _weighted_norm(self, x: Term, matrix: Term) -> Term:
        """The last pivot of [[A, x], [x, 0]] is -inner(x, inv(A) @ x), and shows too whether A is definite."""
        n = self(dim(x))
        if matrix.op != "inv":
            definite = at(pivots(self.stored(matrix + _TINY * (trace(matrix) + _TINY**20) * eye(n))), n) > ZERO
            return If(definite, sqrt(self(Apply("inner", x, matrix @ x))), UNDEFINED)

        def bordered(i: Term, j: Term) -> Term:
            return If(i <= n, self._entry(matrix.parts[0], i, j), If(j <= n, self._entry(x, j), ZERO))

        return sqrt(-at(pivots(matrix_of(n + 1, n + 1, bordered, x, matrix)), n + 1))

    def _looked_up(self, array: Term, *indices: Term) -> Term:
        inside = array
        while inside.op in _CHEAP and inside.type.is_array:
            inside = inside.parts[0]
        is_at_hand = isinstance(inside, Name | Item) or inside.op in _COMPUTED or not inside.type.is_array
        return self._entry(array, *indices) if is_at_hand else at(self.stored(array), *indices)

    def _of_entry(self, array: Term, *indices: Term) -> Term:
        """At flat indices. A number stands for each entry."""
        if not array.type.is_array:
            return self(array)
        match array:
            case Name(name):
                return _item(name, Type.REAL, *indices)
            case Item(name):
                return _item(name, Type.REAL, *map(self, (array.index, *array.places)), *indices)
            case Apply("given", (first, *others)):
                return Apply(
                    "given", self._entry(first, *indices), *(self(size(e) if e.type.is_array else e) for e in others)
                )
            case Apply(op, (matrix,)) if op in _COMPUTED:
                return at(Apply(op, self.stored(matrix)), *indices)
            case Apply("singular_values", (matrix,)):
                return sqrt(Max(ZERO, self._entry(eigenvalues(_gram(matrix)), *indices)))
            case Apply("mpow" | "expm" | "logm"):
                return self._of_function(array, *indices)
            case Over():
                return (
                    self(entry_of_definition(array, *indices)) if array.op != "Sum" else self._of_sum(array, *indices)
                )
            case Apply(op) if op in ("+", "neg", "*", "/", "if", "discounted") or is_elementwise(array):
                return self(array.with_parts(*(self._entry(each, *indices) for each in array.parts)))
        return self._entry(within_domain(array), *indices)

    def _of_sum(self, total: Over, *indices: Term) -> Term:
        def term(k: Term) -> Term:
            return self._entry(substitute(total.body, {total.index: k}), *indices)

        own = over("Sum", ONE, term, total, total.body, *indices)
        return own.with_parts(own.parts[0], self(total.low), self(total.high))

    def _of_function(self, term: Term, i: Term, j: Term) -> Term:
        matrix, power = term.parts[0], constant(term.parts[-1]) if term.op == "mpow" else None
        if power is not None and power.denominator == 1 and -_LONGEST_PRODUCT <= power <= _LONGEST_PRODUCT:
            factors = [matrix if power > 0 else inv(matrix)] * abs(int(power))
            return self._entry(reduce(Term.__matmul__, factors) if factors else eye(dim(matrix)), i, j)
        function = {"expm": exp, "logm": log}.get(term.op, lambda x: x ** self(term.parts[-1]))
        own, n = self.stored(matrix), self(dim(matrix))
        values = over("Vector", n, lambda k: function(at(eigenvalues(own), k)), term)
        vectors = eigenvectors(own)
        total = over("Sum", n, lambda k: at(vectors, i, k) * at(values, k) * at(vectors, j, k), term, i, j)
        return If(self(Apply("symmetric", matrix)), total, UNDEFINED)


def _item(name: str, type: Type, *indices: Term) -> Term:
    return Item(Name(name, SequenceType(type, (), len(indices))), *indices)


def _is_between(x: Term, most: int) -> Term:
    return (x >= ZERO) & (x <= most)


def _gram(a: Term) -> Term:
    """Of the columns or of the rows, whichever are fewer."""
    count = Min(dim(a), columns(a))
    return matrix_of(
        count, count, lambda i, j: If(dim(a) >= columns(a), at(transpose(a) @ a, i, j), at(a @ transpose(a), i, j)), a
    )
