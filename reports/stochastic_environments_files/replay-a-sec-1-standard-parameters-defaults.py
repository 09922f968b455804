"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, norm

DIGITS = 172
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


def root(x):
    """A rounding error may have made a 0 negative."""
    return (0 * x if -mpf(10) ** (-DIGITS // 3) < x < 0 else x) ** 0.5


# The witness
beta_1 = mpf("9/10")
beta_2 = mpf("999/1000")

hypotheses = [
    sign(lambda: (beta_1, mpf("9/10"))) == 0,
    sign(lambda: (beta_2, mpf("999/1000"))) == 0,
]
holds = sign(lambda: (beta_1, beta_2)) <= 0 and sign(lambda: (beta_2, root(beta_1))) <= 0
print('A/sec-1/standard-parameters[defaults]')
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
