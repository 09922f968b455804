"""Proofs that stand apart from their results, under a heading or a title that does not say so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..errors import BadInput
from .bearing import symbols_of
from .side_file import SideFile
from .source.documents import REFERENCE, Document
from .source.passages import Role
from .units import Unit

_NEXT_WORDS = 160  # characters


def join_proofs(document: Document, side: SideFile) -> None:
    """As the side file says. A result that has a proof is taken to restate the one that names it."""
    results = {each.label: each for each in document.passages if each.role == Role.RESULT and each.label}
    proved = {each.proves for each in document.passages}
    for label, proof in ((key, each.proof) for key, each in side.at.items() if each.proof):
        side.refuse_stale("result with the label", [label], results)
        texts = [each for each in document.passages if each.role == Role.TEXT and each.section_id == proof]
        order = list(results)
        if proof in results and results[proof] in proved and order.index(label) < order.index(proof):
            results[proof].restates = label
        elif texts:
            for each in texts:
                each.role, each.proves = Role.PROOF, results[label]
        else:
            error = BadInput(
                f"'{proof}' cannot be the proof of '{label}'", "name a section, or a later result with a proof"
            )
            error.file = str(side.path)
            raise error


def likely_proofs(
    document: Document, units: Sequence[Unit], unproved: Sequence[Unit]
) -> Iterator[tuple[Unit, str, list[Unit]]]:
    """A result that repeats it, or a section that the next words cite or that ends in it, with its units."""
    following = {one: other.words.strip()[:_NEXT_WORDS] for one, other in pairwise(document.passages)}
    for unit in (each for each in unproved if each.head.passage.label and each.head.steps):
        stated, later = symbols_of(unit.head.steps[-1].fact).all, units[units.index(unit) + 1 :]
        alike = [e for e in later if any(symbols_of(each.fact).all == stated for each in e.head.steps[-3:])]
        again = [each for each in alike if each.is_result and each.proofs and each.head.passage.label]
        texts = [each for each in later if each.head.passage.role == Role.TEXT and each.steps]
        texts = [each for each in texts if each.head.passage.section != unit.head.passage.section]
        names = [*REFERENCE.findall(following.get(unit.head.passage, "")), *(each.id for each in alike)]
        if again:
            yield unit, again[0].head.passage.label, []
        elif name := next((name for name in names if any(each.id == name for each in texts)), ""):
            yield unit, name, [each for each in texts if each.id == name]
