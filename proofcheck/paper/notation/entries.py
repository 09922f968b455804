"""What an equation of vectors, or a bound on a norm, says of one coordinate."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from operator import mul

from ...core.terms import ONE, ZERO, Apply, Name, Over, Term
from ...core.types import Type
from .atoms import Atom, Row, letters_in, spelled, split
from .chains import Chain
from .elaboration import NUMBER, VECTOR, Elaboration
from .trees import Tree
from .usage import size_of_set
from .vocabulary import EQUALITIES, Vocabulary


class _NotByCoordinates(Exception):
    pass


def at_a_coordinate(chain: Chain, at: int, vocabulary: Vocabulary) -> tuple[Term, Name] | None:
    """With the index, for all values of which it holds."""
    rows, op = chain.sides[at : at + 2], chain.ops[at]
    free = vocabulary.usage.coordinates - letters_in((*rows[0], *rows[1]))
    if not free or chain.subjects or chain.tails:
        return None
    reader, (left, right) = _Entries(vocabulary, chain.formula, min(free)), map(vocabulary.tree, rows)
    try:
        if op in EQUALITIES and reader.shape(left) == VECTOR:
            term = Apply("==", reader.entry(left), reader.entry(right))
        elif op == "<=" and left.kind == "norm" and reader.bounds_entries(left):
            entry, bound = reader.entry(left.parts[0]), reader.read(right, NUMBER)
            term = (abs(entry) <= bound) & (entry**2 <= bound**2)
        else:
            return None
    except _NotByCoordinates:
        return None
    index = reader.index(min(free))
    return (term, index) if isinstance(index, Name) and not reader.doubts else None


def of_entries(member: Row, row: Row, vocabulary: Vocabulary, place: object) -> list[Term]:
    """What it says of its coordinates that a vector is in the simplex or in a box."""
    free = vocabulary.usage.coordinates - letters_in((*member, *row))
    starts = {spelled(e.sub[2:]) for index in free for e in vocabulary.usage.ranges.get(index, {}).values()}
    if not free or size_of_set(row) != vocabulary.size or "0" in starts:  # a Delta^K may have K + 1 coordinates
        return []
    if not row[0].bracket and "simplex" in vocabulary.paper_usage.redefined:
        return []
    reader, tree = _Entries(vocabulary, place, min(free)), vocabulary.tree(member)
    try:
        entry = reader.entry(tree)
    except _NotByCoordinates:
        return []
    index, size = reader.index(min(free)), reader.index(vocabulary.size)
    if not isinstance(index, Name) or index.type != Type.INT or index.name not in entry.free:
        return []
    if not row[0].bracket:
        return [
            Over("ForAll", index.name, entry >= ZERO, ONE, size),
            Apply("==", Over("Sum", index.name, entry, ONE, size), ONE),
        ]
    ends = zip((">=", "<="), split(row[0].inside, "COMMA"), strict=True)
    bounds = (Apply(op, entry, reader.number(end)) for op, end in ends if end and "infinity" not in spelled(end))
    return [Over("ForAll", index.name, each, ONE, size) for each in bounds]


class _Entries(Elaboration):
    def __init__(self, vocabulary: Vocabulary, place: object, index: str) -> None:
        super().__init__(vocabulary, place)
        self._index = Atom("LETTER", index)

    def bounds_entries(self, norm: Tree) -> bool:
        is_other = self.vocabulary.declared.has_other_norm or "*" in self.vocabulary.usage.norms
        is_known = spelled(norm.head.sub) in ("1", "2", "infinity") or not (norm.head.sub or is_other)
        return is_known and self.shape(norm.parts[0]) == VECTOR

    def entry(self, tree: Tree) -> Term:
        """A number is its own entry."""
        parts, shape = tree.parts, self.shape(tree)
        if shape == NUMBER or spelled(tree.row) == "0":
            return self.read(tree, NUMBER) if shape else ZERO
        if shape != VECTOR or tree.doubt or tree.is_hedged:
            raise _NotByCoordinates
        vectors = sum(self.shape(each) == VECTOR for each in parts)
        is_by_coordinates = self.vocabulary.is_by_coordinates
        match tree.kind:
            case "symbol":
                return self._of_symbol(tree.head)
            case "gradient":
                return Apply("at", self.read(tree, VECTOR), self.index(self._index.text))
            case "bracket":
                return self.entry(parts[0])
            case "add" | "neg":
                return Apply("+" if tree.kind == "add" else "neg", *map(self.entry, parts))
            case "mul" | "odot" if vectors == 1 or (vectors == 2 and is_by_coordinates):
                return reduce(mul, map(self.entry, parts))
            case "div" if is_by_coordinates or self.shape(parts[1]) == NUMBER:
                return self.entry(parts[0]) / self.entry(parts[1])
            case "root" | "apply" if is_by_coordinates and len(parts) == 1 + (tree.kind == "apply"):
                return Apply("sqrt" if tree.kind == "root" else tree.head.text, *map(self.entry, parts))
        raise _NotByCoordinates

    def _of_symbol(self, atom: Atom) -> Term:
        has_power = self.vocabulary.is_by_coordinates and self._has_a_power(atom)
        is_best = spelled(atom.sup) == "*" and not atom.sub
        rounds = (*atom.sub, Atom("COMMA", ",")) if atom.sub else ()
        own = replace(atom, sub=(*rounds, self._index), sup=atom.sup if is_best else ())
        if not is_best and (not atom.sub or (atom.sup and not has_power)):
            raise _NotByCoordinates
        if self._vector_of(own) is None or (not is_best and self.shape(Tree("symbol", (own,), head=own)) != NUMBER):
            raise _NotByCoordinates
        return self.symbol(own, NUMBER) ** self.number(atom.sup) if has_power else self.symbol(own, NUMBER)
