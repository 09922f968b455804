"""The files in released/ were written at commit 9b0e1db. Every later version must open them as they are."""

import json
import shutil

import pytest

from proofcheck import check
from tests.helpers import ROOT, command


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests" / "released", tmp_path / "stored")


def recorded(folder):
    """A function's formula is only for display, and is made anew from its numbers."""
    text = (folder / "proofcheck.lock").read_text("utf-8")
    return json.loads(text, object_hook=lambda fields: {**fields, "formula": ""} if "bowl" in fields else fields)


def test_claims_keep_their_meaning_verdict_and_witness(stored):
    before = recorded(stored)
    audit = check(stored / "claims.toml", accept=True)
    assert [each.id for each in audit if not each.recorded] == ["now-refused"]
    assert audit["now-refused"].verdict == "untested" and audit.exit_status == 2
    assert recorded(stored) == before


@pytest.mark.slow
def test_results_keep_their_fields_and_can_be_compared_and_replaced(stored):
    old = json.loads((stored / "results.json").read_text("utf-8"))
    shutil.copy(stored / "results.json", stored / "old.json")
    command("check", "claims.toml", "--json", "results.json", cwd=stored)
    new = json.loads((stored / "results.json").read_text("utf-8"))
    assert new != old and all(a.keys() <= b.keys() for a, b in zip(old["claims"], new["claims"], strict=True))
    for earlier in ("old.json", "proofcheck.lock"):
        changes = json.loads(command("diff", earlier, "results.json", "--json", "-", cwd=stored).stdout)["changes"]
        assert [each["id"] for each in changes] == ["now-refused"]
