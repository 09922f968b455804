"""Where \\vee and \\wedge stand between numbers, and so bind tighter than a relation."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

from ...core.operations import Form, named
from ...core.ops.logic import RELATIONS
from ...core.ops.unknowns import PROPERTIES
from .nodes import Node, ambiguity, has_kind

_CONDITIONS = (*PROPERTIES, "minimizes", "subgradient", *named(Form.STRUCTURE, Form.LAW))


def is_of_numbers(node: Node, formula: str) -> bool:
    """Whether a \\vee b is a maximum or minimum. It is not read so beside a sum, where its scope is unclear."""
    signs = (formula[each.start : each.end].strip() for each in node.parts[1::2])
    return all(each in (r"\vee", r"\wedge", "∨", "∧") for each in signs) and all(
        side.kind == "terms"
        and not has_kind(side.parts, "SIGN")
        and all(each.kind != "RELATION" and each.text not in _CONDITIONS for each in side.walk())
        for side in node.parts[::2]
    )


def refuse_either_reading(node: Node, formula: str) -> None:
    """x < a \\vee b < y may be one chain, or two relations."""
    for before, sign, after in zip(node.parts[::2], node.parts[1::2], node.parts[2::2], strict=False):
        if before.kind == after.kind == "chain" and formula[sign.start : sign.end].strip() in (r"\vee", r"\wedge"):
            left, right = before.parts[-1], after.parts[0]
            is_one_way = {before.parts[-2].text[0], after.parts[1].text[0]} in ({"<"}, {">"})
            others = before.parts[0].letters | after.parts[-1].letters
            if (
                is_one_way
                and left.letters
                and right.letters
                and (left.letters | right.letters).isdisjoint(others)
                and left.letters != right.letters
            ):
                readings = "a maximum or minimum inside one chain", "two relations"
                raise ambiguity(readings, r"add brackets, or write \lor or \land", before, after)


def regrouped(node: Node, formula: str, conditions: Set[str] = frozenset()) -> Node:
    """The grammar takes a \\vee b < c for a or (b < c). That stands only if a is one of the `conditions`."""
    if not has_kind(node.walk(), "AND", "OR") or not node.parts:
        return node
    inner = replace(node, parts=tuple([regrouped(each, formula, conditions) for each in node.parts]))
    found = _as_chain(inner, formula, conditions)
    # In a \wedge b < c \vee d < e, the \vee may stand between numbers too.
    is_mixed = found.kind == "disjunction" and has_kind(node.parts, "conjunction")
    return node if is_mixed and [e.kind for e in node.parts] != [e.kind for e in inner.parts] else found


def _as_chain(node: Node, formula: str, conditions: Set[str]) -> Node:
    chains = [at for at, each in enumerate(node.parts) if each.kind == "chain"]
    if node.kind not in ("conjunction", "disjunction") or len(chains) != 1:
        return node
    before, (chain, *after) = node.parts[: chains[0]], node.parts[chains[0] :]
    stems = {each.partition("_")[0] for each in conditions}
    if any(letter.partition("_")[0] in stems for each in (*before, *after) for letter in each.letters):
        return node
    first, *middle, last = chain.parts
    first, last = _spanning(node.kind, [*before, first]), _spanning(node.kind, [last, *after])
    sides = [side for side, more in ((first, before), (last, after)) if more]
    if any(each.text not in (*RELATIONS, ":=", "=:") for each in middle[::2]):
        return node
    return _spanning("chain", [first, *middle, last]) if all(_is_clear(each, formula) for each in sides) else node


def _is_clear(side: Node, formula: str) -> bool:
    """In \\log a \\vee b and 1/a \\vee b the sign may bind tighter still, and x = 0 \\vee 1 may list two values."""
    if not is_of_numbers(side, formula) or not side.letters:
        return False
    heads = [each.parts[0] if each.parts else each for operand in side.parts[:-1:2] for each in operand.parts]
    return not has_kind(heads, "OPERATOR", "SLASH") and all(each.text != "E" for each in heads)


def _spanning(kind: str, parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(kind, "", parts[0].start, parts[-1].end, tuple(parts))
