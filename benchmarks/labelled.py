"""The labelled claims in benchmarks/claims."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from proofcheck import read_claim
from proofcheck.claims.claim import parts_of

_CLAIM_KEYS = ("id", "declare", "define", "assume", "show", "hints", "constants")


@dataclass(frozen=True)
class Labelled:
    written: dict
    truth: str  # true, false or vacuous
    witness: dict | None = None

    @property
    def id(self):
        return self.written["id"]

    @property
    def claim(self):
        return read_claim(**self.written)

    @property
    def statement(self):
        return parts_of(self.claim)[0].statement


def labelled(name):
    """`name` may also be the path of a file in the same form."""
    path = Path(name) if name.endswith(".toml") else Path(__file__).with_name("claims") / f"{name}.toml"
    tables = tomllib.loads(path.read_text("utf-8"))["claim"]
    return [
        Labelled({key: each[key] for key in _CLAIM_KEYS if key in each}, each["truth"], each.get("witness"))
        for each in tables
    ]
