"""How long a paper takes: python -m benchmarks.papers [MAIN.tex...]

With no file, it takes a generated paper and one that is ten times as long.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

_LEMMA = r"""
\begin{lemma}\label{lemma-#}
Let $\eta > 0$, $\|g_t\| \le G$ and $x_{t+1} = x_t - #\eta g_t$. Then
\[ \|x_{t+1} - u\|^2 \le \|x_t - u\|^2 - 2 \cdot #\eta \langle g_t, x_t - u \rangle + (#\eta G)^2. \]
\end{lemma}
\begin{proof}
\begin{align*}
\|x_{t+1} - u\|^2 &= \|x_t - u - #\eta g_t\|^2 \\
&= \|x_t - u\|^2 - 2 \cdot #\eta \langle g_t, x_t - u \rangle + (#\eta)^2 \|g_t\|^2 \\
&\le \|x_t - u\|^2 - 2 \cdot #\eta \langle g_t, x_t - u \rangle + (#\eta G)^2.
\end{align*}
\end{proof}
"""


def generated(folder, lemmas):
    body = "".join(_LEMMA.replace("#", str(k + 2)) for k in range(lemmas))
    file = folder / f"{lemmas}-lemmas.tex"
    file.write_text(rf"\documentclass{{article}}\newtheorem{{lemma}}{{Lemma}}\begin{{document}}{body}\end{{document}}")
    return file


def seconds(main, cache):
    """Until the first verdict, and until the end."""
    command = [sys.executable, "-m", "proofcheck", "check", main.name]
    environment, started = {**os.environ, "PROOFCHECK_CACHE": str(cache)}, time.monotonic()
    with subprocess.Popen(command, cwd=main.parent, env=environment, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        first = time.monotonic() - started
        run.stdout.read()
    assert run.returncode in (0, 1)
    return first, time.monotonic() - started


def row(main, cache):
    first, whole = seconds(main, cache)
    file = max(main.parent.rglob("*.tex"), key=lambda each: each.read_bytes().count(rb"\le"))
    file.write_bytes(re.sub(rb"(?s)(.*)(\\leq?)\b", rb"\1\2 1 +", file.read_bytes(), count=1))  # its last inequality
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    return f"| {main.stem} | {first:.1f} s | {whole:.0f} s | {seconds(main, cache)[1]:.1f} s | {megabytes} MB |"


def main(papers):
    print("| Paper | First verdict | All | After an edit | Largest process so far |\n| --- | --- | --- | --- | --- |")
    for paper in papers or (20, 200):
        with TemporaryDirectory() as folder, TemporaryDirectory() as cache:
            if papers:
                shutil.copytree(paper.parent, folder, dirs_exist_ok=True)
            print(row(Path(folder, paper.name) if papers else generated(Path(folder), paper), cache), flush=True)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
