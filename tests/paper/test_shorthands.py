"""Notation that stands for more than it spells out, each with a look-alike that must not be read so."""

import pytest

from .papers import findings, lemma, write

VECTORS = r"Here $\|x_t - x^*\|$ and $\|x - y\|$."
COLUMNS = r"\[ \mathbf X_t \mathbf 1 = \sum_{i=1}^n x_{i,t} \]"
NORMALS = r"\[ \mathrm{KL}(\mathcal N(x, s^2 I) \,\|\, \mathcal N(y, s^2 I)) = \frac{\|x - y\|^2}{%s s^2} \]"
TANGENT = r"\[ %s - %s \le \langle \nabla %s, x - y \rangle \]"
AT_A_SAMPLE = TANGENT % (r"f(x; \xi)", r"f(y; \xi)", r"f(x; \xi)")
HISTORIES = r"\[ \mathbb E_{%s} \|x_t\|^2 + \mathbb E_{%s} \|x_t\|^2 = 2 \mathbb E \|x_t\|^2 \]"
SIGNS = r"\[ \mathbb E \|\sum_{i=1}^n \sigma_i x_i\|^2 = \sum_{i=1}^n \|x_i\|^2 \]"
TAYLOR = r"By Taylor's theorem, \[ f(y) = f(x) + \nabla f(x)^T (y - x) + %s (y - x)^T \nabla^2 f(%s) (y - x) \]"
YOUNG = (
    r"\[ \sum_{i=1}^n \sum_{t=1}^T \langle g_{i,t}, y - x_{i,t} \rangle \le \sum_{i=1}^n \sum_{t=1}^T "
    r"(\frac{\eta \sqrt n}{2} \|g_{i,t}\|^2 + \frac{1}{2 \eta \sqrt n} \|y - x_{i,t}\|^2) \]"
)
EITHER = r"\[ \max|a \pm b| = \begin{cases} a + b & a \ge 0 \\ %s & a < 0 \end{cases} \]"


def last(folder, hypotheses, proof):
    found = findings(write(folder, VECTORS + lemma(hypotheses, proof)))
    return [each for id, each in found.items() if "/proof" in id][-1]


@pytest.mark.parametrize(
    ("hypotheses", "proof", "verdict"),
    [
        (r"Let $\mathbf X_t := [x_{1,t}, \dots, x_{n,t}]$.", COLUMNS, "proved"),
        (r"Let $\mathbf X_t := [x_{1,t}, x_{2,t}, \dots, x_{n,t}]$.", COLUMNS, "proved"),
        (
            r"Let $\mathbf X_t := [x_{1,t}, \dots, x_{n,t}]$.",
            r"\[ \|\mathbf X_t\|_F^2 = \sum_{i=1}^n \|x_{i,t}\|^2 \]",
            "proved",
        ),
        (r"Let $\sigma_i$ be Rademacher variables.", SIGNS, "conditional"),
        ("", r"\[ a = \underbrace{\|x_t\|^2}_{J(t)} + 1 \] So \[ J(t) + 1 \ge \|x_t\|^2 \]", "proved"),
        (r"Let $y = \operatornamewithlimits{argmin}_{x} f(x)$.", r"\[ f(y) \le f(x_t) \]", "proved"),
        (r"Let $\eta > 0$.", YOUNG, "proved"),
        ("", TAYLOR % (r"\frac12", "z"), "conditional"),
        ("", TAYLOR % ("", "z"), "suspect"),
        ("", r"By the mean value theorem, \[ h(b) - h(a) = h'(c) (b - a) \]", "conditional"),
        ("If $f$ is convex, then $g(x) = f(2x)$ is convex.", r"\[ g(x + y) = f(2(x + y)) \]", "proved"),
        ("", r"We have \[ P(|a| > s) \le 2 e^{-s} \] and so \[ \mathbb P(|a| > s) \le 2 e^{-s} \]", "conditional"),
        (
            "",
            r"We have \[ \mathbb P(|a| > s) \le 2 e^{-s} \] and so \[ 3 \mathbb P(|a| > s) \le 3 e^{-s} \]",
            "unsupported",
        ),
        ("", r"We have \[ \mathbb P(|a| > s) \le 2 e^{-s} \] and so \[ \mathbb P(|{-a}| > s) \le e^{-s} \]", "suspect"),
        ("Let $k > 0$.", r"We have \[ t_k \ge k \] and so \[ \sqrt{1 + t_k^2} = \sqrt{1 + k^2} \]", "suspect"),
        (r"Let $\|g\| \ge f(x) - f(x^*)$.", r"\[ (f(x) - f(x^*)) (f(x) - f(x^*)) \le \|g\|^2 \]", "conditional"),
        ("Let $s > 0$.", NORMALS % "2", "conditional"),
        ("Let $s > 0$.", NORMALS % "", "suspect"),
        ("Let $f$ be convex.", AT_A_SAMPLE, "conditional"),
        ("Let $f$ be convex.", AT_A_SAMPLE.replace(r"\le", r"\ge"), "suspect"),
        (
            r"Let $f$ be convex and $F(\cdot) := \mathbb E f(\cdot; \xi)$.",
            TANGENT % ("F(x)", "F(y)", "F(x)"),
            "conditional",
        ),
        ("", HISTORIES % (r"\xi_{[t]}", r"\xi_{1:t+1}"), "conditional"),
        ("Let $b > 0$.", EITHER % "b - a", "proved"),
        (r"Let $f$ be convex and $0 < \gamma < 1$.", r"\[ f(x) - f(x^*) \le \gamma (f(x) - f(x^*)) \]", "suspect"),
        ("Let $T$ be a nonexpansive operator.", r"\[ \|Tx - Ty\| = \|T(x - y)\| \]", "conditional"),
        ("Let $P$ be a projection matrix.", r"\[ \|Px - Py\| = \|P(x - y)\| \]", "proved"),
        ("Let $b > 0$.", EITHER % "-a - b", "suspect"),
        ("", r"\[ \varphi(x, y) \le \min_x \varphi(x, y) \]", "suspect"),
        ("Let $f(x) := Ax$.", r"\[ f(2x + y) = 2Ax + Ay \]", "proved"),
        (r"Let $a_i \ge 0$.", r"\[ \sum_{i=1}^n a_i + n(1 - 1/n) = \sum_{i=1}^n a_i + n - 1 \]", "proved"),
        (r"Let $\mathbf G_t := \mathbf X_t$ and $\|x\| \le G$.", r"\[ \|x\|^2 \le G^2 \]", "proved"),
        ("", r"\begin{align} & a - 1 \\ {}_{\le}^{(i)} & a \end{align}", "proved"),
        ("Let $C < 1$.", r"\[ (1 - q) \|x\| = C \|x\| \] where we have set $C = 1 - q$.", "proved"),
        (r"We have \[ a \le R \quad where \quad R = a + 1. \]", r"\[ R - a = 1 \]", "proved"),
        (
            "",
            r"\[ \|x - \nabla f(x)\|^2 = \|x\|^2 - 2 \langle x, \nabla f(x) \rangle + \|f(x)\|^2 \]",
            "suspect",
        ),
        (
            r"Let $\alpha \in (0, 1)$, $\delta > 0$ and $p = 2 \delta^{1/\alpha}$.",
            r"\[ |p|^\alpha = \delta \]",
            "suspect",
        ),
    ],
)
def test_it_is_read(tmp_path, hypotheses, proof, verdict):
    assert last(tmp_path, hypotheses, proof).verdict == verdict


@pytest.mark.parametrize(
    ("hypotheses", "proof"),
    [
        (r"Let $\mathbf X_t := [x_{1,t}; \dots; x_{n,t}]$.", COLUMNS),
        (r"Let $\mathbf X_t := [x_{1,t}, \dots, x_{n,t}]^\top$.", COLUMNS),
        (r"Let $\mathbf X_t := [x_{1,t}, x_{3,t}, \dots, x_{n,t}]$.", COLUMNS),
        (r"Let $\mathbf X_t := [x_{1,t}, \dots, x_{n,t+1}]$.", COLUMNS),
        ("Let $s > 0$.", (NORMALS % "2").replace("y, s^2 I", "y, s^2 I + A")),
        ("", SIGNS),
        ("", TAYLOR % (r"\frac12", "x")),
        (
            "",
            r"The case $a = b$ is easy: \[ f(a) = f(b). \] Now we finish the case $a > b$. Here \[ 2 f(a) = 2 f(b). \]",
        ),
        ("Let $f$ be convex and $f(x) > 0$.", AT_A_SAMPLE),
        ("", HISTORIES % (r"x \sim p", r"x \sim q")),
        ("", r"\[ \varphi(x^*, y) \le \min_x \varphi(x, y) \]"),
    ],
)
def test_a_look_alike_is_left_open(tmp_path, hypotheses, proof):
    assert last(tmp_path, hypotheses, proof).verdict in ("unsupported", "unrefuted")


def test_a_proof_belongs_to_the_result_that_the_words_before_it_name(tmp_path):
    results = lemma("Let $a > 1$. Then $a > 0$.") + lemma("Let $a > 0$. Then $2a > 0$.", label="M")
    proof = r"\textbf{Proof to Lemma \ref{L}:} \begin{proof} \[ a^2 \ge a \] \end{proof}"
    assert findings(write(tmp_path, results + proof))["L/proof-1"].verdict == "proved"


@pytest.mark.parametrize(("sign", "verdict"), [(r"\le", "proved"), (r"\ge", "suspect")])
def test_what_follows_from_a_value_that_exists_is_checked(tmp_path, sign, verdict):
    proof = rf"There exists $\theta > 0$ such that \[ \theta f(x) \le \theta f(y) \implies f(x) {sign} f(y) . \]"
    assert last(tmp_path, "", proof).verdict == verdict


def test_the_base_case_does_not_hold_in_the_induction_step(tmp_path):
    proof = r"The claim is true when $k = 1$, and if it holds for some $k$, then \[ a_{k+1} + k = a_{k+1} + 1 . \]"
    assert all(
        each.verdict not in ("proved", "conditional") for each in findings(write(tmp_path, lemma("", proof))).values()
    )
