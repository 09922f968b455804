"""Which names must be vectors for the formulas to make sense."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from ..core.operations import OPERATIONS
from ..core.ops.logic import RELATIONS
from ..core.terms import Apply, Call, Item, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..read.latex.heads import INDEX_LETTERS
from ..read.latex.vocabulary import Vocabulary

_USUAL_MATRICES = ("A", "B", "H", "J", "M", "P", "Q", "S", "U", "V", "W", "X", "Sigma", "Lambda")
_ALWAYS_COUNTS = INDEX_LETTERS - {"m", "s"}  # which also name a momentum and a step


class Vectors:
    def __init__(self, terms: Sequence[Term], known: Set[str], functions: Set[str]) -> None:
        """`functions` are the unknown ones, which take vectors."""
        self.names = set(known)
        self.iterated: set[str] = set()  # written as x^k
        self._all = list(subterms(*terms))
        self.numbers = {name for each in self._all for name in _numbers_in(each)} - self.names
        count = -1
        while count < len(self.names):
            count = len(self.names)
            for each in self._all:
                for part in self._vector_parts(each, functions):
                    self._require(part)

    @property
    def matrices(self) -> set[str]:
        """Capitals that multiply a vector, and that nothing shows to be numbers."""
        products = (each for each in self._all if each.op == "*")
        factors = (one for each in products if self._is_vector(each.parts[1]) for one in _factors(each.parts[0]))
        names = {name for each in factors for name in each.free}
        return {each for each in names - self.numbers if each.partition("_")[0] in _USUAL_MATRICES}

    def _is_vector(self, term: Term) -> bool:
        return Vocabulary(vectors=frozenset(self.names)).is_vector(term)

    def _vector_parts(self, term: Term, functions: Set[str]) -> Sequence[Term]:
        match term:
            case Apply(op, parts) if Type.VECTOR in (takes := OPERATIONS[op].takes):
                return [part for part, type in zip(parts, takes, strict=True) if type == Type.VECTOR]
            case Call(name, arguments) if name in functions:
                return arguments
            case Apply("+" | "==", parts) if any(map(self._is_vector, parts)):
                return parts
        return ()

    def _require(self, term: Term) -> None:
        match term:
            case Name(name) | Item(name) if name not in self.numbers:
                self.names.add(name)
            case Apply("**", (Name(name), power)) if (
                power.free and power.free <= INDEX_LETTERS and name not in self.numbers
            ):
                self.names.add(name)
                self.iterated.add(name)
            case Apply("+" | "neg" | "E", parts):
                for each in parts:
                    self._require(each)
            case Apply("/", (body, _)) | Over("Sum", body):
                self._require(body)
            case Apply("*") if not self._is_vector(term):
                # Authors put the coefficient first.
                if open_ones := [each for each in _factors(term) if each.free - self.numbers]:
                    self._require(open_ones[-1])


def _factors(term: Term) -> list[Term]:
    is_product = term.op in ("*", "neg")
    return [each for part in term.parts for each in _factors(part)] if is_product else [term]


def _numbers_in(term: Term) -> Iterator[str]:
    """Names that it plainly takes for numbers."""
    if isinstance(term, Item):
        yield from term.index.free & _ALWAYS_COUNTS
    elif isinstance(term, Over):
        yield from term.high.free & _ALWAYS_COUNTS
    elif term.op in RELATIONS.keys() - {"==", "!="}:
        yield from (each.name for side in term.parts for each in _factors(side) if isinstance(each, Name | Item))
    elif term.op in ("/", "sqrt", "log", "exp") and isinstance(term.parts[-1], Name | Item):
        yield term.parts[-1].name
