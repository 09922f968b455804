"""What the facts in force say of a horizon, where a step's premises in plain numbers do not show it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ..claims.premises import Deduction
from ..core.terms import Call, Term
from ..core.traverse import subterms
from ..read.latex.nodes import NAMES
from ..syntax.conventions import is_parameter
from .facts import Fact, Kind, Offer
from .notation.atoms import Row, letters_in, spelled, walk
from .notation.rounds import ROUND_LETTERS
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import EQUALITIES, ORDERS


@dataclass(frozen=True)
class _Relation:
    sides: tuple[frozenset[str], ...]  # the letters of each
    start: str  # the T of T >= L/mu, which lets T grow
    is_a_sign: bool
    is_equation: bool
    is_of_numbers: bool  # it has no iterate and no value of a function


def unread_beside(horizon: str, own: Deduction, offers: Sequence[Offer]) -> set[str]:
    """The letters that a fact left out ties to the horizon, and the horizon if such a fact may keep it from growing."""
    ids = {each.id for each in own.premises if _is_plain(each.term, own)}
    shown = {each.fact.printed for each in offers if each.fact.id in ids}
    tied, pending, seen = {horizon}, [horizon], set[str]()
    found, differences = set[str](), set[str]()
    while pending:
        letter = pending.pop()
        for fact in (each.fact for each in offers if letter in each.fact.letters):
            relation = _relation(fact)
            if not relation or fact.printed in seen or not any(letter in each for each in relation.sides):
                continue
            if relation.start == horizon or (relation.is_a_sign and letter not in differences):
                continue
            seen.add(fact.printed)
            heads = [each for each in relation.sides if len(each) == 1 and letter not in each]
            letters = (heads[0] if heads else frozenset[str]().union(*relation.sides)) - INDEX_LETTERS
            # A new name for a formula in the horizon bounds nothing, though what is said of that name may.
            is_naming = relation.is_equation and relation.sides[0] in heads and tied.isdisjoint(letters)
            if relation.is_of_numbers or (is_naming and _has_a_plain_side(fact, letters)):
                pending += sorted(letters - tied)
                tied |= letters
                differences |= letters if any(each.text == "-" for each in walk(_rows(fact)[1])) else set()
                found |= set() if fact.printed in shown else letters
            is_assumed = fact.kind in (Kind.HYPOTHESIS, Kind.SUPPOSITION) and not relation.is_equation
            if fact.printed not in shown and not is_naming and (relation.is_of_numbers or is_assumed):
                found.add(horizon)
    return found


def _is_plain(term: Term, own: Deduction) -> bool:
    has_more = any(isinstance(each, Call) or each.type.is_array for each in subterms(term))
    return not has_more and term.free.isdisjoint(own.opaque)


def _has_a_plain_side(fact: Fact, letters: Set[str]) -> bool:
    """As V = ... has. Through a rule for x_t, everything would be tied."""
    return any(letters_in(each) == letters for each in _rows(fact))


def _rows(fact: Fact) -> list[Row]:
    return fact.clause.chain.sides[fact.links.start : fact.links.stop + 1]


@lru_cache(maxsize=4096)
def _relation(fact: Fact) -> _Relation | None:
    """None for a type or the range of an index, which hold however large the horizon is."""
    chain, rows = fact.clause.chain, _rows(fact)
    if fact.clause.property or not chain.signs or len(rows) != 2:
        return None
    op, lone = (
        chain.ops[fact.links.start],
        [each[0].text if len(each) == 1 and each[0].is_bare else "" for each in rows],
    )
    larger = int("<" in op)
    is_a_sign = op in ORDERS and spelled(rows[1 - larger]) == "0" and len(rows[larger]) == 1
    is_range = lone[0] in INDEX_LETTERS and (op == "in" or op in EQUALITIES) and _ranges_up_to_a_letter(rows[1])
    if is_range or (op == "in" and [each.kind for each in rows[1]] == ["SET"]) or op in (r"\to", "~"):
        return None
    sides = tuple(frozenset(_letters(each)) for each in rows)
    start = lone[larger] if op in ORDERS and lone[larger] not in sides[1 - larger] else ""
    return _Relation(sides, start, is_a_sign, op in EQUALITIES, all(map(_is_of_numbers, rows)))


def _ranges_up_to_a_letter(row: Row) -> bool:
    """As [T] and 1, ..., T do."""
    is_listed = any(each.text == "dots" for each in walk(row)) or (len(row) == 1 and row[0].bracket == "[")
    return is_listed and bool(letters_in(row)) and letters_in(row) <= INDEX_LETTERS


def _letters(row: Row) -> Iterator[str]:
    """Without the t of g_t, and the range of a maximum: a bound on each g_t says nothing of t or T."""
    for atom in row:
        yield from [atom.text] if atom.kind in NAMES else []
        scripts = set() if atom.text in ("Max", "Min", "sup", "inf") else letters_in((*atom.sub, *atom.sup))
        is_power = atom.kind not in NAMES or (is_parameter(atom.text) and not atom.sub)
        yield from scripts if is_power and atom.text not in ("Sum", "Product", "E") else scripts - ROUND_LETTERS
        for each in atom.rows:
            yield from _letters(each)


def _is_of_numbers(row: Row) -> bool:
    atoms = [each for each in walk(row) if each.kind in NAMES and not is_parameter(each.text)]
    has_an_iterate = any(letters_in((*each.sub, *each.sup)) & INDEX_LETTERS for each in atoms)
    calls = (one for one, other in pairwise(row) if other.bracket == "(")
    return not has_an_iterate and not any(each in atoms for each in calls)
