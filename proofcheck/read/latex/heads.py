"""What the left sides of definitions introduce. This has to be known before any formula can be read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace

from .fields import defined_past
from .formula import sides_of
from .names import as_name, iterate_in, label_of
from .nodes import NAMES, Node, refusal
from .reading import factor_of
from .spellings import BEFORE_A_BRACKET
from .syntax import placed_in, tree_of

INDEX_LETTERS = frozenset("ijklmnstKNT")


@dataclass(frozen=True)
class Head:
    stem: str
    scripts: tuple[Node, ...]  # what may be an index or part of the name
    is_function: bool
    right: Node
    has_a_superscript: bool = False

    def index(self, integers: Set[str]) -> Node | None:
        """The script that makes it the rule of a sequence."""
        for script in reversed(self.scripts):
            if len(script.letters) == 1 and not self.is_function:
                is_shifted = re.fullmatch(r"\w+[-+]\d+", script.spelling)
                if is_shifted or script.name in INDEX_LETTERS | integers:
                    return script
        return None

    def are_all_indices(self, integers: Set[str]) -> bool:
        """As in m_{t+1,i}, but not in m_{t,1}."""
        if len(self.scripts) < 2 or self.is_function or self.has_a_superscript:
            return False
        return all(replace(self, scripts=(each,)).index(integers) for each in self.scripts)

    def name(self, without: Node | None = None) -> str:
        return "_".join([self.stem, *(label_of(each) for each in self.scripts if each is not without)])


def defines_the_past(formula: str) -> bool:
    """Whether it says what \\mathbb{E}_t is given, and so introduces no name."""
    with placed_in(formula):
        return defined_past(tree_of(formula, frozenset(BEFORE_A_BRACKET))) is not None


def head_of(formula: str) -> Head:
    with placed_in(formula):
        left, right = sides_of(tree_of(formula, frozenset(BEFORE_A_BRACKET)), formula)
        first, *rest = left.parts
        letters = [each for each in left.parts if each.kind == "factor" and each.parts[0].kind in NAMES]
        if len(letters) > 1:
            raise refusal("this cannot be the left side of a definition", r"write a long name as \mathit{name}", left)
        is_head = first.kind == "factor" and all(each.kind == "factor" for each in rest) and len(rest) < 2
        if not is_head or not (factor := as_name(factor_of(first))):
            raise refusal("this cannot be the left side of a definition", "write $c = ...$ or $m_t = ...$", left)
        scripts = [*(factor.sub.phrases if factor.sub else ())]
        scripts += [iterate_in(factor.sup) or factor.sup] if factor.sup else []
        return Head(factor.atom.text, tuple(scripts), bool(rest), right, bool(factor.sup))


def with_several_indices(heads: Iterable[Head], integers: Set[str]) -> dict[str, int]:
    return {each.stem: len(each.scripts) for each in heads if each.are_all_indices(integers)}


def introduced(heads: Iterable[Head], integers: Set[str], sequences: Set[str]) -> list[tuple[str, str]]:
    """Each name, with "sequence", "function" or "value". `sequences` are those that are known already."""
    heads = list(heads)
    several = with_several_indices(heads, integers)
    ruled = {*sequences, *(each.name(index) for each in heads if (index := each.index(integers)))}
    found = []
    for head in heads:
        if several.get(head.stem) == len(head.scripts):
            found.append((head.stem, "sequence"))
            continue
        stems = [
            head.name(each)
            for each in head.scripts
            if each is head.index(integers) or each.spelling.lstrip("-").isdigit()
        ]
        stem = next((each for each in reversed(stems) if each in ruled), None)
        found.append((head.name(), "function" if head.is_function else "value") if stem is None else (stem, "sequence"))
    return found
