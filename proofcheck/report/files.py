"""The files that --report writes. They hold no timings, so an unchanged audit gives unchanged files."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..audit.options import Options
from ..audit.results import Audit, Result
from ..audit.subjects import PaperSubject
from ..storage import write_whole
from .destination import HINT, Destination
from .markdown import markdown
from .outline import Outline
from .overwriting import is_replaceable, refuse_to_replace, with_checksum
from .page.html import page
from .patch.patches import Patch, patch_for
from .plots import plots_of
from .replay.script import script
from .review import review

_OUR_OWN = ("replay-*.py", "region-*.svg", "course-*.svg")


def write_reports(audit: Audit, destination: Destination, options: Options) -> None:
    folder = destination.folder
    groups: dict[str, list[Result]] = defaultdict(list)
    for claim in audit.claims:
        groups[destination.names[claim._part.group]].append(claim)
    papers: dict[Path | None, PaperSubject] = {each.file: each for each in audit._papers}
    outlines = [Outline(name, own, papers.get(own[0]._part.file), audit._is_partial) for name, own in groups.items()]
    files = {folder / path: text for outline in outlines for path, text in _files(outline, audit, options)}
    for path in files:
        refuse_to_replace(path, f".{path.name.rpartition('.')[2]}", HINT)
    write_whole(files)
    # A script or a patch for a claim that has since been repaired would still accuse it.
    present = {path for each in outlines for pattern in _OUR_OWN for path in (folder / each.folder).glob(pattern)}
    for stale in (present | {folder / f"{each.name}.patch" for each in outlines}) - files.keys():
        if stale.is_file() and is_replaceable(stale, f".{stale.name.rpartition('.')[2]}"):
            stale.unlink(missing_ok=True)


def _files(outline: Outline, audit: Audit, options: Options) -> Iterator[tuple[str, str | bytes]]:
    plots = {outline.anchor(each): plots_of(each) for each in outline.results}
    scripts = {outline.anchor(each): script(each) for each in outline.results if each._can_be_replayed}
    patch = patch_for(outline.paper, outline.results, options) if outline.paper else Patch()
    for suffix, (first, second) in {".md": markdown(outline, plots), ".tex": review(outline)}.items():
        yield f"{outline.name}{suffix}", with_checksum(first, suffix)
        yield f"{outline.folder}/details{suffix}", with_checksum(second, suffix)
    yield f"{outline.name}.html", page(outline, plots, scripts, patch)
    yield f"{outline.name}.json", _json(Audit(tuple(outline.claims), audit._gone_proofs))
    yield from [(f"{outline.name}.patch", patch.diff)] if patch.diff else []
    yield from ((f"{outline.folder}/{e.name}-{anchor}.svg", e.svg) for anchor, own in plots.items() for e in own)
    for each in (each for each in outline.results if each._can_be_replayed):
        yield f"{outline.folder}/{outline.script(each)}", scripts[outline.anchor(each)]


def _json(audit: Audit) -> str:
    """A line for each claim, so that a diff shows which changed."""
    whole = audit.to_json()
    for each in (part for claim in whole["claims"] for part in (claim, *claim["steps"])):
        del each["seconds"]
    claims = ",\n".join(json.dumps(each) for each in whole.pop("claims"))
    return f'{json.dumps(whole)[:-1]}, "claims": [\n{claims}\n]}}\n'
