import json

import pytest

from proofcheck import BadInput
from proofcheck.audit.changes import changes
from tests.helpers import command

PAPER = """
[[claim]]
id = "lemma"
show = "x**2 >= 0 >= {0}"
[[claim]]
id = "theorem"
hints = [{{ cite = "lemma/step-2" }}]
show = "y**2 + 1 > 0"
[[claim]]
id = "remark"
show = "Abs(z) {1} 0"
"""


@pytest.mark.slow
def test_two_runs(tmp_path):
    for name, edits in (("old", (-1, ">")), ("new", (1, ">="))):
        (tmp_path / "paper.toml").write_text(PAPER.format(*edits))
        command("check", "paper.toml", "--json", f"{name}.json", cwd=tmp_path)
    run = command("diff", "old.json", "new.json", "--json", "-", cwd=tmp_path)
    found = {each["id"]: (each["kind"], each["dependents"]) for each in json.loads(run.stdout)["changes"]}
    assert found == {
        "lemma": ("newly-false", []),
        "lemma/step-2": ("newly-false", ["lemma", "theorem"]),
        "remark": ("repaired", []),
    }
    assert run.returncode == 1 and "lemma/step-2 (proved → refuted, edited)" in run.stderr
    assert changes(tmp_path / "new.json", tmp_path / "new.json") == []


def lock(path, *entries):
    claims = [dict(zip(("file", "id", "verdict", "meaning"), each.split(), strict=True)) for each in entries]
    path.write_text(json.dumps({"format": 1, "claims": claims}))
    return path


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("proved m", "unrefuted m", "no-longer-proved"),
        ("proved m", "", "no-longer-proved"),
        ("", "likely-false m", "newly-false"),
        ("refuted m", "unrefuted n", "repaired"),
        ("refuted m", "unrefuted m", "changed"),
        ("refuted m", "vacuous n", "changed"),
        ("proved m", "proved n", "changed"),
        ("", "proved m", "added"),
        ("refuted m", "", "removed"),
    ],
)
def test_two_lock_files(tmp_path, old, new, kind):
    same = "a.toml L proved m", "b.toml L proved n"
    files = (lock(tmp_path / k, *same, *[f"a.toml L/step-1 {e}"] * bool(e)) for k, e in (("old", old), ("new", new)))
    (change,) = changes(*files)
    assert (change.id, change.kind, change.dependents[:1]) == ("L/step-1", kind, ("a.toml: L",))


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1, "claims": [{"id": 1}]}', '{"format": 2}'])
def test_what_is_no_run(tmp_path, text):
    (file := tmp_path / "run.json").write_text(text)
    with pytest.raises(BadInput, match=r"run\.json"):
        changes(file, file)
