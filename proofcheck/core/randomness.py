"""What is random in a statement, and what its hypotheses say of the joint law and of unknown functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..errors import BadInput
from .definitions import Definition, reachable
from .kinds import Variable
from .signatures import EXPECTATIONS, PROPERTIES, STRUCTURES, Kind
from .terms import ONE, ZERO, Apply, Name, Term
from .traverse import conjuncts, subterms

FINITE_LAWS = ("Bernoulli", "Rademacher")
_FORMS = {
    "independent": "write independent(X, Y, ...), or independent(v) for the terms of a sequence",
    "iid": "write iid(X, Y, ...) for names of one type, or iid(v) for the terms of a sequence",
    "martingale_difference": "write martingale_difference(v) or martingale_difference(v, w, ...)",
    "predictable": "write predictable(z, v, ...)",
    "drawn": "write drawn(X, Normal(0, 1))",
}


def is_expectation(term: Term) -> bool:
    return isinstance(term, Apply) and term.op in EXPECTATIONS


def is_standing(term: Term) -> bool:
    """Whether it is a hypothesis about a law or a function as a whole."""
    return isinstance(term, Apply) and (term.op in STRUCTURES or term.op in PROPERTIES)


def integrand(term: Apply) -> Term:
    """What an E, Var or P is the mean of."""
    (part,) = term.parts
    if term.op == "Var":
        return squared(part - Apply("E", part))
    return Apply("if", part, ONE, ZERO) if term.op == "P" else part


def squared(term: Term) -> Term:
    """Of a number or a vector. No formula can spell this operation."""
    return Apply("size", term) ** 2


@lru_cache(maxsize=2**16)
def exposed(term: Term) -> frozenset[str]:
    """The free names that stand outside all expectations."""
    if is_expectation(term) or is_standing(term):
        return frozenset()
    return term.free & frozenset().union(*map(exposed, term.parts)) if term.parts else term.free


def law_domain(law: Apply, strict: bool) -> Term:
    """Whether a law with no spread counts is left open: proofs cover it, and no witness uses it."""
    op = ">" if strict else ">="
    match law.op, law.parts:
        case "Normal", (_, sd):
            return Apply(op, sd, ZERO)
        case "Uniform", (low, high):
            return Apply(op, high, low)
        case "Exponential", (rate,):
            return rate > ZERO
        case "Bernoulli", (p,):
            return (p >= ZERO) & (p <= ONE)
    return ONE > ZERO


def law_mean(law: Apply) -> Term:
    match law.op, law.parts:
        case "Normal" | "Bernoulli", (mean, *_):
            return mean
        case "Uniform", (low, high):
            return (low + high) / 2
        case "Exponential", (rate,):
            return ONE / rate
    return ZERO


def names_in(structure: Apply) -> list[str]:
    return [each.name for each in structure.parts if isinstance(each, Name)]


class Randomness:
    def __init__(
        self, variables: Mapping[str, Variable], definitions: Mapping[str, Definition], hypotheses: Sequence[Term]
    ) -> None:
        self._variables, self._definitions = variables, definitions
        parts = [part for each in hypotheses for part in conjuncts(each)]
        standing = [each for each in dict.fromkeys(parts) if isinstance(each, Apply) and is_standing(each)]
        self.structures = [each for each in standing if each.op in STRUCTURES]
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

    def check(self, goal: Term) -> None:
        bodies = [body for each in self._definitions.values() for body in each.bodies]
        for term in filter(is_standing, subterms(goal, *self.conditions, *bodies)):
            raise BadInput(f"{term} can only be a hypothesis", "let it stand by itself in assume", term=term)
        fixed = [each.length for each in self._variables.values() if each.length is not None]
        for length in fixed:
            needed = reachable(length.free, self._definitions) & self._definitions.keys()
            if any(map(is_expectation, subterms(length, *(e for n in needed for e in self._definitions[n].bodies)))):
                hint = "give the length a name of its own, and relate the two in a hypothesis"
                raise BadInput("a length cannot depend on a mean", hint, term=length)
        fixed += [part for each in self.properties for part in each.parts[1:]]
        for each in self.structures:
            self._check_names(each)
            fixed += each.parts[1].parts if each.op == "drawn" else ()
        for term in fixed:
            if reachable(term.free, self._definitions) & self.random:
                problem = "a length, a law's parameter or a function's constant cannot depend on a random name"
                raise BadInput(problem, "give it a name of its own, and relate the two in a hypothesis", term=term)
        for name, variable in self._variables.items():
            if variable.kind == Kind.FUNCTION and variable.length is not None:
                raise BadInput("there are no sequences of functions", 'declare it as "function"', term=Name(name))
        drawn = [names_in(each)[0] for each in self.structures if each.op == "drawn"]
        for name in (each for each in drawn if drawn.count(each) > 1):
            raise BadInput(f"{name} is drawn from two laws", "use two names", term=Name(name))

    def _check_names(self, structure: Apply) -> None:
        op, names = structure.op, names_in(structure)
        if not names or len(set(names)) < len(structure.parts) - (op == "drawn"):
            raise BadInput(f"{op} takes names, each once", _FORMS[op], term=structure)
        for position, name in enumerate(names):
            definition, is_given = self._definitions.get(name), position and op not in ("independent", "iid")
            if is_given and definition and (definition.is_sequence or not definition.parameters):
                continue
            if name not in self._variables or not self._variables[name].is_random:
                hint = f'declare {name} as "random real", "random vector[T]" or the like'
                raise BadInput(f"{op} needs a name that is declared random here", hint, term=Name(name))
        first = self._variables[names[0]]
        needs_sequence = op in ("martingale_difference", "predictable") or (op != "drawn" and len(names) == 1)
        if needs_sequence and first.length is None:
            raise BadInput(f"{first.name} is not a sequence", _FORMS[op], term=structure)
        if op == "iid" and len({(self._variables[n].kind, self._variables[n].length) for n in names}) > 1:
            raise BadInput("names of different types cannot have one law", _FORMS[op], term=structure)
        if op == "drawn" and first.kind == Kind.INT and self.laws[first.name].op not in FINITE_LAWS:
            raise BadInput("this law does not give integers", f'declare {first.name} as "random real"', term=structure)
