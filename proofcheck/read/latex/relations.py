"""Chains of relations, and membership of sets."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...core.ops.logic import RELATIONS
from ...core.terms import ONE, ZERO, Apply, Item, Name, Over, Term
from ...core.traverse import unused_name
from ...core.types import Type
from .arrays import ordered
from .atoms import arguments
from .clauses import Clause, is_dots
from .laws import drawn
from .nodes import Node, ambiguity, refusal
from .objects import object_in, set_in
from .optimality import is_argmin, is_subdifferential, minimiser, subgradient
from .orders import bounds_in
from .properties import PREDICATES, of_a_gradient, said_of
from .ranges import integers_in, spans_of, subset_in
from .reading import Reading

_NUMBERS = re.compile(r"(?P<set>[RNZ])(?:[_^](?P<sign>\+\+?|\*|0|>=?[01]))?")


def joined(op: str, parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Apply(op, *parts)


def links_of(reading: Reading, chain: Node) -> list[Term]:
    """A condition for each relation in it."""
    if (smooth := of_a_gradient(reading, chain)) is not None:
        return [reading.placed(smooth, chain)]
    return _links(reading, chain, reading.read(chain.parts[0]))


def _links(reading: Reading, chain: Node, side: Term, last: Term | None = None) -> list[Term]:
    links: list[Term] = []
    for before, sign, after in zip(chain.parts[::2], chain.parts[1::2], chain.parts[2::2], strict=False):
        op, is_last = "==" if sign.text in (":=", "=:") else sign.text, after is chain.parts[-1]
        if op in ("in", "notin", "==") and is_last and last is None and is_argmin(after):
            link = minimiser(reading, side, sign, after)
            link = ~link if op == "notin" else link
        elif op in ("in", "notin") and is_last:
            member = _member(reading, side, after)
            link = member if op == "in" else ~member
        elif op in PREDICATES and len(chain.parts) == 3 and last is None:
            link = joined("and", said_of(reading, side, sign, after))
        elif op == "~" and len(chain.parts) == 3:
            link = drawn(reading, side, sign, after)
        elif is_last and links and (op[0], after.spelling.lstrip("+")) in (("<", "infinity"), (">", "-infinity")):
            continue
        elif last is None and (bounds := bounds_in(reading, side, sign, after)):
            if bounds[1] is None and not is_last:
                raise refusal(r"a chain cannot go on after \Theta", r"write \asymp", after)
            link, side = joined("and", bounds[0]), side if bounds[1] is None else bounds[1]
        elif op in RELATIONS:
            link = Apply(op, side, side := last if is_last and last is not None else reading.read(after))
        elif op.startswith(("<<", ">>")):
            link = ordered(reading, sign, side, side := last if is_last and last is not None else reading.read(after))
        else:
            problem = f"`{reading.source(sign)}` is not a relation of the language here"
            raise refusal(problem, r"the relations are <, \le, =, \ne, \ge, >, \lesssim, \gtrsim and \asymp", sign)
        links.append(reading.placed(link, before, after))
    return links


def condition(reading: Reading, clause: Clause) -> Term:
    node = clause.node
    if not clause.heads and not clause.tails:
        return reading.read(node)
    if node.kind != "chain" or (clause.heads and clause.tails):
        raise refusal("a list of values stands where one belongs", "there are no pairs or tuples", clause.whole)
    if any(map(is_dots, clause.tails)):
        if not (spans := spans_of(reading, clause)):
            raise refusal("dots leave the terms unsaid", r"write t = 1, \dots, T", clause.whole)
        return _among_integers(reading, Name(spans[0].index), spans[0].low, spans[0].high)
    if node.parts[1].text in ("perp", "independent"):
        hint = r"write Z \perp (X, Y) for the pair, or one condition for each"
        raise ambiguity(("that each is independent", "that they are together"), hint, clause.whole)
    if clause.tails:
        first = reading.read(node.parts[0])
        lasts = node.parts[-1], *clause.tails
        return joined("and", [link for each in lasts for link in _links(reading, node, first, reading.read(each))])
    subjects = [reading.read(each) for each in (*clause.heads, node.parts[0]) if not is_dots(each)]
    if not any(map(is_dots, clause.heads)):
        return joined("and", [link for each in subjects for link in _links(reading, node, each)])
    first, last = subjects[0], subjects[-1]
    if not (isinstance(first, Item) and isinstance(last, Item) and first.name == last.name):
        raise refusal("dots can only stand between terms of one sequence", "declare it as a sequence", clause.whole)
    index = unused_name("k", frozenset(clause.whole.letters))
    body = joined("and", _links(reading, node, Name(first.name)[Name(index)]))
    return Over("ForAll", index, body, first.index, last.index)


def _is_whole(reading: Reading, term: Term) -> list[Term]:
    is_known = isinstance(term, Name | Item) and term.name in reading.vocabulary.integers
    return [] if is_known else [Apply("==", Apply("floor", term), term)]


def _among_integers(reading: Reading, term: Term, low: Term, high: Term) -> Term:
    return joined("and", [low <= term, term <= high, *_is_whole(reading, term)])


def _member(reading: Reading, term: Term, node: Node) -> Term:
    atom = node.atom
    if (subset := subset_in(reading, node)) is not None:
        return Apply("in", term, subset)
    if (points := set_in(reading, node)) is not None:
        return Apply("in", term, points)
    if (field := object_in(reading, node, reading.vocabulary.filtrations)) is not None:
        return Apply("known", term, field)
    if is_subdifferential(node):
        return subgradient(reading, term, node)
    if ends := integers_in(reading, node):
        return _among_integers(reading, term, *ends)
    if atom and atom.kind == "SET":
        return joined("and", _in_numbers(reading, term, atom) or [Apply("==", term, term)])
    if atom and atom.kind == "fenced" and atom.phrases:
        left, right = atom.parts[0].text, atom.parts[-1].text
        if left == right == "{":
            return joined("or", [Apply("==", term, each) for each in arguments(reading, atom)])
        if {left, right} <= {"(", "["} and len(atom.phrases) == 2:
            low, high = atom.phrases
            ops = {"(": "<", "[": "<="}
            bounds = [Apply(ops[left], reading.read(low), term)] if low.spelling != "-infinity" else []
            bounds += [Apply(ops[right], term, reading.read(high))] if high.spelling.lstrip("+") != "infinity" else []
            return joined("and", bounds or [Apply("==", term, term)])
    hint = r'the sets are intervals, [T], \{a, b\} and those of numbers; or declare a "convex set" or a "filtration"'
    raise refusal("this set is not known", hint, node)


def _in_numbers(reading: Reading, term: Term, node: Node) -> list[Term]:
    if match := re.fullmatch(r"R\^([a-zA-Z]|\d+)(?:x([a-zA-Z]|\d+))?", node.text):
        sizes = tuple(filter(None, match.groups()))
        type, declared = (
            Type.MATRIX if sizes[1:] else Type.VECTOR,
            reading.vocabulary.sizes.get(getattr(term, "name", ""), ()),
        )
        is_as_declared = tuple(map(str, declared)) == sizes if declared else len(set(sizes)) == 1 and sizes[0].isalpha()
        if reading.vocabulary.type_of(term) != type or not is_as_declared:
            spelled = f"{type}({', '.join(sizes)})" if declared or sizes[1:] or sizes[0].isdigit() else type
            raise refusal(f"{term} is not declared as a {spelled}", f'declare it as "{spelled}"', node)
        return []
    if not (match := _NUMBERS.fullmatch(node.text)):
        raise refusal(
            "this set is not known", r"declare a vector or a matrix, and state conditions such as A \succeq 0", node
        )
    numbers, sign = match["set"], match["sign"] or ""
    if (numbers, sign) in (("N", ""), ("R", "+"), ("Z", "+"), ("R", "*"), ("Z", "*")):
        raise ambiguity(("a set with 0", "one without it"), r"write the bound, as in x > 0 or n \ge 1", node)
    bound = ONE if sign.endswith("1") else ZERO
    bounds = [term >= bound if sign.startswith((">=", "0")) else term > bound] if sign else []
    return bounds if numbers == "R" else [*bounds, *_is_whole(reading, term)]
