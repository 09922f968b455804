"""Sums, products and quotients, and which neighbours may be taken for a product."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from operator import matmul

from ...core.terms import Apply, Item, Name, Term
from ...core.types import Type
from ...errors import IllTyped
from .arrays import BY_COORDINATES, check_addends, multiplied
from .atoms import atom, is_one_symbol, is_transposed, scripted
from .clauses import is_dots
from .derivatives import derivative_in
from .dots import with_dots_summed
from .names import as_name, named
from .nodes import NAMES, Node, ambiguity, has_kind, refusal
from .objects import of_an_object, value_of
from .operators import operated, operator_in
from .orders import order_in
from .reach import OF_ONE_NUMBER, refuse_loose_end
from .reading import Factor, Reading, factor_of
from .roles import check_bracket, check_multiplier, check_power, note_use
from .row import Row
from .subscripts import entry_of


class ArithmeticReading(Row):
    def __init__(self, reading: Reading, terms: Node) -> None:
        super().__init__(reading, terms)
        self._operands: dict[int, tuple[Term, int]] = {}  # cached by start, as lookahead reads them again
        self._rows: dict[int, Node] = {}  # by their ends, the row vectors that no product has taken yet

    def sum(self) -> Term:
        addends = [self.product()]
        dots: tuple[int, Node] | None = None
        while self.kind:
            is_subtracted, start = self.take().text == "-", self.at
            if dots is None and self._is_at_dots():
                dots = len(addends), self.take()
                continue
            addends.append(-self.product() if is_subtracted else self.product())
            if is_subtracted:
                self._refuse_unseen_brackets(start)
        if dots:
            addends = with_dots_summed(self.reading, addends[: dots[0]], addends[dots[0] :], dots[1])
        for node in self._rows.values():
            raise refusal(
                "a row vector stands alone", r"a transpose stands as in u^\top v, u^\top A v or u v^\top", node
            )
        check_addends(self.reading, addends, self.nodes[0], self.last)
        return self.placed(Apply("+", *addends) if len(addends) > 1 else addends[0], 0)

    def _is_at_dots(self) -> bool:
        """Between two equal signs."""
        ahead = self.nodes[self.at : self.at + 2]
        return len(ahead) == 2 and is_dots(ahead[0]) and (ahead[1].kind, ahead[1].text) == ("SIGN", self.last.text)

    def product(self, until: int | None = None) -> Term:
        start = self.at
        term, has_matrix = self.operand(), False
        while self.kind not in ("", "SIGN") and self.at != until:
            sign = self.take() if self.kind != "factor" else None
            if sign is None:
                self._check_neighbours(start)
            operand = self.operand()
            if sign and sign.kind == "SLASH":
                if self.kind == "factor":
                    raise ambiguity(("a/(bc)", "(a/b)c"), r"use \frac, or brackets", sign, self.nodes[self.at])
                refuse_loose_end(self, "divisor", sign)
                if sign.text == "mod" and len(self.nodes) > 3:
                    raise ambiguity(("the remainder of all before it", "that of a part"), "add brackets", sign)
                term = term % operand if sign.text == "mod" else term / operand
            elif self.at in self._rows and self.vocabulary.is_vector(term):
                del self._rows[self.at]
                term = Apply("outer", term, operand)
            else:
                check_multiplier(self.reading, term, operand, self.nodes[start], self.last)
                term = multiplied(self.reading, term, sign, operand, self.nodes[start], self.last)
            if sign and sign.text in BY_COORDINATES and has_matrix:
                raise ambiguity(("that the matrix acts first", "that it acts last"), "add brackets", sign)
            has_matrix |= term.op == "@"
            self.placed(term, start)
        if self.at - start > 1:
            self._refuse_unseen_brackets(start)
        return term

    def operand(self) -> Term:
        if (start := self.at) not in self._operands:
            self._operands[start] = self._signed(), self.at
        term, self.at = self._operands[start]
        return term

    def _signed(self) -> Term:
        start, signs = self.at, []
        while self.kind == "SIGN":
            signs.append(self.take().text)
        if (factor := self.factor) is None:
            node = self.take() if self.kind else self.last
            raise refusal(f"`{self.reading.source(node)}` lacks an operand", "", node)
        with self.reading.nested(self.take()):
            try:
                term = self._unit(factor)
            except IllTyped as error:
                self.reading.locate(error, factor.node, self.last)
                raise
        for _ in range(signs.count("-")):
            term = self.placed(-term, start)
        return self.placed(term, start)

    def _refuse_unseen_brackets(self, start: int) -> None:
        """Braces are not printed, so x - {a + b} shows one thing and groups another."""
        head = ""
        for node in (each.parts[0] for each in self.nodes[start : self.at] if each.parts):
            has_signs = any(has_kind(phrase.parts, "SIGN") for phrase in node.phrases)
            if node.kind == "group" and has_signs and head not in OF_ONE_NUMBER:
                raise ambiguity(("a bracket", "none, as it is printed"), "use round brackets, or no braces", node)
            head = node.text

    def _check_neighbours(self, start: int) -> None:
        before, after = factor_of(self.last), factor_of(self.nodes[self.at])
        both, follows_number = (before.node, after.node), before.atom.kind == "NUMBER" and before.is_bare
        if after.atom.kind == "NUMBER":
            if follows_number:
                raise ambiguity(("a product", "one number"), r"write \cdot, or no space", *both)
            if not before.sup and not after.sup and (before.atom.kind in NAMES or before.bracket):
                raise ambiguity(("a product", "a script that has slipped"), r"write \cdot, ^ or _ between them", *both)
        is_increment = before.atom.text == "Delta" and before.is_bare and after.atom.text.islower()
        if is_increment and self.vocabulary.is_proposed and len(after.atom.text) == 1:
            raise ambiguity(("a product", "an increment"), r"write \cdot, or give it a name", *both)
        if follows_number and after.atom.kind == "fraction" and after.atom.spelling[1:].isdigit():
            raise ambiguity(("a product", "a mixed number"), r"write \cdot or +", *both)
        if follows_number and before.atom.text in ("0", "1") and self.at == start + 1:
            hint = r"part two conditions with a comma, and two factors with \cdot"
            raise refusal(f"{before.atom.text} stands directly before another factor", hint, *both)

    def _unit(self, factor: Factor) -> Term:
        start = self.at - 1
        if found := of_an_object(self, factor) or order_in(self, factor) or derivative_in(self, factor):
            term, factor = found
        elif op := operator_in(self, factor):
            term, factor = operated(self, op, factor)
        elif name := as_name(factor):
            term, factor = named(self.reading, name)
            note_use(self, term, factor)
            term, factor = self._called(term, factor)
        else:
            term, factor = atom(self.reading, factor)
        self.placed(term, start)
        if not is_transposed(self.reading, term, factor):
            check_power(self, term, factor)
            return scripted(self.reading, term, factor)
        return self._row_product(scripted(self.reading, term, replace(factor, sup=None)), factor.node)

    def _row_product(self, vector: Term, node: Node) -> Term:
        """The transposed vector, times the matrices and the vector that follow it."""
        matrices: list[Term] = []
        while self.kind == "factor" or (self.kind == "TIMES" and self.nodes[self.at].text not in BY_COORDINATES):
            self.at += self.kind == "TIMES"
            if self.vocabulary.type_of(operand := self.operand()) != Type.MATRIX:
                if self.at in self._rows:
                    raise refusal("two row vectors stand side by side", "add brackets", node, self.last)
                return Apply("inner", vector, reduce(matmul, [*matrices, operand]))
            matrices.append(operand)
        self._rows[self.at] = node
        return reduce(matmul, matrices, vector)

    def _coordinate(self, array: Term, bracket: Factor) -> Term | None:
        """As in x[i]."""
        indices = {*self.reading.bound, *self.vocabulary.integers}
        are_indices = all(each.name in indices or each.spelling.isdigit() for each in bracket.atom.phrases)
        return entry_of(self.reading, array, bracket.atom) if bracket.bracket == "[" and are_indices else None

    def _called(self, term: Term, factor: Factor) -> tuple[Term, Factor]:
        bracket, vocabulary = self.factor, self.vocabulary
        is_sequence = isinstance(term, Name) and term.name in vocabulary.sequences.difference(self.reading.bound)
        if is_sequence and factor.is_bare and bracket and bracket.bracket == "[" and len(bracket.atom.phrases) == 1:
            self.take()
            item = Item(term, self.reading.read(bracket.atom))
            return self._called(item, bracket) if item.name in vocabulary.families else (item, bracket)
        if bracket and factor.is_bare and (entry := self._coordinate(term, bracket)) is not None:
            self.take()
            return entry, bracket
        functions = vocabulary.families if isinstance(term, Item) else vocabulary.functions | vocabulary.families
        is_subscripted = bracket and bracket.bracket == "[" and is_one_symbol(bracket.atom)
        if bracket and is_subscripted and getattr(term, "name", "") not in functions:
            hint = r"write an index as a subscript, or \cdot for a product"
            raise ambiguity(("an index", "a product"), hint, factor.node, bracket.node)
        if bracket is None or bracket.bracket not in ("(", "["):
            return term, factor
        if not isinstance(term, Name | Item) or term.name in self.reading.bound or term.name not in functions:
            check_bracket(self.reading, term, factor, bracket)
            return term, factor
        self.take()
        return value_of(self.reading, term, factor, bracket)
