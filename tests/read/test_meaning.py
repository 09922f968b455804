"""A formula is read as its writer meant it, or refused. A refusal costs only its own claim."""

import json
import re

import pytest

from proofcheck import BadInput, check, read_claim
from proofcheck.report.terminal import described
from tests.helpers import ROOT, claim_file, command, statement
from tests.read.tables import DECLARED

LINES = (ROOT / "tests" / "latex" / "meant.txt").read_text("utf-8").splitlines()
ROWS = [re.split("  +", each) for each in LINES if each[0] != "#"]


@pytest.mark.parametrize(("names", "typed", "meant"), ROWS)
def test_a_formula_is_read_as_meant_or_refused(names, typed, meant):
    if meant.startswith("!"):
        with pytest.raises(BadInput, match=re.escape(meant[1:])):
            statement(typed, declare=DECLARED[names])
    else:
        assert str(statement(typed, declare=DECLARED[names]).goal) == meant


@pytest.mark.parametrize(
    ("show", "assume", "declare"),
    [
        ("$L(x+y) > 0$", ["L > 0"], ""),
        ("$f(x+y) > 0$", [], "f:real"),
        (r"$\|Ax\| > 0$", [], "x:vector A:real"),
        (r"$\|Lx\| > 0$", ["$L > 0$"], "x:vector"),
        ("x <= e", ["0 < e < 1"], ""),
        ("E(c) == c", [], "c:real"),
        ("E(X*W) > 0", ["W > 0"], "X:random_real"),
    ],
)
def test_a_declaration_or_a_hypothesis_settles_it(show, assume, declare):
    assert statement(show, assume, declare).variables


@pytest.mark.parametrize(
    ("assume", "define", "message"),
    [
        (["0 < π < 1"], [], "the constant pi"),
        ([r"$\mu I \le H \le L I$", r"$\|Hx\| \le 1$"], [], "a matrix"),
        (["S > 0", "Var(S) > 0"], ["S = Y + 1"], "a random one"),
        (["cov(X, Y) == 0"], ["cov(u, v) = E(u*v) - E(u)*E(v)"], "a random one"),
    ],
)
def test_hypotheses_and_definitions_are_read_with_the_same_care(assume, define, message):
    with pytest.raises(BadInput, match=message):
        statement("1 > 0", assume, "x:vector X:random_real", define)


def test_a_condition_after_a_reason_is_kept():
    assert len(statement(r"$x^2 \le x \quad \text{(by convexity)} \quad \forall x \in [0,1]$").hypotheses) == 1


def test_a_fraction_for_a_count_is_named_beside_the_verdict():
    def lines(**declare):
        claim = read_claim("(1+x)**n >= 1 + n*x", assume=["n >= 0", "x >= -1"], declare=declare)
        return described(check(claim)["claim"]).splitlines()

    assert lines()[0] == "refuted    claim (with n taken as real)" and lines(n="real")[0] == "refuted    claim"


@pytest.mark.parametrize(
    ("show", "assume", "warning"),
    [
        ("F(x) >= F_star", [], "define F_star = infimum(F)"),
        ("Sum(a[t], (t, 1, T)) <= T", ["a[t] <= 1"], "t is free in a[t] <= 1"),
    ],
)
def test_a_name_that_is_likely_free_by_mistake_gets_a_warning(show, assume, warning):
    claim = read_claim(show, assume=assume, declare={"F": "function", "x": "vector", "T": "int", "a": "real[T]"})
    assert any(warning in each for each in check(claim)["claim"].warnings)


@pytest.mark.slow
def test_a_bad_formula_costs_only_its_own_claim(tmp_path):
    path = claim_file(tmp_path / "claims.toml", good="x**2 >= 0", bad="x <= Abs(x) <= x**2 + 1")
    path.write_text(path.read_text() + '[[claim]]\nid = "user"\nshow = "1 < 2"\nhints = [{ cite = "bad/step-1" }]\n')
    check(path, accept=True)
    before = (tmp_path / "proofcheck.lock").read_text()
    path.write_text(path.read_text().replace("Abs(x)", "Abs(x, x)"))
    run = command("check", path, "--accept", "--json", "-", cwd=tmp_path)
    results = json.loads(run.stdout)
    assert [each["verdict"] for each in results["claims"]] == ["proved", "untested", "proved"]
    assert "wrong number of arguments" in results["claims"][1]["reason"] and not results["gone_proofs"]
    assert run.returncode == 2 and "claims.toml, claim 'bad', column 6" in run.stderr
    assert (tmp_path / "proofcheck.lock").read_text() == before
    assert check(path, only="good").exit_status == 0 and check(path, only="bad/step-2").exit_status == 2


@pytest.mark.slow
def test_a_bad_formula_leaves_the_entries_of_its_citers_and_neighbours(tmp_path):
    text = """
        [[claim]]
        id = "L"
        show = "exp(c**2/4) > c"
        hints = [{ cite = "exp-tangent", where = ["x = c**2/4", "y = 1/2"] }]
        [[claim]]
        id = "L/user"
        show = "exp(a**2/4) + exp(b**2/4) > a + b"
        hints = [{ cite = "L", where = ["c = a"] }, { cite = "L", where = ["c = b"] }]
        [[claim]]
        id = "L/other"
        show = "1 < 2"
    """
    (path := tmp_path / "claims.toml").write_text(text)
    assert {each.verdict for each in check(path, accept=True)} == {"proved"}
    before = (tmp_path / "proofcheck.lock").read_text()
    path.write_text(text.replace("/4) > c", "/4 > c").replace("1 < 2", "2 < 1"))
    audit = check(path, only="L/user", accept=True)
    assert [each.id for each in audit] == ["L/user"] and audit.exit_status == 2
    assert (tmp_path / "proofcheck.lock").read_text() == before


@pytest.mark.parametrize(
    ("lemma", "declared", "verdict"),
    [("E(n*X) == n*E(X)", "random int", "untested"), ("n**2 >= n", "real", "refuted")],
)
def test_a_result_is_not_applied_to_a_name_of_another_type(tmp_path, lemma, declared, verdict):
    (path := tmp_path / "claims.toml").write_text(f"""
        [[claim]]
        id = "lemma"
        declare = {{ n = "int", X = "random real" }}
        show = "{lemma}"
        [[claim]]
        id = "user"
        declare = {{ n = "{declared}" }}
        show = "n**2 >= 0"
        uses = ["lemma"]
    """)
    assert check(path)["user/uses-1"].verdict == verdict
