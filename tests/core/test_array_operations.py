"""Each operation on arrays beside NumPy's own, through every reader, printer and back end."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from numpy import linalg

from proofcheck import read_formula
from proofcheck.certify.judge import Counterexample, Outcome, judge
from proofcheck.core.operations import OPERATIONS, Form, Visibility
from proofcheck.core.points import Norm
from proofcheck.core.traverse import subterms, untyped
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.backends.reference import Reference
from proofcheck.kernels.kernel import Kernel
from proofcheck.kernels.layout import Row
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.read.declarations import read_declarations
from proofcheck.syntax.latex import latex
from tests.agreement import replay_status, results_at
from tests.helpers import statement

DECLARE = "d:int n:int u:vector(d) v:vector(d) A:symmetric(d) W:matrix(n,d) S:subset(d) N:norm(d) z:real[0..n,d]"


def of_eigenvalues(function, a):
    values, basis = linalg.eigh(a)
    return basis * function(values) @ basis.T


def polar(w):
    left, _, right = linalg.svd(w, full_matrices=False)
    return left @ right


CASES = {
    "u[2]*W[n, 1] + z[0, d]": lambda u, W, z, **_: u[1] * W[-1, 0] + z[0, -1],
    "inner(u*v, ones(d)) + dim(u)": lambda u, v, d, **_: u @ v + d,
    "norm(Max(u, 0)/(sqrt(Abs(v)) + 1), 1)": lambda u, v, **_: sum(np.maximum(u, 0) / (np.sqrt(abs(v)) + 1)),
    "norm(u**2 - sign(v), oo) + norm(u, 3)": lambda u, v, **_: max(abs(u**2 - np.sign(v))) + linalg.norm(u, 3),
    "inner(Vector(i % 2, (i, 1, d)), u)": lambda u, **_: sum(u[::2]),
    "Sum(u[i], (i, S)) + card(S)": lambda u, S, **_: sum(u[i - 1] + 1 for i in S),
    "N(u) + 2*dual(N, v)": lambda u, v, N, **_: sum(abs(N @ u)) + 2 * max(abs(v @ linalg.inv(N))),
    "trace(transpose(W) @ W @ diag(u))": lambda W, u, **_: np.trace(W.T @ W @ np.diag(u)),
    "inner(A, outer(u, v)) + frobenius(W)": lambda A, u, v, W, **_: u @ A @ v + linalg.norm(W),
    "det(Matrix(A[i, j]*u[j], (i, 1, d), (j, 1, d)) + eye(d))": lambda A, u, d, **_: linalg.det(A * u + np.eye(d)),
    "norm(u, inv(A)) + norm(v, A)": lambda A, u, v, **_: np.sqrt(u @ linalg.solve(A, u)) + np.sqrt(v @ A @ v),
    "eig_max(A) - 2*eig_min(A)": lambda A, **_: linalg.eigvalsh(A)[-1] - 2 * linalg.eigvalsh(A)[0],
    "inner(u, (sqrtm(A) + mpow(A, -1/4)) @ v)": lambda A, u, v, **_: (
        u @ of_eigenvalues(lambda x: x**0.5 + x**-0.25, A) @ v
    ),
    "inner(u, (expm(-A) + logm(A)) @ v)": lambda A, u, v, **_: (
        u @ of_eigenvalues(lambda x: np.exp(-x) + np.log(x), A) @ v
    ),
    "opnorm(W) + 2*nuclear(W)": lambda W, **_: linalg.norm(W, 2) + 2 * linalg.norm(W, "nuc"),
    "(polar(W) @ u)[1]": lambda W, u, **_: (polar(W) @ u)[0],
    "1 if pd(A - 2*eye(d)) else 2 if A >> eye(d) else 3": lambda A, **_: (
        1 + (linalg.eigvalsh(A)[0] < 2.01) + (linalg.eigvalsh(A)[0] < 0.99)
    ),
}
each_case = pytest.mark.parametrize("formula", CASES)


def points(formula):
    """Each with NumPy's value. The first A has a repeated eigenvalue."""
    rng = random.Random(0)
    for d, n in ((3, 2), (2, 3), (4, 4)):

        def drawn(*shape):
            return np.reshape([rng.choice((-3, -2, -1, 1, 2, 5)) for _ in range(np.prod(shape))], shape)

        root = drawn(1 if d == 3 else d, d)
        arrays = {"u": drawn(d), "v": drawn(d), "A": root.T @ root + np.eye(d, dtype=int), "z": drawn(n + 1, d)}
        arrays |= {"W": drawn(n, d) + 9 * np.eye(n, d, dtype=int), "N": np.triu(drawn(d, d))}
        point = {name: exact(each.tolist()) for name, each in arrays.items()} | {"d": d, "n": n}
        point |= {"N": Norm("1", point["N"]), "S": frozenset((1, d))}
        yield point, float(CASES[formula](**arrays, d=d, S=point["S"]))


def exact(value):
    return tuple(map(exact, value)) if isinstance(value, list) else Fraction(value)


def test_every_named_operation_on_arrays_has_a_case():
    used = {each.op for formula in CASES for each in subterms(statement(f"({formula}) < 0", declare=DECLARE).goal)}
    own = (
        each for each in OPERATIONS.values() if (each.sizes and each.form != Form.FUNCTIONAL) or each.form == Form.ARRAY
    )
    assert {each.name for each in own if each.visibility != Visibility.HIDDEN} <= used


@each_case
def test_both_printers_write_what_the_readers_read(formula):
    names = read_declarations(dict(each.split(":") for each in DECLARE.split()), {}).values()
    term = statement(f"({formula}) < 0", declare=DECLARE).goal.parts[0]
    assert untyped(read_formula(str(term), *names)) == untyped(term)
    again = read_formula(f"${latex(term)}$".replace(r"\right\|^", r"\right\|_2^"), *names)
    for point, value in points(formula):
        assert judge(statement(f"Abs(({again}) - {value:.9f}) < 1e-6", declare=DECLARE), point).outcome == Outcome.HOLDS


@each_case
def test_the_certifier_and_the_replay_script_agree_with_numpy(formula, tmp_path):
    for point, value in points(formula):
        claim = statement(f"Abs(({formula}) - {value:.9f}) > 1e-6", declare=DECLARE)
        own = {name: point[name] for name in claim.variables}
        assert judge(claim, own).outcome == Outcome.BREAKS
        assert replay_status(claim, Counterexample(own, "", "", 1.0), tmp_path) == 0
        assert replay_status(replace(claim, goal=~claim.goal), Counterexample(own, "", "", 1.0), tmp_path) == 1


@pytest.mark.parametrize("formula", [each for each in CASES if "S" not in each and "N" not in each])
@pytest.mark.parametrize("backend", ["llvm", "numpy", "cuda"])
@pytest.mark.slow
def test_a_kernel_agrees_with_numpy(formula, backend, request):
    backend = request.getfixturevalue("emulated") if backend == "cuda" else host() if backend == "llvm" else Reference()
    kernel = Kernel(Prepared(statement(f"({formula}) < 0", declare=DECLARE)), 1, backend)
    for point, value in points(formula):
        assert results_at(kernel, point)[Row.LEFT] == pytest.approx(value, rel=1e-7)
