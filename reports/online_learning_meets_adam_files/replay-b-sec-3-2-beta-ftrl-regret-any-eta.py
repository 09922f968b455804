"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 168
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
beta = mpf("0.9985")
T = mpf(17)
v = sequence(matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]), matrix([mpf(1)]))
eta = mpf(1)
D = mpf(700)
u = matrix([mpf(-700)])
G = mpf(1)

@remembered
def M_z(t):
    return Sum(lambda s: beta**(t - s) * v(s), 1, t)

@remembered
def V_z(t):
    return Sum(lambda s: (beta**2)**(t - s) * norm(v(s))**2, 1, t)

@remembered
def alpha_z(t):
    return eta / root(V_z(t - 1))

@remembered
def z(t):
    return -(alpha_z(t) * M_z(t - 1) * (mpf(1) if sign(lambda: (norm(alpha_z(t) * M_z(t - 1)), D)) <= 0 else D / norm(alpha_z(t) * M_z(t - 1)))) if sign(lambda: (V_z(t - 1), 0)) > 0 else mpf(0)

hypotheses = [
    sign(lambda: (beta, 0)) > 0,
    sign(lambda: (beta, 1)) < 0,
    sign(lambda: (eta, 0)) > 0,
    sign(lambda: (beta, 0)) > 0,
    sign(lambda: (beta, 1)) < 0,
    sign(lambda: (D, 0)) > 0,
    sign(lambda: (T, 1)) >= 0,
    sign(lambda: (norm(u), D)) <= 0,
    all((sign(lambda: (norm(v(s)), G)) <= 0) for s in span(1, T)),
]
holds = sign(lambda: (Sum(lambda s: beta**(T - s) * inner(v(s), z(s) - u), 1, T), 4 * D * G * root(1 - beta**T) / root(1 - beta))) <= 0
print('B/sec-3.2/beta-ftrl-regret[any-eta]')
print("left side:", nstr(Sum(lambda s: beta**(T - s) * inner(v(s), z(s) - u), 1, T), 30))
print("right side:", nstr(4 * D * G * root(1 - beta**T) / root(1 - beta), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
