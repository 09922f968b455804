"""A second reading of a step, in which orders, limits, integrals, series and suprema are not opaque."""

from __future__ import annotations

from dataclasses import replace

from ...core.linear import constant
from ...core.ops.calculus import ranged
from ...core.ops.vector_norms import oo
from ...core.orders import orders_in
from ...core.terms import Apply, Call, Term
from ...core.traverse import subterms
from ...core.types import Type
from ...read.latex.nodes import NAMES
from ...syntax.conventions import COUNTERS, is_parameter, suggests_integers
from .atoms import Atom, Row, has_kind, letters_in, spelled, split, walk
from .elaboration import NUMBER, Elaboration
from .reach import has_signs
from .shapes import Shape
from .trees import Tree
from .vocabulary import Meaning

ORDER_LETTERS = {"O": "O", "O_cal": "O", "O_tilde": "Otilde", "O_cal_tilde": "Otilde", "Omega": "Omega"}
FUNCTIONS = {r"\arcsin": "asin", r"\arccos": "acos", "Gamma": "Gamma"}
RANGED = {r"\int": "Integral", "Sum": "Series", "sup": "Sup", "Max": "Sup", "inf": "Inf", "Min": "Inf"}
GAMMA = "Gamma is the gamma function"

_SMOOTH = ("", "+", "neg", "*", "/", "**", "sqrt", "exp", "log", "sin", "cos", "tanh", "Abs", "Max", "Min", "pi")


def is_closed(term: Term) -> bool:
    """Whether it is a formula in plain numbers, but for those that are opaque."""
    return not any(isinstance(each, Call) or each.type.is_array for each in subterms(term))


class AnalysisReader(Elaboration):
    def side(self, row: Row) -> Term | None:
        tree = self.vocabulary.tree(self._with_functions(row))
        return self.read(tree, NUMBER) if self.shape(tree) in (NUMBER, None) else None

    def is_plain(self, term: Term) -> bool:
        return is_closed(term) and not any(self.vocabulary.meanings[each].opaque for each in term.free)

    def shape(self, tree: Tree) -> Shape | None:
        is_bound = tree.kind == "symbol" and not tree.head.sub and tree.head.text in self.bound
        return NUMBER if is_bound else super().shape(tree)

    def read(self, tree: Tree, shape: Shape) -> Term:
        found = None
        if shape == NUMBER and tree.kind == "order":
            found = self._order(*tree.row)
        elif (
            shape == NUMBER
            and tree.kind in ("opaque", "extreme", "over", "integral")
            and tree.row
            and tree.row[0].text in RANGED
        ):
            found = self._ranged(tree.row[0], tree.row[1:])
        elif shape == NUMBER and tree.kind == "opaque" and len(tree.row) == 1:
            found = self._bracketed(tree.row[0])
        if found is None:
            return super().read(tree, shape)
        self.doubts += filter(None, [tree.doubt])
        return found

    def _with_functions(self, row: Row) -> Row:
        found = []
        for atom, after in zip(row, (*row[1:], None), strict=False):
            is_gamma = atom.text == "Gamma" and atom.is_bare and after is not None and after.bracket == "("
            if is_gamma or (atom.kind == "UNKNOWN" and atom.text in FUNCTIONS):
                self.doubts += [GAMMA] if is_gamma else []
                atom = replace(atom, kind="OPERATOR", text=FUNCTIONS[atom.text])
            found.append(replace(atom, rows=tuple(map(self._with_functions, atom.rows))))
        return tuple(found)

    def _bracketed(self, atom: Atom) -> Term | None:
        """The first reading makes a bracket opaque with what it holds."""
        if atom.bracket not in ("(", "[") or not atom.is_bare or not atom.inside or atom.inside[0].text not in RANGED:
            return None
        inside = self.side(atom.inside)
        return inside if inside is not None and self.is_plain(inside) else None

    def _order(self, name: Atom, bracket: Atom) -> Term | None:
        if name.text not in ORDER_LETTERS or not (name.is_bare and bracket.is_bare):
            return None
        is_a_point = len(bracket.inside) == 1 and bracket.inside[0].kind in NAMES
        if name.text == "Omega" and is_a_point and bracket.inside[0].text not in COUNTERS:
            return None  # it is likelier a regulariser
        inside = self.side(bracket.inside)
        return None if inside is None or orders_in(inside) else Apply(ORDER_LETTERS[name.text], inside)

    def _ranged(self, operator: Atom, body: Row) -> Term | None:
        op, signs = RANGED[operator.text], [each.text for each in operator.sub if each.kind == "RELATION"]
        sides = split(operator.sub, "RELATION")
        if op == "Integral":
            if len(body) < 3 or spelled(body[-2:-1]) != "d" or "d" in letters_in(body[:-2]):
                return None
            span: tuple[Row, Row, Row] | None = (body[-1:], operator.sub, operator.sup)
            body = body[:-2]
        elif op == "Series":
            is_series = signs == ["=="] and _infinity(operator.sup) is not None
            span = (sides[0], sides[1], operator.sup) if is_series else None
        else:
            span = None if operator.sup else _interval(sides, signs)
        if span is None or not all(span) or len(span[0]) != 1 or not body:
            return None
        variable, ends = span[0][0], span[1:]
        if variable.kind != "LETTER" or not variable.is_bare or variable.text in letters_in((*ends[0], *ends[1])):
            return None
        if op == "Integral" and variable.text.isupper():
            return None  # it is likelier a distribution or a process
        if op in ("Sup", "Inf") and signs in ([">"], [">="]) and letters_in(ends[0]) & letters_in(body):
            end = ends[0][0]
            if len(ends[0]) == 1 and end.kind in NAMES and not is_parameter(end.text):
                return None  # the range may be that of both letters
        if op in ("Sup", "Inf") and (variable.text not in letters_in(body[-1:]) and not has_signs(body)):
            return None  # its last factor may stand outside
        return self._over_a_range(op, variable.text, body, ends, is_in_brackets=signs == ["in"])

    def _over_a_range(self, op: str, letter: str, row: Row, ends: tuple[Row, Row], is_in_brackets: bool) -> Term | None:
        low, high = (self.number(each) if (end := _infinity(each)) is None else end for each in ends)
        if op == "Series" and not low.type.is_whole:
            return None
        is_extreme = op in ("Sup", "Inf")
        counts = self.vocabulary.integers | COUNTERS
        if is_extreme and (letter in counts or suggests_integers(letter, low, high, counts, is_in_brackets)):
            return None
        type = Type.INT if op == "Series" else Type.REAL
        variable = self.vocabulary.term(((letter, "", ""), 0), letter, Meaning(letter), (), type)
        outer, self.bound = self.bound, self.bound | {letter: variable}
        body, self.bound = self.side(row), outer
        if body is None or not variable.free <= body.free or letter in outer:
            return None
        if not all(map(self.is_plain, (body, low, high))) or orders_in(body, low, high):
            return None
        if any(letter in self.vocabulary.meanings[each].hidden for each in body.free):
            return None
        # An open end is read as a closed one, which makes no difference to a continuous body.
        if is_extreme and not all(_is_continuous(each, variable) for each in subterms(body)):
            return None
        moving = self.vocabulary.segments.tied_in(row, letter, op == "Integral")
        self.doubts += [f"{each} does not depend on {letter}" for each in moving]
        term = ranged(op, body, (variable, low, high))
        if term.free and not is_extreme and Type.INFINITY in (low.type, high.type):
            self.doubts.append(f"the {'series' if op == 'Series' else 'integrals'} converge absolutely")
        return term

    def _is_power(self, atom: Atom) -> bool:
        is_bound = atom.text in self.bound and not atom.sub and not any(e.kind == "MARK" for e in walk(atom.sup))
        is_sure = is_bound and atom.sup[-1].kind not in ("SIGN", "TIMES") and not atom.sup[0].bracket
        return is_sure or super()._is_power(atom)


def _is_continuous(term: Term, variable: Term) -> bool:
    """If its parts are. 0**x jumps at 0."""
    if term.op == "**" and variable.free <= term.parts[1].free:
        return term.parts[0].op == "exp" or bool(constant(term.parts[0]))
    return term.op in _SMOOTH


def _infinity(row: Row) -> Term | None:
    return {"infinity": oo, "+ infinity": oo, "- infinity": -oo}.get(spelled(row))


def _interval(sides: list[Row], signs: list[str]) -> tuple[Row, Row, Row] | None:
    """The variable and the ends."""
    infinity = (Atom("MARK", "infinity"),)
    if any(has_kind(each, "COMMA") for each in sides):
        return None
    if len(signs) == 2 and set(signs) <= {"<", "<="}:
        return sides[1], sides[0], sides[2]
    if signs in ([">"], [">="]):
        return sides[0], sides[1], infinity
    if signs != ["in"] or len(sides[1]) != 1 or not (atom := sides[1][0]).is_bare:
        return None
    if (atom.kind, atom.text) == ("SET", "R"):
        return sides[0], (Atom("SIGN", "-"), *infinity), infinity
    ends = split(atom.inside, "COMMA") if atom.bracket and set(atom.bracket) <= set("([") else []
    return (sides[0], ends[0], ends[1]) if len(ends) == 2 else None
