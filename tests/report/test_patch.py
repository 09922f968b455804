"""The patch with a paper's edits."""

import subprocess

import pytest

from proofcheck import BadInput, check

pytestmark = pytest.mark.slow

MAIN = r"""\documentclass{article}\newtheorem{lemma}{Lemma}\newcommand{\sq}[1]{\left( #1 \right)^2}
\begin{document}\input{parts/my proofs}\end{document}
"""
PROOFS = r"""% café
\begin{lemma} Let $a$ and $b$ be real numbers. \end{lemma}
\begin{proof} Voilà: \[ FORMULA \] \end{proof}"""


def patched(folder, formula, saved=str.encode):
    """The formula after `git apply`, in a paper that lies below the top of its repository."""
    (folder / "paper" / "parts").mkdir(parents=True)
    (main := folder / "paper" / "main.tex").write_text(MAIN)
    (proofs := folder / "paper" / "parts" / "my proofs.tex").write_bytes(saved(PROOFS.replace("FORMULA", formula)))
    before = proofs.read_bytes()
    assert "suspect" in [each.verdict for each in check(main, report=folder / "out", jobs=1)]
    assert proofs.read_bytes() == before
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    subprocess.run(["git", "apply", "../out/main.patch"], cwd=main.parent, check=True)
    assert {each.verdict for each in check(main, report=folder / "out", jobs=1)} == {"proved"}
    assert not (folder / "out" / "main.patch").exists()
    return proofs.read_bytes()


@pytest.mark.parametrize(
    ("printed", "mended"),
    [
        (r"\sq{a+b} = a^2 + 3ab + b^2", r"\sq{a+b} = a^2 + 2ab + b^2"),
        (r"\sq{a-b} = a^2 + 2ab + b^2", r"\sq{a-b} = a^2 - 2ab + b^2"),
        (r"\sq{a+b} = a^2 + 2ab + b", r"\sq{a+b} = a^2 + 2ab + b^{2}"),
        (r"a^2 + 2ab + b^2 = \sq{a + 2b}", r"a^2 + 2ab + b^2 = \sq{a + b}"),
        (r"a^2 + b^2 \overset{(a)}{\leq} 2ab", r"a^2 + b^2 \overset{(a)}{\geq} 2ab"),
        (r"ab \le \frac{a^2}4 + \frac{b^2}2", r"ab \le \frac{a^2}2 + \frac{b^2}2"),
    ],
)
def test_it_makes_the_least_change_that_proves_the_step(tmp_path, printed, mended):
    assert patched(tmp_path, printed) == PROOFS.replace("FORMULA", mended).encode()


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.encode("latin-1")],
    ids=["windows", "latin-1"],
)
def test_all_other_bytes_stay(tmp_path, saved):
    printed, mended = r"\sq{a+b} = a^2 + 3ab + b^2", r"\sq{a+b} = a^2 + 2ab + b^2"
    assert patched(tmp_path, printed, saved) == saved(PROOFS.replace("FORMULA", mended))


def test_a_patch_that_was_edited_is_not_replaced(tmp_path):
    body = PROOFS.replace("FORMULA", r"\sq{a+b} = a^2 + 3ab + b^2")
    (main := tmp_path / "main.tex").write_text(MAIN.replace(r"\input{parts/my proofs}", body), encoding="utf-8")
    check(main, report=tmp_path / "out", jobs=1)
    patch = tmp_path / "out" / "main.patch"
    patch.write_bytes(mine := patch.read_bytes().replace(b"2ab", b"2ba"))
    with pytest.raises(BadInput, match="has been edited"):
        check(main, report=tmp_path / "out", jobs=1)
    assert patch.read_bytes() == mine
