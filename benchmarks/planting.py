"""Slips planted by program in the proved steps of any papers: python -m benchmarks.planting MAIN.tex...

Each paper is copied, and checked as printed and with one slip in each of its proofs. A change can leave a step true, so
one that is still settled is counted apart.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

SETTLED, FLAGGED = {"proved", "conditional"}, {"suspect", "refuted"}
COLUMNS = ("steps", "settled", "flagged as printed", "planted", "still settled", "flagged")

_RELATION = re.compile(rb"=|\\(?:le|ge)q?(?:slant)?(?![a-zA-Z])")
_NOT_A_TERM = re.compile(rb"%.*|\\(?:label|tag|text|ref|eqref|cite|mbox)\*?\{[^}]*\}|_\{[^}]*\}(?:\^\{[^}]*\})?")
_SLIPS = (
    (rb"(?<=[\w})|\]] )\+(?= )", b"-"),
    (rb"(?<=[\w})|\]] )-(?= )", b"+"),
    (rb"(?<![\d^_.])(?<![\^_]\{)2(?![\d.])", b"4"),
    (rb"\^(?:2|\{2\})", b""),
    (rb"\\le(?=q?(?![a-zA-Z]))", rb"\ge"),
)


def steps_of(main, cache):
    command = [sys.executable, "-m", "proofcheck", "check", main.name, "--json", "-"]
    run = subprocess.run(command, cwd=main.parent, env={**os.environ, "PROOFCHECK_CACHE": cache}, capture_output=True)
    claims = json.loads(run.stdout)["claims"]
    return [step for claim in claims for step in claim["steps"] or [claim] if step["location"]]


def slipped(line, rng):
    """The line with a slip from its one relation sign on, or None if it has no place for one."""
    masked = _NOT_A_TERM.sub(lambda found: b"_" * len(found[0]), line)
    relations = list(_RELATION.finditer(masked))
    if len(relations) != 1 or b"$" in masked.replace(b"$$", b""):
        return None
    places = [(at, new) for old, new in _SLIPS for at in re.compile(old).finditer(masked, relations[0].start())]
    if not places:
        return None
    at, new = rng.choice(places)
    return line[: at.start()] + new + line[at.end() :]


def plant(folder, steps, rng):
    """Gives the ids of the changed steps. One slip in a proof leaves the step its premises."""
    planted = {}
    proved = [each for each in steps if each["verdict"] == "proved" and "/" in each["id"]]
    for step in rng.sample(proved, len(proved)):
        result, file, row = step["id"].split("/")[0], folder / step["location"]["file"], step["location"]["line"] - 1
        lines = file.read_bytes().split(b"\n")
        if result not in planted and (line := slipped(lines[row], rng)):
            file.write_bytes(b"\n".join([*lines[:row], line, *lines[row + 1 :]]))
            planted[result] = step["id"]
    return list(planted.values())


def counted(paper):
    with TemporaryDirectory() as folder, TemporaryDirectory() as cache:
        shutil.copytree(paper.parent, folder, dirs_exist_ok=True)
        printed = steps_of(Path(folder, paper.name), cache)
        planted = plant(Path(folder), printed, random.Random(0))
        after = {each["id"]: each["verdict"] for each in steps_of(Path(folder, paper.name), cache)}
    flagged = [each for each in printed if each["verdict"] in FLAGGED]
    for each in flagged:
        print(f"{paper.parent / each['location']['file']}:{each['location']['line']}:", each["edit"], file=sys.stderr)
    settled = sum(each["verdict"] in SETTLED for each in printed)
    outcomes = (sum(after.get(id) in kind for id in planted) for kind in (SETTLED, FLAGGED))
    return Counter(dict(zip(COLUMNS, (len(printed), settled, len(flagged), len(planted), *outcomes), strict=True)))


def main(papers):
    print("| Paper |", *(f"{each.capitalize()} |" for each in COLUMNS), "\n|", "--- | " * (1 + len(COLUMNS)))
    total = Counter()
    for paper in papers:
        total.update(counts := counted(paper))
        print(f"| {paper.parent.name} |", *(f"{counts[each]} |" for each in COLUMNS), flush=True)
    print("| All |", *(f"{total[each]} |" for each in COLUMNS))


if __name__ == "__main__":
    main([Path(each).resolve() for each in sys.argv[1:]])
