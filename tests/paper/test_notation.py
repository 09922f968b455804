import re

import pytest

from tests.paper.papers import findings, goals, lemma, steps, write


@pytest.mark.parametrize(
    ("formula", "goal"),
    [
        (r"f_t(x_t) \le f_t(u)", "f(t, x(t)) <= f(t, u)"),
        (r"\|x^{k+1} - x^k\| \le \rho^k", "norm(x(k + 1) - x(k)) <= rho**k"),
        (r"\|x_s^t\|^2 \le \sigma_t^2", "norm(x(s, t))**2 <= sigma(t)**2"),
        (r"\beta_1^t \le \beta_1", "beta_1**t <= beta_1"),
        (r"u^\top (v - w) \le u^T v", "inner(u, v - w) <= inner(u, v)"),
        (r"||u|| \le |a||b|", "norm(u) <= Abs(a)*Abs(b)"),
        (r"a_1 + \dots + a_n \le 1", "Sum(a(dots_k), (dots_k, 1, n)) <= 1"),
        (r"\max_{1 \le i \le n} a_i \ge a_1", "MaxOver(a(i), (i, 1, n)) >= a(1)"),
        (r"\sum_{i \in [n]} a_i + b \le \eta(1 - \eta)", "Sum(a(i), (i, 1, n)) + b <= eta*(1 - eta)"),
        (r"\mathbb{E}_t[X + 1] \ge \mathbb E_t X", "E(X + 1) >= E(X)"),
        (r"b \le \begin{cases} a & \text{if } a > 0 \\ 0 & \text{otherwise} \end{cases}", "b <= (a if a > 0 else 0)"),
        (r"\left( a + b \right. \\ \left. + c \right)^2 \ge 0", "(a + b + c)**2 >= 0"),
        (r"\textcolor{red}{a + b} \le \cancel{c} \quad \text{(by the lemma)}", "a + b <= c"),
        (r"\|\nabla f(x_t)\|^2 \le e^{-t}", "norm(grad_f(x(t)))**2 <= exp(-t)"),
        (
            r"\min_{t=0,\dots,T-1} a_t \le \max_{1 \le t < T} a_t",
            "MinOver(a(t), (t, 0, T - 1)) <= MaxOver(a(t), (t, 1, T - 1))",
        ),
        (r"\sum_{i \in \{1, 2, \dots, n\}} a_i \le 1", "Sum(a(i), (i, 1, n)) <= 1"),
        (r"\eta_l \eta_g \le \eta_l^2", "eta_l*eta_g <= eta_l**2"),
        (r"\eta_l \le \eta_{l+1}", "eta(l) <= eta(l + 1)"),
        (r"\beta_{1t} \le \beta_{1,t} + a_{2t}", "beta(1, t) <= beta(1, t) + a(2*t)"),
        (r"G^{t+1} \le G^t - f^{\inf}", "G(t + 1) <= G(t) - f_inf"),
        (r"\rho^{t+1} \le \rho^t \rho", "rho**(t + 1) <= rho**t*rho"),
        (r"D(p \| q) \ge 0", "D(p, q) >= 0"),
    ],
)
def test_what_the_language_has(tmp_path, formula, goal):
    assert goals(write(tmp_path, lemma(rf"Then \[ {formula} \]"))) == [goal]


@pytest.mark.parametrize(
    "part",
    [
        r"\int_0^2 h(s) \, ds",
        r"\|u\|_{\mathrm{TV}}",
        r"\sup_{u \in U} h(u)",
        r"\unknown{u}",
        r"\frac{\partial h}{\partial u}",
    ],
)
def test_the_algebra_around_an_opaque_term_is_read(tmp_path, part):
    (step,) = steps(write(tmp_path, lemma(rf"Then \[ 2 (a + {part}) = 2a + 2 {part} \]"))).values()
    (name,) = step.deduction.opaque
    assert re.fullmatch(rf"2\*\(a \+ (.*{name}.*)\) == 2\*a \+ 2\*\1", str(step.deduction.goal))


@pytest.mark.parametrize(
    ("formula", "doubt"),
    [
        (r"a/bc \le 1", "slash"),
        (r"\log ab \le 1", "argument of log"),
        (r"\sum_{t=1}^T a_t - b_t \le 1", "reaches past"),
        (r"\sum_{t=1}^\infty a_t \le 1", "converge"),
    ],
)
def test_a_second_reading_is_a_condition(tmp_path, formula, doubt):
    (step,) = steps(write(tmp_path, lemma(rf"Then \[ {formula} \]"))).values()
    assert doubt in step.deduction.doubts[0]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (r"Then \[ a \approx b \]", "outside the language"),
        (r"Then $X \le c$ with probability at least $1-\delta$.", "with probability"),
        (r"There exists $C>0$ such that \[ x \le Cx^2 + 1 \]", "There exists"),
        (r"Then \[ a = b \pm c \]", "plus-or-minus"),
    ],
)
def test_what_is_not_checked_keeps_its_reason(tmp_path, words, reason):
    assert [reason in each.reason for each in findings(write(tmp_path, lemma(words))).values()] == [True]


def test_each_link_stands_at_the_line_of_its_sign(tmp_path):
    proof = "\n\\begin{align}\na\n&\\le b \\label{eq:one} \\\\\n&\\approx c \\\\\n& \\quad + d\n\\ge e\n\\end{align}"
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "proof.tex").write_text(proof)
    found = steps(write(tmp_path, lemma("", r"\input{parts/proof}")))
    places = {id: str(each.location) for id, each in found.items()}
    assert places == {f"L/eq:one/step-{k}": f"parts/proof.tex:{line}" for k, line in ((1, 4), (2, 5), (3, 7))}


def test_a_name_under_a_brace_is_defined(tmp_path):
    found = steps(write(tmp_path, lemma("", r"\[ u \le \underbrace{a + b}_{T_1} + c \] Then \[ T_1 \ge u - c \]")))
    assert "a + b == T_1" in [str(each.term) for each in found["L/proof-2"].deduction.premises]
