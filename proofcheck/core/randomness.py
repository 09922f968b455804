"""What is random in a statement, and what its hypotheses say of the joint law and of unknown functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

from .definitions import Definition, Variable, reachable
from .operations import Form, form_of, unfold
from .ops.conditioning import CONDITIONAL_MEANS
from .ops.probability import EXPECTATIONS
from .ops.unknowns import PROPERTIES
from .terms import Apply, Name, Term
from .traverse import conjuncts, subterms


def is_expectation(term: Term) -> bool:
    return term.op in EXPECTATIONS


def is_conditional_mean(term: Term) -> bool:
    return term.op in CONDITIONAL_MEANS


def depends_on_law(term: Term) -> bool:
    """Whether its operation looks at its operands at other outcomes too."""
    return is_expectation(term) or is_conditional_mean(term) or form_of(term) == Form.LAW


def is_standing(term: Term) -> bool:
    """Whether it is a hypothesis about a law or a function as a whole."""
    return form_of(term) == Form.STRUCTURE or term.op in PROPERTIES


def integrand(term: Term) -> Term:
    """What an E, Var or P is the mean of."""
    return (term if term.op == "E" else unfold(term)).parts[0]


@lru_cache(maxsize=2**16)
def exposed(term: Term) -> frozenset[str]:
    """The free names that stand outside all expectations. A conditional mean is a function of what is given."""
    if is_conditional_mean(term):
        return exposed(term.parts[-1])
    if depends_on_law(term) or form_of(term) == Form.STRUCTURE:
        return frozenset()
    return term.free & frozenset().union(*map(exposed, term.parts)) if term.parts else term.free


def takes_a_mean(term: Term, definitions: Mapping[str, Definition]) -> bool:
    """In itself, or in a definition that it needs."""
    needed = reachable(term.free, definitions) & definitions.keys()
    return any(map(depends_on_law, subterms(term, *(body for name in needed for body in definitions[name].bodies))))


def names_in(structure: Term) -> list[str]:
    return [each.name for each in structure.parts if isinstance(each, Name)]


class Randomness:
    def __init__(
        self, variables: Mapping[str, Variable], definitions: Mapping[str, Definition], hypotheses: Sequence[Term]
    ) -> None:
        self._definitions = definitions
        parts = [part for each in hypotheses for part in conjuncts(each)]
        standing = [each for each in dict.fromkeys(parts) if isinstance(each, Apply) and is_standing(each)]
        self.structures = [each for each in standing if each.op not in PROPERTIES]
        self.properties = [each for each in standing if each.op in PROPERTIES]
        self.conditions = [each for each in parts if not is_standing(each)]
        self.random = self.carrying({name for name, each in variables.items() if each.is_random})

    def carrying(self, names: set[str]) -> frozenset[str]:
        """These names, and the defined ones in which they stand outside all expectations."""
        uses = {n: d.free & frozenset().union(*map(exposed, d.bodies)) for n, d in self._definitions.items() if names}
        while more := {name for name, used in uses.items() if used & names} - names:
            names = names | more
        return frozenset(names)

    def is_random(self, term: Term) -> bool:
        """It may err towards yes."""
        return bool(self.random) and not self.random.isdisjoint(exposed(term))

    @property
    def laws(self) -> dict[str, Apply]:
        drawn = (each for each in self.structures if each.op == "drawn")
        return {names_in(each)[0]: law for each in drawn if isinstance(law := each.parts[1], Apply)}
