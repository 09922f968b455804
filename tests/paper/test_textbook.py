"""Steps that papers take from a textbook without a word. Each has a false twin, which must not be settled."""

import pytest

from proofcheck.steps.copying import lost_terms
from tests.paper.papers import findings, lemma, steps, write

pytestmark = pytest.mark.slow

VECTORS = r"Here $\|x_t-x^*\|$, $\|x-y\|$ and $\|\bar x\|$ are small. "
BEND = r"\langle \nabla f(x) - \nabla f(y), x-y\rangle"
SLOPES = r"\|\nabla f(x) - \nabla f(y)\|^2"
LIPSCHITZ = r"\begin{assumption} For all $x,y$, $\|\nabla f(x)-\nabla f(y)\| \le L\|x-y\|$.\end{assumption}"
WEIGHTED = r"Let $f$ be convex and $\bar x = \frac{\sum_{t=1}^T \eta_t x_t}{\sum_{t=1}^T \eta_t}$"
WEIGHTED_BOUND = r"f(\bar x) \le \frac{\sum_{t=1}^T \eta_t f(x_t)}{\sum_{t=1}^T \eta_t}"
NOISE = r"\mathbb{E}\|\sum_{i=1}^n (%s)\|^2 = \sum_{i=1}^n \mathbb{E}\|%s\|^2"
UNBIASED = r"\begin{assumption} $\mathbb{E}[g_t] = \nabla f(x_t)$.\end{assumption}"
SETTLED = ("proved", "conditional")


def finding_of(tmp_path, words, formula, before=""):
    found = findings(write(tmp_path, VECTORS + before + lemma(words or "It holds.", rf"\[ {formula} \]")))
    [only] = [each for id, each in found.items() if id.startswith("L/proof")]
    return only


@pytest.mark.parametrize(
    ("words", "formula", "right", "wrong"),
    [
        (r"Let $f$ be $\mu$-strongly convex.", BEND + r" \ge %s \|x-y\|^2", r"\mu", r"2\mu"),
        (r"Let $f$ be convex and $L$-smooth.", SLOPES + r" \le %s " + BEND, "L", r"\frac{L}{2}"),
        (
            r"Let $f$ be $\mu$-strongly convex and $L$-smooth.",
            BEND + r" \ge \frac{\mu L}{\mu+L}\|x-y\|^2 + \frac{%s}{\mu+L}" + SLOPES,
            "1",
            "2",
        ),
        (r"Let $f$ be $\mu$-strongly convex.", r"\|\nabla f(x_t)\|^2 \ge %s\mu (f(x_t) - f^*)", "2", "3"),
        (r"Let $f$ be $L$-smooth.", r"\|\nabla f(x_t)\|^2 \le %s L (f(x_t) - f(x^*))", "2", ""),
        (r"Let $f$ be $L$-smooth.", r"\|\nabla f(x_t)\|^2 \le %s \|x_t-x^*\|^2", "L^2", r"\frac{L^2}{2}"),
        (r"Let $f$ be convex.", r"f(\frac{x+y}{2}) \le \frac{f(x)+f(y)}{%s}", "2", "3"),
        (r"Let $f$ be convex and $0\le a\le1$.", r"f(a x + (1-a) y) \le %s f(x) + (1-a) f(y)", "a", "a^2"),
    ],
)
def test_a_consequence_of_a_property(tmp_path, words, formula, right, wrong):
    assert finding_of(tmp_path, words, formula % right).verdict in SETTLED
    assert finding_of(tmp_path, words, formula % wrong).verdict not in SETTLED


def test_a_bound_in_a_product_needs_convexity(tmp_path):
    assert finding_of(tmp_path, "Let $f$ be $L$-smooth.", rf"{SLOPES} \le L {BEND}").verdict not in SETTLED


def test_weights_must_not_be_negative(tmp_path):
    assert finding_of(tmp_path, WEIGHTED + r", with $\eta_t>0$.", WEIGHTED_BOUND).verdict in SETTLED
    assert finding_of(tmp_path, WEIGHTED + ".", WEIGHTED_BOUND).verdict != "proved"
    between = r"f(x + c (y - x)) \le f(x) + c (f(y) - f(x))"
    assert finding_of(tmp_path, r"Let $f$ be convex and $c \in [0,1]$.", between).verdict in SETTLED
    assert finding_of(tmp_path, "Let $f$ be convex and $c > 1$.", between).verdict not in SETTLED


def test_a_property_that_is_given_by_its_formula_is_a_need(tmp_path):
    descent = r"f(y) \le f(x) + \langle \nabla f(x), y-x\rangle + \frac{L}{%d}\|y-x\|^2"
    found = finding_of(tmp_path, "", descent % 2, LIPSCHITZ)
    assert found.verdict == "conditional" and "smooth" in " ".join(found.needs)
    assert finding_of(tmp_path, "", descent % 4, LIPSCHITZ).verdict not in SETTLED


def test_noise_is_uncorrelated_with_its_point_as_a_need(tmp_path):
    step = r"\mathbb{E}\langle g_t, %s\rangle = \mathbb{E}\langle \nabla f(x_t), %s\rangle"
    assert finding_of(tmp_path, "", step % (("x_t-x^*",) * 2), UNBIASED).verdict == "conditional"
    assert finding_of(tmp_path, "", step % (("x_{t+1}-x^*",) * 2), UNBIASED).verdict not in SETTLED


def test_noises_add_up_in_mean_square_but_drifts_do_not(tmp_path):
    noise, drift = r"g_t^i - \nabla f_i(x_t)", r"\nabla f_i(y_t) - \nabla f_i(x_t)"
    said = "The clients draw independent samples. "
    found = finding_of(tmp_path, "", NOISE % (noise, noise), said)
    assert found.verdict == "conditional" and "uncorrelated" in " ".join(found.needs)
    assert finding_of(tmp_path, "", NOISE % (drift, drift), said).verdict not in SETTLED


def test_kappa_is_the_condition_number_as_a_need(tmp_path):
    found = finding_of(tmp_path, "", r"\frac{L-\mu}{L+\mu} = \frac{\kappa-1}{\kappa+1}")
    assert found.verdict == "conditional" and "kappa == L/mu" in found.needs


def test_markov_for_an_exponential_at_another_level(tmp_path):
    chain = r"\mathbb{P}(X \ge t) = \mathbb{P}(e^{c X} \ge e^{c t}) \le e^{-c t}\mathbb{E}[e^{c X}]"
    found = findings(write(tmp_path, lemma("Let $c>0$.", rf"\[ {chain} \]")))
    assert {each.verdict for each in found.values()} <= {*SETTLED, "unrefuted", "unsupported"}


def test_a_need_names_the_domain(tmp_path):
    before = r"\begin{assumption} $f$ is convex on $C$.\end{assumption}"
    before += r"\begin{assumption}\label{h} $c > 0$.\end{assumption}"
    found = finding_of(tmp_path, r"Let Assumption \ref{h} hold.", r"2 f(\frac{x+y}{2}) \le f(x) + f(y)", before)
    assert "the averaged points are in C" in " ".join(found.needs)
    words = r"Suppose that for all $x,y\in C$, $f(y) \ge f(x) + \langle\nabla f(x), y-x\rangle$. Let $f$ be $L$-smooth."
    assert finding_of(tmp_path, words, rf"{SLOPES} \le L {BEND}").needs == ("f is convex on the whole space",)


def test_an_instance_of_what_the_proof_appeals_to_is_not_suspect(tmp_path):
    words = r"Let $\mu > 0$. Then \[ g(x) - g(x^*) \le \frac{1}{2\mu} \|\nabla g(x)\|^2. \]"
    step = r"g(x^*) \ge g(x) + \langle \nabla g(x), x^* - x \rangle + \frac{\mu}{2} \|x^* - x\|^2"
    path = write(tmp_path, lemma(words, rf"The definition of strong convexity is used. We get \[ {step} \]"))
    assert not steps(path)["L/proof-1"].deduction.may_accuse


def test_a_whole_earlier_bound_is_no_lost_term(tmp_path):
    proof = r"\[ \|x_t\|^2 \le \gamma \|v_t\|^2 \] Similarly, \[ \|x_t\|^2 \le 3 \gamma^2 n \|u_t\|^2 \]"
    deduction = steps(write(tmp_path, lemma(r"Let $\gamma > 0$.", proof)))["L/proof-2"].deduction
    assert not lost_terms(deduction, deduction.premises)
