"""Slips with families, filtrations and ForAll that the types would let pass, or would explain badly."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..core.terms import Bind, Call, Item, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..errors import BadInput
from ..syntax.conventions import COUNTERS, TIMES, is_counted_by, letter_of
from .latex.vocabulary import Vocabulary

_MEANT = {
    "argmin": "assume minimizes(F, x) or minimizes(F, x, K)",
    "diam": "write diameter(K)",
    "dist": "write norm(x - proj(K, x))",
    "measurable": "write known(X, H[t])",
    "adapted": "write ForAll(known(X[t], H[t]), (t, 1, T))",
}


def misuses(whole: Term, vocabulary: Vocabulary, rules: Mapping[str, frozenset[str]]) -> Iterator[BadInput]:
    """`rules` gives the free names in each definition."""
    for term in subterms(whole):
        for part in term.parts[isinstance(term, Item) :]:
            if isinstance(part, Name) and part.name in vocabulary.families & whole.free:
                hint = f"write {part}[i], under ForAll if all are meant, or define F(y) as their average"
                yield BadInput(f"{part} is a family of functions, and has no index here", hint, term=part)
        if isinstance(term, Call) and term.name not in vocabulary.names and (hint := _meant_by(term.name, vocabulary)):
            yield BadInput(f"unknown function {term.name}", hint, term=term)
        if term.op.endswith("_given") or term.op == "known":
            yield from _unknown_filtrations(term.parts[-1], vocabulary)
        if isinstance(term, Bind):
            yield from _of_a_variable(term, vocabulary, rules)
        if isinstance(term, Over) and term.op == "ForAll" and _may_be_real(term, vocabulary):
            problem = "this is ambiguous: it may mean the integers in this range, or all the reals in it"
            hint = "write ForAll(not (0 <= x <= 1) or p, x) for the reals, or use the index k for the integers"
            yield BadInput(problem, hint, term=term)


def _meant_by(name: str, vocabulary: Vocabulary) -> str:
    stem, _, script = name.partition("_")
    if script and stem in vocabulary.families:
        return f"write {stem}[{script}](x)"
    return f"write {stem}(X, given=H[{script}])" if script and stem in ("E", "Var", "P") else _MEANT.get(name, "")


def _unknown_filtrations(field: Term, vocabulary: Vocabulary) -> Iterator[BadInput]:
    for each in field.parts if field.op == "generated" else [field]:
        if isinstance(each, Item) and each.name not in vocabulary.names:
            yield BadInput(f"{each.name} is not declared", f'declare {each.name} as "filtration"', term=each)


def _of_a_variable(binder: Bind, vocabulary: Vocabulary, rules: Mapping[str, frozenset[str]]) -> Iterator[BadInput]:
    name, body = binder.bound, binder.body
    for each in sorted(binder.free & rules.keys()):
        if name in _needed_by(each, rules):
            problem = f"this is ambiguous: it may mean that {each} changes with {name}, or that it keeps its value"
            yield BadInput(problem, f"define {each}({name}) = ..., or bind another name", term=binder)
    while isinstance(body, Bind):
        body = body.body
    for each in subterms(body) if body.op != "or" and name in body.free else ():
        if isinstance(each, Item) and each.name in vocabulary.lengths and is_counted_by(each, name):
            hint = f"write ForAll(..., ({name}, 1, {vocabulary.lengths[each.name]}))"
            yield BadInput(f"{each} does not exist for every {name}", hint, term=binder)


def _needed_by(name: str, rules: Mapping[str, frozenset[str]]) -> set[str]:
    found = {name}
    while more := set().union(*(rules.get(each, ()) for each in found)) - found:
        found |= more
    return found


def _may_be_real(quantifier: Over, vocabulary: Vocabulary) -> bool:
    """As the x of ForAll(phi(x) >= 0, (x, 0, 1)) may."""
    index, body = quantifier.index, quantifier.body
    if letter_of(index) in COUNTERS | TIMES or index in vocabulary.integers or is_counted_by(body, index):
        return False
    calls = (each for each in subterms(body) if isinstance(each, Call) and index in each.free)
    return any(vocabulary.unknowns.get(each.name) is Type.REAL_FUNCTION for each in calls)
