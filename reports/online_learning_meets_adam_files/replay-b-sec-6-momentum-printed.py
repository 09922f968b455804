"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 157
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
T = mpf(1)
v = sequence(matrix([mpf(1)]))
beta = mpf("1/2")
t = mpf(1)

@remembered
def m(t_):
    return (1 - beta) * Sum(lambda s: beta**(t_ + 1 - s) * v(s), 1, t_)

hypotheses = [
    sign(lambda: (beta, 0)) > 0,
    sign(lambda: (beta, 1)) < 0,
    sign(lambda: (t, 1)) >= 0,
    sign(lambda: (t, T)) <= 0,
]
holds = sign(lambda: (m(t), beta * m(t - 1) + (1 - beta) * v(t))) == 0
print('B/sec-6/momentum[printed]')
print("left side:", nstr(m(t), 30))
print("right side:", nstr(beta * m(t - 1) + (1 - beta) * v(t), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
