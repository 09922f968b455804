"""An undeclared name is a real. These refuse one whose use says otherwise, since a verdict would be about another
claim than its writer's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from string import ascii_letters

from ..core.definitions import reachable
from ..core.inference import Inference
from ..core.linear import constant
from ..core.operations import Form, form_of, is_elementwise
from ..core.ops.logic import RELATIONS
from ..core.ops.unknowns import PROPERTIES
from ..core.orders import orders_in
from ..core.randomness import Randomness, exposed, is_conditional_mean, is_expectation, takes_a_mean
from ..core.terms import Call, Item, Name, Over, Term
from ..core.traverse import conjuncts, subterms
from ..core.types import Type
from ..errors import BadInput, IllTyped
from ..syntax.conventions import PARAMETERS, RANDOM, letter_of
from ..syntax.greek import LETTERS

_RUN_TOGETHER = re.compile(r"(log|ln|sqrt|exp)(\w+)")
_SHIFTS = {
    "eps",
    "epsilon",
    "varepsilon",
    "delta",
    "lam",
    "lambda",
    "eta",
    "alpha",
    "beta",
    "gamma",
    "tau",
    "c",
    "G",
    "L",
}
_HORIZONS = {"T", "N", "n"}
_INFINITY = "infinity", "infinity can only end a range: leave that bound out"
_CONSTANTS = {
    "e": ("Euler's number", "write exp(1) or exp(x)"),
    **dict.fromkeys(("Pi", "PI"), ("the number pi", "write pi")),
    **dict.fromkeys(("oo", "inf", "Inf", "INF", "infty", "infinity", "Infinity"), _INFINITY),
}


def is_given_a_range(term: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether a hypothesis compares it with a number, as nobody would a known constant."""
    parts = (part for each in hypotheses for part in conjuncts(each))
    sides = (each.parts for each in parts if each.op in RELATIONS)
    return any(term in pair and any(constant(side) is not None for side in pair) for pair in sides)


class Undeclared:
    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term], typed: Inference) -> None:
        declared, definitions, self._typed = typed.variables, typed.definitions, typed
        self._hypotheses, self._declared, self._definitions = hypotheses, declared, definitions
        self._goals, self._conditions = goals, [*goals, *hypotheses]
        used = reachable((name for each in self._conditions for name in each.free), definitions)
        self._names = used - declared.keys() - definitions.keys()
        self._all = used | declared.keys()
        self._bodies = [body for name in sorted(used & definitions.keys()) for body in definitions[name].bodies]

    def check(self) -> None:
        if not self._names:
            return
        terms = list(subterms(*self._conditions, *self._bodies))
        overs = [each for each in terms if isinstance(each, Over)]
        for name in sorted(self._names):
            for reading, fix in chain(self._other_readings(name), self._subscripted_readings(name, overs)):
                raise _ambiguity(name, reading, fix)
        self._check_horizons(overs)
        self._check_bound_names(overs)
        self._check_means(terms)
        self._check_laws(terms)
        self._check_indices()
        for term in (*map(self._typed, self._conditions), *self._bodies):
            self._check_coordinates(term)

    def _check_horizons(self, overs: list[Over]) -> None:
        """Only an integer grows inside an O, and a limit of a sum is one anyway."""
        inside = {name for each in orders_in(*self._goals) for name in each.free}
        limits = {name for each in overs for name in each.low.free | each.high.free}
        for name in sorted((self._names & _HORIZONS & inside) - limits):
            raise _ambiguity(name, "an integer that grows", f'declare {name} as "int"')

    def _check_bound_names(self, overs: list[Over]) -> None:
        """In Sum(c, (k, 1, T)) with c = k**2, the k of c is another one, and nothing else speaks of it."""
        unmentioned = self._names.difference(*(each.free for each in self._conditions))
        for over in (each for each in overs if each.index in unmentioned):
            for name in sorted(over.body.free & self._definitions.keys() - {over.index}):
                if over.index in reachable([name], self._definitions):
                    reading = f"the index, so that {name} changes with {over.index}"
                    raise _ambiguity(over.index, reading, f"make {over.index} a parameter of {name}")

    def _check_coordinates(self, whole: Term) -> None:
        """In x - y, a number y is taken from each coordinate of x, and a vector y is as likely meant."""
        for term in subterms(whole):
            if isinstance(term, Call) and term.name in self._definitions and term.is_typed:
                self._check_coordinates(self._typed.body_of(term))
            if term.op == "*" and term.type.is_array:
                self._check_factors(term)
            if term.op in ("+", "Max", "Min") and is_elementwise(term):
                numbers = (each for each in term.parts if each.type.is_number)
                for name in sorted(self._names & {name for each in numbers for name in _outside_norms(each)}):
                    if letter_of(name) not in _SHIFTS or not is_given_a_range(Name(name), self._hypotheses):
                        hint = (
                            f'undeclared names are reals; declare {name} as "vector", or as "real" for each coordinate'
                        )
                        raise IllTyped(
                            "a vector is added to a number" if term.op == "+" else "a vector is compared with a number",
                            hint,
                            term=term,
                        )

    def _check_factors(self, product: Term) -> None:
        """A capital beside a matrix may be one too, and x_star before x its transpose."""
        for factor, other in (product.parts, product.parts[::-1]):
            for name in sorted(self._names.intersection(_outside_norms(factor))) if factor.type.is_number else ():
                stem, _, mark = name.rpartition("_")
                if mark in ("star", "prime") and stem in other.free and self._is_one_vector(stem):
                    raise _ambiguity(name, f"the transpose of {stem}", "write inner(u, v)")
                is_beside_a_matrix = other.type == Type.MATRIX and other.op != "eye" and name[0].isupper()
                if is_beside_a_matrix and not is_given_a_range(Name(name), self._hypotheses):
                    raise _ambiguity(name, "a matrix", f'declare {name} as "matrix" and write @')

    def _other_readings(self, name: str) -> Iterator[tuple[str, str]]:
        if name in _CONSTANTS and not is_given_a_range(Name(name), self._hypotheses):
            yield _CONSTANTS[name]
        if factors := self._factors_of(name):
            yield "a product", f"write {'*'.join(factors)}"
        if (call := _RUN_TOGETHER.fullmatch(name)) and (call[2].isdigit() or call[2] in self._all):
            yield "a function's value", f"write {call[1].replace('ln', 'log')}({call[2]})"
        if name == "i" and self._is_imaginary():
            yield "the imaginary unit", "there are no complex numbers"

    def _subscripted_readings(self, name: str, overs: Sequence[Over]) -> Iterator[tuple[str, str]]:
        stem, script = _subscripted(name)
        is_moving = script in self._all and any(e != name and e.rpartition("_")[0] == stem for e in self._names)
        is_index = re.fullmatch(r"(?!0$)\d+|[ijklmnstdKNT]", script)
        is_summed = any(each.index == script and name in each.body.free for each in overs)
        is_term = (is_moving and self._counts(script)) or (is_index and self._has_term(stem, name))
        if stem and (is_summed or self._is_in_a_rule(name, script) or is_term):
            yield f"a term of a sequence {stem}", f"write {stem}[{script}]"
        whole = self._definitions.get(first := name.partition("_")[0]) or self._declared.get(first)
        if whole is not None and whole.term.type.of_terms == Type.MATRIX:
            yield f"an entry of {first}, or another matrix", f"write {first}[i, j] or transpose({first})"
        if is_index and self._is_one_vector(stem):
            yield f"a coordinate of the vector {stem}", f"write {stem}[{script}]"

    def _is_in_a_rule(self, name: str, index: str) -> bool:
        rules = (each.rule for each in self._definitions.values() if each.is_sequence and each.parameters == (index,))
        return any(each is not None and name in each.free for each in rules)

    def _is_imaginary(self) -> bool:
        powers = (each for each in subterms(*self._conditions) if each.op == "exp")
        is_bounded = any("i" in each.free for each in self._hypotheses) or self._counts("i")
        return not is_bounded and any("i" in each.free for each in powers)

    def _counts(self, name: str) -> bool:
        return any(isinstance(each, Item) and name in each.index.free for each in subterms(*self._conditions))

    def _factors_of(self, name: str) -> list[str]:
        """The x and y of xy, if the claim has those names too."""
        if name in LETTERS or len(name) < 2:
            return []
        cuts = [list(name), *([name[:at], name[at:]] for at in range(1, len(name)))]
        return next((each for each in cuts if self._all.issuperset(each)), [])

    def _has_term(self, sequence: str, name: str) -> bool:
        """The x_1 of x[1] = x_1 is the sequence's start, and no slip."""
        if definition := self._definitions.get(sequence):
            return definition.is_sequence and name not in reachable([sequence], self._definitions)
        return sequence in self._declared and self._declared[sequence].length is not None

    def _is_one_vector(self, name: str) -> bool:
        known = self._definitions.get(name) or self._declared.get(name)
        return known is not None and known.term.type == Type.VECTOR

    def _check_means(self, terms: Sequence[Term]) -> None:
        means = [each for each in terms if is_expectation(each) or is_conditional_mean(each)]
        if not means:
            return
        random = Randomness(self._declared, self._definitions, ()).random
        parameters = {name for each in self._definitions.values() if not each.is_sequence for name in each.parameters}
        outside = self._exposed(self._conditions)
        calls = [each for each in terms if isinstance(each, Call) and takes_a_mean(each.parts[0], self._definitions)]
        for mean in (*means, *calls):
            inside = self._exposed(mean.parts[:1] if is_conditional_mean(mean) else mean.parts)
            # Nobody takes the mean of what is not random.
            is_idle = inside.isdisjoint(random) and not (random and (mean in calls or inside & parameters))
            for name in sorted(inside & self._names, key=lambda each: (letter_of(each) in PARAMETERS, each)):
                if is_idle or self._seems_random(name, name in outside | _levels(mean), random):
                    kind = "int" if self._counts(name) else "real"
                    raise _ambiguity(name, "a random one", f'declare {name} as "random {kind}"')

    def _check_laws(self, terms: Sequence[Term]) -> None:
        """Nobody says of a fixed number that it is known, independent or subgaussian."""
        for law in (each for each in terms if form_of(each) == Form.LAW or each.op == "independent"):
            inside = self._exposed(law.parts[:1])
            if inside.isdisjoint(Randomness(self._declared, self._definitions, ()).random):
                for name in sorted(inside & self._names):
                    raise _ambiguity(name, "a random one", f'declare {name} as "random real"')

    def _check_indices(self) -> None:
        """Beside a goal that has no i, convex(f[i]) is hardly meant of one f[i]."""
        shown = reachable((name for each in self._goals for name in each.free), self._definitions)
        for each in (part for hypothesis in self._hypotheses for part in conjuncts(hypothesis)):
            is_said = each.op in PROPERTIES or form_of(each) == Form.LAW
            if is_said and isinstance(subject := each.parts[0], Item):
                for name in sorted(subject.index.free & self._names - shown):
                    problem = f"this is ambiguous: it may mean one {name}, or all"
                    raise BadInput(problem, f'write ForAll(..., ({name}, 1, T)), or declare {name} as "int"', term=each)

    def _exposed(self, terms: Sequence[Term]) -> set[str]:
        """The names that stand outside all means in them, or in the definitions that those need."""
        found, pending = set[str](), [name for each in terms for name in exposed(each)]
        while pending:
            if (name := pending.pop()) not in found and (definition := self._definitions.get(name)):
                pending += definition.free & frozenset().union(*map(exposed, definition.bodies))
            found.add(name)
        return found

    def _seems_random(self, name: str, stands_outside: bool, random: frozenset[str]) -> bool:
        letter, letters = letter_of(name), {letter_of(each) for each in random & self._declared.keys()}
        if letter in RANDOM and not name.endswith(("max", "min")):
            return True
        if name.endswith(("_star", "_inf", "_min", "_max")):
            return False
        is_a_value = len(letter) == 1 and letter.islower() and all(each[0].isupper() for each in letters)  # P(X > x)
        return not stands_outside and (letter in letters or not (letter in PARAMETERS or is_a_value))


def _outside_norms(number: Term) -> frozenset[str]:
    """The names that could make it a vector."""
    is_closed = any(each.type.is_array for each in number.parts) or isinstance(number, Item | Call)
    parts = number.parts[:1] if isinstance(number, Over) or number.op == "**" else number.parts
    return (
        frozenset()
        if is_closed
        else number.free & frozenset().union(*map(_outside_norms, parts))
        if parts
        else number.free
    )


def _subscripted(name: str) -> tuple[str, str]:
    """The x and 1 of x_1 or x1."""
    stem, bar, script = name.rpartition("_")
    return (stem, script) if bar else (name.rstrip("0123456789"), name.lstrip(ascii_letters))


def _levels(mean: Term) -> set[str]:
    """The epsilon of P(X > epsilon)."""
    is_chance = mean.op in ("P", "P_given")
    return {side.name for side in mean.parts[0].parts if isinstance(side, Name)} if is_chance else set()


def _ambiguity(name: str, reading: str, fix: str) -> BadInput:
    problem = f"{name} is ambiguous: it may mean a real number of that name, or {reading}"
    return BadInput(problem, f'{fix}; if it is a plain number, declare {name} as "real"', term=Name(name))
