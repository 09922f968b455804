"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, norm, nstr

DIGITS = 153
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

@remembered
def beta_1():
    return 1 - epsilon**2 / (G + sigma)**2

@remembered
def K():
    return c_0 * root(1 + 2 * c_1)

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
]
holds = sign(lambda: (8 * Delta * root(lambda_) / ((1 - beta_1()) * root(epsilon) * T) + (c_0 * sigma / (T * root(1 - beta_1())) + c_0 * sigma * root(1 - beta_1())) + (3 * K() * (G + sigma) / (T * root(1 - beta_1())) + 3 * K() * (G + sigma) * root(1 - beta_1())), 8 * Delta * root(lambda_) * (G + sigma)**2 / (epsilon**2 * root(epsilon) * T) + c_0 * (G + sigma) * sigma / (epsilon * T) + c_0 * epsilon + 3 * K() * (G + sigma)**2 / (epsilon * T) + 3 * K() * epsilon)) == 0
print('A/thm-6.1/gradient/step-3[printed]')
print("left side:", nstr(8 * Delta * root(lambda_) / ((1 - beta_1()) * root(epsilon) * T) + (c_0 * sigma / (T * root(1 - beta_1())) + c_0 * sigma * root(1 - beta_1())) + (3 * K() * (G + sigma) / (T * root(1 - beta_1())) + 3 * K() * (G + sigma) * root(1 - beta_1())), 30))
print("right side:", nstr(8 * Delta * root(lambda_) * (G + sigma)**2 / (epsilon**2 * root(epsilon) * T) + c_0 * (G + sigma) * sigma / (epsilon * T) + c_0 * epsilon + 3 * K() * (G + sigma)**2 / (epsilon * T) + 3 * K() * epsilon, 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
