"""Sums, products and extremes over an index, with the limits that their scripts give."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from ...core.terms import ONE, Apply, Name, Over, Term
from ...core.traverse import substitute, subterms
from ...core.types import Type
from ...read.latex.nodes import NAMES
from .atoms import Atom, Row, has_kind, letters_in, spelled, split, walk
from .shapes import Shape, symbol_of
from .symbols import SymbolReader
from .trees import Tree
from .usage import INDEX_LETTERS, bound_by
from .vocabulary import Meaning

NUMBER = Shape.NUMBER
_UNIT = Atom("NUMBER", "1")


class RangeReader(SymbolReader):
    @abstractmethod
    def shape(self, tree: Tree) -> Shape | None: ...

    def _over(self, tree: Tree, shape: Shape) -> Term:
        operator, outer = self._with_a_start(tree.head), dict(self.bound)
        names = sorted(bound_by(operator))
        op = {"Max": "MaxOver", "Min": "MinOver"}.get(operator.text, operator.text)
        if not names or (op != "Sum" and (shape, self.shape(tree.parts[0])) != (NUMBER, NUMBER)):
            return self.opaque(tree.row, shape)
        if op == "Sum" and (others := self._over_others(tree, shape)) is not None:
            return others
        scripts = (
            (*each.sub, *each.sup) if self.vocabulary.shapes.known.get(symbol_of(each)) == Shape.VECTOR else each.sub
            for each in walk(tree.parts[0].row)
        )
        is_counted = bool(operator.sup) or any(letters_in(each) & set(names) for each in scripts)
        if op != operator.text and not (is_counted and (self._limits(operator, names) or self._usual(operator, names))):
            return self.opaque(tree.row, shape)
        ranges = self._ranges(operator, names)
        if ranges is None:
            return self.opaque(tree.row, shape)
        if operator is not tree.head:
            self.doubts.append(f"in {spelled(tree.head.sub)}, {names[0]} starts at {operator.sub[0].text}")
        body = self.read(tree.parts[0], shape)
        self.bound = outer
        for index, low, high in reversed(ranges):
            body = Over(op, index.name, body, low, high)
        return body

    def _over_others(self, tree: Tree, shape: Shape) -> Term | None:
        """The sum over i != j or i < j. It is over pairs if its terms have both, and no outer sum binds j."""
        sub, usage, outer = tree.head.sub, self.vocabulary.usage, self.bound
        if tree.head.sup or not re.fullmatch(r"([ijkl]) (?:!=|<) (?!\1)[ijkl]", spelled(sub)) or sub[0].text in outer:
            return None
        own, op, other = (each.text for each in sub)
        is_of_pairs = other not in outer and other in letters_in(tree.parts[0].row)
        usual = usage.only_range(own) or usage.only_range(other) or self._range_in_paper(own)
        limits = usual and self._limits(usual, sorted(bound_by(usual)))
        is_clear = own in letters_in(tree.parts[0].row) and (op == "!=" or (is_of_pairs and other in "jl"))
        if not limits or not is_clear or {own, other} & letters_in((*limits[0], *limits[1])):
            return None
        low, high = (self.number(each) if each else ONE for each in limits)
        i, j = self._index_named(own), self._index_named(other) if is_of_pairs else self.index(other)
        self.bound = outer | {own: i} | ({other: j} if is_of_pairs else {})
        body, self.bound = self.read(tree.parts[0], shape), outer
        whom = "both" if is_of_pairs else own
        self.doubts.append(f"the sum over {spelled(sub)} runs over {whom}, and both lie between {low} and {high}")
        if op == "<":
            total: Term = Over("Sum", i.name, body, low, j - ONE)
        elif any(each.op in ("/", "log") and {i.name, *j.free} <= each.parts[-1].free for each in subterms(body)):
            # The term at i = j may be undefined, as 1 / (a_i - a_j) is.
            total = Over("Sum", i.name, body, low, j - ONE) + Over("Sum", i.name, body, j + ONE, high)
        else:
            total = Over("Sum", i.name, body, low, high) - substitute(body, {i.name: j})
        return Over("Sum", j.name, total, low, high) if is_of_pairs and isinstance(j, Name) else total

    def _with_a_start(self, operator: Atom) -> Atom:
        """For s < t: from 0 if the other sums start there, and else from 1. But i < j may be over pairs."""
        sub, sums = operator.sub, self.vocabulary.usage.ranges
        if operator.sup or len(sub) < 3 or sub[1].text not in ("<", "<=") or spelled(sub[:1]) not in self._indices:
            return operator
        is_of_pairs = sub[2].text in ("j", "l") and sub[2].text not in self.bound
        if is_of_pairs or has_kind(sub[2:], "RELATION", "COMMA", "COLON", "ROW", "BAR"):
            return operator
        alike = [sums[sub[0].text]] if sums.get(sub[0].text) else sums.values()
        starts = {spelled(each.sub[2:]) for own in alike for each in own.values()} & {"0", "1"}
        first = Atom("NUMBER", "0") if starts == {"0"} else _UNIT
        return replace(operator, sub=(first, Atom("RELATION", "<="), *sub))

    def _ranges(self, operator: Atom, names: Sequence[str]) -> list[tuple[Name, Term, Term]] | None:
        """Binds the names. A set that is no range of integers is gone through in some order."""
        if usual := self._usual(operator, names):
            self.doubts += [f"a sum over {each} has the limits that it has elsewhere" for each in usual]
            found = [self._ranges(each, [name]) for name, each in usual.items()]
            return [each for own in found for each in own or ()] if all(found) else None
        if limits := self._limits(operator, names):
            if any(e.text in names and not spelled(e.sub).isdigit() for each in limits for e in walk(each)):
                return None
            first = spelled(operator.sub[:1])
            if first in ("i", "j") and first not in (*names, *self.bound):  # as in i < j <= n
                self.doubts.append(f"the sum over {names[0]} does not run over {first} too")
            low, high = (self.number(each) if each else ONE for each in limits)
            indices = [self._index_named(each) for each in names]
            self.bound |= dict(zip(names, indices, strict=True))
            return [(each, low, high) for each in indices]
        if any(each.text == "infinity" for each in walk((*operator.sub, *operator.sup))):
            self.doubts.append("the series converge absolutely")
        members, index, sub = (replace(operator, text="Sum"),), self.fresh(names[0]), operator.sub
        is_a_pair = re.fullmatch(r"[ijkl] (?:!=|<=?) [jl]", spelled(sub)) and sub[2].text not in self.bound
        self.is_hedged |= bool(is_a_pair)  # the sum may run over both
        if len(sub) > 2 and sub[1].text == "in" and not operator.sup and _is_a_set(sub[2:], names):
            members = (Atom("WORD", "member", sub=(Atom("HOLE", "of"), *sub[2:])),)  # whatever the index is called
            count = self._count(sub[2:])
        else:
            count = abs(Apply("floor", self.opaque(members, NUMBER)))
        values = {
            each: self.opaque((*members, Atom("NUMBER", str(k))), NUMBER, [index]) for k, each in enumerate(names)
        }
        self.bound |= values
        self.bound[index.name] = index
        return [(index, ONE, count)]

    def _usual(self, operator: Atom, names: Sequence[str]) -> dict[str, Atom]:
        """For a sum that only lists its indices: for each, the one sum that gives its limits."""
        listed, usage = [spelled(each) for each in split(operator.sub, "COMMA")], self.vocabulary.usage
        if operator.sup or sorted(listed) != list(names):
            return {}
        found = {each: usage.only_range(each) or self._range_in_paper(each) for each in listed}
        return {name: each for name, each in found.items() if each} if all(found.values()) else {}

    def _range_in_paper(self, index: str) -> Atom | None:
        """If this result names where it ends, and has no limits of its own."""
        usage = self.vocabulary.usage
        usual = None if usage.ranges.get(index) else self.vocabulary.paper_usage.range(index)
        return usual if usual and all((each, False) in usage.unraised for each in letters_in(usual.sup)) else None

    def _count(self, members: Row) -> Term:
        return abs(Apply("floor", self.opaque((Atom("FENCED", "Abs", rows=(members,)),), NUMBER)))

    def _index_named(self, text: str) -> Name:
        name = self.vocabulary.term(((text, "", ""), 0), text, Meaning(text), (), Type.INT)
        assert isinstance(name, Name)
        return self.fresh(text) if text in self.bound else name

    def _limits(self, operator: Atom, names: Sequence[str]) -> tuple[Row, Row] | None:
        """An empty lower limit is 1."""
        sides, signs = split(operator.sub, "RELATION"), [e.text for e in operator.sub if e.kind == "RELATION"]
        if any(each.text == "infinity" for each in walk((*operator.sub, *operator.sup))) or has_kind(
            sides[-1], "COMMA"
        ):
            return None
        is_listed = all(each.kind in (*NAMES, "COMMA") and each.is_bare for each in sides[0])
        if (
            signs == ["=="]
            and operator.sup
            and is_listed
            and len(letters_in(sides[0])) == len(split(sides[0], "COMMA"))
        ):
            return sides[1], operator.sup
        if signs == ["in"] and is_listed and not operator.sup and len(sides[1]) == 1 and sides[1][0].is_bare:
            inside = sides[1][0].inside if sides[1][0].bracket == "[" else ()
            return ((), inside) if inside and not has_kind(inside, "COMMA", "COLON") else None
        if len(signs) != 2 or not set(signs) <= {"<", "<="} or [spelled(sides[1])] != list(names) or operator.sup:
            return None
        # Only an integer has a next one.
        ends = [(each, sign == "<") for each, sign in zip(sides[::2], signs, strict=True)]
        if not all(
            self.number(each).type.is_whole or spelled(each) in INDEX_LETTERS for each, is_strict in ends if is_strict
        ):
            return None
        low, high = (
            (*each, Atom("SIGN", sign), _UNIT) if is_strict else each
            for (each, is_strict), sign in zip(ends, "+-", strict=True)
        )
        return low, high


def _is_a_set(row: Row, names: Sequence[str]) -> bool:
    return (
        len(names) == 1
        and names[0] not in letters_in(row)
        and not has_kind(row, "COMMA", "COLON", "RELATION", "ROW", "BAR")
    )
