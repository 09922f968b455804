"""Signs that an undeclared letter is no number, but a function, an iterate, a vector or a matrix."""

from __future__ import annotations

import re

from ...core.ops.algebra import pi
from ...core.terms import ONE, Name, Number, Term, addends
from ...core.types import Type
from ...errors import Place
from ...syntax.conventions import CONSTANTS, COUNTERS, MATRICES, TIMES, is_latin, letter_of
from .atoms import is_one_symbol
from .doubts import matrix_or_number, multipliers, unless_a_number, unless_alone
from .names import EULER
from .nodes import Node, ambiguity, refusal
from .reading import Factor, Reading
from .row import Row
from .vocabulary import IDENTITY

_NEVER_A_FACTOR = ("O", "o", "O_tilde", "Omega_tilde", "Theta_tilde", "Omega", "Theta", "Gamma")
_WITH_A_SCRIPT = {
    **dict.fromkeys(("Pi", "proj", "Proj"), 'for a projection, declare {} as "convex set"; or else '),
    **dict.fromkeys(("D", "B"), 'for a Bregman divergence, declare {} as "function"; or else '),
    **dict.fromkeys(("f", "ell"), 'for one of a family, declare the letter as "function[T]"; or else '),
}
_STEP = re.compile(r"(?:[ijklrstK]|ell|tau)(?:[-+].+)?|[mn][-+]\d")
_RATES = ("beta", "gamma", "rho", "q", "r")  # whose powers are far commoner than their iterates


def _is_undeclared(reading: Reading, name: str) -> bool:
    return name not in reading.vocabulary.names and name not in reading.bound


def note_use(row: Row, term: Term, factor: Factor) -> None:
    """`factor` has the scripts that are left on the name."""
    reading, following = row.reading, row.factor
    if not isinstance(term, Name) or not _is_undeclared(reading, name := term.name):
        return
    if name == IDENTITY and row.vocabulary.has_identity:
        return
    if factor.atom.kind == "BOLD" and not row.vocabulary.is_proposed:
        raise ambiguity(("a vector or a matrix", "a number"), f'declare {name} as "vector" or "real"', factor.node)
    power = factor.sup.spelling if factor.sup else ""
    hint = f'declare {name} as a sequence, or as "real"'
    if power == "0" or (power.startswith("pi") and "pi" not in row.vocabulary.names):
        raise ambiguity(("a power", "an index or a label"), hint, factor.node)
    if _STEP.fullmatch(power):
        if letter_of(name) not in _RATES:
            reading.doubt(ambiguity(("a power", f"a term of a sequence {name}"), hint, factor.node), unless_alone(name))
    elif power not in ("1", "m", "n") and not (following and (following.bracket in ("(", "[") or name == "E")):
        reading.evidence.alone.add(name)


def check_bracket(reading: Reading, term: Term, factor: Factor, bracket: Factor) -> None:
    """With f undeclared, f(x) is never a product, and f(x + y) is one if f also occurs alone."""
    both, is_listed = (factor.node, bracket.node), len(bracket.atom.phrases) > 1
    readings = "a function's value", "a product"
    is_lone = is_one_symbol(bracket.atom)  # nobody puts one symbol in brackets to multiply by it
    type, letters = reading.vocabulary.type_of(term), bracket.atom.letters
    if (
        type.is_array
        and is_lone
        and letters <= COUNTERS | TIMES | {*reading.bound}
        and letters.isdisjoint(reading.vocabulary.vectors | reading.vocabulary.matrices)
    ):
        raise ambiguity(("a coordinate or a term", "a product"), r"write a subscript, or \cdot", *both)
    if type == Type.MATRIX:
        return
    if term == pi and "pi" in bracket.atom.letters:
        raise ambiguity(("the number pi", "a variable"), 'declare π as "real", or write \\cdot', *both)
    if term in (pi, EULER) and not factor.sup and (is_listed or is_lone):
        raise ambiguity(readings, r"define or declare the function, or write \cdot for a product", *both)
    if not isinstance(term, Name) or not _is_undeclared(reading, name := term.name):
        return
    stem, vocabulary = name.partition("_")[0], reading.vocabulary
    is_word = len(stem) > 1 and f"{{{stem}}}" in reading.source(factor.atom)
    is_function = is_word or name in _NEVER_A_FACTOR or stem in vocabulary.functions
    script = name.removeprefix(stem).removeprefix("_cal").lstrip("_")
    meant = _WITH_A_SCRIPT[stem].format(script.removesuffix("_cal")) if script and stem in _WITH_A_SCRIPT else ""
    if is_function or is_listed or (is_lone and vocabulary.is_proposed):
        hint = rf"{meant}define or declare {name}, or write \cdot for a product"
        raise refusal(f"{name} is not a known function", hint, *both)
    hint = rf'{meant}define {name}, or declare it as "function" or "real", or write \cdot for a product'
    if is_lone:
        raise ambiguity(readings, hint, *both)
    if not _is_usual_product(name, factor, bracket):
        reading.doubt(ambiguity(readings, hint, *both), unless_alone(name))


def _is_usual_product(name: str, factor: Factor, bracket: Factor) -> bool:
    """Such as \\beta^t (x - y) or \\eta(1 - \\beta)."""
    has_power = factor.sup is not None and factor.sup.spelling not in ("2", "-1")
    return letter_of(name) in CONSTANTS and (has_power or bool(re.match(r"\(\d[-+]", bracket.atom.spelling)))


def check_power(row: Row, term: Term, factor: Factor) -> None:
    """x^T y is a power times y only if x is known to be a number."""
    reading = row.reading
    if not factor.sup or factor.sup.spelling != "T" or _is_plainly_a_number(term):
        return
    unknown = [each for each in multipliers(term) if _is_undeclared(reading, each) or row.vocabulary.is_proposed]
    if not unknown:
        return
    error = ambiguity(("a power", "a transpose"), r'declare the name as "vector" or "real"', factor.node)
    may_be_vector = factor.atom.kind == "BOLD" or _has_vector_letter(reading, term, unknown)
    is_matrix = row.kind != "TIMES" and any(letter_of(each) in MATRICES for each in unknown)
    if is_matrix or (may_be_vector and row.kind == "factor"):
        raise error
    if (may_be_vector or row.kind in ("factor", "TIMES")) and _is_undeclared(reading, "T"):
        reading.doubt(error, unless_alone("T"))


def _is_plainly_a_number(term: Term) -> bool:
    """Such as 1 - b or a/(b + c)."""
    is_over_a_sum = term.op == "/" and len(addends(term.parts[1])) > 1
    return is_over_a_sum or any(isinstance(each, Number) for each in addends(term))


def _has_vector_letter(reading: Reading, term: Term, unknown: list[str]) -> bool:
    is_rate = isinstance(term, Name) and letter_of(term.name) in _RATES and "T" in reading.vocabulary.names
    return not is_rate and any(is_latin(each) or letter_of(each) == "theta" for each in unknown)


def check_multiplier(reading: Reading, term: Term, operand: Term, first: Node, last: Node) -> None:
    """The A of Ax may be a matrix, and so may both letters of AB."""
    names = {each.name for each in (term, operand) if isinstance(each, Name)}
    if len(names) == 2 and all(letter_of(each) in MATRICES and _is_undeclared(reading, each) for each in names):
        error = matrix_or_number(min(names), Place(reading.formula, first.start, last.end))
        reading.doubt(error, lambda claim: not claim.parts.isdisjoint(((term * operand) ** -ONE, operand * term)))
    if not reading.vocabulary.is_vector(operand) or reading.vocabulary.type_of(term).is_array:
        return
    for name in multipliers(term):
        if name[0].isupper() and _is_undeclared(reading, name):
            reading.doubt(matrix_or_number(name, Place("", first.start, last.end)), unless_a_number(name))
