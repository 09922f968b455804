"""Which proofs and citations are surely a result's own. No result is called broken because of any other."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..paper.source.documents import REFERENCE, Document
from ..paper.source.passages import Passage, Role, role_of
from ..read.latex.lexer import plain_text

_MENTION = re.compile(
    r"\b(?:proofs? of|(?:used|needed) (?:in|for)|to prove|unlike|(?:similar|analogous)(?:ly)? to"
    rf"|in contrast (?:to|with))[ ~]?(?:[a-z]+\.?[ ~]?)?{REFERENCE.pattern}",
    re.IGNORECASE,
)


def stray_proofs(document: Document) -> set[Passage]:
    """Those that the reader gave to the latest result for want of a label, and that may well prove something else."""
    found, proved, latest = set(), set(), None
    for each in document.passages:
        if each.role == Role.RESULT:
            latest = each
        elif each.role == Role.PROOF and each.title and latest and each.proves is latest:
            if _is_stray(each, latest, latest in proved):
                found.add(each)
            else:
                proved.add(latest)
    return found


def _is_stray(proof: Passage, result: Passage, has_another: bool) -> bool:
    heading = proof.title.partition("(")[2]
    if result.label and re.search(rf"(?<!\w){re.escape(plain_text(result.label))}(?!\w)", heading):
        return False
    kinds = {each[:1].lower() for each in re.findall(r"\w+", heading) if role_of(each) == Role.RESULT}
    if kinds and result.title[:1].lower() not in kinds:
        return True
    return has_another and (bool(kinds) or not heading)


def only_mentioned(own: Iterable[Passage], stray: Iterable[Passage]) -> set[str]:
    """The labels that a result's proofs name without applying them, as in "similar to the proof of Lemma 2"."""
    words, others = (" ".join(" ".join(map(_text, each)).split()) for each in (own, stray))
    return _labels(f"{words} {others}") - _labels(_MENTION.sub("", words))


def _text(passage: Passage) -> str:
    return " ".join([passage.words, *(each.text for each in passage.formulas)])


def _labels(words: str) -> set[str]:
    return {label.strip() for each in REFERENCE.findall(words) for label in each.split(",")}
