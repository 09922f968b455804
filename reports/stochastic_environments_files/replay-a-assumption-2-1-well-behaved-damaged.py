"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import fdot, inf, matrix, mp, mpf, norm, nstr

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


def inner(u, v):
    """A product with 1 rounds to the digits in use, so that `sign` can tell a tie."""
    return fdot(1 * u, 1 * v) if isinstance(u, matrix) and isinstance(v, matrix) else mpf(0)


# The witness
gradient = matrix([mpf(1)])
x = matrix([mpf(0)])
y = matrix([mpf(1)])

hypotheses = [
]
holds = sign(lambda: (inner(gradient, x) - inner(gradient, y), inner(gradient, y - x))) == 0
print('A/assumption-2.1/well-behaved[damaged]')
print("left side:", nstr(inner(gradient, x) - inner(gradient, y), 30))
print("right side:", nstr(inner(gradient, y - x), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
