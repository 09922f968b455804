"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 158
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


def span(low, high):
    return [mpf(k) for k in range(int(nint(low)), int(nint(high)) + 1)]


def Sum(term, low, high):
    total = mpf(0)
    for k in span(low, high):
        total = total + term(k)
    return total


# The witness
beta = mpf("1/2")
T = mpf(2)
D = mpf(1)
mu = matrix([mpf(1)])
G = mpf(1)

hypotheses = [
    sign(lambda: (beta, 0)) > 0,
    sign(lambda: (beta, 1)) < 0,
    sign(lambda: (T, 1)) >= 0,
    sign(lambda: (D, 0)) > 0,
    sign(lambda: (norm(mu), 0)) > 0,
    sign(lambda: (norm(mu), G)) <= 0,
]
holds = sign(lambda: (Sum(lambda n: norm(Sum(lambda t: beta**(n - t) * mu, 1, n)) * D, 1, T), D * G * Sum(lambda t: root((1 - beta**(2 * t)) / (1 - beta**2)), 1, T))) <= 0
print('B/theorem-5.1/part-A/step-5[squared]')
print("left side:", nstr(Sum(lambda n: norm(Sum(lambda t: beta**(n - t) * mu, 1, n)) * D, 1, T), 30))
print("right side:", nstr(D * G * Sum(lambda t: root((1 - beta**(2 * t)) / (1 - beta**2)), 1, T), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
