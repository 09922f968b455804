"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm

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


def root(x):
    """A rounding error may have made a 0 negative."""
    return (0 * x if -mpf(10) ** (-DIGITS // 3) < x < 0 else x) ** 0.5


def inner(u, v):
    """A product with 1 rounds to the digits in use, so that `sign` can tell a tie."""
    return fdot(1 * u, 1 * v) if isinstance(u, matrix) and isinstance(v, matrix) else mpf(0)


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
eta = mpf(2)
D = mpf(2)
t = mpf(2)
T = mpf(2)
beta = mpf("1/2")
r = mpf(1)
v = sequence(matrix([mpf(1)]), matrix([mpf(0)]))
w = matrix([mpf(0)])

hypotheses = [
    sign(lambda: (eta, 0)) > 0,
    sign(lambda: (D, 0)) > 0,
    sign(lambda: (t, 2)) >= 0,
    sign(lambda: (t, T)) <= 0,
    sign(lambda: (beta, 0)) > 0,
    sign(lambda: (beta, 1)) < 0,
    sign(lambda: (r, 0)) > 0,
    sign(lambda: (r, D)) <= 0,
]
holds = sign(lambda: (norm(-(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)) * (mpf(1) if sign(lambda: (norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1))), D)) <= 0 else D / norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)))))), r)) <= 0 and ((not sign(lambda: (norm(w), r)) <= 0) or (sign(lambda: (w, -(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)) * (mpf(1) if sign(lambda: (norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1))), D)) <= 0 else D / norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1))))))) == 0 or sign(lambda: (norm(-(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)) * (mpf(1) if sign(lambda: (norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1))), D)) <= 0 else D / norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1))))))**2 / (2 * (eta / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)))) + Sum(lambda s: inner(beta**(-s) * v(s), -(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)) * (mpf(1) if sign(lambda: (norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1))), D)) <= 0 else D / norm(eta * Sum(lambda s: beta**(-s) * v(s), 1, t - 1) / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)))))), 1, t - 1), norm(w)**2 / (2 * (eta / root(Sum(lambda s: norm(beta**(-s) * v(s))**2, 1, t - 1)))) + Sum(lambda s: inner(beta**(-s) * v(s), w), 1, t - 1))) < 0))
print('B/alg-2/argmin-beta[any-domain]')
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
