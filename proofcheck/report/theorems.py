"""The results that a reader knows by name, each with its statements and the steps of its proof."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..audit.parts import reachable
from ..audit.results import Result
from ..audit.subjects import PaperSubject
from ..claims.readings import assertion_of
from ..paper.source.documents import slug
from ..paper.source.passages import Passage, Role, role_of
from .attribution import only_mentioned, stray_proofs

_MAIN = ("Theorem", "Th\u00e9or", "Teorem", "Satz", "Теорем")
_OF_A_PROOF = re.compile(r"\b(?:proof|step)\b", re.IGNORECASE)
_BESIDE = re.compile(r"\b(?:remark|comment|discussion|footnote|example|after|before|above|below)\b", re.IGNORECASE)


@dataclass(eq=False)
class Theorem:
    """Or a lemma, or any other main statement."""

    name: str
    statements: list[Result]  # in all their readings
    steps: list[Result]
    unit: str = ""  # its id in a paper's source
    cites: list[Theorem] = field(default_factory=list)
    asides: set[str] = field(default_factory=set)  # the ids of its `steps` that no proof names

    @property
    def results(self) -> list[Result]:
        return [*self.statements, *self.steps]

    @property
    def is_main(self) -> bool:
        return self.name.startswith(_MAIN)

    @property
    def may_have_parts(self) -> bool:
        return bool(self.unit) or _names_a_result(self.name)


def assertion_key(result: Result) -> tuple[object, str]:
    """What the readings of one assertion share. Two files may use one id for different claims."""
    return result._part.file, assertion_of(result.id)


def theorems_in(paper: PaperSubject, results: Sequence[Result]) -> list[Theorem]:
    """Those of a paper's source. Their numbers are not known without running TeX, so a title or a label names each."""
    counts, printed = Counter(paper.results.values()), paper.printed
    heads = {printed.units.get(each): each for each in printed.document.passages if each.role == Role.RESULT}
    stray, proofs = stray_proofs(printed.document), defaultdict[Passage | None, set[Passage]](set)
    for passage in printed.document.passages:
        proofs[passage.proves].add(passage)
    found = {id: Theorem(title, [], [], id) for id, title in paper.results.items()}
    for id, theorem in found.items():
        if ("(" not in theorem.name and slug(theorem.name) != id) or counts[theorem.name] > 1:
            theorem.name += f" at {heads[id].where}" if id.startswith("unlabelled-") else f" {id}"
        mentioned = only_mentioned(proofs[heads[id]] - stray, proofs[heads[id]] & stray)
        theorem.cites = [found[each] for each in sorted(paper.cites[id]) if heads[each].label not in mentioned]
    _break_circles(list(found.values()))
    unowned = {formula for each in stray for formula in each.formulas}
    for each in (e for e in results if e._part.origin.result and printed.steps[e.id].formula not in unowned):
        theorem = found[each._part.origin.result]
        (theorem.statements if each._part.origin.is_stated else theorem.steps).append(each)
    return list(found.values())


def _break_circles(theorems: Sequence[Theorem]) -> None:
    """A proof that names a result which rests on it only says what it is for.

    A lemma is taken to serve a theorem, and otherwise the earlier result to serve the later.
    """
    order = sorted(theorems, key=lambda each: each.is_main)
    ranks = {each: rank for rank, each in enumerate(order)}
    for theorem in order:
        later = (each for each in theorem.cites if ranks[each] > ranks[theorem])
        served = {each for each in later if theorem in reachable([each], lambda one: one.cites)}
        theorem.cites = [each for each in theorem.cites if each not in served]


def theorems_among(claims: Sequence[Result]) -> list[Theorem]:
    """Typed claims are one theorem if their source names it. Any other main statement stands alone."""
    main = {assertion_key(each) for each in claims if each._is_main}
    found: dict[object, Theorem] = {}
    for claim in (each for each in claims if not each._part.origin.is_ours):
        source, key = claim._part.origin.source, assertion_key(claim)
        name, _, detail = source.partition(",")
        if _names_a_result(name):
            theorem = found.setdefault((claim._part.origin.paper, name.strip()), Theorem(name.strip(), [], []))
            is_stated = key in main and not _OF_A_PROOF.search(detail) and not _BESIDE.search(detail)
            (theorem.statements if is_stated else theorem.steps).append(claim)
        elif key in main:
            theorem = found.setdefault(key, Theorem(source or assertion_of(claim.id), [], []))
            theorem.statements.append(claim)
        else:
            continue
        theorem.steps += claim.steps
    theorems = list(found.values())
    _tell_apart(theorems)
    _link(theorems, [each for claim in claims for each in (claim, *claim.steps)])
    argued = {assertion_of(part.step.id) for claim in claims for part in claim._grounds.steps}
    for each in theorems:
        loose = (e for e in each.steps if not e._part.is_step and not _OF_A_PROOF.search(e._part.origin.source))
        each.asides = {e.id for e in loose if assertion_of(e.id) not in argued}
    return sorted(theorems, key=lambda each: _by_number(each.name)) if claims[0]._part.origin.paper else theorems


def _tell_apart(theorems: Sequence[Theorem]) -> None:
    """A section is not false because one of its claims is."""
    counts = Counter(each.name for each in theorems)
    for each in theorems:
        id = assertion_of(each.results[0].id)
        is_named = each.may_have_parts or each.name == id
        if not is_named and (counts[each.name] > 1 or "," not in each.name):
            each.name += f" ({id})"
        elif each.may_have_parts and counts[each.name] > 1 and (paper := each.results[0]._part.origin.paper):
            each.name += f" ({paper})"


def _link(theorems: Sequence[Theorem], results: Sequence[Result]) -> None:
    """Gives each theorem the steps that no source assigned, and the theorems that it applies."""
    by_part, owners = {each._part: each for each in results}, {e._part: each for each in theorems for e in each.results}
    cited: dict[Theorem, dict[Theorem, None]] = defaultdict(dict)
    for theorem in theorems:
        pending = theorem.results
        for result in pending:
            for step in (by_part[e] for e in result._grounds.steps if e in by_part and e not in owners):
                if not step._part.origin.is_ours:
                    owners[step._part] = theorem
                    theorem.steps.append(step)
                    pending.append(step)
            used = (owners.get(each) for each in (*result._grounds.steps, *result._grounds.uses))
            cited[theorem] |= {each: None for each in used if each and each is not theorem}
        theorem.cites = list(cited[theorem])


def _by_number(name: str) -> tuple[bool, list[int]]:
    return not _names_a_result(name), [int(each) for each in re.findall(r"\d{1,9}", name.partition("(")[0])]


def _names_a_result(source: str) -> bool:
    return " " in source and role_of(source.partition(" ")[0].rstrip(".")) == Role.RESULT
