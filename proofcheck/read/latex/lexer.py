"""From TeX's tokens to the grammar's. What is not known becomes an UNKNOWN token, and is refused when it is read."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from ..cursor import MAX_BRACKETS
from . import spellings as known
from .nodes import NAMES, Node, ambiguity, refusal
from .words import blackboard, letters, upright, words

_LOOSE = ("SIGN", "TIMES", "SLASH", "RELATION", "COMMA", "PERIOD")
_NEED_NO_BRACES = (*NAMES, "OPERATOR", "SET", "OPEN", "CLOSE", "BAR", "LEFT", "RIGHT")
_FONTS = "|".join(map(re.escape, (*known.FONTS, *known.FONT_SWITCHES, *known.CITATIONS, r"\tiny")))
_MARKUP = re.compile(rf"(?:{_FONTS})(?![a-zA-Z])|[{{}}$]")
# The e-4 of 3e-4, in any font and with any braces.
_EXPONENT = re.compile(r"(?:\\[,!])?\{?(?:\\(?:math|text)[a-z]*\s*\{?)?[eE][{}]*[-+]?[{}]*\d+| [eE]-\d| ?x ?10\^")
_POWER_OF_TEN = re.compile(r"\{?(?P<letter>[eE])(?P<braces>[{}]*)(?P<sign>[-+]?)[{}]*(?P<digits>\d{1,3})\}*")
_FACTORIAL_EQUALS = re.compile(r"(?<![_^])[kmn\d}]!=(?!\s*(?:0|[a-z])\s*(?:\$|,|\\[q,;t]))|\)!=(?!\s*\w\s*(?:\$|,))")
_IN_LAW = ("d", "D", "L", "law", "dist", "p", "P")


class Lexer:
    def __init__(self, formula: str, names: Container[str]) -> None:
        self._formula, self._names, self._depth = formula, names, 0

    def tokens(self, nodes: Iterable[Node]) -> list[Node]:
        queue, found = deque(nodes), list[Node]()
        for at, node in enumerate(queue):
            if node.text in known.INFIX_FRACTIONS:
                sides = list(queue)[:at], list(queue)[at + 1 :]
                above, below = (Node("braces", "", node.start, node.end, tuple(each)) for each in sides)
                return [
                    _as(node, "FRACTION", known.INFIX_FRACTIONS[node.text]),
                    *self._kept(above),
                    *self._kept(below),
                ]
        while queue:
            found += self._next(queue.popleft(), queue)
        return found

    def _inside(self, node: Node) -> list[Node]:
        self._depth += 1
        if self._depth > MAX_BRACKETS:
            raise refusal(f"commands are nested more than {MAX_BRACKETS} deep", "name the parts with define", node)
        found = self.tokens(node.parts)
        self._depth -= 1
        return found

    def _kept(self, group: Node, tokens: Sequence[Node] | None = None, fence: str = "") -> list[Node]:
        """The group's tokens between braces, or between the brackets that `fence` names."""
        opening, closing = ("OPEN", "CLOSE") if fence else ("LBRACE", "RBRACE")
        inside = self._inside(group) if tokens is None else tokens
        return [
            Node(opening, fence, group.start, group.start + 1),
            *inside,
            Node(closing, fence, group.end - 1, group.end),
        ]

    def _argument(self, command: Node, queue: deque[Node]) -> Node:
        """A group or one token, as in TeX. A font or an accent with its own argument counts as one token."""
        taken = []
        while queue and (queue[0].text in known.FONTS or queue[0].text in known.ACCENT_COMMANDS):
            taken.append(queue.popleft())
        if queue and queue[0].text in known.FRACTIONS and len(queue) > 2:
            taken += [queue.popleft(), queue.popleft()]
        if not queue:
            raise refusal(f"{command.text} lacks its argument", "put it in braces", command)
        taken.append(queue.popleft())
        is_group = taken[0].kind == "braces"
        return taken[0] if is_group else Node("braces", "", taken[0].start, taken[-1].end, tuple(taken))

    def _optional(self, queue: deque[Node]) -> Node | None:
        if not queue or queue[0].text != "[" or all(each.text != "]" for each in queue):
            return None
        opening, inside = queue.popleft(), []
        while (last := queue.popleft()).text != "]":
            inside.append(last)
        return Node("braces", "", opening.start, last.end, tuple(inside))

    def _source(self, group: Node) -> str:
        text = self._formula[group.start : group.end]
        return text[1:-1] if text.startswith("{") else text

    def _next(self, node: Node, queue: deque[Node]) -> Iterable[Node]:
        text = node.text
        if node.kind == "braces":
            return self._group(node, queue)
        if text.isascii() and text.isalpha():
            return letters(node, queue, self._names)
        if _is_digit(node) or (text == "." and queue and _is_digit(queue[0]) and queue[0].start == node.end):
            return [self._number(node, queue)]
        if text in ("^", "_"):
            return [_as(node, "SUP" if text == "^" else "SUB"), *self._kept(self._last_argument(node, queue))]
        if text in known.FONT_SWITCHES:
            rest = Node("braces", "", node.end, queue[-1].end if queue else node.end, tuple(queue))
            queue.clear()
            return self._font(replace(node, text=known.FONT_SWITCHES[text]), rest, queue)
        if text in known.FONTS:
            _skip(queue, "*")
            return self._font(node, self._argument(node, queue), queue)
        if text in known.ACCENT_COMMANDS:
            return self._accent(node, self._argument(node, queue))
        if text in known.SIZES:
            return _sized(node, queue)
        if text in known.TOKENS:
            return [self._sign(node, queue)]
        return self._markup(node, queue)

    def _group(self, node: Node, queue: deque[Node]) -> list[Node]:
        inside, is_scripted = self._inside(node), bool(queue) and queue[0].text in ("^", "_")
        is_fragment = not inside or (not is_scripted and (inside[0].kind in _LOOSE or inside[-1].kind in _LOOSE))
        is_single = len(inside) == 1 and inside[0].kind in _NEED_NO_BRACES
        is_sum = bool(inside) and inside[0].text in ("Sum", "Product") and _is_all_scripts(inside[1:])
        return inside if is_fragment or is_single or is_sum else self._kept(node, inside)

    def _number(self, first: Node, queue: deque[Node]) -> Node:
        text, end = first.text, first.end
        while queue and queue[0].start == end:
            is_point = queue[0].text == "." and "." not in text and len(queue) > 1 and _is_digit(queue[1])
            if not (is_point or _is_digit(queue[0])):
                break
            text, end = text + queue[0].text, queue.popleft().end
        number = Node("NUMBER", text, first.start, end)
        if exponent := _EXPONENT.match(self._formula[end : end + 40]):
            return self._scientific(number, end + exponent.end(), queue)
        return number

    def _scientific(self, number: Node, end: int, queue: deque[Node]) -> Node:
        """2e-1 may hold Euler's number. Nobody writes that as 1e or 2.5e, or binds a sign to it with braces."""
        whole = number
        while queue and queue[0].start < end:
            whole = replace(whole, end=queue.popleft().end)
        source = self._formula[number.end : whole.end]
        match = _POWER_OF_TEN.fullmatch(re.sub(rf"\\[,!]|{_FONTS}|\s", "", source))
        is_followed = re.match(r"\.?\d|\s*[_^!]", self._formula[whole.end : whole.end + 5])
        if match and not is_followed and match["letter"] not in self._names:
            is_bound = match["sign"] and ("{" in match["braces"] or re.search(r"[eE][-+]\d*\}", source))
            if is_bound or re.fullmatch(r"1|[1-9]\.\d+", number.text):
                return replace(whole, text=f"{number.text}e{match['sign']}{match['digits']}")
        readings = "a power of ten", "a product"
        raise ambiguity(readings, r"write it as in 3 \cdot 10^{-4}", replace(number, end=end))

    def _last_argument(self, command: Node, queue: deque[Node]) -> Node:
        """TeX takes one digit of x^10 or \\sqrt 2.5, where the writer may mean all."""
        argument = self._argument(command, queue)
        is_digit = argument.parts and _is_digit(argument.parts[-1]) and argument.parts[-1].end == argument.end
        if is_digit and queue and re.match(r"\.?[0-9]", self._formula[argument.end : argument.end + 2]):
            readings = "a number of several digits", "a product, which is what TeX prints"
            raise ambiguity(readings, "put the number in braces", command, queue[0])
        return argument

    def _sign(self, node: Node, queue: deque[Node]) -> Node:
        kind, _, text = known.TOKENS[node.text].partition(" ")
        if kind == "ROW":
            _skip(queue, "*")
            if re.match(r"\s*\[\s*-?[\d.]+\s*[a-z]{2}\s*\]", self._formula[node.end : node.end + 20]):
                return Node(kind, text, node.start, (self._optional(queue) or node).end)
        is_before_equals = self._formula.startswith("!=", node.start)
        if is_before_equals and not _FACTORIAL_EQUALS.match(self._formula, node.start - 1):
            raise ambiguity(("a factorial that equals", "not equal"), r"write \ne, or a space after the !", node)
        if kind == "COLON" and queue and queue[0].text == "=":
            return Node("RELATION", ":=", node.start, queue.popleft().end)
        return _as(node, kind, text)

    def _font(self, command: Node, argument: Node, queue: deque[Node]) -> list[Node]:
        font, whole = known.FONTS[command.text], replace(argument, start=command.start)
        if font == "text":
            return list(self._prose(whole, self._source(argument)))
        if font == "upright" and (word := upright(whole, command.text == r"\operatorname", self._names)):
            return [word]
        inside = self._inside(argument)
        if len(inside) == 1:
            inside = [replace(inside[0], start=whole.start, end=whole.end)]
        if font == "bold":
            return [_bold(each) for each in inside]
        if font == "upright":
            return inside
        if len(inside) != 1:
            return [_as(whole, "UNKNOWN", command.text)]
        if font == "cal":
            return [_as(whole, "WORD", f"{inside[0].text}_cal")]
        scripts = ""
        while inside[0].text in "RNZ" and queue and queue[0].text in ("^", "_"):
            scripts += queue[0].text
            script = self._argument(queue.popleft(), queue)
            scripts += "".join(each.text for each in self._inside(script))
            whole = replace(whole, end=script.end)
        return [blackboard(whole, inside[0].text, scripts)]

    def _prose(self, whole: Node, source: str) -> Iterator[Node]:
        dollars = [at for at, each in enumerate(whole.parts) if each.text == "$"]
        texts = source.split("$")[::2]
        if len(dollars) % 2 or len(texts) != len(dollars) // 2 + 1:
            yield _as(whole, "PROSE", source)
            return
        for text, opening, closing in zip(texts, [*dollars[::2], 0], [*dollars[1::2], 0], strict=True):
            yield from words(whole, text, self._names)
            yield from self._inside(replace(whole, parts=whole.parts[opening + 1 : closing]))

    def _accent(self, command: Node, argument: Node) -> list[Node]:
        inside, accent = self._inside(argument), known.ACCENT_COMMANDS[command.text]
        if not inside or inside[0].kind not in NAMES or not _is_all_scripts(inside[1:]):
            return [Node("UNKNOWN", f"{command.text} over more than a name", command.start, argument.end)]
        end = inside[0].end if inside[1:] else argument.end
        return [Node(inside[0].kind, f"{inside[0].text}_{accent}", command.start, end), *inside[1:]]

    def _markup(self, node: Node, queue: deque[Node]) -> list[Node]:
        """Reads a command that only decorates or annotates, and passes any other on."""
        text = node.text
        if text in known.IGNORED:
            return []
        if text in known.IGNORED_WITH_ARGUMENT or text == r"\textcolor":
            _skip(queue, "*")
            self._optional(queue)
            argument = self._argument(node, queue)
            is_gap = text == r"\hspace" and "-" not in self._source(argument)
            return [Node("GAP", "", node.start, argument.end)] if is_gap else []
        if text in (r"\label", r"\tag"):
            _skip(queue, "*")
            argument = self._argument(node, queue)
            return [Node("LABEL", self._source(argument), node.start, argument.end)]
        if text in known.CITATIONS:
            return [Node("PROSE", text, node.start, self._argument(node, queue).end)]
        if text == r"\because":
            return [_as(node, "PROSE", "because")]
        if text in known.WRAPPERS:
            argument = self._argument(node, queue)
            return self._inside(argument) if text != r"\smash" else self._group(argument, queue)
        if text in known.BRACES:
            argument = replace(self._argument(node, queue), start=node.start)
            while queue and queue[0].text in ("^", "_"):
                argument = replace(argument, end=self._argument(queue.popleft(), queue).end)
            return self._group(argument, queue)
        return self._command(node, queue)

    def _command(self, node: Node, queue: deque[Node]) -> list[Node]:
        text = node.text
        if text in known.FRACTIONS:
            above, below = self._argument(node, queue), self._last_argument(node, queue)
            return [_as(node, "FRACTION", known.FRACTIONS[text]), *self._kept(above), *self._kept(below)]
        if text == r"\sqrt":
            degree = self._optional(queue) or replace(node, parts=())
            return [_as(node, "ROOT"), *self._kept(degree), *self._kept(self._last_argument(node, queue))]
        if text in (r"\norm", r"\abs"):
            _skip(queue, "*")
            argument = replace(self._argument(node, queue), start=node.start)
            return self._kept(argument, fence="norm" if text == r"\norm" else "Abs")
        if text in known.STACKS:
            return self._stacked(node, self._argument(node, queue), self._argument(node, queue))
        if text in (r"\begin", r"\end"):
            return self._environment(node, queue)
        if text == r"\not" and queue and queue[0].text in ("=", r"\in"):
            return [Node("RELATION", "!=" if queue[0].text == "=" else "notin", node.start, queue.popleft().end)]
        if text[1:] in known.OPERATORS and text.startswith("\\"):
            return [_as(node, "OPERATOR", known.OPERATORS[text[1:]])]
        return [_as(node, "RELATION" if text in known.OTHER_RELATIONS else "UNKNOWN", text)]

    def _stacked(self, command: Node, note: Node, base: Node) -> list[Node]:
        inside, reason = self._inside(base), plain_text(self._source(note))
        whole = replace(command, end=base.end)
        if len(inside) == 1 and inside[0].kind == "OPERATOR" and command.text == r"\underset":
            return [_as(whole, "OPERATOR", inside[0].text), _as(note, "SUB"), *self._kept(note)]
        if command.text == r"\underset" and re.fullmatch(r"(?i)\\?arg\W*m(in|ax)", "".join(e.text for e in inside)):
            return [*inside, _as(note, "SUB"), *self._kept(note)]
        if len(inside) != 1 or inside[0].kind not in ("RELATION", "IMPLIES"):
            return [_as(whole, "UNKNOWN", f"{command.text} on what is not a relation")]
        if inside[0].text == "==" and reason in _IN_LAW:
            return [_as(whole, "RELATION", "equality in law or in probability")]
        if known.CONDITION.match(reason.lstrip("(")) or r"\to" in reason or reason in (r"\mathbb E", "E"):
            return [_as(whole, "RELATION", "a relation that holds only in some sense")]
        is_defining = inside[0].text == "==" and reason.lower().rstrip(".") in ("def", r"\delta", r"\triangle")
        return [Node(inside[0].kind, ":=" if is_defining else inside[0].text, whole.start, whole.end, reason=reason)]

    def _environment(self, command: Node, queue: deque[Node]) -> list[Node]:
        argument = self._argument(command, queue)
        name, whole = self._source(argument).strip().rstrip("*"), replace(command, end=argument.end)
        if name in ("cases", "dcases"):
            return [_as(whole, "CASES" if command.text == r"\begin" else "END")]
        if name not in known.LAYOUTS:
            return [_as(whole, "UNKNOWN", f"the environment {name}")]
        if command.text == r"\begin":
            if re.match(r"\[[tbc]\]", self._formula[whole.end : whole.end + 3]):
                self._optional(queue)
            for _ in range(known.LAYOUTS[name]):
                self._argument(command, queue)
        return []


def plain_text(source: str) -> str:
    """The text without font commands, braces and dollar signs."""
    return " ".join(_MARKUP.sub("", source).replace("~", " ").split())


def _as(node: Node, kind: str, text: str = "") -> Node:
    return Node(kind, text, node.start, node.end)


def _is_digit(node: Node) -> bool:
    return node.text.isascii() and node.text.isdigit()


def _skip(queue: deque[Node], text: str) -> None:
    if queue and queue[0].text == text:
        queue.popleft()


def _bold(token: Node) -> Node:
    if (token.kind, token.text) == ("NUMBER", "1"):
        return _as(token, "OPERATOR", "indicator")
    return replace(token, kind="BOLD") if token.kind == "LETTER" else token


def _is_all_scripts(tokens: Iterable[Node]) -> bool:
    depth, is_due = 0, False
    for token in tokens:
        if not depth and token.kind not in (("LBRACE",) if is_due else ("SUB", "SUP", "PRIME")):
            return False
        depth += (token.kind == "LBRACE") - (token.kind == "RBRACE")
        is_due = token.kind in ("SUB", "SUP")
    return True


def _sized(size: Node, queue: deque[Node]) -> list[Node]:
    """\\left and its kin tell on which side a bar stands, and make < an angle bracket."""
    if not queue:
        raise refusal(f"{size.text} lacks its bracket", r"write \left( ... \right)", size)
    sign = queue.popleft()
    text = {"<": r"\langle", ">": r"\rangle", r"\mid": "|"}.get(sign.text, sign.text)
    kind, _, meaning = known.TOKENS.get(text, "").partition(" ")
    if kind not in ("OPEN", "CLOSE", "BAR", "LEFT", "RIGHT", "SLASH", "PERIOD"):
        queue.appendleft(sign)
        return []
    if kind == "BAR" and size.text.endswith(("right", "r")):
        kind = "RIGHT"
    elif kind == "BAR" and size.text.endswith(("left", "l")):
        kind = "LEFT"
    return [] if kind == "PERIOD" else [Node(kind, meaning, size.start, sign.end)]
