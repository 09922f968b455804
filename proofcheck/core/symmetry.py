"""The matrices that are symmetric by their form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Set

from .definitions import Definition, Variable
from .terms import Apply, Call, Item, Name, Over, Term, addends
from .types import Type

_KEEP_SYMMETRY = {"neg", "*", "/", "if", "among", "E", "E_given", "Sum", "Prefix"}
_KEEP_SYMMETRY |= {"transpose", "inv", "mpow", "sqrtm", "expm", "logm"}


def symmetric_names(variables: Mapping[str, Variable], definitions: Mapping[str, Definition]) -> frozenset[str]:
    """By induction, a recurrence whose cases are symmetric if its other terms are."""
    declared = frozenset(name for name, each in variables.items() if each.is_symmetric)
    names = declared.union(name for name, each in definitions.items() if each.term.type.of_terms == Type.MATRIX)
    while doubtful := {n for n in names - declared if not all(is_symmetric(e, names) for e in definitions[n].bodies)}:
        names -= doubtful
    return names


def is_symmetric(term: Term, names: Set[str]) -> bool:
    match term:
        case _ if term.type is Type.ZERO:
            return True
        case Name(name) | Item(name) | Call(name):
            return name in names
        case Apply("eye" | "diag" | "hessian"):
            return True
        case Apply("outer", (u, v)):
            return u == v
        case Apply("+"):
            others = Counter(each for each in addends(term) if not is_symmetric(each, names))
            return others == Counter(map(_turned, others.elements()))
        case Apply("@"):
            factors = factors_of(term)
            pairs = zip(factors, reversed(factors), strict=True)
            return all(is_symmetric(x, names) if x == y else x == _turned(y) for x, y in pairs)
        case Apply(op) | Over(op) if op in _KEEP_SYMMETRY:
            return all(is_symmetric(each, names) for each in term.parts if each.type.is_array)
        case Apply("given", (first, *_)):
            return is_symmetric(first, names)
    return False


def factors_of(term: Term) -> list[Term]:
    """Of a product of matrices, with perhaps a vector at one end."""
    return [each for part in term.parts for each in factors_of(part)] if term.op == "@" else [term]


def _turned(matrix: Term) -> Term:
    if matrix.op == "outer":
        return matrix.with_parts(*matrix.parts[::-1])
    return matrix.parts[0] if matrix.op == "transpose" else Apply("transpose", matrix)
