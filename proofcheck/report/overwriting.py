"""Which files an output may replace: those of its own kind that proofcheck wrote, and that nobody has edited."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from ..errors import BadInput

# People edit these kinds before they use them, so each ends with a checksum of the rest.
_CHECKSUM_LINES = {
    ".md": "\n<!-- proofcheck replaces this file only while it is unedited. Checksum: {} -->\n",
    ".patch": "# proofcheck replaces this file only while it is unedited. Checksum: {}\n",
    ".tex": "% proofcheck replaces this file only while it is unedited. Checksum: {}\n",
}
_CHECKSUM = re.compile(r"only while it is unedited\. Checksum: \w+")
_PATTERNS = {
    ".md": r"# Audit of .*\n\nClaims and steps: ",
    ".html": r'<!DOCTYPE html>(?s:.*)<footer class="dim">Made by proofcheck\.</footer>',
    ".tex": r"\\documentclass\{article\}\n\\usepackage\{amsmath,amssymb\}\n\\begin\{document\}\n\\sloppy\n\n"
    r"\\begin\{center\}\\Large Findings in ",
    ".sarif": r'\{\s*"version": "2\.1\.0",\s*"runs": \[\s*\{\s*"tool": \{\s*"driver": \{\s*"name": "proofcheck"',
    ".py": r'"""Replays a counterexample in high precision\. It needs only mpmath',
    ".svg": r'<svg xmlns:xlink="[^"]+" width="331\.2pt" height="216pt"',
}
_JSON_KEYS = ({"format", "claims", "gone_proofs"}, {"format", "changes"})  # a lock file has neither set


def with_checksum(text: str, suffix: str) -> str:
    return text + checksum_line(text, suffix)


def checksum_line(text: str, suffix: str) -> str:
    return _CHECKSUM_LINES[suffix].format(_digest(text))


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="backslashreplace")).hexdigest()[:16]


def is_replaceable(path: Path, suffix: str) -> bool:
    """`suffix` gives the kind of the output. Nothing is lost with an empty file, or one such as /dev/stdout."""
    if not path.is_file() or not (text := path.read_text(encoding="utf-8-sig", errors="replace")):
        return True
    if suffix == ".json":
        return _results_in(text) is not None
    if suffix in _CHECKSUM_LINES and _CHECKSUM.search(text):
        body = text.rstrip().rpartition("\n")[0]
        return text.split() == with_checksum(body + "\n", suffix).split()
    return suffix in _PATTERNS and re.match(_PATTERNS[suffix], text) is not None


def refuse_to_replace(path: Path, suffix: str, hint: str) -> None:
    try:
        if not is_replaceable(path, suffix):
            raise BadInput(f"{path} would be replaced, and it has been edited or is no such output of proofcheck", hint)
    except OSError as error:
        raise BadInput(f"{path} cannot be replaced: {error.strerror}", hint) from None


def reported_ids(path: Path) -> set[str]:
    """The ids of the claims in a report's JSON, or none if it cannot be read."""
    try:
        results = _results_in(path.read_text(encoding="utf-8-sig", errors="replace")) or {}
        return {each["id"] for each in results.get("claims", ())}
    except (OSError, KeyError, TypeError):
        return set()


def _results_in(text: str) -> dict[str, list[dict[str, str]]] | None:
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return stored if isinstance(stored, dict) and any(keys <= stored.keys() for keys in _JSON_KEYS) else None
