"""What letters usually stand for. These may cast doubt on a reading or leave it alone, but never choose a type."""

from __future__ import annotations

from collections.abc import Set

from ..core.linear import constant
from ..core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ..core.types import Type
from .greek import LETTERS, SPELLINGS

_GREEK_CONSTANTS = "alpha beta gamma delta epsilon varepsilon eta kappa lambda mu nu rho tau"
CONSTANTS = frozenset((*_GREEK_CONSTANTS.split(), "c"))
PARAMETERS = CONSTANTS - {"epsilon", "varepsilon"} | {*"abdkmnpqrstBCDGKLMNRT", "sigma", "theta"}
RANDOM = frozenset(("X", "Y", "Z", "xi"))
MATRICES = frozenset((*"ABHIMPQSUVW", "Sigma", "Lambda"))
SURELY_MATRICES = frozenset(("A", "H", "Q", "Sigma"))  # where they multiply a vector
COUNTERS = frozenset("ijklmnKNT")
TIMES = frozenset(("r", "s", "t", "tau"))


def letter_of(name: str) -> str:
    """The beta of beta_hat_1, of beta1 and of β₁."""
    stem = name.partition("_")[0].rstrip("0123456789₀₁₂₃₄₅₆₇₈₉")
    return SPELLINGS.get(stem, stem)


def is_parameter(name: str) -> bool:
    """Whether papers use its letter for a step size, a constant or a count."""
    return letter_of(name) in CONSTANTS | {*"bdmnpqBCDGKLMNRT", "sigma"}


def is_latin(name: str) -> bool:
    return len(letter_of(name)) == 1


def suggests_integers(name: str, low: Term, high: Term, counts: Set[str], is_in_brackets: bool) -> bool:
    """Whether a range may be of integers, by its letters and its ends. `counts` are names that may be whole."""
    letter, ends = letter_of(name), [constant(each) for each in (low, high) if each.type is not Type.INFINITY]
    if letter in COUNTERS - {"l", "m"}:
        return True
    numerals = [each for each in ends if each is not None]
    if any(each.denominator > 1 for each in numerals) or (numerals[1:] and numerals[1] - numerals[0] <= 1):
        return False
    if letter in ("l", "m", "ell") or any(
        each.free and each.free <= counts and _is_whole(each) for each in (low, high)
    ):
        return True
    if low == ONE and isinstance(high, Name) and high.name[0].isupper():
        return True
    if letter in tuple("uvwxyz") or (letter in LETTERS and letter != "tau"):
        return False
    is_half_line = (low, high.type) == (ZERO, Type.INFINITY) and letter not in TIMES
    return not is_half_line and (not is_in_brackets or (low == ONE and high.type is not Type.INFINITY))


def _is_whole(term: Term) -> bool:
    """If its names are."""
    if term.op in ("+", "neg", "*"):
        return all(map(_is_whole, term.parts))
    return isinstance(term, Name) or (isinstance(term, Number) and term.value.denominator == 1)


def is_counted_by(term: Term, name: str) -> bool:
    """Whether the name stands where only an integer can: in an index, a limit, a factorial or a binomial."""
    if name not in term.free:
        return False
    counts: tuple[Term, ...] = ()
    match term:
        case Item(_, count) | Apply("factorial", (count,)) | Apply("binomial", (_, count)):
            counts = (count,)
        case Over(_, _, _, low, high):
            counts = (low, high)
        case Apply("Series", (_, low, high)):
            counts = (low, high)
    parts = counts if isinstance(term, Over) and term.index == name else term.parts
    return any(_is_in_polynomial(name, each) for each in counts) or any(is_counted_by(each, name) for each in parts)


def _is_in_polynomial(name: str, term: Term) -> bool:
    if term.op in ("+", "neg", "*"):
        return any(_is_in_polynomial(name, each) for each in term.parts)
    return isinstance(term, Name) and term.name == name
