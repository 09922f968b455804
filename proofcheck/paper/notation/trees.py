"""The structure of one side of a relation: its sums and products, and how far each operator reaches."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...core.ops.logic import RELATIONS
from ...read.latex.nodes import NAMES
from ...read.latex.reach import OF_ONE_NUMBER
from ...syntax.conventions import MATRICES, is_parameter, letter_of
from .atoms import OPERANDS, Atom, Row, has_kind, letters_in, spelled, split, walk
from .operators import Extreme, extreme_of, is_projection, is_prox
from .reach import addends_of, has_signs
from .usage import (
    BINDERS,
    INDEX_LETTERS,
    PaperUsage,
    Usage,
    acts_on_a_transpose,
    bound_by,
    form_of,
    is_lone,
    letter,
    may_be_applied,
    of_a_matrix,
    scales_a_power,
)

_SIZES = ("d", "m", "n", "N")  # below a vector of ones
# Unknown signs that are known to bind tighter than a plus. Any other makes its whole side opaque.
_PREFIXES = (r"\int", r"\oint", r"\lim", r"\limsup", r"\liminf", r"\arg", r"\argmin", r"\argmax", r"\det", r"\dim")
_INFIXES = (r"\circ", r"\otimes", r"\partial", r"\oslash", r"\#", r"\Re", r"\Im", r"\cot")
_LOOSE = (
    "RELATION",
    "COMMA",
    "COLON",
    "BAR",
    "PROSE",
    "AND",
    "OR",
    "IF",
    "FORALL",
    "EXISTS",
    "IMPLIES",
    "NOT",
    "PERIOD",
)
# Any other name in upright type is a factor if it also stands alone, as lr may.
_NAMED_FUNCTIONS = ("relu", "gelu", "erf", "erfc", "sigmoid", "logit", "softmax", "softplus", "sinc")
# The variables of integrals. After another letter, the d may be that of a measure.
_INTEGRATED = (*"rstuxyz", "alpha", "beta", "gamma", "eta", "theta", "lambda", "xi", "tau")
_BRACKETS = ("(", "[", "{")


@dataclass(frozen=True, eq=False)
class Tree:
    """`row` is all that it was read from, and `head` its symbol or operator."""

    kind: str
    row: Row
    parts: tuple[Tree, ...] = ()
    head: Atom = field(default=Atom("", ""))
    doubt: str = ""  # the reading that was taken, if there is another
    is_hedged: bool = False  # it was read so that a proof holds in each reading, though a counterexample may not

    def walk(self) -> Iterator[Tree]:
        yield self
        for part in self.parts:
            yield from part.walk()


class TreeReader:
    def __init__(
        self, own: Usage, paper: PaperUsage, functions: frozenset[str], factors: frozenset[str], has_projections: bool
    ) -> None:
        """`functions` and `factors` are the letters that are known to be so."""
        self._own, self._paper, self._functions, self._factors = own, paper, functions, factors
        self._has_projections = has_projections

    def read(self, row: Sequence[Atom]) -> Tree:
        row = tuple(row)
        if (extreme := extreme_of(row)) and (tree := self._extreme(extreme, row)):
            return tree
        is_unknown = any(
            each.kind == "UNKNOWN" and not each.rows and not each.text.startswith((*_PREFIXES, *_INFIXES, r"\mathbb"))
            for each in row
        )
        if not row or is_unknown or has_kind(row, *_LOOSE):
            return Tree("opaque", row)
        addends, doubt = addends_of(row)
        parts = tuple(map(self._signed, addends))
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

    def _signed(self, row: Row) -> Tree:
        if row and row[0].kind == "SIGN":
            rest = self._signed(row[1:])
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
                below = self._signed(row[at + 1 : end])
                doubt = f"the slash divides by all of {spelled(below.row)}" if below.kind == "mul" else ""
                factors, at = [Tree("div", row[:end], (_joined(factors, row[:at]), below), doubt=doubt)], end
                continue
            factor = _beside_itself(self._factor(row[at:]), factors)
            factors.append(factor)
            at += len(factor.row)
        return _joined(factors, row)

    def _by_coordinates(self, before: Sequence[Tree], row: Row) -> Tree | None:
        """The row starts with the sign. None if more than the two factors beside it may be meant."""
        if not before or not row[1:]:
            return None
        left, right = before[-1], self._factor(row[1:])
        has_matrix = any(letter_of(each) in MATRICES for tree in before[:-1] for each in letters_in(tree.row))
        goes_on = has_kind(row[1 + len(right.row) :][:1], *OPERANDS, "OPERATOR")
        if has_matrix or goes_on or "transpose" in (left.kind, right.kind):
            return None
        return Tree("odot", (*left.row, row[0], *right.row), (left, right))

    def _factor(self, row: Row) -> Tree:
        """The first factor. Its `row` tells how much it took."""
        first = _ungrouped(row[0])
        if first.kind == "SIGN":
            return self._signed(row)
        if (extreme := extreme_of(row)) and not extreme.is_attained and (tree := self._extreme(extreme, row)):
            return tree
        if first.text == r"\int" and (integral := self._integral(row)):
            return integral
        if first.text == "indicator" and (indicator := self._indicator(first, row)):
            return indicator
        is_sized = not first.sub or spelled(first.sub) in _SIZES
        if first.text == "indicator" and is_sized and not (row[1:] and row[1].bracket in _BRACKETS):
            first = replace(first, kind="BOLD", text="ones")
        if self._own.has_matrices and (function := of_a_matrix(first)) and row[1:]:
            return self._function(function, row)
        if first.text in ("grad", r"\partial") and spelled(first.sub) in self._own.coordinates and not first.sup:
            return self._partial(first, row)
        if first.kind == "OPERATOR" or self._is_mean(first, row):
            return self._operated(first, row)
        if first.kind in NAMES:
            return self._named(first, row)
        if first.kind not in OPERANDS or (first.kind == "UNKNOWN" and not first.rows) or _is_derivative(first):
            return Tree("opaque", row)
        if first.text.startswith(r"\underset") and has_kind(row[1:2], *OPERANDS, "OPERATOR"):
            return Tree("opaque", row)  # an operator with its range below it
        if has_kind(row[1:2], "BANG"):
            return Tree("opaque", row[:2])
        return self._raised(self._atom(first, row[:1]), first, row)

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
        factors = self._factors | {variable.text}
        body = TreeReader(self._own, self._paper, self._functions, factors, self._has_projections).read(row[1:end])
        return None if body.kind == "opaque" else Tree("integral", row[: end + 2], (body,), variable)

    def _indicator(self, one: Atom, row: Row) -> Tree | None:
        """Of a relation. A 1 with anything else below or after it may be a vector."""
        holder, taken = (one.sub, row[:1]) if one.sub else (row[1:2], row[:2])
        is_fenced = len(holder) == 1 and holder[0].bracket in _BRACKETS and not holder[0].sub
        event = holder[0].inside if is_fenced else holder if one.sub else ()
        if (
            not has_kind(event, "RELATION")
            or has_kind(event, "COLON", "BAR")
            or (one.sub and holder[-1].sup and is_fenced)
        ):
            return None
        own = (*taken[:-1], replace(taken[-1], sup=()))
        sides, signs = tuple(map(self.read, split(event, "RELATION"))), [e for e in event if e.kind == "RELATION"]
        values = [self.read((Atom("NUMBER", each),)) for each in "10"]
        if len(signs) > 1 or signs[0].text not in RELATIONS or any(each.kind == "opaque" for each in sides):
            sides, signs = (Tree("opaque", own), values[1]), [Atom("RELATION", ">")]
        parts = (values[0], Tree("test", event, sides, signs[0]), values[1])
        # A bound on how often an event happens rests on more than its formula, so it is never accused.
        return (
            self._raised(Tree("cases", own, parts, is_hedged=True), taken[-1], row) if one.sub or not one.sup else None
        )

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
        if atom.sub and not (atom.bracket in _BRACKETS and spelled(atom.sub) == "+"):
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
        if atom.bracket in _BRACKETS or atom.kind == "GROUP":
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

    def _raised(self, base: Tree, last: Atom, row: Row) -> Tree:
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
            and row[1].bracket in _BRACKETS
            and row[1].is_bare
            and not has_kind(row[1].inside, *_LOOSE)
        ):
            return Tree("nearest", row[:2], (self.read(row[1].inside),), name)
        is_call, doubt = self._is_call(name, bracket) if bracket else (False, "")
        if bracket and is_call:
            is_divergence = [each.text for each in bracket.inside if each.kind in _LOOSE] == ["norm"]  # D(p || q)
            arguments = tuple(map(self.read, split(bracket.inside, "BAR" if is_divergence else "COMMA")))
            if bracket.sub or (name.text in ("O", "o", "O_cal", "O_tilde", "O_cal_tilde", "Theta", "Omega")):
                return Tree("opaque" if bracket.sub else "order", row[:2])
            own = (row[0], replace(bracket, sup=()))
            return self._raised(Tree("call", own, arguments, name, is_hedged=bool(doubt)), bracket, row)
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
            if (raised := self._raised(plain, name, row)).kind == "transpose":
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
            is_sure = name.text == "beta" and key not in paper.called and name.text not in self._functions
            return False, "" if is_sure else f"{name.text} is a factor, and no function"
        is_sure = is_lone(bracket.inside) or has_kind(bracket.inside, "COMMA", "BAR", "RELATION")
        if is_sure or name.kind == "WORD" or name.text in ("O", "o", *self._functions):
            return True, ""
        if key in own.called and form_of(name) in own.only_alone:
            return False, f"{name.spelling} is a factor, and no function"
        if key in own.called:
            return True, f"{name.text} is a function here" if key in own.alone else ""
        is_alone = key in own.alone or (key in paper.alone and key not in paper.called)
        if is_alone and (key not in paper.called or is_parameter(name.text) or spelled(name.sup) == "2"):
            return False, ""
        if is_alone or (is_parameter(name.text) and key not in paper.called):
            return False, f"{name.text} is a factor, and no function"
        return True, "" if key in paper.called else f"{name.text} is a function"

    def _operated(self, operator: Atom, row: Row) -> Tree:
        op, rest = operator.text, row[1:]
        bracket = rest[0] if rest and rest[0].bracket in _BRACKETS and not rest[0].sub else None
        if not rest:
            return Tree("opaque", row)
        if op == "grad":
            return self._gradient(row)
        is_extreme = op in ("Max", "Min") and _has_limits(operator)
        if op in ("Sum", "Product") or is_extreme:
            body = self._signed(rest) if not has_signs(rest) else self.read(rest)
            is_loose = (
                op != "Sum"
                and body.kind in ("mul", "div")
                and bound_by(operator).isdisjoint(letters_in(body.parts[-1].row))
            )
            return self._over_its_factors(operator, row, body) if is_loose else Tree("over", row, (body,), operator)
        if op in ("E", "E_cal"):
            return self._mean(operator, row)
        if op in OF_ONE_NUMBER:
            return self._function(operator, row)
        if op in ("Max", "Min") and operator.is_bare and bracket:
            listed = split(bracket.inside, "COMMA")
            if len(listed) > 1 and not any(each.text == "dots" for each in bracket.inside):
                own = (operator, replace(bracket, sup=()))
                return self._raised(Tree("apply", own, tuple(map(self.read, listed)), operator), bracket, row)
        if op in ("P", "Var") and operator.is_bare and bracket and (moments := self._by_means(op, bracket, row)):
            return moments
        if op in BINDERS or not bracket:
            return Tree("opaque", row if op != "indicator" or not operator.sub else row[:1])
        is_a_size = op in ("P", "Var") or (op == "indicator" and not _may_be_ones(operator, bracket))
        return Tree("size" if is_a_size else "opaque", row[:2])

    def _by_means(self, op: str, bracket: Atom, row: Row) -> Tree | None:
        """The probability of an inequality, or the variance of a term."""
        signs = [each.text for each in bracket.inside if each.kind in _LOOSE]
        mean, own = Atom("OPERATOR", "E"), row[:2]
        if not bracket.is_bare:
            return None
        if op == "P":
            one = Atom("OPERATOR", "indicator")
            event = self._indicator(one, (one, bracket)) if signs in (["<"], ["<="], [">"], [">="]) else None
            return event and Tree("mean", own, (event,), mean)
        if signs or (value := self.read(bracket.inside)).kind == "opaque":
            return None
        return Tree("variance", own, (value,), mean, is_hedged=True)

    def _over_its_factors(self, operator: Atom, row: Row, body: Tree) -> Tree:
        """A product or an extreme, whose index is not in the last factor."""
        own = [at for at, each in enumerate(row) if at and not bound_by(operator).isdisjoint(each.letters)]
        taken = self._factor(row[1:]).row if body.kind == "mul" else ()
        if not own or own[-1] > len(taken):
            return Tree("opaque", row)
        doubt = f"the operator over {min(bound_by(operator))} covers only {spelled(taken)}"
        return Tree("over", row[: 1 + len(taken)], (self.read(row[1 : 1 + len(taken)]),), operator, doubt)

    def _gradient(self, row: Row) -> Tree:
        function = _ungrouped(row[1])
        if function.kind not in NAMES:
            return Tree("opaque", row)
        if len(row) < 3 or row[2].bracket != "(" or row[2].sub:
            return Tree("opaque", row)
        if letters_in(row[0].sup):  # a block of the gradient, or a derivative of any order
            return Tree("opaque", row[:3])
        arguments = tuple(map(self.read, split(row[2].inside, "COMMA")))
        kind = "hessian" if row[0].sup else "gradient"
        return self._raised(Tree(kind, (*row[:2], replace(row[2], sup=())), arguments, function), row[2], row)

    def _partial(self, sign: Atom, row: Row) -> Tree:
        """A coordinate of the gradient."""
        if len(row) < 3 or row[1].kind not in NAMES or row[2].bracket != "(" or row[2].sub:
            return Tree("opaque", row)
        own = (row[0], row[1], replace(row[2], sup=()))
        gradient = self._gradient((Atom("OPERATOR", "grad"), *own[1:]))
        return self._raised(Tree("coordinate", own, (gradient,), sign), row[2], row)

    def _mean(self, operator: Atom, row: Row) -> Tree:
        bracket = row[1]
        if bracket.bracket not in _BRACKETS:
            body = self._signed(row[1:]) if not has_signs(row[1:]) else self.read(row[1:])
            is_unclear = body.kind in ("mul", "div") and not any(each.kind == "over" for each in body.parts)
            doubt = f"the mean covers all of {spelled(row[1:])}" if is_unclear else ""
            return Tree("mean", row, (body,), operator, doubt) if not operator.sup else Tree("opaque", row)
        inside, *given = split(bracket.inside, "BAR")
        head = replace(operator, rows=tuple(given))
        own = (row[0], replace(bracket, sup=()))
        is_factor = bracket.bracket == "(" and has_signs(inside) and (bracket.sup or has_kind(row[2:3], *OPERANDS))
        if is_factor or bracket.sub or operator.sup:
            return Tree("opaque", row)
        is_unclear = bool(bracket.sup) and (has_signs(inside) or bracket.bracket != "[")
        doubt = "the power stands outside the mean" if is_unclear else ""
        return self._raised(Tree("mean", own, (self.read(inside),), head, doubt), bracket, row)

    def _function(self, operator: Atom, row: Row) -> Tree:
        rest = row[1:]
        if operator.text == "log" and not operator.sup and self.read(operator.sub).kind in ("number", "div"):
            return self._with_base(operator, rest)
        if operator.sub or not (spelled(operator.sup) or "2").isdigit():
            return Tree("opaque", row[:2] if rest[0].bracket in _BRACKETS else row)
        if rest[0].bracket in _BRACKETS and not rest[0].sub:
            if rest[0].sup and operator.text in ("log", "trace") and not is_lone(rest[0].inside):
                return Tree("opaque", row[:2])
            own = (operator, replace(rest[0], sup=()))
            tree = self._raised(Tree("apply", own, (self.read(rest[0].inside),), operator), rest[0], row)
        else:
            end = next((k for k, each in enumerate(rest) if k and each.kind in ("OPERATOR", "TIMES", "SLASH")), None)
            argument = self._signed(rest[:end])
            may_go_on = end is not None and (rest[end].kind == "SLASH" or rest[end].text == "Product")
            is_unclear = argument.kind == "mul" or may_go_on
            doubt = f"the argument of {operator.text} is {spelled(rest[:end])}" if is_unclear else ""
            tree = Tree("apply", (operator, *rest[:end]), (argument,), operator, doubt)
        return Tree("pow", tree.row, (tree, self.read(operator.sup))) if operator.sup else tree

    def _with_base(self, operator: Atom, rest: Row) -> Tree:
        natural = replace(operator, sub=())
        above = self._function(natural, (natural, *rest))
        below = self._function(natural, (natural, Atom("FENCED", "(", rows=(operator.sub,))))
        taken = (operator, *rest[: len(above.row) - 1])
        return Tree("div", taken, (above, below)) if above.kind == "apply" else Tree("opaque", taken)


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


def _has_limits(operator: Atom) -> bool:
    """Whether it is over one index, which may have a range such as 1 <= k <= n."""
    is_ranged = has_kind(operator.sub, "RELATION") or spelled(operator.sub) in INDEX_LETTERS
    return len(bound := bound_by(operator)) == 1 and bound <= INDEX_LETTERS and is_ranged


def _ungrouped(atom: Atom) -> Atom:
    """{x_t}^2 is x_t^2."""
    if atom.kind == "GROUP" and len(atom.inside) == 1:
        inner = _ungrouped(atom.inside[0])
        if not (inner.sub and atom.sub) and not (inner.sup and atom.sup):
            return replace(inner, sub=inner.sub or atom.sub, sup=inner.sup or atom.sup)
    return atom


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


def _may_be_ones(one: Atom, bracket: Atom) -> bool:
    """As in 1^T (u - v) and 1_n (a - b), which have no sign, while an indicator has."""
    if has_kind(bracket.inside, "RELATION", "PROSE"):
        return False
    is_a_term = not one.sub and has_kind(bracket.inside, "SIGN")
    return bool(one.sup or bracket.sup) or is_a_term or spelled(one.sub) in _SIZES
