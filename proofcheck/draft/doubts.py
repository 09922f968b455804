"""Forms that the grammar would read, but that the rest of the paper makes likely to mean something else."""

from __future__ import annotations

from collections.abc import Set

from ..errors import BadInput
from .usage import Usage

_PROJECTIONS = {"Pi"}
FUNCTION_LETTERS = {"f", "F", "g", "h", "H", "ell", "L_cal", "phi", "varphi", "Phi", "psi", "Psi", "omega"}
_RATES = {"beta", "beta_1", "beta_2", "rho", "q"}  # whose powers are everywhere


def refuse_doubtful_calls(own: Usage, around: Usage, functions: Set[str]) -> None:
    """`own` is of one formula, and `around` of its statement and proof."""
    if indexed := own.function_sequences | (own.applied_terms & (around.function_sequences | _PROJECTIONS)):
        raise BadInput(f"{min(indexed)} seems to be a sequence of functions, and the language has none")
    factors = own.applied - functions
    unsure = {each for each in factors if each.partition("_")[0] in _PROJECTIONS}
    unsure |= factors & FUNCTION_LETTERS - around.plain
    unsure |= (own.applied & functions & around.plain) - own.functions - FUNCTION_LETTERS
    if unsure:
        raise BadInput(f"this is ambiguous: {min(unsure)} may be a function, or a factor")


def refuse_doubtful_powers(own: Usage, around: Usage, paper: Usage, iterates: Set[str]) -> None:
    """Where a paper writes x^k for an iterate, a power of a name needs evidence: the name alone, somewhere."""
    if "e" in around.sequences and "e" in own.raised | own.plain:
        raise BadInput("this is ambiguous: e may be Euler's number, or the sequence")
    unsure = own.raised_terms - _RATES  # x_t^i is a worker's or a coordinate's in any paper
    if paper.iterates or iterates:
        unsure |= ((own.raised - paper.plain - {"e"}) | own.zeroth | (own.raised & around.zeroth)) - iterates
    if unsure:
        raise BadInput(f"this is ambiguous: the superscript of {min(unsure)} may be a power, or an index")
