"""Which symbols in an integral may depend on its variable without showing it. Authors leave out the t of u(t)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...read.latex.nodes import NAMES
from ...syntax.conventions import is_parameter
from .atoms import Atom, Row, letters_in, spelled, walk
from .chains import Chain
from .trees import Tree

_NEAR = 2  # formulas, between a name and what the words say that it stands for


class Segments:
    """Those of one result. The ends of a segment x + t (y - x) and the constants beside it do not depend on t."""

    def __init__(self, chains: Sequence[Chain], trees: Sequence[Tree]) -> None:
        integrals = [each for each in trees if each.kind == "integral"]
        self._ends = {_without_power(symbol) for each in integrals for symbol in _ends_in(each)}
        self._tied = {variable: _tied_to(variable, chains) for variable in sorted({e.head.text for e in integrals})}

    def tied_to(self, variable: str) -> set[str]:
        return self._tied.get(variable, set()) - {variable}

    def maybe_moving(self, integral: Tree) -> list[str]:
        variable, found = integral.head.text, set[str]()
        for symbol in (each for each in _symbols_in(integral) if each.text != variable):
            is_constant = _without_power(symbol) in self._ends or (self._ends and is_parameter(symbol.text))
            if not is_constant or not self.tied_to(variable).isdisjoint(symbol.letters):
                found.add(_without_power(symbol))
        return sorted(found)


def _without_power(symbol: Atom) -> str:
    return (replace(symbol, sup=()) if spelled(symbol.sup) in ("2", "3", "transpose") else symbol).spelling


def _symbols_in(tree: Tree) -> Iterator[Atom]:
    for each in tree.walk():
        if each.kind == "symbol":
            yield each.head
        elif each.kind in ("opaque", "size", "order"):
            yield from (atom for atom in walk(each.row) if atom.kind in NAMES)


def _ends_in(integral: Tree) -> Iterator[Atom]:
    calls = (each for each in integral.walk() if each.kind in ("call", "gradient", "hessian"))
    points = (each for call in calls for each in call.parts if each.kind == "add" and integral.head in walk(each.row))
    return (symbol for each in points for symbol in _symbols_in(each))


def _tied_to(variable: str, chains: Sequence[Chain]) -> set[str]:
    """The letters that an equation or the words define by the variable, or by such a letter."""
    found, count = {variable}, 0

    def has_one(row: Row) -> bool:
        return not found.isdisjoint(letters_in(row)) and all(each.text != r"\int" for each in walk(row))

    while count < len(found):
        count = len(found)
        for at, chain in enumerate(chains):
            if not {"==", ":=", "=:"}.isdisjoint(chain.ops) and any(map(has_one, chain.sides)):
                found |= {each[0].text for each in chain.sides if len(each) == 1 and each[0].kind in NAMES}
            elif not chain.signs and len(chain.sides[0]) > 1 and variable in letters_in(chain.sides[0]):
                near = (each for each in chains[max(0, at - _NEAR) : at + _NEAR + 1] if not each.signs)
                found |= {row[0].text for each in near for row in each.rows if len(row) == 1}
    return found
