import json

import pytest

from proofcheck import BadInput, check
from tests.helpers import claim_file

RELEASED = """{"format": 1, "claims": [
{"file": "claims.toml", "id": "a", "verdict": "refuted", "meaning": "cfe8e9185c2d028ff5336427626f797d", "witness": {"x": "7/2"}, "worst": {"x": "sqrt(99)"}}
]}
"""  # noqa: E501


@pytest.fixture
def claims(tmp_path):
    return claim_file(tmp_path / "claims.toml", a="x < 1")


def test_an_accepted_finding_passes_until_the_claim_is_edited(claims):
    assert check(claims).exit_status == 1
    assert check(claims, accept=True).exit_status == 0
    assert check(claim_file(claims, a="x<1"))["a"].recorded
    assert check(claim_file(claims, a="x < 2")).exit_status == 1


def test_a_released_lock_file_opens_and_its_witness_is_tried_first(claims):
    claims.with_name("proofcheck.lock").write_text(RELEASED)
    assert check(claims)["a"].witness == {"x": 3.5}
    assert check(claims, fresh=True)["a"].witness == {"x": 2}


@pytest.mark.parametrize("witness", [{"x": "0"}, {"x": 5}, {"x": "y"}, {"x": None}, {"x": "1/0"}, {}, [1]])
@pytest.mark.slow
def test_a_stored_witness_is_never_taken_on_trust(claims, witness):
    lock = json.loads(RELEASED)
    lock["claims"][0].update(witness=witness, worst=witness)
    claims.with_name("proofcheck.lock").write_text(json.dumps(lock))
    assert check(claims)["a"].witness == {"x": 2}


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD", "[]", '{"format": 1, "claims": [{}]}', '{"format": 2}'])
def test_a_damaged_or_newer_lock_file_is_left_as_it_is(claims, text):
    (lock := claims.with_name("proofcheck.lock")).write_text(text)
    with pytest.raises(BadInput, match="lock file"):
        check(claims, accept=True)
    assert lock.read_text() == text


@pytest.mark.slow
def test_accepting_part_of_a_folder_keeps_the_rest(claims, tmp_path):
    other = claim_file(tmp_path / "other.toml", a="x < 3", b="x < 4")
    check(claims, accept=True)
    check(other, only="b", accept=True)
    assert [each.recorded for each in check(tmp_path)] == [True, False, True]


def test_a_recorded_proof_that_is_gone(claims, tmp_path):
    check(claims, accept=True)
    lock = json.loads((path := tmp_path / "proofcheck.lock").read_text())
    lock["claims"].append({"file": "deleted.toml", "id": "b", "verdict": "proved", "meaning": ""})
    path.write_text(json.dumps(lock))
    assert (check(claims).exit_status, check(tmp_path).exit_status) == (0, 1)
    assert check(tmp_path, accept=True).exit_status == 0


@pytest.mark.slow
def test_running_out_of_time_keeps_an_entry_unless_the_claim_was_edited(claims):
    check(claim_file(claims, a="x**2 >= 0"), accept=True)
    assert check(claims, accept=True, budget=1e-6, fresh=True)["a"].verdict != "proved"
    assert check(claims)["a"].recorded
    assert check(claim_file(claims, a="x**4 >= 0"), accept=True, budget=1e-6)["a"].recorded


def test_a_merge_conflict_is_named(claims, tmp_path):
    check(claims, accept=True)
    head, entry, end = (lock := tmp_path / "proofcheck.lock").read_text().splitlines()
    lock.write_text("\n".join([head, "<<<<<<< HEAD", entry, "=======", entry, ">>>>>>> other", end]))
    with pytest.raises(BadInput, match="merge conflict at line 2"):
        check(claims)
