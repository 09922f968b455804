"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 152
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
T = mpf(2)
y_0 = matrix([mpf(0)])
D = mpf(1)
g = sequence(matrix([mpf(1)]), matrix([mpf(1)]))

hypotheses = [
    sign(lambda: (T, 1)) >= 0,
    sign(lambda: (norm(y_0), D)) <= 0,
    all((sign(lambda: (norm(g(t)), D)) <= 0) for t in span(1, T)),
]
holds = sign(lambda: (2 * norm(y_0)**2 + 2 * norm(Sum(lambda t: g(t), 1, T))**2, 2 * (T + 1) * D**2)) <= 0
print('B/warmup-1/step-2')
print("left side:", nstr(2 * norm(y_0)**2 + 2 * norm(Sum(lambda t: g(t), 1, T))**2, 30))
print("right side:", nstr(2 * (T + 1) * D**2, 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
