"""How each result stands, and how errors are counted and headed."""

from proofcheck import Chain, Paper, check, reals
from proofcheck.report.outline import Outline

x, y = reals("x y")


def outline_of(*targets, **options):
    audit = check(*targets, jobs=1, **options)
    return Outline("report", list(audit.claims), next(iter(audit._papers), None), audit._is_partial)


def labels(outline):
    return {each.theorem.name: each.label for each in outline.standings}


def test_a_failed_step_is_a_step_of_its_theorem_and_counts_once():
    paper = Paper("P", "A paper")
    lemma, theorem, sound = (paper.section(f"r{k}", name) for k, name in enumerate(["Lemma 1", "Theorem 2", "Lemma 3"]))
    slips = [lemma.claim("slip[printed]", x <= 0), lemma.claim("slip[strict]", x < 0)]
    others = [lemma.claim("smudge[damaged]", x <= 1), lemma.claim("try", x <= 2, ours=True)]
    claims = [
        lemma.claim("statement", x**2 >= 0, proof="slip"),
        theorem.claim("statement[printed]", Chain(x).le(x + 1).le(y)),
        sound.claim("statement", Chain(x).le(x + 1).le(x + 2)),
    ]
    outline = outline_of(*slips, *others, *claims)
    assert labels(outline) == {"Lemma 1": "broken proof", "Theorem 2": "false", "Lemma 3": "holds"}
    assert [each.heading for each in outline.errors] == ["A step of Theorem 2 is false", "A step of Lemma 1 is false"]
    assert outline.headline == "The audit found 2 errors." and len(outline.failures) == 5


PAPER = r"""\documentclass{article}\newtheorem{lemma}{Lemma}\begin{document}
\begin{lemma}\label{chain} \[ 1 < 2 < 1 \] \end{lemma}
\begin{lemma}\label{given} For real $a$ and $b$, $a \le b + 1$. \end{lemma}
\begin{proof} We have \[ a \le b. \] \end{proof}
\begin{lemma}\label{user} It converges. \end{lemma}
\begin{proof} Apply Lemma \ref{chain}. \end{proof}
\end{document}
"""


def test_a_statement_holds_only_if_all_that_it_is_proved_from_does(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    outline = outline_of(tmp_path / "paper.tex")
    assert [each.verdict for each in outline.standings[1].theorem.statements] == ["proved"]
    assert labels(outline) == {"Lemma chain": "false", "Lemma given": "open", "Lemma user": "broken proof"}


def test_a_result_does_not_hold_because_the_part_that_was_checked_does(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    assert labels(outline_of(tmp_path / "paper.tex", only="chain/step-1")) == {"Lemma chain": "open"}
