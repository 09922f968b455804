"""Greek letters and accents, as names spell them."""

from __future__ import annotations

_NAMES = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
LETTERS = dict(zip(_NAMES.split(), "αβγδϵεζηθϑικλμνξπϖρϱσςτυϕφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", strict=True))
SPELLINGS = {letter: name for name, letter in LETTERS.items()}
# Each is a suffix of a name, as in v_hat, and a command of LaTeX.
ACCENTS = {
    "hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "breve": "\u0306", "dot": "\u0307", "ddot": "\u0308",
    "check": "\u030c",
}  # fmt: skip
