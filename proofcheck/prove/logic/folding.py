"""Moving between a folded sequence's terms and their values. Either way, a term keeps its value everywhere."""

from __future__ import annotations

from functools import cache

from ...core.inlining import STEP
from ...core.terms import Bind, Item, Name, Over, Term
from ...core.traverse import operands, rewrite, unused_name
from ...core.types import Type
from .theory import Theory


def unfold_all(theory: Theory, term: Term) -> Term:
    """With each term of a folded sequence written out."""

    def unfold(part: Term) -> Term | None:
        value = theory.written_out(part) if isinstance(part, Item) else None
        return None if value is None else rewrite(value, unfold)

    return rewrite(term, unfold) if theory.folded else term


def fold_all(theory: Theory, term: Term) -> Term:
    """With V[i] in place of each part that is spelled like the value of a folded V at some index i."""

    @cache
    def fold(part: Term) -> Term:
        values = operands(part)
        part = part.with_parts(*part.parts[: len(part.parts) - len(values)], *map(fold, values))
        for name in sorted(theory.folded) if values else ():
            index = _index_in(theory.recurrences[name].rule, part)
            if index is not None and index.type.is_whole and theory.is_fixed(index):
                value = theory.written_out(item := Item(theory.names[name], index))
                if value is not None and are_alike(theory, value, part):
                    return item
        return part

    return fold(term) if theory.folded else term


def _index_in(rule: Term | None, term: Term) -> Term | None:
    """What the term has in the first place where the rule has its index."""
    if rule == STEP:
        return term
    if rule is None or type(rule) is not type(term) or len(rule.parts) != len(term.parts):
        return None
    places = (pair for pair in zip(rule.parts, term.parts, strict=True) if STEP.name in pair[0].free)
    return next((_index_in(*pair) for pair in places), None)


def are_alike(theory: Theory, one: Term, other: Term) -> bool:
    """Whether they differ at most in the names of their bound indices."""
    if one == other:
        return True
    if isinstance(one, Bind) and isinstance(other, Bind) and (one.variable, one.sizes) != (other.variable, other.sizes):
        return False
    if isinstance(one, Over) and isinstance(other, Over):
        index = Name(unused_name("#same", one.body.free | other.body.free), Type.INT)
        ours, theirs = ((theory.substitute(e.body, {e.index: index}), e.low, e.high) for e in (one, other))
        return one.op == other.op and all(are_alike(theory, *pair) for pair in zip(ours, theirs, strict=True))
    is_same_head = type(one) is type(other) and one.op == other.op
    if not is_same_head or not one.parts or len(one.parts) != len(other.parts):
        return False
    return all(are_alike(theory, *pair) for pair in zip(one.parts, other.parts, strict=True))
