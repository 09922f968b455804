"""A formula's tree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate

from lark import Lark, Token, Tree, UnexpectedToken

from ...errors import BadInput, IllTyped, Place
from ..cursor import MAX_BRACKETS
from ..tokens import check_length
from .bars import paired
from .differentials import with_integral_signs, with_integrands
from .given import with_parting_bars
from .layout import laid_out, without_remarks
from .lexer import Lexer
from .nodes import CLOSERS, OPENERS, Node, refusal
from .predicates import with_predicates
from .shorthands import spelled_out
from .spellings import hint_for
from .tex import grouped
from .words import with_calls

_DELIMITED = re.compile(r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\))[\s.,]*", re.DOTALL)
# What TOML and Python make of \beta, \frac, \tau and \alpha when the backslash is not kept.
_LOST_BACKSLASH = re.compile(r"[\a\b\f\v]|\t(?:au|heta|imes|frac|ilde|ext|op)|\n(?:abla|eq?\b|u\b)|\r(?:ho|ight|angle)")


@cache
def _grammar() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, start="run", parser="lalr", lexer="basic", keep_all_tokens=True)


@contextmanager
def placed_in(formula: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        if error.place and not error.place.formula:
            error.place = replace(error.place, formula=formula)
        elif isinstance(error, IllTyped) and error.place is None and error.term is None:
            error.place = Place(formula, 0, len(formula))
        raise


@lru_cache(maxsize=1024)
def tree_of(formula: str, names: frozenset[str] = frozenset()) -> Node:
    """`names` are those that the claim declares or defines, which may have several letters."""
    check_length(formula)
    with placed_in(formula):
        whole = Node("", "", 0, len(formula))
        if lost := _LOST_BACKSLASH.search(formula):
            hint = "in a claim file put LaTeX in single quotes, and in Python use a raw string"
            raise refusal("a backslash has become a control character", hint, Node("", "", *lost.span()))
        if not (match := _DELIMITED.fullmatch(formula)):
            raise refusal("the formula does not end with the sign that it starts with", "write $...$", whole)
        tokens = Lexer(formula, names).tokens(grouped(formula, *match.span(match.lastindex or 0)))
        tokens = with_integral_signs(tokens, names)
        tokens = without_remarks(with_calls(spelled_out(tokens, formula, names), names), formula)
        tokens = laid_out(with_predicates(tokens, names))
        if not (tokens := paired(with_parting_bars(tokens, formula, names))):
            raise refusal("the formula is empty", "write it between the dollar signs", whole)
        tokens = with_integrands(tokens)
        for token, depth in zip(
            tokens, accumulate((e.kind in OPENERS) - (e.kind in CLOSERS) for e in tokens), strict=True
        ):
            if depth > MAX_BRACKETS:
                raise refusal(f"brackets are nested more than {MAX_BRACKETS} deep", "name the parts with define", token)
        return _node(_parsed(tokens, formula), tokens)


def _parsed(tokens: Sequence[Node], formula: str) -> Tree[Token]:
    parser = _grammar().parse_interactive()
    try:
        for at, token in enumerate(tokens):
            parser.feed_token(Token(token.kind, str(at)))
        tree: Tree[Token] = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise refusal("the formula ends too early", "check that the brackets match", tokens[-1]) from None
        token = tokens[int(error.token)]
        hints = {
            "RELATION": r"a relation needs two sides; an inner product is \langle u, v \rangle",
            "SUB": "a script belongs on a name",
        }
        hint = hints.get(token.kind, "check that the brackets match, and that each sign has its operands")
        raise refusal(f"unexpected `{formula[token.start : token.end]}`", hint, token) from None
    return tree


def _node(tree: Tree[Token] | Token, tokens: Sequence[Node]) -> Node:
    if isinstance(tree, Token):
        return tokens[int(tree)]
    parts = tuple(_node(each, tokens) for each in tree.children)
    return Node(str(tree.data), "", min(each.start for each in parts), max(each.end for each in parts), parts)


def refuse_unknown(tree: Node) -> None:
    for node in tree.walk():
        if node.kind == "UNKNOWN":
            raise refusal(f"{node.text} is not part of the language", hint_for(node.text), node)
