"""Named values, functions and sequences, gathered from their equations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter

from ..errors import BadInput
from .terms import ONE, Apply, Call, Item, Name, Number, Over, Term
from .traverse import constant, linear_form, offset, operands, substitute

_FORMS = "write name = ..., name(x, y) = ..., name[t] = ... or a base case such as name[0] = ..."
_REACH = 6  # how far from its starting index a cycle is followed


@dataclass(frozen=True)
class Definition:
    """A sequence has one parameter, its index, and may have base cases and no rule."""

    name: str
    parameters: tuple[str, ...]
    rule: Term | None
    is_sequence: bool = False
    bases: Mapping[int, Term] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.name, self.rule))

    @property
    def bodies(self) -> list[Term]:
        return [*self.bases.values(), *([] if self.rule is None else [self.rule])]

    @cached_property
    def free(self) -> frozenset[str]:
        in_rule = frozenset() if self.rule is None else self.rule.free.difference(self.parameters)
        return in_rule.union(*(base.free for base in self.bases.values()))

    def equations(self) -> list[tuple[Term, Term]]:
        name, parameters = Name(self.name), [Name(each) for each in self.parameters]
        cases = [(name[index], value) for index, value in sorted(self.bases.items())]
        if self.rule is None:
            return cases
        left = name[parameters[0]] if self.is_sequence else name(*parameters) if parameters else name
        return [*cases, (left, self.rule)]


def gather(equations: Iterable[tuple[Term, Term]]) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    for left, right in equations:
        new = _definition(left, right)
        definitions[new.name] = _merged(definitions[new.name], new, left) if new.name in definitions else new
    return definitions


@lru_cache(maxsize=2**12)
def _definition(left: Term, right: Term) -> Definition:
    match left:
        case Name(name):
            return Definition(name, (), right)
        case Call(name, arguments):
            parameters = tuple(each.name for each in arguments if isinstance(each, Name))
            if parameters and len(set(parameters)) == len(arguments):
                return Definition(name, parameters, right)
        case Item(name, index) if not index.free and (at := constant(index)) is not None and at.denominator == 1:
            return Definition(name, (), None, is_sequence=True, bases={int(at): right})
        case Item(name, index) if len(index.free) == 1:
            (parameter,) = index.free
            if (shift := offset(index, parameter)) is not None:
                earlier = Name(parameter) - shift if shift > 0 else Name(parameter) + -shift
                rule = substitute(right, {parameter: earlier}) if shift else right
                return Definition(name, (parameter,), rule, is_sequence=True)
    raise BadInput("this cannot be the left side of a definition", _FORMS, term=left)


def _merged(old: Definition, new: Definition, left: Term) -> Definition:
    two_rules = old.rule is not None and new.rule is not None
    if two_rules or not (old.is_sequence and new.is_sequence) or old.bases.keys() & new.bases.keys():
        hint = "a sequence has one rule, and base cases at literal indices; use `a if p else b` for other cases"
        raise BadInput(f"{new.name} is defined twice", hint, term=left)
    return replace(new if old.rule is None else old, bases={**old.bases, **new.bases})


def reachable(names: Iterable[str], definitions: Mapping[str, Definition]) -> set[str]:
    """The names, and all that their definitions mention."""
    found: set[str] = set()
    pending = list(names)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending.extend(definitions[name].free if name in definitions else ())
    return found


def refuse_cycles(definitions: Mapping[str, Definition]) -> None:
    """Refuse a term that plainly depends on itself. A cycle that only some points meet is left to evaluation."""
    plain = {name: each.free for name, each in definitions.items() if not each.is_sequence}
    _refuse_cycle({Name(name): [Name(used) for used in sorted(free)] for name, free in plain.items()})

    needs: dict[Term, list[Term]] = {}
    pending = [left for each in definitions.values() for left, _ in each.equations() if not isinstance(left, Call)]
    generic = Name("t")
    pending = [Name(t.name)[generic] if isinstance(t, Item) and t.index.free else t for t in pending]
    while pending:
        if (term := pending.pop()) not in needs:
            needs[term] = list(_needed(term, definitions))
            pending.extend(needs[term])
    _refuse_cycle(needs)


def _refuse_cycle(needs: Mapping[Term, list[Term]]) -> None:
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise BadInput(
            "circular definition: " + " needs ".join(map(str, cycle)),
            "a recurrence must use earlier terms, as in m[0] = 0 and m[t] = b*m[t-1] + g[t]",
            term=cycle[0].parts[0] if isinstance(cycle[0], Item) else cycle[0],
        ) from None


def _needed(term: Term, definitions: Mapping[str, Definition]) -> Iterator[Term]:
    """The defined terms that a name, or an item at a literal index or at t + k, is sure to use."""
    assert isinstance(term, Name | Item)
    definition = definitions[term.name]
    body, scope = definition.rule, {}
    if isinstance(term, Item):
        at = constant(term.index)
        if at is not None and definition.bases and int(at) < min(definition.bases):
            return
        if at is not None and at in definition.bases:
            body = definition.bases[int(at)]
        else:
            scope = dict.fromkeys(definition.parameters, term.index)
    if body is not None:
        yield from _uses(body, scope, definitions)


def _uses(term: Term, scope: Mapping[str, Term], definitions: Mapping[str, Definition]) -> Iterator[Term]:
    def located(index: Term) -> Term | None:
        if not index.free <= scope.keys():
            return None
        index = substitute(index, scope)
        shift = linear_form(index).get(ONE, 0)
        if not -_REACH <= shift <= _REACH:
            return None
        if constant(index) is not None:
            return Number(shift)
        if offset(index, "t") is None:
            return None
        return Name("t") + shift if shift else Name("t")

    match term:
        case Name(name) if name in definitions and name not in scope:
            yield term
        case Item(name, index) if name in definitions and (at := located(index)) is not None:
            yield Name(name)[at]
        case Apply("if" | "and" | "or", (first, *_)):
            yield from _uses(first, scope, definitions)
        case Over(_, body, index, _, high):
            last = located(high)
            if last is not None and last.free:
                yield from _uses(body, {**scope, index: last}, definitions)
        case _:
            for part in operands(term):
                yield from _uses(part, scope, definitions)
