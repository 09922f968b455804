"""A formula cut into its statements, and a chain into its sides. Nothing here needs to know what a name means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..errors import BadInput
from ..read.latex import spellings
from ..read.latex.clauses import is_dots
from ..read.latex.layout import laid_out
from ..read.latex.lexer import Lexer
from ..read.latex.nodes import LINKS, NAMES, Node, depths, has_kind
from ..read.latex.tex import grouped
from ..read.tokens import check_length
from .macros import OPAQUE

_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:aligned|split|gathered|multlined)\}(?:\[[tbc]\])?|\\(?:nonumber|notag)\b"
    r"|\A\s*\\begin\{array\}\{[lcr ]*\}|\\end\{array\}(?=[\s.,]*\Z)"
)
_LOOSE_START = re.compile(r"(?:\s|&|\\q?quad\b|\\\\)*")
_LOOSE_END = re.compile(r"(?:[\s&]|\\q?quad|\\\\|\\[,;:! ]|(?<!\\right)(?<!\\)[.,;]|(?<!\\)\\)\Z")
_LOOKS_LIKE_A_RELATION = re.compile(r"[=<>≤≥]|\\(?:[lg]eq?|in)(?![a-zA-Z])")
_ARROWS = (r"\to", r"\rightarrow", r"\mapsto", "→")
_CONDITIONS = ("FORALL", "EXISTS", "IF")


@dataclass(frozen=True)
class Piece:
    text: str
    where: str
    sides: tuple[str, ...] = ()  # if it is a chain
    signs: tuple[str, ...] = ()  # as they were typed
    ops: tuple[str, ...] = ()
    condition: str = ""  # what follows the chain, as `for all t` does
    is_simple: bool = False  # it only says where some names lie
    is_aside: bool = False  # it follows another statement in the same row
    problem: str = ""

    @property
    def latex(self) -> str:
        return f"${self.text}$"

    def unread(self, problem: str) -> Piece:
        return replace(self, problem=problem, sides=(), ops=())

    def between(self, first: int, last: int, has_condition: bool = True) -> Piece:
        """The chain from one side to another."""
        sides, signs = self.sides[first : last + 1], self.signs[first:last]
        condition = self.condition if has_condition else ""
        text = "".join(side + sign for side, sign in zip(sides, (*signs, ""), strict=True))
        text = f"{trimmed(text)} {condition}".strip()
        return replace(self, text=text, sides=sides, signs=signs, ops=self.ops[first:last], condition=condition)


def trimmed(text: str) -> str:
    end = len(text)
    while loose := _LOOSE_END.search(text, max(0, end - len(r"\qquad")), end):
        end = loose.start()
    start = _LOOSE_START.match(text, 0, end)
    return text[start.end() if start else 0 : end]


def pieces_of(text: str, where: str, previous: Piece | None = None) -> list[Piece]:
    """The formula's statements. One that starts with a relation continues the chain in `previous`."""
    text = " ".join(_LAYOUT.sub(" ", text).split())
    try:
        check_length(text)
        if opaque := re.search(rf"\{OPAQUE}(\\\w+)", text):
            raise BadInput(f"the macro {opaque[1]} takes more than substitution to expand")
        text = trimmed(_without_brace_labels(text))
        tokens = _outermost(text)
        if tokens and tokens[0].kind == "RELATION" and previous and previous.sides and not previous.condition:
            last = re.sub(r"\\label\s*\{[^{}]*\}", "", previous.sides[-1])
            tokens = _outermost(text := rf"{trimmed(last)} \\ {text}")
    except BadInput as error:
        shown = text.replace(OPAQUE, "")
        return [Piece(shown, where, problem=error.problem)] if _LOOKS_LIKE_A_RELATION.search(text) else []
    pieces = (_piece(text, where, *each) for each in _statements(text, tokens))
    return [each for each in pieces if each]


def _outermost(text: str) -> list[Node]:
    """A bracket and all that it holds are one token."""
    found, depth = list[Node](), 0
    for token in laid_out(Lexer(text, ()).tokens(grouped(text, 0, len(text))), text):
        if depth <= 0:
            found.append(token)
        else:
            found[-1] = replace(found[-1], parts=(*found[-1].parts, token))
        depth += token.nesting
    return found


def _statements(text: str, tokens: Sequence[Node]) -> Iterator[tuple[int, int, Sequence[Node]]]:
    cuts = [k for k, each in enumerate(tokens) if each.kind == "BREAK" or _starts_a_line_of_reasoning(text, each)]
    start, first = 0, 0
    for cut, following in pairwise([*cuts, len(tokens)]):
        if not _is_one_statement(tokens[first:cut], tokens[cut + 1 : following]):
            end = tokens[cut].end if tokens[cut].kind == "BREAK" else tokens[cut].start
            yield start, end, tokens[first:cut]
            start, first = tokens[cut].end, cut + 1
    yield start, len(text), tokens[first:]


def _is_one_statement(before: Sequence[Node], after: Sequence[Node]) -> bool:
    """Whether the tokens on the two sides of a break belong together."""
    if has_kind(after[:1], *_CONDITIONS) or (any(map(is_dots, after)) and _is_simple(after)):
        return True
    is_quantifier = has_kind(before[:1], *_CONDITIONS) and not has_kind(before, "BREAK")
    may_be_last_factor = bool(after) and not has_kind(after, "RELATION") and not _is_bracketed_condition(after)
    return bool(before) and (is_quantifier or may_be_last_factor or not has_kind(before, "RELATION"))


def _is_bracketed_condition(tokens: Sequence[Node]) -> bool:
    inside = tokens[0].parts if len(tokens) == 1 and tokens[0].text == "(" else ()
    return any(each.kind == "RELATION" and not depth for each, depth in zip(inside, depths(inside), strict=True))


def _starts_a_line_of_reasoning(text: str, token: Node) -> bool:
    """A display that opens with an arrow states what follows from the one before."""
    return token.kind == "IMPLIES" and token.text != "<=" and not trimmed(text[: token.start])


def _piece(text: str, where: str, start: int, end: int, tokens: Sequence[Node]) -> Piece | None:
    if has_kind(tokens, "COLON") and any(each.text in _ARROWS for each in tokens):
        return None  # f: R^d -> R
    if start and _is_bracketed_condition(tokens):  # in the margin
        condition = trimmed(text[tokens[0].end : tokens[0].parts[-1].start])
        return Piece(condition, where, is_simple=True, is_aside=True)
    if not has_kind(tokens, "RELATION"):
        return Piece(trimmed(text[start:end]), where) if tokens and _hides_a_relation(tokens) else None
    is_aside = start > 0 and not re.search(r"\\\\[\s&]*(\\q?quad\s*)*$", text[max(0, start - 40) : start])
    piece = Piece(trimmed(text[start:end]), where, is_simple=_is_simple(tokens), is_aside=is_aside)
    return _as_chain(piece, text, start, end, tokens)


def _hides_a_relation(tokens: Sequence[Node]) -> bool:
    """An event or a set says nothing by itself, but a bracket that is never closed may hide a relation."""
    last = tokens[-1]
    is_unclosed = sum(each.nesting for each in last.parts) >= 0
    is_whole = len(tokens) == 1 and not (last.kind == "OPEN" and last.text in ("{", "("))
    return (is_unclosed or is_whole) and has_kind(last.parts, "RELATION")


def _as_chain(piece: Piece, text: str, start: int, end: int, tokens: Sequence[Node]) -> Piece:
    """The piece with its sides, if it is one chain with at most a condition after it."""
    length = next((k for k, each in enumerate(tokens) if each.kind in LINKS), len(tokens))
    chain, rest = tokens[:length], tokens[length:]
    signs = [each for each in chain if each.kind == "RELATION"]
    has_condition = any(each.kind in _CONDITIONS or each.text == "dots" for each in rest)
    if not signs or has_kind(chain, "AND", "OR", "NOT", "IMPLIES") or (rest and not has_condition):
        return piece
    last = rest[0].start if rest else end
    limits = zip([start, *(each.end for each in signs)], [*(each.start for each in signs), last], strict=True)
    return replace(
        piece,
        sides=tuple(text[one:other] for one, other in limits),
        signs=tuple(text[each.start : each.end] for each in signs),
        ops=tuple(each.text for each in signs),
        condition=trimmed(text[last:end]),
    )


def _is_simple(tokens: Sequence[Node]) -> bool:
    if any(map(is_dots, tokens)) and has_kind(tokens, "COMMA"):
        return sum(each.kind == "RELATION" for each in tokens) == 1 and tokens[0].kind in (*NAMES, "FORALL")
    if any(each.text in ("in", "~") and each.kind == "RELATION" for each in tokens):
        return True
    bare = [each for before, each in pairwise([tokens[0], *tokens]) if before.kind != "SUB" and each.kind != "SUB"]
    kinds = (*NAMES, "NUMBER", "RELATION", "COMMA", "MARK", "FORALL")
    has_product = any(one.kind in (*NAMES, "NUMBER") and other.kind in NAMES for one, other in pairwise(bare))
    return not has_product and all(each.kind in kinds for each in bare)


def _without_brace_labels(text: str) -> str:
    cuts, groups = [], [grouped(text, 0, len(text))]
    for nodes in groups:
        groups += [list(each.parts) for each in nodes if each.parts]
        for at, node in enumerate(nodes[:-1]):
            if node.text in spellings.BRACES and nodes[at + 1].kind == "braces":
                cuts.append((node.start, node.end))
                if [each.text for each in nodes[at + 2 : at + 3]] in (["_"], ["^"]) and (label := nodes[at + 3 :]):
                    last = label[1] if label[0].text in spellings.FONTS and len(label) > 1 else label[0]
                    cuts.append((nodes[at + 2].start, last.end))
    kept, at = [], 0
    for start, end in sorted(cuts):
        kept.append(text[at:start])
        at = max(at, end)
    return "".join([*kept, text[at:]])
