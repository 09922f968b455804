"""The textbook bounds on norms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import permutations, product

from ..core.linear import from_linear_form, linear_form
from ..core.terms import ONE, Apply, Over, Term, addends
from ..core.traverse import substitute
from ..core.types import Type
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Theorem
from .printed_shapes import TWO, Bound, Shapes, is_square_of_norm, overs, signed
from .triggers import slotted

_CAUCHY_SCHWARZ = "weighted-cauchy-schwarz-for-vectors"


class NormShapes(Shapes):
    def bounds(self) -> Iterator[Bound]:
        yield from self._of_differences()
        yield from self._of_paths()
        yield from self._of_stated_moves()
        yield from self._of_images()
        yield from self._of_matrix_products()

    def of_squares(self) -> Iterator[Bound]:
        squares = [each for each in self._all if is_square_of_norm(each)]
        for square in (each for each in squares if each in self._small):
            vector = square.parts[0].parts[0]
            if isinstance(vector, Over) and vector.op == "Sum" and vector.has_whole_limits:
                yield from self._of_weighted_sum(square, vector)
            if vector.op == "+" and not any(each.op == "inner" for each in self._all):
                yield from self._by_young(square, vector)
        for fact, one, other in self._equal_vectors() if len(squares) > 1 else ():
            old, new = Apply("norm", one) ** 2, Apply("norm", other) ** 2
            if old in squares and other.op == "*":  # no rewriting can use it, since the factor may be 0
                yield Bound(old, new, "==", partial(self._equal_norms, fact))

    def _equal_vectors(self) -> Iterator[tuple[Theorem, Term, Term]]:
        for fact in self._session.facts(self._context):
            if fact.statement.op == "==" and all(each.type == Type.VECTOR for each in fact.statement.parts):
                yield from ((fact, one, other) for one, other in permutations(fact.statement.parts))

    def _by_young(self, square: Term, vector: Term) -> Iterator[Bound]:
        """Where the other side has (1 + r) times the square of one addend."""
        for weight, own in (each.parts for each in self._large if each.op == "*" and is_square_of_norm(each.parts[1])):
            u, form = own.parts[0].parts[0], linear_form(weight)
            if u in vector.parts and form.pop(ONE, 0) == 1 and form and min(form.values()) > 0:
                others = [each for each in vector.parts if each != u]
                v, r = others[0] if len(others) == 1 else vector - u, from_linear_form(form)
                weights, rest = _weighted(v)
                new = weight * own + (1 + 1 / r) * reduce(Term.__mul__, weights, ONE) ** 2 * Apply("norm", rest) ** 2
                yield Bound(square, new, "<=", self._law("young-for-vectors", u=u, v=v, r=r))

    def stated_sizes(self) -> Iterator[Bound]:
        for fact in (each for each in self._session.facts(self._context) if gap_of(each.statement)):
            small, large = smaller_first(fact.statement)
            if is_square_of_norm(small) and small in self._small:
                yield Bound(small, large, "<=", partial(self._prover.briefly, self._context, fact.statement))
            elif small.op == "norm" and small**2 in self._small:
                yield Bound(small**2, large**2, "<=", self._law("larger-base", x=small, y=large, r=TWO))

    def _equal_norms(self, equation: Theorem) -> Theorem | None:
        u, v = equation.statement.parts
        return rules.detached(self._context, self._session.law(self._context, "equal-norms", u=u, v=v), [equation])

    def _of_weighted_sum(self, square: Term, total: Over) -> Iterator[Bound]:
        weights, vector = _weighted(total.body)
        if not any(total.index in each.free for each in weights):
            return
        weight = reduce(Term.__mul__, weights)
        a, g, squares = (
            Over("Sum", total.index, each, total.low, total.high)
            for each in (weight, vector, weight * Apply("norm", vector) ** 2)
        )
        if any(is_square_of_norm(e) for each in overs(self._large, "Sum") for e in inside(each.body)):
            law = self._law("square-of-a-weighted-sum", a=slotted(a), g=slotted(g), lo=total.low, hi=total.high)
            yield Bound(square, a * squares, "<=", law)

    def _of_differences(self) -> Iterator[Bound]:
        """Of two squared norms, where the other side has the distance between their vectors, and not its square."""
        ones, others = ([e for e in side if is_square_of_norm(e)] for side in (self._small, self._large))
        normal = self._context.algebra.normal
        for one, other, size in product(ones, others, [each for each in self._large if each.op == "norm"]):
            u, v, w = one.parts[0].parts[0], other.parts[0].parts[0], size.parts[0]
            norms = (one.parts[0], other.parts[0], size)
            is_plain = all(len(each.parts) == 1 and each.parts[0].type == Type.VECTOR for each in norms)
            if is_plain and not (normal(u - v - w) and normal(u - v + w)):
                new = other + (one.parts[0] + other.parts[0]) * size
                yield Bound(one, new, "<=", self._law("difference-of-squares", u=u, v=v))

    def _of_paths(self) -> Iterator[Bound]:
        """The distance between two terms of a sequence, by the lengths of the moves from one to the other."""
        sizes = [each for each in self._small if each.op == "norm" or is_square_of_norm(each)]
        for size, total in product(sizes, overs(self._large, "Sum")):
            is_square, span = size.op == "**", {"lo": total.low, "hi": total.high}
            lengths = (each for each, _ in signed(slotted(total)) if each.op == "norm" or is_square_of_norm(each))
            for length in (each for each in lengths if (each.op == "**") == is_square):
                move = (length.parts[0] if is_square else length).parts[0]
                if move.op != "+" or move.type != Type.VECTOR or any(e.op == "Sum" for e in inside(size)):
                    continue
                if is_square:
                    proof = self._law(_CAUCHY_SCHWARZ, a=ONE, b=length, g=move, **span)
                else:
                    proof = self._law("triangle-for-sums", g=move, **span)
                added = total.with_parts(substitute(length, {rules.SLOT.name: total.variable}), *total.parts[1:])
                yield Bound(size, (total.high - total.low + 1) * added if is_square else added, "<=", proof)

    def _of_stated_moves(self) -> Iterator[Bound]:
        """A squared distance that an equation gives as that of a sum, as after some local steps."""
        squares = [each for each in self._small if is_square_of_norm(each) and overs(self._large, "Sum")]
        for square, (_, _, value) in product(squares, self._equal_vectors() if squares else ()):
            for total in overs(list(addends(value)), "Sum"):
                if not self._context.algebra.normal(square - Apply("norm", total) ** 2):
                    move, span = slotted(total), {"lo": total.low, "hi": total.high}
                    law = self._law(_CAUCHY_SCHWARZ, a=ONE, b=Apply("norm", move) ** 2, g=move, **span)
                    added = total.with_parts(Apply("norm", total.body) ** 2, total.low, total.high)
                    yield Bound(square, (total.high - total.low + 1) * added, "<=", law)

    def _of_images(self) -> Iterator[Bound]:
        """A vector that is known to be a matrix times another."""
        vectors = [each.parts[0] for each in self._large if each.op == "norm"]
        matrices = [each.parts[0] for each in self._large if each.op == "opnorm"]
        for size, matrix, vector in product([each for each in self._small if each.op == "norm"], matrices, vectors):
            image, law = Apply("norm", matrix @ vector), self._law("operator-norm", A=matrix, u=vector)
            for fact, one, other in self._equal_vectors():
                if (one, other) == (size.parts[0], matrix @ vector):
                    yield Bound(size, image, "==", partial(self._equal_norms, fact))
            if not self._context.algebra.normal(size - image):
                yield Bound(size, Apply("opnorm", matrix) * Apply("norm", vector), "<=", law)

    def _of_matrix_products(self) -> Iterator[Bound]:
        """The factor whose Frobenius norm is on the other side keeps it, and the other gets its operator norm."""
        kept = {e.parts[0] for each in self._large for e in inside(each) if e.op == "frobenius"}
        for old in self._small:
            size = old.parts[0] if old.op == "**" and old.parts[1] == TWO else old
            if size.op == "frobenius" and size.parts[0].op == "@" and not kept.isdisjoint(size.parts[0].parts):
                one, other = size.parts[0].parts
                ops = ("frobenius", "opnorm") if one in kept else ("opnorm", "frobenius")
                new = Apply(ops[0], one) * Apply(ops[1], other)
                law = self._law("frobenius-norm-of-a-product", A=one, B=other)
                yield (
                    Bound(old, new, "<=", law)
                    if old == size
                    else Bound(old, new**2, "<=", partial(self._squared, law, size, new))
                )

    def _squared(self, bound: Callable[[], Theorem | None], small: Term, large: Term) -> Theorem | None:
        fact, law = bound(), self._session.law(self._context, "larger-base", x=small, y=large, r=TWO)
        return fact and self._applied_with(law, fact)


def _weighted(vector: Term) -> tuple[list[Term], Term]:
    """The numbers that multiply it, and the rest."""
    weights = []
    while vector.op == "*":
        weight, vector = vector.parts if vector.parts[0].type.is_number else vector.parts[::-1]
        weights.append(weight)
    return weights, vector
