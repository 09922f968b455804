"""Where a formula in MathML may go on in the next line. No browser but Firefox breaks one by itself."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from xml.etree.ElementTree import Element

from ..evidence import printable

# Widths are in letters. A phone's line holds about 32, and a printed one 75.
_PIECE = 16
_LONGEST_UNBROKEN = 21
_LONGEST_STACK = 36  # a longer fraction, root or list of cases is written in line
_BREAKING = set("+−±=<>≤≥≠≈∈⇒⟹⪯⪰≲≔")
_OPENING, _CLOSING = set("([{⟨"), set(")]}⟩")
_SCRIPTED = ("msub", "msup", "msubsup")
_TALL = ("mfrac", "munder", "munderover", "mtable")


def text_of(element: Element) -> str:
    """The converter leaves character references in its text."""
    text = re.sub(r"&#x(0?[01]?[0-9A-Fa-f]{4});", lambda code: chr(int(code[1], 16)), element.text or "")
    return "".join(each if each.isspace() or "\u2061" <= each <= "\u2064" else printable(each) for each in text)


def pieces(elements: Sequence[Element], alone: Container[Element]) -> Iterator[list[list[Element]]]:
    """For each row, its pieces. An element that is `alone` is a piece of its own."""
    row: list[list[Element]] = [[]]
    depth = 0
    for element in _opened(elements, alone):
        if element.get("linebreak") == "newline":
            yield from [_finished(row)] if any(row) else []
            row = [[]]
            continue
        sign, last = _sign_in(element), row[-1]
        follows_operand = bool(last) and _sign_in(last[-1]) not in _BREAKING | _OPENING
        so_far = sum(map(_width, last))
        is_due = so_far + _width(element) > _LONGEST_UNBROKEN and so_far > 4 and not sign and follows_operand
        is_at_sign = (
            sign in _BREAKING and follows_operand and (depth <= 0 or so_far > _PIECE) and _sign_in(last[-1]) != ","
        )
        if is_at_sign:
            element.set("form", "infix")
        if element in alone or (last and last[-1] in alone) or is_at_sign or is_due:
            row.append([])
        row[-1].append(element)
        depth += (sign in _OPENING) - (sign in _CLOSING)
    yield from [_finished(row)] if any(row) else []


def _sign_in(element: Element) -> str:
    """The operator or bracket that it is. The converter takes some brackets for letters."""
    base = element[0] if element.tag in _SCRIPTED and len(element) else element
    return text if (text := text_of(base)) in _OPENING | _CLOSING or element.tag == "mo" else ""


def _finished(row: list[list[Element]]) -> list[list[Element]]:
    return list(filter(None, row))


def _opened(elements: Sequence[Element], kept: Container[Element]) -> Iterator[Element]:
    """The same formula, with its long groups taken apart."""
    for each in elements:
        width = _width(each)
        if each.tag == "mi" and each.text == "&":
            continue
        if each in kept or (width <= _LONGEST_UNBROKEN and each.tag != "mstyle"):
            yield each
        elif each.tag in ("mrow", "mstyle"):
            yield from _opened(_with_fixed_fences(each), kept)
        elif each.tag in _SCRIPTED and is_fenced(each[0]):
            *inside, closing = _with_fixed_fences(each[0])
            yield from (*_opened(inside, kept), _element(each.tag, closing, *each[1:]))
        elif each.tag == "mfrac" and width > _LONGEST_STACK and each.get("linethickness") is None:
            yield from _opened([_fenced(_fenced(each[0]), _sign("/"), _fenced(each[1]))], kept)
        elif each.tag == "msqrt" and width > _LONGEST_STACK:
            half = Element("mn")
            half.text = "1/2"
            yield from _opened([_element("msup", _fenced(*each), half)], kept)
        elif each.tag == "mtable" and width > _LONGEST_STACK and _follows_a_brace(elements, each):
            cases = (part for row in each for cell in (*row, None) for part in _case(cell))
            yield from _opened([*[*cases][:-2], _sign("}")], kept)
        else:
            yield each


def _follows_a_brace(elements: Sequence[Element], table: Element) -> bool:
    at = list(elements).index(table)
    return at > 0 and text_of(elements[at - 1]) == "{"


def _case(cell: Element | None) -> list[Element]:
    """A cell's content, or what ends its row."""
    return [_sign(";") if cell is None else _element("mrow", *cell), Element("mspace", width="0.5em")]


def is_fenced(group: Element) -> bool:
    return group.tag == "mrow" and len(group) > 2 and group[0].get("fence") == group[-1].get("fence") == "true"


def _with_fixed_fences(group: Element) -> list[Element]:
    """Apart from what it holds, a bracket has nothing to stretch to."""
    if not is_fenced(group):
        return list(group)
    size = "2.6em" if any(each.tag in _TALL for each in group.iter()) else "1.2em"
    for fence in (group[0], group[-1]):
        fence.attrib |= {"minsize": size, "maxsize": size}
    return list(group)


def _fenced(*inside: Element) -> Element:
    opening, closing = _sign("("), _sign(")")
    opening.attrib, closing.attrib = ({"fence": "true", "form": each} for each in ("prefix", "postfix"))
    return _element("mrow", opening, *inside, closing)


def _sign(text: str) -> Element:
    sign = Element("mo")
    sign.text = text
    return sign


def _element(tag: str, *children: Element) -> Element:
    element = Element(tag)
    element.extend(children)
    return element


def _width(element: Element) -> float:
    widths = [_width(each) for each in element]
    if element.tag in _SCRIPTED and widths:
        return widths[0] + 0.75 * max(widths[1:], default=0)
    if element.tag in (*_TALL, "mover"):
        return max(widths, default=0) + 1
    text = element.text or ""
    letters = len(text) - 8 * text.count("&#x")
    return sum(widths) + max(letters, 0) + (element.tag == "mo" and text_of(element) in _BREAKING)
