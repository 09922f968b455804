"""A paper as it is printed, and where each step stands in it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from .facts import Fact
from .outline import Outline
from .source.documents import Document
from .source.passages import PaperFormula, Passage


@dataclass(frozen=True)
class PrintedStep:
    """The ranges are of offsets in the formula's text."""

    formula: PaperFormula
    whole: range
    sign: range  # empty if it has none


@dataclass(frozen=True)
class PrintedPaper:
    document: Document
    units: Mapping[Passage, str]  # the id of the result that a passage states or proves, or else its own
    steps: Mapping[str, PrintedStep]  # by id


def printed_paper(document: Document, outline: Outline) -> PrintedPaper:
    units = {part.passage: unit.id for unit in outline.units for part in unit.parts}
    steps = {each.fact.id: _printed(each.fact) for unit in outline.units for each in unit.steps}
    return PrintedPaper(document, units, steps)


def _printed(fact: Fact) -> PrintedStep:
    chain, at = fact.clause.chain, fact.links.start
    signs = chain.signs[at : at + 1]
    return PrintedStep(chain.formula, chain.span(at), range(signs[0].start, signs[0].end) if signs else range(0))
