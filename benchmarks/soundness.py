"""The prover alone, with no search and no sample points, on false mutants of true claims.

python -m benchmarks.soundness [MUTANTS_PER_CLAIM [LABELLED_FILE...]]
"""

import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

from proofcheck.engine.worker import TimedOut, Worker, WorkerFailed
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request

from .hinting import citing, lemma_requests, proofs_of, written_requests
from .labelled import labelled
from .mutants import has_witness, mutants

_FILES = ("practice", "standard", "needles", "random", "descent", "steps", "arrays", "convex", "filtrations")
_FILES += ("integrals", "orders", "concentration", "rates")


def is_proved(request, work=SECOND / 2):
    """A statement with a counterexample can be neither proved nor vacuous."""
    attempts = replace(request, work=work, seconds=10), replace(request, vacuity=True, work=work / 10, seconds=10)
    return any(prove(each).proof for each in attempts)


def false_requests(request, wanted):
    """Mutants keep their claim's hints. Where it has none, two in five cite the claim itself."""
    false = islice(filter(has_witness, islice(mutants(request.statement, seed=0), 3 * wanted)), wanted)
    proofs, rng = [] if request.hints or request.earlier else proofs_of(request.statement), random.Random(0)
    for number, mutant in enumerate(false):
        if proofs and number % 5 < 2:
            yield citing(mutant, rng.choice(proofs), rng)
        else:
            yield replace(request, statement=mutant)


def trial(arguments):
    """How many mutants had a certified counterexample, how many of those had help, and those that were proved."""
    false = list(false_requests(*arguments))
    counts = Counter(mutants=len(false), helped=sum(bool(each.hints or each.earlier) for each in false))
    return counts, [f"{each.statement.goal} given {each.statement.hypotheses}" for each in false if is_proved(each)]


def _in_a_worker(arguments):
    worker, goal = Worker("benchmarks.soundness:trial"), arguments[0].statement.goal
    try:
        counts, proved = worker.call(arguments, seconds=600)
        print(f"{len(proved)} of {counts['mutants']} proved: {goal}", file=sys.stderr, flush=True)
        return counts, proved
    except (TimedOut, WorkerFailed) as error:
        print(f"Not counted: the mutants of {goal}, because of {error!r}", flush=True)
        return Counter(), []
    finally:
        worker.kill()


def main(per_claim, files):
    claims = [each for name in files or _FILES for each in labelled(name)]
    false = [Request(each.statement) for each in claims if each.truth == "false"]
    proved_false = sum(is_proved(each, 2 * SECOND) for each in false)
    print(f"{proved_false} of {len(false)} false claims were proved.", flush=True)
    work = [(Request(each.statement), per_claim) for each in claims if each.truth == "true"]
    if files:
        work += [(each, per_claim // 6) for each in false]
    else:
        work += [(each, 2 * per_claim) for each in written_requests().values()]
        work += [(each, per_claim // 4) for each in lemma_requests()]
    with ThreadPoolExecutor(2) as threads:
        trials = list(threads.map(_in_a_worker, work))
    total, wrong = sum((counts for counts, _ in trials), Counter()), [each for _, proved in trials for each in proved]
    print(f"{len(wrong)} of {total['mutants']} false mutants were proved; {total['helped']} had hints or citations.")
    print(*wrong, sep="\n")
    return bool(wrong or proved_false)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 24, sys.argv[2:]))
