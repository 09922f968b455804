"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import itertools
import sys

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 158
mp.dps = 3 * DIGITS
now = [0]
means = {}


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


def column(term):
    """Its value at each outcome."""
    before, values = (now[0], [])
    for now[0] in range(len(outcomes)):
        values.append(term())
    now[0] = before
    return values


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


def given(term, field):
    """A conditional mean. It is worked out for all outcomes at once, and kept under the names that it uses."""
    cells = (cell for each in (term, field) for cell in each.__closure__ or ())
    key = (id(term.__code__), mp.dps, *(repr(cell.cell_contents) for cell in cells))
    if key not in means:
        names = labels(field)
        sums, chances = (by_label(names, term), by_label(names))
        of_cell = {name: sums[name] / chances[name] for name in sums}
        means[key] = [of_cell[name] for name in names]
    return means[key][now[0]]


# The witness
beta_1 = mpf("1/2")
T = mpf(2)

# Each outcome's probability, and the values of the random names there
outcomes = [
    (mpf("1/4"), {'xi': sequence(matrix([mpf(1)]), matrix([mpf(1)]))}),
    (mpf("1/4"), {'xi': sequence(matrix([mpf(1)]), matrix([mpf(-1)]))}),
    (mpf("1/2"), {'xi': sequence(matrix([mpf(-1)]), matrix([mpf(0)]))}),
]
xi = lambda *k: at_outcome('xi')(*k)

hypotheses = [
    sign(lambda: (beta_1, 0)) > 0,
    sign(lambda: (beta_1, 1)) < 0,
    sign(lambda: (T, 1)) >= 0,
    all(column(lambda: all((sign(lambda: (given(lambda: xi(name), lambda: [xi(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= name - 1]), 0)) == 0) for name in span(1, T)))),
]
holds = all(column(lambda: sign(lambda: (norm(Sum(lambda s: beta_1**(T - s) * xi(s), 1, T))**2, Sum(lambda s: beta_1**(2 * T - 2 * s) * norm(xi(s))**2, 1, T) + Sum(lambda j: Sum(lambda r: beta_1**(T - r) * beta_1**(T - j) * inner(xi(r), xi(j)), 1, j - 1), 1, T))) == 0))
print('A/lemma-4.5/variance/step-1[per-path]')
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
