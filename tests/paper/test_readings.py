"""After any edit, a paper that is read with the cache is the paper that is read without it."""

import os
import subprocess
import sys

import pytest

from proofcheck import check
from proofcheck.audit.cache import Cache
from proofcheck.claims.premises import Premise
from proofcheck.core.terms import Name
from proofcheck.core.types import Type
from proofcheck.paper.claims import read_paper
from proofcheck.steps.job import StepJob
from proofcheck.verdicts import Finding, Verdict
from tests.helpers import ROOT
from tests.paper.papers import lemma, steps, write

PREAMBLE = r"\newcommand{\rate}{\eta}"
BODY = r"""
\section{Setting}
Throughout, $f$ is convex. Let $\E_t[\cdot] = \E[\cdot \mid x_t]$. We use the Euclidean norm. The method is
\[ x_{t+1} = x_t - \rate g_t. \]
Here $c$ is a number, and we write $q = 3$.
\begin{assumption}\label{bounded} $\|g_t\| \le G$ for all $t$. \end{assumption}
\section{Results}
Note that \[ a + b \le 2d. \]
\begin{lemma}\label{short} Let $\rate > 0$. Then
\[ \|x_{t+1} - x_t\| \le \rate G. \] \end{lemma}
\begin{proof} \[ \|x_{t+1} - x_t\| = \rate \|g_t\| \le \rate G. \] \end{proof}
\begin{lemma}\label{long} Let $\rate > 0$. Then \[ \|x_{t+1} - x_t\|^2 \le \rate^2 G^2. \] \end{lemma}
\begin{proof} By Lemma~\ref{short} and Lemma~\ref{last}, \[ \|x_{t+1} - x_t\| \le 2 \rate G. \] \end{proof}
\begin{lemma}\label{doubted} Then \[ a + b \le 2d + 1. \] \end{lemma}
\begin{lemma}\label{order} Then \[ c T = O(T). \] \end{lemma}
\begin{lemma}\label{matrix} Let $A \in \mathbb{R}^{n \times n}$ be symmetric. Then
\[ \langle u, A v \rangle = \langle A u, v \rangle + 0 \operatorname{tr}(A). \] \end{lemma}
\begin{lemma}\label{call} Then \[ c(a + b) = 0 \] and \[ y = s. \] \end{lemma}
\begin{lemma}\label{last} Then \[ 0 \le G. \] \end{lemma}
\section{Remarks}
It is fast, and $z$ is unused.
"""


class Counting(Cache):
    def __init__(self):
        super().__init__(is_read=True)
        self.read = []

    def keep_reading(self, key, reading):
        self.read += [each.id for each in reading.steps]
        super().keep_reading(key, reading)


def shown(path, cache=None):
    return [
        (each.id, each.location, each.untested, each.deduction, vars(origin))
        for each, origin in read_paper(path, cache).steps
    ]


def edited(folder, old="", new="", side=None):
    """The steps before, those after, and the ids of those that were read again."""
    before = shown(write(folder, BODY, PREAMBLE), Counting())
    assert old in BODY + PREAMBLE
    path = write(folder, BODY.replace(old, new, 1), PREAMBLE.replace(old, new, 1))
    if side:
        (folder / "paper.proofcheck.toml").write_text(side)
    after = shown(path, cache := Counting())
    assert after == shown(path)
    return before, after, cache.read


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"{\eta}", r"{\gamma}"),
        (r"x_t - \rate g_t", r"x_t - 2\rate g_t"),
        (r"\|g_t\| \le G", r"\|g_t\| \le 2G"),
        (r"Let $\rate > 0$", r"Let $\rate > 1$"),
        (r"\le \rate G. \] \end{lemma}", r"\le 3\rate G. \] \end{lemma}"),
        (r"0 \le G", r"1 \le G"),
        (r"\ref{short}", r"\ref{bounded}"),
        ("the Euclidean norm", r"an arbitrary norm $\|\cdot\|$"),
        (" be symmetric", ""),
        ("It is fast", "Our orders hide logarithmic factors"),
        ("$z$ is unused", r"$c = \sum_{t=1}^T a_t$"),
        ("$z$ is unused", r"$\|y\| = 1$"),
        ("$z$ is unused", r"$\nabla c(z) = 0$"),
        ("Note that", "\n\nNote that"),
        (r"Note that \[ a + b", "Note that \\[ a + b\n"),
    ],
)
def test_an_edit_reaches_all_that_rests_on_it(tmp_path, old, new):
    before, after, _ = edited(tmp_path, old, new)
    assert before != after


@pytest.mark.parametrize(
    "side",
    [
        "assume = ['$G \\le 1$']",
        "[symbols]\nc = 'positive'",
        "[symbols]\nq = 'int'\nd = 'int'",
        "[at.doubted]\nconfirmed = true",
        "[at.last]\nuses = ['bounded/hypothesis-1']\nhints = ['$G^2 \\ge 0$']",
    ],
)
def test_so_does_an_edit_to_the_side_file(tmp_path, side):
    before, after, _ = edited(tmp_path, side=side)
    assert before != after


@pytest.mark.parametrize("new", [r"\le 3 \rate G", r"\le 2 \rate G + \|w\|"])
def test_an_edit_to_a_proof_has_no_other_result_read_again(tmp_path, new):
    *_, read = edited(tmp_path, r"\le 2 \rate G", new)
    assert {each.split("/")[0] for each in read} == {"long"}


def test_a_new_line_has_nothing_read_or_decided_again(tmp_path):
    def job():
        step = steps(tmp_path / "paper.tex")["doubted"]
        return StepJob(step.statement, deduction=step.deduction)

    write(tmp_path, BODY, PREAMBLE)
    old, cache = job(), Cache(is_read=True)
    cache.keep_finding(old, Finding(Verdict.CONDITIONAL, needs=tuple(old.placed_needs)))
    assert edited(tmp_path, r"\section{Setting}", "% a comment\n\\section{Setting}")[2] == []
    assert list(cache.finding(job()).needs) == job().placed_needs != old.placed_needs


def test_a_finding_is_not_kept_for_a_matrix_that_is_no_longer_symmetric(tmp_path):
    one, other = (steps(write(tmp_path, each))["matrix"] for each in (BODY, BODY.replace(" be symmetric", "")))
    assert (
        StepJob(one.statement, deduction=one.deduction).meaning
        != StepJob(other.statement, deduction=other.deduction).meaning
    )


def test_a_finding_is_not_kept_if_a_name_in_a_flagged_step_changes_its_type(tmp_path):
    step = steps(write(tmp_path, BODY, PREAMBLE))["doubted"]
    flagged = [Premise("earlier", Name("m", each) > 0, steps=("earlier",)) for each in (Type.INT, Type.REAL)]
    assert len({StepJob(step.statement, deduction=step.deduction, flagged=(each,)).meaning for each in flagged}) == 2


def test_an_edit_reaches_a_formula_that_goes_on_from_the_edited_one(tmp_path):
    """The spaces keep each sign at its offset."""
    body = r"We have \[ 0 \le |a       |. \] Hence \[ \le 1. \label{next} \] \section{More}"
    body += lemma(r"Then \[ |a| \le 2. \]", r"By \eqref{next}, \[ |a| \le 3. \]")
    before = shown(write(tmp_path, body), Counting())
    path = write(tmp_path, body.replace("a       |", r"\text{a}|"))
    assert shown(path, Counting()) == shown(path) != before


def test_a_need_follows_a_fact_that_the_side_file_grants(tmp_path):
    body = lemma(r"Let $0 < \eta \le 2$. Then \[ \eta^2 \le \eta. \]")
    body += "\n" + r"\begin{assumption}\label{small} $\eta \le 1$. \end{assumption}"
    (tmp_path / "paper.proofcheck.toml").write_text("[at.L]\nuses = ['small/hypothesis-1']")
    before = shown(write(tmp_path, body), Counting())
    path = write(tmp_path, body.replace("\n", "\n\n"))
    assert shown(path, Counting()) == shown(path) != before


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_unread_statement_does_not_wait_for_its_proof(tmp_path, jobs):
    path = write(tmp_path, lemma(r"Then \[ x^2 \approx x. \]", r"We have \[ (x + 1)^2 \ge 4x. \]"))
    assert [each.verdict for each in check(path, jobs=jobs, fresh=True)] == ["proved", "untested"]


@pytest.mark.slow
def test_another_process_finds_the_same_keys(tmp_path, cache_folder):
    code = "import sys, pathlib, proofcheck.paper.claims as p, proofcheck.audit.cache as c"
    code += "; p.read_paper(pathlib.Path(sys.argv[1]), c.Cache(True))"
    path, counts = write(tmp_path, BODY, PREAMBLE), []
    for seed in "12":
        subprocess.run(
            [sys.executable, "-c", code, path], env=os.environ | {"PYTHONHASHSEED": seed}, cwd=ROOT, check=True
        )
        counts.append(len(list(cache_folder.rglob("*"))))
    assert counts[0] == counts[1] > 1
