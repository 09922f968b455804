"""What a run is about: the claims that the user named, and where each came from."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ..claims.claim import Claim, Origin, Step
from ..errors import BadInput, nearest
from ..paper.source.archives import has_main, is_paper, main_in
from ..read.claim_file import MAX_FILE_BYTES
from ..read.paths import claim_files, read_file, refuse_duplicate_ids
from ..verdicts import Finding
from .cache import Cache
from .catalogue import Catalogue
from .parts import Part, as_part, flattened

if TYPE_CHECKING:
    from ..paper.leads import Leads
    from ..paper.printed import PrintedPaper  # slow to import

Target = Claim | str | os.PathLike[str]

_LOOSE = "claims"  # the report of the claims that come from no file


@dataclass(frozen=True)
class PaperSubject:
    file: Path
    side_file: Path
    results: Mapping[str, str]  # the title of each, by its id
    cites: Mapping[str, Set[str]]  # for each result, the results that its proof cites
    warnings: Sequence[str]
    printed: PrintedPaper
    leads: Leads


@dataclass(frozen=True)
class Subjects:
    claims: list[Part]
    catalogue: Catalogue
    files: list[Path]
    folders: list[Path]  # those that were named whole
    papers: list[PaperSubject]
    findings: dict[Part, Finding] = field(default_factory=dict)  # of the steps that were decided as they were read


def gather(
    targets: Iterable[Target],
    also_covers: Sequence[Path] = (),
    cache: Cache | None = None,
    on_read: Callable[[Part], None] = lambda _: None,
) -> Subjects:
    """`also_covers` are folders whose claim files are all among the targets. `on_read` is given a paper's steps."""
    given = [each if isinstance(each, Claim) else Path(each) for each in targets]
    loose = [each for each in given if isinstance(each, Claim)]
    refuse_duplicate_ids(loose)
    claims = [as_part(each, None, _LOOSE) for each in loose]
    paths = [each for each in given if isinstance(each, Path)]
    files: dict[Path, tuple[Path, Path]] = {}  # the path as given, and the folder or file that has one report
    for path in paths:
        for file in files_in(path):
            source = (
                file.resolve().parent if path.is_dir() and not is_paper(file) else file.parent.resolve() / file.name
            )
            files.setdefault(file.resolve(), (file, source))
    groups = _report_names([source for _, source in files.values()], taken=[_LOOSE] if loose else [])
    papers = []
    for file, source in files.values():
        if is_paper(file):
            paper, steps = _paper(file, groups[source], cache, on_read)
            claims += steps
            papers.append(paper)
        else:
            claims += [as_part(each, file, groups[source]) for each in read_file(file)]
    if not claims and not papers:
        hint = "a claim file has [[claim]] tables, and a lemma module has top-level names that hold Claims"
        raise BadInput(f"there are no claims in {', '.join(map(str, paths)) or 'the input'}", hint)
    catalogue = Catalogue(claims)
    folders = [each.resolve() for each in (*paths, *also_covers) if each.is_dir()]
    return Subjects(catalogue.claims, catalogue, list(files), folders, papers)


def _paper(
    file: Path, group: str, cache: Cache | None, on_read: Callable[[Part], None]
) -> tuple[PaperSubject, list[Part]]:
    from ..paper.claims import read_paper  # slow to import

    parts: list[Part] = []

    def take(step: Step, origin: Origin) -> None:
        parts.append(Part(step, file, group, origin))
        on_read(parts[-1])

    paper = read_paper(file, cache, take)
    return PaperSubject(
        file, paper.side_file, paper.results, paper.cites, paper.missing, paper.printed, paper.leads
    ), parts


def files_in(path: Path) -> Iterator[Path]:
    """Python files that may have come with a paper are never run."""
    files = list(claim_files(path))
    if not path.is_dir() or not has_main(path):
        yield from files
    elif claims := [each for each in files if each.suffix.lower() == ".toml" and _holds_claims(each)]:
        yield from claims
    else:
        yield main_in(path)


def _holds_claims(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        return bool(re.search(rb"^\W*\[\[\s*claim\s*\]\]|^claim\s*=", stream.read(MAX_FILE_BYTES), re.MULTILINE))
    return True


def _report_names(sources: Sequence[Path], taken: Sequence[str]) -> dict[Path, str]:
    """A unique name for each source's report, ignoring case. A clash adds the names of the folders above."""
    parts = {each: (*each.parts[1:-1], each.name if each.is_dir() else each.stem) for each in sources}
    names, used = {}, set(taken)
    for source, own in parts.items():
        twins = [each for each in parts.values() if each != own and each[-1].casefold() == own[-1].casefold()]
        depth = next(n for n in count(1) if all(each[-n:] != own[-n:] for each in twins))
        stem = "-".join(own[-depth:]) or _LOOSE
        candidates = (stem if k == 1 else f"{stem}-{k}" for k in count(1))
        names[source] = next(each for each in candidates if each.casefold() not in used)
        used.add(names[source].casefold())
    return names


def is_named(id: str, only: Sequence[str]) -> bool:
    """Whether `only` selects this id. An entry of `only` also selects its readings and all ids under it."""
    return not only or any(id == each or id.startswith((f"{each}/", f"{each}[")) for each in only)


def selected(claims: list[Part], only: Sequence[str]) -> list[Part]:
    """The claims that `only` names, and the named steps of other claims."""
    ids = [part.step.id for part in flattened(claims)]
    unread = {each: claim for each in only for claim in claims if claim.stands_for(each)}
    for wanted in only:
        if any(is_named(id, [wanted]) for id in ids):
            unread.pop(wanted, None)
        elif wanted not in unread:
            raise BadInput(f"no claim or step has the id '{wanted}'", f"the nearest is '{nearest(wanted, ids)}'")
    return [
        part
        for claim in claims
        for part in ([claim] if is_named(claim.step.id, only) or claim in unread.values() else claim.steps)
        if is_named(part.step.id, only) or part in unread.values()
    ]
