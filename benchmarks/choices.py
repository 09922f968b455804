"""Hypothesis beside plain random choices, at equal work: python -m benchmarks.choices [SEEDS] [PART ...]

The parts are `shapes`, `search` and `needles`. The random peer makes the same choices, and is not charged for
Hypothesis's work, so it tries more of them.
"""

import random
import statistics
import sys
import time
from contextlib import nullcontext
from itertools import count
from typing import NamedTuple
from unittest.mock import patch

from proofcheck.core.points import scalars
from proofcheck.engine.decide import DEFAULT_WORK, search_for
from proofcheck.search import hypothesis_driver
from proofcheck.search.search import Search

from .labelled import labelled

WORK_PER_DRAW = 20
SEEKING, SHORTENING = 0.4 * DEFAULT_WORK, 0.2 * DEFAULT_WORK


def random_regimes(explore, examples, number, meter):
    """While Hypothesis would shrink a failure, it goes on drawing, until the search stops it."""
    chance, has_failed = random.Random(number), False
    for drawn in count():
        if drawn >= examples and not has_failed:
            return
        meter.spend(WORK_PER_DRAW)
        try:
            explore(lambda most: chance.randint(0, most))
        except hypothesis_driver.Broken:
            has_failed = True


def random_lists(explore, kinds, longest, examples, number, meter):
    chance = random.Random(number)
    for _ in range(examples):
        meter.spend(WORK_PER_DRAW)
        drawn = chance.choices(range(len(kinds)), k=chance.randint(1, longest))
        explore([(kind, *(chance.randint(0, most) for most in kinds[kind])) for kind in drawn])


def at_random():
    return patch.multiple(hypothesis_driver, run_hypothesis=random_regimes, run_on_lists=random_lists)


class Run(NamedTuple):
    size: int | None  # how many numbers the smallest witness has
    seconds: float


def smallest(search):
    sizes = (sum(1 for value in each.point.values() for _ in scalars(value)) for each in search.checks.witnesses)
    return min(sizes, default=None)


def by_shapes_alone(statement, seed):
    search = Search(statement, seed)
    with search.meter.allowing(SEEKING):
        while not search.is_settled:
            search.meter.spend()
            search._shapes.seek()
    if search.is_settled:
        search._shapes.shorten(search._explorer.breaking[0], SHORTENING)
    return smallest(search)


def by_the_search(statement, seed):
    """As a user gets it, after shrinking."""
    search = search_for(statement, seed)
    search.run(DEFAULT_WORK)
    if search.checks.witnesses:
        search.shrunk()
    return smallest(search)


def needs_choices(statement):
    def refused(*_):
        raise LookupError

    try:
        with patch.object(hypothesis_driver, "run_hypothesis", refused):
            Search(statement, 0).run(DEFAULT_WORK)
    except LookupError:
        return True
    return False


def compare(title, find, statements, seeds):
    def run(statement, seed, driver):
        started = time.process_time()
        with driver():
            return Run(find(statement, seed), time.process_time() - started)

    pairs = [
        [run(each, seed, driver) for driver in (nullcontext, at_random)] for each in statements for seed in range(seeds)
    ]
    found = [sum(each.size is not None for each in runs) for runs in zip(*pairs, strict=True)]
    seconds = [sum(each.seconds for each in runs) for runs in zip(*pairs, strict=True)]
    both = [(ours.size, plain.size) for ours, plain in pairs if ours.size and plain.size]
    smaller, larger = sum(a < b for a, b in both), sum(a > b for a, b in both)
    ratio = statistics.geometric_mean([a / b for a, b in both] or [1])
    print(
        f"| {title} | {len(pairs)} | {found[0]} : {found[1]} | {smaller} : {larger} | {ratio:.2f} "
        f"| {seconds[0]:.0f} : {seconds[1]:.0f} |",
        flush=True,
    )


def main(seeds, parts):
    phases = [each.statement for each in labelled("shapes") if each.id.startswith("phases-")]
    others = [each.statement for each in labelled("shapes") if not each.id.startswith("phases-")]
    simple, models = ([each for each in others if each.is_plain == is_plain] for is_plain in (True, False))
    print("Each pair is Hypothesis : random choices.")
    print("| Claims | Runs | Found | Smaller witness | Ratio of sizes | Seconds |")
    if "shapes" in parts:
        compare("One or two phases, by shapes alone", by_shapes_alone, simple, seeds)
        compare("Several phases, by shapes alone", by_shapes_alone, phases, seeds)
    if "search" in parts:
        compare("One or two phases", by_the_search, simple, seeds)
        compare("Several phases", by_the_search, phases, seeds)
        compare("Laws and functions", by_the_search, models, seeds)
    if "needles" in parts:
        files = ("needles", "practice", "arrays")
        false = (each.statement for name in files for each in labelled(name) if each.truth == "false")
        compare("Needles", by_the_search, [each for each in false if each.is_plain and needs_choices(each)], seeds)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3, sys.argv[2:] or ("shapes", "search", "needles"))
