"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 162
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
beta_2 = mpf("1/2")
T = mpf(2)
v = sequence(matrix([mpf("-2/3")]), matrix([mpf(1)]))
beta = mpf("5/9")
eta = mpf(2)
a = mpf("3/2")
u = matrix([mpf(-1)])
D = mpf(1)

@remembered
def V(k_):
    return (1 - beta_2) * Sum(lambda s: beta_2**(k_ - s) * norm(v(s))**2, 1, k_)

@remembered
def M(k_):
    return (1 - beta) * Sum(lambda s: beta**(k_ - s) * v(s), 1, k_)

@remembered
def alpha(k_):
    return eta / root(V(k_ - 1))

@remembered
def z(k_):
    return -alpha(k_) * M(k_ - 1) if sign(lambda: (V(k_ - 1), 0)) > 0 else mpf(0)

@remembered
def v_tilde(k_):
    return (1 - beta) * beta**(T - k_) * v(k_)

@remembered
def v_bar(k_):
    return v_tilde(k_) * (mpf(1) if sign(lambda: (norm(v_tilde(k_)), root(V(k_ - 1)))) <= 0 else root(V(k_ - 1)) / norm(v_tilde(k_)))

hypotheses = [
    sign(lambda: (eta, 0)) > 0,
    sign(lambda: (a, 1)) > 0,
    sign(lambda: (T, 2)) >= 0,
    sign(lambda: (1 - 1 / (a * (T - 1)), beta_2)) < 0,
    sign(lambda: (beta_2, 1)) < 0,
    sign(lambda: (beta_2, beta)) < 0,
    sign(lambda: (beta, root(beta_2))) < 0,
    all((sign(lambda: (max((norm(v(s))**2) for s in span(1, k__ - 1)), (a - 1) * norm(v(k__))**2)) <= 0) for k__ in span(2, T)),
    sign(lambda: (norm(u), D)) <= 0,
]
holds = sign(lambda: (Sum(lambda t: inner(v_tilde(t), z(t) - u), 1, T), norm(u)**2 / (2 * alpha(T + 1)) + Sum(lambda t: alpha(t) / 2 * norm(v_bar(t))**2 if sign(lambda: (V(t - 1), 0)) > 0 else mpf(0), 1, T) + Sum(lambda t: inner(v_tilde(t) - v_bar(t), z(t) - z(t + 1)), 1, T))) <= 0
print('B/theorem-4.2/summed-bound')
print("left side:", nstr(Sum(lambda t: inner(v_tilde(t), z(t) - u), 1, T), 30))
print("right side:", nstr(norm(u)**2 / (2 * alpha(T + 1)) + Sum(lambda t: alpha(t) / 2 * norm(v_bar(t))**2 if sign(lambda: (V(t - 1), 0)) > 0 else mpf(0), 1, T) + Sum(lambda t: inner(v_tilde(t) - v_bar(t), z(t) - z(t + 1)), 1, T), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
