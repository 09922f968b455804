"""A statement about a given number of rounds, as a case of one about any number."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product

from ..core.definitions import Definition, Variable
from ..core.linear import shifted
from ..core.points import Point, Table, Value
from ..core.statement import Statement
from ..core.terms import Item, Name, Number, Over, Term
from ..core.traverse import conjuncts, subterms, untyped, unused_name
from ..core.types import Type
from ..prove.logic.instances import fixed_names, specialised
from ..prove.request import Answer

_LEAST, _LONG = 2, 40
_POINTS = 2


@dataclass(frozen=True)
class Generalisation:
    statement: Statement
    name: str
    value: int

    @property
    def is_long(self) -> bool:
        """Whether work on the given horizon itself would be slow."""
        return self.value > _LONG

    def answer_for(self, special: Statement, answer: Answer) -> Answer:
        assert answer.proof is not None
        proof = specialised(answer.proof, self.name, self.value, special)
        lines = (*answer.lines, f"the case {self.name} = {self.value} of: {self.statement.goal}")
        return Answer(proof, lines, self._stated(answer.hypotheses, special))

    def stretched(self, special: Statement, points: Sequence[Point]) -> Iterator[Point]:
        """Points that may be admissible: each sequence goes on with its last term, or with zeros."""
        growing = {e.name for e in self.statement.variables.values() if e.spans and self.name in e.spans[0].high.free}
        for point, fill in product(points[:_POINTS], (lambda last: last, _zero)):
            if isinstance(horizon := point.get(self.name), int) and special.variables.keys() <= point.keys():
                longer = {name: _longer(point[name], self.value - horizon, fill) for name in growing}
                whole = {**point, **longer, self.name: self.value}
                yield {name: whole[name] for name in special.variables}

    def _stated(self, used: tuple[str, ...], special: Statement) -> tuple[str, ...]:
        """Those of its hypotheses, as the special statement has them."""
        general, own = ([e for each in s.hypotheses for e in conjuncts(each)] for s in (self.statement, special))
        fixing = [each for each in own if _fixes(each, self.name)]
        pairs = zip(general[1:], (each for each in own if each not in fixing), strict=True)
        return (*map(str, fixing), *(str(ours) for theirs, ours in pairs if str(theirs) in used))


def _longer(sequence: Value, more: int, fill: Callable[[Value], Value]) -> Value:
    if isinstance(sequence, Table):
        return Table(sequence.probabilities, tuple(_longer(each, more, fill) for each in sequence.values))
    if type(sequence) is not tuple or not sequence:
        return sequence
    return (*sequence, *[fill(sequence[-1])] * more)[: len(sequence) + more]


def _zero(value: Value) -> Value:
    return tuple(map(_zero, value)) if type(value) is tuple else Fraction(0) if isinstance(value, Fraction) else value


def generalisations(statement: Statement) -> Iterator[Generalisation]:
    """The likeliest first. Any of them may be false."""
    counts = [*_lengths(statement), *(each for term in subterms(*statement.terms) for each in _counts(term))]
    for name, value in fixed_names(statement).items():
        if value >= 1 and any(name in each.free for each in counts):
            yield Generalisation(_freed(statement, name), name, value)
            return
    in_goal = [each for term in subterms(statement.goal) for each in _counts(term)]
    horizons = [_whole(each) for each in (*_lengths(statement), *in_goal)]
    if (value := next((each for each in horizons if each >= _LEAST), 0)) and not any(e.free for e in _ends(statement)):
        name = unused_name("T", frozenset(statement.names).union(_bound_names(statement)))
        # The number may stand for the horizon in a bound too, as in sqrt(100), or be there by chance.
        forms = [_with_name(statement, name, value, everywhere) for everywhere in (True, False)]
        yield from (Generalisation(each, name, value) for each in forms[: 1 if forms[0] == forms[1] else 2])


def _whole(term: Term) -> int:
    return int(term.value) if isinstance(term, Number) and term.value.denominator == 1 else 0


def _lengths(statement: Statement) -> list[Term]:
    return sorted((each.length for each in statement.variables.values() if each.length is not None), key=_whole)


def _counts(term: Term) -> tuple[Term, ...]:
    return (term.high,) if isinstance(term, Over) else (term.index,) if isinstance(term, Item) else ()


def _ends(statement: Statement) -> list[Term]:
    """Those of the goal's outermost sums and terms of sequences, if none is a number."""

    def outermost(term: Term) -> Iterator[Term]:
        yield from _counts(term) or (each for part in term.parts for each in outermost(part))

    ends = list(outermost(statement.goal))
    return [] if any(_whole(each) >= _LEAST for each in ends) else ends


def _bound_names(statement: Statement) -> set[str]:
    names = {each.name for each in subterms(*statement.terms) if isinstance(each, Name)}
    names |= {each.index for each in subterms(*statement.terms) if isinstance(each, Over)}
    return names.union(*(each.parameters + each.axis_names for each in statement.definitions.values()))


def _fixes(condition: Term, name: str) -> bool:
    return condition.op == "==" and {type(e) for e in condition.parts} == {Name, Number} and name in condition.free


def _freed(statement: Statement, name: str) -> Statement:
    hypotheses = [untyped(part) for each in statement.hypotheses for part in conjuncts(each) if not _fixes(part, name)]
    definitions = {own: each.rewritten(untyped) for own, each in statement.definitions.items() if own != name}
    variables = {own: each.rewritten(untyped) for own, each in statement.variables.items() if own != name}
    return _for_every(name, variables, definitions, hypotheses, untyped(statement.goal))


def _with_name(statement: Statement, name: str, value: int, everywhere: bool) -> Statement:
    def named(term: Term, is_count: bool = False) -> Term:
        if isinstance(term, Number):
            shift = _whole(term) - value
            is_near = abs(shift) <= 1 and _whole(term) >= _LEAST if is_count else everywhere and not shift
            return shifted(Name(name), shift) if is_near else term
        if isinstance(term, Name):
            return Name(term.name)
        if term.op == "**" and _whole(term.parts[1]) == 2:  # a square
            return term.with_parts(named(term.parts[0]), term.parts[1])
        counts = _counts(term) + (term.parts[1:] if term.op == "**" and value > 4 else ())
        return term.with_parts(*(named(each, each in counts) for each in term.parts))

    def variable(each: Variable) -> Variable:
        return replace(each.rewritten(partial(named, is_count=True)), shape=tuple(map(untyped, each.shape)))

    return _for_every(
        name,
        {own: variable(each) for own, each in statement.variables.items()},
        {own: each.rewritten(named) for own, each in statement.definitions.items()},
        list(map(named, statement.hypotheses)),
        named(statement.goal),
    )


def _for_every(
    name: str, variables: dict[str, Variable], definitions: dict[str, Definition], hypotheses: list[Term], goal: Term
) -> Statement:
    return Statement({name: Variable(name, Type.INT), **variables}, definitions, (Name(name) >= 1, *hypotheses), goal)
