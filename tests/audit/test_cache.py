import json

import pytest

from proofcheck import check, read_claim
from proofcheck.audit import cache, pool
from tests.helpers import claim_file

PAPER = """
[[claim]]
id = "square"
show = "x**2 >= {bound}"
[[claim]]
id = "citing"
hints = [{{ cite = "square", where = ["x = a - b"] }}]
show = "a**2 + b**2 >= 2*a*b"
[[claim]]
id = "apart"
show = "y - 1 < y < 3"
"""


@pytest.fixture
def ran(monkeypatch):
    """Takes the goals of the jobs since it was last called."""
    goals, run_job = [], pool.run_job
    monkeypatch.setattr(
        pool, "run_job", lambda job, *rest: goals.append(str(job.statement.goal)) or run_job(job, *rest)
    )

    def taken():
        found, goals[:] = set(goals), []
        return found

    return taken


def without_times(audit):
    return json.loads(json.dumps(audit.to_json()), object_hook=lambda each: {**each, "seconds": 0})


@pytest.mark.slow
def test_only_what_depends_on_an_edit_runs_again(tmp_path, ran):
    (file := tmp_path / "paper.toml").write_text(PAPER.format(bound=0))
    first = check(file)
    assert len(ran()) == 5
    assert without_times(check(file, seed=3)) == without_times(first)
    check(file, accept=True)
    check(file)
    assert not ran()
    file.write_text(PAPER.format(bound=1))
    assert check(file)["square"].verdict == "refuted"
    assert ran() == {"x**2 >= 1", "a**2 + b**2 >= 2*a*b"}
    check(file, fresh=True)
    assert len(ran()) == 5


@pytest.mark.slow
def test_a_verdict_is_not_taken_for_another_claim():
    assert check(read_claim("n**2 >= n", declare={"n": "int"}))["claim"].verdict == "proved"
    assert check(read_claim("n**2 >= n"))["claim"].verdict == "refuted"
    assert check(read_claim("n**2 >= n", assume="n >= 1"))["claim"].verdict == "proved"


@pytest.mark.slow
def test_an_open_verdict_is_kept_for_its_effort_and_seed(ran):
    claim, counts = read_claim("x**2 >= 0"), []
    for budget, seed in ((1e-6, 0), (1e-6, 0), (1e-6, 1), (2e-6, 0)):
        assert check(claim, budget=budget, seed=seed, jobs=1)["claim"].verdict != "proved"
        counts.append(len(ran()))
    assert counts == [1, 0, 1, 1] and check(claim)["claim"].verdict == "proved"


@pytest.mark.slow
def test_another_version_of_a_dependency_starts_afresh(ran, monkeypatch):
    check(read_claim("x < 1"))
    ran()
    monkeypatch.setattr(cache, "version", lambda name: "0")
    monkeypatch.setattr(cache, "tool_version", cache.tool_version.__wrapped__)
    check(read_claim("x < 1"))
    assert ran()


@pytest.mark.slow
def test_a_damaged_cache_is_rebuilt(tmp_path, cache_folder, ran):
    file = claim_file(tmp_path / "claims.toml", a="x < 1", b="x**2 >= 0", c="x < 2")
    first = without_times(check(file))
    one, other, last = sorted(cache_folder.glob("*/*"))
    one.write_bytes(other.read_bytes())
    other.write_bytes(other.read_bytes()[:-9])
    last.write_bytes(b"")
    ran()
    assert without_times(check(file)) == first and len(ran()) == 3
    assert without_times(check(file)) == first and not ran()


def test_a_run_needs_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PROOFCHECK_CACHE", str(tmp_path / "file"))
    assert check(read_claim("x < 1"))["claim"].verdict == "refuted"
