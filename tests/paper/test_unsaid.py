"""What authors leave to the reader: dots, named conditions, unbiased samples and what is known under a mean."""

import pytest

from tests.paper.papers import findings, lemma, steps, write

pytestmark = pytest.mark.slow

CONTRACTS = r"Let $0 < q < 1$ and $r_{t+1} \le (1-q) r_t$ for all $t$."
DOMINATED = (
    r"\begin{definition}[Weak domination]\label{D} A function is \emph{gradient dominated} if "
    r"\[ \|\nabla f(x)\|^2 \ge c^2 \cdot (f(x) - f^*) \quad \forall x. \] \end{definition}"
)
USES_IT = r"\[ a - \|\nabla f(x_t)\|^2 \le a - c^2 \cdot (f(x_t) - f^*) \]"
SAMPLED = r"\[ \mathbb{E}_{i_t} [f_{i_t}(x_t) - f_{i_t}(y_t)] = f(x_t) - f(y_t) \]"


def proof_of(tmp_path, words, proof, before=""):
    found = findings(write(tmp_path, before + lemma(words, proof)))
    return [each for id, each in found.items() if id.startswith("L/proof")]


def test_the_links_around_dots_go_from_one_side_to_the_other(tmp_path):
    found = proof_of(tmp_path, CONTRACTS, r"\[ r_T \le (1-q)^2 r_{T-2} \le \dots \le (1-q)^T r_0 \]")
    assert [each.verdict for each in found] == ["proved", "conditional", "conditional"]
    assert found[1].needs == ("the dots only stand for steps from one side to the other", "T >= 2")


def test_a_slip_after_dots_is_one_finding(tmp_path):
    found = proof_of(tmp_path, CONTRACTS, r"\[ (1-q) r_{T-1} \le \cdots \le (1-q)^{T+1} r_0 \]")
    assert [each.verdict for each in found] == ["suspect", "unsupported"]


@pytest.mark.parametrize("chain", [r"a_1 \ge \dots \ge a_n", r"a < \dots < a + 1", r"a \le \dots \ge a"])
def test_dots_settle_nothing_by_themselves(tmp_path, chain):
    assert {each.verdict for each in proof_of(tmp_path, "", rf"\[ {chain} \]")} <= {"unsupported", "untested"}


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("Let $f$ be gradient dominated.", "conditional"),
        ("Suppose that $f$ satisfies the weak domination condition.", "conditional"),
        (r"Let $f$ be as in Definition~\ref{D}.", "conditional"),
        ("Let $f$ be a function.", "unsupported"),
        ("Suppose that $f$ is not gradient dominated.", "unsupported"),
        ("If $f$ is a quadratic, then it is gradient dominated.", "unsupported"),
    ],
)
def test_a_definition_is_used_only_where_its_name_is_assumed(tmp_path, words, verdict):
    assert proof_of(tmp_path, words, USES_IT, DOMINATED)[0].verdict == verdict


def test_a_function_at_a_sample_is_unbiased_as_a_need(tmp_path):
    [found] = proof_of(tmp_path, "", SAMPLED)
    assert found.verdict == "conditional" and "f_{i_{t}}(x_{t}) is unbiased" in found.needs


def test_not_where_the_samples_are_shuffled(tmp_path):
    assert proof_of(tmp_path, "", SAMPLED, "The data are shuffled.")[0].verdict == "unsupported"


def test_what_stands_outside_a_mean_is_known_as_a_need(tmp_path):
    words = r"Suppose that $\mathbb{E}[g(w, \xi)] = m$."
    mean = r"\eta^2 \mathbb{E}\|g(w, \xi)\|^2 - 2\eta \mathbb{E}\langle g(w, \xi), w - y\rangle"
    proof = rf"\[ {mean} = \eta^2 \mathbb{{E}}\|g(w, \xi)\|^2 - 2\eta \langle m, w - y\rangle \]"
    [found] = proof_of(tmp_path, words, proof)
    assert found.verdict == "conditional" and "w is known under the mean" in found.needs


def test_the_least_value_is_that_at_the_minimiser(tmp_path):
    proof = r"\[ f^* \ge f(x) + \langle \nabla f(x), x^* - x \rangle \]"
    [found] = proof_of(tmp_path, "Let $f$ be convex.", proof)
    assert found.needs == ("f^{*} is the value of f at the minimiser",)


def test_strong_convexity_is_at_most_smoothness(tmp_path):
    [found] = proof_of(tmp_path, r"Let $\mu, L > 0$ and $0 < \eta \le 1/L$.", r"\[ (1 - \eta\mu) \|x\|^2 \ge 0 \]")
    assert found.verdict == "conditional" and "mu <= L" in found.needs


def test_what_leads_on_from_the_step_before_is_not_crowded_out(tmp_path):
    others = " ".join(rf"\[ \|x_t\|^2 + {k} h_t \le \|y_t\|^2 + {k} \|z_t\|^2 \]" for k in range(1, 16))
    proof = rf"{others} \[ h_t \le \|x_t\|^2 + \|y_t\|^2 + \|w_t\|^2 \] \[ h_t \le \|x_t\|^2 + \|y_t\|^2 + \|z_t\|^2 \]"
    before = r"\begin{assumption} For all $t$, $\|w_t\|^2 \le \|z_t\|^2$. \end{assumption}"
    *_, last = steps(write(tmp_path, before + lemma("", proof))).values()
    assert "norm(w(t))**2 <= norm(z(t))**2" in [str(each.term) for each in last.deduction.premises]


def test_a_case_of_equality_is_no_premise(tmp_path):
    [found] = proof_of(tmp_path, "Let $a, b > 0$.", r"We have \[ a^2 + b^2 \le 2ab, \] with equality if $a = b$.")
    assert found.verdict == "unsupported" and "a == b" not in found.hypotheses_used
