"""Reports on papers and claim files that are valid but unusual."""

import os
import signal
import subprocess
import sys
import zipfile
from base64 import b64encode

import pytest

from proofcheck import Chain, Claim, Paper, check, read_formula, reals
from proofcheck.audit.subjects import gather
from proofcheck.report import account
from proofcheck.report.markdown import _table, _text
from proofcheck.report.notation import edit_of
from proofcheck.report.outline import Outline
from proofcheck.report.page.annotated import source
from proofcheck.report.page.html import _typeset
from proofcheck.report.paper import summary_lines
from proofcheck.report.patch.likeness import says_the_same
from proofcheck.report.patch.rewording import Change
from proofcheck.report.patch.sources import in_source
from proofcheck.report.review import text
from proofcheck.report.theorems import theorems_in
from proofcheck.watch import _stamps, _watched

slow = pytest.mark.slow
x, y = reals("x y")

HEAD = r"\documentclass{article}\newtheorem{lemma}{Lemma}\newtheorem{theorem}{Theorem}" + "\n\\begin{document}\n"
SLIP = r"\begin{lemma} For real $a$, \[ (a+1)^2 = a^2 + 3a + 1 \] \end{lemma}"


def paper(folder, body, name="main.tex"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(f"{HEAD}{body}\n\\end{{document}}\n")
    return folder / name


def outline_of(*targets, **options):
    audit = check(*targets, jobs=1, **options)
    return Outline("report", list(audit.claims), next(iter(audit._papers), None), audit._is_partial)


def labels(outline):
    return {each.theorem.name: each.label for each in outline.standings}


@slow
@pytest.mark.parametrize(
    ("proofs", "label"),
    [
        (r"\begin{proof}[Proof of Theorem 1] SLIP \end{proof}", "open"),
        (r"\begin{proof} Clear. \end{proof} Now the theorem. \begin{proof} SLIP \end{proof}", "open"),
        (r"\begin{proof}[Proof of Lemma 2] SLIP \end{proof}", "broken proof"),
        (
            r"\begin{proof}[Proof of (i)] Clear. \end{proof} \begin{proof}[Proof of (ii)] SLIP \end{proof}",
            "broken proof",
        ),
        (r"\begin{proof} Later. \end{proof} \begin{proof}[Proof of Lemma~\ref{l}] SLIP \end{proof}", "broken proof"),
    ],
)
def test_a_lemma_is_not_blamed_for_a_proof_that_only_follows_it(tmp_path, proofs, label):
    results = r"\begin{theorem}\label{t} It converges. \end{theorem} \begin{lemma}\label{l} It is small. \end{lemma}"
    outline = outline_of(paper(tmp_path, results + proofs.replace("SLIP", r"\[ 2 + 2 = 5 \]")))
    assert labels(outline) == {"Theorem t": "open", "Lemma l": label} and len(outline.errors) == 1


@pytest.mark.parametrize(
    ("of_the_lemma", "of_the_theorem", "cites"),
    [
        (r"Apply Theorem~\ref{t}.", "Clear.", {"t": [], "l": ["t"]}),
        (r"As in the proof of Theorem~\ref{t}.", "Clear.", {"t": [], "l": []}),
        (r"Unlike in the proof of Theorem \ref{t}, we apply Theorem \ref{t}.", "Clear.", {"t": [], "l": ["t"]}),
        (r"We keep the notation of Theorem \ref{t}.", r"By Lemma \ref{l}.", {"t": ["l"], "l": []}),
    ],
)
def test_a_proof_does_not_rest_on_what_it_only_mentions(tmp_path, of_the_lemma, of_the_theorem, cites):
    body = rf"""\begin{{theorem}}\label{{t}} It is. \end{{theorem}} \begin{{proof}} {of_the_theorem} \end{{proof}}
    \begin{{lemma}}\label{{l}} It is small. \end{{lemma}} \begin{{proof}} {of_the_lemma} \end{{proof}}"""
    theorems = theorems_in(gather([paper(tmp_path, body)]).papers[0], [])
    assert {each.unit: [cited.unit for cited in each.cites] for each in theorems} == cites


@slow
def test_brackets_in_a_label_are_no_reading(tmp_path):
    body = r"\begin{lemma}\label{l[a]} \[1 < 2\] \end{lemma} \begin{lemma}\label{l[b]} \[2 < 1\] \end{lemma}"
    assert labels(outline_of(paper(tmp_path, body))) == {"Lemma l(a)": "holds", "Lemma l(b)": "false"}


@slow
@pytest.mark.parametrize(("only", "label"), [("slip", "has an error"), ("main/step-1", "broken proof")])
def test_a_step_that_is_checked_alone_is_not_the_theorem(only, label):
    slip = Claim("slip", show=x <= 0, source="Theorem 1")
    main = Claim("main", show=Chain(x).le(x - 1).le(x + 1), proof="slip", source="Theorem 1")
    assert labels(outline_of(slip, main, only=only)) == {"Theorem 1": label}


@slow
def test_a_theorem_neither_holds_with_an_open_part_nor_falls_with_a_remark():
    claims = [
        Claim("a", show=x**2 >= 0, source="Theorem 1"),
        Claim("b", untested="It has no formula.", source="Theorem 1, part (b)"),
        Claim("c", show=y**2 >= 0, source="Theorem 2"),
        Claim("d", show=y >= 0, source="Theorem 2, the remark after it"),
    ]
    assert labels(outline_of(*claims)) == {"Theorem 1": "open", "Theorem 2": "has an error"}


@slow
def test_two_papers_do_not_share_a_theorem():
    first, second = (Paper(name, f"Paper {name}").section("t", "Theorem 1") for name in "AB")
    outline = outline_of(first.claim("s", Chain(x).le(x + 1).le(x + 2)), second.claim("s", Chain(x).le(x + 1).le(y)))
    assert labels(outline) == {"Theorem 1 (Paper A)": "holds", "Theorem 1 (Paper B)": "false"}


@slow
def test_one_id_in_two_files_is_two_claims(tmp_path):
    for name, show in {"a": "x**2 >= 0", "b": "x >= 0"}.items():
        (tmp_path / f"{name}.toml").write_text(f'[[claim]]\nid = "main"\nsource = "Lemma 1"\nshow = "{show}"\n')
    outline = outline_of(tmp_path)
    assert [each.heading for each in outline.errors] == ["A part of Lemma 1 is false"]
    assert "Proved instead" not in dict(account.account(outline, outline.errors[0]))
    assert "proved" not in "".join(map(str, outline.standings[0].cause[-1:]))


@slow
def test_a_wrong_order_is_reported_with_its_own_edit(tmp_path):
    body = r"\begin{proof} \[ \frac{1}{\sqrt{T}} + \frac{1}{T} = O(\frac{1}{T}) \] \end{proof}"
    (result,) = check(paper(tmp_path, body), report=tmp_path / "out", jobs=1)
    assert "".join(map(str, edit_of(result))) == "O(1/sqrt(T)) in place of O(1/T)"
    assert rb"{O}( \frac{1}{\sqrt{T}} )" in (tmp_path / "out" / "main.patch").read_bytes()


@slow
def test_a_formula_is_shown_with_its_own_indices_and_arguments(tmp_path):
    body = r"\begin{lemma} \[ \sum_{t'=1}^T a_{t'}^2 \ge 0 \] \[ f(1)^2 \ge 0 \] \end{lemma}"
    shown = [str(account.formula(each)) for each in check(paper(tmp_path, body), jobs=1)]
    assert shown == ["Sum(a[t′]**2, (t′, 1, T)) >= 0", "f(1)**2 >= 0"]


@slow
def test_a_paper_that_was_not_asked_for_is_not_called_unreadable(tmp_path):
    first, second = (
        paper(tmp_path, rf"\begin{{lemma}}\label{{{e}}} \[1 < 2\] \end{{lemma}}", f"{e}.tex") for e in "ab"
    )
    audit = check(first, second, only="a", jobs=1)
    assert [bool(list(summary_lines(audit, each))) for each in audit._papers] == [True, False]


@slow
def test_a_file_that_is_input_by_its_whole_path_is_not_changed(tmp_path):
    (tmp_path / "part.tex").write_text(SLIP)
    check(paper(tmp_path, rf"\input{{{(tmp_path / 'part').as_posix()}}}"), report=tmp_path / "out", jobs=1)
    assert (tmp_path / "part.tex").read_text() == SLIP


@slow
@pytest.mark.parametrize("name", ["../paper/part", "link"])
def test_a_patch_names_the_real_file(tmp_path, name):
    main = paper(tmp_path / "paper", rf"\input{{{name}}}")
    (main.parent / "part.tex").write_text(SLIP)
    (main.parent / "link.tex").symlink_to("part.tex")
    check(main, report=tmp_path / "out", jobs=1)
    subprocess.run(["git", "apply", "../out/main.patch"], cwd=main.parent, check=True)
    assert (main.parent / "part.tex").read_text() == SLIP.replace("3a", "2a")


@slow
def test_an_archive_gets_a_patch(tmp_path):
    with zipfile.ZipFile(tmp_path / "source.zip", "w") as archive:
        archive.writestr("top/main.tex", HEAD + SLIP)
    check(tmp_path / "source.zip", report=tmp_path / "out", jobs=1)
    assert b"+++ b/main.tex\n" in (tmp_path / "out" / "source.patch").read_bytes()


@slow
@pytest.mark.parametrize(
    ("body", "has_lines", "has_patch"),
    [
        ("SLIP", True, True),
        ("SLIP % secret", True, False),
        ("\\iffalse\nsecret\n\\fi\nSLIP", True, False),
        (r"SLIP \iffalse secret \fi", False, False),
    ],
)
def test_no_comment_reaches_the_page_through_the_patch(tmp_path, body, has_lines, has_patch):
    check(paper(tmp_path, "\n\n\n" + body.replace("SLIP", SLIP)), report=tmp_path / "out", jobs=1)
    page, patch = (tmp_path / "out" / "main.html").read_text("utf-8"), (tmp_path / "out" / "main.patch").read_bytes()
    assert "secret" not in page
    assert ("In the source" in page, b64encode(patch).decode() in page) == (has_lines, has_patch)


@slow
def test_a_paper_in_markdown_keeps_its_comments_and_its_numbers(tmp_path):
    notes = "**Lemma 1.** For real $a$,\n$$ a^2 % secret\n \\ge 0 $$\n\n*Proof.* Clear.\n\n[//]: # (secret)\n"
    (tmp_path / "notes.md").write_text(notes + "$$ \\unknown{ % secret\n $$\n")
    check(tmp_path / "notes.md", report=tmp_path / "out", jobs=1)
    page = (tmp_path / "out" / "notes.html").read_text("utf-8")
    assert "secret" not in page and ">Lemma 1</a>" in page and '<a class="sign proved" href="#lemma-1" id' in page
    assert ">•</a>" not in page.partition("Proof of")[0]


@pytest.mark.parametrize("between", ["% why\n", r"\label{kept}"])
def test_an_edit_removes_no_comment_and_no_label(tmp_path, between):
    printed = gather([paper(tmp_path, rf"\begin{{lemma}} \[ a \le b {between} + c \] \end{{lemma}}")]).papers[0].printed
    (formula,) = (each.formula for each in printed.steps.values())
    start, end = formula.text.index("b"), formula.text.rindex("c") + 1
    assert in_source(formula, [Change(start, start + 1, "d")], printed.document.texts)
    assert in_source(formula, [Change(start, end, "d")], printed.document.texts) is None


def test_odd_formulas_are_set_at_once():
    doubling = "".join(
        rf"\def\m{a}{{\m{b}\m{b}\m{b}\m{b}}}" for a, b in zip("abcdefghijklmno", "bcdefghijklmnop", strict=True)
    )
    assert source(doubling + r"\ma").startswith("<code>")
    assert "<mn>1</mn>" in source(r"\operatorname{" + " " * 5000 + "1} + 1")
    assert _typeset(r"\left( <") == r"<code>\left( &lt;</code>"
    huge = read_formula("(3*x)**10000000000 <= y")
    assert says_the_same(huge, huge)


def test_markdown_keeps_a_bar_in_its_cell_and_makes_no_link():
    assert _table(["Why"], [[r"`a | b` \|"]]).splitlines()[2] == r"| `a \| b` \| |"
    assert _text("www.example.org") == r"www\.example.org"


def test_latex_has_no_letter_that_its_default_fonts_lack():
    assert text("é ę «") == "é (U+0119) (U+00AB)"


def test_watch_sees_the_save_that_gives_a_folder_its_main_file(tmp_path):
    (tmp_path / "main.tex").write_text("Not yet a paper.")
    seen = _watched([tmp_path], [])
    paper(tmp_path, r"\input{part}")
    assert _stamps(seen) != seen and tmp_path.resolve() / "part.tex" in _watched([tmp_path], seen)


@slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ending_the_watch_ends_its_check(tmp_path):
    """The check shares the pipe, which therefore closes only when both have ended."""
    (tmp_path / "slow.py").write_text("import time\nprint('started', flush=True)\ntime.sleep(60)\n")
    program = [sys.executable, "-m", "proofcheck", "check", "slow.py", "--watch", "--jobs", "1"]
    with subprocess.Popen(
        program, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:
        assert "started\n" in watcher.stdout
        watcher.terminate()
        watcher.communicate(timeout=20)
    assert watcher.returncode == 128 + signal.SIGTERM
