"""Hypothesis beside plain random choices of regimes, at equal work: python -m benchmarks.choices [SEEDS]

It takes the false claims that the search's opening does not refute.
"""

import random
import statistics
import sys
from contextlib import nullcontext, suppress
from unittest.mock import patch

from proofcheck.core.points import scalars
from proofcheck.engine.decide import DEFAULT_WORK
from proofcheck.search import hypothesis_driver
from proofcheck.search.search import Search

from .labelled import labelled


def at_random(explore, examples, number):
    chance = random.Random(number)
    with suppress(hypothesis_driver.Broken):
        for _ in range(examples):
            explore(lambda most: chance.randint(0, most))


def outcome(statement, seed, driver):
    """How many numbers its smallest witness has before shrinking, or None."""
    search = Search(statement, seed)
    with patch.object(hypothesis_driver, "run_hypothesis", driver) if driver else nullcontext():
        search.run(DEFAULT_WORK)
    sizes = [sum(1 for value in each.point.values() for _ in scalars(value)) for each in search.checks.witnesses]
    return min(sizes, default=None)


def needs_choices(statement):
    def refused(*_):
        raise LookupError

    try:
        outcome(statement, 0, refused)
    except LookupError:
        return True
    return False


def main(seeds):
    false = (
        each.statement for name in ("needles", "practice", "arrays") for each in labelled(name) if each.truth == "false"
    )
    runs = [(each, seed) for each in false if each.is_plain and needs_choices(each) for seed in range(seeds)]
    ours, plain = ([outcome(*each, driver) for each in runs] for driver in (None, at_random))
    for name, sizes in (("Hypothesis", ours), ("Random choices", plain)):
        print(f"{name} found {sum(each is not None for each in sizes)} of {len(runs)}.")
    both = [pair for pair in zip(ours, plain, strict=True) if None not in pair]
    smaller, larger = sum(a < b for a, b in both), sum(a > b for a, b in both)
    ratio = statistics.geometric_mean(a / b for a, b in both)
    print(f"Its witness is smaller in {smaller} runs and larger in {larger}. The mean ratio of sizes is {ratio:.2f}.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
