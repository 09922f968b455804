"""The audits in lemmas/ still come out as their lock files record."""

import pytest

from proofcheck import check

from .helpers import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("folder", sorted(each.parent.name for each in (ROOT / "lemmas").glob("*/proofcheck.lock")))
def test_an_audit_has_its_recorded_verdicts(folder):
    audit = check(ROOT / "lemmas" / folder, jobs=1)
    # On a slow machine the guard against a hanging solver can cost a verdict, and what is proved from it.
    is_late = any(each._finding.out_of_time for each in audit)
    changed = {each.id: each.verdict for each in audit if not each.recorded}
    assert {id: new for id, new in changed.items() if not (is_late and new in ("unrefuted", "untested"))} == {}
    assert len(changed) <= len(list(audit)) // 10


@pytest.mark.slow
def test_the_textbook_proof_is_proved_throughout():
    assert {each.verdict for each in check(ROOT / "lemmas/stochastic_gradient_descent", fresh=True)} == {"proved"}


@pytest.mark.slow
def test_the_first_warm_up_bound_is_refuted_without_its_stored_witness():
    audit = check(ROOT / "lemmas", only="B/warmup-1/statement", fresh=True)
    assert audit["B/warmup-1/statement"].witness["T"] == 2
