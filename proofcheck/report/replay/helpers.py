"""The functions that a script may need. Each script gets the text of those that it calls, without the annotations."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Sequence
from typing import Any

from mpmath import fdot, inf, matrix, mp, mpf, nint, norm, nstr

Body = Callable[..., Any]

outcomes: list[tuple[Any, dict[str, Any]]] = []
now = [0]
pending: list[Body] = []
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


def labels(term: Body) -> list[str]:
    """Outcomes at which the terms are equal have one label."""
    return column(lambda: str([nstr(x, 40) for each in term() for x in (each if isinstance(each, matrix) else [each])]))


def by_label(names: list[Any], term: Body = lambda: 1) -> dict[Any, Any]:
    """The mean of the term over the outcomes with each label, times their probability."""
    sums: dict[Any, Any] = {}
    for name, (chance, _), value in zip(names, outcomes, column(term), strict=True):
        sums[name] = sums.get(name, 0) + chance * value
    return sums


def independent(parts: Sequence[Body], alike: bool = False) -> bool:
    names = [labels(each) for each in parts]
    laws, joint = [by_label(each) for each in names], by_label(list(zip(*names, strict=True))) if parts else {}
    same = all(is_tiny(law.get(x, 0) - laws[0][x]) for law in laws for x in laws[0])
    products = {key: mp.fprod(law[x] for law, x in zip(laws, key, strict=True)) for key in joint}
    return (same or not alike) and all(is_tiny(joint[key] - products[key]) for key in joint)


def mean_zero_given(term: Body, known: Body) -> bool:
    return all(is_tiny(each) for each in by_label(labels(known), term).values())


def determined_by(term: Body, known: Body) -> bool:
    return len(set(zip(labels(known), labels(lambda: [term()]), strict=True))) == len(set(labels(known)))
