"""Terms for symbols and for what is opaque. Each is an unknown function of the indices in it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...core.terms import ONE, Apply, Call, Name, Term
from ...core.types import Type
from ...read.latex.nodes import NAMES
from ...syntax.conventions import is_parameter
from .atoms import Atom, Row, has_kind, letters_in, spelled, split, walk
from .shapes import Shape, symbol_of
from .trees import Tree
from .usage import INDEX_LETTERS, STARTS, bound_by, form_of, letter
from .vocabulary import Meaning, Vocabulary

TYPES = {Shape.NUMBER: Type.REAL, Shape.VECTOR: Type.VECTOR, Shape.MATRIX: Type.MATRIX}

HESSIAN = "hessian_"  # as a prefix

_LABELS = {"*": "star", "+": "plus", "-": "minus", "infinity": "inf", "Max": "max", "Min": "min"}


class SymbolReader(ABC):
    def __init__(self, vocabulary: Vocabulary, place: object) -> None:
        """`place` tells one formula from another."""
        self.vocabulary, self.place = vocabulary, place
        self.doubts: list[str] = []
        self.is_hedged = self.is_in_a_script = False
        self.bound: dict[str, Term] = {}

    @abstractmethod
    def read(self, tree: Tree, shape: Shape) -> Term: ...

    def number(self, row: Sequence[Atom]) -> Term:
        return self.read(self.vocabulary.tree(tuple(row)), Shape.NUMBER)

    def _as_an_index(self, script: Row) -> Term:
        outer, self.is_in_a_script = self.is_in_a_script, True
        try:
            return self.number(script)
        finally:
            self.is_in_a_script = outer

    @property
    def _indices(self) -> set[str]:
        return self.vocabulary.indices | self.bound.keys()

    def index(self, text: str) -> Term:
        if text in self.bound:
            return self.bound[text]
        type = Type.INT if text in self.vocabulary.integers else Type.REAL
        return self.vocabulary.term(((text, "", ""), 0), text, Meaning(text), (), type)

    def symbol(self, atom: Atom, shape: Shape) -> Term:
        if shape == Shape.NUMBER and atom.sup and self._is_power(atom):
            power = self.number(atom.sup)
            return Apply("exp", power) if self._is_euler(atom) else self.symbol(replace(atom, sup=()), shape) ** power
        if atom.is_bare and shape == Shape.NUMBER:
            if atom.text in self.bound:
                return self.bound[atom.text]
            if self._is_euler(atom) or (atom.text == "pi" and not self._is_variable("pi")):
                return Apply("exp", ONE) if atom.text == "e" else Apply("pi")
            return self.index(atom.text)
        vector = self._vector_of(atom) if shape == Shape.NUMBER else None
        return self._as_a_coordinate(self.call(atom, (), shape), vector)

    def _as_a_coordinate(self, term: Term, vector: Name | None) -> Term:
        if isinstance(term, Call) and vector is not None:
            self.vocabulary.coordinates[term.name] = vector
        return term

    def _vector_of(self, atom: Atom) -> Name | None:
        """The name of g_t, if the atom is its coordinate g_{t,i}."""
        *_, last = phrases = split(atom.sub, "COMMA")
        return self._vector_named(replace(atom, sub=atom.sub[: -2 if phrases[1:] else 0]), last)

    def _vector_named(self, whole: Atom, index: Row) -> Name | None:
        """If it is a vector, and the index runs over the dimension."""
        is_vector = self.vocabulary.shapes.anywhere(symbol_of(whole)) == Shape.VECTOR
        is_entry = spelled(whole.sup) in ("", "*") and spelled(index) in self.vocabulary.usage.coordinates
        if not (is_vector and is_entry):
            return None
        vector = self.call(whole, (), Shape.VECTOR)
        name = vector.parts[0] if vector.parts else vector
        return name if isinstance(name, Name) else None

    def _is_variable(self, text: str) -> bool:
        usage, declared = self.vocabulary.usage, self.vocabulary.declared
        return (
            text in {*usage.indexed, *declared.shapes, *declared.variables, *self._indices}
            or (text, False) in usage.iterates | usage.called
        )

    def _is_euler(self, atom: Atom) -> bool:
        return atom.text == "e" and not atom.sub and atom.kind == "LETTER" and not self._is_variable("e")

    def _is_power(self, atom: Atom) -> bool:
        """A power is one function of the exponent among others, so a proof about an index holds in both readings."""
        vocabulary, key, script = self.vocabulary, letter(atom), spelled(atom.sup)
        is_label = has_kind(atom.sup, "WORD", "MARK", "UNKNOWN", "COMMA", "BOLD")
        is_label |= has_kind(atom.sup[-1:], "SIGN", "TIMES", "OPERATOR")
        if _is_a_lag(atom) and key in vocabulary.usage.unraised and atom.text not in vocabulary.declared.iterates:
            self.doubts.append(f"what stands above {atom.text} is a power")
            return True
        if vocabulary.usage.is_a_count(atom) and not is_label and letters_in(atom.sup) - self._indices:
            return True
        if (
            is_label
            or (len(atom.sup) == 1 and atom.sup[0].bracket in ("(", "["))
            or atom.text in vocabulary.declared.iterates
        ):
            return False
        if atom.text in vocabulary.declared.powers:
            return True
        is_counted = bool(re.fullmatch(r"\w+(?: [-+] \d+)?", script)) and not script.isdigit()
        if key in vocabulary.usage.iterates:
            return not is_counted and script not in ("0", "1") and key in vocabulary.usage.unraised
        if not is_counted:
            return script != "1"
        if self._is_euler(atom) and not letters_in(atom.sup) & set("ijk"):
            return True
        if letters_in(atom.sub) & self._indices:
            return False
        is_unraised, paper = key in vocabulary.usage.unraised, vocabulary.paper_usage
        if not is_unraised and (key in paper.iterates or key in paper.sequences):
            return False
        if not (is_unraised or (is_parameter(atom.text) and not atom.sub)):
            return False
        if not is_unraised or atom.sub or key in paper.iterates or not is_parameter(atom.text):
            self.doubts.append(f"what stands above {atom.text} is a power")
        return True

    def call(
        self, atom: Atom, arguments: Sequence[Term], shape: Shape, prefix: str = "", is_operator: bool = False
    ) -> Term:
        is_bracketed = len(atom.sup) == 1 and atom.sup[0].bracket == "("
        is_indexed = atom.text in self.vocabulary.paper_usage.indexed
        script = spelled(atom.sub)
        if (
            script in ("l", "s")
            and script not in self.bound
            and (atom.text, script) in self.vocabulary.paper_usage.labelled
        ):
            below, low, hidden = script, list[Term](), {script}
        else:
            below, low, hidden = self._script(_with_comma(atom), is_indexed)
        above, high, more = self._script(atom.sup[0].inside if is_bracketed else atom.sup, True)
        if atom.text in self.bound and (low or form_of(atom) not in self.vocabulary.usage.limits):
            low = [*low, self.bound[atom.text]]
        key = (prefix + atom.text + " bold" * (atom.kind == "BOLD"), below, above + "()" * is_bracketed)
        stem = "_".join(filter(None, (prefix + atom.text, *re.findall(r"\w+", f"{below} {above}"))))
        hidden = hidden | more | ({atom.text} if any(key[1:]) or arguments else set())
        is_plain = not (atom.sup or arguments or prefix)
        is_symmetric = is_plain and (atom.text, "#" if low else spelled(atom.sub)) in self.vocabulary.declared.symmetric
        is_symmetric |= prefix == HESSIAN
        meaning = Meaning(
            atom.text,
            hidden=frozenset(hidden),
            is_bare=atom.is_bare,
            places=len(low) + len(high),
            is_symmetric=is_symmetric,
            is_operator=is_operator,
            is_linear=prefix == HESSIAN and shape == Shape.VECTOR,
        )
        usage = self.vocabulary.usage
        # A whole number is never random. Beside a mean, T_1 may be a stopping time. So may t_0, if the words say so.
        is_a_limit = is_plain and form_of(atom) in usage.limits and atom.text not in self.vocabulary.declared.random
        is_a_limit &= not usage.has_means or atom.spelling in STARTS - self.vocabulary.declared.random
        type = Type.INT if is_a_limit and shape == Shape.NUMBER else TYPES[shape]
        return self.vocabulary.term((key, len(arguments)), stem, meaning, [*low, *high, *arguments], type)

    def _script(self, script: Row, is_indexed: bool) -> tuple[str, list[Term], set[str]]:
        """Its form, with # for each index; the indices; and the letters that are only part of the name."""
        forms, indices, hidden = [], list[Term](), set[str]()
        for phrase in split(script, "COMMA", "COLON") if script else ():
            is_letters = len(phrase) > 1 and all(each.kind == "LETTER" and each.is_bare for each in phrase)
            if is_letters and letters_in(phrase) <= self._indices:
                indices += [self.index(each.text) for each in phrase]
                forms.append("#" * len(phrase))
            elif letters_in(phrase) & (self.bound.keys() if is_letters else self._indices) or (
                is_indexed and spelled(phrase).isdigit()
            ):
                is_joined = any(a.kind in NAMES and b.kind in NAMES for a, b in pairwise(phrase))
                indices.append(self.opaque(phrase, Shape.NUMBER) if is_joined else self._as_an_index(phrase))
                forms.append("#" + phrase[0].bracket * (len(phrase) == 1))  # X_(i) is not X_i
            else:
                forms.append(_LABELS.get(spelled(phrase), spelled(phrase)))
                hidden |= letters_in(phrase)
        signs = [each.text for each in script if each.kind in ("COMMA", "COLON")]
        return "".join(form + sign for form, sign in zip(forms, [*signs, ""], strict=False)), indices, hidden

    def opaque(
        self, row: Row, shape: Shape, arguments: Sequence[Term] = (), is_unique: bool = False, is_linear: bool = False
    ) -> Term:
        """An unknown function of the indices in it. Dots and O(.) differ at each occurrence."""
        inner = {
            name
            for each in walk(row)
            if each.kind in ("OPERATOR", "UNKNOWN", "WORD")
            for name in bound_by(each)
            if each.text != "E"
        }
        indices: list[Term] = []
        form = self._form(row, self._indices - inner, indices)
        is_unique |= any(each.text in ("O", "o", "O_cal", "O_tilde", "pm", "mp") for each in walk(row))
        is_unique |= has_kind(row, "SUB", "SUP")  # what is left of a formula that was misread
        hidden = letters_in(form)
        indices += [self.index(each) for each in sorted(hidden & (self._indices - inner | self.bound.keys()))]
        occurrence = self.vocabulary.occurrence((self.place, row[0].start)) if is_unique and row else 0
        hidden -= self._indices - inner
        meaning = Meaning(
            "", spelled(row) or "nothing", hidden=frozenset(hidden), places=len(indices), is_linear=is_linear
        )
        stem = next((e.text for e in walk(row) if e.text.lstrip("\\")[:1].isalpha()), "")
        return self.vocabulary.term((spelled(form), occurrence), stem, meaning, [*indices, *arguments], TYPES[shape])

    def _form(self, row: Row, outer: set[str], indices: list[Term]) -> Row:
        """The row with a hole for each script that is an index, such as t + 1."""

        def script(own: Row) -> Row:
            text = spelled(own[0].inside if len(own) == 1 and own[0].bracket == "(" else own)
            if re.fullmatch(r"\w+(?: [-+] \d+)?", text) and letters_in(own) and letters_in(own) <= outer - {"T"}:
                indices.append(self._as_an_index(own))
                return (Atom("HOLE", "(#)" if own[0].bracket else "#"),)
            return self._form(own, outer, indices)

        return tuple(
            replace(
                each,
                rows=tuple(self._form(e, outer, indices) for e in each.rows),
                sub=script(each.sub),
                sup=script(each.sup),
            )
            for each in row
        )

    def fresh(self, stem: str) -> Name:
        """An index that no letter of the paper stands for."""
        name = self.vocabulary.term(("index", stem, len(self.bound)), f"{stem}_k", Meaning(""), (), Type.INT)
        assert isinstance(name, Name)
        return name


def _is_a_lag(atom: Atom) -> bool:
    """As in beta^{(t - j)}, where the brackets are seldom those of an index."""
    script = spelled(atom.sup[0].inside) if len(atom.sup) == 1 and atom.sup[0].bracket == "(" else ""
    return atom.text in ("beta", "rho", "gamma") and bool(re.fullmatch(r"\w - [a-z]+(?: [-+] \d)?", script))


def _with_comma(atom: Atom) -> Row:
    """beta_{1t} and r_{i2} have two indices, though x_{2t} has one."""
    first, rest = atom.sub[:1], atom.sub[1:]
    if [each.kind for each in atom.sub] == ["LETTER", "NUMBER"] and first[0].text in INDEX_LETTERS:
        return (*first, Atom("COMMA", ","), *rest)
    is_numbered = spelled(first) == "1" or (spelled(first) == "2" and atom.text == "beta")
    if not (is_numbered and has_kind(rest[:1], "LETTER", "FENCED")):
        return atom.sub
    return (*first, Atom("COMMA", ","), *(rest[0].inside if len(rest) == 1 and rest[0].bracket == "(" else rest))
