"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import itertools
import random
import sys

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

DIGITS = 190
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


def exponential():
    """Three points with the standard law's first five moments stand in for it. Other means are approximate."""
    return [(x / (4 * mp.laguerre(4, 0, x)) ** 2, x) for x in mp.polyroots([1, -9, 18, -6], 200, extraprec=99)]


def moved(law, location, scale):
    return [(chance, location + scale * x) for chance, x in law]


def draw(name, law, length, dimension):
    """Each term and coordinate is an independent draw. Where there are too many cases, 200 are sampled."""
    count = (1 if length is None else length) * (dimension or 1)
    if len(outcomes) * len(law) ** count <= 3000:
        cases = [(mp.fprod((p for p, _ in c)), [x for _, x in c]) for c in itertools.product(law, repeat=count)]
    else:
        chooser, weights, many = (random.Random(name), [float(p) for p, _ in law], max(10, 200 // len(outcomes)))
        cases = [(mpf(1) / many, chooser.choices([x for _, x in law], weights, k=count)) for _ in range(many)]

    def shaped(numbers):
        terms = [matrix(numbers[k:k + dimension]) for k in range(0, count, dimension)] if dimension else numbers
        return terms[0] if length is None else sequence(*terms)
    outcomes[:] = [(p * q, {**row, name: shaped(numbers)}) for p, row in outcomes for q, numbers in cases if q > 0]


def labels(term):
    """Outcomes at which the terms are equal have one label."""
    return column(lambda: str([nstr(x, 40) for each in term() for x in (each if isinstance(each, matrix) else [each])]))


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


def mean_zero_given(term, known):
    return all((is_tiny(each) for each in by_label(labels(known), term).values()))


def determined_by(term, known):
    return len(set(zip(labels(known), labels(lambda: [term()]), strict=True))) == len(set(labels(known)))


# The witness
x_0 = matrix([mpf(-1)])
T = mpf(1)
F_0 = mpf("1/2")
F_1 = matrix([mpf(-2)])
F = lambda x: 1 * F_0 + inner(F_1, x)
grad_F = lambda x: F_1
infimum_F = lambda: F_0
beta_1 = mpf("4/5")
N = mpf(1)
t = sequence(mpf(1))
sigma = mpf(2)
D = mpf(2)
c_0 = mpf(2)

@remembered
def x_(t_):
    if t_ == 0:
        return x_0
    return 1 * x_(1 * t_ - 1) + rho_x(t_) * z(t_)

@remembered
def g(t_):
    return grad_F(x_(t_)) + xi_x(t_)

@remembered
def first_t(i):
    return mpf(1) if sign(lambda: (i, 1)) == 0 else t(1 * i - 1)

# Each outcome's probability, and the values of the random names there
outcomes = [
    (mpf("9/100"), {'z': sequence(matrix([mpf(20)])), 'xi_x': sequence(matrix([mpf("3/10")]))}),
    (mpf("91/100"), {'z': sequence(matrix([mpf(20)])), 'xi_x': sequence(matrix([mpf("-27/910")]))}),
]
draw('rho_x', moved(exponential(), mpf(0), mpf(1) / 1), len(span(1, T)), None)
rho_x = lambda k: at_outcome('rho_x')(k)
z = lambda k: at_outcome('z')(k)
xi_x = lambda k: at_outcome('xi_x')(k)

hypotheses = [
    all(determined_by(lambda: z(k), lambda: [xi_x(_j) for _j in span(1, T) if _j <= k - 1] + [rho_x(_j) for _j in span(1, T) if _j <= k - 1]) for k in span(1, T)),
    sign(lambda: (T, 1)) >= 0,
    sign(lambda: (sigma, 0)) >= 0,
    all(mean_zero_given(lambda: xi_x(k), lambda: [xi_x(_j) for _j in span(1, T) if _j <= k - 1] + [rho_x(_j) for _j in span(1, T) if _j <= k]) for k in span(1, T)),
    all((sign(lambda: (E(lambda: norm(xi_x(s))**2), sigma**2)) <= 0) for s in span(1, T)),
    sign(lambda: (beta_1, 0)) > 0,
    sign(lambda: (beta_1, 1)) < 0,
    sign(lambda: (N, 1)) >= 0,
    sign(lambda: (T, N)) >= 0,
    all((sign(lambda: (first_t(i_), t(i_))) < 0) for i_ in span(1, 1 * N - 1)),
    all((sign(lambda: (t(i_), 1 * T - (1 * N - 1 - i_))) <= 0) for i_ in span(1, 1 * N - 1)),
    sign(lambda: (t(N), T)) == 0,
    sign(lambda: (D, 0)) > 0,
    independent([lambda k=k: [xi_x(k)] for k in span(1, T)], alike=False),
    all((sign(lambda: (E(lambda: norm(1 * xi_x(s) - E(lambda: xi_x(s)))**2), 0)) > 0) for s in span(1, T)),
    all((any((sign(lambda: (first_t(i_), s)) == 0) for i_ in span(2, N)) or sign(lambda: (E(lambda: norm(1 * xi_x(s) - E(lambda: xi_x(s)))**2), E(lambda: norm(1 * xi_x(1 * s - 1) - E(lambda: xi_x(1 * s - 1)))**2))) == 0) for s in span(2, T)),
    all((sign(lambda: (E(lambda: norm(grad_F(x_(s)) - E(lambda: grad_F(x_(s))))**2), 0)) == 0) for s in span(1, T)),
    all((any((sign(lambda: (first_t(i_), s)) == 0) for i_ in span(2, N)) or sign(lambda: (E(lambda: grad_F(x_(s))), E(lambda: grad_F(x_(1 * s - 1))))) == 0) for s in span(2, T)),
    all((sign(lambda: (Sum(lambda i_: beta_1**(1 * r - t(i_) + 1) * root(1 - beta_1**(1 * t(i_) - first_t(i_))), 1, Sum(lambda i_: mpf(1) if sign(lambda: (first_t(i_), r)) <= 0 else mpf(0), 1, N) - 1) + root(1 - beta_1**(1 * r - first_t(Sum(lambda i_: mpf(1) if sign(lambda: (first_t(i_), r)) <= 0 else mpf(0), 1, N)) + 1)), c_0)) <= 0) for r in span(1, T)),
    sign(lambda: (c_0, 1 / root(1 - beta_1))) <= 0,
]
holds = sign(lambda: (E(lambda: Sum(lambda s: beta_1**(1 * T - s) * (F(x_(s)) - F(x_(1 * s - 1))), 1, T)), -(1 - beta_1**T) * D / (1 - beta_1) * min((norm(E(lambda: grad_F(x_(s))))) for s in span(1, T)) + c_0 * sigma * D / root(1 - beta_1) + c_0 * max((E(lambda: Sum(lambda s: beta_1**((1 * t(j) - 1 if sign(lambda: (j, N)) < 0 else T) - s) * inner(g(s), 1 * z(s) - -D * grad_F(x_(first_t(j))) / norm(grad_F(x_(first_t(j))))), first_t(j), 1 * t(j) - 1 if sign(lambda: (j, N)) < 0 else T)) / root(1 - beta_1**((1 * t(j) - 1 if sign(lambda: (j, N)) < 0 else T) - first_t(j) + 1))) for j in span(1, N)))) <= 0
print('A/lemma-4.5[unbounded-F]')
print("left side:", nstr(E(lambda: Sum(lambda s: beta_1**(1 * T - s) * (F(x_(s)) - F(x_(1 * s - 1))), 1, T)), 30))
print("right side:", nstr(-(1 - beta_1**T) * D / (1 - beta_1) * min((norm(E(lambda: grad_F(x_(s))))) for s in span(1, T)) + c_0 * sigma * D / root(1 - beta_1) + c_0 * max((E(lambda: Sum(lambda s: beta_1**((1 * t(j) - 1 if sign(lambda: (j, N)) < 0 else T) - s) * inner(g(s), 1 * z(s) - -D * grad_F(x_(first_t(j))) / norm(grad_F(x_(first_t(j))))), first_t(j), 1 * t(j) - 1 if sign(lambda: (j, N)) < 0 else T)) / root(1 - beta_1**((1 * t(j) - 1 if sign(lambda: (j, N)) < 0 else T) - first_t(j) + 1))) for j in span(1, N)), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
