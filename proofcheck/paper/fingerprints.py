"""Hashes of all that a result's reading depends on.

They follow every field of every object, but for the few that are named here. So a field that is added counts at once.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Any

from ..steps.places import moved
from .facts import Fact, Offer
from .notation.atoms import Atom
from .notation.questions import Topic
from .picked import Picked
from .source.passages import PaperFormula, Passage

_PLAIN = (str, int, bool, range, type(None))
_LEFT_OUT: dict[type, tuple[str, ...]] = {
    PaperFormula: ("located", "start"),  # they only say on which line it stands
    Passage: ("where", "formulas"),  # of another result's passage, only the words and single facts are used
    Picked: ("_in",),  # each passage has its own entry
    Topic: ("_questions",),  # a reading keeps the answers that it got
}


class Fingerprints:
    def __init__(self, picked: Picked) -> None:
        self._picked = picked
        self._names: dict[int, tuple[str, object]] = {}  # each object is held, so that no other gets its id
        self._twins: Counter[str] = Counter()

    def of(self, value: object, within: Passage | None = None) -> str:
        return _hash(self._text(value, self._text(within, "")))

    def _text(self, value: Any, scope: str) -> str:
        if (kind := type(value)) in _PLAIN:
            return ascii(value)
        if known := self._names.get(id(value)):
            return known[0]
        if kind is Atom:  # a letter may be spelled like a word or a set
            kinds = " ".join([each.kind for each in (value, *value.inner)])
            return f"<{kinds} {value.start} {value.end} {value.spelling!a}>"
        if isinstance(value, list | tuple):
            return f"[{','.join([self._text(each, scope) for each in value])}]"
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted([self._text(each, scope) for each in value]))}}}"
        if isinstance(value, dict):
            return self._text(list(value.items()), scope)
        return ascii(value) if isinstance(value, Enum) else self._name(value, scope)

    def _name(self, value: object, scope: str) -> str:
        scope = self._text(value.passage, "") if isinstance(value, Fact) else scope
        name = _hash(type(value).__name__ + self._text(list(self._contents(value)), scope))
        # The reader asks whether two facts share a sentence, so equal sentences are numbered within their passage.
        if type(value).__eq__ is object.__eq__:
            name = _hash(name + ("" if isinstance(value, Passage) else scope))
            self._twins[name] += 1
            name += f"-{self._twins[name]}"
        self._names[id(value)] = name, value
        return name

    def _contents(self, value: object) -> Iterator[object]:
        kind: type = type(value)
        if not kind.__module__.startswith("proofcheck."):  # such as a function, whose attributes say nothing of it
            raise TypeError(f"a {kind.__name__} has no fingerprint")
        for name in _fields(kind) or [each for each in vars(value) if each not in _LEFT_OUT.get(kind, ())]:
            own = getattr(value, name)
            yield moved(own, "") if kind is Offer and name == "need" else own
        if isinstance(value, Passage):
            yield value.words, self._picked.within([value])


@cache
def _fields(kind: type) -> list[str]:
    """Without the cached properties, which come and go."""
    return (
        [each.name for each in fields(kind) if each.name not in _LEFT_OUT.get(kind, ())] if is_dataclass(kind) else []
    )


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
