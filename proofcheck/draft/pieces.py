"""A formula cut into its statements, and a chain into its sides. Nothing here needs to know what a name means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from ..errors import BadInput
from ..read.latex import spellings
from ..read.latex.layout import laid_out
from ..read.latex.lexer import Lexer
from ..read.latex.nodes import CLOSERS, LINKS, NAMES, OPENERS, Node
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

    @property
    def label(self) -> str:
        return found[1].strip() if (found := re.search(r"\\label\s*\{([^{}]+)\}", self.text)) else ""

    def between(self, first: int, last: int, has_condition: bool = True) -> Piece:
        """The chain from one side to another."""
        sides, signs = self.sides[first : last + 1], self.signs[first:last]
        condition = self.condition * has_condition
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
    """Those with a relation. A formula that starts with one goes on from `previous`."""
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
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
    return found


def _statements(text: str, tokens: Sequence[Node]) -> Iterator[tuple[int, int, Sequence[Node]]]:
    cuts = [k for k, each in enumerate(tokens) if each.kind == "BREAK" or _starts_a_line_of_reasoning(text, each)]
    start, first = 0, 0
    for cut, following in pairwise([*cuts, len(tokens)]):
        own, rest = tokens[first:cut], tokens[cut + 1 : following]
        is_range = any(each.text == "dots" and each.kind == "MARK" for each in rest) and _is_simple(rest)
        is_unfinished = bool(own) and all(each.kind != "RELATION" for each in own)
        is_quantifier = bool(own) and own[0].kind in _CONDITIONS and all(each.kind != "BREAK" for each in own)
        # With no relation of its own, what follows may be a last factor.
        is_stated = any(each.kind == "RELATION" for each in rest) or _is_bracketed_condition(rest)
        is_unfinished |= bool(own and rest) and not is_stated
        if not (is_range or is_unfinished or is_quantifier or (rest and rest[0].kind in _CONDITIONS)):
            end = tokens[cut].end if tokens[cut].kind == "BREAK" else tokens[cut].start
            yield start, end, own
            start, first = tokens[cut].end, cut + 1
    yield start, len(text), tokens[first:]


def _is_bracketed_condition(tokens: Sequence[Node]) -> bool:
    if len(tokens) != 1 or tokens[0].text != "(" or not (inside := tokens[0].parts):
        return False
    depths = accumulate((each.kind in OPENERS) - (each.kind in CLOSERS) for each in inside)
    return any(each.kind == "RELATION" and not depth for each, depth in zip(inside, depths, strict=True))


def _starts_a_line_of_reasoning(text: str, token: Node) -> bool:
    """A display that opens with an arrow states what follows from the one before."""
    return token.kind == "IMPLIES" and token.text != "<=" and not trimmed(text[: token.start])


def _piece(text: str, where: str, start: int, end: int, tokens: Sequence[Node]) -> Piece | None:
    if any(each.kind == "COLON" for each in tokens) and any(each.text in _ARROWS for each in tokens):
        return None  # f: R^d -> R
    if start and _is_bracketed_condition(tokens):  # in the margin
        condition = trimmed(text[tokens[0].end : tokens[0].parts[-1].start])
        return Piece(condition, where, is_simple=True, is_aside=True)
    if not any(each.kind == "RELATION" for each in tokens):
        # An event or a set says nothing by itself, but a bracket that is never closed may hide a relation.
        inside = tokens[-1].parts if tokens and tokens[-1].parts else ()
        is_unclosed = bool(inside) and sum((each.kind in CLOSERS) - (each.kind in OPENERS) for each in inside) < 1
        is_whole = len(tokens) == 1 and (tokens[0].kind, tokens[0].text) not in (("OPEN", "{"), ("OPEN", "("))
        is_hidden = (is_unclosed or is_whole) and any(each.kind == "RELATION" for each in inside)
        return Piece(trimmed(text[start:end]), where) if is_hidden else None
    is_aside = start > 0 and not re.search(r"\\\\[\s&]*(\\q?quad\s*)*$", text[max(0, start - 40) : start])
    piece = Piece(trimmed(text[start:end]), where, is_simple=_is_simple(tokens), is_aside=is_aside)
    length = next((k for k, each in enumerate(tokens) if each.kind in LINKS), len(tokens))
    chain = tokens[:length]
    signs = [each for each in chain if each.kind == "RELATION"]
    has_condition = any(each.kind in _CONDITIONS or each.text == "dots" for each in tokens[length:])
    if not signs or any(each.kind in ("AND", "OR", "NOT", "IMPLIES") for each in chain):
        return piece
    if length < len(tokens) and not has_condition:
        return piece
    last = tokens[length].start if length < len(tokens) else end
    limits = zip([start, *(each.end for each in signs)], [*(each.start for each in signs), last], strict=True)
    return replace(
        piece,
        sides=tuple(text[one:other] for one, other in limits),
        signs=tuple(text[each.start : each.end] for each in signs),
        ops=tuple(each.text for each in signs),
        condition=trimmed(text[last:end]),
    )


def _is_simple(tokens: Sequence[Node]) -> bool:
    if any(each.kind == "MARK" and each.text == "dots" for each in tokens) and any(e.kind == "COMMA" for e in tokens):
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
                    has_argument = label[0].text in spellings.FONTS and len(label) > 1
                    cuts.append((nodes[at + 2].start, label[has_argument].end))
    kept, at = [], 0
    for start, end in sorted(cuts):
        kept.append(text[at:start])
        at = max(at, end)
    return "".join([*kept, text[at:]])
