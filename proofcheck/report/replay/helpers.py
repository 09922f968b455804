"""The functions that a script may need. Each script gets the text of those that it calls, without the annotations."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

Body = Callable[..., Any]

outcomes: list[tuple[Any, dict[str, Any]]] = []
now = [0]
pending: list[Body] = []
means: dict[Any, Any] = {}
DIGITS = 150


def sign(sides: Body) -> int:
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


def root(x: Any) -> Any:
    """A rounding error may have made a 0 negative."""
    return (0 * x if -(mpf(10) ** (-DIGITS // 3)) < x < 0 else x) ** 0.5


def whole(term: Body) -> Any:
    """Its floor. Rounding errors must not carry a number past an integer."""
    nearest = nint(term())
    return nearest - 1 if sign(lambda: (term(), nearest)) < 0 else nearest


def is_tiny(x: Any) -> bool:
    return bool(norm(x, inf) <= mpf(10) ** (-DIGITS // 3))


def inner(u: Any, v: Any) -> Any:
    """A product with 1 rounds to the digits in use, so that `sign` can tell a tie."""
    return fdot(1 * u, 1 * v) if isinstance(u, matrix) and isinstance(v, matrix) else mpf(0)


def span(low: Any, high: Any) -> list[Any]:
    return [mpf(k) for k in range(int(nint(low)), int(nint(high)) + 1)]


def Sum(term: Body, low: Any, high: Any) -> Any:
    total = mpf(0)
    for k in span(low, high):
        total = total + term(k)
    return total


def sequence(*terms: Any) -> Body:
    """Indexed from 1."""
    numbered = dict(enumerate(terms, 1))
    return lambda k: numbered[int(nint(k))]


def indexed(terms: Any, *firsts: Any) -> Body:
    """A sequence with these first indices, from nested lists."""

    def term(*indices: Any) -> Any:
        found = terms
        for index, first in zip(indices, firsts, strict=True):
            found = dict(enumerate(found))[int(nint(index - first))]
        return found

    return term


def entry(array: Any, row: Any, place: Any = 1) -> Any:
    return array[int(nint(row)) - 1, int(nint(place)) - 1] if isinstance(array, matrix) else array


def sized(value: Any, rows: Any, width: Any = 1) -> Any:
    """A 0 is written as a number."""
    return value if isinstance(value, matrix) else mp.zeros(int(nint(rows)), int(nint(width)))


def p_norm(v: Any, p: Any) -> Any:
    return mp.fsum(abs(x) ** p for x in v) ** (1 / p)


def any_norm(pair: Any, v: Any) -> Any:
    """The pair is a matrix W and a p, for the p-norm of W v."""
    return norm(pair[0] * v, pair[1])


def dual(pair: Any, v: Any) -> Any:
    return norm(mp.inverse(pair[0]).T * v, {1: inf, 2: 2, inf: 1}[pair[1]])


def trace(a: Any) -> Any:
    return mp.fsum(a[k, k] for k in range(a.rows))


def is_symmetric(term: Body) -> bool:
    return sign(lambda: (term(), term().T)) == 0


def eigenvalues(a: Any) -> Any:
    return mp.eigsy((a + a.T) / 2, eigvals_only=True)


def of_eigenvalues(function: Body, a: Any) -> Any:
    values, basis = mp.eigsy((a + a.T) / 2)
    return basis * mp.diag([function(x) for x in values]) * basis.T


def mpow(a: Any, p: Any) -> Any:
    return a ** int(p) if p == nint(p) else of_eigenvalues(lambda x: root(x) ** (2 * p), a)


def polar(a: Any) -> Any:
    left, _, right = mp.svd_r(a)
    return left[:, : min(a.rows, a.cols)] * right[: min(a.rows, a.cols), :]


def remembered(function: Body) -> Body:
    """Where a recurrence runs deeper than Python allows, it is taken up again at its deepest term."""
    known: dict[object, Any] = {}

    def value(*index: Any) -> Any:
        state = mp.dps, now[0]

        def compute() -> None:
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


def column(term: Body) -> list[Any]:
    """Its value at each outcome."""
    before, values = now[0], []
    for now[0] in range(len(outcomes)):
        values.append(term())
    now[0] = before
    return values


def E(term: Body) -> Any:
    return sum((chance * value for (chance, _), value in zip(outcomes, column(term), strict=True)), mpf(0))


def at_outcome(name: str) -> Any:
    return outcomes[now[0]][1][name]


def normal() -> list[tuple[Any, Any]]:
    """Three points with the standard law's first five moments stand in for it. Other means are approximate."""
    return [(mpf(weight) / 6, x * root(mpf(3))) for weight, x in ((1, -1), (4, 0), (1, 1))]


def uniform() -> list[tuple[Any, Any]]:
    """Three points with the standard law's first five moments stand in for it. Other means are approximate."""
    return [(mpf(weight) / 18, mpf(1) / 2 + x * root(mpf(3) / 20)) for weight, x in ((5, -1), (8, 0), (5, 1))]


def exponential() -> list[tuple[Any, Any]]:
    """Three points with the standard law's first five moments stand in for it. Other means are approximate."""
    return [(x / (4 * mp.laguerre(4, 0, x)) ** 2, x) for x in mp.polyroots([1, -9, 18, -6], 200, extraprec=99)]


def moved(law: list[tuple[Any, Any]], location: Any, scale: Any) -> list[tuple[Any, Any]]:
    return [(chance, location + scale * x) for chance, x in law]


def draw(name: str, law: list[tuple[Any, Any]], spans: list[list[Any]], shape: list[Any]) -> None:
    """Each term and coordinate is an independent draw. Where there are too many cases, 200 are sampled."""
    count = int(nint(mp.fprod([*map(len, spans), *shape])))
    if len(outcomes) * len(law) ** count <= 3000:
        cases = [(mp.fprod(p for p, _ in c), [x for _, x in c]) for c in itertools.product(law, repeat=count)]
    else:
        chooser, weights, many = random.Random(name), [float(p) for p, _ in law], max(10, 200 // len(outcomes))
        cases = [(mpf(1) / many, chooser.choices([x for _, x in law], weights, k=count)) for _ in range(many)]

    def shaped(numbers: list[Any]) -> Any:
        stream, (rows, width) = iter(numbers), (span(1, each) for each in [*shape, 1, 1][:2])
        terms = {
            index: matrix([[next(stream) for _ in width] for _ in rows]) if shape else next(stream)
            for index in itertools.product(*spans)
        }
        return (lambda *index: terms[tuple(map(nint, index))]) if spans else terms[()]

    outcomes[:] = [(p * q, {**row, name: shaped(numbers)}) for p, row in outcomes for q, numbers in cases if q > 0]


def by_rounds(rounds: int, cases: list[tuple[Any, dict[str, Any]]], filtrations: list[str]) -> list[Any]:
    """All outcomes, if each round has one of the cases, independently. A filtration learns round t at time t."""
    found = []
    for path in itertools.product(range(len(cases)), repeat=rounds):
        row: dict[str, Any] = {name: sequence(*(cases[k][1][name] for k in path)) for name in cases[0][1]}
        row |= dict.fromkeys(filtrations, tuple(enumerate(path, 1)))
        found.append((mp.fprod(cases[k][0] for k in path), row))
    return found


def news(branch: Any, time: Any) -> list[Any]:
    """What a filtration has learnt by then."""
    return [each for pair in branch if pair[0] <= nint(time) for each in pair]


def label(values: Any) -> str:
    numbers = (x for each in values for x in (each if isinstance(each, matrix) else [each]))
    return str([x if isinstance(x, int) else nstr(0 * x if is_tiny(x) else x, 40) for x in numbers])


def labels(term: Body) -> list[str]:
    """Outcomes at which the terms are equal have one label."""
    return column(lambda: label(term()))


def by_label(names: list[Any], term: Body = lambda: 1) -> dict[Any, Any]:
    """The mean of the term over the outcomes with each label, times their probability."""
    sums: dict[Any, Any] = {}
    for name, (chance, _), value in zip(names, outcomes, column(term), strict=True):
        sums[name] = sums.get(name, 0) + chance * value
    return sums


def given(term: Body, field: Body) -> Any:
    """A conditional mean. It is worked out for all outcomes at once, and kept under the names that it uses."""
    cells = (cell for each in (term, field) for cell in each.__closure__ or ())
    key = id(term.__code__), mp.dps, *(repr(cell.cell_contents) for cell in cells)
    if key not in means:
        names = labels(field)
        sums, chances = by_label(names, term), by_label(names)
        of_cell = {name: sums[name] / chances[name] for name in sums}
        means[key] = [of_cell[name] for name in names]
    return means[key][now[0]]


def independent(parts: Sequence[Body], alike: bool = False) -> bool:
    names = [labels(each) for each in parts]
    laws, joint = [by_label(each) for each in names], by_label(list(zip(*names, strict=True))) if parts else {}
    same = all(is_tiny(law.get(x, 0) - laws[0][x]) for law in laws for x in laws[0])
    products = {key: mp.fprod(law[x] for law, x in zip(laws, key, strict=True)) for key in joint}
    return (same or not alike) and all(is_tiny(joint[key] - products[key]) for key in joint)


def has_law(term: Body, law: list[tuple[Any, Any]]) -> bool:
    chances = by_label(labels(term))
    return all(is_tiny(chances.get(label([x]), 0) - chance) for chance, x in law)


def known(term: Body, field: Body) -> bool:
    values: dict[str, Any] = {}
    return all(is_tiny(values.setdefault(name, x) - x) for name, x in zip(labels(field), column(term), strict=True))


def subgaussian(term: Body, scale: Body, field: Body) -> bool:
    laws: dict[Any, dict[Any, Any]] = {}
    for cell, x, s, (chance, _) in zip(labels(field), column(term), column(scale), outcomes, strict=True):
        law = laws.setdefault(cell, {})
        law[x, s] = law.get((x, s), 0) + chance
    distinct = {
        label(y for pair, p in law.items() for y in (*pair, p / sum(law.values()))): law for law in laws.values()
    }

    def holds(law: dict[Any, Any], c: Any) -> bool:
        mean = sum(p * mp.exp(c * x) for (x, _), p in law.items()) / sum(law.values())
        return all(mp.log(mean) - (c * s) ** 2 / 2 < mpf(10) ** (-DIGITS // 3) for _, s in law)

    return all(holds(law, c * mpf(k) / 8) for law in distinct.values() for c in samples(0) for k in range(8, 16))


def samples(dimension: Any) -> list[Any]:
    """Reals if the dimension is 0, and otherwise vectors. A condition for all values is tested only at these."""
    chooser, sizes = random.Random(0), [mpf(x) / 16 for x in (0, 1, -1, 8, -8, 16, -16, 25, -40, 64, -160, 999, -16000)]
    if not dimension:
        return sizes
    return [x * matrix([1, *(chooser.randint(-9, 9) / mpf(4) for _ in span(2, dimension))]) for x in sizes]


def region(kind: str, first: Any, second: Any) -> Any:
    """A ball has a centre and a radius, and a box two corners. A half-space is inner(first, x) <= second."""

    def proj(x: Any) -> Any:
        x = 1 * x + 0 * first
        if kind == "box":
            return matrix([max(1 * low, min(1 * high, each)) for low, high, each in zip(first, second, x, strict=True)])
        if kind == "ball":
            return x if norm(x - first) <= second else first + second / norm(x - first) * (x - first)
        return x - max(0, inner(first, x) - second) / inner(first, first) * first

    return SimpleNamespace(proj=proj, diameter=lambda: 2 * second if kind == "ball" else norm(1 * second - 1 * first))


def bent(offset: Any, linear: Any, bends: list[Any]) -> Any:
    """An affine map, and parts that are clamped to [-1, 1]."""

    def value(x: Any) -> Any:
        x = 1 * x + 0 * offset
        return sum((max(-1, min(1, inner(d, x) + shift)) * image for image, d, shift in bends), offset + linear * x)

    return SimpleNamespace(value=value)


def interpolant(points: list[Any], values: list[Any], gradients: list[Any], least: Any, most: Any) -> Any:
    """Less least/2*norm(x)**2, it is the largest of some affine functions, smoothed unless `most` is infinite."""

    def at(x: Any) -> tuple[Any, Any]:
        x, room = 1 * x + 0 * points[0], 1 / (most - least)
        slopes = [g - least * p for p, g in zip(points, gradients, strict=True)]
        heights = [
            y - least * inner(p, p) / 2 + inner(s, x - p) + room * inner(s, s) / 2
            for p, y, s in zip(points, values, slopes, strict=True)
        ]
        found = []
        for count in range(1, min(len(points), len(x) + 1) + 1 if room else 2):
            for chosen in itertools.combinations(range(len(points)), count):
                rows = [[*(room * inner(slopes[i], slopes[j]) for j in chosen), 1] for i in chosen]
                try:
                    shares = list(mp.lu_solve(matrix([*rows, [1] * count + [0]]), [*(heights[i] for i in chosen), 1]))
                except (ZeroDivisionError, TypeError):
                    continue
                if min(shares[:count]) >= 0:
                    slope = sum(a * slopes[i] for a, i in zip(shares, chosen, strict=False))
                    height = sum(a * heights[i] for a, i in zip(shares, chosen, strict=False))
                    found.append((height - room * inner(slope, slope) / 2, slope))
        height, slope = max(found, key=lambda each: each[0])
        return height + least * inner(x, x) / 2, slope + least * x

    def prox(x: Any, step: Any) -> Any:
        return next(1 * p for p, g in zip(points, gradients, strict=True) if is_tiny(p + step * g - x))

    return SimpleNamespace(value=lambda x: at(x)[0], grad=lambda x: at(x)[1], prox=prox, infimum=lambda: min(values))


def lowest(paraboloid: Body, dimension: Any) -> Any:
    """The least value of a round one."""
    axes = [matrix([int(i == k) for i in span(1, dimension)]) for k in span(1, dimension)]
    middle, ends = paraboloid(0 * axes[0]), [(paraboloid(each), paraboloid(-each)) for each in axes]
    return middle - sum((right - left) ** 2 / (8 * (right + left - 2 * middle)) for right, left in ends)


def integral(body: Body, low: Any, high: Any) -> Any:
    """In fewer digits, and in pieces, so that no narrow peak is missed."""
    cuts = sorted({0, *(side * mpf(4) ** k for side in (1, -1) for k in range(-8, 12))})
    if high < low:
        return -integral(body, high, low)
    with mp.workdps(25):
        return mp.quad(body, [low, *(each for each in cuts if low < each < high), high])


def series(term: Body, low: Any, high: Any) -> Any:
    """Its first 5,000 terms are added up. Past them, the terms of each block are taken to be like its middle one."""
    if low == -inf:
        return series(lambda k: term(-k), max(1, -high), inf) + (series(term, 0, high) if high >= 0 else 0)
    if high < inf:
        return Sum(term, low, high)
    with mp.workdps(25):
        total, start = Sum(term, low, low + 4999), 5000
        while start < 10**20:
            half = start // 400
            block = (2 * half + 1) * term(mpf(low) + start + half)
            total, start = total + block, start + 2 * half + 1
            if abs(block) <= abs(total) / 10**25:
                break
        return total


def supremum(body: Body, low: Any, high: Any) -> Any:
    """At the best point of a grid, which is refined around it again and again."""

    def point(t: Any) -> Any:
        stretch = mp.exp(2 * mp.sinh(t))
        if low == -inf:
            return stretch - 1 / stretch if high == inf else high - 1 / stretch
        return low + stretch if high == inf else low + (high - low) * stretch / (1 + stretch)

    centre, width = mpf(0), mpf(4)
    with mp.workdps(60):
        for _ in range(8):
            grid = [max(-4, min(4, centre + width * k / 200)) for k in range(-200, 201)]
            centre, width = max(grid, key=lambda t: body(point(t))), width / 100
        return body(point(centre))


def long_sum(term: Body, low: Any, high: Any) -> Any:
    """Between its first and last 200 terms, the integral stands in for it."""
    if high - low < 500:
        return Sum(term, low, high)
    with mp.workdps(25):
        cuts = mp.linspace(mp.log(199.5), mp.log(high - low - 199.5), 9)
        middle = mp.quad(lambda u: term(low + mp.exp(u)) * mp.exp(u), cuts)
    return Sum(term, low, low + 199) + middle + Sum(term, high - 199, high)


def long_span(low: Any, high: Any) -> list[Any]:
    """Its first and last indices."""
    return span(low, high) if high - low < 40 else span(low, low + 19) + span(high - 19, high)
