"""How a stretch of a paper uses its letters: as functions, as factors, as indices, or with an index above."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ...read.latex.nodes import NAMES
from ...syntax.conventions import CONSTANTS, MATRICES, is_parameter, letter_of
from ...syntax.greek import LETTERS
from .atoms import Atom, Row, has_kind, letters_in, rows_in, spelled, split
from .operators import is_projection
from .questions import Questions

INDEX_LETTERS = frozenset("ijklmnstKNT")
_ROUND_COUNTS = INDEX_LETTERS | {"R", "S", "ell"}  # whole numbers, where a subscript adds a number to them
_PERIODS = (*"dBEHKMRST", "tau")  # counts of which a limit may be a multiple
STARTS = frozenset(("t_{0}", "k_{0}"))  # as they are spelled
_ITERATES = ("x", "y", "z", "u", "v", "w", "g", "h", "m", "theta")
_FRACTIONS = ("s", "t", "theta")  # of the way along a segment
ANY_INDEX = "any_index"  # that of each term of a list such as a_1, ..., a_n
BINDERS = ("Sum", "Product", "Max", "Min", "sup", "inf")
_RATES = ("alpha", "beta", "gamma", "eta")
_BARS = ("Abs", "norm")

DEFINITE = ("<<", ">>", "<<<", ">>>")
_OF_A_MATRIX = {
    **{(each, ""): "trace" for each in ("tr", "Tr", "trace", "Trace")},
    **{("det", ""): "det", ("lambda", "min"): "eig_min", ("lambda", "max"): "eig_max"},
}

Letter = tuple[str, bool]  # its text, and whether it has a subscript


def letter(atom: Atom) -> Letter:
    return atom.text, bool(atom.sub)


def may_be_applied(name: Atom, after: Atom | None) -> bool:
    """A word before an operand that has no brackets, as in ramp 2x."""
    is_word = (
        name.kind in ("LETTER", "WORD") and len(name.text) > 1 and name.text.isalpha() and name.text not in LETTERS
    )
    is_operand = after and (after.kind in (*NAMES, "NUMBER", "OPERATOR", "FRACTION", "ROOT") or after.bracket in _BARS)
    return is_word and bool(is_operand)


def is_lone(row: Sequence[Atom]) -> bool:
    """One symbol, which nobody would put in brackets to multiply by."""
    if len(row) != 1 or row[0].kind not in (*NAMES, "NUMBER", "TIMES"):
        return False
    is_round = row[0].text in ("x", "y", "z", "w") and bool(letters_in(row[0].sup) & INDEX_LETTERS)
    return is_round or not spelled(row[0].sup)[-1:].isdigit()


def acts_on_a_transpose(name: Atom, bracket: Atom) -> bool:
    """As A may in A (V^{(j)})^T, where the brackets only make room for the sign."""
    is_matrix = name.text in MATRICES and bracket.bracket == "(" and spelled(bracket.sup) in ("transpose", "T")
    return is_matrix and len(bracket.inside) == 1 and bool(bracket.inside[0].sup) and bracket.inside[0].text.isupper()


def multiplies_matrices(name: Atom, bracket: Atom) -> bool:
    """As X does in X (W - I)."""
    addends = split(bracket.inside, "SIGN")
    has_matrices = len(addends) > 1 and any(each[0].text in ("W", "I") for each in addends if len(each) == 1)
    return has_matrices and (name.text in MATRICES or name.text in ("G", "X", "Y", "Z")) and bracket.bracket == "("


def scales_a_power(name: Atom, bracket: Atom) -> bool:
    """As beta may in beta (g_t^i)^2, where the brackets only make room for the power."""
    is_scripted = bracket.bracket == "(" and len(bracket.inside) == 1 and not bracket.inside[0].is_bare
    return name.text in _RATES and is_scripted and spelled(bracket.sup).isdigit()


def of_a_matrix(atom: Atom) -> Atom | None:
    """The operator that takes a matrix to a number, if the atom is one."""
    op = _OF_A_MATRIX.get((atom.text.removeprefix("\\"), spelled(atom.sub).lower()))
    return None if op is None or atom.rows else replace(atom, kind="OPERATOR", text=op, sub=())


def _is_a_hessian(row: Row) -> bool:
    return len(row) == 3 and row[0].spelling == "grad^{2}" and row[2].bracket == "("


def sizes_of(atom: Atom) -> set[str]:
    """The m and n of R^{m x n}, as they are spelled."""
    is_space = atom.kind == "SET" and atom.text.startswith("R^")
    return set(atom.text[2:].removesuffix("_+").split("x")) - {"+", "*"} if is_space else set()


def size_of_set(row: Sequence[Atom]) -> str:
    """The K of the simplex Delta_K and of the box [0, 1]^K."""
    if len(row) != 1:
        return ""
    is_box = row[0].bracket == "[" and len(split(row[0].inside, "COMMA")) == 2 and not row[0].sub
    size = spelled((*row[0].sub, *row[0].sup)) if is_box or row[0].text == "Delta" else ""
    return size if size in ("d", "m", "n", "K", "N") else ""


def is_an_entry(atom: Atom) -> bool:
    """By its subscript. The k of W_{k,i} may be a round."""
    return bool(re.fullmatch(r"([ijkl]) (?!\1)[ijkl]|([ijl]) , (?!\2)[ijl]", spelled(atom.sub)))


def is_sign(atom: Atom) -> bool:
    return atom.is_bare and atom.text.lstrip("\\").lower() in ("sign", "sgn")


def _redefined_in(row: Sequence[Atom]) -> Iterator[str]:
    """A Delta_d whose d coordinates need not sum to 1, and a sign that is smoothed."""
    for at, atom in enumerate(row[:-2]):
        if atom.text == "Delta" and (size := size_of_set([atom])) and row[at + 1].kind == "RELATION":
            text, is_given = spelled(row[at + 2 :]), row[at + 2].bracket == "{"
            is_longer = (is_given or row[at + 2].kind == "SET") and re.search(rf"{size} ?\+ ?1|Sum_{{\w == 0", text)
            if is_longer or (is_given and not re.search(r"(?<!{\w) == 1\b", text)):
                yield "simplex"
    is_defined = len(row) > 3 and is_sign(row[0]) and row[1].bracket == "(" and row[2].text in (":=", "==")
    is_other = is_defined and all(each.bracket != "cases" and not is_sign(each) for each in row[3:])
    if is_other and is_lone(row[1].inside) and letters_in(row[3:]):
        yield "sign"


def _below_one(row: Sequence[Atom]) -> set[str]:
    """The tau of tau in (0, 1] and of 0 < tau <= 1/2. An index may have that use too."""
    text = spelled(row) if 3 <= len(row) <= 8 and has_kind(row[1:2], "RELATION") else ""
    end = r"(?:1(?![\d.])|0?\.\d|/\{1\})"
    found = re.match(rf"(\w+) in [(\[]+\{{0 , {end}|(?:0 <=? )?(\w+) <=? {end}", text)
    return {found[1] or found[2]} - INDEX_LETTERS if found else set()


def _counts_in(limit: Row) -> Iterator[Atom]:
    """The names that must be whole for it to be. The alpha of alpha T and the epsilon of 1/epsilon need not."""
    for addend in split(limit, "SIGN", "RELATION", "COMMA"):
        names = [each for each in addend if each.kind in NAMES]
        if len(addend) == 1:
            yield from (each for each in names if each.text in _PERIODS or each.text not in CONSTANTS)
        elif len(addend) == 2 and addend[1].text in _PERIODS and _counts_periods(addend[0]):
            yield from names
        else:
            yield from (each for each in names if each.text in INDEX_LETTERS)


def _counts_periods(factor: Atom) -> bool:
    """As the r of r H and the (r + 1) of (r + 1) H do."""
    return bool(re.fullmatch(r"\d+|[ijkrst](?: [-+] \d)?", spelled(factor.inside if factor.bracket else (factor,))))


def _lone_values(atom: Atom) -> set[Letter]:
    """A letter that is all of a numerator or a denominator is a number, and so is the t of g(t)."""
    if atom.kind != "FRACTION" and atom.bracket != "(":
        return set()
    lone = (each[0] for each in atom.rows if len(each) == 1 and each[0].kind == "LETTER" and each[0].is_bare)
    return {letter(e) for e in lone if e.text in _FRACTIONS or (atom.kind == "FRACTION" and is_parameter(e.text))}


def form_of(atom: Atom) -> tuple[str, str]:
    """The same for all the terms of a sequence."""
    return atom.text, "#" if letters_in(atom.sub) & {*INDEX_LETTERS, ANY_INDEX} else spelled(atom.sub)


def bound_by(operator: Atom) -> set[str]:
    """The letters that the subscript of a sum or a maximum may introduce."""
    found = set()
    for phrase in split(operator.sub, "COMMA", "ROW"):
        sides = split(phrase, "RELATION")
        found |= {each[0].text for each in sides[1:-1] or sides[:1] if len(each) == 1 and each[0].kind in NAMES}
    return found


@dataclass(frozen=True)
class PaperUsage:
    """As much of the whole paper's usage as a result may ask about."""

    called: Container[Letter]
    differentiated: Container[Letter]
    alone: Container[Letter]
    iterates: Container[Letter]
    indexed: Container[str]
    sequences: Container[Letter]  # with several rounds above, and never without one
    numbered: Container[Letter]  # with an index or a 1 above, somewhere
    labelled: Container[tuple[str, str]]  # as eta is by the l of "local"
    redefined: Container[str]  # "simplex" and "sign", if the paper has its own
    range: Callable[[str], Atom | None]  # a sum over the index, if all that give limits give the same
    indices: set[str]
    sizes: set[str]


class Usage:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.called: set[Letter] = set()
        self.of_one_argument: set[Letter] = set()
        self.differentiated: set[Letter] = set()
        self.curved: set[Letter] = set()  # of which the Hessian is taken
        self.alone: set[Letter] = set()  # in arithmetic, with no bracket after it
        self.divisors: set[Letter] = set()  # a whole denominator, as a density may be too
        self.only_alone: set[tuple[str, str]] = set()  # forms, such as L_g beside a function L_pop
        self._called_forms: set[tuple[str, str]] = set()
        self.unraised: set[Letter] = set()  # with no letter above
        self.iterates: set[Letter] = set()  # surely with an index above
        self.indexed: set[str] = set()  # with an index below
        self.indices: set[str] = set()
        self.integers: set[str] = set()
        self.ranges: dict[str, dict[str, Atom]] = defaultdict(dict)  # for each index, the sums that give both limits
        self.limits: set[tuple[str, str]] = set()  # forms that are whole as limits of a sum, such as t_0
        self.ends: set[str] = set()  # letters that stand in a limit, and may be meant as whole
        self.summed: set[tuple[str, str]] = set()  # the forms of the sets over which a sum runs
        self.averaged: set[str] = set()  # indices that a mean is over, and counts that it is of
        self.norms: set[str] = set()  # their subscripts
        self.sizes: set[str] = set()  # the d of each R^d
        self._sizes_of_sets: set[str] = set()  # which count where there is no R^d
        self.has_means = False
        self.has_matrices = False  # and says more of them than that they act on vectors
        self.has_products_by_coordinates = self.has_a_dual_norm = False
        self.defined: set[str] = set()  # bare letters before an equals sign
        self.redefined: set[str] = set()
        self._fractions: set[str] = set()  # letters that are put between 0 and 1
        self._related: set[str] = set()  # letters before a relation
        self._above: dict[Letter, set[str]] = defaultdict(set)
        self._firsts: set[Letter] = set()  # with a 1 above, which nobody writes as a power
        self._below: dict[str, set[str]] = defaultdict(set)
        self._before_operands: set[Letter] = set()  # with a T above, which is then a transpose
        rows, scripted = list(rows), list[Atom]()
        for row in (nested for each in rows for nested in rows_in(each)):
            self.redefined.update(_redefined_in(row))
            self._fractions.update(_below_one(row))
            for before, atom, after in zip((None, *row), row, (*row[1:], None), strict=False):
                self._take_arrays(atom, after)
                self.alone |= _lone_values(atom)
                divisor = atom.rows[-1] if (atom.kind, atom.text) == ("FRACTION", "/") else ()
                self.divisors |= {letter(each) for each in divisor if len(divisor) == 1}
                if atom.kind in NAMES:
                    self._take_name(before, atom, after)
                    scripted += [atom] if not atom.is_bare and not (is_projection(atom) and atom.text != "P") else []
                elif atom.kind == "OPERATOR" and atom.text in BINDERS:
                    self._take_binder(atom)
                elif atom.text == "E":
                    self.has_means = True
                    # Nobody takes the mean of a count alone unless it is random.
                    self.averaged |= own if after and after.bracket and len(own := after.letters) == 1 else set()
                    self.averaged |= {each.text for each in atom.sub[:1] if each.is_bare} & set("ijlm")
                elif atom.bracket == "norm":
                    self.norms.add(spelled(atom.sub))
        self.only_alone -= self._called_forms
        for atom in scripted:
            self._take_scripts(atom)
        for rounds, last in ((r".*\b[kt]\b.*", "T"), (r"k [-+] 1", "K"), (r"[kn] [-+] 1", "N")):  # x_T beside x_t
            counted = {each.text for each in scripted if re.fullmatch(rounds, spelled(each.sub))}
            self.integers |= {last} & {spelled(each.sub) for each in scripted if each.text in counted}
        self.integers |= self._rounds_above()
        self.integers -= self._fractions
        self.mentions_t = any(spelled(each) == "T" for each in rows) or ("T", False) in self.alone
        self.sizes = self.sizes or self._sizes_of_sets - {""}
        self.indices |= self.integers
        self.indexed = {each.text for each in scripted if letters_in(each.sub) & self.indices}
        self.coordinates: set[str] = set()  # the indices that run over the dimension

    def _rounds_above(self) -> set[str]:
        """The t of x^{t+1}, and the T of x^T, if x^0 shows that these are no powers."""
        found = set[str]()
        for key, scripts in self._above.items():
            if key in self.iterates and letter_of(key[0]) in _ITERATES:
                rounds = {each[0] for each in scripts if re.fullmatch(r"[kt] \+ 1", each)}
                lasts = set("K" if key in self._before_operands else "KT") if rounds else set()
                found |= rounds | (scripts & lasts)
        return found

    def as_paper(self, questions: Questions) -> PaperUsage:
        names = ("called", "differentiated", "alone", "iterates", "indexed", "redefined")
        topics = {each: questions.topic(each, getattr(self, each).__contains__) for each in names}
        return PaperUsage(
            **topics,
            sequences=questions.topic("sequences", self._is_a_sequence),
            numbered=questions.topic("numbered", self.has_an_index_above),
            labelled=questions.topic("labelled", self._is_labelled),
            range=questions.topic("range", self.only_range),
            indices=self.indices & set("ijkmnstKNT"),
            sizes=self.sizes,
        )

    def is_a_count(self, atom: Atom) -> bool:
        """The limit of a sum, whatever stands above it. It is no function, and no sequence."""
        return not atom.sub and atom.kind == "LETTER" and atom.text in self.ends & self.integers & set("nmKNT")

    def has_an_index_above(self, key: Letter) -> bool:
        return key in self.iterates or key in self._above or key in self._firsts

    def only_range(self, index: str) -> Atom | None:
        own = self.ranges.get(index, {})
        return next(iter(own.values())) if len(own) == 1 else None

    def _is_a_sequence(self, key: Letter) -> bool:
        return key not in self.unraised and len(self._above.get(key, ())) > 1

    def _is_labelled(self, symbol: tuple[str, str]) -> bool:
        """A parameter that has no other index, if it has another label or no sum runs over the letter."""
        text, script = symbol
        others = self._below.get(text, set()) - {"l", "s"}
        has_index = any(INDEX_LETTERS.intersection(each.split()) for each in others)
        is_free = script == "l" and script not in self.ranges and script not in self._related
        return is_parameter(text) and not has_index and (is_free or not others.isdisjoint("cg"))

    def take_dimension(self, size: str, paper: PaperUsage) -> None:
        ends = {index: {spelled(each.sup) for each in sums.values()} for index, sums in self.ranges.items()}
        unsummed = self.indices.intersection("ij").difference(ends) if size else ()
        ends |= {index: {spelled(usual.sup)} for index in unsummed if (usual := paper.range(index))}
        self.coordinates = {index for index, own in ends.items() if own == {size}} & set("ijl")

    def _take_arrays(self, atom: Atom, after: Atom | None) -> None:
        self.has_a_dual_norm |= (
            atom.bracket == "norm"
            and spelled(atom.sub) == "*"
            and not any(letter_of(each)[0].isupper() for each in letters_in(atom.inside[:1]))
        )
        self.sizes |= sizes_of(atom)
        self._sizes_of_sets |= {size_of_set([after])} if after and atom.text == "in" else set()
        is_applied = of_a_matrix(atom) and after and (atom.text != "lambda" or after.bracket == "(")
        is_sized = atom.bracket == "norm" and (
            spelled(atom.sub) in ("F", "op", "o p")
            or any(letter_of(each) in MATRICES for each in letters_in(atom.sub[:1]))
        )
        is_sized |= atom.bracket == "norm" and all(map(_is_a_hessian, split(atom.inside, "SIGN")))
        # Nothing else ties a transposed matrix to the matrix itself.
        is_sized |= atom.kind in NAMES and atom.text in MATRICES and spelled(atom.sup) in ("transpose", "T")
        self.has_matrices |= bool(is_applied or is_sized or (atom.kind == "RELATION" and atom.text in DEFINITE))
        self.has_products_by_coordinates |= atom.text == "odot"

    def _take_name(self, before: Atom | None, atom: Atom, after: Atom | None) -> None:
        bracket = after.inside if after and after.bracket in ("(", "[") else None
        is_differentiated = before is not None and before.text == "grad"
        self.of_one_argument |= {letter(atom)} if bracket and not has_kind(bracket, "COMMA") else set()
        self.differentiated |= {letter(atom)} if is_differentiated else set()
        self.curved |= {letter(atom)} if before and is_differentiated and before.sup else set()
        if after and (acts_on_a_transpose(atom, after) or scales_a_power(atom, after)) and not is_differentiated:
            pass  # it may be a product or a call
        elif is_differentiated or (bracket and (is_lone(bracket) or has_kind(bracket, "COMMA"))):
            self.called.add(letter(atom))
            self._called_forms.add(form_of(atom))
        elif (atom.kind, atom.text) == ("BOLD", "E") and after and (after.bracket == "norm" or after.text == "Sum"):
            pass  # a mean, since no matrix stands before those
        elif may_be_applied(atom, after):
            pass
        elif bracket is None and (before or after) and not (after and after.text in (r"\circ", ":", ",")):
            self.alone |= set() if spelled(atom.sup) in ("*", "inf", "Min") else {letter(atom)}  # f^* is not f
            self.only_alone |= {form_of(atom)} if atom.sub and not atom.sup and is_parameter(atom.text) else set()
        if spelled(atom.sup) == "T" and after and after.kind not in ("SIGN", "RELATION", "COMMA"):
            self._before_operands.add(letter(atom))
        if not letters_in(atom.sup) and spelled(atom.sup) not in ("0", "*"):
            self.unraised.add(letter(atom))
        if after and after.kind == "RELATION":
            self._related.add(atom.text)
            self.defined |= {atom.text} if atom.is_bare and after.text in ("==", ":=") and not before else set()
            if after.text == ":=" and before is None and spelled(atom.sup) in ("k", "t", "r"):
                self.iterates.add(letter(atom))

    def _take_binder(self, atom: Atom) -> None:
        bound = bound_by(atom)
        if atom.text in ("Sum", "Product"):
            self.indices |= bound
            self.summed |= {form_of(atom.sub[2])} if len(atom.sub) == 3 and atom.sub[1].text == "in" else set()
            if atom.sup and len(bound) == 1:
                self._take_limits(atom)
                self.ranges[min(bound)][spelled(atom.sub) + spelled(atom.sup)] = atom

    def _take_limits(self, operator: Atom) -> None:
        counts = [each for limit in (operator.sub, operator.sup) for each in _counts_in(limit)]
        numbered = (each for each in counts if spelled(each.sub).isdigit() and not each.sup)
        self.integers |= {each.text for each in counts if each.is_bare}
        self.limits |= {form_of(each) for each in numbered if each.text in (*_ROUND_COUNTS, "tau")}
        self.ends |= letters_in((*operator.sub[2:], *operator.sup))

    def _take_scripts(self, atom: Atom) -> None:
        is_bracketed = len(atom.sup) == 1 and atom.sup[0].bracket == "("
        sup = atom.sup[0].inside if is_bracketed else atom.sup
        is_counted = bool(re.fullmatch(r"(?:[a-zA-Z]|ell|tau)(?: [-+] \d)?|\d", spelled(sup)))
        if (is_bracketed and is_counted) or spelled(sup) == "0":
            self.iterates.add(letter(atom))
        if is_counted and sup[0].kind != "NUMBER":
            self._above[letter(atom)].add(spelled(sup))
        if spelled(sup) == "1":
            self._firsts.add(letter(atom))
        self._below[atom.text].add(spelled(atom.sub))
        for phrase in (*split(atom.sub, "COMMA", "COLON"), *([sup] if is_counted else [])):
            bare = {each.text for each in phrase if each.kind == "LETTER" and each.is_bare}
            is_shifted = phrase is not sup and any(a.kind == "SIGN" and b.kind == "NUMBER" for a, b in pairwise(phrase))
            self.indices |= bare if is_shifted else bare & INDEX_LETTERS
            if phrase is not sup or is_bracketed:
                # The R of a ball B_{R+1} is a radius.
                counts = _ROUND_COUNTS if re.fullmatch("[a-z]", letter_of(atom.text)) else INDEX_LETTERS | {"ell"}
                self.integers |= bare & counts if is_shifted else bare & set("ijkn")
        self.indices |= self.integers
