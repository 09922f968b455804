"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import itertools
import random
import sys
from types import SimpleNamespace

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 190
mp.dps = 3 * DIGITS
now = [0]
pending = []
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


def exponential():
    """Three points with the standard law's first five moments stand in for it. Other means are approximate."""
    return [(x / (4 * mp.laguerre(4, 0, x)) ** 2, x) for x in mp.polyroots([1, -9, 18, -6], 200, extraprec=99)]


def moved(law, location, scale):
    return [(chance, location + scale * x) for chance, x in law]


def draw(name, law, spans, shape):
    """Each term and coordinate is an independent draw. Where there are too many cases, 200 are sampled."""
    count = int(nint(mp.fprod([*map(len, spans), *shape])))
    if len(outcomes) * len(law) ** count <= 3000:
        cases = [(mp.fprod((p for p, _ in c)), [x for _, x in c]) for c in itertools.product(law, repeat=count)]
    else:
        chooser, weights, many = (random.Random(name), [float(p) for p, _ in law], max(10, 200 // len(outcomes)))
        cases = [(mpf(1) / many, chooser.choices([x for _, x in law], weights, k=count)) for _ in range(many)]

    def shaped(numbers):
        stream, (rows, width) = (iter(numbers), (span(1, each) for each in [*shape, 1, 1][:2]))
        terms = {index: matrix([[next(stream) for _ in width] for _ in rows]) if shape else next(stream) for index in itertools.product(*spans)}
        return (lambda *index: terms[tuple(map(nint, index))]) if spans else terms[()]
    outcomes[:] = [(p * q, {**row, name: shaped(numbers)}) for p, row in outcomes for q, numbers in cases if q > 0]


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
x_0 = matrix([mpf(-1)])
T = mpf(1)
# F(x) = 1/2 - 2*x
F_0 = mpf("1/2")
F_1 = matrix([mpf(-2)])
F = SimpleNamespace(
    value=lambda x: 1 * F_0 + inner(F_1, x),
    grad=lambda x: F_1,
)
beta_1 = mpf("4/5")
N = mpf(1)
t = sequence(mpf(1))
D = mpf(2)
sigma = mpf(2)
c_0 = mpf(2)

@remembered
def x_(t_):
    if t_ == 0:
        return x_0
    return 1 * x_(1 * t_ - 1) + rho_x(t_) * z(t_)

@remembered
def g(t_):
    return F.grad(x_(t_)) + xi_x(t_)

@remembered
def first_t(i):
    return mpf(1) if sign(lambda: (i, 1)) == 0 else t(1 * i - 1)

@remembered
def last(j):
    return 1 * t(j) - 1 if sign(lambda: (j, N)) < 0 else T

@remembered
def iters(j):
    return 1 * last(j) - first_t(j) + 1

@remembered
def Regret(j):
    return Sum(lambda s: beta_1**(1 * last(j) - s) * inner(g(s), 1 * z(s) - -D * F.grad(x_(first_t(j))) / norm(F.grad(x_(first_t(j))))), first_t(j), last(j))

# Each outcome's probability, and the values of the random names there
outcomes = [
    (mpf("9/100"), {'z': sequence(matrix([mpf(20)])), 'xi_x': sequence(matrix([mpf("3/10")]))}),
    (mpf("91/100"), {'z': sequence(matrix([mpf(20)])), 'xi_x': sequence(matrix([mpf("-27/910")]))}),
]
draw('rho_x', moved(exponential(), mpf(0), mpf(1) / 1), [span(mpf(1), T)], [])
rho_x = lambda *k: at_outcome('rho_x')(*k)
z = lambda *k: at_outcome('z')(*k)
xi_x = lambda *k: at_outcome('xi_x')(*k)

hypotheses = [
    all((known(lambda: z(name), lambda: [z(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= mpf(0)] + [xi_x(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= 1 * name - 1] + [rho_x(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= 1 * name - 1])) for name in span(1, T)),
    sign(lambda: (T, 1)) >= 0,
    sign(lambda: (sigma, 0)) >= 0,
    all(column(lambda: all((sign(lambda: (given(lambda: xi_x(name), lambda: [xi_x(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= 1 * name - 1] + [rho_x(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= name]), 0)) == 0) for name in span(1, T)))),
    all((sign(lambda: (E(lambda: norm(xi_x(s))**2), sigma**2)) <= 0) for s in span(1, T)),
    sign(lambda: (beta_1, 0)) > 0,
    sign(lambda: (beta_1, 1)) < 0,
    sign(lambda: (N, 1)) >= 0,
    sign(lambda: (T, N)) >= 0,
    all((sign(lambda: (first_t(i_), t(i_))) < 0) for i_ in span(1, 1 * N - 1)),
    all((sign(lambda: (t(i_), 1 * T - (1 * N - 1 - i_))) <= 0) for i_ in span(1, 1 * N - 1)),
    sign(lambda: (t(N), T)) == 0,
    sign(lambda: (D, 0)) > 0,
    independent([lambda _k=_k: [[xi_x(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= inf][_k]] for _k in range(len([xi_x(*_j) for _j in itertools.product(span(mpf(1), T)) if _j[0] <= inf]))], alike=False),
    all((sign(lambda: (E(lambda: norm(1 * xi_x(s) - E(lambda: xi_x(s)))**2), 0)) > 0) for s in span(1, T)),
    all((any((sign(lambda: (first_t(i_), s)) == 0) for i_ in span(2, N)) or sign(lambda: (E(lambda: norm(1 * xi_x(s) - E(lambda: xi_x(s)))**2), E(lambda: norm(1 * xi_x(1 * s - 1) - E(lambda: xi_x(1 * s - 1)))**2))) == 0) for s in span(2, T)),
    all((sign(lambda: (E(lambda: norm(F.grad(x_(s)) - E(lambda: F.grad(x_(s))))**2), 0)) == 0) for s in span(1, T)),
    all((any((sign(lambda: (first_t(i_), s)) == 0) for i_ in span(2, N)) or sign(lambda: (E(lambda: F.grad(x_(s))), E(lambda: F.grad(x_(1 * s - 1))))) == 0) for s in span(2, T)),
    all((sign(lambda: (Sum(lambda i_: beta_1**(1 * r - t(i_) + 1) * root(1 - beta_1**(1 * t(i_) - first_t(i_))), 1, Sum(lambda i_: mpf(1) if sign(lambda: (first_t(i_), r)) <= 0 else mpf(0), 1, N) - 1) + root(1 - beta_1**(1 * r - first_t(Sum(lambda i_: mpf(1) if sign(lambda: (first_t(i_), r)) <= 0 else mpf(0), 1, N)) + 1)), c_0)) <= 0) for r in span(1, T)),
    sign(lambda: (c_0, 1 / root(1 - beta_1))) <= 0,
]
holds = sign(lambda: (E(lambda: Sum(lambda s: beta_1**(1 * T - s) * (F.value(x_(s)) - F.value(x_(1 * s - 1))), 1, T)), -(1 - beta_1**T) * D / (1 - beta_1) * min((norm(E(lambda: F.grad(x_(s))))) for s in span(1, T)) + c_0 * sigma * D / root(1 - beta_1) + c_0 * max((E(lambda: Regret(j_)) / root(1 - beta_1**iters(j_))) for j_ in span(1, N)))) <= 0
print('A/lemma-4.5[unbounded-F]')
print("left side:", nstr(E(lambda: Sum(lambda s: beta_1**(1 * T - s) * (F.value(x_(s)) - F.value(x_(1 * s - 1))), 1, T)), 30))
print("right side:", nstr(-(1 - beta_1**T) * D / (1 - beta_1) * min((norm(E(lambda: F.grad(x_(s))))) for s in span(1, T)) + c_0 * sigma * D / root(1 - beta_1) + c_0 * max((E(lambda: Regret(j_)) / root(1 - beta_1**iters(j_))) for j_ in span(1, N)), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
