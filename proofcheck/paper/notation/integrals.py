"""An integral from 0 to 1 as a weighted sum of its integrand at some nodes.

Nothing is lost: for any finitely many integrands, some nodes in [0, 1] and weights that are not negative give each
integral exactly (Richter's theorem). So what is proved of all such sums holds of the integrals.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...core.linear import constant
from ...core.ops.logic import RELATIONS
from ...core.terms import ONE, Call, Name, Over, Term
from ...core.traverse import subterms
from ...core.types import Type
from .ranges import RangeReader
from .shapes import Shape
from .trees import Tree
from .vocabulary import Meaning, Vocabulary

HIGHEST_MOMENT = 2  # the integrals of 1, t and t^2 are premises

_AS_ITS_PARTS = ("+", "neg", "norm", "Abs", "opnorm", "Sum", "ForAll", "and", "or", "not", *RELATIONS)
_COUNT = "the number of nodes of the integrals"


@dataclass(frozen=True)
class Quadrature:
    index: Name
    count: Term
    node: Term
    weight: Term

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Quadrature:
        index = vocabulary.term("a node", "place", Meaning(""), (), Type.INT)
        assert isinstance(index, Name)
        node, weight = (
            vocabulary.term(each, each, Meaning("", f"a {each} of the integrals", places=1), [index], Type.REAL)
            for each in ("node", "weight")
        )
        return cls(index, vocabulary.term(_COUNT, "nodes", Meaning("", _COUNT), (), Type.INT), node, weight)

    def integral(self, body: Term) -> Term:
        return Over("Sum", self.index.name, self.weight * body, ONE, self.count)

    def everywhere(self, condition: Term) -> Term:
        return Over("ForAll", self.index.name, condition, ONE, self.count)

    def integrand(self, term: Term) -> Term | None:
        is_own = isinstance(term, Over) and term.op == "Sum" and term.parts[1:] == (ONE, self.count)
        return term.parts[0].parts[1] if is_own and term.parts[0].parts[:1] == (self.weight,) else None

    def degree(self, term: Term) -> float:
        """In the node, with the bounds that smoothness gives for unknown functions. Infinite if it is no polynomial."""
        if isinstance(term, Call):
            is_a_value = term.type.is_number and any(each.type.is_array for each in term.arguments)
            return max([(1 + is_a_value) * (self.node in subterms(term)), *map(self.degree, term.arguments)])
        degrees = list(map(self.degree, term.parts))
        if not any(degrees) or term.op in _AS_ITS_PARTS:
            return max(degrees, default=0)
        if term.op in ("*", "inner", "@") or (term.op == "/" and not degrees[1]):
            return sum(degrees)
        power = constant(term.parts[1]) if term.op == "**" else None
        return degrees[0] * int(power) if power and power > 0 and power.denominator == 1 else math.inf


def has_integrals(term: Term, vocabulary: Vocabulary) -> bool:
    return any(vocabulary.meanings[each].opaque == _COUNT for each in term.free)


class IntegralReader(RangeReader):
    def _integral(self, tree: Tree, shape: Shape) -> Term:
        """The nodes may not fit an integrand that is itself such a sum, so an integral in an integral is opaque."""
        rule, letter, outer = Quadrature.of(self.vocabulary), tree.head.text, self.bound
        if rule.node in outer.values() or any(each.kind == "integral" for each in tree.parts[0].walk()):
            return self.opaque(tree.row, shape)
        self.bound = outer | {letter: rule.node}
        body, self.bound = self.read(tree.parts[0], shape), outer
        if not body.type.is_array and shape != Shape.NUMBER:
            return body  # 0
        self.doubts += [f"{each} does not depend on {letter}" for each in self.vocabulary.segments.maybe_moving(tree)]
        return rule.integral(body)
