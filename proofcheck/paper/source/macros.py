"""The ways to define a macro, and what one stands for."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .files import TexToken
from .stream import Stream, spelled

OPAQUE = r"\opaque"  # stands before the name of a macro that takes more than substitution to expand

_PROGRAMMING = re.compile(
    r"\\(?:(?!iff$)if.*|If[A-Z].*|(?!@ifstar$).*@.*|csname|expandafter|[egx]?def|let|futurelet|mathchoice|mathpalette)"
)
_COMMAND_DEFINERS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DOCUMENT_DEFINERS = tuple(rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare"))
_PAIR_DEFINERS = (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX")
_PLAIN_DEFINERS = (r"\def", r"\gdef", r"\edef", r"\xdef")
DEFINERS = frozenset((
    *_COMMAND_DEFINERS, *_DOCUMENT_DEFINERS, *_PAIR_DEFINERS, *_PLAIN_DEFINERS, r"\let", r"\DeclareMathOperator",
))  # fmt: skip


@dataclass(frozen=True)
class Macro:
    body: Sequence[TexToken]
    defaults: Sequence[Sequence[TexToken] | None] = ()  # for each parameter; None if it is required
    is_pair: bool = False  # of delimiters, which takes a star or a size first

    def expanded(self, call: TexToken, stream: Stream) -> list[TexToken]:
        if self.is_pair:
            stream.skip("*")
            stream.optional()
        arguments: dict[str, Sequence[TexToken]] = {}
        for number, default in enumerate(self.defaults, 1):
            given = stream.argument() if default is None else stream.optional()
            arguments[f"#{number}"] = (default or ()) if given is None else given
        depth = call.depth + 1
        return [
            TexToken(each.text, typed.where, depth, each.is_final, typed.at)
            for token in self.body
            for each in arguments.get(token.text, (token,))
            for typed in [each if token.text in arguments else call]
        ]


def defined(definer: str, stream: Stream, macros: Mapping[str, Macro]) -> tuple[str, Macro]:
    """Takes the definition off the stream."""
    stream.skip("*")
    name = spelled(stream.argument())
    if definer == r"\let":
        stream.skip("=")
        meaning = [each._replace(is_final=True) for each in stream.argument()]
        return name, macros.get(spelled(meaning)) or Macro(meaning)
    macro = _macro(definer, stream)
    if "rovide" in definer and name in macros:
        return name, macros[name]
    if macro is None or any(_PROGRAMMING.fullmatch(each.text) for each in macro.body):
        if macro and len(macro.defaults) == 2 and name.endswith("stackrel"):
            return name, Macro([TexToken(r"\stackrel", "")])
        if macro and macro.body[:1] and macro.body[0].text in (r"\bBigg@", r"\bBigg") and not macro.defaults:
            return name, Macro([TexToken(r"\Bigg", "")])  # a size for brackets
        return name, Macro([TexToken(text, "", is_final=True) for text in (OPAQUE, name)])
    return name, macro


def parameters(stream: Stream) -> Sequence[Sequence[TexToken] | None]:
    """Reads the [count][default] of \\newcommand and \\newenvironment."""
    count = spelled(stream.optional() or [])
    first = stream.optional()
    return [first, *[None] * 8][: int(count) if re.fullmatch("[0-9]", count) else 0]


def _macro(definer: str, stream: Stream) -> Macro | None:
    if definer in _COMMAND_DEFINERS:
        defaults = parameters(stream)
        return Macro(stream.argument(), defaults)
    if definer in _PLAIN_DEFINERS:
        pattern, body = spelled(stream.until("{")), stream.until("}")
        is_plain = re.fullmatch(r"(#\d){0,9}", pattern) and definer in (r"\def", r"\gdef")
        return Macro(body, [None] * (len(pattern) // 2)) if is_plain else None
    if definer in _DOCUMENT_DEFINERS:
        pattern, body = spelled(stream.argument()).replace(" ", ""), stream.argument()
        return Macro(body, [None] * len(pattern)) if set(pattern) <= {"m"} else None
    if definer in _PAIR_DEFINERS:
        has_body = definer.endswith("X")
        defaults = parameters(stream) if has_body else [None]
        left, right = stream.argument(), stream.argument()
        body = stream.argument() if has_body else [TexToken("#1", "")]
        return Macro([TexToken(r"\left", ""), *left, *body, TexToken(r"\right", ""), *right], defaults, is_pair=True)
    return Macro([TexToken(r"\operatorname", ""), TexToken("{", ""), *stream.argument(), TexToken("}", "")])
