"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, norm, nstr

DIGITS = 151
mp.dps = 3 * DIGITS


def sign(sides):
    """Of left - right. A gap that changes when the digits are doubled is a rounding error, and counts as a tie."""
    gaps = []
    for digits in (DIGITS, 2 * DIGITS):
        with mp.workdps(digits):
            left, right = sides()
            gaps.append(mpf(1) * left - mpf(1) * right)
    rough, fine = gaps
    if norm(rough - fine, inf) >= norm(fine, inf) / 1000:
        return 0
    return 1 if isinstance(fine, matrix) or fine > 0 else -1


# The witness
G = mpf(0)
sigma = mpf(0)

hypotheses = [
    sign(lambda: (G, 0)) >= 0,
    sign(lambda: (sigma, 0)) >= 0,
]
holds = sign(lambda: (16 * (G + sigma) + 6 * (G + sigma) + 2 * sigma, 24 * (G + sigma))) < 0
print('B/theorem-5.3/const-24[non-negative]')
print("left side:", nstr(16 * (G + sigma) + 6 * (G + sigma) + 2 * sigma, 30))
print("right side:", nstr(24 * (G + sigma), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
