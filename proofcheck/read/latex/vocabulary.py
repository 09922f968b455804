"""What a claim's names stand for. The same LaTeX means different things for a number, a sequence and a function."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ...core.randomness import exposed
from ...core.terms import Call, Item, Name, Term
from ...core.types import Type
from ...errors import IllTyped
from ...syntax.greek import ACCENTS, SPELLINGS

IDENTITY = "I"
_ILL_TYPED = Name("ill typed")
COORDINATE = Name("coordinate", Type.REAL)


@dataclass(frozen=True)
class Vocabulary:
    names: frozenset[str] = frozenset()  # all that are declared or defined
    sequences: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    # Of a draft, where nobody has vouched that an undeclared name is a number.
    is_proposed: bool = False
    barred: Mapping[str, str] = field(default_factory=dict)  # names that cannot be read, with the reasons
    declared: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()  # declared as one real or one integer
    lengths: Mapping[str, Term] = field(default_factory=dict)  # of the declared sequences
    conditions: frozenset[str] = frozenset()  # defined as something that may be true or false

    matrices: frozenset[str] = frozenset()
    subsets: frozenset[str] = frozenset()
    norms: frozenset[str] = frozenset()
    families: frozenset[str] = frozenset()  # sequences of functions
    sets: frozenset[str] = frozenset()  # convex ones
    filtrations: frozenset[str] = frozenset()
    indices: Mapping[str, int] = field(default_factory=dict)  # of the sequences that take more than one
    sizes: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)  # of the declared arrays that have them

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        return {_sound(each): each for each in sorted(self.names)}

    @cached_property
    def only_size(self) -> Term | None:
        """If all the declared arrays have this one in every direction."""
        shapes = [self.sizes.get(each, ()) for each in (self.vectors | self.matrices) & self.declared]
        sizes = {size for shape in shapes for size in shape}
        return sizes.pop() if len(sizes) == 1 and all(shapes) else None

    def indices_of(self, name: str) -> int:
        return self.indices.get(name, int(name in self.sequences))

    def spelling(self, name: str) -> str:
        """As the claim has it: \\hat{\\beta}_1 may be beta_hat_1, beta_1_hat or β_hat_1."""
        return name if name in self.names else self._by_sound.get(_sound(name), name)

    def is_random(self, term: Term) -> bool:
        return not self.random.isdisjoint(exposed(term))

    def is_vector(self, term: Term) -> bool:
        """It may err towards no, and then the types refuse what was made of it."""
        return self.type_of(term) == Type.VECTOR

    def type_of(self, term: Term) -> Type:
        """UNKNOWN for much that is a number."""
        return self._with_vectors(term).type

    def typed(self, term: Term) -> Term | None:
        """As far as the arrays in it show. None if they do not fit its operation."""
        return None if (found := self._with_vectors(term)) is _ILL_TYPED else found

    def _with_vectors(self, term: Term) -> Term:
        if isinstance(term, Name | Item | Call):
            if term.name == IDENTITY and self.matrices and IDENTITY not in self.names:
                return Name(IDENTITY, Type.MATRIX)
            if isinstance(term, Item) and len(term.parts) - 1 > self.indices_of(term.name):
                return COORDINATE
            kinds = {Type.VECTOR: self.vectors, Type.MATRIX: self.matrices, Type.SUBSET: self.subsets}
            return Name(term.name, next((type for type, names in kinds.items() if term.name in names), Type.UNKNOWN))
        try:
            return term.with_parts(*map(self._with_vectors, term.parts))
        except IllTyped:
            return _ILL_TYPED


def _sound(name: str) -> str:
    stem, *suffixes = (SPELLINGS.get(each, each) for each in name.split("_"))
    return "_".join([stem, *sorted(suffixes, key=lambda each: (each not in ACCENTS, each not in ("star", "prime")))])
