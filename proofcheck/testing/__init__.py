"""Assertions about claims, for ordinary tests. They take the arguments of `check`, and pay no heed to lock files."""

from __future__ import annotations

from typing import Any

from ..api import check
from ..audit.results import Audit
from ..audit.subjects import Target
from ..report.terminal import described
from ..verdicts import Verdict

__all__ = ["assert_not_refuted", "assert_proved"]


def assert_proved(*targets: Target, **options: Any) -> Audit:
    """Every claim and step is proved."""
    __tracebackhide__ = True
    return _expect(check(*targets, **options), Verdict.PROVED)


def assert_not_refuted(*targets: Target, **options: Any) -> Audit:
    """Every claim and step is proved, or was searched and not broken."""
    __tracebackhide__ = True
    return _expect(check(*targets, **options), Verdict.PROVED, Verdict.UNREFUTED)


def _expect(audit: Audit, *verdicts: Verdict) -> Audit:
    __tracebackhide__ = True
    if others := [each for each in audit if each.verdict not in verdicts]:
        raise AssertionError("\n".join([f"expected {' or '.join(verdicts)}:", *map(described, others)]))
    return audit
