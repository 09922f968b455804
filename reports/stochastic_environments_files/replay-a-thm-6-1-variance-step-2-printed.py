"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 151
mp.dps = 3 * DIGITS
now = [0]
pending = []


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


def is_tiny(x):
    return bool(norm(x, inf) <= mpf(10) ** (-DIGITS // 3))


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


def remembered(function):
    """Where a recurrence runs deeper than Python allows, it is taken up again at its deepest term."""
    known = {}

    def value(*index):
        state = (mp.dps, now[0])

        def compute():
            mp.dps, now[0] = state
            known[state, index] = function(*index)
            pending.pop()
        if (state, index) not in known:
            pending.append(compute)
            if len(pending) > 1:
                compute()
            while (state, index) not in known:
                depth = len(pending)
                try:
                    pending[-1]()
                except RecursionError:
                    if len(pending) == depth:
                        raise
        return known[state, index]
    return value


def column(term):
    """Its value at each outcome."""
    before, values = (now[0], [])
    for now[0] in range(len(outcomes)):
        values.append(term())
    now[0] = before
    return values


def label(values):
    numbers = (x for each in values for x in (each if isinstance(each, matrix) else [each]))
    return str([x if isinstance(x, int) else nstr(0 * x if is_tiny(x) else x, 40) for x in numbers])


def labels(term):
    """Outcomes at which the terms are equal have one label."""
    return column(lambda: label(term()))


def known(term, field):
    values = {}
    return all((is_tiny(values.setdefault(name, x) - x) for name, x in zip(labels(field), column(term), strict=True)))


# The witness
epsilon = mpf(1)
G = mpf(1)
sigma = mpf(1)
lambda_ = mpf(1)
c_0 = mpf(1)
c_1 = mpf(0)
Delta = mpf(0)
T = mpf(1)
z = sequence(matrix([mpf(0)]))

@remembered
def beta_1():
    return 1 - epsilon**2 / (G + sigma)**2

@remembered
def D():
    return (1 - (1 - epsilon**2 / (G + sigma)**2)) * root(epsilon) / (8 * root(lambda_))

hypotheses = [
    sign(lambda: (epsilon, 0)) > 0,
    sign(lambda: (lambda_, 0)) > 0,
    sign(lambda: (G, 0)) > 0,
    sign(lambda: (sigma, 0)) >= 0,
    sign(lambda: (Delta, 0)) >= 0,
    sign(lambda: (c_0, 1 - beta_1())) >= 0,
    sign(lambda: (c_1, 0)) >= 0,
    sign(lambda: (epsilon, G + sigma)) < 0,
    sign(lambda: (T, 1)) >= 0,
    all((sign(lambda: (norm(z(t))**2, 4 * D()**2)) <= 0) for t in span(1, T)),
]
holds = sign(lambda: (Sum(lambda t: norm(z(t))**2, 1, T), 16 * D()**2 * T)) == 0
print('A/thm-6.1/variance/step-2[printed]')
print("left side:", nstr(Sum(lambda t: norm(z(t))**2, 1, T), 30))
print("right side:", nstr(16 * D()**2 * T, 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
