"""The tags that a proof gives to its terms, such as (I) under a brace, as names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...read.latex.nodes import NAMES
from .atoms import Atom, Row, has_kind, spelled

_CIRCLED = re.compile(r"\\\w*circled\w*", re.IGNORECASE)
_SUITS = re.compile(r"\\(?:club|spade|heart|diamond)suit|\\(?:bigstar|blacktriangle|triangle)")
_SHORT = re.compile(r"[A-Za-z]|[ivxIVX]+|\d{1,2}|[A-Za-z]\d|\*+|dagger|\d+\.\d+")
_IN_WORDS = re.compile(r"(?:term|part|error)(?:[a-z]|[ivx]+|\d{1,2})", re.IGNORECASE)
_COUNTED = re.compile(r"[a-d]|i{1,3}|iv|vi{1,3}|\d{1,2}|[1-9]\d?\.\d{1,2}", re.IGNORECASE)
_JOINING = ("SIGN", "TIMES", "RELATION")
_COMPARING = ("==", ":=", "=:", "<", "<=", ">", ">=")
_PAUSES = ("GAP", "ROW", "PERIOD", "COMMA", "LABEL", "IMPLIES")


class Tags:
    """Those of one passage so far."""

    def __init__(self) -> None:
        self._names: dict[str, Atom] = {}  # for each tag, its latest name
        self._places: dict[str, list[object]] = {}  # and the formulas that gave it

    def take(self, label: Row, formula: object, indices: Iterable[str] = ()) -> Row:
        """What stands under a brace, with a new name for its tag. One that a formula gives twice names nothing.

        The name has the `indices` of its term, which differs from one round or summand to the next.
        """
        is_named = len(label) == 1 or (len(label) == 2 and label[0].text in ("==", ":=", "=:"))
        if not is_named or not (name := _name_of(label[-1])):
            return self.named(label)
        places = self._places.setdefault(name, [])
        sub = tuple(each for index in sorted(indices) for each in (Atom("COMMA", ","), Atom("LETTER", index)))[1:]
        own = self._names[name] = Atom("LETTER", f"{name}_{len(places) + 1}" if places else name, sub=sub)
        if places and places[-1] is formula:
            del self._names[name]
        places.append(formula)
        return (replace(own, start=label[-1].start, end=label[-1].end),)

    def named(self, row: Row, is_inside: bool = False) -> Row:
        """A tag is a term where it is added or compared. In the margin it marks a line, and after a name it calls."""
        found = []
        for at, atom in enumerate(row):
            before = [each for each in row[max(0, at - 2) : at] if each.kind != "CELL"][-1:]
            after = [each for each in row[at + 1 : at + 3] if each.kind != "CELL"][:1]
            is_term = has_kind(before, *_JOINING) or has_kind(after, *_JOINING) or (is_inside and len(row) == 1)
            is_argument = atom.bracket and (
                has_kind(before, *NAMES, "UNKNOWN") or any(e.kind == "OPERATOR" and e.text != "Sum" for e in before)
            )
            base = replace(atom, sup=()) if atom.bracket and spelled(atom.sup) == "2" else atom
            if _is_a_lone_tag(before, base, after, is_inside) and _name_of(base) not in self._places:
                self.take((base,), None)  # the words, or an equation's number, say what it stands for
            if is_term and not is_argument and (name := _name_of(base)) in self._names:
                atom = replace(self._names[name], start=atom.start, end=atom.end, sup=atom.sup)
            elif atom.rows:
                atom = replace(atom, rows=tuple(self.named(each, is_inside=True) for each in atom.rows))
            found.append(atom)
        return tuple(found)


def _is_a_lone_tag(before: Sequence[Atom], atom: Atom, after: Sequence[Atom], is_inside: bool) -> bool:
    """Nobody puts the number 2, or the product of i and i, in brackets to add or compare it."""
    beside = [each for each in (*before, *after) if each.kind not in _PAUSES]
    is_joined = all(each.kind == "SIGN" or each.text in (*_COMPARING, "Sum") for each in beside)
    is_joined &= bool(beside) or (is_inside and not before and not after)
    text = "".join(each.spelling for each in atom.inside) if atom.bracket in ("(", "[") and atom.is_bare else ""
    if "." in text and not all(each.text in _COMPARING for each in beside):
        return False  # only a whole side such as (3.2) is the number of an equation
    return is_joined and bool(_COUNTED.fullmatch(text)) and (atom.bracket == "(" or text.isdigit())


def _name_of(atom: Atom) -> str:
    """Empty if it is no tag."""
    if not atom.is_bare:
        return ""
    if atom.bracket in ("(", "["):
        text = "".join(each.spelling.removeprefix("bold ") for each in atom.inside)
        return _name(text) if _SHORT.fullmatch(text) else ""
    if atom.kind == "UNKNOWN" and _SUITS.fullmatch(atom.text):
        return _name(atom.text[1:])
    if atom.kind in ("UNKNOWN", "PROSE") and _CIRCLED.match(atom.text):
        text = re.sub(r"\\[a-zA-Z]+|\W", "", " ".join([atom.text, *map(spelled, atom.rows)]))
        return _name(f"circled_{text}") if text else ""
    text = re.sub(r"[\s~]", "", atom.text) if atom.kind == "PROSE" else ""
    if text[:1] + text[-1:] == "()" and _SHORT.fullmatch(text[1:-1]):
        return _name(text[1:-1])
    return _name(text) if _IN_WORDS.fullmatch(text := re.sub(r"[()]", "", text).lower()) else ""


def _name(text: str) -> str:
    return "tag_" + text.replace("*", "star").replace(".", "_")
