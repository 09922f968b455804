"""The public interface: what `import proofcheck` gives."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from .audit.options import Options
from .audit.results import Audit, Result
from .audit.run import reading, run
from .audit.subjects import Target
from .claims.assertions import is_argmin, is_big_O, tends_to
from .claims.chains import Chain, Suffices
from .claims.claim import Claim, cite, folded
from .claims.papers import Paper, Section
from .core.ops import *  # noqa: F403
from .core.ops import PUBLIC
from .diagnose.explanation import Explanation
from .errors import BadInput
from .read.reader import read_formula
from .read.written import read_claim
from .report.destination import destination
from .verdicts import Verdict

# isort: split
# After the operations, which have modules called matrices and norms.
from .claims.builders import (
    convex_functions,
    convex_sets,
    defined,
    filtrations,
    functions,
    integers,
    maps,
    matrices,
    norms,
    real_functions,
    reals,
    subsets,
    vectors,
)

__all__ = [
    "Audit", "BadInput", "Chain", "Claim", "Explanation", "Paper", "Result", "Section", "Suffices", "Verdict", "check",
    "cite", "defined", "explain", "folded", "functions", "integers", "is_argmin", "is_big_O", "read_claim",
    "matrices", "norms", "read_formula", "reals", "subsets", "tends_to", "vectors", "convex_functions", "convex_sets",
    "filtrations", "maps", "real_functions", *PUBLIC,
]  # fmt: skip


def check(
    *targets: Target,
    only: str | Iterable[str] = (),
    budget: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    cluster: str | None = None,
    fresh: bool = False,
    accept: bool = False,
    report: str | os.PathLike[str] | None = None,
    brief: bool = False,
) -> Audit:
    """Check Claims, claim files, lemma modules and folders. The options are those of the command line.

    Raises BadInput for a path, a file or an option that cannot be used. A bad formula in a claim file leaves its own
    claim `untested`, and makes the `exit_status` 2.
    """
    options = Options(_ids(only), budget, seed, jobs, device, cluster, fresh, accept)
    return _run(targets, options if report is None or brief else replace(options, explains="for a report"), report)


def explain(
    *targets: Target,
    only: str | Iterable[str] = (),
    budget: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    cluster: str | None = None,
    fresh: bool = False,
    report: str | os.PathLike[str] | None = None,
) -> Audit:
    """As `check`, and each result that is named, false or a main statement has an `explanation`."""
    return _run(targets, Options(_ids(only), budget, seed, jobs, device, cluster, fresh, explains="on request"), report)


def _ids(only: str | Iterable[str]) -> list[str]:
    return [only] if isinstance(only, str) else list(only)


def _run(targets: Iterable[Target], options: Options, report: str | os.PathLike[str] | None) -> Audit:
    with reading(targets, options) as subjects:
        reports = None if report is None else destination(Path(report), subjects, options.only)
    audit = run(subjects, options)
    if reports is not None:
        from .report.files import write_reports  # Matplotlib is slow to import

        write_reports(audit, reports, options)
    return audit
