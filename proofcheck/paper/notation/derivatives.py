"""The gradient or the derivatives of a function that a formula defines, by the chain rule."""

from __future__ import annotations

from collections.abc import Set
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ...core.derivatives import Pulled, derivative
from ...core.ops.logic import NEVER
from ...core.terms import Apply, Name, Number, Term
from ...errors import IllTyped
from .atoms import Atom, spelled
from .chains import Chain
from .elaboration import NUMBER, VECTOR, Elaboration
from .optima import Law
from .trees import Tree
from .usage import letter
from .vocabulary import Vocabulary

_MOST_PRIMES = 2


def derivatives_of(chain: Chain, at: int, vocabulary: Vocabulary, free: Set[Name], is_said: bool) -> list[Law]:
    """Those that the paper writes. `free` may take any value, and `is_said` tells that a prime is a derivative."""
    reader, sides = Elaboration(vocabulary, chain.formula), [vocabulary.tree(each) for each in chain.sides[at : at + 2]]
    if sides[0].kind != "call" or len(sides[0].parts) != 1 or any(reader.shape(each) != NUMBER for each in sides):
        return []
    (x,), value = reader.arguments(sides[0]), reader.read(sides[1], NUMBER)
    # The variable may be hidden in what is opaque, and a mean may not pass a derivative.
    if (
        not isinstance(x, Name)
        or x not in free
        or x.type.is_whole
        or any(vocabulary.meanings[e].opaque for e in value.free)
    ):
        return []
    slopes = {own: slope for each in sides[1].walk() for own, slope in _slopes(reader, each)}
    needs = () if is_said or x.type.is_array else (f"the prime on {spelled([sides[0].head])} is a derivative",)
    found, guards = list[Law](), list[Term]()
    with suppress(IllTyped):
        for _, slope in _slopes(reader, sides[0]):
            value, conditions = derivative(value, x, partial(_of_calls, x, slopes))
            guards += conditions
            found += [] if NEVER in guards else [Law(Apply("==", slope, value), needs=needs, guards=tuple(guards))]
    return [] if reader.doubts else found


def _slopes(reader: Elaboration, call: Tree) -> list[tuple[Term, Term]]:
    """A function's value with its gradient, or each derivative with the next, as far as the paper writes them."""
    if call.kind != "call" or len(call.parts) != 1 or reader.shape(call) != NUMBER:
        return []
    arguments, usage = reader.arguments(call), reader.vocabulary.paper_usage
    value = reader.call(call.head, arguments, NUMBER)
    if arguments[0].type.is_array:
        is_written = letter(call.head) in usage.differentiated
        return [(value, reader.call(call.head, arguments, VECTOR, "grad_"))] if is_written else []
    heads = [_primed(call.head, count) for count in range(1, _MOST_PRIMES + 1)]
    count = max((at for at, each in enumerate(heads, 1) if letter(each) in usage.called), default=0)
    terms = [value, *(reader.call(each, arguments, NUMBER) for each in heads[:count])]
    return list(pairwise(terms))


def _primed(function: Atom, count: int) -> Atom:
    return replace(function, text=function.text + "_prime" * count)


def _of_calls(x: Name, slopes: dict[Term, Term], part: Term, seed: Term, pulled: Pulled) -> Term | None:
    if part in slopes and all(x.name not in each.free for each in part.parts[:-1]):
        return pulled(part.parts[-1], seed * slopes[part])
    if part.op == "**" and part.parts[0].op == "norm" and part.parts[1] == Number(2):  # which is smooth at 0 too
        return pulled(vector := part.parts[0].parts[0], Number(2) * seed * vector)
    return None
