"""This checkout beside an earlier commit, on that commit's lemmas: python -m benchmarks.release [COMMIT]"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
RELEASED = "9b0e1db"
DECIDED = ("proved", "refuted")


def timed(source, work, *options):
    """The seconds that a check takes, and each entry's verdict."""
    command = [sys.executable, "-P", "-m", "proofcheck", "check", "lemmas", "--json", "-", *options]
    environment = {**os.environ, "PYTHONPATH": str(source), "PROOFCHECK_CACHE": str(work / "cache")}
    started = time.monotonic()
    claims = json.loads(subprocess.run(command, cwd=work, env=environment, capture_output=True).stdout)["claims"]
    entries = (each for claim in claims for each in (claim, *claim["steps"]))
    return time.monotonic() - started, {each["id"]: each["verdict"] for each in entries}


def unpack(commit, path, folder):
    folder.mkdir(exist_ok=True)
    archive = subprocess.run(["git", "archive", commit, path], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)


def audit(source, commit):
    """The report is made from the cached verdicts, so the two times add up to an audit from an empty cache."""
    subprocess.run([sys.executable, "-m", "compileall", "-q", source / "proofcheck"], check=True)
    with TemporaryDirectory() as folder:
        unpack(commit, "lemmas", work := Path(folder))
        checking, _ = timed(source, work, "--fresh")
        explaining, verdicts = timed(source, work, "--report", "reports")
    return (checking, explaining, checking + explaining), verdicts


def main(commit=RELEASED):
    with TemporaryDirectory() as folder:
        unpack(commit, "proofcheck", Path(folder))
        old_times, old = audit(Path(folder), commit)
    new_times, new = audit(ROOT, commit)
    print(f"| | {commit} | This checkout | Times as fast |\n| --- | --- | --- | --- |")
    for name, before, now in zip(("Verdicts", "Explanations and reports", "Both"), old_times, new_times, strict=True):
        print(f"| {name} | {before:.0f} s | {now:.0f} s | {before / now:.2f} |")
    print("Lost:", [id for id, verdict in old.items() if verdict in DECIDED and new.get(id) != verdict])
    print("Gained:", [id for id, verdict in new.items() if verdict in DECIDED and old.get(id) not in DECIDED])


if __name__ == "__main__":
    main(*sys.argv[1:])
