"""No output replaces a file that is not its own, and none is lost."""

import json
import subprocess
import sys

import pytest

from proofcheck import BadInput, check
from tests.helpers import claim_file, command


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def ids(path):
    return [each["id"] for each in json.loads(path.read_text())["claims"]]


@pytest.mark.parametrize(
    "name", ["decay.tex", "decay.md", "decay.html", "decay.json", "decay_files/replay-a.py", "decay_files/details.md"]
)
def test_a_report_replaces_no_file_of_the_user(tmp_path, name):
    file = claim_file(tmp_path / "decay.toml", a="x < 1")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("\\documentclass{article}\n")
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=f"{name} would be replaced"):
        check(file, report=tmp_path, brief=True)
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_a_report_replaces_its_own_files_until_they_are_edited(tmp_path):
    file, out = claim_file(tmp_path / "a.toml", a="x < 1"), tmp_path / "out"
    check(file, report=out)
    for path in out.rglob("*.*"):  # as git checks them out on Windows
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (out / "a_files" / "replay-mine.py").write_text("print('mine')\n")
    check(claim_file(file, a="x < x + 1"), report=out, brief=True)
    others = {f"a_files/{each}" for each in ("replay-mine.py", "details.md", "details.tex")}
    assert set(contents(out)) == {"a.md", "a.html", "a.tex", "a.json", *others}
    review = out / "a.tex"
    review.write_text(review.read_text().replace("\\end{document}", "Dear authors\n\\end{document}"))
    with pytest.raises(BadInput, match="has been edited"):
        check(file, report=out, brief=True)
    assert "Dear authors" in review.read_text()


@pytest.mark.parametrize("name", ["a.toml", "proofcheck.lock", "link.json"])
@pytest.mark.slow
def test_json_replaces_no_other_file(tmp_path, name):
    check(claim_file(tmp_path / "a.toml", a="1 < 2"), claim_file(tmp_path / "b.toml", b="1 < 3"), accept=True)
    (tmp_path / "link.json").symlink_to("a.toml")
    before = contents(tmp_path)
    run = command("check", "--json", name, "b.toml", cwd=tmp_path)
    assert (run.returncode, contents(tmp_path)) == (2, before) and f"{name} would be replaced" in run.stderr


@pytest.mark.slow
def test_json_replaces_an_empty_file_and_earlier_results_but_no_input(tmp_path):
    (out := tmp_path / "out.json").touch()
    for id in "ab":
        assert command("check", claim_file(tmp_path / "a.toml", **{id: "1 < 2"}), "--json", out, cwd=tmp_path).stdout
        assert ids(out) == [id]
    assert command("diff", out, out, "--json", "out.json", cwd=tmp_path).returncode == 2 and ids(out) == ["b"]


def test_a_report_on_some_claims_leaves_the_full_one(tmp_path):
    file, out = claim_file(tmp_path / "a.toml", a="x < 1", b="x < 2"), tmp_path / "out"
    check(file, only="a", report=out, brief=True)
    assert ids(out / "a.json") == ["a"]
    check(file, report=out, brief=True)
    full = contents(out)
    check(file, only="b", report=out, brief=True)
    assert full.items() < contents(out).items() and ids(out / "a.only.json") == ["b"]


@pytest.mark.slow
def test_sources_with_one_name_have_a_report_each(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name / "lemmas").mkdir(parents=True)
        claim_file(tmp_path / name / "lemmas" / "a.toml", **{name: "1 < 2"})
    check(tmp_path, report=tmp_path / "out", brief=True)
    assert {path.stem: ids(path) for path in tmp_path.glob("out/*.json")} == {
        "one-lemmas": ["one"],
        "two-lemmas": ["two"],
    }


def test_a_report_in_the_checked_folder_is_not_run(tmp_path):
    claim_file(tmp_path / "a.toml", a="x < 1")
    for _ in range(2):
        assert [each.id for each in check(tmp_path, report=tmp_path / "out", brief=True)] == ["a"]


@pytest.mark.slow
def test_files_are_written_when_the_reader_of_the_output_has_gone(tmp_path):
    claim_file(tmp_path / "a.toml", a="x < 1")
    program = [
        sys.executable,
        "-m",
        "proofcheck",
        "check",
        "a.toml",
        "--json",
        "out.json",
        "--report",
        "out",
        "--brief",
    ]
    with subprocess.Popen(program, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert ids(tmp_path / "out.json") == ids(tmp_path / "out" / "a.json") == ["a"]
