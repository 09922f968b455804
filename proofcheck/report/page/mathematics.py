"""LaTeX as MathML in pieces, between which a line may break. A paper's text comes out as text and nothing else."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from .line_breaks import is_fenced, pieces, text_of

MARK = "\ue000"  # \text{MARK 3} stands before the group of relation sign number 3

_TAGS = {
    "mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder",
    "mover", "munderover", "mtable", "mtr", "mtd", "mphantom",
}  # fmt: skip
_LENGTH = r"0|[012]?\.?\d{1,6}(?:em|ex|pt)"
_ATTRIBUTES = {
    "form": "prefix|infix|postfix", "stretchy": "false", "accent": "true", "mathvariant": "normal",
    "linethickness": "0", **dict.fromkeys(("minsize", "maxsize", "width", "lspace", "rspace"), _LENGTH),
}  # fmt: skip
_FONTS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "script": "SCRIPT",
    "double-struck": "DOUBLE-STRUCK",
    "fraktur": "FRAKTUR",
}


class Unconvertible(Exception):
    pass


@lru_cache(maxsize=8192)
def typeset(latex: str) -> str:
    """For LaTeX of our own making."""
    return "<wbr>".join(each for row in rows(latex, {}) for each in row)


def rows(latex: str, signs: Mapping[int, Mapping[str, str]]) -> list[list[str]]:
    """The pieces of each row. `signs` has the attributes of the link that each marked sign becomes."""
    try:
        root = convert_to_element(re.sub(r"\\(sum|prod|max|min|sup|inf)_", r"\\\1\\limits_", latex))[0]
        marked = dict(_marked(root))
        writer = _Writer({each: signs[number] for each, number in marked.items() if number in signs})
        return [[writer.piece(each) for each in row] for row in pieces(list(root), marked.keys())]
    except Exception as error:  # the converter has no common class for its errors, and also lets others through
        raise Unconvertible(latex) from error


def _marked(root: Element) -> Iterator[tuple[Element, int]]:
    """Takes the marks out."""
    for parent in list(root.iter()):
        for mark, sign in zip(children := list(parent), children[1:], strict=False):
            if mark.tag == "mtext" and (mark.text or "").startswith(MARK):
                parent.remove(mark)
                yield sign, int((mark.text or "")[1:])


class _Writer:
    def __init__(self, links: Mapping[Element, Mapping[str, str]]) -> None:
        self._links = links

    def piece(self, elements: Sequence[Element]) -> str:
        if len(elements) == 1 and (link := self._links.get(elements[0])):
            return f"<a{_attributes(link)}><math>{''.join(map(self._written, elements[0]))}</math></a>"
        return f"<math>{''.join(map(self._written, elements))}</math>"

    def _written(self, element: Element) -> str:
        tag = element.tag if element.tag in _TAGS else "mrow"
        kept = {k: v for k, v in element.attrib.items() if k in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[k], v)}
        if link := self._links.get(element):  # browsers follow no link inside a formula, so the page's script does
            kept |= {
                "class": link["class"],
                "id": link["id"],
                "data-to": link["href"],
                "role": "button",
                "tabindex": "0",
            }
        elif tag == "mrow" and len(element) == 1 and not kept:
            return self._written(element[0])
        text = _in_font(text_of(element), element.get("mathvariant", ""))
        text = re.sub(r"\\text\w*|[{}]", "", text) if tag == "mtext" else text
        parts = list(map(self._written, element))
        if is_fenced(element) and len(parts) > 3:  # or Firefox does not stretch them to a sum's limits
            parts[1:-1] = ["<mrow>", *parts[1:-1], "</mrow>"]
        inside = escape("" if text == "&" and tag == "mi" else text) + "".join(parts)
        return f"<{tag}{_attributes(kept)}>{inside}</{tag}>"


def _attributes(values: Mapping[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items())


def _in_font(text: str, variant: str) -> str:
    """Browsers know no `mathvariant` but normal, and Unicode has a letter for each of the others."""
    return "".join(_letter(each, _FONTS[variant]) for each in text) if variant in _FONTS else text


def _letter(letter: str, font: str) -> str:
    name = re.sub(r"^(?:LATIN|GREEK) | LETTER| LUNATE", "", unicodedata.name(letter, ""))
    # A few, such as the script L, were in Unicode before the rest.
    for each in (f"MATHEMATICAL {font} {name}", f"{font} {name}", f"MATHEMATICAL {font.split()[0]} {name}"):
        try:
            return unicodedata.lookup(each)
        except KeyError:
            continue
    return letter
