"""The bounds that papers use without a word, in the forms in which they print them."""

from ..laws import a, axiom, g, hi, j, k, lemma, lo, n, r, u, v, x, y, z
from ..terms import ONE, Term
from .binders import ForAll, MaxOver, Product, Sum
from .logic import Eq, Ne
from .norms import norm
from .powers import exp, log, sqrt

_K = (k, lo, hi)

lemma("by-a-bound", [r >= 0, x <= y, z >= r * (y - x)], z >= 0)
lemma("by-an-equation", [Eq(x, y), z >= r * (y - x)], z >= 0)
lemma("equal-norms", [Eq(u, v)], Eq(norm(u), norm(v)) & Eq(norm(u) ** 2, norm(v) ** 2))
lemma("young-for-vectors", [r > 0], norm(u + v) ** 2 <= (1 + r) * norm(u) ** 2 + (1 + 1 / r) * norm(v) ** 2)
lemma("power-below-exp", [x >= 0, r >= 0], x**r <= exp(r * (x - 1)))
lemma("exp-of-a-loss", [x <= 0], exp(x) <= 1 + x + x**2 / 2)
lemma("exp-below-a-parabola", [x <= 1], exp(x) <= 1 + x + x**2)
lemma("log-above-a-parabola", [x * 2 >= -1], log(1 + x) >= x - x**2)

# A falling function's sum lies between two integrals. The upper one may go on to y, so the sum may be empty.
_FROM: Term = lo + z
_UP_TO = [y >= hi + z, y >= lo + z]
_HARMONIC: Term = Sum(1 / (k + z), _K)
_POWERS: Term = Sum((k + z) ** -r, _K)
lemma("falling-harmonic-sum", [_FROM > 0, *_UP_TO], log(y) - log(_FROM) + ONE / _FROM >= _HARMONIC)
lemma("falling-harmonic-sum-from-below", [_FROM > 0, lo <= hi + 1], log(hi + z + 1) - log(_FROM) <= _HARMONIC)
axiom(
    "falling-power-sum",
    [_FROM > 0, r >= 0, Ne(r, 1), *_UP_TO],
    _FROM**-r + (y ** (1 - r) - _FROM ** (1 - r)) / (1 - r) >= _POWERS,
)
axiom(
    "falling-power-sum-from-below",
    [_FROM > 0, r >= 0, Ne(r, 1), lo <= hi + 1],
    ((hi + z + 1) ** (1 - r) - _FROM ** (1 - r)) / (1 - r) <= _POWERS,
)

_RATE = [x >= 0, x < 1, lo <= hi + 1]
lemma("discounted-sum", [*_RATE, n >= hi], Sum(x ** (n - k), _K) <= 1 / (1 - x))
lemma("geometric-tail", [*_RATE, lo + n >= 0], Sum(x ** (k + n), _K) <= 1 / (1 - x))
lemma("counted-geometric-tail", [x > 0, x < 1, lo >= 0, lo <= hi + 1], Sum(k * x ** (k - 1), _K) <= 1 / (1 - x) ** 2)

_NOT_NEGATIVE, _PRODUCT = ForAll(a[k] >= 0, _K), Product(a[k], _K)
_SO_FAR: Term = z + Sum(a[j], (j, lo, k))
axiom(
    "sum-over-roots",
    [z >= 0, _NOT_NEGATIVE, ForAll(_SO_FAR > 0, _K)],
    Sum(a[k] / sqrt(_SO_FAR), _K) <= 2 * sqrt(z + Sum(a[k], _K)) - 2 * sqrt(z),
)
lemma("product-of-exponentials", [], Eq(Product(exp(a[k]), _K), exp(Sum(a[k], _K))))
lemma("product-below-exp", [_NOT_NEGATIVE], exp(Sum(a[k] - 1, _K)) >= _PRODUCT)
lemma("first-factor", [lo <= hi], Eq(_PRODUCT, a[lo] * Product(a[k], (k, lo + 1, hi))))
lemma("maximum-below-the-sum", [lo <= hi, _NOT_NEGATIVE], MaxOver(a[j], (j, lo, hi)) <= Sum(a[k], _K))
lemma(
    "square-of-a-weighted-sum",
    [_NOT_NEGATIVE],
    norm(Sum(a[k] * g[k], _K)) ** 2 <= Sum(a[k], _K) * Sum(a[k] * norm(g[k]) ** 2, _K),
)
