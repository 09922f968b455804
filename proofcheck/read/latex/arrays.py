"""What bars, scripts and signs mean on vectors and matrices."""

from __future__ import annotations

from dataclasses import replace

from ...core.terms import ONE, ZERO, Apply, Name, Over, Term
from ...core.types import Type
from .doubts import bars_or_norm, if_alone
from .nodes import Node, ambiguity, refusal
from .ranges import spans_under
from .reading import Factor, Reading, lone_factor

BY_COORDINATES = ("odot", "circ", "oslash")
_OF_A_MATRIX = {"sqrt": "sqrtm", "exp": "expm", "log": "logm"}
_MATRIX_NORMS = {
    **dict.fromkeys(("F", "Fro", "fro", "Frob"), "frobenius"),
    **dict.fromkeys(("2", "op", "sp", "spec"), "opnorm"),
    **dict.fromkeys(("*", "nuc", "tr", "trace", "S1"), "nuclear"),
}


def applied(reading: Reading, op: str, *operands: Term) -> Term:
    """A function of reals, which a matrix takes by its eigenvalues."""
    if op in _OF_A_MATRIX and len(operands) == 1 and reading.vocabulary.type_of(operands[0]) == Type.MATRIX:
        op = _OF_A_MATRIX[op]
    return Apply(op, *operands)


def multiplied(reading: Reading, left: Term, sign: Node | None, right: Term, first: Node, last: Node) -> Term:
    vocabulary, text = reading.vocabulary, sign.text if sign else ""
    types = vocabulary.type_of(left), vocabulary.type_of(right)
    if text in BY_COORDINATES:
        defined = vocabulary.names - vocabulary.declared  # while these are read, their types are not known yet
        for term, type in zip((left, right), types, strict=True):
            if type != Type.VECTOR and (type is not Type.UNKNOWN or term.free.isdisjoint(defined) or text == "circ"):
                hint = 'declare each as "vector", and put a product on either side in brackets'
                raise refusal("a product by coordinates takes two vectors", hint, first, last)
        return left * right
    if types == (Type.VECTOR, Type.VECTOR):
        if text != ".":
            hint = r"write \langle u, v \rangle or u \odot v"
            raise ambiguity(("an inner product", "the product of each pair of coordinates"), hint, first, last)
        return Apply("inner", left, right)
    if types == (Type.VECTOR, Type.MATRIX):
        raise refusal(
            "a vector stands before a matrix", r"vectors are columns; write x^\top A y or A^\top x", first, last
        )
    return left @ right if all(each.is_array for each in types) else left * right


def in_single_bars(reading: Reading, inside: Term, node: Node) -> Term:
    vocabulary, type = reading.vocabulary, reading.vocabulary.type_of(inside)
    if type == Type.MATRIX:
        raise ambiguity(("a determinant", "a norm"), r"write \det(A), \|A\|_F or \|A\|_{\mathrm{op}}", node)
    if (
        type != Type.VECTOR
        or replace(vocabulary, vectors=vocabulary.vectors.difference(reading.bound)).type_of(inside) != type
    ):
        return Apply("card" if type is Type.SUBSET else "Abs", inside)
    # What is known of defined names is not sure enough to turn an absolute value into a norm.
    plain = {each for each in vocabulary.vectors & vocabulary.declared if not vocabulary.sizes.get(each)}
    plain.difference_update(reading.bound)
    if plain.isdisjoint(inside.free) or not replace(vocabulary, vectors=frozenset(plain)).is_vector(inside):
        raise bars_or_norm(reading.place(node), r"write \|v\| or \operatorname{abs}(v)")
    error = ambiguity(("the Euclidean norm", "another one"), r"write \|v\| throughout", node)
    reading.doubt(error, lambda claim: "double bars" in claim.notations or claim.has_coordinates)
    return Apply("norm", inside)


def in_double_bars(reading: Reading, inside: Term, factor: Factor) -> Term:
    vocabulary, sub = reading.vocabulary, factor.sub
    reading.evidence.notations.add("double bars")
    is_matrix = vocabulary.type_of(inside) == Type.MATRIX
    if sub and not is_matrix and (space := lone_factor(sub)) and space.atom.text == "ell":
        sub = (space.sub or space.sup or sub) if not (space.sub and space.sup) else sub
    script = sub.spelling if sub else ""
    if is_matrix:
        if script not in _MATRIX_NORMS:
            hint = r"write \|A\|_{\mathrm{op}}, \|A\|_F or \|A\|_*"
            raise ambiguity(("the operator norm", "another norm of a matrix"), hint, factor.node)
        return Apply(_MATRIX_NORMS[script], inside)
    if script == "2" or not (sub or vocabulary.norms):
        return Apply("norm", inside)
    if sub is None or script == "*":
        return _unnamed_norm(reading, inside, factor)
    if name := next((each for each in vocabulary.norms if script.replace(",", "") in (each, f"{each}*")), ""):
        reading.evidence.notations.add("named norm")
        return Apply("dual", Name(name), inside) if script.endswith("*") else Name(name)(inside)
    if script in ("infinity", "Max"):
        return Apply("norm", inside, Apply("oo"))
    order = reading.read(sub)
    is_order = (
        order.free <= {"p", "q", *vocabulary.numbers} - {"t", "s", "k", "i", "n", "T"}
        and order != ZERO
        and order.free.isdisjoint(reading.bound)
    )
    if not is_order and vocabulary.type_of(order) != Type.MATRIX:
        hint = 'declare the subscript as "real" for a p-norm, as "symmetric" for a weighted one, or as "norm"'
        raise refusal("this norm is not known", hint, factor.node)
    return Apply("norm", inside, order)


def _unnamed_norm(reading: Reading, inside: Term, factor: Factor) -> Term:
    """Beside its dual, \\|x\\| is the one norm that is declared."""
    names = sorted(reading.vocabulary.norms)
    if not names:
        raise refusal("this is the dual of a norm that is not named", 'declare N as "norm"', factor.node)
    readings = f"the norm {names[0]}", f"the norm {names[1]}" if names[1:] else "the Euclidean one"
    error = ambiguity(readings, rf"write \|x\|_{names[0]}, \|x\|_{{{names[0]},*}} or \|x\|_2", factor.node)
    if names[1:]:
        raise error
    if factor.sub:
        reading.evidence.notations.add("unnamed dual")
        return Apply("dual", Name(names[0]), inside)
    reading.doubt(error, lambda claim: "named norm" in claim.notations or "unnamed dual" not in claim.notations)
    return Name(names[0])(inside)


def listed_array(reading: Reading, factor: Factor) -> Term:
    """As in (a_i)_{i=1}^d, or with two ranges for a matrix."""
    spans = spans_under(reading, factor)
    if len(spans) > 2 or any(each.low != ONE or each.subset is not None for each in spans):
        raise refusal("coordinates are counted from 1", r"write (a_i)_{i=1}^d", factor.node)
    with reading.binding(each.index for each in spans):
        term = reading.read(factor.atom)
    for op, span in zip(("Vector", "Matrix"), reversed(spans), strict=False):
        term = Over(op, span.index, term, ONE, span.high)
    return term


def matrix_power(reading: Reading, matrix: Term, factor: Factor, power: Node) -> Term:
    script = power.spelling
    if script.lstrip("-") in ("T", "transpose"):
        error = ambiguity(("a transpose", "a power"), r"write A^\top, or give the power another name", factor.node)
        if script.endswith("T") and ("T" in reading.vocabulary.names or "T" in reading.bound):
            raise error
        if script.endswith("T"):
            reading.doubt(error, if_alone("T"))
        return Apply("transpose", Apply("inv", matrix) if script.startswith("-") else matrix)
    if script in ("t", "H") and script not in {*reading.vocabulary.names, *reading.bound}:
        raise ambiguity(("a transpose", "a power"), rf"write A^\top, or declare {script}", factor.node)
    if power.fenced_by("(", "[") and (power.letters or script[1:-1].isdigit()):
        raise ambiguity(("a power", "a term of a sequence"), "drop the brackets of a power", factor.node)
    return Apply("inv", matrix) if script == "-1" else Apply("mpow", matrix, reading.read(power))


def ordered(reading: Reading, sign: Node, left: Term, right: Term) -> Term:
    """By \\preceq or its kin, which between vectors holds in each coordinate."""
    types = {reading.vocabulary.type_of(each) for each in (left, right)}
    if Type.MATRIX not in types and Type.VECTOR in types:
        return Apply({"<<": "<=", ">>": ">=", "<<<": "<", ">>>": ">"}[sign.text], left, right)
    if Type.MATRIX not in types:
        raise refusal(f"`{reading.source(sign)}` compares matrices", 'declare each as "symmetric"', sign)
    if len(sign.text) == 2:
        return Apply(sign.text, left, right)
    low, high = (left, right) if sign.text == "<<<" else (right, left)
    return Apply("pd", high if low == ZERO else high - low)


def check_addends(reading: Reading, addends: list[Term], first: Node, last: Node) -> None:
    """A number that is added to each coordinate is a plain constant, or else something has been misread."""
    vocabulary = reading.vocabulary
    if not any(map(vocabulary.is_vector, addends)):
        return
    for each in (each for each in addends if not vocabulary.type_of(each).is_array):
        if not each.free.isdisjoint(vocabulary.vectors) and vocabulary.type_of(each).is_number:
            readings = "that a number is added to each coordinate", "that a product or a square in it is another one"
            raise ambiguity(readings, r"write c \mathbf{1}, u \odot v or \|v\|^2", first, last)
