"""What a claim's names stand for. The same LaTeX means different things for a number, a sequence and a function."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...core.operations import Form, form_of
from ...core.randomness import exposed
from ...core.terms import Bind, Call, Item, Name, Term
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
    unknowns: Mapping[str, Type] = field(default_factory=dict)  # the declared functions and families, with their kinds
    past: tuple[str, Term] | None = None  # the t of \mathbb{E}_t and what is given there, if a definition says so
    has_a_hessian: bool = False  # in the formula that is being read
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

    @property
    def has_identity(self) -> bool:
        """Whether a bare I is the identity matrix."""
        return (bool(self.matrices) or self.has_a_hessian) and IDENTITY not in self.names

    def indices_of(self, name: str) -> int:
        return self.indices.get(name, int(name in self.sequences))

    def spelling(self, name: str) -> str:
        """As the claim has it: \\hat{\\beta}_1 may be beta_hat_1 or β_1_hat, and a set \\mathcal{K} may be K."""
        if name not in self.names and name.removesuffix("_cal") in self.sets | self.filtrations:
            return name.removesuffix("_cal")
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
            if term.name == IDENTITY and self.has_identity:
                return Name(IDENTITY, Type.MATRIX)
            if isinstance(term, Item) and len(term.parts) - 1 > self.indices_of(term.name):
                return COORDINATE
            if isinstance(term, Call) and term.name in self.unknowns:
                return Name(term.name, Type.VECTOR if self.unknowns[term.name] is Type.MAP else Type.UNKNOWN)
            if not isinstance(term, Call) and term.name in self.unknowns:
                return Name(term.name, self.unknowns[term.name])
            kinds = {Type.VECTOR: self.vectors, Type.MATRIX: self.matrices, Type.SUBSET: self.subsets}
            kinds |= {Type.CONVEX_SET: self.sets, Type.FIELD: self.filtrations}
            return Name(term.name, next((type for type, names in kinds.items() if term.name in names), Type.UNKNOWN))
        if isinstance(term, Bind) and term.variable.type.is_array and term.bound not in self.vectors:
            return replace(self, vectors=self.vectors | {term.bound})._with_vectors(term)
        # A defined function that gives vectors is no vector where it stands as an object.
        kept = int(form_of(term) == Form.FUNCTIONAL and str(term.parts[0]) in self.functions - self.declared)
        try:
            return term.with_parts(*term.parts[:kept], *map(self._with_vectors, term.parts[kept:]))
        except IllTyped:
            return _ILL_TYPED


def _sound(name: str) -> str:
    stem, *suffixes = (SPELLINGS.get(each, each) for each in name.split("_"))
    return "_".join([stem, *sorted(suffixes, key=lambda each: (each not in ACCENTS, each not in ("star", "prime")))])
