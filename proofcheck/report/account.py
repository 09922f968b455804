"""All that a reader needs to check a failure by hand, in the order in which every format gives it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ..audit.results import Result
from ..claims.premises import Premise
from ..claims.readings import reading_of
from ..core.points import Point
from ..core.terms import Name, Term
from ..core.traverse import untyped
from ..syntax.latex import latex
from ..verdicts import Verdict
from .evidence import with_sign
from .failures import Failure, Kind
from .notation import Notation, edit_of
from .outline import Outline, declarations, definitions
from .sentences import sentences
from .substituted import substituted
from .typeset import side
from .values import defined_values


@dataclass(frozen=True)
class Value:
    """The certifier's text, which is exact or starts with ≈, ≤ or ≥. `of` is the term that has it."""

    text: str
    of: Term | None = None

    @property
    def in_latex(self) -> str:
        return side(self.text) if self.of is None else f"{latex(self.of)} {side(with_sign(self.text))}"


@dataclass(frozen=True)
class Source:
    """A paper's own spelling of a term that was not read."""

    text: str


Piece = str | Term | Point | Value | Source | Failure | Result
Line = tuple[str, Sequence[Piece]]  # with its label

_BRIEF = ("where", "repair, proved")


def account(outline: Outline, failure: Failure) -> Iterator[Line]:
    """What follows the formula itself."""
    result = failure.result
    yield from setting(result)
    yield from counterexample(result)
    yield from remedy(result)
    if result._part.step.note:
        yield "How we read it", [result._part.step.note]
    if not result._part.origin.is_confirmed:
        yield "Caution", ["A program read these hypotheses from the text, and may have missed one."]
    if causes := outline.errors_behind(result):
        yield "Because of", _listed([[each] for each in causes], ", ")
    if failure.is_of_the_authors and failure.users:
        yield "Used by", [", ".join(each.name for each in failure.users)]
    if failure.readings:
        yield "Also fails", _listed([[each] for each in failure.readings], ", ")
    for other in (
        e for e in outline.other_readings(result) if e.verdict == Verdict.PROVED and failure.kind != Kind.OURS
    ):
        yield "Proved instead", [*_difference(result, other), f" (the reading “{reading_of(other.id)}”)"]
    for number, repair in enumerate(each for each in outline.our_repairs(result) if each._formula):
        yield f"Our repair, {repair.verdict}", [repair] if number else [*_difference(result, repair), " (", repair, ")"]
    for label, words in sentences(result):
        if label in _BRIEF:
            yield "Search" if label == "where" else label.capitalize(), list(words)


def further(result: Result) -> Iterator[Line]:
    """What an explanation says beyond a failure's account."""
    is_failure = result.fault is not None
    yield from (
        (label.capitalize(), list(e)) for label, e in sentences(result) if not is_failure or label not in _BRIEF
    )


def joined(lines: Iterable[Line], labels: Sequence[str] = ()) -> Iterator[Line]:
    """With one line for each run of lines that have the same label, or only for those with one of `labels`."""
    for label, own in groupby(lines, lambda each: each[0]):
        run = list(own)
        yield from run if labels and label not in labels else [(label, _listed([each for _, each in run], "; "))]


def formula(result: Result) -> Term:
    return Notation(result).term(result._part.step.goal)


def setting(result: Result) -> Iterator[Line]:
    step = result._part.step
    if not result._formula:
        return
    if declared := "" if step.location else ", ".join(declarations(result)):
        yield "With", [declared]
    yield from (("Define", [each]) for each in definitions(result))
    for each in step.statement.hypotheses:
        yield "Assume", [each, *([f" ({step.names[each]})"] if each in step.names else [])]
    if step.deduction:
        premises, notation = premises_of(result), Notation(result)
        for premise in (each for each in premises if each.term not in step.statement.hypotheses):
            yield "Premise", [notation.term(premise.term), f" ({premise.id})"]
        names = step.goal.free.union(result.witness or (), *(each.term.free for each in premises))
        for name in sorted(names & step.deduction.opaque.keys()):
            yield "Unknown", [notation.term(Name(name)), " stands for ", Source(step.deduction.opaque[name])]


def own_setting(result: Result, claim: Result | None) -> list[Line]:
    """Without what a step shares with its claim."""
    shared = [] if claim is None else list(setting(claim))
    return [each for each in setting(result) if each not in shared]


def premises_of(result: Result) -> list[Premise]:
    """Those that its proof uses, or that its witness meets."""
    deduction, used = result._part.step.deduction, set(result._finding.hypotheses_used)
    found = {e.term: e for e in reversed(deduction.premises if deduction and used else ()) if str(e.term) in used}
    return list(found.values())[::-1]


def counterexample(result: Result) -> Iterator[Line]:
    if (found := result._finding.simplest) is None:
        return
    step = result._part.step
    if found.point:
        yield "Fails at", [Notation(result).point(found.point)]
    if values := defined_values(result):
        yield "There", _listed([[Value(text, term)] for term, text in values], ", ")
    # The witness against an order has no value for the name that stands for that order in the statement.
    is_whole = step.statement.goal.free <= {*found.point, *step.statement.definitions}
    filled = substituted(step.statement, found.point) if is_whole else None
    if filled is not None and filled != untyped(step.statement.goal):
        yield "It then reads", [filled]
    if found.left:
        yield "Sides", ["left ", Value(found.left), ", right ", Value(found.right)]
    if test := result._finding.test:
        yield (
            "Test",
            [f"{test.samples:,} fresh samples, with an error probability of at most {test.error_probability:g}"],
        )
    if result.reason:
        yield "Reason", [result.reason]


def remedy(result: Result) -> Iterator[Line]:
    if result.edit:
        yield "It is proved with", edit_of(result)
    for need in result.needs:
        yield "Needs" if result.verdict == Verdict.CONDITIONAL else "Or it needs", [need]


def _difference(result: Result, other: Result) -> list[Piece]:
    """Its formula if that differs, and the hypotheses and definitions that it has besides."""
    own, theirs = result._part.step.statement, other._part.step.statement
    added = [each for each in theirs.hypotheses if each not in own.hypotheses]
    defined = [each for each in definitions(other) if each not in definitions(result)]
    words: list[Piece] = [theirs.goal if theirs.goal != own.goal else "the same formula"]
    words += [", with ", *_listed([[each] for each in defined], ", ")] if defined else []
    return [*words, ", if ", *_listed([[each] for each in added], ", ")] if added else words


def _listed(items: Sequence[Sequence[Piece]], joint: str) -> list[Piece]:
    return [piece for each in items for piece in (joint, *each)][1:]
