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
    indices: Mapping[str, int] = field(default_factory=dict)  # of the sequences that take more than one
    sizes: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)  # of the declared arrays that have them

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        return {_sound(each): each for each in sorted(self.names)}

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

    def _with_vectors(self, term: Term) -> Term:
        if isinstance(term, Name | Item | Call):
            own = self.indices.get(term.name, int(term.name in self.sequences))
            if isinstance(term, Item) and len(term.parts) - 1 > own:
                return Name("coordinate", Type.REAL)
            kinds = {Type.VECTOR: self.vectors, Type.MATRIX: self.matrices, Type.SUBSET: self.subsets}
            return Name(term.name, next((type for type, names in kinds.items() if term.name in names), Type.UNKNOWN))
        try:
            return term.with_parts(*map(self._with_vectors, term.parts))
        except IllTyped:
            return Name("unknown")


def _sound(name: str) -> str:
    stem, *suffixes = (SPELLINGS.get(each, each) for each in name.split("_"))
    return "_".join([stem, *sorted(suffixes, key=lambda each: (each not in ACCENTS, each not in ("star", "prime")))])
