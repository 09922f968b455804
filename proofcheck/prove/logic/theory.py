"""A statement with its definitions written out, but for the recurrences."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial

from ...core.definitions import Definition, reachable
from ...core.randomness import integrand
from ...core.signatures import EXPECTATIONS, FUNCTIONS, PROPERTIES, QUANTIFIERS, RELATIONS, Kind
from ...core.statement import Statement
from ...core.terms import Apply, Call, Item, Name, Number, Over, Term, is_free_to_use
from ...core.traverse import conjuncts, offset, operands, substitute, subterms, unused_name
from .domain import conditions
from .integrable import evidence
from .recursion import STEP, well_founded
from .structures import Structures, without_structure

WHOLE = (Kind.ZERO, Kind.INT)
OPAQUE = (*QUANTIFIERS, *PROPERTIES, "surely", "bounded_below")  # to the solver
_LOGICAL = (*RELATIONS, "and", "or", "not", "implies", *OPAQUE)


class IllFormed(Exception):
    """A tactic has misused a rule, or a term is too large to work with."""


class Theory:
    def __init__(self, statement: Statement, with_goal: bool = True, folded: frozenset[str] = frozenset()) -> None:
        if not all(map(is_free_to_use, (*statement.variables, *statement.definitions))):
            raise IllFormed(statement.goal)
        self.statement = statement
        self._definitions = definitions = statement.definitions
        self.structures, self.is_random = Structures(statement), statement.randomness.is_random
        macros = {name: each for name, each in definitions.items() if not each.bases}
        self._recurrences = {
            n for n, d in definitions.items() if d.is_sequence and (d.bases or n in reachable(d.free, macros))
        }
        self._named = {name: each.kind for name, each in statement.variables.items()} | statement.kinds.defined
        self.folded = self._foldable(folded)  # these stay as atoms, though their definitions are known
        self._recurrences |= self.folded
        self._kinds: dict[Term, Kind] = {}
        self._inlined: dict[object, Term] = {}
        self.recurrences = {
            name: self._recurrence(each) for name, each in definitions.items() if name in self._recurrences
        }
        self.unfoldable = well_founded(self.recurrences, lambda term: self.kind(term) in WHOLE)
        self.lengths = {n: self.inline(v.length) for n, v in statement.variables.items() if v.length is not None}
        plain = (each for hypothesis in statement.hypotheses for each in without_structure(hypothesis, statement))
        self.hypotheses = [part for each in plain for part in conjuncts(self.inline(each))]
        self.goal = self.inline(statement.goal)

        firsts = {name: min(each.bases) for name, each in self.recurrences.items() if each.bases}
        # A name that only a hint or a step brings in must not narrow what is proved.
        used = reachable(statement.goal.free.union(*(each.free for each in statement.hypotheses)), definitions)
        given = [Apply("integer", length) for name, length in self.lengths.items() if name in used]
        needed = partial(conditions, lengths=self.lengths, firsts=firsts, written_out=self.written_out)
        given += [each for hypothesis in self.hypotheses for each in needed(hypothesis, is_true=True)]
        shown = list(needed(self.goal, is_true=False))
        # Where the hypotheses are defined and true, and where the goal is defined too.
        self.domain, self.goal_domain = ([*dict.fromkeys(filter(_is_usable, each))] for each in (given, shown))
        # A real that must be an integer for the statement to be defined is taken as one.
        reals = {name for name, each in statement.variables.items() if each.kind == Kind.REAL}
        self._named |= dict.fromkeys(reals & _integers([*given, *(shown if with_goal else [])]), Kind.INT)
        self._kinds.clear()
        self.kind(self.goal)  # refuses a random index, which could hide a term with no moments
        self.moments = [each for hypothesis in self.hypotheses for each in evidence(self, hypothesis, True)]
        self.moments += evidence(self, self.goal, False) if with_goal else ()

    def _foldable(self, wanted: frozenset[str]) -> frozenset[str]:
        """Not what has to do with the law or stands in an index, a limit or an exponent: the rules need its value."""
        lengths = [each.length for each in self.statement.variables.values() if each.length is not None]
        for term in subterms(*self.statement.terms) if wanted else ():
            lengths += term.parts[1:] if isinstance(term, Item | Over) or getattr(term, "op", "") == "**" else ()
        # A function's argument may end up in any of those places.
        lengths += [each for each in subterms(*self.statement.terms) if isinstance(each, Call)] if wanted else []
        unsafe = reachable(frozenset().union(*(each.free for each in lengths)), self._definitions)
        macros = (wanted & self._definitions.keys()) - self._recurrences - unsafe
        return frozenset(n for n in macros if self._definitions[n].is_sequence and self.is_fixed(Name(n)))

    def written_out(self, item: Item) -> Term | None:
        """What a term of a folded sequence stands for."""
        if item.name not in self.folded:
            return None
        rule, index = self.recurrences[item.name].rule, item.index
        assert rule is not None
        return self.substitute(rule, {STEP.name: index if self.kind(index) in WHOLE else Apply("floor", index)})

    def substitute(self, term: Term, values: Mapping[str, Term]) -> Term:
        """The core's one substitution. A sum that would capture a value gets another index, and a mean refuses."""
        if any(not self.is_fixed(value) and name in _under_means(term) for name, value in values.items()):
            raise IllFormed(term)
        return substitute(term, values)

    def is_fixed(self, term: Term) -> bool:
        """Whether it has nothing to do with the law, not even through a mean."""
        random = self.statement.randomness.random
        return not random or random.isdisjoint(reachable(term.free, self._definitions))

    def is_sequence(self, name: str) -> bool:
        return name in self.lengths or (name in self._definitions and self._definitions[name].is_sequence)

    def term_of(self, name: str, index: Term) -> Term:
        """What is not a sequence is the same at every index."""
        return self.inline(Name(name)[STEP] if self.is_sequence(name) else Name(name), {STEP.name: index})

    def _recurrence(self, sequence: Definition) -> Definition:
        rule = None if sequence.rule is None else self.inline(sequence.rule, {sequence.parameters[0]: STEP})
        bases = {index: self.inline(value) for index, value in sequence.bases.items()}
        return replace(sequence, parameters=(STEP.name,), rule=rule, bases=bases)

    def inline(self, term: Term, scope: Mapping[str, Term] = {}) -> Term:
        key = (term, *((name, value) for name, value in scope.items() if name in term.free))
        if key not in self._inlined:
            self._inlined[key] = self._inlined_anew(term, {name: scope[name] for name in term.free & scope.keys()})
        return self._inlined[key]

    def _inlined_anew(self, term: Term, scope: Mapping[str, Term]) -> Term:
        match term:
            case Name(name) if name in scope:
                return scope[name]
            case Name(name) | Item(name) | Call(name) if name in self._definitions and name not in self._recurrences:
                definition, arguments = self._definitions[name], [self.inline(each, scope) for each in operands(term)]
                assert definition.rule is not None
                if definition.is_sequence and not self.is_fixed(arguments[0]):
                    raise IllFormed(term)  # a mean in its rule would capture the index
                if definition.is_sequence and self.kind(arguments[0]) not in WHOLE:
                    arguments = [Apply("floor", *arguments)]  # the sequence's kind rests on a whole index
                return self.inline(definition.rule, dict(zip(definition.parameters, arguments, strict=True)))
            case Over(op, body, index, low, high):
                new = unused_name(f"#{index}", frozenset().union(*(value.free for value in scope.values())))
                body = self.inline(body, {**scope, index: Name(new)})
                return Over(op, new, body, self.inline(low, scope), self.inline(high, scope))
            case Apply("Var" | "P"):
                return Apply("E", self.inline(integrand(term), scope))
            case Apply("size", (part,)):
                value = self.inline(part, scope)
                return Apply("norm", value) if self.kind(value) == Kind.VECTOR else value  # it is always squared
        return term.with_parts(*(self.inline(part, scope) for part in term.parts))

    def kind(self, term: Term) -> Kind:
        """Raises IllFormed for a term that has none."""
        if term not in self._kinds:
            self._kinds[term] = self._kind(term, [self.kind(part) for part in term.parts])
        return self._kinds[term]

    def _kind(self, term: Term, kinds: list[Kind]) -> Kind:
        indices = (
            [term] if getattr(term, "op", "") == "ArgMax" else term.parts[1:] if isinstance(term, Item | Over) else ()
        )
        if not _takes(term, kinds) or not all(map(self.is_fixed, indices)):
            raise IllFormed(term)
        match term:
            case Number(value):
                return Kind.ZERO if value == 0 else Kind.INT if value.denominator == 1 else Kind.REAL
            case Name(name):
                return {"#": Kind.INT, "$": Kind.REAL}.get(name[0]) or self._named[name]
            case Item():
                return kinds[0]
            case Call() | Apply("grad" | "infimum"):
                return Kind.VECTOR if getattr(term, "op", "") == "grad" else Kind.REAL
            case Apply("E"):
                return Kind.REAL if kinds[0] == Kind.INT else kinds[0]
            case Over(op, _, index) if index[0] == "#":
                if op in ("Sum", "Prefix") or op in QUANTIFIERS:
                    return kinds[0]
                return Kind.INT if op == "ArgMax" or kinds[0] in WHOLE else Kind.REAL
            case Apply(op) if op in _LOGICAL:
                return Kind.TRUTH
            case Apply("+" | "neg" | "if" as op):
                values = kinds[1:] if op == "if" else kinds
                if Kind.VECTOR not in values or set(values) <= {Kind.VECTOR, Kind.ZERO}:
                    return max(values, key=list(Kind).index)
            case Apply("*" | "/" as op) if kinds[op == "/" :].count(Kind.VECTOR) <= (op == "*"):
                factors = kinds if op == "*" else [kinds[0], Kind.REAL]
                return next(each for each in (Kind.VECTOR, Kind.ZERO, Kind.REAL, Kind.INT) if each in factors)
            case Apply("norm" | "inner" | "clip" as op):
                if set(kinds[: 1 + (op == "inner")]) <= {Kind.VECTOR, Kind.ZERO}:
                    return Kind.VECTOR if op == "clip" else Kind.REAL
            case Apply(op, parts) if op not in ("*", "/") and Kind.VECTOR not in kinds:
                is_natural_power = op == "**" and isinstance(parts[1], Number) and parts[1].value >= 0
                if is_natural_power or (op in FUNCTIONS and FUNCTIONS[op].gives is None):
                    return Kind.INT if all(each in WHOLE for each in kinds) else Kind.REAL
                return Kind.INT if op in ("floor", "ceiling", "factorial") else Kind.REAL
        raise IllFormed(term)


@lru_cache(maxsize=2**12)
def _under_means(term: Term) -> frozenset[str]:
    """The free names that stand where every random name is bound."""
    if isinstance(term, Apply) and term.op in (*EXPECTATIONS, "surely"):
        return term.free
    return term.free & frozenset().union(*map(_under_means, term.parts))


def _takes(term: Term, kinds: list[Kind]) -> bool:
    """Whether there are enough operands, and conditions and vectors stand only where they can."""
    truths = [each == Kind.TRUTH for each in kinds]
    match term:
        case Item():
            return not any(truths) and kinds[1] != Kind.VECTOR
        case Over(op):
            scalars = kinds[op in ("Sum", "Prefix") :]
            return truths == [op in QUANTIFIERS, False, False] and Kind.VECTOR not in scalars
        case Call() | Apply("grad"):
            return kinds in ([Kind.FUNCTION, Kind.VECTOR], [Kind.FUNCTION, Kind.ZERO])
        case Apply("and" | "or" | "not" | "implies" | "surely"):
            return all(truths)
        case Apply("if"):
            return truths in ([True, False, False], [True, True, True])
        case Apply(op) if op in FUNCTIONS:
            fits = bool(kinds) if FUNCTIONS[op].repeats else len(kinds) == len(FUNCTIONS[op].takes)
            return fits and not any(truths) and (op != "clip" or kinds[1] != Kind.VECTOR)
    return not any(truths)


def _is_usable(condition: Term) -> bool:
    return bool(condition.free) and not (isinstance(condition, Apply) and condition.op == "integer")


def _integers(needed: list[Term]) -> set[str]:
    indices = [each.parts[0] for each in needed if isinstance(each, Apply) and each.op == "integer"]
    return {name for index in indices for name in index.free if offset(index, name) is not None}
