"""Definitions that need themselves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from ..core.definitions import Definition, reachable
from ..core.linear import constant, linear_form, offset
from ..core.terms import ONE, Apply, Call, Item, Name, Number, Over, Term
from ..core.traverse import operands, substitute
from ..errors import BadInput

_REACH = 6  # how far from its starting index a cycle is followed


def refuse_cycles(definitions: Mapping[str, Definition]) -> None:
    """Refuse a term that plainly depends on itself. A cycle that only some points meet is left to evaluation."""
    definitions = {name: each for name, each in definitions.items() if not each.axes}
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


def refuse_circular_lengths(lengths: Mapping[str, Term], definitions: Mapping[str, Definition]) -> None:
    try:
        TopologicalSorter({name: reachable(length.free, definitions) for name, length in lengths.items()}).prepare()
    except CycleError as error:
        name = min(error.args[1])
        hint = 'give the length a name of its own, as in "real[T]"'
        raise BadInput(f"the length of {name} depends on {name}", hint, term=lengths[name]) from None
