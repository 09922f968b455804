"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import itertools
import sys

from mpmath import inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 162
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
beta = mpf("1/2")
T = mpf(2)
D = mpf(1)

# Each outcome's probability, and the values of the random names there
outcomes = [
    (mpf("1/2"), {'xi': sequence(matrix([mpf(1)]), matrix([mpf(0)]))}),
    (mpf("1/8"), {'xi': sequence(matrix([mpf(-1)]), matrix([mpf(1)]))}),
    (mpf("3/8"), {'xi': sequence(matrix([mpf(-1)]), matrix([mpf("-1/3")]))}),
]
xi = lambda *k: at_outcome('xi')(*k)

hypotheses = [
    sign(lambda: (beta, 0)) > 0,
    sign(lambda: (beta, 1)) < 0,
    sign(lambda: (T, 1)) >= 0,
    sign(lambda: (D, 0)) > 0,
    all(column(lambda: all((sign(lambda: (given(lambda: xi(name), lambda: [xi(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= name - 1]), 0)) == 0) for name in span(1, T)))),
]
holds = sign(lambda: (E(lambda: norm(Sum(lambda t: beta**(T - t) * xi(t), 1, T))), E(lambda: root(Sum(lambda t: beta**(2 * T - 2 * t) * norm(xi(t))**2, 1, T))))) <= 0
print('B/theorem-5.1/B.2/step-2[printed]')
print("left side:", nstr(E(lambda: norm(Sum(lambda t: beta**(T - t) * xi(t), 1, T))), 30))
print("right side:", nstr(E(lambda: root(Sum(lambda t: beta**(2 * T - 2 * t) * norm(xi(t))**2, 1, T))), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
