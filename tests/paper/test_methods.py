"""Small papers on stochastic, online and proximal methods, in the notations that such papers use."""

from pathlib import Path

import pytest

from tests.paper.papers import findings, lemma, steps, verdicts, write

EXAMPLES = Path(__file__).parents[2] / "examples"
PAPERS = [EXAMPLES / f"{each}.tex" for each in ("sgd", "online", "svrg", "proximal")]
PAPERS += sorted(Path(__file__).with_name("methods").glob("*.tex"))
SGD = r"The method iterates \[ x_{t+1} = x_t - \eta g_t , \] where $\eta > 0$ is the step size. "
UNBIASED = r"\begin{assumption} $g_t$ is an unbiased estimate of $\nabla f(x_t)$. \end{assumption}"


@pytest.mark.slow
@pytest.mark.parametrize("path", PAPERS, ids=lambda each: each.stem)
def test_every_step_is_proved(path):
    assert {id: str(each.verdict) for id, each in findings(path).items()} == dict.fromkeys(steps(path), "proved")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "right", "wrong", "id"),
    [
        ("sgd", r"\frac{L \eta^2}{2} \E_t", r"\frac{L \eta}{2} \E_t", "lem:descent/proof-2/step-1"),
        ("sgd", r"+ \sigma^2 . \qedhere", r"+ \sigma . \qedhere", "lem:moment/proof-1/step-2"),
        ("online", r"\frac{\eta G^2}{2} . \qedhere", r"\frac{\eta G^2}{4} . \qedhere", "lem:round/proof-2/step-3"),
        ("svrg", r"- 2 \eta \langle \nabla f(x_t)", r"- \eta \langle \nabla f(x_t)", "thm:epoch/proof-2/step-1"),
        ("proximal", r"{\eta} - \nabla f(x_k), x", r"{\eta} + \nabla f(x_k), x", "lem:step/eq:h"),
    ],
)
def test_a_planted_slip_is_the_first_suspect(tmp_path, name, right, wrong, id):
    text = (EXAMPLES / f"{name}.tex").read_text("utf-8")
    assert text.count(right) == 1
    (tmp_path / "paper.tex").write_text(text.replace(right, wrong), "utf-8")
    found = findings(tmp_path / "paper.tex")
    assert next((key, str(each.verdict)) for key, each in found.items() if each.verdict != "proved") == (id, "suspect")


@pytest.mark.parametrize(
    ("words", "mean", "known"),
    [
        (
            r"Let $\mathcal F_t = \sigma(g_1, \dots, g_t)$.",
            r"\mathbb E[BODY \mid \mathcal F_t]",
            ["g(t)", "x(t + 1)", "x(t)"],
        ),
        (r"Let $\mathcal F_t = \sigma(g_1, \dots, g_t)$.", r"\mathbb E[BODY \mid \mathcal F_{t-1}]", ["x(t)"]),
        (r"Let $\mathcal F_t = \sigma(x_0, \dots, x_t)$.", r"\mathbb E[BODY \mid \mathcal F_t]", ["x(t)"]),
        (r"Let $\mathbb E_t[\cdot] = \mathbb E[\cdot \mid x_t]$.", r"\mathbb E_t[BODY]", ["x(t)"]),
        (r"Let $\mathbb E_t$ be the expectation given the past.", r"\mathbb E_t[BODY]", ["x(t)"]),
        (r"Let $\mathbb E_t$ be the expectation given the past.", r"\mathbb E_{t-1}[BODY]", ["x(t)"]),
        (r"Let $\mathbb E_t$ be the expectation given the past, including round $t$.", r"\mathbb E_t[BODY]", []),
        ("", r"\mathbb E_t[BODY]", []),
    ],
)
def test_what_is_known_follows_from_the_definition_of_the_mean(tmp_path, words, mean, known):
    left = mean.replace("BODY", r"\|g_t\|^2 + \langle x_t, x_{t+1} \rangle")
    deduction = steps(write(tmp_path, SGD + words + UNBIASED + lemma(rf"Then \[ {left} \le 1 . \]")))["L"].deduction
    assert sorted({"g(t)", "x(t)", "x(t + 1)"} & set(map(str, deduction.known))) == known


@pytest.mark.parametrize(
    "words",
    [
        r"Let each $f_t$ be convex. Then \[ f_t(x_t) - f_t(u) \le \langle \nabla f_t(x_t), x_t - u \rangle . \]",
        r"Let $x_t$ be $\mathcal F_t$-measurable. "
        r"Then \[ \mathbb E[x_t y_t \mid \mathcal F_t] = x_t \mathbb E[y_t \mid \mathcal F_t] \]",
        r"Let $C$ be a closed convex set. Then \[ \|\Pi_C(x) - \Pi_C(y)\|^2 \le \|x - y\|^2 . \]",
        r"Let $h$ be convex and $g \in \partial h(x)$. Then \[ h(x) - h(y) \le \langle g, x - y \rangle . \]",
        r"Let $m = \inf_x f(x)$. Then \[ m \le f(y) + \|y\|^2 . \]",
        r"Let $f$ be $L$-smooth. Then \[ \langle v, \nabla^2 f(x) v \rangle \le L \|v\|^2 . \]",
        r"Let $f$ be $\mu$-strongly convex. Then \[ \nabla^2 f(x) \succeq \mu I . \]",
    ],
)
def test_a_notation_comes_with_its_laws(tmp_path, words):
    assert verdicts(write(tmp_path, lemma(words))) == ["proved"]


def test_a_point_that_is_not_shown_to_lie_in_the_set_is_a_need(tmp_path):
    words = r"Let $C$ be a closed convex set. Then \[ \|\Pi_C(x) - u\|^2 \le \|x - u\|^2 . \]"
    assert findings(write(tmp_path, lemma(words)))["L"].needs == ("u is in C",)
