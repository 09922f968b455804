import json
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck import read_claim
from proofcheck.certify.judge import Outcome, judge
from proofcheck.claims.claim import parts_of
from proofcheck.read.paths import claim_files, read_file

ROOT = Path(__file__).parents[1]


def declarations(declare):
    """From the like of "T:int g:random_vector[T] K:convex_set"."""
    return {name: type.replace("_", " ") for name, type in (each.split(":") for each in declare.split())}


def statement(show, assume=(), declare="", define=()):
    return parts_of(read_claim(show, assume=assume, declare=declarations(declare), define=define))[0].statement


def truth_at(condition, declare, point, define=(), given=()):
    """True if the certifier shows that it holds at each outcome, False if that it fails at one, and otherwise None."""
    holds, fails = (
        judge(statement(show, [*given, *assume], declare, define), point).outcome == Outcome.BREAKS
        for show, assume in (("0 > 1", [condition]), (f"not not ({condition})", []))
    )
    assert not (holds and fails)
    return True if holds else False if fails else None


def lemma_parts():
    claims = [claim for file in claim_files(ROOT / "lemmas") for claim in read_file(file)]
    return [part for claim in claims for part in parts_of(claim) if not part.untested]


def command(*arguments, cwd):
    program = [sys.executable, "-P", "-m", "proofcheck", *map(str, arguments)]
    return subprocess.run(program, cwd=cwd, capture_output=True, text=True, encoding="utf-8")


def claim_file(path, **shows):
    path.write_text("".join(f'[[claim]]\nid = "{id}"\nshow = {json.dumps(show)}\n' for id, show in shows.items()))
    return path


def as_cases(claims, quick):
    """Labelled claims as parameters of a test. All are slow but those whose ids are in `quick`."""
    return [pytest.param(each, id=each.id, marks=() if each.id in quick else pytest.mark.slow) for each in claims]
