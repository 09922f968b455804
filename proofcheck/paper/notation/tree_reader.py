"""Reads one side of a relation as a tree: its sums, products, powers and calls."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...core.ops.logic import RELATIONS
from ...read.latex.nodes import NAMES
from ...syntax.conventions import MATRICES, is_parameter, letter_of
from .atoms import BRACKETS, LOOSE, OPERANDS, Atom, Row, has_kind, letters_in, spelled, split, ungrouped, walk
from .operated import SIZES, OperatorReader
from .operators import Extreme, extreme_of, is_projection, is_prox
from .reach import addends_of, has_signs
from .trees import Tree
from .usage import (
    INDEX_LETTERS,
    PaperUsage,
    Usage,
    acts_on_a_transpose,
    form_of,
    is_an_entry,
    is_lone,
    letter,
    may_be_applied,
    multiplies_matrices,
    of_a_matrix,
    scales_a_power,
)

# Unknown signs that are known to bind tighter than a plus. Any other makes its whole side opaque.
_PREFIXES = (r"\int", r"\oint", r"\lim", r"\limsup", r"\liminf", r"\arg", r"\argmin", r"\argmax", r"\det", r"\dim")
_INFIXES = (r"\circ", r"\otimes", r"\partial", r"\oslash", r"\#", r"\Re", r"\Im", r"\cot")
# Any other name in upright type is a factor if it also stands alone, as lr may.
_NAMED_FUNCTIONS = ("relu", "gelu", "erf", "erfc", "sigmoid", "logit", "softmax", "softplus", "sinc")
# The variables of integrals. After another letter, the d may be that of a measure.
_CUSTOMARY = (*"rstuxyz", "tau")  # variables of integration, which are never a measure
_INTEGRATED = (*_CUSTOMARY, "alpha", "beta", "gamma", "eta", "theta", "lambda", "xi")


class TreeReader:
    def __init__(
        self, own: Usage, paper: PaperUsage, functions: frozenset[str], factors: frozenset[str], has_projections: bool
    ) -> None:
        """`functions` and `factors` are the letters that are known to be so."""
        self._own, self._paper, self._functions, self._factors = own, paper, functions, factors
        self._has_projections = has_projections
        self._operators = OperatorReader(self)

    def read(self, row: Sequence[Atom]) -> Tree:
        row = tuple(row)
        if (extreme := extreme_of(row)) and (tree := self._extreme(extreme, row)):
            return tree
        is_unknown = any(
            each.kind == "UNKNOWN" and not each.rows and not each.text.startswith((*_PREFIXES, *_INFIXES, r"\mathbb"))
            for each in row
        )
        if not row or is_unknown or has_kind(row, *LOOSE):
            return Tree("opaque", row)
        addends, doubt = addends_of(row)
        parts = tuple(map(self.signed, addends))
        whole = parts[0] if len(parts) == 1 else Tree("add", row, parts)
        return replace(whole, doubt=doubt) if doubt else whole

    def _extreme(self, extreme: Extreme, row: Row) -> Tree | None:
        """Its parts are the body and then the variables. One over an index is none."""
        is_unclear = has_signs(extreme.body) and not extreme.is_attained
        if is_unclear or letters_in(extreme.variables) & INDEX_LETTERS:
            return None
        if (body := self.read(extreme.body)).kind == "opaque":
            return None
        variables = (Tree("symbol", (each,), head=each) for each in extreme.variables)
        return Tree("argmin" if extreme.is_attained else "extreme", row, (body, *variables))

    def signed(self, row: Row) -> Tree:
        if row and row[0].kind == "SIGN":
            rest = self.signed(row[1:])
            return rest if row[0].text == "+" else Tree("neg" if row[0].text == "-" else "either", row, (rest,), row[0])
        return self._product(row) if row else Tree("opaque", row)

    def _product(self, row: Row) -> Tree:
        """A slash divides by all the factors up to the next written sign."""
        factors: list[Tree] = []
        at = 0
        while at < len(row):
            if (row[at].kind, row[at].text) == ("TIMES", "odot"):
                if (joined := self._by_coordinates(factors, row[at:])) is None:
                    return Tree("opaque", row)
                factors[-1], at = joined, at + 1 + len(joined.parts[1].row)
                continue
            if row[at].kind == "TIMES":
                if row[at].text == "*" or not factors or at + 1 == len(row):
                    return Tree("opaque", row)
                at += 1
            if row[at].kind == "SLASH" and factors:
                end = next((k for k in range(at + 1, len(row)) if row[k].kind in ("TIMES", "SLASH")), len(row))
                below = self.signed(row[at + 1 : end])
                doubt = f"the slash divides by all of {spelled(below.row)}" if below.kind == "mul" else ""
                factors, at = [Tree("div", row[:end], (_joined(factors, row[:at]), below), doubt=doubt)], end
                continue
            factor = _beside_itself(self.factor(row[at:]), factors)
            factors.append(factor)
            at += len(factor.row)
        return _joined(factors, row)

    def _by_coordinates(self, before: Sequence[Tree], row: Row) -> Tree | None:
        """The row starts with the sign. None if more than the two factors beside it may be meant."""
        if not before or not row[1:]:
            return None
        left, right = before[-1], self.factor(row[1:])
        has_matrix = any(letter_of(each) in MATRICES for tree in before[:-1] for each in letters_in(tree.row))
        goes_on = has_kind(row[1 + len(right.row) :][:1], *OPERANDS, "OPERATOR")
        if has_matrix or goes_on or "transpose" in (left.kind, right.kind):
            return None
        return Tree("odot", (*left.row, row[0], *right.row), (left, right))

    def factor(self, row: Row) -> Tree:
        """The first factor. Its `row` tells how much it took."""
        first = ungrouped(row[0])
        if first.kind == "SIGN":
            return self.signed(row)
        if (extreme := extreme_of(row)) and not extreme.is_attained and (tree := self._extreme(extreme, row)):
            return tree
        if first.text == r"\int" and (integral := self._integral(row)):
            return integral
        if first.text == "indicator" and (indicator := self._operators.indicator(first, row)):
            return indicator
        is_sized = not first.sub or spelled(first.sub) in SIZES
        if first.text == "indicator" and is_sized and not (row[1:] and row[1].bracket in BRACKETS):
            first = replace(first, kind="BOLD", text="ones")
        if self._own.has_matrices and (function := of_a_matrix(first)) and row[1:]:
            return self._operators.function(function, row)
        if first.text in ("grad", r"\partial") and spelled(first.sub) in self._own.coordinates and not first.sup:
            return self._operators.partial(first, row)
        if first.kind == "OPERATOR" or self._is_mean(first, row):
            return self._operators.read(first, row)
        if first.spelling == "P" and first.kind == "LETTER" and (chance := self._operators.probability(row)):
            return chance
        if first.kind in NAMES:
            return self._named(first, row)
        if first.kind not in OPERANDS or (first.kind == "UNKNOWN" and not first.rows) or _is_derivative(first):
            return Tree("opaque", row)
        if first.text.startswith(r"\underset") and has_kind(row[1:2], *OPERANDS, "OPERATOR"):
            return Tree("opaque", row)  # an operator with its range below it
        if has_kind(row[1:2], "BANG"):
            return Tree("opaque", row[:2])
        return self.raised(self._atom(first, row[:1]), first, row)

    def _integral(self, row: Row) -> Tree | None:
        """One from 0 to 1. Its head is its variable, which is a factor before a bracket."""
        end = next((at for at, each in enumerate(row) if "d" in each.letters and at), len(row))
        if (spelled(row[0].sub), spelled(row[0].sup)) != ("0", "1") or end < 2 or len(row) < end + 2:
            return None
        sign, variable, *rest = row[end:]
        if sign.spelling != "d" or variable.spelling not in _INTEGRATED or "d" in letters_in(rest):
            return None
        if any(variable.text in letters_in(each.sub) for each in walk(row[1:end])):
            return None  # it may also be a round
        if variable.text in letters_in(rest) or (has_kind(rest[:1], "FENCED") and is_lone(rest[0].inside)):
            return None  # it may be a measure, as in d mu(x)
        is_unused = variable.text not in _CUSTOMARY and variable.text not in letters_in(row[1:end])
        if is_unused or letter(variable) in self._own.called or variable.text in self._functions:
            return None  # or the function of a Stieltjes integral
        factors = self._factors | {variable.text}
        body = TreeReader(self._own, self._paper, self._functions, factors, self._has_projections).read(row[1:end])
        return None if body.kind == "opaque" else Tree("integral", row[: end + 2], (body,), variable)

    def _is_mean(self, first: Atom, row: Row) -> bool:
        is_letter = first.text in ("E", "E_cal") and letter(first) not in self._own.alone
        return is_letter and len(row) > 1 and (row[1].bracket in ("[", "norm") or first.kind == "BOLD")

    def _atom(self, atom: Atom, row: Row) -> Tree:
        """With its subscript, and without its superscript."""
        own = (replace(atom, sup=()),)
        if atom.bracket == "norm" or (atom.bracket == "Abs" and not atom.sub):
            return Tree(atom.bracket, own, (self.read(atom.inside),), atom)
        if atom.bracket in ("(", "[") and spelled(atom.sub) in self._own.coordinates:
            return Tree("coordinate", own, (self.read(atom.inside),), atom)
        if atom.bracket in ("(", "[") and is_an_entry(atom) and len(atom.inside) == 1:
            return Tree("entry", own, head=atom.inside[0])
        if atom.sub and not (atom.bracket in BRACKETS and spelled(atom.sub) == "+"):
            return Tree("opaque", own)
        if atom.kind == "NUMBER" or (atom.kind, atom.text) == ("MARK", "dots"):
            return Tree("number" if atom.kind == "NUMBER" else "dots", own, head=atom)
        if (atom.kind, atom.text) == ("FRACTION", "/"):
            return Tree("div", own, tuple(map(self.read, atom.rows)))
        if (atom.kind, atom.text) == ("FRACTION", "binomial"):
            return Tree("apply", own, tuple(map(self.read, atom.rows)), atom)
        if atom.kind == "ROOT":
            return Tree("root", own, tuple(self.read(each) for each in atom.rows[::-1] if each))
        if atom.bracket == "inner" and len(sides := split(atom.inside, "COMMA", "BAR")) == 2:
            return Tree("inner", own, tuple(map(self.read, sides)))
        if atom.bracket == "cases":
            return self._cases(atom, own)
        if atom.bracket in ("floor", "ceiling"):
            return Tree("apply", own, (self.read(atom.inside),), atom)
        if atom.bracket in BRACKETS or atom.kind == "GROUP":
            inside = self.read(atom.inside)
            is_set = atom.bracket == "{" and inside.kind not in ("add", "mul")
            if inside.kind == "opaque" or is_set:
                return Tree("opaque", own)
            return Tree("positive" if atom.sub else "bracket", own, (inside,))
        return Tree("opaque", own)

    def _cases(self, atom: Atom, own: Row) -> Tree:
        """Its parts are each value and then its test. The last may have no test."""
        parts: list[Tree] = []
        lines = [each for each in split(atom.inside, "ROW") if each]
        for line in lines:
            cells = [
                tuple(e for e in cell if e.kind not in ("IF", "COMMA", "PERIOD", "GAP")) for cell in split(line, "CELL")
            ]
            if len(cells) != 2 or sum(each.kind == "COMMA" for each in line) > 2:
                return Tree("opaque", own)
            sides, signs = split(cells[1], "RELATION"), [each for each in cells[1] if each.kind == "RELATION"]
            parts.append(self.read(cells[0]))
            if (
                len(signs) == 1
                and signs[0].text in RELATIONS
                and not has_kind(line[line.index(signs[0]) : -1], "COMMA")
            ):
                parts.append(Tree("test", cells[1], tuple(map(self.read, sides)), signs[0]))
            elif spelled(cells[1]) != "otherwise" or line is not lines[-1]:
                return Tree("opaque", own)
        return Tree("cases" if parts else "opaque", own, tuple(parts))

    def raised(self, base: Tree, last: Atom, row: Row) -> Tree:
        """With the superscript of its last atom. `row` starts where it does, and may go on."""
        taken, script = row[: len(base.row)], spelled(last.sup)
        if not last.sup:
            return base
        if script == "transpose" or (script == "T" and _may_be_transposed(base, row[len(taken) :])):
            return Tree("transpose", taken, (base,), last.sup[0])
        if script == "+" and base.kind == "bracket":
            return Tree("positive", taken, base.parts)
        power = self.read(last.sup)
        is_a_label = power.kind == "bracket" and not _is_numeric(base)
        if power.kind == "opaque" or is_a_label or has_kind(last.sup, "WORD"):
            return Tree("opaque", taken)
        return Tree("pow", taken, (base, power))

    def _named(self, name: Atom, row: Row) -> Tree:
        bracket = row[1] if len(row) > 1 and row[1].bracket in ("(", "[") else None
        is_nearest = is_prox(name) or (
            is_projection(name) and (self._has_projections or name.text[:2] not in ("P", "P_"))
        )
        if (
            is_nearest
            and row[1:]
            and row[1].bracket in BRACKETS
            and row[1].is_bare
            and not has_kind(row[1].inside, *LOOSE)
        ):
            return Tree("nearest", row[:2], (self.read(row[1].inside),), name)
        is_call, doubt = self._is_call(name, bracket) if bracket else (False, "")
        if bracket and is_call:
            is_divergence = [each.text for each in bracket.inside if each.kind in LOOSE] == ["norm"]  # D(p || q)
            arguments = tuple(map(self.read, split(bracket.inside, "BAR" if is_divergence else "COMMA")))
            if bracket.sub or (name.text in ("O", "o", "O_cal", "O_tilde", "O_cal_tilde", "Theta", "Omega")):
                return Tree("opaque" if bracket.sub else "order", row[:2])
            own = (row[0], replace(bracket, sup=()))
            return self.raised(Tree("call", own, arguments, name, is_hedged=bool(doubt)), bracket, row)
        is_a_gap = "Delta" in self._own.defined and all(is_parameter(each.text) for each in row[1:2])  # as in Delta L
        is_word = name.kind == "WORD" or name.text.lower() in _NAMED_FUNCTIONS
        is_operator = name.is_bare and (is_word or (name.text == "Delta" and not is_a_gap))
        if (
            name.text.endswith("_cal")
            and len(row) == 2
            and row[1].kind in ("LETTER", "BOLD")
            and spelled(row[1].sup) not in ("2", "transpose")
        ):
            return Tree("call", row, (self.read(row[1:]),), name)
        if name.text == "Delta" and is_operator and has_kind(row[1:2], "LETTER", "BOLD") and not letters_in(row[1].sup):
            increment = self._named(replace(row[1], text=f"Delta_{row[1].text}"), row[1:])
            if increment.kind == "symbol" and not row[1].sup:
                return replace(increment, row=row[:2], is_hedged=True)
        is_applied = has_kind(row[1:2], *NAMES, "OPERATOR", *(("NUMBER",) if is_word else ()))
        is_a_value = letter(name) in self._own.alone or letter(name) in self._paper.alone
        is_a_value &= not has_kind(name.sub, "RELATION") and not name.text.lower().startswith("arg")
        is_named = may_be_applied(name, row[1] if row[1:] else None) and not is_a_value
        if ((is_operator and is_applied) or is_named) and name.text not in self._factors:
            return Tree("opaque", row)
        if has_kind(row[1:2], "BANG") or (len(row) > 1 and row[1].text in _INFIXES[:2]):
            return Tree("opaque", row)
        if spelled(name.sup) in ("transpose", "T"):
            plain = Tree("symbol", (replace(name, sup=()),), head=replace(name, sup=()))
            if (raised := self.raised(plain, name, row)).kind == "transpose":
                return raised
        return Tree("symbol", row[:1], head=name, doubt=doubt)

    def _is_call(self, name: Atom, bracket: Atom) -> tuple[bool, str]:
        """A product is one function among others, so a proof about a call holds in both readings."""
        key, own, paper = letter(name), self._own, self._paper
        is_exponential = _may_be_exponential(name) and key not in own.iterates | own.called
        is_exponential &= name.text not in self._functions
        if name.text in self._factors or (is_exponential and not has_kind(bracket.inside, "COMMA")):
            return False, ""
        if acts_on_a_transpose(name, bracket) and key in own.alone and key not in own.called:
            return False, ""
        if scales_a_power(name, bracket) and key in own.alone and key not in own.called:
            return False, f"{name.text} is a factor, and no function"
        if key not in own.called and name.text not in self._functions and multiplies_matrices(name, bracket):
            return False, f"{name.text} is a factor, and no function"
        is_sure = is_lone(bracket.inside) or has_kind(bracket.inside, "COMMA", "BAR", "RELATION")
        if is_sure or name.kind == "WORD" or name.text in ("O", "o", *self._functions):
            return True, ""
        if own.is_a_count(name) and (letters_in(name.sup) or name.text in bracket.letters):
            return False, f"{name.text} is a factor, and no function" if key in own.called else ""
        if key in own.called and form_of(name) in own.only_alone:
            return False, f"{name.spelling} is a factor, and no function"
        if key in own.called:
            return True, f"{name.text} is a function here" if key in own.alone else ""
        is_alone = key in own.alone or (key in paper.alone and key not in paper.called)
        if is_alone and (key not in paper.called or is_parameter(name.text) or spelled(name.sup) == "2"):
            return False, ""
        if is_alone or ((is_parameter(name.text) or key in own.divisors) and key not in paper.called):
            return False, f"{name.text} is a factor, and no function"
        return True, "" if key in paper.called else f"{name.text} is a function"


def _joined(factors: Sequence[Tree], row: Row) -> Tree:
    for one, other in pairwise(factors):
        is_numeric = other.kind == "number" or (other.kind == "div" and all(e.kind == "number" for e in other.parts))
        if one.kind == "number" and is_numeric and not has_kind(row, "TIMES"):
            return Tree("opaque", row)  # a mixed number, or digits in groups
    return factors[0] if len(factors) == 1 else Tree("mul", row, tuple(factors))


def _beside_itself(factor: Tree, before: Sequence[Tree]) -> Tree:
    """The T of v v^T is a transpose, though that of a lone v^T may be a round."""
    if factor.kind != "symbol" or spelled(factor.head.sup) != "T" or not before or before[-1].kind != "symbol":
        return factor
    is_same = before[-1].head == replace(factor.head, sup=()) and not is_parameter(factor.head.text)
    return Tree("transpose", factor.row, (replace(before[-1]),), factor.head.sup[0]) if is_same else factor


def _is_derivative(atom: Atom) -> bool:
    return (
        atom.kind == "FRACTION"
        and all(each[:1] and each[0].text in ("d", r"\partial") for each in atom.rows)
        and (len(atom.rows[-1]) > 1 and not has_kind(atom.rows[-1], "SIGN"))
    )


def _is_numeric(base: Tree) -> bool:
    """As 2 and (1 - a) are, above which anything is a power."""
    addends = base.parts[0].parts if base.kind == "bracket" and base.parts[0].kind == "add" else ()
    return any(each.kind == "number" for each in (base, *addends))


def _may_be_transposed(base: Tree, following: Row) -> bool:
    """Whether the T above it may be a transpose. Its type can still show that it is a power."""
    is_number = _is_numeric(base) or base.kind in ("norm", "Abs")
    is_rate = base.kind == "symbol" and len(base.head.text) > 1 and is_parameter(base.head.text)
    return not is_number and not is_rate and (bool(following) or base.kind != "symbol" or base.head.text.isupper())


def _may_be_exponential(name: Atom) -> bool:
    """But e^{k+1} and e^{k,i} may be terms of a sequence of functions."""
    is_index = has_kind(name.sup, "COMMA") or re.fullmatch(r"\w+ [-+] \d+|[ijk] [ijk]", spelled(name.sup))
    return name.text == "e" and not name.sub and len(name.sup) > 1 and not is_index
