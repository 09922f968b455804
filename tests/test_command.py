import json

import pytest

from .helpers import claim_file, command


def test_try_shows_the_failing_step_and_both_sides(tmp_path):
    run = command("try", "-x <= 0 < x - x**2", "--assume", "x > 0", cwd=tmp_path)
    assert run.returncode == 1
    assert "proof: broken at claim/step-2" in run.stdout and "left = 0, right = -2" in run.stdout
    assert not list(tmp_path.iterdir())


def test_json_stands_alone_on_standard_output(tmp_path):
    show, define = "norm(m[T]) <= 3", ["--define", "m[0] = 0", "--define", "m[t] = m[t-1] + clip(g[t], 2)"]
    run = command("try", show, "--declare", "T:int", "--declare", "g:vector[T]", *define, "--json", "-", cwd=tmp_path)
    output = json.loads(run.stdout)
    (claim,) = output["claims"]
    assert (output["format"], claim["verdict"], claim["warnings"] is not None, claim["steps"]) == (
        1,
        "refuted",
        True,
        [],
    )
    assert claim["witness"] in ({"T": 2, "g": [[x], [x]]} for x in ("2", "-2"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "claim.toml"], "the nearest is claims.toml"),
        (["check", "claims.toml", "--only", "frist"], "the nearest is 'first'"),
        (["check", "claims.toml", "--budget", "nan"], "positive"),
        (["check", "claims.toml", "--device", "tpu"], "auto, cpu, cuda"),
        (["check", "claims.toml", "--json", "claims.toml/out.json"], "cannot be written"),
        (["check", "bad.toml"], "bad.toml, claim 'second', column 5: unknown function lg"),
        (["try", "x < 1", "--declare", "x"], "NAME:TYPE"),
    ],
)
@pytest.mark.slow
def test_bad_input_exits_with_2(tmp_path, arguments, message):
    claim_file(tmp_path / "claims.toml", first="1 > 2")
    claim_file(tmp_path / "bad.toml", second="1 < lg(x)")
    run = command(*arguments, cwd=tmp_path)
    assert run.returncode == 2
    assert message in run.stderr and "Traceback" not in run.stderr


@pytest.mark.slow
def test_users_text_stays_text(tmp_path):
    id = "[red]<b>*a*|`b`\\u001b[2J"
    (tmp_path / "random.py").write_text("raise SystemExit(9)")
    (tmp_path / "claims.toml").write_text(f'[[claim]]\nid = "{id}"\nshow = "1 < 2 < 0"\nsource = "[x](y)\\n# z"')
    run = command("check", "claims.toml", "--report", "out", cwd=tmp_path)
    report = (tmp_path / "out" / "claims.md").read_text(encoding="utf-8")
    assert "[red]<b>" in run.stdout and "\x1b" not in run.stdout + report
    assert r"\[red\]\<b\>\*a\*\|\`b\`" in report and r"\[x\](y) \# z" in report


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["--version"], "proofcheck 0."),
        (["-h"], "Usage"),
        (["try", "-h"], "--assume"),
        (["try", "-h < 1 - h"], "proved"),
    ],
)
def test_version_and_help(tmp_path, arguments, output):
    run = command(*arguments, cwd=tmp_path)
    assert run.returncode == 0 and output in run.stdout
