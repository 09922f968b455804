import random
import re
import shutil
import time
import tomllib

import pytest

from proofcheck import BadInput, check
from proofcheck.claims.claim import parts_of
from proofcheck.draft.claim_file import draft_of
from proofcheck.read.paths import read_file
from tests.helpers import ROOT, command


class Drafted:
    """Every draft must load."""

    def __init__(self, paper):
        self.text = draft_of(paper).text
        paper.with_suffix(".toml").write_text(self.text, encoding="utf-8")
        self.claims = {each.id: each for each in read_file(paper.with_suffix(".toml"))}
        assert not any(each._origin.bad_input for each in self.claims.values())
        self.tables = {each["id"]: each for each in tomllib.loads(self.text).get("claim", [])}
        self.goals = [str(parts_of(each)[0].statement.goal) for each in self.claims.values()]


@pytest.fixture
def drafted(tmp_path):
    def draft(body, preamble="", **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        text = f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
        (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
        return Drafted(tmp_path / "paper.tex")

    return draft


def lemma(words, proof=""):
    statement = rf"\begin{{lemma}}\label{{L}} {words} \end{{lemma}}"
    return rf"{statement}\begin{{proof}}{proof}\end{{proof}}" if proof else statement


@pytest.mark.slow
def test_the_walk_in_the_manual(tmp_path):
    page = (ROOT / "docs" / "latex.md").read_text("utf-8")
    (first, second), (diff,), (said,) = (
        re.findall(f"```{kind}\n(.*?)\n```", page, re.S) for kind in ("sh", "diff", "text")
    )
    shutil.copy(ROOT / "examples" / "decay.tex", tmp_path)
    assert "Claims: 1. Assertions not read: 0." in command(*first.split()[1:], cwd=tmp_path).stdout
    assert "may be incomplete" in command(*second.split()[1:], cwd=tmp_path).stdout

    removed, context, added = (each[1:] + "\n" for each in diff.split("\n"))
    claims = tmp_path / "decay.toml"
    edited = claims.read_text().replace("\n" + removed, "\n").replace(context, context + added)
    claims.write_text(edited)
    run = command(*second.split()[1:], cwd=tmp_path)
    assert said in run.stdout and "fails at: T = 2" in run.stdout and "incomplete" not in run.stdout
    assert not re.search(r"(?<!un)refuted +decay/step-1", run.stdout)

    again = command(*first.split()[1:], cwd=tmp_path)
    assert again.returncode == 2 and "has been edited" in again.stderr and claims.read_text() == edited


def test_a_false_statement_inherits_the_error_in_its_proof(drafted, tmp_path):
    drafted(lemma(r"For $x > 0$, $3x \le x$.", r"\[ 3x \le 4x \le x \]"))
    statement = check(tmp_path / "paper.toml")["L"]
    assert statement.fault == "inherited" and statement.broken_at == ("L/proof-1/step-2",)


def test_one_proof_of_two_conclusions_is_held_against_neither(drafted):
    draft = drafted(lemma(r"For $x > 0$, $2x > x$. Moreover, $3x \le x$.", r"\[ 3x \le 4x \le x \]"))
    assert len(draft.tables) == 3 and not any("proof" in each for each in draft.tables.values())


def test_an_unedited_draft_is_replaced(tmp_path):
    for bound in "12":
        (tmp_path / "a b.tex").write_text(lemma(rf"Then $\sin x \le {bound}$."))
        assert command("draft", "a b.tex", cwd=tmp_path).returncode == 0
        assert rf"\le {bound}" in (tmp_path / "a b.toml").read_text()


@pytest.mark.parametrize(
    ("preamble", "side", "reading"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{x+y}", "(x + y)**2"),
        (r"\newcommand\p[2][3]{#2^{#1}}", r"\p{x} + \p[4]y", "x**3 + y**4"),
        (r"\def\m#1#2{#1 - #2}", r"\m xy", "x - y"),
        (r"\def\s{x+y}", r"\frac\s2 + \sqrt\s", "(x + y)/2 + sqrt(x + y)"),
        (r"\def\a{\alpha}", r"\a x", "alpha*x"),
        (r"\let\old\sqrt\renewcommand{\sqrt}[1]{\old{#1+1}}", r"\sqrt{x}", "sqrt(x + 1)"),
        (r"\def\c{1}\providecommand{\c}{2}{\def\c{3}}", r"x + \c", "x + 1"),
        (r"\DeclareMathOperator*{\Exp}{exp}", r"\Exp(x)", "exp(x)"),
        (r"\DeclarePairedDelimiter\norm{\lvert}{\rvert}", r"\norm*{x} + \norm[\big]{y}", "Abs(x) + Abs(y)"),
        (r"\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1, #2}", r"\ip{u}{v}", "inner(u, v)"),
        (r"\DeclarePairedDelimiter\abs||\let\o\abs\def\abs{\@ifstar{\o}{\o*}}", r"\abs{x}", "Abs(x)"),
        (r"\NewDocumentCommand{\q}{m m}{\frac{#1}{#2}}", r"\q{x}{y}", "x/y"),
        (r"\newif\iflong\longtrue\iflong\def\c{1}\else\def\c{2}\fi", r"x + \c \iffalse + 5 \fi", "x + 1"),
        ("", "x % + y\n + z", "x + z"),
        ("", r"\underbrace{xy}_{\text{$x$ is small}} + \overbrace{z}^\text{B}", "x*y + z"),
    ],
)
def test_macros(drafted, preamble, side, reading):
    draft = drafted(lemma(rf"Then ${side} \le 7$."), preamble)
    assert draft.goals == [f"{reading} <= 7"] and "brace" not in draft.text


@pytest.mark.parametrize(
    ("words", "declare", "assume"),
    [
        (r"If $0<x<1$ then $x^2 \le x$.", {}, ["0 < x", "x < 1"]),
        (r"For all $a,b \ge 0$, \[ \sqrt{ab} \le a+b. \]", {}, ["a >= 0", "b >= 0"]),
        (r"We have $x^2 \le x$ whenever $x \in [0,1]$.", {}, ["0 <= x", "x <= 1"]),
        (r"\[ x^2 \le x, \quad x \in [0,1]. \]", {}, ["0 <= x", "x <= 1"]),
        (r"Let $x$ be positive. Suppose $y$ satisfies $y^2 \le x$. Then $y \le x+1$.", {}, ["x > 0", "y**2 <= x"]),
        (r"For all integers $t\ge 1$, $2^t \ge 2t$.", {"t": "int"}, ["t >= 1"]),
        (r"For every integer $1 \le q \le c$, $2^q \ge 2q$.", {"q": "int"}, ["1 <= q", "q <= c"]),
        (r"Let $p \geq 2$ be an integer. Then $2^p \ge 2p$.", {"p": "int"}, ["p >= 2"]),
        (r"Let $p$ be a positive integer. Then $2^p \ge 2p$.", {"p": "int"}, ["p > 0"]),
        (r"For a non-integer $p \ge 2$, $2^p \ge 2p$.", {}, ["p >= 2"]),
        (r"For $n \in \mathbb{N}$, $2^n \ge n$.", {"n": "int"}, ["n > 0"]),
        (
            r"Let $\|g_t\| \le G$ for all $t$. Then $\|\sum_{t=1}^T \eta g_t\| \le \eta G T$.",
            {"T": "int", "g": "vector[T]"},
            ["ForAll(norm(g[t]) <= G, (t, 1, T))", "T >= 1"],
        ),
        (
            r"Let $r_{k+1} \le r_k/2$. Then $r_n \le r_0$.",
            {"n": "int", "r_shifted": "real[n + 1]"},
            ["ForAll(r[k + 1] <= r[k]/2, (k, 0, n - 1))", "n >= 1"],
        ),
        (
            r"Let $f$ be $L$-smooth and convex. Then $f(y) \ge f(x) + \nabla f(x)^\top (y-x)$.",
            {"f": "function", "x": "vector", "y": "vector"},
            ["smooth(f, L)", "L > 0", "convex(f)"],
        ),
        (
            r"Suppose $\|\nabla f(x) - \nabla f(y)\| \le L\|x-y\|$. Then $\|\nabla f(u)\|^2 \le 2Lf(u)$.",
            {"f": "function", "u": "vector"},
            ["smooth(f, L)"],
        ),
        (r"If $\mathbb{E}[X] = 0$ then $\mathbb{E}[(X+c)^2] \ge c^2$.", {"X": "random real"}, ["E(X) == 0"]),
    ],
)
def test_what_is_proposed_from_a_statement(drafted, words, declare, assume):
    (table,) = drafted(lemma(words)).tables.values()
    assert (table.get("declare", {}), table["assume"], table["confirmed"]) == (declare, assume, False)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (r"Then $\|Ax\| \le \|x\|$.", "matrix"),
        (r"Then $\sum_{t=1}^T f_t(x_t) \le 1$.", "sequence of functions"),
        (r"Then $x/yz \le 1$.", "ambiguous"),
        (r"Then $x \le O(\sqrt{T})$.", "not a known function"),
        (r"Then $\norm{x}{1} \le 1$.", "more than substitution"),
        (r"Then $\|\Pi_K(x - y)\| \le 1$.", "sequence of functions"),
        (r"Then $\phi(t+1) \le \phi(t-1)$.", "a function, or a factor"),
        (r"Then $\sum_{i=1}^n p_t^i \le 1$.", "a power, or an index"),
        (r"Then $\|x^k - x^0\| \le G^k$.", "a power, or an index"),
        (r"Then $\|x_{t+1/2}\| \le 1$.", "half steps"),
        (r"Then $\sum_{t=1}^T a_t^+ \ge 0$.", "ambiguous"),
        (r"\begin{multline} x \le (1-b) \\ \left(\sum_{j=1}^n j\right) \end{multline}", "ambiguous"),
        (r"Then $X \le c$ with probability at least $1-\delta$.", "with probability"),
        (r"There exists $C>0$ such that $x \le Cx^2 + 1$.", "There exists"),
        (r"Then \[ (x + 1 \le 2 \]", "ends too early"),
        (r"Then $r_T \le \prod_{t=1}^T (1 - a_t) r_0$.", "inside the product"),
        (r"Then $\|x^T - x^k\| \le x^T y$.", "a power, or a transpose"),
        ("Every bounded sequence has a limit point.", "no formula"),
    ],
)
def test_what_cannot_be_read_stays_and_is_counted(drafted, words, reason):
    draft = drafted(lemma(words), r"\def\norm#1#2{\ifx#2\empty a\else b\fi}")
    assert not draft.claims and reason in draft.text and "Assertions not read: 1." in draft.text


@pytest.mark.parametrize(
    ("words", "goal"),
    [
        (r"Then $\|x^k - x^0\| \le k\|x^1\|$.", "norm(x[k] - x[0]) <= k*norm(x[1])"),
        (r"Then $V^{k+1} \le (1-p)^k V^0$.", "V[k + 1] <= (1 - p)**k*V[0]"),
        (r"Let $\rho < 1$. Then $\|x^k\| \le \rho^k$.", "norm(x[k]) <= rho**k"),
        (r"Then $\|x^T - x^k\| \le \|x^0\|$.", "norm(x[T] - x[k]) <= norm(x[0])"),
        (r"Then $\sum_{k=0}^n q^k = q + n$.", "Sum(q**k, (k, 0, n)) == q + n"),
        (r"Then $\mathbb{E}\|\theta_t\| \le 1$.", "E(norm(theta[t])) <= 1"),
        (r"Then $\beta_t \le \beta^{t}$.", "beta[t] <= beta_under**t"),
        (r"Then $\sigma_t \le \sigma_g$.", "sigma[t] <= sigma_under_g"),
        (r"Let $\|\nabla f_i(x)\| \le 1$. Then $f(x) \le 1$.", "f(x) <= 1"),
        (r"Let $f_k = f(x_k)$. Then $f_k \le f(y)$.", "f_under[k] <= f(y)"),
        (r"Let $\mathbf{w}_{t+1} - \mathbf{w}_t = u$. Then $\|\mathbf{w}_{t+1}\| \le 1$.", "norm(w[t + 1]) <= 1"),
        (r"Then $u^T v \le \|u\| \|v - v'\| + \|u^+\|$.", "inner(u, v) <= norm(u)*norm(v - v_prime) + norm(u_plus)"),
    ],
)
def test_one_letter_in_several_roles(drafted, words, goal):
    assert drafted(lemma(words)).goals == [goal]


@pytest.mark.parametrize(
    ("words", "proof", "claims"),
    [
        (
            r"For $x>0$: \begin{itemize} \item if $x<1$, $x^2<x$; \item $x \ne 0$. \end{itemize}",
            "",
            {"x**2 < x": ["x > 0", "x < 1"], "x != 0": ["x > 0"]},
        ),
        (r"For $x>0$, $2x>x$. Moreover, $3x>x$.", "", {"2*x > x": ["x > 0"], "3*x > x": ["x > 0"]}),
        (r"If $x>0$, $2x<y$, then $x<y$.", "", {"x < y": ["x > 0", "2*x < y"]}),
        (r"Let $a$ and $b$ be positive. Then $ab>0$.", "", {"a*b > 0": ["a > 0", "b > 0"]}),
        (r"Then \[ 2n>1 \quad \forall n \in \mathbb{N} \]", "", {"2*n > 1": ["n >= 1"]}),
        (r"$2x<y$ implies $x+1<y$.", "", {"x + 1 < y": ["2*x < y"]}),
        (r"Then \[ 2x>x \qquad (x>0) \]", "", {"2*x > x": ["x > 0"]}),
        (
            "",
            r"Case 1: $2x<1$. Then $3x<2$. Case 2: $x>1$. Then $2x>2$.",
            {"3*x < 2": ["2*x < 1"], "2*x > 2": ["x > 1"]},
        ),
        ("", r"Consider $x>2$, for which \[ x^2>2x. \]", {"x**2 > 2*x": ["x > 2"]}),
        ("", r"\[ 2y>y \] where we used $2ab \le a^2+b^2$.", {"2*y > y": [], "2*a*b <= a**2 + b**2": []}),
        ("", r"Summing over $k=0,\dots,N-1$: \[ 2y>y \]", {"2*y > y": []}),
    ],
)
def test_what_the_words_make_of_each_formula(drafted, words, proof, claims):
    draft = drafted(lemma(words, proof))
    assert dict(zip(draft.goals, (each["assume"] for each in draft.tables.values()), strict=True)) == claims


@pytest.mark.parametrize(
    ("words", "counts"),
    [
        (r"$x^2 \le x$ if and only if $x \in [0,1]$.", "Assertions not read: 1. Hypotheses not read: 0."),
        (r"For $T$ large enough, $\log T \le T/9$.", "Assertions not read: 0. Hypotheses not read: 1."),
        (r"Then $2x \le 1$ and $y \to 0$.", "Assertions not read: 1. Hypotheses not read: 0."),
    ],
)
def test_what_only_words_say_is_counted(drafted, words, counts):
    assert f"Claims: 1. {counts}" in drafted(lemma(words)).text


def test_an_algorithm_gives_its_recurrences(drafted):
    steps = r"\State $m_0 = 0$ \For{$t=1$ to $T$} \State $m_t \gets m_{t-1}/2 + 1$ \EndFor"
    (table,) = drafted(rf"\begin{{algorithm}} {steps} \end{{algorithm}}" + lemma("Then $2m_t<4$.")).tables.values()
    assert table["define"] == ["m[0] = 0", "m[t] = m[t - 1]/2 + 1"]


def test_a_proof_in_another_file(drafted):
    proof = r"""\section{Proof of Lemma~\ref{L}}
        Let $c := 1 - x$. Then
        \begin{align} x^2 &\stackrel{(i)}{=} x - cx \label{eq:one} \\ &\le x \\ &\le \int_0^1 x \\ &= x + 0. \end{align}
        If $x > 1/2$ then $2x \ge 1$. Also \[ x^3 \le x^2 \] \[ \le x + c. \]"""
    body = lemma(r"If $0 < x < 1$ then $x^2 \le x$.") + r"\begin{thm} $y^2 \ge 0$ \end{thm} \input{proofs}\input gone "
    draft = drafted(body, r"\usepackage{amsmath,own}", proofs_tex=proof, own_sty=r"\newtheorem{thm}{Theorem}")
    assert list(draft.claims) == ["L", "L/eq:one", "L/proof-1", "L/proof-2", "L/proof-3", "unlabelled-theorem-1"]
    chain = draft.tables["L/eq:one"]
    assert (chain["source"], chain["define"]) == ("Lemma, proof, proofs.tex:3", ["c = 1 - x"])
    assert [each.by for each in parts_of(draft.claims["L/eq:one"])[1:]] == ["(i); eq:one", ""]
    assert [len(draft.tables[f"L/proof-{k}"]["assume"]) for k in (1, 2)] == [3, 2]
    assert draft.goals[4] == "x**2 <= x + c"
    assert "Assertions not read: 2." in draft.text and "gone was not found" in draft.text


def test_assumptions_and_update_rules_reach_later_results(drafted):
    setup = r"""We run \[ x_{t+1} = x_t - \eta_t \nabla f(x_t), \qquad \eta_t = \eta/t. \]
        \begin{assumption} $f$ is $G$-Lipschitz, and $K > 3$. \end{assumption}"""
    (table,) = drafted(setup + lemma(r"Then $\|x_{t+1} - x_t\| \le \eta_t G$.")).tables.values()
    assert table["define"] == ["x[1] = x_start", "x[t + 1] = x[t] - eta[t]*grad(f, x[t])", "eta[t] = eta_under/t"]
    assert table["assume"] == ["lipschitz(f, G)", "G > 0", "t >= 1"]


def test_markdown_as_people_save_it(tmp_path):
    text = '# Über "β"\n\n**Lemma 2.1.** Let $x>0$. Then\n\n$$\\log x \\le x-1.$$\n\n```\n$$1 \\le 0$$\n```\n\n'
    text += "*Proof.* It costs $5.\n\n$$\\begin{aligned} x &\\le e^{x-1} \\\\ &< e^x \\end{aligned}$$\n"
    (tmp_path / "notes.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    draft = Drafted(tmp_path / "notes.md")
    assert dict(zip(draft.claims, draft.goals, strict=True)) == {
        "lemma-2.1": "log(x) <= x - 1",
        "lemma-2.1/proof-1": "x < exp(x)",
    }
    assert draft.tables["lemma-2.1"]["source"] == "Lemma 2.1, notes.md:5"
    assert tomllib.loads(draft.text)["paper"] == 'Über "β"'


def test_the_papers_text_stays_text(drafted):
    draft = drafted("\\begin{lemma}[a'''\"\n\x1b\x7f]\\label{x\"\n[[claim]]} Then $y''' + y' \\le z'$ \\end{lemma}")
    assert draft.goals == ["y_prime_prime_prime + y_prime <= z_prime"]


BOMB = r"\def\a{x}" + "".join(rf"\def\{'a' * (k + 1)}{{{(chr(92) + 'a' * k) * 10}}}" for k in range(1, 12))


@pytest.mark.parametrize(
    ("body", "files", "message"),
    [
        (r"\def\a{x\b}\def\b{\a}$\a$", {}, "recurses"),
        (r"\def\a#1{#1#1}\a\a", {}, "recurses"),
        (BOMB + "\\" + "a" * 12, {}, "expand to more than"),
        (r"\input{a}", {"a_tex": r"\input{b}", "b_tex": r"\input{a.tex}"}, "a.tex → b.tex → a.tex"),
        (r"\input{../secret}", {}, "outside the paper's folder"),
        (r"\input{/etc/hostname}", {}, "outside the paper's folder"),
        (r"\input{link}", {}, "outside the paper's folder"),
        (r"\input{big}", {"big_tex": "x" * 5_000_001}, "larger than 5 MB"),
    ],
    ids=lambda each: each[:12] if isinstance(each, str) else "",
)
def test_refusals(drafted, tmp_path, body, files, message):
    (tmp_path / "link.tex").symlink_to(ROOT / "README.md")
    with pytest.raises(BadInput, match=message):
        drafted(body, **files)


@pytest.mark.parametrize(
    "body",
    [lemma("a", "b") * 3000, "$x" + r"\, " * 6000 + "y=1$", "${ a " * 5000, r"\[ a " * 5000],
    ids=["lemmas", "spaces", "dollars", "displays"],
)
def test_long_input_takes_no_quadratic_time(drafted, body):
    start = time.process_time()
    drafted(body)
    assert time.process_time() - start < 5


def test_a_mangled_paper_gives_a_draft_that_loads_or_bad_input(drafted):
    chance = random.Random(0)
    parts = re.findall(r"\\\w+|.", (ROOT / "examples" / "decay.tex").read_text("utf-8"), re.DOTALL)
    for _ in range(20):
        mangled = "".join(chance.choice(["", *parts]) if chance.random() < 0.02 else each for each in parts)
        try:
            drafted(mangled)
        except BadInput as error:
            assert "paper.toml" not in str(error.file)


def test_an_index_that_is_a_term_of_a_sequence_does_not_stop_the_draft(drafted):
    assert drafted(lemma(r"Then $\sum_{i=1}^n a_{m_i}^2 \ge 0$.")).text
