"""What letters usually stand for. These may cast doubt on a reading or leave it alone, but never choose a type."""

from __future__ import annotations

from .greek import SPELLINGS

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


def is_latin(name: str) -> bool:
    return len(letter_of(name)) == 1
