"""Which symbols in an integral may depend on its variable without showing it. Authors leave out the t of u(t)."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, zip_longest

from ...read.latex.nodes import NAMES
from ...syntax.conventions import is_parameter
from .atoms import Atom, Row, letters_in, rows_in, spelled, split, walk
from .chains import Chain
from .trees import Tree

_CALLS = ("call", "gradient", "hessian")
_FUNCTIONS = frozenset((*"fghuv", "phi", "varphi", "psi"))  # in an integral, even with no argument
_NEAR = 2  # formulas, between a name and what the words say that it stands for


class Segments:
    """Those of one result. The ends of a segment x + t (y - x) and the constants beside it do not depend on t."""

    def __init__(self, chains: Sequence[Chain], trees: Sequence[Tree], elsewhere: Container[tuple[str, str]]) -> None:
        """`elsewhere` has the `definitions` of the whole paper."""
        integrals = [each for each in trees if each.kind == "integral"]
        self._chains, self._elsewhere = chains, elsewhere
        self._ends = {_without_power(symbol) for each in integrals for symbol in _ends_in(each)}
        self._variables = {each.head.text for each in integrals}
        self._tied = cache(partial(_tied_to, chains))
        self._functions = cache(partial(_functions_of, chains))

    def tied_in(self, row: Row, variable: str, is_integrated: bool) -> list[str]:
        """Those of its letters that the result defines by the variable, or that may be functions of it."""
        tied = self._tied(variable) if variable in self._variables else set()
        found = letters_in(row) & (tied | self._functions(variable))
        found |= _uncalled(row) & _FUNCTIONS if is_integrated else set()
        found |= {each for each in _uncalled(row) if (variable, each) in self._elsewhere}
        return sorted(found - {variable, *_called_at(row, variable)})

    def definitions(self) -> set[tuple[str, str]]:
        """Each variable with a letter that is defined by it, where it is more than an index."""
        return {(variable, name) for variable in self._variables for name in _defined_by(self._chains, variable)}

    def maybe_moving(self, integral: Tree) -> list[str]:
        variable, tied = integral.head.text, self._tied(integral.head.text) - {integral.head.text}
        calls = (each.head for each in integral.parts[0].walk() if each.kind in _CALLS)
        found = {each.spelling for each in calls if not tied.isdisjoint(each.letters)}
        for symbol in (each for each in _symbols_in(integral) if each.text != variable):
            is_usual = self._ends and is_parameter(symbol.text) and (variable, symbol.text) not in self._elsewhere
            is_constant = _without_power(symbol) in self._ends or is_usual
            if not is_constant or not tied.isdisjoint(symbol.letters) or symbol.text in self._functions(variable):
                found.add(_without_power(symbol))
        return sorted(found)


def _functions_of(chains: Sequence[Chain], variable: str) -> set[str]:
    """The letters that are also written as G(t) or G'."""
    sides = [side for chain in chains for side in chain.sides]
    primed = {e.removesuffix("_prime") for side in sides for e in letters_in(side) if e.endswith("_prime")}
    return primed.union(*(_called_at(each, variable) for each in sides)) - {variable}


def _uncalled(row: Row) -> set[str]:
    pairs = (pair for each in rows_in(row) for pair in zip_longest(each, each[1:]))
    return {name.text for name, after in pairs if name.kind in NAMES and not (after and after.bracket == "(")}


def _called_at(row: Row, variable: str) -> set[str]:
    pairs = (pair for each in rows_in(row) for pair in pairwise(each))
    return {name.text for name, after in pairs if after.bracket == "(" and spelled(after.inside) == variable}


def _without_power(symbol: Atom) -> str:
    return (replace(symbol, sup=()) if spelled(symbol.sup) in ("2", "3", "transpose") else symbol).spelling


def _symbols_in(tree: Tree) -> Iterator[Atom]:
    for each in tree.walk():
        if each.kind == "symbol":
            yield each.head
        elif each.kind in ("opaque", "size", "order", "entry"):
            yield from (atom for atom in walk(each.row) if atom.kind in NAMES)
        elif each.kind in ("norm", "mean"):
            yield from (atom for row in (each.head.sub, *_given(each)) for atom in walk(row) if atom.kind in NAMES)


def _given(tree: Tree) -> Sequence[Row]:
    return tree.head.rows if tree.kind == "mean" else ()


def _ends_in(integral: Tree) -> Iterator[Atom]:
    calls = (each for each in integral.walk() if each.kind in _CALLS)
    points = (each for call in calls for each in call.parts if each.kind == "add" and integral.head in walk(each.row))
    return (symbol for each in points for symbol in _symbols_in(each))


def _unscripted(row: Row) -> set[str]:
    return {each.text for each in row}.union(*(_unscripted(own) for each in row for own in each.rows))


def _binds(row: Row, variable: str) -> bool:
    """Whether it has an integral over the variable."""
    pairs = (pair for each in rows_in(row) for pair in pairwise(each))
    is_closed = any(sign.text == "d" and letter.text == variable for sign, letter in pairs)
    return is_closed and any(each.text == r"\int" for each in walk(row))


def _defined_in(chain: Chain, moving: Set[str], is_bare: bool = False) -> set[str]:
    """The p and q of p = ..., p in ... and (p, q) = ..., and the p of p(v) = ... if v is not all that is `moving`."""
    if not {"==", ":=", "=:", "in"}.intersection(chain.ops):
        return set()
    rows = chain.rows[:-1] if chain.ops[-1] == "in" else chain.rows
    parts = [e for row in rows for e in (split(row[0].inside, "COMMA") if _is_a_tuple(row) else [row]) if e]
    names = [each for each in parts if each[0].kind in NAMES and (each[0].is_bare or not is_bare)]
    calls = (e for e in names if len(e) == 2 and e[1].bracket == "(" and moving - letters_in(e))
    return {each[0].text for each in (*(e for e in names if len(e) == 1), *calls)}


def _is_a_tuple(row: Row) -> bool:
    return len(row) == 1 and row[0].bracket == "("


def _tied_to(chains: Sequence[Chain], variable: str) -> set[str]:
    """The letters that a formula or the words define by the variable, or by such a letter."""
    found, count, functions = {variable}, 0, _functions_of(chains, variable)
    while count < len(found):
        count = len(found)
        for at, chain in enumerate(chains):
            sides = [each for each in chain.sides if not _binds(each, variable)]
            if moving := {e for side in sides for e in found & letters_in(side) | functions & _uncalled(side)}:
                is_a_range = chain.ops == ["in"] and moving.isdisjoint(letters_in(chain.sides[1]))
                found |= set() if is_a_range else _defined_in(chain, moving)
            if not chain.signs and variable in letters_in(chain.sides[0]):
                near = (e for e in chains[max(0, at - _NEAR) : at + _NEAR + 1] if e.ops in ([], ["in"]))
                found |= {row[0].text for e in near for row in (*e.subjects, e.sides[0]) if len(row) == 1}
    return found


def _defined_by(chains: Sequence[Chain], variable: str) -> set[str]:
    """Directly, or through a formula close by. Farther off in a paper, a letter may have another use."""
    found = set[str]()
    for at, chain in enumerate(chains):
        if any(variable in _unscripted(each) and not _binds(each, variable) for each in chain.sides):
            own = _defined_in(chain, {variable}, is_bare=True)
            own |= _called_at(chain.sides[0][:2], variable) if chain.ops[:1] in (["=="], [":="]) else set()
            for near in (*chains[at + 1 : at + _NEAR + 1], *reversed(chains[max(0, at - _NEAR) : at])):
                if moving := own & set[str]().union(*map(_uncalled, near.sides[1:])):
                    own |= _defined_in(near, moving, is_bare=True)
            found |= own
    return found
