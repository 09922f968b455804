"""An operator with what it acts on, and how far it reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from ...core.ops.logic import RELATIONS
from ...read.latex.nodes import NAMES
from ...read.latex.reach import OF_ONE_NUMBER
from .atoms import BRACKETS, LOOSE, OPERANDS, Atom, Row, has_kind, letters_in, spelled, split, ungrouped
from .reach import has_signs
from .trees import Tree
from .usage import (
    BINDERS,
    INDEX_LETTERS,
    bound_by,
    is_lone,
)

SIZES = ("d", "m", "n", "N")  # below a vector of ones


class OperandReader(Protocol):
    def read(self, row: Sequence[Atom]) -> Tree: ...
    def signed(self, row: Row) -> Tree: ...
    def factor(self, row: Row) -> Tree: ...
    def raised(self, base: Tree, last: Atom, row: Row) -> Tree: ...


class OperatorReader:
    """Each row starts with the operator, and may go on past its reach."""

    def __init__(self, reader: OperandReader) -> None:
        self._reader = reader

    def read(self, operator: Atom, row: Row) -> Tree:
        op, rest = operator.text, row[1:]
        bracket = rest[0] if rest and rest[0].bracket in BRACKETS and not rest[0].sub else None
        if not rest:
            return Tree("opaque", row)
        if op == "grad":
            return self._gradient(row)
        is_extreme = op in ("Max", "Min") and _has_limits(operator)
        if op in ("Sum", "Product") or is_extreme:
            body = self._reader.signed(rest) if not has_signs(rest) else self._reader.read(rest)
            is_loose = (
                op != "Sum"
                and body.kind in ("mul", "div")
                and bound_by(operator).isdisjoint(letters_in(body.parts[-1].row))
            )
            return self._over_its_factors(operator, row, body) if is_loose else Tree("over", row, (body,), operator)
        if op in ("E", "E_cal"):
            return self._mean(operator, row)
        if op in OF_ONE_NUMBER:
            return self.function(operator, row)
        if op in ("Max", "Min") and operator.is_bare and bracket:
            listed = split(bracket.inside, "COMMA")
            if len(listed) > 1 and not any(each.text == "dots" for each in bracket.inside):
                own = (operator, replace(bracket, sup=()))
                return self._reader.raised(
                    Tree("apply", own, tuple(map(self._reader.read, listed)), operator), bracket, row
                )
        if op in ("P", "Var") and operator.is_bare and bracket and (moments := self._by_means(op, bracket, row)):
            return moments
        if op in BINDERS or not bracket:
            return Tree("opaque", row if op != "indicator" or not operator.sub else row[:1])
        is_a_size = op in ("P", "Var") or (op == "indicator" and not _may_be_ones(operator, bracket))
        return Tree("size" if is_a_size else "opaque", row[:2])

    def probability(self, row: Row) -> Tree | None:
        """With a plain P, which may be another law than that of the means."""
        found = self._by_means("P", row[1], row) if row[1:] and row[1].bracket in BRACKETS else None
        return found and replace(found, doubt="P is the probability")

    def _by_means(self, op: str, bracket: Atom, row: Row) -> Tree | None:
        """The probability of an inequality, or the variance of a term."""
        signs = [each.text for each in bracket.inside if each.kind in LOOSE]
        mean, own = Atom("OPERATOR", "E"), row[:2]
        if not bracket.is_bare:
            return None
        if op == "P":
            one = Atom("OPERATOR", "indicator")
            event = self.indicator(one, (one, bracket)) if signs in (["<"], ["<="], [">"], [">="]) else None
            return event and Tree("mean", own, (event,), mean)
        if signs or (value := self._reader.read(bracket.inside)).kind == "opaque":
            return None
        return Tree("variance", own, (value,), mean, is_hedged=True)

    def _over_its_factors(self, operator: Atom, row: Row, body: Tree) -> Tree:
        """A product or an extreme, whose index is not in the last factor."""
        own = [at for at, each in enumerate(row) if at and not bound_by(operator).isdisjoint(each.letters)]
        taken = self._reader.factor(row[1:]).row if body.kind == "mul" else ()
        if not own or own[-1] > len(taken):
            return Tree("opaque", row)
        doubt = f"the operator over {min(bound_by(operator))} covers only {spelled(taken)}"
        return Tree("over", row[: 1 + len(taken)], (self._reader.read(row[1 : 1 + len(taken)]),), operator, doubt)

    def _gradient(self, row: Row) -> Tree:
        function = ungrouped(row[1])
        if function.kind not in NAMES:
            return Tree("opaque", row)
        if len(row) < 3 or row[2].bracket != "(" or row[2].sub:
            return Tree("opaque", row)
        if letters_in(row[0].sup):  # a block of the gradient, or a derivative of any order
            return Tree("opaque", row[:3])
        arguments = tuple(map(self._reader.read, split(row[2].inside, "COMMA")))
        kind = "hessian" if row[0].sup else "gradient"
        return self._reader.raised(Tree(kind, (*row[:2], replace(row[2], sup=())), arguments, function), row[2], row)

    def partial(self, sign: Atom, row: Row) -> Tree:
        """A coordinate of the gradient."""
        if len(row) < 3 or row[1].kind not in NAMES or row[2].bracket != "(" or row[2].sub:
            return Tree("opaque", row)
        own = (row[0], row[1], replace(row[2], sup=()))
        gradient = self._gradient((Atom("OPERATOR", "grad"), *own[1:]))
        return self._reader.raised(Tree("coordinate", own, (gradient,), sign), row[2], row)

    def _mean(self, operator: Atom, row: Row) -> Tree:
        bracket = row[1]
        if bracket.bracket not in BRACKETS:
            body = self._reader.signed(row[1:]) if not has_signs(row[1:]) else self._reader.read(row[1:])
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
        return self._reader.raised(Tree("mean", own, (self._reader.read(inside),), head, doubt), bracket, row)

    def function(self, operator: Atom, row: Row) -> Tree:
        rest = row[1:]
        if operator.text == "log" and not operator.sup and self._reader.read(operator.sub).kind in ("number", "div"):
            return self._with_base(operator, rest)
        if operator.sub or not (spelled(operator.sup) or "2").isdigit():
            return Tree("opaque", row[:2] if rest[0].bracket in BRACKETS else row)
        if rest[0].bracket in BRACKETS and not rest[0].sub:
            if rest[0].sup and operator.text in ("log", "trace") and not is_lone(rest[0].inside):
                return Tree("opaque", row[:2])
            own = (operator, replace(rest[0], sup=()))
            tree = self._reader.raised(Tree("apply", own, (self._reader.read(rest[0].inside),), operator), rest[0], row)
        else:
            end = next((k for k, each in enumerate(rest) if k and each.kind in ("OPERATOR", "TIMES", "SLASH")), None)
            argument = self._reader.signed(rest[:end])
            may_go_on = end is not None and (rest[end].kind == "SLASH" or rest[end].text == "Product")
            is_unclear = argument.kind == "mul" or may_go_on
            doubt = f"the argument of {operator.text} is {spelled(rest[:end])}" if is_unclear else ""
            tree = Tree("apply", (operator, *rest[:end]), (argument,), operator, doubt)
        return Tree("pow", tree.row, (tree, self._reader.read(operator.sup))) if operator.sup else tree

    def _with_base(self, operator: Atom, rest: Row) -> Tree:
        natural = replace(operator, sub=())
        above = self.function(natural, (natural, *rest))
        below = self.function(natural, (natural, Atom("FENCED", "(", rows=(operator.sub,))))
        taken = (operator, *rest[: len(above.row) - 1])
        return Tree("div", taken, (above, below)) if above.kind == "apply" else Tree("opaque", taken)

    def indicator(self, one: Atom, row: Row) -> Tree | None:
        """Of a relation. A 1 with anything else below or after it may be a vector."""
        holder, taken = (one.sub, row[:1]) if one.sub else (row[1:2], row[:2])
        is_fenced = len(holder) == 1 and holder[0].bracket in BRACKETS and not holder[0].sub
        event = holder[0].inside if is_fenced else holder if one.sub else ()
        if (
            not has_kind(event, "RELATION")
            or has_kind(event, "COLON", "BAR")
            or (one.sub and holder[-1].sup and is_fenced)
        ):
            return None
        own = (*taken[:-1], replace(taken[-1], sup=()))
        sides, signs = (
            tuple(map(self._reader.read, split(event, "RELATION"))),
            [e for e in event if e.kind == "RELATION"],
        )
        values = [self._reader.read((Atom("NUMBER", each),)) for each in "10"]
        if len(signs) > 1 or signs[0].text not in RELATIONS or any(each.kind == "opaque" for each in sides):
            sides, signs = (Tree("opaque", own), values[1]), [Atom("RELATION", ">")]
        parts = (values[0], Tree("test", event, sides, signs[0]), values[1])
        return self._reader.raised(Tree("cases", own, parts), taken[-1], row) if one.sub or not one.sup else None


def _has_limits(operator: Atom) -> bool:
    """Whether it is over one index, which may have a range such as 1 <= k <= n."""
    is_ranged = has_kind(operator.sub, "RELATION") or spelled(operator.sub) in INDEX_LETTERS
    return len(bound := bound_by(operator)) == 1 and bound <= INDEX_LETTERS and is_ranged


def _may_be_ones(one: Atom, bracket: Atom) -> bool:
    """As in 1^T (u - v) and 1_n (a - b), which have no sign, while an indicator has."""
    if has_kind(bracket.inside, "RELATION", "PROSE"):
        return False
    is_a_term = not one.sub and has_kind(bracket.inside, "SIGN")
    return bool(one.sup or bracket.sup) or is_a_term or spelled(one.sub) in SIZES
