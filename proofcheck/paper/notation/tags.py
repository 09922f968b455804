"""The tags that a proof gives to its terms, such as (I) under a brace, as names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...read.latex.nodes import NAMES
from .atoms import OPERANDS, Atom, Row, has_kind, letters_in, spelled, walk
from .reach import unbound_letters
from .usage import BINDERS, bound_by

_CIRCLED = re.compile(r"\\\w*circled\w*", re.IGNORECASE)
_SUITS = re.compile(r"\\(?:club|spade|heart|diamond)suit|\\(?:bigstar|blacktriangle|triangle)")
_SHORT = re.compile(r"[A-Za-z]|[ivxIVX]+|\d{1,3}|[A-Za-z]\d|\*+|dagger|\d+\.\d+")
_IN_WORDS = re.compile(r"(?:term|part|error)(?:[a-z]|[ivx]+|\d{1,2})", re.IGNORECASE)
_COUNTED = re.compile(r"[a-d]|i{1,3}|iv|vi{1,3}|[1-9]\d{0,2}|[1-9]\d?\.\d{1,2}", re.IGNORECASE)
_JOINING = ("SIGN", "TIMES", "RELATION")
_COMPARING = ("==", ":=", "=:", "<", "<=", ">", ">=")
_ENDS = ("RELATION", "ROW", "COMMA", "IMPLIES")  # of an operator's reach
_ROUNDS, _INDICES = frozenset("kt"), frozenset("ijlmns")
_PAUSES = ("GAP", "ROW", "PERIOD", "COMMA", "LABEL", "IMPLIES")


class Tags:
    """Those of one passage so far."""

    def __init__(self) -> None:
        self._names: dict[str, Atom] = {}  # for each tag, its latest name
        self._places: dict[str, list[object]] = {}  # and the formulas that gave it
        self._unseen: dict[str, set[str]] = {}  # for a term that no brace shows, the indices that stood beside it

    def take(self, label: Row, formula: object, indices: Iterable[str] = ()) -> Row:
        """What stands under a brace, with a new name for its tag. One that a formula gives twice names nothing.

        The name has the `indices` of its term, which differs from one round or summand to the next.
        """
        is_named = len(label) == 1 or (len(label) == 2 and label[0].text in ("==", ":=", "=:"))
        if not is_named or not (name := _name_of(label[-1])):
            return self.named(label)
        places = self._places.setdefault(name, [])
        own = self._names[name] = Atom("LETTER", f"{name}_{len(places) + 1}" if places else name, sub=_listed(indices))
        if places and places[-1] is formula:
            del self._names[name]
        places.append(formula)
        return (replace(own, start=label[-1].start, end=label[-1].end),)

    def named(self, row: Row) -> Row:
        """A tag is a term where it is added or compared. In the margin it marks a line, and after a name it calls."""
        return self._named(row, row, frozenset())

    def _named(self, row: Row, formula: Row, outer: frozenset[str]) -> Row:
        """`outer` are the indices of the operators around the row."""
        found: list[Atom] = []
        bound, is_inside, is_over_a_tag = outer, row is not formula, False
        for at, atom in enumerate(row):
            if atom.kind in _ENDS or (atom.kind == "SIGN" and has_kind(found[-1:], *OPERANDS) and not is_over_a_tag):
                bound, is_over_a_tag = outer, False
            before = [each for each in row[max(0, at - 2) : at] if each.kind != "CELL"][-1:]
            after = [each for each in row[at + 1 : at + 3] if each.kind != "CELL"][:1]
            over_terms = ("Sum", "E") if atom.bracket and spelled(atom.inside).isdigit() else ("Sum",)
            is_argument = atom.bracket and (
                has_kind(before, *NAMES, "UNKNOWN")
                or any(each.kind == "OPERATOR" and each.text not in over_terms for each in before)
            )
            base = replace(atom, sup=()) if atom.bracket and not has_kind(atom.sup, "FENCED") else atom
            is_lone = not is_argument and _is_a_lone_tag(before, atom, after, is_inside)
            if is_lone and _name_of(base) not in self._places:
                self._unseen[self.take((base,), None)[0].text] = set()  # words or an equation's number say what it is
            is_term = has_kind(before, *_JOINING) or has_kind(after, *_JOINING) or (is_inside and len(row) == 1)
            if (is_term or is_lone) and not is_argument and (own := self._names.get(_name_of(base))):
                if (indices := self._unseen.get(own.text)) is not None:
                    indices |= _free_indices(formula)
                    own = replace(own, sub=_listed(indices | bound))
                atom, is_over_a_tag = replace(own, start=atom.start, end=atom.end, sup=atom.sup), bound != outer
            elif atom.rows:
                atom = replace(atom, rows=tuple(self._named(each, formula, bound) for each in atom.rows))
            bound |= bound_by(atom) if atom.kind == "OPERATOR" and atom.text in BINDERS else set()
            found.append(atom)
        return tuple(found)


def _free_indices(formula: Row) -> frozenset[str]:
    scripts = (script for each in walk(formula) if each.kind in NAMES for script in (each.sub, each.sup))
    return (_ROUNDS | (_INDICES & set[str]().union(*map(letters_in, scripts)))) & unbound_letters(formula)


def _listed(indices: Iterable[str]) -> Row:
    return tuple(each for index in sorted(indices) for each in (Atom("COMMA", ","), Atom("LETTER", index)))[1:]


def _is_a_lone_tag(before: Sequence[Atom], atom: Atom, after: Sequence[Atom], is_inside: bool) -> bool:
    """Nobody puts the number 2, or the product of i and i, in brackets to add or compare it."""
    text = "".join(each.spelling for each in atom.inside) if atom.bracket in ("(", "[") and not atom.sub else ""
    if not _COUNTED.fullmatch(text) or (atom.bracket == "[" and not text.isdigit()):
        return False
    beside = [each for each in (*before, *after) if each.kind not in _PAUSES]
    if text.isdigit() or (len(text) > 1 and "." not in text):
        return (bool(beside) or is_inside) and not (text.isdigit() and letters_in(atom.sup))
    # A letter or a decimal may be in brackets as a factor or a base.
    is_joined = all(each.kind == "SIGN" or each.text in (*_COMPARING, "Sum") for each in beside)
    is_joined &= not atom.sup or (spelled(atom.sup) == "2" and "." not in text)
    return is_joined and (bool(beside) or (is_inside and not before and not after))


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
