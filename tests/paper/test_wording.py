"""Tags, rules and weakened steps, each with false steps that must stay unproved."""

import pytest

from tests.paper.papers import findings, firm, goals, lemma, steps, verdicts, write


@pytest.mark.parametrize(
    "tag", ["(I)", r"\text{(A)}", r"\text{Term 2}", r"\textcircled{3}", r"(\mathrm{ii})", r"(\star)", "[1]", "(a)"]
)
def test_a_tag_names_the_term_over_it(tmp_path, tag):
    proof = rf"\[ a^2 + b \le \underbrace{{a^2 + 1}}_{{{tag}}} + b \] Now \[ {tag} \ge 1 \] and \[ {tag} \ge 2. \]"
    _, true, false = verdicts(write(tmp_path, lemma("", proof)))
    assert true == "proved" != false


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ \underbrace{a}_{(I)} \le \underbrace{a + b^2}_{(I)} \] So \[ b^2 = 0. \]",
        r"\[ \underbrace{a}_{\textcircled{1}} \le \underbrace{a + b^2}_{\textcircled{2}} \] So \[ b^2 = 0. \]",
        r"\[ \underbrace{1}_{(I)} \le 2 \] Next, \[ \underbrace{3}_{(I)} \le 4 \] So \[ (I) \le 1. \]",
        r"\[ \underbrace{1}_{(a)} \le 2 \] So \[ a \le 1. \]",
        r"\[ \underbrace{1}_{(a)} \le 2 \] So \[ f(a) - f(1) = 0. \]",
    ],
)
def test_a_tag_names_nothing_else(tmp_path, proof):
    assert verdicts(write(tmp_path, lemma("", proof)))[-1] != "proved"


@pytest.mark.parametrize("sign", ["=", r"\gets"])
def test_the_first_recurrence_for_a_sequence_is_its_rule(tmp_path, sign):
    text = rf"For a point $x$, each client runs \[ x^{{t+1}} {sign} x^t - \eta g^t, \qquad g^t {sign} 2 x^t. \]"
    (step,) = steps(write(tmp_path, text + lemma(r"Then \[ \|x^{t+1}\| = |1 - 2\eta| \|x^t\|. \]"))).values()
    assert {"x(t + 1) == x(t) - eta*g(t)", "g(t) == 2*x(t)"} <= set(firm(step))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a_{t+1} = a_t + 1$. In short, \[ a_{t+1} = a_t + 2. \]",
        r"Of $a_t$ we know little. Hence \[ a_{t+1} = a_t + 2. \]",
    ],
)
def test_a_later_or_derived_recurrence_is_a_step(tmp_path, text):
    assert goals(write(tmp_path, text)) == ["a(t + 1) == a(t) + 2"]


def test_an_overwritten_term_has_no_rule(tmp_path):
    text = r"We run \[ a_{t+1} \gets a_t + 1, \qquad a_{t+1} \gets a_{t+1} / 2. \]"
    assert findings(write(tmp_path, text + lemma(r"Then \[ a_{t+1} - a_t = 1. \]")))["L"].verdict != "proved"


@pytest.mark.parametrize("words", [r"With probability $1 - \delta$,", "There is a point at which"])
def test_a_weakened_step_is_proved_or_untested(tmp_path, words):
    proof = rf"Let $X$ be a number. {words} \[ X + 1 \le 2ab \le a^2 + b^2 \le a^2 - b^2. \] So \[ X \le 2ab. \]"
    assert verdicts(write(tmp_path, lemma("", proof))) == ["untested", "proved", "untested", "conditional"]


@pytest.mark.parametrize(
    "body",
    [
        lemma(r"There exists $c > 0$ with $c < a$, so that \[ a > 0. \]"),
        lemma("", r"It is not true that with probability one \[ a^2 \ge 0. \]"),
        lemma("", r"There is no case, and it would not hold for some $a$, in which \[ a^2 \ge 0. \]"),
        lemma("", r"We have \[ a_n \le 1 \quad \text{as } n \to \infty. \]"),
    ],
)
def test_other_qualified_steps_stay_untested(tmp_path, body):
    assert set(verdicts(write(tmp_path, body))) == {"untested"}


@pytest.mark.parametrize(
    "words", ["We need to bound", "Summing up to round $T$ gives", "In either case, convex or concave, we have"]
)
def test_words_that_qualify_nothing(tmp_path, words):
    assert goals(write(tmp_path, lemma("", rf"{words} \[ a + 1 \le 2a. \]"))) == ["a + 1 <= 2*a"]


@pytest.mark.parametrize(
    ("formula", "read"),
    [
        (r"-2\eta <u, v> + 1 \le <u, u>", ["-(2*eta*inner(u, v)) + 1 <= inner(u, u)"]),
        (r"a + 1 < b, c > -d", ["a + 1 < b", "c > -d"]),
        (r"\Sigma_{i=1}^n a_i \le \Pi_{i=1}^n a_i", ["Sum(a(i), (i, 1, n)) <= Product(a(i), (i, 1, n))"]),
        (r"\|\tilde\nabla f(x) - \nabla f(x)\| \le 1", ["norm(nabla_tilde_f(x) - grad_f(x)) <= 1"]),
    ],
)
def test_other_spellings(tmp_path, formula, read):
    assert goals(write(tmp_path, lemma("", rf"We have \[ {formula} \]"))) == read


def test_a_tag_has_the_round_of_its_term(tmp_path):
    proof = r"\[ a_t \le \underbrace{a_t + 1}_{(I)} \] Now \[ (I) \ge a_t \] and "
    proof += r"\[ \sum_{t=1}^T (I) \ge \sum_{t=1}^T a_t. \]"
    assert verdicts(write(tmp_path, lemma("", proof))) == ["proved"] * 3


@pytest.mark.parametrize("left", [r"\sum_{t=1}^T a_t", "a_{t+1} - a_t"])
def test_bounds_on_tags_with_no_brace_add_up(tmp_path, left):
    proof = rf"\[ {left} \le (I) + (II) \] and \[ (I) \le b \] and \[ (II) \le c \] Hence \[ {left} \le b + c \]"
    assert findings(write(tmp_path, lemma("Let $T > 1$.", proof)))["L/proof-4"].verdict == "proved"
