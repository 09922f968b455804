"""A cited result about any sequence, at the sequences that the sums of a step suggest."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Set

from ..core.linear import with_tidy_indices
from ..core.terms import Call, Name, Over, Term
from ..core.traverse import operands, rewrite, substitute, subterms, unused_name
from ..core.types import Type
from .descriptions import subjects_of
from .facts import Fact
from .general import Scope
from .source.passages import Role

_ANY = re.compile(r"\b(?:sequences?|numbers|reals|scalars|vectors)\b", re.IGNORECASE)
_OF_A_METHOD = re.compile(r"generat|iterates|algorithm|produced|output|update|defined|given by", re.IGNORECASE)
_MOST_INSTANCES = 2
_PLACE = Name("the place", Type.INT)  # of a term in its sequence


def arbitrary_in(fact: Fact) -> set[str]:
    """The letters that a result about any sequences introduces. There are none for one about a method."""
    words = fact.passage.words
    if fact.passage.role != Role.RESULT or _OF_A_METHOD.search(words) or not _ANY.search(words):
        return set()
    sentences = {each.saying.sentence for each in (fact, *fact.under, *fact.perhaps_under)}
    chains = (chain for each in sentences for place in each.places for chain in place.chains)
    return {atom.text for each in chains if each.is_simple or not each.signs for atom in subjects_of(each)}


def instances_at(lemma: Term, sequences: Set[str], kept: Set[Name], goal: Term) -> Iterator[tuple[Term, str]]:
    """Those whose longest sum is one of the goal's, each with what was put for its names."""
    own = [each for each, scope in _sums(lemma) if not scope and each.free & sequences]
    if not own:
        return
    pattern, sums = max(own, key=lambda each: len(list(subterms(each)))), list(_sums(goal))
    printed, found = {_unnamed(each): each for each, _ in sums}, dict[Term, str]()
    for target, scope in sums:
        values: dict[str, Term] = {each.name: each for each in kept if each.name not in pattern.high.free}
        for one, other in ((pattern, target), *zip(operands(lemma), operands(goal), strict=False)):
            _match(one, other, sequences, values, frozenset())
        if not sequences <= values.keys() or _unnamed(_put(pattern, values, sequences)) != _unnamed(target):
            continue
        instance = rewrite(_put(lemma, values, sequences), lambda part: printed.get(_unnamed(part)))
        for over in reversed(scope):
            if any(over.index in each.free for each in values.values()):
                instance = Over("ForAll", over.index, instance, over.low, over.high)
        place = {_PLACE.name: Name(target.index, Type.INT)}
        changed = {name: substitute(each, place) for name, each in values.items() if each.free != {name} or each.parts}
        found.setdefault(instance, ", ".join(f"{name} = {each}" for name, each in sorted(changed.items())))
    yield from list(found.items())[:_MOST_INSTANCES]


def _sums(term: Term, scope: Scope = ()) -> Iterator[tuple[Over, Scope]]:
    if isinstance(term, Over):
        yield term, scope
    for at, part in enumerate(operands(term)):
        yield from _sums(part, (*scope, term) if isinstance(term, Over) and not at else scope)


def _unnamed(term: Term, depth: int = 0) -> Term:
    """The same whatever its indices are called."""
    if not isinstance(term, Over):
        return term.with_parts(*(_unnamed(each, depth) for each in term.parts))
    index = Name(f"index {depth}", Type.INT)
    return Over(
        term.op, index.name, _unnamed(substitute(term.body, {term.index: index}), depth + 1), term.low, term.high
    )


def _match(pattern: Term, target: Term, sequences: Set[str], values: dict[str, Term], bound: frozenset[str]) -> None:
    """Adds what the parts that are alike suggest, and passes over the others."""
    if isinstance(pattern, Call) and pattern.name in sequences:
        index = pattern.arguments[0]
        if isinstance(index, Name) and target.free & bound == {index.name} and target.type.rank == pattern.type.rank:
            values.setdefault(pattern.name, substitute(target, {index.name: _PLACE}))
    elif isinstance(pattern, Name):
        fits = target.type.is_whole if pattern.type.is_whole else target.type.rank == pattern.type.rank
        if fits and bound.isdisjoint({pattern.name, *target.free}):
            values.setdefault(pattern.name, target)
    elif isinstance(pattern, Over):
        if isinstance(target, Over) and target.op == pattern.op:
            index = Name(f"index {len(bound)}", Type.INT)
            one, other = (substitute(each.body, {each.index: index}) for each in (pattern, target))
            _match(one, other, sequences, values, bound | {index.name})
            _match(pattern.high, target.high, sequences, values, bound)
    elif pattern.op == target.op and type(pattern) is type(target) and len(pattern.parts) == len(target.parts):
        for one, other in zip(operands(pattern), operands(target), strict=True):
            _match(one, other, sequences, values, bound)


def _put(term: Term, values: Mapping[str, Term], sequences: Set[str]) -> Term:
    """All at once, with no index taken for a name in a value. Any values give a true instance."""
    if isinstance(term, Call) and term.name in sequences:
        place = _put(term.arguments[0], values, sequences)
        return with_tidy_indices(substitute(values[term.name], {_PLACE.name: place}))
    if isinstance(term, Name):
        return values.get(term.name, term)
    if not isinstance(term, Over):
        return term.with_parts(*(_put(each, values, sequences) for each in term.parts))
    index = Name(unused_name(term.index, frozenset[str]().union(*(each.free for each in values.values()))), Type.INT)
    body = _put(term.body, {**values, term.index: index}, sequences)
    return Over(term.op, index.name, body, _put(term.low, values, sequences), _put(term.high, values, sequences))
