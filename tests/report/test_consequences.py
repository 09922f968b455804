"""The ranking of a paper's findings."""

from proofcheck import check
from proofcheck.report.paper import summary_lines

PAPER = r"""
\documentclass{article}
\newtheorem{lemma}{Lemma}\newtheorem{theorem}{Theorem}
\begin{document}
\begin{lemma}\label{aside} It is small. \end{lemma}
\begin{proof} \[ 1 + 1 = 3 \] \end{proof}
\begin{lemma}\label{base} It is large. \end{lemma}
\begin{proof} \begin{equation}\label{eq:sum} 2 + 2 = 5 \end{equation} \end{proof}
\begin{lemma}\label{middle} It is even. \end{lemma}
\begin{proof} This follows from \eqref{eq:sum}, and is used in Theorem \ref{main}. \end{proof}
\begin{theorem}\label{main} Unlike in Lemma \ref{aside}, it converges. \end{theorem}
\begin{proof} Apply Lemma \ref{middle}. \end{proof}
\end{document}
"""


def test_a_finding_that_a_theorem_rests_on_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paper.tex").write_text(PAPER)
    audit = check(tmp_path / "paper.tex", jobs=1)
    assert [each.plain for each in summary_lines(audit, audit._papers[0])][-2:] == [
        "  paper.tex:8: refuted base/eq:sum; its result is used by Theorem main, Lemma middle",
        "  paper.tex:6: refuted aside/proof-1",
    ]
