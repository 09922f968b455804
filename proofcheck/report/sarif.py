"""Findings in SARIF 2.1.0, which editors and pull requests show beside their lines."""

from __future__ import annotations

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..audit.proof_status import Fault
from ..audit.results import Audit, Result
from ..verdicts import FLAGGED, Verdict
from .evidence import MEANINGS, evidence, printable
from .places import place_of
from .proof_status import FAULTS

_LOST = "lost-proof"
_RULES = {
    **{str(each): MEANINGS[each] for each in (*FLAGGED, Verdict.VACUOUS, Verdict.UNTESTED, Verdict.ERROR)},
    _LOST: "the lock file records a better verdict",
}
_SHOWN = ("edit", "opaque", "fails at", "surely", "with probability", "sides", "reason")


def sarif(audit: Audit) -> dict[str, Any]:
    """It has the flagged results, and the others that fail the run."""
    rules = [{"id": id, "shortDescription": {"text": _sentence(meaning)}} for id, meaning in _RULES.items()]
    driver = {"name": "proofcheck", "version": version("proofcheck"), "rules": rules}
    found = [each for each in audit if each.verdict in (*FLAGGED, Verdict.ERROR) or each._is_news]
    return {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": list(map(_result, found))}]}


def _result(result: Result) -> dict[str, Any]:
    is_lost = result.verdict not in FLAGGED and (result._lost_proof or result._is_weaker)
    rule = _LOST if is_lost else str(result.verdict)
    is_excused = result.fault in (Fault.READING, Fault.DAMAGE, Fault.OURS)
    lines = [
        f"{result.id} is {result.verdict}: {_RULES[rule]}",
        *([FAULTS[result.fault]] if result.fault and is_excused else []),
        *(f"{label}: {words}" for label, words in evidence(result) if label.startswith(_SHOWN)),
    ]
    entry: dict[str, Any] = {
        "ruleId": rule,
        "level": "note" if is_excused else "error" if result.verdict == Verdict.REFUTED else "warning",
        "message": {"text": ". ".join(map(_literal, lines)) + "."},
        "partialFingerprints": {"id/v1": result.id},
    }
    if place := place_of(result):
        uri = Path(place.file).as_uri() if Path(place.file).is_absolute() else quote(place.file, errors="replace")
        entry["locations"] = [
            {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": place.line}}}
        ]
    if result.recorded:
        entry["suppressions"] = [{"kind": "external", "justification": "The lock file records this verdict."}]
    return entry


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _literal(words: str) -> str:
    """In a message, [a](b) is a link (section 3.11.6), and braces a placeholder (section 3.11.5)."""
    return printable(words).replace("](", "] (").replace("{", "{{").replace("}", "}}")
