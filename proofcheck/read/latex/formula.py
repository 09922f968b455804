"""Parses a LaTeX formula as a term, as a goal or as a definition."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from ...core.ops.logic import RELATIONS
from ...core.orders import orders_in
from ...core.terms import Apply, Call, Item, Term
from ...errors import BadInput, IllTyped, Place
from ...syntax.conventions import letter_of
from ..shown import Shown
from .arithmetic import ArithmeticReading
from .atoms import refuse_unmatched
from .clauses import clauses_of, with_range_unbracketed
from .conditions import conjunction
from .doubts import Doubts
from .fields import defined_past, field_in
from .identity import with_sized_identities
from .implied import used_as_vectors
from .lattice import is_of_numbers, refuse_either_reading, regrouped
from .laws import with_whole_draws
from .nodes import Node, has_kind, refusal
from .provisos import without_provisos
from .reading import Reading
from .relations import joined, links_of
from .syntax import placed_in, refuse_unknown, tree_of
from .vocabulary import Vocabulary

_POINTS = ("theta", *"uvwxyz")
_LINKS = (*RELATIONS, ":=", "=:", "<<", ">>", r"\lesssim", r"\gtrsim")


class LatexParser(Reading):
    def __init__(
        self,
        formula: str,
        vocabulary: Vocabulary,
        places: dict[Term, Place] | None = None,
        doubts: Doubts | None = None,
    ) -> None:
        super().__init__(formula, vocabulary, {} if places is None else places, doubts or Doubts())
        self._tree = tree_of(formula, vocabulary.names)
        with placed_in(formula):
            refuse_unknown(self._tree)
        if any(map(_is_a_hessian, self._tree.walk())):
            self.vocabulary = replace(vocabulary, has_a_hessian=True)

    def term(self) -> Term:
        with placed_in(self.formula):
            tree = regrouped(self._tree, self.formula, self.vocabulary.conditions)
            return self._settled(self.read(with_range_unbracketed(tree)))

    def shown(self) -> Shown:
        with placed_in(self.formula):
            tree = regrouped(self._tree, self.formula, self.vocabulary.conditions)
            clauses, provisos = without_provisos(self, clauses_of(with_range_unbracketed(tree)))
            node = clauses[0].node
            signs = node.parts[1::2] if node.kind == "chain" and clauses[0].whole.parts == (node,) else ()
            if len(clauses) > 1 or not signs or any(each.text not in _LINKS for each in signs):
                return Shown(self._settled(conjunction(self, clauses)), provisos=list(map(self._sized, provisos)))
            links = [each for each in map(self._sized, links_of(self, node)) if isinstance(each, Apply)]
            if not _is_one_chain(links):
                return Shown(self._settled(joined("and", links)), provisos=list(map(self._sized, provisos)))
            return Shown(
                self._settled(joined("and", links)),
                links,
                [each.reason for each in signs],
                list(map(self._sized, provisos)),
            )

    def equation(self) -> tuple[Term, Term]:
        with placed_in(self.formula):
            left, right = sides_of(self._tree, self.formula, self.vocabulary.conditions)
            defined = self.read(left)
            inside = defined.parts[1:] if isinstance(defined, Item | Call) else ()
            parameters = frozenset(name for each in inside for name in each.free)
            if isinstance(defined, Call) and (vectors := self._vectors_among(parameters, right)):
                self.vocabulary = replace(self.vocabulary, vectors=self.vocabulary.vectors | vectors)
            with self.binding(sorted(parameters)):
                return defined, self._settled(self.read(right))

    def _vectors_among(self, parameters: frozenset[str], rule: Node) -> frozenset[str]:
        """Ay and b \\cdot y have other readings if y is a vector, which a trial reading may show."""
        names = frozenset(each for each in parameters - self.vocabulary.names if letter_of(each) in _POINTS)
        for vectors in (frozenset[str](), names) if names else ():
            trial = LatexParser(self.formula, replace(self.vocabulary, vectors=self.vocabulary.vectors | vectors))
            with suppress(BadInput), trial.binding(sorted(parameters)):
                return names & used_as_vectors(trial.read(rule), trial.vocabulary)
        return frozenset()

    def past(self) -> tuple[str, Term]:
        """Of a definition of \\mathbb{E}_t: its t, and what it is given."""
        found = defined_past(self._tree)
        assert found is not None
        with placed_in(self.formula), self.binding([found[0]]):
            return found[0], field_in(self, found[1])

    def _settled(self, term: Term) -> Term:
        if self.unless_random and self.vocabulary.is_random(term):
            raise self.unless_random[0]
        return self._sized(with_whole_draws(term, self.vocabulary))

    def _sized(self, term: Term) -> Term:
        if (sized := with_sized_identities(term, self.vocabulary)) is None:
            raise refusal("nothing shows the size of this I", 'write I_d, or declare I as "real"', self._tree)
        return sized

    def read(self, node: Node) -> Term:
        try:
            return self._read(node)
        except IllTyped as error:
            self.locate(error, node)
            raise

    def _read(self, node: Node) -> Term:
        parts = node.parts
        match node.kind:
            case "group" | "fenced":
                if len(parts) == 2:
                    raise refusal("there is nothing in these brackets", "", node)
                refuse_unmatched(node)
                return self.read(parts[1])
            case "run":
                random = self.vocabulary.random if self.means else frozenset()
                if not (clauses := clauses_of(node, random)) or parts[-1].kind in ("FORALL", "EXISTS", "IF"):
                    raise refusal("the formula ends too early", "", node)
                term = conjunction(self, clauses)
            case "conditional":
                raise refusal("only a mean, a variance or a probability is given something", "", parts[1])
            case "terms":
                term = ArithmeticReading(self, node).sum()
            case "chain":
                term = joined("and", links_of(self, node))
            case "negation":
                term = self.read(parts[-1])
                for each in parts[:-1]:
                    term = self.placed(~term, each)
            case "implication":
                one, other = self.read(parts[0]), self.read(parts[2])
                term = {"=>": ~one | other, "<=": ~other | one}.get(parts[1].text, (~one | other) & (~other | one))
            case "conjunction" | "disjunction" if is_of_numbers(node, self.formula):
                term = Apply("Min" if node.kind == "conjunction" else "Max", *map(self.read, parts[::2]))
            case _:
                refuse_either_reading(node, self.formula)
                term = Apply("and" if node.kind == "conjunction" else "or", *map(self.read, parts[::2]))
        return self.placed(term, node)


def _is_one_chain(links: Sequence[Apply]) -> bool:
    """After a \\lesssim b, the next link starts from b, and not from O(b)."""
    if not orders_in(*links):
        return True
    are_joined = all(one.parts[1] == other.parts[0] for one, other in pairwise(links))
    return are_joined and all(each.op in RELATIONS for each in links)


def _is_a_hessian(node: Node) -> bool:
    is_squared = node.kind == "factor" and node.parts[0].text == "grad" and has_kind(node.parts, "sup")
    return is_squared or (node.kind, node.text) == ("OPERATOR", "hessian")


def sides_of(tree: Node, formula: str, conditions: frozenset[str] = frozenset()) -> tuple[Node, Node]:
    """What a definition defines, and its value."""
    chain = tree.parts[0]
    # A parameter may be a condition too, but not where the whole right side is a \vee b.
    parameters = chain.parts[0].letters if chain.kind == "chain" else frozenset()
    chain = regrouped(chain, formula, conditions | parameters)
    is_one_relation = len(tree.parts) == 1 and chain.kind == "chain" and len(chain.parts) == 3
    if not is_one_relation or chain.parts[1].text not in ("==", ":=", "=:"):
        raise refusal("a definition is one equation", "write $c = ...$, $f(x) = ...$ or $m_t = ...$", tree)
    left, sign, right = chain.parts
    return (right, left) if sign.text == "=:" else (left, right)
