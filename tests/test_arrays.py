"""Claims about coordinates, norms and matrices, from the text to the verdict."""

import json

import jsonschema
import numpy as np
import pytest

from benchmarks.labelled import labelled
from benchmarks.workloads import BY_COORDINATES, POTENTIAL
from proofcheck import BadInput, check, integers, matrices, read_claim, transpose, vectors
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.layout import Row
from proofcheck.meter import SECOND
from proofcheck.optimizers import adagrad, adam, amsgrad, evaluate
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.agreement import replay_status, results_at
from tests.helpers import ROOT, command, statement

DECLARE = {"d": "int", "n": "int", "T": "int", "x": "vector(d)", "y": "vector(d)", "g": "vector(d)[T]", "N": "norm"}
DECLARE |= {"A": "symmetric(d)", "B": "symmetric(d)", "S": "subset(d)", "w": "vector(n)"}
QUICK = ("product-with-the-wrong-norms", "square-of-any-norm", "young-in-any-norm", "inverse-reverses-order")
OPEN = ("mean-gram-matrix", "trace-estimator")
SAMPLED = ("largest-normal-coordinate", "normal-matrix")
TURNED = ["transpose(A) == P @ Q", "B @ P == R"]
WORDS = "x:vector y:vector B:symmetric A:matrix P:matrix Q:matrix R:matrix"


def reading(formula, *define):
    declare = {name: each for name, each in DECLARE.items() if name != "w" and (name != "N" or "*" in formula)}
    return read_claim(formula, declare=declare, define=define)._origin.read_as[-1][1]


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(e, id=e.id, marks=() if e.id in QUICK else pytest.mark.slow)
        for e in labelled("arrays")
        if e.id not in OPEN
    ],
)
def test_a_labelled_claim_gets_its_verdict(case, tmp_path):
    (result,) = check(case.claim, jobs=1)
    assert result.verdict == ("proved" if case.truth == "true" else "likely-false" if case.id in SAMPLED else "refuted")
    if result.verdict == "refuted":
        assert replay_status(case.statement, result._finding.simplest, tmp_path) == 0


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\sum_{t=1}^T \sum_{i=1}^d g_{t,i}^2 \ge [x]_1", "Sum(Sum(g[t][i]**2, (i, 1, d)), (t, 1, T)) >= x[1]"),
        (r"\|x \odot y\|_1 \le \|x\|_\infty \|y\|_{\ell_1}", "norm(x*y, 1) <= norm(x, oo)*norm(y, 1)"),
        (r"\langle x, y \rangle \le \|x\|_* \|y\|", "inner(x, y) <= dual(N, x)*N(y)"),
        (r"x^\top A^{-1/2} y \le \|x\|_A + \|A\|_F", "inner(x, mpow(A, -1/2) @ y) <= norm(x, A) + frobenius(A)"),
        (r"0 \preceq A \preceq B + \lambda I", "0 << A << B + lambda*eye(d)"),
        (r"\operatorname{tr}(AB) \le \lambda_{\min}(A) \log\det B", "trace(A @ B) <= eig_min(A)*log(det(B))"),
        (r"\sum_{i=1}^d A_{ii} \le A_{12} + \|x\|_{\ell^2}", "Sum(A[i, i], (i, 1, d)) <= A[1, 2] + norm(x)"),
        (r"\|x - \mathbf{1}_d\| \le \|x - \mathbf{1}\|", "norm(x - ones(d)) <= norm(x - ones(d))"),
        (r"\sum_{i \in S} x_i \le |S|", "Sum(x[i], (i, S)) <= card(S)"),
        (r"A^{-1} x x^\top A^{-1} \succ 0", "pd(outer(inv(A) @ x, x @ inv(A)))"),
        (r"\sum_{i,j=1}^d A_{ij} \le \|x^2\|_1", "Sum(Sum(A[i, j], (j, 1, d)), (i, 1, d)) <= norm(x**2, 1)"),
    ],
)
def test_latex_is_read_as_meant(latex, plain):
    assert reading(f"${latex}$").replace("dim(B)", "d") == plain


def test_a_definition_in_latex_may_have_several_indices():
    rules = "$v_{0,i} = 0$", "$v_{t,i} = v_{t-1,i} + g_{t,i}^2$"
    assert reading(r"$v_{T,1} \ge 0$", *rules) == "v[T, 1] >= 0"


@pytest.mark.parametrize(
    ("formula", "first", "second"),
    [
        (r"$x^2 \le y^2$", "each coordinate", "the norm"),
        (r"$x y \le 1$", "an inner product", "pair of coordinates"),
        (r"$|x| \le 1$", "the norm", "each coordinate"),
        (r"$\|A\| \le 1$", "operator norm", "another norm"),
        (r"$|A| \le 1$", "a determinant", "a norm"),
        (r"$A^T \preceq B$", "a transpose", "a power"),
        (r"$A x \odot y \le 0$", "acts first", "acts last"),
        (r"$\sum_{t=1}^T \sum_{i=1}^d g_{i,t} \le 0$", "the last index", "the first"),
        (r"$(x + y)^2 = x^2 + 2 x^\top y + y^2$", "added to each coordinate", "another one"),
        (r"$\|x\|_{N,*} \le \|x\|$", "the norm N", "Euclidean"),
        (r"$A^{-1}_{1,1} \le 1$", "an entry of a power", "a power of an entry"),
        (r"$A^t B \succeq 0$", "a transpose", "a power"),
        (r"$A^{(T+1)} \succeq 0$", "a power", "a term of a sequence"),
        (r"$\forall i \in [d]: x(i) \le 1$", "a coordinate", "a product"),
        (r"$\sum_{t=1}^T g_{1,t} \le 0$", "the last index", "the first"),
        ("A*C == C*A", "a number|a real", "a matrix"),
        ("A_12 <= trace(A)", "", "an entry of A"),
        ("$A'A \\succeq 0$", "", "another matrix"),
        (r"$x^* x \ge 0$", "", "the transpose of x"),
        ("A*B == 0", "matrix product", "pair of entries"),
        ("A <= B", "semidefinite", "pair of entries"),
        ("Max(x) <= 1", "extreme coordinate", "the vector itself"),
        ("inner(x, w) <= 1", "sizes d", "and n"),
    ],
)
def test_two_meanings_and_two_sizes_are_both_named(formula, first, second):
    with pytest.raises(BadInput, match=f"{first}.*{second}") as error:
        read_claim(formula, declare=DECLARE)
    assert error.value.place is not None or formula.startswith("$A'")


@pytest.mark.parametrize(
    ("show", "assume", "declare", "define"),
    [
        ("a > 0", "ForAll(ForAll(j >= 1, (j, 1, floor(log(a)))), (i, S))", "n:int S:subset(n)", ()),
        (
            "E(x[T]*i[T]) == E(x[T])*E(i[T])",
            ["drawn(i, Bernoulli(1/2))", "T >= 1"],
            "T:int y:real[T,0..1] i:random_int[T]",
            ["x[0] = 0", "x[t+1] = y[1, i[t+1]]"],
        ),
        ("inner(x, A @ B @ y) == inner(Q @ x, B @ y)", TURNED, WORDS, ()),
        ("trace(A @ B) == inner(Q, B)", TURNED, WORDS, ()),
        ("det(eye(2) + eye(d)) == 1", ["r == 2", "r >= 1", "d == 2"], "d:int", ()),
        ("np.dot(A, P) == np.dot(P, A)", (), WORDS, ()),
    ],
)
def test_the_prover_alone_does_not_prove_what_is_false(show, assume, declare, define):
    assert prove(Request(statement(show, assume, declare, define), work=SECOND / 3)).proof is None


@pytest.mark.parametrize("rule", ["$h(s) = |s|$", "$h(s) = s^2$", "h(s) = |s|"])
def test_a_function_that_was_read_for_numbers_takes_no_vector(rule):
    with pytest.raises(BadInput, match="each coordinate, or takes a norm"):
        read_claim("h(x) <= 1", declare=DECLARE, define=rule)


@pytest.mark.parametrize("learner", [adagrad, adam, amsgrad])
def test_a_learner_by_coordinates_is_the_plain_one_in_each(learner):
    T, t = integers("T t")
    v, losses = vectors("v", length=T), np.random.default_rng(0).standard_normal((5, 3)) * [1, 9, 0]
    rates = {"eta": 0.5} if learner is adagrad else {"eta": 0.5, "beta_1": 0.9, "beta_2": 0.99}

    def steps(values, **options):
        own = learner(v, **rates, **options)
        return evaluate(own.z[t], {v: values}, define=own.define, over=(t, 1, T))

    expected = np.hstack([steps(losses[:, k : k + 1]) for k in range(3)])
    assert steps(losses, by_coordinates=True) == pytest.approx(expected) and expected[1:, :2].all()


def test_matrices_are_evaluated_on_data():
    m, n = integers("m n")
    W, data = matrices("W", size=(m, n)), np.arange(6.0).reshape(2, 3)
    assert evaluate(transpose(W) @ W, {W: data}) == pytest.approx(data.T @ data)


@pytest.mark.parametrize("workload", [BY_COORDINATES, POTENTIAL], ids=lambda each: each.name)
def test_a_benchmarked_kernel_computes_what_its_peer_does(workload):
    g = np.random.default_rng(0).standard_normal((6, 1, 3))
    point = {"T": 6, "d": 3, "b1": 0.5, "b2": 0.6, "g": tuple(map(tuple, g[:, 0]))}
    sides = results_at(workload.kernel(host()), point)[[Row.LEFT, Row.RIGHT]]
    assert sides == pytest.approx(np.ravel(workload.sides(np.array([0.5]), np.array([0.6]), g)))


@pytest.mark.slow
def test_a_report_explains_and_lists_each_kind_of_witness(tmp_path):
    shows = "N(x) <= norm(x)", "Sum(x[i], (i, S)) <= norm(x)", "A @ B == B @ A", "norm(Sum(g[t], (t, 1, T)), 1) <= T"
    lines = ["[declare]", *(f'{name} = "{each}"' for name, each in DECLARE.items())]
    lines += [f'[[claim]]\nid = "c{k}"\nshow = "{each}"' for k, each in enumerate(shows)]
    (tmp_path / "claims.toml").write_text("\n".join(lines))
    run = command("check", "claims.toml", "--report", "out", "--json", "out.json", cwd=tmp_path)
    results = json.loads((tmp_path / "out.json").read_text())
    jsonschema.validate(results, json.loads((ROOT / "docs" / "results.schema.json").read_text()))
    assert [each["verdict"] for each in results["claims"]] == ["refuted"] * 4, run.stderr
    assert results["claims"][0]["witness"]["N"].keys() == {"order", "matrix"}
    assert not any(each["explanation"]["notes"] for each in results["claims"])
