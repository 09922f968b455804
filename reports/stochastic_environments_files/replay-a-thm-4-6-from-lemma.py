"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 157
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


def span(low, high):
    return [mpf(k) for k in range(int(nint(low)), int(nint(high)) + 1)]


def Sum(term, low, high):
    total = mpf(0)
    for k in span(low, high):
        total = total + term(k)
    return total


def sequence(*terms):
    """Indexed from 1."""
    numbered = dict(enumerate(terms, 1))
    return lambda k: numbered[int(nint(k))]


# The witness
beta_1 = mpf("1/2")
T = mpf(2)
f = sequence(matrix([mpf(1)]), matrix([mpf(0)]))

hypotheses = [
    sign(lambda: (beta_1, 0)) > 0,
    sign(lambda: (beta_1, 1)) < 0,
    sign(lambda: (T, 1)) >= 0,
]
holds = sign(lambda: (norm(Sum(lambda s: beta_1**(T - s) * (1 - beta_1) / (1 - beta_1**T) * f(s), 1, T)), min((norm(f(s))) for s in span(1, T)))) <= 0
print('A/thm-4.6/from-lemma')
print("left side:", nstr(norm(Sum(lambda s: beta_1**(T - s) * (1 - beta_1) / (1 - beta_1**T) * f(s), 1, T)), 30))
print("right side:", nstr(min((norm(f(s))) for s in span(1, T)), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
