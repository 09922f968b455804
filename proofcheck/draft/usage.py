"""What a paper's names seem to be, by the way that they are written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ..errors import BadInput
from ..read.latex.atoms import is_one_symbol
from ..read.latex.clauses import clauses_of
from ..read.latex.heads import INDEX_LETTERS
from ..read.latex.names import as_name, iterate_in, label_of
from ..read.latex.nodes import Node, has_kind
from ..read.latex.reading import Factor, factor_of, lone_factor
from ..read.latex.syntax import tree_of

_USUAL_FUNCTIONS = ("f", "F", "ell", "L_cal")
_NOT_FUNCTIONS = ("E", "P", "O", "o", "Omega", "Theta", "Gamma", "N_cal", "O_cal", "U_cal")


@dataclass
class Usage:
    names: set[str] = field(default_factory=set)
    sequences: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    points: set[str] = field(default_factory=set)  # the vectors that are said to lie in R^d
    integers: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    function_sequences: set[str] = field(default_factory=set)
    indices: frozenset[str] = INDEX_LETTERS
    applied: set[str] = field(default_factory=set)  # before a round bracket
    applied_terms: set[str] = field(default_factory=set)  # with an index, before a round bracket
    plain: set[str] = field(default_factory=set)  # with no index above or below, and before no bracket
    raised: set[str] = field(default_factory=set)  # as in x^k, which may be a power or an iterate
    raised_terms: set[str] = field(default_factory=set)  # as in x_i^k
    zeroth: set[str] = field(default_factory=set)  # as in x^0
    iterates: set[str] = field(default_factory=set)  # plainly indexed above


@lru_cache(maxsize=4096)
def tree_or_none(latex: str) -> Node | None:
    try:
        return tree_of(latex)
    except BadInput:
        return None


@lru_cache(maxsize=4096)
def names_in(latex: str) -> frozenset[str]:
    return frozenset(usage_in([latex]).names)


def usage_in(formulas: Iterable[str], indices: frozenset[str] = INDEX_LETTERS) -> Usage:
    nodes = [node for each in formulas if (tree := tree_or_none(each)) for node in tree.walk()]
    usage = Usage(indices=indices.union(*map(_indices_in, nodes)))
    for node in nodes:
        with suppress(BadInput):
            if node.kind == "terms":
                _note_row(usage, node)
            elif node.kind == "run":
                _note_sets(usage, node)
            elif node.bracket == "norm":
                _note_norm(usage, node)
    usage.iterates |= (usage.raised | usage.zeroth) & usage.vectors | usage.zeroth - usage.plain
    for name in sorted(usage.vectors):
        if re.fullmatch("[A-Z]|Sigma|Lambda", name.partition("_")[0]) and name not in usage.points:
            usage.matrices.add(name)
    return usage


def _indices_in(node: Node) -> set[str]:
    """The letters that are summed over, that end a sum, or that are shifted as in x_{r+1}."""
    if node.kind == "sub" and re.fullmatch(r"[a-zA-Z]+[-+]1", node.spelling) and len(node.letters) == 1:
        return node.letters
    if node.kind != "factor" or node.parts[0].text not in ("Sum", "Product"):
        return set()
    chains = [each for script in node.parts if script.kind == "sub" for each in script.walk() if each.kind == "chain"]
    limits = [each.letters for each in node.parts if each.kind == "sup"]
    return {each.parts[0].name for each in chains}.union(*(each for each in limits if len(each) == 1)) - {""}


def _key(name: Factor, indices: frozenset[str]) -> tuple[str, bool]:
    """The name without its index, and whether it has one."""
    scripts = name.sub.phrases if name.sub else []
    is_word = any(has_kind(each.walk(), "WORD", "OPERATOR") for each in scripts)
    if name.sub and has_kind(name.sub.walk(), "COLON"):
        return name.atom.text, True
    # In x_{init} no letter is an index.
    indexed = [each for each in scripts if each.letters & indices and each.letters <= indices and not is_word]
    labels = [label_of(each) for each in scripts if each not in indexed]
    iterate = iterate_in(name.sup)
    has_iterate = bool(iterate and iterate.letters and iterate.letters <= indices)
    return "_".join([name.atom.text, *labels]), bool(indexed) or has_iterate


def _is_raised(name: Factor, indices: frozenset[str]) -> bool:
    """Whether the superscript is like k or k + 1. T - t or k/2 is never an iterate's index."""
    shape = name.sup and re.fullmatch(r"([a-zA-Z])(?:[-+]\d)?", name.sup.spelling)
    return bool(shape and shape[1] in indices and shape[0] != "T")


def _names_in_row(row: Node) -> Iterator[tuple[Factor, Node | None, bool]]:
    """Each name, with the round bracket that follows it, and whether a gradient is taken of it."""
    for before, node, after in zip((None, *row.parts), row.parts, (*row.parts[1:], None), strict=False):
        if node.kind == "factor" and (name := as_name(factor_of(node))):
            bracket = after.parts[0] if after and after.kind == "factor" and after.parts[0].bracket == "(" else None
            yield name, bracket, bool(before and before.parts and before.parts[0].text == "grad")


def _note_row(usage: Usage, row: Node) -> None:
    for name, bracket, is_differentiated in _names_in_row(row):
        stem, (key, is_indexed) = name.atom.text, _key(name, usage.indices)
        usage.names |= {key, stem}
        if bracket:
            (usage.applied_terms if is_indexed else usage.applied).add(key)
        is_called = bracket and (is_one_symbol(bracket) or len(bracket.phrases) > 1 or stem in _USUAL_FUNCTIONS)
        if (is_called or is_differentiated) and stem not in _NOT_FUNCTIONS:
            if is_indexed:
                usage.function_sequences.add(key)
                continue
            if not name.sup or name.sup.spelling == "2":
                usage.functions.add(key)
                continue
        _note_value(usage, name, key, is_indexed, is_applied=bool(bracket))


def _note_value(usage: Usage, name: Factor, key: str, is_indexed: bool, is_applied: bool) -> None:
    sup = name.sup.spelling if name.sup else ""
    if is_indexed:
        usage.sequences.add(key)
    if is_indexed and iterate_in(name.sup):
        usage.iterates.add(key)
    elif _is_raised(name, usage.indices):
        (usage.raised_terms if is_indexed else usage.raised).add(key)
    elif sup == "0" and not is_indexed:
        usage.zeroth.add(key)
    elif not is_indexed and not is_applied:
        usage.plain.add(key)
    if name.atom.kind == "BOLD" or sup == "transpose":
        usage.vectors |= {key, name.atom.text} if name.sub and name.sub.spelling.isdigit() else {key}


def _note_norm(usage: Usage, norm: Node) -> None:
    """Each name that is added inside it is a vector. A capital is left to the formulas, as it may be a matrix."""
    for row in (each.parts for each in norm.phrases if each.kind == "terms"):
        for before, node, after in zip((None, *row), row, (*row[1:], None), strict=False):
            is_alone = all(each is None or each.kind == "SIGN" for each in (before, after))
            if is_alone and node.kind == "factor" and (name := as_name(factor_of(node))) and name.atom.text.islower():
                usage.vectors.add(_key(name, usage.indices)[0])


def _note_sets(usage: Usage, run: Node) -> None:
    for clause in clauses_of(run):
        if clause.node.kind != "chain":
            continue
        first, sign, after, *_ = clause.node.parts
        factors = (as_name(each) for node in (*clause.heads, first) if (each := lone_factor(node)))
        keys = {_key(each, INDEX_LETTERS)[0] for each in factors if each}
        keys |= {key.rstrip("0123456789_") for key in keys}
        numbers = after.atom.text if after.atom and after.atom.kind == "SET" and sign.text == "in" else ""
        if re.fullmatch(r"R\^[a-zA-Z]", numbers):
            usage.vectors |= keys
            usage.points |= keys
        elif re.fullmatch(r"R\^\w+x\w+", numbers) or sign.text in (r"\succeq", r"\preceq", r"\succ", r"\prec"):
            usage.matrices |= keys
        elif numbers[:1] in ("N", "Z"):
            usage.integers |= keys


def namesakes(latex: str, usage: Usage, sequences: Set[str], iterates: Set[str]) -> Iterator[Node]:
    """Where a letter stands for a second thing: eta beside the sequence eta_t, or f_k beside the function f."""
    tree = tree_or_none(latex)
    for row in (each for each in tree.walk() if each.kind == "terms") if tree else ():
        followed = {one for one, other in pairwise(row.parts) if other.kind in ("factor", "TIMES")}
        with suppress(BadInput):
            for name, _, _ in _names_in_row(row):
                is_transposed = name.sup and name.sup.spelling == "T" and name.node in followed
                if _is_namesake(name, usage, sequences, set() if is_transposed else iterates):
                    yield name.atom


def _is_namesake(name: Factor, usage: Usage, sequences: Set[str], iterates: Set[str]) -> bool:
    stem, (key, is_indexed) = name.atom.text, _key(name, usage.indices)
    if is_indexed:
        return f"{key}_under" in sequences and key in usage.functions
    if name.atom.kind == "WORD" or stem.endswith(("_star", "_prime")) or iterate_in(name.sup):
        return False
    if key in sequences:
        sup = name.sup.spelling if name.sup else ""
        return key not in iterates or not (name.sup and (name.sup.letters or sup in ("0", "1")))
    is_label = name.sub and label_of(name.sub) and name.sub.letters and name.sub.letters.isdisjoint(usage.indices)
    return bool(is_label) and stem in sequences
