import gzip
import io
import random
import re
import tarfile
import zipfile

import pytest

from proofcheck import BadInput
from proofcheck.audit.subjects import files_in, gather
from tests.helpers import ROOT
from tests.paper.papers import goals, lemma, steps, write

MAIN = b"\\documentclass{article}\\begin{document}\\input{parts/one}\\end{document}"
PART = lemma("Then $2x \\le 3$.").encode()


@pytest.mark.parametrize(
    ("preamble", "side", "reading"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{x+y}", "(x + y)**2"),
        (r"\newcommand\p[2][3]{#2^{#1}}", r"\p{x} + \p[4]y", "x**3 + y**4"),
        (r"\def\m#1#2{#1 - #2}", r"\m xy", "x - y"),
        (r"\def\s{x+y}", r"\frac\s2 + \sqrt\s", "(x + y)/2 + sqrt(x + y)"),
        (r"\def\a{\alpha}", r"\a x", "alpha*x"),
        (r"\let\old\sqrt\renewcommand{\sqrt}[1]{\old{#1+1}}", r"\sqrt{x}", "sqrt(x + 1)"),
        (r"\def\c{1}\providecommand{\c}{2}{\def\c{3}}", r"x + \c", "x + 1"),
        (r"\DeclareMathOperator*{\Exp}{exp}", r"\Exp(x)", "exp(x)"),
        (r"\DeclarePairedDelimiter\norm{\lvert}{\rvert}", r"\norm*{x} + \norm[\big]{y}", "Abs(x) + Abs(y)"),
        (r"\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1, #2}", r"\ip{u}{v}", "inner(u, v)"),
        (r"\DeclarePairedDelimiter\abs||\let\o\abs\def\abs{\@ifstar{\o}{\o*}}", r"\abs{x}", "Abs(x)"),
        (r"\NewDocumentCommand{\q}{m m}{\frac{#1}{#2}}", r"\q{x}{y}", "x/y"),
        (r"\newif\iflong\longtrue\iflong\def\c{1}\else\def\c{2}\fi", r"x + \c \iffalse + 5 \fi", "x + 1"),
        ("", "x % + y\n + z", "x + z"),
        ("", r"\underbrace{xy}_{\text{$x$ is small}} + \overbrace{z}^\text{B}", "x*y + z"),
    ],
)
def test_macros(tmp_path, preamble, side, reading):
    assert goals(write(tmp_path, lemma(rf"Then ${side} \le 7$."), preamble)) == [f"{reading} <= 7"]


def test_a_display_that_a_macro_opens(tmp_path):
    preamble = r"\def\be{\begin{equation}}\def\ee{\end{equation}}"
    assert goals(write(tmp_path, lemma("", r"\be 2x \le 3 \ee"), preamble)) == ["2*x <= 3"]


@pytest.mark.parametrize(
    "command",
    [
        r"\InputIfFileExists{parts/one}{}{}",
        r"\subfile{parts/one}",
        r"\import{parts/}{one}",
        r"\subimport{parts}{one.tex}",
    ],
)
def test_ways_to_take_in_a_file(tmp_path, command):
    (tmp_path / "parts").mkdir()
    inner = r"\input{parts/two}" if "Exists" in command else r"\input{two}"
    (tmp_path / "parts" / "one.tex").write_text(rf"\documentclass{{subfiles}}\begin{{document}}{inner}\end{{document}}")
    (tmp_path / "parts" / "two.tex").write_bytes(b"% caf\xe9\n" + PART)
    found = steps(write(tmp_path, command + r"\InputIfFileExists{gone}{}{}" + lemma("Then $y < 2y$.", label="M")))
    assert [str(each.location) for each in found.values()] == ["parts/two.tex:2", "paper.tex:3"]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def tarred(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


@pytest.mark.parametrize(("pack", "name"), [(zipped, "p.zip"), (tarred, "p.tar.gz")])
def test_an_archive_is_read_and_nothing_is_unpacked(tmp_path, pack, name):
    (tmp_path / "in").mkdir()
    path = pack(tmp_path / "in" / name, {"src/main.tex": MAIN, "src/parts/one.tex": PART, "../evil.tex": MAIN})
    assert str(steps(path)["L"].location) == "parts/one.tex:1"
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["in", name]
    with pytest.raises(BadInput, match="larger than 5 MB"):
        steps(pack(path, {"main.tex": MAIN, "big.tex": b"x" * 5_000_001}))
    with pytest.raises(BadInput, match=r"several main files: a\.tex, b\.tex"):
        steps(pack(path, {"a.tex": MAIN, "b.tex": MAIN}))
    path.write_bytes(pack(path, {"main.tex": MAIN}).read_bytes()[:40])
    with pytest.raises(BadInput, match="cannot be read"):
        steps(path)


def test_one_compressed_file(tmp_path):
    (tmp_path / "1234.gz").write_bytes(gzip.compress(b"\\documentclass{article}" + PART))
    assert goals(tmp_path / "1234.gz") == ["2*x <= 3"]


def test_the_code_in_a_papers_folder_is_not_run(tmp_path):
    main = write(
        tmp_path, lemma("Then $2x < 3$."), plot_py="import proofcheck\nraise SystemExit", paper_proofcheck_toml=""
    )
    assert [each.step.id for each in gather([tmp_path]).claims] == ["L"]
    (tmp_path / "own.toml").write_text('[[claim]]\nid = "c"\nshow = "1 < 2"')
    assert list(files_in(tmp_path)) == [tmp_path / "own.toml"] and list(files_in(main)) == [main]


def test_markdown_as_people_save_it(tmp_path):
    text = '# Über "β"\n\n**Lemma 2.1.** Let $x>0$. Then\n\n$$\\log x \\le x-1.$$\n\n```\n$$1 \\le 0$$\n```\n\n'
    text += "*Proof.* It costs $5.\n\n$$\\begin{aligned} x &\\le e^{x-1} \\\\\n &< e^x \\end{aligned}$$\n"
    (tmp_path / "notes.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert {id: (str(e.deduction.goal), e.location.line) for id, e in steps(tmp_path / "notes.md").items()} == {
        "lemma-2.1": ("log(x) <= x - 1", 5),
        "lemma-2.1/proof-1/step-1": ("x <= exp(x - 1)", 13),
        "lemma-2.1/proof-1/step-2": ("exp(x - 1) < exp(x)", 14),
    }


BOMB = r"\def\a{x}" + "".join(rf"\def\{'a' * (k + 1)}{{{(chr(92) + 'a' * k) * 10}}}" for k in range(1, 12))


@pytest.mark.parametrize(
    ("body", "files", "message"),
    [
        (r"\def\a{x\b}\def\b{\a}$\a$", {}, "recurses"),
        (r"\def\a#1{#1#1}\a\a", {}, "recurses"),
        (BOMB + "\\" + "a" * 12, {}, "expand to more than"),
        (r"\input{a}", {"a_tex": r"\input{b}", "b_tex": r"\input{a.tex}"}, "a.tex → b.tex → a.tex"),
        (r"\input{../secret}", {}, "outside the paper's folder"),
        (r"\input{/etc/hostname}", {}, "outside the paper's folder"),
        (r"\input{link}", {}, "outside the paper's folder"),
        (r"\input{big}", {"big_tex": "x" * 5_000_001}, "larger than 5 MB"),
    ],
    ids=lambda each: each[:12] if isinstance(each, str) else "",
)
def test_refusals(tmp_path, body, files, message):
    (tmp_path / "link.tex").symlink_to(ROOT / "README.md")
    with pytest.raises(BadInput, match=message):
        steps(write(tmp_path, body, **files))


def test_a_mangled_paper_gives_steps_or_bad_input(tmp_path):
    chance, read = random.Random(0), 0
    parts = re.findall(r"\\\w+|.", (ROOT / "proofcheck" / "starter.tex").read_text("utf-8"), re.DOTALL)
    for _ in range(60):
        mangled = "".join(chance.choice(["", *parts]) if chance.random() < 0.04 else each for each in parts)
        (tmp_path / "paper.tex").write_text(mangled)
        try:
            read += len(steps(tmp_path / "paper.tex"))
        except BadInput:
            continue
    assert read > 60


def test_no_code_is_run_beside_a_paper_that_lies_deeper(tmp_path):
    (tmp_path / "tex").mkdir()
    (tmp_path / "plot.py").write_text("import proofcheck\nraise SystemExit")
    write(tmp_path / "tex", lemma("Then $2x < 3$."))
    assert [each.step.id for each in gather([tmp_path]).claims] == ["L"]
