"""The search alone, on true claims about functions, sets and conditional means that are equalities or nearly so.

python -m benchmarks.ties [CLAIMS]
"""

import random
import sys
from itertools import count, islice

from proofcheck import read_claim

from .calibration import main

_DECLARED = {
    **dict.fromkeys(("x", "y", "u", "v", "g", "xs"), "vector"),
    **dict.fromkeys(("n", "t", "T"), "int"),
    **dict.fromkeys(("X", "Y"), "random real"),
    **dict.fromkeys(("i", "tau"), "random int"),
    **dict.fromkeys(("Z", "w"), "random real[T]"),
    "F": "function", "f": "function[n]", "h": "convex function", "phi": "real function", "A": "map",
    "K": "convex set", "H": "filtration", "U": "random vector",
}  # fmt: skip
_DEFINED = [
    "M(z) = Sum(f[j](z), (j, 1, n))/n",
    "C(z) = F(z) + h(z)",
    "S[k] = Sum(Z[r], (r, 1, k))",
]
_OF_EQUALITIES = ("{} == {}", "{} <= {}", "{} >= {}", "{} < {} + 1e-12", "{} > {} - 1e-15")
_OF_BOUNDS = ("{} <= {}", "{} < {} + 1e-12", "not ({} > {})")
_FAIR = "T >= 1; ForAll(known(Z[k], H[k]) and E(Z[k], given=H[k-1]) == 0, (k, 1, T))"
_STOPS = f"{_FAIR}; 1 <= tau <= T; ForAll(known(tau <= k, H[k]), (k, 1, T))"
_INDEX = "n >= 1; drawn(i, UniformInt(1, n))"


def _for_all_pairs(condition):
    return f"ForAll(ForAll({condition}, u), v)"


def _equalities(c, q):
    """Hypotheses and two sides, for a positive c and a q between 0 and 1."""
    return [
        ("", "bregman(F, x, y) + bregman(F, y, x)", "inner(grad(F, x) - grad(F, y), x - y)"),
        ("n >= 1", "bregman(M, x, y)", "Sum(bregman(f[k], x, y), (k, 1, n))/n"),
        ("n >= 1; minimizes(M, xs)", "Sum(inner(grad(f[k], xs), x), (k, 1, n))", "0"),
        ("n >= 1", "trace(hessian(M, x))", "Sum(trace(hessian(f[k], x)), (k, 1, n))/n"),
        ("minimizes(F, xs)", "F(xs)", "infimum(F)"),
        ("minimizes(h, xs)", f"norm(prox(h, xs, {c}) - xs)", "0"),
        ("subgradient(h, x, g)", f"h(prox(h, x + {c}*g, {c}))", "h(x)"),
        ("convex(F); minimizes(C, xs)", f"C(prox(h, xs - {c}*grad(F, xs), {c}))", "C(xs)"),
        ("convex(F)", f"norm(prox(F, x, {c}) + {c}*grad(F, prox(F, x, {c})))", "norm(x)"),
        ("", f"inner(u, proj(K, proj(K, x) + {c}*(x - proj(K, x))))", "inner(u, proj(K, x))"),
        ("minimizes(F, xs, K)", f"norm(proj(K, xs - {c}*grad(F, xs)) - x)", "norm(xs - x)"),
        ("convex(phi); concave(phi)", f"phi({q}*a + (1 - {q})*b)", f"{q}*phi(a) + (1 - {q})*phi(b)"),
        ("increasing(phi)", "phi(Max(a, b))", "Max(phi(a), phi(b))"),
        (_for_all_pairs("inner(A(u) - A(v), u - v) == 0"), "inner(A(x) - A(y), x - y)", "0"),
        ("", "E(Var(X, given=H[t])) + Var(E(X, given=H[t]))", "Var(X)"),
        ("", "E(Var(X, given=Y)) + Var(E(X, given=Y))", "Var(X)"),
        ("known(Y, H[t])", "E(X*Y, given=H[t+1])", "Y*E(X, given=H[t+1])"),
        ("", f"E(P(X > {q}, given=H[t+1]), given=H[t])", f"P(X > {q}, given=H[t])"),
        ("independent(X, H[t])", f"E(Max(X, {q}), given=H[t-1])", f"E(Max(X, {q}))"),
        ("E(U, given=H[t]) == grad(F, x)", "E(norm(U - grad(F, x))**2) + norm(grad(F, x))**2", "E(norm(U)**2)"),
        (_FAIR, "E(S[T]**2)", "Sum(E(Z[k]**2), (k, 1, T))"),
        (f"{_FAIR}; ForAll(known(w[k], H[k-1]), (k, 1, T))", "E(Sum(w[k]*Z[k], (k, 1, T)))", "0"),
        (_STOPS, "E(S[tau]**2)", "E(Sum(Z[k]**2, (k, 1, tau)))"),
        (_INDEX, "E(inner(grad(f[i], x), u))", "inner(grad(M, x), u)"),
        (f"{_INDEX}; independent(i, H[t]); known(U, H[t])", "E(f[i](U), given=H[t])", "M(U)"),
        ("T >= 1; martingale_difference(Z)", "E(S[T]*Z[1])", "E(Z[1]**2)"),
    ]


def _bounds(c, q):
    """Each is attained."""
    change, gap = "grad(F, x) - grad(F, y)", "F(x) - F(xs)"
    dominance = f"ForAll(norm(grad(F, y))**2 >= 2*{q}*{c}*(F(y) - F(xs)), y)"
    cocoercive = _for_all_pairs(f"inner(A(u) - A(v), u - v) >= {c}*norm(A(u) - A(v))**2")
    return [
        (f"convex(F); smooth(F, {c})", f"norm({change})**2", f"2*{c}*bregman(F, x, y)"),
        (f"smooth(F, {c})", "Abs(bregman(F, x, y))", f"{c}/2*norm(x - y)**2"),
        (f"convex(F); smooth(F, {c}); minimizes(F, xs)", f"F(x - grad(F, x)/{c}) - F(xs)", f"{c}/6*norm(x - xs)**2"),
        (f"smooth(F, {c}); minimizes(F, xs); {dominance}", f"F(x - grad(F, x)/{c}) - F(xs)", f"(1 - {q})*({gap})"),
        (f"smooth(F, {c}); ForAll(F(y) >= {q}, y)", "norm(grad(F, x))**2", f"2*{c}*(F(x) - {q})"),
        (f"ForAll(hessian(F, v) >> {c}*eye(dim(x)), v)", f"{c}*norm(x - y)**2", f"inner({change}, x - y)"),
        (f"n >= 1; ForAll(smooth(f[k], {c}), (k, 1, n))", "bregman(M, x, y)", f"{c}/2*norm(x - y)**2"),
        (f"strongly_convex(h, {c})", f"(1 + {q}*{c})*norm(prox(h, x, {q}) - prox(h, y, {q}))", "norm(x - y)"),
        (f"lipschitz(h, {c})", f"norm(prox(h, x, {q}) - x)", f"{q}*{c}"),
        (f"lipschitz(h, {c}); subgradient(h, x, g)", "norm(g)", f"{c}"),
        ("u in K", "norm(proj(K, x) - u)**2 + norm(proj(K, x) - x)**2", "norm(x - u)**2"),
        (f"diameter(K) <= {c}", "norm(proj(K, x) - proj(K, y))", f"{c}"),
        (cocoercive, f"norm(x - 2*{c}*A(x) - y + 2*{c}*A(y))", "norm(x - y)"),
        (f"lipschitz(A, {q}); A(xs) == xs", "norm(A(A(x)) - xs)", f"{q}**2*norm(x - xs)"),
        (f"lipschitz(phi, {c})", "Var(phi(X), given=H[t])", f"{c}**2*Var(X, given=H[t])"),
        ("", "h(E(U, given=H[t]))", "E(h(U), given=H[t])"),
        (f"subgaussian(X, {c})", "E(X**2)", f"{c}**2"),
        (f"subgaussian(X, {c}, given=H[t])", f"E(exp({q}*X/{c}), given=H[t])", f"exp({q}**2/2)"),
        (f"{_FAIR}; ForAll(Abs(Z[k]) <= {c}, (k, 1, T))", "E(S[T]**2)", f"T*{c}**2"),
        ("X >= 0", f"{c}*P(X >= {c}, given=H[t])", "E(X, given=H[t])"),
    ]


def true_claims(seed):
    """Without end, and each only once."""
    rng, seen = random.Random(seed), set()
    for _ in count():
        c, q = rng.randint(2, 60) / 10, rng.randint(5, 95) / 100
        for claims, relations in ((_equalities(c, q), _OF_EQUALITIES), (_bounds(c, q), _OF_BOUNDS)):
            for assume, *sides in claims:
                factor = rng.choice(["", "", f"{c}*", "1e-6*", "1000*"])
                show = rng.choice(relations).format(*(f"{factor}({each})" for each in sides))
                if (assume, show) not in seen:
                    seen.add((assume, show))
                    hypotheses = [each for each in assume.split("; ") if each]
                    yield read_claim(show, assume=hypotheses, declare=_DECLARED, define=_DEFINED)


if __name__ == "__main__":
    sys.exit(main(islice(true_claims(0), int(sys.argv[1]) if sys.argv[1:] else 500)))
