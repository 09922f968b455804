"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import itertools
import sys

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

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


def E(term):
    return sum((chance * value for (chance, _), value in zip(outcomes, column(term), strict=True)), mpf(0))


def at_outcome(name):
    return outcomes[now[0]][1][name]


def label(values):
    numbers = (x for each in values for x in (each if isinstance(each, matrix) else [each]))
    return str([x if isinstance(x, int) else nstr(0 * x if is_tiny(x) else x, 40) for x in numbers])


def labels(term):
    """Outcomes at which the terms are equal have one label."""
    return column(lambda: label(term()))


def by_label(names, term=lambda: 1):
    """The mean of the term over the outcomes with each label, times their probability."""
    sums = {}
    for name, (chance, _), value in zip(names, outcomes, column(term), strict=True):
        sums[name] = sums.get(name, 0) + chance * value
    return sums


def independent(parts, alike=False):
    names = [labels(each) for each in parts]
    laws, joint = ([by_label(each) for each in names], by_label(list(zip(*names, strict=True))) if parts else {})
    same = all((is_tiny(law.get(x, 0) - laws[0][x]) for law in laws for x in laws[0]))
    products = {key: mp.fprod((law[x] for law, x in zip(laws, key, strict=True))) for key in joint}
    return (same or not alike) and all((is_tiny(joint[key] - products[key]) for key in joint))


def known(term, field):
    values = {}
    return all((is_tiny(values.setdefault(name, x) - x) for name, x in zip(labels(field), column(term), strict=True)))


# The witness
beta_1 = mpf("1/2")
t = mpf(1)
beta_2 = mpf("1/2")
D = mpf(1)
sigma = mpf(1)
u = matrix([mpf(0)])
G = mpf(1)
c_1 = mpf(1)

@remembered
def M_step(t_):
    return (1 - beta_1) * Sum(lambda s: beta_1**(t_ - s) * v(s), 1, t_)

@remembered
def V_step(t_):
    return (1 - beta_2) * Sum(lambda s: beta_2**(t_ - s) * norm(v(s))**2, 1, t_)

@remembered
def alpha_step(t_):
    return root(1 - beta_1) * D * root(1 - beta_2**(t_ - 1)) / (1 - beta_1**(t_ - 1)) / root(V_step(t_ - 1))

@remembered
def step(t_):
    return -(alpha_step(t_) * M_step(t_ - 1)) if sign(lambda: (V_step(t_ - 1), 0)) > 0 else mpf(0)

# Each outcome's probability, and the values of the random names there
outcomes = [
    (mpf("1/2"), {'v': sequence(matrix([mpf(0)]))}),
    (mpf("1/2"), {'v': sequence(matrix([mpf(1)]))}),
]
v = lambda *k: at_outcome('v')(*k)

hypotheses = [
    sign(lambda: (root(1 - beta_1) * D, 0)) > 0,
    sign(lambda: (beta_1, 0)) > 0,
    sign(lambda: (beta_1, 1)) < 0,
    sign(lambda: (beta_2, 0)) > 0,
    sign(lambda: (beta_2, 1)) < 0,
    sign(lambda: (t, 1)) >= 0,
    sign(lambda: (D, 0)) > 0,
    sign(lambda: (sigma, 0)) >= 0,
    sign(lambda: (norm(u), D)) <= 0,
    all((sign(lambda: (E(lambda: norm(v(s) - E(lambda: v(s)))**2), 0)) > 0) for s in span(1, t)),
    all((sign(lambda: (norm(E(lambda: v(s))), G)) <= 0) for s in span(1, t)),
    all((sign(lambda: (E(lambda: norm(v(s) - E(lambda: v(s)))**2), sigma**2)) <= 0) for s in span(1, t)),
    sign(lambda: (c_1, 0)) >= 0,
    all((sign(lambda: (norm(E(lambda: v(s)))**2, c_1 * (1 - beta_1) * (norm(E(lambda: v(s)))**2 + E(lambda: norm(v(s) - E(lambda: v(s)))**2)))) <= 0) for s in span(1, t)),
    independent([lambda _k=_k: [[v(*_j) for _j in itertools.product(span(mpf(1), t)) if _j[0] <= inf][_k]] for _k in range(len([v(*_j) for _j in itertools.product(span(mpf(1), t)) if _j[0] <= inf]))], alike=True),
    sign(lambda: (beta_1, beta_2)) <= 0,
    sign(lambda: (beta_2, root(beta_1))) <= 0,
]
holds = sign(lambda: (E(lambda: Sum(lambda s: beta_1**(t - s) * inner(v(s), step(s) - u), 1, t)), 3 * root(1 + 2 * c_1) * D * root((1 - beta_1**t) / (1 - beta_1)) * root(E(lambda: norm(v(t) - E(lambda: v(t)))**2) + norm(E(lambda: v(t)))**2))) == 0
print('A/thm-5.2[printed]')
print("left side:", nstr(E(lambda: Sum(lambda s: beta_1**(t - s) * inner(v(s), step(s) - u), 1, t)), 30))
print("right side:", nstr(3 * root(1 + 2 * c_1) * D * root((1 - beta_1**t) / (1 - beta_1)) * root(E(lambda: norm(v(t) - E(lambda: v(t)))**2) + norm(E(lambda: v(t)))**2), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
