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


def sequence(*terms):
    """Indexed from 1."""
    numbered = dict(enumerate(terms, 1))
    return lambda k: numbered[int(nint(k))]


# The witness
beta_2 = mpf("1/6")
T = mpf(2)
v = sequence(matrix([mpf(1)]), matrix([mpf(2)]))
beta = mpf("1/3")
eta = mpf(1)
a = mpf("8/7")
t = mpf(2)

hypotheses = [
    sign(lambda: (eta, 0)) > 0,
    sign(lambda: (a, 1)) > 0,
    sign(lambda: (T, 2)) >= 0,
    sign(lambda: (1 - 1 / (a * (T - 1)), beta_2)) < 0,
    sign(lambda: (beta_2, 1)) < 0,
    sign(lambda: (beta_2, beta)) < 0,
    sign(lambda: (beta, root(beta_2))) < 0,
    sign(lambda: (t, 1)) >= 0,
    sign(lambda: (t, T)) <= 0,
    sign(lambda: (t, 2)) >= 0,
    sign(lambda: (1 / a * max((norm(v(s))**2) for s in span(1, t - 1)), (1 - 1 / (a * t)) * norm(v(t))**2)) <= 0,
]
holds = sign(lambda: ((1 - beta_2) * (1 - beta_2**(t - 1)) * max((norm(v(s))**2) for s in span(1, t - 1)), (1 - beta_2) * beta_2 * norm(v(t))**2)) <= 0
print('B/lemma-4.1/C.4/step-5[restored]')
print("left side:", nstr((1 - beta_2) * (1 - beta_2**(t - 1)) * max((norm(v(s))**2) for s in span(1, t - 1)), 30))
print("right side:", nstr((1 - beta_2) * beta_2 * norm(v(t))**2, 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
