"""A matrix that is set out by its columns, as X = [x_1, ..., x_n] is."""

from __future__ import annotations

from dataclasses import replace

from ...core.terms import ONE, Apply, Over, Term
from .atoms import Atom, Row, letters_in, spelled, split
from .chains import Chain, is_dots
from .elaboration import MATRIX, VECTOR, Elaboration

_ONES = Atom("BOLD", "ones")
_INDEX = Atom("LETTER", "i")


def sum_of_columns(reader: Elaboration, chain: Chain, at: int) -> Term | None:
    """That X times the vector of ones is the sum of the columns, or that its squared Frobenius norm is that of theirs.

    Where matrices are terms, all arrays have one size. The norm is the same with zeros added, but the ones are not.
    """
    matrix, value = chain.sides[at : at + 2]
    if len(value) != 1 or value[0].bracket not in ("[", "(") or not value[0].is_bare:
        return None
    columns, tree = split(value[0].inside, "COMMA"), reader.vocabulary.tree(matrix)
    if len(columns) not in (3, 4) or not is_dots(columns[-2]) or "i" in letters_in((*matrix, *value)):
        return None
    signs = {chain.formula.text[each.start : each.end] for each in value[0].inside if each.kind == "COMMA"}
    if signs != {","} or tree.kind != "symbol" or reader.shape(tree) != MATRIX:
        return None  # semicolons stack rows
    counts: set[Atom] = set()
    column = _with_an_index(columns[0], columns[-1], counts)
    if column is None or [each.spelling for each in counts] not in (["n"], ["m"], ["N"], ["M"]):
        return None
    if any(each.text.startswith(f"R^{spelled(list(counts))}x") for row in chain.sides[at + 2 :] for each in row):
        return None  # they are its rows
    is_by_one = len(columns) == 3 or _with_an_index(columns[0], columns[1], seconds := set[Atom]()) == column
    if not is_by_one or (len(columns) == 4 and spelled(list(seconds)) != "2"):
        return None
    if reader.shape(own := reader.vocabulary.tree(column)) != VECTOR or own.kind == "transpose":
        return None
    last, index = reader.number(list(counts)), reader.fresh("i")
    reader.bound = {"i": index}
    body, reader.bound = reader.read(own, VECTOR), {}
    if not body.type.is_array:
        return None
    if reader.has_matrices:
        square = Apply("frobenius", reader.read(tree, MATRIX)) ** 2
        return Apply("==", square, Over("Sum", index.name, Apply("norm", body) ** 2, ONE, last))
    product = reader.applied(tree, reader.symbol(_ONES, VECTOR))
    return Apply("==", product, Over("Sum", index.name, body, ONE, last))


def _with_an_index(first: Row, last: Row, counts: set[Atom]) -> Row | None:
    """The first with an i wherever it has a 1 and the last has not. `counts` gains what the last has there."""
    if len(first) != len(last):
        return None
    found = []
    for one, other in zip(first, last, strict=True):
        if one.spelling == "1" != other.spelling:
            counts.add(other)
            found.append(_INDEX)
            continue
        if (one.kind, one.text, len(one.rows)) != (other.kind, other.text, len(other.rows)):
            return None
        pairs = zip((one.sub, one.sup, *one.rows), (other.sub, other.sup, *other.rows), strict=True)
        parts = [own for each in pairs if (own := _with_an_index(*each, counts)) is not None]
        if len(parts) != 2 + len(one.rows):
            return None
        found.append(replace(one, sub=parts[0], sup=parts[1], rows=tuple(parts[2:])))
    return tuple(found)
