"""What a step may use. Each false lemma here follows from something that the paper did not assume there."""

import pytest

from tests.paper.papers import findings, firm, goals, lemma, steps, verdicts, write

SETTLED = {"proved", "conditional"}
ALGORITHM = r"\begin{algorithm}\begin{algorithmic} %s \end{algorithmic}\end{algorithm}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            lemma(
                r"Let $p > 0$. It decays.",
                r"The model gives \[ v \le u - p w . \] Growth gives \[ w \ge u . \] So \[ v \le (1 - p) u . \]",
            ),
            ["unsupported", "unsupported", "proved"],
        ),
        (
            r"We iterate \[ z_{k+1} = z_k - \eta d_k . \]"
            + lemma(
                r"Let $z_1, \dots, z_m$ be any vectors. Then "
                r"\[ \Big\|\sum_{j=1}^m z_j\Big\|^2 \le m \sum_{j=1}^m \|z_j\|^2 . \]"
            ),
            ["proved"],
        ),
        (
            lemma(
                r"Let each $h_k$ be convex. Then \[ h_k(w_k) - h_k(v) \le \langle \nabla h_k(w_k), w_k - v \rangle . \]"
            ),
            ["proved"],
        ),
        (
            lemma(
                r"Let $u > 0$ and $v > 0$. Two facts.",
                r"\begin{align*} u &< u + v \intertext{as well as} v &< u + v . \end{align*}",
            ),
            ["proved", "proved"],
        ),
        (lemma(r"Пусть выполнено \[ 0 < y \le 1 . \] Тогда \[ y^3 \le y . \]"), ["proved"]),
        (
            lemma(
                r"Let $p > 0$ and $p u \le v$. Then $u \le v / p$.",
                r"\begin{align*} p u - v &\le 0 \\ \implies p u &\le v \\ \implies u &\le \frac{v}{p} . \end{align*}",
            ),
            ["proved"] * 4,
        ),
        (
            lemma(r"For each round $r$ and step $k$, \[ \|w_r^k - w_r^0\|^2 \le 2\|w_r^k\|^2 + 2\|w_r^0\|^2 . \]"),
            ["proved"],
        ),
        (lemma(r"Let $b > 0$. Then \[ \frac{2}{b}.b \le 2 \]"), ["proved"]),
        (lemma(r"Let $h(u) = -u$ for $u \le 0$ and $h(u) = u$ for $u > 0$. Then \[ h(v) \ge 0 . \]"), ["proved"]),
        (
            lemma(
                r"Let $w_k$ be known at time $k$. Then "
                r"\[ \mathbb{E}_k \|w_k - d_k\|^2 \le 2 \|w_k\|^2 + 2 \mathbb{E}_k \|d_k\|^2 . \]"
            ),
            ["proved"],
        ),
        (
            lemma(r"For all $u > 0$, \[ h(u) \le u \label{eq:h} \]", label="A")
            + lemma(r"Let $c > 0$. Then $h(2c) \le 2c$.", r"By \eqref{eq:h}, \[ h(2c) \le 2c. \]"),
            ["unsupported", "proved", "proved"],
        ),
        (
            r"The method iterates \[ x_{t+1} = x_t - \eta \nabla f(x_t). \] "
            r"\begin{assumption} $f$ is $L$-smooth. \end{assumption}"
            + lemma(r"Let $0 < \eta \le 1/L$. Then \[ f(x_{t+1}) \le f(x_t) - \frac\eta2 \|\nabla f(x_t)\|^2. \]"),
            ["proved"],
        ),
        (
            lemma(r"Suppose that $r_{t+1} \le r_t - d_t$ for all $t$. Then \[ \sum_{t=1}^T d_t \le r_1 - r_{T+1}. \]"),
            ["conditional"],
        ),
        (
            lemma(
                r"Let $a_{k+1} \le a_k/2$ for all $k$. It decays.",
                r"Assume that $a_k \le c$. Then \[ a_{k+1} \le c/2. \]",
            ),
            ["proved"],
        ),
    ],
)
@pytest.mark.slow
def test_what_follows(tmp_path, body, expected):
    assert verdicts(write(tmp_path, body)) == expected


@pytest.mark.parametrize(
    "body",
    [
        ALGORITHM % r"\State $w = w - \eta \nabla h(w)$"
        + lemma(r"Let $\eta > 0$. Then \[ \|\nabla h(w)\|^2 \le 0 . \]"),
        ALGORITHM % r"\State If it is asleep, $w^{(k+1)} \gets w^{(k)}$"
        + lemma(r"We have \[ \|w^{(k+1)} - w^{(k)}\| \le 0 . \]"),
        r"\begin{definition} Call $h$ convex if $h(v) \ge h(u) + \langle \nabla h(u), v - u \rangle$. \end{definition}"
        + lemma(r"Let $h$ be $L$-smooth. Then \[ h(v) \ge h(u) + \langle \nabla h(u), v - u \rangle . \]"),
        lemma(r"Let $h$ be $\mu$-strongly convex, where $\mu = 0$ is allowed. Then \[ h(u) \le h(v) . \]"),
        lemma(r"Let $u_j = 3^j$. It grows.", r"We compute \begin{align*} v_j &= 2 v_{j-1} \end{align*}"),
        lemma(r"Let $Y_1, \dots, Y_m$ be real, and let $Y_{[m]}$ be the largest. Then \[ Y_{[m]} = Y_m . \]"),
        lemma(
            r"Let $u_0 = 1$ and $u_{k+1} = u_k/3$, and let $n_j \ge 1$ for all $j$. Then "
            r"\[ u_{n_j} \le u_{n_{j+1}} + 1. \]"
        ),
        lemma(r"Let $h : [0,1] \to [0,1]$ be a function. Then \[ \mathbb{P}(h(Y) > 0) \le 0 . \]"),
        lemma(r"Let $A$ and $B$ be matrices. Then \[ AB = BA. \]"),
        lemma(r"Then \[ (A + B)^2 = A^2 + 2AB + B^2. \]"),
        lemma(r"Let $W$ be a matrix. Then \[ \|W + V\|^2 + \|W - V\|^2 = 2\|W\|^2 + 2\|V\|^2. \]"),
        lemma(r"Then \[ \|u + v\|_1^2 + \|u - v\|_1^2 = 2\|u\|_1^2 + 2\|v\|_1^2. \]"),
        lemma(r"Then \[ h(u + v) = h(u) + h(v). \]"),
        lemma(r"Then \[ \mathbb{E}[XY] = \mathbb{E}[X]\,\mathbb{E}[Y]. \]"),
        lemma(r"Then \[ a_{ij} = a_{ji}. \]"),
        lemma(r"Then \[ O(T) - O(T) = 0. \]"),
        lemma(r"Then \[ \sum_{i \in S} (a_{i+1} - a_i) \le \sum_{i \in R} (a_{i+1} - a_i). \]"),
        lemma(r"Then $x \le 1$.", r"Case 1: $x \le 0$. Then \[ x \le 1. \] Case 2: $x > 0$. This is alike."),
        lemma(r"Then $x \le 1$.", r"Suppose that $x \le 0$. Then \[ x \le 1. \]"),
        lemma(r"Then $x \le 1$.", r"We must show that \[ x \le 1. \]"),
        lemma(r"Then $a_{k+1} \le 1$.", r"Assume that $a_k \le 1$. It goes on by induction."),
        lemma(r"For all $u > 0$, if $u < 1$ then $u^2 < u$.", label="A")
        + lemma(r"Then $v^2 < v$.", r"Use Lemma~\ref{A}."),
    ],
)
def test_what_does_not(tmp_path, body):
    assert verdicts(write(tmp_path, body))[-1] in ("unsupported", "untested", "unrefuted")


def test_a_condition_on_the_step_size_is_no_step(tmp_path):
    assert not steps(write(tmp_path, lemma(r"Let $L > 0$. Then descent with step $\eta < 2/L$ converges.")))


def test_a_named_rule_in_the_text_is_not_accused(tmp_path):
    body = (
        r"Solvers test the rule "
        r"\begin{align} h(w + s d) &\leq h(w) + c s \langle \nabla h(w), d \rangle, \end{align} and stop."
    )
    assert verdicts(write(tmp_path, body)) == ["unsupported"]


def test_a_matrix_is_no_vector(tmp_path):
    path = write(
        tmp_path,
        lemma(
            r"Let $P_k$ be a diagonal matrix with $\|P_k\|_2 \le G$. Then "
            r"\[ \|P_k v\| \le \|P_k\|_2 \|v\| \le G \|v\| . \]"
        ),
    )
    assert verdicts(path) == ["unsupported", "proved"] and "norm(P" not in goals(path)[1]


def test_arbitrary_vectors_have_no_rule_from_the_algorithm(tmp_path):
    body = r"We iterate \[ z_{k+1} = z_k - \eta d_k . \]" + lemma(
        r"Let $z_k$ be any vectors. Then $\|z_{k+1} - z_k\| \le \eta \|d_k\|$."
    )
    assert not steps(write(tmp_path, body))["L"].deduction.premises


def test_an_assumption_that_the_result_does_not_name_is_a_condition(tmp_path):
    assumptions = (
        r"\begin{assumption}\label{one} $u \le 1$. \end{assumption} \begin{assumption} $v \le 1$. \end{assumption}"
    )
    found = findings(write(tmp_path, assumptions + lemma(r"Under Assumption~\ref{one}, \[ u + v \le 2. \]")))["L"]
    assert found.verdict == "conditional" and found.needs[0].startswith(r"v \le 1, at paper.tex:3")


def test_a_case_ends_at_the_next(tmp_path):
    found = steps(write(tmp_path, lemma("", r"Case 1: $2x<1$. Then $3x<2$. Case 2: $x>1$. Then $2x>2$.")))
    assert list(map(firm, found.values())) == [["2*x < 1"], ["x > 1"]]


def test_results_that_cite_each_other_are_not_both_proved(tmp_path):
    first = lemma(r"Then $u \le v$.", r"By Lemma~\ref{B}, \[ u \le v. \]", "A")
    found = findings(write(tmp_path, first + lemma(r"Then $u \le v$.", r"By Lemma~\ref{A}, \[ u \le v. \]", "B")))
    assert not {found["A/proof-1"].verdict, found["B/proof-1"].verdict} <= SETTLED


def test_a_letter_that_the_text_uses_anew_is_not_accused(tmp_path):
    body = r"First, \[ L = \|u - v\|^2 \ge 0 . \] With a weight, \[ L = \|u - \beta v\|^2 \ge 0 . \]"
    assert verdicts(write(tmp_path, body)) == ["proved", "unsupported", "proved"]


def test_a_cited_equation_is_not_used_with_another_point_for_its_whole_side(tmp_path):
    rule = lemma("", r"We have \begin{equation}\label{eq:y} 2 y = 2 x - 2\nabla f(x). \end{equation} So "
                 r"\begin{equation}\label{eq:z} y = x - \nabla f(x). \end{equation}", "K")  # fmt: skip
    using = lemma("", r"By \eqref{eq:z}, \[ \|w_{n+1}\| \le \|w_n - \nabla f(w_n)\|. \]")
    premises = steps(write(tmp_path, rule + using))["L/proof-1"].deduction.premises
    assert not any(str(each.term).startswith("w(n) ==") for each in premises)
