"""Sections, readings, proofs in parts and citations, and what their verdicts mean for a paper."""

import pytest

from proofcheck import (
    BadInput,
    Chain,
    Claim,
    Eq,
    ForAll,
    O,
    Paper,
    Suffices,
    Sum,
    check,
    cite,
    defined,
    integers,
    is_argmin,
    is_big_O,
    reals,
    sqrt,
    tends_to,
)
from tests.helpers import command

x, y = reals("x y")
T, s, n = integers("T s n")
a = reals("a", length=T)


def audit_of(*sections, **options):
    return check(*(claim for each in sections for claim in each._claims), jobs=1, **options)


@pytest.fixture(scope="module")
def audit():
    paper = Paper("P", "A Paper", assume={"sign": x > 0})
    all = paper.section()
    slip = all.claim("slip", Chain(x).le(2 * x).le(x / 2).le(x / 2 + 0))
    lucky = all.claim("lucky", Chain(x).le(x / 2).le(x + 1))
    all.claim("heir", 2 * x <= x, uses=slip)
    all.claim("survivor", x <= 3 * x, uses=slip)
    all.claim("user-of-lucky", x <= x + 2, uses=lucky)

    all.claim("misprint[printed]", Eq(x, 2 * x))
    all.claim("misprint[at-most]", x <= 2 * x)
    all.claim("smudge[damaged]", x < 0)
    all.claim("smudge[restored]", x > 0)
    all.claim("only-smudge[damaged]", x < 0)
    all.claim("vague[strong]", x > 1)
    all.untested("vague[informal]", "prose")
    all.claim("hopeless[one]", x > 1)
    all.claim("hopeless[other]", x > 2)
    all.claim("guess", x > 1, ours=True)
    all.claim("fix", x / 2 <= x, repairs="slip")

    parts = all.section("sum")
    parts.claim("part-1", x <= x + 1)
    parts.claim("part-2[printed]", x <= 0)
    parts.claim("part-2[meant]", 0 <= x)
    parts.claim("[printed]", 0 <= 2 * x + 1, proof="sum/")
    parts.claim("[meant]", 0 <= 2 * x + 1, proof="sum/")
    all.untested("quoted", "a result of others")
    all.claim("gap", 0 <= x, proof="quoted")

    root = all.claim("root", sqrt(y) <= y, assume=y >= 1)
    all.claim("in-range", sqrt(x + 1) <= x + 1, uses=cite(root, Eq(y, x + 1)))
    all.claim("out-of-range", sqrt(x) <= x + 1, uses=cite(root, Eq(y, x)))
    return audit_of(all)


@pytest.mark.parametrize(
    ("id", "fault"),
    [
        ("slip/step-2", "root"),
        ("slip", "inherited"),
        ("heir", "inherited"),
        ("misprint[printed]", "as-printed"),
        ("smudge[damaged]", "damage"),
        ("only-smudge[damaged]", "damage"),
        ("vague[strong]", "reading"),
        ("hopeless[one]", "root"),
        ("guess", "ours"),
        ("out-of-range/uses-1", "root"),
        ("lucky", None),
    ],
)
def test_each_false_claim_is_laid_at_the_right_door(audit, id, fault):
    assert audit[f"P/{id}"].fault == fault


def test_an_inherited_error_names_its_root(audit):
    assert audit["P/heir"].inherited_from == ("P/slip/step-2",)


@pytest.mark.parametrize(
    ("id", "verdict", "status", "at"),
    [
        ("lucky", "proved", "broken", ["lucky/step-1"]),
        ("survivor", "proved", "rests-on-broken", ["slip"]),
        ("user-of-lucky", "proved", "complete", []),
        ("sum[printed]", "proved", "broken", ["sum/part-2"]),
        ("sum[meant]", "proved", "complete", []),
        ("gap", "proved", "open", []),
        ("in-range", "proved", "complete", []),
        ("out-of-range", "proved", "broken", ["out-of-range/uses-1"]),
        ("root", "proved", None, []),
    ],
)
def test_a_proofs_status_is_apart_from_the_verdict(audit, id, verdict, status, at):
    result = audit[f"P/{id}"]
    assert (result.verdict, result.proof_status, result.broken_at) == (verdict, status, tuple(f"P/{e}" for e in at))


def test_json_says_whose_words_a_claim_is(audit):
    claims = {each["id"]: each for each in audit.to_json()["claims"]}
    marks = {id: [claims[f"P/{id}"][key] for key in ("printed", "damaged", "ours")] for id in ("slip", "fix")}
    assert marks == {"slip": [True, False, False], "fix": [False, False, True]}
    assert claims["P/smudge[damaged]"]["damaged"] and claims["P/misprint[printed]"]["printed"]
    assert (claims["P/fix"]["repairs"], claims["P/fix"]["paper"]) == (["P/slip"], "A Paper")
    assert [claims["P/quoted"][key] for key in ("verdict", "reason", "formula")] == [
        "untested",
        "a result of others",
        "",
    ]


def test_a_reading_that_is_checked_alone_is_not_blamed_on_the_authors():
    section = Paper("P", "").section()
    section.claim("c[one]", x > 1)
    section.claim("c[other]", x + 1 > x)
    assert audit_of(section, only="P/c[one]")["P/c[one]"].fault == "reading"


@pytest.mark.parametrize(("last", "verdict"), [(T, "proved"), (T + 1, "refuted")])
def test_a_cited_index_range_is_checked(last, verdict):
    lemma = Claim("lemma", show=1 / n >= 1 / T, assume=[1 <= n, n <= T])
    user = Claim("user", show=T >= 0, assume=T >= 1, uses=cite(lemma, Eq(n, s), over=(s, 1, last)))
    assert check(user, jobs=1)["user/uses-1"].verdict == verdict


def test_each_arrow_of_a_backward_argument_is_a_step():
    argument = Suffices(x**2 >= x).iff(x * (x - 1) >= 0).follows_from(x >= 0).follows_from(x >= 1).holds()
    audit = check(Claim("c", show=x**2 >= x, assume=x >= -1, proof=argument), jobs=1)
    assert [each.verdict for each in audit["c"].steps] == ["proved", "refuted", "proved", "refuted"]


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        (is_argmin(y, (x - y) ** 2, x), "proved"),
        (is_argmin(y, (x - y) ** 2, x, where=x >= 0), "refuted"),
        (is_argmin(y, (x**2 - y**2) ** 2, x), "refuted"),
        (tends_to(n / (n + 1), 1, n, constant=1), "proved"),
        (tends_to(n / (n + 1), 2, n, constant=9), "refuted"),
        (is_big_O(n**2 - 3 * n, n**2, n, constant=2), "proved"),
        (is_big_O(-(n**3), n**2, n, constant=9), "refuted"),
    ],
)
@pytest.mark.slow
def test_minimisers_limits_and_orders(show, verdict):
    assert check(Claim("c", show=show, assume=n >= 1), jobs=1)["c"].verdict == verdict


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: is_big_O(n, 1, n, constant=n), "the constant depends on n"),
        (lambda: is_argmin(x, x**2, x), "the minimiser depends on x"),
        (lambda: Claim("c"), "either `show`"),
        (lambda: Claim("c", untested="prose", proof="d"), "cannot have a proof"),
        (lambda: Claim("c", show=x > 0, proof=x > 0), "chains, claims and ids"),
        (lambda: check(Claim("c", show=x > 0, proof="c")), "circular citation"),
        (lambda: check(Claim("c", show=x > 0, uses="d"), Claim("d[one]", show=x > 0)), r"as in 'd\[one\]'"),
        (lambda: check(Claim("c", show=x > 0, uses=Claim("d", show=y > 0, assume=y > 1))), "give y a value"),
        (lambda: cite("c", over=(s, 1, s)), "an index and two limits"),
    ],
)
def test_a_slip_in_the_structure_is_refused(build, message):
    with pytest.raises(BadInput, match=message):
        build()


def test_a_cited_definition_keeps_its_own_meaning():
    m = defined("m")
    lemma = Claim("lemma", show=m > 0, define=Eq(m, Sum(a[s], (s, 1, T))), assume=m > 1)
    user = Claim("user", show=m > 0, define=Eq(m, 2), assume=ForAll(a[s] > 0, (s, 1, T)), uses=lemma)
    assert check(user, jobs=1)["user/uses-1"].verdict == "refuted"


CLAIM_FILE = """
paper = "On <Things>"
assume = { sign = "x > 0" }

[[claim]]
id = "lemma[printed]"
show = "x == 2*x"
note = "A *bar* may be lost."

[[claim]]
id = "lemma[at-most]"
show = "x <= 2*x"

[[claim]]
id = "step"
show = "x <= x/2"

[[claim]]
id = "fix"
show = "x/2 <= x"
repairs = "step"

[[claim]]
id = "remark"
untested = "prose"

[[claim]]
id = "theorem"
declare = { T = "int" }
show = "x <= x + T**2"
proof = ["step"]
uses = [{ cite = "lemma[at-most]", where = ["x = s"], over = ["s", "1", "T"] }]
"""


@pytest.mark.slow
def test_a_claim_file_has_the_same_structure_and_its_report_leads_with_the_errors(tmp_path):
    (tmp_path / "things.toml").write_text(CLAIM_FILE)
    run = command("check", "things.toml", "--accept", "--report", "out", "--brief", cwd=tmp_path)
    report = (tmp_path / "out" / "things.md").read_text(encoding="utf-8")
    assert "proof: broken at step" in run.stdout and "x > 0 (sign)" in run.stdout
    assert "earlier error:\nthings.toml:5: refuted lemma[printed]\nthings.toml:14: refuted step\n" in run.stdout
    assert report.startswith(r"# Audit of On \<Things\>") and r"A \*bar\* may be lost." in report
    assert report.index("| lemma | **false** |") < report.index("1. lemma is") < report.index("Our repair, proved")
    assert "| theorem | **broken proof** | Its proof has a step that is false ([finding 2](#_step_))." in report
    details = (tmp_path / "out" / "things_files" / "details.md").read_text(encoding="utf-8")
    assert "theorem/uses-1: proved" in details and "1 > 1" not in report + details + run.stdout

    assert command("check", "things.toml", "--report", "out", "--brief", cwd=tmp_path).returncode == 0
    assert (tmp_path / "out" / "things.md").read_text(encoding="utf-8") == report


def test_a_section_passes_on_what_a_hidden_constant_may_depend_on():
    L, T = reals("L"), integers("T")
    section = Paper("P", "On Orders").section("rate", assume=[L > 0, T >= 1])
    claims = [section.claim(name, L / T <= O(1 / T), constants=own) for name, own in (("hidden", [L]), ("lost", []))]
    assert [each.verdict for each in check(*claims, jobs=1)] == ["proved", "refuted"]
