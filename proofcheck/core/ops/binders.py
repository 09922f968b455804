"""Sums, products, extremes and quantifiers over a range of integers."""

from ..laws import a, always, axiom, b, c, g, h, hi, j, k, lemma, lo, m, n, on_demand, p, x
from ..operations import Binder, Latex, Requirement, Visibility, common_type, derived, whole_if_all
from ..terms import ONE, ZERO, Name, Over, Term
from ..traverse import unused_name
from ..types import Type
from .internal import ArgMax, given, is_integer
from .logic import ALWAYS, NEVER, And, Eq, If
from .norms import norm
from .piecewise import Abs
from .powers import exp, log

__all__ = ["Exists", "ForAll", "MaxOver", "MinOver", "Product", "Sum", "binomial"]

QUANTIFIERS = ("ForAll", "Exists")

_LIMITS = (Type.REAL, Type.REAL)
_OF_NUMBERS = {"takes": (Type.REAL, *_LIMITS), "gives": lambda body, *_: whole_if_all(body)}
_OF_CONDITIONS = {"takes": (Type.BOOL, *_LIMITS), "gives": Type.BOOL}
_K = (k, lo, hi)


def _binder(name: str, joins: str, empty: Term | None, latex: str, mpmath: str, **rules: object) -> Binder:
    code = mpmath if "{" in mpmath else mpmath + "(({0}) for {index} in span({1}, {2}))"
    return Binder(name=name, joins=joins, empty=empty, latex=Latex(latex), mpmath=code, **rules)  # type: ignore[arg-type]


ForAll = _binder("ForAll", "and", ALWAYS, r"\forall", "all", **_OF_CONDITIONS)
Exists = _binder("Exists", "or", NEVER, r"\exists", "any", **_OF_CONDITIONS)

axiom("induction", [(hi < lo) | p[lo], ForAll(~p[k] | p[k + 1], (k, lo, hi - 1))], ForAll(p[k], _K))

lemma(
    "contraction", [x >= 0, lo <= hi, a[lo] >= 0, ForAll(a[k + 1] >= x * a[k], (k, lo, hi - 1))], ForAll(a[k] >= 0, _K)
)

Sum = _binder(
    "Sum", "+", ZERO, r"\sum", "Sum(lambda {index}: {0}, {1}, {2})",
    takes=(Type.VALUE, *_LIMITS), gives=lambda body, *_: common_type(body),
)  # fmt: skip

_A, _B = Sum(a[k], _K), Sum(b[k], _K)
axiom("termwise", [ForAll(a[k] <= b[k], _K)], _A <= _B)
axiom("strictly-termwise", [lo <= hi, ForAll(a[k] < b[k], _K)], _A < _B)
axiom("empty-sum", [hi < lo], Eq(_A, 0))
axiom("one-term", [lo <= n, n <= hi, ForAll(a[k] >= 0, _K)], a[n] <= _A)
axiom("telescoping", [lo <= hi + 1, ForAll(a[k] <= b[k] - b[k - 1], _K)], b[hi] - b[lo - 1] >= _A)
axiom("geometric-sum", [lo >= 0, lo <= hi + 1], Eq((1 - x) * Sum(x**k, _K), x**lo - x ** (hi + 1)))
axiom("triangle-for-sums", [], norm(Sum(g[k], _K)) <= Sum(norm(g[k]), _K))
axiom("triangle-for-numbers", [], Abs(_A) <= Sum(Abs(a[k]), _K))
axiom(
    "weighted-cauchy-schwarz",
    [ForAll(And(a[k] >= 0, b[k] >= 0, c[k] ** 2 <= a[k] * b[k]), _K)],
    Sum(c[k], _K) ** 2 <= _A * _B,
)
axiom(
    "weighted-cauchy-schwarz-for-vectors",
    [ForAll(And(a[k] >= 0, b[k] >= 0, norm(g[k]) ** 2 <= a[k] * b[k]), _K)],
    norm(Sum(g[k], _K)) ** 2 <= _A * _B,
)
axiom("exchange-of-sums", [], Eq(Sum(Sum(h[k, j], (j, m, n)), _K), Sum(Sum(h[k, j], _K), (j, m, n))))
axiom("sum-of-squares", [ForAll(a[k] >= 0, _K)], Sum(a[k] ** 2, _K) <= _A**2)

Product = _binder("Product", "*", ONE, r"\prod", "mp.fprod", **_OF_NUMBERS)

_P = Product(a[k], _K)
axiom("positive-product", [ForAll(a[k] > 0, _K)], _P > 0, always(_P))
_ORDERED = ForAll((a[k] >= 0) & (a[k] <= b[k]), _K)
axiom("factorwise", [_ORDERED], (ZERO <= _P) & (Product(b[k], _K) >= _P), always(_P, b=1))
axiom("product-as-exp", [ForAll(a[k] > 0, _K)], Eq(_P, exp(Sum(log(a[k]), _K))))
axiom("logarithm-of-a-product", [ForAll(a[k] > 0, _K)], Eq(log(_P), Sum(log(a[k]), _K)))
axiom("last-factor", [lo <= hi], Eq(_P, Product(a[k], (k, lo, hi - 1)) * a[hi]), on_demand(_P))
axiom("means-inequality", [lo <= hi, ForAll(a[k] >= 0, _K)], (_A / (hi - lo + 1)) ** (hi - lo + 1) >= _P, on_demand(_P))
axiom("empty-product", [hi < lo], Eq(_P, 1), on_demand(_P))

MaxOver = _binder("MaxOver", "Max", None, r"\max", "max", **_OF_NUMBERS)
MinOver = _binder(
    "MinOver", "Min", None, r"\min", "min", **_OF_NUMBERS,
    definition=lambda over: -Over("MaxOver", over.index, -over.body, over.low, over.high),
)  # fmt: skip

_LARGEST, _AT = MaxOver(a[j], (j, lo, hi)), ArgMax(a[j], (j, lo, hi))
axiom("below-the-maximum", [], ForAll(a[k] <= _LARGEST, _K), always(_LARGEST))
axiom("attained-maximum", [lo <= hi], And(lo <= _AT, hi >= _AT, Eq(_LARGEST, a[_AT])))
axiom("wider-maximum", [lo <= hi, hi <= n], MaxOver(a[j], (j, lo, n)) >= _LARGEST)


def _falling_product(x: Term, count: Term) -> Term:
    index = Name(unused_name("#j", x.free | count.free), Type.INT)
    return given(If(count < 0, ZERO, Product((x - index + 1) / index, (index, ONE, count))), x)


binomial = derived(
    "binomial", (Type.REAL, Type.REAL), whole_if_all, visibility=Visibility.RESERVED,
    latex=Latex(r"\binom{#1}{#2}", binds="atom"), mpmath="(mpf(0) if {1} < 0 else mp.binomial({all}))",
    domain=lambda x, k: [Requirement(is_integer(k), "a binomial coefficient whose lower entry is not an integer")],
    definition=_falling_product, is_atomic=True,
)  # fmt: skip
