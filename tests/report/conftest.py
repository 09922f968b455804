"""Reports that several test files look at, and a browser."""

import json
import shutil
import socket

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

from proofcheck import check
from tests.helpers import ROOT

HOSTILE = '../../x"\'\'\'"""</script><img src=//localhost:1/a onerror=alert(1)>\\input{/x}$%&#^~{{7*7}}\n\x1b中'
CLAIMS = f"""
[[claim]]
id = {json.dumps(HOSTILE)}
source = {json.dumps(HOSTILE)}
note = {json.dumps(HOSTILE)}
show = "x <= 2*x*lambda"
assume = {{ {json.dumps(HOSTILE)} = "0 < lambda < 1" }}

[[claim]]
id = "mpmath"
declare = {{ T = "int", g = "vector[T]" }}
assume = ["T >= 1", "ForAll(norm(g[t]) <= 1, (t, 1, T))"]
show = "norm(Sum(g[t], (t, 1, T))) <= Sum(norm(g[t]), (t, 1, T)) <= sqrt(T)"

[[claim]]
id = "prose"
untested = {json.dumps(HOSTILE)}
"""
MARKUP = "<img src=//localhost:1/a onerror=alert(1)>"
LONG = " + ".join(rf"\frac{{{k} a b}}{{{k + 1}}}" for k in range(1, 25))
PAPER = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}\newtheorem{theorem}{Theorem}
\newcommand{\sq}[1]{\left( #1 \right)^2}
\newcommand{\trap}{\text{</math></a>MARKUP}\href{javascript:alert(1)}{x}\style{color:red}{y}\write18{touch trapped}}
\title{Squares MARKUP}
\begin{document}
\begin{lemma}[MARKUP]\label{base</h3>MARKUP} For all real $a$ and $b$, $\sq{a+b} \ge 2ab$. \end{lemma}
\begin{proof} MARKUP [a link](//localhost:1/b) and $\trap$ give
\begin{align} \sq{a+b} &= a^2 + 3ab + b^2 \label{eq:square} \end{align}
\end{proof}
\begin{lemma}\label{long} For all real $a$ and $b$,
\[ \sq{LONG} \ge 0. \] \end{lemma}
\begin{lemma}\label{words} It is small. \end{lemma}
\begin{proof} Clearly \[ x \le \trap . \] \end{proof}
\begin{theorem}\label{main} \[ 2 + 2 = 5 \] \end{theorem}
\end{document}
""".replace("MARKUP", MARKUP).replace("LONG", LONG)


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    """The report on a claim file that is full of markup."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "...toml").write_text(f"paper = {json.dumps(HOSTILE)}\n{CLAIMS}", encoding="utf-8")
    check(folder / "...toml", report=folder / "deep" / "out", jobs=1)
    return folder / "deep" / "out"


@pytest.fixture(scope="session")
def audit(tmp_path_factory):
    """The report on part of a real paper, with proofs, readings, repairs and plots."""
    folder = tmp_path_factory.mktemp("audit")
    check(ROOT / "lemmas" / "online_learning_meets_adam", only=["B/lemma-5.2", "B/warmup-1"], report=folder)
    return folder


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    """The report on a paper's source that is full of markup."""
    folder = tmp_path_factory.mktemp("paper")
    (folder / "squares.tex").write_text(PAPER)
    check(folder / "squares.tex", report=folder / "out", jobs=1)
    return folder / "out"


@pytest.fixture(params=["out", "audit", "paper"])
def report(request):
    """The file of each format, by its suffix."""
    folder = request.getfixturevalue(request.param)
    return {each.name.rpartition(".")[2]: each for each in folder.iterdir() if each.is_file()}


@pytest.fixture
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser = Marionette(bin=program, headless=True, port=port, gecko_log=str(tmp_path / "firefox.log"))
    browser.start_session()
    yield browser
    browser.quit()
    browser.cleanup()
