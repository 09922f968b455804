"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 174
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
beta_2 = mpf("1/6")
t = mpf(3)
v = sequence(matrix([mpf(0)]), matrix([mpf(1)]))
eta = mpf("64/13")
beta_1 = mpf("129/4225")
D = mpf(5)

@remembered
def z():
    return -eta * root(1 - beta_2**(t - 1)) / (1 - beta_1**(t - 1)) * ((1 - beta_1) * Sum(lambda s: beta_1**(t - 1 - s) * v(s), 1, t - 1)) / root((1 - beta_2) * Sum(lambda s: beta_2**(t - 1 - s) * norm(v(s))**2, 1, t - 1)) if sign(lambda: (Sum(lambda s: beta_2**(t - 1 - s) * norm(v(s))**2, 1, t - 1), 0)) > 0 else mpf(0)

hypotheses = [
    sign(lambda: (beta_1, 0)) > 0,
    sign(lambda: (beta_1, 1)) < 0,
    sign(lambda: (beta_2, 0)) > 0,
    sign(lambda: (beta_2, 1)) < 0,
    sign(lambda: (beta_1, beta_2)) <= 0,
    sign(lambda: (beta_2, root(beta_1))) <= 0,
    sign(lambda: (t, 1)) >= 0,
    sign(lambda: (D, 0)) > 0,
    sign(lambda: (eta, root(1 - beta_1) * D)) == 0,
]
holds = sign(lambda: (norm(z()), D)) <= 0
print('A/remark-5.3[within-D]')
print("left side:", nstr(norm(z()), 30))
print("right side:", nstr(D, 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
