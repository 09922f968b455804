"""The laws of matrices, at the values that an atom or a term suggests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations, product

from ..core.ops.matrices import stacked, transpose
from ..core.ops.spectra import polar
from ..core.symmetry import factors_of
from ..core.terms import ONE, ZERO, Apply, Term
from ..core.types import Type
from ..errors import IllFormed
from .goals import inside
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import Poly
from .logic.products import joined
from .session import Session
from .triggers import MOST_PARTNERS

Facts = Iterator[Theorem | None]

_SPECTRA = {"inv": ("spectrum-of-the-inverse",), "expm": ("spectrum-of-the-exponential",)}
_SPECTRA["mpow"] = ("spectrum-of-a-power", "spectrum-of-a-negative-power")  # type: ignore[assignment]


def well_formed_law(session: Session, context: Context, name: str, values: Mapping[str, Term | int]) -> Theorem | None:
    """None if the values' sizes do not fit the law."""
    if not session.theory.has_sizes:
        return session.law(context, name, **values)
    with suppress(IllFormed):
        return session.law(context, name, **values)
    return None


def own_matrix_facts(session: Session, context: Context, atom: Term) -> Facts:
    return MatrixFacts(session, context, []).own(atom)


def written_matrix_facts(session: Session, context: Context, terms: Sequence[Term]) -> list[Theorem]:
    facts = MatrixFacts(session, context, list(terms))
    return [fact for term in terms for fact in facts.as_written(term) if fact]


class MatrixFacts:
    def __init__(self, session: Session, context: Context, partners: list[Term]) -> None:
        self._session, self._context, self._algebra, self._partners = session, context, context.algebra, partners

    def _law(self, name: str, **values: Term) -> Facts:
        """Its conclusions, if its premises can be proved."""
        with suppress(IllFormed):
            law = self._session.law(self._context, name, **values)
            theorem = self._session.applied(self._context, law, self._premise)
            yield from rules.parts(theorem) if theorem else ()

    def _premise(self, context: Context, premise: Term) -> Theorem | None:
        """A pivot such as 1 + inner(x, inv(A) @ x) is not 0 because it is positive."""
        session = self._session
        if (proved := session.side_condition(context, premise)) or premise.op != "!=" or premise.parts[0].op != "+":
            return proved
        return session.linear(context, premise, [session.closed(context, Apply(">", *premise.parts))])

    def _arguments(self, *ops: str) -> list[Term]:
        found = (
            e.parts[0] for partner in self._partners for e in inside(partner) if e.op in ops and e.parts[0] != ZERO
        )
        return list(dict.fromkeys(found))[:MOST_PARTNERS]

    def _pieces(self, matrix: Term) -> dict[Term, Term]:
        """Its words, with their weights."""
        algebra = self._algebra
        groups = algebra.normal(matrix).grouped(algebra.is_vector).items()
        return {algebra.term(Poly.of(own)): algebra.term(weight) for own, weight in groups}

    def _is_multiple(self, term: Term, of: Term) -> bool:
        with suppress(IllFormed):
            one, other = self._algebra.normal(term), self._algebra.normal(of)
            return bool(one and other and (one in (other, -other) or one.quotient(other)))
        return False

    def own(self, atom: Term) -> Facts:
        """What signs rest on."""
        match atom:
            case Apply("eig_max", (matrix,)):
                pieces = self._pieces(matrix)
                if len(pieces) > 1:
                    first = next(weight * word for word, weight in pieces.items())
                    yield from self._law("weyl", A=first, B=matrix - first)
                yield from self._of_word(next(iter(pieces))) if len(pieces) == 1 else ()
            case Apply("det", (matrix,)):
                yield from self._law("positive-determinant", A=matrix)
            case Apply("trace", (matrix,)):
                yield from self._law("trace-and-eigenvalues", A=matrix)
            case Apply("inner", (u, v)) if u != v and (form := _form(u, v)) and form[0] == form[2]:
                yield from self._law("rayleigh", A=form[1], u=form[0])
        for each in inside(atom):
            if each.op == "polar":
                yield from self._law("polar-factor", A=each.parts[0])

    def _of_word(self, word: Term) -> Facts:
        letters = factors_of(word)
        for name in _SPECTRA.get(word.op, ()):
            yield from self._law(name, **dict(zip("Ar", word.parts, strict=False)))
        if word.op == "outer" and word.parts[0] == word.parts[1]:
            yield from self._law("rank-one", u=word.parts[0])
        if half := len(letters) // 2:
            right = joined(letters[-half:])
            if len(letters) % 2:
                yield from self._law("congruence", A=letters[half], B=right)
            else:
                yield from self._law("gram-matrix", A=right)

    def as_written(self, term: Term) -> Facts:
        """Multiplying out hides these."""
        match term:
            case Apply("inner", (u, v)) if (form := _form(u, v)) and form[0] == form[2]:
                yield from self._law("rayleigh", A=form[1], u=form[0])
            case Apply("weighted_norm", (u, matrix)):
                yield from self._law("rayleigh", A=matrix, u=u)
                for other in (e.parts[0] for e in self._partners if e.op == "weighted_norm" and e.parts[1] == matrix):
                    yield from (
                        self._law("weighted-cauchy-schwarz-for-forms", A=matrix, u=u, v=other) if other != u else ()
                    )
            case Apply("p_norm" | "max_norm" as op, (Apply("+", (first, *others)), order)) if others:
                name, values = ("minkowski", {"r": order}) if op == "p_norm" else ("triangle-for-the-maximum", {})
                yield from self._law(name, u=first, v=Apply("+", *others), **values)

    def bounds(self, atom: Term) -> Facts:
        match atom:
            case Apply("eig_max", (matrix,)):
                yield from self._of_largest(matrix)
            case Apply("det", (matrix,)):
                yield from self._of_determinant(matrix)
            case Apply("trace", (matrix,)):
                yield from self._of_trace(matrix)
            case Apply("opnorm" | "nuclear", (matrix,)):
                yield from self._of_operator_norm(matrix)
                yield from self._of_nuclear_norm(matrix) if atom.op == "nuclear" else ()
            case Apply("at", (vector, index)) if not self._context.by_coordinates:
                yield from self._law("coordinate-and-norm", u=vector, n=index)
            case Apply("norm", (vector,)):
                yield from self._of_image(vector)
            case Apply("inner", (Apply("stacked", (x,)), Apply("stacked", (y,)))):
                yield from self._of_two(x, y)
                yield from self._of_image(stacked(x)) if x == y else ()
            case Apply("inner", (u, v)):
                yield from self._of_image(u) if u == v else ()
                yield from self._of_form(u, v)

    def _of_nuclear_norm(self, matrix: Term) -> Facts:
        yield from self._law("nuclear-and-frobenius-norms", A=matrix)
        for other in self._arguments("polar"):
            yield from self._law("operator-and-nuclear-norms", A=polar(other), B=matrix)
        for other in self._arguments("nuclear", "polar"):
            yield from self._law("triangle-for-the-nuclear-norm", A=other, B=matrix - other) if other != matrix else ()

    def _of_largest(self, matrix: Term) -> Facts:
        for other in self._arguments("eig_max"):
            yield from self._law("weyl", A=other, B=matrix - other)
        pieces = self._pieces(matrix)
        if len(pieces) == 2 and len(ops := {each.op for each in pieces}) == 1:
            for x, y in permutations(pieces):
                if ops == {"logm"}:
                    yield from self._law("rising-matrix-logarithm", A=x.parts[0], B=y.parts[0])
                elif ops == {"inv"} or (ops == {"mpow"} and x.parts[1] == y.parts[1]):
                    r = x.parts[1] if x.op == "mpow" else -ONE
                    for name in ("loewner-heinz", "falling-matrix-powers"):
                        yield from self._law(name, A=x.parts[0], B=y.parts[0], r=r)
        ends = {factors_of(each)[-1] for each in pieces}
        for end, other in product(ends if len(ends) == 1 else (), self._arguments("eig_max")):
            yield from self._law("congruence", A=-other, B=end)
        yield from self._law("trace-above-the-largest", A=matrix)

    def _rank_one(self, matrix: Term) -> Iterator[dict[str, Term]]:
        """The ways in which it is A + outer(u, v)."""
        written = {each: ONE for each in matrix.parts if each.op == "outer"} if matrix.op == "+" else {}
        for word, weight in (written or self._pieces(matrix)).items():
            if word.op == "outer":
                yield {
                    "A": self._algebra.term(self._algebra.normal(matrix - weight * word)),
                    "u": weight * word.parts[0],
                    "v": word.parts[1],
                }

    def _neighbours(self, matrix: Term, others: list[Term]) -> list[Term]:
        return [each for each in dict.fromkeys([*others, *(e["A"] for e in self._rank_one(matrix))]) if each != matrix]

    def _of_determinant(self, matrix: Term) -> Facts:
        for values in self._rank_one(matrix):
            yield from self._law("determinant-lemma", **values)
        has_logarithms = any(each.op == "log" for each in self._partners)
        yield from self._law("log-determinant-and-trace" if has_logarithms else "determinant-and-trace", A=matrix)
        for other in self._neighbours(matrix, self._arguments("det")):
            yield from self._law("rising-determinant", A=other, B=matrix)
            for one, two in permutations((matrix, other)) if has_logarithms else ():
                yield from self._law("concave-log-determinant", A=one, B=two)

    def _of_trace(self, letter: Term) -> Facts:
        for other in self._arguments("eig_max"):
            yield from self._law("trace-and-eigenvalues", A=other)
        if letter.op in ("mpow", "expm"):
            matrix, *power = letter.parts
            for other in self._neighbours(matrix, self._arguments(letter.op)):
                if not power:
                    yield from self._law("rising-trace-of-the-exponential", A=other, B=matrix)
                for name in ("rising-trace-of-a-power", "concave-trace-of-a-power") if power else ():
                    yield from self._law(name, A=matrix, B=other, r=power[0])
                if power and matrix.op == "+":
                    yield from self._law("subadditive-trace-of-a-power", A=other, B=matrix - other, r=power[0])

    def _of_two(self, x: Term, y: Term) -> Facts:
        """About the trace of transpose(x) @ y."""
        for one, other in dict.fromkeys(((transpose(x), y), (y, transpose(x)))):
            yield from self._law("trace-of-a-product", A=one, B=other)
            for bounded in self._arguments("eig_max"):
                yield from self._law("trace-of-a-product", A=-bounded, B=other)
        for one, other in permutations((x, y)) if self._arguments("nuclear") else ():
            yield from self._law("operator-and-nuclear-norms", A=one, B=other)
        if x.op == y.op == "expm":
            yield from self._law("golden-thompson", A=x.parts[0], B=y.parts[0])

    def _of_form(self, u: Term, v: Term) -> Facts:
        if form := _form(u, v):
            x, matrix, y = form
            if x != y:
                yield from self._law("weighted-cauchy-schwarz-for-forms", A=matrix, u=x, v=y)
                yield from self._law("operator-norm", A=matrix, u=y)
            for other in self._arguments("eig_max") if x == y else ():
                yield from self._law("rayleigh", A=other, u=x)
            forms = (_form(*each.parts) for each in self._partners if each.op == "inner" and x == y)
            for other in dict.fromkeys(e[1] for e in forms if e and e[0] == e[2] == x and e[1] != matrix):
                if other.op == matrix.op in ("inv", "mpow", "logm"):
                    yield from (*self._law("rayleigh", A=matrix - other, u=x), *self._of_largest(matrix - other))

    def _of_operator_norm(self, matrix: Term) -> Facts:
        yield from self._law("operator-and-frobenius-norms", A=matrix)
        yield from self._law("operator-norm-and-eigenvalues", A=matrix)
        factors = [e for own in self._arguments("opnorm") for e in dict.fromkeys((own, self._transposed(own)))]
        for count in (2, 3):
            for letters in product(factors, repeat=count):
                if matrix not in letters and any(
                    self._is_multiple(joined(letters), e) for e in (matrix, transpose(matrix))
                ):
                    for k in range(1, count):
                        yield from self._law("operator-norm-of-a-product", A=joined(letters[:k]), B=letters[k])
        letters = tuple(factors_of(matrix))
        for k in range(1, len(letters)):
            yield from self._law("operator-norm-of-a-product", A=joined(letters[:k]), B=letters[k])

    def _transposed(self, matrix: Term) -> Term:
        return self._algebra.term(self._algebra.normal(transpose(matrix)))

    def _of_image(self, vector: Term) -> Facts:
        """About the norm of a vector or a stacked matrix, if it is a product."""
        norms = [_unstacked(each) for each in self._arguments("norm")]
        target, matrices = (
            _unstacked(vector),
            [e for own in self._arguments("opnorm") for e in (own, self._transposed(own))],
        )
        letters = factors_of(target)
        pairs = [(joined(letters[:k]), joined(letters[k:])) for k in range(1, len(letters))]
        for matrix, other in product(dict.fromkeys(matrices), norms):
            candidates = [(matrix, other), *([(other, matrix)] if other.type == Type.MATRIX else [])]
            pairs += [each for each in candidates if self._is_multiple(each[0] @ each[1], target)]
        for matrix, other in dict.fromkeys(pairs):
            if other.type == Type.VECTOR:
                yield from self._law("operator-norm", A=matrix, u=other)
                yield from self._of_operator_norm(matrix)
            else:
                yield from self._law("frobenius-norm-of-a-product", A=matrix, B=other)

    def equations(self, goal: Term) -> list[Theorem]:
        """Those that would rewrite a matrix in the goal."""
        found: list[Theorem | None] = []
        atoms = (self._algebra.atoms[atom] for atom in sorted(self._session.atoms_of(self._context, goal)))
        for term in dict.fromkeys([*inside(goal), *(each for atom in atoms for each in inside(atom))]):
            if term.op in ("inv", "det"):
                for values in self._rank_one(term.parts[0]):
                    found += self._law("sherman-morrison" if term.op == "inv" else "determinant-lemma", **values)
            for name in ("orthonormal-columns", "orthonormal-rows") if term.op == "polar" else ():
                found += self._law(name, A=term.parts[0])
        if goal.op == "==":
            for inverse, other in permutations(goal.parts):
                found += self._law("unique-inverse", A=inverse.parts[0], B=other) if inverse.op == "inv" else ()
        translator = self._context.translator
        return list(
            {
                e.statement: e for e in found if e and e.statement.op == "==" and translator.formula(e.statement).polys
            }.values()
        )


def _form(u: Term, v: Term) -> tuple[Term, Term, Term] | None:
    """x, A and y, for an inner product that is inner(x, A @ y)."""
    (*left, x), (*right, y) = factors_of(u), factors_of(v)
    letters = (
        [*map(transpose, reversed(left)), *right]
        if x.type == y.type == Type.VECTOR and all(e.type == Type.MATRIX for e in (*left, *right))
        else []
    )
    return (x, joined(letters), y) if letters else None


def _unstacked(vector: Term) -> Term:
    """The matrix, if it is a combination of stacked ones."""
    return (
        vector.parts[0]
        if vector.op == "stacked"
        else vector.with_parts(*map(_unstacked, vector.parts))
        if vector.op in ("+", "neg", "*")
        else vector
    )
