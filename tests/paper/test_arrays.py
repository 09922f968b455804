import pytest

from tests.paper.papers import goals, lemma, verdicts, write

VECTORS = r"Let $x, y, g_t \in \mathbb{R}^d$."
MATRICES = r"Let $A$ be positive definite, let $B$ be symmetric, and let $x \in \mathbb{R}^d$."


def paper(folder, words, formula):
    return write(folder, lemma(rf"{words} Then \[ {formula} \]"))


@pytest.mark.parametrize(
    ("words", "formula", "goal"),
    [
        (VECTORS, r"\|x \odot y\|_1 \le d \|x\|_\infty", "norm(x*y, 1) <= dimension*norm(x, oo)"),
        (VECTORS, r"\sum_{i=1}^d g_{t,i} \le \|g_t\|", "Sum(g(t)[i], (i, 1, dimension)) <= norm(g(t))"),
        (VECTORS, r"\langle x, y \rangle \le \|x\|_* \|y\|", "inner(x, y) <= dual(N, x)*N(y)"),
        (MATRICES, r"A^{-1/2} B \preceq x x^\top + 2 I", "mpow(A, -(1/2)) @ B << outer(x, x) + 2*eye(dimension)"),
        (MATRICES, r"\|x\|_A \le \operatorname{tr}(AB) + \det B", "norm(x, A) <= trace(A @ B) + det(B)"),
    ],
)
def test_the_notation_of_arrays_is_read(tmp_path, words, formula, goal):
    assert goals(paper(tmp_path, words, formula)) == [goal]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "formula", "verdict"),
    [
        (VECTORS, r"\sum_{i=1}^d x_i y_i \le \|x\|_1 \|y\|_\infty", "proved"),
        (VECTORS, r"\langle x, y \rangle \le \frac12 \|x\|_*^2 + \frac14 \|y\|^2", "suspect"),
        (MATRICES, r"\det(A + x x^\top) = \det(A) (1 + \|x\|_{A^{-1}}^2)", "proved"),
        (MATRICES, r"\operatorname{tr}(A + x x^\top) = \operatorname{tr}(A) + 2 \|x\|^2", "suspect"),
        (MATRICES + r" Suppose $A \preceq B$.", r"x^\top B^{-1} x \le x^\top A^{-1} x", "proved"),
    ],
)
def test_a_step_about_arrays_is_decided(tmp_path, words, formula, verdict):
    assert verdicts(paper(tmp_path, words, formula)) == [verdict]
