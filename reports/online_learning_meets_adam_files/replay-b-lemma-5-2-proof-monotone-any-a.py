"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, norm, nstr

DIGITS = 154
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
t = mpf(2)
a = mpf(-3)

hypotheses = [
    sign(lambda: (t, 1)) >= 0,
]
holds = sign(lambda: ((1 + a / t)**t, (1 + a / (t + 1))**(t + 1))) <= 0
print('B/lemma-5.2/proof/monotone[any-a]')
print("left side:", nstr((1 + a / t)**t, 30))
print("right side:", nstr((1 + a / (t + 1))**(t + 1), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
