"""The search alone, on true claims about named laws that are equalities or nearly so. None may be called false.

python -m benchmarks.calibration [CLAIMS]
"""

import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count, islice

from proofcheck import read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.engine.decide import search_for
from proofcheck.engine.worker import Worker
from proofcheck.meter import SECOND

_WORK = SECOND / 6
_HARDEST = [
    ("Normal(0, 1)", 0, "E(exp(10*X - 50)) >= 1"),
    ("Bernoulli(1e-12)", 0, "E(X) >= 1e-12"),
    ("Bernoulli(1e-12)", 50, "E(Sum(X[s], (s, 1, 50))) >= 50e-12"),
]
_RELATIONS = ("{} >= {}", "{} <= {}", "{} == {}", "{} > {} - 1e-15", "{} < {} + 1e-9")


def _identities(rng):
    """A law, a length or 0 for one draw, a mean, and its exact value."""
    m, sd, c = rng.randint(-30, 30) / 10, rng.choice([0.001, 0.3, 1, 2, 50]), rng.randint(2, 100) / 10
    share, rare, n = rng.randint(30, 97) / 100, f"1e-{rng.randint(1, 12)}", rng.randint(9, 60)
    over = f"(s, 1, {n})"
    return [
        (f"Normal({m}, {sd})", 0, "E(X**2)", f"({m})**2 + {sd}**2"),
        (f"Normal({m}, {sd})", 0, "Var(X)", f"{sd}**2"),
        (f"Normal(0, {sd})", 0, "E(Abs(X))", f"{sd}*sqrt(2/pi)"),
        ("Normal(0, 1)", 0, f"E(cos({c}*X))", f"exp(-{c}**2/2)"),
        ("Normal(0, 1)", 0, f"E(exp({c}*X - {c}**2/2))", "1"),
        ("Normal(0, 1)", 0, f"E(X**{2 * (n // 6)})", f"factorial({2 * (n // 6)})/(2**{n // 6}*factorial({n // 6}))"),
        (f"Exponential({c})", 0, "E(X**3)", f"6/{c}**3"),
        ("Exponential(1)", 0, f"E(exp({share}*X))", f"1/(1 - {share})"),
        ("Exponential(1)", 0, f"P(X > 3*{c})", f"exp(-3*{c})"),
        ("Uniform(0, 1)", 0, f"E(X**-{share})", f"1/(1 - {share})"),
        ("Uniform(0, 1)", 0, f"E(1/{rare} if X < {rare} else 0)", "1"),
        (f"Uniform(0, {c})", 0, "E(log(X))", f"log({c}) - 1"),
        (f"Uniform(0, {c})", n, f"E(MaxOver(X[s], {over}))", f"{c}*{n}/{n + 1}"),
        ("Uniform(0, 2)", n, f"E(Product(X[s], {over}))", "1"),
        (f"Bernoulli({rare})", 0, "E(X)", rare),
        (f"Bernoulli({rare})", n, f"E(Sum(X[s], {over}))", f"{n}*{rare}"),
        (f"Bernoulli({share})", n, f"E(Product(X[s], {over}))", f"{share}**{n}"),
        ("Rademacher()", n, f"E(Sum({share}**s*X[s], {over})**2)", f"Sum({share}**(2*s), {over})"),
        ("Rademacher()", n, f"E(exp({share}*Sum(X[s], {over})))", f"cosh({share})**{n}"),
        (f"Normal(0, {sd})", n, f"E(Sum(X[s]*X[s - 1], (s, 2, {n})))", "0"),
    ]


def true_claims(seed):
    """Without end, and each only once."""
    rng, seen = random.Random(seed), set()
    identities = (each for _ in count() for each in _identities(rng))
    drawn = ((law, n, rng.choice(_RELATIONS).format(mean, f"({exact})")) for law, n, mean, exact in identities)
    for law, n, show in chain(_HARDEST, drawn):
        if (law, show) not in seen:
            seen.add((law, show))
            yield read_claim(
                show, assume=f"drawn(X, {law})", declare={"X": f"random real[{n}]" if n else "random real"}
            )


def searched(request):
    statement, seed = request
    search = search_for(statement, seed)
    search.run(_WORK)
    return "refuted" if search.checks.witnesses else str(search.open_finding().verdict)


def _verdicts(statements):
    worker = Worker("benchmarks.calibration:searched")
    try:
        return [(each, worker.call((each, seed), seconds=600)) for seed, each in statements]
    finally:
        worker.kill()


def main(claims):
    statements = list(enumerate(parts_of(each)[0].statement for each in claims))
    with ThreadPoolExecutor(2) as threads:
        found = [each for half in threads.map(_verdicts, (statements[::2], statements[1::2])) for each in half]
    wrong = [
        f"{each.goal} given {each.hypotheses}" for each, verdict in found if verdict in ("refuted", "likely-false")
    ]
    print(
        f"{len(wrong)} of {len(found)} were called false: {dict(Counter(each for _, each in found))}", *wrong, sep="\n"
    )
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(islice(true_claims(0), int(sys.argv[1]) if sys.argv[1:] else 1000)))
