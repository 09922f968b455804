"""A formula's tokens, taken as TeX prints them. Unlike a claim file's lexer, this one refuses almost nothing."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from ...read.latex import spellings
from ...read.latex.lexer import Lexer
from ...read.latex.nodes import CLOSERS, NAMES, OPENERS, OPERAND_ENDS, OPERAND_STARTS, Node
from ...read.latex.tex import grouped
from ...read.latex.words import words

_SIGNS = {
    r"\mid": ("BAR", "Abs"), r"\pm": ("SIGN", "pm"), r"\mp": ("SIGN", "mp"), r"\%": ("UNKNOWN", "%"),
    r"\therefore": ("IMPLIES", "=>"), r"\supset": ("RELATION", "superset"), r"\supseteq": ("RELATION", "superset"),
    r"\longrightarrow": ("RELATION", r"\to"), r"\eqdef": ("RELATION", ":="), r"\ni": ("RELATION", "has"),
    **{each: ("UNKNOWN", each) for each in (r"\circ", r"\oslash", r"\bmod")}, r"\perp": ("UNKNOWN", "perp"),
    r"\vcentcolon": ("COLON", ":"), r"\dagger": ("WORD", "dagger"), r"\iint": ("UNKNOWN", r"\int"),
    r"\llbracket": ("OPEN", "double"), r"\rrbracket": ("CLOSE", "double"),
}  # fmt: skip
_LONGEST_HEAD = 80  # tokens of an operator with its scripts
_WITH_BRACKETS = ("exp", "log", "E", "sqrt", "P", "Var", "indicator")
_WRAPPERS = (r"\cancel", r"\bcancel", r"\xcancel", r"\mathrlap", r"\mathllap", r"\substack", r"\fbox", r"\emph")
_SILENT = (
    r"\qed", r"\square", r"\blacksquare", r"\Box", r"\par", r"\noindent", r"\tiny", r"\large", r"\hfil", r"\-",
    r"\footnotemark", r"\medskip", r"\smallskip", r"\bigskip", r"\centering", r"\allowdisplaybreaks",
)  # fmt: skip
# These print nothing. Each has its number of arguments.
_UNPRINTED = {r"\addtocounter": 2, r"\setcounter": 2, r"\stepcounter": 1, r"\refstepcounter": 1}
# And these print the argument that comes after so many.
_BOXES = {r"\colorbox": 1, r"\fcolorbox": 2, r"\scalebox": 1, r"\raisebox": 1, r"\resizebox": 2}
_SKIP = re.compile(r"\\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*(?:mu|pt|em|ex|[cm]m|in)")
_ROW_SPACE = re.compile(r"\\noalign\s*\{\s*(?:\\(?:small|med|big)skip|\\vskip[^{}\\]*|\\vspace\*?\{[^{}]*\})\s*\}")
_WHERE = re.compile(r"(?<![a-zA-Z])where(?![a-zA-Z])")  # typed without \text
_COMMENT = re.compile(r"(?:\\(?:black)?triangleright|\\rhd|//)(?:\s|\\[ ,;]|~)*\\(?:text|mbox)")
_ENDS_A_QUANTIFIER = re.compile(r"(?:(?<!\\):(?!=)|\\colon|\\hookrightarrow)")
_TAG = re.compile(r"\((?:[a-z*]|[ivx]+|[\d.]+|\\\w*ref\{.+\})\)|\\\w*ref\{.+\}")

_LABEL = r"\s*(?:\\label\{[^{}]*\}\s*)?"
_SYSTEM = re.compile(
    rf"(?P<label>{_LABEL})\\left\s*\\(?:\{{|lbrace)\s*\\begin\{{(?P<name>array|aligned)\}}(?:\{{[lcr ]*\}})?"
    rf"(?P<rows>(?:(?!\\end\{{(?P=name)\}}).)*)\\end\{{(?P=name)\}}\s*\\right\s*\.(?=\s*[.,]?{_LABEL}$)",
    re.DOTALL,
)


class PaperLexer(Lexer):
    def __init__(self, formula: str) -> None:
        super().__init__(_without_system_brace(formula), ())
        self.labelled: list[tuple[list[Node], list[Node]]] = []  # what stands over each \underbrace, and under it
        self._is_argument_due = False
        self._so_far: list[list[Node]] = []  # the tokens of each group that is being read

    def all_tokens(self) -> list[Node]:
        tokens = self.tokens(grouped(self._formula, 0, len(self._formula)))
        for at, (before, dot, after) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False), 1):
            is_between = before.kind in (*OPERAND_ENDS, "BAR", "RIGHT") and after.kind in (
                *OPERAND_STARTS,
                "BAR",
                "LEFT",
            )
            is_even = self._formula[dot.start - 1].isspace() == self._formula[dot.end : dot.end + 1].isspace()
            if dot.kind == "PERIOD" and is_between and is_even and after.kind != "WORD":
                tokens[at] = replace(dot, kind="TIMES")
        return tokens

    def tokens(self, nodes: Iterable[Node]) -> list[Node]:
        found: list[Node] = []
        self._so_far.append([])
        tokens = super().tokens(_without_buildrel(nodes))
        self._so_far.pop()
        for token in tokens:
            if found and (found[-1].kind, token.kind, token.text) == ("COLON", "RELATION", "=="):
                token = Node("RELATION", ":=", found.pop().start, token.end)
            found.append(token)
        return found

    def _next(self, node: Node, queue: deque[Node]) -> Iterable[Node]:
        found = self._with_argument(node, queue)
        self._so_far[-1] += found
        return found

    def _with_argument(self, node: Node, queue: deque[Node]) -> list[Node]:
        is_argument, self._is_argument_due = self._is_argument_due, False
        if node.kind == "braces" and is_argument:
            found = self._kept(node, fence="argument")
            self._is_argument_due = True
            return found
        if node.text == "w" and _WHERE.match(self._formula, node.start) and len(queue) > 3:
            whole = replace(node, end=[queue.popleft() for _ in "here"][-1].end)
            return list(words(whole, "where", ()))
        found = [
            replace(e, kind="WORD") if e.text == "clip" else e for e in self._spelled(node, queue)
        ]  # the paper's own
        self._is_argument_due = len(found) == 1 and found[0].kind == "UNKNOWN" and node.text[1:].isalpha()
        if len(found) == 1 and found[0].kind == "OPERATOR" and queue and queue[0].kind == "braces":
            return self._applied(found[0], queue) if found[0].text in _WITH_BRACKETS else found
        if node.text in ("^", "_") and queue and queue[0].kind == "braces" and _ends_in_an_operator(self._so_far[-1]):
            inside = self._inside(queue[0])
            # \E_t{a + b} may print brackets of its own, or none.
            if _kind_after_brackets(inside) not in ("", "SUP") or any(e.kind == "SIGN" for e in _outermost(inside)):
                found += [replace(node, kind="UNKNOWN", text="braces"), *self._kept(queue.popleft(), fence="argument")]
        return found

    def _applied(self, operator: Node, queue: deque[Node]) -> list[Node]:
        r"""A macro such as \Prob{a > b} prints brackets of its own, so its braces hold its argument."""
        if not self._source(queue[0]).lstrip().startswith("\\left"):
            return [operator, *self._kept(queue.popleft(), fence="(")]
        inside = self._inside(queue[0])
        # \exp{\left(a\right) b} is exp(a) b as it is printed, and exp(ab) as it is grouped.
        after = _kind_after_brackets(inside)
        goes_on = after and (operator.text, after) != ("E", "SUP")  # a power after a mean gets a doubt of its own
        if goes_on or any(each.kind == "SIGN" for each in _outermost(inside)):
            # \E{\left|a\right| + b} is E|a| + b if the macro prints no brackets, and E[|a| + b] if it does.
            return [replace(operator, kind="UNKNOWN"), *self._kept(queue.popleft(), fence="argument")]
        return [operator]

    def _spelled(self, node: Node, queue: deque[Node]) -> list[Node]:
        text = node.text
        if text == r"\operatornamewithlimits":
            return self._spelled(replace(node, text=r"\operatorname"), queue)
        if text == r"\vcentcolon" and queue and queue[0].text == "=":
            return [Node("RELATION", ":=", node.start, queue.popleft().end)]
        if text == r"\mathop" and queue and [each.kind for each in self._inside(queue[0])] == ["RELATION"]:
            return self._with_note(node, self._argument(node, queue), queue)
        if text == "_" and queue and self._is_a_lowered_relation(queue[0]):
            return self._with_note(node, queue.popleft(), queue)
        if (printed := self._layout(node, queue)) is not None:
            return printed
        if (annotated := self._annotated(node, queue)) is not None:
            return annotated
        if text == r"\hookrightarrow" and r"\forall" in self._formula[: node.start]:
            # After "for all t: a_t > 1" it has a condition on its left.
            is_implied = _ENDS_A_QUANTIFIER.search(self._formula[: node.start].rpartition(r"\forall")[2])
            return [Node(*(("IMPLIES", "=>") if is_implied else ("COLON", ":")), node.start, node.end)]
        if text in _SIGNS:
            return [Node(*_SIGNS[text], node.start, node.end)]
        if text in _WRAPPERS:
            return self._inside(self._argument(node, queue))
        return [] if text in _SILENT else list(super()._next(node, queue))

    def _is_a_lowered_relation(self, script: Node) -> bool:
        r"""As in {}_{\le}^{(a)} at the start of a row, where no symbol can have it as a subscript."""
        is_first = all(each.kind in ("ROW", "CELL", "LABEL") for each in self._so_far[-1][-1:])
        return is_first and script.kind == "braces" and [each.kind for each in self._inside(script)] == ["RELATION"]

    def _layout(self, command: Node, queue: deque[Node]) -> list[Node] | None:
        """What a counter, a box, a skip or the sign of a comment prints."""
        text = command.text
        if text in _UNPRINTED or text in _BOXES:
            for _ in range((_UNPRINTED | _BOXES)[text]):
                self._argument(command, queue)
            content = self._argument(command, queue) if text in _BOXES else None
            return list(self._prose(content, self._source(content))) if content else []
        if skip := _SKIP.match(self._formula, command.start) or _ROW_SPACE.match(self._formula, command.start):
            while queue and queue[0].end <= skip.end():
                queue.popleft()
            is_thin = skip.re is _ROW_SPACE or "-" in skip[0] or skip[0].endswith("mu")
            return [] if is_thin else [Node("GAP", "", command.start, skip.end())]
        if _COMMENT.match(self._formula, command.start):
            end = queue.popleft().end if text == "/" and queue else command.end
            return [Node("PROSE", "because", command.start, end)]
        return None

    def _annotated(self, sign: Node, queue: deque[Node]) -> list[Node] | None:
        r"""\xlongequal{(a)} and \le^{(a)} are signs with a note above."""
        if sign.text in (r"\xlongequal", r"\xrightarrow"):
            below, above = self._optional(queue), self._argument(sign, queue)
            base = replace(sign, text="=" if sign.text == r"\xlongequal" else r"\to")
            return self._stacked(sign, above if above.parts else below or above, _braced(base))
        note = self._source(queue[1]) if len(queue) > 1 else ""
        # A letter below a sign may name a cone.
        is_scripted = _TAG.fullmatch(note) and (queue[0].text == "^" or (queue[0].text == "_" and "ref{" in note))
        if is_scripted and spellings.TOKENS.get(sign.text, "").startswith("RELATION"):
            return self._stacked(sign, self._argument(queue.popleft(), queue), _braced(sign))
        return None

    def _with_note(self, command: Node, base: Node, queue: deque[Node]) -> list[Node]:
        r"""\mathop{=}\limits^{(a)} is \overset{(a)}{=}."""
        if queue and queue[0].text == r"\limits":
            queue.popleft()
        if not queue or queue[0].text != "^":
            return self._inside(base)
        note = self._argument(queue.popleft(), queue)
        return self._stacked(command, note, base)

    def _group(self, node: Node, queue: deque[Node]) -> list[Node]:
        """Braces are not printed, so they group only what takes a script."""
        inside = self._inside(node)
        if _is_a_relation(inside) and _may_take_an_event(self._so_far[-1]):
            return self._kept(node, inside, fence="(")
        is_sum = bool(inside) and inside[0].kind == "OPERATOR" and inside[0].text != "grad"
        is_scripted = bool(queue) and queue[0].text in ("^", "_", "'")
        return self._kept(node, inside) if is_scripted and len(inside) > 1 and not is_sum else inside

    def _number(self, first: Node, queue: deque[Node]) -> Node:
        digits = re.match(r"\d*\.\d+|\d+", self._formula[first.start : first.start + 40])
        end = first.start + len(digits[0]) if digits else first.end
        text = first.text
        while queue and queue[0].end <= end:
            text += queue.popleft().text
        return Node("NUMBER", text, first.start, end)

    def _last_argument(self, command: Node, queue: deque[Node]) -> Node:
        """In x^10 the writer may mean more than TeX takes, so it is left unread."""
        argument = self._argument(command, queue)
        if self._formula[argument.end - 1 : argument.end + 1].isdigit() and queue and queue[0].start == argument.end:
            unread = replace(argument, kind="tex", text=rf"\digits{self._source(argument)}", parts=())
            return replace(argument, parts=(unread,))
        return argument

    def _sign(self, node: Node, queue: deque[Node]) -> Node:
        return Node("BANG", "!", node.start, node.end) if node.text == "!" else super()._sign(node, queue)

    def _font(self, command: Node, argument: Node, queue: deque[Node]) -> list[Node]:
        if spellings.FONTS[command.text] in ("cal", "blackboard") and len(argument.parts) != 1:
            return [Node("UNKNOWN", command.text + self._source(argument), command.start, argument.end)]
        return super()._font(command, argument, queue)

    def _accent(self, command: Node, argument: Node) -> list[Node]:
        found = super()._accent(command, argument)
        if found[0].kind in NAMES:
            return found
        return [Node("UNKNOWN", command.text, command.start, command.end), *self._kept(argument, fence="argument")]

    def _markup(self, node: Node, queue: deque[Node]) -> list[Node]:
        if node.text not in spellings.BRACES:
            return super()._markup(node, queue)
        body = self._inside(self._argument(node, queue))
        while queue and queue[0].text in ("^", "_"):
            self.labelled.append((body, self._inside(self._argument(queue.popleft(), queue))))
        return body

    def _stacked(self, command: Node, note: Node, base: Node) -> list[Node]:
        found = super()._stacked(command, note, base)
        if found[0].kind != "UNKNOWN":
            return found
        if _is_a_lone_operator(inside := self._inside(base)):
            script = Node("SUB" if command.text == r"\underset" else "SUP", "", note.start, note.start)
            return [*inside, script, *self._kept(note)]
        return [*found, *self._kept(note, fence="argument"), *self._kept(base, fence="argument")]

    def _environment(self, command: Node, queue: deque[Node]) -> list[Node]:
        name = self._source(queue[0]).strip() if queue else ""
        found = super()._environment(command, queue)
        is_opening = command.text == r"\begin"
        outside = self._formula[: command.start] if is_opening else self._formula[command.end + len(name) + 2 :]
        if found and found[0].kind in ("CASES", "END"):
            name = "cases"
        elif not found and (name != "array" or not outside.strip(" \n\t.,")):
            return []
        return [Node("OPEN" if is_opening else "CLOSE", name, command.start, command.end)]


def _outermost(tokens: Sequence[Node]) -> list[Node]:
    """Those that stand in no brackets or braces."""
    steps = [(each.kind in (*OPENERS, "LEFT")) - (each.kind in (*CLOSERS, "RIGHT")) for each in tokens]
    return [each for each, step, depth in zip(tokens, steps, accumulate(steps), strict=True) if not step and not depth]


def _kind_after_brackets(tokens: Sequence[Node]) -> str:
    """Of the token that follows the brackets with which they start, or "" if there is none."""
    depths = accumulate((each.kind == "OPEN") - (each.kind == "CLOSE") for each in tokens)
    kinds = (each.kind for each, depth in zip(tokens[1:], depths, strict=False) if not depth)
    return next(kinds, "") if tokens and tokens[0].kind == "OPEN" else ""


def _is_a_relation(tokens: Sequence[Node]) -> bool:
    """With both its sides."""
    return any(each.kind == "RELATION" for each in _outermost(tokens)) and all(
        each.kind != "RELATION" for each in (tokens[0], tokens[-1])
    )


def _ends_in_an_operator(before: Sequence[Node]) -> bool:
    """In one that may print brackets, or in its scripts."""
    depth = 0
    for each in reversed(before):
        if not depth and each.kind not in ("RBRACE", "SUB", "SUP"):
            return each.kind == "OPERATOR" and each.text in _WITH_BRACKETS
        depth += (each.kind == "RBRACE") - (each.kind == "LBRACE")
    return False


def _may_take_an_event(before: Sequence[Node]) -> bool:
    r"""Whether they end as \Pr_x, \macro[x] and \macro* do. A relation in braces after those is not asserted."""
    heads = [each for each in _outermost(before[-_LONGEST_HEAD:][::-1]) if each.kind not in ("SUB", "SUP")]
    head = next((each for each in heads if each.kind != "TIMES"), None)
    if head is None or head.text in ("Sum", "Product"):
        return False
    return head.kind in ("OPERATOR", "UNKNOWN", "WORD", "BOLD") or (head.kind == "LETTER" and head.text[0] in "PI")


def _is_a_lone_operator(tokens: Sequence[Node]) -> bool:
    """A sum or a product with at most one script."""
    if not tokens or (tokens[0].kind, tokens[0].text) not in (("OPERATOR", "Sum"), ("OPERATOR", "Product")):
        return False
    depths = list(accumulate((each.kind == "LBRACE") - (each.kind == "RBRACE") for each in tokens[2:]))
    return not tokens[1:] or (tokens[1].kind in ("SUB", "SUP") and len(depths) > 1 and all(depths[:-1]))


def _braced(node: Node) -> Node:
    return Node("braces", "", node.start, node.end, (node,))


def _without_buildrel(nodes: Iterable[Node]) -> list[Node]:
    r"""With \buildrel a \over = as \stackrel{a}=."""
    found, start = list[Node](), None
    for node in nodes:
        if node.text == r"\over" and start is not None:
            note = Node("braces", "", found[start].end, node.start, tuple(found[start + 1 :]))
            found[start:], start = [replace(found[start], text=r"\stackrel"), note], None
        else:
            start = len(found) if node.text == r"\buildrel" else start
            found.append(node)
    return found


def has_a_system_brace(formula: str) -> bool:
    return bool(_SYSTEM.match(formula))


def _without_system_brace(formula: str) -> str:
    """A brace to the left of all the rows only holds them together. Spaces take its place, so that no offset moves."""
    if not (found := _SYSTEM.match(formula)):
        return formula
    return (found["label"].ljust(found.start("rows")) + found["rows"]).ljust(found.end()) + formula[found.end() :]
