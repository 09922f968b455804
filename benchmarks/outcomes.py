"""How a kernel grows with the number of a law's outcomes: python -m benchmarks.outcomes"""

from pathlib import Path

from proofcheck.claims.claim import parts_of
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.kernel import Kernel
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.read.paths import read_file
from proofcheck.search.models.designs import Design
from proofcheck.search.models.finite_model import FiniteModel
from proofcheck.search.models.outcome_tree import OutcomeTree

from .timing import seconds

SGD = Path(__file__).parents[1] / "lemmas" / "stochastic_gradient_descent" / "convergence.py"


def main():
    claim = next(parts_of(each)[0].statement for each in read_file(SGD) if each.id == "SGD/theorem")
    print("| Outcomes | Instructions | Compile, ms |\n| --- | --- | --- |")
    for rounds in range(1, 6):
        design = Design(2, rounds, False, ("bowl", "huber"))
        model, tree = FiniteModel(claim, design).statement, OutcomeTree(claim, design)

        def kernel(model=model):
            return Kernel(Prepared(model), 2, host())

        print(f"| {tree.count} | {kernel().size:,} | {1e3 * seconds(kernel):.0f} |")


if __name__ == "__main__":
    main()
